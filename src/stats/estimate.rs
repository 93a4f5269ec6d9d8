//! An estimate and an interval for each statistic.

use serde::Serialize;

use super::binomial::{clopper_pearson, z_score};
use crate::bounds::Bounds;
use crate::expr::Statistic;
use crate::rational::Rational;
use crate::sampler::Moments;
use crate::tables::Group;

/// A normal approximation says nothing worth printing about fewer samples.
const LEAST_FOR_APPROXIMATION: u64 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    ClopperPearson,
    EmpiricalBernstein,
    OrderStatistics,
    ObservedExtreme,
    /// The only method that carries no guarantee.
    NormalApproximate,
    PairedClopperPearson,
    PairedBernstein,
    /// A difference that is bounded by the two results' own intervals.
    SeparateIntervals,
    Exact,
    /// There is no result.
    None,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Estimate {
    /// `None` when too few samples met the condition.
    #[serde(rename = "estimate")]
    pub value: Option<f64>,
    #[serde(flatten)]
    pub interval: Bounds,
    pub method: Method,
    /// The samples that met the condition.
    #[serde(rename = "matching")]
    pub samples: u64,
    /// For `min`, `max` and `range`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extremes: Option<Extremes>,
    /// For a value that was enumerated.
    #[serde(rename = "fraction", skip_serializing_if = "Option::is_none")]
    pub exact: Option<Rational>,
}

impl Estimate {
    pub const NONE: Self = Self {
        value: None,
        interval: Bounds::ANY,
        method: Method::None,
        samples: 0,
        extremes: None,
        exact: None,
    };

    pub fn exact(value: f64, samples: u64) -> Self {
        let interval = Bounds::exactly(value);
        Self {
            value: Some(value),
            interval,
            method: Method::Exact,
            samples,
            extremes: None,
            exact: None,
        }
    }

    pub fn of_share(hits: u64, samples: u64, alpha: f64) -> Self {
        Self {
            value: (samples > 0).then(|| hits as f64 / samples as f64),
            interval: clopper_pearson(hits, samples, alpha),
            method: Method::ClopperPearson,
            samples,
            extremes: None,
            exact: None,
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Extremes {
    pub seen: Bounds,
    pub possible: Bounds,
    /// An upper limit on the chance of a value beyond an end that was seen.
    pub chance_beyond: f64,
}

/// Estimates a statistic of values that lie within `possible`.
/// A guaranteed interval misses with probability at most `alpha`.
pub fn estimate(statistic: Statistic, group: &Group, possible: Bounds, alpha: f64) -> Estimate {
    let Moments { seen, mean, .. } = group.moments;
    let samples = group.samples;
    let (value, interval, method) = match statistic {
        Statistic::Chance => return Estimate::of_share(group.count_of(1), samples, alpha),
        Statistic::Mean if possible.width().is_finite() => {
            let margin = bernstein_margin(&group.moments, possible.width(), alpha);
            (mean, around(mean, margin, possible), Method::EmpiricalBernstein)
        }
        Statistic::Mean => {
            let error = group.moments.sd().map_or(f64::INFINITY, |sd| sd / (samples as f64).sqrt());
            (
                mean,
                around(mean, normal_margin(error, samples, alpha), possible),
                Method::NormalApproximate,
            )
        }
        Statistic::Sd => {
            let sd = group.moments.sd().unwrap_or(f64::NAN);
            // The delta method, which does not assume that the values are normal.
            let error = if sd > 0.0 {
                sd * ((group.kurtosis() - 1.0).max(0.0) / samples as f64).sqrt() / 2.0
            } else {
                0.0
            };
            let interval =
                around(sd, normal_margin(error, samples, alpha), Bounds::new(0, possible.width()));
            (sd, interval, Method::NormalApproximate)
        }
        Statistic::Quantile(level) => (
            group.quantile(level),
            quantile_interval(group, level, possible, alpha),
            Method::OrderStatistics,
        ),
        Statistic::Min => {
            (seen.low, Bounds::new(possible.low, possible.clamp(seen.low)), Method::ObservedExtreme)
        }
        Statistic::Max => (
            seen.high,
            Bounds::new(possible.clamp(seen.high), possible.high),
            Method::ObservedExtreme,
        ),
        Statistic::Range => (
            seen.width(),
            Bounds::new(seen.width().max(0.0), possible.width()),
            Method::ObservedExtreme,
        ),
    };
    let has_extremes = method == Method::ObservedExtreme && samples > 0;
    Estimate {
        value: (samples > 0 && value.is_finite()).then_some(value),
        interval,
        method,
        samples,
        exact: None,
        extremes: has_extremes.then(|| Extremes {
            seen,
            possible,
            chance_beyond: clopper_pearson(0, samples, alpha).high,
        }),
    }
}

fn around(centre: f64, margin: f64, possible: Bounds) -> Bounds {
    if (centre + margin).is_finite() {
        Bounds::new(centre - margin, centre + margin).map(|end| possible.clamp(end))
    } else {
        possible
    }
}

/// Maurer and Pontil (2009), theorem 4, with `alpha / 2` on each side.
fn bernstein_margin(moments: &Moments, width: f64, alpha: f64) -> f64 {
    let (n, log) = (moments.count as f64, libm::log(4.0 / alpha));
    moments.sd().map_or(f64::INFINITY, |sd| {
        sd * (2.0 * log / n).sqrt() + 7.0 * width * log / (3.0 * (n - 1.0))
    })
}

pub(super) fn normal_margin(standard_error: f64, samples: u64, alpha: f64) -> f64 {
    if samples < LEAST_FOR_APPROXIMATION {
        f64::INFINITY
    } else {
        z_score(alpha / 2.0) * standard_error
    }
}

/// The values at which "`level` of all samples lie at or below" cannot be ruled out.
/// These are the binomial order statistics, and they hold for discrete values too.
fn quantile_interval(group: &Group, level: f64, possible: Bounds, alpha: f64) -> Bounds {
    let rows = group.rows();
    let share = |count: u64| clopper_pearson(count, group.samples, alpha);
    let first_possible = rows.partition_point(|row| share(row.cumulative_count).high < level);
    let first_certain = rows.partition_point(|row| share(row.cumulative_count).low < level);
    let low = rows
        .get(first_possible)
        .filter(|_| share(0).high < level)
        .map(|row| group.seen_in(row).low);
    let high = rows.get(first_certain).map(|row| group.seen_in(row).high);
    Bounds::new(low.unwrap_or(possible.low), high.unwrap_or(possible.high))
}
