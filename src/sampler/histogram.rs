//! Counts in cells of equal width, which grow coarser as needed to stay within a fixed memory.
//!
//! Widths are powers of ten and cells start at their multiples. So a coarser cell is made of whole
//! finer ones, and the round bins of a chart are too.

use serde::{Deserialize, Serialize};

use crate::base::bounds::Bounds;
use crate::base::number::power_of_ten;
use crate::base::simd::{nearest_i32, update_with, vectorized};

/// The width that real numbers start from, as a power of ten.
const FINEST: i32 = -12;
/// Beyond this, a float no longer places a value in its cell to within a small part of its width.
const FARTHEST_CELL: f64 = 1e9;
/// Keeps 0.29, which is a hair less as a float, in the cell that starts at 0.29. It is a share of
/// the value, since a share of a wide cell would carry small negative values past zero.
const NUDGE: f64 = 1e-14;
/// Among so few cells, counting each in a vector pass beats adding to one counter again and again.
const FEW_CELLS: i64 = 8;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Histogram {
    /// A cell is ten to this power wide.
    pub exponent: i32,
    most_cells: usize,
    first: i64,
    cells: usize,
    /// `cells` counts for each group in turn.
    counts: Vec<u64>,
    groups: usize,
}

impl Histogram {
    pub fn new(groups: usize, most_cells: usize, is_whole: bool) -> Self {
        let exponent = if is_whole { 0 } else { FINEST };
        Self { exponent, most_cells, first: 0, cells: 0, counts: Vec::new(), groups }
    }

    /// Exact counts of whole numbers from `first` on, given for each group in turn.
    pub fn of_counts(groups: usize, first: i64, counts: Vec<u64>) -> Self {
        let cells = counts.len() / groups;
        Self { exponent: 0, most_cells: cells, first, cells, counts, groups }
    }

    /// Counts finite `values`, all of which lie within `seen`.
    pub fn add(&mut self, group: usize, values: &[f64], seen: Bounds, scratch: &mut [i32]) {
        let (scale, low, high) = self.make_room(seen);
        let first = self.first;
        let counts = &mut self.counts[group * self.cells..][..self.cells];
        if low == high {
            return counts[(low - first) as usize] += values.len() as u64;
        }
        update_with(scratch, values, move |_, x| nearest_i32(cell(x, scale) - first as f64));
        let offsets = &scratch[..values.len()];
        if high - low >= FEW_CELLS {
            return offsets.iter().for_each(|&offset| counts[offset as usize] += 1);
        }
        for own in (low - first) as i32..=(high - first) as i32 {
            let count: u32 = vectorized!(offsets.iter().map(|&at| u32::from(at == own)).sum());
            counts[own as usize] += u64::from(count);
        }
    }

    /// Counts finite values, each of which comes between its group and its number of copies.
    pub fn add_copies(&mut self, copies: &[(usize, f64, u64)]) {
        if copies.is_empty() {
            return;
        }
        let (scale, ..) = self.make_room(Bounds::around(copies.iter().map(|(_, value, _)| *value)));
        for &(group, value, count) in copies {
            let offset = cell(value, scale) as i64 - self.first;
            self.counts[group * self.cells + offset as usize] += count;
        }
    }

    /// Covers these values. Gives the number of cells to a unit, and the cells of their two ends.
    fn make_room(&mut self, seen: Bounds) -> (f64, i64, i64) {
        let mut exponent = self.exponent;
        loop {
            let scale = power_of_ten(-exponent);
            let (low, high) = (cell(seen.low, scale), cell(seen.high, scale));
            if low.abs().max(high.abs()) <= FARTHEST_CELL
                && self.fits(exponent, low as i64, high as i64)
            {
                self.cover(exponent, low as i64, high as i64);
                return (scale, low as i64, high as i64);
            }
            exponent += 1;
        }
    }

    pub fn merge(&mut self, other: &Self) {
        if self.cells == 0 && other.cells > 0 {
            return self.clone_from(other);
        }
        let mut exponent = self.exponent.max(other.exponent);
        while let Some((low, high)) = other.span(exponent) {
            if self.fits(exponent, low, high) {
                self.cover(exponent, low, high);
                return self.absorb(other);
            }
            exponent += 1;
        }
    }

