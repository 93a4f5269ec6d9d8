//! The identity of a fraction: its top and bottom modulo a large prime.

use std::ops::{Add, Div, Mul, Neg};

/// A safe prime with no pattern in its digits. Every number but 0 and ±1 has an order of at least
/// half of it, so no run of coins or dice comes round to one, as 61 coins do modulo 2^61 - 1.
const PRIME: u64 = 6_180_339_887_498_950_079;
/// Minus the inverse of the prime, modulo 2^64.
const MINUS_INVERSE: u64 = 0x6175_786f_2152_85c1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Residue {
    top: u64,
    /// This is zero if the number is not known as a fraction, and every operation passes that on.
    bottom: u64,
}

/// Montgomery's product (1985), which is the true product divided by 2^64. Top and bottom always
/// gain that factor together, so it cancels.
#[inline(always)]
fn times(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    let multiple = u128::from((product as u64).wrapping_mul(MINUS_INVERSE)) * u128::from(PRIME);
    reduced(((product + multiple) >> 64) as u64)
}

#[inline(always)]
fn reduced(number: u64) -> u64 {
    number.min(number.wrapping_sub(PRIME))
}

impl Residue {
    pub const UNKNOWN: Self = Self { top: 0, bottom: 0 };

    pub const fn ratio(top: i64, bottom: i64) -> Self {
        let prime = PRIME as i64;
        Self { top: top.rem_euclid(prime) as u64, bottom: bottom.rem_euclid(prime) as u64 }
    }

    pub fn is_known(self) -> bool {
        self.bottom != 0
    }

    pub fn is_zero(self) -> bool {
        self.top == 0 && self.is_known()
    }
}

impl Add for Residue {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        if self.bottom == other.bottom {
            return Self { top: reduced(self.top + other.top), ..self };
        }
        Self {
            top: reduced(times(self.top, other.bottom) + times(other.top, self.bottom)),
            bottom: times(self.bottom, other.bottom),
        }
    }
}

impl Neg for Residue {
    type Output = Self;

    fn neg(self) -> Self {
        Self { top: reduced(PRIME - self.top), ..self }
    }
}

impl Mul for Residue {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self { top: times(self.top, other.top), bottom: times(self.bottom, other.bottom) }
    }
}

impl Div for Residue {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        if !other.is_known() {
            return Self::UNKNOWN;
        }
        Self { top: times(self.top, other.bottom), bottom: times(self.bottom, other.top) }
    }
}
