//! Weighted picks by inverse CDF.
//!
//! Unlike an alias table, this maps nearby weights to nearly the same picks, which keeps runs on
//! the same seed comparable.

use std::hint::select_unpredictable;
use std::ops::{Div, Mul, Sub};

use crate::bounds::Bounds;
use crate::rational::Rational;
use crate::simd::{draw_each, update_with};

/// A table that turns one random word into one of several values.
#[derive(Clone, Debug, PartialEq)]
pub struct Discrete<T = i32> {
    /// Each value with the last word that gives it.
    outcomes: Vec<(u64, T)>,
    /// For a word's top bits, the first outcome that it can give (Chen and Asau, 1974).
    guide: Vec<u32>,
    shift: u32,
    weights: Weights,
}

/// What the outcomes were made from, for enumerating them.
#[derive(Clone, Debug, PartialEq)]
enum Weights {
    Plain(Vec<f64>),
    Exact(Vec<Rational>),
    /// Outcomes that no word could reach were left out.
    Trimmed,
}

impl<T: Copy> Discrete<T> {
    /// Fails unless the weights are finite, none is negative and one is positive.
    pub fn new(weighted: impl IntoIterator<Item = (T, f64)>) -> Result<Self, &'static str> {
        let mut weighted: Vec<(T, f64)> = weighted.into_iter().collect();
        let total: f64 = weighted.iter().map(|(_, weight)| weight).sum();
        if weighted.iter().any(|(_, weight)| *weight < 0.0) {
            return Err("a weight is negative");
        } else if !total.is_finite() {
            return Err("a weight is not a finite number");
        } else if total == 0.0 {
            return Err("all the weights are zero");
        }
        weighted.retain(|(_, weight)| *weight > 0.0);

        let weights = Weights::Plain(weighted.iter().map(|(_, weight)| *weight).collect());

        let mut so_far = 0.0;
        let last_word = |(value, weight): (T, f64)| {
            so_far += weight;
            // The cast saturates, so the last outcome ends at `u64::MAX`.
            ((so_far / total * 2_f64.powi(64)) as u64, value)
        };
        let outcomes: Vec<(u64, T)> = weighted.into_iter().map(last_word).collect();

        // With many cells to an outcome, the search after the guide seldom takes a step.
        let bits = if outcomes.len() == 1 { 1 } else { (outcomes.len().ilog2() + 6).min(12) };
        let shift = 64 - bits;
        let first_outcome = |cell: u64| outcomes.partition_point(|o| o.0 < cell << shift) as u32;
        let guide = (0..1 << bits).map(first_outcome).collect();
        Ok(Self { outcomes, guide, shift, weights })
    }

    /// For chances that this program computed from figures it has already checked.
    pub fn of_chances(chances: impl IntoIterator<Item = (T, f64)>) -> Self {
        Self::new(chances).expect("chances add up to one")
    }

    pub fn of_exact(chances: impl IntoIterator<Item = (T, Rational)>) -> Self {
        let (values, weights): (Vec<T>, Vec<Rational>) =
            chances.into_iter().filter(|&(_, chance)| f64::from(chance) > 0.0).unzip();
        let table =
            Self::of_chances(values.into_iter().zip(weights.iter().map(|&weight| weight.into())));
        Self { weights: Weights::Exact(weights), ..table }
    }

    pub fn map<U>(self, f: impl Fn(T) -> U) -> Discrete<U> {
        let Self { outcomes, guide, shift, weights } = self;
        let outcomes = outcomes.into_iter().map(|(last, value)| (last, f(value))).collect();
        Discrete { outcomes, guide, shift, weights }
    }

    pub fn certain(value: T) -> Self {
        Self::of_chances([(value, 1.0)])
    }

    #[inline(always)]
    fn index(&self, word: u64) -> usize {
        let mut index = self.guide[(word >> self.shift) as usize] as usize;
        while word > self.outcomes[index].0 {
            index += 1;
        }
        index
    }

    #[inline(always)]
    pub fn pick(&self, word: u64) -> T {
        self.outcomes[self.index(word)].1
    }

    /// The values that can be picked.
    pub fn values(&self) -> impl Iterator<Item = T> {
        self.outcomes.iter().map(|outcome| outcome.1)
    }

    /// Every possible value with its chance, unless there were too many to keep.
    pub fn chances(&self) -> Option<Vec<(T, Rational)>> {
        let weights = match &self.weights {
            Weights::Plain(weights) => weights.iter().map(|&weight| weight.into()).collect(),
            Weights::Exact(weights) => weights.clone(),
            Weights::Trimmed => return None,
        };
        let total: Rational = weights.iter().copied().sum();
        Some(self.values().zip(weights.into_iter().map(|weight| weight / total)).collect())
    }
}

impl Discrete {
    /// The number of successes.
    pub fn binomial(trials: u32, chance: Rational) -> Self {
        const MOST_IN_FULL: u32 = 10_000;
        match trials <= MOST_IN_FULL {
            true => Self::of_exact(binomial_weights(trials, chance, 0.0)),
            false => Self {
                weights: Weights::Trimmed,
                ..Self::of_chances(binomial_chances(trials, chance.into()))
            },
        }
    }
}

impl<T: Copy + Into<f64> + 'static> Discrete<T> {
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.values().map(T::into))
    }

    /// The same as [`pick`](Self::pick) for each word. A small table is searched in vector registers.
    pub fn pick_all(&self, words: &[u64], out: &mut [T]) {
        match self.outcomes.len() {
            ..=4 => self.pick_among::<4>(words, out),
            5..=8 => self.pick_among::<8>(words, out),
            _ => draw_each(out, words, |word| self.pick(word)),
        }
    }

    fn pick_among<const N: usize>(&self, words: &[u64], out: &mut [T]) {
        let outcomes: [(u64, T); N] =
            std::array::from_fn(|index| self.outcomes[index.min(self.outcomes.len() - 1)]);
        update_with(out, words, move |_, word| {
            (1..N).fold(outcomes[0].1, |value, index| {
                select_unpredictable(word > outcomes[index - 1].0, outcomes[index].1, value)
            })
        });
    }
}

