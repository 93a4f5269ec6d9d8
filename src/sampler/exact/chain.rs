//! Solving a loop that has few states as a Markov chain, so that no step is left out.

use std::collections::HashMap;

use super::absorption::{Network, Weight};
use super::branches::Branches;
use super::circuit::Operation;
use super::effort::{Budget, Effort};
use super::repeat::Loop;
use super::states::{CASE, Slot, States};
use crate::base::error::{ErrorKind, Result};
use crate::base::rational::{Rational, Tracked};

/// Past any of these, a loop is followed step by step.
const MOST_STATES: usize = 200_000;
const MOST_EDGES: usize = 2_000_000;
const MOST_STEPS_TO_NEW_STATES: usize = 2_500;

/// The states of a chain that have been found so far, with the ways between them.
struct Explored {
    /// The slots that make up a state inside the loop, and one that has left it.
    inner: Vec<Slot>,
    outer: Vec<Slot>,
    tallies: Vec<Slot>,
    network: Network,
    /// The values of each state, and whether it was stopped.
    values: Vec<(Vec<Tracked>, bool)>,
    numbers: HashMap<(Vec<[u64; 2]>, Place), usize>,
    /// The states inside the loop from which no step has been taken yet.
    waiting: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Inside,
    Ended,
    Stopped,
}

impl Loop {
    /// The outcomes of each case, with the slots that `is_kept`. `None` if the loop is no small
    /// chain that is sure to end.
    pub fn solved(
        &self,
        cases: &States,
        operation: &Operation,
        is_kept: &dyn Fn(Slot) -> bool,
        effort: &mut Effort,
    ) -> Result<Option<States>> {
        // No state comes round again if it holds a count.
        let is_counted =
            self.variables.iter().any(|own| (own.is_tally || own.index == 0) && !own.is_averaged);
        if is_counted || (self.rules().is_cap_given && self.rules().can_be_stopped()) {
            return Ok(None);
        }
        let (budget, work, halt) = (effort.budget, effort.work, effort.halt.clone());
        effort.budget = Budget { in_all: work + budget.in_all.saturating_sub(work) / 4, ..budget };
        let solved = self.try_to_solve(cases, operation, is_kept, effort);
        effort.budget = budget;
        match solved {
            Ok(Some(outcomes)) => return Ok(Some(outcomes)),
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            // A fault may lie further out than the steps would ever go. If not, they meet it too.
            _ => {}
        }
        // A loop in a loop may be tried again at each step, so the work is never forgotten entirely.
        (effort.work, effort.halt) = (work + (effort.work - work) / 4, halt);
        Ok(None)
    }

    fn try_to_solve(
        &self,
        cases: &States,
        operation: &Operation,
        is_kept: &dyn Fn(Slot) -> bool,
        effort: &mut Effort,
    ) -> Result<Option<States>> {
        let slots = |is_averaged: bool| {
            self.variables
                .iter()
                .filter(move |own| own.is_averaged == is_averaged)
                .map(|own| own.slot)
        };
        let mut chain = Explored {
            inner: slots(false).chain(self.captured.iter().copied()).collect(),
            outer: slots(false).filter(|&slot| is_kept(slot)).collect(),
            tallies: slots(true).collect(),
            network: Network::with_sources(cases.len()),
            values: vec![(Vec::new(), false); cases.len()],
            numbers: HashMap::new(),
            waiting: Vec::new(),
        };
        let pass = self.pass(&[CASE]);
        let mut states = cases.clone();
        chain.add_edges(&self.enter(&mut states, operation), true);
        if self.rules().may_skip {
            chain.add_edges(&pass.run(&mut states, false, effort)?, true);
        }
        chain.add_edges(&states, false);

        for _ in 0..MOST_STEPS_TO_NEW_STATES {
            if chain.waiting.is_empty() {
                return chain.outcomes(cases.len(), effort);
            }
            let mut states = chain.next_states(effort);
            let ended = pass.run(&mut states, true, effort)?;
            effort.work += states.len();
            if chain.values.len() > MOST_STATES
                || chain.network.edges + states.len() + ended.len() > MOST_EDGES
            {
                break;
            }
            effort.allow(states.len(), &operation.place)?;
            chain.add_edges(&ended, true);
            chain.add_edges(&states, false);
        }
        Ok(None)
    }
}

impl Explored {
    /// The waiting states, each of which is certain, has its number as its case, and has tallied nothing.
    fn next_states(&mut self, effort: &Effort) -> States {
        let mut states = Branches::of(&[&self.inner[..], &self.tallies].concat());
        let zeros = vec![Tracked::typed(0.0); self.tallies.len()];
        for number in self.waiting.drain(..) {
            states.case = number;
            states.add(&[&self.values[number].0[..], &zeros].concat(), Rational::ONE);
        }
        states.into_states(effort)
    }

    /// Adds the way to each of `states` from the one that its case numbers.
    fn add_edges(&mut self, states: &States, have_left: bool) {
        let slots = if have_left { &self.outer } else { &self.inner };
        let columns: Vec<_> = slots.iter().map(|&slot| &states[slot]).collect();
        for (row, &chance) in states.chances.iter().enumerate() {
            let values = || columns.iter().map(|column| column.get(row));
            let place = match (have_left, states.is_stopped(row)) {
                (false, _) => Place::Inside,
                (true, false) => Place::Ended,
                (true, true) => Place::Stopped,
            };
            let key =
                (values().map(|own| [own.value, own.error].map(f64::to_bits)).collect(), place);
            let to = *self.numbers.entry(key).or_insert_with(|| {
                self.values.push((values().collect(), place == Place::Stopped));
                self.waiting.extend((!have_left).then_some(self.values.len() - 1));
                self.network.add_state(have_left)
            });
            let tallied = self.tallies.iter().map(|&slot| chance * states[slot].get(row).into());
            let from = states[CASE].values[row] as usize;
            self.network.add_edge(from, to, Weight { chance, tallied: tallied.collect() });
        }
    }

    fn outcomes(self, cases: usize, effort: &mut Effort) -> Result<Option<States>> {
        let Some(ends) = self.network.absorbed(effort)? else { return Ok(None) };
        let mut outcomes = Branches::of(&[&self.outer[..], &self.tallies].concat());
        for (case, ends) in (0..cases).zip(ends) {
            outcomes.case = case;
            for (end, Weight { chance, tallied }) in ends {
                let mean = |tallied: Rational| {
                    let mean = (tallied / chance).polished();
                    Tracked::standing_for(mean.into(), mean)
                };
                let (values, is_stopped) = &self.values[end];
                let values =
                    Vec::from_iter(values.iter().copied().chain(tallied.into_iter().map(mean)));
                if *is_stopped {
                    outcomes.add_stopped(&values, chance)
                } else {
                    outcomes.add(&values, chance)
                }
            }
        }
        Ok(Some(outcomes.into_states(effort)))
    }
}
