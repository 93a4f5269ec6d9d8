//! A variant's difference from its base, from samples that were drawn in pairs or from two enumerations.
//!
//! Each interval may lean on the two results' own intervals, since all of them hold together.

use super::bernstein::Margin;
use super::binomial::{clopper_pearson, z_score};
use super::estimate::{Caveat, Estimate, Method};
use super::sampled::approximate;
use crate::base::bounds::Bounds;
use crate::expr::Statistic;
use crate::sampler::{Counts, Moments, Moves, Pair, Paired, Query};

/// The base's estimate, then the variant's.
pub type Sides<'a> = [&'a Estimate; 2];

/// Sums of floats that should cancel leave about this much of their size.
const ROUNDING: f64 = 1e-14;

/// A variant's counts give its differences from the base. `position` is that of a pair in the job.
/// An interval misses with probability at most `alpha`, if those of `sides` hold.
impl Counts {
    pub fn difference(
        &self,
        statistic: Statistic,
        sides: Sides,
        pairs: &[Pair],
        position: usize,
        alpha: f64,
    ) -> Estimate {
        let Some(paired) = self.paired(position) else {
            return sides[1].exactly_less(sides[0]);
        };
        let pair = &pairs[position];
        match statistic {
            Statistic::Chance if pair.sides[0].filter.is_none() => {
                self.share_difference(sides, position, 0, alpha)
            }
            Statistic::Chance | Statistic::Mean if can_pair(sides) => {
                mean_difference(sides, pair, paired, self.samples(), alpha)
            }
            _ => separately(sides),
        }
    }

    /// The difference in the chance of one of the pair's members. A condition has only the first.
    pub fn share_difference(
        &self,
        sides: Sides,
        position: usize,
        member: usize,
        alpha: f64,
    ) -> Estimate {
        match self.paired(position) {
            Some(paired) => {
                gains_less_losses(sides, paired.moves[member], paired.both, self.samples(), alpha)
            }
            None => sides[1].exactly_less(sides[0]),
        }
    }

    /// Whether a share's gains and losses are so nearly even that [`share_difference`] will hold 0. It
    /// saves working out the intervals of the hundreds of shares that have not moved.
    ///
    /// An interval excludes 0 only beyond `z` standard errors, so half of that leaves a wide margin.
    ///
    /// [`share_difference`]: Self::share_difference
    pub fn is_share_plainly_even(&self, position: usize, member: usize, alpha: f64) -> bool {
        self.paired(position).filter(|paired| paired.both == self.samples()).is_some_and(|paired| {
            let Moves { up, down } = paired.moves[member];
            (up - down).abs() <= z_score(alpha / 2.0) / 2.0 * (up + down).sqrt()
        })
    }
}

/// The change in a chance is the rate of gains, less the rate of losses.
fn gains_less_losses(sides: Sides, moves: Moves, both: u64, drawn: u64, alpha: f64) -> Estimate {
    if !can_pair(sides) {
        return separately(sides);
    }
    // A sample that either side failed to produce could have been a gain or a loss.
    let rate = |hits: f64| {
        let interval = |hits| clopper_pearson(hits, drawn, alpha / 2.0);
        match drawn - both {
            0 => interval(hits as u64),
            lost => Bounds::new(interval(hits as u64).low, interval(hits as u64 + lost).high),
        }
    };
    narrowed(sides, rate(moves.up).minus(rate(moves.down)), Method::PairedClopperPearson)
}

/// The change in a sample that was stopped is not known.
pub(super) fn can_pair(sides: Sides) -> bool {
    sides.iter().all(|side| side.stopped().is_none())
}

/// Bounds the difference by the two results' own intervals.
pub(super) fn separately([base, variant]: Sides) -> Estimate {
    let spread = |side: &Estimate| match side.stopped() {
        Some((_, spread)) => spread,
        None => Bounds::around(side.value),
    };
    let stopped = [base, variant].into_iter().filter_map(|side| Some(side.stopped()?.0));
    let caveat = match stopped.reduce(f64::max) {
        Some(share) => Some(Caveat::Stopped { share, spread: spread(variant).minus(spread(base)) }),
        None => variant.caveat.or(base.caveat),
    };
    let is_unbounded = [base, variant].iter().any(|side| side.method == Method::NormalApproximate);
    let method = if is_unbounded { Method::NormalApproximate } else { Method::SeparateIntervals };
    let value = variant.value.zip(base.value).map_or(f64::NAN, |(variant, base)| variant - base);
    let interval = variant.interval.minus(base.interval);
    Estimate {
        approximate: variant.approximate.zip(base.approximate).map(|(own, base)| own.minus(base)),
        caveat,
        ..Estimate::new(value, interval, method, base.samples.min(variant.samples))
    }
}

