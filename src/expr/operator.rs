//! What each operator does to values, and to their bounds.
//!
//! Every value is a float: a condition is 0 or 1, a category its index. NaN marks a value that
//! could not be computed. Operators pass it on, unless the result does not depend on it.

use std::hint::select_unpredictable;

use num_traits::Float;

use crate::base::bounds::Bounds;
use crate::base::rational::MOST_WHOLE;
use crate::base::simd::{narrow, update_with, update_with_two};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unary {
    Negate,
    Not,
    Abs,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Exp,
    Ln,
}

impl Unary {
    #[inline(always)]
    pub fn of<F: Float>(self, x: F) -> F {
        match self {
            Self::Negate => F::zero() - x,
            Self::Not => F::one() - x,
            Self::Abs => x.abs(),
            Self::Floor => x.floor(),
            Self::Ceil => x.ceil(),
            Self::Round => x.round(),
            Self::Sqrt => x.sqrt(),
            Self::Exp => narrow(libm::exp(widened(x))),
            Self::Ln if x > F::zero() => narrow(libm::log(widened(x))),
            Self::Ln => F::nan(),
        }
    }

    /// Whether it gives a whole number the same result in 32 bits as in 64.
    pub fn suits_narrow(self) -> bool {
        matches!(self, Self::Negate | Self::Not | Self::Abs)
    }

