//! What a run adds up, and its columns.

use super::cast::Pawn;
use super::colony::{Colony, Education, STUDENT, TEACHER};
use super::limits::Limits;
use crate::base::block::{ColumnId, Columns};
use crate::games::rimworld::TICKS_A_DAY;
use crate::games::rimworld::defs::Defs;
use crate::model::rowwise::Sample;

#[derive(Default)]
pub struct Totals {
    pub initiations: u32,
    pub lessons_taken: u32,
    pub social_xp: f64,
    lessons: u32,
    master_lessons: u32,
    /// The student's lessons in each skill.
    topics: Vec<u32>,
    /// The teacher's XP from teaching the skill, and the student's from learning it.
    xp: [f64; 2],
    levels_at_first: i32,
}

fn all_levels(pawns: &[Pawn]) -> i32 {
    pawns.iter().flat_map(|pawn| &pawn.skills).map(|skill| skill.level).sum()
}

impl Totals {
    pub fn reset(&mut self, pawns: &[Pawn]) {
        let mut topics = std::mem::take(&mut self.topics);
        topics.clear();
        topics.resize(pawns[0].skills.len(), 0);
        *self = Self { topics, levels_at_first: all_levels(pawns), ..Self::default() };
    }

    pub fn count_lesson(
        &mut self,
        pair: [usize; 2],
        skill: usize,
        is_followed: bool,
        xp: [f64; 2],
        is_master_lesson: bool,
    ) {
        self.lessons += 1;
        if pair[1] == STUDENT {
            self.lessons_taken += 1;
            self.master_lessons += u32::from(is_master_lesson);
            self.topics[skill] += 1;
        }
        for role in [TEACHER, STUDENT].into_iter().filter(|&role| pair[role] == role && is_followed)
        {
            self.xp[role] += xp[role];
        }
    }
}

pub struct Outputs {
    days: ColumnId,
    initiations: ColumnId,
    lessons: ColumnId,
    lessons_taken: ColumnId,
    master_lessons: ColumnId,
    topics: Vec<ColumnId>,
    /// For the teacher and the student: level, XP, mood, mean mood and opinion.
    roles: [[ColumnId; 5]; 2],
    social_xp: ColumnId,
    levels_gained: ColumnId,
}

impl Outputs {
    pub fn reads_social(&self, sample: &Sample) -> bool {
        sample.wants(self.social_xp) || sample.wants(self.levels_gained)
    }

    pub fn reads_memories(&self, sample: &Sample) -> bool {
        self.roles
            .iter()
            .flat_map(|[_, _, memories @ ..]| memories)
            .any(|&column| sample.wants(column))
    }

    pub fn declare(columns: &mut Columns, defs: &Defs, limits: &Limits) -> Self {
        let mut role = |role: usize, name: &str, other: &str| {
            let own = &limits.roles[role];
            let named = |part: &str| format!("{name}_{part}");
            [
                columns.whole(
                    &named("level"),
                    &format!("The {name}'s level at the end"),
                    own.level,
                ),
                columns.real(
                    &named("xp"),
                    &format!("The {name}'s XP in the skill from lessons"),
                    own.xp,
                ),
                columns.real(
                    &named("mood"),
                    &format!("The {name}'s mood from lessons, at the end"),
                    own.mood,
                ),
                columns.real(
                    &named("mean_mood"),
                    &format!("The {name}'s mean mood from lessons"),
                    own.mood,
                ),
                columns.whole(
                    &named("opinion"),
                    &format!("The {name}'s opinion of the {other} from lessons, at the end"),
                    own.opinion,
                ),
            ]
        };
        let roles = [role(TEACHER, "teacher", "student"), role(STUDENT, "student", "teacher")];
        columns.label_family("lessons_in", "Lessons that the student took");
        Self {
            roles,
            days: columns.real("days", "Days that the run lasted", limits.days),
            initiations: columns.whole(
                "initiations",
                "Times that the teacher spoke",
                limits.initiations,
            ),
            lessons: columns.whole("lessons", "Lessons in the whole colony", limits.lessons),
            lessons_taken: columns.whole(
                "lessons_taken",
                "Lessons that the student took",
                limits.lessons_taken,
            ),
            master_lessons: columns.whole(
                "master_lessons",
                "Master lessons that the student took",
                limits.master_lessons,
            ),
            social_xp: columns.real(
                "teacher_social_xp",
                "The teacher's Social XP from all its talk",
                limits.social_xp,
            ),
            levels_gained: columns.whole(
                "levels_gained",
                "Levels gained in the whole colony, less those lost",
                limits.levels_gained,
            ),
            topics: defs
                .skills
                .keys()
                .zip(&limits.topics)
                .map(|(name, &taken)| {
                    columns.whole(
                        &format!("lessons_in.{}", name.to_lowercase()),
                        &format!("Lessons in {name}"),
                        taken,
                    )
                })
                .collect(),
        }
    }
}

impl Education {
    pub fn write(
        &self,
        sample: &mut Sample,
        Colony { pawns, memories, totals, .. }: &Colony,
        now: i64,
    ) {
        let out = &self.outputs;
        let rules = &self.rules.memory;
        for (role, other) in [(TEACHER, STUDENT), (STUDENT, TEACHER)] {
            let level = pawns[role].skills[self.skill].level;
            let own = &memories[role];
            let values = [
                level.into(),
                totals.xp[role],
                own.mood(rules, now),
                own.mean_mood(rules, now),
                own.opinion(rules, other, now),
            ];
            out.roles[role]
                .into_iter()
                .zip(values)
                .for_each(|(column, value)| sample.put(column, value));
        }
        sample.put(out.days, now as f64 / TICKS_A_DAY as f64);
        sample.put(out.initiations, totals.initiations);
        sample.put(out.lessons, totals.lessons);
        sample.put(out.lessons_taken, totals.lessons_taken);
        sample.put(out.master_lessons, totals.master_lessons);
        sample.put(out.social_xp, totals.social_xp);
        sample.put(out.levels_gained, all_levels(pawns) - totals.levels_at_first);
        out.topics
            .iter()
            .zip(&totals.topics)
            .for_each(|(&column, &lessons)| sample.put(column, lessons));
    }
}
