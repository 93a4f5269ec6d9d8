//! Random words, and the few transforms that turn them into draws.
//!
//! The transforms are our own and use `libm`, so that a sample is the same on every platform and
//! with every release of a dependency.

mod counts;
mod density;
mod discrete;
mod few;
mod normal;
mod stream;
mod sums;
mod tables;
mod waits;

pub use counts::{Counts, binomial_chances, poisson_chances};
pub use density::{Density, Piece};
pub use discrete::{Discrete, exact_binomial_chances};
pub use normal::{standard_normal, standard_normals};
pub use stream::{BlockId, Decision, Key, Rolls, Stream};
pub use sums::RunningSums;
pub use tables::Tables;
pub use waits::{Waits, exponential};

/// A uniform number between 0 and 1, both excluded.
#[inline(always)]
pub fn unit(word: u64) -> f64 {
    // Filling the mantissa of 1.0 vectorises on every processor; converting from `u64` does not.
    f64::from_bits(1_f64.to_bits() | word >> 12) - (1.0 - f64::EPSILON / 2.0)
}

/// A uniform number from 0 up to 1, with the 24 bits of precision that the games' own floats have.
#[inline(always)]
pub fn short_unit(half_word: u32) -> f32 {
    (half_word >> 8) as i32 as f32 / (1 << 24) as f32
}

/// A uniform whole number from `low` to `high`, both included.
#[inline(always)]
pub fn whole_between(low: f64, high: f64, word: u64) -> f64 {
    low + (unit(word) * (high - low + 1.0)).floor()
}

/// Up to this many values, the 52 bits of [`whole_between`] give each its chance to one part in a million.
pub const MOST_NARROW: f64 = (1_u64 << 32) as f64;

/// The same as [`whole_between`] for any ends that a float holds exactly. It takes 128 random bits.
pub fn whole_in_wide_range(low: f64, high: f64, [high_word, low_word]: [u64; 2]) -> f64 {
    let values = (high as i64 - low as i64 + 1) as u128;
    let scaled = u128::from(high_word) * values + ((u128::from(low_word) * values) >> 64);
    (low as i64 + (scaled >> 64) as i64) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_extreme_words_stay_inside_the_range() {
        assert!(unit(0) > 0.0 && unit(u64::MAX) < 1.0);
        for high in [1.0, 3.0, 6.0, 1e9] {
            assert_eq!(whole_between(1.0, high, 0), 1.0);
            assert_eq!(whole_between(1.0, high, u64::MAX), high);
        }
    }
}
