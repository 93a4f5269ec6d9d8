//! Working out a distribution exactly, by following every way in which the draws can fall.
//!
//! The expressions that a query needs become a list of small operations. These run on a table of
//! states, each with its chance. A draw multiplies the states. A value is dropped as soon as nothing
//! is left to read it, and states that are then equal are merged, so ten dice take 51 states.

mod circuit;
mod distribution;
mod draws;
mod effort;
mod lower;
mod repeat;
mod states;

pub use distribution::{ExactDistribution, NEGLIGIBLE_SHARE, Outcomes, Remainder, Stop};
pub use effort::Budget;

use super::{Program, Query};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::expr::{Evaluator, MOST_STEPS, Repeat, USUAL_CAP};
use circuit::Circuit;
use effort::{Depth, Effort};
use states::States;

/// A loop is at first followed until less than this chance is still in it.
const VANISHING: f64 = 1e-300;
/// It is followed further if what is left has more than this share of the query's condition.
const ENOUGH: f64 = 1e-20;

impl ExactDistribution {
    pub fn of(
        program: &Program,
        query: &Query,
        budget: Budget,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let recipe =
            program.model().recipe().ok_or_else(|| Error::new("this model has no recipe"))?;
        let (circuit, slots) = Circuit::new(program, &recipe, query.parts())?;
        let circuit = circuit.keeping(&slots.into_iter().flatten().collect::<Vec<_>>());
        let follow = |depth: Depth| {
            let mut effort = Effort { progress, budget, depth, work: 0, halt: None };
            let mut states = States::certain();
            circuit.run(&mut states, &mut Evaluator::default(), &mut effort)?;
            let halt = effort.halt.as_ref().zip(recipe.repeat.as_ref());
            let can_go_on = halt.is_some_and(|(halt, _)| !halt.is_out_of_budget);
            Self::read(&states, slots, halt, program, query, &effort)
                .map(|distribution| (distribution, can_go_on))
        };

        let most_steps = recipe.repeat.as_ref().map_or(0, |own| most_steps(own, program, query));
        let first = Depth { steps: most_steps.min(USUAL_CAP), floor: VANISHING, is_extra: false };
        let (mut distribution, mut can_go_on) = follow(first)?;
        while let Some(stop) =
            distribution.stop.filter(|stop| stop.share > ENOUGH && stop.steps < most_steps)
            && can_go_on
        {
            let chance_of_condition = stop.chance / stop.share - stop.chance;
            let deeper = Depth {
                steps: most_steps.min(10 * stop.steps.max(100)),
                floor: 0.1 * ENOUGH * chance_of_condition,
                is_extra: true,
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

/// A cap that nobody stated gives way, unless the query's groups were numbered within it.
fn most_steps(repeat: &Repeat, program: &Program, query: &Query) -> u32 {
    let are_groups_fixed = (query.by.as_deref())
        .is_none_or(|by| program.prospects.possible(by).is_within(Query::domain(by)));
    if repeat.is_cap_given || !are_groups_fixed { repeat.cap } else { MOST_STEPS }
}
