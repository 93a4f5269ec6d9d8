//! A list of operations on the states, in an order that keeps few values at a time.

use std::collections::{BTreeSet, HashMap};

use super::draws;
use super::effort::Effort;
use super::repeat::Loop;
use super::states::{Column, Slot, States};
use crate::base::block::{BLOCK, Values};
use crate::base::error::Result;
use crate::base::rational::Tracked;
use crate::base::source::Place;
use crate::expr::{Evaluator, Expr, Node, Rows, not_a_number};

pub struct Circuit {
    pub(super) operations: Vec<Operation>,
}

pub struct Operation {
    pub action: Action,
    pub inputs: Vec<Slot>,
    pub outputs: Vec<Slot>,
    pub member: usize,
    /// Whether anything reads more of its result than the float, and so needs to know its rounding.
    pub is_tracked: bool,
    pub place: Place,
}

pub enum Action {
    /// One node, whose parts are constants or columns that stand for the inputs.
    Apply(Expr),
    /// Fails unless its input is a number.
    Require(String),
    Repeat(Box<Loop>),
}

/// A circuit, with when each value can be dropped.
pub struct Schedule<'a> {
    operations: &'a [Operation],
    /// For each slot, the number of operations up to the last that reads it.
    kept_for: Vec<usize>,
}

impl Circuit {
    /// Whatever can be computed comes before the next draw, and one member's draws before the next's.
    pub fn ordered(operations: Vec<Operation>) -> Self {
        let makers: HashMap<Slot, usize> = operations
            .iter()
            .enumerate()
            .flat_map(|(index, each)| each.outputs.iter().map(move |&slot| (slot, index)))
            .collect();
        let mut readers = vec![Vec::new(); operations.len()];
        let mut waits = vec![0; operations.len()];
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
                if waits[reader] == 0 {
                    ready.insert(rank(reader));
                }
            }
        }
        let mut operations: Vec<_> = turns.into_iter().zip(operations).collect();
        operations.sort_by_key(|(turn, _)| *turn);
        Self { operations: operations.into_iter().map(|(_, operation)| operation).collect() }
    }

    /// The schedule that leaves the states with only the slots `kept`.
    pub fn keeping(&self, kept: &[Slot]) -> Schedule<'_> {
        let reads = (1..)
            .zip(&self.operations)
            .flat_map(|(count, each)| each.inputs.iter().map(move |&slot| (slot, count)));
        let mut kept_for = Vec::new();
        for (slot, count) in reads.chain(kept.iter().map(|&slot| (slot, usize::MAX))) {
            kept_for.resize(kept_for.len().max(slot + 1), 0);
            kept_for[slot] = count;
        }
        Schedule { operations: &self.operations, kept_for }
    }
}

impl Schedule<'_> {
    /// Leaves the states merged.
    pub fn run(
        &self,
        states: &mut States,
        evaluator: &mut Evaluator,
        effort: &mut Effort,
    ) -> Result<()> {
        let is_needed_after =
            |done: usize, slot: Slot| self.kept_for.get(slot).is_some_and(|&count| count > done);
        for (done, operation) in (1..).zip(self.operations) {
            effort.progress.checkpoint()?;
            let is_needed = |slot: Slot| is_needed_after(done, slot);
            let Operation { action, inputs, outputs, place, .. } = operation;
            match action {
                Action::Apply(Expr { node: Node::Draw(_, draw, arguments), .. }) => {
                    draws::split(states, draw, arguments, operation, effort)?;
                }
                Action::Apply(expr) => {
                    let mut result = Column::exact(apply(expr, inputs, states, evaluator, effort)?);
                    if operation.is_tracked {
                        track(expr, inputs, states, &mut result, effort)?;
                    }
                    states.put(outputs[0], result);
                }
                Action::Require(what) => {
                    // A state that was stopped has yet to get its values.
                    let mut values = states[inputs[0]].values.iter().enumerate();
                    if values.any(|(row, value)| !value.is_finite() && !states.is_stopped(row)) {
                        return Err(not_a_number(what, place, "in a case that can happen"));
                    }
                }
                Action::Repeat(repeat) => {
                    repeat.run(states, operation, &is_needed, evaluator, effort)?
                }
            }
            states.retain(is_needed);
        }
        states.retain(|slot| is_needed_after(self.operations.len(), slot));
        states.merge(effort)
    }
}

/// One part of an operation's node, in every state.
pub enum Part<'a> {
    Constant(Tracked),
    Column(&'a Column),
}

impl<'a> Part<'a> {
    /// `part` is a constant, or reads the slot at its position in `inputs`.
    pub fn of(part: &Expr, inputs: &[Slot], states: &'a States) -> Self {
        match part.node {
            Node::Column(input) => Self::Column(&states[inputs[input.0]]),
            Node::Constant(constant) => Self::Constant(constant),
            _ => unreachable!("an operation applies one node"),
        }
    }

    fn is_exact(&self) -> bool {
        match self {
            Self::Constant(constant) => constant.is_exact(),
            Self::Column(column) => column.is_exact(),
        }
    }

    fn is_whole(&self) -> bool {
        match self {
            Self::Constant(constant) => constant.is_whole(),
            Self::Column(column) => column.is_whole(),
        }
    }

    pub fn get(&self, row: usize) -> Tracked {
        match self {
            Self::Constant(constant) => *constant,
            Self::Column(column) => column.get(row),
        }
    }
}

/// Computes with the evaluator that samples use, so that the two cannot disagree.
fn apply(
    expr: &Expr,
    inputs: &[Slot],
    states: &States,
    evaluator: &mut Evaluator,
    effort: &Effort,
) -> Result<Vec<f64>> {
    let mut values = vec![0.0; states.len()];
    for (index, out) in values.chunks_mut(BLOCK).enumerate() {
        let column = |&slot: &Slot| {
            let mut column = evaluator.take_buffer(out.len());
            column.copy_from_slice(&states[slot].values[index * BLOCK..][..out.len()]);
            Values::Real(column)
        };
        let columns: Vec<Values> = inputs.iter().map(column).collect();
        evaluator.evaluate(expr, &Rows { columns: &columns, ..Rows::default() }, out);
        evaluator.take_back(columns);
        effort.checkpoint_at(index * BLOCK + out.len() - 1)?;
    }
    Ok(values)
}

/// Notes the error of each value of `result` that was rounded.
fn track(
    expr: &Expr,
    inputs: &[Slot],
    states: &States,
    result: &mut Column,
    effort: &Effort,
) -> Result<()> {
    let parts: Vec<Part> =
        expr.parts().into_iter().map(|part| Part::of(part, inputs, states)).collect();
    let are_whole = || result.is_whole() && parts.iter().all(Part::is_whole);
    if !expr.may_round(parts.iter().all(Part::is_exact), are_whole) {
        return Ok(());
    }
    let mut own = Vec::new();
    for row in 0..states.len() {
        effort.checkpoint_at(row)?;
        own.clear();
        own.extend(parts.iter().map(|part| part.get(row)));
        result.set_error(row, expr.tracked(&own, result.values[row]).error);
    }
    Ok(())
}
