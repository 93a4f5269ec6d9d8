//! A chart's or table's tallies, as the distribution that a report shows.

use std::collections::HashMap;

use serde_json::Value;

use super::view::Shown;
use crate::block::Type;
use crate::bounds::Bounds;
use crate::expr::Expr;
use crate::names::lower_first;
use crate::number::{plain, round_step};
use crate::report::{Dimension, Distribution, Entry, Percentiles, Series, Summary};
use crate::sampler::{Query, Tally};
use crate::scenario::Layout;
use crate::stats::clopper_pearson;
use crate::tables::{Cells, Group, Row, Table};

/// Whole numbers get a bar each up to this many.
const MOST_EXACT_BARS: f64 = 160.0;
const USUAL_BINS: f64 = 100.0;

/// `counted` has a query and its tally for each of the parts. `alpha` is for each cell.
pub fn distribution(shown: &Shown, counted: &[(&Query, &Tally)], alpha: f64) -> Distribution {
    let Shown { view, label, .. } = shown;
    let first = counted[0].0;
    let ty = &first.of.ty;
    let tables: Vec<Table> =
        counted.iter().map(|(query, tally)| Table::new(tally, query.of.ty != Type::Real)).collect();
    let fine: Vec<Vec<Group>> = tables.iter().map(Table::groups).collect();
    let range = view.range.as_deref().copied();
    let bin_width = ty.is_number().then(|| bin_width(shown, &tables, &fine));

    let is_swept = shown.parts[0].at.is_some();
    let wants_percentiles = is_swept || view.style.layout == Some(Layout::Band);
    let mut series: Vec<Series> = Vec::new();
    for (((part, (query, _)), table), fine) in
        shown.parts.iter().zip(counted).zip(&tables).zip(&fine)
    {
        let table = table
            .coarsened(bin_width.map_or(1, |width| (width / table.cells.start(1)).round() as i64));
        for (group, fine) in table.groups().iter().zip(fine) {
            let is_in_range = |row: &Row| {
                let Bounds { low, high } = table.cells.values(row.cell);
                range.is_none_or(|range| match table.cells.is_whole {
                    true => high >= range.low && low <= range.high,
                    false => high > range.low && low < range.high,
                })
            };
            let (rows, outside): (Vec<Row>, Vec<Row>) =
                group.rows().into_iter().partition(is_in_range);
            let seen = fine.moments.seen;
            let was_moved = shown
                .window
                .is_some_and(|window| seen.low <= window.low || seen.high >= window.high);
            series.push(Series {
                name: part
                    .name
                    .clone()
                    .or_else(|| first.by.as_ref().map(|by| group_name(by, group.index))),
                variant: part.variant.clone(),
                at: part.at.clone(),
                place: if shown.dimensions.is_empty() { series.len() } else { part.place },
                ty: query.of.ty.clone(),
                percentiles: (ty.is_number() && wants_percentiles).then(|| percentiles(fine)),
                samples: group.samples,
                summary: (ty.is_number() && !was_moved).then(|| summary(fine)),
                outside_range: outside.iter().map(|row| row.count).sum(),
                rows: rows
                    .iter()
                    .map(|row| entry(row, group, &query.of.ty, table.cells, alpha))
                    .collect(),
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
    }
    .with_common_decimals()
}

/// A round width that is a whole number of every table's cells.
fn bin_width(shown: &Shown, tables: &[Table], groups: &[Vec<Group>]) -> f64 {
    let finest = tables.iter().map(|table| table.cells.start(1)).fold(0.0, f64::max);
    let is_whole = tables[0].cells.is_whole;
    let seen = groups
        .iter()
        .flatten()
        .map(|group| group.moments.seen)
        .reduce(Bounds::union)
        .unwrap_or(Bounds::UNIT);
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

fn entry(row: &Row, group: &Group, ty: &Type, cells: Cells, alpha: f64) -> Entry {
    let number = |value: f64| {
        if cells.is_whole && value.abs() < 1e15 { Value::from(value as i64) } else { value.into() }
    };
    let (values, interval) =
        (cells.values(row.cell), clopper_pearson(row.count, group.samples, alpha));
    Entry {
        value: match ty {
            Type::Flag => (row.cell == 1).into(),
            Type::Category(names) | Type::Set(names) => {
                names.shown()[row.cell as usize].as_str().into()
            }
            Type::Whole | Type::Real => number(values.low),
        },
        to: (ty.is_number() && !cells.are_exact()).then(|| number(values.high)),
        count: row.count,
        share: row.share,
        interval,
        cumulative: ty.is_number().then_some(row.cumulative),
    }
}

fn summary(group: &Group) -> Summary {
    let moments = &group.moments;
    Summary {
        mean: moments.mean,
        sd: moments.sd(),
        min: moments.seen.low,
        median: group.median(),
        max: moments.seen.high,
    }
}

fn percentiles(group: &Group) -> Percentiles {
    let [p5, p25, p50, p75, p95] = [0.05, 0.25, 0.5, 0.75, 0.95].map(|level| group.quantile(level));
    Percentiles { p5, p25, p50, p75, p95 }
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
