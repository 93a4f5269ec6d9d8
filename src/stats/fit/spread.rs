//! Testing all the cells together, for a misfit that is small in each of them.
//!
//! The test is an e-value: a payoff whose mean is at most 1 if the model is right. By Markov's
//! inequality it reaches 1/α with a chance of at most α, and a mean of e-values is one too (Vovk and
//! Wang, 2021). Nothing in that is an approximation.
//!
//! Each observation falls in one cell. Give cell j a ratio r, and let it hold N of n observations,
//! with a chance p for each. Since 1 + x ≤ eˣ, the product over the cells of
//!
//! ```text
//! r^N · exp(-n p (r - 1))
//! ```
//!
//! has a mean of at most 1, whatever the ratios. If the model is known by C hits in M samples, the
//! second factor becomes (1 - (r - 1) n / M)^C, and the unknown p cancels from the same bound.
//! Requests are independent, so each adds its own factors. The payoff is the mean of that product over
//! ratios that are chosen for each cell independently (the method of mixtures; Robbins, 1970).
//!
//! With log-normal ratios of the right spread and many observations, the payoff's logarithm is a
//! linear function of Pearson's chi-square, and the test is Chernoff's bound on that.

use super::{Basis, Part};

/// The ratios lie at these steps of a standard deviation, out to four on either side.
const STEP: f64 = 0.5;
const STEPS_EACH_WAY: i32 = 8;
/// Of a ratio's logarithm. A rare cell would otherwise stake nearly everything on being empty.
const MOST_SPREAD: f64 = 1.0;

/// One way of counting a column's observations, each of them in exactly one cell of one table.
/// A table pools the cells of its parts.
pub type Tables<'a> = Vec<Vec<&'a Part>>;

pub struct Test {
    /// If the model is right, this is at most α with a chance of at most α.
    pub p_value: f64,
    /// The position of the way that shows the most.
    pub clearest: usize,
}

/// `alpha` is the level that the p-value will be held to. It only aims the test.
pub fn test(ways: &[Tables], alpha: f64) -> Option<Test> {
    let count = ways.len() as f64;
    let logs: Vec<f64> = ways.iter().map(|tables| log_payoff(tables, alpha / count)).collect();
    let clearest = (0..ways.len()).min_by(|&a, &b| logs[b].total_cmp(&logs[a]))?;
    let log_mean = log_of_sum(&logs) - libm::log(count);
    // A bound that underflowed would claim that it cannot happen.
    Some(Test { p_value: libm::exp(-log_mean).clamp(1e-300, 1.0), clearest })
}

fn log_payoff(tables: &Tables, alpha: f64) -> f64 {
    let variances: Vec<Vec<f64>> = tables.iter().map(|parts| variances(parts)).collect();
    let freedom: f64 = variances.iter().flatten().map(|variance| variance.min(1.0)).sum();
    // Chi-square with k degrees is caught soonest by a variance t for which t - ln(1 + t) is
    // 2 ln(1/α) / k. This is the start of that root's series.
    let target = -2.0 * libm::log(alpha) / freedom;
    let boldness = (2.0 * target).sqrt() + 2.0 * target / 3.0;
    let of_table = |(parts, variances): (&Vec<&Part>, &Vec<f64>)| {
        let spread = |&variance: &f64| {
            if variance > 0.0 { (boldness / variance).sqrt().min(MOST_SPREAD) } else { 0.0 }
        };
        log_payoff_of_table(parts, variances.iter().map(spread))
    };
    tables.iter().zip(&variances).map(of_table).sum()
}

/// For each cell, roughly that of its count less what the model expects.
fn variances(parts: &[&Part]) -> Vec<f64> {
    let of_part = |part: &Part, cell: usize| {
        let seen = part.observations as f64;
        match &part.forecast {
            Some(forecast) => seen * forecast.shares[cell] * (1.0 + seen / forecast.samples),
            None => seen * part.model.share(cell),
        }
    };
    let cells = parts.first().map_or(0, |part| part.seen.len());
    (0..cells).map(|cell| parts.iter().map(|part| of_part(part, cell)).sum()).collect()
}

/// The logarithm is convex in the model's shares, so it lies above its tangent. What was stopped at a
/// cap can therefore take off no more than its share times the greatest slope.
fn log_payoff_of_table(parts: &[&Part], spreads: impl Iterator<Item = f64>) -> f64 {
    let mut log_payoff = 0.0;
    let mut greatest_slopes = vec![0.0_f64; parts.len()];
    for (cell, spread) in spreads.enumerate().filter(|(_, spread)| *spread > 0.0) {
        let bets = bets(parts, cell, spread);
        let logs: Vec<f64> = bets.iter().map(|bet| bet.log_payoff).collect();
        let own = log_of_sum(&logs);
        log_payoff += own;
        for (part, greatest) in greatest_slopes.iter_mut().enumerate() {
            let weighted = |bet: &Bet| libm::exp(bet.log_payoff - own) * bet.prices[part];
            *greatest = greatest.max(bets.iter().map(weighted).sum());
        }
    }
    let doubt = |(part, slope): (&&Part, f64)| part.model.basis.unknown_share() * slope;
    log_payoff - parts.iter().zip(greatest_slopes).map(doubt).sum::<f64>()
}

/// One ratio for one cell.
struct Bet {
    /// With the ratio's weight in the mixture.
    log_payoff: f64,
    /// For each part, what the logarithm loses for each unit of the model's share.
    prices: Vec<f64>,
}

/// A ratio that the model has too few samples to price is left out, which only lowers the payoff.
fn bets(parts: &[&Part], cell: usize, spread: f64) -> Vec<Bet> {
    let seen: u64 = parts.iter().map(|part| part.seen[cell]).sum();
    let deviations = || (-STEPS_EACH_WAY..=STEPS_EACH_WAY).map(|step| f64::from(step) * STEP);
    let log_total = libm::log(deviations().map(|z| libm::exp(-z * z / 2.0)).sum());
    let bet = |z: f64| {
        let log_ratio = spread * (z - spread / 2.0);
        let excess = libm::expm1(log_ratio);
        let prices: Vec<f64> =
            parts.iter().map(|part| price(part, excess)).collect::<Option<_>>()?;
        let paid: f64 =
            parts.iter().zip(&prices).map(|(part, price)| part.model.share(cell) * price).sum();
        let log_weight = -z * z / 2.0 - log_total;
        Some(Bet { log_payoff: log_weight + seen as f64 * log_ratio - paid, prices })
    };
    deviations().filter_map(bet).collect()
}

/// Of a ratio that is `excess` above 1.
fn price(part: &Part, excess: f64) -> Option<f64> {
    let stake = part.observations as f64 * excess;
    match part.model.basis {
        Basis::Exact { .. } => Some(stake),
        Basis::Samples { samples, capped } => {
            // The price falls as the samples grow, so the fewest that surely count are the safe side.
            let fewest = samples.saturating_sub(capped) as f64;
            (fewest > stake.max(0.0)).then(|| -fewest * libm::log1p(-stake / fewest))
        }
    }
}

/// The logarithm of a sum, from those of its terms.
fn log_of_sum(logs: &[f64]) -> f64 {
    let greatest = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if greatest == f64::NEG_INFINITY {
        return greatest;
    }
    greatest + libm::log(logs.iter().map(|log| libm::exp(log - greatest)).sum())
}
