//! The levels that each pawn can ever have in a run, and the lessons that those allow.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::cast::Outline;
use super::climb::Ladder;
use super::colony::STUDENT;
use super::rules::Rules;
use crate::base::bounds::Bounds;
use crate::games::rimworld::learning::{FIRST_DECAYING_LEVEL, Learning, MOST_LEVEL};

/// What is known of a run before anything is rolled.
pub struct Plan<'a> {
    pub rules: &'a Rules,
    pub learning: &'a Learning,
    pub pawns: Vec<Outline>,
    /// How many pawns, from the first, keep their levels.
    pub held: usize,
    pub skill: usize,
    pub social: Option<usize>,
    /// Whether the teacher and the student can have XP from work.
    pub works: [bool; 2],
    pub days: f64,
    /// The most times that one pawn speaks.
    pub turns: f64,
    /// The most of those turns that are lessons.
    pub lessons_each: f64,
    pub target_level: Option<i32>,
    pub most_lessons: Option<f64>,
}

/// A lesson that may take place. In each pair, the teacher comes first and the student second.
#[derive(Clone, Copy)]
pub struct Occasion {
    pub levels: [i32; 2],
    pub passions: [usize; 2],
    /// The XP that each is credited, unless the lesson is a master lesson.
    pub xp: [Bounds; 2],
    pub is_from_master: bool,
}

pub struct Prospects<'a> {
    plan: &'a Plan<'a>,
    /// For each pawn and skill, the levels that it can have at any time in the run.
    pub levels: Vec<Vec<RangeInclusive<i32>>>,
}

impl Plan<'_> {
    /// What raw XP can come to for a pawn with this passion.
    pub fn credited(&self, pawn: usize, passion: usize, raw: f64) -> Bounds {
        self.learning.factor(self.pawns[pawn].mind, passion).map(|factor| raw * factor)
    }

    pub fn ladder(&self, pawn: usize) -> Option<Ladder> {
        Ladder::new(self.learning, self.pawns[pawn].mind.most_forgetting)
    }

    pub fn skills(&self) -> usize {
        self.pawns[0].skills.len()
    }

    /// The greatest chance that a turn is a lesson. A lesson's weight always competes with at least
    /// that of chitchat.
    pub fn most_lesson_share(&self) -> f64 {
        let skills = self.pawns.iter().flat_map(|pawn| &pawn.skills);
        let keenest = skills.map(|skill| *skill.passion.end()).max().unwrap_or(0);
        let weight = self.rules.lesson.weight(2 * keenest);
        if weight > 0.0 { weight / (weight + self.rules.talk.chitchat) } else { 0.0 }
    }

    fn lesson_xp(&self, pawn: usize, passion: usize, raw: f64) -> Bounds {
        if self.rules.lesson.uses_learning_factors {
            self.credited(pawn, passion, raw)
        } else {
            Bounds::exactly(raw)
        }
    }

    /// The levels that a pawn can have without lessons. Decay lowers a level, and talk and work can
    /// raise one any distance.
    fn levels_without_lessons(&self, pawn: usize, skill: usize) -> RangeInclusive<i32> {
        let at_first = &self.pawns[pawn].skills[skill].level;
        if pawn < self.held {
            return at_first.clone();
        }
        let is_worked = skill == self.skill && self.works.get(pawn) == Some(&true);
        let highest =
            if is_worked || Some(skill) == self.social { MOST_LEVEL } else { *at_first.end() };
        (*at_first.start()).min(FIRST_DECAYING_LEVEL - 1)..=highest
    }
}

