//! Traits: forced, rolled, then changed by genes and by the scenario.

mod alien;
mod bans;
mod change;
mod gain;
mod never;
mod roll;
pub mod table;

pub use never::why_hollow;
pub use roll::TraitScratch;

use itertools::Itertools;

use super::age::Ages;
use super::person::Held;
use super::request::PawnRequest;
use super::rules::reached;
use crate::base::block::{Type, insert_member};
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::games::rimworld::work::{Incapable, SkillNeeds};
use crate::model::Inputs;
use crate::random::{Discrete, Tables};
use alien::Lots;
use bans::{Ban, Bans};
use gain::Opening;
use table::{Entry, GAY, SEXUALITIES, TraitTable};

pub struct Traits {
    pub table: TraitTable,
    pub skill_needs: SkillNeeds,
    is_newborn: bool,
    kinds_incapable: Incapable,
    /// For each trait, what keeps all pawns of the request from rolling it.
    bans: Vec<Option<Ban>>,
    lots: Lots,
    /// The traits that the kind and the request force.
    forced: Vec<usize>,
    /// The backstories, numbered as in [`Person::stories`].
    stories: Vec<Story>,
    /// For each backstory, the set of traits that it disallows or leaves a pawn unable for,
    /// together with those that no pawn of the request can roll.
    story_bars: Vec<u64>,
    by_age: Vec<Year>,
    /// For each whole age, the set of traits that need work which the age or the kind disables,
    /// together with those that no pawn of the request can roll.
    age_bars: Vec<u64>,
    /// For each whole age and each gender, the most traits that are rolled.
    most_rolls: Vec<[u16; 4]>,
    /// For each backstory, the work that it or the kind disables, and whether either of them or the
    /// request forces a trait.
    outsets: Vec<(Incapable, bool)>,
    /// The opening of a pawn whose backstories force nothing, then those of the backstories that do.
    openings: Vec<Opening>,
    /// For each backstory, which of those is that of a pawn whose other one forces nothing.
    opening_of: Vec<u32>,
    /// Like `bars`, it ends with an entry for no trait.
    briefs: Vec<Brief>,
    /// The number of traits that a pawn aims for.
    target: Tables,
    /// The table that traits are drawn from, for each gender.
    candidates: Tables,
    /// For each gender, whether any trait has a weight.
    has_candidates: [bool; 3],
    tries: u32,
    /// For each trait, the set that cannot be rolled after it: its rivals, and those that need work
    /// which it disables.
    bars: Vec<u64>,
    base_threshold: f64,
    least_threshold: f64,
    most_threshold: f64,
    threshold_is_cached: bool,
    sexualities: Vec<usize>,
    /// For each gender, the summed commonality of the traits that are not sexualities.
    other_commonality: [f64; 3],
    /// An upper bound on any pawn's chance of rolling a sexuality. It lets most pawns skip that roll.
    most_sexuality_chance: f64,
    /// The traits that a scenario adds, each with the chance `late_chance`.
    pub late: Vec<usize>,
    late_chance: f64,
    pub can_change_shown_levels: bool,
}

#[derive(Default)]
struct Story {
    incapable: Incapable,
    forced: Box<[usize]>,
    disallowed: Box<[usize]>,
}

struct Year {
    most_rolls: usize,
    rolls_sexuality: bool,
    too_young: Incapable,
}

/// What most draws need to know of a trait. It is kept apart from its entry, to fit the cache.
#[derive(Clone, Copy, Default)]
struct Brief {
    /// Whether it disables no work, and a pawn with the usual break threshold can always take it
    /// unless it is barred.
    is_plain: bool,
    bears_on_skills: bool,
}

