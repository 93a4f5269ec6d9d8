//! Bounds that each column keeps in a run that stays within a plan's turns and lessons.
//!
//! A total over lessons is at most the number that the teachers can give, times the most that
//! one lesson can add. Where the student keeps what it learns, [`super::climb`] limits it too.

use std::collections::BTreeSet;

use super::climb::{Ladder, Step};
use super::colony::{STUDENT, TEACHER};
use super::memory::Kind;
use super::prospects::{Occasion, Plan, Prospects};
use crate::base::bounds::Bounds;
use crate::games::rimworld::learning::FIRST_DECAYING_LEVEL;

/// A factor that covers the rounding in a sum of many awards.
const ROUNDING: f64 = 1.0 + 1e-6;

pub struct Limits {
    pub days: Bounds,
    pub initiations: Bounds,
    pub lessons: Bounds,
    pub lessons_taken: Bounds,
    pub master_lessons: Bounds,
    /// The student's lessons in each skill.
    pub topics: Vec<Bounds>,
    /// The limits for the teacher and for the student.
    pub roles: [RoleLimits; 2],
    pub social_xp: Bounds,
    pub levels_gained: Bounds,
}

pub struct RoleLimits {
    pub level: Bounds,
    pub xp: Bounds,
    pub mood: Bounds,
    pub opinion: Bounds,
}

struct LimitFinder<'a> {
    plan: &'a Plan<'a>,
    prospects: Prospects<'a>,
}

fn count(most: f64) -> Bounds {
    Bounds::new(0, (most * ROUNDING).floor())
}

fn amount(most: f64) -> Bounds {
    Bounds::new(0, (most * ROUNDING).ceil())
}

fn greatest(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, f64::max)
}

impl Limits {
    pub fn new(plan: &Plan) -> Self {
        let run = LimitFinder { plan, prospects: Prospects::new(plan) };
        let skills = || 0..plan.skills();
        let topics: Vec<f64> = skills().map(|skill| run.over_lessons(skill, |_| 1.0)).collect();
        let teachers = run
            .everyone()
            .filter(|&pawn| skills().any(|skill| run.prospects.can_teach([pawn, STUDENT], skill)));
        let taken = run.most_taken(teachers.count()).min(topics.iter().sum());
        let master_lessons: f64 = skills().map(|skill| run.master_lessons(skill)).sum();
        // A pawn who can teach nobody but the student gives only lessons that `taken` has counted.
        let other_teachers = run
            .everyone()
            .filter(|&pawn| skills().any(|skill| run.teaches_others(pawn, skill)))
            .count();
        let lessons = (taken + plan.lessons_each * other_teachers as f64)
            .min(plan.lessons_each * plan.pawns.len() as f64);
        let can_end_early = plan.target_level.is_some() || plan.most_lessons.is_some();
        Self {
            days: Bounds::new(if can_end_early { 0.0 } else { plan.days }, plan.days),
            initiations: count(plan.turns),
            lessons: count(lessons),
            lessons_taken: count(taken),
            master_lessons: count(master_lessons.min(taken)),
            topics: topics.into_iter().map(count).collect(),
            roles: [run.role(TEACHER, run.teachers_xp()), run.role(STUDENT, run.students_xp())],
            social_xp: amount(run.social_xp(lessons.min(plan.lessons_each))),
            levels_gained: run.levels_gained(),
        }
    }
}

