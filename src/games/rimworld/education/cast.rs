//! Who is in the colony. The first pawn is the teacher, and the second the student.

use std::ops::RangeInclusive;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::base::block::{Block, ColumnId, Type, Values, for_each_member};
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::names::{Names, choose};
use crate::base::source::Text;
use crate::games::rimworld::defs::Defs;
use crate::games::rimworld::forms::WorkTags;
use crate::games::rimworld::learning::{Learning, MOST_LEVEL, Mind, MindBounds, PASSIONS, Skill};
use crate::games::rimworld::work::{Incapable, SkillNeeds, SkillSet, Work};
use crate::games::rimworld::world::World;
use crate::model::rowwise::{Number, Numbers, Sample};
use crate::model::{Built, Inputs};
use crate::random::BlockId;

const MOST_PAWNS: usize = 50;
const USUAL_AGE: f64 = 30.0;
const PASSION_WORDS: [(&str, usize); 4] =
    [(PASSIONS[0], 0), (PASSIONS[1], 1), (PASSIONS[2], 2), ("burning", 2)];

#[derive(Clone, Default)]
pub struct Pawn {
    pub skills: Vec<Skill>,
    pub disabled: SkillSet,
    pub nature: Nature,
    pub age: f64,
}

/// The combined effect of a pawn's traits on lessons and talk.
#[derive(Clone, Copy, Default)]
pub struct Nature {
    pub mind: Mind,
    pub is_kind: bool,
    pub is_abrasive: bool,
    /// Lessons leave the pawn no memories.
    pub is_unmoved: bool,
}

impl Nature {
    fn with(self, def: &str, learning: &Learning) -> Self {
        Self {
            mind: self.mind.with(learning.effect_of(def)),
            is_kind: self.is_kind || def == "Kind",
            is_abrasive: self.is_abrasive || def == "Abrasive",
            is_unmoved: self.is_unmoved || ["Psychopath", "TooSmart"].contains(&def),
        }
    }
}

/// What is known of a pawn before it is drawn.
#[derive(Clone)]
pub struct Outline {
    pub skills: Vec<SkillOutline>,
    pub mind: MindBounds,
    pub may_be_moved: bool,
}

#[derive(Clone)]
pub struct SkillOutline {
    pub level: RangeInclusive<i32>,
    pub passion: RangeInclusive<usize>,
    pub may_be_usable: bool,
}

impl Outline {
    fn of(pawn: &Pawn) -> Self {
        let outline = |(index, skill): (usize, &Skill)| SkillOutline {
            level: skill.level..=skill.level,
            passion: skill.passion..=skill.passion,
            may_be_usable: pawn.disabled >> index & 1 == 0,
        };
        Self {
            skills: pawn.skills.iter().enumerate().map(outline).collect(),
            mind: pawn.nature.mind.into(),
            may_be_moved: !pawn.nature.is_unmoved,
        }
    }

    fn anyone(skills: usize, learning: &Learning) -> Self {
        let any = SkillOutline {
            level: 0..=MOST_LEVEL,
            passion: 0..=PASSIONS.len() - 1,
            may_be_usable: true,
        };
        Self { skills: vec![any; skills], mind: learning.any_mind(), may_be_moved: true }
    }
}

pub enum Cast {
    /// The request describes each pawn. The numbers, if any, are the teacher's and the student's
    /// levels in the skill, which may be drawn for each sample.
    Listed(Vec<Pawn>, Option<[Number; 2]>),
    /// Each sample generates a starting team.
    Generated(Box<Generated>),
}

pub struct Generated {
    size: usize,
    built: Built,
    skills: Vec<[ColumnId; 2]>,
    /// The columns of the traits, the disabled work and the age.
    others: [ColumnId; 3],
    trait_defs: Vec<String>,
    needs: SkillNeeds,
    /// For each work tag, what disabling it makes a pawn incapable of.
    by_tag: Vec<Incapable>,
}

/// A pawn as a request writes it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PawnEntry {
    #[serde(default)]
    skills: IndexMap<String, u8>,
    #[serde(default)]
    passions: IndexMap<String, String>,
    #[serde(default)]
    traits: Vec<String>,
    #[serde(default)]
    disabled: Vec<String>,
    age: Option<f64>,
}

