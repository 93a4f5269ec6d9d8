//! A chart's or table's tallies, as the distribution that a report shows.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::Value;

use super::view::PlannedDistribution;
use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::names::lower_first;
use crate::base::number::{plain, round_step, without_noise};
use crate::base::rational::{Rational, Tracked};
use crate::expr::{Expr, Statistic};
use crate::findings::grid::Dimension;
use crate::findings::{Counting, Distribution, Entry, Percentiles, Series, Summary};
use crate::sampler::{ExactDistribution, Moments, Outcomes, Query, Tally, Witnesses};
use crate::scenario::Layout;
use crate::stats::{Stopped, clopper_pearson};
use crate::tables::{Group, Row, Table};

/// Whole numbers get a bar each up to this many.
const MOST_EXACT_BARS: f64 = 160.0;
const USUAL_BINS: f64 = 100.0;
/// If more of the samples were stopped, even the percentiles of the rest would mislead.
const MOST_STOPPED_IN_SUMMARY: f64 = 1e-3;

/// What a query came to.
pub enum Counts {
    /// With each group's samples that were stopped, if any were.
    Sampled(Tally, Vec<Option<Stopped>>),
    Exact(ExactDistribution),
}

/// `counted` has a query and its counts for each of the parts. `alpha` is for each cell.
pub fn distribution(
    shown: &PlannedDistribution,
    counted: &[(&Query, &Counts)],
    alpha: f64,
    samples_are: &str,
) -> Distribution {
    let PlannedDistribution { view, label, .. } = shown;
    let first = counted[0].0;
    let ty = &first.of.ty;
    let (mut tables, mut asides, mut laws) = (Vec::new(), Vec::new(), Vec::new());
    for (query, counts) in counted {
        match counts {
            Counts::Sampled(tally, stopped) => {
                tables.push(Table::new(tally, query.of.ty != Type::Real));
                asides.push((tally.witnesses, stopped.as_slice()));
            }
            Counts::Exact(law) => laws.push(law),
        }
    }
    let fine: Vec<Vec<Group>> = tables.iter().map(Table::groups).collect();
    let outcomes: Vec<&Outcomes> = laws.iter().flat_map(|law| reached(law)).collect();
    let exact = outcomes.iter().map(|outcomes| outcomes.span());
    let seen =
        fine.iter().flatten().map(|group| group.moments.seen).chain(exact).reduce(Bounds::union);
    let range = view.range.as_deref().copied().or_else(|| visible_part(shown, ty, &outcomes));
    let finest = tables
        .iter()
        .map(|table| table.cells.start(1))
        .fold(if *ty == Type::Real { 1e-12 } else { 1.0 }, f64::max);
    // A table of exact values has no need of bins.
    let lists_values = !laws.is_empty() && !shown.is_chart && view.bins.is_none();
    let bin_width = (ty.is_number() && !lists_values)
        .then(|| bin_width(shown, ty, range.or(seen).unwrap_or(Bounds::UNIT), finest));

    let mut series: Vec<Series> = Vec::new();
    let mut types = Vec::new();
    let mut group_numbers = Vec::new();
    for (index, (part, (query, _))) in shown.parts.iter().zip(counted).enumerate() {
        let reader = Reader {
            shown,
            ty: &query.of.ty,
            bin_width,
            range,
            wants_percentiles: part.at.is_some() || view.style.layout == Some(Layout::Band),
        };
        let groups = match laws.get(index) {
            Some(law) => {
                reached(law).map(|outcomes| (outcomes.index, reader.exact(outcomes))).collect()
            }
            None => reader.sampled(&tables[index], &fine[index], asides[index], alpha),
        };
        for (group, own) in groups {
            types.push(&query.of.ty);
            group_numbers.push(group as f64);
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
        note_lacking_names(&mut series, &types);
    }

    let mut dimensions = shown.dimensions.clone();
    if dimensions.is_empty() && series.iter().any(|series| series.name.is_some()) {
        let label = shown.by_label.as_deref().unwrap_or("Column");
        let name = |series: &Series| series.name.clone().unwrap_or_default();
        let by_number = first.by.as_ref().filter(|by| by.ty == Type::Whole);
        let numbers = by_number
            .map(|by| group_numbers.iter().map(|group| Query::domain(by).low + group).collect());
        dimensions.push(Dimension {
            label: label.to_owned(),
            names: series.iter().map(name).collect(),
            numbers,
        });
    }
    let by =
        shown.by_label.as_ref().map(|by| format!(" by {}", lower_first(by))).unwrap_or_default();
    let form = if view.style.cumulative { ", cumulative" } else { "" };
    Distribution {
        title: view.title.clone().unwrap_or_else(|| format!("{label}{by}{form}")),
        of: view.of.value.clone(),
        filter: view.filter.as_deref().cloned(),
        by: view.by.as_deref().cloned(),
        ty: ty.into(),
        bin_width: bin_width.filter(|&width| *ty == Type::Real || width > 1.0),
        file: view.file.as_deref().cloned().unwrap_or_default(),
        groups: series,
        label: view.x_label.clone().unwrap_or_else(|| label.clone()),
        by_type: first.by.as_ref().map(|by| (&by.ty).into()),
        is_by_case: !shown.dimensions.is_empty(),
        dimensions,
        chart: shown.is_chart.then_some(view.style),
        range,
        samples_are: if shown.is_of_group { "groups" } else { samples_are }.to_owned(),
        counting: match laws.as_slice() {
            [] => Counting::Sampled,
            laws if laws.iter().all(|law| law.stop.is_none()) => Counting::Exact,
            _ => Counting::ExactUntilStopped,
        },
    }
}

/// The groups in which some value was reached.
fn reached(law: &ExactDistribution) -> impl Iterator<Item = &Outcomes> {
    law.groups.iter().filter(|outcomes| !outcomes.values.is_empty())
}

/// For the chart of an exact distribution whose tails are so long that they would crowd out the
/// rest, the stretch in which its shares can be seen.
fn visible_part(shown: &PlannedDistribution, ty: &Type, all: &[&Outcomes]) -> Option<Bounds> {
    let tail = if shown.view.style.log { 1e-12 } else { 1e-5 };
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
    (shown.is_chart && ty.is_number() && is_long && is_crowded).then_some(visible)
}

/// The most rows that each group of a query can come to have.
pub fn most_rows(shown: &PlannedDistribution, query: &Query) -> usize {
    let bins = match shown.view.bins.as_deref() {
        _ if !query.of.ty.is_number() => usize::MAX,
        Some(&bins) => bins as usize + 2,
        None if shown.is_chart || query.of.ty == Type::Real => MOST_EXACT_BARS as usize,
        None => usize::MAX,
    };
    bins.min(query.cells())
}

/// A round width that is a whole number of every table's cells.
fn bin_width(shown: &PlannedDistribution, ty: &Type, seen: Bounds, finest: f64) -> f64 {
    let is_whole = *ty == Type::Whole;
    let span = seen.width();
    let bins = match shown.view.bins.as_deref() {
        Some(&bins) => bins as f64,
        None if is_whole && (span < MOST_EXACT_BARS || !shown.is_chart) => return finest,
        None => USUAL_BINS,
    };
    // A value that never varies still needs a bar of some width.
    let span =
        if span > 1e-14 * seen.low.abs() || is_whole { span } else { seen.low.abs().max(1.0) };
    round_step((span.min(f64::MAX) / bins).clamp(finest, finest * 1e15))
}

/// Turns one part's groups into series, which are yet to be named.
struct Reader<'a> {
    shown: &'a PlannedDistribution,
    ty: &'a Type,
    bin_width: Option<f64>,
    range: Option<Bounds>,
    wants_percentiles: bool,
}

