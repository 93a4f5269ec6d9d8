//! The chance of each backstory and fixed character, from the filters of a kind and a faction.

use crate::base::error::{Error, Result};
use crate::games::rimworld::defs::{Backstory, Faction, Filter, Gender, Slot, Stage};
use crate::games::rimworld::forms::WorkTags;
use crate::games::rimworld::pawn::filter::chances_among_draws;
use crate::games::rimworld::pawn::request::PawnRequest;
use crate::random::Discrete;

/// The tables that one list of filters gives.
pub struct FilterTables {
    /// The fixed characters, by gender.
    pub pair: [Discrete; 3],
    /// The childhoods, for a pawn without an adulthood and for one with.
    pub childhood: [Discrete; 2],
    /// The adulthoods, for each of [`Builder::restrictions`].
    pub adulthood: Vec<Discrete>,
}

/// The filters that apply at a stage. There is one list or, for a pawn with no faction, one for
/// each faction whose filters it may borrow.
pub fn filter_lists(pawn_request: &PawnRequest, stage: Stage) -> Vec<Vec<Filter>> {
    let PawnRequest { defs, kind, .. } = pawn_request;
    let only = |category: &str| vec![Filter::of_categories(&[category])];
    let with_categories = |filters: &[Filter], categories: &[String]| {
        let last = (!categories.is_empty()).then(|| Filter::of_categories(categories));
        filters.iter().cloned().chain(last).collect::<Vec<_>>()
    };
    let with_faction = |faction: Option<&Faction>| {
        let mut filters = with_categories(&kind.backstory_filters, &kind.backstory_categories);
        filters.extend(faction.into_iter().flat_map(|faction| {
            with_categories(&faction.backstory_filters, &faction.backstory_categories)
        }));
        if filters.is_empty() { only("Civil") } else { filters }
    };
    match (stage, pawn_request.faction) {
        (Stage::Newborn | Stage::Baby, _) => vec![only("Newborn")],
        (Stage::Child, Some(("PlayerTribe", _))) => vec![only("ChildTribal")],
        (Stage::Child, _) => vec![only("Child")],
        _ if !kind.backstory_filters_override.is_empty() => {
            vec![kind.backstory_filters_override.clone()]
        }
        (_, Some((_, faction))) => vec![with_faction(Some(faction))],
        (_, None) => {
            let is_replaced = |name: &String| {
                defs.factions.values().any(|other| other.replaces_faction.as_ref() == Some(name))
            };
            let is_in_world = |(name, faction): &(&String, &Faction)| {
                faction.humanlike_faction
                    && !faction.hidden
                    && !faction.is_player
                    && faction.required_count_at_game_start > 0
                    && !is_replaced(name)
            };
            let lists: Vec<_> = defs
                .factions
                .iter()
                .filter(is_in_world)
                .map(|(_, faction)| with_faction(Some(faction)))
                .collect();
            if lists.is_empty() { vec![with_faction(defs.factions.get("Ancients"))] } else { lists }
        }
    }
}

/// One of the game's fixed characters, whose childhood and adulthood come together.
pub struct Pair {
    pub halves: [usize; 2],
    gender: Option<Gender>,
    can_lead: bool,
    /// Whether it can lead is not known. It is sampled as if it could not.
    is_unmarked: bool,
    is_rare: bool,
}

pub struct Builder<'a> {
    pawn_request: &'a PawnRequest<'a>,
    pub pairs: Vec<Pair>,
    /// For each backstory, the work types that it needs a childhood to leave possible.
    needs: Vec<u128>,
    /// The distinct ways in which childhoods disable needed work types.
    pub restrictions: Vec<u128>,
    pub restriction_of: Vec<usize>,
}

