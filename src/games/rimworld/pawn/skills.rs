//! Skill levels, rolled one skill at a time for a whole block.

use std::convert::identity;

use itertools::izip;

use super::age::Ages;
use super::crowd::Crowd;
use super::gains::{Gains, Lookup};
use super::genes::Genomes;
use super::person::Origin;
use super::planes::SkillPlanes;
use super::request::PawnRequest;
use super::traits::Traits;
use crate::base::block::{Aligned, BLOCK, Block, Buffer, ColumnId, Columns};
use crate::base::bounds::Bounds;
use crate::base::curve::Curve;
use crate::base::error::{Error, Result};
use crate::base::simd::{Marks, update, update_with, vectorized};
use crate::games::rimworld::learning::MOST_LEVEL;
use crate::games::rimworld::work::SkillSet;
use crate::random::{BlockId, Decision, Density, Key, Piece, short_unit};

pub struct Skills {
    each: Vec<Skill>,
    total: ColumnId,
    is_newborn: bool,
    base_curve: Density,
    gains: Gains,
    /// For each whole age, the least multiplier and how far above it the greatest is.
    multipliers: Vec<(f32, f32)>,
    final_curve: Curve,
    extra_levels: f32,
    aptitudes_are_stored: bool,
    /// Whether the columns hold what a save does, and not what the game displays.
    pub are_as_stored: bool,
}

struct Skill {
    level: ColumnId,
    base_roll: ColumnId,
    decision: Decision,
    base: Base,
    base_bounds: Bounds,
    /// Each genome's aptitude for it. The list is empty if all are zero.
    aptitudes: Vec<i32>,
    range: Option<(f64, f64)>,
}

#[derive(Clone, Copy)]
enum Base {
    Curve,
    Whole(f64),
    Continuous(f64),
}

/// For each skill, a value for each row.
pub type BySkill<T> = Vec<Buffer<T>>;

/// A block's skills.
pub struct Levels {
    pub stored: BySkill<i8>,
    pub shown: BySkill<i8>,
    /// Empty unless one is wanted.
    base_rolls: BySkill<f32>,
    /// For each skill, the few rows that a trait adds to, and what it adds.
    trait_gains: Vec<Vec<(usize, i32)>>,
    work: SkillScratch,
    /// The row that is being explained, and how each of its skills came about.
    pub told: Option<(usize, Vec<Steps>)>,
}

/// Working memory. Like the game, it has 32-bit floats.
#[derive(Default)]
struct SkillScratch {
    words: Words,
    /// The rolls that few skills need: for a gain that is listed again, or for a kind's range.
    more_words: Words,
    lookup: Lookup,
    least_multiplier: Buffer<f32>,
    multiplier_spread: Buffer<f32>,
    level: Buffer<f32>,
    squeezed: Buffer<f32>,
    whole: Buffer<i32>,
    disabled: SkillPlanes,
}

/// Room for four halves of a word a row.
struct Words(Box<Aligned<[u64; 2 * BLOCK]>>);

impl Default for Words {
    fn default() -> Self {
        Self(Box::new(Aligned([0; 2 * BLOCK])))
    }
}

impl Words {
    fn quarters(&mut self, key: Key) -> [&[u32]; 4] {
        let halves: &[u32] = key.parts(&mut self.0.0);
        [0, 1, 2, 3].map(|quarter| &halves[quarter * BLOCK..][..BLOCK])
    }
}

/// A skill's level after each step of its roll.
#[derive(Clone, Copy, Default)]
pub struct Steps {
    pub base: f64,
    pub with_backstories: f64,
    pub with_traits: f64,
    pub with_age: f64,
    pub squeezed: f64,
}

impl Levels {
    pub fn new(skills: usize) -> Self {
        let zeros = || vec![Buffer::default(); skills];
        Self {
            stored: zeros(),
            shown: zeros(),
            base_rolls: Vec::new(),
            trait_gains: vec![Vec::new(); skills],
            work: SkillScratch::default(),
            told: None,
        }
    }

    /// Takes some rows over from another attempt's.
    pub fn adopt(&mut self, other: &Self, rows: &[usize]) {
        if other.told.as_ref().is_some_and(|(row, _)| rows.contains(row)) {
            self.told.clone_from(&other.told);
        }
        for skill in 0..self.stored.len() {
            for &row in rows {
                self.stored[skill][row] = other.stored[skill][row];
                if let Some(rolls) = self.base_rolls.get_mut(skill) {
                    rolls[row] = other.base_rolls[skill][row];
                }
            }
        }
    }
}