/// Several tables of whole numbers, of which each row names the one that it is picked from.
pub struct Tables {
    /// For each table, which of `distinct` it is.
    which: Vec<u32>,
    distinct: Vec<Discrete>,
    /// For each distinct table and each value of a word's top bits: the pick, if those settle it.
    settled: Vec<i32>,
}

impl Tables {
    const BITS: u32 = 10;
    const UNSETTLED: i32 = i32::MIN;

    pub fn new(tables: Vec<Discrete>) -> Self {
        let mut distinct = Vec::new();
        let place = |table: Discrete| {
            distinct.iter().position(|known| *known == table).unwrap_or_else(|| {
                distinct.push(table);
                distinct.len() - 1
            }) as u32
        };
        let which = tables.into_iter().map(place).collect();
        let settle = |table: &Discrete, top: u64| {
            let first = top << (64 - Self::BITS);
            let is_settled = table.index(first) == table.index(first | u64::MAX >> Self::BITS);
            if is_settled { table.pick(first) } else { Self::UNSETTLED }
        };
        let settled = distinct
            .iter()
            .flat_map(|table| (0..1 << Self::BITS).map(move |top| settle(table, top)))
            .collect();
        Self { which, distinct, settled }
    }

    pub fn each(&self) -> impl Iterator<Item = &Discrete> {
        self.which.iter().map(|&which| &self.distinct[which as usize])
    }

    pub fn len(&self) -> usize {
        self.which.len()
    }

    pub fn bounds(&self) -> Bounds {
        self.distinct.iter().map(Discrete::bounds).reduce(Bounds::union).unwrap_or(Bounds::ANY)
    }

    pub fn pick_all(&self, tables: &[i32], words: &[u64], out: &mut [i32]) {
        for ((out, &table), &word) in out.iter_mut().zip(tables).zip(words) {
            let table = self.which[table as usize] as usize;
            *out = match self.settled[table << Self::BITS | (word >> (64 - Self::BITS)) as usize] {
                Self::UNSETTLED => self.distinct[table].pick(word),
                value => value,
            };
        }
    }
}

/// The chance of each number of successes, without tails that no random word could reach.
pub fn binomial_chances(trials: u32, chance: f64) -> Vec<(i32, f64)> {
    let weights = binomial_weights(trials, chance, 1e-24);
    let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
    weights.into_iter().map(|(count, weight)| (count, weight / total)).collect()
}

/// Each number of successes, with its chance over that of the likeliest.
fn binomial_weights<W>(trials: u32, chance: W, negligible: f64) -> Vec<(i32, W)>
where
    W: Copy + From<f64> + Into<f64> + Sub<Output = W> + Mul<Output = W> + Div<Output = W>,
{
    let n = f64::from(trials);
    let odds = chance / (W::from(1.0) - chance);
    let mode = ((n + 1.0) * chance.into()).floor().min(n) as u32;

    // Walking outward from the mode by ratios never underflows, however many the trials.
    let walk = |ratio: &dyn Fn(f64) -> W, counts: &mut dyn Iterator<Item = u32>| -> Vec<_> {
        let mut weight = W::from(1.0);
        let weigh = |count: u32| {
            weight = weight * ratio(f64::from(count));
            (count as i32, weight)
        };
        counts.map(weigh).take_while(|&(_, weight)| weight.into() > negligible).collect()
    };
    let mut weights = walk(&|k| W::from(k + 1.0) / (W::from(n - k) * odds), &mut (0..mode).rev());
    weights.reverse();
    weights.push((mode as i32, W::from(1.0)));
    weights.extend(walk(&|k| W::from(n - k + 1.0) * odds / W::from(k), &mut (mode + 1..=trials)));
    weights
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{Binomial, Discrete as _};

    use super::*;
    use crate::random::{BlockId, Decision};

    #[test]
    fn words_map_to_values_in_order_and_in_proportion() {
        let table =
            Discrete::new([('x', 0.0), ('a', 1.0), ('y', 0.0), ('b', 3.0), ('z', 0.0)]).unwrap();
        let quarter = 1 << 62;
        let picks = [0, quarter - 1, quarter + 1, u64::MAX].map(|word| table.pick(word));
        assert_eq!(picks, ['a', 'a', 'b', 'b']);
    }

    #[test]
    fn every_way_to_pick_gives_the_same_values() {
        let mut words = [0; 1024];
        BlockId::default().key(Decision::named("test"), 0).fill(&mut words);
        words[..2].copy_from_slice(&[0, u64::MAX]);
        for size in [1, 2, 4, 5, 8, 9, 300] {
            let table = Discrete::of_chances((0..size).map(|value| (value, f64::from(value + 1))));
            let (mut together, mut among_others) = ([0; 1024], [0; 1024]);
            table.pick_all(&words, &mut together);
            Tables::new(vec![Discrete::certain(-1), table.clone()]).pick_all(
                &[1; 1024],
                &words,
                &mut among_others,
            );
            assert_eq!(together, words.map(|word| table.pick(word)));
            assert_eq!(among_others, together);
        }
    }

    #[test]
    fn bad_weights_are_refused() {
        for weights in [[1.0, -1.0], [0.0, 0.0], [1.0, f64::NAN], [f64::MAX, f64::MAX]] {
            assert!(Discrete::new(weights.map(|weight| (0, weight))).is_err());
        }
    }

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
}
