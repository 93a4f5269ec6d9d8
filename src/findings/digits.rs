//! Showing an estimate with the digits that its interval earns, and no more.

use super::{Estimate, Exact};
use crate::base::bounds::Bounds;
use crate::base::number::{decimal, decimals_for, fixed, plain, rounded};
use crate::expr::{Quantity, Scale};
use crate::stats::{Caveat, Method};

/// How a kind of value is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Number,
    /// A share, written in percent.
    Share,
    /// A sum of shares, written in percent. It may pass 100%, and says nothing of what can happen.
    Percent,
    /// A change in a number, written with its sign.
    Change,
    /// A change in a share, written in percentage points with its sign.
    Points,
}

impl Unit {
    pub fn of(quantity: impl Into<Quantity>) -> Self {
        match quantity.into().scale() {
            Scale::Number => Self::Number,
            Scale::Chance => Self::Share,
            Scale::Percent => Self::Percent,
            Scale::Points => Self::Points,
        }
    }

    /// What follows a value or an interval in running text.
    pub fn suffix(self) -> &'static str {
        if self == Self::Points { " points" } else { "" }
    }

    pub fn of_change(self) -> Self {
        if self.shift() == 0 { Self::Change } else { Self::Points }
    }

    /// The places by which the point moves when a value is written.
    pub fn shift(self) -> i32 {
        if matches!(self, Self::Share | Self::Percent | Self::Points) { 2 } else { 0 }
    }

    /// `decimals` are those of the value itself: 3 writes a share as 25.0%.
    pub fn write(self, value: f64, decimals: i32) -> String {
        match self {
            Self::Number => fixed(value, decimals),
            Self::Share if value == 0.0 || value == 1.0 => format!("{}%", value * 100.0),
            Self::Share | Self::Percent => {
                format!("{}%", fixed(value * 100.0, (decimals - 2).max(0)))
            }
            Self::Change => with_sign(fixed(value, decimals)),
            Self::Points => with_sign(fixed(value * 100.0, (decimals - 2).max(0))),
        }
    }

    /// A value that is known in full, to this many significant digits at most.
    pub fn significant(self, value: f64, digits: i32) -> String {
        if value != 0.0 && value.abs() < 1e-6 {
            let value = if self == Self::Points { 100.0 * value } else { value };
            let rounded = format!("{value:.*e}", digits as usize - 1).parse().unwrap_or(value);
            return format!("{rounded:e}");
        }
        let mut decimals = decimals_for(value, digits).max(0);
        if self == Self::Share {
            if value < 1.0 && 1.0 - value < 1e-9 {
                return "over 99.9999999%".to_owned();
            }
            decimals = decimals.max(decimals_for(1.0 - value, 2));
        }
        self.exact(decimal(decimal(value, decimals).round(), -decimals))
    }

    pub fn exact(self, value: f64) -> String {
        let text = plain(decimal(value, self.shift()));
        match self {
            Self::Number => text,
            Self::Share | Self::Percent => text + "%",
            Self::Change | Self::Points => with_sign(text),
        }
    }
}

fn with_sign(number: String) -> String {
    let is_positive =
        !number.starts_with('-') && number.contains(|digit| ('1'..='9').contains(&digit));
    if is_positive { format!("+{number}") } else { number }
}

/// The decimals of an estimate: down to the first digit of its margin.
pub fn earned(value: f64, interval: Bounds, unit: Unit) -> i32 {
    let margin = interval.width() / 2.0;
    let decimals =
        if margin.is_finite() { decimals_for(margin, 1) } else { decimals_for(value, 2) };
    match unit {
        Unit::Percent | Unit::Points => decimals.max(2),
        Unit::Number | Unit::Change => decimals.max(decimals_for(value, 1).min(0)),
        // What happened must not be rounded to 0%, nor what did not always happen to 100%.
        Unit::Share => decimals.max(decimals_for(value.min(1.0 - value), 1)).max(2),
    }
}

/// An interval rounded away from its middle, so that it still holds.
pub fn outward(interval: Bounds, decimals: i32) -> Bounds {
    let in_units = |end: f64| decimal(end, decimals);
    Bounds::new(
        decimal((in_units(interval.low) + 1e-9).floor(), -decimals),
        decimal((in_units(interval.high) - 1e-9).ceil(), -decimals),
    )
}

pub fn write_interval(interval: Bounds, decimals: i32, unit: Unit) -> String {
    let Bounds { low, high } = outward(interval, decimals);
    match (low.is_finite(), high.is_finite()) {
        (true, true) => format!("{} to {}", unit.write(low, decimals), unit.write(high, decimals)),
        (true, false) => format!("at least {}", unit.write(low, decimals)),
        (false, true) => format!("at most {}", unit.write(high, decimals)),
        (false, false) => "the samples set it no limit".to_owned(),
    }
}

