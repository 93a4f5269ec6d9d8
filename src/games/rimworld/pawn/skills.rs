//! Skill levels, rolled one skill at a time for a whole block.

use super::age::Ages;
use super::genes::Genomes;
use super::person::{Origin, Person};
use super::subject::Subject;
use super::traits::Traits;
use crate::block::{BLOCK, Block, ColumnId, Columns};
use crate::bounds::Bounds;
use crate::curve::Curve;
use crate::error::{Error, Result};
use crate::games::rimworld::learning::MOST_LEVEL;
use crate::games::rimworld::work::SkillSet;
use crate::random::{BlockId, Decision, Density, Piece, unit, whole_between};
use crate::simd::{draw_each, nearest_i32, update, update_with, update_with_two};

pub struct Skills {
    each: Vec<Skill>,
    total: ColumnId,
    is_newborn: bool,
    base_curve: Density,
    gain_spread: f64,
    /// For each whole age, the least multiplier and how far above it the greatest is.
    multipliers: Vec<(f64, f64)>,
    final_curve: Curve,
    extra_levels: f64,
    aptitudes_are_stored: bool,
    /// Whether the columns hold what a save does, and not what the game displays.
    pub are_as_stored: bool,
    /// Those that the kind gives a range, and that must therefore not be disabled.
    pub ranged: SkillSet,
}

struct Skill {
    level: ColumnId,
    base_roll: ColumnId,
    decision: Decision,
    base: Base,
    /// For each backstory, its gain. A backstory that lists the skill again has that in a further layer.
    gains: Vec<Vec<f32>>,
    /// For each genome. Empty if all are zero.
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
pub type BySkill<T> = Vec<[T; BLOCK]>;

/// A block's skills.
pub struct Levels {
    pub stored: BySkill<i32>,
    pub shown: BySkill<i32>,
    base_rolls: BySkill<f64>,
    trait_gains: BySkill<i32>,
    /// The row that is being explained, and how each of its skills came about.
    pub told: Option<(usize, Vec<Steps>)>,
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
        let zeros = || vec![[0; BLOCK]; skills];
        Self {
            stored: zeros(),
            shown: zeros(),
            base_rolls: vec![[0.0; BLOCK]; skills],
            trait_gains: zeros(),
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
                self.base_rolls[skill][row] = other.base_rolls[skill][row];
            }
        }
    }
}

