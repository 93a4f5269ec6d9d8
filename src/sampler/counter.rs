//! Reducing blocks of samples to counts.

use std::ops::Range;

use super::counts::{Tallies, Tally};
use super::histogram::Histogram;
use super::joint::Joint;
use super::moments::Moments;
use super::program::Worker;
use super::prospects::Fate;
use super::query::Query;
use super::witness::Witnesses;
use crate::base::block::{Buffer, Type, Values, for_each_member};
use crate::base::error::Result;
use crate::base::simd::{nearest_i32, update, update_with, vectorized};
use crate::base::source::Located;
use crate::expr::Expr;

/// Counts of values that are all known beforehand.
struct Grid {
    first: i32,
    cells: usize,
    /// One more group than the query has takes the rows that are left out. Each cell has four
    /// counters, used in turn, so that a run of equal values does not wait on one of them.
    counts: Vec<[u32; 4]>,
}

enum Store {
    Values(Grid),
    /// The last cell of each group counts its rows.
    Members(Grid),
    Numbers(Histogram, Vec<Moments>),
}

/// What one query has counted row by row.
struct Count {
    store: Store,
    witnesses: Witnesses,
    /// As in [`Tally::stopped`].
    stopped: Vec<Moments>,
}

/// What a query needs of the present block.
#[derive(Clone, Copy)]
enum Need {
    Counting,
    /// A joint tally has counted it, and has met values that it may not be able to compute.
    Checking,
    Nothing,
}

/// Counts every query of one job over one chunk.
pub(super) struct Counter<'a, 'j> {
    queries: &'a [Query],
    joints: &'a mut [Joint<'j>],
    needs: Vec<Need>,
    /// `None` for a query whose joint tally has taken every block so far.
    counts: Vec<Option<Count>>,
    totals: Tallies,
}

#[derive(Default)]
pub(super) struct Scratch {
    pub values: Buffer<f64>,
    pub groups: Buffer<i32>,
    cells: Buffer<i32>,
    words: Buffer<u64>,
    by_group: Vec<Vec<f64>>,
}

impl<'a, 'j> Counter<'a, 'j> {
    pub fn new(queries: &'a [Query], joints: &'a mut [Joint<'j>]) -> Self {
        let needs = vec![Need::Counting; queries.len()];
        let counts = queries.iter().map(|_| None).collect();
        Self { queries, joints, needs, counts, totals: Tallies::default() }
    }

    pub fn add(
        &mut self,
        worker: &mut Worker,
        rows: &Range<usize>,
        scratch: &mut Scratch,
    ) -> Result<()> {
        self.totals.samples += rows.len() as u64;
        self.totals.failed += worker.block.failed.len() as u64;
        self.totals.capped += worker.block.capped.len() as u64;
        self.needs.fill(Need::Counting);
        // What becomes of a sample that was stopped differs from query to query.
        if worker.block.capped.is_empty() {
            self.add_jointly(worker, rows, scratch);
        } else {
            self.totals.first_capped.get_or_insert(worker.rows().block.index);
        }
        for ((query, count), need) in self.queries.iter().zip(&mut self.counts).zip(&self.needs) {
            match need {
                Need::Counting => {
                    let count = count.get_or_insert_with(|| Count::new(query));
                    let mut is_grouped = scratch.assign_groups(query, worker, rows)?;
                    scratch.set_aside_stopped(query, worker, &mut is_grouped, &mut count.stopped);
                    scratch.count(query, count, worker, rows, is_grouped)?;
                }
                Need::Checking => {
                    let is_grouped = scratch.assign_groups(query, worker, rows)?;
                    let left_out = is_grouped.then_some(query.groups() as i32);
                    scratch.evaluate(&query.of, left_out, worker, rows)?;
                }
                Need::Nothing => {}
            }
        }
        Ok(())
    }

    fn add_jointly(&mut self, worker: &mut Worker, rows: &Range<usize>, scratch: &mut Scratch) {
        for joint in &mut *self.joints {
            let has_news = joint.add(worker, rows, (&mut scratch.cells, &mut scratch.values));
            for (position, query) in &joint.layout.queries {
                let is_in_doubt = has_news && query.exprs().any(Expr::may_fail);
                self.needs[*position] = if is_in_doubt { Need::Checking } else { Need::Nothing };
            }
        }
    }

    pub fn finish(self) -> Tallies {
        let tally = |(query, count): (&Query, Option<Count>)| {
            count.map(|count| count.finish(query.groups())).unwrap_or_default()
        };
        Tallies { each: self.queries.iter().zip(self.counts).map(tally).collect(), ..self.totals }
    }
}

impl Count {
    fn new(query: &Query) -> Self {
        let grid = |cells: usize| Grid {
            first: Query::domain(&query.of).low as i32,
            cells,
            counts: vec![[0; 4]; (query.groups() + 1) * cells],
        };
        let store = match &query.of.ty {
            Type::Set(_) => Store::Members(grid(query.cells() + 1)),
            _ if query.is_laid_out() => Store::Values(grid(query.cells())),
            ty => {
                let histogram = Histogram::new(query.groups(), query.cells(), *ty == Type::Whole);
                Store::Numbers(histogram, vec![Moments::NONE; query.groups()])
            }
        };
        Self { store, witnesses: Witnesses::default(), stopped: Vec::new() }
    }

