//! Testing one share: it gets a Clopper-Pearson interval, and is off if that misses the model's own.
//!
//! This also holds when the observations come from several requests, since a sum of unequal chances
//! has lighter tails than the binomial with their mean (Hoeffding, 1956).

use std::ops::Range;

use super::{Basis, Part, observations};
use crate::base::bounds::Bounds;
use crate::stats::clopper_pearson;

/// Of the chance of error. A model usually has far more samples than anyone has observations.
const MODELS_SHARE: f64 = 0.1;
/// More than a sum of exact chances loses as floats.
const ROUNDING: f64 = 1e-12;

#[derive(Clone, Copy)]
pub struct Test {
    pub count: u64,
    pub interval: Bounds,
    pub expected: f64,
    /// How far apart the two intervals lie. Above zero, the value is off.
    pub gap: f64,
}

/// Tests the share of some cells together. It errs with a chance of at most `alpha`.
pub fn test(parts: &[&Part], cells: Range<usize>, alpha: f64) -> Test {
    let count = parts.iter().flat_map(|part| &part.seen[cells.clone()]).sum();
    let interval = clopper_pearson(count, observations(parts), (1.0 - MODELS_SHARE) * alpha);
    let (expected, model) =
        expected(parts, |part| part.model.cells[cells.clone()].iter().sum(), alpha);
    Test {
        count,
        interval,
        expected,
        gap: (interval.low - model.high).max(model.low - interval.high),
    }
}

/// The shares that would pass for an even chance, given the observations and the model's own doubt.
pub fn detectable_range(parts: &[&Part], alpha: f64) -> Bounds {
    let all = observations(parts);
    let seen = clopper_pearson(all / 2, all, (1.0 - MODELS_SHARE) * alpha);
    let half = |part: &Part| match part.model.basis {
        Basis::Samples { samples, .. } => (samples / 2) as f64,
        Basis::Exact { .. } => 0.5,
    };
    let (even, model) = expected(parts, half, alpha);
    let doubt = (model.high - even).max(even - model.low);
    Bounds::new(seen.low - doubt, seen.high + doubt).within(Bounds::UNIT)
}

/// The model's share over all the requests, and its interval. `amount` is a part's count or chance.
fn expected(parts: &[&Part], amount: impl Fn(&Part) -> f64, alpha: f64) -> (f64, Bounds) {
    let all = observations(parts) as f64;
    let alpha = MODELS_SHARE * alpha / parts.len() as f64;
    let mut mean = 0.0;
    let mut ends = Bounds::exactly(0.0);
    for part in parts {
        let amount = amount(part);
        let (share, interval) = match part.model.basis {
            Basis::Samples { samples, capped } => {
                (amount / samples as f64, sampled_interval(amount as u64, samples, capped, alpha))
            }
            Basis::Exact { stopped } => {
                (amount, Bounds::new(amount - ROUNDING, amount + stopped + ROUNDING))
            }
        };
        let weight = part.observations as f64 / all;
        mean += weight * share;
        ends.low += weight * interval.low;
        ends.high += weight * interval.high;
    }
    (mean, ends)
}

/// At each end, every capped sample is taken to have fallen the way that widens the interval.
fn sampled_interval(hits: u64, samples: u64, capped: u64, alpha: f64) -> Bounds {
    let known = clopper_pearson(hits, samples, alpha);
    if capped == 0 {
        return known;
    }
    Bounds::new(known.low, clopper_pearson((hits + capped).min(samples), samples, alpha).high)
}
