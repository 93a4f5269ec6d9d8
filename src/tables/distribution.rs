//! Turning a tally into counts, shares, cumulative shares and summaries.

use std::borrow::Cow;

use super::backend;
use super::sum::sum;
use crate::base::bounds::Bounds;
use crate::base::number::decimal;
use crate::sampler::{Moments, Tally};

/// How a table's cells map to values: each is `width` times ten to the `exponent` wide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cells {
    pub width: i64,
    pub exponent: i32,
    pub is_whole: bool,
}

impl Cells {
    pub fn start(self, cell: i64) -> f64 {
        decimal(cell as f64 * self.width as f64, self.exponent)
    }

    /// Whether each cell holds one value only.
    pub fn are_exact(self) -> bool {
        self.is_whole && self.start(1) == 1.0
    }

    /// The values in a cell. For real numbers, the high end itself is in the next.
    pub fn values(self, cell: i64) -> Bounds {
        Bounds::new(self.start(cell), self.start(cell + 1) - f64::from(self.is_whole))
    }
}

/// A group, a cell and its count. Entries always come in order of group, and then of cell.
pub(super) type Entry = (usize, i64, u64);

/// The whole numbers of a [`Row`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bin {
    pub cell: i64,
    pub count: u64,
    /// The count in this cell and those before it.
    pub running: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub cell: i64,
    pub count: u64,
    pub share: f64,
    /// The share in this cell and those before it.
    pub cumulative: f64,
}

/// A distribution for each group.
#[derive(Clone)]
pub struct Table {
    /// Every group by its index, even those with no samples.
    groups: Vec<Group>,
    pub cells: Cells,
}

impl Table {
    pub fn new(tally: &Tally, is_whole: bool) -> Self {
        let cells = Cells { width: 1, exponent: tally.histogram.exponent, is_whole };
        let entries: Vec<Entry> = tally.histogram.entries().collect();
        let group = |(index, bins): (usize, Vec<Bin>)| {
            let samples = tally.sizes[index];
            let rows = rows(&bins, samples);
            let streamed = tally.moments.get(index).copied();
            let moments = streamed.unwrap_or_else(|| moments_of_cells(&rows, samples));
            Group { index, samples, moments, rows, cells }
        };
        let bins = backend::bins(&entries, tally.sizes.len(), 1);
        Self { groups: bins.into_iter().enumerate().map(group).collect(), cells }
    }

    /// The groups that have any samples, in order.
    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        self.groups.iter().filter(|group| group.samples > 0)
    }

    /// The one group of a table that was not split, which may have no samples.
    pub fn ungrouped(&self) -> &Group {
        &self.groups[0]
    }

    /// The same counts in cells that are `width` times as wide. Summaries stay as exact as before.
    pub fn coarsened(&self, width: i64) -> Cow<'_, Self> {
        if width == 1 {
            return Cow::Borrowed(self);
        }
        let cells = Cells { width: self.cells.width * width, ..self.cells };
        let entries: Vec<Entry> = (self.groups.iter())
            .flat_map(|group| group.rows.iter().map(|row| (group.index, row.cell, row.count)))
            .collect();
        let bins = backend::bins(&entries, self.groups.len(), width);
        let group = |(fine, bins): (&Group, Vec<Bin>)| Group {
            rows: rows(&bins, fine.samples),
            cells,
            ..*fine
        };
        Cow::Owned(Self { groups: self.groups.iter().zip(bins).map(group).collect(), cells })
    }
}

fn rows(bins: &[Bin], samples: u64) -> Vec<Row> {
    let share = |count: u64| count as f64 / samples as f64;
    let row = |&Bin { cell, count, running }| Row {
        cell,
        count,
        share: share(count),
        cumulative: share(running),
    };
    bins.iter().map(row).collect()
}

/// The moments of values that are the numbers of their cells.
fn moments_of_cells(rows: &[Row], samples: u64) -> Moments {
    let Some((first, last)) = rows.first().zip(rows.last()) else {
        return Moments::NONE;
    };
    let mean_of = |f: &dyn Fn(f64) -> f64| {
        let terms: Vec<f64> =
            rows.iter().map(|row| f(row.cell as f64) * row.count as f64).collect();
        sum(&terms) / samples as f64
    };
    let seen = Bounds::new(first.cell as f64, last.cell as f64);
    let mean = seen.clamp(mean_of(&|value| value));
    let squares = mean_of(&|value| (value - mean) * (value - mean)) * samples as f64;
    Moments::new(samples, seen, mean, squares)
}

/// One group's distribution.
#[derive(Clone)]
pub struct Group {
    pub index: usize,
    pub samples: u64,
    pub moments: Moments,
    /// A row for each cell that has a count, in order.
    pub rows: Vec<Row>,
    cells: Cells,
}

impl Group {
    pub fn count_of(&self, cell: i64) -> u64 {
        let position = self.rows.binary_search_by_key(&cell, |row| row.cell);
        position.map_or(0, |position| self.rows[position].count)
    }

    /// Where the values counted in a row lie.
    pub fn seen_in(&self, row: &Row) -> Bounds {
        self.cells.values(row.cell).map(|end| self.moments.seen.clamp(end))
    }

    /// The least value with at least `level` of the samples at or below it, to the nearest cell.
    pub fn quantile(&self, level: f64) -> f64 {
        self.row_reaching(level).map_or(f64::NAN, |row| self.seen_in(row).low)
    }

    /// The median, or `None` if a long tail has made the cells too wide to place it.
    pub fn median(&self) -> Option<f64> {
        let middle = self.row_reaching(0.5)?;
        let values = self.seen_in(middle);
        (values.width() == 0.0 || middle.share < 0.02).then_some(values.low)
    }

    /// The mean of `f` over the samples, where `f` is given the bounds of each one's cell.
    pub fn mean_over_cells(&self, f: impl Fn(Bounds) -> f64) -> f64 {
        self.rows.iter().map(|row| row.share * f(self.seen_in(row))).sum()
    }

    fn row_reaching(&self, level: f64) -> Option<&Row> {
        self.rows.iter().find(|row| row.cumulative >= level)
    }
}
