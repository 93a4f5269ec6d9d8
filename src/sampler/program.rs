//! Filling blocks: first the model's columns, then the scenario's own.

use std::ops::Range;

use crate::block::{BLOCK, Block, ColumnId, Columns, Type, Values};
use crate::error::Result;
use crate::expr::{Evaluator, Expr, Rows};
use crate::games::{Generator, Model};
use crate::random::BlockId;
use crate::source::Located;

/// Everything that decides what sample `i` is.
pub struct Program {
    pub model: Box<dyn Model>,
    pub columns: Columns,
    pub derived: Vec<Derived>,
    pub seed: u64,
}

pub struct Derived {
    pub column: ColumnId,
    pub expr: Located<Expr>,
}

/// The index of each block that holds any of `samples`, with the rows that do.
pub fn blocks(samples: Range<u64>) -> impl Iterator<Item = (u64, Range<usize>)> {
    const SIZE: u64 = BLOCK as u64;
    (samples.start / SIZE..samples.end.div_ceil(SIZE)).map(move |index| {
        let row = |sample: u64| sample.saturating_sub(index * SIZE).min(SIZE) as usize;
        (index, row(samples.start)..row(samples.end))
    })
}

/// One thread's block and working memory.
pub struct Worker<'a> {
    program: &'a Program,
    generator: Box<dyn Generator + 'a>,
    id: BlockId,
    pub block: Block,
    evaluator: Evaluator,
}

impl<'a> Worker<'a> {
    pub fn new(program: &'a Program, wanted: &[bool]) -> Self {
        let mut wanted = wanted.to_vec();
        let mut columns = vec![Values::Unwanted; wanted.len()];
        for Derived { column, expr } in program.derived.iter().rev() {
            if std::mem::take(&mut wanted[column.0]) {
                expr.mark_columns(&mut wanted);
                columns[column.0] = Values::zeroed(&Type::Real);
            }
        }
        for (id, column) in program.columns.iter().filter(|(id, _)| wanted[id.0]) {
            columns[id.0] = Values::zeroed(&column.ty);
        }
        Self {
            program,
            generator: program.model.generator(),
            id: BlockId::default(),
            block: Block { columns, ..Block::default() },
            evaluator: Evaluator::default(),
        }
    }

    /// Fills the block at `index`, of which only `rows` count.
    pub fn fill(&mut self, index: u64, rows: &Range<usize>) -> Result<()> {
        self.id = BlockId { seed: self.program.seed, index };
        self.block.failed.clear();
        self.block.capped.clear();
        self.generator.fill(self.id, &mut self.block)?;
        self.block.failed.retain(|row| rows.contains(row));
        self.block.capped.retain(|row| rows.contains(row));

        for Derived { column, expr } in &self.program.derived {
            if let Values::Real(mut values) = std::mem::take(&mut self.block.columns[column.0]) {
                self.evaluate(expr, &mut values);
                let what = format_args!("the column `{}`", self.program.columns[*column].name);
                self.rows().require_numbers(&what, &expr.place, &values, rows)?;
                self.block.columns[column.0] = Values::Real(values);
            }
        }
        Ok(())
    }

    /// Computes an expression for the block. A row that failed gets zero, whatever it holds.
    pub fn evaluate(&mut self, expr: &Expr, out: &mut [f64]) {
        let rows = Rows { block: self.id, columns: &self.block.columns, day: 0 };
        self.evaluator.evaluate(expr, &rows, out);
        self.block.failed.iter().for_each(|&row| out[row] = 0.0);
    }

    pub fn rows(&self) -> Rows<'_> {
        Rows { block: self.id, columns: &self.block.columns, day: 0 }
    }
}
