//! `within`: a margin around a claimed value, which has to be in that value's units.

use super::decimal::Decimal;
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::number::{percent, plain, rounded, without_noise};
use crate::base::source::Text;

/// How a claimed value is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Notation {
    Plain,
    Percent,
    /// `1 in 20`, which has no unit of its own.
    Odds,
    /// `1/20`, which is odds to some and a plain number to others.
    Fraction,
}

impl Notation {
    pub fn of(text: &str) -> Self {
        if text.contains(" in ") {
            Self::Odds
        } else if text.contains('/') {
            Self::Fraction
        } else if text.contains('%') {
            Self::Percent
        } else {
            Self::Plain
        }
    }
}

/// The values within the margin of `value`.
pub(super) fn band(
    value: f64,
    notation: Notation,
    within: &Text,
    is_chance: bool,
) -> Result<Bounds> {
    let Some(size) = Decimal::parse(within).map(Decimal::value).filter(|size| *size >= 0.0) else {
        return Err(within.error("`within` must be a margin such as \"0.1%\" or \"2\""));
    };
    let margin = Margin { within, size, value };
    let has_sign = within.contains('%');
    // Nobody gives odds a margin that reaches zero, so such a one was meant in other units.
    let reaches_zero = size >= value.abs();
    match notation {
        _ if size == 0.0 => Ok(margin.ends(size)),
        Notation::Percent | Notation::Odds if !has_sign => Err(margin.lacks_sign(notation)),
        Notation::Fraction if !has_sign && is_chance && reaches_zero => {
            Err(margin.lacks_sign(notation))
        }
        Notation::Plain if has_sign => Err(margin.may_be_share(is_chance)),
        Notation::Odds | Notation::Fraction if has_sign && (!is_chance || reaches_zero) => {
            Err(margin.may_be_share(is_chance))
        }
        _ if is_chance && size >= 0.5 => Err(within
            .error("this margin would cover every chance")
            .help("for percentage points, write both with the sign: \"20%\" within \"1%\"")),
        _ => Ok(margin.ends(size)),
    }
}

struct Margin<'a> {
    within: &'a Text,
    size: f64,
    value: f64,
}

impl Margin<'_> {
    fn ends(&self, size: f64) -> Bounds {
        Bounds::around([self.value - size, self.value + size].map(without_noise))
    }

    /// The band that a margin of this size gives, as a claim would write it.
    fn range(&self, size: f64, is_percent: bool) -> String {
        let show = |end: f64| {
            if is_percent { format!("{}%", rounded(end * 100.0)) } else { rounded(end) }
        };
        let Bounds { low, high } = self.ends(size);
        format!("\"{} to {}\"", show(low), show(high))
    }

    fn lacks_sign(&self, notation: Notation) -> Error {
        let Self { within, size, .. } = *self;
        let error = within.error(format!(
            "a margin of {} with no % could mean {}%, which gives {}, or {}, which gives {}",
            plain(size),
            plain(size),
            self.range(size / 100.0, true),
            percent(size),
            self.range(size, true),
        ));
        let error =
            error.help(format!("for percentage points, add the sign: \"{}%\"", plain(size)));
        if notation == Notation::Percent {
            return error;
        }
        error.help("for a range of odds, claim its ends: \"4.5% to 5.6%\" is 1 in 22 to 1 in 18")
    }

    fn may_be_share(&self, is_chance: bool) -> Error {
        let Self { within, size, value } = *self;
        let error = within.error(format!(
            "a margin of {} could be a share of the value, which gives {}, or {}, which gives {}",
            percent(size),
            self.range(size * value.abs(), is_chance),
            if is_chance { "percentage points".to_owned() } else { plain(size) },
            self.range(size, is_chance),
        ));
        error.help("write the margin in the units of the value, or claim the range that you mean")
    }
}
