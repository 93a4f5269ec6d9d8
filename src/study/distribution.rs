//! A chart's or table's tallies, as the distribution that a report shows.

use std::collections::HashMap;

use serde_json::Value;

use super::view::Shown;
use crate::block::Type;
use crate::bounds::Bounds;
use crate::expr::Expr;
use crate::names::lower_first;
use crate::number::{plain, round_step, without_noise};
use crate::rational::Rational;
use crate::report::{Dimension, Distribution, Entry, Percentiles, Series, Summary};
use crate::sampler::{Law, Moments, Outcomes, Query, Tally, Witnesses};
use crate::scenario::Layout;
use crate::stats::clopper_pearson;
use crate::tables::{Group, Row, Table};

/// Whole numbers get a bar each up to this many.
const MOST_EXACT_BARS: f64 = 160.0;
const USUAL_BINS: f64 = 100.0;

/// What a query came to.
pub enum Counts {
    Sampled(Tally),
    Exact(Law),
}

/// `counted` has a query and its counts for each of the parts. `alpha` is for each cell.
pub fn distribution(
    shown: &Shown,
    counted: &[(&Query, &Counts)],
    alpha: f64,
    samples_are: &'static str,
) -> Distribution {
    let Shown { view, label, .. } = shown;
    let (first, range) = (counted[0].0, view.range.as_deref().copied());
    let ty = &first.of.ty;
    let (mut tables, mut witnesses, mut laws) = (Vec::new(), Vec::new(), Vec::new());
    for (query, counts) in counted {
        match counts {
            Counts::Sampled(tally) => {
                tables.push(Table::new(tally, query.of.ty != Type::Real));
                witnesses.push(tally.witnesses);
            }
            Counts::Exact(law) => laws.push(law),
        }
    }
    let fine: Vec<Vec<Group>> = tables.iter().map(Table::groups).collect();
    let exact = laws.iter().flat_map(|law| &law.groups).map(Outcomes::span);
    let seen =
        fine.iter().flatten().map(|group| group.moments.seen).chain(exact).reduce(Bounds::union);
    let finest = tables
        .iter()
        .map(|table| table.cells.start(1))
        .fold(if *ty == Type::Real { 1e-12 } else { 1.0 }, f64::max);
    // A table of exact values has no need of bins.
    let lists_values = !laws.is_empty() && !shown.is_chart && view.bins.is_none();
    let bin_width = (ty.is_number() && !lists_values)
        .then(|| bin_width(shown, ty, seen.unwrap_or(Bounds::UNIT), finest));

    let mut series: Vec<Series> = Vec::new();
    for (index, (part, (query, _))) in shown.parts.iter().zip(counted).enumerate() {
        let reader = Reader {
            shown,
            ty: &query.of.ty,
            bin_width,
            wants_percentiles: part.at.is_some() || view.style.layout == Some(Layout::Band),
        };
        let groups = match laws.get(index) {
            Some(law) => {
                law.groups.iter().map(|outcomes| (outcomes.index, reader.exact(outcomes))).collect()
            }
            None => reader.sampled(&tables[index], &fine[index], witnesses[index], alpha),
        };
        for (group, own) in groups {
            series.push(Series {
                name: part
                    .name
                    .clone()
                    .or_else(|| first.by.as_ref().map(|by| group_name(by, group))),
                variant: part.variant.clone(),
                at: part.at.clone(),
                place: if shown.dimensions.is_empty() { series.len() } else { part.place },
                ..own
            });
        }
    }
    if !ty.is_number() {
        sort_by_share(&mut series);
    }

    let is_by_number = first.by.as_ref().is_some_and(|by| by.ty == Type::Whole);
    let mut dimensions = shown.dimensions.clone();
    if dimensions.is_empty() && series.iter().any(|series| series.name.is_some()) {
        let label = shown.by_label.as_deref().unwrap_or("Column");
        let name = |series: &Series| series.name.clone().unwrap_or_default();
        dimensions.push(Dimension::of_groups(
            label,
            series.iter().map(name).collect(),
            is_by_number,
        ));
    }
    let by =
        shown.by_label.as_ref().map(|by| format!(" by {}", lower_first(by))).unwrap_or_default();
    let form = if view.style.cumulative { ", cumulative" } else { "" };
    Distribution {
        title: view.title.clone().unwrap_or_else(|| format!("{label}{by}{form}")),
        of: view.of.value.clone(),
        filter: view.filter.as_deref().cloned(),
        by: view.by.as_deref().cloned(),
        kind: ty.name(),
        bin_width: bin_width.filter(|&width| *ty == Type::Real || width > 1.0),
        file: view.file.as_deref().cloned().unwrap_or_default(),
        groups: series,
        label: view.x_label.clone().unwrap_or_else(|| label.clone()),
        is_by_number,
        is_by_case: !shown.dimensions.is_empty(),
        dimensions,
        chart: shown.is_chart.then_some(view.style),
        range,
        ty: ty.clone(),
        common_decimals: 0,
        samples_are: if shown.is_of_group { "groups" } else { samples_are },
        absent: match laws.iter().map(|law| law.stopped).reduce(f64::max) {
            None => "not seen",
            Some(0.0) => "impossible",
            Some(_) => "not reached",
        },
    }
    .with_common_decimals()
}

