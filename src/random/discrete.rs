//! Weighted picks by inverse CDF.
//!
//! Unlike an alias table, this maps nearby weights to nearly the same picks, which keeps runs on
//! the same seed comparable.

use std::ops::Range;

use super::binomial_chances;
use crate::base::bounds::Bounds;
use crate::base::rational::{Rational, Tracked};

/// A table that turns one random word into one of several values.
#[derive(Clone, Debug, PartialEq)]
pub struct Discrete<T = i32> {
    /// Each value with the last word that gives it.
    pub(super) outcomes: Vec<(u64, T)>,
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
    /// The weights are not kept, because outcomes that no word could reach were left out.
    Trimmed,
}

impl<T: Copy> Discrete<T> {
    /// Fails unless the weights are finite, none is negative and one is positive.
    pub fn new(weighted: impl IntoIterator<Item = (T, f64)>) -> Result<Self, &'static str> {
        let mut weighted: Vec<(T, f64)> = weighted.into_iter().collect();
        total_of(weighted.iter().map(|(_, weight)| *weight))?;
        weighted.retain(|(_, weight)| *weight > 0.0);

        let weights = Weights::Plain(weighted.iter().map(|(_, weight)| *weight).collect());

        let outcomes: Vec<(u64, T)> = with_last_words(&weighted).collect();

        // With many cells to an outcome, the search after the guide seldom takes two steps.
        let bits = if outcomes.len() == 1 { 1 } else { (outcomes.len().ilog2() + 4).min(12) };
        let shift = 64 - bits;
        let mut guide = Vec::with_capacity(1 << bits);
        for (outcome, (last_word, _)) in (0..).zip(&outcomes) {
            guide.resize((last_word >> shift) as usize + 1, outcome);
        }
        Ok(Self { outcomes, guide, shift, weights })
    }

    /// Makes a table from chances that this program computed from figures it has already checked,
    /// so that it cannot fail.
    pub fn of_chances(chances: impl IntoIterator<Item = (T, f64)>) -> Self {
        Self::new(chances).expect("chances add up to one")
    }

    /// Makes a table from exact weights. None may be negative, and only their ratios matter.
    pub fn of_exact(weighted: impl IntoIterator<Item = (T, Rational)>) -> Self {
        let (values, weights): (Vec<T>, Vec<Rational>) =
            weighted.into_iter().filter(|(_, weight)| !weight.is_zero()).unzip();
        // What is too unlikely for a float is still among the values that are possible.
        let floats = weights.iter().map(|&weight| f64::from(weight).max(0_f64.next_up()));
        let table = Self::of_chances(values.into_iter().zip(floats));
        Self { weights: Weights::Exact(weights), ..table }
    }

    /// Makes a table from the weights of an expression. It fails as [`new`](Self::new) does.
    pub fn of_tracked(
        weighted: impl Iterator<Item = (T, Tracked)> + Clone,
    ) -> Result<Self, &'static str> {
        total_of(weighted.clone().map(|(_, weight)| weight.value))?;
        Ok(Self::of_exact(weighted.map(|(value, weight)| (value, weight.into()))))
    }

    pub fn map<U>(self, f: impl Fn(T) -> U) -> Discrete<U> {
        let Self { outcomes, guide, shift, weights } = self;
        let outcomes = outcomes.into_iter().map(|(last, value)| (last, f(value))).collect();
        Discrete { outcomes, guide, shift, weights }
    }

    /// Each different table once, and for each of `tables` which of those it is.
    pub fn distinct(tables: Vec<Self>) -> (Vec<Self>, Vec<usize>)
    where
        T: PartialEq,
    {
        let mut kept = Vec::new();
        let place = |table: Self| {
            kept.iter().position(|known| *known == table).unwrap_or_else(|| {
                kept.push(table);
                kept.len() - 1
            })
        };
        let which = tables.into_iter().map(place).collect();
        (kept, which)
    }

    pub fn certain(value: T) -> Self {
        Self::of_chances([(value, 1.0)])
    }

    #[inline(always)]
    pub(super) fn index(&self, word: u64) -> usize {
        let mut index = self.guide[(word >> self.shift) as usize] as usize;
        // One step is common enough to be worth taking without a branch.
        index += usize::from(word > self.outcomes[index].0);
        while word > self.outcomes[index].0 {
            index += 1;
        }
        index
    }

    #[inline(always)]
    pub fn pick(&self, word: u64) -> T {
        self.outcomes[self.index(word)].1
    }

    /// The pick of a word that starts with `top`, and that is asked for only if the rest matters.
    #[inline(always)]
    pub fn pick_from(&self, top: u16, word: impl FnOnce() -> u64) -> T {
        self.settled(top).unwrap_or_else(|| self.pick(word()))
    }

    /// The pick of every word that starts with these 16 bits, if they all give the same.
    #[inline(always)]
    pub(super) fn settled(&self, top: u16) -> Option<T> {
        let first = u64::from(top) << 48;
        let (last, value) = self.outcomes[self.index(first)];
        (first | u64::MAX >> 16 <= last).then_some(value)
    }

    /// Each value, with the range of a word's top `bits` bits that give it whatever the rest of the
    /// word is.
    pub(super) fn settled_spans(&self, bits: u32) -> impl Iterator<Item = (Range<usize>, T)> {
        let size = 1_u128 << (64 - bits);
        let mut first = 0_u128;
        self.outcomes.iter().filter_map(move |&(last, value)| {
            let end = u128::from(last) + 1;
            let tops =
                std::mem::replace(&mut first, end).div_ceil(size) as usize..(end / size) as usize;
            (!tops.is_empty()).then_some((tops, value))
        })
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

/// Each value with the last word that gives it.
pub(super) fn with_last_words<T: Copy>(weighted: &[(T, f64)]) -> impl Iterator<Item = (u64, T)> {
    let total: f64 = weighted.iter().map(|(_, weight)| weight).sum();
    let mut so_far = 0.0;
    weighted.iter().map(move |&(value, weight)| {
        so_far += weight;
        // The cast saturates, so the last outcome ends at `u64::MAX`.
        ((so_far / total * 2_f64.powi(64)) as u64, value)
    })
}

fn total_of(weights: impl Iterator<Item = f64> + Clone) -> Result<f64, &'static str> {
    let total: f64 = weights.clone().sum();
    if weights.into_iter().any(|weight| weight < 0.0) {
        Err("a weight is negative")
    } else if !total.is_finite() {
        Err("a weight is not a finite number")
    } else if total == 0.0 {
        Err("all the weights are zero")
    } else {
        Ok(total)
    }
}