impl Skills {
    pub fn new(
        pawn_request: &PawnRequest,
        ages: &Ages,
        genomes: &Genomes,
        columns: &mut Columns,
    ) -> Result<Self> {
        let PawnRequest { defs, kind, .. } = pawn_request;
        let rules = &pawn_request.rules.skills;
        let base_curve = Density::new(Piece::under(&rules.base_curve)).map_err(|cause| {
            Error::new(format!("cannot draw from `skills.base_curve`: {cause}"))
        })?;
        let flat = f64::from(rules.most_flat_roll);
        let levels = Bounds::new(0, MOST_LEVEL);

        columns.label_family("skill", "Skill level");
        columns.label_family("base_roll", "Base roll for the skill");
        let mut declare = |name: &String| {
            columns.whole(
                &format!("skill.{}", name.to_lowercase()),
                &format!("{name} skill level"),
                levels,
            )
        };
        let level_columns: Vec<ColumnId> = defs.skills.keys().map(&mut declare).collect();
        let total = columns.whole(
            "skill_total",
            "Sum of all skill levels",
            levels.map(|level| level * defs.skills.len() as f64),
        );

        let mut each = Vec::new();
        for (index, (name, def)) in defs.skills.iter().enumerate() {
            let uses_curve = def.usually_defined_in_backstories == rules.base_rolls_are_swapped;
            let (base, bounds) = if uses_curve {
                (Base::Curve, base_curve.bounds().union(Bounds::exactly(0.0)))
            } else if rules.flat_roll_is_continuous {
                (Base::Continuous(flat), Bounds::new(0, flat))
            } else {
                (Base::Whole(flat), Bounds::new(0, flat))
            };
            let aptitudes: Vec<i32> = genomes
                .all
                .iter()
                .map(|genome| genome.aptitudes[index].clamp(-1000, 1000))
                .collect();
            each.push(Skill {
                level: level_columns[index],
                base_roll: columns.real(
                    &format!("base_roll.{}", name.to_lowercase()),
                    &format!("Base roll for {name}"),
                    bounds,
                ),
                decision: Decision::named("skill").of(name),
                base,
                base_bounds: bounds,
                aptitudes: if aptitudes.iter().any(|&aptitude| aptitude != 0) {
                    aptitudes
                } else {
                    Vec::new()
                },
                range: kind
                    .skills
                    .iter()
                    .find(|range| range.skill == *name)
                    .map(|range| range.range.ends(Bounds::new(-1e6, 1e6))),
            });
        }

        let races_curve = pawn_request.alien.and_then(|race| race.age_skill_factor_curve.as_ref());
        let multiplier = |age: usize| {
            let ceiling = races_curve.unwrap_or(&rules.age_ceiling).at(age as f64);
            let youth = if races_curve.is_some() { 1.0 } else { rules.youth_factor.at(age as f64) };
            // The game's range from 1 to a ceiling below 1 gives 1.
            let ends = if rules.age_factors_are_combined {
                [1.0, ceiling * youth]
            } else {
                [youth, ceiling.max(1.0) * youth]
            };
            (Bounds::around(ends).low as f32, Bounds::around(ends).width() as f32)
        };
        Ok(Self {
            each,
            total,
            is_newborn: pawn_request.is_newborn(),
            base_curve,
            gains: Gains::new(defs, rules.most_gain_factor),
            multipliers: ages.years().map(multiplier).collect(),
            final_curve: rules.final_curve.clone(),
            extra_levels: kind.extra_skill_levels as f32,
            aptitudes_are_stored: rules.aptitudes_are_stored,
            are_as_stored: false,
        })
    }

    pub fn len(&self) -> usize {
        self.each.len()
    }

    pub fn wanted(&self, block: &Block) -> SkillSet {
        let is_wanted = |skill: &Skill| {
            [skill.level, skill.base_roll, self.total].into_iter().any(|column| block.wants(column))
        };
        self.each.iter().rev().fold(0, |set, skill| set << 1 | SkillSet::from(is_wanted(skill)))
    }

    /// Makes room for what only some blocks ask for.
    pub fn make_ready(&self, levels: &mut Levels, block: &Block) {
        if self.each.iter().any(|skill| block.wants(skill.base_roll)) {
            levels.base_rolls.resize(self.len(), Buffer::default());
        }
        if let Some(story) = &block.story {
            levels.told.get_or_insert_with(|| (story.row, vec![Steps::default(); self.len()]));
        }
    }