    fn finish(self, groups: usize) -> Tally {
        let Self { store, witnesses, stopped } = self;
        let (grid, is_set) = match store {
            Store::Values(grid) => (grid, false),
            Store::Members(grid) => (grid, true),
            Store::Numbers(histogram, moments) => {
                let sizes = moments.iter().map(|group| group.count).collect();
                return Tally { histogram, sizes, moments, witnesses, stopped };
            }
        };
        let mut counts = Vec::new();
        let mut sizes = Vec::new();
        for group in grid.counts.chunks(grid.cells).take(groups) {
            let start = counts.len();
            counts.extend(group.iter().map(|copies| u64::from(copies.iter().sum::<u32>())));
            sizes.push(if is_set {
                counts.pop().unwrap_or(0)
            } else {
                counts[start..].iter().sum()
            });
        }
        let histogram = Histogram::of_counts(groups, grid.first.into(), counts);
        Tally { histogram, sizes, moments: Vec::new(), witnesses, stopped }
    }
}

impl Scratch {
    fn count(
        &mut self,
        query: &Query,
        Count { store, witnesses, .. }: &mut Count,
        worker: &mut Worker,
        rows: &Range<usize>,
        is_grouped: bool,
    ) -> Result<()> {
        let left_out = is_grouped.then_some(query.groups() as i32);
        let place = (worker.rows().block, rows);
        let seen = witnesses.seen();
        match store {
            Store::Values(grid) => {
                let first = grid.first;
                self.evaluate(&query.of, left_out, worker, rows)?;
                update_with(&mut self.cells, &self.values, move |_, x| nearest_i32(x) - first);
                witnesses.watch_whole(
                    query,
                    place,
                    (&self.cells, first),
                    Some(&*self.groups).zip(left_out),
                );
                if let Some(left_out) = left_out {
                    let width = grid.cells as i32;
                    let place =
                        move |cell, group| group * width + if group == left_out { 0 } else { cell };
                    update_with(&mut self.cells, &self.groups, place);
                }
                let (fours, rest) = self.cells[rows.clone()].as_chunks::<4>();
                for four in fours {
                    (0..4).for_each(|copy| grid.counts[four[copy] as usize][copy] += 1);
                }
                rest.iter().for_each(|&cell| grid.counts[cell as usize][0] += 1);
            }
            Store::Members(grid) => {
                let Some(Values::Set { words, bits }) =
                    query.of.as_column().map(|set| &worker.block.columns[set.0])
                else {
                    unreachable!("only a model's column can be a set");
                };
                if !is_grouped {
                    grid.counts[grid.cells - 1][0] += rows.len() as u32;
                    let own = &bits[rows.start * words..rows.end * words];
                    vectorized!(count_members(own, *words, &mut self.words, &mut grid.counts));
                    return Ok(());
                }
                for row in rows.clone() {
                    let group = self.groups[row] as usize;
                    let counts = &mut grid.counts[group * grid.cells..][..grid.cells];
                    for_each_member(&bits[row * words..][..*words], |member| {
                        counts[member][0] += 1
                    });
                    counts[grid.cells - 1][row % 4] += 1;
                }
            }
            Store::Numbers(histogram, moments) => {
                self.evaluate(&query.of, left_out, worker, rows)?;
                witnesses.watch(
                    place,
                    (&self.values, 0.0),
                    Some(&*self.groups).zip(left_out),
                    [seen.low, seen.high],
                );
                let mut add = |group: usize, values: &[f64]| {
                    let part = Moments::of(values);
                    moments[group].merge(&part);
                    histogram.add(group, values, part.seen, &mut self.cells);
                };
                if !is_grouped {
                    add(0, &self.values[rows.clone()]);
                    return Ok(());
                } else if query.by.is_none() {
                    let kept =
                        keep_where(&mut self.values[rows.clone()], &self.groups[rows.clone()], 0);
                    if !kept.is_empty() {
                        add(0, kept);
                    }
                    return Ok(());
                }
                self.by_group.iter_mut().for_each(Vec::clear);
                self.by_group.resize(self.by_group.len().max(query.groups() + 1), Vec::new());
                rows.clone().for_each(|row| {
                    self.by_group[self.groups[row] as usize].push(self.values[row])
                });
                let kept = self.by_group[..query.groups()].iter().enumerate();
                kept.filter(|(_, values)| !values.is_empty())
                    .for_each(|(group, values)| add(group, values));
            }
        }
        Ok(())
    }

