//! Cutting a continuous draw at thresholds.
//!
//! Such a draw is never given a value. A state holds the two ends between which it lies, and each
//! comparison or rounding of it splits that stretch further.

use super::branches::{self, Branches};
use super::circuit::Operation;
use super::effort::{Effort, FADING, Halt};
use super::states::States;
use crate::base::error::Result;
use crate::base::rational::{Ball, Rational, Tracked};
use crate::base::source::Place;
use crate::expr::{Binary, EXPONENTIAL_REACH, NORMAL_REACH, Unary};

/// A distribution in its standard form. Every draw of its kind is a straight line of this one.
#[derive(Clone, Copy, PartialEq)]
pub enum Standard {
    Uniform,
    Normal,
    Exponential,
}

#[derive(Clone, Copy)]
pub enum Threshold {
    /// Compares the line with zero.
    Sign(Binary),
    /// Makes a whole number of it.
    Whole(Unary),
}

/// Its operation's arguments are the two ends, and the line's offset and slope. Its outputs are the
/// result and the new ends.
pub struct Cut {
    pub of: Standard,
    pub at: Threshold,
}

impl Cut {
    pub fn split(
        &self,
        states: &mut States,
        operation: &Operation,
        effort: &mut Effort,
    ) -> Result<()> {
        branches::split(states, operation, effort, |arguments, branches, effort| {
            let &[low, high, offset, slope] = arguments else { unreachable!("it is lowered so") };
            let result = match self.at {
                _ if !(offset.value + slope.value).is_finite() => f64::NAN,
                Threshold::Sign(operator) if slope.value == 0.0 => operator.of(offset.value, 0.0),
                Threshold::Whole(operator) if slope.value == 0.0 => operator.of(offset.value),
                _ => {
                    let line = Line { offset, slope };
                    return self.add_pieces([low, high], line, branches, &operation.place, effort);
                }
            };
            branches.add(&[Tracked::typed(result), low, high], Rational::ONE);
            Ok(())
        })
    }

    fn add_pieces(
        &self,
        [low, high]: [Tracked; 2],
        line: Line,
        branches: &mut Branches,
        place: &Place,
        effort: &mut Effort,
    ) -> Result<()> {
        let is_rising = line.slope.value > 0.0;
        // Each piece is given by its upper end, with its result, and whether it is a tail.
        let pieces: Vec<(Tracked, f64, bool)> = match self.at {
            Threshold::Sign(operator) => {
                let [before, after] = [!is_rising, is_rising]
                    .map(|is_above| operator.of(if is_above { 1.0 } else { -1.0 }, 0.0));
                vec![(line.crossing(0.0), before, false), (high, after, false)]
            }
            Threshold::Whole(operator) => {
                let [first, last] = self.of.reach().map(|end| end.clamp(low.value, high.value));
                let edge = if operator == Unary::Round { 0.5 } else { 0.0 };
                // The stretch from `below + edge` to one more has one result throughout.
                let [from, to] = [first, last].map(|end| (line.at(end) - edge).floor());
                effort.allow((to - from).abs().min(1e18) as usize, place)?;
                let step = if is_rising { 1.0 } else { -1.0 };
                let result = |below: f64| operator.of(below + edge + 0.5);
                let each = (0..=(to - from).abs() as usize).map(|index| {
                    let below = from + step * index as f64;
                    let end = line.crossing(below + edge + f64::from(is_rising));
                    (
                        if end.value < last && below != to { end } else { end_at(last, high) },
                        result(below),
                        false,
                    )
                });
                let tails = [(end_at(first, low), result(from), true), (high, result(to), true)];
                [tails[0]].into_iter().chain(each).chain([tails[1]]).collect()
            }
        };
        let whole = self.of.chance_between(low, high);
        let mut from = low;
        for (end, result, is_tail) in pieces {
            let to = if end.value < high.value { end } else { high };
            if to.value <= from.value {
                continue;
            }
            let is_all = from == low && to == high;
            let chance =
                if is_all { Rational::ONE } else { self.of.chance_between(from, to) / whole };
            let values = [Tracked::typed(result), from, to];
            if is_tail {
                branches.add_stopped(&values, chance);
                effort.note(Halt {
                    steps: 0,
                    is_in_loop: false,
                    unfollowed: None,
                    lifetime: libm::log(FADING).ceil(),
                    only: None,
                });
            } else {
                branches.add(&values, chance);
            }
            from = to;
        }
        Ok(())
    }
}

