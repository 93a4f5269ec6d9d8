//! Exact arithmetic at nearly the cost of floats.
//!
//! A true fraction grows without limit in a long calculation. So a number is kept twice: as a
//! [`Ball`], for its size, and as a fraction modulo a large prime, for its identity. Two numbers
//! are equal only if both agree, and 4/19 less one part in 10^20 is not 4/19. Where neither can
//! tell, the answer is `None`.

mod ball;
mod residue;
mod tracked;

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Sub};

pub use ball::Ball;
use residue::Residue;
use tracked::is_small_whole;
pub use tracked::{MOST_WHOLE, Tracked};

/// A float that is this near a simple number, relatively, may stand for it.
const NOISE: f64 = 16.0 * f64::EPSILON;
/// A decimal is simple up to this many digits.
const SIMPLE_DIGITS: usize = 12;
/// A fraction is simple up to this denominator.
const SIMPLE_BOTTOM: i64 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rational {
    size: Ball,
    residue: Residue,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fraction {
    pub top: i64,
    pub bottom: i64,
}

impl Rational {
    pub const ZERO: Self = Self { size: Ball::ZERO, residue: Residue::ratio(0, 1) };
    pub const ONE: Self = Self { size: Ball::ONE, residue: Residue::ratio(1, 1) };

    pub fn ratio(top: i64, bottom: i64) -> Self {
        let value = top as f64 / bottom as f64;
        if bottom == 1 && is_small_whole(value) {
            return Self::whole(top);
        }
        let error = 2.0 * f64::EPSILON * value.abs();
        Self { size: Ball::new(value, error), residue: Residue::ratio(top, bottom) }
    }

    /// Makes a whole number, which must be small enough for a float to hold all its digits.
    #[inline(always)]
    fn whole(number: i64) -> Self {
        Self { size: Ball::new(number as f64, 0.0), residue: Residue::ratio(number, 1) }
    }

    /// A number of which only the size is known.
    pub fn inexact(size: Ball) -> Self {
        if size.is_zero() { Self::ZERO } else { Self { size, residue: Residue::UNKNOWN } }
    }

    /// The shortest decimal that is read as this finite float.
    fn decimal(value: f64) -> Self {
        Self::scientific(&format!("{value:e}"))
    }

    /// Reads a finite float as Rust writes it, such as `-1.25e-3`.
    fn scientific(text: &str) -> Self {
        const WELL_FORMED: &str = "Rust wrote this number";
        let (mantissa, exponent) = text.split_once('e').expect(WELL_FORMED);
        let decimals = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32);
        let digits = Self::ratio(mantissa.replace('.', "").parse().expect(WELL_FORMED), 1);
        let exponent = exponent.parse::<i32>().expect(WELL_FORMED) - decimals;
        let scale = Self::ratio(10, 1).pow(exponent.unsigned_abs());
        let residue = if exponent < 0 { digits / scale } else { digits * scale }.residue;
        let value: f64 = text.parse().expect(WELL_FORMED);
        Self { size: Ball::new(value, value.abs().next_up() - value.abs()), residue }
    }

    /// The simple number that is within `noise` of a float, relatively, if there is one.
    fn simple(value: f64, noise: f64) -> Option<Self> {
        if is_small_whole(value) {
            return Some(Self::whole(value as i64));
        } else if !value.is_finite() {
            return None;
        }
        let is_near = |guess: f64| (guess - value).abs() <= noise * value.abs();
        let fraction = convergents(value)
            .take_while(|fraction| fraction.bottom <= SIMPLE_BOTTOM)
            .find(|fraction| is_near(fraction.top as f64 / fraction.bottom as f64));
        match fraction {
            Some(Fraction { top, bottom }) if is_small_whole(top as f64) => {
                Some(Self::ratio(top, bottom))
            }
            _ => {
                let text = format!("{value:.*e}", SIMPLE_DIGITS - 1);
                text.parse().is_ok_and(is_near).then(|| Self::scientific(&text))
            }
        }
    }

    /// The simple number that a float would stand for after a few roundings. That is only a guess,
    /// until [`Tracked`] has proved it.
    fn near(value: f64) -> Self {
        Self::simple(value, NOISE).unwrap_or(Self::inexact(Ball::new(value, NOISE * value.abs())))
    }

    pub fn size(self) -> Ball {
        self.size
    }

    /// The most that this chance can be. Rounding may carry its upper bound past 1.
    pub(crate) fn greatest_chance(self) -> f64 {
        self.size.bounds().high.min(1.0)
    }

    pub fn is_zero(self) -> bool {
        self.size.is_zero()
    }

    /// Whether it is proved to be something other than zero.
    pub fn is_nonzero(self) -> bool {
        !self.is_zero() && (self.residue.is_known() || self.size.sign().is_some())
    }

    /// The order of two numbers, or `None` if they are too close for the arithmetic to tell.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        (self - other).size.sign()
    }

    /// Whether the two are proved to be the same number.
    pub fn equals(self, other: Self) -> bool {
        (self - other).is_zero()
    }

    /// One minus this chance. For a chance such as 0.999999999999 the subtraction leaves few sure
    /// digits, so the short decimal or fraction that it equals is looked for.
    pub fn complement(self) -> Self {
        let rest = Self::ONE - self;
        let digits = rest.size.digits() as usize;
        if !(1..SIMPLE_DIGITS).contains(&digits) {
            return rest;
        }
        let decimal = Self::scientific(&format!("{:.*e}", digits - 1, f64::from(rest)));
        if decimal.equals(rest) { decimal } else { rest.polished() }
    }

    pub fn pow(self, exponent: u32) -> Self {
        let bits = (0..u32::BITS - exponent.leading_zeros()).rev();
        bits.fold(Self::ONE, |power, bit| {
            if exponent >> bit & 1 == 1 { power * power * self } else { power * power }
        })
    }

    /// The square root of a number that is known not to be negative. It is exact only if a short
    /// fraction's square is this number.
    pub fn sqrt(self) -> Self {
        let size = self.size.sqrt();
        let root = short_fractions(size).map(Self::from).find(|&root| (root * root).equals(self));
        root.unwrap_or(Self::inexact(size))
    }

    /// Its fraction, if that is known and short enough to read.
    pub fn fraction(self) -> Option<Fraction> {
        if !self.residue.is_known() {
            return None;
        }
        short_fractions(self.size).find(|&fraction| self.equals(fraction.into()))
    }

    /// The same number with the float that is nearest to its fraction, free of the noise of a long sum.
    pub fn polished(self) -> Self {
        self.fraction().map_or(self, Self::from)
    }
}

