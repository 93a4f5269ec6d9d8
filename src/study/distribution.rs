//! A chart's or table's evidence, as the distribution that a report shows.

use std::collections::HashMap;

use serde_json::Value;

use super::categories::{
    Source, group_labels, group_name, member_labels, note_absent_names, order_and_labels,
};
use super::series::SeriesReader;
use super::view::PlannedDistribution;
use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::names::lower_first;
use crate::base::number::round_step;
use crate::base::rational::{Rational, Tracked};
use crate::findings::grid::Dimension;
use crate::findings::{Counting, Distribution, Series};
use crate::sampler::{ExactDistribution, Outcomes, Query};
use crate::scenario::Layout;
use crate::stats::Evidence;

/// Whole numbers get a bar each up to this many.
const MOST_EXACT_BARS: f64 = 160.0;
const USUAL_BINS: f64 = 100.0;

/// `counted` has a query and its evidence for each of the parts. `alpha` is for each cell.
pub fn distribution(
    planned: &PlannedDistribution,
    counted: &[(&Query, &Evidence)],
    alpha: f64,
    samples_are: &str,
) -> Distribution {
    let PlannedDistribution { view, label, .. } = planned;
    let first = counted[0].0;
    let ty = &first.of.ty;
    let all = || counted.iter().map(|(_, evidence)| *evidence);
    let exact: Vec<&ExactDistribution> = all().filter_map(Evidence::exact).collect();
    let counting = match exact.as_slice() {
        [] => Counting::Sampled,
        exact if exact.iter().all(|own| own.stop.is_none()) => Counting::Exact,
        _ => Counting::ExactUntilStopped,
    };
    let seen = all().filter_map(Evidence::span).reduce(Bounds::union);
    let range = view.range.as_deref().copied().or_else(|| visible_part(planned, ty, &exact));
    let finest =
        all().map(Evidence::cell_width).fold(if *ty == Type::Real { 1e-12 } else { 1.0 }, f64::max);
    // A table of exact values has no need of bins.
    let lists_values = !exact.is_empty() && !planned.is_chart && view.bins.is_none();
    let bin_width = (ty.is_number() && !lists_values)
        .then(|| bin_width(planned, ty, range.or(seen).unwrap_or(Bounds::UNIT), finest));

    let mut series: Vec<Series> = Vec::new();
    let mut sources = Vec::new();
    let mut groups = Vec::new();
    for (part, (query, evidence)) in planned.parts.iter().zip(counted) {
        let reader = SeriesReader {
            window: planned.window,
            ty: &query.of.ty,
            bin_width,
            range,
            wants_percentiles: part.at.is_some() || view.style.layout == Some(Layout::Band),
        };
        for (group, own) in reader.read(evidence, alpha) {
            let is_complete = evidence.exact().is_some_and(|own| own.stop.is_none());
            sources.push(Source { of: &query.of, possible: part.possible, is_complete });
            groups.push(group);
            series.push(Series {
                name: part
                    .name
                    .clone()
                    .or_else(|| first.by.as_ref().map(|by| group_name(by, group))),
                variant: part.variant.clone(),
                at: part.at.clone(),
                place: if planned.dimensions.is_empty() { series.len() } else { part.place },
                ..own
            });
        }
    }
    let (order, labels) = order_and_labels(counted.iter().map(|(query, _)| &query.of.ty), &series);
    if !ty.is_number() {
        sort_by_share(&mut series);
        note_absent_names(&mut series, &sources);
    }

    let mut dimensions = planned.dimensions.clone();
    if dimensions.is_empty() && series.iter().any(|series| series.name.is_some()) {
        let label = planned.by_label.as_deref().unwrap_or("Column");
        let name = |series: &Series| series.name.clone().unwrap_or_default();
        let by_number = first.by.as_ref().filter(|by| by.ty == Type::Whole);
        let numbers = by_number
            .map(|by| groups.iter().map(|&group| Query::domain(by).low + group as f64).collect());
        let names: Vec<String> = series.iter().map(name).collect();
        let labels = match &first.by {
            Some(by) => group_labels(by, &groups),
            None => member_labels(&names, &planned.members),
        };
        dimensions.push(Dimension {
            label: label.to_owned(),
            names,
            labels,
            numbers,
            ..Dimension::default()
        });
    }
    // `x_label` names what goes across, which in these layouts is the groups and not the values.
    let mut x_label = view.x_label.clone();
    if let Some(first) = dimensions.first_mut()
        && view.style.layout.is_some_and(Layout::is_along_groups)
    {
        first.label = x_label.take().unwrap_or_else(|| first.label.clone());
    }
    let by =
        planned.by_label.as_ref().map(|by| format!(" by {}", lower_first(by))).unwrap_or_default();
    let form = if view.style.cumulative { ", cumulative" } else { "" };
    Distribution {
        title: view.title.clone().unwrap_or_else(|| format!("{label}{by}{form}")),
        of: view.of.value.clone(),
        filter: view.filter.as_deref().cloned(),
        by: view.by.as_deref().cloned(),
        ty: ty.into(),
        order,
        labels,
        bin_width: bin_width.filter(|&width| *ty == Type::Real || width > 1.0),
        file: view.file.as_deref().cloned().unwrap_or_default(),
        groups: series,
        label: x_label.unwrap_or_else(|| label.clone()),
        by_type: first.by.as_ref().map(|by| (&by.ty).into()),
        is_by_case: !planned.dimensions.is_empty(),
        dimensions,
        chart: planned.is_chart.then_some(view.style),
        range,
        is_in_table: planned.is_in_table,
        is_of_group: planned.is_of_group,
        samples_are: if planned.is_of_group { "groups" } else { samples_are }.to_owned(),
        counting,
    }
}

