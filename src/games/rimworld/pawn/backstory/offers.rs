//! Which backstories a pawn is offered, and which of those it can really end up with.

use indexmap::IndexMap;
use itertools::Itertools;

use super::pools::{Pools, Source};
use crate::base::number::plain;
use crate::games::rimworld::defs::Slot;
use crate::games::rimworld::pawn::age::Ages;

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
    /// What the game takes when a pool is empty does not count as offered.
    pub fn offers(&self, ages: &Ages, refusal: Refusal) -> Offers {
        let mut offers = Offers::default();
        for source in self.sources.iter().filter(|source| source.has_young || source.has_grown) {
            self.offer_shuffled(source, refusal, &mut offers);
            if self.pair_chance(source.stage) > 0.0 {
                self.offer_pairs(source, ages, refusal, &mut offers);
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

    fn offer_shuffled(&self, source: &Source, refusal: Refusal, offers: &mut Offers) {
        let [firsts, seconds] = [Slot::Childhood, Slot::Adulthood].map(|slot| {
            let lists = self.candidates(source, slot, true).into_iter();
            let all = lists.flat_map(|(_, list)| match list {
                [] => self.of_slot(slot),
                _ => list.to_vec(),
            });
            // Partners that are alike in what decides whether they fit need only one look.
            let likeness = |&story: &usize| (self.restriction_of[story], self.needs[story]);
            all.filter(|&story| refusal(story).is_none()).unique_by(likeness).collect_vec()
        });
        let verdict = |slot: Slot, story: usize, is_drawn: bool| {
            let is_adulthood = slot == Slot::Adulthood;
            let partners = if is_adulthood { &firsts } else { &seconds };
            let other = if is_adulthood { "childhood" } else { "adulthood" };
            if is_adulthood && !source.has_grown {
                Some(self.too_young())
            } else if let Some(refused) = refusal(story) {
                Some(refused)
            } else if partners.is_empty() && (is_adulthood || !source.has_young) {
                Some(format!("every {other} that can go with it disables what is required"))
            } else if is_adulthood && is_drawn && !firsts.iter().any(|&own| self.fit(own, story)) {
                Some("every childhood on offer disables work that it requires".to_owned())
            } else {
                None
            }
        };

        for (slot, what) in [(Slot::Childhood, "childhoods"), (Slot::Adulthood, "adulthoods")] {
            let fixed = &self.fixed[slot as usize];
            for &story in fixed {
                offers.add(story, verdict(slot, story, false));
            }
            for pool in &source.pools {
                let needs_future = slot == Slot::Childhood && !source.has_young;
                for &story in &pool.stories[slot as usize] {
                    let why_not = if !fixed.is_empty() {
                        Some(format!("the kind has a fixed list of {what}"))
                    } else if needs_future && pool.with_future.binary_search(&story).is_err() {
                        Some("no adulthood of the same filter can follow it".to_owned())
                    } else {
                        verdict(slot, story, true)
                    };
                    offers.add(story, why_not);
                }
            }
        }
    }

    fn offer_pairs(&self, source: &Source, ages: &Ages, refusal: Refusal, offers: &mut Offers) {
        let usable = self.pairs.iter().filter(|pair| {
            source.pools.iter().any(|pool| {
                ages.genders().any(|gender| pair.is_usable(self.pawn_request, &pool.filter, gender))
            })
        });
        for pair in usable {
            let [childhood, adulthood] = pair.halves;
            let by_partner = |partner: usize| {
                refusal(partner).map(|_| "its other half disables what is required".to_owned())
            };
            let as_grown = || by_partner(adulthood).filter(|_| !source.has_young);
            offers.add(childhood, refusal(childhood).or_else(as_grown));
            let too_young = (!source.has_grown).then(|| self.too_young());
            let refused = || refusal(adulthood).or_else(|| by_partner(childhood));
            offers.add(adulthood, too_young.or_else(refused));
        }
    }
}
