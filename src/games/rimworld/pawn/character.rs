//! What only a humanlike pawn has: genes, backstories, traits, skills and passions.

use super::age::{AGES, Ages};
use super::backstory::{Backstories, Picks};
use super::genes::Genomes;
use super::passions::{PassionScratch, Passions};
use super::person::Person;
use super::request::{Context, PawnRequest};
use super::skills::{Levels, Skills};
use super::traits::{TraitScratch, Traits};
use crate::base::block::{Block, Buffer, ColumnId, Columns};
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::names::Names;
use crate::games::rimworld::forms::WorkTags;
use crate::games::rimworld::learning::MOST_LEVEL;
use crate::games::rimworld::work::{Known, SkillSet};
use crate::model::Inputs;
use crate::random::{BlockId, Decision};

const MOST_IN_TEAM: usize = 100;

/// Working memory for a block of pawns.
#[derive(Default)]
pub struct PawnScratch {
    pub words: Buffer<u64>,
    pub numbers: [Buffer<f64>; 3],
    pub known: Known,
    picks: Picks,
    traits: TraitScratch,
}

pub struct Character {
    pub genomes: Genomes,
    pub backstories: Option<Backstories>,
    pub story_names: Names,
    pub skill_names: Vec<String>,
    pub traits: Traits,
    pub skills: Skills,
    passions: Passions,
    pub tests: Tests,
    xenotype: ColumnId,
    pub stories: [ColumnId; 2],
    fixed_bio: ColumnId,
    pub trait_set: ColumnId,
    pub most_traits: usize,
    trait_count: ColumnId,
    incapable: ColumnId,
}

/// What a pawn must pass to be kept.
pub struct Tests {
    required_tags: WorkTags,
    required_skills: SkillSet,
    least_best: i32,
    least_total: i32,
    /// The ages that a scenario allows, and the number of attempts on which that filter is applied.
    scenario_ages: Option<(Bounds, u32)>,
    /// The work types that a solo starting pawn must be able to do.
    team_work: u128,
    /// The work types that some member of a starting group must be able to do.
    pub group_work: u128,
}

impl Tests {
    /// The tests in words, for the message about a pawn that never passes.
    pub fn demands(&self) -> Vec<String> {
        let tags = self.required_tags.names();
        let mut demands = Vec::new();
        if !tags.is_empty() {
            demands.push(format!("be capable of {} work", tags.join(" and ")));
        }
        if self.required_skills != 0 {
            demands.push("have the use of the kind's skills".to_owned());
        }
        if self.read_skills() {
            demands.push("reach the kind's skill levels".to_owned());
        }
        demands
    }

    /// Whether every pawn passes at once.
    pub fn are_none(&self) -> bool {
        !self.read_character() && self.scenario_ages.is_none()
    }

    pub fn read_skills(&self) -> bool {
        self.least_best > 0 || self.least_total > 0
    }

    pub fn read_character(&self) -> bool {
        self.required_tags != WorkTags::default()
            || self.required_skills != 0
            || self.team_work | self.group_work != 0
            || self.read_skills()
    }

    /// Whether a pawn is kept. `attempt` counts from 1, and `levels` is read only if
    /// [`read_skills`](Self::read_skills).
    #[inline]
    pub fn accept(&self, person: &Person, attempt: u32, levels: &Levels, row: usize) -> bool {
        let shown = || levels.shown.iter().map(|shown| i32::from(shown[row]));
        !person.incapable.tags.meets(self.required_tags)
            && person.disabled & self.required_skills == 0
            && (!self.read_skills()
                || (shown().any(|level| level >= self.least_best)
                    && shown().sum::<i32>() >= self.least_total))
            && self.scenario_ages.is_none_or(|(ages, attempts)| {
                attempt > attempts || ages.contains(person.age as f64)
            })
    }

    pub fn suits_team(&self, person: &Person) -> bool {
        person.incapable.work_types & self.team_work == 0
    }
}

