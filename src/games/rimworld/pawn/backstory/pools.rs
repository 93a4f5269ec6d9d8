//! The backstories that each of a pawn's filters lets through.

use indexmap::IndexSet;
use itertools::Itertools;

use super::conditions::{Conditions, link};
use super::filters::{self, Filters, Holder};
use super::pairs::Pair;
use crate::games::rimworld::defs::{Backstory, Filter, Slot, Stage};
use crate::games::rimworld::forms::WorkTags;
use crate::games::rimworld::pawn::age::{Ages, stage_at};
use crate::games::rimworld::pawn::fault::Fault;
use crate::games::rimworld::pawn::request::PawnRequest;

/// Here a backstory is the position of its def, and an array of two is indexed by [`Slot`].
pub struct Pools<'a> {
    pub pawn_request: &'a PawnRequest<'a>,
    /// Those of one stage stand together.
    pub sources: Vec<Source<'a>>,
    /// For each whole age, its stage.
    pub stages: Vec<Stage>,
    /// The age from which a pawn has an adulthood.
    pub grown_from: f64,
    /// The kind's own lists, which take the place of the pools unless they are empty.
    pub fixed: [Vec<usize>; 2],
    pub pairs: Vec<Pair>,
    /// For each backstory, the work types that it needs a childhood to leave possible.
    pub needs: Vec<u128>,
    /// The distinct ways in which childhoods disable needed work types.
    pub restrictions: Vec<u128>,
    pub restriction_of: Vec<usize>,
    pub conditions: Vec<Option<Conditions>>,
    /// Each `Gender` that a pawn can have, as a number.
    pub genders: Vec<usize>,
    pub faults: Vec<Fault>,
}

/// A stage of life, with the filters of a faction that a pawn may use.
pub struct Source<'a> {
    pub stage: Stage,
    /// The usual whole ages at which a pawn uses it while too young for an adulthood.
    pub young: Vec<usize>,
    /// Those at which a pawn with an adulthood does.
    pub grown: Vec<usize>,
    pub pools: Vec<Pool<'a>>,
}

impl Source<'_> {
    pub fn has_young(&self) -> bool {
        !self.young.is_empty()
    }

    pub fn has_grown(&self) -> bool {
        !self.grown.is_empty()
    }

    /// The usual whole ages at which it fills a slot.
    pub fn years(&self, slot: Slot) -> impl Iterator<Item = usize> + Clone {
        let young = if slot == Slot::Childhood { &self.young[..] } else { &[] };
        young.iter().chain(&self.grown).copied()
    }
}

pub struct Pool<'a> {
    pub filter: Filter,
    pub holder: Holder<'a>,
    /// The chance that its filter is picked.
    pub share: f64,
    pub stories: [Vec<usize>; 2],
    /// The childhoods that one of its adulthoods can follow, which are those of a grown pawn.
    pub with_future: Vec<usize>,
}

