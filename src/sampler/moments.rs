//! Count, extremes, mean and spread of a stream of numbers.

use crate::bounds::Bounds;
use crate::simd::vectorized;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moments {
    pub count: u64,
    pub seen: Bounds,
    pub mean: f64,
    /// The sum of squared distances from the mean.
    pub squares: f64,
}

/// Folds in a fixed number of lanes, so that it vectorises and rounds alike on every processor.
#[inline(always)]
pub(super) fn fold(
    values: &[f64],
    start: f64,
    add: impl Fn(f64, f64) -> f64,
    join: impl Fn(f64, f64) -> f64,
) -> f64 {
    let mut lanes = [start; 16];
    let (chunks, rest) = values.as_chunks::<16>();
    for chunk in chunks {
        for (lane, &value) in lanes.iter_mut().zip(chunk) {
            *lane = add(*lane, value);
        }
    }
    rest.iter().copied().fold(lanes.into_iter().fold(start, join), add)
}

impl Moments {
    pub const NONE: Self = Self {
        count: 0,
        seen: Bounds { low: f64::INFINITY, high: f64::NEG_INFINITY },
        mean: 0.0,
        squares: 0.0,
    };

    pub fn of(values: &[f64]) -> Self {
        if values.is_empty() {
            return Self::NONE;
        }
        let least = |a: f64, b: f64| if b < a { b } else { a };
        let greatest = |a: f64, b: f64| if b > a { b } else { a };
        let sum = |a: f64, b: f64| a + b;
        vectorized!({
            let seen = Bounds::new(
                fold(values, values[0], least, least),
                fold(values, values[0], greatest, greatest),
            );
            let mean = seen.clamp(fold(values, 0.0, sum, sum) / values.len() as f64);
            let squares =
                fold(values, 0.0, |total, value| total + (value - mean) * (value - mean), sum);
            Self { count: values.len() as u64, seen, mean, squares }
        })
    }

    /// The pairwise update of Chan, Golub and LeVeque (1979).
    pub fn merge(&mut self, other: &Self) {
        if other.count == 0 {
            return;
        }
        let weight = other.count as f64 / (self.count + other.count) as f64;
        let gap = other.mean - self.mean;
        self.squares += other.squares + self.count as f64 * weight * gap * gap;
        self.mean += gap * weight;
        self.count += other.count;
        self.seen = self.seen.union(other.seen);
    }

    /// The sample standard deviation, which takes two values.
    pub fn sd(&self) -> Option<f64> {
        (self.count > 1).then(|| (self.squares / (self.count - 1) as f64).sqrt())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merged_parts_match_the_closed_form_far_from_zero() {
        let values: Vec<f64> = (1..=1001).map(|n| 1e9 + f64::from(n)).collect();
        let mut moments = Moments::NONE;
        values.chunks(77).for_each(|part| moments.merge(&Moments::of(part)));
        assert_eq!(moments.seen, Bounds::new(1e9 + 1.0, 1e9 + 1001.0));
        assert!((moments.mean - (1e9 + 501.0)).abs() < 1e-6);
        assert!((moments.sd().unwrap() - (1001.0_f64 * 1002.0 / 12.0).sqrt()).abs() < 1e-6);
    }
}
