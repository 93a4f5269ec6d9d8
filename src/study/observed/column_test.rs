//! One column's counts, and what they come to.

use std::ops::Range;

use super::cells::{Cells, Positions};
use super::source::Source;
use crate::findings::{Clearest, Fit, FitRow, Overall};
use crate::stats::fit::{self, Part, shares, spread};

/// The part of the chance of error for single values that goes to values not shown by themselves.
/// What is off only there is rare, and so is off by a wide margin.
const UNSHOWN_SHARE: f64 = 0.05;

pub struct ColumnTest {
    pub name: String,
    label: String,
    is_set: bool,
    /// The first grouping is the one that is shown.
    pub groupings: Vec<Grouping>,
    pub blanks: u64,
}

/// The counts in one choice of cells.
pub struct Grouping {
    pub cells: Cells,
    /// The counts under each request, unless it lacks the column.
    parts: Vec<Option<(Positions, Part)>>,
}

impl Grouping {
    pub fn add_request(&mut self, source: &Source, part: Part) {
        self.parts.push(Some((self.cells.positions(&source.ty), part)));
    }

    pub fn skip_request(&mut self) {
        self.parts.push(None);
    }

    /// The parts that have observations.
    fn parts(&self) -> Vec<&Part> {
        let all = self.parts.iter().flatten().map(|(_, part)| part);
        all.filter(|part| part.observations > 0).collect()
    }
}

impl ColumnTest {
    pub fn new(name: &str, label: String, is_set: bool, cells: Vec<Cells>) -> Self {
        let groupings = cells.into_iter().map(|cells| Grouping { cells, parts: Vec::new() });
        Self { name: name.to_owned(), label, is_set, groupings: groupings.collect(), blanks: 0 }
    }

    pub fn count(&mut self, stratum: usize, values: &[f64], times: u64) {
        for Grouping { cells, parts } in &mut self.groupings {
            if let Some((positions, part)) = &mut parts[stratum] {
                cells.place(positions, values, |cell| part.seen[cell] += times);
                part.observations += times;
            }
        }
    }

    /// The step that its numbers were taken to be rounded to, if that is coarse enough to matter.
    pub fn rounding(&self) -> Option<f64> {
        match &self.groupings[0].cells {
            Cells::Bins(bins) => bins.noticeable_rounding(),
            _ => None,
        }
    }

    /// The most that any request's model left unknown at a cap.
    pub fn unknown_share(&self) -> f64 {
        let parts = self.groupings[0].parts();
        parts.iter().map(|part| part.model.basis.unknown_share()).fold(0.0, f64::max)
    }

    /// Calls a true model off with a chance of at most `alpha`, which its two tests share.
    pub fn judge(&self, alpha: f64) -> Option<Fit> {
        let shown = &self.groupings[0];
        let parts = shown.parts();
        let observations = fit::observations(&parts);
        if observations == 0 {
            return None;
        }
        let overall = self.overall(alpha / 2.0);
        let alpha = if overall.is_some() { alpha / 2.0 } else { alpha };

        let unshown: Vec<&Grouping> =
            self.groupings.iter().skip(1).filter(|_| !self.is_set).collect();
        let for_unshown = if unshown.is_empty() { 0.0 } else { UNSHOWN_SHARE * alpha };

        // Each cell is tested, and for numbers also each share up to a cell, which sees a shift sooner.
        let cells = shown.cells.len();
        let is_ordered = matches!(shown.cells, Cells::Bins(_));
        let alpha = (alpha - for_unshown) / (cells.max(1) * (1 + usize::from(is_ordered))) as f64;
        let each: Vec<(f64, FitRow)> = self.rows(shown, alpha).collect();
        let widest = (2..cells)
            .filter(|_| is_ordered)
            .map(|end| self.row(shown, 0..end, alpha))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let mut off: Vec<(f64, FitRow)> =
            each.iter().cloned().chain(widest).filter(|(_, row)| row.is_off).collect();
        if off.is_empty() {
            off = self.off_among(&unshown, for_unshown);
        }
        off.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut rows: Vec<FitRow> = each
            .into_iter()
            .map(|(_, row)| row)
            .filter(|row| row.count > 0 || row.expected > 0.0)
            .collect();
        if !is_ordered {
            rows.sort_by(|a, b| {
                b.is_off
                    .cmp(&a.is_off)
                    .then(b.share.max(b.expected).total_cmp(&a.share.max(a.expected)))
            });
        }
        Some(Fit {
            column: self.name.clone(),
            label: self.label.clone(),
            observations,
            fits: off.is_empty() && !overall.is_some_and(|overall| overall.is_off),
            detectable_range: shares::detectable_range(&parts, alpha),
            off: off.into_iter().map(|(_, row)| row).collect(),
            overall,
            rows,
            file: String::new(),
        })
    }

    /// Tests the share of some cells, and gives how far it is off.
    fn row(&self, grouping: &Grouping, cells: Range<usize>, alpha: f64) -> (f64, FitRow) {
        let parts = grouping.parts();
        let shares::Test { count, interval, expected, gap } =
            shares::test(&parts, cells.clone(), alpha);
        let unknown = self.unknown_share();
        let row = FitRow {
            position: (!matches!(grouping.cells, Cells::Names(_))).then_some(cells.start),
            value: grouping.cells.name(cells),
            count,
            share: count as f64 / fit::observations(&parts) as f64,
            interval,
            expected,
            expected_at_most: (unknown > 1e-4).then(|| (expected + unknown).min(1.0)),
            is_off: gap > 0.0,
        };
        (gap, row)
    }

    fn rows(&self, grouping: &Grouping, alpha: f64) -> impl Iterator<Item = (f64, FitRow)> {
        (0..grouping.cells.len()).map(move |cell| self.row(grouping, cell..cell + 1, alpha))
    }

    /// The cells that are off in the last of these groupings that has any.
    fn off_among(&self, groupings: &[&Grouping], alpha: f64) -> Vec<(f64, FitRow)> {
        let off_in = |grouping: &&Grouping| -> Vec<_> {
            let alpha = alpha / (groupings.len() * grouping.cells.len()) as f64;
            self.rows(grouping, alpha).filter(|(_, row)| row.is_off).collect()
        };
        groupings.iter().rev().map(off_in).find(|off| !off.is_empty()).unwrap_or_default()
    }

    /// Tests the cells together. `None` if that could show nothing that one cell's test does not.
    fn overall(&self, alpha: f64) -> Option<Overall> {
        let mut ways = Vec::new();
        let mut kinds = Vec::new();
        // A set falls in several of the cells that are shown, which the test does not allow.
        for (index, grouping) in self.groupings.iter().enumerate().skip(usize::from(self.is_set)) {
            let parts = grouping.parts();
            if index > 0 || grouping.cells.len() > 2 {
                ways.push(vec![parts.clone()]);
                kinds.push(match grouping.cells {
                    Cells::Bins(_) | Cells::Stretches(_) | Cells::Values(_) if index > 0 => {
                        Clearest::InFinerBins
                    }
                    Cells::CountOf(_) => Clearest::InSizes,
                    _ => Clearest::AsShown,
                });
            }
            // Errors under two requests can cancel when they are pooled.
            if parts.len() > 1 {
                ways.push(parts.into_iter().map(|part| vec![part]).collect());
                kinds.push(Clearest::ByRequest);
            }
        }
        let spread::Test { p_value, clearest } = spread::test(&ways, alpha)?;
        let is_off = p_value <= alpha;
        Some(Overall { is_off, p_value, clearest: is_off.then_some(kinds[clearest]) })
    }
}
