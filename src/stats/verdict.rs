//! Holding an estimate against a claim.

use super::estimate::{Estimate, Extremes};
use crate::bounds::Bounds;
use crate::expr::Statistic;
use crate::scenario::{Band, Stated, Verdict};

/// Sampling cannot show that something never happens. Below this chance we say that it does not.
pub const NEGLIGIBLE: f64 = 1e-6;

pub fn judge(stated: Stated, statistic: Statistic, estimate: &Estimate) -> Verdict {
    let Some(value) = estimate.value else {
        return Verdict::Inconclusive;
    };
    let absolute = |is_contradicted: bool, chance_of_exception: f64| match chance_of_exception {
        _ if is_contradicted => Verdict::Refuted,
        ..NEGLIGIBLE => Verdict::Supported,
        _ => Verdict::Inconclusive,
    };
    if let (Stated::Band(band), Some(exact)) = (stated, estimate.exact)
        && let Some(claimed) = band.ends.only_value()
    {
        return if exact.equals(claimed.into()) { Verdict::Supported } else { Verdict::Refuted };
    }
    match (stated, estimate.extremes) {
        (Stated::Never, _) => absolute(value > 0.0, estimate.interval.high),
        (Stated::Always, _) => absolute(value < 1.0, 1.0 - estimate.interval.low),
        (Stated::Band(band), None) => compare(band, estimate.interval),
        (Stated::Band(band), Some(extremes)) if statistic == Statistic::Min => {
            compare(band, least(extremes))
        }
        (Stated::Band(band), Some(extremes)) => compare(band, greatest(extremes)),
        (Stated::Ends { least: low, greatest: high }, Some(extremes)) => {
            match [compare(low, least(extremes)), compare(high, greatest(extremes))] {
                [Verdict::Supported, Verdict::Supported] => Verdict::Supported,
                ends if ends.contains(&Verdict::Refuted) => Verdict::Refuted,
                _ => Verdict::Inconclusive,
            }
        }
        (Stated::Ends { .. }, None) => Verdict::Inconclusive,
    }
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

/// Where the minimum lies, if what has a negligible chance does not happen.
pub(super) fn least(Extremes { seen, possible, chance_beyond }: Extremes) -> Bounds {
    Bounds::new(if chance_beyond < NEGLIGIBLE { seen.low } else { possible.low }, seen.low)
}

pub(super) fn greatest(Extremes { seen, possible, chance_beyond }: Extremes) -> Bounds {
    Bounds::new(seen.high, if chance_beyond < NEGLIGIBLE { seen.high } else { possible.high })
}

/// Roughly how many times the samples an inconclusive claim would take, if the estimate holds.
/// `None` when there is no estimate, or it lies on the edge of the band.
fn growth_needed(stated: Stated, estimate: &Estimate) -> Option<f64> {
    let value = estimate.value?;
    let margin = (estimate.interval.high - value).max(value - estimate.interval.low);
    Some(match (stated, estimate.extremes) {
        (_, Some(extremes)) => extremes.chance_beyond / NEGLIGIBLE,
        (Stated::Band(Band { ends, .. }), None) => {
            let ratio = margin / (value - ends.low).abs().min((value - ends.high).abs());
            // With no spread, the margin shrinks with the count and not with its root.
            if estimate.interval.low == value || estimate.interval.high == value {
                ratio
            } else {
                ratio * ratio
            }
        }
        _ => margin / NEGLIGIBLE,
    })
}

/// The samples that would decide a claim that `drawn` samples did not, rounded up to two digits.
pub fn samples_needed(stated: Stated, estimate: &Estimate, drawn: u64) -> Option<u64> {
    let needed = drawn as f64 * growth_needed(stated, estimate)?.max(1.0);
    (1.0..1e18).contains(&needed).then(|| {
        let step = 10_u64.pow((needed as u64).ilog10().saturating_sub(1));
        (needed as u64 / step + 1) * step
    })
}
