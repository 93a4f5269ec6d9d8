//! One childhood, stretch by stretch between birthdays and stays in a vat.

use super::moment::Policy;
use super::outputs::{Outputs, tidy};
use super::rules::Rules;
use super::school::{Pupil, School};
use super::{ADULT, STAGES};
use crate::games::rimworld::learning::{Effect, Learning, Mind, Skill};
use crate::games::rimworld::pawn::person::Person;
use crate::games::rimworld::pawn::traits::Traits;
use crate::games::rimworld::work::{Incapable, SkillSet, skills_in};
use crate::games::rimworld::{DAYS_A_YEAR, TICKS_A_DAY};
use crate::model::rowwise::{Number, Sample, Simulation};
use crate::random::{Decision, Stream};

pub struct Childhood {
    pub rules: Rules,
    pub learning: Learning,
    pub traits: Traits,
    pub trait_effects: Vec<Effect>,
    pub skill_names: Vec<String>,
    pub work_types: usize,
    pub years: Vec<Year>,
    pub school: School,
    pub policy: Policy,
    pub female_chance: f64,
    pub until_age: usize,
    pub vat: Option<[Number; 2]>,
    pub choice_delay: Number,
    pub outputs: Outputs,
}

/// What holds for every child in one year of its age.
pub struct Year {
    pub too_young: Incapable,
    /// The days from birth to this birthday, for a child who is never in a vat.
    pub days: f64,
}

#[derive(Default)]
pub struct Child {
    pub person: Person,
    pub mind: Mind,
    pub skills: Vec<Skill>,
    /// The traits that it can no longer gain.
    pub barred: Vec<u64>,
    pub pupil: Pupil,
    /// This and `options` are scratch space for a growth moment.
    pub offered: Vec<u64>,
    pub options: Vec<usize>,
}

impl Simulation for Childhood {
    type Memory = Child;

    fn play(&self, sample: &mut Sample, child: &mut Child) {
        self.be_born(sample, child);
        let vat = self.vat.map_or([ADULT; 2], |ends| ends.map(|age| sample.get(age)));
        let mut school = sample.stream(Decision::named("school"));
        let mut in_vat = sample.stream(Decision::named("vat"));
        let mut age = 0.0;
        let mut day = 0.0;
        let mut points = 0.0;
        let mut earns_from = 0.0;
        let mut days_in_vat = 0.0;
        while age < self.until_age as f64 {
            let stage = STAGES.partition_point(|&from| from as f64 <= age);
            let ends = [
                STAGES.get(stage).map_or(ADULT, |&next| next as f64),
                vat[0],
                vat[1],
                self.until_age as f64,
            ];
            let next = ends.into_iter().filter(|end| *end > age).fold(ADULT, f64::min);
            let is_in_vat = (vat[0]..vat[1]).contains(&age);
            let is_learning = (1..STAGES.len()).contains(&stage);
            let usable = self.usable(child, age as usize);

            let days = if is_in_vat {
                (next - age) * DAYS_A_YEAR / self.rules.vat.ageing_rate
            } else {
                self.days_to(next) - self.days_to(age)
            };
            let earning = f64::max(earns_from, day).min(day + days)..day + days;
            if is_in_vat {
                points += if is_learning {
                    (earning.end - earning.start) * self.rules.vat.points_a_day
                } else {
                    0.0
                };
                self.stay_in_vat(
                    child,
                    &mut in_vat,
                    usable,
                    day - days_in_vat,
                    days_in_vat..days_in_vat + days,
                );
                days_in_vat += days;
                sample.note(|| format!("From {age:.1} to {next:.1}: {days:.1} days in a vat."));
            } else if is_learning {
                let mut attend = |days| {
                    self.school.attend(self, sample, child, &mut school, (stage - 1, usable), days)
                };
                attend(day..earning.start);
                let need_days = attend(earning);
                points += need_days
                    * self.rules.ageing.child_rate
                    * if stage == 1 { self.rules.growth.early_factor } else { 1.0 };
                sample.note(|| {
                    let need = 100.0 * need_days / days;
                    format!(
                        "From {age:.1} to {next:.1}: {days:.1} days \
                         with a mean Learning need of {need:.0}%."
                    )
                });
            }
            age = next;
            day += days;
            if is_learning && age == STAGES[stage] as f64 {
                self.growth_moment(sample, child, stage - 1, tidy(points), day);
                points = 0.0;
                earns_from = day + sample.get(self.choice_delay) / 24.0;
            }
        }
        self.write(sample, child, day);
    }
}

impl Childhood {
    fn days_to(&self, age: f64) -> f64 {
        if age.fract() == 0.0 {
            self.years[age as usize].days
        } else {
            self.rules.ageing.days_to(age)
        }
    }

    fn be_born(&self, sample: &Sample, child: &mut Child) {
        child.person.gender =
            usize::from(sample.stream(Decision::named("gender")).chance(self.female_chance));
        child.person.traits.clear();
        child.person.lasting = Incapable::default();
        child.mind = Mind::default();
        child.skills.clear();
        child.skills.resize(self.skill_names.len(), Skill::default());
        self.traits.never_rolled().clone_into(&mut child.barred);
        self.school.enrol(self, sample, &mut child.pupil);
    }

    /// The skills that neither the child's age nor its traits disable.
    pub fn usable(&self, child: &Child, age: usize) -> SkillSet {
        let all = SkillSet::MAX >> (SkillSet::BITS as usize - self.skill_names.len());
        all & !self.traits.skill_needs.disabled(child.person.lasting | self.years[age].too_young)
    }

    /// Awards the XP of a stay in a vat. `stay` counts only days in the vat, and `outside` is the
    /// number of days that the child spent out of it before.
    fn stay_in_vat(
        &self,
        child: &mut Child,
        stream: &mut Stream,
        usable: SkillSet,
        outside: f64,
        stay: std::ops::Range<f64>,
    ) {
        let vat = &self.rules.vat;
        let count = usable.count_ones() as usize;
        for award in
            (stay.start / vat.days_between_xp) as u32..(stay.end / vat.days_between_xp) as u32
        {
            if let Some(skill) = skills_in(usable).nth(stream.below(count)) {
                let skill = &mut child.skills[skill];
                let day = outside + f64::from(award + 1) * vat.days_between_xp;
                self.learning.advance(skill, child.mind, (day * TICKS_A_DAY as f64) as i64);
                self.learning
                    .gain(skill, vat.xp * self.learning.rules.passion_factors[skill.passion].0);
            }
        }
    }
}
