//! What a claim's text commits it to.

mod decimal;
mod margin;

use serde::{Deserialize, Serialize};

use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::number::{percent, plain, signed, without_noise};
use crate::base::source::Text;
use crate::expr::Statistic;
use decimal::Decimal;
use margin::Notation;

const ROUGHLY: &str = "about ";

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
}

impl Band {
    fn closed(ends: Bounds) -> Self {
        Self { ends, excludes_low: false, excludes_high: false, exactly: None }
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
    pub fn parse(is: &Text, within: Option<&Text>, statistic: Statistic) -> Result<Self> {
        let Some(wording) = Wording::parse(is) else {
            return Err(is.error(format!("cannot read the claimed value \"{}\"", is.value)).help(
                "write it like \"25%\", \"17.5\", \"1 in 20\", \"exactly 5%\", \"20 to 60\", \">= 18\", \"< 1%\", \"never\" or \"always\", with a point for decimals",
            ));
        };
        let is_chance = statistic == Statistic::Chance;
        let is_rough = is.trim().to_lowercase().starts_with(ROUGHLY);
        let stated = match (wording, within) {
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
            (Wording::Between(low, high), _) if statistic == Statistic::Range => Self::Ends {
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
        } else if statistic == Statistic::Range && !matches!(stated, Self::Ends { .. }) {
            Err(is.error("a claim on `range` gives both ends, as in \"20 to 60\""))
        } else {
            let is_limit = matches!(wording, Wording::Limit(_));
            match if is_chance && is_limit { stated.as_absolute() } else { stated } {
                Self::Never | Self::Always if is_rough => Err(rough_but_absolute(is)),
                stated => Ok(stated),
            }
        }
    }

    /// Reads a claim's `difference`. That of a chance is in percentage points.
    pub fn parse_difference(
        text: &Text,
        within: Option<&Text>,
        statistic: Statistic,
    ) -> Result<Self> {
        let in_percent = |text: &Text| {
            let points = text.replace("percentage ", "").replace(" points", "%");
            text.with(points.replace(" point", "%"))
        };
        let (is, within) = (in_percent(text), within.map(in_percent));
        let is_chance = statistic == Statistic::Chance;
        match Wording::parse(&is) {
            Some(Wording::Never | Wording::Always) => Err(is
                .error("a difference is a number or a range")
                .help("for one that is too small to matter, write \"-0.1 to 0.1\"")),
            Some(Wording::Point { value: 0.0, is_bare: true, band }) if band.width() > 0.0 && within.is_none() => Err(is
                .error("a difference of 0 would take anything that rounds to 0, which may be a large change")
                .help("give the margin that you would not mind, as in \"-0.01 to 0.01\"")),
            Some(_) if is_chance && !is.contains('%') => Err(is
                .error("the difference of a chance is in percentage points")
                .help("add the sign: from 5% to 3% is \"-2%\"")),
            Some(_) if !is_chance && is.contains('%') => Err(is
                .error("a difference is in the measure's own units, not a share of the base")
                .help("from 20 to 22 is \"2\"")),
            _ => Self::parse(&is, within.as_ref(), Statistic::Mean),
        }
    }

    /// The one value that it names, or the middle of its range. `None` for a limit.
    pub fn aim(is: &Text) -> Option<f64> {
        match Wording::parse(is)? {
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

    pub fn describe(self, is_chance: bool, is_difference: bool) -> String {
        match self {
            Self::Band(band) if is_difference && is_chance => {
                band.describe(|share| signed(share * 100.0)) + " points"
            }
            Self::Band(band) if is_difference => band.describe(signed),
            Self::Band(band) if is_chance => {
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

fn rough_but_absolute(is: &Text) -> Error {
    is.error(format!("\"{}\" could allow a few exceptions, or none", is.trim()))
        .help("for a few, write \"about 0%\" or \"about 100%\", which allow 0.5%, or a limit such as \"< 2%\"")
        .help("for none, write \"never\" or \"always\"")
}

#[derive(Clone, Copy)]
enum Wording {
    Never,
    Always,
    /// `is_bare` when it has no decimals, or is said to be exact, so that 0% with no "about" means never.
    Point {
        value: f64,
        band: Bounds,
        is_bare: bool,
    },
    Between(Decimal, Decimal),
    Limit(Band),
}

impl Wording {
    fn parse(text: &str) -> Option<Self> {
        const LIMITS: [(&[&str], bool, bool); 4] = [
            (&[">=", "≥", "at least"], true, false),
            (&["<=", "≤", "at most"], false, false),
            (&[">", "more than", "above"], true, true),
            (&["<", "less than", "below"], false, true),
        ];
        let lower = text.trim().to_lowercase();
        let text = match lower.strip_prefix(ROUGHLY).map(str::trim_start) {
            Some(rest) if rest.starts_with("exactly") => return None,
            Some(rest) => rest,
            None => &lower,
        };
        for (words, is_least, is_strict) in LIMITS {
            if let Some(rest) = words.iter().find_map(|word| text.strip_prefix(word)) {
                let (limit, _) = point(rest)?;
                let ends = if is_least {
                    Bounds::new(limit, f64::INFINITY)
                } else {
                    Bounds::new(f64::NEG_INFINITY, limit)
                };
                let (excludes_low, excludes_high) = (is_strict && is_least, is_strict && !is_least);
                return Some(Self::Limit(Band {
                    ends,
                    excludes_low,
                    excludes_high,
                    exactly: None,
                }));
            }
        }
        if let Some(rest) = text.strip_prefix("exactly") {
            let (value, _) = point(rest)?;
            let band = Bounds::around([0.999, 1.001].map(|factor| without_noise(value * factor)));
            return Some(Self::Point { value, band, is_bare: true });
        }
        if let Some((low, high)) = text.split_once(" to ") {
            // In "20 to 30%" the sign belongs to both.
            let sign = if high.ends_with('%') && !low.contains('%') { "%" } else { "" };
            return Some(Self::Between(
                Decimal::parse(&format!("{low}{sign}"))?,
                Decimal::parse(high)?,
            ));
        }
        match text {
            "never" => Some(Self::Never),
            "always" => Some(Self::Always),
            _ => point(text).map(|(value, band)| Self::Point {
                value,
                band,
                is_bare: !text.contains('.'),
            }),
        }
    }
}

/// A number or odds, with the values that would be written the same way.
fn point(text: &str) -> Option<(f64, Bounds)> {
    /// "1 in 2" would otherwise cover 40% to 67%.
    const MOST_ODDS_MARGIN: f64 = 0.005;
    let Some((hits, tries)) = text.split_once(" in ").or_else(|| text.split_once('/')) else {
        return Decimal::parse(text).map(|number| (number.value(), number.rounding()));
    };
    let (hits, tries) = (Decimal::parse(hits)?.value(), Decimal::parse(tries)?);
    let value = hits / tries.value();
    let margin =
        Bounds::around([value - MOST_ODDS_MARGIN, value + MOST_ODDS_MARGIN].map(without_noise));
    (hits >= 0.0 && tries.value() > 0.0)
        .then(|| (value, tries.rounding().map(|tries| margin.clamp(hits / tries))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(is: &str, within: Option<&str>, statistic: Statistic) -> Result<ClaimedRange> {
        let text = |text| Text::standalone("test", text);
        ClaimedRange::parse(&text(is), within.map(text).as_ref(), statistic)
    }

    #[test]
    fn each_wording_has_its_band() {
        for (is, low, high) in [
            ("25%", 0.245, 0.255),
            ("25.0%", 0.2495, 0.2505),
            ("17", 16.5, 17.5),
            ("about 17", 16.5, 17.5),
            ("-3.0", -3.05, -2.95),
            ("1,930", 1929.5, 1930.5),
            ("9.8e-14", 9.75e-14, 9.85e-14),
            ("1 in 20", 1.0 / 20.5, 1.0 / 19.5),
            ("1/20", 1.0 / 20.5, 1.0 / 19.5),
            ("1 in 2", 0.495, 0.505),
            ("exactly 5%", 0.04995, 0.05005),
            ("20 to 60", 20.0, 60.0),
            ("20 to 30%", 0.2, 0.3),
            (">= 18", 18.0, f64::INFINITY),
            ("< 1 in 100", f64::NEG_INFINITY, 0.01),
        ] {
            assert_eq!(
                parse(is, None, Statistic::Mean).unwrap().span(),
                Bounds::new(low, high),
                "{is}"
            );
        }
        let widened = parse("20%", Some("0.1%"), Statistic::Chance).unwrap();
        assert_eq!(widened.span(), Bounds::new(0.199, 0.201));
    }

    #[test]
    fn a_strict_limit_leaves_out_its_end() {
        let holds_at_18 = |is| matches!(parse(is, None, Statistic::Min), Ok(ClaimedRange::Band(band)) if band.contains(18.0));
        assert_eq!([">= 18", "> 18", "<= 18", "< 18"].map(holds_at_18), [true, false, true, false]);
    }

    #[test]
    fn a_bare_zero_or_hundred_percent_is_absolute() {
        let stated = |is| parse(is, None, Statistic::Chance).unwrap();
        assert_eq!(
            ["never", "0%", "0", "exactly 0%", "<= 0%"].map(stated),
            [ClaimedRange::Never; 5]
        );
        assert_eq!(["Always", "100%", "1"].map(stated), [ClaimedRange::Always; 3]);
        assert_eq!(stated("0.0%").span().high, 0.0005);
    }

    #[test]
    fn about_is_never_absolute() {
        for (is, band) in [
            ("about 100%", "99.5% to 100%"),
            ("About  0 %", "0% to 0.5%"),
            ("about 0.0%", "0% to 0.05%"),
            ("about 100 in 100", "99.502% to 100%"),
        ] {
            assert_eq!(parse(is, None, Statistic::Chance).unwrap().describe(true, false), band);
        }
        for is in ["never", "always", "0", "1", "0 in 100", "at most 0%", ">= 100%"] {
            let error = parse(&format!("about {is}"), None, Statistic::Chance).unwrap_err();
            assert!(error.to_string().contains("a few exceptions, or none"), "{is}: {error}");
        }
        assert_eq!(parse("about 0", None, Statistic::Mean).unwrap().span(), Bounds::new(-0.5, 0.5));
    }

    #[test]
    fn a_margin_in_other_units_is_refused_with_both_readings() {
        use Statistic::{Chance, Mean};
        for (is, within, statistic, readings) in [
            ("30%", "0.1", Chance, ["29.9% to 30.1%", "20% to 40%"]),
            ("30%", "0.1", Mean, ["29.9% to 30.1%", "20% to 40%"]),
            ("exactly 30%", "0.02", Chance, ["29.98% to 30.02%", "28% to 32%"]),
            ("1 in 20", "0.01", Chance, ["4.99% to 5.01%", "4% to 6%"]),
            ("1/4", "0.25", Chance, ["24.75% to 25.25%", "0% to 50%"]),
            ("1 in 10", "10%", Chance, ["9% to 11%", "0% to 20%"]),
            ("0.3", "10%", Chance, ["27% to 33%", "20% to 40%"]),
            ("20", "5%", Mean, ["19 to 21", "19.95 to 20.05"]),
        ] {
            let error = parse(is, Some(within), statistic).unwrap_err().to_string();
            assert!(readings.iter().all(|reading| error.contains(reading)), "{error}");
        }
        for (is, within, statistic, low, high) in [
            ("0.3", "0.1", Chance, 0.2, 0.4),
            ("20", "0.1", Mean, 19.9, 20.1),
            ("1 in 20", "1%", Chance, 0.04, 0.06),
            ("1/4", "0.01", Chance, 0.24, 0.26),
            ("7/2", "0.1", Mean, 3.4, 3.6),
            ("30%", "0", Chance, 0.3, 0.3),
        ] {
            assert_eq!(parse(is, Some(within), statistic).unwrap().span(), Bounds::new(low, high));
        }
    }

    #[test]
    fn nonsense_is_refused() {
        for is in [
            "",
            "25,5%",
            "25",
            "120%",
            "1 in 0",
            "3 in 2",
            "60% to 20%",
            "lots",
            "> 5",
            "--1",
            "1e999",
        ] {
            assert!(parse(is, None, Statistic::Chance).is_err(), "{is}");
        }
        assert!(parse("10%", Some("1"), Statistic::Chance).is_err());
        assert!(parse("20", Some("5%"), Statistic::Mean).is_err());
        assert!(parse("never", None, Statistic::Mean).is_err());
        assert!(parse("40", None, Statistic::Range).is_err());
        assert!(parse(">= 3", Some("1"), Statistic::Mean).is_err());
    }
}
