//! How much work an enumeration may do, and how far it follows a loop.

use crate::base::block::Values;
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::number::count;
use crate::base::progress::Progress;
use crate::base::source::Place;
use crate::expr::{Evaluator, Expr};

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
    /// Whether even a cap that nobody stated holds.
    pub is_cap_firm: bool,
}

/// The factor that a [`Halt::lifetime`] is measured by.
pub const FADING: f64 = 1e12;

/// Where states were left: in loops, or in the far tails of draws.
#[derive(Clone)]
pub struct Halt {
    pub steps: u32,
    pub is_in_loop: bool,
    /// The most chance that was left in a loop which could be followed further, if any could.
    pub unfollowed: Option<f64>,
    /// The steps in which their chance has lately been falling by a factor of [`FADING`]. Infinite if it
    /// has hardly been falling.
    pub lifetime: f64,
    /// If they were all left in one loop or draw: that, with the bounds of its values in those states.
    pub only: Option<(Expr, Vec<Bounds>)>,
}

/// The work of one enumeration: its limits, and how far it has come.
pub struct Effort<'a> {
    pub progress: &'a dyn Progress,
    pub budget: Budget,
    pub depth: Depth,
    /// How many states have been made so far.
    pub work: usize,
    pub halt: Option<Halt>,
    /// How many loops and pools stand around the circuit that is running.
    nesting: u32,
    pub evaluator: Evaluator,
    /// The evaluator's view of some states.
    pub columns: Vec<Values>,
}

impl<'a> Effort<'a> {
    pub fn new(progress: &'a dyn Progress, budget: Budget, depth: Depth) -> Self {
        let (evaluator, columns) = Default::default();
        Self { progress, budget, depth, work: 0, halt: None, nesting: 0, evaluator, columns }
    }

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

    /// Runs a circuit that stands in a loop or a pool.
    pub fn nested<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        self.nesting += 1;
        let result = run(self);
        self.nesting -= 1;
        result
    }

    /// What marks a state that is stopped now. It is greater inside a loop, which can so tell the
    /// states that were stopped in it from those that came to it stopped.
    pub fn stop_mark(&self) -> f64 {
        f64::from(self.nesting + 1)
    }

    pub fn note(&mut self, mut halt: Halt) {
        halt.only.take_if(|_| self.nesting > 0);
        if let Some(earlier) = self.halt.take() {
            halt.steps = halt.steps.max(earlier.steps);
            halt.lifetime = halt.lifetime.max(earlier.lifetime);
            halt.is_in_loop |= earlier.is_in_loop;
            halt.unfollowed =
                halt.unfollowed.into_iter().chain(earlier.unfollowed).reduce(f64::max);
            let is_same =
                |((ours, _), (theirs, _)): &((Expr, _), (Expr, _))| ours.id() == theirs.id();
            halt.only =
                halt.only.zip(earlier.only).filter(is_same).map(|((cause, ours), (_, theirs))| {
                    (
                        cause,
                        ours.iter().zip(theirs).map(|(ours, theirs)| ours.union(theirs)).collect(),
                    )
                });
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