impl Cast {
    pub fn read(
        inputs: &mut Inputs,
        numbers: &mut Numbers,
        world: &World,
        defs: &Defs,
        learning: &Learning,
        (skills, skill): (&Names, usize),
    ) -> Result<Self> {
        let request = &mut inputs.request;
        let (traits, trait_defs) = world.traits(defs);
        let pawn = |held: Vec<usize>| Pawn {
            skills: vec![Skill::default(); skills.len()],
            nature: held
                .into_iter()
                .fold(Nature::default(), |nature, id| nature.with(trait_defs[id], learning)),
            disabled: 0,
            age: USUAL_AGE,
        };
        let Some(colony) = request.optional("colony", |colony| Ok(colony.value))? else {
            let mut part = |role: &str| {
                let level = numbers.whole(request, &format!("{role}_level"), 0, MOST_LEVEL)?;
                let passion = request.get(&format!("{role}_passion")).choice(&PASSION_WORDS)?;
                let mut pawn =
                    pawn(request.get(&format!("{role}_traits")).names("trait", &traits)?);
                pawn.skills[skill].passion = passion;
                Ok::<_, Error>((pawn, level))
            };
            let [(teacher, first), (student, second)] = [part("teacher")?, part("student")?];
            return Ok(Self::Listed(vec![teacher, student], Some([first, second])));
        };
        let Some(listed) = colony.as_array() else {
            let size =
                request.get("colony").fixed(Type::Whole, Bounds::new(2, MOST_PAWNS as f64))?
                    as usize;
            inputs.assumptions.push(
                "The colony is a generated starting team. The teacher is its best at the \
                 skill, and the student any other."
                    .to_owned(),
            );
            let built = world.team(inputs.loader, defs, size)?;
            return Ok(Self::Generated(Generated::new(size, built, defs, trait_defs)?.into()));
        };

        if !(2..=MOST_PAWNS).contains(&listed.len()) {
            return Err(
                colony.error(format!("a colony has from 2 pawns to the limit of {MOST_PAWNS}"))
            );
        }
        let text = |name: &String| colony.with(name.clone());
        let read = |written: &serde_json::Value| {
            let written = PawnEntry::deserialize(written).map_err(|cause| {
                colony.error(format!("cannot read this pawn: {cause}")).help(
                    "write one like { skills = { mining = 12 }, passions = { mining = \"major\" }, \
                     traits = [\"kind\"], disabled = [\"social\"], age = 40 }",
                )
            })?;
            let mut pawn = pawn(
                written
                    .traits
                    .iter()
                    .map(|name| traits.find("trait", &text(name)))
                    .collect::<Result<_>>()?,
            );
            for (name, &level) in &written.skills {
                let level = i32::from(level);
                if level > MOST_LEVEL {
                    return Err(colony.error(format!("a level is at most {MOST_LEVEL}")));
                }
                pawn.skills[skills.find("skill", &text(name))?].level = level;
            }
            for (name, passion) in &written.passions {
                pawn.skills[skills.find("skill", &text(name))?].passion =
                    choose("passion", &text(passion), &PASSION_WORDS)?;
            }
            for name in &written.disabled {
                pawn.disabled |= 1 << skills.find("skill", &text(name))?;
            }
            Ok(Pawn { age: written.age.unwrap_or(USUAL_AGE), ..pawn })
        };
        let pawns = listed.iter().map(read).collect::<Result<_>>()?;
        request.get("colony").resolve(colony.value.clone(), Self::Listed(pawns, None))
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Listed(pawns, _) => pawns.len(),
            Self::Generated(generated) => generated.size,
        }
    }

    pub fn outlines(&self, learning: &Learning, skill: usize) -> Vec<Outline> {
        match self {
            Self::Listed(pawns, levels) => {
                let mut outlines: Vec<Outline> = pawns.iter().map(Outline::of).collect();
                for (outline, level) in outlines.iter_mut().zip(levels.iter().flatten()) {
                    outline.skills[skill].level =
                        level.bounds.low as i32..=level.bounds.high as i32;
                }
                outlines
            }
            Self::Generated(generated) => {
                vec![Outline::anyone(generated.skills.len(), learning); generated.size]
            }
        }
    }

    pub fn why_no_lessons(&self, skill: usize, least_gap: i32) -> Option<String> {
        let Self::Listed(pawns, levels) = self else { return None };
        let own = |pawn: usize| Bounds::exactly(pawns[pawn].skills[skill].level.into());
        let [teacher, student] =
            levels.map_or([own(0), own(1)], |levels| levels.map(|level| level.bounds));
        let why = match pawns[0].skills[skill].passion {
            _ if (pawns[0].disabled | pawns[1].disabled) >> skill & 1 == 1 => {
                "one of them cannot use the skill".to_owned()
            }
            0 => "the teacher has no passion for the skill".to_owned(),
            _ if teacher.high - student.low < least_gap.into() => {
                format!("a teacher must be at least {least_gap} levels above the student")
            }
            _ => return None,
        };
        Some(format!("At first there is no lesson in the skill that is followed: {why}."))
    }

    /// Generates a block of colonies, unless the request lists the pawns.
    pub fn prepare(&self, id: BlockId, blocks: &mut Vec<Block>) -> Result<()> {
        let Self::Generated(generated) = self else { return Ok(()) };
        let Generated { size, built, skills, others, .. } = &**generated;
        let mut blank =
            Block { columns: vec![Values::Unwanted; built.columns.len()], ..Block::default() };
        for &column in skills.iter().flatten().chain(others) {
            blank.columns[column.0] = Values::zeroed(&built.columns[column].ty);
        }
        *blocks = vec![blank; *size];
        // The id is changed to keep these rolls apart from those of a `group` of colonies, whose
        // first member has this same id.
        built
            .model
            .generator()
            .fill_group(id.again(u64::MAX), &mut blocks.iter_mut().collect::<Vec<_>>())?;
        if blocks.iter().all(|block| block.failed.is_empty()) {
            Ok(())
        } else {
            Err(Error::new(format!("some colonists {}", *built.failure_text)))
        }
    }

    pub fn enter(
        &self,
        sample: &Sample,
        blocks: &[Block],
        learning: &Learning,
        skill: usize,
        pawns: &mut Vec<Pawn>,
    ) {
        pawns.resize_with(self.size(), Pawn::default);
        match self {
            Self::Listed(listed, levels) => {
                for (pawn, listed) in pawns.iter_mut().zip(listed) {
                    pawn.skills.clone_from(&listed.skills);
                    pawn.disabled = listed.disabled;
                    pawn.nature = listed.nature;
                    pawn.age = listed.age;
                }
                pawns
                    .iter_mut()
                    .zip(levels.iter().flatten())
                    .for_each(|(pawn, level)| pawn.skills[skill].level = sample.get(*level) as i32);
            }
            Self::Generated(generated) => {
                pawns
                    .iter_mut()
                    .zip(blocks)
                    .for_each(|(pawn, block)| generated.read(block, sample.row, learning, pawn));
                let best = (0..pawns.len())
                    .rev()
                    .max_by_key(|&pawn| pawns[pawn].skills[skill].level)
                    .unwrap_or(0);
                pawns[..=best].rotate_right(1);
            }
        }
    }
}

