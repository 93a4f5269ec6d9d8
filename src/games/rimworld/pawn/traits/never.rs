//! Which traits can be rolled at all, found by putting the rolls' own tests to model pawns.

use super::Traits;
use super::bans::Ban;
use super::table::is_repeat;
use crate::base::block::has_member;
use crate::games::rimworld::defs::Trait;
use crate::games::rimworld::pawn::age::Ages;
use crate::games::rimworld::pawn::person::{Held, Person};
use crate::games::rimworld::pawn::request::PawnRequest;
use crate::games::rimworld::work::Incapable;

/// A pawn that has its forced traits, and is about to roll.
struct Ready {
    person: Person,
    barred: Vec<u64>,
}

impl Traits {
    fn ready(&self, stories: [usize; 2], age: usize) -> Ready {
        let mut person = Person { stories, age, ..Person::default() };
        let mut barred = vec![0; self.table.words];
        if self.begin(&mut person, &mut barred) && !self.is_newborn {
            self.force(&mut person, &mut barred);
        }
        Ready { person, barred }
    }

    fn has_room(&self, person: &Person) -> bool {
        let is_certain =
            |held: &&Held| !self.lots.may_refuse(person.stories, self.entry(**held).def);
        let held = person.traits.iter().filter(is_certain).count();
        (held as f64) < self.target.bounds().high || self.lots.have_additional()
    }

    /// Whether a race or an alien backstory keeps a trait out of the pool, or from being gained.
    fn is_always_refused(&self, id: usize, stories: [usize; 2]) -> bool {
        let entry = &self.table.entries[id];
        self.bans[id] == Some(Ban::Race)
            || [0, entry.degree]
                .into_iter()
                .any(|own| self.lots.always_refuse(stories, entry.def, own))
    }

    fn can_roll(&self, id: usize, Ready { person, barred }: &Ready) -> bool {
        self.has_room(person)
            && !has_member(barred, id)
            && !self.is_always_refused(id, person.stories)
            && self.suits(id, person, self.break_threshold(person))
    }

    /// The work that a backstory disables, by itself and through the traits that it forces. It is
    /// numbered as in [`Person::stories`].
    pub fn disabled_by_story(&self, story: usize) -> Incapable {
        let own = &self.stories[story];
        let forced = own.forced.iter().copied();
        let lots = self.lots.certain(Some(story)).map(|named| named.id);
        own.incapable | self.disabled_by_all(forced.chain(lots), story)
    }

    /// The work that the traits disable which the race always forces.
    pub fn disabled_by_race(&self) -> Incapable {
        self.disabled_by_all(self.lots.certain(None).map(|named| named.id), 0)
    }

    /// The work that those of some traits disable which a pawn with this backstory is sure to gain.
    fn disabled_by_all(&self, traits: impl Iterator<Item = usize>, story: usize) -> Incapable {
        let entries =
            traits.filter(|&id| self.bans[id] != Some(Ban::Race)).map(|id| &self.table.entries[id]);
        let gained = entries.filter(|entry| !self.lots.may_refuse([story, 0], entry.def));
        gained.fold(Incapable::default(), |all, entry| all | entry.disables)
    }

    /// The work that the kind disables, by itself and through the traits that it forces.
    pub fn disabled_by_kind(&self) -> Incapable {
        self.kinds_incapable | self.disabled_by_all(self.forced.iter().copied(), 0)
    }

    pub fn disabled_at_age(&self, age: usize) -> Incapable {
        self.by_age[age].too_young
    }

    /// For each trait, why no pawn can roll it, if none can. `stories` are the childhoods and the
    /// adulthoods that a pawn can have, numbered as in [`Person::stories`].
    pub fn why_never(
        &self,
        pawn_request: &PawnRequest,
        ages: &Ages,
        stories: &[Vec<usize>; 2],
    ) -> Vec<Option<String>> {
        // The oldest pawn has the most rolls, and is too young for the least work.
        let age = ages.usual.high as usize;
        let bare = self.ready([0; 2], age);
        let rolls_sexuality = !self.is_newborn && self.by_age[age].rolls_sexuality;
        let has_own_roll = |id: usize| {
            rolls_sexuality && self.sexualities.contains(&id) && !self.is_always_refused(id, [0; 2])
        };
        let reason = |id: usize| {
            self.lack_of_weight(pawn_request, ages, id)
                .or_else(|| if has_own_roll(id) { None } else { self.bar_of_kind(id, &bare) })
        };
        let mut reasons: Vec<_> = (0..self.table.entries.len()).map(reason).collect();
        for (stories, what) in stories.iter().zip(["childhood", "adulthood"]) {
            let is_open =
                |&id: &usize| reasons[id].is_none() && self.bans[id].is_none() && !has_own_roll(id);
            let mut in_doubt: Vec<usize> = (0..reasons.len()).filter(is_open).collect();
            for &story in stories {
                if !in_doubt.is_empty() {
                    let pawn = self.ready([story, 0], age);
                    in_doubt.retain(|&id| !self.can_roll(id, &pawn));
                }
            }
            for id in in_doubt {
                reasons[id] = Some(format!("every {what} of the kind rules it out"));
            }
        }
        reasons
    }