    fn chosen(&self, set: SkillSet) -> impl Iterator<Item = (usize, &Skill)> {
        self.each.iter().enumerate().filter(move |(index, _)| set >> index & 1 == 1)
    }

    /// Rolls the stored level of each skill in `set`, for every row.
    pub fn roll(
        &self,
        id: BlockId,
        attempt: u32,
        set: SkillSet,
        crowd: &Crowd,
        traits: &Traits,
        levels: &mut Levels,
    ) {
        if self.is_newborn {
            return;
        }
        let Levels { stored, base_rolls, trait_gains, work, told, .. } = levels;
        let SkillScratch {
            words,
            more_words,
            lookup,
            least_multiplier,
            multiplier_spread,
            level,
            squeezed,
            ..
        } = work;
        lookup.forget();
        for (least, spread, &age) in
            izip!(&mut **least_multiplier, &mut **multiplier_spread, &*crowd.basics.ages)
        {
            (*least, *spread) = self.multipliers[age as usize];
        }
        trait_gains.iter_mut().for_each(Vec::clear);
        Marks::of(&crowd.has_skill_traits, identity).for_each(
            #[inline(always)]
            |row| {
                traits.on_skills(&crowd.traits, row, |held| {
                    if !held.is_suppressed() && held.origin() != Origin::Scenario {
                        for &(skill, gain) in &traits.entry(held).gains {
                            trait_gains[skill].push((row, gain));
                        }
                    }
                })
            },
        );

        let extra_levels = self.extra_levels;
        let row = told.as_ref().map_or(0, |(row, _)| *row);
        for (index, skill) in self.chosen(set) {
            let key = |nth: usize| id.key(skill.decision.nth(nth), attempt);
            let [base_rolled, age_rolled, first_rolled, second_rolled] = words.quarters(key(0));
            let base = &mut *level;
            match skill.base {
                Base::Curve => {
                    update_with(base, base_rolled, |_, half| short_unit(half));
                    self.base_curve.quantiles(base);
                }
                Base::Whole(most) => update_with(base, base_rolled, move |_, half| {
                    whole_from(0.0, most as f32, half)
                }),
                Base::Continuous(most) => {
                    update_with(base, base_rolled, move |_, half| short_unit(half) * most as f32)
                }
            }
            if let Some(kept) = base_rolls.get_mut(index) {
                kept.copy_from_slice(base);
            }
            let base = base[row];
            if self.gains.times(index) > 0 {
                self.gains.add(
                    (index, 0),
                    (&crowd.stories, lookup),
                    [first_rolled, second_rolled],
                    level,
                );
            }
            for time in 1..self.gains.times(index) {
                let [first_rolled, second_rolled, ..] = more_words.quarters(key(1 + time));
                self.gains.add(
                    (index, time),
                    (&crowd.stories, lookup),
                    [first_rolled, second_rolled],
                    level,
                );
            }
            let with_backstories = level[row];
            trait_gains[index].iter().for_each(|&(row, gain)| level[row] += gain as f32);
            let with_traits = level[row];
            vectorized!(multiply(level, least_multiplier, multiplier_spread, age_rolled));
            self.final_curve.apply(level, squeezed);
            if let Some((_, steps)) = told {
                let [base, with_backstories, with_traits, with_age, squeezed] =
                    [base, with_backstories, with_traits, level[row], squeezed[row]].map(f64::from);
                steps[index] = Steps { base, with_backstories, with_traits, with_age, squeezed };
            }

            if self.aptitudes_are_stored {
                squeezed.iter_mut().zip(&*crowd.genomes).for_each(|(level, &genome)| {
                    *level += extra_levels + skill.aptitude(genome) as f32
                });
            } else if extra_levels != 0.0 {
                update(
                    squeezed,
                    move |level| if level > 0.0 { level + extra_levels } else { level },
                );
            }
            if let Some((low, high)) = skill.range.map(|(low, high)| (low as f32, high as f32)) {
                update_with(
                    squeezed,
                    key(1).parts(&mut more_words.0.0[..BLOCK / 2]),
                    move |level, half| {
                        if level < low || level > high {
                            whole_from(low, high.max(low), half)
                        } else {
                            level
                        }
                    },
                );
            }
            update_with(&mut stored[index], squeezed, |_, level| nearest_level(level) as i8);
        }
    }

