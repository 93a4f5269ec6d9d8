//! Clopper-Pearson intervals that answer at once for any count up to 1e12.
//!
//! The limits are quantiles of beta distributions. statrs's own inverse can hang, and its
//! incomplete beta function loses accuracy as the shapes grow, so each regime gets the method
//! that is accurate there. The tests hold all three to independent values.

use statrs::distribution::{ContinuousCDF, Normal};
use statrs::function::beta::beta_reg;
use statrs::function::gamma::{gamma_lr, gamma_ur};

use crate::base::bounds::Bounds;

/// From here on, both shapes are large enough for an expansion about the normal distribution.
const LARGE_SHAPE: f64 = 1e4;
/// From here on, a small shape beside this one makes a gamma distribution.
const HUGE_SHAPE: f64 = 1e7;
/// The share of a limit by which it may be too wide.
const TOLERANCE: f64 = 1e-11;

/// An interval that misses the true chance with probability at most `alpha`.
pub fn clopper_pearson(hits: u64, trials: u64, alpha: f64) -> Bounds {
    let misses = (trials - hits) as f64;
    let hits = hits as f64;
    let tail = alpha / 2.0;
    let low = if hits == 0.0 { 0.0 } else { beta_quantile(hits, misses + 1.0, tail, Side::Low) };
    let high =
        if misses == 0.0 { 1.0 } else { beta_quantile(hits + 1.0, misses, tail, Side::High) };
    // One miss shows that it is not certain, even where a float would round the limit up to one.
    Bounds::new(low, if misses > 0.0 { high.min(1_f64.next_down()) } else { high })
}

/// The normal quantile with `tail` above it.
pub fn z_score(tail: f64) -> f64 {
    -Normal::standard().inverse_cdf(tail)
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Low,
    High,
}

/// The point of Beta(a, b) that has `tail` beyond it on `side`.
fn beta_quantile(a: f64, b: f64, tail: f64, side: Side) -> f64 {
    let is_low = side == Side::Low;
    if a > b {
        1.0 - beta_quantile(b, a, tail, if is_low { Side::High } else { Side::Low })
    } else if a == 1.0 {
        -libm::expm1(if is_low { libm::log1p(-tail) } else { libm::log(tail) } / b)
    } else if a >= LARGE_SHAPE {
        cornish_fisher(a, b, if is_low { -z_score(tail) } else { z_score(tail) })
    } else if b >= HUGE_SHAPE {
        // Bol'shev (1963). The relative error is of the order of (a / b)².
        let beyond = |g| if is_low { gamma_lr(a, g) } else { gamma_ur(a, g) };
        let g = limit([a, if is_low { 0.0 } else { 3.0 * a + 200.0 }], a.sqrt(), beyond, tail);
        2.0 * g / (2.0 * b + a - 1.0 + g)
    } else {
        let beyond = |x: f64| if is_low { beta_reg(a, b, x) } else { beta_reg(b, a, 1.0 - x) };
        let mean = a / (a + b);
        let sd = (mean * (1.0 - mean) / (a + b + 1.0)).sqrt();
        limit([mean, if is_low { 0.0 } else { 1.0 }], sd, beyond, tail)
    }
}

/// Narrows from a point that has more than `tail` beyond it and one that has not, and returns one that
/// has not. `sd` is about the distribution's spread.
///
/// Bisection gives the same bits wherever `beyond` differs only by rounding. The secant method is much
/// quicker, so it goes first, and bisection asks only where that has left the answer open.
fn limit(
    [mut inside, mut outside]: [f64; 2],
    sd: f64,
    beyond: impl Fn(f64) -> f64,
    tail: f64,
) -> f64 {
    let [known_inside, known_outside] = narrowed([inside, outside], sd, &beyond, tail);
    let outwards = (outside - inside).signum();
    let is_outside = |x: f64| {
        (x - known_outside) * outwards >= 0.0
            || ((x - known_inside) * outwards > 0.0 && beyond(x) <= tail)
    };
    for _ in 0..200 {
        let middle = inside.midpoint(outside);
        *if is_outside(middle) { &mut outside } else { &mut inside } = middle;
        if (outside - inside).abs() <= TOLERANCE * inside {
            break;
        }
    }
    outside
}

/// Two such points that are usually far closer, by the secant method on the logarithm of the tail.
fn narrowed(mut ends: [f64; 2], sd: f64, beyond: impl Fn(f64) -> f64, tail: f64) -> [f64; 2] {
    let outwards = (ends[1] - ends[0]).signum();
    let mut earlier = (ends[0], libm::log(0.5 / tail));
    let mut next = ends[0] + outwards * sd * z_score(tail);
    for _ in 0..12 {
        let x = if (next - ends[0]) * (ends[1] - next) > 0.0 {
            next
        } else {
            ends[0].midpoint(ends[1])
        };
        let chance = beyond(x);
        ends[usize::from(chance <= tail)] = x;
        if (ends[1] - ends[0]).abs() <= TOLERANCE * x {
            break;
        }
        let excess = libm::log(chance / tail);
        // It aims a little past the root, so that the other end closes in too.
        let past = if chance <= tail { -outwards } else { outwards } * TOLERANCE / 4.0 * x;
        next = x - excess * (x - earlier.0) / (excess - earlier.1) + past;
        earlier = (x, excess);
    }
    ends
}

/// A normal quantile corrected for skewness and kurtosis (Abramowitz and Stegun, 26.2.49).
fn cornish_fisher(a: f64, b: f64, z: f64) -> f64 {
    let n = a + b;
    let sd = (a * b / (n + 1.0)).sqrt() / n;
    let skewness = 2.0 * (b - a) * (n + 1.0).sqrt() / ((n + 2.0) * (a * b).sqrt());
    let kurtosis =
        6.0 * ((a - b) * (a - b) * (n + 1.0) / (a * b) - (n + 2.0)) / ((n + 2.0) * (n + 3.0));
    let cube = z * z * z;
    let shift = skewness * (z * z - 1.0) / 6.0 + kurtosis * (cube - 3.0 * z) / 24.0
        - skewness * skewness * (2.0 * cube - 5.0 * z) / 36.0;
    a / n + sd * (z + shift)
}