impl Skills {
    pub fn new(
        subject: &Subject,
        ages: &Ages,
        genomes: &Genomes,
        columns: &mut Columns,
    ) -> Result<Self> {
        let Subject { defs, kind, .. } = subject;
        let rules = &subject.rules.skills;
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
            let (base, bounds) =
                match def.usually_defined_in_backstories == rules.base_rolls_are_swapped {
                    true => (Base::Curve, base_curve.bounds().union(Bounds::exactly(0.0))),
                    false if rules.flat_roll_is_continuous => {
                        (Base::Continuous(flat), Bounds::new(0, flat))
                    }
                    false => (Base::Whole(flat), Bounds::new(0, flat)),
                };
            let mut gains: Vec<Vec<f32>> = Vec::new();
            for (story, def) in defs.backstories.values().enumerate() {
                for (layer, gain) in def.skill_gains.all_for(name).enumerate() {
                    gains.resize(gains.len().max(layer + 1), vec![0.0; defs.backstories.len() + 1]);
                    gains[layer][story + 1] = gain.0 as f32;
                }
            }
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
                gains,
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

        let multiplier = |age: usize| {
            let (ceiling, youth) =
                (rules.age_ceiling.at(age as f64), rules.youth_factor.at(age as f64));
            // The game's range from 1 to a ceiling below 1 gives 1.
            let ends = if rules.age_factors_are_combined {
                [1.0, ceiling * youth]
            } else {
                [youth, ceiling.max(1.0) * youth]
            };
            (Bounds::around(ends).low, Bounds::around(ends).width())
        };
        Ok(Self {
            ranged: each
                .iter()
                .rev()
                .fold(0, |set, skill| set << 1 | SkillSet::from(skill.range.is_some())),
            each,
            total,
            is_newborn: subject.is_newborn(),
            base_curve,
            gain_spread: (rules.most_gain_factor - 1.0).max(0.0),
            multipliers: ages.years().map(multiplier).collect(),
            final_curve: rules.final_curve.clone(),
            extra_levels: kind.extra_skill_levels.into(),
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

    fn chosen(&self, set: SkillSet) -> impl Iterator<Item = (usize, &Skill)> {
        self.each.iter().enumerate().filter(move |(index, _)| set >> index & 1 == 1)
    }

    /// Rolls the stored level of each skill in `set`, for every row.
    pub fn roll(
        &self,
        id: BlockId,
        attempt: u32,
        set: SkillSet,
        people: &[Person],
        traits: &Traits,
        levels: &mut Levels,
    ) {
        if self.is_newborn {
            return;
        }
        levels.trait_gains.iter_mut().for_each(|gains| gains.fill(0));
        for (row, person) in people.iter().enumerate().filter(|(_, person)| person.has_skill_traits)
        {
            let counted = person
                .traits
                .iter()
                .filter(|held| !held.is_suppressed && held.origin != Origin::Scenario);
            counted
                .flat_map(|&held| &traits.entry(held).gains)
                .for_each(|&(skill, gain)| levels.trait_gains[skill][row] += gain);
        }
        let stories: [[u32; BLOCK]; 2] =
            [0, 1].map(|slot| std::array::from_fn(|row| people[row].stories[slot] as u32));
        let least_multiplier: [f64; BLOCK] =
            std::array::from_fn(|row| self.multipliers[people[row].age].0);
        let multiplier_spread: [f64; BLOCK] =
            std::array::from_fn(|row| self.multipliers[people[row].age].1);

        let Self { gain_spread, extra_levels, .. } = *self;
        let (mut words, mut gains, mut x, mut y) =
            ([0; BLOCK], [0.0; BLOCK], [0.0; BLOCK], [0.0; BLOCK]);
        for (index, skill) in self.chosen(set) {
            let roll = |step: &str, nth: usize, words: &mut [u64; BLOCK]| {
                id.key(skill.decision.of(step).nth(nth), attempt).fill(words)
            };

            roll("base", 0, &mut words);
            match skill.base {
                Base::Curve => draw_each(&mut x, &words, |word| self.base_curve.draw(word)),
                Base::Whole(most) => {
                    update_with(&mut x, &words, move |_, word| whole_between(0.0, most, word))
                }
                Base::Continuous(most) => {
                    update_with(&mut x, &words, move |_, word| unit(word) * most)
                }
            }
            levels.base_rolls[index] = x;
            let row = levels.told.as_ref().map_or(0, |(row, _)| *row);
            let base = x[row];

            for (nth, (layer, stories)) in skill
                .gains
                .iter()
                .flat_map(|layer| stories.iter().map(move |slot| (layer, slot)))
                .enumerate()
            {
                roll("gain", nth, &mut words);
                gains
                    .iter_mut()
                    .zip(stories)
                    .for_each(|(gain, &story)| *gain = layer[story as usize]);
                update_with_two(&mut x, &gains, &words, move |x, gain, word| {
                    x + f64::from(gain) * (1.0 + gain_spread * unit(word))
                });
            }

            roll("age", 0, &mut words);
            update_with_two(&mut y, &multiplier_spread, &words, |_, spread, word| {
                spread * unit(word)
            });
            let with_backstories = x[row];
            update_with(&mut x, &levels.trait_gains[index], |x, gain| x + f64::from(gain));
            let with_traits = x[row];
            update_with_two(&mut x, &least_multiplier, &y, |x, least, more| x * (least + more));
            self.final_curve.apply(&x, &mut y);
            if let Some((_, steps)) = &mut levels.told {
                steps[index] = Steps {
                    base,
                    with_backstories,
                    with_traits,
                    with_age: x[row],
                    squeezed: y[row],
                };
            }

            if self.aptitudes_are_stored {
                y.iter_mut()
                    .zip(people)
                    .for_each(|(y, person)| *y += extra_levels + f64::from(skill.aptitude(person)));
            } else if extra_levels != 0.0 {
                update(&mut y, move |y| if y > 0.0 { y + extra_levels } else { y });
            }
            if let Some((low, high)) = skill.range {
                roll("range", 0, &mut words);
                update_with(&mut y, &words, move |y, word| {
                    if y < low || y > high { whole_between(low, high.max(low), word) } else { y }
                });
            }
            update_with(&mut levels.stored[index], &y, |_, y| {
                nearest_i32(Bounds::new(0, MOST_LEVEL).clamp(y))
            });
        }
    }

    /// Works out the levels that the game displays.
    pub fn show(&self, set: SkillSet, people: &[Person], traits: &Traits, levels: &mut Levels) {
        for (index, _) in self.chosen(set) {
            levels.shown[index] = levels.stored[index];
        }
        for (row, person) in people.iter().enumerate().filter(|(_, person)| person.has_skill_traits)
        {
            for &held in person.traits.iter().filter(|held| held.origin == Origin::Scenario) {
                for &(skill, gain) in &traits.entry(held).gains {
                    levels.shown[skill][row] =
                        (levels.shown[skill][row] + gain).clamp(0, MOST_LEVEL);
                }
            }
            let aptitudes = person
                .traits
                .iter()
                .filter(|held| held.is_active())
                .flat_map(|&held| &traits.entry(held).aptitudes);
            aptitudes
                .filter(|(skill, _)| set >> skill & 1 == 1)
                .for_each(|&(skill, aptitude)| levels.shown[skill][row] += aptitude);
        }
        let disabled: [SkillSet; BLOCK] = std::array::from_fn(|row| people[row].disabled);
        for (index, skill) in self.chosen(set) {
            let shown = &mut levels.shown[index];
            if !skill.aptitudes.is_empty() && !self.aptitudes_are_stored {
                shown
                    .iter_mut()
                    .zip(people)
                    .for_each(|(level, person)| *level += skill.aptitude(person));
            }
            update_with(shown, &disabled, move |level, disabled| {
                if disabled >> index & 1 == 1 { 0 } else { level.clamp(0, MOST_LEVEL) }
            });
        }
    }

    pub fn write(&self, levels: &Levels, block: &mut Block) {
        let written = if self.are_as_stored { &levels.stored } else { &levels.shown };
        for (index, skill) in self.each.iter().enumerate() {
            block.put_whole(skill.level, written[index].iter().copied());
            block.put_real(skill.base_roll, levels.base_rolls[index].iter().copied());
        }
        if let Some(total) = block.whole(self.total) {
            total.fill(0);
            written.iter().for_each(|shown| update_with(total, shown, |sum, level| sum + level));
        }
    }
}

impl Skill {
    fn aptitude(&self, person: &Person) -> i32 {
        self.aptitudes.get(person.genome).copied().unwrap_or(0)
    }
}
