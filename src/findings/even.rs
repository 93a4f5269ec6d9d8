//! Figures that stand together in a table: all to the same decimals, with no exponents, and with no
//! digit that an interval has not earned.

use super::Estimate;
use super::digits::{Unit, outward};
use crate::base::bounds::Bounds;
use crate::base::number::{decimal, decimals_for, fixed};

/// The decimals of a percentage, where none are asked for and its value is known in full.
const USUAL_DECIMALS: i32 = 2;
const MOST_DECIMALS: i32 = 12;
/// The decimals are those that this share of the figures earn. The few others are given as ranges, so
/// that one rare row does not cost all the rest their digits.
const SHARE_THAT_EARNS: f64 = 0.9;

/// What is known of one figure.
#[derive(Clone, Copy, Debug)]
pub struct Known {
    pub value: f64,
    pub interval: Bounds,
}

impl Known {
    pub const IMPOSSIBLE: Self = Self { value: 0.0, interval: Bounds { low: 0.0, high: 0.0 } };

    pub fn of(estimate: &Estimate) -> Option<Self> {
        let too_small = estimate.log10.filter(|log10| *log10 < 0.0).map(|_| f64::MIN_POSITIVE);
        match too_small {
            Some(value) => Some(Self { value, interval: Bounds::new(0, value) }),
            None => Some(Self { value: estimate.value?, interval: estimate.interval }),
        }
    }
}

/// A number of decimals, in a unit. They are those that are written: 1 writes a share as 25.0%.
#[derive(Clone, Copy)]
pub struct Digits {
    pub unit: Unit,
    pub decimals: i32,
}

/// How a figure had to be written. A table explains each form that it has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Rounded,
    Impossible,
    /// It would be rounded to nothing.
    TooSmall,
    /// It would be rounded to certainty.
    NearlyCertain,
    /// Its interval is too wide for the last digit.
    Range,
}

impl Digits {
    pub const IMPOSSIBLE: &str = "–";

    /// The decimals for some figures: those that are `wanted`, or as many as the figures earn.
    pub fn choose(unit: Unit, wanted: Option<i32>, figures: &[Known]) -> Self {
        let most = wanted.unwrap_or_else(|| usual_decimals(unit, figures));
        let is_earned = |digits: &Self| {
            let forms = figures.iter().map(|figure| digits.form_of(*figure));
            let (earned, all) = forms.fold((0.0, 0.0), |(earned, all), form| match form {
                Form::Rounded => (earned + 1.0, all + 1.0),
                Form::Range => (earned, all + 1.0),
                Form::Impossible | Form::TooSmall | Form::NearlyCertain => (earned, all),
            });
            earned >= SHARE_THAT_EARNS * all
        };
        let mut choices = (0..=most).rev().map(|decimals| Self { unit, decimals });
        choices.find(is_earned).unwrap_or(Self { unit, decimals: 0 })
    }

    /// The size of the last digit, in the terms of the value itself.
    pub fn step(self) -> f64 {
        decimal(1.0, -self.places())
    }

    /// The decimals of the value itself.
    fn places(self) -> i32 {
        self.decimals + self.unit.shift()
    }

    /// Halves go away from zero, as they do by hand. The nudge is for a half that a float falls short of.
    fn rounded(self, value: f64) -> f64 {
        decimal((decimal(value, self.places()) * (1.0 + 1e-14)).round(), -self.places())
    }

    /// Whether every value in an interval would be written alike.
    pub fn are_settled_by(self, interval: Bounds) -> bool {
        self.rounded(interval.low) == self.rounded(interval.high)
    }

    /// A digit is earned by an interval that is no wider than one of it.
    fn form_of(self, Known { value, interval }: Known) -> Form {
        let is_share = self.unit == Unit::Share;
        let rounded = self.rounded(value);
        let is_on_edge = !self.are_settled_by(interval) && interval.width() > self.step() / 100.0;
        if is_share && interval.only_value() == Some(0.0) {
            Form::Impossible
        } else if interval.width() > self.step() {
            Form::Range
        } else if is_share && self.decimals == 0 && is_on_edge {
            // A whole percent is too coarse to be off by one, and many of a game's chances end in a half.
            Form::Range
        } else if interval.only_value() == Some(rounded) {
            Form::Rounded
        } else if is_share && (rounded == 0.0 || rounded == 1.0) {
            match (interval.high - rounded).max(rounded - interval.low) < self.step() {
                true if rounded == 0.0 => Form::TooSmall,
                true => Form::NearlyCertain,
                false => Form::Range,
            }
        } else if rounded == 0.0
            && value > 0.0
            && interval.low >= 0.0
            && interval.high < self.step()
        {
            Form::TooSmall
        } else {
            Form::Rounded
        }
    }

    pub fn write(self, figure: Known) -> (String, Form) {
        let form = self.form_of(figure);
        let text = match form {
            Form::Rounded => self.with_sign(self.rounded(figure.value)),
            Form::Impossible => Self::IMPOSSIBLE.to_owned(),
            Form::TooSmall => format!("<{}", self.with_sign(self.step())),
            Form::NearlyCertain => format!(">{}", self.with_sign(1.0 - self.step())),
            Form::Range => self.range(figure.interval),
        };
        (text, form)
    }

