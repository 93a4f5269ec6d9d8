//! The Learning need, the activities that fill it, and the XP that they bring.

use std::ops::Range;

use super::life::{Child, Childhood};
use super::rules::{ACTIVITIES, Lesson, Rules};
use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::names::Names;
use crate::base::number::count;
use crate::games::rimworld::defs::Defs;
use crate::games::rimworld::work::{SkillSet, Work, skills_in};
use crate::games::rimworld::{TICKS_A_DAY, TICKS_AN_HOUR};
use crate::model::request::Request;
use crate::model::rowwise::{Number, Numbers, Sample};
use crate::random::{Decision, Stream};

const LESSONS: usize = 0;
const WORK_WATCHING: usize = 1;
const RADIO: usize = 5;
const MOST_DAYS: u64 = 100_000;

pub struct School {
    source: NeedSource,
    blackboards: Number,
    learning_rate: Number,
    teacher_skills: Vec<usize>,
    /// The skills of each work type that has any.
    jobs: Vec<SkillSet>,
}

enum NeedSource {
    /// The request gives the mean need in each stage, and the hours of lessons a day.
    Given { need: [Number; 3], lesson_hours: Number },
    /// The need is simulated from the child's desires and the activities that are possible.
    Simulated { free_hours: Number, possible: Vec<usize>, weights: [f64; 7] },
}

#[derive(Default)]
pub struct Pupil {
    need: f64,
    /// The activities that the child desires, the older desire first.
    desires: [Option<usize>; 2],
    next_desire: i64,
    /// The teacher's skills, the best first.
    teachers: Vec<usize>,
    /// Hours of learning, hours of lessons, and the XP from those.
    pub totals: [f64; 3],
}

/// One child's schooling in one stage of growth.
struct Term<'a> {
    life: &'a Childhood,
    child: &'a mut Child,
    stream: &'a mut Stream,
    usable: SkillSet,
    /// The skills that lessons are given in.
    subjects: SkillSet,
    /// The factor on learning, away from a desk and at one.
    rates: [f64; 2],
}

impl School {
    pub fn read(
        request: &mut Request,
        numbers: &mut Numbers,
        rules: &Rules,
        defs: &Defs,
        skills: &Names,
    ) -> Result<Self> {
        let mut need = |request: &mut Request, word, key| {
            numbers.unless(request, word, key, Type::Real, Bounds::UNIT)
        };
        let source = match need(request, "simulated", "need")? {
            Some(first) => {
                let second = need(request, "none", "need_from_7")?.unwrap_or(first);
                let third = need(request, "none", "need_from_10")?.unwrap_or(second);
                NeedSource::Given {
                    need: [first, second, third],
                    lesson_hours: numbers.real(request, "lesson_hours", 0.0, 24.0)?,
                }
            }
            None => {
                let mut weights = rules.need.desire_weights.map(|weight| weight.0);
                weights[RADIO] *= f64::from(request.get("microelectronics").flag()?);
                let possible = request
                    .get("activities")
                    .names("activity", &ACTIVITIES.into_iter().collect())?;
                NeedSource::Simulated {
                    free_hours: numbers.real(request, "free_hours", 0.0, 24.0)?,
                    possible,
                    weights,
                }
            }
        };
        let work = Work::new(defs)?;
        let [start, end] = rules.need.limits;
        if rules.need.ticks_between_desires[0] < 100.0 || end > 1.0 || end - start < 0.001 {
            return Err(Error::new(
                "`need.ticks_between_desires` must be at least 100, and `need.limits` two \
                 different shares",
            ));
        } else if rules.ageing.days_to(super::ADULT) > MOST_DAYS as f64
            || rules.vat.ageing_rate < 0.02
        {
            return Err(Error::new(format!(
                "at these rates of ageing, a childhood is over the limit of {} days",
                count(MOST_DAYS)
            )));
        }
        Ok(Self {
            source,
            blackboards: numbers.whole(request, "blackboards", 0, 100)?,
            learning_rate: numbers.real(request, "learning_rate", 0.0, 10.0)?,
            teacher_skills: request
                .unless("any", "teacher_skills", |list| list.names("skill", skills))?
                .unwrap_or_default(),
            jobs: defs
                .work_types
                .values()
                .map(|job| work.skills(&job.relevant_skills))
                .filter(|skills| *skills != 0)
                .collect(),
        })
    }

    /// The most hours of one day that a child can spend learning.
    pub fn most_hours_a_day(&self) -> f64 {
        let hours = match self.source {
            NeedSource::Given { lesson_hours, .. } => lesson_hours,
            NeedSource::Simulated { free_hours, .. } => free_hours,
        };
        // A day's stretch is rounded to ticks.
        (hours.bounds.high * TICKS_AN_HOUR as f64).ceil() / TICKS_AN_HOUR as f64
    }

    /// The greatest factor on learning at a desk.
    pub fn greatest_rate(&self, lesson: &Lesson) -> f64 {
        self.learning_rate.bounds.high * lesson.desk_factor(self.blackboards.bounds.high)
    }

    pub fn enrol(&self, life: &Childhood, sample: &Sample, pupil: &mut Pupil) {
        pupil.need = life.rules.need.at_first;
        pupil.desires = [None; 2];
        pupil.next_desire = 0;
        pupil.totals = [0.0; 3];
        let order = &mut pupil.teachers;
        let mut stream = sample.stream(Decision::named("teacher"));
        order.clone_from(&self.teacher_skills);
        for skill in
            (0..life.skill_names.len()).filter(|skill| !self.teacher_skills.contains(skill))
        {
            let listed = self.teacher_skills.len();
            order.insert(listed + stream.below(order.len() - listed + 1), skill);
        }
    }

