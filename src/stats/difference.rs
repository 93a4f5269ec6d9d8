//! A variant's difference from its base, from samples that were drawn in pairs.
//!
//! Each interval may lean on the two results' own intervals, since all of them hold together.

use super::binomial::clopper_pearson;
use super::estimate::{Estimate, Method, normal_margin};
use super::verdict::{greatest, least};
use crate::bounds::Bounds;
use crate::expr::Statistic;
use crate::sampler::{Moments, Moves, Pair, Paired};

/// The base's, then the variant's.
pub type Sides<'a> = [&'a Estimate; 2];

/// Sums of floats that should cancel leave about this much of their size.
const ROUNDING: f64 = 1e-12;

/// A guaranteed interval misses with probability at most `alpha`, if those of `sides` hold.
pub fn difference(
    statistic: Statistic,
    sides: Sides,
    (pair, paired): (&Pair, &Paired),
    drawn: u64,
    alpha: f64,
) -> Estimate {
    let possible = pair.sides.each_ref().map(|query| query.of.bounds);
    let is_bounded = possible.iter().all(|bounds| bounds.width().is_finite());
    let is_conditional = pair.sides[0].filter.is_some();
    let is_lopsided = paired.alone.iter().any(|alone| alone.count > 0);
    let (interval, method) = match statistic {
        Statistic::Chance if !is_conditional => {
            return share_difference(sides, paired.moves[0], paired.both, drawn, alpha);
        }
        Statistic::Chance | Statistic::Mean if is_bounded => {
            (bounded_mean(sides, possible, paired, drawn, alpha), Method::PairedBernstein)
        }
        Statistic::Mean => (unbounded_mean(sides, paired, alpha), Method::NormalApproximate),
        Statistic::Sd if !is_lopsided => (spread(sides, paired, alpha), Method::NormalApproximate),
        Statistic::Sd => (Bounds::ANY, Method::NormalApproximate),
        _ => {
            let [base, variant] = sides.map(|side| settled(statistic, side));
            (variant.minus(base), Method::SeparateIntervals)
        }
    };
    between(sides, interval, method)
}

/// For the chance of a condition or a member: the rate of gains, less the rate of losses.
pub fn share_difference(sides: Sides, moves: Moves, both: u64, drawn: u64, alpha: f64) -> Estimate {
    // A sample that either side failed to produce could have been a gain or a loss.
    let rate = |hits: f64| {
        let interval = |hits| clopper_pearson(hits, drawn, alpha / 2.0);
        Bounds::new(interval(hits as u64).low, interval(hits as u64 + drawn - both).high)
    };
    between(sides, rate(moves.up).minus(rate(moves.down)), Method::PairedClopperPearson)
}

fn between([base, variant]: Sides, interval: Bounds, method: Method) -> Estimate {
    Estimate {
        value: variant.value.zip(base.value).map(|(variant, base)| variant - base),
        interval: interval.within(variant.interval.minus(base.interval)),
        method,
        samples: base.samples.min(variant.samples),
        extremes: None,
        exact: None,
    }
}

/// Where a statistic lies, if what has a negligible chance does not happen.
fn settled(statistic: Statistic, estimate: &Estimate) -> Bounds {
    match (statistic, estimate.extremes) {
        (_, None) => estimate.interval,
        (Statistic::Min, Some(extremes)) => least(extremes),
        (Statistic::Max, Some(extremes)) => greatest(extremes),
        (_, Some(extremes)) => greatest(extremes).minus(least(extremes)),
    }
}

/// The sum and the sum of squares of each sample's *shift*: the variant's value less `centre`,
/// less the base's value less `centre`, where a side on which the sample does not count is zero.
///
/// With the base's true mean as the centre, the mean shift is the difference of the two means
/// times the share of samples that count in the variant. With no condition, it is the change.
fn shifts(paired: &Paired, centre: f64) -> (f64, f64) {
    let about_centre = |Moments { count, mean, squares, .. }: Moments| match count {
        0 => (0.0, 0.0),
        _ => {
            let (count, gap) = (count as f64, mean - centre);
            (count * gap, squares + count * gap * gap)
        }
    };
    let (Moves { up, down, squares }, [base, variant]) =
        (paired.moves[0], paired.alone.map(about_centre));
    (up - down + variant.0 - base.0, squares + variant.1 + base.1)
}