fn short_fractions(size: Ball) -> impl Iterator<Item = Fraction> {
    const MOST_DIGITS: u32 = 16;
    let digits = |number: i64| number.unsigned_abs().checked_ilog10().unwrap_or(0) + 1;
    convergents(size.value()).take_while(move |fraction| match fraction.bottom {
        1 => digits(fraction.top) <= MOST_DIGITS,
        bottom => digits(fraction.top) + digits(bottom) < MOST_DIGITS,
    })
}

/// The best approximations to `value`, the simplest first.
fn convergents(value: f64) -> impl Iterator<Item = Fraction> {
    let mut rest = value.abs();
    let mut before = (0, 1);
    let mut last = (1_i64, 0_i64);
    std::iter::from_fn(move || {
        let whole = (rest < 1e18).then_some(rest as i64)?;
        let next = |last: i64, before: i64| last.checked_mul(whole)?.checked_add(before);
        (before, last) = (last, (next(last.0, before.0)?, next(last.1, before.1)?));
        rest = 1.0 / (rest - whole as f64);
        Some(Fraction { top: if value < 0.0 { -last.0 } else { last.0 }, bottom: last.1 })
    })
}

impl From<Fraction> for Rational {
    fn from(Fraction { top, bottom }: Fraction) -> Self {
        Self::ratio(top, bottom)
    }
}