impl<'a> Builder<'a> {
    pub fn new(pawn_request: &'a PawnRequest) -> Self {
        let stories = &pawn_request.defs.backstories;
        let pair = |line: &str| {
            let words: Vec<&str> = line.split(' ').collect();
            let marked = |mark| words[2..].contains(&mark);
            Some(Pair {
                halves: [stories.get_index_of(words[0])?, stories.get_index_of(words[1])?],
                gender: [("male", Gender::Male), ("female", Gender::Female)]
                    .into_iter()
                    .find(|(word, _)| marked(word))
                    .map(|(_, g)| g),
                can_lead: marked("king"),
                is_unmarked: marked("unmarked"),
                is_rare: marked("rare"),
            })
        };
        let pairs = include_str!("pairs.txt")
            .lines()
            .filter(|line| !line.starts_with('#'))
            .filter_map(pair)
            .collect();

        let needs: Vec<u128> = stories
            .values()
            .map(|story| pawn_request.work.disabled_by(story.required_work_tags).work_types)
            .collect();
        let ever_needed = needs.iter().fold(0, |any, needs| any | needs);
        let mut restrictions = indexmap::IndexSet::new();
        let restriction = |story: &Backstory| {
            restrictions
                .insert_full(
                    pawn_request.work.disabled_by(story.work_disables).work_types & ever_needed,
                )
                .0
        };
        let restriction_of = stories.values().map(restriction).collect();
        Self {
            pawn_request,
            pairs,
            needs,
            restrictions: restrictions.into_iter().collect(),
            restriction_of,
        }
    }

    fn story(&self, index: usize) -> &Backstory {
        &self.pawn_request.defs.backstories[index]
    }

    /// A warning for a filter that lets no backstory through, which usually means a misspelt category.
    pub fn barren(&self, filter: &Filter) -> Option<String> {
        let PawnRequest { defs, kind, .. } = self.pawn_request;
        let is_used = filter.commonality > 0.0
            && (kind.fixed_child_backstories.is_empty() || kind.fixed_adult_backstories.is_empty());
        (is_used && !defs.backstories.values().any(|story| filter.matches(story))).then(|| {
            let categories =
                [&filter.categories, &filter.categories_childhood, &filter.categories_adulthood];
            format!(
                "No backstory passes the filter for {}. The game then takes any backstory at all.",
                categories.map(Vec::as_slice).concat().join(", ")
            )
        })
    }

    /// The backstories of the unmarked pairs that this kind would get if they can lead.
    pub fn doubtful(&self, filters: &[Filter]) -> impl Iterator<Item = usize> {
        let would_suit = |pair: &&Pair| {
            let [childhood, adulthood] = pair.halves.map(|half| self.story(half));
            pair.is_unmarked
                && self.pawn_request.kind.faction_leader
                && filters.iter().any(|filter| filter.matches_pair(childhood, adulthood))
        };
        self.pairs.iter().filter(would_suit).flat_map(|pair| pair.halves.map(|half| half + 1))
    }

    pub fn source(&self, filters: &[Filter], stage: Stage) -> Result<FilterTables> {
        let total: f64 = filters.iter().map(|filter| filter.commonality).sum();
        if total <= 0.0 {
            return Err(Error::new(
                "every backstory filter of this kind and faction has a commonality of zero",
            ));
        }
        let filters: Vec<(&Filter, f64)> =
            filters.iter().map(|filter| (filter, filter.commonality / total)).collect();
        let pool = |filter: &Filter, slot: Slot| -> Vec<usize> {
            let fits = |story: &Backstory| {
                story.slot == slot && story.shuffleable && filter.matches(story)
            };
            (0..self.needs.len()).filter(|&index| fits(self.story(index))).collect()
        };
        let pools: Vec<_> = filters
            .iter()
            .map(|&(filter, share)| {
                (share, pool(filter, Slot::Childhood), pool(filter, Slot::Adulthood))
            })
            .collect();
        let weight = |index: usize| self.weight(self.story(index).work_disables);

        let childhood = |is_grown: bool| {
            let weighted = pools.iter().map(|(share, childhoods, adulthoods)| {
                let has_future = |&child: &usize| {
                    adulthoods.iter().any(|&adult| {
                        self.needs[adult] & self.restrictions[self.restriction_of[child]] == 0
                    })
                };
                let kept =
                    childhoods.iter().copied().filter(|child| !is_grown || has_future(child));
                (*share, kept.map(|child| (child, weight(child))).collect())
            });
            self.shuffled(Slot::Childhood, weighted)
        };
        let adulthood = |&disabled: &u128| {
            let weigh = |&adult: &usize| {
                (adult, if self.needs[adult] & disabled == 0 { weight(adult) } else { 0.0 })
            };
            self.shuffled(
                Slot::Adulthood,
                pools
                    .iter()
                    .map(|(share, _, adulthoods)| (*share, adulthoods.iter().map(weigh).collect())),
            )
        };
        Ok(FilterTables {
            pair: [Gender::Male, Gender::Female, Gender::None]
                .map(|gender| self.fixed_pairs(&filters, gender, stage)),
            childhood: [childhood(false)?, childhood(true)?],
            adulthood: self.restrictions.iter().map(adulthood).collect::<Result<_>>()?,
        })
    }

