//! Filling blocks: first the model's columns, then the scenario's own.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::Query;
use super::prospects::{Fate, Prospects};
use crate::base::block::{BLOCK, Block, Buffer, Column, ColumnId, Columns, Story, Type, Values};
use crate::base::error::Result;
use crate::base::memory;
use crate::base::number::count;
use crate::expr::{Bundle, Evaluator, Expr, Filler, Formula, Graph, Loop, Rows};
use crate::model::{Generator, Model};
use crate::random::BlockId;

/// Everything that decides what sample `i` is.
pub struct Program {
    /// The model, unless it has been dropped to save memory, as in a long sweep until its turn.
    pub model: Option<Box<dyn Model>>,
    pub columns: Arc<Columns>,
    pub derived: Vec<Formula>,
    pub prospects: Prospects,
    pub seed: u64,
    /// Whether its outcomes are enumerated in place of sampled.
    pub is_exact: bool,
}

impl Program {
    pub fn model(&self) -> &dyn Model {
        self.model.as_deref().expect("a model is brought back before it is sampled")
    }

    /// All of its loops, with those that stand in others.
    pub fn loops(&self) -> Vec<Arc<Loop>> {
        let formulas = self.model().formulas().iter().chain(&self.derived);
        let graph = Graph::of(formulas.map(|formula| &*formula.expr));
        let mut loops: Vec<_> = graph.nodes.iter().filter_map(Expr::as_loop).cloned().collect();
        let mut done = 0;
        while let Some(outer) = loops.get(done).cloned() {
            loops.extend(outer.inner().cloned());
            done += 1;
        }
        loops
    }

    /// The names of the derived columns that have a loop which can stop a sample, among those that
    /// `queries` rest on. With no queries given, among all.
    pub fn stoppable_columns(&self, queries: Option<&[Query]>) -> Vec<String> {
        let mut wanted = vec![queries.is_none(); self.columns.len()];
        queries.into_iter().flatten().for_each(|query| query.mark_columns(&mut wanted));
        let can_stop = |own: &Expr| own.as_loop().is_some_and(|own| own.can_be_stopped());
        let looping = Formula::needed(&self.derived, &mut wanted)
            .into_iter()
            .filter(|own| own.expr.any(can_stop));
        looping.map(|own| self.columns[own.column].name.clone()).collect()
    }

    /// For each column, whether any of these queries reads it.
    pub(super) fn columns_read_by<'a>(
        &self,
        queries: impl Iterator<Item = &'a Query>,
    ) -> Vec<bool> {
        let mut wanted = vec![false; self.columns.len()];
        queries.for_each(|query| query.mark_columns(&mut wanted));
        wanted
    }

    /// For each column, whether the model fills it, and whether it is derived, for those in `wanted`.
    fn filled(&self, wanted: &[bool]) -> (Vec<bool>, Vec<bool>) {
        let mut by_model = wanted.to_vec();
        let mut derived = vec![false; wanted.len()];
        for Formula { column, expr, .. } in self.derived.iter().rev() {
            if std::mem::take(&mut by_model[column.0]) {
                expr.mark_columns(&mut by_model);
                derived[column.0] = true;
            }
        }
        (by_model, derived)
    }

    /// Fails unless there is room for this many workers' blocks.
    pub(super) fn require_room(&self, wanted: &[bool], workers: usize) -> Result<()> {
        let (by_model, derived) = self.filled(wanted);
        let columns = by_model.iter().chain(&derived).filter(|is_filled| **is_filled).count();
        let members = self.columns.group.unwrap_or(1);
        let factors = [workers, members, columns, BLOCK, size_of::<f64>()];
        let bytes = factors.into_iter().map(|factor| factor as u64).product();
        memory::require(bytes, || {
            format!("{} columns for each of a group's {members} members", count(columns as u64))
        })
        .map_err(|error| error.help("take a smaller `group`, fewer columns or fewer --threads"))
    }

    /// Draws one sample again, with every column and its story. Gives its row, and each member's block.
    pub fn replay(&self, sample: u64) -> Result<(usize, Vec<Block>)> {
        let wanted = vec![true; self.columns.len()];
        self.require_room(&wanted, 1)?;
        let mut worker = Worker::telling(self, &wanted, true);
        let index = sample / BLOCK as u64;
        let row = (sample % BLOCK as u64) as usize;
        for block in worker.others.iter_mut().chain([&mut worker.block]) {
            block.story = Some(Story { row, lines: Vec::new() });
        }
        worker.fill(index, &(row..row + 1))?;
        Ok((row, [worker.block].into_iter().chain(worker.others).collect()))
    }
}

