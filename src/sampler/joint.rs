//! Counting several columns at once, in their joint histogram.
//!
//! A row's values are the digits of one mixed-radix index, so it takes one increment for them all.

use std::ops::Range;

use super::query::Query;
use crate::base::block::{BLOCK, Block, ColumnId, Type, Values};
use crate::base::simd::vectorized;

/// Most combinations never occur, so the counts that are in use fit the fastest cache.
const MOST_CELLS: usize = 16_384;
/// So few cells get four counters each, used in turn, since equal rows in a run would wait on one.
const FEW_CELLS: usize = 1_024;

pub struct Joint {
    /// Each query's position, column, first value and number of values.
    members: Vec<(usize, ColumnId, i32, usize)>,
    copies: usize,
    counts: Vec<u32>,
}

impl Joint {
    /// Joins the queries that count a whole column as it is, in their order.
    pub fn of(queries: &[Query]) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for (index, query) in queries.iter().enumerate() {
            let is_plain = query.filter.is_none()
                && query.by.is_none()
                && query.is_laid_out()
                && !matches!(query.of.ty, Type::Set(_));
            let Some(column) = query.of.as_column().filter(|_| is_plain) else { continue };
            let member = (index, column, Query::domain(&query.of).low as i32, query.cells());
            match all
                .iter_mut()
                .rev()
                .take(4)
                .find(|joint| joint.cells() * query.cells() <= MOST_CELLS)
            {
                Some(joint) => joint.members.push(member),
                None => all.push(Self { members: vec![member], copies: 1, counts: Vec::new() }),
            }
        }
        all.retain(|joint| joint.members.len() > 1);
        for joint in &mut all {
            joint.copies = if joint.cells() <= FEW_CELLS { 4 } else { 1 };
            joint.counts = vec![0; (joint.cells() * joint.copies).next_power_of_two()];
        }
        all
    }

    fn cells(&self) -> usize {
        self.members.iter().map(|(.., cells)| cells).product()
    }

    pub fn queries(&self) -> impl Iterator<Item = usize> {
        self.members.iter().map(|(query, ..)| *query)
    }

    /// Returns false, and counts nothing, unless the block holds every column as whole numbers,
    /// and every row counts.
    pub fn add(&mut self, block: &Block, rows: &Range<usize>, cells: &mut [i32]) -> bool {
        let whole = |column: ColumnId| {
            if let Values::Whole(values) = &block.columns[column.0] { Some(values) } else { None }
        };
        if !block.failed.is_empty()
            || !block.capped.is_empty()
            || self.members.iter().any(|(_, column, ..)| whole(*column).is_none())
        {
            return false;
        }
        let mut stride = self.copies as i32;
        for (pass, some) in self.members.chunks(3).enumerate() {
            let mut start = 0_i32;
            let terms = [0, 1, 2].map(|side| {
                let (_, column, first, size) = some[side.min(some.len() - 1)];
                let own = if side < some.len() { stride } else { 0 };
                stride *= if side < some.len() { size as i32 } else { 1 };
                start = start.wrapping_sub(first.wrapping_mul(own));
                (&**whole(column).expect("it was checked"), own)
            });
            vectorized!(add_up(cells, pass == 0, start, terms));
        }
        let mask = self.counts.len() - 1;
        let turns = self.copies - 1;
        let counts = &mut self.counts[..=mask];
        let (eights, rest) = cells[rows.clone()].as_chunks::<8>();
        for eight in eights {
            if turns == 0 {
                eight.iter().for_each(|&cell| counts[cell as u32 as usize & mask] += 1);
            } else {
                eight.iter().enumerate().for_each(|(turn, &cell)| {
                    counts[(cell as u32 as usize + turn % 4) & mask] += 1
                });
            }
        }
        rest.iter().for_each(|&cell| counts[cell as usize] += 1);
        true
    }

    /// Gives each query's position, a cell of it and a count to add to that.
    pub fn share_out(mut self, mut add: impl FnMut(usize, usize, u32)) {
        let mut length = self.cells() * self.copies;
        // Each of the last column's values has a slab of counts. Their sum is the table without that column.
        for &(query, _, _, size) in self.members.iter().rev() {
            let (sum, others) = self.counts[..length].split_at_mut(length / size);
            add(query, 0, sum.iter().sum());
            for (cell, slab) in (1..).zip(others.chunks(sum.len())) {
                add(query, cell, slab.iter().sum());
                sum.iter_mut().zip(slab).for_each(|(sum, count)| *sum += count);
            }
            length /= size;
        }
    }
}

/// Adds `start` to each row's cell, and the row's value in three columns, each times its stride.
#[inline(always)]
fn add_up(cells: &mut [i32], is_first: bool, start: i32, terms: [(&[i32], i32); 3]) {
    let cells = &mut cells[..BLOCK];
    let kept = if is_first { 0 } else { -1 };
    let terms = terms.map(|(values, stride)| (&values[..BLOCK], stride));
    for (row, cell) in cells.iter_mut().enumerate() {
        let add = |sum: i32, &(values, stride): &(&[i32], i32)| {
            sum.wrapping_add(values[row].wrapping_mul(stride))
        };
        *cell = terms.iter().fold((*cell & kept).wrapping_add(start), add);
    }
}
