//! Exact arithmetic at nearly the cost of floats.
//!
//! A true fraction grows without limit in a long calculation. So a number is kept as a float, for
//! its size, and as a fraction modulo a large prime, for its identity. The float suggests a short
//! fraction, and the residue proves it or rules it out: 4/19 less one part in 10^20 is not 4/19.

use std::fmt;
use std::ops::{Add, Div, Mul, Sub};

const PRIME: u64 = (1 << 61) - 1;
/// A float that is this near a simple number, relatively, is taken to stand for it.
const NOISE: f64 = 4.0 * f64::EPSILON;
/// Without residues, two results that are this near count as equal.
const TOLERANCE: f64 = 1e-12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rational {
    value: f64,
    top: u64,
    /// Zero if only the float is known. Every operation passes that on.
    bottom: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fraction {
    pub top: i64,
    pub bottom: i64,
}

fn times(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    plus(product as u64 & PRIME, (product >> 61) as u64)
}

fn plus(a: u64, b: u64) -> u64 {
    if a + b >= PRIME { a + b - PRIME } else { a + b }
}

impl Rational {
    pub const ZERO: Self = Self::ratio(0, 1);
    pub const ONE: Self = Self::ratio(1, 1);

    pub const fn ratio(top: i64, bottom: i64) -> Self {
        let prime = PRIME as i64;
        Self {
            value: top as f64 / bottom as f64,
            top: top.rem_euclid(prime) as u64,
            bottom: bottom.rem_euclid(prime) as u64,
        }
    }

    pub fn inexact(value: f64) -> Self {
        Self { value, top: 0, bottom: 0 }
    }

    /// The same number, for one that rounding has brought up to one.
    pub fn just_below_one(self) -> Self {
        Self { value: 1.0_f64.next_down(), ..self }
    }

    fn is_known(self) -> bool {
        self.bottom != 0
    }

    pub fn pow(self, exponent: u32) -> Self {
        let bits = (0..u32::BITS - exponent.leading_zeros()).rev();
        bits.fold(Self::ONE, |power, bit| {
            power * power * if exponent >> bit & 1 == 1 { self } else { Self::ONE }
        })
    }

    /// Its fraction, if that is known and short enough to read.
    pub fn fraction(self) -> Option<Fraction> {
        let is_it = |Fraction { top, bottom }: &Fraction| self.equals(Self::ratio(*top, *bottom));
        let is_short = |fraction: &Fraction| fraction.to_string().len() <= 16;
        convergents(self.value).take_while(|_| self.is_known()).take_while(is_short).find(is_it)
    }

    /// The float that is nearest to its fraction, free of the noise of a long sum.
    pub fn polished(self) -> Self {
        self.fraction().map_or(self, |Fraction { top, bottom }| Self::ratio(top, bottom))
    }

    pub fn equals(self, other: Self) -> bool {
        match self.is_known() && other.is_known() {
            true => times(self.top, other.bottom) == times(other.top, self.bottom),
            false => (self.value - other.value).abs() <= TOLERANCE * self.value.abs(),
        }
    }
}

/// The best approximations to `value`, the simplest first.
fn convergents(value: f64) -> impl Iterator<Item = Fraction> {
    let (mut rest, mut before, mut last) = (value, (0, 1), (1_i64, 0_i64));
    std::iter::from_fn(move || {
        let whole = Some(rest.floor()).filter(|whole| whole.abs() < 1e18)?;
        let next = |last: i64, before: i64| last.checked_mul(whole as i64)?.checked_add(before);
        (before, last) = (last, (next(last.0, before.0)?, next(last.1, before.1)?));
        rest = 1.0 / (rest - whole);
        Some(Fraction { top: last.0, bottom: last.1 })
    })
}

/// The whole number, simple fraction or short decimal that a float stands for, if there is one.
impl From<f64> for Rational {
    fn from(value: f64) -> Self {
        if value.fract() == 0.0 && value.abs() < 9e15 {
            return Self::ratio(value as i64, 1);
        }
        // The simpler a fraction, the more noise it can be known through. Near a whole number
        // there is no telling, and a chance just short of one must not become certain.
        let is_near = |guess: &Self| {
            let noise = if guess.bottom <= 10_000 { 16.0 * NOISE } else { NOISE };
            guess.value.fract() != 0.0 && (guess.value - value).abs() <= noise * value.abs()
        };
        let simple = convergents(value).take_while(|fraction| fraction.bottom <= 1_000_000);
        let decimal = || {
            let text = format!("{value:.11e}").replace('.', "");
            let (digits, exponent) = text.split_once('e')?;
            let (digits, exponent) =
                (Self::ratio(digits.parse().ok()?, 1), exponent.parse::<i32>().ok()? - 11);
            let scale = Self::ratio(10, 1).pow(exponent.unsigned_abs());
            Some(if exponent < 0 { digits / scale } else { digits * scale }).filter(is_near)
        };
        let guess = simple.map(|Fraction { top, bottom }| Self::ratio(top, bottom)).find(is_near);
        guess.or_else(decimal).unwrap_or(Self::inexact(value))
    }
}

impl From<Rational> for f64 {
    fn from(number: Rational) -> Self {
        number.value
    }
}

impl Add for Rational {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            value: self.value + other.value,
            top: plus(times(self.top, other.bottom), times(other.top, self.bottom)),
            bottom: times(self.bottom, other.bottom),
        }
    }
}

impl Sub for Rational {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(Self { value: -other.value, top: (PRIME - other.top) % PRIME, ..other })
    }
}

impl Mul for Rational {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        // What is possible must not become impossible by being too small for a float.
        let value = self.value * other.value;
        let has_vanished =
            value.abs() < f64::MIN_POSITIVE && self.value != 0.0 && other.value != 0.0;
        Self {
            value: if has_vanished { f64::MIN_POSITIVE.copysign(value) } else { value },
            top: times(self.top, other.top),
            bottom: times(self.bottom, other.bottom),
        }
    }
}

impl Div for Rational {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let bottom = if other.is_known() { times(self.bottom, other.top) } else { 0 };
        Self { value: self.value / other.value, top: times(self.top, other.bottom), bottom }
    }
}

impl std::iter::Sum for Rational {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Self::add)
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.bottom {
            1 => write!(f, "{}", self.top),
            bottom => write!(f, "{}/{bottom}", self.top),
        }
    }
}

/// As its fraction, or null if that is too long.
impl serde::Serialize for Rational {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.fraction().map(|fraction| fraction.to_string()).serialize(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(number: Rational) -> Option<String> {
        number.fraction().map(|fraction| fraction.to_string())
    }

    #[test]
    fn a_fraction_is_given_only_when_it_is_true() {
        let (twentieth, share) = (Rational::from(0.05), Rational::from(4.0 / 19.0));
        assert_eq!(written(twentieth.pow(10)).unwrap(), "1/10240000000000");
        assert_eq!(written(share - Rational::from(0.1 + 0.2)).unwrap(), "-17/190");
        let nearly = share * (Rational::ONE - twentieth.pow(20));
        assert_eq!(
            (f64::from(nearly), written(nearly), nearly.equals(share)),
            (4.0 / 19.0, None, false)
        );
        assert_eq!(written(Rational::from(std::f64::consts::E) * Rational::ZERO), None);
    }

    #[test]
    fn a_product_of_chances_never_reaches_zero() {
        assert!(f64::from(Rational::ratio(1, 6).pow(5000)) > 0.0);
    }
}
