//! Which backstories a filter lets through, and how likely each then is.

use itertools::Itertools;

use crate::games::rimworld::defs::{Backstory, Filter, Slot};

fn is_in(story: &Backstory, categories: &[String]) -> bool {
    story.spawn_categories.iter().any(|category| categories.contains(category))
}

impl Filter {
    pub(super) fn of_categories(categories: &[impl ToString]) -> Self {
        Self { categories: categories.iter().map(ToString::to_string).collect(), ..Self::default() }
    }

    /// Its categories in words, such as "Pirate, Outlander without Tribal".
    pub(super) fn describe(&self) -> String {
        let listed = |lists: [&Vec<String>; 3]| lists.into_iter().flatten().unique().join(", ");
        let wanted =
            listed([&self.categories, &self.categories_childhood, &self.categories_adulthood]);
        let excluded = listed([&self.exclude, &self.exclude_childhood, &self.exclude_adulthood]);
        let wanted = if wanted.is_empty() { "any category".to_owned() } else { wanted };
        if excluded.is_empty() { wanted } else { format!("{wanted} without {excluded}") }
    }

    /// The categories that are wanted, and those that are excluded, for one slot alone.
    fn lists(&self, slot: Slot) -> (&[String], &[String]) {
        match slot {
            Slot::Childhood => (&self.categories_childhood, &self.exclude_childhood),
            Slot::Adulthood => (&self.categories_adulthood, &self.exclude_adulthood),
        }
    }

    fn excludes(&self, story: &Backstory, slot: Slot) -> bool {
        is_in(story, &self.exclude) || is_in(story, self.lists(slot).1)
    }

    pub fn matches(&self, story: &Backstory) -> bool {
        let mut given = [&self.categories, self.lists(story.slot).0]
            .into_iter()
            .filter(|list| !list.is_empty())
            .peekable();
        !self.excludes(story, story.slot)
            && (given.peek().is_some() || !story.requires_spawn_category)
            && given.all(|list| is_in(story, list))
    }

    /// Unlike a single backstory, a pair needs only one of its halves in `categories`.
    pub(super) fn matches_pair(&self, childhood: &Backstory, adulthood: &Backstory) -> bool {
        let halves = [(childhood, Slot::Childhood), (adulthood, Slot::Adulthood)];
        let mut with_own_list =
            halves.iter().filter(|(_, slot)| !self.lists(*slot).0.is_empty()).peekable();
        let is_wanted = if with_own_list.peek().is_some() {
            with_own_list.all(|(story, slot)| is_in(story, self.lists(*slot).0))
        } else {
            self.categories.is_empty()
                || halves.iter().any(|(story, _)| is_in(story, &self.categories))
        };
        is_wanted && !halves.iter().any(|(story, slot)| self.excludes(story, *slot))
    }
}

/// The game draws some entries of a pool evenly, with replacement, and picks one of those by weight.
/// This gives the chance that each entry is picked. They add up to less than 1 by the chance that
/// all that were drawn weigh nothing.
///
/// With `D` draws from `n` entries, an entry of weight `w` has the chance `(D / n) E[w / (w + S)]`,
/// where `S` is the weight of the other draws. Writing `1 / x` as the integral of `exp(-t x)` turns
/// that into `(D / n) ∫ w exp(-t w) φ(t)^(D - 1) dt`, with `φ(t)` the pool's mean of `exp(-t w)`.
pub fn chances_among_draws(weights: &[f64], draws: u32) -> Vec<f64> {
    /// The step in the logarithm of `t`. With it, the trapezoid rule is exact to rounding.
    const STEP: f64 = 0.2;
    let n = weights.len() as f64;
    let (other_draws, draws) = (draws.saturating_sub(1) as usize, f64::from(draws));
    let mut distinct = weights.to_vec();
    distinct.sort_by(f64::total_cmp);
    let shares: Vec<(f64, f64)> =
        distinct.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as f64 / n)).collect();
    let Some(&(lightest, _)) = shares.iter().find(|(weight, _)| *weight > 1e-100) else {
        return vec![0.0; weights.len()];
    };

    let mut integrals = vec![0.0; shares.len()];
    let mut t = 1e-18 / draws;
    let growth = libm::exp(STEP);
    let mut decays = Vec::new();
    while t * lightest < 50.0 {
        decays.clear();
        decays.extend(shares.iter().map(|(weight, _)| libm::exp(-t * weight)));
        let mean: f64 = shares.iter().zip(&decays).map(|((_, share), decay)| share * decay).sum();
        let others = num_traits::pow(mean, other_draws);
        for ((integral, (weight, _)), decay) in integrals.iter_mut().zip(&shares).zip(&decays) {
            *integral += STEP * t * weight * decay * others;
        }
        t *= growth;
    }
    weights
        .iter()
        .map(|weight| draws / n * integrals[shares.partition_point(|(other, _)| other < weight)])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_integral_equals_going_through_every_possible_draw() {
        let weights = [1.0, 0.0, 0.24, 1.0, 0.0672];
        for draws in [1, 2, 7] {
            let sequences = weights.len().pow(draws);
            let mut expected = [0.0; 5];
            for sequence in 0..sequences {
                let drawn: Vec<usize> = (0..draws)
                    .map(|place| sequence / weights.len().pow(place) % weights.len())
                    .collect();
                let total: f64 = drawn.iter().map(|&entry| weights[entry]).sum();
                for entry in drawn.into_iter().filter(|_| total > 0.0) {
                    expected[entry] += weights[entry] / total / sequences as f64;
                }
            }
            for (ours, expected) in chances_among_draws(&weights, draws).into_iter().zip(expected) {
                assert!((ours - expected).abs() < 1e-11, "{draws} draws: {ours} and {expected}");
            }
        }
    }

    #[test]
    fn twenty_draws_find_nothing_as_often_as_all_of_them_miss() {
        let mut weights = vec![0.0; 309];
        weights[..10].copy_from_slice(&[1.0, 0.5, 0.6, 1.0, 0.7, 0.4, 0.8, 0.2, 1.0, 0.3]);
        let found: f64 = chances_among_draws(&weights, 20).iter().sum();
        assert!((found - (1.0 - (299.0_f64 / 309.0).powi(20))).abs() < 1e-13);
    }
}