/// A round width that is a whole number of every table's cells.
fn bin_width(shown: &Shown, ty: &Type, seen: Bounds, finest: f64) -> f64 {
    let is_whole = *ty == Type::Whole;
    let span = shown.view.range.as_deref().unwrap_or(&seen).width();
    let bins = match shown.view.bins.as_deref() {
        Some(&bins) => bins as f64,
        None if is_whole && (span < MOST_EXACT_BARS || !shown.is_chart) => return finest,
        None => USUAL_BINS,
    };
    // A value that never varies still needs a bar of some width.
    let span = if span > 0.0 || is_whole { span } else { seen.low.abs().max(1.0) };
    round_step((span / bins).clamp(finest, finest * 1e15))
}

/// Turns one part's groups into series, which are yet to be named.
struct Reader<'a> {
    shown: &'a Shown,
    ty: &'a Type,
    bin_width: Option<f64>,
    wants_percentiles: bool,
}

impl Reader<'_> {
    fn sampled(
        &self,
        table: &Table,
        fine: &[Group],
        witnesses: Witnesses,
        alpha: f64,
    ) -> Vec<(usize, Series)> {
        let table = table.coarsened(
            self.bin_width.map_or(1, |width| (width / table.cells.start(1)).round() as i64),
        );
        let series = |(group, fine): (&Group, &Group)| {
            let entry = |row: Row| {
                let (values, interval) = (
                    table.cells.values(row.cell),
                    clopper_pearson(row.count, group.samples, alpha),
                );
                let entry = self.entry(values, !table.cells.are_exact(), row.share, row.cumulative);
                (values, Entry { count: Some(row.count), interval, ..entry })
            };
            let Moments { mean, seen, .. } = fine.moments;
            let [min_sample, max_sample] = [witnesses.least, witnesses.greatest].map(|witness| {
                witness.filter(|witness| witness.group == group.index).map(|witness| witness.sample)
            });
            let summary = Summary {
                min_sample,
                max_sample,
                mean,
                sd: fine.moments.sd(),
                min: seen.low,
                median: fine.median(),
                max: seen.high,
            };
            let rows = group.rows().into_iter().map(entry).collect();
            (
                group.index,
                Series {
                    samples: group.samples,
                    ..self.series(rows, summary, |level| fine.quantile(level))
                },
            )
        };
        table.groups().iter().zip(fine).map(series).collect()
    }

    fn exact(&self, outcomes: &Outcomes) -> Series {
        let is_whole = *self.ty != Type::Real;
        let width = self.bin_width.filter(|&width| !is_whole || width > 1.0);
        let bin = |value: f64| match width {
            Some(width) => {
                let cell = (value / width + 1e-9).floor();
                Bounds::new(cell * width, (cell + 1.0) * width - f64::from(is_whole))
                    .map(without_noise)
            }
            None => Bounds::exactly(without_noise(value)),
        };
        let mut so_far = Rational::ZERO;
        let entry = |same: &[(f64, Rational)]| {
            let chance = same.iter().map(|(_, chance)| *chance).sum::<Rational>().polished();
            so_far = so_far + chance;
            let entry = self.entry(
                bin(same[0].0),
                width.is_some(),
                chance.into(),
                f64::from(so_far.polished()).min(1.0),
            );
            (bin(same[0].0), Entry { fraction: Some(chance), ..entry })
        };
        let rows = outcomes.values.chunk_by(|a, b| bin(a.0) == bin(b.0)).map(entry).collect();
        let Bounds { low: min, high: max } = outcomes.span();
        let (mean, median) = (outcomes.mean().polished().into(), Some(outcomes.quantile(0.5)));
        self.series(
            rows,
            Summary {
                mean,
                sd: Some(outcomes.sd()),
                min,
                median,
                max,
                min_sample: None,
                max_sample: None,
            },
            |level| outcomes.quantile(level),
        )
    }

    /// Each row comes with the values that it holds.
    fn series(
        &self,
        rows: Vec<(Bounds, Entry)>,
        summary: Summary,
        quantile: impl Fn(f64) -> f64,
    ) -> Series {
        let is_in_range = |(Bounds { low, high }, _): &(Bounds, Entry)| {
            self.shown.view.range.as_ref().is_none_or(|range| {
                match *self.ty == Type::Whole || low == high {
                    true => *high >= range.low && *low <= range.high,
                    false => *high > range.low && *low < range.high,
                }
            })
        };
        let (rows, outside): (Vec<_>, Vec<_>) = rows.into_iter().partition(is_in_range);
        let was_moved = self
            .shown
            .window
            .is_some_and(|window| summary.min <= window.low || summary.max >= window.high);
        let percentiles = (self.ty.is_number() && self.wants_percentiles).then(|| {
            let [p5, p25, p50, p75, p95] = [0.05, 0.25, 0.5, 0.75, 0.95].map(quantile);
            Percentiles { p5, p25, p50, p75, p95 }
        });
        Series {
            name: None,
            variant: None,
            at: None,
            place: 0,
            ty: self.ty.clone(),
            percentiles,
            samples: 0,
            summary: (self.ty.is_number() && !was_moved).then_some(summary),
            outside_range: outside.iter().filter_map(|(_, row)| row.count).sum(),
            outside_share: outside.iter().map(|(_, row)| row.share).sum(),
            rows: rows.into_iter().map(|(_, row)| row).collect(),
        }
    }

    fn entry(&self, values: Bounds, is_bin: bool, share: f64, cumulative: f64) -> Entry {
        Entry {
            value: self.ty.json(values.low),
            to: (self.ty.is_number() && is_bin).then(|| self.ty.json(values.high)),
            count: None,
            share,
            fraction: None,
            interval: Bounds::exactly(share),
            cumulative: self.ty.is_number().then_some(cumulative),
        }
    }
}

fn group_name(by: &Expr, index: usize) -> String {
    match &by.ty {
        Type::Flag => (index == 1).to_string(),
        Type::Category(names) => names.shown()[index].clone(),
        _ => plain(Query::domain(by).low + index as f64),
    }
}

/// The most common first, in one order for all the groups.
fn sort_by_share(series: &mut [Series]) {
    let mut totals: HashMap<Value, f64> = HashMap::new();
    for row in series.iter().flat_map(|series| &series.rows) {
        *totals.entry(row.value.clone()).or_default() += row.share;
    }
    series.iter_mut().for_each(|series| {
        series.rows.sort_by(|a, b| totals[&b.value].total_cmp(&totals[&a.value]))
    });
}
