//! Taking the states through a loop, until all have left it or the rest is not worth following.

use super::branches::{Cases, require_room};
use super::circuit::{Circuit, Operation, Schedule, Value};
use super::effort::{Effort, FADING, Halt};
use super::states::{CASE, Column, STOPPED, Slot, States};
use crate::base::block::BLOCK;
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::rational::Ball;
use crate::expr::{self, Expr, MOST_STEPS, Node};

/// A function's loop that may not end is at first left with this chance still in it. Its results
/// are mostly combined with those of other calls, so each of its values costs many states.
const FAINT: f64 = 1e-40;

/// Its operation's arguments are its guard, the start of each variable, and what it has captured.
pub struct Loop {
    pub whole: Expr,
    pub variables: Vec<Variable>,
    pub captured: Vec<Slot>,
    pub step: Circuit,
    pub test: Circuit,
    pub is_done: Value,
}

pub struct Variable {
    /// Its position among all of the loop's.
    pub index: usize,
    pub slot: Slot,
    pub next: Value,
    /// Whether the loop only adds to it, and never reads it.
    pub is_tally: bool,
    /// Whether it is a tally of which only the mean matters.
    pub is_averaged: bool,
}

/// A loop's circuits, scheduled to keep some other slots too.
pub struct Pass<'a> {
    of: &'a Loop,
    step: Schedule<'a>,
    test: Schedule<'a>,
}

impl Loop {
    pub fn rules(&self) -> &expr::Loop {
        let Node::Loop(rules) = self.whole.node() else {
            unreachable!("it is lowered from a loop")
        };
        rules
    }

    pub fn run(
        &self,
        states: &mut States,
        operation: &Operation,
        is_needed: &dyn Fn(Slot) -> bool,
        effort: &mut Effort,
    ) -> Result<()> {
        let cases = Cases::of(states, &operation.arguments, effort)?;
        let is_kept =
            |slot: Slot| slot == CASE || (is_needed(slot) && operation.outputs.contains(&slot));
        let outcomes = match self.solved(&cases.states, operation, &is_kept, effort)? {
            Some(outcomes) => outcomes,
            // Following each case by itself saves carrying the rest of the states along, but keeps
            // apart cases that would have met.
            None if cases.states.len().saturating_pow(2) < states.len() && !states.has(STOPPED) => {
                self.followed(cases.states.clone(), operation, &is_kept, effort)?
            }
            None => {
                *states = self.followed(
                    std::mem::replace(states, States::certain()),
                    operation,
                    is_needed,
                    effort,
                )?;
                return Ok(());
            }
        };
        states.retain(is_needed);
        cases.join(states, outcomes, &operation.place, effort)
    }

