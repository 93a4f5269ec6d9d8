//! Guaranteed intervals for the mean and the variance of a bounded value.

use crate::base::bounds::Bounds;
use crate::sampler::Moments;
use crate::tables::Group;

/// Half of an interval, in the two parts that shrink at different rates.
#[derive(Clone, Copy, Debug)]
pub struct Margin {
    /// The part from the spread of the samples falls with the root of their number.
    pub of_spread: f64,
    /// The part from values that the bounds allow, and that may not have come up yet, falls with
    /// their number.
    pub of_bounds: f64,
}

impl Margin {
    /// Maurer and Pontil (2009), theorem 4, with `alpha / 2` on each side.
    fn new(sd: f64, width: f64, samples: u64, alpha: f64) -> Self {
        let n = samples as f64;
        let log = libm::log(4.0 / alpha);
        Self {
            of_spread: sd * (2.0 * log / n).sqrt(),
            of_bounds: 7.0 * width * log / (3.0 * (n - 1.0)),
        }
    }

    /// The margin of an interval that has no such parts of its own. For a forecast, it is enough to know
    /// that the spread's part is under twice the `approximate` margin.
    pub(super) fn of_interval(interval: Bounds, approximate: Option<Bounds>) -> Self {
        let total = interval.width() / 2.0;
        let of_spread = approximate.map_or(total, |own| own.width().min(total));
        Self { of_spread, of_bounds: total - of_spread }
    }

    pub fn total(self) -> f64 {
        self.of_spread + self.of_bounds
    }

    /// How many times the samples would bring it down to `wanted`.
    pub fn growth_for(self, wanted: f64) -> f64 {
        let Self { of_spread, of_bounds } = self;
        let root = (of_spread + (of_spread * of_spread + 4.0 * of_bounds * wanted).sqrt())
            / (2.0 * wanted);
        root * root
    }
}

/// `None` if there are too few samples, or values too large or small to square.
pub fn margin_of_mean(moments: &Moments, bounds: Bounds, alpha: f64) -> Option<Margin> {
    let margin = Margin::new(moments.sd()?, bounds.width(), moments.count, alpha);
    margin.total().is_finite().then_some(margin)
}

pub fn interval_of_mean(moments: &Moments, bounds: Bounds, alpha: f64) -> Bounds {
    match margin_of_mean(moments, bounds, alpha) {
        Some(margin) => Bounds::about(moments.mean, margin.total()).within(bounds),
        None => bounds,
    }
}

/// The variance is the mean squared distance from any fixed centre, less that of the mean itself,
/// and both means have a Bernstein interval. The centre is the nearest of some that are fixed
/// beforehand, which share the chance of error.
///
/// Theorem 10 of Maurer and Pontil is simpler, but knows only the width of the bounds. For two dice
/// it is five times as wide.
pub fn interval_of_variance(group: &Group, bounds: Bounds, alpha: f64) -> (Bounds, Option<Margin>) {
    const CENTRES: f64 = 128.0;
    const MEANS_SHARE: f64 = 0.1;
    let moments = &group.moments;
    let width = bounds.width();
    // Popoviciu's inequality, which holds before any sample is drawn.
    let most = Bounds::about(0.0, width * width / 4.0).high;
    let possible = Bounds::new(0, if width > 0.0 { most.max(f64::MIN_POSITIVE) } else { 0.0 });
    let Some(of_mean) = margin_of_mean(moments, bounds, MEANS_SHARE * alpha) else {
        return (possible, None);
    };
    let place = ((moments.mean - bounds.low) / width * CENTRES).floor().clamp(0.0, CENTRES - 1.0);
    let centre = bounds.low + (place + 0.5) / CENTRES * width;

    // Distances are in units of the width, so that their fourth powers stay within a float.
    let n = moments.count as f64;
    let furthest = |values: Bounds| (values.high - centre).max(centre - values.low) / width;
    let second = moments.squares_about(centre) / n / width / width;
    let fourth = group.mean_over_cells(|cell| furthest(cell).powi(4));
    let fourth = fourth.min(second * furthest(moments.seen).powi(2));
    let spread = ((fourth - second * second).max(0.0) * n / (n - 1.0)).sqrt();
    let [spread, reach] = [spread, furthest(bounds).powi(2)].map(|part| part * width * width);
    let margin = Margin::new(spread, reach, moments.count, (1.0 - MEANS_SHARE) * alpha / CENTRES);

    let off = moments.mean_less(centre).abs();
    let offsets = Bounds::new((off - of_mean.total()).max(0.0), off + of_mean.total());
    let variance =
        Bounds::about(second * width * width, margin.total()).minus(offsets.map(|x| x * x));
    if variance.width().is_finite() && width > 1e-140 {
        (variance.within(possible), Some(margin))
    } else {
        (possible, None)
    }
}