/// For the chart of an exact distribution whose tails are so long that they would crowd out the
/// rest, the stretch in which its shares can be seen.
fn visible_part(
    planned: &PlannedDistribution,
    ty: &Type,
    exact: &[&ExactDistribution],
) -> Option<Bounds> {
    let all: Vec<&Outcomes> = exact.iter().flat_map(|own| own.reached()).collect();
    let tail = if planned.view.style.log { 1e-12 } else { 1e-5 };
    let inner = |outcomes: &&Outcomes| {
        let past_tail = |values: &mut dyn Iterator<Item = &(Tracked, Rational)>| {
            let mut so_far = 0.0;
            let found = values.filter(|(_, chance)| {
                so_far += f64::from(*chance);
                so_far >= tail
            });
            found.map(|(own, _)| own.value).next()
        };
        let values = &outcomes.values;
        Bounds::around(
            past_tail(&mut values.iter()).into_iter().chain(past_tail(&mut values.iter().rev())),
        )
    };
    let whole = all.iter().map(|outcomes| outcomes.span()).reduce(Bounds::union)?;
    let visible = all.iter().map(inner).reduce(Bounds::union)?;
    let is_long = all.iter().any(|outcomes| outcomes.values.len() as f64 > MOST_EXACT_BARS);
    let is_crowded = 0.0 < visible.width() && visible.width() < whole.width() / 3.0;
    (planned.is_chart && ty.is_number() && is_long && is_crowded).then_some(visible)
}

/// The most rows that each group of a query can come to have.
pub fn most_rows(planned: &PlannedDistribution, query: &Query) -> usize {
    let bins = match planned.view.bins.as_deref() {
        _ if !query.of.ty.is_number() => usize::MAX,
        Some(&bins) => bins as usize + 2,
        None if planned.is_chart || query.of.ty == Type::Real => MOST_EXACT_BARS as usize,
        None => usize::MAX,
    };
    bins.min(query.cells())
}

/// A round width that is a whole number of every table's cells.
fn bin_width(planned: &PlannedDistribution, ty: &Type, seen: Bounds, finest: f64) -> f64 {
    let is_whole = *ty == Type::Whole;
    let span = seen.width();
    let bins = match planned.view.bins.as_deref() {
        Some(&bins) => bins as f64,
        None if is_whole && (span < MOST_EXACT_BARS || !planned.is_chart) => return finest,
        None => USUAL_BINS,
    };
    // A value that never varies still needs a bar of some width.
    let span =
        if span > 1e-14 * seen.low.abs() || is_whole { span } else { seen.low.abs().max(1.0) };
    round_step((span.min(f64::MAX) / bins).clamp(finest, finest * 1e15))
}

/// Puts the most common values first, in one order for all the groups.
fn sort_by_share(series: &mut [Series]) {
    let mut totals: HashMap<Value, f64> = HashMap::new();
    for row in series.iter().flat_map(|series| &series.rows) {
        *totals.entry(row.value.clone()).or_default() += row.share;
    }
    for series in series {
        series.rows.sort_by(|a, b| totals[&b.value].total_cmp(&totals[&a.value]));
    }
}
