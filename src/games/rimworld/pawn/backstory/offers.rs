//! Which backstories a pawn is offered, and which of those it can really end up with.

use indexmap::IndexMap;
use itertools::Itertools;

use super::pools::{Pools, Source};
use crate::base::bounds::Bounds;
use crate::base::number::plain;
use crate::games::rimworld::defs::Slot;

/// Each backstory that is offered, and why no pawn ends up with it if none does.
#[derive(Default)]
pub struct Offers(pub IndexMap<usize, Option<String>>);

impl Offers {
    /// One way of getting a backstory is enough. Failing that, the first reason stays.
    fn add(&mut self, story: usize, why_not: Option<String>) {
        let known = self.0.entry(story).or_insert_with(|| why_not.clone());
        if why_not.is_none() {
            *known = None;
        }
    }
}

/// Why a pawn that has a backstory is thrown away, if it always is.
type Refusal<'r> = &'r dyn Fn(usize) -> Option<String>;

impl Pools<'_> {
    /// What the game takes when a pool is empty does not count as offered. `chronological` holds
    /// every pawn's chronological age.
    pub fn offers(&self, chronological: Bounds, refusal: Refusal) -> Offers {
        let mut offers = Offers::default();
        for source in self.sources.iter().filter(|source| source.has_young() || source.has_grown())
        {
            self.offer_shuffled(source, chronological, refusal, &mut offers);
            if self.pair_chance(source.stage) > 0.0 {
                self.offer_pairs(source, refusal, &mut offers);
            }
        }
        offers
    }

    /// The lists from which a slot is filled, each with its chance. An empty one stands for any
    /// backstory of the slot.
    pub fn candidates<'s>(
        &'s self,
        source: &'s Source,
        slot: Slot,
        is_grown: bool,
    ) -> Vec<(f64, &'s [usize])> {
        let fixed = &self.fixed[slot as usize];
        if !fixed.is_empty() {
            return vec![(1.0, fixed)];
        }
        let needs_future = slot == Slot::Childhood && is_grown;
        let lists = source.pools.iter().map(|pool| {
            let list = if needs_future { &pool.with_future } else { &pool.stories[slot as usize] };
            (pool.share, list.as_slice())
        });
        lists.collect()
    }

    fn too_young(&self) -> String {
        format!("the kind's pawns are under {}, and so have no adulthood", plain(self.grown_from))
    }

    /// Why a backstory's own conditions keep it out of the pool of every pawn of a source, if they do.
    fn unmet(&self, source: &Source, story: usize, chronological: Bounds) -> Option<String> {
        let own = self.conditions[story]?;
        let mut years = source.years(self.story(story).slot);
        let (allowed, possible) = (own.chronological, chronological.map(f64::floor));
        let clause = if self.genders.iter().all(|&gender| own.chances[gender] == 0.0) {
            "its commonality is 0 for every gender that the kind has"
        } else if !years.any(|age| own.biological.contains(age as f64)) {
            "the kind has no age strictly within its <bioAgeRange>"
        } else if allowed.low.max(possible.low) > allowed.high.min(possible.high) {
            "the kind has no age strictly within its <chronoAgeRange>"
        } else {
            return None;
        };
        Some(clause.to_owned())
    }

    fn offer_shuffled(
        &self,
        source: &Source,
        chronological: Bounds,
        refusal: Refusal,
        offers: &mut Offers,
    ) {
        let unmet = |story: usize| self.unmet(source, story, chronological);
        let is_drawn = self.fixed.each_ref().map(Vec::is_empty);
        // The backstories with which a grown pawn can be kept.
        let [firsts, seconds] = [Slot::Childhood, Slot::Adulthood].map(|slot| {
            let is_met = |story: &usize| !is_drawn[slot as usize] || unmet(*story).is_none();
            let all = self.candidates(source, slot, true).into_iter().flat_map(|(_, list)| {
                let met = list.iter().copied().filter(is_met).collect_vec();
                if met.is_empty() { self.of_slot(slot) } else { met }
            });
            all.filter(|&story| refusal(story).is_none()).collect_vec()
        });
        let sequel = |childhood: usize| self.sequel(childhood).filter(|_| is_drawn[1]);
        let without_partner =
            |other| format!("every {other} that can go with it disables what is required");
        let of_childhood = |story: usize| {
            let has_partner =
                sequel(story).map_or(!seconds.is_empty(), |own| refusal(own).is_none());
            let is_alone = !has_partner && !source.has_young();
            refusal(story).or_else(|| is_alone.then(|| without_partner("adulthood")))
        };
        let of_adulthood = |story: usize| {
            let too_young = (!source.has_grown()).then(|| self.too_young());
            let is_alone = firsts.is_empty();
            too_young
                .or_else(|| refusal(story))
                .or_else(|| is_alone.then(|| without_partner("childhood")))
        };
        let undrawn = |story: usize| {
            let after = self.conditions[story].and_then(|own| own.after);
            let is_before =
                |own: &&usize| sequel(**own).is_none() && after.is_none_or(|one| one == **own);
            let mut before = firsts.iter().filter(is_before).peekable();
            let clause = match before.peek().copied() {
                None if after.is_some() => "the childhood that it is linked to never leads to it",
                None => "every childhood on offer is linked to an adulthood of its own",
                _ if before.any(|&own| self.fit(own, story)) => return None,
                _ => "every childhood on offer disables work that it requires",
            };
            Some(clause.to_owned())
        };

        self.fixed[0].iter().for_each(|&story| offers.add(story, of_childhood(story)));
        self.fixed[1].iter().for_each(|&story| offers.add(story, of_adulthood(story)));
        for pool in &source.pools {
            for &story in &pool.stories[0] {
                let why_not = if !is_drawn[0] {
                    Some("the kind has a fixed list of childhoods".to_owned())
                } else if !source.has_young() && pool.with_future.binary_search(&story).is_err() {
                    Some("no adulthood of the same filter can follow it".to_owned())
                } else {
                    unmet(story).or_else(|| of_childhood(story))
                };
                offers.add(story, why_not);
            }
            for &story in &pool.stories[1] {
                let why_not = if is_drawn[1] {
                    of_adulthood(story).or_else(|| unmet(story)).or_else(|| undrawn(story))
                } else {
                    Some("the kind has a fixed list of adulthoods".to_owned())
                };
                offers.add(story, why_not);
            }
        }
        for story in firsts.iter().filter_map(|&childhood| sequel(childhood)) {
            offers.add(story, of_adulthood(story));
        }
    }

    fn offer_pairs(&self, source: &Source, refusal: Refusal, offers: &mut Offers) {
        let usable = self.pairs.iter().filter(|pair| {
            source.pools.iter().any(|pool| {
                self.genders
                    .iter()
                    .any(|&gender| pair.is_usable(self.pawn_request, &pool.filter, gender))
            })
        });
        for pair in usable {
            let [childhood, adulthood] = pair.halves;
            let by_partner = |partner: usize| {
                refusal(partner).map(|_| "its other half disables what is required".to_owned())
            };
            let as_grown = || by_partner(adulthood).filter(|_| !source.has_young());
            offers.add(childhood, refusal(childhood).or_else(as_grown));
            let too_young = (!source.has_grown()).then(|| self.too_young());
            let refused = || refusal(adulthood).or_else(|| by_partner(childhood));
            offers.add(adulthood, too_young.or_else(refused));
        }
    }
}
