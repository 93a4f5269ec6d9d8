//! A child's columns. Those that a generated pawn has too go by the same names.

use super::STAGES;
use super::life::{Child, Childhood};
use super::limits::Limits;
use super::rules::Rules;
use crate::base::block::{ColumnId, Columns};
use crate::base::bounds::Bounds;
use crate::base::names::Names;
use crate::games::rimworld::TICKS_A_DAY;
use crate::games::rimworld::defs::Defs;
use crate::games::rimworld::labels;
use crate::games::rimworld::learning::{MOST_LEVEL, PASSIONS};
use crate::games::rimworld::pawn::traits::Traits;
use crate::games::rimworld::work::skills_in;
use crate::model::rowwise::Sample;

pub struct Outputs {
    pub gender: ColumnId,
    age: ColumnId,
    days: ColumnId,
    traits: ColumnId,
    trait_count: ColumnId,
    incapable: ColumnId,
    skills: Vec<[ColumnId; 2]>,
    skill_total: ColumnId,
    /// The numbers of minor and of major passions.
    passions: [ColumnId; 2],
    /// The columns of each growth moment that is reached.
    pub moments: Vec<MomentOutputs>,
    work: ColumnId,
    unavailable_work: ColumnId,
    unusable_skills: ColumnId,
    /// Hours of learning, hours of lessons, and the XP from those.
    schooling: [ColumnId; 3],
}

pub struct MomentOutputs {
    pub points: ColumnId,
    pub tier: ColumnId,
    pub trait_options: ColumnId,
    pub offered_traits: ColumnId,
    pub offered_passions: ColumnId,
    pub picks: ColumnId,
}

impl Outputs {
    pub fn declare(
        columns: &mut Columns,
        defs: &Defs,
        traits: &Traits,
        rules: &Rules,
        until_age: usize,
        limits: &Limits,
    ) -> Self {
        let upto = |most: usize| Bounds::new(0, most as f64);
        let skills = defs.skills.len();
        let names = || defs.skills.keys().map(|name| name.to_lowercase());
        let most = |of: fn(&super::rules::Tier) -> u8| {
            upto(rules.growth.tiers.iter().map(|tier| usize::from(of(tier))).max().unwrap_or(0) + 1)
        };
        for (prefix, label) in [
            ("skill", "Skill level"),
            ("passion", "Passion"),
            ("points", "Growth points, by the age of the growth moment"),
            ("tier", "Growth tier, by the age of the growth moment"),
            ("trait_options", "Real traits offered"),
            ("offered_traits", "Trait offered"),
            ("offered_passions", "Passion offered"),
            ("passion_picks", "Passions picked"),
        ] {
            columns.label_family(prefix, label);
        }
        columns.members = labels::skills(defs);
        let gender = columns.category("gender", "Gender", Names::ordered(["male", "female"]));
        let age =
            columns.whole("age", "Biological age in years", Bounds::exactly(until_age as f64));
        let days_column = columns.real("days", "Days since birth", limits.days);
        let trait_set = columns.set("traits", "Trait", traits.table.names.clone());
        let trait_count = columns.whole("trait_count", "Number of traits", upto(STAGES.len()));
        let incapable = columns.set("incapable", "Disabled work", labels::work_tags());
        let each = || defs.skills.keys().zip(names());
        let levels: Vec<_> = each()
            .map(|(name, own)| {
                columns.whole(
                    &format!("skill.{own}"),
                    &format!("{name} skill level"),
                    Bounds::new(0, MOST_LEVEL),
                )
            })
            .collect();
        let passion = |(name, own)| {
            columns.category(
                &format!("passion.{own}"),
                &format!("Passion for {name}"),
                Names::ordered(PASSIONS),
            )
        };
        let skill_columns = levels.into_iter().zip(each().map(passion)).map(Into::into).collect();

        let ages = || STAGES[1..].iter().filter(|&&age| age <= until_age);
        let points: Vec<ColumnId> = ages()
            .zip(limits.points)
            .map(|(age, bounds)| {
                columns.real(&format!("points.{age}"), &format!("Growth points at {age}"), bounds)
            })
            .collect();
        let mut family = |prefix: &str,
                          label: &str,
                          add: &dyn Fn(&mut Columns, &str, &str) -> ColumnId|
         -> Vec<ColumnId> {
            ages()
                .map(|age| add(columns, &format!("{prefix}.{age}"), &format!("{label} at {age}")))
                .collect()
        };
        let tier = family("tier", "Growth tier", &|all, name, label| {
            all.whole(name, label, upto(rules.growth.tiers.len() - 1))
        });
        let options = family("trait_options", "Real traits offered", &|all, name, label| {
            all.whole(name, label, most(|tier| tier.trait_options))
        });
        let offered = family("offered_traits", "Trait offered", &|all, name, label| {
            all.set(name, label, traits.table.names.clone())
        });
        let passions = family("offered_passions", "Passion offered", &|all, name, label| {
            all.set(name, label, names().collect())
        });
        let picks = family("passion_picks", "Passions picked", &|all, name, label| {
            all.whole(name, label, most(|tier| tier.passion_picks))
        });
        let moment = |at: usize| MomentOutputs {
            points: points[at],
            tier: tier[at],
            trait_options: options[at],
            offered_traits: offered[at],
            offered_passions: passions[at],
            picks: picks[at],
        };

        Self {
            gender,
            age,
            days: days_column,
            traits: trait_set,
            trait_count,
            incapable,
            skills: skill_columns,
            moments: (0..ages().count()).map(moment).collect(),
            skill_total: columns.whole(
                "skill_total",
                "Sum of all skill levels",
                upto(skills * MOST_LEVEL as usize),
            ),
            passions: [
                columns.whole("minor_passions", "Minor passions", upto(skills)),
                columns.whole("major_passions", "Major passions", upto(skills)),
            ],
            work: columns.set(
                "work",
                "Work that the child can do",
                labels::names(&defs.work_types),
            ),
            unavailable_work: columns.whole(
                "unavailable_work",
                "Work types that the child cannot do",
                upto(defs.work_types.len()),
            ),
            unusable_skills: columns.whole(
                "unusable_skills",
                "Skills that the child cannot use",
                upto(skills),
            ),
            schooling: [
                columns.real("learning_hours", "Hours spent learning", limits.hours),
                columns.real("hours_in_lessons", "Hours spent in lessons", limits.hours),
                columns.real("lesson_xp", "XP from lessons", limits.lesson_xp),
            ],
        }
    }
}