/// Reads a figure or a claim as the whole number, simple fraction or short decimal that parses to
/// this very float. Any other float is taken to be the rounded result of a long sum.
impl From<f64> for Rational {
    fn from(value: f64) -> Self {
        const LONG_SUM_NOISE: f64 = 1e-13;
        let rounded = || Self::inexact(Ball::new(value, LONG_SUM_NOISE * value.abs()));
        Self::simple(value, 0.0).unwrap_or_else(rounded)
    }
}

/// The nearest float, which is zero for a number that is too small for one.
impl From<Rational> for f64 {
    fn from(number: Rational) -> Self {
        number.size.value()
    }
}

impl Add for Rational {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let sum = Self { size: self.size + other.size, residue: self.residue + other.residue };
        // The residue alone proves nothing: it is zero for every multiple of the prime.
        if sum.residue.is_zero() && sum.size.sign().is_none() { Self::ZERO } else { sum }
    }
}

impl Sub for Rational {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(Self { size: -other.size, residue: -other.residue })
    }
}

impl Mul for Rational {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let size = self.size * other.size;
        if size.is_zero() {
            Self::ZERO
        } else {
            Self { size, residue: self.residue * other.residue }
        }
    }
}

impl Div for Rational {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        if self.is_zero() {
            return Self::ZERO;
        }
        Self { size: self.size / other.size, residue: self.residue / other.residue }
    }
}

impl std::iter::Sum for Rational {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.reduce(Self::add).unwrap_or(Self::ZERO)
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

/// A fraction is written as text, such as "4/19", since JSON's numbers lose the digits of a large
/// whole number.
impl serde::Serialize for Fraction {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for Fraction {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let text = String::deserialize(input)?;
        let (top, bottom) = text.split_once('/').unwrap_or((&text, "1"));
        let whole = |digits: &str| digits.parse().map_err(serde::de::Error::custom);
        Ok(Self { top: whole(top)?, bottom: whole(bottom)? })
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
        let twentieth = Rational::from(0.05);
        let share = Rational::from(4.0 / 19.0);
        assert_eq!(written(twentieth.pow(10)).unwrap(), "1/10240000000000");
        assert_eq!(written(share - Rational::from(0.3)).unwrap(), "-17/190");
        let nearly = share * (Rational::ONE - twentieth.pow(20));
        assert_eq!((f64::from(nearly), written(nearly)), (4.0 / 19.0, None));
        assert!((nearly - share).is_nonzero() && nearly.compare(share).is_none());
    }

    #[test]
    fn no_power_of_a_small_number_comes_round_to_one() {
        for base in [2, 3, 5, 6, 10] {
            let mut power = Rational::ONE;
            for _ in 0..5_000 {
                power = power * Rational::ratio(1, base);
                assert!(power.is_nonzero() && !(Rational::ONE - power).equals(Rational::ONE));
            }
        }
    }

    #[test]
    fn equal_residues_do_not_make_numbers_of_unlike_size_equal() {
        let prime = Rational::ratio(6_180_339_887_498_950_079, 1);
        assert!(!(prime + Rational::ONE).equals(Rational::ONE) && prime.is_nonzero());
    }

    #[test]
    fn a_root_is_a_fraction_only_of_a_square() {
        assert_eq!(written(Rational::ratio(9, 49).sqrt()).unwrap(), "3/7");
        assert_eq!(written(Rational::ratio(35, 12).sqrt()), None);
    }

    #[test]
    fn a_typed_decimal_is_not_taken_for_the_fraction_beside_it() {
        for (typed, is_exact) in
            [(0.1, true), (1e-200, true), (1e20, true), (0.333333333333333, false)]
        {
            assert_eq!(Tracked::typed(typed).is_exact(), is_exact, "{typed}");
        }
    }
}
