//! Kinds of figure with a limited range.
//!
//! Each is checked as it is read, whether from XML or from `[set]`, so the error points at it.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use crate::base::bounds::Bounds;
use crate::base::curve::Curve;
use crate::base::number::plain;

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
    /// A part of a weight, which may take away from the other parts.
    addend: -1e9, 1e9;
    positive: 1e-6, 1e6;
    /// An amount of either sign, small enough that sums and products of a few stay in range.
    amount: -1e6, 1e6;
    /// A number of years, tiles or levels, small enough to have a table with an entry for each.
    span: 0.0, 1e4;
    /// The passes of a loop that every sample may run through.
    tries: 1.0, 1e3;
}

/// Declares records of figures, each field with the kind that it is checked as.
macro_rules! figures {
    ($($(#[$doc:meta])* $name:ident {
        $($(#[$field_doc:meta])* $field:ident: $ty:ty $(as $kind:literal)?,)*
    })*) => {$(
        $(#[$doc])*
        #[derive(Clone, serde::Serialize, serde::Deserialize)]
        pub struct $name {
            $($(#[$field_doc])* $(#[serde(deserialize_with = $kind)])? pub $field: $ty,)*
        }
    )*};
}
pub(crate) use figures;

/// Two amounts of zero or more, the lower first.
pub fn ends<'de, D: Deserializer<'de>>(source: D) -> Result<[f64; 2], D::Error> {
    match <[f64; 2]>::deserialize(source)? {
        [low, high] if 0.0 <= low && low <= high && high <= 1e9 => Ok([low, high]),
        _ => Err(D::Error::custom("it takes two numbers of 0 or more, the lower first")),
    }
}

/// A curve of weights, factors or chances.
pub fn never_negative<'de, D: Deserializer<'de>>(source: D) -> Result<Curve, D::Error> {
    match Curve::deserialize(source)? {
        curve if curve.over(Bounds::ANY).is_within(Bounds::new(0, 1e9)) => Ok(curve),
        _ => Err(D::Error::custom("its heights must be from 0 to 1,000,000,000")),
    }
}