fn bounded_mean(
    [base, variant]: Sides,
    [was, is]: [Bounds; 2],
    paired: &Paired,
    drawn: u64,
    alpha: f64,
) -> Bounds {
    let reach = is.minus(was).union(was.minus(was));
    let centres = [base.interval.low, base.interval.high].map(|centre| shifts(paired, centre));
    let least = |sign: f64, reach: f64| {
        let centres = centres.map(|(sum, squares)| (sign * sum, squares));
        least_total(centres, reach, alpha * 0.45) / drawn as f64
    };
    let mean_shift = Bounds::new(least(1.0, -reach.low), -least(-1.0, reach.high));
    let counted = clopper_pearson(variant.samples, drawn, alpha * 0.1);
    let slack = ROUNDING * is.union(was).map(f64::abs).high;
    let Bounds { low, high } = mean_shift.corners(counted, |shift, share| shift / share);
    Bounds::new(low - slack, high + slack)
}

/// A lower limit on the expected sum of values that are never below `-reach`, which fails with
/// probability at most `alpha`: the inequality of Fan, Grama and Liu (2015), at the best of a fixed
/// ladder of stakes. Unlike the bound for a plain mean, it is narrow when most values are zero.
///
/// The limit is concave in the centre, so it holds for any centre between the two that are given.
fn least_total(centres: [(f64, f64); 2], reach: f64, alpha: f64) -> f64 {
    const STAKES: i32 = 40;
    let (log, reach) = (libm::log(f64::from(STAKES) / alpha), reach.max(f64::MIN_POSITIVE.sqrt()));
    let limit = |stake: f64| {
        let cost = -libm::log1p(-stake) - stake;
        let at = |(sum, squares): (f64, f64)| sum - (reach * log + cost * squares / reach) / stake;
        at(centres[0]).min(at(centres[1]))
    };
    (0..STAKES)
        .map(|rung| limit(0.9 * libm::pow(0.7, rung.into())))
        .fold(f64::NEG_INFINITY, f64::max)
}

fn unbounded_mean(sides: Sides, paired: &Paired, alpha: f64) -> Bounds {
    let [Some(base), Some(variant)] = sides.map(|side| side.value) else {
        return Bounds::ANY;
    };
    let counted = sides[1].samples as f64;
    let (sum, squares) = shifts(paired, base);
    // Each sample that counts in the variant is expected to shift by the difference.
    let (change, base_alone) = (variant - base, paired.alone[0]);
    let in_variant = sum + base_alone.count as f64 * (base_alone.mean - base);
    let residual = (squares - 2.0 * change * in_variant + change * change * counted).max(0.0);
    let samples = sides[0].samples.min(sides[1].samples);
    let margin = normal_margin(residual.sqrt() / counted, samples, alpha);
    around(change, margin + ROUNDING * (variant.abs() + base.abs()))
}

/// The change in variance, over the sum of the two standard deviations.
fn spread(sides: Sides, paired: &Paired, alpha: f64) -> Bounds {
    let [Some(base), Some(variant)] = sides.map(|side| side.value) else {
        return Bounds::ANY;
    };
    let error = paired.spreads.sd().unwrap_or(f64::INFINITY) / (paired.both as f64).sqrt();
    let margin = normal_margin(error, paired.both, alpha) + 1e3 * ROUNDING * variant * base;
    let sum = sides[0].interval.corners(sides[1].interval, |a, b| a + b);
    around(variant * variant - base * base, margin).corners(sum, |change, sum| change / sum)
}

fn around(centre: f64, margin: f64) -> Bounds {
    Bounds::around([centre - margin, centre + margin])
}