impl<'a> Prospects<'a> {
    /// Raises the highest levels until no lesson that they allow can lead beyond them. The ranges
    /// then hold by induction over a run's lessons.
    pub fn new(plan: &'a Plan<'a>) -> Self {
        let size = plan.pawns.len();
        let of_pawn = |pawn| {
            (0..plan.skills()).map(|skill| plan.levels_without_lessons(pawn, skill)).collect()
        };
        let mut prospects = Self { plan, levels: (0..size).map(of_pawn).collect() };
        for skill in 0..plan.skills() {
            let mut has_risen = true;
            while std::mem::take(&mut has_risen) {
                for pawn in plan.held..size {
                    let (lowest, highest) = prospects.levels[pawn][skill].clone().into_inner();
                    if highest < MOST_LEVEL {
                        let raised = prospects.highest_after_lesson(pawn, skill).max(highest);
                        prospects.levels[pawn][skill] = lowest..=raised;
                        has_risen |= raised > highest;
                    }
                }
            }
        }
        prospects
    }

    fn highest_after_lesson(&self, pawn: usize, skill: usize) -> i32 {
        let everyone = 0..self.plan.pawns.len();
        // A teacher earns XP at any level.
        if everyone.clone().any(|student| self.can_teach([pawn, student], skill)) {
            return MOST_LEVEL;
        }
        let ladder = self.plan.ladder(pawn);
        let after = |occasion: Occasion| {
            let level = occasion.levels[STUDENT];
            let by_xp = ladder.as_ref().map_or(MOST_LEVEL, |ladder| {
                ladder.highest_after(level, occasion.xp[STUDENT].high)
            });
            by_xp.max(self.after_master_lesson(&occasion).unwrap_or(0))
        };
        let occasions = everyone.flat_map(|teacher| self.occasions([teacher, pawn], skill));
        occasions.map(after).max().unwrap_or(0)
    }

    /// The student's level after a master lesson, if this lesson can be one.
    pub fn after_master_lesson(&self, occasion: &Occasion) -> Option<i32> {
        let lesson = &self.plan.rules.lesson;
        let raised = occasion.levels[STUDENT] + i32::from(lesson.master_levels);
        (occasion.is_from_master && lesson.master_chance > 0.0).then_some(raised.min(MOST_LEVEL))
    }

    pub fn can_teach(&self, pair: [usize; 2], skill: usize) -> bool {
        self.occasions(pair, skill).next().is_some()
    }

    /// Every lesson in a skill that the first pawn may give the second.
    pub fn occasions(
        &self,
        [teacher, student]: [usize; 2],
        skill: usize,
    ) -> impl Iterator<Item = Occasion> {
        let plan = self.plan;
        let lesson = &self.plan.rules.lesson;
        let [teachers, students] = [teacher, student].map(|pawn| &plan.pawns[pawn].skills[skill]);
        let can_meet = teacher != student && teachers.may_be_usable && students.may_be_usable;
        // The run ends when the student reaches its target.
        let target = plan.target_level.filter(|_| student == STUDENT && skill == plan.skill);

        let passions = pairs(teachers.passion.clone(), students.passion.clone())
            .filter(move |&[passion, _]| can_meet && passion > 0);
        let levels =
            pairs(self.levels[teacher][skill].clone(), self.levels[student][skill].clone())
                .filter(move |[high, low]| high - low >= lesson.least_gap)
                .filter(move |&[_, level]| target.is_none_or(|target| level < target));
        passions.flat_map(move |passions| {
            levels.clone().map(move |levels| {
                let gap = levels[0] - levels[1];
                let is_from_master = lesson.is_master(levels[0]);
                let taught = lesson.teachers_xp(gap, passions[0]);
                let learnt = lesson.students_xp(gap, passions[1], is_from_master);
                let xp = [
                    plan.lesson_xp(teacher, passions[0], taught),
                    plan.lesson_xp(student, passions[1], learnt),
                ];
                Occasion { levels, passions, xp, is_from_master }
            })
        })
    }
}

fn pairs<T: Copy, R: Iterator<Item = T> + Clone>(
    a: R,
    b: R,
) -> impl Iterator<Item = [T; 2]> + Clone {
    a.cartesian_product(b).map(Into::into)
}
