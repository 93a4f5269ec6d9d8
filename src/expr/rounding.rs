//! Following what rounding does to a value, so that no fraction is claimed for a rounded one.
//!
//! Comparisons, `floor` and their like see the floats, as they do in a sample and in the games. So
//! what they give is exact, whatever they were given.

use super::operator::{Binary, Unary};
use super::tree::Node;
use crate::base::bounds::Bounds;
use crate::base::curve::Curve;
use crate::base::rational::{Ball, MOST_WHOLE, Rational, Tracked};

/// The relative error that `libm`'s functions stay within.
const FUNCTION_ERROR: f64 = 2.0 * f64::EPSILON;
const MOST_EXACT_POWER: u32 = 10_000;

impl Node {
    /// Whether it may give a rounded value in some row. Comparisons never do. Some other nodes do
    /// not if their parts `are_exact`, or if those and the results also `are_whole`.
    pub fn may_round(&self, are_exact: bool, are_whole: impl Fn() -> bool) -> bool {
        use Binary::*;
        match self {
            Self::Unary(Unary::Negate | Unary::Abs) | Self::Select | Self::Binary(Min | Max) => {
                !are_exact
            }
            Self::Binary(Add | Subtract | Multiply | FloorDivide | Mod) => {
                !are_exact || !are_whole()
            }
            Self::Binary(operator) => matches!(operator, Divide | Pow | Combinations),
            Self::Unary(Unary::Not) | Self::OneOf(_) | Self::Position(_) | Self::Length(_) => false,
            _ => true,
        }
    }

    /// Whether it sees only the floats of its parts, so that their rounding need not be followed.
    pub fn is_decision(&self) -> bool {
        use Unary::*;
        match self {
            Self::Unary(Not | Floor | Ceil | Round) | Self::OneOf(_) | Self::Position(_) => true,
            Self::Binary(Binary::Or | Binary::And | Binary::FloorDivide) => true,
            Self::Binary(operator) => Binary::COMPARISONS.contains(operator),
            _ => false,
        }
    }

    /// What it gives for these `parts`, where the evaluator made `value` of them.
    pub fn tracked(&self, parts: &[Tracked], value: f64) -> Tracked {
        match self {
            _ if !value.is_finite() => exact(value),
            Self::Constant(own) => *own,
            Self::Unary(operator) => unary(*operator, parts[0], value),
            Self::Binary(operator) => binary(*operator, parts[0], parts[1], value),
            Self::Select => parts[1 + parts[0].value as usize],
            Self::Interpolate(curve) => interpolated(curve, parts[0], value),
            _ => exact(value),
        }
    }
}

fn exact(value: f64) -> Tracked {
    Tracked { value, error: 0.0 }
}

/// Where the true value lies.
fn bounds(x: Tracked) -> Bounds {
    Rational::from(x).size().bounds()
}

/// Tracks the result of a function whose true value lies within `ends`, allowing for the function's
/// own error.
fn between(value: f64, ends: Bounds) -> Tracked {
    let reach = (ends.high - value).max(value - ends.low).max(0.0);
    Tracked::rounded(value, Ball::new(value, reach + FUNCTION_ERROR * value.abs()))
}

/// Tracks a float that was rounded to a whole number, which is exact unless it has lost its last
/// digits.
fn made_whole(value: f64) -> Tracked {
    if value.abs() < MOST_WHOLE { exact(value) } else { between(value, Bounds::exactly(value)) }
}

fn unary(operator: Unary, x: Tracked, value: f64) -> Tracked {
    match operator {
        Unary::Not => exact(value),
        Unary::Negate | Unary::Abs => Tracked { value, ..x },
        Unary::Floor | Unary::Ceil | Unary::Round => made_whole(value),
        Unary::Sqrt => Tracked::standing_for(value, Rational::from(x).sqrt()),
        Unary::Exp if x == exact(0.0) => exact(value),
        Unary::Ln if x == exact(1.0) => exact(value),
        Unary::Ln => between(value, bounds(x).map(libm::log)),
        Unary::Exp => between(value, bounds(x).map(libm::exp)),
    }
}

fn binary(operator: Binary, a: Tracked, b: Tracked, value: f64) -> Tracked {
    use Binary::*;
    let are_whole = a.is_whole() && b.is_whole();
    let truth = |combine: fn(Rational, Rational) -> Rational| {
        Tracked::standing_for(value, combine(a.into(), b.into()))
    };
    match operator {
        _ if !value.is_finite() => exact(value),
        Or | And | Equal | NotEqual | Less | AtMost | Greater | AtLeast => exact(value),
        Add | Subtract | Multiply | FloorDivide | Mod if are_whole && exact(value).is_whole() => {
            exact(value)
        }
        // No simpler fraction lies within a float's noise of one this small.
        Divide if are_whole && a.value.abs() <= 1e8 && b.value.abs() <= 1e6 => exact(value),
        Add => truth(|a, b| a + b),
        Subtract => truth(|a, b| a - b),
        Multiply => truth(|a, b| a * b),
        Divide => truth(|a, b| a / b),
        FloorDivide => made_whole(value),
        Mod => {
            let times = binary(FloorDivide, a, b, FloorDivide.of(a.value, b.value));
            Tracked::standing_for(value, Rational::from(a) - Rational::from(b) * times.into())
        }
        Min | Max if (a.value - b.value).abs() > a.error + b.error => {
            if value == a.value {
                a
            } else {
                b
            }
        }
        Min | Max => Tracked { value, error: a.error.max(b.error) },
        Pow => power(a, b, value),
        Combinations if value < MOST_WHOLE => exact(value),
        // A result that a float holds has taken fewer than a thousand factors.
        Combinations => between(value, Bounds::about(value, 1e3 * f64::EPSILON * value)),
    }
}

fn power(base: Tracked, exponent: Tracked, value: f64) -> Tracked {
    if base == exact(1.0) || base == exact(0.0) {
        return exact(value);
    }
    let is_small = |number: i64| number.unsigned_abs() <= MOST_EXACT_POWER.into();
    let fraction = Rational::from(exponent).fraction();
    if let Some(fraction) = fraction.filter(|own| is_small(own.top) && is_small(own.bottom)) {
        let raised = Rational::from(base).pow(fraction.top.unsigned_abs() as u32);
        let raised = if fraction.top < 0 { Rational::ONE / raised } else { raised };
        if fraction.bottom == 1 {
            return Tracked::standing_for(value, raised);
        } else if Rational::from(exact(value)).pow(fraction.bottom as u32).equals(raised) {
            return exact(value);
        }
    }
    let exponents =
        if exponent.is_whole() { Bounds::exactly(exponent.value) } else { bounds(exponent) };
    between(value, bounds(base).corners(exponents, libm::pow))
}

fn interpolated(curve: &Curve, x: Tracked, value: f64) -> Tracked {
    let segment = curve.segments().find(|(from, to)| from.0 <= x.value && x.value < to.0);
    // A curve's points were checked to be exact, or else the whole of it is marked as rounded.
    let point = |(x, y): (f64, f64)| [x, y].map(|part| Rational::from(exact(part)));
    match segment {
        Some((from, to)) if x.is_exact() => {
            let ([x0, y0], [x1, y1]) = (point(from), point(to));
            Tracked::standing_for(value, y0 + (y1 - y0) / (x1 - x0) * (Rational::from(x) - x0))
        }
        _ if x.is_exact() || curve.over(bounds(x)).width() == 0.0 => exact(value),
        _ => between(value, curve.over(bounds(x))),
    }
}
