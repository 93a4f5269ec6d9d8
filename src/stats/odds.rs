//! A chance in the terms of someone who rerolls until it comes up.
//!
//! Each figure falls or rises with the chance, so the chance's interval carries over whole.

use serde::Serialize;

use super::Estimate;
use crate::bounds::Bounds;

/// An infinite number of tries is written to JSON as null.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Figure {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Odds {
    /// The N of "1 in N", which is also the mean number of tries.
    pub one_in: Figure,
    pub tries_for_50: Figure,
    pub tries_for_95: Figure,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<Within>,
}

/// The chance of at least one success in a number of tries.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Within {
    pub tries: u64,
    #[serde(flatten)]
    pub chance: Figure,
}

impl Odds {
    pub fn new(chance: &Estimate, limit: Option<u64>) -> Self {
        let figure = |of: &dyn Fn(f64) -> f64| {
            let Bounds { low, high } = chance.interval.map(of);
            Figure { estimate: chance.value.map_or(f64::NAN, of), low, high }
        };
        // The slack keeps a chance of exactly one half from needing two tries.
        let tries_for = |sureness: f64| {
            figure(&|p| (libm::log1p(-sureness) / libm::log1p(-p) - 1e-9).ceil().max(1.0))
        };
        let within = |tries: u64| Within {
            tries,
            chance: figure(&|p| -libm::expm1(tries as f64 * libm::log1p(-p))),
        };
        Self {
            one_in: figure(&|p| 1.0 / p),
            tries_for_50: tries_for(0.5),
            tries_for_95: tries_for(0.95),
            within: limit.map(within),
        }
    }
}
