//! Backstories. Filters, draws and weights are folded into tables, so a pawn takes four words.

use super::age::{Ages, stage_at};
use super::filter::chances_among_draws;
use super::person::Person;
use super::subject::Subject;
use crate::block::{BLOCK, Chosen};
use crate::error::{Error, Result};
use crate::games::Inputs;
use crate::games::rimworld::defs::{Backstory, Faction, Filter, Gender, Slot, Stage};
use crate::games::rimworld::forms::WorkTags;
use crate::random::Discrete;

pub struct Backstories {
    /// For each whole age: which of `choices` applies, and whether there is an adulthood.
    by_age: Vec<(usize, bool)>,
    /// For each stage, the tables of each faction whose filters a pawn may use, all equally likely.
    choices: Vec<Vec<Tables>>,
    /// For each childhood, which of the adulthood tables follows it.
    restriction_of: Vec<usize>,
}

/// Backstories are numbered from 1, as in [`Person::stories`].
struct Tables {
    /// By gender. Zeros are no fixed character.
    pair: [Discrete<[u32; 2]>; 3],
    /// For a pawn without an adulthood, and for one with.
    childhood: [Discrete<u32>; 2],
    /// Many restrictions come to the same table, which is kept once to spare the cache.
    adulthood: Vec<Discrete<u32>>,
    which_adulthood: Vec<usize>,
}

impl Backstories {
    pub fn new(subject: &Subject, ages: &Ages, inputs: &mut Inputs) -> Result<Option<Self>> {
        if inputs.request.optional("backstories", |wanted| wanted.flag())? == Some(false) {
            return Ok(None);
        }
        let builder = Builder::new(subject);
        let (mut stages, mut choices, mut by_age) = (Vec::new(), Vec::new(), Vec::new());
        for age in ages.years() {
            let (stage, _) = stage_at(subject, age.max(ages.bounds.low as usize) as f64);
            if !stages.contains(&stage) {
                stages.push(stage);
                let lists = filter_lists(subject, stage);
                let barren = lists.iter().flatten().find_map(|filter| builder.barren(filter));
                inputs.warnings.extend(barren);
                let tables = lists.iter().map(|filters| builder.tables(filters, stage));
                choices.push(tables.collect::<Result<_>>()?);
            }
            let choice = stages.iter().position(|known| *known == stage).unwrap_or(0);
            by_age.push((choice, age as i32 >= subject.rules.backstory.adulthood_from_age));
        }
        if subject.rules.backstory.fixed_pair_chance > 0.0 && stages.contains(&Stage::Adult) {
            inputs.assumptions.push("Unverified: which fixed characters are rare. Their genders come from an older list, and 27 that it lacks fit either. None has been used yet.".to_owned());
        }
        if subject.faction.is_none() {
            inputs.assumptions.push("With no faction, backstories are borrowed from a world with one of each visible faction that a new game needs.".to_owned());
        }
        Ok(Some(Self { by_age, choices, restriction_of: builder.restriction_of }))
    }

    /// Whether a pawn of this age has an adulthood, if a pawn can be that old.
    pub fn is_grown(&self, age: usize) -> Option<bool> {
        self.by_age.get(age).map(|(_, is_grown)| *is_grown)
    }

    /// Whether any pawn can have this childhood (slot 0) or adulthood (slot 1).
    pub fn can_give(&self, slot: usize, story: u32) -> bool {
        self.choices.iter().flatten().any(|tables| {
            let own = if slot == 0 { &tables.childhood[..] } else { &tables.adulthood };
            let fixed = tables.pair.iter().flat_map(Discrete::values).map(|pair| pair[slot]);
            own.iter().flat_map(Discrete::values).chain(fixed).any(|given| given == story)
        })
    }

    /// One pick at a time for all the rows, so that no pick waits for the one before it.
    pub fn roll(&self, words: [&[u64]; 4], rows: &[usize], people: &mut [Person]) {
        let ([faction, pair, childhood, adulthood], people) =
            (words.map(|words| &words[..BLOCK]), &mut people[..BLOCK]);
        let (mut shuffled, mut found) = (Chosen::default(), [(&self.choices[0][0], false); BLOCK]);
        shuffled.gather(rows.iter().copied(), |row| {
            let person = &mut people[row];
            let (choice, is_grown) = self.by_age[person.age];
            let factions = &self.choices[choice];
            let own =
                &factions[((u128::from(faction[row]) * factions.len() as u128) >> 64) as usize];
            let [childhood, adulthood] = own.pair[person.gender].pick(pair[row]);
            person.stories = [childhood as usize, adulthood as usize * usize::from(is_grown)];
            (person.has_fixed_pair, found[row]) = (childhood != 0, (own, is_grown));
            !person.has_fixed_pair
        });
        for row in shuffled.iter() {
            let (own, is_grown) = found[row];
            people[row].stories[0] =
                own.childhood[usize::from(is_grown)].pick(childhood[row]) as usize;
        }
        for row in shuffled.iter() {
            let (own, is_grown) = found[row];
            let table = &own.adulthood
                [own.which_adulthood[self.restriction_of[people[row].stories[0] - 1]]];
            people[row].stories[1] = table.pick(adulthood[row]) as usize * usize::from(is_grown);
        }
    }
}

