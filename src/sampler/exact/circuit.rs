//! A list of operations on the states, in an order that keeps few values at a time.

use std::collections::{BTreeSet, HashMap};

use super::draws::{self, MOST_STATES, too_many_states};
use super::states::{Slot, States};
use crate::block::{BLOCK, Buffer, Values};
use crate::error::Result;
use crate::expr::{Evaluator, Expr, Node, Rows, not_a_number};
use crate::rational::Rational;
use crate::source::Place;

/// A loop is left once no more than this chance is still in it, since floats end near here.
const VANISHING: f64 = 1e-300;

pub struct Circuit {
    pub(super) operations: Vec<Operation>,
}

pub struct Operation {
    pub action: Action,
    pub inputs: Vec<Slot>,
    pub outputs: Vec<Slot>,
    pub member: usize,
    pub place: Place,
}

pub enum Action {
    /// One node, whose parts are constants or columns that stand for the inputs.
    Apply(Expr),
    /// Fails unless its input is a number.
    Require(String),
    Repeat(Box<Loop>),
}

/// Its operation's inputs are the start values of `held`, then whatever else it reads.
pub struct Loop {
    pub held: Vec<Slot>,
    pub step: Circuit,
    pub next: Vec<Slot>,
    pub test: Circuit,
    pub is_done: Slot,
    pub may_skip: bool,
    pub cap: u32,
}

impl Circuit {
    /// Whatever can be computed comes before the next draw, and one member's draws before the next's.
    pub fn ordered(operations: Vec<Operation>) -> Self {
        let makers: HashMap<Slot, usize> = operations
            .iter()
            .enumerate()
            .flat_map(|(index, each)| each.outputs.iter().map(move |&slot| (slot, index)))
            .collect();
        let (mut readers, mut waits) =
            (vec![Vec::new(); operations.len()], vec![0; operations.len()]);
        for (index, operation) in operations.iter().enumerate() {
            for maker in operation.inputs.iter().filter_map(|slot| makers.get(slot)) {
                readers[*maker].push(index);
                waits[index] += 1;
            }
        }
        let rank = |index: usize| match &operations[index].action {
            Action::Require(_) => (0, 0, index),
            Action::Apply(expr) if !expr.is_random() => (1, 0, index),
            _ => (2, operations[index].member, index),
        };
        let mut ready: BTreeSet<_> =
            (0..operations.len()).filter(|&index| waits[index] == 0).map(rank).collect();
        let mut turns = vec![0; operations.len()];
        for turn in 0.. {
            let Some((.., index)) = ready.pop_first() else { break };
            turns[index] = turn;
            for &reader in &readers[index] {
                waits[reader] -= 1;
                ready.extend((waits[reader] == 0).then(|| rank(reader)));
            }
        }
        let mut operations: Vec<_> = turns.into_iter().zip(operations).collect();
        operations.sort_by_key(|(turn, _)| *turn);
        Self { operations: operations.into_iter().map(|(_, operation)| operation).collect() }
    }

    /// Leaves the states with the slots `kept`, and merged.
    pub fn run(&self, states: &mut States, kept: &[Slot]) -> Result<()> {
        let reads = self
            .operations
            .iter()
            .enumerate()
            .flat_map(|(turn, each)| each.inputs.iter().map(move |&slot| (slot, turn)));
        let last_read: HashMap<Slot, usize> =
            reads.chain(kept.iter().map(|&slot| (slot, usize::MAX))).collect();
        let mut evaluator = Evaluator::default();
        for (turn, operation) in self.operations.iter().enumerate() {
            let is_needed = |slot: Slot| last_read.get(&slot).is_some_and(|&last| last > turn);
            let Operation { action, inputs, outputs, place, .. } = operation;
            match action {
                Action::Apply(Expr { node: Node::Draw(_, draw, arguments), .. }) => {
                    draws::split(states, draw, arguments, inputs, outputs[0], place)?;
                }
                Action::Apply(expr) => {
                    states.put(outputs[0], apply(expr, inputs, states, &mut evaluator))
                }
                Action::Require(what)
                    if states[inputs[0]].iter().any(|value| !value.is_finite()) =>
                {
                    return Err(not_a_number(what, place, "in a case that can happen"));
                }
                Action::Require(_) => {}
                Action::Repeat(repeat) => repeat.run(states, operation, &is_needed)?,
            }
            states.retain(is_needed);
        }
        states.retain(|slot| kept.contains(&slot));
        states.merge();
        Ok(())
    }
}

/// Computes with the evaluator that samples use, so that the two cannot disagree.
fn apply(expr: &Expr, inputs: &[Slot], states: &States, evaluator: &mut Evaluator) -> Vec<f64> {
    let mut values = vec![0.0; states.len()];
    for (index, out) in values.chunks_mut(BLOCK).enumerate() {
        let column = |&slot: &Slot| {
            let mut column = Buffer::default().with_len(out.len());
            column.copy_from_slice(&states[slot][index * BLOCK..][..out.len()]);
            Values::Real(column)
        };
        let columns: Vec<Values> = inputs.iter().map(column).collect();
        evaluator.evaluate(expr, &Rows { columns: &columns, ..Rows::default() }, out);
    }
    values
}

impl Loop {
    fn run(
        &self,
        states: &mut States,
        operation: &Operation,
        is_needed: &dyn Fn(Slot) -> bool,
    ) -> Result<()> {
        let (starts, captured) = operation.inputs.split_at(self.held.len());
        copy(states, starts, &self.held);
        let is_carried = |slot: &Slot| {
            !self.held.contains(slot) && (is_needed(*slot) || captured.contains(slot))
        };
        let carried: Vec<Slot> = states.slots().into_iter().filter(is_carried).collect();
        let kept = |own: &[Slot]| [&carried, own].concat();
        let (mut finished, mut merged_at): (Option<States>, usize) = (None, BLOCK);

        for step in u32::from(!self.may_skip)..=self.cap {
            if step > 0 {
                self.step.run(states, &kept(&self.next))?;
                copy(states, &self.next, &self.held);
            }
            self.test.run(states, &kept(&[&self.held[..], &[self.is_done]].concat()))?;
            let (mut ending, mut going): (Vec<u32>, Vec<u32>) = (0..states.len() as u32)
                .partition(|&row| states[self.is_done][row as usize] == 1.0);
            let left: Rational = going.iter().map(|&row| states.chances[row as usize]).sum();
            if step == self.cap || f64::from(left) < VANISHING {
                states.stopped += f64::from(left);
                ending.append(&mut going);
            }
            let mut ended = states.at(&ending);
            ended.retain(is_needed);
            let all = match &mut finished {
                Some(all) => {
                    all.append(ended);
                    all
                }
                none => none.insert(ended),
            };
            if all.len() > 2 * merged_at {
                all.merge();
                merged_at = all.len().max(BLOCK);
            }
            *states = states.at(&going);
            states.work += states.len();
            if merged_at > MOST_STATES {
                return Err(too_many_states(&operation.place));
            } else if going.is_empty() {
                break;
            }
        }
        let mut all = finished.expect("there is at least one step");
        (all.stopped, all.work) = (states.stopped, states.work);
        *states = all;
        Ok(())
    }
}

fn copy(states: &mut States, from: &[Slot], to: &[Slot]) {
    let values: Vec<Vec<f64>> = from.iter().map(|&slot| states[slot].to_vec()).collect();
    to.iter().zip(values).for_each(|(&slot, values)| states.put(slot, values));
}