/// An end of a stretch: `own` if that is where it lies.
fn end_at(place: f64, own: Tracked) -> Tracked {
    if place == own.value { own } else { Tracked::typed(place) }
}

#[derive(Clone, Copy)]
struct Line {
    offset: Tracked,
    slope: Tracked,
}

impl Line {
    fn at(self, x: f64) -> f64 {
        self.offset.value + self.slope.value * x
    }

    /// Where it has this height.
    fn crossing(self, height: f64) -> Tracked {
        let truth = ((Rational::from(Tracked::typed(height)) - self.offset.into())
            / self.slope.into())
        .polished();
        Tracked::standing_for(truth.into(), truth)
    }
}

impl Standard {
    /// The ends between which it can lie.
    pub fn ends(self) -> [f64; 2] {
        match self {
            Self::Uniform => [0.0, 1.0],
            Self::Normal => [f64::NEG_INFINITY, f64::INFINITY],
            Self::Exponential => [0.0, f64::INFINITY],
        }
    }

    /// The ends within which it is cut into whole numbers.
    fn reach(self) -> [f64; 2] {
        match self {
            Self::Uniform => [0.0, 1.0],
            Self::Normal => [-NORMAL_REACH, NORMAL_REACH],
            Self::Exponential => [0.0, EXPONENTIAL_REACH],
        }
    }

    fn chance_between(self, low: Tracked, high: Tracked) -> Rational {
        let negated = |end: Tracked| Tracked { value: -end.value, ..end };
        match self {
            Self::Uniform => Rational::from(high) - low.into(),
            // Each chance is taken from the nearer tail, where it has all its digits.
            _ if low.value >= 0.0 => self.tail(low) - self.tail(high),
            _ if high.value <= 0.0 => self.tail(negated(high)) - self.tail(negated(low)),
            _ => Rational::ONE - self.tail(negated(low)) - self.tail(high),
        }
    }

    /// The chance of a value over `end`, which is not negative.
    fn tail(self, end: Tracked) -> Rational {
        const FURTHEST: f64 = 1e4;
        let x = end.value;
        let (value, steepness) = match self {
            _ if x == f64::INFINITY => return Rational::ZERO,
            Self::Normal if x == 0.0 && end.is_exact() => return Rational::ratio(1, 2),
            _ if x == 0.0 && end.is_exact() => return Rational::ONE,
            _ if x > FURTHEST => {
                return Rational::inexact(
                    Ball::ZERO.widened(self.tail(Tracked::typed(FURTHEST)).size()),
                );
            }
            Self::Normal if x < 30.0 => {
                (near(libm::erfc(x / std::f64::consts::SQRT_2) / 2.0, 0.0), x + 1.0)
            }
            Self::Normal => {
                // Mills' ratio by its asymptotic series, whose error is less than the next term.
                let terms = [-945.0, 105.0, -15.0, 3.0, -1.0, 1.0];
                let ratio = terms.iter().fold(0.0, |sum, term| sum / (x * x) + term) / x;
                let ratio =
                    near(ratio / std::f64::consts::TAU.sqrt(), 10_395.0 / libm::pow(x, 12.0));
                (ratio * exp_minus(x * x / 2.0), x + 1.0)
            }
            _ => (exp_minus(x), 1.0),
        };
        // An error in the end moves the tail by that times its hazard, to the first order.
        let shift = steepness * (end.error + 4.0 * f64::EPSILON * x);
        value * near(1.0, libm::expm1(shift))
    }
}

/// A number that has this relative error, besides that of the function which gave it.
fn near(value: f64, error: f64) -> Rational {
    Rational::inexact(Ball::new(value, (error + 8.0 * f64::EPSILON) * value))
}

/// `exp(-x)`, even where that is too small for a float.
fn exp_minus(x: f64) -> Rational {
    const PART: f64 = 512.0;
    near(libm::exp(-(x % PART)), 0.0) * near(libm::exp(-PART), 0.0).pow((x / PART) as u32)
}