    /// Writes its result for each of `values` to `out`.
    pub fn apply<F: Float + 'static>(self, values: &[F], out: &mut [F]) {
        // Each operator has a loop of its own, in which nothing is left to decide.
        macro_rules! each {
            ($($operator:ident)*) => {
                match self {
                    $(Self::$operator => update_with(out, values, |_, x| Self::$operator.of(x)),)*
                }
            };
        }
        each!(Negate Not Abs Floor Ceil Round Sqrt Exp Ln)
    }

    pub fn bounds(self, x: Bounds) -> Bounds {
        // A value outside a function's domain gives no number, and so bounds nothing.
        let x = match self {
            Self::Sqrt => x.map(|end| end.max(0.0)),
            Self::Ln => x.map(|end| end.max(0_f64.next_up())),
            _ => x,
        };
        Bounds::around([x.low, x.high, x.clamp(0.0)].map(|end| self.of(end)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binary {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Mod,
    Pow,
    Combinations,
    Min,
    Max,
}

/// The right-hand side of an operator, for a whole block.
#[derive(Clone, Copy)]
pub enum Operand<'a, F> {
    Constant(F),
    Rows(&'a [F]),
}

#[inline(always)]
fn widened<F: Float>(x: F) -> f64 {
    x.to_f64().unwrap_or(f64::NAN)
}

#[inline(always)]
fn divide<F: Float>(a: F, b: F) -> F {
    if b == F::zero() { F::nan() } else { a / b }
}

/// The number of ways to choose `some` of `all`. It has all its digits as long as a float can hold them.
fn combinations(all: f64, some: f64) -> f64 {
    if !(0.0..=MOST_WHOLE).contains(&all) || some.is_nan() {
        return f64::NAN;
    } else if !(0.0..=all).contains(&some) {
        return 0.0;
    }
    let mut ways = 1.0;
    for taken in 1..=some.min(all - some) as u64 {
        let next = all as u64 - taken + 1;
        ways = match ways < MOST_WHOLE {
            true => (ways as u128 * u128::from(next) / u128::from(taken)) as f64,
            false => ways / taken as f64 * next as f64,
        };
        if ways.is_infinite() {
            break;
        }
    }
    ways
}

impl Binary {
    pub const COMPARISONS: [Self; 6] =
        [Self::Equal, Self::NotEqual, Self::Less, Self::AtMost, Self::Greater, Self::AtLeast];

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Or => "or",
            Self::And => "and",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::FloorDivide => "//",
            Self::Mod => "mod",
            Self::Pow => "pow",
            Self::Combinations => "combinations",
            Self::Min => "min",
            Self::Max => "max",
        }
    }

    #[inline(always)]
    pub fn of<F: Float>(self, a: F, b: F) -> F {
        let (zero, one) = (F::zero(), F::one());
        let unless_nan = |result| select_unpredictable(a.is_nan() | b.is_nan(), F::nan(), result);
        let truth = |holds| unless_nan(select_unpredictable(holds, one, zero));
        match self {
            Self::Or => select_unpredictable(a == one, one, a + b),
            Self::And => select_unpredictable(a == zero, zero, a * b),
            Self::Equal => truth(a == b),
            Self::NotEqual => truth(a != b),
            Self::Less => truth(a < b),
            Self::AtMost => truth(a <= b),
            Self::Greater => truth(a > b),
            Self::AtLeast => truth(a >= b),
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => divide(a, b),
            Self::FloorDivide => divide(a, b).floor(),
            Self::Mod => {
                // A number this large has lost its last digits.
                let is_lost = a.abs() > narrow(MOST_WHOLE);
                let remainder = if is_lost { F::nan() } else { a - b * divide(a, b).floor() };
                // Rounding can put the result a hair outside the range that the bounds promise.
                let within = remainder.max(b.min(zero)).min(b.max(zero));
                if remainder.is_nan() { remainder } else { within }
            }
            Self::Pow => unless_nan(narrow(libm::pow(widened(a), widened(b)))),
            Self::Combinations => narrow(combinations(widened(a), widened(b))),
            Self::Min => unless_nan(if a < b { a } else { b }),
            Self::Max => unless_nan(if a > b { a } else { b }),
        }
    }

    /// Whether it gives whole numbers the same result in 32 bits as in 64, if all three fit.
    pub fn suits_narrow(self) -> bool {
        !matches!(
            self,
            Self::Divide | Self::FloorDivide | Self::Mod | Self::Pow | Self::Combinations
        )
    }

    /// Writes the result of each of `left` with `right` to `out`.
    pub fn apply<F: Float + 'static>(self, left: &[F], right: Operand<F>, out: &mut [F]) {
        // Each operator has loops of its own, in which nothing is left to decide.
        macro_rules! each {
            ($($operator:ident)*) => {
                match (self, right) {
                    $((Self::$operator, Operand::Constant(b)) => {
                        update_with(out, left, move |_, a| Self::$operator.of(a, b))
                    }
                    (Self::$operator, Operand::Rows(right)) => {
                        update_with_two(out, left, right, |_, a, b| Self::$operator.of(a, b))
                    })*
                }
            };
        }
        each!(
            Or And Equal NotEqual Less AtMost Greater AtLeast
            Add Subtract Multiply Divide FloorDivide Mod Pow Combinations Min Max
        )
    }

    /// The same as [`bounds`](Self::bounds) where `b` is a whole number, so that a divisor cannot
    /// lie between -1 and 1.
    pub fn bounds_by_whole(self, a: Bounds, b: Bounds) -> Bounds {
        if !matches!(self, Self::Divide | Self::FloorDivide) || !b.contains(0.0) {
            return self.bounds(a, b);
        }
        let sides = [Bounds::new(b.low, -1), Bounds::new(1, b.high)];
        let possible = sides.into_iter().filter(|side| side.low <= side.high);
        possible.map(|side| self.bounds(a, side)).reduce(Bounds::union).unwrap_or(Bounds::ANY)
    }

    /// Interval arithmetic. Rounding is monotone, so results computed at the ends hold exactly.
    pub fn bounds(self, a: Bounds, b: Bounds) -> Bounds {
        let corners = a.corners(b, |a, b| match self {
            // An infinite end stands for numbers without limit, and zero times any of them is zero.
            Self::Multiply if a == 0.0 || b == 0.0 => 0.0,
            _ => self.of(a, b),
        });
        let is_fixed = a.only_value().is_some() && b.only_value().is_some();
        match self {
            _ if is_fixed && corners != Bounds::ANY => corners,
            Self::Equal | Self::NotEqual if a.low <= b.high && b.low <= a.high => Bounds::UNIT,
            Self::Divide | Self::FloorDivide if b.contains(0.0) => Bounds::ANY,
            Self::Combinations => {
                let most = combinations(a.high, b.clamp((a.high / 2.0).floor()).max(0.0));
                Bounds::new(0, if most.is_nan() { f64::INFINITY } else { most.max(1.0) })
            }
            Self::Mod => b.union(Bounds::exactly(0.0)),
            Self::Pow if a.low > 0.0 || (a.low == 0.0 && b.low > 0.0) => corners,
            Self::Pow => match b.only_value() {
                Some(power) if power > 0.0 && power.fract() == 0.0 => {
                    corners.union(Bounds::exactly(self.of(a.clamp(0.0), power)))
                }
                _ => Bounds::ANY,
            },
            _ => corners,
        }
    }
}
