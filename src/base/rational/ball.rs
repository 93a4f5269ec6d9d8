//! The size of a number: a float, a bound on its error, and an exponent that cannot underflow.
//!
//! This is midpoint-radius ("ball") arithmetic. Every operation adds its own rounding to the
//! radius, so the true value always lies within the ball.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::base::bounds::Bounds;

/// The bits in one unit of `scale`. A product of two floats within this many bits of one cannot underflow.
const SCALE_BITS: i32 = 256;
const SCALE: f64 = f64::from_bits((1023 + SCALE_BITS as u64) << 52);
/// Twice the relative error of one operation, which also covers the rounding of the radius itself.
const ROUNDING: f64 = f64::EPSILON;

/// The numbers within `radius` of `middle`, both in units of 2^(256 × `scale`).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball {
    middle: f64,
    radius: f64,
    scale: i32,
}

impl Ball {
    pub const ZERO: Self = Self { middle: 0.0, radius: 0.0, scale: 0 };
    pub const ONE: Self = Self { middle: 1.0, radius: 0.0, scale: 0 };
    const UNKNOWN: Self = Self { middle: 0.0, radius: f64::INFINITY, scale: 0 };

    pub fn new(middle: f64, radius: f64) -> Self {
        Self { middle, radius, scale: 0 }.normalised()
    }

    /// The ball for the result of one float operation, whose operands brought the error `radius`.
    #[inline(always)]
    fn rounded(middle: f64, radius: f64, scale: i32) -> Self {
        Self { middle, radius: radius + ROUNDING * middle.abs(), scale }.normalised()
    }

    #[inline(always)]
    fn normalised(self) -> Self {
        let size = self.middle.abs().max(self.radius);
        if (1.0 / SCALE..SCALE).contains(&size) { self } else { self.rescaled(size) }
    }

    #[cold]
    fn rescaled(self, size: f64) -> Self {
        if !self.middle.is_finite() || !self.radius.is_finite() {
            return Self::UNKNOWN;
        } else if size == 0.0 {
            return Self::ZERO;
        }
        self.at_scale(self.scale.saturating_add(libm::ilogb(size).div_euclid(SCALE_BITS)))
    }

    fn at_scale(self, scale: i32) -> Self {
        let bits = self.scale.saturating_sub(scale).saturating_mul(SCALE_BITS);
        let [middle, radius] = [self.middle, self.radius].map(|part| libm::scalbn(part, bits));
        Self { middle, radius, scale }
    }

    /// The nearest float, which is zero if the number is too small for one.
    pub fn value(self) -> f64 {
        if self.scale == 0 { self.middle } else { self.at_scale(0).middle }
    }

    /// Floats that are sure to hold the number between them.
    pub fn bounds(self) -> Bounds {
        if self.is_zero() {
            return Bounds::exactly(0.0);
        }
        let end = |end: f64| Self { middle: end, ..self }.value();
        let low = end(self.middle - self.radius).next_down();
        let high = end(self.middle + self.radius).next_up();
        match self.sign() {
            Some(Ordering::Greater) => Bounds::new(low.max(0.0), high),
            Some(Ordering::Less) => Bounds::new(low, high.min(0.0)),
            _ => Bounds::new(low, high),
        }
    }

    /// The furthest from zero that the number can be.
    pub fn reach(self) -> Self {
        Self::rounded(self.middle.abs() + self.radius, 0.0, self.scale)
    }

    /// The same number, with room for an error of up to `error` more.
    pub fn widened(self, error: Self) -> Self {
        let error = error.reach();
        self + Self { middle: 0.0, radius: error.middle + error.radius, scale: error.scale }
    }

    pub fn is_zero(self) -> bool {
        self.middle == 0.0 && self.radius == 0.0
    }

    /// The number's sign, or `None` if the ball holds both zero and other numbers.
    pub fn sign(self) -> Option<Ordering> {
        let is_clear = self.middle.abs() > self.radius || self.is_zero();
        self.middle.partial_cmp(&0.0).filter(|_| is_clear)
    }

    /// How many significant digits are sure, up to a float's fifteen.
    pub fn digits(self) -> i32 {
        if self.radius == 0.0 {
            return f64::DIGITS as i32;
        }
        (libm::log10(self.middle.abs() / self.radius).floor() as i32).clamp(0, f64::DIGITS as i32)
    }

    /// The logarithm of its size to base ten, which exists however small the number is.
    pub fn log10(self) -> f64 {
        let bits = f64::from(self.scale) * f64::from(SCALE_BITS);
        libm::log10(self.middle.abs()) + bits * std::f64::consts::LOG10_2
    }

    /// The square root of a number that is known not to be negative.
    pub fn sqrt(self) -> Self {
        let even = self.at_scale(self.scale - self.scale.rem_euclid(2));
        let middle = even.middle.max(0.0).sqrt();
        let radius = if even.radius == 0.0 { 0.0 } else { even.radius / middle };
        Self::rounded(middle, radius.min(even.radius.sqrt()), even.scale / 2)
    }
}

impl Add for Ball {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        if other.is_zero() {
            return self;
        } else if self.is_zero() {
            return other;
        }
        let scale = self.scale.max(other.scale);
        let [a, b] =
            [self, other].map(|term| if term.scale == scale { term } else { term.at_scale(scale) });
        Self::rounded(a.middle + b.middle, a.radius + b.radius, scale)
    }
}

impl Neg for Ball {
    type Output = Self;

    fn neg(self) -> Self {
        Self { middle: 0.0 - self.middle, ..self }
    }
}

impl Sub for Ball {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Ball {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        if self.is_zero() || other.is_zero() {
            return Self::ZERO;
        }
        let radius =
            self.radius * (other.middle.abs() + other.radius) + self.middle.abs() * other.radius;
        Self::rounded(self.middle * other.middle, radius, self.scale.saturating_add(other.scale))
    }
}

impl Div for Ball {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let least = other.middle.abs() - other.radius;
        if least <= 0.0 {
            return if self.is_zero() { self } else { Self::UNKNOWN };
        }
        let middle = self.middle / other.middle;
        let radius = (self.radius + middle.abs() * other.radius) / least;
        Self::rounded(middle, radius, self.scale.saturating_sub(other.scale))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_too_small_for_a_float_keeps_its_digits() {
        let tiny = (0..2000).fold(Ball::ONE, |power, _| power * Ball::new(0.5, 0.0));
        assert!((tiny.log10() + 2000.0 * 2_f64.log10()).abs() < 1e-10);
        assert_eq!((tiny.value(), tiny.sign()), (0.0, Some(Ordering::Greater)));
        assert!(tiny.bounds().low == 0.0 && tiny.bounds().high > 0.0);
        assert_eq!((tiny / (tiny + tiny + tiny + tiny)).value(), 0.25);
        assert_eq!(tiny.sqrt().value(), 0.5_f64.powi(1000));
    }

    #[test]
    fn what_cancels_has_no_sure_digit_and_no_sign() {
        let tiny = Ball::new(1e-20, 0.0);
        let one = Ball::ONE;
        let lost = one + tiny - one;
        assert_eq!((lost.digits(), lost.sign()), (0, None));
        assert!(lost.bounds().contains(1e-20));
        assert_eq!((one / lost).bounds(), Bounds::ANY);
    }
}
