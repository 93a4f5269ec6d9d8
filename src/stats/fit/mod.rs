//! Whether what was seen could have come from a model.
//!
//! [`shares`] tests one value at a time, and [`spread`] all of them together. Both hold for any number
//! of observations, for a mix of requests, and for a model that was sampled or stopped at a cap.

mod conclusion;
pub mod shares;
pub mod spread;

pub use conclusion::{Conclusion, MOST_UNDETECTED};

/// The observations that were made under one request, and what the model gives there.
pub struct Part {
    /// For each cell. In a set, these need not add up to `observations`.
    pub seen: Vec<u64>,
    pub observations: u64,
    pub model: Expectation,
    /// For a model that is sampled, a rough guide from other samples than those of `model`.
    pub forecast: Option<Forecast>,
}

pub struct Expectation {
    /// Counts if it was sampled, and otherwise chances.
    pub cells: Vec<f64>,
    pub basis: Basis,
}

/// What was stopped at a cap is in none of the cells, but is part of the whole that their shares are of.
/// It could have ended in any cell, or outside the condition, so each share is a lower limit.
#[derive(Clone, Copy)]
pub enum Basis {
    /// `samples` include those that were `capped`.
    Samples { samples: u64, capped: u64 },
    /// The chance of being stopped is divided by that of the condition.
    Exact { stopped: f64 },
}

/// It only aims a test, so an error in it costs power and never causes a false alarm.
pub struct Forecast {
    pub shares: Vec<f64>,
    /// About how many samples the model has.
    pub samples: f64,
}

impl Basis {
    /// The greatest share of the distribution that is missing from the cells.
    pub fn unknown_share(self) -> f64 {
        match self {
            Self::Samples { samples, capped } => (capped as f64 / samples.max(1) as f64).min(1.0),
            Self::Exact { stopped } => stopped.min(1.0),
        }
    }
}

impl Expectation {
    fn share(&self, cell: usize) -> f64 {
        match self.basis {
            Basis::Samples { samples, .. } => self.cells[cell] / samples as f64,
            Basis::Exact { .. } => self.cells[cell],
        }
    }
}

pub fn observations(parts: &[&Part]) -> u64 {
    parts.iter().map(|part| part.observations).sum()
}

#[cfg(test)]
mod tests;
