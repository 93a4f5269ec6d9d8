//! Exponential waits, worked out a few at a time so that their logarithms share a vector.

use super::{Stream, unit};
use crate::base::simd::update_with;

const AT_ONCE: usize = 32;

pub struct Waits {
    stream: Stream,
    ready: [f64; AT_ONCE],
    used: usize,
}

impl Waits {
    pub fn new(stream: Stream) -> Self {
        Self { stream, ready: [0.0; AT_ONCE], used: AT_ONCE }
    }

    /// The next wait, which is the same as [`Stream::exponential`] would give.
    #[inline(always)]
    pub fn next(&mut self) -> f64 {
        if self.used >= AT_ONCE {
            self.refill();
        }
        self.used += 1;
        self.ready[(self.used - 1) % AT_ONCE]
    }

    fn refill(&mut self) {
        let mut words = [0; AT_ONCE];
        words.iter_mut().for_each(|word| *word = self.stream.word());
        update_with(&mut self.ready, &words, |_, word| exponential(word));
        self.used = 0;
    }
}

/// `-ln(u)` with no branch: u is a power of two times m, and ln(m) is 2 artanh((m - 1) / (m + 1)).
#[inline(always)]
pub fn exponential(word: u64) -> f64 {
    use std::f64::consts::{FRAC_1_SQRT_2, LN_2};
    const FRACTION: u64 = (1 << 52) - 1;
    const SHIFT: f64 = (1_u64 << 52) as f64;
    let bits = unit(word).to_bits() + (1.0_f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let power = f64::from_bits(bits >> 52 | SHIFT.to_bits()) - SHIFT - 1023.0;
    let m = f64::from_bits((bits & FRACTION) + FRAC_1_SQRT_2.to_bits());
    let s = (m - 1.0) / (m + 1.0);
    let series = [17.0, 15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0]
        .iter()
        .fold(0.0, |sum, odd| sum * (s * s) + 2.0 / odd);
    -(power * LN_2 + s * series)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_is_the_logarithm() {
        let spread =
            (0..100_000_u64).map(|index| index.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (index % 60));
        for word in spread.chain([u64::MAX]) {
            let truth = -libm::log(unit(word));
            assert!((exponential(word) - truth).abs() <= 1e-14 * truth, "{word}");
        }
    }
}
