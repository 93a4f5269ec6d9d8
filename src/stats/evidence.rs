//! One query's distribution, with the same methods whether it was sampled or enumerated.

use std::sync::Arc;

use super::binomial::clopper_pearson;
use super::estimate::Estimate;
use super::fit::Basis;
use super::sampled::SampledEvidence;
use crate::base::bounds::Bounds;
use crate::base::rational::Rational;
use crate::expr::Statistic;
use crate::sampler::{Counts, ExactDistribution, Outcomes, Prospects, Query};

/// One query of a job's [`Counts`], made ready for statistics.
///
/// A method is about the first group unless it says otherwise. An interval misses with probability
/// at most `alpha`, which an enumeration has no use for.
pub enum Evidence {
    Sampled(SampledEvidence),
    Exact(Arc<ExactDistribution>),
}

impl Evidence {
    /// `position` is that of `query` in the job, and `prospects` are those of its program.
    pub fn new(counts: &Counts, position: usize, query: &Query, prospects: &Prospects) -> Self {
        match counts {
            Counts::Sampled(tallies) => {
                let tally = &tallies.each[position];
                Self::Sampled(SampledEvidence::new(tally, query, prospects, tallies.capped > 0))
            }
            Counts::Exact(distributions) => Self::Exact(Arc::clone(&distributions[position])),
        }
    }

    pub fn estimate(&self, statistic: Statistic, alpha: f64) -> Estimate {
        match self {
            Self::Sampled(sampled) => sampled.estimate(statistic, alpha),
            Self::Exact(exact) => exact.estimate(statistic),
        }
    }

    /// The chance of a condition's or a category's value, or of a set's member, by its number.
    /// `None` stands for a name that the type lacks, and whose chance is therefore zero.
    pub fn share_of(&self, value: Option<usize>, alpha: f64) -> Estimate {
        match (self, value) {
            (Self::Sampled(sampled), Some(value)) => sampled.share_of(value, alpha),
            (Self::Sampled(sampled), None) => Estimate::exact(0.0, sampled.group().samples),
            (Self::Exact(exact), Some(value)) => exact.groups[0].chance_of(value as f64),
            (Self::Exact(_), None) => Estimate::of_rational(Rational::ZERO),
        }
    }

    /// Whether there are samples, and none of them had this value.
    pub fn was_never_drawn(&self, value: usize) -> bool {
        matches!(self, Self::Sampled(sampled) if sampled.group().count_of(value as i64) == 0)
    }

    /// The standard deviation, with no interval.
    pub fn sd(&self) -> Option<f64> {
        match self {
            Self::Sampled(sampled) => sampled.group().moments.sd(),
            Self::Exact(exact) => exact.estimate(Statistic::Sd).value,
        }
    }

    /// A quantile, with no interval.
    pub fn quantile(&self, level: f64) -> Option<f64> {
        match self {
            Self::Sampled(sampled) => Some(sampled.group().quantile(level)),
            Self::Exact(exact) => exact.estimate(Statistic::Quantile(level)).value,
        }
    }

    /// Whether more than one value came up.
    pub fn varies(&self) -> bool {
        match self {
            Self::Sampled(sampled) => sampled.group().moments.seen.width() != 0.0,
            Self::Exact(exact) => exact.groups[0].values.len() > 1,
        }
    }

    /// The least and the greatest value in any group, or `None` if nothing met the condition.
    pub fn span(&self) -> Option<Bounds> {
        match self {
            Self::Sampled(sampled) => {
                sampled.table.groups().map(|group| group.moments.seen).reduce(Bounds::union)
            }
            Self::Exact(exact) => exact.reached().map(Outcomes::span).reduce(Bounds::union),
        }
    }

    /// The width of the cells that values were counted in. An enumeration keeps each value apart.
    pub fn cell_width(&self) -> f64 {
        match self {
            Self::Sampled(sampled) => sampled.table.cells.start(1),
            Self::Exact(_) => 0.0,
        }
    }

    /// The distribution, if it was enumerated.
    pub fn exact(&self) -> Option<&ExactDistribution> {
        match self {
            Self::Sampled(_) => None,
            Self::Exact(exact) => Some(exact),
        }
    }

    /// Whether what was stopped at a limit leaves a statistic in doubt.
    pub fn is_left_open(&self, is_number: bool) -> bool {
        match self {
            Self::Sampled(sampled) => sampled.stopped().is_some(),
            Self::Exact(exact) => {
                // Even a remainder that is too small to mention can leave a mean or a spread unknown.
                let is_open = |statistic| is_number && exact.estimate(statistic).exact.is_none();
                exact.stop.is_some_and(|stop| {
                    stop.is_noticeable() || is_open(Statistic::Mean) || is_open(Statistic::Sd)
                })
            }
        }
    }

    /// Each cell with its count, or each value with its chance, in order, and what those rest on.
    /// `None` if nothing met the condition.
    pub fn amounts(&self) -> Option<(Vec<(f64, f64)>, Basis)> {
        match self {
            Self::Sampled(sampled) => {
                let group = Some(sampled.group()).filter(|group| group.samples > 0)?;
                let capped = sampled.stopped().map_or(0, |stopped| stopped.count);
                let counts = group.rows.iter().map(|row| (row.cell as f64, row.count as f64));
                Some((counts.collect(), Basis::Samples { samples: group.samples + capped, capped }))
            }
            Self::Exact(exact) => {
                let outcomes = exact.groups.first().filter(|group| !group.values.is_empty())?;
                let chances =
                    outcomes.values.iter().map(|&(own, chance)| (own.value, chance.into()));
                let stopped = exact.stop.map_or(0.0, |stop| stop.share);
                Some((chances.collect(), Basis::Exact { stopped }))
            }
        }
    }

    /// The share of the values that lie past another distribution's end, if that shows this one's
    /// `own_end` to lie further out. `outward` is -1 for the least values, and 1 for the greatest.
    ///
    /// Samples show it by going past the other end more often than chance allows, or by going at all
    /// where the other cannot. That end was found in samples too, so `alpha` must be for one cell.
    pub fn share_past(
        &self,
        own_end: &Estimate,
        other_end: &Estimate,
        outward: f64,
        alpha: f64,
    ) -> Option<f64> {
        let edge = other_end.value?;
        let is_past = |value: f64| (value - edge) * outward > 0.0;
        match self {
            Self::Sampled(sampled) => {
                let group = sampled.group();
                let rows = group.rows.iter().filter(|row| {
                    let values = group.seen_in(row);
                    is_past(values.low) && is_past(values.high)
                });
                let past: u64 = rows.map(|row| row.count).sum();
                let other = other_end.extremes?;
                let is_shown = !other.possible.contains(own_end.value?)
                    || clopper_pearson(past, own_end.samples, alpha).low > other.chance_beyond;
                is_shown.then(|| past.max(1) as f64 / group.samples as f64)
            }
            Self::Exact(exact) => {
                let values = exact.groups[0].values.iter().filter(|(own, _)| is_past(own.value));
                let past: f64 = values.map(|&(_, chance)| f64::from(chance)).sum();
                (own_end.exact.is_some() && other_end.exact.is_some()).then_some(past.min(1.0))
            }
        }
    }
}
