//! An estimate and an interval for each statistic, from samples.

use super::bernstein::{interval_of_mean, interval_of_variance, margin_of_mean};
use super::binomial::{clopper_pearson, z_score};
use super::estimate::{Caveat, Estimate, Extremes, Method};
use super::stopped::{Stopped, over_endings, shift_of_variance};
use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::expr::Statistic;
use crate::sampler::{Moments, Prospects, Query, Tally, Witnesses};
use crate::tables::{Group, Table};

/// All that a query's samples show. Its estimates are of the first group.
pub struct SampledEvidence {
    /// The samples whose values are known.
    pub table: Table,
    pub witnesses: Witnesses,
    /// For each group, the samples that were stopped and could have ended in it. It is empty if there
    /// were none.
    stopped: Vec<Option<Stopped>>,
    /// The bounds that the model's values keep to, up to any cap.
    bounds: Bounds,
    /// The bounds that they would keep to with no cap.
    possible: Bounds,
    /// The one value that a condition can have, if the model rules the other out.
    certain: Option<f64>,
}

impl SampledEvidence {
    pub(super) fn new(
        tally: &Tally,
        query: &Query,
        prospects: &Prospects,
        is_any_capped: bool,
    ) -> Self {
        let stopped_of = |values: &Moments| {
            (values.count > 0).then(|| Stopped {
                count: values.count,
                stood: values.mean,
                bounds: prospects.bounds_of(&query.of),
                is_placed: prospects.fates(query).are_placed(),
            })
        };
        // Once any sample has reached the cap, so could one that meets the condition, though none did.
        let is_cap_passed = is_any_capped && !tally.has_stopped() && prospects.may_move(query);
        let possible = prospects.possible(&query.of);
        Self {
            table: Table::new(tally, query.of.ty != Type::Real),
            witnesses: tally.witnesses,
            stopped: tally.stopped.iter().map(stopped_of).collect(),
            bounds: if is_cap_passed { possible } else { query.likely },
            possible,
            certain: (query.of.ty == Type::Flag)
                .then(|| prospects.sure(&query.of).only_value())
                .flatten(),
        }
    }

    /// The samples that were stopped, and could have ended in a group.
    pub fn stopped_in(&self, group: usize) -> Option<Stopped> {
        self.stopped.get(group).copied().flatten()
    }

    pub(super) fn group(&self) -> &Group {
        self.table.ungrouped()
    }

    pub(super) fn stopped(&self) -> Option<Stopped> {
        self.stopped_in(0)
    }

    /// The interval misses with probability at most `alpha`.
    pub fn estimate(&self, statistic: Statistic, alpha: f64) -> Estimate {
        let mut estimate = match statistic {
            Statistic::Chance => self.chance(alpha),
            Statistic::Mean => self.mean(alpha),
            Statistic::Sd => self.sd(alpha),
            Statistic::Quantile(level) => self.quantile(level, alpha),
            Statistic::Min | Statistic::Max | Statistic::Range => self.extreme(statistic, alpha),
        };
        if estimate.caveat.is_none() && estimate.is_needlessly_wide() {
            estimate.caveat = Some(Caveat::LooseBounds { bounds: self.bounds });
        }
        estimate
    }

    /// Samples cannot show that a chance is 0 or 1, but the model may know it.
    fn chance(&self, alpha: f64) -> Estimate {
        let sampled = self.share_of(1, alpha);
        match self.certain.filter(|&known| sampled.value == Some(known)) {
            Some(known) => {
                Estimate::new(known, Bounds::exactly(known), sampled.method, sampled.samples)
            }
            None => sampled,
        }
    }

    /// The chance of one value of a condition or a category, or of one member of a set.
    pub(super) fn share_of(&self, value: usize, alpha: f64) -> Estimate {
        let hits = self.group().count_of(value as i64);
        match self.stopped() {
            Some(stopped) => {
                stopped.share(hits, self.group().samples, Bounds::exactly(value as f64), alpha)
            }
            None => Estimate::of_share(hits, self.group().samples, alpha),
        }
    }

