//! Backstories drawn pawn by pawn, where Humanoid Alien Races gives each pawn a pool of its own,
//! so that no table can hold the chances.

use super::conditions::Conditions;
use super::pools::Pools;
use crate::base::bounds::Bounds;
use crate::games::rimworld::defs::Slot;
use crate::games::rimworld::pawn::person::Person;
use crate::random::{Discrete, Stream};

/// Here a backstory is the position of its def, as in [`Pools`].
pub struct Redraws {
    stories: Vec<Story>,
    /// For each source, its pools, unless no backstory in them has conditions.
    sources: Vec<Option<Source>>,
    is_fixed: [bool; 2],
    of_slot: [Vec<usize>; 2],
    draws: u32,
}

struct Story {
    conditions: Option<Conditions>,
    /// The adulthood that follows it, whatever the filters.
    sequel: Option<usize>,
    weight: f64,
    /// The work types that it needs a childhood to leave possible, and those that it disables.
    needs: u128,
    disables: u128,
}

struct Source {
    filter: Discrete<usize>,
    /// For each filter, the childhoods of a young pawn, those of a grown one, and the adulthoods.
    lists: Vec<[Vec<usize>; 3]>,
}

/// One pawn's draws.
pub struct Draw<'a> {
    pub source: usize,
    pub is_grown: bool,
    pub chronological_age: f64,
    pub stream: Stream,
    /// Working memory.
    pub pool: &'a mut Vec<usize>,
}

impl Redraws {
    /// This is `None` if no backstory has conditions or a link.
    pub fn new(pools: &Pools) -> Option<Self> {
        let count = pools.needs.len();
        if (0..count).all(|at| pools.conditions[at].is_none() && pools.sequel(at).is_none()) {
            return None;
        }
        let story = |index: usize| Story {
            conditions: pools.conditions[index],
            sequel: pools.sequel(index),
            weight: pools.weight(pools.story(index).disables()),
            needs: pools.needs[index],
            disables: pools.restrictions[pools.restriction_of[index]],
        };
        let source = |source: &super::pools::Source| {
            let all = source.pools.iter();
            let mut listed = all.clone().flat_map(|pool| pool.stories.iter().flatten());
            listed.any(|&story| pools.conditions[story].is_some()).then(|| Source {
                filter: Discrete::of_chances(all.clone().map(|pool| pool.share).enumerate()),
                lists: all
                    .map(|own| [&own.stories[0], &own.with_future, &own.stories[1]].map(Vec::clone))
                    .collect(),
            })
        };
        Some(Self {
            stories: (0..count).map(story).collect(),
            sources: pools.sources.iter().map(source).collect(),
            is_fixed: pools.fixed.each_ref().map(|list| !list.is_empty()),
            of_slot: [Slot::Childhood, Slot::Adulthood].map(|slot| pools.of_slot(slot)),
            draws: pools.pawn_request.rules.backstory.draws,
        })
    }

    fn lists(&self) -> impl Iterator<Item = &[Vec<usize>; 3]> {
        self.sources.iter().flatten().flat_map(|source| &source.lists)
    }

    pub fn read_chronological_age(&self) -> bool {
        let conditions =
            self.lists().flatten().flatten().filter_map(|&at| self.stories[at].conditions);
        conditions.into_iter().any(|own| own.chronological != Bounds::ANY)
    }

    /// Whether a pawn may get a backstory that the tables never give: through a link, or because
    /// every backstory in a pool can be kept out of it.
    pub fn may_add(&self, slot: usize, story: usize) -> bool {
        let can_be_empty =
            |list: &Vec<usize>| list.iter().all(|&own| self.stories[own].conditions.is_some());
        let falls_back = self.lists().flat_map(|lists| &lists[slot..][..2]).any(can_be_empty);
        (slot == 1 && self.stories.iter().any(|own| own.sequel == Some(story)))
            || (falls_back && self.of_slot[slot].contains(&story))
    }

    /// Replaces those of a pawn's shuffled backstories that the tables cannot give.
    pub fn apply(&self, person: &mut Person, mut draw: Draw) {
        let source = self.sources[draw.source].as_ref();
        if let Some(source) = source.filter(|_| !self.is_fixed[0]) {
            person.stories[0] = self.pick(source, Slot::Childhood, person, &mut draw) + 1;
        }
        if !draw.is_grown || self.is_fixed[1] {
            return;
        }
        if let Some(sequel) = self.stories[person.stories[0] - 1].sequel {
            person.stories[1] = sequel + 1;
        } else if let Some(source) = source {
            person.stories[1] = self.pick(source, Slot::Adulthood, person, &mut draw) + 1;
        }
    }

    fn pick(&self, source: &Source, slot: Slot, person: &Person, draw: &mut Draw) -> usize {
        let Draw { is_grown, chronological_age, stream, pool, .. } = draw;
        let childhood = (slot == Slot::Adulthood).then(|| person.stories[0] - 1);
        let lists = &source.lists[source.filter.pick(stream.word())];
        let list = &lists[if childhood.is_some() { 2 } else { usize::from(*is_grown) }];
        let mut is_met = |own: Conditions| {
            own.admit(person.gender, person.age)
                && own.chronological.contains(chronological_age.floor())
                && own.after.is_none_or(|after| Some(after) == childhood)
                && stream.chance(own.chances[person.gender])
        };
        pool.clear();
        pool.extend(
            list.iter().filter(|&&own| self.stories[own].conditions.is_none_or(&mut is_met)),
        );

        // Each that is drawn takes the place of the pick so far by its share of the weight so far.
        let disabled = childhood.map_or(0, |childhood| self.stories[childhood].disables);
        let (mut picked, mut total) = (None, 0.0);
        for _ in (0..self.draws).filter(|_| !pool.is_empty()) {
            let drawn = pool[stream.below(pool.len())];
            let Story { weight, needs, .. } = self.stories[drawn];
            if needs & disabled == 0 {
                total += weight;
                picked = if stream.unit() * total < weight { Some(drawn) } else { picked };
            }
        }
        let any = &self.of_slot[slot as usize];
        picked.unwrap_or_else(|| any[stream.below(any.len())])
    }
}