/// Rounds away the floating-point noise that comes of adding up stretches.
pub fn tidy(value: f64) -> f64 {
    (value * 1e8).round() / 1e8
}

impl Childhood {
    pub fn write(&self, sample: &mut Sample, child: &mut Child, day: f64) {
        let out = &self.outputs;
        let person = &child.person;
        sample.put(out.gender, person.gender as f64);
        sample.put(out.age, self.until_age as f64);
        sample.put(
            out.days,
            tidy(if self.vat.is_some() { day } else { self.years[self.until_age].days }),
        );
        sample.put_set(out.traits, person.traits.iter().map(|held| held.id()));
        sample.put(out.trait_count, person.traits.len() as f64);
        sample.put_set(out.incapable, skills_in(person.lasting.tags.0));
        let usable = self.usable(child, self.until_age);
        for (index, (skill, [level, passion])) in
            child.skills.iter_mut().zip(&out.skills).enumerate()
        {
            self.learning.advance(skill, child.mind, (day * TICKS_A_DAY as f64).ceil() as i64);
            let aptitudes =
                person.traits.iter().flat_map(|&held| &self.traits.entry(held).aptitudes);
            let aptitude: i32 =
                aptitudes.filter(|(own, _)| *own == index).map(|(_, levels)| levels).sum();
            // From here on, `level` is the level that the game shows.
            skill.level = (skill.level + aptitude).clamp(0, MOST_LEVEL);
            skill.level *= i32::from(usable >> index & 1 == 1);
            sample.put(*level, skill.level);
            sample.put(*passion, skill.passion as f64);
        }
        sample.put(out.skill_total, child.skills.iter().map(|skill| skill.level).sum::<i32>());
        for (passion, column) in (1..).zip(out.passions) {
            sample.put(
                column,
                child.skills.iter().filter(|skill| skill.passion == passion).count() as f64,
            );
        }
        let barred = (person.lasting | self.years[self.until_age].too_young).work_types;
        sample.put_set(out.work, (0..self.work_types).filter(|work| barred >> work & 1 == 0));
        sample.put(out.unavailable_work, barred.count_ones());
        sample.put(out.unusable_skills, self.skill_names.len() as u32 - usable.count_ones());
        out.schooling
            .into_iter()
            .zip(child.pupil.totals)
            .for_each(|(column, total)| sample.put(column, total));
    }
}
