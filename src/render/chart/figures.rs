//! The figures on a chart. They stand without their intervals, so every digit must be sure.

use crate::base::bounds::Bounds;
use crate::base::number::{decimal, decimals_for, without_noise};
use crate::findings::digits::Unit;
use crate::findings::{Answer, Distribution, Entry};

/// A share has tenths of a percent at most, unless it needs more for its first digit.
const MOST_SHARE_DECIMALS: i32 = 3;
/// A smaller share than 0.001% is too small to show.
const FINEST_SHARE_DECIMALS: i32 = 5;
const MOST_DIGITS: i32 = 3;

/// Writes the figures of one chart, all to the same decimals as far as they can be.
#[derive(Clone, Copy)]
pub struct Figures {
    unit: Unit,
    decimals: i32,
    /// The most decimals that a small value gets.
    finest: i32,
}

impl Figures {
    pub fn new(unit: Unit, intervals: impl IntoIterator<Item = Bounds>) -> Self {
        let all: Vec<Bounds> =
            intervals.into_iter().filter(|own| own.width().is_finite()).collect();
        let largest = all.iter().map(|own| own.low.abs().max(own.high.abs())).fold(0.0, f64::max);
        let (fewest, most) = match unit {
            Unit::Number | Unit::Change => (0, decimals_for(largest, MOST_DIGITS).clamp(0, 15)),
            Unit::Share => (2, MOST_SHARE_DECIMALS),
            Unit::Percent | Unit::Points => {
                (2, decimals_for(largest, 2).clamp(MOST_SHARE_DECIMALS, 15))
            }
        };
        // A digit that is only just earned leaves most figures on a rounding edge, so it is used
        // only if they would otherwise have a single one.
        let widest = all.iter().map(|own| own.width()).fold(0.0, f64::max);
        let is_earned = |decimals: &i32| {
            decimal(widest, *decimals)
                <= if *decimals <= decimals_for(largest, 2) { 1.0 } else { 0.4 }
        };
        let earned = (fewest..=most).rev().find(is_earned).unwrap_or(fewest);
        let is_enough = |decimals: &i32| {
            all.iter().all(|own| {
                own.width() == 0.0 && round(own.low, *decimals) == without_noise(own.low)
            })
        };
        let decimals = (fewest..earned).find(is_enough).unwrap_or(earned);
        let finest = if unit == Unit::Share { FINEST_SHARE_DECIMALS } else { decimals + 3 };
        Self { unit, decimals, finest }
    }

    /// For where there is little room: shares in whole percents.
    pub fn short(self) -> Self {
        if self.unit == Unit::Share { Self { decimals: 2, finest: 2, ..self } } else { self }
    }

    pub fn of_shares(shown: &Distribution) -> Self {
        Self::new(Unit::Share, shown.groups.iter().flat_map(|group| &group.rows).map(sure_of_row))
    }

    pub fn of_answers(answers: &[&Answer]) -> Self {
        Self::new(answers[0].unit(), answers.iter().copied().filter_map(sure_of_answer))
    }

    /// The one figure to which the whole interval rounds, or else those to which its ends do.
    pub fn write(self, interval: Bounds) -> String {
        let usual = self.decimals_of(interval);
        // 2.49 to 2.51 is on an edge between whole numbers, and yet sure to a tenth.
        let is_sure = |decimals: &i32| interval.map(|end| round(end, *decimals)).width() == 0.0;
        let decimals = (usual..=self.finest).take(2).find(is_sure).unwrap_or(usual);
        let Bounds { low, high } = interval.map(|end| round(end, decimals));
        let write = |value: f64| self.unit.write(value, decimals);
        let step = decimal(1.0, -decimals);
        match self.unit {
            // What can happen must not read as 0%, nor what can fail to happen as 100%.
            Unit::Share if low == 0.0 && interval.high > 0.0 => {
                format!("<{}", write((interval.high / step).floor() * step + step))
            }
            Unit::Share if high == 1.0 && interval.low < 1.0 => {
                format!(">{}", write((interval.low / step).ceil().min(1.0 / step) * step - step))
            }
            _ if low == high => write(low),
            Unit::Number | Unit::Share | Unit::Percent if low >= 0.0 => {
                format!("{}–{}", write(low).trim_end_matches('%'), write(high))
            }
            _ => format!("{} to {}", write(low), write(high)),
        }
    }

