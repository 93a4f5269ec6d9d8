//! Running a routine's operations, each for all the rows at once.

use std::hint::select_unpredictable;

use super::draws::Roller;
use super::frame::{Frame, Width, in_width};
use super::routine::{Action, Operation, Register};
use super::{Notes, Rows, not_a_number};
use crate::base::block::Values;
use crate::base::error::Result;
use crate::base::simd::{nearest_i32, update, update_with, update_with_two, vectorized};
use crate::expr::operator::Operand;
use crate::expr::repeat::{Loop, MOST_NESTING};
use crate::expr::tree::{Expr, Label, Node};

/// One run of a routine on one block.
pub(super) struct Run<'a, 'n, 'r> {
    pub rows: &'a Rows<'a>,
    pub results: &'a mut [&'r mut [f64]],
    pub notes: &'a mut Notes<'n>,
    pub roller: &'a mut Roller,
    /// The step that each of the loops has reached, from the outermost.
    pub steps: [u32; MOST_NESTING],
    /// How many steps all the loops in loops have taken.
    pub nested_steps: u32,
}

impl Run<'_, '_, '_> {
    /// The first of `frames` is that of the operations, which are those of the loop `within` if any.
    pub fn all(
        &mut self,
        operations: &[Operation],
        frames: &mut [Frame],
        within: Option<&Loop>,
    ) -> Result<()> {
        let (frame, deeper) = frames.split_first_mut().expect("there is a frame for each depth");
        for operation in operations {
            let Operation { action, inputs, outputs } = operation;
            match action {
                Action::Require(label) => self.require(label, inputs[0], frame, within)?,
                Action::Store(result) => {
                    in_width!(inputs[0], store(frame, inputs[0], self.results[*result]))
                }
                Action::Repeat(body) => self.repeat(body, operation, frame, deeper)?,
                Action::Tell => self.tell(within.expect("only a loop tells"), inputs, frame),
                Action::Advance => {
                    for (&next, &variable) in inputs.iter().zip(outputs) {
                        in_width!(variable, advance(frame, next, variable));
                    }
                }
                Action::Test => {
                    let mut going = std::mem::take(&mut frame.going);
                    frame.left = vectorized!(end_where(frame.get(inputs[0]), &mut going));
                    frame.going = going;
                }
                Action::Other(expr, member) => self.other(expr, *member, operation, frame),
                _ => in_width!(outputs[0], compute(operation, frame, self.rows)),
            }
        }
        Ok(())
    }

    pub fn require(
        &mut self,
        Label { what, place }: &Label,
        values: Register,
        frame: &mut Frame,
        within: Option<&Loop>,
    ) -> Result<()> {
        // A sample that was stopped has yet to get its values, so one that is no number is no fault.
        let failed = in_width!(values, failures(frame, values));
        let mut rows = failed.into_iter().map(|position| frame.row(position));
        let Some(row) = rows.find(|row| !self.notes.capped.contains(row)) else { return Ok(()) };
        let step = within.map_or(0, |own| self.steps[own.depth]);
        let at = if step > 0 { format!(", at step {step}") } else { String::new() };
        Err(not_a_number(what, place, &format!("in sample {}{at}", self.rows.block.sample(row))))
    }

    fn other(&mut self, expr: &Expr, member: usize, operation: &Operation, frame: &mut Frame) {
        let Operation { inputs, outputs, .. } = operation;
        if let Node::Draw(site, draw) = expr.node() {
            let day = if site.daily { self.rows.day } else { 0 };
            let steps = (0..MOST_NESTING).filter(|&depth| site.loops.has(depth));
            // The innermost step is the round, and each of the others makes another decision.
            let (decision, round) = steps.fold((site.decision, day), |(decision, outer), depth| {
                (if outer > 0 { decision.nth(outer as usize) } else { decision }, self.steps[depth])
            });
            let keys = (self.rows.block.member(member), decision, round);
            return self.roller.roll(expr, draw, keys, operation, frame);
        }
        frame.write(outputs[0], |frame, out: &mut [f64]| match expr.node() {
            Node::Day => out.fill(self.rows.day.into()),
            Node::Has(column, members) => {
                for (out, set) in out.iter_mut().zip(self.rows.sets(*column, member)) {
                    let common = set.iter().zip(members).fold(0, |any, (a, b)| any | a & b);
                    *out = f64::from(common != 0);
                }
            }
            Node::Size(column) => {
                for (out, set) in out.iter_mut().zip(self.rows.sets(*column, member)) {
                    *out = set.iter().map(|word| word.count_ones()).sum::<u32>().into();
                }
            }
            Node::OneOf(listed) => find(frame.get(inputs[0]), listed, |_| 1.0, 0.0, out),
            Node::Position(listed) => {
                find(frame.get(inputs[0]), listed, |at| at as f64, listed.len() as f64, out)
            }
            Node::Interpolate(curve) => curve.apply(frame.get(inputs[0]), out),
            &Node::Length(most) => update_with(out, frame.get(inputs[0]), move |_, size: f64| {
                if (0.0..=most as f64).contains(&size) { size } else { f64::NAN }
            }),
            _ => unreachable!("every other node has an action of its own"),
        });
    }
}

