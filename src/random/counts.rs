//! Counts whose parameters differ from row to row, as in `binomial(n, p)` where `n` was rolled.

use super::Discrete;
use super::discrete::with_last_words;

/// How many sets of parameters are remembered. Each has one place, so a look-up costs no search.
const PLACES: usize = 1 << 10;
/// The chance below which an outcome is left out, relative to the likeliest. No word could reach it.
const NEGLIGIBLE: f64 = 1e-24;

/// The tables of the parameters that have come up lately.
#[derive(Default)]
pub struct Counts(Vec<((u32, f64), Option<Discrete>)>);

impl Counts {
    /// Picks from the `chances` that some parameters give. Those get a table once they come up again,
    /// which changes no pick.
    #[inline(always)]
    pub fn pick(
        &mut self,
        parameters: (u32, f64),
        chances: impl FnOnce() -> Vec<(i32, f64)>,
        top: u16,
        word: impl FnOnce() -> u64,
    ) -> i32 {
        if self.0.is_empty() {
            self.0.resize(PLACES, ((0, f64::NAN), None));
        }
        let scattered = parameters.1.to_bits().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48;
        let (known, table) = &mut self.0[(parameters.0 as usize + scattered as usize) % PLACES];
        if *known == parameters {
            return table
                .get_or_insert_with(|| Discrete::of_chances(chances()))
                .pick_from(top, word);
        }
        (*known, *table) = (parameters, None);
        let (chances, word) = (chances(), word());
        let mut outcomes = with_last_words(&chances);
        outcomes.find(|(last, _)| word <= *last).expect("the last outcome has the last word").1
    }
}

/// The chance of each number of successes, without tails that no random word could reach.
pub fn binomial_chances(trials: u32, chance: f64) -> Vec<(i32, f64)> {
    let n = f64::from(trials);
    let odds = chance / (1.0 - chance);
    let mode = ((n + 1.0) * chance).floor().min(n) as u32;
    let down = |k: f64| (k + 1.0) / ((n - k) * odds);
    around_mode(mode, trials, &down, &|k| (n - k + 1.0) * odds / k)
}

/// The same for the number of events, where that many are expected.
pub fn poisson_chances(mean: f64) -> Vec<(i32, f64)> {
    around_mode(mean as u32, u32::MAX, &|k| (k + 1.0) / mean, &|k| mean / k)
}

/// `down` and `up` give a count's chance as a multiple of that of its neighbour toward the mode.
/// Walking outward by such ratios never underflows, however great the counts.
fn around_mode(
    mode: u32,
    most: u32,
    down: &dyn Fn(f64) -> f64,
    up: &dyn Fn(f64) -> f64,
) -> Vec<(i32, f64)> {
    let walk = |ratio: &dyn Fn(f64) -> f64, counts: &mut dyn Iterator<Item = u32>| -> Vec<_> {
        let mut weight = 1.0;
        let weigh = |count: u32| {
            weight *= ratio(f64::from(count));
            (count as i32, weight)
        };
        counts.map(weigh).take_while(|&(_, weight)| weight > NEGLIGIBLE).collect()
    };
    let mut weights = walk(down, &mut (0..mode).rev());
    weights.reverse();
    weights.push((mode as i32, 1.0));
    weights.extend(walk(up, &mut (mode + 1..=most)));
    let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
    weights.into_iter().map(|(count, weight)| (count, weight / total)).collect()
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{Binomial, Discrete as _, Poisson};

    use super::*;

    #[test]
    fn binomial_chances_match_statrs() {
        for (trials, chance) in [(0, 0.5), (8, 0.0), (8, 1.0), (8, 0.2), (61, 0.8), (100_000, 0.3)]
        {
            let exact = Binomial::new(chance, trials.into()).unwrap();
            for (count, ours) in binomial_chances(trials, chance) {
                assert!(
                    (ours / exact.pmf(count as u64) - 1.0).abs() < 1e-8,
                    "{trials} {chance} {count}"
                );
            }
        }
    }

    #[test]
    fn poisson_chances_match_statrs() {
        assert_eq!(poisson_chances(0.0), [(0, 1.0)]);
        for mean in [0.01, 1.0, 7.5, 50_000.0] {
            let exact = Poisson::new(mean).unwrap();
            for (count, ours) in poisson_chances(mean) {
                assert!((ours / exact.pmf(count as u64) - 1.0).abs() < 1e-8, "{mean} {count}");
            }
        }
    }

    #[test]
    fn a_pick_is_the_same_with_a_table_as_before_there_is_one() {
        for word in (0..2000_u64).map(|index| index.wrapping_mul(0x9e37_79b9_7f4a_7c15)) {
            let mut counts = Counts::default();
            let mut pick = || {
                counts.pick((30, 0.3), || binomial_chances(30, 0.3), (word >> 48) as u16, || word)
            };
            assert_eq!(pick(), pick());
        }
    }
}