    pub fn pass(&self, carried: &[Slot]) -> Pass<'_> {
        let carried = || carried.iter().chain(&self.captured).copied();
        let next = self.variables.iter().filter_map(|own| own.next.slot());
        let held = self.variables.iter().map(|own| own.slot);
        let step = self.step.keeping(carried().chain(next));
        Pass {
            of: self,
            step,
            test: self.test.keeping(carried().chain(held).chain(self.is_done.slot())),
        }
    }

    /// Gives the variables their starts, and takes out the states that the guard keeps from the loop.
    pub fn enter(&self, states: &mut States, Operation { arguments, .. }: &Operation) -> States {
        self.assign(states, arguments[1..].iter().copied());
        let guard = states.read(arguments[0]);
        let is_outside: Vec<bool> =
            (0..states.len()).map(|row| guard.get(row).value != 1.0).collect();
        states.take(&is_outside)
    }

    fn assign(&self, states: &mut States, values: impl Iterator<Item = Value>) {
        let columns: Vec<Column> =
            values.take(self.variables.len()).map(|own| states.column(own)).collect();
        self.variables.iter().zip(columns).for_each(|(own, column)| states.put(own.slot, column));
    }

    /// Takes the steps one by one.
    fn followed(
        &self,
        mut states: States,
        operation: &Operation,
        is_needed: &dyn Fn(Slot) -> bool,
        effort: &mut Effort,
    ) -> Result<States> {
        let (rules, place) = (self.rules(), &operation.place);
        let is_carried = |slot: &Slot| is_needed(*slot) && !operation.outputs.contains(slot);
        let pass = self.pass(&Vec::from_iter(states.slots().into_iter().filter(is_carried)));
        let mut finished = self.enter(&mut states, operation);
        finished.retain(is_needed);

        let depth = effort.depth;
        let cap = if rules.is_cap_given || depth.is_cap_firm { rules.cap } else { MOST_STEPS };
        let floor = if rules.function.is_some() && rules.has_reachable_cap() && !depth.is_extra {
            FAINT
        } else {
            depth.floor
        };
        let mut merged_at = BLOCK;
        let mut logs_of_left = Vec::new();
        for step in u32::from(!rules.may_skip).. {
            if states.len() == 0 {
                break;
            }
            let mut ended = pass.run(&mut states, step > 0, effort)?;
            ended.retain(is_needed);
            finished.append(ended);
            effort.work += states.len();
            effort.allow(states.len(), place)?;
            if finished.len() > 2 * merged_at {
                require_room(finished.len(), finished.bytes_each(), place)?;
                finished.merge(effort)?;
                merged_at = finished.len().max(BLOCK);
                effort.allow(merged_at, place)?;
            }

            let left = states.chances.iter().fold(Ball::ZERO, |sum, own| sum + own.size());
            logs_of_left.push(left.log10());
            let is_left = step >= depth.steps.min(cap)
                || left.bounds().high < floor
                || effort.is_running_out();
            if is_left && states.len() > 0 {
                let can_go_on = step < cap && !effort.is_running_out();
                let unfollowed = can_go_on.then(|| left.bounds().high);
                let only = Some((self.whole.clone(), self.spans(&states)));
                effort.note(Halt {
                    steps: step,
                    is_in_loop: true,
                    unfollowed,
                    lifetime: lifetime(&logs_of_left),
                    only,
                });
                states.mark_all(effort.stop_mark());
                states.retain(is_needed);
                finished.append(states);
                break;
            }
        }
        Ok(finished)
    }

    /// The bounds of all the loop's variables in some states.
    fn spans(&self, states: &States) -> Vec<Bounds> {
        let mut spans: Vec<Bounds> =
            self.rules().variables.iter().map(|own| own.state.bounds).collect();
        for variable in &self.variables {
            spans[variable.index] = Bounds::around(states[variable.slot].values.iter().copied());
        }
        spans
    }
}

impl Pass<'_> {
    /// Asks `until`, after a step if it `takes_step`. Takes out the states that leave the loop, which
    /// those do too that were stopped in it.
    pub fn run(
        &self,
        states: &mut States,
        takes_step: bool,
        effort: &mut Effort,
    ) -> Result<States> {
        effort.progress.checkpoint()?;
        effort.nested(|effort| {
            if takes_step {
                self.step.run(states, effort)?;
                self.of.assign(states, self.of.variables.iter().map(|own| own.next));
            }
            self.test.run(states, effort)
        })?;
        let (is_done, mark) = (states.read(self.of.is_done), effort.stop_mark());
        let leaves = |row: usize| is_done.get(row).value != 0.0 || states.stop_mark(row) > mark;
        let mut ended = states.take(&Vec::from_iter((0..states.len()).map(leaves)));
        if ended.has(STOPPED) {
            let marks = ended[STOPPED].values.iter().map(|own| own.min(mark));
            ended.put(STOPPED, Column::exact(marks.collect()));
        }
        Ok(ended)
    }
}

/// A [`Halt::lifetime`], from the logarithm of the chance that was left after each step.
/// Only the last quarter of the steps counts.
///
/// A tail that falls like a power of the steps may have no mean, and is too slow to pass.
fn lifetime(logs_of_left: &[f64]) -> f64 {
    const LEAST_FALL: f64 = 100.0;
    let last = logs_of_left.len() - 1;
    let steps = last.div_ceil(4);
    let fall = logs_of_left[last - steps] - logs_of_left[last];
    if fall >= libm::log10(LEAST_FALL) {
        (steps as f64 * libm::log10(FADING) / fall).ceil()
    } else {
        f64::INFINITY
    }
}
