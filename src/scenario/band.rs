//! What a claim's text commits it to.

use crate::bounds::Bounds;
use crate::error::Result;
use crate::expr::Statistic;
use crate::number::{percent, plain, signed, without_commas, without_noise};
use crate::source::Text;

/// The values that would make a claim true.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    pub ends: Bounds,
    excludes_low: bool,
    excludes_high: bool,
    /// The value that it is said to be "exactly", of which the ends are as near as a sample can show.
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stated {
    Band(Band),
    Never,
    Always,
    /// For `range(x)`: where the least and the greatest value must lie.
    Ends {
        least: Band,
        greatest: Band,
    },
}

impl Stated {
    /// Reads a claim's `is`. Trailing zeros matter: `25.0%` claims more than `25%`.
    pub fn parse(is: &Text, within: Option<&Text>, statistic: Statistic) -> Result<Self> {
        let Some(wording) = Wording::parse(is) else {
            return Err(is.error(format!("cannot read the claimed value \"{}\"", is.value)).help(
                "write it like \"25%\", \"17.5\", \"1 in 20\", \"exactly 5%\", \"20 to 60\", \">= 18\", \"< 1%\", \"never\" or \"always\", with a point for decimals",
            ));
        };
        let is_chance = statistic == Statistic::Chance;
        let stated = match (wording, within) {
            (Wording::Point { value, .. }, Some(within)) => match Decimal::parse(within.trim()) {
                Some(margin) if is_chance && margin.value() >= 0.5 => {
                    return Err(within
                        .error("this margin would cover every chance")
                        .help("for percentage points, add the sign: \"1%\""));
                }
                Some(_) if !is_chance && within.contains('%') && !is.contains('%') => {
                    return Err(within
                        .error("`within` is a margin in the units of `is`, not a share of it")
                        .help("for 19 to 21, write is = \"20\" and within = \"1\""));
                }
                Some(margin) if margin.value() >= 0.0 => {
                    let ends = [value - margin.value(), value + margin.value()];
                    Self::Band(Band::closed(Bounds::around(ends.map(without_noise))))
                }
                _ => {
                    return Err(within.error("`within` must be a margin such as \"0.1%\" or \"2\""));
                }
            },
            (_, Some(within)) => {
                return Err(within.error("`within` goes with a single claimed value only"));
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
        } else if is_chance && matches!(wording, Wording::Limit(_)) {
            Ok(stated.as_absolute())
        } else {
            Ok(stated)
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
            _ if is_chance && within.as_ref().is_some_and(|margin| !margin.contains('%')) => {
                Err(is.error("`within` is in percentage points too: add the sign"))
            }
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

#[derive(Clone, Copy)]
enum Wording {
    Never,
    Always,
    /// `is_bare` when it has no decimals, or is said to be exact, so that 0% means never.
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
        let text = lower.strip_prefix("about ").unwrap_or(&lower);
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

/// A number as written: its digits, and the power of ten of the last.
#[derive(Clone, Copy)]
struct Decimal {
    digits: i64,
    exponent: i32,
}

impl Decimal {
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let (text, percent) =
            text.strip_suffix('%').map_or((text, 0), |number| (number.trim(), -2));
        let (sign, text) = text
            .strip_prefix(['-', '−'])
            .map_or((1, text.strip_prefix('+').unwrap_or(text)), |rest| (-1, rest));
        let (mantissa, power) = text.split_once('e').unwrap_or((text, "0"));
        let mantissa = without_commas(mantissa)?;
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((&mantissa, ""));
        let digits: u64 =
            format!("{whole}{fraction}").parse().ok().filter(|&digits| digits < 1 << 53)?;
        let exponent =
            i32::from(power.parse::<i8>().ok()?) - i32::try_from(fraction.len()).ok()? + percent;
        Some(Self { digits: sign * digits as i64, exponent })
    }

    /// The number moved by tenths of its last digit, rounded to a float only once.
    fn plus_tenths(self, tenths: i64) -> f64 {
        format!("{}e{}", self.digits * 10 + tenths, self.exponent - 1)
            .parse()
            .expect("this is a number")
    }

    fn value(self) -> f64 {
        self.plus_tenths(0)
    }

    fn rounding(self) -> Bounds {
        Bounds::new(self.plus_tenths(-5), self.plus_tenths(5))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(is: &str, within: Option<&str>, statistic: Statistic) -> Result<Stated> {
        let text = |text| Text::standalone("test", text);
        Stated::parse(&text(is), within.map(text).as_ref(), statistic)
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
        let holds_at_18 = |is| matches!(parse(is, None, Statistic::Min), Ok(Stated::Band(band)) if band.contains(18.0));
        assert_eq!([">= 18", "> 18", "<= 18", "< 18"].map(holds_at_18), [true, false, true, false]);
    }

    #[test]
    fn a_bare_zero_or_hundred_percent_is_absolute() {
        let stated = |is| parse(is, None, Statistic::Chance).unwrap();
        assert_eq!(["never", "0%", "0", "exactly 0%", "<= 0%"].map(stated), [Stated::Never; 5]);
        assert_eq!(["Always", "100%", "1"].map(stated), [Stated::Always; 3]);
        assert_eq!(stated("0.0%").span().high, 0.0005);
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
