//! Count, extremes, mean and spread of a stream of numbers.

use serde::{Deserialize, Serialize};

use crate::base::bounds::Bounds;
use crate::base::simd::vectorized;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moments {
    pub count: u64,
    #[serde(with = "Ends")]
    pub seen: Bounds,
    pub mean: f64,
    /// What rounding took off the mean. Far from zero, that can be as large as the spread.
    residual: f64,
    /// The sum of squared distances from the mean.
    pub squares: f64,
}

/// Bounds as two plain floats. Their own form is for JSON, which has no infinity.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Bounds")]
struct Ends {
    low: f64,
    high: f64,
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
        residual: 0.0,
        squares: 0.0,
    };

    pub fn new(count: u64, seen: Bounds, mean: f64, squares: f64) -> Self {
        Self { count, seen, mean, residual: 0.0, squares }
    }

    pub fn of_copies(value: f64, count: u64) -> Self {
        Self::new(count, Bounds::exactly(value), value, 0.0)
    }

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
            let count = values.len() as f64;
            let above = fold(values, 0.0, |total, value| total + (value - seen.low), sum) / count;
            let (mean, residual) = sum_and_residual(seen.low, above);
            let squares =
                fold(values, 0.0, |total, value| total + (value - mean) * (value - mean), sum);
            let squares = (squares - count * residual * residual).max(0.0);
            Self { count: values.len() as u64, seen, mean, residual, squares }
        })
    }

    /// The pairwise update of Chan, Golub and LeVeque (1979).
    pub fn merge(&mut self, other: &Self) {
        if other.count == 0 {
            return;
        }
        if self.count == 0 {
            *self = *other;
            return;
        }
        let weight = other.count as f64 / (self.count + other.count) as f64;
        let gap = (other.mean - self.mean) + (other.residual - self.residual);
        self.squares += other.squares + self.count as f64 * weight * gap * gap;
        (self.mean, self.residual) = sum_and_residual(self.mean, self.residual + gap * weight);
        self.count += other.count;
        self.seen = self.seen.union(other.seen);
    }

    /// The mean less `centre`, with all its digits even if the two are large and close.
    pub fn mean_less(&self, centre: f64) -> f64 {
        (self.mean - centre) + self.residual
    }

    /// The sum of squared distances from `centre`.
    pub fn squares_about(&self, centre: f64) -> f64 {
        self.squares + self.count as f64 * self.mean_less(centre).powi(2)
    }

    /// The sample standard deviation. It takes two values, whose squared distance a float can hold.
    pub fn sd(&self) -> Option<f64> {
        const SQUARABLE: Bounds = Bounds { low: 1e-140, high: 1e140 };
        let width = self.seen.width();
        (self.count > 1 && (width == 0.0 || SQUARABLE.contains(width)))
            .then(|| (self.squares / (self.count - 1) as f64).sqrt())
    }
}

/// A float sum, and what rounding took off it (Knuth's TwoSum).
#[inline(always)]
fn sum_and_residual(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let of_b = sum - a;
    (sum, (a - (sum - of_b)) + (b - of_b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merged_parts_match_the_closed_form_far_from_zero() {
        for offset in [1e9, 8e15] {
            let values: Vec<f64> = (1..=1001).map(|n| offset + f64::from(n)).collect();
            let mut moments = Moments::NONE;
            values.chunks(76).for_each(|part| moments.merge(&Moments::of(part)));
            assert_eq!(moments.seen, Bounds::new(offset + 1.0, offset + 1001.0));
            assert!((moments.mean_less(offset) - 501.0).abs() < 1e-9);
            assert!((moments.sd().unwrap() - (1001.0_f64 * 1002.0 / 12.0).sqrt()).abs() < 1e-9);
        }
    }
}