    /// Each group, cell and count, where the count is not zero. A cell starts at its number
    /// times the width.
    pub fn entries(&self) -> impl Iterator<Item = (usize, i64, u64)> {
        let filled = self.counts.iter().enumerate().filter(|(_, count)| **count > 0);
        filled.map(|(at, &count)| (at / self.cells, self.first + (at % self.cells) as i64, count))
    }

    /// The first and last cell, were they ten to the `exponent` wide.
    fn span(&self, exponent: i32) -> Option<(i64, i64)> {
        let factor = self.factor(exponent);
        let last = self.first + self.cells as i64 - 1;
        (self.cells > 0).then(|| (self.first.div_euclid(factor), last.div_euclid(factor)))
    }

    /// How many of these cells make one at a coarser `exponent`.
    fn factor(&self, exponent: i32) -> i64 {
        10_i64.saturating_pow((exponent - self.exponent) as u32)
    }

    fn joint_span(&self, exponent: i32, low: i64, high: i64) -> (i64, usize) {
        let (first, last) = self.span(exponent).unwrap_or((low, high));
        (first.min(low), (last.max(high) - first.min(low) + 1) as usize)
    }

    fn fits(&self, exponent: i32, low: i64, high: i64) -> bool {
        self.joint_span(exponent, low, high).1 <= self.most_cells
    }

    fn cover(&mut self, exponent: i32, low: i64, high: i64) {
        let (first, cells) = self.joint_span(exponent, low, high);
        if (exponent, first, cells) != (self.exponent, self.first, self.cells) {
            let wider =
                Self { exponent, first, cells, counts: vec![0; self.groups * cells], ..*self };
            let old = std::mem::replace(self, wider);
            self.absorb(&old);
        }
    }

    /// Adds counts whose cells these already cover.
    fn absorb(&mut self, other: &Self) {
        let factor = other.factor(self.exponent);
        if factor > 1 {
            for (group, cell, count) in other.entries() {
                self.counts
                    [group * self.cells + (cell.div_euclid(factor) - self.first) as usize] += count;
            }
        } else if other.cells > 0 {
            let offset = (other.first - self.first) as usize;
            for (ours, theirs) in
                self.counts.chunks_mut(self.cells).zip(other.counts.chunks(other.cells))
            {
                update_with(&mut ours[offset..], theirs, |a, b| a + b);
            }
        }
    }
}

#[inline(always)]
fn cell(value: f64, scale: f64) -> f64 {
    let cells = value * scale;
    (cells + cells.abs() * NUDGE).floor()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(values: &[f64], is_whole: bool) -> Histogram {
        let mut histogram = Histogram::new(1, 100, is_whole);
        for &value in values {
            histogram.add(0, &[value], Bounds::exactly(value), &mut [0]);
        }
        histogram
    }

    fn cells(histogram: &Histogram) -> (i32, Vec<(i64, u64)>) {
        (histogram.exponent, histogram.entries().map(|(_, cell, count)| (cell, count)).collect())
    }

    #[test]
    fn whole_numbers_stay_exact_while_they_fit() {
        assert_eq!(cells(&of(&[5.0, -3.0, 5.0, 96.0], true)), (0, vec![(-3, 1), (5, 2), (96, 1)]));
        assert_eq!(cells(&of(&[5.0, -3.0, 5.0, 97.0], true)), (1, vec![(-1, 1), (0, 2), (9, 1)]));
    }

    #[test]
    fn a_short_decimal_falls_in_the_cell_that_starts_at_it() {
        assert_eq!(cells(&of(&[0.29, 0.57, 0.58], false)), (-2, vec![(29, 1), (57, 1), (58, 1)]));
    }

    #[test]
    fn merging_equals_counting_together_at_any_scale() {
        let values = [0.001, -0.25, 7.5, 1e-300, 4e5, -1e300];
        for split in 0..=values.len() {
            let mut merged = of(&values[..split], false);
            merged.merge(&of(&values[split..], false));
            assert_eq!(cells(&merged), cells(&of(&values, false)));
        }
    }
}
