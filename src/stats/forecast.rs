//! About how many samples would decide a claim that is still open.

use super::bernstein::Margin;
use super::estimate::{Estimate, Method};
use super::verdict::{NEGLIGIBLE, could_be_decided};
use crate::base::bounds::Bounds;
use crate::expr::{Quantity, Statistic};
use crate::stats::{Band, ClaimedRange};

/// The samples that would decide a claim that `drawn` samples did not, rounded up to two digits.
pub fn samples_needed(
    claimed: ClaimedRange,
    quantity: Quantity,
    estimate: &Estimate,
    drawn: u64,
) -> Option<u64> {
    if !could_be_decided(claimed, quantity, estimate) {
        return None;
    }
    let needed = drawn as f64 * growth_needed(claimed, quantity, estimate)?.max(1.0);
    (1.0..1e18).contains(&needed).then(|| {
        let step = 10_u64.pow((needed as u64).ilog10().saturating_sub(1));
        (needed as u64 / step + 1) * step
    })
}

/// Whether loose bounds would leave a claim open with this many `times` the samples. Their margin
/// owes nothing to luck, so this forecast can be trusted.
pub fn is_out_of_reach(
    claimed: ClaimedRange,
    quantity: Quantity,
    estimate: &Estimate,
    times: f64,
) -> bool {
    let growth = growth_needed(claimed, quantity, estimate);
    estimate.has_loose_bounds() && growth.is_some_and(|growth| growth.is_finite() && growth > times)
}

/// How many times the samples it would take, if the estimate holds. `None` if there is no telling.
fn growth_needed(claimed: ClaimedRange, quantity: Quantity, estimate: &Estimate) -> Option<f64> {
    let value = estimate.value?;
    if let Some(extremes) = estimate.extremes {
        // A claim that an end lies beyond what was seen waits for a sample that may never come.
        let is_seen = match claimed {
            ClaimedRange::Ends { least, greatest } => {
                least.contains(extremes.seen.low) && greatest.contains(extremes.seen.high)
            }
            ClaimedRange::Band(band) => band.contains(value),
            ClaimedRange::Never | ClaimedRange::Always => false,
        };
        return is_seen.then_some(extremes.chance_beyond / NEGLIGIBLE);
    }
    let interval = estimate.interval;
    let margin = (interval.high - value).max(value - interval.low);
    let ClaimedRange::Band(Band { ends, .. }) = claimed else {
        return Some(margin / NEGLIGIBLE);
    };
    let gap = |ends: Bounds, value: f64| (value - ends.low).abs().min((value - ends.high).abs());
    Some(match estimate.margin {
        Some(margin) => {
            // The next estimate has its own luck, and so must have room inside the gap.
            let margin = Margin { of_spread: 1.6 * margin.of_spread, ..margin };
            let gap = match quantity {
                Quantity::Single(Statistic::Sd) => {
                    gap(ends.map(|end| end * end.abs()), value * value)
                }
                _ => gap(ends, value),
            };
            margin.growth_for(0.9 * gap)
        }
        None if estimate.method == Method::Combined => return None,
        // With no spread, the margin shrinks with the count and not with its root.
        None if interval.low == value || interval.high == value => margin / gap(ends, value),
        None => (margin / gap(ends, value)).powi(2),
    })
}
