//! Taking the states through a loop, until all have left it or the rest is not worth following.

use super::circuit::{Circuit, Operation};
use super::draws::require_room;
use super::effort::{Effort, FADING, Halt};
use super::states::{Column, Slot, States};
use crate::base::block::{BLOCK, ColumnId};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::rational::Ball;
use crate::expr::Evaluator;

/// Its operation's inputs are the start values of `held`, then whatever else it reads.
pub struct Loop {
    pub held: Vec<Slot>,
    /// The column that each of `held` is.
    pub columns: Vec<ColumnId>,
    pub step: Circuit,
    pub next: Vec<Slot>,
    pub test: Circuit,
    pub is_done: Slot,
    pub may_skip: bool,
}

impl Loop {
    pub fn run(
        &self,
        states: &mut States,
        Operation { inputs, place, .. }: &Operation,
        is_needed: &dyn Fn(Slot) -> bool,
        evaluator: &mut Evaluator,
        effort: &mut Effort,
    ) -> Result<()> {
        let (starts, captured) = inputs.split_at(self.held.len());
        copy(states, starts, &self.held);
        let is_carried = |slot: &Slot| {
            !self.held.contains(slot) && (is_needed(*slot) || captured.contains(slot))
        };
        let carried: Vec<Slot> = states.slots().into_iter().filter(is_carried).collect();
        let after_step = self.step.keeping(&[&carried[..], &self.next].concat());
        let after_test = self.test.keeping(&[&carried[..], &self.held, &[self.is_done]].concat());

        let mut finished = states.at(&[]);
        finished.retain(is_needed);
        let mut merged_at = BLOCK;
        let mut logs_of_left = Vec::new();
        for step in u32::from(!self.may_skip).. {
            effort.progress.checkpoint()?;
            if step > 0 {
                after_step.run(states, evaluator, effort)?;
                copy(states, &self.next, &self.held);
            }
            after_test.run(states, evaluator, effort)?;
            let is_done = &states[self.is_done].values;
            let (ending, going): (Vec<u32>, Vec<u32>) =
                (0..states.len() as u32).partition(|&row| is_done[row as usize] == 1.0);
            if !ending.is_empty() {
                let mut ended = states.at(&ending);
                ended.retain(is_needed);
                finished.append(ended);
                *states = states.at(&going);
            }
            effort.work += going.len();
            if finished.len() > 2 * merged_at {
                require_room(finished.len() * finished.bytes_each(), place)?;
                finished.merge(effort)?;
                merged_at = finished.len().max(BLOCK);
                effort.allow(merged_at, place)?;
            }
            if going.is_empty() {
                break;
            }

            let left = states.chances.iter().fold(Ball::ZERO, |sum, own| sum + own.size());
            logs_of_left.push(left.log10());
            let is_negligible = left.bounds().high < effort.depth.floor;
            if step >= effort.depth.steps || is_negligible || effort.is_running_out() {
                let span = |slot: &Slot| Bounds::around(states[*slot].values.iter().copied());
                effort.note(Halt {
                    steps: step,
                    is_out_of_budget: effort.is_running_out(),
                    lifetime: lifetime(&logs_of_left),
                    columns: self.columns.iter().copied().zip(self.held.iter().map(span)).collect(),
                });
                states.mark_all(true);
                states.retain(is_needed);
                finished.append(std::mem::replace(states, States::certain()));
                break;
            }
        }
        *states = finished;
        Ok(())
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

fn copy(states: &mut States, from: &[Slot], to: &[Slot]) {
    let columns: Vec<Column> = from.iter().map(|&slot| states[slot].clone()).collect();
    to.iter().zip(columns).for_each(|(&slot, column)| states.put(slot, column));
}