    /// Schools the child for these days, and returns its Learning need integrated over them.
    pub fn attend(
        &self,
        life: &Childhood,
        sample: &Sample,
        child: &mut Child,
        stream: &mut Stream,
        (stage, usable): (usize, SkillSet),
        days: Range<f64>,
    ) -> f64 {
        let lesson = &life.rules.lesson;
        let rate = sample.get(self.learning_rate);
        let best =
            child.pupil.teachers.iter().map(|skill| 1 << skill).filter(|skill| usable & skill != 0);
        let subjects = best.take(lesson.subjects as usize).fold(0, |set, skill| set | skill);
        let mut term = Term {
            life,
            child,
            stream,
            usable,
            subjects,
            rates: [rate, rate * lesson.desk_factor(sample.get(self.blackboards))],
        };
        let ticks = |days: f64| (days * TICKS_A_DAY as f64).round() as i64;
        match &self.source {
            NeedSource::Given { need, lesson_hours } => {
                let length = ticks(sample.get(*lesson_hours) / 24.0);
                let end = ticks(days.end);
                let mornings = (ticks(days.start.ceil())..end).step_by(TICKS_A_DAY as usize);
                if length > 0 {
                    mornings.for_each(|start| term.train(LESSONS, start..end.min(start + length)));
                }
                sample.get(need[stage]) * (days.end - days.start)
            }
            NeedSource::Simulated { free_hours, possible, weights } => term.follow_desires(
                ticks(sample.get(*free_hours) / 24.0),
                possible,
                weights,
                ticks(days.start)..ticks(days.end),
            ),
        }
    }
}

impl Term<'_> {
    fn follow_desires(
        &mut self,
        free: i64,
        possible: &[usize],
        weights: &[f64; 7],
        Range { start: mut now, end }: Range<i64>,
    ) -> f64 {
        let rules = &self.life.rules.need;
        let fall = rules.fall_a_day / TICKS_A_DAY as f64;
        let [starts_below, ends_at] = rules.limits;
        let mut sum = 0.0;
        while now < end {
            let morning = now - now % TICKS_A_DAY;
            let need = self.child.pupil.need;
            let evening = end.min(morning + free);
            let after =
                |ticks: f64| evening.min(now.saturating_add(ticks as i64).saturating_add(1));
            let mut slope = -fall;
            let mut until = end.min(morning + TICKS_A_DAY);
            if now < evening && need >= starts_below {
                until = after((need - starts_below) / fall);
            } else if now < evening {
                until = evening.min(self.wish(now, weights));
                let mut open = self
                    .child
                    .pupil
                    .desires
                    .map(|desire| desire.filter(|desire| possible.contains(desire)));
                open.swap(0, self.stream.below(2));
                if let Some(activity) = open[0].or(open[1]) {
                    slope += rules.gain_an_hour * self.rates[usize::from(activity == LESSONS)]
                        / TICKS_AN_HOUR as f64;
                    until = if slope > 0.0 { after((ends_at - need) / slope) } else { evening };
                    self.train(activity, now..until);
                }
            }
            let reached = (need + slope * (until - now) as f64).min(1.0);
            sum += if reached < 0.0 {
                need * need / -slope / 2.0
            } else {
                need.midpoint(reached) * (until - now) as f64
            };
            self.child.pupil.need = reached.max(0.0);
            now = until;
        }
        sum / TICKS_A_DAY as f64
    }

    /// Brings the desires up to now, and returns when the next comes.
    fn wish(&mut self, now: i64, weights: &[f64; 7]) -> i64 {
        let pupil = &mut self.child.pupil;
        // After a pause, only the last few desires can matter, so the earlier ones are not drawn.
        pupil.next_desire =
            pupil.next_desire.max(now - 3 * self.life.rules.need.ticks_between_desires[1] as i64);
        while pupil.next_desire <= now {
            let mut weights = *weights;
            pupil.desires.into_iter().flatten().for_each(|held| weights[held] = 0.0);
            let mut left = self.stream.unit() * weights.iter().sum::<f64>();
            let is_reached = |weight: &f64| {
                left -= weight;
                left < 0.0
            };
            if let Some(new) = weights.iter().position(is_reached) {
                pupil.desires = [pupil.desires[1], Some(new)];
            }
            pupil.next_desire +=
                self.stream.between(self.life.rules.need.ticks_between_desires) as i64;
        }
        pupil.next_desire
    }

    fn train(&mut self, activity: usize, ticks: Range<i64>) {
        let Self { life, child, stream, .. } = self;
        let hours = (ticks.end - ticks.start) as f64 / TICKS_AN_HOUR as f64;
        let lesson = &life.rules.lesson;
        child.pupil.totals[0] += hours;
        let (skills, raw) = match activity {
            LESSONS => {
                let pawn_request =
                    skills_in(self.subjects).nth(stream.below(self.subjects.count_ones() as usize));
                (pawn_request.map_or(0, |skill| 1 << skill), lesson.xp_an_hour * self.rates[1])
            }
            WORK_WATCHING
                if let Some(&job) = life.school.jobs.get(stream.below(life.school.jobs.len())) =>
            {
                (
                    job & self.usable,
                    lesson.watching_xp_an_hour * self.rates[0] / f64::from(job.count_ones()),
                )
            }
            _ => return,
        };
        for skill in skills_in(skills) {
            let skill = &mut child.skills[skill];
            life.learning.advance(skill, child.mind, ticks.start);
            let xp = life.learning.credit_steadily(skill, child.mind, raw * hours);
            life.learning.gain(skill, xp);
            if activity == LESSONS {
                child.pupil.totals[1] += hours;
                child.pupil.totals[2] += xp;
            }
        }
    }
}