/// The index of each block that holds any of `samples`, with the rows that do.
pub fn blocks(samples: Range<u64>) -> impl Iterator<Item = (u64, Range<usize>)> {
    const SIZE: u64 = BLOCK as u64;
    (samples.start / SIZE..samples.end.div_ceil(SIZE)).map(move |index| {
        let row = |sample: u64| sample.saturating_sub(index * SIZE).min(SIZE) as usize;
        (index, row(samples.start)..row(samples.end))
    })
}

fn rows_of<'a>(id: BlockId, block: &'a Block, others: &'a [Block]) -> Rows<'a> {
    Rows { block: id, columns: &block.columns, day: 0, others, shared: &block.columns }
}

/// One thread's block and working memory.
pub struct Worker<'a> {
    pub program: &'a Program,
    generator: Box<dyn Generator + 'a>,
    id: BlockId,
    /// In a group this is the first member's block, which also has the columns of the whole group.
    pub block: Block,
    others: Vec<Block>,
    evaluator: Evaluator,
    /// The runs of derived columns that are each member's, or else the whole group's.
    fillers: Vec<(bool, Filler<'a>)>,
    /// Expressions that are computed along with every block, and their values.
    bundle: Option<&'a Bundle>,
    bundled: Vec<Buffer<f64>>,
}

impl<'a> Worker<'a> {
    pub fn new(program: &'a Program, wanted: &[bool]) -> Self {
        Self::telling(program, wanted, false)
    }

    pub fn with(self, bundle: &'a Bundle) -> Self {
        Self { bundle: Some(bundle), ..self }
    }

    /// If it `tells`, loops add to the story of a sample.
    fn telling(program: &'a Program, wanted: &[bool], tells: bool) -> Self {
        let (by_model, derived) = program.filled(wanted);
        let formulas = program.derived.iter().filter(|formula| derived[formula.column.0]);
        let runs = formulas.chunk_by(|formula| program.columns[formula.column].is_of_group);
        let fillers = runs
            .into_iter()
            .map(|(is_of_group, run)| (is_of_group, Filler::new(run.collect(), None, tells)));
        let empty = |(id, column): (ColumnId, &Column)| match (by_model[id.0], derived[id.0]) {
            (true, _) => Values::zeroed(&column.ty),
            (_, true) => Values::zeroed(&Type::Real),
            _ => Values::Unwanted,
        };
        let columns: Vec<Values> = program.columns.iter().map(empty).collect();
        let own = |(id, column): (ColumnId, &Column)| {
            if column.is_of_group { Values::Unwanted } else { columns[id.0].clone() }
        };
        let other =
            |_| Block { columns: program.columns.iter().map(own).collect(), ..Block::default() };
        Self {
            program,
            generator: program.model().generator(),
            id: BlockId::default(),
            others: (1..program.columns.group.unwrap_or(1)).map(other).collect(),
            block: Block { columns, ..Block::default() },
            evaluator: Evaluator::default(),
            fillers: fillers.collect(),
            bundle: None,
            bundled: Vec::new(),
        }
    }