/// The filters that apply at a stage: one list, or with no faction one for each that may be borrowed.
fn filter_lists(subject: &Subject, stage: Stage) -> Vec<Vec<Filter>> {
    let Subject { defs, kind, .. } = subject;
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
    match (stage, subject.faction) {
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

struct Pair {
    halves: [usize; 2],
    gender: Option<Gender>,
    can_lead: bool,
    is_rare: bool,
}

struct Builder<'a> {
    subject: &'a Subject<'a>,
    pairs: Vec<Pair>,
    /// For each backstory, the work types that it needs a childhood to leave possible.
    needs: Vec<u128>,
    /// The distinct ways in which childhoods disable needed work types.
    restrictions: Vec<u128>,
    restriction_of: Vec<usize>,
}

impl<'a> Builder<'a> {
    fn new(subject: &'a Subject) -> Self {
        let stories = &subject.defs.backstories;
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
            .map(|story| subject.work.disabled_by(story.required_work_tags).work_types)
            .collect();
        let ever_needed = needs.iter().fold(0, |any, needs| any | needs);
        let mut restrictions = indexmap::IndexSet::new();
        let restriction = |story: &Backstory| {
            restrictions
                .insert_full(subject.work.disabled_by(story.work_disables).work_types & ever_needed)
                .0
        };
        let restriction_of = stories.values().map(restriction).collect();
        Self {
            subject,
            pairs,
            needs,
            restrictions: restrictions.into_iter().collect(),
            restriction_of,
        }
    }

    fn story(&self, index: usize) -> &Backstory {
        &self.subject.defs.backstories[index]
    }

    /// A warning for a filter that lets no backstory through, which is usually a slip of the pen.
    fn barren(&self, filter: &Filter) -> Option<String> {
        let Subject { defs, kind, .. } = self.subject;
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

    fn tables(&self, filters: &[Filter], stage: Stage) -> Result<Tables> {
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
        let (adulthood, which_adulthood) =
            Discrete::distinct(self.restrictions.iter().map(adulthood).collect::<Result<_>>()?);
        Ok(Tables {
            pair: [Gender::Male, Gender::Female, Gender::None].map(|gender| {
                self.fixed_pairs(&filters, gender, stage).map(Option::unwrap_or_default)
            }),
            childhood: [childhood(false)?, childhood(true)?],
            adulthood,
            which_adulthood,
        })
    }

    fn weight(&self, disabled: WorkTags) -> f64 {
        let applies = |tag: &str| WorkTags::named(tag).is_some_and(|tag| tag.meets(disabled));
        self.subject
            .rules
            .backstory
            .weights
            .iter()
            .filter(|(tag, factor)| factor.0 != 1.0 && applies(tag))
            .map(|(_, factor)| factor.0)
            .product()
    }

    /// `pools` gives each filter's chance, and the backstories in its pool with their weights.
    fn shuffled(
        &self,
        slot: Slot,
        pools: impl Iterator<Item = (f64, Vec<(usize, f64)>)>,
    ) -> Result<Discrete<u32>> {
        let Subject { defs, kind, rules, .. } = self.subject;
        let fixed = if slot == Slot::Childhood {
            &kind.fixed_child_backstories
        } else {
            &kind.fixed_adult_backstories
        };
        let fixed: Vec<usize> =
            fixed.iter().filter_map(|name| defs.backstories.get_index_of(name)).collect();
        if !fixed.is_empty() {
            return Ok(Discrete::of_chances(
                fixed.into_iter().map(|index| (index as u32 + 1, 1.0)),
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
        // The game then takes any backstory of the slot.
        let of_slot: Vec<usize> =
            (0..chances.len()).filter(|&index| self.story(index).slot == slot).collect();
        of_slot.iter().for_each(|&index| chances[index] += finds_none / of_slot.len() as f64);
        Discrete::new((1..).zip(chances))
            .map_err(|_| Error::new(format!("no BackstoryDef has the slot {slot:?}")))
    }

    fn fixed_pairs(
        &self,
        filters: &[(&Filter, f64)],
        gender: Gender,
        stage: Stage,
    ) -> Discrete<Option<[u32; 2]>> {
        let Subject { kind, rules, .. } = self.subject;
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
            once.iter_mut().zip(chances).for_each(|(sum, chance)| *sum += share * chance);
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
        let outcome = |(pair, chance): (&Pair, f64)| {
            (
                Some(pair.halves.map(|half| half as u32 + 1)),
                tried * chance * (1.0 - thrown_back(pair) + searches_again),
            )
        };
        let pairs: Vec<_> = self.pairs.iter().zip(once).map(outcome).collect();
        let none = (1.0 - pairs.iter().map(|(_, chance)| chance).sum::<f64>()).max(0.0);
        Discrete::of_chances([(None, none)].into_iter().chain(pairs))
    }
}