impl Traits {
    pub fn new(pawn_request: &PawnRequest, ages: &Ages, inputs: &mut Inputs) -> Result<Self> {
        let PawnRequest { defs, kind, work, .. } = pawn_request;
        let rules = &pawn_request.rules.traits;
        let request = &mut inputs.request;
        let table = TraitTable::new(pawn_request);
        let mut list = |key| {
            request
                .optional(key, |list| list.names("trait", &table.names))
                .map(Option::unwrap_or_default)
        };
        let (requested, prohibited) = if pawn_request.is_newborn() {
            Default::default()
        } else {
            (list("forced_traits")?, list("prohibited_traits")?)
        };
        let late = list("scenario_traits")?;
        let def_of = |id: usize| table.entries[id].def;
        if let Some(&both) = requested
            .iter()
            .find(|&&id| prohibited.iter().any(|&other| def_of(other) == def_of(id)))
        {
            return Err(request.error(
                "prohibited_traits",
                format!(
                    "this request is impossible: it both forces and prohibits `{}`",
                    table.names.shown()[both]
                ),
            ));
        }
        let mut forced: Vec<usize> =
            table.forced(&kind.forced_traits).chain(requested.clone()).collect();
        for &id in &requested {
            let first = forced.iter().find(|&&other| def_of(other) == def_of(id));
            if let Some(&first) = first.filter(|&&first| first != id) {
                let [first, second] = [first, id].map(|id| table.names.shown()[id].clone());
                let clash = format!("it forces `{first}` and `{second}`, two degrees of one trait");
                return Err(
                    request.error("forced_traits", format!("this request is impossible: {clash}"))
                );
            }
        }
        if prohibited.iter().any(|&id| table.entries[id].is_sexuality) {
            inputs.warnings.add(
                "The game's extra roll for sexuality ignores `prohibited_traits`. Only \
                 `allow_gay = false` changes it."
                    .to_owned(),
            );
        }
        let allows_gay = request.optional("allow_gay", |allowed| allowed.flag())?.unwrap_or(true);
        if let Some((_, faction)) = pawn_request.faction.filter(|(_, faction)| !faction.is_player) {
            request.default_to("hostile", faction.permanent_enemy || faction.natural_enemy);
        }
        let is_hostile = request.optional("hostile", |hostile| hostile.flag())?.unwrap_or(false);

        let lots = Lots::new(pawn_request, &table);
        let bans = Bans { prohibited: &prohibited, allows_gay, is_hostile, lots: &lots }
            .each(pawn_request, &table);
        forced.retain(|&id| bans[id] != Some(Ban::Race));
        for &id in requested.iter().chain(&late).filter(|&&id| bans[id] == Some(Ban::Race)) {
            let (race, name) = (&kind.race, &table.names.shown()[id]);
            inputs.warnings.add(format!("The race {race} refuses `{name}`, so it is not given."));
        }
        let mut never_rolled = vec![0; table.words];
        for id in bans.iter().positions(Option::is_some) {
            insert_member(&mut never_rolled, id);
        }
        inputs.warnings.add_faults(never::fatal_slips(pawn_request));

        let mut stories = vec![Story::default()];
        let mut story_bars = never_rolled.clone();
        for story in defs.backstories.values() {
            let incapable = work.disabled_by(story.disables());
            let mut barred = table.with_unsuited(&never_rolled, incapable);
            let disallowed: Box<[usize]> = table.ids(&story.disallowed_traits).collect();
            for &id in &disallowed {
                insert_member(&mut barred, id);
            }
            let forced = table
                .forced(&story.forced_traits)
                .filter(|&id| !matches!(bans[id], Some(Ban::Whole | Ban::Race)))
                .collect();
            stories.push(Story { incapable, forced, disallowed });
            story_bars.extend(barred);
        }
        let kinds_incapable = Incapable { tags: kind.disabled_work_tags, work_types: 0 };
        let birthdays = pawn_request.birthdays(&rules.birthdays);
        let year = |age: usize| {
            let work_types = if pawn_request.has_biotech {
                work.too_young_for(pawn_request.race, age)
            } else {
                0
            };
            let too_young = Incapable { work_types, ..Incapable::default() };
            Year {
                most_rolls: reached(&birthdays, age),
                rolls_sexuality: !pawn_request.has_biotech
                    || age as i32 >= rules.sexuality_from_age,
                too_young,
            }
        };
        let by_age: Vec<Year> = ages.years().map(year).collect();
        let age_bars =
            |year: &Year| table.with_unsuited(&never_rolled, year.too_young | kinds_incapable);
        let brief = |entry: &Entry| Brief {
            is_plain: entry.forced_passions == 0
                && entry.disables == Incapable::default()
                && !entry.breaks_too_easily(rules.base_break_threshold, rules.most_break_threshold),
            bears_on_skills: entry.bears_on_skills,
        };
        let weights = |gender: usize| {
            table.entries.iter().map(move |entry| (entry, entry.commonality[gender] * entry.share))
        };
        if rules.most < rules.least {
            return Err(Error::new("`traits.most` is below `traits.least`"));
        }
        if rules.break_threshold_is_cached && !pawn_request.is_newborn() {
            inputs.assumptions.unverified(
                "Unverified in play: rolled traits never block each other through the \
                 mental break threshold.",
            );
        }
        let late_chance = if late.is_empty() {
            None
        } else {
            request.optional("scenario_trait_chance", |chance| {
                chance.fixed(Type::Real, Bounds::UNIT)
            })?
        };
        let candidates = [0, 1, 2]
            .map(|gender| Discrete::new((0..).zip(weights(gender).map(|(_, weight)| weight))).ok());
        let bars =
            |(id, entry): (usize, &Entry)| table.with_unsuited(table.rivals(id), entry.disables);
        let has_candidates = candidates.each_ref().map(Option::is_some);
        let most_rolls = |year: &Year| {
            let most = year.most_rolls.min(u16::MAX.into()) as u16;
            [0, 1, 2, 2].map(|gender| if has_candidates[gender] { most } else { 0 })
        };
        let outset = |story: &Story| {
            (story.incapable | kinds_incapable, !forced.is_empty() || !story.forced.is_empty())
        };
        let mut traits = Self {
            most_rolls: by_age.iter().map(most_rolls).collect(),
            openings: Vec::new(),
            opening_of: vec![0; stories.len()],
            outsets: stories.iter().map(outset).collect(),
            skill_needs: work.skill_needs(),
            is_newborn: pawn_request.is_newborn(),
            kinds_incapable,
            bans,
            lots,
            forced,
            stories,
            story_bars,
            age_bars: by_age.iter().flat_map(age_bars).collect(),
            by_age,
            briefs: table.entries.iter().map(brief).chain([Brief::default()]).collect(),
            target: Tables::new(vec![Discrete::of_chances(
                (rules.least..=rules.most).map(|count| (count, 1.0)),
            )]),
            tries: rules.tries,
            has_candidates,
            candidates: Tables::new(
                candidates.map(|table| table.unwrap_or(Discrete::certain(0))).into(),
            ),
            bars: table
                .entries
                .iter()
                .enumerate()
                .flat_map(bars)
                .chain(vec![0; table.words])
                .collect(),
            base_threshold: rules.base_break_threshold,
            least_threshold: rules.least_break_threshold,
            most_threshold: rules.most_break_threshold,
            threshold_is_cached: rules.break_threshold_is_cached,
            sexualities: SEXUALITIES
                .iter()
                .filter(|&&name| allows_gay || name != GAY)
                .filter_map(|name| table.degrees_of(name).first().copied())
                .collect(),
            other_commonality: [0, 1, 2].map(|gender| {
                weights(gender)
                    .filter(|(entry, _)| !entry.is_sexuality)
                    .map(|(_, weight)| weight)
                    .sum()
            }),
            can_change_shown_levels: !late.is_empty()
                || table.entries.iter().any(|entry| !entry.aptitudes.is_empty()),
            late,
            late_chance: late_chance.unwrap_or(1.0),
            most_sexuality_chance: 1.0,
            table,
        };
        traits.openings.push(traits.opening([0, 0]));
        for story in traits.stories.iter().positions(|own| !own.forced.is_empty()) {
            traits.opening_of[story] = traits.openings.len() as u32;
            traits.openings.push(traits.opening([story, 0]));
        }
        let most_chance = |gender: usize| {
            let weight = |id: usize| traits.table.entries[id].commonality[gender];
            let heaviest = (0..traits.table.entries.len()).map(weight).fold(0.0, f64::max);
            let any: f64 = traits.sexualities.iter().map(|&id| weight(id)).sum();
            any / (any
                + (traits.other_commonality[gender] - heaviest * traits.most_held() as f64)
                    .max(0.0))
        };
        traits.most_sexuality_chance = (0..3).map(most_chance).fold(0.0, f64::max) + 1e-9;
        Ok(traits)
    }

    /// The most traits that a pawn can hold before genes and the scenario add theirs.
    pub fn most_held(&self) -> usize {
        let forced = self.forced.len()
            + 2 * self.stories.iter().map(|story| story.forced.len()).max().unwrap_or(0);
        forced.max(self.target.bounds().high as usize) + 1 + self.lots.most_added()
    }

    /// Whether a pawn can gain this trait without a roll, and so hold it beside a rival. `stories`
    /// is `None` if the pawn's backstories are not known.
    pub fn can_be_forced(&self, id: usize, stories: Option<[usize; 2]>) -> bool {
        let own = self
            .stories
            .iter()
            .enumerate()
            .filter(|(story, _)| stories.is_none_or(|own| own.contains(story)));
        let by_stories = own.flat_map(|(_, story)| &story.forced);
        self.forced.iter().chain(&self.late).chain(by_stories).any(|&forced| forced == id)
            || self.lots.may_add(id, stories)
    }

    /// The set of traits that no pawn of this request can roll.
    pub fn never_rolled(&self) -> &[u64] {
        &self.story_bars[..self.table.words]
    }

    pub fn entry(&self, held: Held) -> &Entry {
        &self.table.entries[held.id()]
    }
}
