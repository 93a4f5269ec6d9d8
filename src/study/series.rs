//! The rows and the summary of each group in a distribution.

use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::number::without_noise;
use crate::base::rational::Rational;
use crate::expr::Statistic;
use crate::findings::{Entry, Percentiles, Series, Summary};
use crate::sampler::{Moments, Outcomes};
use crate::stats::{Evidence, SampledEvidence, clopper_pearson};
use crate::tables::{Group, Row};

/// If more of the samples were stopped, even the percentiles of the rest would mislead.
const MOST_STOPPED_IN_SUMMARY: f64 = 1e-3;

/// Turns one part's groups into series, which are yet to be named.
pub struct SeriesReader<'a> {
    pub ty: &'a Type,
    pub bin_width: Option<f64>,
    /// The stretch whose rows are shown.
    pub range: Option<Bounds>,
    /// The bounds that the values were clamped to before they were counted.
    pub window: Option<Bounds>,
    pub wants_percentiles: bool,
}

impl SeriesReader<'_> {
    /// Each group that has any values, as its index and its series. `alpha` is for each cell.
    pub fn read(&self, evidence: &Evidence, alpha: f64) -> Vec<(usize, Series)> {
        match evidence {
            Evidence::Sampled(sampled) => self.sampled(sampled, alpha),
            Evidence::Exact(exact) => {
                exact.reached().map(|outcomes| (outcomes.index, self.exact(outcomes))).collect()
            }
        }
    }

    fn sampled(&self, sampled: &SampledEvidence, alpha: f64) -> Vec<(usize, Series)> {
        let SampledEvidence { table, witnesses, .. } = sampled;
        let table = table.coarsened(
            self.bin_width.map_or(1, |width| (width / table.cells.start(1)).round() as i64),
        );
        let series = |(group, fine): (&Group, &Group)| {
            let stopped = sampled.stopped_in(group.index);
            let samples = group.samples + stopped.map_or(0, |stopped| stopped.count);
            let known_share = group.samples as f64 / samples as f64;
            let entry = |row: &Row| {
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
            let rows = group.rows.iter().map(entry).collect();
            let series =
                self.series(rows, summary, 1.0 - known_share, |level| fine.quantile(level));
            (group.index, Series { samples, ..series })
        };
        table.groups().zip(sampled.table.groups()).map(series).collect()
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

    /// Makes a series of rows, each of which comes with the values that it holds.
    fn series(
        &self,
        rows: Vec<(Bounds, Entry)>,
        mut summary: Summary,
        stopped_share: f64,
        quantile: impl Fn(f64) -> f64,
    ) -> Series {
        let is_in_range = |(Bounds { low, high }, _): &(Bounds, Entry)| {
            self.range.is_none_or(|range| {
                if *self.ty == Type::Whole || low == high {
                    *high >= range.low && *low <= range.high
                } else {
                    *high > range.low && *low < range.high
                }
            })
        };
        let (rows, outside): (Vec<_>, Vec<_>) = rows.into_iter().partition(is_in_range);
        let was_moved = |summary: &Summary| {
            self.window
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
            impossible: Vec::new(),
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
