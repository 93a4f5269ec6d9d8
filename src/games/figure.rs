//! Kinds of figure with a limited range.
//!
//! Each is checked as it is read, whether from XML or from `[set]`, so the error points at it.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use crate::number::plain;

fn within<'de, D, T>(source: D, low: f64, high: f64) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Into<f64> + Copy,
{
    let value = T::deserialize(source)?;
    if (low..=high).contains(&value.into()) {
        return Ok(value);
    }
    Err(D::Error::custom(format!(
        "{} is not from {} to {}",
        plain(value.into()),
        plain(low),
        plain(high)
    )))
}

macro_rules! ranges {
    ($($(#[$doc:meta])* $name:ident: $low:expr, $high:expr;)*) => {$(
        $(#[$doc])*
        pub fn $name<'de, D, T>(source: D) -> Result<T, D::Error>
        where
            D: Deserializer<'de>,
            T: Deserialize<'de> + Into<f64> + Copy,
        {
            within(source, $low, $high)
        }
    )*};
}

ranges! {
    chance: 0.0, 1.0;
    weight: 0.0, 1e9;
    positive: 1e-6, 1e6;
    /// Of either sign, and small enough that sums and products of a few stay in range.
    amount: -1e6, 1e6;
    /// Of years, tiles or levels: small enough to have a table with an entry for each.
    span: 0.0, 1e4;
    /// Of a loop that every sample may run through.
    tries: 1.0, 1e3;
}
