//! Filling a block's columns from their formulas, with one routine for all of them.

use std::ops::Range;

use super::routine::Routine;
use super::{Evaluator, Notes, Rows};
use crate::base::block::{BLOCK, Block, Buffer, Values};
use crate::base::error::Result;
use crate::expr::recipe::Formula;
use crate::expr::tree::Expr;
use crate::random::BlockId;

pub struct Filler<'a> {
    formulas: Vec<&'a Formula>,
    routine: Routine,
}

impl<'a> Filler<'a> {
    /// `always` is a loop that is run even if no formula reads it. If it `tells`, loops add to the
    /// story of a sample.
    pub fn new(formulas: Vec<&'a Formula>, always: Option<&Expr>, tells: bool) -> Self {
        Self { routine: Routine::of_formulas(&formulas, always, tells), formulas }
    }

    /// Fills the formulas' columns of a block, of which only `counted` count, and adds the rows that a
    /// cap stops to its list. `others` and `shared` are as in [`Rows`], but for the first member
    /// nothing is shared, since its own columns are all there are.
    pub fn fill(
        &self,
        evaluator: &mut Evaluator,
        (id, block): (BlockId, &mut Block),
        (others, shared): (&[Block], &[Values]),
        counted: &Range<usize>,
    ) -> Result<()> {
        // A whole number here may be too large for 32 bits, so all are held as floats.
        let buffer = |formula: &&Formula| match std::mem::take(&mut block.columns[formula.column.0])
        {
            Values::Real(values) => values,
            _ => Buffer::default(),
        };
        let mut results: Vec<Buffer<f64>> = self.formulas.iter().map(buffer).collect();
        let shared = if shared.is_empty() { &block.columns } else { shared };
        let rows = Rows { block: id, columns: &block.columns, day: 0, others, shared };
        let (capped, story) = (std::mem::take(&mut block.capped), block.story.take());
        let mut notes = Notes { failed: &block.failed, capped, story };
        let mut outs: Vec<&mut [f64]> = results.iter_mut().map(|own| &mut own[..]).collect();
        let ran = evaluator.machine.run(&self.routine, &rows, BLOCK, &mut outs, &mut notes);
        (block.capped, block.story) = (notes.capped, notes.story);
        block.capped.sort_unstable();
        block.capped.dedup();

        let rows = Rows { block: id, ..Rows::default() };
        let mut checked = ran;
        for (Formula { column, what, expr }, mut values) in self.formulas.iter().zip(results) {
            block.excuse(&mut values, expr.bounds.clamp(0.0));
            if expr.may_fail() {
                checked = checked
                    .and_then(|()| rows.require_numbers(what, &expr.place, &values, counted));
            }
            block.columns[column.0] = Values::Real(values);
        }
        checked
    }
}
