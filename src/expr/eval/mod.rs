//! Computing expressions for a block of rows, one operation at a time.

mod bundle;
mod compile;
mod draws;
mod filler;
mod frame;
mod repeat;
mod routine;
mod run;

use std::collections::HashMap;
use std::fmt::Display;
use std::ops::Range;

pub use bundle::Bundle;
pub(super) use draws::MOST_TRIALS;
pub use filler::Filler;

use super::repeat::MOST_NESTING;
use super::tree::{Draw, Expr, Id, Node};
use crate::base::block::{Block, Buffer, ColumnId, Story, Values};
use crate::base::error::{Error, Result};
use crate::base::simd::{update, update_with, vectorized};
use crate::base::source::Place;
use crate::random::{BlockId, Rolls};
use draws::Roller;
use frame::Frame;
use routine::Routine;
use run::Run;

/// The rows that an expression is computed for.
#[derive(Clone, Copy, Default)]
pub struct Rows<'a> {
    pub block: BlockId,
    pub columns: &'a [Values],
    /// The simulated day, from 1, or 0 outside a day-by-day run.
    pub day: u32,
    /// In a group, the members after the first. The first member's columns are `columns`.
    pub others: &'a [Block],
    /// In a group, the first member's columns, which include those of the whole group.
    pub shared: &'a [Values],
}

/// Some days in a row.
#[derive(Clone, Copy)]
pub struct Days {
    pub first: u32,
    pub count: u16,
}

impl Days {
    pub fn each(self) -> Range<u32> {
        self.first..self.first + u32::from(self.count)
    }
}

/// The error for a value that came out as NaN or infinite.
pub fn not_a_number(what: &dyn Display, place: &Place, when: &str) -> Error {
    place
        .error(format!("{what} is not a number {when}"))
        .help(
            "look for a division by zero, a result too large to hold, a `mod` or `int` \
             of a number over 9e15, a `lookup` or a list with no such entry, or a draw with \
             impossible arguments, such as `chance(2)` or weights that are negative or \
             all zero",
        )
        .help("`if(x != 0, 1 / x, 0)` ignores the branch that it does not take")
}

impl Rows<'_> {
    /// A column of one member, where the first is the one whose rows these are.
    fn column(&self, column: ColumnId, member: usize) -> &Values {
        let own = member.checked_sub(1).map_or(self.columns, |other| &self.others[other].columns);
        match &own[column.0] {
            Values::Unwanted => &self.shared[column.0],
            own => own,
        }
    }

    fn sets(&self, column: ColumnId, member: usize) -> impl Iterator<Item = &[u64]> {
        let Values::Set { words, bits } = self.column(column, member) else {
            unreachable!("it was checked to be a set");
        };
        bits.chunks_exact(*words)
    }

    pub(super) fn describe(&self, row: usize) -> String {
        let day = if self.day > 0 { format!(", on day {}", self.day) } else { String::new() };
        format!("in sample {}{day}", self.block.sample(row))
    }

    /// Fails on the first of `rows` whose value is not a finite number.
    pub fn require_numbers(
        &self,
        what: &dyn Display,
        place: &Place,
        values: &[f64],
        rows: &Range<usize>,
    ) -> Result<()> {
        let values = &values[rows.clone()];
        if vectorized!(values.iter().fold(true, |all, value| all & value.is_finite())) {
            return Ok(());
        }
        let good = values.iter().take_while(|value| value.is_finite()).count();
        Err(not_a_number(what, place, &self.describe(rows.start + good)))
    }
}

/// What loops need to know of a block's rows, and what they add to that.
#[derive(Default)]
struct Notes<'a> {
    /// Rows whose values mean nothing, and in which no loop runs.
    failed: &'a [usize],
    /// Rows that a cap has stopped. One may be listed twice.
    capped: Vec<usize>,
    story: Option<Story>,
}

/// Working memory for evaluating expressions, kept from block to block.
#[derive(Default)]
pub struct Evaluator {
    /// Each expression is kept with its routine, so that no other can take its identity.
    routines: HashMap<Id, (Expr, Routine)>,
    machine: Machine,
    rolls: Box<Rolls>,
}

#[derive(Default)]
struct Machine {
    /// The frame of the outermost expressions, and one for each depth of loop.
    frames: [Frame; MOST_NESTING + 1],
    roller: Roller,
}

impl Evaluator {
    /// Computes the first `out.len()` rows of an expression that has no loop. A row that cannot be
    /// computed becomes NaN.
    pub fn evaluate(&mut self, expr: &Expr, rows: &Rows, out: &mut [f64]) {
        // A leaf is written straight to `out`, since copying it from a register would cost as much again.
        match expr.node() {
            Node::Draw(site, Draw::Table(table)) => {
                let key = rows.block.key(site.decision, if site.daily { rows.day } else { 0 });
                table.pick_all(self.rolls.redraw(key), out)
            }
            Node::Constant(constant) => {
                let value = constant.value;
                update(out, move |_| value)
            }
            Node::Column(column) if let Values::Whole(values) = rows.column(*column, 0) => {
                update_with(out, values, |_, value| value.into())
            }
            Node::Column(column) if let Values::Real(values) = rows.column(*column, 0) => {
                update_with(out, values, |_, value| value)
            }
            _ => {
                let compiled = || (expr.clone(), Routine::of([expr]));
                let (_, routine) = self.routines.entry(expr.id()).or_insert_with(compiled);
                let len = out.len();
                let ran = self.machine.run(routine, rows, len, &mut [out], &mut Notes::default());
                ran.expect("only a loop fails");
            }
        }
    }

    /// Each row's sum of a daily pick over some days, if that is quicker than each day on its own.
    pub(super) fn sum_of_picks(
        &mut self,
        expr: &Expr,
        block: BlockId,
        days: Days,
    ) -> Option<Buffer<i32>> {
        match expr.node() {
            Node::Draw(site, Draw::Table(table)) if site.daily => {
                let keys = days.each().map(|day| block.key(site.decision, day));
                table.sum_of_picks(keys, &mut self.rolls)
            }
            _ => None,
        }
    }
}

impl Machine {
    fn run(
        &mut self,
        routine: &Routine,
        rows: &Rows,
        len: usize,
        results: &mut [&mut [f64]],
        notes: &mut Notes,
    ) -> Result<()> {
        let outermost = &mut self.frames[0];
        outermost.make_room(routine, len);
        if routine.has_loop {
            outermost.going.clear();
            outermost.going.resize(len, 1.0);
            notes.failed.iter().for_each(|&row| outermost.going[row] = 0.0);
        }
        let (roller, steps) = (&mut self.roller, [0; MOST_NESTING]);
        let mut run = Run { rows, results, notes, roller, steps, nested_steps: 0 };
        run.all(&routine.operations, &mut self.frames, None)
    }
}
