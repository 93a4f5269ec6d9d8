//! Interval arithmetic that rounds outward, so that a result is sure to hold the true value.

use crate::base::bounds::Bounds;
use crate::base::rational::{Fraction, MOST_WHOLE, Rational};
use crate::expr::{Binary, Unary};
use crate::stats::Caveat;

/// Where a value lies, or else why it may have none.
pub type Enclosure = Result<Bounds, Caveat>;

/// Below this size, the error of a product or a quotient may itself be too small for a float.
const LEAST_CHECKED: f64 = 1e-280;

pub fn of_rational(number: Rational) -> Bounds {
    match number.fraction() {
        Some(Fraction { top, bottom }) if (top as f64).abs() < MOST_WHOLE => {
            at_corner(Binary::Divide, top as f64, bottom as f64)
        }
        _ => number.size().bounds(),
    }
}

pub fn unary(operator: Unary, x: Enclosure) -> Enclosure {
    let x = x?;
    let at = |end: f64| {
        let result = operator.of(end);
        let is_exact = match operator {
            Unary::Sqrt => is_product(result, result, end),
            Unary::Exp => end == 0.0,
            Unary::Ln => end == 1.0,
            _ => true,
        };
        around(result, is_exact)
    };
    match operator {
        Unary::Sqrt if x.low < 0.0 => Err(Caveat::OutsideDomain),
        Unary::Ln if x.low <= 0.0 => Err(Caveat::OutsideDomain),
        _ => Ok(at(x.low).union(at(x.high)).union(at(x.clamp(0.0)))),
    }
}

pub fn binary(operator: Binary, a: Enclosure, b: Enclosure) -> Enclosure {
    let (a, b) = (a?, b?);
    let is_whole = b.only_value().is_some_and(|exponent| exponent.fract() == 0.0);
    match operator {
        Binary::Divide if b.contains(0.0) => Err(Caveat::ZeroDivisor),
        Binary::Pow if a.low < 0.0 && !is_whole => Err(Caveat::OutsideDomain),
        Binary::Pow if a.contains(0.0) && b.low < 0.0 => Err(Caveat::ZeroDivisor),
        _ => {
            // An even power turns at zero. Every other operator has its extremes at the corners.
            let at = |x: f64| at_corner(operator, x, b.low).union(at_corner(operator, x, b.high));
            Ok(at(a.low).union(at(a.high)).union(at(a.clamp(0.0))))
        }
    }
}

/// What an operator gives as a float, which is NaN if it has no value.
pub fn float_between(operator: Binary, x: f64, y: f64) -> f64 {
    let result = operator.bounds(Bounds::exactly(x), Bounds::exactly(y)).only_value();
    result.filter(|_| !x.is_nan() && !y.is_nan()).unwrap_or(f64::NAN)
}

/// An exact result is not widened, or a chance of 0 could turn negative, and a whole number lose its edge.
fn at_corner(operator: Binary, x: f64, y: f64) -> Bounds {
    let result = float_between(operator, x, y);
    let is_exact = match operator {
        Binary::Add => result - x == y && result - y == x,
        Binary::Subtract => x - result == y && result + y == x,
        Binary::Multiply => is_product(x, y, result),
        Binary::Divide => is_product(result, y, x) || y.is_infinite(),
        Binary::Pow => [x, y].iter().any(|&own| own == 0.0 || own == 1.0),
        _ => true,
    };
    around(result, is_exact)
}

fn is_product(x: f64, y: f64, product: f64) -> bool {
    match product.abs() {
        0.0 => x == 0.0 || y == 0.0,
        size => size > LEAST_CHECKED && libm::fma(x, y, -product) == 0.0,
    }
}

/// The numbers that a float result may stand for. One that underflowed still shows its sign.
fn around(result: f64, is_exact: bool) -> Bounds {
    match result {
        _ if is_exact => Bounds::exactly(result),
        0.0 => Bounds::around([0.0, f64::MIN_POSITIVE.copysign(result)]),
        _ => Bounds::around([result.next_down(), result.next_up()]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(operator: Binary, a: [f64; 2], b: [f64; 2]) -> Enclosure {
        binary(operator, Ok(Bounds::around(a)), Ok(Bounds::around(b)))
    }

    #[test]
    fn an_end_moves_outward_only_if_it_was_rounded() {
        assert_eq!(of(Binary::Subtract, [1.0; 2], [0.25, 1.0]), Ok(Bounds::new(0, 0.75)));
        assert_eq!(of(Binary::Divide, [6.0, 7.0], [2.0; 2]), Ok(Bounds::new(3, 3.5)));
        assert!(of(Binary::Subtract, [1.0; 2], [1e-30; 2]).unwrap().low < 1.0);
        let tiny = of(Binary::Multiply, [1e-200; 2], [1e-200; 2]).unwrap();
        assert!(tiny.low == 0.0 && tiny.high > 0.0);
    }

    #[test]
    fn a_power_allows_for_its_turn_and_its_gaps() {
        assert_eq!(of(Binary::Pow, [-1.0, 1.0], [2.0; 2]).unwrap().low, 0.0);
        assert_eq!(of(Binary::Pow, [-1.0, 1.0], [-2.0; 2]), Err(Caveat::ZeroDivisor));
        assert_eq!(of(Binary::Pow, [-1.0, 1.0], [2.0, 3.0]), Err(Caveat::OutsideDomain));
    }
}