    /// Works out the levels that the game displays. `of_health` has a skill, a row and an aptitude for
    /// each that hediffs give.
    pub fn show(
        &self,
        set: SkillSet,
        crowd: &Crowd,
        (traits, of_health): (&Traits, &[(usize, usize, i32)]),
        levels: &mut Levels,
    ) {
        let Levels { stored, shown, work: SkillScratch { whole, disabled, .. }, .. } = levels;
        // A scenario's gain is kept within the levels at once, and an aptitude only at the end.
        let mut changes = Vec::new();
        let asked = 0..if traits.can_change_shown_levels { BLOCK } else { 0 };
        for row in asked.filter(|&row| crowd.has_skill_traits[row]) {
            for held in crowd.traits.of(row).filter(|held| held.origin() == Origin::Scenario) {
                traits
                    .entry(held)
                    .gains
                    .iter()
                    .for_each(|&(skill, gain)| changes.push((skill, row, gain, true)));
            }
            for held in crowd.traits.of(row).filter(|held| held.is_active()) {
                traits
                    .entry(held)
                    .aptitudes
                    .iter()
                    .for_each(|&(skill, aptitude)| changes.push((skill, row, aptitude, false)));
            }
        }
        changes
            .extend(of_health.iter().map(|&(skill, row, aptitude)| (skill, row, aptitude, false)));
        disabled.fill(&crowd.disabled, self.len());
        for (index, skill) in self.chosen(set) {
            let mut changes = changes.iter().filter(|(skill, ..)| *skill == index).peekable();
            let has_aptitudes = !skill.aptitudes.is_empty() && !self.aptitudes_are_stored;
            let shown = &mut shown[index];
            if has_aptitudes || changes.peek().is_some() {
                update_with(whole, &stored[index], |_, level| level.into());
                for &(_, row, change, is_gain) in changes {
                    let level = whole[row] + change;
                    whole[row] = if is_gain { level.clamp(0, MOST_LEVEL) } else { level };
                }
                for (level, &genome) in
                    whole.iter_mut().zip(&*crowd.genomes).filter(|_| has_aptitudes)
                {
                    *level += skill.aptitude(genome);
                }
                update_with(shown, whole, |_, level| level.clamp(0, MOST_LEVEL) as i8);
            } else {
                shown.copy_from_slice(&stored[index]);
            }
            let (disabled, bit) = disabled.of(index);
            update_with(shown, disabled, move |level, own| level & -i8::from(own & bit == 0));
        }
    }

    pub fn write(&self, levels: &Levels, block: &mut Block) {
        let written = if self.are_as_stored { &levels.stored } else { &levels.shown };
        for (index, skill) in self.each.iter().enumerate() {
            block
                .whole(skill.level)
                .into_iter()
                .for_each(|out| update_with(out, &written[index], |_, level| level.into()));
            block.put_real(
                skill.base_roll,
                levels
                    .base_rolls
                    .get(index)
                    .into_iter()
                    .flat_map(|rolls| rolls.iter())
                    .map(|&roll| skill.base_bounds.clamp(roll.into())),
            );
        }
        if let Some(total) = block.whole(self.total) {
            total.fill(0);
            written
                .iter()
                .for_each(|shown| update_with(total, shown, |sum, level| sum + i32::from(level)));
        }
    }
}

impl Skill {
    fn aptitude(&self, genome: u32) -> i32 {
        self.aptitudes.get(genome as usize).copied().unwrap_or(0)
    }
}

/// Multiplies each level by a factor that its age bounds.
#[inline(always)]
fn multiply(levels: &mut [f32], least: &[f32], spread: &[f32], rolls: &[u32]) {
    for (level, least, spread, &half) in izip!(levels, least, spread, rolls) {
        *level *= least + spread * short_unit(half);
    }
}

#[inline(always)]
fn whole_from(low: f32, high: f32, half: u32) -> f32 {
    let drawn = low + (short_unit(half) * (high - low + 1.0)).floor();
    if drawn < high { drawn } else { high }
}

/// Ties go to the even level, as in the game.
#[inline(always)]
fn nearest_level(level: f32) -> i32 {
    // At this magnitude the low bits of a float are its integer part.
    const SHIFT: f32 = (1 << 23) as f32;
    let level = if level > 0.0 { level } else { 0.0 };
    ((level + SHIFT).to_bits() - SHIFT.to_bits()).min(MOST_LEVEL as u32) as i32
}
