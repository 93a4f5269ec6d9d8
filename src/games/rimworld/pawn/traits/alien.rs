//! The traits that Humanoid Alien Races adds and refuses. Its entries are rolled at every test, so
//! a pawn that has any is rolled again by itself, step by step.

use smallvec::SmallVec;

use super::Traits;
use super::bans::Ban;
use super::table::TraitTable;
use crate::base::block::has_member;
use crate::base::bounds::Bounds;
use crate::games::rimworld::alien::Chance;
use crate::games::rimworld::pawn::lots::{ANY_GENDER, Lot};
use crate::games::rimworld::pawn::person::{Origin, Person};
use crate::games::rimworld::pawn::request::PawnRequest;
use crate::random::Stream;

/// A trait as an entry names it. `id` is the trait that is given, even for a degree that it lacks.
#[derive(Clone, Copy)]
pub struct Named {
    def: usize,
    degree: i32,
    pub id: usize,
}

#[derive(Default)]
struct Lists {
    forced: Vec<Lot<Named>>,
    disallowed: Vec<Lot<Named>>,
    /// For each trait's def, whether `disallowed` can give it. It is empty if that is.
    is_refusable: Vec<bool>,
}

impl Lists {
    #[inline]
    fn may_refuse(&self, def: usize) -> bool {
        self.is_refusable.get(def) == Some(&true)
    }

    fn are_empty(&self) -> bool {
        self.forced.is_empty() && self.disallowed.is_empty()
    }
}

pub struct Lots {
    race: Lists,
    /// Those of each backstory, numbered as in [`Person::stories`].
    stories: Vec<Lists>,
    /// The least and the most traits that are rolled on top of all others.
    additional: [usize; 2],
    pub are_any: bool,
}

impl Lots {
    pub fn new(PawnRequest { defs, alien, .. }: &PawnRequest, table: &TraitTable) -> Self {
        let find = |&Chance { ref def_name, degree, .. }: &Chance| {
            let id = table.given(def_name, degree)?;
            Some(Named { def: table.entries[id].def, degree, id })
        };
        let lists = |forced: &[Chance], disallowed: &[Chance]| {
            let disallowed = Lot::all(disallowed, &find);
            let is_refusable =
                |def| disallowed.iter().any(|lot| lot.may_give(&|named: Named| named.def == def));
            let all_defs = 0..if disallowed.is_empty() { 0 } else { defs.traits.len() };
            Lists {
                // Only a race of this mod looks for forced entries, even in a backstory.
                forced: if alien.is_some() { Lot::all(forced, &find) } else { Vec::new() },
                is_refusable: all_defs.map(is_refusable).collect(),
                disallowed,
            }
        };
        let race = alien.map_or_else(Lists::default, |race| {
            lists(&race.forced_race_trait_entries, &race.disallowed_traits)
        });
        let stories = defs.backstories.values();
        let stories =
            stories.map(|own| lists(&own.forced_traits_chance, &own.disallowed_traits_chance));
        let stories: Vec<Lists> = [Lists::default()].into_iter().chain(stories).collect();
        let counts = Bounds::new(0, defs.traits.len() as f64);
        let (least, most) = alien.map_or((0.0, 0.0), |race| race.additional_traits.ends(counts));
        let additional = [least, most.max(least)].map(|count| count as usize);
        let are_any =
            additional[1] > 0 || !race.are_empty() || !stories.iter().all(Lists::are_empty);
        Self { race, stories, additional, are_any }
    }

    /// The race's lists, and then those of the backstories.
    fn of(&self, stories: [usize; 2]) -> impl Iterator<Item = &Lists> {
        [&self.race, &self.stories[stories[0]], &self.stories[stories[1]]].into_iter()
    }

    fn disallowed(&self, stories: [usize; 2]) -> impl Iterator<Item = &Lot<Named>> {
        self.of(stories).flat_map(|lists| &lists.disallowed)
    }

    pub fn concern(&self, stories: [usize; 2]) -> bool {
        self.have_additional() || !self.of(stories).all(Lists::are_empty)
    }

    pub fn concern_everyone(&self) -> bool {
        self.concern([0, 0])
    }

    pub fn have_additional(&self) -> bool {
        self.additional[1] > 0
    }

    pub fn most_added(&self) -> usize {
        let most = |lists: &Lists| lists.forced.iter().map(Lot::most).sum::<usize>();
        most(&self.race) + 2 * self.stories.iter().map(most).max().unwrap_or(0) + self.additional[1]
    }

    /// Whether a pawn can gain a trait here beside a rival. `stories` is `None` if its backstories
    /// are not known.
    pub fn may_add(&self, id: usize, stories: Option<[usize; 2]>) -> bool {
        let own = self.stories.iter().enumerate();
        let own = own.filter(|(story, _)| stories.is_none_or(|known| known.contains(story)));
        let mut lots = own.map(|(_, lists)| lists).chain([&self.race]).flat_map(|own| &own.forced);
        self.additional[1] > 1 || lots.any(|lot| lot.may_give(&|named| named.id == id))
    }

    /// The traits that every pawn is sure to be offered by a backstory, or by the race for `None`.
    pub fn certain(&self, story: Option<usize>) -> impl Iterator<Item = Named> {
        let lots = story.map_or(&self.race, |story| &self.stories[story]).forced.iter();
        lots.filter(|lot| lot.chances == [1.0; 3]).filter_map(|lot| lot.prize)
    }

    pub fn always_refuse(&self, stories: [usize; 2], def: usize, degree: i32) -> bool {
        let is_it = |named: Named| (named.def, named.degree) == (def, degree);
        self.disallowed(stories).any(|lot| lot.must_give(ANY_GENDER, &is_it))
    }

