//! Widening an interval for the samples that were stopped at a limit, and could have ended any way.

use super::binomial::clopper_pearson;
use super::estimate::{Caveat, Estimate, Method};
use crate::base::bounds::Bounds;

/// The samples of one group that were stopped before their values were known.
#[derive(Clone, Copy)]
pub struct Stopped {
    pub count: u64,
    /// The mean of their values as they stood.
    pub stood: f64,
    /// Where their values could have ended.
    pub bounds: Bounds,
    /// Whether they are sure to meet the condition, and to be in this group.
    pub is_placed: bool,
}

impl Stopped {
    pub(super) fn caveat(&self, known: u64, spread: Bounds) -> Caveat {
        Caveat::Stopped { share: self.count as f64 / (known + self.count) as f64, spread }
    }

    /// Whether they could change the share of the values in `event`.
    pub fn could_be_in(&self, event: Bounds) -> bool {
        !self.is_placed || chance_within(self.bounds, event).high > 0.0
    }

    /// The chance of a value in `event`, which `hits` of the `known` samples had.
    pub fn share(&self, hits: u64, known: u64, event: Bounds, alpha: f64) -> Estimate {
        let counts = |share_that_hit: Option<f64>| match share_that_hit {
            Some(share) => (hits + (share * self.count as f64).round() as u64, known + self.count),
            None => (hits, known),
        };
        let value = |end| {
            let (hits, all) = counts(end);
            hits as f64 / all as f64
        };
        let interval = |end| {
            let (hits, all) = counts(end);
            clopper_pearson(hits, all, alpha)
        };
        let could_hit = chance_within(self.bounds, event);
        let spread = over_endings(could_hit, self.is_placed, |end| Bounds::exactly(value(end)));
        let interval = over_endings(could_hit, self.is_placed, interval);
        // As they stood, the mean of a condition is the share for which it held.
        let stood = if event == Bounds::exactly(1.0) { self.stood } else { 0.0 };
        let stood = value(Some(could_hit.clamp(stood)));
        Estimate {
            caveat: Some(self.caveat(known, spread.within(Bounds::UNIT))),
            ..Estimate::new(stood, interval, Method::ClopperPearson, known + self.count)
        }
    }
}

/// The chance that a value which lies within `bounds` lies in `event`: zero, one, or anything between.
pub(super) fn chance_within(bounds: Bounds, event: Bounds) -> Bounds {
    Bounds::new(bounds.is_within(event), bounds.low <= event.high && event.low <= bounds.high)
}

/// The range of a statistic that rises with each value. `of` gives its interval if all that were stopped had
/// ended at one value, or with `None` if none of them had met the condition.
pub(super) fn over_endings(
    bounds: Bounds,
    is_placed: bool,
    of: impl Fn(Option<f64>) -> Bounds,
) -> Bounds {
    let ends = Bounds::new(of(Some(bounds.low)).low, of(Some(bounds.high)).high);
    if is_placed { ends } else { ends.union(of(None)) }
}

/// How far a share of unknown values can move the `variance` of the rest, for each unit of that share,
/// where all values lie within `all`. This follows from the law of total variance.
pub(super) fn shift_of_variance(variance: f64, all: Bounds) -> Bounds {
    Bounds::new(-variance, all.width() * all.width())
}