    fn lack_of_weight(&self, pawn_request: &PawnRequest, ages: &Ages, id: usize) -> Option<String> {
        let entry = &self.table.entries[id];
        let place = id - self.table.entries.partition_point(|other| other.def < entry.def);
        let clause = if entry.commonality.iter().all(|&weight| weight <= 0.0) {
            "its commonality is 0"
        } else if is_repeat(&pawn_request.defs.traits[entry.def], place) {
            "an earlier entry has the same degree"
        } else if entry.share <= 0.0 {
            "this degree's commonality is 0"
        } else if ages.genders().all(|gender| entry.commonality[gender] <= 0.0) {
            "its commonality is 0 for the kind's gender"
        } else {
            return None;
        };
        Some(clause.to_owned())
    }

    /// What keeps a trait from a pawn that has no backstory.
    fn bar_of_kind(&self, id: usize, bare: &Ready) -> Option<String> {
        let (entry, person) = (&self.table.entries[id], &bare.person);
        let rival = person.traits.iter().find(|held| self.table.are_rivals(id, held.id()));
        let has_no_rolls = self.is_newborn || self.by_age[person.age].most_rolls == 0;
        let clause = if has_no_rolls && !self.lots.have_additional() {
            "the kind's pawns are too young to roll traits"
        } else if self.can_roll(id, bare) {
            return None;
        } else if let Some(ban) = self.bans[id] {
            if ban == Ban::Sexuality && self.lots.have_additional() {
                return None;
            }
            ban.clause()
        } else if self.is_always_refused(id, [0; 2]) {
            "the race disallows this degree"
        } else if let Some(held) = rival {
            return Some(format!("the kind forces {}", self.table.names.shown()[held.id()]));
        } else if !self.has_room(person) {
            "the kind's forced traits leave no room for it"
        } else if entry.breaks_too_easily(self.break_threshold(person), self.most_threshold) {
            "it lifts the mental break threshold above the limit"
        } else {
            "it needs work or a skill that the kind's pawns never have"
        };
        Some(clause.to_owned())
    }
}

/// A warning for each slip in the traits' defs, or in the kind's, that makes the game throw.
pub fn fatal_slips(pawn_request: &PawnRequest) -> Vec<String> {
    let PawnRequest { defs, kind_name, kind, .. } = pawn_request;
    if pawn_request.is_newborn() {
        return Vec::new();
    }
    let unknown = kind.forced_traits.iter().filter(|(name, _)| !defs.traits.contains_key(*name));
    let unknown = unknown.map(|(name, _)| format!("{kind_name} forces {name}, which is no trait"));
    let hollow = defs.traits.iter().filter_map(|(name, def)| {
        why_hollow(name, def, kind.forced_traits.all_for(name).next().is_some())
    });
    let outcome = "Whenever that comes up the game fails, and no pawn would come of it.";
    unknown.chain(hollow).map(|slip| format!("{slip}. {outcome} Here it is left out.")).collect()
}

/// What a trait lacks, if a pawn can come by it and then has no degree to take.
pub fn why_hollow(name: &str, def: &Trait, is_forced: bool) -> Option<String> {
    let is_picked = def.commonality > 0.0 || def.commonality_female > 0.0;
    match &def.degree_datas[..] {
        [] if is_picked || is_forced => Some(format!("The trait {name} has no degrees")),
        all @ [_, _, ..] if is_picked && all.iter().all(|own| own.commonality <= 0.0) => {
            Some(format!("Every degree of the trait {name} has a commonality of zero"))
        }
        _ => None,
    }
}