impl Generated {
    fn new(size: usize, built: Built, defs: &Defs, trait_defs: Vec<&str>) -> Result<Self> {
        let find = |name: String| built.columns.find(&Text::standalone("the colonists", &name));
        let skill =
            |name: &String| Ok([find(format!("skill.{name}"))?, find(format!("passion.{name}"))?]);
        let work = Work::new(defs)?;
        Ok(Self {
            size,
            skills: defs.skills.keys().map(skill).collect::<Result<_>>()?,
            others: [find("traits".into())?, find("incapable".into())?, find("age".into())?],
            trait_defs: trait_defs.into_iter().map(str::to_owned).collect(),
            needs: work.skill_needs(),
            by_tag: (0..WorkTags::NAMES.len())
                .map(|tag| work.disabled_by(WorkTags(1 << tag)))
                .collect(),
            built,
        })
    }

    fn read(&self, block: &Block, row: usize, learning: &Learning, pawn: &mut Pawn) {
        let whole = |column: ColumnId| {
            if let Values::Whole(values) = &block.columns[column.0] { values[row] } else { 0 }
        };
        let set = |column: ColumnId| {
            if let Values::Set { words, bits } = &block.columns[column.0] {
                &bits[row * words..][..*words]
            } else {
                &[]
            }
        };
        let [traits, incapable, age] = self.others;
        let mut lacking = Incapable::default();
        pawn.skills.clear();
        pawn.skills.extend(
            self.skills
                .iter()
                .map(|&[level, passion]| Skill::new(whole(level), whole(passion) as usize)),
        );
        pawn.nature = Nature::default();
        pawn.age = whole(age).into();
        for_each_member(set(traits), |id| {
            pawn.nature = pawn.nature.with(&self.trait_defs[id], learning)
        });
        for_each_member(set(incapable), |tag| lacking |= self.by_tag[tag]);
        pawn.disabled = self.needs.disabled(lacking);
    }
}
