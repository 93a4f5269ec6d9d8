//! What a claim's text commits it to.

mod decimal;
mod margin;
#[cfg(test)]
mod tests;
mod wording;

use serde::{Deserialize, Serialize};

use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::number::{percent, plain, signed};
use crate::base::rational::Tracked;
use crate::base::source::Text;
use crate::expr::{Quantity, Scale, Statistic};
use margin::Notation;
use wording::{ROUGHLY, Wording};

/// An exact value agrees with a formula if it is within this share of it.
const FORMULA_ROUNDING: f64 = 1e-9;

/// The values that would make a claim true.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Band {
    #[serde(flatten)]
    pub ends: Bounds,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    excludes_low: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    excludes_high: bool,
    /// The value that it is said to be "exactly", of which the ends are as near as a sample can show.
    #[serde(skip_serializing_if = "Option::is_none")]
    exactly: Option<f64>,
    /// How far floats may have moved that value, if it is a formula's.
    #[serde(skip)]
    rounding: f64,
}

impl Band {
    fn closed(ends: Bounds) -> Self {
        Self { ends, excludes_low: false, excludes_high: false, exactly: None, rounding: 0.0 }
    }

    pub fn is_above(self, value: f64) -> bool {
        value < self.ends.low || (self.excludes_low && value == self.ends.low)
    }

    pub fn is_below(self, value: f64) -> bool {
        value > self.ends.high || (self.excludes_high && value == self.ends.high)
    }

    pub fn contains(self, value: f64) -> bool {
        !self.is_above(value) && !self.is_below(value)
    }

