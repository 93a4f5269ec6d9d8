//! Running a recipe on a block: every row takes each step, and those that have finished ignore it.

use crate::base::block::{BLOCK, Block, Buffer, ColumnId, Story, Type, Values};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::number::rounded;
use crate::base::simd::{update, update_with, update_with_two, vectorized};
use crate::expr::{Evaluator, Formula, Recipe, Repeat, Rows, not_a_number};
use crate::model::{Generator, Model};
use crate::random::BlockId;

pub struct Custom {
    pub recipe: Recipe,
    /// The bounds of a sample that the loop's cap stops, if it can stop any.
    pub at_cap: Option<Vec<Bounds>>,
}

impl Model for Custom {
    fn generator(&self) -> Box<dyn Generator + '_> {
        let Recipe { formulas, repeat } = &self.recipe;
        let columns = formulas.len() + repeat.as_ref().map_or(0, |repeat| repeat.start.len());
        Box::new(Runner {
            recipe: &self.recipe,
            evaluator: Evaluator::default(),
            columns: vec![Values::zeroed(&Type::Real); columns],
            result: Buffer::default(),
            is_going: Buffer::default(),
            story: None,
        })
    }

    fn recipe(&self) -> Option<Recipe> {
        Some(self.recipe.clone())
    }

    fn may_fail(&self) -> bool {
        false
    }

    fn if_continued(&self) -> Vec<(ColumnId, Bounds)> {
        match (&self.recipe.repeat, &self.at_cap) {
            (Some(repeat), Some(at_cap)) => repeat.if_continued(at_cap, f64::INFINITY),
            _ => Vec::new(),
        }
    }
}

struct Runner<'a> {
    recipe: &'a Recipe,
    evaluator: Evaluator,
    columns: Vec<Values>,
    result: Buffer<f64>,
    /// One for a row that has not finished, and otherwise zero.
    is_going: Buffer<f64>,
    story: Option<Story>,
}

impl Generator for Runner<'_> {
    fn fill(&mut self, id: BlockId, block: &mut Block) -> Result<()> {
        let Recipe { formulas, repeat } = self.recipe;
        let shown = formulas.len() + repeat.as_ref().map_or(0, |repeat| repeat.shown);
        let is_wanted =
            |index: usize| index < shown && !matches!(block.columns[index], Values::Unwanted);
        let mut needed: Vec<bool> = (0..self.columns.len()).map(is_wanted).collect();
        // The loop always runs, since which rows are capped must not depend on what is asked.
        if let Some(repeat) = repeat {
            repeat.complete(&mut needed);
        }
        for formula in formulas.iter().rev() {
            if needed[formula.column.0] {
                formula.expr.mark_columns(&mut needed);
            }
        }

        self.story = block.story.take();
        update(&mut self.is_going, |_| 1.0);
        let starts = formulas.iter().chain(repeat.iter().flat_map(|repeat| &repeat.start));
        starts
            .filter(|formula| needed[formula.column.0])
            .try_for_each(|formula| self.assign(formula, id, 0))?;
        if let Some(repeat) = repeat {
            self.run_loop(repeat, &needed, id)?;
            block.capped.extend((0..BLOCK).filter(|&row| self.is_going[row] == 1.0));
        }
        block.story = self.story.take();
        for (out, own) in block.columns[..shown].iter_mut().zip(&mut self.columns) {
            match out {
                Values::Unwanted => {}
                Values::Real(_) => std::mem::swap(out, own),
                // A whole number here may be too large for 32 bits.
                _ => *out = own.clone(),
            }
        }
        Ok(())
    }
}

impl Runner<'_> {
    fn run_loop(&mut self, repeat: &Repeat, needed: &[bool], id: BlockId) -> Result<()> {
        for step in u32::from(!repeat.may_skip)..=repeat.cap {
            for formula in repeat.step.iter().filter(|formula| step > 0 && needed[formula.column.0])
            {
                self.assign(formula, id, step)?;
            }
            self.tell(if step > 0 { &repeat.step[1..] } else { &[] }, needed, step);
            self.compute(&repeat.until, id, step)?;
            update_with(
                &mut self.is_going,
                &self.result,
                |going, ends| if ends == 1.0 { 0.0 } else { going },
            );
            let going = &self.is_going;
            if !vectorized!(going.iter().fold(false, |any, going| any | (*going == 1.0))) {
                break;
            }
        }
        Ok(())
    }

    /// Notes what a step left, for the row that is being explained.
    fn tell(&mut self, formulas: &[Formula], needed: &[bool], step: u32) {
        let Some(Story { row, lines }) =
            self.story.as_mut().filter(|story| self.is_going[story.row] == 1.0)
        else {
            return;
        };
        let describe = |Formula { column, what, expr }: &Formula| {
            let value = match self.columns[column.0].json(&expr.ty, *row) {
                serde_json::Value::String(name) => name,
                other => other.as_f64().map_or(other.to_string(), rounded),
            };
            format!("{} = {value}", what.trim_matches('`'))
        };
        let values: Vec<String> =
            formulas.iter().filter(|formula| needed[formula.column.0]).map(describe).collect();
        if !values.is_empty() {
            lines.push(format!("Step {step}: {}.", values.join(", ")));
        }
    }

    fn assign(&mut self, formula: &Formula, id: BlockId, step: u32) -> Result<()> {
        self.compute(formula, id, step)?;
        if let Values::Real(values) = &mut self.columns[formula.column.0] {
            update_with_two(values, &self.result, &self.is_going, |old, new, going| {
                if going == 1.0 { new } else { old }
            });
        }
        Ok(())
    }

    /// Leaves the formula's values in `result`. A row that has finished need not be a number.
    fn compute(
        &mut self,
        Formula { what, expr, .. }: &Formula,
        block: BlockId,
        step: u32,
    ) -> Result<()> {
        let rows = Rows { block, columns: &self.columns, day: step, ..Rows::default() };
        self.evaluator.evaluate(expr, &rows, &mut self.result);
        let is_fine = |(value, going): (&f64, &f64)| value.is_finite() | (*going == 0.0);
        let each = self.result.iter().zip(self.is_going.iter());
        if vectorized!(each.clone().fold(true, |all, row| all & is_fine(row))) {
            return Ok(());
        }
        let sample = block.sample(each.take_while(|row| is_fine(*row)).count());
        let at = if step > 0 { format!(", at step {step}") } else { String::new() };
        Err(not_a_number(what, &expr.place, &format!("in sample {sample}{at}")))
    }
}