impl<'a> Pools<'a> {
    pub fn new(pawn_request: &'a PawnRequest, ages: &Ages) -> Self {
        let PawnRequest { defs, kind, alien, work, rules, .. } = pawn_request;
        let stories = &defs.backstories;
        let types = |tags| work.disabled_by(tags).work_types;
        let needs: Vec<u128> = stories.values().map(|own| types(own.required_work_tags)).collect();
        let ever_needed = needs.iter().fold(0, |any, needs| any | needs);
        let mut restrictions = IndexSet::new();
        let restriction =
            |story: &Backstory| restrictions.insert_full(types(story.disables()) & ever_needed).0;
        let stage = |age: usize| stage_at(pawn_request, age.max(ages.bounds.low as usize) as f64).0;
        let mut all = Self {
            pawn_request,
            sources: Vec::new(),
            stages: ages.years().map(stage).collect(),
            grown_from: (alien.and_then(|race| race.min_age_for_adulthood))
                .unwrap_or(rules.backstory.adulthood_from_age.into()),
            fixed: [&kind.fixed_child_backstories, &kind.fixed_adult_backstories]
                .map(|names| names.iter().filter_map(|name| stories.get_index_of(name)).collect()),
            pairs: Pair::all(pawn_request),
            needs,
            restriction_of: stories.values().map(restriction).collect(),
            restrictions: restrictions.into_iter().collect(),
            conditions: stories.values().map(|story| Conditions::of(story, defs)).collect(),
            genders: ages.genders().collect(),
            faults: Vec::new(),
        };

        let mut faults = Vec::new();
        for stage in all.stages.iter().copied().unique().collect_vec() {
            let years = ages.usual.low as usize..=ages.usual.high as usize;
            let years = years.filter(|&age| all.stages.get(age) == Some(&stage));
            let is_grown = |age: f64| ages.usual.clamp(age) >= all.grown_from;
            let young = years.clone().filter(|&age| !is_grown(age as f64)).collect_vec();
            let grown = years.filter(|&age| is_grown((age as f64 + 1.0).next_down())).collect_vec();
            for filters in filters::lists(pawn_request, stage, &mut faults) {
                let (young, grown) = (young.clone(), grown.clone());
                let source = Source { stage, young, grown, pools: all.pools(filters) };
                faults.extend(source.pools.iter().filter_map(|pool| all.fault(&source, pool)));
                all.sources.push(source);
            }
        }
        Self { faults: faults.into_iter().unique().collect(), ..all }
    }

    fn pools(&self, filters: Filters<'a>) -> Vec<Pool<'a>> {
        let total: f64 = filters.iter().map(|(filter, _)| filter.commonality).sum();
        let pool = |(filter, holder): (Filter, Holder<'a>)| {
            let mut stories = [Vec::new(), Vec::new()];
            for (index, story) in self.pawn_request.defs.backstories.values().enumerate() {
                if story.shuffleable && filter.matches(story) {
                    stories[story.slot as usize].push(index);
                }
            }
            let [childhoods, adulthoods] = &stories;
            let has_future =
                |child: &usize| adulthoods.iter().any(|&adult| self.fit(*child, adult));
            let with_future = childhoods.iter().copied().filter(has_future).collect();
            Pool { share: filter.commonality / total, filter, holder, stories, with_future }
        };
        filters.into_iter().map(pool).collect()
    }

    pub fn story(&self, index: usize) -> &'a Backstory {
        &self.pawn_request.defs.backstories[index]
    }

    /// All the backstories of a slot, from which the game takes one when a pool gives none.
    pub fn of_slot(&self, slot: Slot) -> Vec<usize> {
        (0..self.needs.len()).filter(|&index| self.story(index).slot == slot).collect()
    }

    /// The adulthood that a childhood is linked to, which follows it whatever the filters.
    pub fn sequel(&self, childhood: usize) -> Option<usize> {
        let story = self.story(childhood);
        link(story, self.pawn_request.defs).filter(|_| story.slot == Slot::Childhood)
    }

    /// Whether a childhood leaves possible the work that an adulthood needs.
    pub fn fit(&self, childhood: usize, adulthood: usize) -> bool {
        self.needs[adulthood] & self.restrictions[self.restriction_of[childhood]] == 0
    }

    /// The weight of backstories that disable this work between them.
    pub fn weight(&self, disabled: WorkTags) -> f64 {
        let applies = |tag: &str| WorkTags::named(tag).is_some_and(|tag| tag.meets(disabled));
        let factors = self.pawn_request.rules.backstory.weights.iter();
        factors
            .filter(|(tag, factor)| factor.0 != 1.0 && applies(tag))
            .map(|(_, factor)| factor.0)
            .product()
    }

    /// The chance that a pawn at this stage looks for a fixed character.
    pub fn pair_chance(&self, stage: Stage) -> f64 {
        match stage {
            Stage::Newborn | Stage::Baby => 0.0,
            _ if self.pawn_request.kind.faction_leader => 1.0,
            _ => self.pawn_request.rules.backstory.fixed_pair_chance,
        }
    }
}