    /// The samples that met the condition, or may have.
    fn samples(&self) -> u64 {
        self.group().samples + self.stopped().map_or(0, |stopped| stopped.count)
    }

    /// Estimates a statistic that rises with each value. `value` and `interval` give it for the samples
    /// with all that were stopped at one value, or with none of them.
    fn rising(
        &self,
        method: Method,
        value: impl Fn(Option<f64>) -> f64,
        interval: impl Fn(Option<f64>) -> Bounds,
    ) -> Estimate {
        let Some(stopped) = self.stopped() else {
            return Estimate::new(value(None), interval(None), method, self.samples());
        };
        let over = |of: &dyn Fn(Option<f64>) -> Bounds| {
            over_endings(stopped.bounds, stopped.is_placed, of)
        };
        let spread = over(&|end| Bounds::exactly(value(end)));
        Estimate {
            caveat: Some(stopped.caveat(self.group().samples, spread)),
            ..Estimate::new(value(Some(stopped.stood)), over(&interval), method, self.samples())
        }
    }

    fn mean(&self, alpha: f64) -> Estimate {
        let known = self.group().moments;
        let completed = |end: Option<f64>| {
            let mut all = known;
            if let Some((end, stopped)) = end.zip(self.stopped()) {
                all.merge(&Moments::of_copies(end, stopped.count));
            }
            all
        };
        let value = |end: Option<f64>| match (end, completed(end)) {
            (Some(end), _) if end.is_infinite() => end,
            (_, all) if all.count == 0 => f64::NAN,
            (_, all) => all.mean,
        };
        let interval = |end: Option<f64>| {
            let bounds = end.map_or(self.bounds, |end| self.bounds.union(Bounds::exactly(end)));
            interval_of_mean(&completed(end), bounds, alpha)
        };
        let estimate = self.rising(self.method_for_moments(), value, interval);
        if self.stopped().is_some() {
            return estimate;
        }
        let error = known.sd().map(|sd| sd / (known.count as f64).sqrt());
        Estimate {
            approximate: error.and_then(|error| approximate(known.mean, error, known.count, alpha)),
            margin: margin_of_mean(&known, self.bounds, alpha),
            ..estimate
        }
    }

    fn method_for_moments(&self) -> Method {
        if self.bounds.width().is_finite() || self.stopped().is_some() {
            Method::EmpiricalBernstein
        } else {
            Method::NormalApproximate
        }
    }

    fn sd(&self, alpha: f64) -> Estimate {
        let known = self.group().moments;
        let method = self.method_for_moments();
        let sd = known.sd().unwrap_or(f64::NAN);
        let root = |variance: Bounds| variance.map(|end| end.max(0.0).sqrt());
        let Some(stopped) = self.stopped() else {
            let (variance, margin) = interval_of_variance(self.group(), self.bounds, alpha);
            // The delta method, which does not assume that the values are normal.
            let standardised =
                |cell: Bounds| (cell.high - known.mean).max(known.mean - cell.low) / sd;
            let kurtosis = self.group().mean_over_cells(|cell| standardised(cell).powi(4));
            let error = sd * ((kurtosis - 1.0).max(0.0) / known.count as f64).sqrt() / 2.0;
            let approximate = approximate(sd, error, known.count, alpha);
            return Estimate {
                approximate: approximate.map(|own| own.within(Bounds::new(0, f64::INFINITY))),
                margin,
                ..Estimate::new(sd, root(variance), method, known.count)
            };
        };
        // The share that is stopped has an interval too, which takes half of the chance of error.
        let widened = |variance: Bounds, share: f64| {
            let shift = shift_of_variance(variance.low, self.bounds.union(stopped.bounds));
            root(Bounds::new(variance.low + share * shift.low, variance.high + share * shift.high))
        };
        let (variance, _) = interval_of_variance(self.group(), self.bounds, alpha / 2.0);
        let most = clopper_pearson(stopped.count, self.samples(), alpha / 2.0).high;
        let spread =
            widened(Bounds::exactly(sd * sd), stopped.count as f64 / self.samples() as f64);
        Estimate {
            caveat: Some(stopped.caveat(known.count, spread)),
            ..Estimate::new(sd, widened(variance, most), method, self.samples())
        }
    }