    fn weight(&self, disabled: WorkTags) -> f64 {
        let applies = |tag: &str| WorkTags::named(tag).is_some_and(|tag| tag.meets(disabled));
        self.pawn_request
            .rules
            .backstory
            .weights
            .iter()
            .filter(|(tag, factor)| factor.0 != 1.0 && applies(tag))
            .map(|(_, factor)| factor.0)
            .product()
    }

    /// The distribution of one slot's backstory. `pools` gives each filter's chance, and the
    /// backstories in its pool with their weights.
    fn shuffled(
        &self,
        slot: Slot,
        pools: impl Iterator<Item = (f64, Vec<(usize, f64)>)>,
    ) -> Result<Discrete> {
        let PawnRequest { defs, kind, rules, .. } = self.pawn_request;
        let fixed = if slot == Slot::Childhood {
            &kind.fixed_child_backstories
        } else {
            &kind.fixed_adult_backstories
        };
        let fixed: Vec<usize> =
            fixed.iter().filter_map(|name| defs.backstories.get_index_of(name)).collect();
        if !fixed.is_empty() {
            return Ok(Discrete::of_chances(
                fixed.into_iter().map(|index| (index as i32 + 1, 1.0)),
            ));
        }

        let mut chances = vec![0.0; defs.backstories.len()];
        let mut finds_none = 0.0;
        for (share, pool) in pools {
            let weights: Vec<f64> = pool.iter().map(|(_, weight)| *weight).collect();
            for ((index, _), chance) in
                pool.iter().zip(chances_among_draws(&weights, rules.backstory.draws))
            {
                chances[*index] += share * chance;
            }
            let unusable = weights.iter().filter(|&&weight| weight == 0.0).count() as f64;
            finds_none += share
                * if pool.is_empty() {
                    1.0
                } else {
                    libm::pow(unusable / pool.len() as f64, rules.backstory.draws.into())
                };
        }
        // When it finds none, the game takes any backstory of the slot.
        let of_slot: Vec<usize> =
            (0..chances.len()).filter(|&index| self.story(index).slot == slot).collect();
        for &index in &of_slot {
            chances[index] += finds_none / of_slot.len() as f64;
        }
        Discrete::new((1..).zip(chances))
            .map_err(|_| Error::new(format!("no BackstoryDef has the slot {slot:?}")))
    }

    fn fixed_pairs(&self, filters: &[(&Filter, f64)], gender: Gender, stage: Stage) -> Discrete {
        let PawnRequest { kind, rules, .. } = self.pawn_request;
        let rules = &rules.backstory;
        let mut once = vec![0.0; self.pairs.len()];
        for (filter, share) in filters {
            let weight = |pair: &Pair| {
                let [childhood, adulthood] = pair.halves.map(|half| self.story(half));
                let disabled = childhood.work_disables | adulthood.work_disables;
                let is_usable = pair.gender.is_none_or(|own| own == gender)
                    && filter.matches_pair(childhood, adulthood)
                    && !disabled.meets(kind.required_work_tags)
                    && (pair.can_lead || !kind.faction_leader);
                if is_usable { self.weight(disabled) } else { 0.0 }
            };
            let chances = chances_among_draws(
                &self.pairs.iter().map(weight).collect::<Vec<_>>(),
                rules.draws,
            );
            for (sum, chance) in once.iter_mut().zip(chances) {
                *sum += share * chance;
            }
        }

        let tried = match stage {
            Stage::Newborn | Stage::Baby => 0.0,
            _ if kind.faction_leader => 1.0,
            _ => rules.fixed_pair_chance,
        };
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
}
