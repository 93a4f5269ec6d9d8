//! The ways in which a claimed value can be written.

use super::Band;
use super::decimal::Decimal;
use crate::base::bounds::Bounds;
use crate::base::number::without_noise;

pub(super) const ROUGHLY: &str = "about ";

/// The form of a claimed value, before its statistic gives it a meaning.
#[derive(Clone, Copy)]
pub(super) enum Wording {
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
    pub fn parse(text: &str) -> Option<Self> {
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

                return Some(Self::Limit(Band {
                    excludes_low: is_strict && is_least,
                    excludes_high: is_strict && !is_least,
                    ..Band::closed(ends)
                }));
            }
        }
        if let Some(rest) = text.strip_prefix("exactly") {
            let (value, _) = point(rest)?;
            return Some(Self::Point {
                value,
                band: as_near_as_samples_show(value),
                is_bare: true,
            });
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

    /// Whether a difference of chances, whose `text` this is, has one reading with no unit: a limit or
    /// an exact value of zero, or an exact fraction.
    pub fn needs_no_unit(self, text: &str) -> bool {
        match self {
            Self::Limit(Band { ends, .. }) => ends.low == 0.0 || ends.high == 0.0,
            Self::Point { value, .. } => {
                text.to_lowercase().contains("exactly") && (value == 0.0 || text.contains('/'))
            }
            _ => false,
        }
    }
}

/// The band of a value that is claimed exactly, where there are only samples to judge by.
pub(super) fn as_near_as_samples_show(value: f64) -> Bounds {
    Bounds::around([0.999, 1.001].map(|factor| without_noise(value * factor)))
}

/// A number or odds, with the values that would be written the same way.
fn point(text: &str) -> Option<(f64, Bounds)> {
    /// "1 in 2" would otherwise cover 40% to 67%.
    const MOST_ODDS_MARGIN: f64 = 0.005;
    let Some((hits, tries)) = text.split_once(" in ").or_else(|| text.split_once('/')) else {
        return Decimal::parse(text).map(|number| (number.value(), number.rounding()));
    };
    let hits = Decimal::parse(hits)?.value();
    let tries = Decimal::parse(tries)?;
    let value = hits / tries.value();
    let margin =
        Bounds::around([value - MOST_ODDS_MARGIN, value + MOST_ODDS_MARGIN].map(without_noise));
    (hits >= 0.0 && tries.value() > 0.0)
        .then(|| (value, tries.rounding().map(|tries| margin.clamp(hits / tries))))
}
