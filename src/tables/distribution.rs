//! Turning a tally into counts, shares, cumulative shares and summaries.

use polars::prelude::*;

use crate::base::bounds::Bounds;
use crate::base::number::decimal;
use crate::sampler::{Moments, Tally};

/// The frames here are built from tallies by fixed steps, so polars has nothing to refuse.
const WELL_FORMED: &str = "a tally makes a well-formed frame";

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

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub cell: i64,
    pub count: u64,
    pub share: f64,
    /// The share in this cell and those before it.
    pub cumulative: f64,
}

/// A distribution for each group.
pub struct Table {
    /// Columns `group`, `cell` and `count`.
    counts: DataFrame,
    sizes: Vec<u64>,
    moments: Vec<Moments>,
    pub cells: Cells,
}

impl Table {
    pub fn new(tally: &Tally, is_whole: bool) -> Self {
        let entries =
            tally.histogram.entries().map(|(group, cell, count)| (group as u64, cell, count));
        let (groups, cells, counts): (Vec<u64>, Vec<i64>, Vec<u64>) = entries.collect();
        Self {
            counts: df!("group" => groups, "cell" => cells, "count" => counts).expect(WELL_FORMED),
            sizes: tally.sizes.clone(),
            moments: tally.moments.clone(),
            cells: Cells { width: 1, exponent: tally.histogram.exponent, is_whole },
        }
    }

    /// The groups that have any samples, in order.
    pub fn groups(&self) -> Vec<Group> {
        self.try_groups().expect(WELL_FORMED)
    }

    /// The one group of a table that was not split, which may have no samples.
    pub fn ungrouped(&self) -> Group {
        self.group(0, self.counts.clone()).expect(WELL_FORMED)
    }

    /// The same counts in cells that are `width` times as wide. Summaries stay as exact as before.
    pub fn coarsened(&self, width: i64) -> Self {
        let mut moments = vec![Moments::NONE; self.sizes.len()];
        self.groups().into_iter().for_each(|group| moments[group.index] = group.moments);
        Self {
            counts: sum_into_wider_cells(self.counts.clone(), width).expect(WELL_FORMED),
            sizes: self.sizes.clone(),
            moments,
            cells: Cells { width: self.cells.width * width, ..self.cells },
        }
    }

    fn try_groups(&self) -> PolarsResult<Vec<Group>> {
        let mut frames = vec![self.counts.clear(); self.sizes.len()];
        if self.counts.height() > 0 {
            for frame in self.counts.partition_by_stable(["group"], true)? {
                let index = frame["group"].u64()?.get(0).unwrap_or(0);
                frames[index as usize] = frame;
            }
        }
        let filled = frames.into_iter().enumerate().filter(|(index, _)| self.sizes[*index] > 0);
        filled.map(|(index, frame)| self.group(index, frame)).collect()
    }

    fn group(&self, index: usize, mut frame: DataFrame) -> PolarsResult<Group> {
        let samples = self.sizes[index];
        let counts = frame["count"].as_materialized_series().clone();
        let running = cum_sum(&counts, false)?;
        for (name, counts) in [("share", &counts), ("cumulative", &running)] {
            let shares = counts
                .cast(&DataType::Float64)?
                .f64()?
                .apply_values(|count| count / samples as f64);
            frame.with_column(shares.with_name(name.into()).into_column())?;
        }

        let mut group = Group { index, samples, moments: Moments::NONE, frame, cells: self.cells };
        group.moments = match self.moments.get(index) {
            Some(streamed) => *streamed,
            None => group.moments_from_counts()?,
        };
        Ok(group)
    }
}

#[expect(deprecated, reason = "its successor needs `lazy`, which doubles the dependencies")]
fn sum_into_wider_cells(mut counts: DataFrame, width: i64) -> PolarsResult<DataFrame> {
    let wider = counts["cell"].i64()?.apply_values(|cell| cell.div_euclid(width));
    counts.with_column(wider.into_column())?;
    let mut sums = counts.group_by_stable(["group", "cell"])?.select(["count"]).sum()?;
    sums.rename("count_sum", "count".into())?;
    Ok(sums)
}

/// One group's distribution.
pub struct Group {
    pub index: usize,
    pub samples: u64,
    pub moments: Moments,
    /// A [`Row`] for each cell that has a count, in order.
    frame: DataFrame,
    cells: Cells,
}

impl Group {
    pub fn rows(&self) -> Vec<Row> {
        self.try_rows().expect(WELL_FORMED)
    }

    pub fn count_of(&self, cell: i64) -> u64 {
        self.rows().iter().find(|row| row.cell == cell).map_or(0, |row| row.count)
    }

    /// Where the values counted in a row lie.
    pub fn seen_in(&self, row: &Row) -> Bounds {
        self.cells.values(row.cell).map(|end| self.moments.seen.clamp(end))
    }

    /// The least value with at least `level` of the samples at or below it, to the nearest cell.
    pub fn quantile(&self, level: f64) -> f64 {
        let reached = self.rows().into_iter().find(|row| row.cumulative >= level);
        reached.map_or(f64::NAN, |row| self.seen_in(&row).low)
    }

    /// `None` if a long tail has made the cells too wide to place it.
    pub fn median(&self) -> Option<f64> {
        let middle = self.rows().into_iter().find(|row| row.cumulative >= 0.5)?;
        (self.seen_in(&middle).width() == 0.0 || middle.share < 0.02)
            .then(|| self.seen_in(&middle).low)
    }

    /// The mean of `f` over the samples, where `f` is given the bounds of each one's cell.
    pub fn mean_over_cells(&self, f: impl Fn(Bounds) -> f64) -> f64 {
        self.rows().iter().map(|row| row.share * f(self.seen_in(row))).sum()
    }

    fn moments_from_counts(&self) -> PolarsResult<Moments> {
        let cells = self.frame["cell"].i64()?;
        let Some((first, last)) = cells.min_max() else {
            return Ok(Moments::NONE);
        };
        let seen = Bounds::new(first as f64, last as f64);
        let mean = seen.clamp(self.expectation(|value| value)?);
        let squares =
            self.expectation(|value| (value - mean) * (value - mean))? * self.samples as f64;
        Ok(Moments::new(self.samples, seen, mean, squares))
    }

    /// The mean of `f` of the cell numbers.
    fn expectation(&self, f: impl Fn(f64) -> f64 + Copy) -> PolarsResult<f64> {
        let values = self.frame["cell"].cast(&DataType::Float64)?.f64()?.apply_values(f);
        let counts = self.frame["count"].cast(&DataType::Float64)?;
        Ok((&values * counts.f64()?).sum().unwrap_or(0.0) / self.samples as f64)
    }

    fn try_rows(&self) -> PolarsResult<Vec<Row>> {
        let frame = &self.frame;
        let counts = frame["count"]
            .u64()?
            .into_no_null_iter()
            .zip(frame["share"].f64()?.into_no_null_iter());
        let running = frame["cumulative"].f64()?.into_no_null_iter();
        let rows = frame["cell"].i64()?.into_no_null_iter().zip(counts.zip(running));
        let row = |(cell, ((count, share), cumulative))| Row { cell, count, share, cumulative };
        Ok(rows.map(row).collect())
    }
}