    /// Fills the block at `index`, of which only `rows` count.
    pub fn fill(&mut self, index: u64, rows: &Range<usize>) -> Result<()> {
        self.id = BlockId { seed: self.program.seed, index };
        self.block.failed.clear();
        self.block.capped.clear();
        for block in [&mut self.block].into_iter().chain(&mut self.others) {
            block.spare_rows = BLOCK - rows.end;
        }
        match self.program.columns.group {
            Some(_) => self.fill_members()?,
            None => self.generator.fill(self.id, &mut self.block)?,
        }
        for (is_of_group, filler) in &self.fillers {
            if *is_of_group {
                filler.fill(
                    &mut self.evaluator,
                    (self.id, &mut self.block),
                    (&self.others, &[]),
                    rows,
                )?;
                continue;
            }
            filler.fill(&mut self.evaluator, (self.id, &mut self.block), (&[], &[]), rows)?;
            for (member, own) in (1..).zip(&mut self.others) {
                // The first member's block has the lists of the whole group.
                let swap = |own: &mut Block, first: &mut Block| {
                    std::mem::swap(&mut own.failed, &mut first.failed);
                    std::mem::swap(&mut own.capped, &mut first.capped);
                };
                swap(own, &mut self.block);
                let member = (self.id.member(member), &mut *own);
                let filled =
                    filler.fill(&mut self.evaluator, member, (&[], &self.block.columns), rows);
                swap(own, &mut self.block);
                filled?;
            }
        }
        self.block.failed.retain(|row| rows.contains(row));
        self.block.capped.retain(|row| rows.contains(row));
        if let Some(bundle) = self.bundle {
            let rows = rows_of(self.id, &self.block, &self.others);
            bundle.compute(&mut self.evaluator, &rows, &mut self.bundled);
        }
        Ok(())
    }

    /// A group fails, or is capped, if any of its members does.
    fn fill_members(&mut self) -> Result<()> {
        let mut members: Vec<&mut Block> =
            [&mut self.block].into_iter().chain(&mut self.others).collect();
        self.generator.fill_group(self.id, &mut members)?;
        for other in &mut self.others {
            self.block.failed.append(&mut other.failed);
            self.block.capped.append(&mut other.capped);
        }
        for rows in [&mut self.block.failed, &mut self.block.capped] {
            rows.sort_unstable();
            rows.dedup();
        }
        Ok(())
    }

    /// Computes an expression for the block. A row that failed gets zero, whatever it holds, and one
    /// that was stopped gets the value that it was sure to come to, if there is one.
    pub fn evaluate(&mut self, expr: &Expr, out: &mut [f64]) {
        match self.bundle.and_then(|bundle| bundle.position(expr)) {
            Some(position) => out.copy_from_slice(&self.bundled[position]),
            None => {
                self.evaluator.evaluate(expr, &rows_of(self.id, &self.block, &self.others), out)
            }
        }
        self.block.excuse(out, expr.bounds.clamp(0.0));
        if !self.block.capped.is_empty()
            && let Fate::Becomes(value) = self.program.prospects.fate(expr)
        {
            self.block.capped.iter().for_each(|&row| out[row] = value);
        }
    }

    pub fn rows(&self) -> Rows<'_> {
        Rows { block: self.id, ..Rows::default() }
    }

    /// The first `samples` samples as blocks with a row for each member, and the rows that each has.
    pub fn member_rows(&self, samples: usize) -> Vec<(Block, usize)> {
        let members = self.others.len() + 1;
        let part = |(index, rows): (u64, Range<usize>)| {
            let source = |row: usize| {
                ((index as usize * BLOCK + row) / members, (index as usize * BLOCK + row) % members)
            };
            let mut block = self.block.clone();
            for (column, values) in block.columns.iter_mut().enumerate().filter(|_| members > 1) {
                for (row, (sample, member)) in rows.clone().map(source).enumerate() {
                    let own =
                        member.checked_sub(1).map(|other| &self.others[other].columns[column]);
                    let own = own.filter(|own| !matches!(own, Values::Unwanted));
                    values.copy_row(row, own.unwrap_or(&self.block.columns[column]), sample);
                }
            }
            let among =
                |all: &[usize]| rows.clone().filter(|&row| all.contains(&source(row).0)).collect();
            block.failed = among(&self.block.failed);
            block.capped = among(&self.block.capped);
            (block, rows.end)
        };
        blocks(0..(samples * members) as u64).map(part).collect()
    }
}
