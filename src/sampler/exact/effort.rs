//! How much work an enumeration may do, and how far it follows a loop.

use crate::base::block::ColumnId;
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::source::Place;

/// The most states that an enumeration may make.
#[derive(Clone, Copy)]
pub struct Budget {
    pub at_once: usize,
    /// Over all its draws and steps, so that a long loop is refused before it has run for minutes.
    pub in_all: usize,
}

impl Budget {
    /// For an exact answer that was asked for.
    pub const FULL: Self = Self { at_once: 10_000_000, in_all: 100_000_000 };
    /// For one that would settle a claim, and spare many samples.
    pub const FOR_CLAIM: Self = Self { at_once: 200_000, in_all: 20_000_000 };
    /// For one that would only narrow an interval.
    pub const FOR_MEASURE: Self = Self { at_once: 200_000, in_all: 1_000_000 };
}

/// When a loop is left, although some states are still in it.
#[derive(Clone, Copy)]
pub struct Depth {
    pub steps: u32,
    /// The chance at or below which the rest is not followed.
    pub floor: f64,
    /// Whether there is an answer already, so that a loop is left when the budget runs low.
    pub is_extra: bool,
}

/// The factor that a [`Halt::lifetime`] is measured by.
pub const FADING: f64 = 1e12;

/// Where loops were left with states still in them.
pub struct Halt {
    pub steps: u32,
    pub is_out_of_budget: bool,
    /// The steps in which their chance has lately been falling by a factor of [`FADING`]. Infinite if it
    /// has hardly been falling.
    pub lifetime: f64,
    /// The bounds of the loop's columns in those states.
    pub columns: Vec<(ColumnId, Bounds)>,
}

pub struct Effort {
    pub budget: Budget,
    pub depth: Depth,
    /// How many states have been made so far.
    pub work: usize,
    pub halt: Option<Halt>,
}

impl Effort {
    /// Fails unless the budget has room for a table of this many states.
    pub fn allow(&self, states: usize, place: &Place) -> Result<()> {
        if states > self.budget.at_once || self.work + states > self.budget.in_all {
            return Err(too_many_states(place));
        }
        Ok(())
    }

    pub fn is_running_out(&self) -> bool {
        self.depth.is_extra && self.work > self.budget.in_all / 10 * 9
    }

    /// Each member of a group has a loop of its own, and so may add a halt.
    pub fn note(&mut self, mut halt: Halt) {
        if let Some(earlier) = self.halt.take() {
            halt.steps = halt.steps.min(earlier.steps);
            halt.lifetime = halt.lifetime.max(earlier.lifetime);
            halt.is_out_of_budget |= earlier.is_out_of_budget;
            for (own, (_, bounds)) in halt.columns.iter_mut().zip(earlier.columns) {
                own.1 = own.1.union(bounds);
            }
        }
        self.halt = Some(halt);
    }
}

pub fn too_many_states(place: &Place) -> Error {
    Error::limit(
        "an exact answer needs more states than the limit of 10,000,000, or 100,000,000 in all",
    )
    .at(place)
    .help("sample it instead, by leaving out --exact; or give a loop a lower `cap`")
}