impl Discrete {
    /// The distribution of the number of successes in `trials` independent trials.
    pub fn binomial(trials: u32, chance: Rational) -> Self {
        if let Some(chances) = exact_binomial_chances(trials, chance) {
            return Self::of_exact(chances);
        }
        // No word reaches the two ends, but they are possible, and the bounds must say so.
        let end = |count: u32, each: Rational| {
            (count as i32, if each.is_zero() { 0.0 } else { f64::MIN_POSITIVE })
        };
        let likely = binomial_chances(trials, chance.into());
        let all = [&[end(0, Rational::ONE - chance)], &likely[..], &[end(trials, chance)]].concat();
        Self { weights: Weights::Trimmed, ..Self::of_chances(all) }
    }
}

impl<T: Copy + Into<f64> + 'static> Discrete<T> {
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.values().map(T::into))
    }
}

/// The chance of each number of successes that is not impossible. `None` if there are too many trials.
pub fn exact_binomial_chances(trials: u32, chance: Rational) -> Option<Vec<(i32, Rational)>> {
    const MOST_IN_FULL: u32 = 10_000;
    if trials > MOST_IN_FULL {
        return None;
    }
    let miss = chance.complement();
    let all_missed: Vec<Rational> =
        std::iter::successors(Some(Rational::ONE), |&power| Some(power * miss))
            .take(trials as usize + 1)
            .collect();
    let mut chances = Vec::new();
    // The ways to choose the hits, times the chance that all of those hit.
    let mut all_hit = Rational::ONE;
    for hits in 0..=trials {
        chances.push((hits as i32, all_hit * all_missed[(trials - hits) as usize]));
        all_hit = all_hit * chance * Rational::ratio((trials - hits).into(), (hits + 1).into());
    }
    chances.retain(|(_, chance)| !chance.is_zero());
    Some(chances)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::block::BLOCK;
    use crate::random::{BlockId, Decision, Tables};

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
        for (size, scale) in [
            (1, 1),
            (2, 1),
            (4, -9),
            (5, 100_000),
            (12, 23),
            (13, 1),
            (256, 1),
            (300, 200),
            (5_000, 1),
        ] {
            let table =
                Discrete::of_chances((0..size).map(|value| (value * scale, f64::from(value + 1))));
            let real = table.clone().map(f64::from);
            let others = |count| {
                Tables::new([vec![Discrete::certain(-1); count], vec![table.clone()]].concat())
            };
            let tables = [(0, others(0)), (15, others(15)), (40, others(40))];
            // Enough blocks for some tops to fall on the edges of the smallest tables.
            for index in 0..300 {
                let mut rolls = BlockId { seed: 1, index }.key(Decision::named("test"), 0).rolls();
                let expected: [i32; BLOCK] = std::array::from_fn(|row| table.pick(rolls.word(row)));
                let mut together = [0.0; BLOCK];
                let mut among_others = [0; BLOCK];
                real.pick_all(&mut rolls, &mut together);
                assert_eq!(together, expected.map(f64::from));
                for (which, tables) in &tables {
                    tables.pick_all(&[*which; BLOCK], &mut rolls, &mut among_others);
                    assert_eq!(among_others, expected);
                    assert_eq!(
                        std::array::from_fn(|row| tables.pick(*which as usize, &rolls, row)),
                        expected
                    );
                }
            }
        }
    }

    #[test]
    fn a_sum_of_picks_is_that_of_each_on_its_own() {
        let table = Discrete::of_chances([(-7, 1.0), (0, 2.0), (3, 0.001), (32_767, 4.0)]);
        let keys = (0..300).map(|day| BlockId::default().key(Decision::named("test"), day));
        let mut expected = [0; BLOCK];
        for rolls in keys.clone().map(|key| key.rolls()) {
            (0..BLOCK).for_each(|row| expected[row] += table.pick(rolls.word(row)));
        }
        let rolls = &mut Default::default();
        assert_eq!(table.sum_of_picks(keys.clone(), rolls).unwrap()[..], expected);
        assert!(table.map(|value| f64::from(value) / 2.0).sum_of_picks(keys, rolls).is_none());
    }

    #[test]
    fn bad_weights_are_refused() {
        for weights in [[1.0, -1.0], [0.0, 0.0], [1.0, f64::NAN], [f64::MAX, f64::MAX]] {
            assert!(Discrete::new(weights.map(|weight| (0, weight))).is_err());
        }
    }
}