    pub fn may_refuse(&self, stories: [usize; 2], def: usize) -> bool {
        self.of(stories).any(|lists| lists.may_refuse(def))
    }

    fn refuse(&self, stories: [usize; 2], def: usize, degree: i32, stream: &mut Stream) -> bool {
        let is_it = |named: Named| (named.def, named.degree) == (def, degree);
        let mut won = SmallVec::<[Named; 4]>::new();
        for lists in self.of(stories).filter(|lists| lists.may_refuse(def)) {
            for lot in lists.disallowed.iter().filter(|lot| lot.may_give(&is_it)) {
                lot.draw(ANY_GENDER, stream, &mut won);
            }
        }
        won.into_iter().any(is_it)
    }
}

impl Traits {
    /// The test that a trait must pass as it is gained, whatever its source.
    pub(super) fn may_gain(&self, id: usize, person: &Person, stream: &mut Stream) -> bool {
        self.may_gain_at(id, self.table.entries[id].degree, person, stream)
    }

    fn may_gain_at(&self, id: usize, degree: i32, person: &Person, stream: &mut Stream) -> bool {
        self.bans[id] != Some(Ban::Race)
            && !self.lots.refuse(person.stories, self.table.entries[id].def, degree, stream)
    }

    pub(super) fn roll_with_lots(
        &self,
        mut stream: Stream,
        person: &mut Person,
        barred: &mut [u64],
    ) {
        let stream = &mut stream;
        self.begin(person, barred);
        let threshold = if self.is_newborn {
            self.base_threshold
        } else {
            self.roll_games(stream, person, barred)
        };

        let mut won = SmallVec::<[Named; 4]>::new();
        for lot in self.lots.of(person.stories).flat_map(|lists| &lists.forced) {
            lot.draw(person.gender, stream, &mut won);
        }
        for Named { id, degree, .. } in won {
            if !self.holds_def(person, id) && self.may_gain_at(id, degree, person, stream) {
                self.add(id, Origin::Lot, person, barred);
            }
        }

        // These are all drawn before any is gained, so they do not bar each other.
        let [least, most] = self.lots.additional;
        let mut batch = SmallVec::<[usize; 4]>::new();
        for _ in 0..least + stream.below(most - least + 1) {
            let def = |id: usize| self.table.entries[id].def;
            let drawn = self.draw(stream, person, threshold, |id| {
                batch.iter().all(|&other| def(other) != def(id))
                    && (!has_member(barred, id) || self.is_open_sexuality(id, person))
            });
            let Some(id) = drawn else { break };
            batch.push(id);
        }
        for id in batch {
            self.gain(id, Origin::Rolled, stream, person, barred);
        }
    }

    /// The game's own steps, in which a trait that is refused wastes its roll. Returns the break
    /// threshold as the game first reads it.
    fn roll_games(&self, stream: &mut Stream, person: &mut Person, barred: &mut [u64]) -> f64 {
        for id in self.forced_on(person.stories) {
            self.gain(id, Origin::Forced, stream, person, barred);
        }
        let threshold = self.break_threshold(person);
        let target = self.target[0].pick(stream.word()) as usize;
        let year = &self.by_age[person.age];
        for _ in 0..year.most_rolls {
            if person.traits.len() < target
                && let Some(id) = self.draw(stream, person, threshold, |id| !has_member(barred, id))
            {
                self.gain(id, Origin::Rolled, stream, person, barred);
            }
        }
        if year.rolls_sexuality
            && let Some(id) = self.draw_sexuality(stream.word(), person)
        {
            self.gain(id, Origin::Rolled, stream, person, barred);
        }
        threshold
    }

    fn gain(
        &self,
        id: usize,
        origin: Origin,
        stream: &mut Stream,
        person: &mut Person,
        barred: &mut [u64],
    ) {
        if !self.holds_def(person, id) && self.may_gain(id, person, stream) {
            self.add(id, origin, person, barred);
        }
    }

    /// Whether all that bars a trait is that it is a sexuality.
    fn is_open_sexuality(&self, id: usize, person: &Person) -> bool {
        self.bans[id] == Some(Ban::Sexuality)
            && !person.traits.iter().any(|held| self.table.are_rivals(id, held.id()))
            && !person.stories.iter().any(|&story| self.stories[story].disallowed.contains(&id))
    }

    /// Draws until a trait is open to the pawn and suits it.
    fn draw(
        &self,
        stream: &mut Stream,
        person: &Person,
        cached_threshold: f64,
        is_open: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let threshold =
            if self.threshold_is_cached { cached_threshold } else { self.break_threshold(person) };
        (0..self.tries)
            .map_while(|_| self.pick_from_pool(stream, person))
            .find(|&id| is_open(id) && self.suits(id, person, threshold))
    }

    /// Each trait is in the pool unless its degree 0 is refused. It is asked only when it comes up,
    /// and its answer stands for the rest of this pick.
    fn pick_from_pool(&self, stream: &mut Stream, person: &Person) -> Option<usize> {
        let mut refused = SmallVec::<[usize; 4]>::new();
        for _ in (0..self.tries).filter(|_| self.has_candidates[person.gender]) {
            let id = self.candidates[person.gender].pick(stream.word()) as usize;
            let def = self.table.entries[id].def;
            if !refused.contains(&def) {
                if self.may_gain_at(id, 0, person, stream) {
                    return Some(id);
                }
                refused.push(def);
            }
        }
        None
    }
}