impl Reader<'_> {
    fn sampled(
        &self,
        table: &Table,
        fine: &[Group],
        (witnesses, stopped): (Witnesses, &[Option<Stopped>]),
        alpha: f64,
    ) -> Vec<(usize, Series)> {
        let table = table.coarsened(
            self.bin_width.map_or(1, |width| (width / table.cells.start(1)).round() as i64),
        );
        let series = |(group, fine): (&Group, &Group)| {
            let stopped = stopped.get(group.index).copied().flatten();
            let samples = group.samples + stopped.map_or(0, |stopped| stopped.count);
            let known_share = group.samples as f64 / samples as f64;
            let entry = |row: Row| {
                let values = table.cells.values(row.cell);
                let interval = match stopped {
                    Some(stopped) => {
                        stopped.share(row.count, group.samples, values, alpha).interval
                    }
                    None => clopper_pearson(row.count, group.samples, alpha),
                };
                let [share, cumulative] = [row.share, row.cumulative].map(|own| own * known_share);
                let entry = self.entry(values, !table.cells.are_exact(), share, cumulative);
                let is_least = stopped.is_some_and(|own| {
                    known_share < 1.0 - MOST_STOPPED_IN_SUMMARY && own.could_be_in(values)
                });
                (values, Entry { count: Some(row.count), interval, is_least, ..entry })
            };
            let Moments { mean, seen, .. } = fine.moments;
            let [min_sample, max_sample] = [witnesses.least, witnesses.greatest].map(|witness| {
                witness.filter(|witness| witness.group == group.index).map(|witness| witness.sample)
            });
            // One sample that was stopped, and could have ended far out, can be most of the mean.
            let has_mean = mean.is_finite() && stopped.is_none_or(|own| own.bounds.is_within(seen));
            let summary = Summary {
                min_sample,
                max_sample,
                mean: has_mean.then_some(mean),
                sd: fine.moments.sd().filter(|_| has_mean),
                min: seen.low,
                median: fine.median(),
                max: seen.high,
                rests_on_ending: false,
            };
            let rows = group.rows().into_iter().map(entry).collect();
            let series =
                self.series(rows, summary, 1.0 - known_share, |level| fine.quantile(level));
            (group.index, Series { samples, ..series })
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
        let cells: Vec<(Bounds, Rational)> = (outcomes.values)
            .chunk_by(|a, b| bin(a.0.value) == bin(b.0.value))
            .map(|same| (bin(same[0].0.value), same.iter().map(|(_, chance)| *chance).sum()))
            .collect();
        // Taking a share from one would lose a small chance of anything else.
        let mut after = vec![Rational::ZERO; cells.len()];
        (1..cells.len()).rev().for_each(|cell| after[cell - 1] = after[cell] + cells[cell].1);
        let mut so_far = Rational::ZERO;
        let entry = |(&(values, chance), after): (&(Bounds, Rational), Rational)| {
            let share = outcomes.share(chance, so_far + after, values);
            so_far = so_far + chance;
            let is_all = after.is_zero() && outcomes.remainder.is_none();
            let cumulative = f64::from(so_far.polished()).min(1_f64.next_down());
            // A share that is too small for a float must not read as impossible.
            let own =
                share.interval.clamp(share.exact.unwrap_or(chance).into()).max(0_f64.next_up());
            let entry =
                self.entry(values, width.is_some(), own, if is_all { 1.0 } else { cumulative });
            let fraction = share.exact.unwrap_or(Rational::inexact(chance.size()));
            (
                values,
                Entry {
                    exact: Some(fraction.into()),
                    interval: share.interval,
                    is_least: share.interval.width() > 1e-5 * own && share.stopped().is_some(),
                    ..entry
                },
            )
        };
        let rows = cells.iter().zip(after).map(entry).collect();
        let value = |statistic| outcomes.estimate(statistic).value;
        let Bounds { low: min, high: max } = outcomes.span();
        let [mean, sd, median] = [Statistic::Mean, Statistic::Sd, Statistic::Quantile(0.5)]
            .map(|statistic| outcomes.estimate(statistic));
        let summary = Summary {
            mean: mean.to_digits_shown(),
            sd: sd.to_digits_shown(),
            min,
            median: median.to_digits_shown(),
            max,
            rests_on_ending: mean.rests_on_ending && mean.to_digits_shown().is_some(),
            min_sample: None,
            max_sample: None,
        };
        let stopped = outcomes.remainder.map_or(0.0, |own| own.chance.greatest_chance());
        self.series(rows, summary, stopped, |level| {
            value(Statistic::Quantile(level)).unwrap_or(max)
        })
    }

    /// Each row comes with the values that it holds.
    fn series(
        &self,
        rows: Vec<(Bounds, Entry)>,
        mut summary: Summary,
        stopped_share: f64,
        quantile: impl Fn(f64) -> f64,
    ) -> Series {
        let is_in_range = |(Bounds { low, high }, _): &(Bounds, Entry)| {
            self.range.is_none_or(|range| match *self.ty == Type::Whole || low == high {
                true => *high >= range.low && *low <= range.high,
                false => *high > range.low && *low < range.high,
            })
        };
        let (rows, outside): (Vec<_>, Vec<_>) = rows.into_iter().partition(is_in_range);
        let was_moved = |summary: &Summary| {
            self.shown
                .window
                .is_some_and(|window| summary.min <= window.low || summary.max >= window.high)
        };
        let has_middle = self.ty.is_number() && stopped_share <= MOST_STOPPED_IN_SUMMARY;
        if !has_middle {
            summary = Summary { mean: None, sd: None, median: None, ..summary };
        }
        let percentiles = (has_middle && self.wants_percentiles).then(|| {
            let [p5, p25, p50, p75, p95] = [0.05, 0.25, 0.5, 0.75, 0.95].map(quantile);
            Percentiles { p5, p25, p50, p75, p95 }
        });
        Series {
            name: None,
            variant: None,
            at: None,
            place: 0,
            lacks: Vec::new(),
            percentiles,
            samples: 0,
            summary: (self.ty.is_number() && !was_moved(&summary)).then_some(summary),
            stopped_share,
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
            exact: None,
            is_least: false,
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

/// A variant may lack a name altogether, which is not the same as never having been seen with it.
fn note_lacking_names(series: &mut [Series], types: &[&Type]) {
    let rows = series.iter().flat_map(|series| &series.rows);
    let seen: Vec<String> =
        rows.filter_map(|row| row.value.as_str()).unique().map(str::to_owned).collect();
    for (series, ty) in series.iter_mut().zip(types) {
        if let Type::Category(names) | Type::Set(names) = ty
            && types.iter().any(|other| other != ty)
        {
            series.lacks =
                seen.iter().filter(|name| names.position(name).is_none()).cloned().collect();
        }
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
