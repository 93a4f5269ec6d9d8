//! What each operator does to values, and to their bounds.
//!
//! Every value is an `f64`: a condition is 0 or 1, a category its index. NaN marks a value that
//! could not be computed. Operators pass it on, unless the result does not depend on it.

use crate::base::bounds::Bounds;
use crate::base::rational::MOST_WHOLE;
use crate::base::simd::{update, update_with};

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
    pub fn apply(self, values: &mut [f64]) {
        match self {
            Self::Negate => update(values, |x| 0.0 - x),
            Self::Not => update(values, |x| 1.0 - x),
            Self::Abs => update(values, f64::abs),
            Self::Floor => update(values, f64::floor),
            Self::Ceil => update(values, f64::ceil),
            Self::Round => update(values, f64::round),
            Self::Sqrt => update(values, f64::sqrt),
            Self::Exp => update(values, libm::exp),
            Self::Ln => update(values, |x| if x > 0.0 { libm::log(x) } else { f64::NAN }),
        }
    }

    pub fn bounds(self, x: Bounds) -> Bounds {
        // A value outside a function's domain gives no number, and so bounds nothing.
        let x = match self {
            Self::Sqrt => x.map(|end| end.max(0.0)),
            Self::Ln => x.map(|end| end.max(0_f64.next_up())),
            _ => x,
        };
        let mut ends = [x.low, x.high, x.clamp(0.0)];
        self.apply(&mut ends);
        Bounds::around(ends)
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
    Min,
    Max,
}

/// The right-hand side of an operator, for a whole block.
#[derive(Clone, Copy)]
pub enum Operand<'a> {
    Constant(f64),
    Rows(&'a [f64]),
}

impl Operand<'_> {
    #[inline(always)]
    fn fold_into(self, left: &mut [f64], f: impl Fn(f64, f64) -> f64 + Copy + 'static) {
        match self {
            Self::Constant(b) => update(left, move |a| f(a, b)),
            Self::Rows(right) => update_with(left, right, f),
        }
    }
}

#[inline(always)]
fn unless_nan(a: f64, b: f64, result: f64) -> f64 {
    if a.is_nan() | b.is_nan() { f64::NAN } else { result }
}

#[inline(always)]
fn truth(a: f64, b: f64, holds: bool) -> f64 {
    unless_nan(a, b, if holds { 1.0 } else { 0.0 })
}

#[inline(always)]
fn divide(a: f64, b: f64) -> f64 {
    if b == 0.0 { f64::NAN } else { a / b }
}

/// The remainder, with the sign of `b`. It is NaN if `a` is so large that it has lost its last digits.
#[inline(always)]
fn modulo(a: f64, b: f64) -> f64 {
    // Rounding can put the result a hair outside the range that the bounds promise.
    let remainder = if a.abs() > MOST_WHOLE { f64::NAN } else { a - b * divide(a, b).floor() };
    unless_nan(remainder, b, remainder.max(b.min(0.0)).min(b.max(0.0)))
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
            Self::Min => "min",
            Self::Max => "max",
        }
    }

    /// Replaces each of `left` by its result with `right`.
    pub fn apply(self, left: &mut [f64], right: Operand) {
        match self {
            Self::Or => right.fold_into(left, |a, b| if a == 1.0 { 1.0 } else { a + b }),
            Self::And => right.fold_into(left, |a, b| if a == 0.0 { 0.0 } else { a * b }),
            Self::Equal => right.fold_into(left, |a, b| truth(a, b, a == b)),
            Self::NotEqual => right.fold_into(left, |a, b| truth(a, b, a != b)),
            Self::Less => right.fold_into(left, |a, b| truth(a, b, a < b)),
            Self::AtMost => right.fold_into(left, |a, b| truth(a, b, a <= b)),
            Self::Greater => right.fold_into(left, |a, b| truth(a, b, a > b)),
            Self::AtLeast => right.fold_into(left, |a, b| truth(a, b, a >= b)),
            Self::Add => right.fold_into(left, |a, b| a + b),
            Self::Subtract => right.fold_into(left, |a, b| a - b),
            Self::Multiply => right.fold_into(left, |a, b| a * b),
            Self::Divide => right.fold_into(left, divide),
            Self::FloorDivide => right.fold_into(left, |a, b| divide(a, b).floor()),
            Self::Mod => right.fold_into(left, modulo),
            Self::Pow => right.fold_into(left, |a, b| unless_nan(a, b, libm::pow(a, b))),
            Self::Min => right.fold_into(left, |a, b| unless_nan(a, b, if a < b { a } else { b })),
            Self::Max => right.fold_into(left, |a, b| unless_nan(a, b, if a > b { a } else { b })),
        }
    }

    pub(super) fn of(self, a: f64, b: f64) -> f64 {
        let mut value = [a];
        self.apply(&mut value, Operand::Constant(b));
        value[0]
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
