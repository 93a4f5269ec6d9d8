//! Whether what was seen could have come from a model.
//!
//! Each share that was seen gets a Clopper-Pearson interval, and is off if that misses the model's own.
//! This holds for any number of observations. It also holds when they come from several requests,
//! since a sum of unequal chances has lighter tails than the binomial with their mean (Hoeffding, 1956).

use std::ops::Range;

use super::clopper_pearson;
use crate::bounds::Bounds;

/// What a model gives for each cell, under one request.
pub struct Expectation {
    /// Counts if it was sampled, and otherwise chances.
    pub cells: Vec<f64>,
    pub basis: Basis,
    /// How many of the observations were made under this request.
    pub observations: u64,
}

#[derive(Clone, Copy)]
pub enum Basis {
    Samples(u64),
    /// With the chance that was left when a loop was stopped.
    Exact(f64),
}

#[derive(Clone, Copy)]
pub struct Test {
    pub count: u64,
    pub interval: Bounds,
    pub expected: f64,
    /// How far apart the two intervals lie. Above zero, the value is off.
    pub gap: f64,
}

/// Tests the share of some cells together. It errs with a chance of at most `alpha`.
pub fn test(seen: &[u64], model: &[Expectation], cells: Range<usize>, alpha: f64) -> Test {
    let (count, all) =
        (seen[cells.clone()].iter().sum(), model.iter().map(|part| part.observations).sum());
    let (mut expected, mut low, mut high) = (0.0, 0.0, 0.0);
    for part in model.iter().filter(|part| part.observations > 0) {
        let (sum, weight) =
            (part.cells[cells.clone()].iter().sum::<f64>(), part.observations as f64 / all as f64);
        let (share, interval) = match part.basis {
            Basis::Samples(samples) => (
                sum / samples as f64,
                clopper_pearson(sum as u64, samples, MODELS_SHARE * alpha / model.len() as f64),
            ),
            Basis::Exact(left) => (sum, Bounds::new(sum - left - 1e-12, sum + left + 1e-12)),
        };
        (expected, low, high) =
            (expected + weight * share, low + weight * interval.low, high + weight * interval.high);
    }
    let interval = clopper_pearson(count, all, (1.0 - MODELS_SHARE) * alpha);
    Test { count, interval, expected, gap: (interval.low - high).max(low - interval.high) }
}

/// Of the chance of error. A model has far more samples than anyone has observations.
const MODELS_SHARE: f64 = 0.1;

/// The shares that would pass for an even chance, with this many observations.
pub fn blur(observations: u64, alpha: f64) -> Bounds {
    clopper_pearson(observations / 2, observations, (1.0 - MODELS_SHARE) * alpha)
}
