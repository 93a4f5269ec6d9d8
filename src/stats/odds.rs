//! A chance in the terms of someone who rerolls until it comes up.
//!
//! Each of these numbers falls or rises with the chance, so the chance's interval carries over whole.

use serde::{Deserialize, Serialize};

use super::Estimate;
use crate::base::bounds::Bounds;
use crate::base::number::null_as;

/// An infinite number of tries is written to JSON as null.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct OddsEntry {
    #[serde(deserialize_with = "null_as::infinity")]
    pub estimate: f64,
    #[serde(deserialize_with = "null_as::infinity")]
    pub low: f64,
    #[serde(deserialize_with = "null_as::infinity")]
    pub high: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Odds {
    /// The N of "1 in N", which is also the mean number of tries.
    pub one_in: OddsEntry,
    pub tries_for_50: OddsEntry,
    pub tries_for_95: OddsEntry,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<Within>,
}

/// The chance of at least one success in a number of tries.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Within {
    pub tries: u64,
    #[serde(flatten)]
    pub chance: OddsEntry,
}

impl Odds {
    pub fn new(chance: &Estimate, limit: Option<u64>) -> Self {
        let entry = |of: &dyn Fn(f64) -> f64| {
            let Bounds { low, high } = chance.interval.map(of);
            OddsEntry { estimate: chance.value.map_or(f64::INFINITY, of), low, high }
        };
        // The slack keeps a chance of exactly one half from needing two tries.
        let tries_for = |sureness: f64| {
            entry(&|p| (libm::log1p(-sureness) / libm::log1p(-p) - 1e-9).ceil().max(1.0))
        };
        let within = |tries: u64| Within {
            tries,
            chance: entry(&|p| -libm::expm1(tries as f64 * libm::log1p(-p))),
        };
        Self {
            one_in: entry(&|p| 1.0 / p),
            tries_for_50: tries_for(0.5),
            tries_for_95: tries_for(0.95),
            within: limit.map(within),
        }
    }
}
