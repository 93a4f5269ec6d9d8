//! How much work an enumeration may do, and how far it follows a loop.

use crate::base::block::ColumnId;
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::number::count;
use crate::base::progress::Progress;
use crate::base::source::Place;

/// A pass over the states asks this often whether the task is cancelled.
const STATES_BETWEEN_POLLS: usize = 1 << 14;

/// The most states that an enumeration may make.
#[derive(Clone, Copy)]
pub struct Budget {
    pub at_once: usize,
    /// The limit over all draws and steps, which refuses a long loop before it has run for minutes.
    pub in_all: usize,
}

impl Budget {
    /// The budget of an exact answer that was asked for.
    pub const FULL: Self = Self { at_once: 10_000_000, in_all: 100_000_000 };
    /// The budget of an answer that would settle a claim, and spare many samples.
    pub const FOR_CLAIM: Self = Self { at_once: 200_000, in_all: 20_000_000 };
    /// The budget of an answer that would only narrow an interval.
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

/// The work of one enumeration: its limits, and how far it has come.
pub struct Effort<'a> {
    pub progress: &'a dyn Progress,
    pub budget: Budget,
    pub depth: Depth,
    /// How many states have been made so far.
    pub work: usize,
    pub halt: Option<Halt>,
}

impl Effort<'_> {
    /// Fails if the task has been cancelled, but asks only at a few of the rows of a long pass.
    #[inline]
    pub fn checkpoint_at(&self, row: usize) -> Result<()> {
        if (row + 1).is_multiple_of(STATES_BETWEEN_POLLS) {
            self.progress.checkpoint()
        } else {
            Ok(())
        }
    }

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
    let [at_once, in_all] =
        [Budget::FULL.at_once, Budget::FULL.in_all].map(|most| count(most as u64));
    Error::limit(format!(
        "an exact answer needs more states than the limit of {at_once}, or {in_all} in all"
    ))
    .at(place)
    .help("sample it instead, by leaving out --exact; or give a loop a lower `cap`")
}
