//! An estimate as it is reported, without the working state that the statistics keep in theirs.

use serde::{Deserialize, Serialize};

use crate::base::bounds::Bounds;
use crate::base::number::scientific;
use crate::base::rational::{Fraction, Rational};
use crate::stats::{self, Caveat, Extremes, Method};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(from = "Json", into = "Json")]
pub struct Estimate {
    /// `None` when too few samples met the condition, or no float can hold it.
    pub value: Option<f64>,
    /// The guaranteed interval.
    pub interval: Bounds,
    /// The interval by the normal approximation, where loose bounds leave the guarantee of little use.
    pub approximate: Option<Bounds>,
    pub method: Method,
    /// The samples that met the condition.
    pub samples: u64,
    /// What was seen and is possible, for `min`, `max` and `range`.
    pub extremes: Option<Extremes>,
    pub exact: Option<Exact>,
    /// The common logarithm of the size of an exact value that no float can hold.
    pub log10: Option<f64>,
    pub caveat: Option<Caveat>,
    /// Whether it takes the unfollowed rest of a loop to go on ending as the part before it did.
    pub rests_on_ending: bool,
}

/// Marks a value that was enumerated, and is known to more digits than are shown.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Exact {
    /// `None` if it is unknown or too long to read. In JSON that is null, and a sampled value lacks the
    /// field.
    #[serde(deserialize_with = "Option::deserialize")]
    pub fraction: Option<Fraction>,
}

impl From<Rational> for Exact {
    fn from(value: Rational) -> Self {
        Self { fraction: value.fraction() }
    }
}

impl From<stats::Estimate> for Estimate {
    fn from(estimate: stats::Estimate) -> Self {
        let is_approximated =
            estimate.has_loose_bounds() || estimate.method == Method::NormalApproximate;
        let beyond_floats = estimate.exact.filter(|_| estimate.value.is_none());
        Self {
            value: estimate.value,
            interval: estimate.interval,
            approximate: estimate.approximate.filter(|_| is_approximated),
            method: estimate.method,
            samples: estimate.samples,
            extremes: estimate.extremes,
            exact: estimate.exact.map(Exact::from),
            log10: beyond_floats.map(|exact| exact.size().log10()),
            caveat: estimate.caveat,
            rests_on_ending: estimate.rests_on_ending,
        }
    }
}

impl Estimate {
    /// The interval that goes with `method`, for tables and charts.
    pub fn shown_interval(&self) -> Bounds {
        self.shown_approximation().unwrap_or(self.interval)
    }

    fn shown_approximation(&self) -> Option<Bounds> {
        self.approximate.filter(|own| self.method == Method::NormalApproximate && own.width() > 0.0)
    }

    /// Whether what was stopped makes up much of the interval.
    pub fn is_mostly_stopped(&self) -> bool {
        let Some(Caveat::Stopped { spread, .. }) = self.caveat else { return false };
        spread.width() > self.interval.width() / 10.0 || spread.width().is_infinite()
    }

    /// The value to draw. Where much was stopped, no value in the interval is likelier than another.
    pub fn point(&self) -> Option<f64> {
        self.value.filter(|_| !self.is_mostly_stopped())
    }

    pub fn has_loose_bounds(&self) -> bool {
        matches!(self.caveat, Some(Caveat::LooseBounds { .. }))
    }

    /// An exact value that is too small for a float, in words such as `8.70981e-603`.
    pub fn tiny(&self) -> Option<String> {
        let sign = if self.interval.low < 0.0 { "-" } else { "" };
        Some(format!("{sign}{}", scientific(self.log10?)))
    }
}

/// In format 1, `low` and `high` are the interval that goes with `method`, even if it is approximate.
#[derive(Serialize, Deserialize)]
struct Json {
    estimate: Option<f64>,
    #[serde(flatten)]
    shown: Bounds,
    method: Method,
    matching: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    extremes: Option<Extremes>,
    #[serde(flatten)]
    exact: Option<Exact>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tiny: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    log10: Option<f64>,
    #[serde(flatten)]
    caveat: Option<Caveat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    approximate: Option<Bounds>,
    /// Only there if `shown` is approximate.
    #[serde(skip_serializing_if = "Option::is_none")]
    guaranteed: Option<Bounds>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    rests_on_ending: bool,
}

impl From<Estimate> for Json {
    fn from(estimate: Estimate) -> Self {
        Self {
            estimate: estimate.value,
            shown: estimate.shown_interval(),
            method: estimate.method,
            matching: estimate.samples,
            extremes: estimate.extremes,
            exact: estimate.exact,
            tiny: estimate.tiny(),
            log10: estimate.log10,
            caveat: estimate.caveat,
            approximate: estimate.approximate.filter(|_| estimate.has_loose_bounds()),
            guaranteed: estimate.shown_approximation().map(|_| estimate.interval),
            rests_on_ending: estimate.rests_on_ending,
        }
    }
}

impl From<Json> for Estimate {
    fn from(json: Json) -> Self {
        Self {
            value: json.estimate,
            interval: json.guaranteed.unwrap_or(json.shown),
            approximate: json.approximate.or(json.guaranteed.map(|_| json.shown)),
            method: json.method,
            samples: json.matching,
            extremes: json.extremes,
            exact: json.exact,
            log10: json.log10,
            caveat: json.caveat,
            rests_on_ending: json.rests_on_ending,
        }
    }
}