    /// The chart's decimals, or more where they would leave a value no digit of its own.
    fn decimals_of(self, interval: Bounds) -> i32 {
        let middle = interval.low.midpoint(interval.high);
        let size = if self.unit == Unit::Share { middle.min(1.0 - middle) } else { middle.abs() };
        let is_earned = |decimals: &i32| decimal(interval.width(), *decimals) <= 1.0;
        let wanted = decimals_for(size, 1).min(self.finest);
        (self.decimals..=wanted).rev().find(is_earned).unwrap_or(self.decimals)
    }

    pub fn share(self, row: &Entry) -> String {
        if row.is_least {
            let decimals = self.decimals_of(Bounds::exactly(row.interval.low));
            let least = decimal(decimal(row.interval.low, decimals).floor(), -decimals);
            return format!("≥\u{a0}{}", Unit::Share.write(least, decimals));
        }
        self.write(sure_of_row(row))
    }

    /// An answer's figure, or the words that stand in its place.
    pub fn answer(self, answer: &Answer) -> String {
        match sure_of_answer(answer) {
            Some(interval) => self.write(interval),
            None if answer.unit() == Unit::Share && answer.estimate.point() == Some(1.0) => {
                self.write(answer.estimate.interval)
            }
            None if answer.estimate.tiny().is_some() => "too small to show".to_owned(),
            None => answer.reading().0,
        }
    }

    /// A tiny value that is known exactly, with no exponent.
    pub fn in_full(value: f64, unit: Unit) -> String {
        match decimals_for(value, MOST_DIGITS) {
            decimals @ ..=15 => unit.write(value, decimals),
            _ => "not zero, but too small to show".to_owned(),
        }
    }
}

/// Halves go up, as a reader would round them.
fn round(value: f64, decimals: i32) -> f64 {
    decimal(without_noise(decimal(value, decimals)).round(), -decimals)
}

/// Where a share is sure to lie.
fn sure_of_row(row: &Entry) -> Bounds {
    if row.exact.is_some() { Bounds::exactly(row.share) } else { row.interval }
}

/// Where an answer is sure to lie, unless words say it better, as for "impossible" or an extreme.
fn sure_of_answer(answer: &Answer) -> Option<Bounds> {
    let estimate = &answer.estimate;
    let value = estimate.point().filter(|_| estimate.extremes.is_none())?;
    let interval = match estimate.exact {
        Some(_) => Bounds::exactly(value),
        None => estimate.shown_interval(),
    };
    let is_at_end = answer.unit() == Unit::Share && (value == 0.0 || value == 1.0);
    (interval.width().is_finite() && !is_at_end).then_some(interval)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alone(unit: Unit, value: f64, margin: f64) -> String {
        let interval = Bounds::about(value, margin);
        Figures::new(unit, [interval]).write(interval)
    }

    #[test]
    fn a_digit_is_written_only_if_the_whole_interval_has_it() {
        assert_eq!(alone(Unit::Share, 0.2102, 0.0001), "21.0%");
        assert_eq!(alone(Unit::Share, 0.2104, 0.002), "21%");
        assert_eq!(alone(Unit::Share, 0.0256, 0.0014), "2–3%");
        assert_eq!(alone(Unit::Share, 0.625, 0.0003), "62.5%");
        assert_eq!(alone(Unit::Number, 19.42, 0.01), "19.4");
        assert_eq!(alone(Unit::Number, -3.0, 2.0), "-5 to -1");
    }

    #[test]
    fn what_is_rare_is_neither_zero_nor_written_with_an_exponent() {
        assert_eq!(alone(Unit::Share, 9.8e-14, 0.0), "<0.001%");
        assert_eq!(alone(Unit::Share, 1.0 - 9.8e-14, 0.0), ">99.999%");
        assert_eq!(alone(Unit::Share, 0.0004, 0.0), "0.04%");
        assert_eq!(alone(Unit::Share, 0.0625, 0.0), "6.3%");
        assert_eq!(alone(Unit::Share, 0.25, 0.0), "25%");
    }
}
