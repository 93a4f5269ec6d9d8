//! Counting many queries at once, in the joint tally of the few values that they rest on.
//!
//! Those values are the digits of one mixed-radix index, so a row takes one increment however many
//! queries there are. Each query is then worked out once for each cell, and not for each sample.

mod layout;
mod reading;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use layout::{Layout, Room};

use super::program::Worker;
use crate::base::block::{BLOCK, Buffer, Values};
use crate::base::simd::{nearest_i32, update_with, vectorized};

/// So few cells get several counters each, used in turn, since equal rows in a run would wait on one.
const FEW_CELLS: usize = 1_024;
const TURNS: usize = 4;

/// One thread's counts. Whole numbers add up alike in any order, so it keeps them from chunk to chunk.
pub struct Joint<'a> {
    pub layout: &'a Layout,
    /// How many counters each cell has.
    turns: usize,
    /// The counters of each cell in turn. One more takes the rows that failed.
    counts: Vec<u64>,
    /// For each counter that is not at zero, the first sample that it took.
    firsts: Vec<u64>,
}

impl<'a> Joint<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let turns = if layout.cells() <= FEW_CELLS { TURNS } else { 1 };
        let zeros = || vec![0; layout.cells() * turns + 1];
        Self { layout, turns, counts: zeros(), firsts: zeros() }
    }

    /// Counts a block in which no sample was stopped, and returns whether any was the first of its kind.
    pub fn add(
        &mut self,
        worker: &mut Worker,
        rows: &Range<usize>,
        (places, spare): (&mut Buffer<i32>, &mut Buffer<f64>),
    ) -> bool {
        self.place(worker, places, spare);
        let spoilt = self.counts.len() as i32 - 1;
        worker.block.failed.iter().for_each(|&row| places[row] = spoilt);
        let first = worker.rows().block.sample(rows.start);
        count(&places[rows.clone()], first, &mut self.counts, &mut self.firsts)
    }

    /// Finds each row's counter. A row that does not count may hold anything, so the sums wrap.
    fn place(&self, worker: &mut Worker, places: &mut [i32], spare: &mut [f64]) {
        let mut held = Vec::new();
        let mut computed = Vec::new();
        let mut stride = self.turns as i32;
        let mut start = 0_i32;
        for digit in &self.layout.digits {
            match digit.expr.as_column().map(|column| &worker.block.columns[column.0]) {
                Some(Values::Whole(values)) => held.push((&**values, stride)),
                _ => computed.push((&digit.expr, stride)),
            }
            start = start.wrapping_sub(digit.first.wrapping_mul(stride));
            stride *= digit.values as i32;
        }

        held.resize(held.len().max(1).next_multiple_of(3), (&[0; BLOCK], 0));
        let last_turn = self.turns as i32 - 1;
        let mut passes = held.as_chunks::<3>().0.iter();
        let first = passes.next().expect("there is a pass");
        vectorized!(add_up(places, *first, move |row, _| start.wrapping_add(row & last_turn)));
        passes.for_each(|terms| vectorized!(add_up(places, *terms, |_, so_far| so_far)));
        for (expr, stride) in computed {
            worker.evaluate(expr, spare);
            update_with(places, spare, move |place, value| {
                place.wrapping_add(nearest_i32(value).wrapping_mul(stride))
            });
        }
    }

    /// Adds another thread's counts.
    pub fn absorb(&mut self, other: &Self) {
        let ours = self.counts.iter_mut().zip(&mut self.firsts);
        for ((count, first), (&more, &theirs)) in ours.zip(other.counts.iter().zip(&other.firsts)) {
            if more > 0 {
                *first = if *count == 0 { theirs } else { theirs.min(*first) };
                *count += more;
            }
        }
    }
}

/// Adds three columns, each times its stride, to what `start` makes of each row and its place so far.
#[inline(always)]
fn add_up(places: &mut [i32], terms: [(&[i32], i32); 3], start: impl Fn(i32, i32) -> i32) {
    let terms = terms.map(|(values, stride)| (&values[..BLOCK], stride));
    for (row, place) in places[..BLOCK].iter_mut().enumerate() {
        *place = terms.iter().fold(start(row as i32, *place), |sum, (values, stride)| {
            sum.wrapping_add(values[row].wrapping_mul(*stride))
        });
    }
}

/// Counts consecutive samples from `first` on, and returns whether it started any counter.
#[inline(never)]
fn count(places: &[i32], first: u64, counts: &mut [u64], firsts: &mut [u64]) -> bool {
    let mut has_started_one = false;
    let mut add = |row: usize, place: i32| {
        let place = place as u32 as usize;
        let so_far = counts[place];
        if so_far == 0 {
            std::hint::cold_path();
            firsts[place] = first + row as u64;
            has_started_one = true;
        }
        counts[place] = so_far + 1;
    };
    // The loop is unrolled by hand, since its own test would be a fifth of the work.
    let (eights, rest) = places.as_chunks::<8>();
    for (index, eight) in eights.iter().enumerate() {
        (0..8).for_each(|row| add(8 * index + row, eight[row]));
    }
    (8 * eights.len()..).zip(rest).for_each(|(row, &place)| add(row, place));
    has_started_one
}
