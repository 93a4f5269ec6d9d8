//! What is known about a number before any sample is drawn.

use super::number::null_as;

/// The least and greatest value that something can take. Either may be infinite.
///
/// Guaranteed intervals for means rest on these, so they may be wide but never too narrow.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Bounds {
    #[serde(deserialize_with = "null_as::negative_infinity")]
    pub low: f64,
    #[serde(deserialize_with = "null_as::infinity")]
    pub high: f64,
}

impl Bounds {
    pub const ANY: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };
    pub const UNIT: Self = Self { low: 0.0, high: 1.0 };

    pub fn new(low: impl Into<f64>, high: impl Into<f64>) -> Self {
        Self { low: low.into(), high: high.into() }
    }

    pub fn exactly(value: f64) -> Self {
        Self::around([value])
    }

    /// The values within `margin` of `centre`, rounded outward so that no margin is lost.
    pub fn about(centre: f64, margin: f64) -> Self {
        if margin == 0.0 {
            return Self::exactly(centre);
        }
        Self::around([(centre - margin).next_down(), (centre + margin).next_up()])
    }

    /// The narrowest bounds that hold all of `values`. With a NaN among them, or with no values,
    /// they are unbounded.
    pub fn around(values: impl IntoIterator<Item = f64>) -> Self {
        let each = |value: f64| if value.is_nan() { Self::ANY } else { Self::new(value, value) };
        values.into_iter().map(each).reduce(Self::union).unwrap_or(Self::ANY)
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The part of these bounds that lies in `other`, or else the end of `other` that is nearest.
    pub fn within(self, other: Self) -> Self {
        Self::around([self.low, self.high]).map(|end| other.clamp(end))
    }

    pub fn minus(self, other: Self) -> Self {
        let or = |end: f64, unknown: f64| if end.is_nan() { unknown } else { end };
        Self::new(
            or(self.low - other.high, f64::NEG_INFINITY),
            or(self.high - other.low, f64::INFINITY),
        )
    }

    /// The bounds of a function that never falls, or never rises.
    pub fn map(self, monotone: impl Fn(f64) -> f64) -> Self {
        Self::around([monotone(self.low), monotone(self.high)])
    }

    /// The bounds of a function that is monotone in each of two arguments.
    pub fn corners(self, other: Self, f: impl Fn(f64, f64) -> f64) -> Self {
        self.map(|a| f(a, other.low)).union(self.map(|a| f(a, other.high)))
    }

    #[inline(always)]
    pub fn clamp(self, value: f64) -> f64 {
        // Unlike `f64::max` and `f64::min`, each of these comparisons compiles to one instruction.
        let value = if value > self.low { value } else { self.low };
        if value < self.high { value } else { self.high }
    }

    pub fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn is_within(self, outer: Self) -> bool {
        outer.low <= self.low && self.high <= outer.high
    }

    pub fn only_value(self) -> Option<f64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn width(self) -> f64 {
        self.high - self.low
    }
}