    /// Gives each row its group, or `query.groups()` to leave it out. Returns false, and does
    /// nothing, if all rows count and there is one group.
    pub fn assign_groups(
        &mut self,
        query: &Query,
        worker: &mut Worker,
        rows: &Range<usize>,
    ) -> Result<bool> {
        if query.filter.is_none() && query.by.is_none() && worker.block.failed.is_empty() {
            return Ok(false);
        }
        let left_out = query.groups() as i32;
        update(&mut self.groups, |_| 0);
        if let Some(filter) = &query.filter {
            self.evaluate(filter, None, worker, rows)?;
            update_with(
                &mut self.groups,
                &self.values,
                move |_, holds| if holds == 1.0 { 0 } else { left_out },
            );
        }
        worker.block.failed.iter().for_each(|&row| self.groups[row] = left_out);
        if let Some(by) = &query.by {
            self.evaluate(by, Some(left_out), worker, rows)?;
            let first = Query::domain(by).low;
            let place = move |group, value: f64| {
                if group == left_out { group } else { nearest_i32(value - first) }
            };
            update_with(&mut self.groups, &self.values, place);
        }
        Ok(true)
    }

    /// Leaves out the rows that were stopped before their part in the query was known, and adds
    /// them to `stopped` for each group that they could have ended in.
    fn set_aside_stopped(
        &mut self,
        query: &Query,
        worker: &mut Worker,
        is_grouped: &mut bool,
        stopped: &mut Vec<Moments>,
    ) {
        if worker.block.capped.is_empty() {
            return;
        }
        let fates = worker.program.prospects.fates(query);
        if fates.are_known() {
            return;
        }
        if !std::mem::replace(is_grouped, true) {
            update(&mut self.groups, |_| 0);
        }
        worker.evaluate(&query.of, &mut self.values);
        stopped.resize(query.groups(), Moments::NONE);
        let mut unplaced = Moments::NONE;
        for &row in &worker.block.capped {
            let group = std::mem::replace(&mut self.groups[row], query.groups() as i32);
            let own = Moments::of_copies(self.values[row], 1);
            match stopped.get_mut(group as usize) {
                None if fates.filter != Fate::Unknown => {}
                Some(group) if fates.are_placed() => group.merge(&own),
                _ => unplaced.merge(&own),
            }
        }
        stopped.iter_mut().for_each(|group| group.merge(&unplaced));
    }

    /// Computes `expr` into `values`. A row that is left out need not be a number.
    pub fn evaluate(
        &mut self,
        expr: &Located<Expr>,
        left_out: Option<i32>,
        worker: &mut Worker,
        rows: &Range<usize>,
    ) -> Result<()> {
        worker.evaluate(expr, &mut self.values);
        if let Some(left_out) = left_out {
            update_with(&mut self.values, &self.groups, move |value, group| {
                if group == left_out { 0.0 } else { value }
            });
        }
        let what = format_args!("`{}`", expr.place.text().trim_matches('"'));
        worker.rows().require_numbers(&what, &expr.place, &self.values, rows)
    }
}

/// Moves the values of one group to the front, in order and with no branch, and returns them.
pub(super) fn keep_where<'a>(values: &'a mut [f64], groups: &[i32], group: i32) -> &'a [f64] {
    let mut kept = 0;
    for (row, &own) in (0..values.len()).zip(groups) {
        values[kept] = values[row];
        kept += usize::from(own == group);
    }
    &values[..kept]
}

/// Counts eight members in one sum, a byte each. A loop over each row's own members would cost a
/// branch misprediction in every row.
#[inline(always)]
fn count_members(sets: &[u64], words: usize, column: &mut [u64], counts: &mut [[u32; 4]]) {
    const LOW_BITS: u64 = u64::from_le_bytes([1; 8]);
    const EVEN_BYTES: u64 = u64::from_le_bytes([255, 0, 255, 0, 255, 0, 255, 0]);
    let rows = sets.len() / words;
    for word in 0..words {
        column.iter_mut().zip(sets.chunks_exact(words)).for_each(|(own, set)| *own = set[word]);
        column[rows..].fill(0);
        for bit in 0..8 {
            let mut lanes = [0; 16];
            for words in column.as_chunks::<16>().0 {
                (0..16).for_each(|lane| lanes[lane] += words[lane] >> bit & LOW_BITS);
            }
            // Their total may not fit a byte, so every other one is added up by itself.
            let sums: [u64; 2] =
                [0, 8].map(|shift| lanes.iter().map(|own| own >> shift & EVEN_BYTES).sum());
            for (byte, count) in
                counts.iter_mut().skip(64 * word + bit).step_by(8).take(8).enumerate()
            {
                count[0] += u32::from((sums[byte % 2] >> (byte / 2 * 16)) as u16);
            }
        }
    }
}