pub(super) fn narrowed(sides: Sides, interval: Bounds, method: Method) -> Estimate {
    let separate = separately(sides);
    Estimate { interval: interval.within(separate.interval), method, ..separate }
}

/// Each sample's *shift*: the variant's value less `centre`, less the base's value less `centre`,
/// where a side on which the sample does not count is zero.
///
/// With the base's true mean as the centre, the mean shift is the difference of the two means
/// times the share of samples that count in the variant. With no condition, it is the change.
fn shifts(paired: &Paired, centre: f64, drawn: u64) -> Moments {
    let mut all = paired.changes;
    for (alone, sign) in paired.alone.iter().zip([-1.0, 1.0]) {
        let mean = sign * alone.mean_less(centre);
        all.merge(&Moments::new(alone.count, Bounds::ANY, mean, alone.squares));
    }
    all.merge(&Moments::of_copies(0.0, drawn - all.count));
    all
}

fn mean_difference(sides: Sides, pair: &Pair, paired: &Paired, drawn: u64, alpha: f64) -> Estimate {
    let [base, variant] = sides;
    let separate = separately(sides);
    let (Some(base_mean), Some(mean)) = (base.value, variant.value) else {
        return separate;
    };
    let change = mean - base_mean;
    let squares = paired.changes.squares_about(change)
        + paired.alone[0].squares_about(base_mean)
        + paired.alone[1].squares_about(mean);
    let error = squares.sqrt() / variant.samples as f64;
    let approximate = approximate(change, error, separate.samples, alpha);

    let bounds = |query: &Query| if query.of.ty.is_number() { query.likely } else { Bounds::UNIT };
    let [was, is] = pair.sides.each_ref().map(bounds);
    if separate.method == Method::NormalApproximate || !is.minus(was).width().is_finite() {
        return Estimate { approximate, ..separate };
    }
    let mut possible = is.minus(was);
    let mut counted = Bounds::exactly(1.0);
    if pair.may_be_lopsided {
        possible = possible.union(was.minus(was));
        counted = clopper_pearson(variant.samples, drawn, alpha * 0.1);
    }
    let centres =
        [base.interval.low, base.interval.high].map(|centre| shifts(paired, centre, drawn));
    let mut mean_shift = separate.interval.corners(counted, |change, share| change * share);
    // The limits are tighter the better the mean shift is already known, so they are taken twice.
    for _ in 0..2 {
        let known = mean_shift.within(possible);
        let limit = |sign: f64| sign * least_mean(sign, &centres, known, possible, alpha * 0.45);
        mean_shift = Bounds::new(limit(1.0), limit(-1.0)).within(known);
    }
    let slack = ROUNDING * is.union(was).map(f64::abs).high;
    let Bounds { low, high } = mean_shift.corners(counted, |shift, share| shift / share);
    let paired = narrowed(sides, Bounds::new(low - slack, high + slack), Method::PairedBernstein);
    let margin = Some(Margin::of_interval(paired.interval, approximate));
    let paired = Estimate { approximate, margin, ..paired };
    Estimate { caveat: paired.caveat.filter(|_| paired.is_needlessly_wide()), ..paired }
}

/// A lower limit on the mean of `sign` times the shifts, which fails with probability at most `alpha`.
/// It is the inequality of Fan, Grama and Liu (2015) for the shifts less their true mean, at the best
/// of a fixed ladder of stakes. So it is narrow when the shifts are nearly all alike, at zero or not.
///
/// The limit is concave in the centre and in the true mean. So it holds wherever the centre lies
/// between those of `centres`, and the mean within `known`, if it holds at the four corners.
fn least_mean(
    sign: f64,
    centres: &[Moments; 2],
    known: Bounds,
    possible: Bounds,
    alpha: f64,
) -> f64 {
    const STAKES: i32 = 40;
    let log = libm::log(f64::from(STAKES) / alpha);
    let end = if sign > 0.0 { possible.low } else { possible.high };
    let limit = |stake: f64| {
        let cost = -libm::log1p(-stake) - stake;
        let at = |shifts: &Moments, mean: f64| {
            // The furthest that a shift can fall short of the mean, kept clear of zero.
            let reach = (mean - end).abs() + possible.width() / 100.0;
            let margin = (reach * log + cost * shifts.squares_about(mean) / reach) / stake;
            sign * shifts.mean - margin / shifts.count as f64
        };
        let corners =
            centres.iter().flat_map(|own| [known.low, known.high].map(|mean| at(own, mean)));
        Bounds::around(corners).low
    };
    (0..STAKES)
        .map(|rung| limit(0.9 * libm::pow(0.7, rung.into())))
        .fold(f64::NEG_INFINITY, f64::max)
}
