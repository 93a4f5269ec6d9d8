//! Running a loop on a block. Every row takes each step, and those that have finished ignore it.
//! Once enough have, the others are packed together.

use itertools::Itertools;

use super::frame::{Frame, Width, in_width};
use super::routine::{Body, Operation, Register};
use super::run::Run;
use crate::base::block::Story;
use crate::base::error::{Error, Result};
use crate::base::number::{count, rounded};
use crate::base::simd::update_with_two;
use crate::expr::repeat::{Line, Loop};

/// The limit on the steps that all the loops in loops take in one block.
const MOST_NESTED_STEPS: u32 = 2_000_000;
/// Packing the rows costs about as much as this many operations on them.
const COST_OF_PACKING: usize = 60;

impl Run<'_, '_, '_> {
    pub(super) fn repeat(
        &mut self,
        body: &Body,
        Operation { inputs, outputs, .. }: &Operation,
        outer: &mut Frame,
        frames: &mut [Frame],
    ) -> Result<()> {
        let Body { rules, routine, held, unchecked, test_from } = body;
        let own = &mut frames[0];
        own.make_room(routine, outer.len);
        own.is_of_loop = true;
        own.rows.clone_from(&outer.rows);
        own.going.resize(outer.len, 0.0);
        update_with_two(
            &mut own.going,
            &outer.going,
            outer.get(inputs[0]),
            |_, going, guard: f32| {
                if guard == 1.0 { going } else { 0.0 }
            },
        );
        for (&from, &to) in inputs[1..].iter().zip(held) {
            in_width!(to, copy((outer, from), (own, to), &[]));
        }
        for (variable, label) in unchecked {
            self.require(label, held[*variable], own, None)?;
        }

        // Where each row stands in the outer frame. It is empty until they are packed.
        let mut places = Vec::new();
        let mut wasted = 0;
        let stopped_before = self.notes.capped.len();
        for step in u32::from(!rules.may_skip)..=rules.cap {
            self.steps[rules.depth] = step;
            self.count_step(rules)?;
            let operations = &routine.operations[if step == 0 { *test_from } else { 0 }..];
            self.all(operations, frames, Some(rules))?;
            let own = &mut frames[0];
            if own.left == 0 {
                break;
            }
            wasted += (own.len - own.left) * operations.len();
            if wasted > COST_OF_PACKING * own.len && 4 * own.left <= 3 * own.len {
                give_back(own, held, (outer, outputs), &places);
                pack(own, held, &mut places);
                wasted = 0;
            }
        }
        let own = &frames[0];
        give_back(own, held, (outer, outputs), &places);

        if own.left > 0 {
            let going = own.going.iter().positions(|going| *going == 1.0);
            self.notes.capped.extend(going.map(|position| own.row(position)));
        }
        // A row that was stopped leaves the loops around this one too.
        if outer.is_of_loop && self.notes.capped.len() > stopped_before {
            let stopped = &self.notes.capped[stopped_before..];
            for position in 0..outer.len {
                if stopped.contains(&outer.row(position)) {
                    outer.going[position] = 0.0;
                }
            }
        }
        Ok(())
    }

    fn count_step(&mut self, rules: &Loop) -> Result<()> {
        self.nested_steps += u32::from(rules.depth > 0);
        if self.nested_steps <= MOST_NESTED_STEPS {
            return Ok(());
        }
        let most = count(MOST_NESTED_STEPS.into());
        Err(Error::limit(format!("loops in loops take more steps than the limit of {most}"))
            .at(&rules.place)
            .help("if they do end, give the outer loop a lower `cap`"))
    }

    /// Notes what a step assigned, for the row that is being explained. `values` are those of the
    /// loop's lines.
    pub(super) fn tell(&mut self, rules: &Loop, values: &[Register], frame: &Frame) {
        let Some(Story { row, lines }) = &mut self.notes.story else { return };
        let is_ours =
            |&position: &usize| frame.row(position) == *row && frame.going[position] == 1.0;
        let Some(position) = (0..frame.len).find(is_ours) else { return };
        let mut values =
            values.iter().map(|&register| frame.get::<f64>(register)[position]).tuples();
        let mut describe = |line: &Line| {
            let own =
                line.values.iter().zip(&mut values).filter(|(_, (is_there, _))| *is_there == 1.0);
            let mut texts = own.map(|([_, expr], (_, value))| match expr.ty.json(value) {
                serde_json::Value::String(name) => name,
                other => other.as_f64().map_or(other.to_string(), rounded),
            });
            let (name, texts) = (&line.name, texts.join(", "));
            if line.is_list { format!("{name} = [{texts}]") } else { format!("{name} = {texts}") }
        };
        let assigned = rules.lines.iter().map(&mut describe).join(", ");
        let step = self.steps[rules.depth];
        match &rules.function {
            _ if assigned.is_empty() => {}
            Some(function) => lines.push(format!("In {function}, step {step}: {assigned}.")),
            None => lines.push(format!("Step {step}: {assigned}.")),
        }
    }
}

/// Copies a register to another frame, in which its rows stand at `places` if there are any.
fn copy<F: Width>(
    (source, from): (&Frame, Register),
    (target, to): (&mut Frame, Register),
    places: &[u16],
) {
    let values = source.get::<F>(from);
    target.write(to, |_, out| match places {
        [] => out.copy_from_slice(values),
        _ => places.iter().zip(values).for_each(|(&place, &value)| out[usize::from(place)] = value),
    });
}

/// Gives the outer frame the variables as they stand.
fn give_back(
    own: &Frame,
    held: &[Register],
    (outer, outputs): (&mut Frame, &[Register]),
    places: &[u16],
) {
    for (&from, &to) in held.iter().zip(outputs) {
        in_width!(to, copy((own, from), (outer, to), places));
    }
}

/// Keeps only the rows that are still going.
fn pack(frame: &mut Frame, held: &[Register], places: &mut Vec<u16>) {
    fn keep<T: Copy>(values: &mut [T], kept: &[u16]) {
        for (to, &from) in kept.iter().enumerate() {
            values[to] = values[usize::from(from)];
        }
    }
    fn keep_in<F: Width>(frame: &mut Frame, register: Register, kept: &[u16]) {
        frame.write(register, |_, values: &mut [F]| keep(values, kept));
    }

    // Half of the rows go on, at random, so a branch here would be guessed wrong all the time.
    let mut kept = vec![0; frame.len];
    let mut left = 0;
    for (position, &going) in (0..).zip(&frame.going) {
        kept[left] = position;
        left += usize::from(going == 1.0);
    }
    kept.truncate(left);
    for &register in held {
        in_width!(register, keep_in(frame, register, &kept));
    }
    for positions in [&mut frame.rows, places] {
        if positions.is_empty() {
            positions.clone_from(&kept);
        } else {
            keep(positions, &kept);
            positions.truncate(left);
        }
    }
    frame.len = left;
    frame.going.clear();
    frame.going.resize(left, 1.0);
}