impl LimitFinder<'_> {
    fn everyone(&self) -> std::ops::Range<usize> {
        0..self.plan.pawns.len()
    }

    /// Whether a pawn can teach anyone but the student.
    fn teaches_others(&self, pawn: usize, skill: usize) -> bool {
        self.everyone()
            .any(|other| other != STUDENT && self.prospects.can_teach([pawn, other], skill))
    }

    fn most_taken(&self, teachers: usize) -> f64 {
        (self.plan.lessons_each * teachers as f64)
            .min(self.plan.most_lessons.unwrap_or(f64::INFINITY))
    }

    /// The most that the student's lessons in a skill add up to. `reward` is what one lesson can
    /// add, and `steps` pairs that with how far the lesson lifts the student.
    fn total<S: IntoIterator<Item = Step>>(
        &self,
        skill: usize,
        reward: impl Fn(&Occasion) -> f64,
        steps: impl Fn(&Occasion, &Ladder) -> S,
    ) -> f64 {
        let teachers =
            || self.everyone().filter(|&pawn| self.prospects.can_teach([pawn, STUDENT], skill));
        let occasions =
            || teachers().flat_map(|pawn| self.prospects.occasions([pawn, STUDENT], skill));
        let by_turns =
            self.most_taken(teachers().count()) * greatest(occasions().map(|one| reward(&one)));
        let Some(ladder) = self.plan.ladder(STUDENT).filter(|_| STUDENT >= self.plan.held) else {
            return by_turns;
        };
        by_turns.min(ladder.most(
            occasions().flat_map(|one| steps(&one, &ladder)),
            *self.plan.pawns[STUDENT].skills[skill].level.start(),
            self.prospects.levels[STUDENT][skill].clone(),
            self.plan.days,
        ))
    }

    fn master_step(&self, occasion: &Occasion, ladder: &Ladder, reward: f64) -> Option<Step> {
        let level = occasion.levels[STUDENT];
        let after = self.prospects.after_master_lesson(occasion)?;
        Some(Step { level, reward, rise: ladder.rise(level, after) })
    }

    /// Bounds the total of a reward that ordinary lessons and master lessons both bring.
    fn over_lessons(&self, skill: usize, reward: impl Fn(&Occasion) -> f64) -> f64 {
        self.total(skill, &reward, |occasion, ladder| {
            let reward = reward(occasion);
            let ordinary =
                Step { level: occasion.levels[STUDENT], reward, rise: occasion.xp[STUDENT].low };
            std::iter::once(ordinary).chain(self.master_step(occasion, ladder, reward))
        })
    }

    fn master_lessons(&self, skill: usize) -> f64 {
        self.total(
            skill,
            |occasion| self.prospects.after_master_lesson(occasion).is_some().into(),
            |occasion, ladder| self.master_step(occasion, ladder, 1.0),
        )
    }

    /// Bounds the student's XP. The reward is the rise itself, so the step of the greatest award
    /// covers the lesser ones.
    fn students_xp(&self) -> f64 {
        let xp = |occasion: &Occasion| occasion.xp[STUDENT].high;
        self.total(self.plan.skill, xp, |occasion, _| {
            [Step { level: occasion.levels[STUDENT], reward: xp(occasion), rise: xp(occasion) }]
        })
    }

    fn teachers_xp(&self) -> f64 {
        let skill = self.plan.skill;
        let xp = |occasion: &Occasion| occasion.xp[TEACHER].high;
        let given =
            self.everyone().flat_map(|pawn| self.prospects.occasions([TEACHER, pawn], skill));
        let by_turns = self.plan.lessons_each * greatest(given.map(|occasion| xp(&occasion)));
        if self.teaches_others(TEACHER, skill) {
            by_turns
        } else {
            by_turns.min(self.over_lessons(skill, xp))
        }
    }

    /// Bounds the teacher's Social XP. At most `lessons` of its turns are lessons, and the rest are
    /// other talk.
    fn social_xp(&self, lessons: f64) -> f64 {
        let Plan { rules, social: Some(social), .. } = self.plan else { return 0.0 };
        let talk = rules.talk.chitchat_xp.max(rules.talk.deep_talk_xp);
        let raw = self.plan.turns * talk + lessons * (rules.lesson.social_xp - talk).max(0.0);
        let passions = self.plan.pawns[TEACHER].skills[*social].passion.clone();
        greatest(passions.map(|passion| self.plan.credited(TEACHER, passion, raw).high))
    }

    fn role(&self, pawn: usize, xp: f64) -> RoleLimits {
        let levels = &self.prospects.levels[pawn][self.plan.skill];
        let memory = &self.plan.rules.memory;
        let kinds = self.memories(pawn);
        RoleLimits {
            level: Bounds::new(*levels.start(), *levels.end()),
            xp: amount(xp),
            mood: amount(kinds.iter().fold(0.0, |sum, &kind| sum + memory.greatest_mood(kind))),
            opinion: count(
                kinds.iter().fold(0.0, |sum, &kind| sum + memory.greatest_opinion(kind)),
            ),
        }
    }

    /// The kinds of memory that a pawn can gain.
    fn memories(&self, pawn: usize) -> BTreeSet<Kind> {
        let mut kinds = BTreeSet::new();
        if !self.plan.pawns[pawn].may_be_moved {
            return kinds;
        }
        for other in self.everyone() {
            for skill in 0..self.plan.skills() {
                let given = self.prospects.occasions([pawn, other], skill);
                kinds.extend(given.map(|one| Kind::of_teacher(one.passions[TEACHER])));
                let taken = self.prospects.occasions([other, pawn], skill);
                kinds.extend(
                    taken.filter_map(|one| {
                        Kind::of_student(one.passions[STUDENT], one.is_from_master)
                    }),
                );
            }
        }
        kinds
    }

    fn levels_gained(&self) -> Bounds {
        let mut all = Bounds::exactly(0.0);
        for (pawn, levels) in
            self.plan.pawns.iter().zip(&self.prospects.levels).skip(self.plan.held)
        {
            for (skill, levels) in pawn.skills.iter().zip(levels) {
                // Only decay loses levels, and it stops below the first level that decays.
                all.low += f64::from((FIRST_DECAYING_LEVEL - 1 - skill.level.end()).min(0));
                all.high += f64::from(levels.end() - skill.level.start());
            }
        }
        all
    }
}
