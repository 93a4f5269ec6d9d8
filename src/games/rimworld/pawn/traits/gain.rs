//! What one pawn may gain, and what gaining it changes.

use smallvec::{SmallVec, smallvec};

use super::Traits;
use super::bans::Ban;
use super::table::{LANE, union};
use crate::base::block::{for_each_member, has_member, insert_member};
use crate::games::rimworld::pawn::crowd::TraitLists;
use crate::games::rimworld::pawn::person::{Held, Origin, Person, USUAL_TRAITS};
use crate::games::rimworld::work::Incapable;
use crate::random::{Stream, unit};

/// What the traits that are forced on a pawn add to its outset.
pub struct Opening {
    pub traits: SmallVec<[Held; USUAL_TRAITS]>,
    pub has_skill_traits: bool,
    pub disables: Incapable,
    pub bars: SmallVec<[u64; 2 * LANE]>,
    pub threshold: f64,
}

impl Traits {
    /// Bars the traits that a pawn's kind, age and backstories rule out. Returns the work that these
    /// disable for good, and whether they force any trait.
    #[inline(always)]
    pub(super) fn outset(
        &self,
        stories: [usize; 2],
        age: usize,
        barred: &mut [[u64; LANE]],
    ) -> (Incapable, bool) {
        let size = barred.len();
        let (by_age, by_story) = (self.age_bars.as_chunks().0, self.story_bars.as_chunks().0);
        for (lane, barred) in barred.iter_mut().enumerate() {
            let [childhood, adulthood] = [stories[0] * size + lane, stories[1] * size + lane];
            *barred = union([by_age[age * size + lane], by_story[childhood], by_story[adulthood]]);
        }
        let (childhood, adulthood) = (self.outsets[stories[0]], self.outsets[stories[1]]);
        (childhood.0 | adulthood.0, childhood.1 | adulthood.1)
    }

    /// Takes a pawn back to its [outset](Self::outset), and returns whether any trait is forced on it.
    pub(super) fn begin(&self, person: &mut Person, barred: &mut [u64]) -> bool {
        let (lasting, has_forced) =
            self.outset(person.stories, person.age, barred.as_chunks_mut().0);
        person.traits.clear();
        person.has_skill_traits = false;
        person.lasting = lasting;
        has_forced
    }

    /// Gives a pawn a trait that it has drawn, if it may have it.
    pub(super) fn keeps(
        &self,
        drawn: usize,
        person: &mut Person,
        barred: &mut [u64],
        threshold: &mut f64,
    ) -> bool {
        if has_member(barred, drawn) || !self.suits(drawn, person, *threshold) {
            return false;
        }
        self.add(drawn, Origin::Rolled, person, barred);
        if !self.threshold_is_cached {
            *threshold = self.break_threshold(person);
        }
        true
    }

    pub(super) fn force(&self, person: &mut Person, barred: &mut [u64]) {
        for id in self.forced_on(person.stories) {
            if !self.holds_def(person, id) {
                self.add(id, Origin::Forced, person, barred);
            }
        }
    }

    pub(super) fn opening(&self, stories: [usize; 2]) -> Opening {
        let mut person = Person { stories, ..Person::default() };
        let mut bars = smallvec![0; self.table.words];
        self.force(&mut person, &mut bars);
        let threshold = self.break_threshold(&person);
        let Person { traits, has_skill_traits, lasting: disables, .. } = person;
        Opening { traits, has_skill_traits, disables, bars, threshold }
    }

    /// Those of a pawn's traits that may bear on skills or passions. It is nearly always one of the
    /// usual places, and those are sifted with no branch.
    #[inline(always)]
    pub fn on_skills(&self, lists: &TraitLists, row: usize, mut visit: impl FnMut(Held)) {
        let (usual, length) = (&lists.places[..USUAL_TRAITS], lists.lengths[row] as usize);
        let bears =
            |place: usize| (place < length) & self.briefs[usual[place][row].id()].bears_on_skills;
        let found =
            (0..USUAL_TRAITS).fold(0, |found, place| found | u64::from(bears(place)) << place);
        for_each_member(&[found], |place| visit(usual[place][row]));
        (USUAL_TRAITS..length).for_each(|place| visit(lists.places[place][row]));
    }

