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
        let g = bisect(a, if is_low { 0.0 } else { 3.0 * a + 200.0 }, |g| beyond(g) <= tail);
        2.0 * g / (2.0 * b + a - 1.0 + g)
    } else {
        let beyond = |x: f64| if is_low { beta_reg(a, b, x) } else { beta_reg(b, a, 1.0 - x) };
        bisect(a / (a + b), if is_low { 0.0 } else { 1.0 }, |x| beyond(x) <= tail)
    }
}

/// Narrows from a point that fails a test and one that passes it, and returns one that passes.
fn bisect(mut inside: f64, mut outside: f64, is_outside: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..200 {
        let middle = inside.midpoint(outside);
        *if is_outside(middle) { &mut outside } else { &mut inside } = middle;
        if (outside - inside).abs() <= 1e-11 * inside {
            break;
        }
    }
    outside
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
