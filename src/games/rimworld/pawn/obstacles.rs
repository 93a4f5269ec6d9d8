//! What can make all of a pawn's attempts fail.

use indexmap::IndexMap;
use itertools::Itertools;

use super::acceptance::Tests;
use super::age::Ages;
use super::backstory::pools::Pools;
use super::genes::{Family, Genome, Genomes};
use super::request::PawnRequest;
use super::traits::Traits;
use crate::games::rimworld::defs::Slot;
use crate::games::rimworld::work::Incapable;

/// A cause that fails fewer attempts than this is not worth naming.
const MOST_ATTEMPTS: f64 = 0.5;
/// Only sampling tells how often skills fall short. They rank as if this share of pawns failed.
const SKILLS_RANK: f64 = 1e-3;
const MOST_NAMED: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Obstacle {
    pub def: String,
    /// Such as "the childhood Monk disables Violent, which the kind requires".
    pub clause: String,
}

/// The steps of generation that decide whether a pawn is kept.
pub struct Steps<'a> {
    pub pawn_request: &'a PawnRequest<'a>,
    pub ages: &'a Ages,
    /// This is `None` for pawns without backstories.
    pub pools: Option<&'a Pools<'a>>,
    pub traits: &'a Traits,
    pub genomes: &'a Genomes,
    pub tests: &'a Tests,
}

/// An obstacle, after a rough chance that it fails every attempt.
type Ranked = (f64, Obstacle);

fn ranked(chance: f64, def: &str, clause: String) -> Ranked {
    (chance, Obstacle { def: def.to_owned(), clause })
}

impl Steps<'_> {
    /// The likeliest comes first.
    pub fn obstacles(&self) -> Vec<Obstacle> {
        if !self.tests.read_character() {
            return Vec::new();
        }
        let mut all = self.of_kind();
        for slot in [Slot::Childhood, Slot::Adulthood] {
            all.extend(self.pools.map_or_else(Vec::new, |pools| self.of_stories(pools, slot)));
        }
        all.extend(self.of_xenotypes());
        all.sort_by(|a, b| b.0.total_cmp(&a.0));
        all.into_iter().map(|(_, obstacle)| obstacle).unique().collect()
    }

    fn refusal(&self, incapable: Incapable) -> Option<String> {
        self.tests.refusal(self.pawn_request, &self.traits.skill_needs, incapable)
    }

    /// What is required and yet disabled by the backstory at this position among the defs.
    pub fn refusal_of_story(&self, story: usize) -> Option<String> {
        self.refusal(self.traits.disabled_by_story(story + 1))
    }

    fn every_time(&self, chance: f64) -> f64 {
        libm::pow(chance, self.pawn_request.rules.generation.attempts.into())
    }

    fn of_kind(&self) -> Vec<Ranked> {
        let PawnRequest { kind_name: name, kind, .. } = *self.pawn_request;
        let mut all = Vec::new();
        if let Some(what) = self.refusal(self.traits.disabled_by_kind()) {
            all.push(ranked(
                1.0,
                name,
                format!("{name} or a trait that it forces disables {what}"),
            ));
        }
        if let Some(what) = self.refusal(self.traits.disabled_by_race()) {
            let race = &kind.race;
            all.push(ranked(
                1.0,
                race,
                format!("a trait that the race {race} forces disables {what}"),
            ));
        }
        let oldest = self.ages.usual.high as usize;
        if let Some(what) = self.refusal(self.traits.disabled_at_age(oldest)) {
            all.push(ranked(1.0, name, format!("the pawns of {name} are too young for {what}")));
        }
        let minimums = [
            ("minBestSkillLevel", kind.min_best_skill_level),
            ("minTotalSkillLevels", kind.min_total_skill_levels),
        ];
        for (field, level) in minimums.into_iter().filter(|(_, level)| *level > 0) {
            all.push(ranked(SKILLS_RANK, name, format!("{name} has a <{field}> of {level}")));
        }
        all
    }

    fn of_stories(&self, pools: &Pools, slot: Slot) -> Vec<Ranked> {
        let sources = pools.sources.iter().filter(|source| source.years(slot).next().is_some());
        let count = sources.clone().count() as f64;
        let mut shares: IndexMap<usize, f64> = IndexMap::new();
        for source in sources {
            for (share, list) in pools.candidates(source, slot, !source.has_young()) {
                for &story in list {
                    *shares.entry(story).or_default() += share / count / list.len() as f64;
                }
            }
            if slot == Slot::Adulthood && pools.fixed[1].is_empty() {
                for (share, list) in pools.candidates(source, Slot::Childhood, true) {
                    for story in list.iter().filter_map(|&childhood| pools.sequel(childhood)) {
                        *shares.entry(story).or_default() += share / count / list.len() as f64;
                    }
                }
            }
        }
        let refused = shares
            .into_iter()
            .filter_map(|(story, share)| Some((story, share, self.refusal_of_story(story)?)))
            .sorted_by(|a, b| b.1.total_cmp(&a.1))
            .collect_vec();
        let total: f64 = refused.iter().map(|(_, share, _)| share).sum();
        if total <= MOST_ATTEMPTS {
            return Vec::new();
        }
        let what = if slot == Slot::Childhood { "childhood" } else { "adulthood" };
        let others = refused.len().saturating_sub(MOST_NAMED);
        let obstacle = |(place, (story, _, disabled)): (usize, &(usize, f64, String))| {
            let name = &self.pawn_request.defs.backstories.keys()[*story];
            let mut clause = format!("the {what} {name} disables {disabled}");
            if place + 1 == MOST_NAMED && others > 0 {
                clause += &format!(", and {others} more also disable what is required");
            }
            ranked(self.every_time(total.min(1.0)), name, clause)
        };
        refused.iter().take(MOST_NAMED).enumerate().map(obstacle).collect()
    }

    fn of_xenotypes(&self) -> Vec<Ranked> {
        let culprit = |genome: &Genome| {
            let mut genes = genome.disabling.iter();
            genes.find_map(|(gene, disables)| Some((gene.clone(), self.refusal(*disables)?)))
        };
        // A gene that is still asleep in the youngest pawns lets those through.
        let youngest = self.ages.usual.low as usize;
        let is_refused = |family: &Family| {
            let culprits: Option<Vec<_>> =
                self.genomes.members(family, youngest).map(culprit).collect();
            culprits?.into_iter().next()
        };
        let families = self.genomes.families.iter();
        let refused =
            families.filter_map(|family| Some((family, is_refused(family)?))).collect_vec();
        let total: f64 = refused.iter().map(|(family, _)| family.chance).sum();
        if total <= MOST_ATTEMPTS && !self.genomes.is_drawn_first {
            return Vec::new();
        }
        let obstacle =
            |(Family { name, chance, .. }, (gene, what)): (&Family, (String, String))| {
                let is_kept = self.genomes.is_drawn_first;
                let chance = if is_kept { *chance } else { self.every_time(total.min(1.0)) };
                let PawnRequest { defs, kind, .. } = self.pawn_request;
                let is_listed =
                    defs.xenotypes.get(name).is_some_and(|def| def.genes.contains(&gene));
                let is_races = !is_listed
                    && self.pawn_request.alien.is_some_and(|race| !race.race_genes.is_empty());
                let (whose, def) = if is_races { ("race", &kind.race) } else { ("xenotype", name) };
                ranked(chance, def, format!("the gene {gene} of the {whose} {def} disables {what}"))
            };
        refused.into_iter().map(obstacle).collect()
    }
}