    pub(super) fn forced_on(&self, stories: [usize; 2]) -> impl Iterator<Item = usize> {
        let [childhood, adulthood] = stories.map(|story| &self.stories[story]);
        self.forced.iter().chain(&childhood.forced).chain(&adulthood.forced).copied()
    }

    /// Whether a pawn holds any degree of a trait.
    pub(super) fn holds_def(&self, person: &Person, id: usize) -> bool {
        person.traits.iter().any(|held| self.entry(*held).def == self.table.entries[id].def)
    }

    /// Draws the trait options of a growth moment, each from a different def. They may conflict
    /// with each other.
    pub fn offer(
        &self,
        stream: &mut Stream,
        person: &Person,
        barred: &mut [u64],
        count: usize,
        options: &mut Vec<usize>,
    ) {
        let threshold = self.break_threshold(person);
        for _ in (0..count).filter(|_| self.has_candidates[person.gender]) {
            let candidates = &self.candidates[person.gender];
            let mut drawn = (0..self.tries).map(|_| candidates.pick(stream.word()) as usize);
            let Some(id) =
                drawn.find(|&id| !has_member(barred, id) && self.suits(id, person, threshold))
            else {
                return;
            };
            self.table.degrees_like(id).for_each(|degree| insert_member(barred, degree));
            options.push(id);
        }
    }

    #[inline]
    pub(super) fn suits(&self, id: usize, person: &Person, threshold: f64) -> bool {
        let entry = &self.table.entries[id];
        !entry.breaks_too_easily(threshold, self.most_threshold)
            && !entry.needs.meets(person.lasting)
            && (entry.forced_passions == 0
                || entry.forced_passions & self.skill_needs.disabled(person.lasting) == 0)
    }

    pub(super) fn break_threshold(&self, person: &Person) -> f64 {
        let held = person.traits.iter().map(|&held| self.entry(held));
        let (offset, factor) = held.fold((0.0, 1.0), |(offset, factor), entry| {
            (offset + entry.break_offset, factor * entry.break_factor)
        });
        ((self.base_threshold + offset) * factor).min(self.most_threshold).max(self.least_threshold)
    }

    #[inline]
    pub fn roll_sexuality(&self, word: u64, person: &mut Person, barred: &mut [u64]) {
        let drawn = self.draw_sexuality(word, person);
        if let Some(id) = drawn.filter(|&id| self.bans[id] != Some(Ban::Race)) {
            self.add(id, Origin::Rolled, person, barred);
        }
    }

    /// Makes the extra roll for a sexuality. Getting none weighs as much as all the other traits
    /// that the pawn does not hold.
    #[inline]
    pub(super) fn draw_sexuality(&self, word: u64, person: &Person) -> Option<usize> {
        let weight = |id: usize| self.table.entries[id].commonality[person.gender];
        let any: f64 = self.sexualities.iter().map(|&id| weight(id)).sum();
        let mut none = self.other_commonality[person.gender];
        let mut has_one = false;
        for held in &person.traits {
            none -= weight(held.id());
            has_one |= self.entry(*held).is_sexuality;
        }
        let mut left = unit(word) * (any + none.max(0.0));
        if left >= any || has_one {
            return None;
        }
        self.sexualities.iter().copied().find(|&id| {
            left -= weight(id);
            left < 0.0
        })
    }

    #[inline(always)]
    pub fn add(&self, id: usize, origin: Origin, person: &mut Person, barred: &mut [u64]) {
        let entry = &self.table.entries[id];
        person.traits.push(Held::new(id, origin));
        person.lasting |= entry.disables;
        person.has_skill_traits |= entry.bears_on_skills;
        let bars = &self.bars[id * barred.len()..][..barred.len()];
        barred.iter_mut().zip(bars).for_each(|(barred, bars)| *barred |= bars);
    }
}
