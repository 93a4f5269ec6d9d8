//! What is known of a statistic: a value, an interval that is guaranteed, and why it is no narrower.

use serde::{Deserialize, Serialize};

use super::bernstein::Margin;
use super::binomial::clopper_pearson;
use crate::base::bounds::Bounds;
use crate::base::rational::Rational;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    ClopperPearson,
    EmpiricalBernstein,
    OrderStatistics,
    ObservedExtreme,
    /// For a value with no bounds, about whose mean samples can guarantee nothing.
    NormalApproximate,
    PairedClopperPearson,
    PairedBernstein,
    /// A difference that is bounded by the two results' own intervals.
    SeparateIntervals,
    /// Arithmetic on the intervals of a measure's parts.
    Combined,
    Exact,
    /// There is no result.
    None,
}

#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// `None` when too few samples met the condition, or no float can hold it.
    pub value: Option<f64>,
    /// Always guaranteed, and so the only interval that may decide anything.
    pub interval: Bounds,
    /// The normal approximation's interval, for a mean or a spread. It is only ever printed.
    pub approximate: Option<Bounds>,
    pub method: Method,
    /// The samples that met the condition, or the rarest of a combined measure's conditions.
    pub samples: u64,
    /// Only `min`, `max` and `range` have extremes.
    pub extremes: Option<Extremes>,
    /// The value as a fraction, if it was enumerated and is known to more digits than are shown.
    pub exact: Option<Rational>,
    pub caveat: Option<Caveat>,
    /// How the interval of a mean, or of a variance, narrows with more samples.
    pub margin: Option<Margin>,
    /// Whether it takes the unfollowed rest of a loop to go on ending as the part before it did.
    pub rests_on_ending: bool,
}

/// Why an interval is wider than the luck of the samples alone would make it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "caveat", rename_all = "snake_case")]
pub enum Caveat {
    /// A `share` of the samples were stopped at a limit. How they would have ended moves the
    /// value within `spread`, however many samples are drawn.
    Stopped {
        #[serde(rename = "stopped_share")]
        share: f64,
        #[serde(rename = "stopped_spread")]
        spread: Bounds,
    },
    /// The guarantee must allow for values anywhere in these bounds, far beyond those that were seen.
    LooseBounds { bounds: Bounds },
    /// An enumeration's arithmetic ran out of digits.
    Rounding,
    /// A combined measure divides by something that is zero, or whose interval holds zero.
    ZeroDivisor,
    /// A combined measure takes a root, a power or a logarithm of something that has none, or may not.
    OutsideDomain,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Extremes {
    pub seen: Bounds,
    pub possible: Bounds,
    /// An upper limit on the chance of a value beyond an end that was seen.
    pub chance_beyond: f64,
}

impl Estimate {
    pub const NONE: Self = Self {
        value: None,
        interval: Bounds::ANY,
        approximate: None,
        method: Method::None,
        samples: 0,
        extremes: None,
        exact: None,
        caveat: None,
        margin: None,
        rests_on_ending: false,
    };

    pub fn new(value: f64, interval: Bounds, method: Method, samples: u64) -> Self {
        let value = value.is_finite().then(|| interval.clamp(value));
        Self { value, interval, method, samples, ..Self::NONE }
    }

    pub fn exact(value: f64, samples: u64) -> Self {
        Self::new(value, Bounds::exactly(value), Method::Exact, samples)
    }

    pub fn of_share(hits: u64, samples: u64, alpha: f64) -> Self {
        let interval = clopper_pearson(hits, samples, alpha);
        Self::new(hits as f64 / samples as f64, interval, Method::ClopperPearson, samples)
    }

    /// The share of the samples that were stopped, and the spread that they leave.
    pub fn stopped(&self) -> Option<(f64, Bounds)> {
        match self.caveat {
            Some(Caveat::Stopped { share, spread }) => Some((share, spread)),
            _ => None,
        }
    }

    /// The value, if it is sure enough to be printed to six digits with no interval.
    pub fn to_digits_shown(self) -> Option<f64> {
        self.value.filter(|value| self.interval.width() <= 1e-6 * value.abs())
    }

    pub fn has_loose_bounds(&self) -> bool {
        matches!(self.caveat, Some(Caveat::LooseBounds { .. }))
    }

    /// Whether its arithmetic has no result, or may have none.
    pub fn may_be_undefined(&self) -> bool {
        matches!(self.caveat, Some(Caveat::ZeroDivisor | Caveat::OutsideDomain))
    }

    /// Whether the guarantee is far wider than the samples' own precision, and too wide to be of use.
    pub(super) fn is_needlessly_wide(&self) -> bool {
        let margin = self.interval.width() / 2.0;
        let is_wide = |(value, approximate): (f64, Bounds)| {
            margin > 2.0 * approximate.width() && margin > 0.01 * value.abs()
        };
        self.method == Method::NormalApproximate
            || self.value.zip(self.approximate).is_some_and(is_wide)
    }
}