    /// A short number that puts a figure in its place among those that are written in full.
    pub fn sort_key(self, figure: Known) -> f64 {
        match self.form_of(figure) {
            Form::TooSmall => self.step() / 2.0,
            Form::NearlyCertain => 1.0 - self.step() / 2.0,
            Form::Range if figure.interval.width().is_finite() => {
                let Bounds { low, high } = outward(figure.interval, self.places());
                low.midpoint(high)
            }
            Form::Rounded | Form::Impossible | Form::Range => self.rounded(figure.value),
        }
    }

    fn range(self, interval: Bounds) -> String {
        let Bounds { low, high } = outward(interval, self.places());
        match (low.is_finite(), high.is_finite()) {
            (true, true) if self.unit == Unit::Share && low == 0.0 && high < 1.0 => {
                format!("<{}", self.with_sign(high))
            }
            (true, true) if low >= 0.0 => {
                format!("{}–{}", self.with_sign(low).trim_end_matches('%'), self.with_sign(high))
            }
            (true, true) => format!("{} to {}", self.with_sign(low), self.with_sign(high)),
            (true, false) => format!("≥{}", self.with_sign(low)),
            (false, true) => format!("≤{}", self.with_sign(high)),
            (false, false) => "?".to_owned(),
        }
    }

    fn with_sign(self, value: f64) -> String {
        let sign = if matches!(self.unit, Unit::Share | Unit::Percent) { "%" } else { "" };
        fixed(decimal(value, self.unit.shift()), self.decimals) + sign
    }
}

/// Two decimals of a percentage or four digits of a number, and more if the greatest would not show.
/// Figures that are all known to end sooner get no needless zeros.
fn usual_decimals(unit: Unit, figures: &[Known]) -> i32 {
    let greatest = figures.iter().map(|figure| figure.value.abs()).fold(0.0, f64::max);
    let most = match unit.shift() {
        0 => decimals_for(greatest, 4),
        shift => USUAL_DECIMALS.max(decimals_for(greatest, 2) - shift),
    };
    let most = most.clamp(0, MOST_DECIMALS);
    let shows_in_full = |decimals: &i32| {
        let digits = Digits { unit, decimals: *decimals };
        figures.iter().all(|Known { value, interval }| {
            let rounded = digits.rounded(*value);
            (interval.high - rounded).abs().max((rounded - interval.low).abs())
                <= 1e-12 * value.abs()
        })
    };
    (0..most).find(shows_in_full).unwrap_or(most)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(unit: Unit, wanted: Option<i32>, figures: &[(f64, f64)]) -> Vec<String> {
        let known = |&(value, margin): &(f64, f64)| {
            let interval = Bounds::new(value - margin, value + margin);
            let possible = if unit == Unit::Share { Bounds::UNIT } else { Bounds::ANY };
            Known { value, interval: interval.within(possible) }
        };
        let figures: Vec<Known> = figures.iter().map(known).collect();
        let digits = Digits::choose(unit, wanted, &figures);
        figures.iter().map(|figure| digits.write(*figure).0).collect()
    }

    #[test]
    fn impossible_differs_from_too_small_and_certain_from_nearly() {
        let shares = [0.25, 0.0, 9.8e-14, 1.0, 1.0 - 1e-9, 0.000_05].map(|share| (share, 0.0));
        let expected = ["25.00%", "–", "<0.01%", "100.00%", ">99.99%", "0.01%"];
        assert_eq!(written(Unit::Share, None, &shares), expected);
        assert_eq!(written(Unit::Share, Some(1), &[(0.0, 1e-5)]), ["<0.1%"]);
        assert_eq!(written(Unit::Share, Some(0), &[(0.0, 0.03)]), ["<3%"]);
    }

    #[test]
    fn figures_sort_as_their_values_do() {
        let digits = Digits { unit: Unit::Share, decimals: 1 };
        let key = |value| digits.sort_key(Known { value, interval: Bounds::exactly(value) });
        let keys = [0.0, 9.8e-14, 0.000_51, 0.999_4, 1.0 - 1e-9, 1.0].map(key);
        assert_eq!(keys, [0.0, 0.000_5, 0.001, 0.999, 0.999_5, 1.0]);
    }

    #[test]
    fn decimals_are_those_that_the_intervals_earn() {
        assert_eq!(
            written(Unit::Share, Some(2), &[(0.0256, 0.0016), (0.5, 0.004)]),
            ["2–3%", "50%"]
        );
        assert_eq!(written(Unit::Share, Some(2), &[(0.0251, 0.0004)]), ["2.5%"]);
        let mut with_a_rare_row = vec![(0.2, 1e-4); 9];
        with_a_rare_row.push((0.45, 0.031));
        assert_eq!(written(Unit::Share, Some(1), &with_a_rare_row)[8..], ["20.0%", "41.9–48.1%"]);
    }

    #[test]
    fn numbers_have_no_exponents_and_no_needless_zeros() {
        assert_eq!(written(Unit::Number, None, &[(2.5, 0.0), (3.0, 0.0)]), ["2.5", "3.0"]);
        assert_eq!(
            written(Unit::Number, None, &[(100.0 / 3.0, 0.0), (1e-9, 0.0)]),
            ["33.33", "<0.01"]
        );
        assert_eq!(written(Unit::Number, Some(2), &[(1.005, 0.0), (0.0, 0.0)]), ["1.01", "0.00"]);
        assert_eq!(written(Unit::Share, None, &[(1.234e-6, 0.0)]), ["0.00012%"]);
    }
}
