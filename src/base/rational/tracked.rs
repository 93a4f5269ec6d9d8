//! A float that knows whether it is the number that it stands for.

use super::{Ball, NOISE, Rational};

/// A value of an expression. With no `error`, it has been proved to stand for the simple number
/// next to it, as the float of 1/3 does. The float of `ln(248)` lies just as near to a fraction,
/// but does not stand for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tracked {
    pub value: f64,
    /// How far the true value can be from the float.
    pub error: f64,
}

impl Tracked {
    /// A number as somebody typed it.
    pub fn typed(value: f64) -> Self {
        if !value.is_finite() || is_small_whole(value) {
            return Self { value, error: 0.0 };
        }
        Self::standing_for(value, Rational::decimal(value))
    }

    /// A float that was worked out in place of `truth`.
    pub fn standing_for(value: f64, truth: Rational) -> Self {
        if Rational::near(value).equals(truth) {
            return Self { value, error: 0.0 };
        }
        Self::rounded(value, truth.size())
    }

    /// A float that was worked out in place of a number of which only the size is known.
    pub fn rounded(value: f64, truth: Ball) -> Self {
        let gap = (truth - Ball::new(value, 0.0)).reach().bounds().high;
        // States merge by their floats, so the error must also cover an exact value of the same float.
        Self { value, error: gap.max(NOISE * value.abs()).max(0_f64.next_up()) }
    }

    pub fn is_exact(self) -> bool {
        self.error == 0.0
    }

    /// A key that is the same for errors of about the same size, and zero unless digits have cancelled.
    /// Equal floats that differ in it are kept apart, or a rare loss of digits would be taken for a
    /// common one.
    pub fn error_class(self) -> f64 {
        if self.error <= 1e-9 * self.value.abs() {
            return 0.0;
        }
        // A class spans a factor of 16. Adding a half keeps its key apart from the zero above.
        f64::from(libm::ilogb(self.error).div_euclid(4)) + 0.5
    }

    /// Whether it is a whole number that a float holds with all its digits.
    pub fn is_whole(self) -> bool {
        self.is_exact() && is_small_whole(self.value)
    }
}

/// Beyond this size, floats cannot hold every whole number.
pub const MOST_WHOLE: f64 = (1_u64 << 53) as f64;

pub(super) fn is_small_whole(value: f64) -> bool {
    value.abs() < MOST_WHOLE && value as i64 as f64 == value
}

impl From<Tracked> for Rational {
    fn from(number: Tracked) -> Self {
        if number.is_exact() {
            Self::near(number.value)
        } else {
            Self::inexact(Ball::new(number.value, number.error))
        }
    }
}
