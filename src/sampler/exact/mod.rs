//! Working out a distribution exactly, by following every way in which the draws can fall.
//!
//! The expressions that a query needs become a list of small operations. These run on a table of
//! states, each with its chance. A draw multiplies the states. A value is dropped as soon as nothing
//! is left to read it, and states that are then equal are merged, so ten dice take 51 states.
//!
//! Three things are not enumerated as they are written. A pool is drawn in sorted order, a loop with
//! few states is solved as a chain, and a continuous draw is only cut at its thresholds.

mod absorption;
mod branches;
mod chain;
mod circuit;
mod continuous;
mod cuts;
mod distribution;
mod draws;
mod effort;
mod looping;
mod lower;
mod marks;
mod pool;
mod repeat;
mod sorting;
mod states;

pub use distribution::{ExactDistribution, NEGLIGIBLE_SHARE, Outcomes, Remainder, Stop};
pub use effort::Budget;

use super::{Program, Query};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::expr::{MOST_STEPS, USUAL_CAP};
use circuit::{Circuit, Value};
use effort::{Depth, Effort};
use states::States;

/// A loop is at first followed until less than this chance is still in it.
const VANISHING: f64 = 1e-300;
/// It is followed further if what is left has more than this share of the query's condition.
const ENOUGH: f64 = 1e-20;
/// Each try goes ten times as far, so this many take any loop to the limit.
const MOST_TRIES: usize = 5;

impl ExactDistribution {
    /// False if a query rests on a draw that cannot be enumerated. Its states are not counted.
    pub fn exists(program: &Program, query: &Query) -> bool {
        program
            .model()
            .recipe()
            .is_some_and(|own| Circuit::new(program, &own.formulas, query).is_ok())
    }

    pub fn of(
        program: &Program,
        query: &Query,
        budget: Budget,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let recipe =
            program.model().recipe().ok_or_else(|| Error::new("this model has no recipe"))?;
        let (circuit, results) = Circuit::new(program, &recipe.formulas, query)?;
        let circuit = circuit.keeping(results.into_iter().flatten().filter_map(Value::slot));
        let follow = |depth: Depth| {
            let mut effort = Effort::new(progress, budget, depth);
            let mut states = States::certain();
            circuit.run(&mut states, &mut effort)?;
            let distribution =
                Self::read(&states, results, &recipe.formulas, program, query, &effort)?;
            // Going further is no help if nearly all that was left lies in the tails of draws.
            let left = effort.halt.and_then(|halt| halt.unfollowed).zip(distribution.stop);
            Ok::<_, Error>((
                distribution,
                left.is_some_and(|(in_loop, all)| in_loop >= 1e-6 * all.chance),
            ))
        };

        // A cap that nobody stated gives way, unless the query's groups were numbered within it.
        let is_cap_firm = (query.by.as_deref())
            .is_some_and(|by| !program.prospects.bounds_of(by).is_within(Query::domain(by)));
        let first = Depth { steps: USUAL_CAP, floor: VANISHING, is_extra: false, is_cap_firm };
        let (mut distribution, mut can_go_on) = follow(first)?;
        for _ in 0..MOST_TRIES {
            let Some(stop) = distribution.stop.filter(|stop| stop.share > ENOUGH && can_go_on)
            else {
                break;
            };
            let chance_of_condition = stop.chance / stop.share - stop.chance;
            let deeper = Depth {
                steps: MOST_STEPS.min(stop.steps.max(100).saturating_mul(10)),
                floor: 0.1 * ENOUGH * chance_of_condition,
                is_extra: true,
                is_cap_firm,
            };
            (distribution, can_go_on) = match follow(deeper) {
                Err(error) if error.is_limit() => break,
                deeper => deeper?,
            };
            // A condition that is still not met, so far into the tail, may never be.
            can_go_on &= stop.chance > VANISHING;
        }
        Ok(distribution)
    }
}