/// An exact share in a column of others, where even the least must be in percent.
pub fn exact_percent(share: f64) -> String {
    if share > 0.0 && share < 1e-302 {
        "under 1e-300%".to_owned()
    } else if share > 0.0 && share < 1e-6 {
        format!("{:.1e}%", share * 100.0)
    } else {
        Unit::Share.significant(share, 4)
    }
}

/// A share that is mentioned in passing, however small.
pub fn small_share(share: f64) -> String {
    if share < 1e-6 { exact_percent(share) } else { Unit::Share.significant(share, 3) }
}

/// What to do about an interval that loose bounds have made wide.
pub const TO_NARROW: &str = "A guarantee must allow for values that are too rare to have come up. \
    More samples narrow it, and so do tighter bounds, from `clamp` or from a lower `cap` on a loop.";

pub fn were_stopped(share: f64) -> String {
    match share {
        ..1e-9 => format!("a share of {share:.0e} was stopped at a limit"),
        _ => format!("{} were stopped at a limit", small_share(share)),
    }
}

/// An estimate whose interval is wide for a reason of its own, and that reason. `None` if the
/// reason makes too little difference to mention.
pub fn write_caveat(estimate: &Estimate, unit: Unit) -> Option<(String, String)> {
    let value = estimate.value?;
    let interval = estimate.interval;
    let points = unit.suffix();
    let range = |interval: Bounds| match interval {
        Bounds::ANY => "anything".to_owned(),
        _ => write_range(interval, unit) + points,
    };
    let seems_certain = unit == Unit::Share && (value == 0.0 || value == 1.0);
    match estimate.caveat? {
        Caveat::Stopped { .. } if !estimate.is_mostly_stopped() && !seems_certain => None,
        Caveat::Stopped { share: ..1e-9, .. }
            if unit == Unit::Share && interval.low == 0.0 && estimate.method == Method::Exact =>
        {
            Some((
                "not reached".to_owned(),
                format!("the loop was stopped with a chance of {:.0e} left", interval.high),
            ))
        }
        Caveat::Stopped { share, .. } => Some((
            range(interval),
            format!("{}, and could have ended any way", were_stopped(share)),
        )),
        Caveat::Rounding => Some((range(interval), "the arithmetic can tell no more".to_owned())),
        // These leave no value to write.
        Caveat::ZeroDivisor | Caveat::OutsideDomain => None,
        Caveat::LooseBounds { bounds } => {
            let guarantee = if bounds.width().is_finite() {
                let promise = match interval {
                    Bounds::ANY => "no guarantee".to_owned(),
                    _ => format!("guaranteed only {}", range(interval)),
                };
                format!(
                    "{promise}, as values could be from {} to {}",
                    rounded(bounds.low),
                    rounded(bounds.high)
                )
            } else {
                "no guarantee, as the values have no bound".to_owned()
            };
            let Some(approximate) = estimate.approximate.filter(|own| own.width() > 0.0) else {
                return Some((unit.significant(value, EXACT_DIGITS) + points, guarantee));
            };
            let decimals = earned(value, approximate, unit);
            let approximate = write_interval(approximate, decimals, unit) + points;
            Some((
                unit.write(value, decimals) + points,
                format!("{approximate}, approximate; {guarantee}"),
            ))
        }
    }
}

/// An interval that stands with no estimate, to two digits of its width.
fn write_range(interval: Bounds, unit: Unit) -> String {
    let finite = [interval.low, interval.high].into_iter().filter(|end| end.is_finite());
    let size = finite.clone().map(f64::abs).fold(0.0, f64::max);
    if 0.0 < size && size < 1e-9 && interval.width().is_finite() {
        // The factor rounds an end outward.
        let end = |end: f64| match end * 1.06 * if unit == Unit::Points { 100.0 } else { 1.0 } {
            0.0 => "0".to_owned(),
            end => format!("{end:.1e}"),
        };
        let ends = interval.union(Bounds::exactly(0.0));
        return format!("{} to {}", end(ends.low), end(ends.high));
    } else if unit == Unit::Share && interval.low > 1.0 - 1e-9 {
        return unit.significant(1_f64.next_down(), EXACT_DIGITS);
    }
    let decimals = match interval.width() {
        _ if finite.clone().all(|end| end.fract() == 0.0) => 0,
        f64::INFINITY => decimals_for(size, 3),
        width => decimals_for(width, 2).min(decimals_for(size, 10)),
    };
    write_interval(interval, if unit.shift() == 0 { decimals } else { decimals.max(2) }, unit)
}

