//! What only a humanlike pawn has: genes, backstories, traits, skills and passions.

use super::acceptance::Tests;
use super::age::Ages;
use super::backstory::pools::Pools;
use super::backstory::{Backstories, Picks};
use super::crowd::Crowd;
use super::genes::Genomes;
use super::obstacles::{Obstacle, Steps};
use super::passions::{PassionScratch, Passions};
use super::request::PawnRequest;
use super::skills::{Levels, Skills};
use super::traits::{TraitScratch, Traits};
use crate::base::block::{BLOCK, Block, Buffer, ColumnId, Columns};
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::names::Names;
use crate::games::rimworld::labels;
use crate::games::rimworld::work::SkillSet;
use crate::model::Inputs;
use crate::random::{BlockId, Decision, Rolls};

/// Working memory for a block of pawns.
#[derive(Default)]
pub struct PawnScratch {
    pub words: Buffer<u64>,
    pub rolls: Box<Rolls>,
    pub numbers: [Buffer<f64>; 3],
    pub picks: Picks,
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
    pub obstacles: Vec<Obstacle>,
    xenotype: ColumnId,
    pub stories: [ColumnId; 2],
    fixed_bio: ColumnId,
    pub trait_set: ColumnId,
    pub most_traits: usize,
    trait_count: ColumnId,
    incapable: ColumnId,
}

impl Character {
    pub fn new(
        pawn_request: &PawnRequest,
        ages: &Ages,
        inputs: &mut Inputs,
        columns: &mut Columns,
    ) -> Result<Self> {
        let PawnRequest { defs, .. } = pawn_request;
        if defs.skills.is_empty() || defs.traits.is_empty() || defs.work_types.is_empty() {
            return Err(Error::new(
                "there is no SkillDef, TraitDef or WorkTypeDef: files are missing from \
                 Data/Core/Defs, or a mod removes them",
            ));
        }
        let must_be_violent = inputs.request.get("must_be_violent").flag()?;
        let pools = Pools::new(pawn_request, ages);
        let backstories = Backstories::new(&pools, inputs)?;
        let traits = Traits::new(pawn_request, ages, inputs)?;
        let genomes = Genomes::new(pawn_request, ages, &traits.table, must_be_violent, inputs)?;

        let story_names = labels::stories(defs);
        let from_genes =
            genomes.all.iter().map(|genome| genome.forced_traits.len()).max().unwrap_or(0);
        let most_traits = traits.most_held() + from_genes + traits.late.len();
        let xenotype = columns.category("xenotype", "Xenotype", genomes.names.clone());
        columns.limit_to(xenotype, genomes.all.iter().map(|genome| genome.xenotype));
        columns.members = labels::skills(defs);
        let stories = [("childhood", "Childhood"), ("adulthood", "Adulthood")]
            .map(|(name, label)| columns.category(name, label, story_names.clone()));
        let fixed_bio = columns.flag("fixed_bio", "One of the game's fixed characters");
        let trait_set = columns.set("traits", "Trait", traits.table.names.clone());
        let trait_count =
            columns.whole("trait_count", "Number of traits", Bounds::new(0, most_traits as f64));
        let incapable = columns.set("incapable", "Disabled work", labels::work_tags());
        let mut skills = Skills::new(pawn_request, ages, &genomes, columns)?;
        skills.are_as_stored =
            inputs.request.optional("stored_skills", |stored| stored.flag())? == Some(true);
        let passions = Passions::new(pawn_request, columns)?;

        if pawn_request.asks_too_much_skill() {
            return Err(Error::new(
                "this request is impossible: the kind asks for higher skills than there are",
            ));
        }
        let tests = Tests::new(pawn_request, ages, inputs)?;
        let pools = backstories.as_ref().map(|_| &pools);
        let steps =
            Steps { pawn_request, ages, pools, traits: &traits, genomes: &genomes, tests: &tests };
        Ok(Self {
            obstacles: steps.obstacles(),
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
        at @ (id, attempt): (BlockId, u32),
        rows: &[usize],
        crowd: &mut Crowd,
        scratch: &mut PawnScratch,
    ) {
        const XENOTYPE: Decision = Decision::named("xenotype");
        const REFUSALS: Decision = Decision::named("refusals of genes' traits");
        if self.genomes.all.len() > 1 {
            let words = &mut scratch.words;
            id.key(XENOTYPE, attempt).fill(words);
            let is_again = self.genomes.is_drawn_first && attempt > 0;
            let firsts = is_again.then(|| id.key(XENOTYPE, 0).words());
            for &row in rows {
                let pawn = (crowd.basics.genders[row] as usize, crowd.basics.ages[row] as usize);
                crowd.genomes[row] = match &firsts {
                    Some(firsts) => self.genomes.pick_again(firsts[row], words[row], pawn),
                    None => self.genomes.pick(words[row], pawn),
                } as u32;
            }
        }
        if let Some(tables) = &self.backstories {
            tables.roll(at, rows, crowd, &mut scratch.picks);
        }
        self.traits.roll(at, rows, crowd, &mut scratch.traits);
        self.traits.apply_genes(id.key(REFUSALS, attempt), &self.genomes.all, rows, crowd);
    }

    pub fn write(
        &self,
        id: BlockId,
        crowd: &Crowd,
        levels: &Levels,
        scratch: &mut PassionScratch,
        block: &mut Block,
    ) {
        let xenotype = |&genome: &u32| self.genomes.all[genome as usize].xenotype as i32;
        block.put_whole(self.xenotype, crowd.genomes.iter().map(xenotype));
        for (column, stories) in self.stories.into_iter().zip(&crowd.stories) {
            block.put_whole(column, stories.iter().map(|&story| story as i32));
        }
        block.put_whole(self.fixed_bio, crowd.has_fixed_pair.iter().map(|&own| own.into()));
        let active = |row| crowd.traits.of(row).filter(|held| held.is_active()).count() as i32;
        block.put_whole(self.trait_count, (0..BLOCK).map(active));
        if let Some((words, sets)) = block.empty_bits(self.trait_set) {
            crowd.traits.write_sets(words, sets);
        }
        let sets = block.empty_sets(self.incapable).into_iter().flatten();
        sets.zip(&*crowd.incapable).for_each(|(set, own)| set[0] = own.tags.0.into());
        self.skills.write(levels, block);
        self.tell(crowd, levels, block);
        self.passions.write(
            id,
            crowd,
            (&levels.stored, scratch),
            &self.traits,
            &self.genomes,
            block,
        );
    }
}