    fn describe(self, show: fn(f64) -> String) -> String {
        // "1 in 3" has ends that never stop; no reader needs more than five digits of them.
        let shorten = |end: f64| {
            let is_endless = plain(end).trim_start_matches(['-', '0', '.']).len() > 10;
            show(if is_endless { format!("{end:.4e}").parse().unwrap_or(end) } else { end })
        };
        let Bounds { low, high } = self.ends;
        match (low.is_finite(), high.is_finite()) {
            (true, false) => {
                format!("{} {}", if self.excludes_low { "above" } else { "at least" }, show(low))
            }
            (false, true) => {
                format!("{} {}", if self.excludes_high { "below" } else { "at most" }, show(high))
            }
            _ if low == high => shorten(low),
            _ => format!("{} to {}", shorten(low), shorten(high)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClaimedRange {
    Band(Band),
    Never,
    Always,
    /// For `range(x)`: where the least and the greatest value must lie.
    Ends {
        least: Band,
        greatest: Band,
    },
}

impl ClaimedRange {
    /// Reads a claim's `is`. Trailing zeros matter: `25.0%` claims more than `25%`.
    pub fn parse(is: &Text, within: Option<&Text>, quantity: Quantity) -> Result<Self> {
        if quantity.scale() == Scale::Points {
            return Self::parse_difference(is, within, quantity);
        }
        let Some(wording) = Wording::parse(is) else {
            return Err(is
                .error(format!("cannot read the claimed value \"{}\"", is.value))
                .help(
                    "write it like \"25%\", \"17.5\", \"1 in 20\", \"exactly 5%\", \"20 to \
                 60\", \">= 18\", \"< 1%\", \"never\" or \"always\", with a point for decimals",
                )
                .help("a formula must use a key that is under [sweep]"));
        };
        let is_chance = quantity.scale() == Scale::Chance;
        let is_rough = is.trim().to_lowercase().starts_with(ROUGHLY);
        let claimed_range = match (wording, within) {
            (Wording::Point { value, .. }, Some(within)) => {
                let notation = Notation::of(&is.to_lowercase());
                Self::Band(Band::closed(margin::band(value, notation, within, is_chance)?))
            }
            (_, Some(within)) => {
                return Err(within.error("`within` goes with a single claimed value only"));
            }
            (Wording::Point { value: 0.0 | 1.0, band, is_bare: true }, _)
                if is_chance && is_rough =>
            {
                // "About 0" would reach to 50%, and "about 0 in 100" nowhere.
                if band.width() == 0.0 || band.width() > 0.1 {
                    return Err(rough_but_absolute(is));
                }
                Self::Band(Band::closed(band))
            }
            (Wording::Point { value: 0.0, is_bare: true, .. } | Wording::Never, _) if is_chance => {
                Self::Never
            }
            (Wording::Point { value: 1.0, is_bare: true, .. } | Wording::Always, _)
                if is_chance =>
            {
                Self::Always
            }
            (Wording::Never | Wording::Always, _) => {
                return Err(
                    is.error(format!("\"{}\" goes with a chance, `P(...)`, only", is.value))
                );
            }
            (Wording::Between(low, high), _) if quantity.is(Statistic::Range) => Self::Ends {
                least: Band::closed(Bounds::new(low.value(), low.rounding().high)),
                greatest: Band::closed(Bounds::new(high.rounding().low, high.value())),
            },
            (Wording::Between(low, high), _) => {
                Self::Band(Band::closed(Bounds::new(low.value(), high.value())))
            }
            (Wording::Point { value, band, .. }, _) => {
                let exactly = is.to_lowercase().contains("exactly").then_some(value);
                Self::Band(Band { exactly, ..Band::closed(band) })
            }
            (Wording::Limit(band), _) => Self::Band(band),
        };

        let claimed = match wording {
            Wording::Point { value, .. } => Bounds::exactly(value),
            Wording::Between(low, high) => Bounds::new(low.value(), high.value()),
            Wording::Limit(Band { ends, .. }) => {
                Bounds::exactly(if ends.low.is_finite() { ends.low } else { ends.high })
            }
            Wording::Never | Wording::Always => Bounds::UNIT,
        };
        if claimed.low > claimed.high {
            Err(is.error("the lower end comes first"))
        } else if is_chance && !claimed.is_within(Bounds::UNIT) {
            Err(is
                .error("a chance lies between 0 and 100%")
                .help("for a percentage, add the sign: \"25%\""))
        } else if quantity.is(Statistic::Range) && !matches!(claimed_range, Self::Ends { .. }) {
            Err(is.error("a claim on `range` gives both ends, as in \"20 to 60\""))
        } else {
            let is_limit = matches!(wording, Wording::Limit(_));
            match if is_chance && is_limit { claimed_range.as_absolute() } else { claimed_range } {
                Self::Never | Self::Always if is_rough => Err(rough_but_absolute(is)),
                claimed_range => Ok(claimed_range),
            }
        }
    }

    /// Reads a claim's `difference`. That of a chance is in percentage points.
    pub fn parse_difference(
        text: &Text,
        within: Option<&Text>,
        quantity: Quantity,
    ) -> Result<Self> {
        let is = in_percent(text);
        let within = within.map(in_percent);
        let is_chance = quantity.scale() != Scale::Number;
        match Wording::parse(&is) {
            Some(Wording::Never | Wording::Always) => Err(is
                .error("a difference is a number or a range")
                .help("for one that is too small to matter, write \"-0.1 to 0.1\"")),
            Some(Wording::Point { value: 0.0, is_bare: true, band })
if band.width() > 0.0 && within.is_none() => Err(is
                .error("a difference of 0 would take anything that rounds to 0, which may be a large change")
                .help("give the margin that you would not mind, as in \"-0.01 to 0.01\"")),
            Some(wording) if is_chance && !is.contains('%') && !wording.needs_no_unit(&is) => Err(is
                .error("the difference of a chance is in percentage points")
                .help("add the sign: from 5% to 3% is \"-2%\"")),
            Some(_) if !is_chance && is.contains('%') => Err(is
                .error("a difference is in the measure's own units, not a share of the base")
                .help("from 20 to 22 is \"2\"")),
            _ => Self::parse(&is, within.as_ref(), Statistic::Mean.into()),
        }
    }

    /// What a formula claims where it comes to `value`: exactly that, unless `within` gives a margin.
    pub fn of_formula(value: Tracked, within: Option<&Text>, scale: Scale) -> Result<Self> {
        let Tracked { value, error } = value;
        let is_chance = scale == Scale::Chance;
        Ok(match within.map(in_percent) {
            Some(within) => {
                let is_percent = scale != Scale::Number && within.contains('%');
                let notation = if is_percent { Notation::Percent } else { Notation::Plain };
                Self::Band(Band::closed(margin::band(value, notation, &within, is_chance)?))
            }
            None if is_chance && value == 0.0 && error == 0.0 => Self::Never,
            None if is_chance && value == 1.0 && error == 0.0 => Self::Always,
            None => {
                let rounding = error.max(FORMULA_ROUNDING * value.abs());
                let ends =
                    wording::as_near_as_samples_show(value).union(Bounds::about(value, error));
                Self::Band(Band { exactly: Some(value), rounding, ..Band::closed(ends) })
            }
        })
    }

    /// Whether a text is a claimed value in any of the forms that one can have.
    pub fn is_readable(is: &Text) -> bool {
        Wording::parse(&in_percent(is)).is_some()
    }

    /// The one value that it names, or the middle of its range. `None` for a limit.
    pub fn aim(is: &Text) -> Option<f64> {
        match Wording::parse(&in_percent(is))? {
            Wording::Never => Some(0.0),
            Wording::Always => Some(1.0),
            Wording::Point { value, .. } => Some(value),
            Wording::Between(low, high) => Some(low.value().midpoint(high.value())),
            Wording::Limit(_) => None,
        }
    }

    /// What it says where a value can be worked out: "exactly" is then equal.
    pub fn for_enumeration(self) -> Self {
        match self {
            Self::Band(Band { exactly: Some(value), rounding, .. }) if rounding > 0.0 => {
                Self::Band(Band::closed(Bounds::about(value, rounding)))
            }
            Self::Band(Band { exactly: Some(value), .. }) => {
                Self::Band(Band::closed(Bounds::exactly(value)))
            }
            other => other,
        }
    }

    /// `<= 0%` is "never" and `>= 100%` is "always".
    fn as_absolute(self) -> Self {
        match self {
            Self::Band(band) if band.ends.high == 0.0 && band.contains(0.0) => Self::Never,
            Self::Band(band) if band.ends.low == 1.0 && band.contains(1.0) => Self::Always,
            other => other,
        }
    }

    /// The stretch of the number line that the claim covers.
    pub fn span(self) -> Bounds {
        match self {
            Self::Band(band) => band.ends,
            Self::Never => Bounds::exactly(0.0),
            Self::Always => Bounds::exactly(1.0),
            Self::Ends { least, greatest } => least.ends.union(greatest.ends),
        }
    }

    pub fn describe(self, scale: Scale, is_difference: bool) -> String {
        match self {
            Self::Band(band)
                if scale == Scale::Points || (is_difference && scale != Scale::Number) =>
            {
                band.describe(|share| signed(share * 100.0)) + " points"
            }
            Self::Band(band) if is_difference => band.describe(signed),
            Self::Band(band) if scale == Scale::Percent => band.describe(percent),
            Self::Band(band) if scale == Scale::Chance => {
                let possible =
                    |end: f64| if end.is_finite() { Bounds::UNIT.clamp(end) } else { end };
                Band { ends: band.ends.map(possible), ..band }.describe(percent)
            }
            Self::Band(band) => band.describe(plain),
            Self::Never => "rarer than 1 in a million".to_owned(),
            Self::Always => "exceptions rarer than 1 in a million".to_owned(),
            Self::Ends { .. } => {
                format!("{}, both ends reached", Band::closed(self.span()).describe(plain))
            }
        }
    }
}

/// A text with its percentage points written as `%`.
fn in_percent(text: &Text) -> Text {
    let points = text.replace("percentage ", "").replace(" points", "%");
    text.with(points.replace(" point", "%"))
}

fn rough_but_absolute(is: &Text) -> Error {
    is.error(format!("\"{}\" could allow a few exceptions, or none", is.trim()))
        .help(
            "for a few, write \"about 0%\" or \"about 100%\", which allow 0.5%, or a \
         limit such as \"< 2%\"",
        )
        .help("for none, write \"never\" or \"always\"")
}