fn compute<F: Width>(
    Operation { action, inputs, outputs }: &Operation,
    frame: &mut Frame,
    rows: &Rows,
) {
    frame.write(outputs[0], |frame, out: &mut [F]| {
        let input = |index: usize| frame.get::<F>(inputs[index]);
        match action {
            Action::Fill(value) => {
                let value = F::of(*value);
                update(out, move |_| value)
            }
            Action::Load(column, member) => match rows.column(*column, *member) {
                Values::Whole(values) => {
                    update_with(out, values, |_, value| F::of(f64::from(value)))
                }
                Values::Real(values) => convert(values, out),
                _ => unreachable!("the columns that are read are filled, and a set is no value"),
            },
            Action::Copy if inputs[0].is_narrow => convert(frame.get::<f32>(inputs[0]), out),
            Action::Copy => convert(frame.get::<f64>(inputs[0]), out),
            Action::Unary(operator) => operator.apply(input(0), out),
            Action::Binary(operator) => operator.apply(input(0), Operand::Rows(input(1)), out),
            Action::By(operator, right) => {
                operator.apply(input(0), Operand::Constant(F::of(*right)), out)
            }
            Action::Choose => {
                vectorized!(blend(out, [0, 1, 2].map(input), |index, first, second| {
                    let unless_first = select_unpredictable(index == F::one(), second, F::nan());
                    select_unpredictable(index == F::zero(), first, unless_first)
                }))
            }
            Action::Blend(at) => {
                let at = F::of(*at);
                vectorized!(blend(out, [0, 1, 2].map(input), move |index, so_far, option| {
                    select_unpredictable(index == at, option, so_far)
                }))
            }
            Action::LookUp(options) => {
                for (out, &index) in out.iter_mut().zip(input(0)) {
                    let index = f64::of(index);
                    let is_listed = (0.0..options.len() as f64).contains(&index);
                    *out = F::of(if is_listed {
                        options[nearest_i32(index) as usize]
                    } else {
                        f64::NAN
                    });
                }
            }
            _ => unreachable!("it has no single output"),
        }
    })
}

pub(super) fn convert<From: Width, To: Width>(from: &[From], to: &mut [To]) {
    update_with(to, from, |_, value| To::of(value));
}

#[inline(always)]
fn blend<F: Width>(out: &mut [F], [index, a, b]: [&[F]; 3], f: impl Fn(F, F, F) -> F) {
    for (((out, &index), &a), &b) in out.iter_mut().zip(index).zip(a).zip(b) {
        *out = f(index, a, b);
    }
}

/// Gives each of `values` the `code` of its place in `listed`, or else `absent`.
fn find(values: &[f64], listed: &[f64], code: fn(usize) -> f64, absent: f64, out: &mut [f64]) {
    update_with(out, values, move |_, x| if x.is_nan() { x } else { absent });
    for (at, &value) in listed.iter().enumerate() {
        let code = code(at);
        update_with(out, values, move |so_far, x| if x == value { code } else { so_far });
    }
}

fn store<F: Width>(frame: &Frame, register: Register, out: &mut [f64]) {
    convert(frame.get::<F>(register), out);
}

/// A row that has finished keeps the value that it ended with.
fn advance<F: Width>(frame: &mut Frame, next: Register, variable: Register) {
    frame.write(variable, |frame, values: &mut [F]| {
        update_with_two(values, frame.get(next), &frame.going, |old, new, going| {
            select_unpredictable(going == 1.0, new, old)
        })
    });
}

/// Ends the rows in which a condition is not false, and counts those that go on.
#[inline(always)]
fn end_where(ends: &[f32], going: &mut [f32]) -> usize {
    let mut left = 0_u32;
    for (going, &ends) in going.iter_mut().zip(ends) {
        let goes_on = (*going == 1.0) & (ends == 0.0);
        *going = if goes_on { 1.0 } else { 0.0 };
        left += u32::from(goes_on);
    }
    left as usize
}

/// The positions that are still going, and whose value is no number.
fn failures<F: Width>(frame: &Frame, register: Register) -> Vec<usize> {
    let each = frame.get::<F>(register).iter().zip(&frame.going);
    let is_fine = |(value, going): (&F, &f32)| value.is_finite() | (*going == 0.0);
    if vectorized!(each.clone().fold(true, |all, row| all & is_fine(row))) {
        return Vec::new();
    }
    each.enumerate().filter(|(_, row)| !is_fine(*row)).map(|(position, _)| position).collect()
}
