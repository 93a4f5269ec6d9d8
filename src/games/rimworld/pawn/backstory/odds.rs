//! The chance of each backstory and fixed character, from a source's pools.

use itertools::Itertools;

use super::pairs::Pair;
use super::pools::{Pools, Source};
use crate::base::error::{Error, Result};
use crate::games::rimworld::defs::Slot;
use crate::games::rimworld::pawn::filter::chances_among_draws;
use crate::random::Discrete;

/// The tables that one list of filters gives.
pub struct FilterTables {
    /// The fixed characters, by gender.
    pub pair: [Discrete; 3],
    /// The childhoods, for a pawn without an adulthood and for one with.
    pub childhood: [Discrete; 2],
    /// The adulthoods, for each of [`Pools::restrictions`].
    pub adulthood: Vec<Discrete>,
}

impl Pools<'_> {
    pub fn tables(&self, source: &Source) -> Result<FilterTables> {
        let weight = |index: usize| self.weight(self.story(index).disables());
        let childhood = |is_grown: bool| {
            let weighted = source.pools.iter().map(|pool| {
                let kept = if is_grown { &pool.with_future } else { &pool.stories[0] };
                (pool.share, kept.iter().map(|&child| (child, weight(child))).collect())
            });
            self.shuffled(Slot::Childhood, weighted)
        };
        let adulthood = |&disabled: &u128| {
            let weigh = |&adult: &usize| {
                (adult, if self.needs[adult] & disabled == 0 { weight(adult) } else { 0.0 })
            };
            let pools = source.pools.iter();
            let weighted =
                pools.map(|pool| (pool.share, pool.stories[1].iter().map(weigh).collect()));
            self.shuffled(Slot::Adulthood, weighted)
        };
        Ok(FilterTables {
            pair: [0, 1, 2].map(|gender| self.fixed_pairs(source, gender)),
            childhood: [childhood(false)?, childhood(true)?],
            adulthood: self.restrictions.iter().map(adulthood).collect::<Result<_>>()?,
        })
    }

    /// The distribution of one slot's backstory. `pools` gives each filter's chance, and the
    /// backstories in its pool with their weights.
    fn shuffled(
        &self,
        slot: Slot,
        pools: impl Iterator<Item = (f64, Vec<(usize, f64)>)>,
    ) -> Result<Discrete> {
        let draws = self.pawn_request.rules.backstory.draws;
        let fixed = &self.fixed[slot as usize];
        if !fixed.is_empty() {
            return Ok(Discrete::of_chances(fixed.iter().map(|&index| (index as i32 + 1, 1.0))));
        }

        let mut chances = vec![0.0; self.needs.len()];
        let mut finds_none = 0.0;
        for (share, pool) in pools {
            let weights: Vec<f64> = pool.iter().map(|(_, weight)| *weight).collect();
            for ((index, _), chance) in pool.iter().zip(chances_among_draws(&weights, draws)) {
                chances[*index] += share * chance;
            }
            let unusable = weights.iter().filter(|&&weight| weight == 0.0).count() as f64;
            finds_none += share
                * if pool.is_empty() {
                    1.0
                } else {
                    libm::pow(unusable / pool.len() as f64, draws.into())
                };
        }
        let of_slot = self.of_slot(slot);
        for &index in &of_slot {
            chances[index] += finds_none / of_slot.len() as f64;
        }
        Discrete::new((1..).zip(chances))
            .map_err(|_| Error::new(format!("no BackstoryDef has the slot {slot:?}")))
    }

    fn fixed_pairs(&self, source: &Source, gender: usize) -> Discrete {
        let rules = &self.pawn_request.rules.backstory;
        let once = if self.pawn_request.restrictions.are_in_force() {
            self.even_search(source, gender)
        } else {
            self.search(source, gender)
        };
        let tried = self.pair_chance(source.stage);
        // A rare pair may be thrown back, and then whatever a second search finds is kept.
        let thrown_back =
            |pair: &Pair| if pair.is_rare { rules.rare_pair_redraw_chance } else { 0.0 };
        let searches_again: f64 =
            self.pairs.iter().zip(&once).map(|(pair, chance)| chance * thrown_back(pair)).sum();
        let kept = |(pair, chance): (&Pair, f64)| {
            tried * chance * (1.0 - thrown_back(pair) + searches_again)
        };
        let pairs: Vec<f64> = self.pairs.iter().zip(once).map(kept).collect();
        let none = (1.0 - pairs.iter().sum::<f64>()).max(0.0);
        Discrete::of_chances((0..).zip([none].into_iter().chain(pairs)))
    }

    /// The chance that one search finds each fixed character.
    fn search(&self, source: &Source, gender: usize) -> Vec<f64> {
        let rules = &self.pawn_request.rules.backstory;
        let mut once = vec![0.0; self.pairs.len()];
        for pool in &source.pools {
            let weight = |pair: &Pair| {
                let [first, second] = pair.halves.map(|half| self.story(half).disables());
                let is_usable = pair.is_usable(self.pawn_request, &pool.filter, gender);
                if is_usable { self.weight(first | second) } else { 0.0 }
            };
            let weights: Vec<f64> = self.pairs.iter().map(weight).collect();
            for (sum, chance) in once.iter_mut().zip(chances_among_draws(&weights, rules.draws)) {
                *sum += pool.share * chance;
            }
        }
        once
    }

    /// The same with Humanoid Alien Races, which goes on to the next filter if one has no usable
    /// character, and picks evenly among all that are usable.
    fn even_search(&self, source: &Source, gender: usize) -> Vec<f64> {
        let mut once = vec![0.0; self.pairs.len()];
        let mut fruitful = 0.0;
        for pool in &source.pools {
            let is_usable = |pair: &Pair| pair.is_usable(self.pawn_request, &pool.filter, gender);
            let usable: Vec<usize> = self.pairs.iter().positions(is_usable).collect();
            usable.iter().for_each(|&pair| once[pair] += pool.share / usable.len() as f64);
            fruitful += if usable.is_empty() { 0.0 } else { pool.share };
        }
        once.into_iter().map(|chance| if chance > 0.0 { chance / fruitful } else { 0.0 }).collect()
    }
}
