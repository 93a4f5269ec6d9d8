//! A list of operations on the states, in an order that keeps few values at a time.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::cuts::Cut;
use super::draws;
use super::effort::Effort;
use super::pool::Pool;
use super::repeat::Loop;
use super::states::{Column, Slot, States};
use crate::base::block::{BLOCK, Buffer, Values};
use crate::base::error::Result;
use crate::base::rational::Tracked;
use crate::base::source::Place;
use crate::expr::{Expr, Rows, not_a_number};

pub struct Circuit {
    pub(super) operations: Vec<Operation>,
}

#[derive(Clone, Copy)]
pub enum Value {
    Constant(Tracked),
    In(Slot),
}

pub struct Operation {
    pub action: Action,
    pub arguments: Vec<Value>,
    pub outputs: Vec<Slot>,
    pub member: usize,
    /// Whether anything reads more of its result than the float, and so needs to know its rounding.
    pub is_tracked: bool,
    pub place: Place,
}

pub enum Action {
    /// One node, whose parts are constants or columns that stand for the slots among its arguments.
    Apply(Expr),
    /// Fails unless its argument is a number.
    Require(String),
    Draw(Expr),
    Cut(Cut),
    Repeat(Box<Loop>),
    /// Works out what one entry of a pool can be.
    Tabulate(Circuit, Value, Rc<Pool>),
    /// Draws the entry of a pool that has this rank.
    Rank(Rc<Pool>, usize),
}

/// A circuit, with when each value can be dropped.
pub struct Schedule<'a> {
    operations: &'a [Operation],
    /// For each slot, the number of operations up to the last that reads it.
    kept_for: HashMap<Slot, usize>,
}

impl Value {
    pub fn number(value: f64) -> Self {
        Self::Constant(Tracked::typed(value))
    }

    pub fn slot(self) -> Option<Slot> {
        match self {
            Self::In(slot) => Some(slot),
            Self::Constant(_) => None,
        }
    }
}

pub fn slots_of(values: &[Value]) -> impl Iterator<Item = Slot> {
    values.iter().filter_map(|value| value.slot())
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
            for maker in slots_of(&operation.arguments).filter_map(|slot| makers.get(&slot)) {
                readers[*maker].push(index);
                waits[index] += 1;
            }
        }
        let rank = |index: usize| match &operations[index].action {
            Action::Require(_) => (0, 0, index),
            Action::Apply(_) => (1, 0, index),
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
    pub fn keeping(&self, kept: impl IntoIterator<Item = Slot>) -> Schedule<'_> {
        let reads = (1..)
            .zip(&self.operations)
            .flat_map(|(count, each)| slots_of(&each.arguments).map(move |slot| (slot, count)));
        let kept_for = reads.chain(kept.into_iter().map(|slot| (slot, usize::MAX))).collect();
        Schedule { operations: &self.operations, kept_for }
    }
}

impl Schedule<'_> {
    /// Leaves the states merged.
    pub fn run(&self, states: &mut States, effort: &mut Effort) -> Result<()> {
        let is_needed_after =
            |done: usize, slot: Slot| self.kept_for.get(&slot).is_some_and(|&count| count > done);
        for (done, operation) in (1..).zip(self.operations) {
            effort.progress.checkpoint()?;
            let is_needed = |slot: Slot| is_needed_after(done, slot);
            let Operation { action, arguments, outputs, place, .. } = operation;
            match action {
                Action::Apply(expr) => {
                    let mut result = Column::exact(apply(expr, arguments, states, effort)?);
                    if operation.is_tracked {
                        track(expr, arguments, states, &mut result, effort)?;
                    }
                    states.put(outputs[0], result);
                }
                Action::Require(what) => {
                    // A state that was stopped has yet to get its values.
                    let values = states.read(arguments[0]);
                    let has_failed =
                        |row| !values.get(row).value.is_finite() && !states.is_stopped(row);
                    if (0..states.len()).any(has_failed) {
                        return Err(not_a_number(what, place, "in a case that can happen"));
                    }
                }
                Action::Draw(expr) => draws::split(states, expr, operation, effort)?,
                Action::Cut(cut) => cut.split(states, operation, effort)?,
                Action::Repeat(repeat) => repeat.run(states, operation, &is_needed, effort)?,
                Action::Tabulate(circuit, entry, pool) => {
                    pool.tabulate((circuit, *entry), states, operation, effort)?
                }
                Action::Rank(pool, rank) => pool.split(*rank, states, operation, effort)?,
            }
            states.retain(is_needed);
        }
        states.retain(|slot| is_needed_after(self.operations.len(), slot));
        states.merge(effort)
    }
}

/// Computes with the evaluator that samples use, so that the two cannot disagree.
fn apply(
    expr: &Expr,
    arguments: &[Value],
    states: &States,
    effort: &mut Effort,
) -> Result<Vec<f64>> {
    let mut values = vec![0.0; states.len()];
    let slots: Vec<Slot> = slots_of(arguments).collect();
    let room = slots.len().max(effort.columns.len());
    effort.columns.resize_with(room, || Values::Real(Buffer::default()));
    for (index, out) in values.chunks_mut(BLOCK).enumerate() {
        for (&slot, column) in slots.iter().zip(&mut effort.columns) {
            let Values::Real(column) = column else { unreachable!("they are made so") };
            column[..out.len()].copy_from_slice(&states[slot].values[index * BLOCK..][..out.len()]);
        }
        effort.evaluator.evaluate(expr, &Rows { columns: &effort.columns, ..Rows::default() }, out);
        effort.checkpoint_at(index * BLOCK + out.len() - 1)?;
    }
    Ok(values)
}

/// Notes the error of each value of `result` that was rounded.
fn track(
    expr: &Expr,
    arguments: &[Value],
    states: &States,
    result: &mut Column,
    effort: &Effort,
) -> Result<()> {
    let parts: Vec<_> = arguments.iter().map(|&argument| states.read(argument)).collect();
    let are_whole = || result.is_whole() && parts.iter().all(|part| part.is_whole());
    if !expr.node().may_round(parts.iter().all(|part| part.is_exact()), are_whole) {
        return Ok(());
    }
    let mut own = Vec::new();
    for row in 0..states.len() {
        effort.checkpoint_at(row)?;
        own.clear();
        own.extend(parts.iter().map(|part| part.get(row)));
        result.set_error(row, expr.node().tracked(&own, result.values[row]).error);
    }
    Ok(())
}
