//! Holding an estimate against a claim. Only its guaranteed interval, or its exact value, has a say.

use std::cmp::Ordering;

use super::estimate::{Estimate, Extremes, Method};
use crate::base::bounds::Bounds;
use crate::base::rational::Rational;
use crate::base::verdict::Verdict;
use crate::expr::{Quantity, Scale, Statistic};
use crate::stats::{Band, ClaimedRange};

/// Sampling cannot show that something never happens. Below this chance we say that it does not.
pub const NEGLIGIBLE: f64 = 1e-6;

pub fn judge(claimed: ClaimedRange, quantity: Quantity, estimate: &Estimate) -> Verdict {
    judge_with(NEGLIGIBLE, claimed, quantity, estimate)
}

/// Whether the verdict is open, or would be without the convention on what is negligible.
pub fn is_unproved(claimed: ClaimedRange, quantity: Quantity, estimate: &Estimate) -> bool {
    judge_with(0.0, claimed, quantity, estimate) == Verdict::Inconclusive
}

/// A chance of `negligible` or less may support "never" or "at most". It refutes nothing.
fn judge_with(
    negligible: f64,
    claimed: ClaimedRange,
    quantity: Quantity,
    estimate: &Estimate,
) -> Verdict {
    if (estimate.value.is_none() && estimate.exact.is_none()) || may_not_exist(quantity, estimate) {
        return Verdict::Inconclusive;
    }
    let absolute = |is_contradicted: bool, chance_of_exception: f64| match chance_of_exception {
        _ if is_contradicted => Verdict::Refuted,
        chance if chance <= negligible => Verdict::Supported,
        _ => Verdict::Inconclusive,
    };
    // An enumeration that leaves an end open has met the very states that may lie beyond it.
    let is_negligible = |extremes: Extremes| {
        extremes.chance_beyond < negligible && estimate.method != Method::Exact
    };
    let least =
        |band: Band, own: Extremes| end(band, own.seen.low, own.possible.low, is_negligible(own));
    let greatest =
        |band: Band, own: Extremes| end(band, own.seen.high, own.possible.high, is_negligible(own));
    let interval = estimate.interval;
    match (claimed, estimate.exact, estimate.extremes) {
        (ClaimedRange::Never, exact, _) => {
            absolute(interval.low > 0.0 || exact.is_some_and(Rational::is_nonzero), interval.high)
        }
        (ClaimedRange::Always, ..) => absolute(interval.high < 1.0, 1.0 - interval.low),
        (ClaimedRange::Band(band), Some(exact), _) => judge_exact(band, quantity, exact, interval),
        (ClaimedRange::Band(band), None, None) => match interval.only_value() {
            Some(value) => compare(band, Bounds::exactly(to_edge(band, value))),
            None => compare(band, interval),
        },
        (ClaimedRange::Band(band), None, Some(own)) if quantity.is(Statistic::Min) => {
            least(band, own)
        }
        (ClaimedRange::Band(band), None, Some(own)) => greatest(band, own),
        (ClaimedRange::Ends { least: low, greatest: high }, _, Some(own)) => {
            match [least(low, own), greatest(high, own)] {
                [Verdict::Supported, Verdict::Supported] => Verdict::Supported,
                ends if ends.contains(&Verdict::Refuted) => Verdict::Refuted,
                _ => Verdict::Inconclusive,
            }
        }
        (ClaimedRange::Ends { .. }, _, None) => Verdict::Inconclusive,
    }
}

/// A sample that was stopped, and has no bound, may never end. Then there is no mean or spread to judge.
pub(super) fn may_not_exist(quantity: Quantity, estimate: &Estimate) -> bool {
    matches!(quantity, Quantity::Single(Statistic::Mean | Statistic::Sd))
        && estimate.stopped().is_some_and(|(_, spread)| !spread.width().is_finite())
}

pub fn compare(band: Band, interval: Bounds) -> Verdict {
    if band.contains(interval.low) && band.contains(interval.high) {
        Verdict::Supported
    } else if band.is_above(interval.high) || band.is_below(interval.low) {
        Verdict::Refuted
    } else {
        Verdict::Inconclusive
    }
}

/// The edge of the band, if a value is that but for rounding, as `6 * 1.1` is 6.6.
fn to_edge(band: Band, value: f64) -> f64 {
    let is_near = |edge: &f64| (edge - value).abs() <= 8.0 * f64::EPSILON * value.abs();
    let edge = [band.ends.low, band.ends.high].into_iter().find(is_near);
    edge.filter(|_| value.is_finite() && value.fract() != 0.0).unwrap_or(value)
}

/// Judges an extreme that lies between the value that was `seen` and the model's `bound`.
fn end(band: Band, seen: f64, bound: f64, is_rest_negligible: bool) -> Verdict {
    let is_reached = seen == bound;
    let seen = to_edge(band, seen);
    // A bound may be the float just short of an edge on purpose, as that of an age under 100 is.
    let at_edge = to_edge(band, bound);
    let bound = if is_reached || band.contains(at_edge) { at_edge } else { bound };
    match compare(band, Bounds::around([seen, bound])) {
        Verdict::Inconclusive if is_rest_negligible && band.contains(seen) => Verdict::Supported,
        verdict => verdict,
    }
}

/// A float cannot say on which side of an edge a value lies that is within its rounding of it.
fn judge_exact(band: Band, quantity: Quantity, exact: Rational, floats: Bounds) -> Verdict {
    if band.ends.only_value().is_some_and(|value| (exact - value.into()).is_nonzero()) {
        return Verdict::Refuted;
    }
    let mut near = floats;
    for edge in [band.ends.low, band.ends.high].into_iter().filter(|edge| edge.is_finite()) {
        let is_short_of_certain =
            quantity.scale() == Scale::Chance && edge == 1.0 && floats.high < 1.0;
        near = match exact.compare(edge.into()) {
            Some(Ordering::Equal) => Bounds::exactly(edge),
            Some(Ordering::Greater) => near.within(Bounds::new(edge.next_up(), f64::INFINITY)),
            Some(Ordering::Less) => near.within(Bounds::new(f64::NEG_INFINITY, edge.next_down())),
            None if is_short_of_certain => near,
            None => return Verdict::Inconclusive,
        };
    }
    compare(band, near)
}

/// Whether more samples could decide a claim that is still open.
pub fn could_be_decided(claimed: ClaimedRange, quantity: Quantity, estimate: &Estimate) -> bool {
    match estimate.stopped() {
        _ if matches!(estimate.method, Method::Exact | Method::NormalApproximate) => false,
        // With endless samples, what was stopped would be all that is left of the interval.
        Some((share, spread)) => {
            let extremes = estimate.extremes.map(|own| Extremes { chance_beyond: share, ..own });
            let limit = Estimate { interval: spread, extremes, ..*estimate };
            judge(claimed, quantity, &limit) != Verdict::Inconclusive
        }
        None => true,
    }
}