/// The significant digits of a value that was enumerated.
pub const EXACT_DIGITS: i32 = 6;

/// What stands beside such a value in place of an interval.
pub fn exactness(number: f64, exact: Exact, unit: Unit) -> String {
    let decimals = decimals_for(number, EXACT_DIGITS).max(0);
    let is_in_full = unit.shift() == 0
        && (1e-6..1e15).contains(&number.abs())
        && decimal(decimal(number, decimals).round(), -decimals) == number;
    match exact.fraction {
        Some(_) if is_in_full || [-1.0, 0.0, 1.0].contains(&number) => "exactly".to_owned(),
        Some(fraction) => format!("exactly {fraction}"),
        None => "exact, to the digits shown".to_owned(),
    }
}

/// A difference, and what is known about its uncertainty. `None` takes the decimals that it earns.
pub fn write_change(change: &Estimate, unit: Unit, decimals: Option<i32>) -> (String, String) {
    let points = unit.suffix();
    let (Some(value), interval) = (change.value, change.interval) else {
        return match change.tiny() {
            Some(_) => ("next to 0".to_owned(), "too small to write".to_owned()),
            None => ("unknown".to_owned(), "one side has no value".to_owned()),
        };
    };
    if let Some(exact) = change.exact {
        return (unit.significant(value, EXACT_DIGITS) + points, exactness(value, exact, unit));
    } else if let Some(written) = write_caveat(change, unit) {
        return written;
    } else if interval.width() == 0.0 {
        let is_sure = change.method != Method::SeparateIntervals;
        let why = if is_sure { "exactly" } else { "the interval is this one value" };
        return (unit.exact(value) + points, why.to_owned());
    }
    let decimals = decimals.unwrap_or_else(|| earned(value, interval, unit));
    let mut uncertainty = write_interval(interval, decimals, unit);
    if interval != Bounds::ANY {
        uncertainty += points;
    }
    (unit.write(value, decimals) + points, uncertainty)
}

/// An upper limit on a small chance, as odds that are rounded to be safe.
pub fn at_most_one_in(chance: f64) -> String {
    if chance > 0.5 {
        return Unit::Share.write(outward(Bounds::exactly(chance), 3).high, 3);
    }
    let decimals = decimals_for(1.0 / chance, 2);
    format!("1 in {}", plain(outward(Bounds::exactly(1.0 / chance), decimals).low))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::rational::Rational;

    fn shown(value: f64, low: f64, high: f64, unit: Unit) -> String {
        let interval = Bounds::new(low, high);
        let decimals = earned(value, interval, unit);
        format!("{} ({})", unit.write(value, decimals), write_interval(interval, decimals, unit))
    }

    #[test]
    fn digits_follow_the_interval_which_is_rounded_outward() {
        assert_eq!(shown(0.210_526, 0.210_19, 0.210_86, Unit::Share), "21.05% (21.01% to 21.09%)");
        assert_eq!(shown(0.210_526, 0.178, 0.246, Unit::Share), "21% (17% to 25%)");
        assert_eq!(shown(320.99, 319.2, 322.7, Unit::Number), "321 (319 to 323)");
    }

    #[test]
    fn a_rare_event_is_never_shown_as_impossible_or_certain() {
        assert_eq!(shown(1e-6, 5e-9, 7.4e-6, Unit::Share), "0.0001% (0% to 0.0008%)");
        assert!(shown(1.0 - 1e-6, 1.0 - 3e-5, 1.0 - 5e-9, Unit::Share).starts_with("99.9999%"));
        assert_eq!(at_most_one_in(5.3e-6), "1 in 180,000");
    }

    #[test]
    fn a_value_that_is_shown_rounded_has_its_fraction_beside_it() {
        for (top, bottom, beside) in [
            (7, 2, "exactly"),
            (0, 1, "exactly"),
            (123_456_789, 1, "exactly"),
            (1, 3, "exactly 1/3"),
            (20_000_000_007, 2, "exactly 20000000007/2"),
            (1_000_000_000_000_003, 1, "exactly 1000000000000003"),
        ] {
            let value = Rational::ratio(top, bottom);
            assert_eq!(exactness(value.into(), value.into(), Unit::Number), beside);
        }
    }

    #[test]
    fn a_tiny_change_in_points_has_no_more_digits_than_were_asked_for() {
        for digits in 101..1000 {
            let change = format!("{digits}e-9").parse().unwrap();
            assert!(Unit::Points.significant(change, 3).len() <= "1.23e-5".len(), "{change}");
        }
    }
}
