//! Arithmetic on values that were worked out. A result has a fraction only if every step keeps one.

use std::cmp::Ordering;

use super::enclosure::{self, Enclosure, of_rational};
use crate::base::rational::{Ball, Fraction, MOST_WHOLE, Rational};
use crate::expr::{Arithmetic, Binary, Unary};
use crate::stats::Caveat;

/// A value, or else why there is none to give.
type Worked = Result<Rational, Caveat>;

/// A power keeps its fraction up to this exponent, and up to a result with this many digits.
const MOST_EXACT_POWER: f64 = 1e6;

pub fn value(arithmetic: &Arithmetic, parts: &[Rational]) -> Worked {
    arithmetic.fold(
        |part| Ok(parts[part]),
        |position| Ok(arithmetic.fixed[position].into()),
        |operator, x| unary(operator, x?).map(Rational::polished),
        |operator, a, b| binary(operator, a?, b?).map(Rational::polished),
    )
}

fn unary(operator: Unary, x: Rational) -> Worked {
    match (operator, x.size().sign(), x.fraction()) {
        (Unary::Negate, ..) | (Unary::Abs, Some(Ordering::Less), _) => Ok(Rational::ZERO - x),
        (Unary::Abs, Some(_), _) => Ok(x),
        (Unary::Sqrt, Some(Ordering::Greater), _) => Ok(x.sqrt()),
        (Unary::Floor | Unary::Ceil | Unary::Round, _, Some(Fraction { bottom: 1, .. })) => Ok(x),
        // A short fraction lies too far from any other whole number or half for its float to cross one.
        (Unary::Floor | Unary::Ceil | Unary::Round, _, Some(Fraction { top, bottom })) => {
            Ok(Rational::ratio(operator.of(top as f64 / bottom as f64) as i64, 1))
        }
        _ => by_size(enclosure::unary(operator, Ok(of_rational(x))), x),
    }
}

fn binary(operator: Binary, a: Rational, b: Rational) -> Worked {
    let is_in_reach = |exponent: i64| {
        (exponent as f64).abs() * a.size().log10().abs().max(1.0) <= MOST_EXACT_POWER
    };
    match (operator, a.compare(b), b.fraction()) {
        (Binary::Add, ..) => Ok(a + b),
        (Binary::Subtract, ..) => Ok(a - b),
        (Binary::Multiply, ..) => Ok(a * b),
        (Binary::Divide, ..) => quotient(a, b),
        (Binary::Min, Some(order), _) => Ok(if order.is_le() { a } else { b }),
        (Binary::Max, Some(order), _) => Ok(if order.is_ge() { a } else { b }),
        (Binary::Pow, _, Some(Fraction { top: 1, bottom: 2 })) => unary(Unary::Sqrt, a),
        (Binary::Pow, _, Some(Fraction { top, bottom: 1 })) if is_in_reach(top) => {
            let raised = a.pow(top.unsigned_abs() as u32);
            if top < 0 { quotient(Rational::ONE, raised) } else { Ok(raised) }
        }
        _ => by_size(enclosure::binary(operator, Ok(of_rational(a)), Ok(of_rational(b))), a),
    }
}

fn quotient(a: Rational, b: Rational) -> Worked {
    match b.size().sign() {
        None => Err(Caveat::Rounding),
        Some(Ordering::Equal) => Err(Caveat::ZeroDivisor),
        Some(_) => Ok(a / b),
    }
}

/// A result that is known only by where it lies. It may seem to have no value only because floats
/// cannot tell its `operand` from zero.
fn by_size(result: Enclosure, operand: Rational) -> Worked {
    let is_clear = operand.is_zero() || !operand.size().bounds().contains(0.0);
    let bounds = result.map_err(|cause| if is_clear { cause } else { Caveat::Rounding })?;
    match bounds.only_value() {
        Some(value) if value.fract() == 0.0 && value.abs() < MOST_WHOLE => {
            Ok(Rational::ratio(value as i64, 1))
        }
        _ if bounds.width().is_finite() => {
            let middle = bounds.low.midpoint(bounds.high);
            let radius = (bounds.high - middle).max(middle - bounds.low);
            Ok(Rational::inexact(Ball::new(middle, radius.next_up())))
        }
        _ => Err(Caveat::Rounding),
    }
}