impl Character {
    pub fn new(
        pawn_request: &PawnRequest,
        ages: &Ages,
        inputs: &mut Inputs,
        columns: &mut Columns,
    ) -> Result<Self> {
        let PawnRequest { defs, kind, .. } = pawn_request;
        if defs.skills.is_empty() || defs.traits.is_empty() || defs.work_types.is_empty() {
            return Err(Error::new(
                "there is no SkillDef, TraitDef or WorkTypeDef: files are missing from \
                 Data/Core/Defs, or a mod removes them",
            ));
        }
        let must_be_violent = inputs.request.get("must_be_violent").flag()?;
        let backstories = Backstories::new(pawn_request, ages, inputs)?;
        let traits = Traits::new(pawn_request, ages, inputs)?;
        let genomes = Genomes::new(pawn_request, ages, &traits.table, must_be_violent, inputs)?;

        let story_names: Names =
            ["none"].into_iter().chain(defs.backstories.keys().map(String::as_str)).collect();
        let from_genes =
            genomes.all.iter().map(|genome| genome.forced_traits.len()).max().unwrap_or(0);
        let most_traits = traits.most_held() + from_genes + traits.late.len();
        let xenotype = columns.category("xenotype", "Xenotype", genomes.names.clone());
        let stories = [("childhood", "Childhood"), ("adulthood", "Adulthood")]
            .map(|(name, label)| columns.category(name, label, story_names.clone()));
        let fixed_bio = columns.flag("fixed_bio", "One of the game's fixed characters");
        let trait_set = columns.set("traits", "Trait", traits.table.names.clone());
        let trait_count =
            columns.whole("trait_count", "Number of traits", Bounds::new(0, most_traits as f64));
        let incapable =
            columns.set("incapable", "Disabled work", WorkTags::NAMES.into_iter().collect());
        let mut skills = Skills::new(pawn_request, ages, &genomes, columns)?;
        skills.are_as_stored =
            inputs.request.optional("stored_skills", |stored| stored.flag())? == Some(true);
        let passions = Passions::new(pawn_request, columns)?;

        if kind.min_best_skill_level > MOST_LEVEL
            || kind.min_total_skill_levels > MOST_LEVEL * skills.len() as i32
        {
            return Err(Error::new(
                "this request is impossible: the kind asks for higher skills than there are",
            ));
        }
        let scenario_ages = if pawn_request.is_starting() {
            inputs.request.optional("scenario_ages", |ages| ages.range(AGES))?
        } else {
            None
        };
        let attempts = pawn_request.rules.generation.scenario_attempts;
        let all_miss = |wanted| libm::pow(1.0 - ages.share_within(wanted), attempts.into());
        if scenario_ages.is_some_and(|wanted| all_miss(wanted) > 1e-4) {
            inputs.warnings.add(format!(
                "The `scenario_ages` are so rare that some pawns have other ages: the game \
                 stops asking after {attempts} attempts."
            ));
        }
        let is_team = pawn_request.context == Context::Starting && inputs.setup.group.is_some();
        if is_team && inputs.setup.group > Some(MOST_IN_TEAM) {
            return Err(Error::new(format!(
                "a group of starting pawns is over the limit of {MOST_IN_TEAM}"
            ))
            .help("pawns with `context = \"world\"` are not tested as a team"));
        }
        if is_team {
            inputs.assumptions.push(
                "Each group is a first team: it is generated again, whole, until its \
                 members can do all the essential work between them."
                    .to_owned(),
            );
        }
        let tests = Tests {
            required_tags: kind.required_work_tags
                | if must_be_violent { WorkTags::VIOLENT } else { WorkTags::default() },
            required_skills: skills.ranged,
            least_best: kind.min_best_skill_level,
            least_total: kind.min_total_skill_levels,
            scenario_ages: scenario_ages.map(|ages| (ages, attempts)),
            group_work: if is_team { pawn_request.work.needed_by_colony() } else { 0 },
            team_work: if pawn_request.context == Context::SoloStart {
                pawn_request.work.needed_by_colony()
            } else {
                0
            },
        };
        Ok(Self {
            genomes,
            backstories,
            story_names,
            skill_names: defs.skills.keys().cloned().collect(),
            most_traits,
            traits,
            skills,
            passions,
            tests,
            xenotype,
            stories,
            fixed_bio,
            trait_set,
            trait_count,
            incapable,
        })
    }

    /// The skills that must be rolled for the columns that are wanted.
    pub fn wanted_skills(&self, block: &Block) -> SkillSet {
        if self.passions.are_wanted(block) { SkillSet::MAX } else { self.skills.wanted(block) }
    }

    pub fn is_wanted(&self, block: &Block) -> bool {
        let own = [
            self.xenotype,
            self.stories[0],
            self.stories[1],
            self.fixed_bio,
            self.trait_set,
            self.trait_count,
            self.incapable,
        ];
        own.into_iter().any(|column| block.wants(column)) || self.wanted_skills(block) != 0
    }

    /// Rolls everything that comes before the skills, for these rows. Taking all of them through
    /// one step at a time lets the processor overlap the work on several pawns.
    pub fn roll(
        &self,
        id: BlockId,
        attempt: u32,
        rows: &[usize],
        people: &mut [Person],
        scratch: &mut PawnScratch,
    ) {
        const XENOTYPE: Decision = Decision::named("xenotype");
        if self.genomes.all.len() > 1 {
            let words = &mut scratch.words;
            id.key(XENOTYPE, attempt).fill(words);
            rows.iter().for_each(|&row| {
                people[row].genome = self.genomes.pick(words[row], people[row].age)
            });
        }
        if let Some(tables) = &self.backstories {
            tables.roll((id, attempt), rows, people, &mut scratch.picks);
        }
        self.traits.roll(id, attempt, rows, people, &mut scratch.traits);
        for &row in rows {
            let person = &mut people[row];
            self.traits.apply_genes(&self.genomes.all[person.genome], person, &mut scratch.known);
        }
    }

    pub fn write(
        &self,
        id: BlockId,
        people: &[Person],
        levels: &Levels,
        scratch: &mut PassionScratch,
        block: &mut Block,
    ) {
        block.put_whole(
            self.xenotype,
            people.iter().map(|person| self.genomes.all[person.genome].xenotype as i32),
        );
        for (slot, column) in self.stories.into_iter().enumerate() {
            block.put_whole(column, people.iter().map(|person| person.stories[slot] as i32));
        }
        block.put_whole(self.fixed_bio, people.iter().map(|person| person.has_fixed_pair.into()));
        block.put_whole(
            self.trait_count,
            people
                .iter()
                .map(|person| person.traits.iter().filter(|held| held.is_active()).count() as i32),
        );
        for (set, person) in block.empty_sets(self.trait_set).into_iter().flatten().zip(people) {
            let Some(last) = person.traits.len().checked_sub(1) else { continue };
            // The loop runs at least three times, even for one trait, to avoid a branch
            // misprediction on its length.
            for place in 0..person.traits.len().max(3) {
                let held = person.traits[place.min(last)];
                set[held.id() / 64] |= u64::from(held.is_active()) << (held.id() % 64);
            }
        }
        for (set, person) in block.empty_sets(self.incapable).into_iter().flatten().zip(people) {
            set[0] = person.incapable.tags.0.into();
        }
        self.skills.write(levels, block);
        self.tell(people, levels, block);
        self.passions.write(
            id,
            people,
            (&levels.stored, scratch),
            &self.traits,
            &self.genomes,
            block,
        );
    }
}