    fn quantile(&self, level: f64, alpha: f64) -> Estimate {
        let known: Vec<(Bounds, u64)> =
            self.group().rows.iter().map(|row| (self.group().seen_in(row), row.count)).collect();
        // Each cell, with the samples in it and before it.
        let completed = |end: Option<f64>| {
            let mut cells = known.clone();
            if let Some((end, stopped)) = end.zip(self.stopped()) {
                let place = cells.partition_point(|(values, _)| values.high < end);
                match cells.get_mut(place) {
                    Some((values, count)) if values.contains(end) => *count += stopped.count,
                    _ => cells.insert(place, (Bounds::exactly(end), stopped.count)),
                }
            }
            (1..cells.len()).for_each(|cell| cells[cell].1 += cells[cell - 1].1);
            cells
        };
        let value = |end: Option<f64>| {
            let cells = completed(end);
            let all = cells.last().map_or(0, |(_, all)| *all) as f64;
            let reached = cells.iter().find(|(_, so_far)| *so_far as f64 / all >= level);
            reached.map_or(f64::NAN, |(values, _)| values.low)
        };
        let interval = |end| order_statistics(&completed(end), level, self.possible, alpha);
        self.rising(Method::OrderStatistics, value, interval)
    }

    fn extreme(&self, statistic: Statistic, alpha: f64) -> Estimate {
        let seen = self.group().moments.seen;
        let possible = self.possible;
        let outward = |stopped: &Stopped| match statistic {
            Statistic::Min => stopped.bounds.low < seen.low,
            Statistic::Max => stopped.bounds.high > seen.high,
            _ => !stopped.bounds.is_within(seen),
        };
        // Only samples that could have ended beyond what was seen leave an end in doubt.
        let stopped = self.stopped().filter(outward);
        let (value, interval) = match statistic {
            Statistic::Min => (seen.low, Bounds::new(possible.low, possible.clamp(seen.low))),
            Statistic::Max => (seen.high, Bounds::new(possible.clamp(seen.high), possible.high)),
            _ => (seen.width(), Bounds::new(seen.width().max(0.0), possible.width())),
        };
        let beyond = stopped.map_or(0, |stopped| stopped.count);
        let chance_beyond = clopper_pearson(beyond, self.group().samples + beyond, alpha).high;
        Estimate {
            extremes: (self.group().samples > 0).then_some(Extremes {
                seen,
                possible,
                chance_beyond,
            }),
            caveat: stopped.map(|stopped| stopped.caveat(self.group().samples, interval)),
            ..Estimate::new(value, interval, Method::ObservedExtreme, self.samples())
        }
    }
}

/// The normal approximation, which says nothing worth printing about few samples.
pub(super) fn approximate(value: f64, error: f64, samples: u64, alpha: f64) -> Option<Bounds> {
    const LEAST_SAMPLES: u64 = 100;
    let margin = z_score(alpha / 2.0) * error;
    (samples >= LEAST_SAMPLES && margin.is_finite()).then(|| Bounds::about(value, margin))
}

/// The values at which "`level` of all samples lie at or below" cannot be ruled out.
/// These are the binomial order statistics, and they hold for discrete values too.
fn order_statistics(cells: &[(Bounds, u64)], level: f64, possible: Bounds, alpha: f64) -> Bounds {
    let samples = cells.last().map_or(0, |(_, all)| *all);
    let share = |count: u64| clopper_pearson(count, samples, alpha);
    let first_possible = cells.partition_point(|(_, so_far)| share(*so_far).high < level);
    let first_certain = cells.partition_point(|(_, so_far)| share(*so_far).low < level);
    let low = cells.get(first_possible).filter(|_| share(0).high < level);
    Bounds::new(
        low.map_or(possible.low, |(values, _)| values.low),
        cells.get(first_certain).map_or(possible.high, |(values, _)| values.high),
    )
}
