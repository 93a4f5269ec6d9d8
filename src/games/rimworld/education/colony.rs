//! A run: from one initiation to the next, each either a lesson or other talk.

use super::cast::{Cast, Pawn};
use super::clock::Schedule;
use super::memory::{Kind, Recollection};
use super::outputs::{Outputs, Totals};
use super::rules::Rules;
use crate::base::block::Block;
use crate::base::error::Result;
use crate::games::rimworld::TICKS_A_DAY;
use crate::games::rimworld::learning::{Learning, MOST_LEVEL};
use crate::games::rimworld::work::{SkillSet, skills_in};
use crate::model::rowwise::{Number, Sample, Simulation};
use crate::random::{BlockId, Decision, Stream, Waits, standard_normal};

pub const TEACHER: usize = 0;
pub const STUDENT: usize = 1;

pub struct Education {
    pub rules: Rules,
    pub learning: Learning,
    pub cast: Cast,
    pub schedule: Schedule,
    pub skill: usize,
    pub social: Option<usize>,
    pub skill_names: Vec<String>,
    /// How many pawns, from the first, keep their levels.
    pub held: usize,
    pub work_xp: [Number; 2],
    /// The compatibility of every pair of pawns. If `None`, it is rolled for each pair.
    pub compatibility: Option<Number>,
    pub opinion: Number,
    pub other_weight: Number,
    pub end: i64,
    pub target_level: i32,
    pub most_lessons: u32,
    pub outputs: Outputs,
}

#[derive(Default)]
pub struct Colony {
    generated: Vec<Block>,
    pub pawns: Vec<Pawn>,
    /// For each pawn, when it next speaks, and the skills that it could teach.
    turns: Vec<i64>,
    passions: Vec<SkillSet>,
    /// For each speaker and listener, the weights of a deep talk and of all but lessons.
    weights: Vec<[f64; 2]>,
    /// Memories bear on no lesson, so they are kept only if a column reads them.
    keeps_memories: bool,
    /// The Social skill, which is followed only if it can be taught or a column reads it.
    social: Option<usize>,
    pub memories: [Recollection; 2],
    pub totals: Totals,
}

impl Simulation for Education {
    type Memory = Colony;

    fn prepare(&self, id: BlockId, colony: &mut Colony) -> Result<()> {
        self.cast.prepare(id, &mut colony.generated)
    }

    fn play(&self, sample: &mut Sample, colony: &mut Colony) {
        self.gather(sample, colony);
        let [timing, mut topics, mut luck] = [
            const { Decision::named("timing") },
            const { Decision::named("topics") },
            const { Decision::named("master") },
        ]
        .map(|decision| sample.stream(decision));
        let mut timing = Waits::new(timing);
        let clock = self.schedule.of(sample);
        let work_xp = self.work_xp.map(|xp| sample.get(xp));
        let size = colony.pawns.len();
        colony.turns.clear();
        colony.turns.extend((0..size).map(|_| clock.from(0, self.end, &mut timing)));
        let mut now = 0;
        let mut next_work = if work_xp == [0.0; 2] { self.end } else { 0 };

        while colony.pawns[STUDENT].skills[self.skill].level < self.target_level
            && colony.totals.lessons_taken < self.most_lessons
        {
            let speaker =
                (0..size).min_by_key(|&pawn| colony.turns[pawn]).expect("there are pawns");
            now = colony.turns[speaker].min(next_work).min(self.end);
            if now == self.end {
                break;
            } else if now == next_work {
                self.work(colony, work_xp, now);
                next_work += TICKS_A_DAY;
                continue;
            }
            colony.turns[speaker] = clock.after(now, self.end, &mut timing);
            colony.totals.initiations += u32::from(speaker == TEACHER);
            let other = if size == 2 { 0 } else { topics.below(size - 1) };
            let pair = [speaker, other + usize::from(other >= speaker)];
            match self.topic(colony, pair, now, &mut topics) {
                Ok(skill) => self.teach(sample, colony, pair, skill, now, &mut luck),
                Err(social_xp) => self.practise_talking(colony, speaker, social_xp, now),
            }
        }
        for pawn in 0..size {
            (0..self.skill_names.len()).for_each(|skill| _ = self.level(colony, pawn, skill, now));
        }
        self.write(sample, colony, now);
    }
}

impl Education {
    fn gather(&self, sample: &Sample, colony: &mut Colony) {
        self.cast.enter(sample, &colony.generated, &self.learning, self.skill, &mut colony.pawns);
        colony.memories.iter_mut().for_each(Recollection::clear);
        colony.totals.reset(&colony.pawns);
        let Colony { pawns, passions, weights, .. } = colony;
        let keen = |pawn: &Pawn| {
            pawn.skills
                .iter()
                .rev()
                .fold(0, |set, skill| set << 1 | SkillSet::from(skill.passion > 0))
                & !pawn.disabled
        };
        passions.clear();
        passions.extend(pawns.iter().map(keen));

        let is_taught = |social: &usize| {
            *social == self.skill || passions.iter().any(|keen| keen >> social & 1 == 1)
        };
        colony.social =
            self.social.filter(|social| is_taught(social) || self.outputs.reads_social(sample));
        colony.keeps_memories = self.outputs.reads_memories(sample);

        let talk = &self.rules.talk;
        let mut stream = sample.stream(Decision::named("compatibility"));
        let by_opinion = talk.rudeness_by_opinion.at(sample.get(self.opinion));
        weights.resize(pawns.len() * pawns.len(), [0.0; 2]);
        for (a, b) in (0..pawns.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let compatibility = self.compatibility.map_or_else(
                || rolled_compatibility(&pawns[a], &pawns[b], &mut stream),
                |given| sample.get(given),
            );
            let deep_talk = talk.deep_talk * talk.depth_by_compatibility.at(compatibility);
            let rude = (talk.slight + talk.insult)
                * by_opinion
                * talk.rudeness_by_compatibility.at(compatibility);
            for (speaker, listener) in [(a, b), (b, a)] {
                let manners = match pawns[speaker].nature {
                    nature if nature.is_kind => talk.kind_words,
                    nature if nature.is_abrasive => rude * talk.abrasive_factor,
                    _ => rude,
                };
                weights[speaker * pawns.len() + listener] = [
                    deep_talk,
                    talk.chitchat + deep_talk + manners + sample.get(self.other_weight),
                ];
            }
        }
    }

    /// Applies the decay up to `now`, and returns the pawn's level in the skill.
    #[inline(always)]
    fn level(&self, colony: &mut Colony, pawn: usize, skill: usize, now: i64) -> i32 {
        let Pawn { skills, nature, .. } = &mut colony.pawns[pawn];
        if pawn >= self.held {
            self.learning.advance(&mut skills[skill], nature.mind, now);
        }
        skills[skill].level
    }

    /// Draws what the speaker says: `Ok` with the skill of a lesson, or `Err` with the Social XP of
    /// other talk.
    #[inline(always)]
    fn topic(
        &self,
        colony: &mut Colony,
        [speaker, listener]: [usize; 2],
        now: i64,
        stream: &mut Stream,
    ) -> Result<usize, f64> {
        let lesson = &self.rules.lesson;
        let talk = &self.rules.talk;
        let mut eligible = colony.passions[speaker] & !colony.pawns[listener].disabled;
        for skill in skills_in(eligible) {
            let gap =
                self.level(colony, speaker, skill, now) - self.level(colony, listener, skill, now);
            eligible ^= SkillSet::from(gap < lesson.least_gap) << skill;
        }
        let [deep_talk, others] = colony.weights[speaker * colony.pawns.len() + listener];
        let passions =
            |skill: usize| [speaker, listener].map(|pawn| colony.pawns[pawn].skills[skill].passion);
        let weighed = |skill: usize| (skill, lesson.weight(passions(skill).iter().sum()));
        let has_choice = eligible & eligible.wrapping_sub(1) != 0;
        let pick = |stream: &mut Stream| {
            let nth = stream.below(eligible.count_ones() as usize);
            skills_in(eligible).nth(nth).map_or((0, 0.0), weighed)
        };
        // The game asks for a lesson's weight once for the sum of all weights, again as it walks
        // the list, and a third time if the walk fell short.
        let (first, weight) = if has_choice {
            pick(stream)
        } else {
            skills_in(eligible).next().map_or((0, 0.0), weighed)
        };
        let mut roll = stream.unit() * (others + weight);
        if roll > others && lesson.topic_is_redrawn && has_choice {
            let (second, weight) = pick(stream);
            if roll - others <= weight {
                return Ok(second);
            }
            let (third, weight) = pick(stream);
            roll = stream.unit() * (others + weight);
            if roll > others {
                return Ok(third);
            }
        }
        if roll > others {
            Ok(first)
        } else if roll < talk.chitchat {
            Err(talk.chitchat_xp)
        } else {
            Err(if roll < talk.chitchat + deep_talk { talk.deep_talk_xp } else { 0.0 })
        }
    }

    fn teach(
        &self,
        sample: &mut Sample,
        colony: &mut Colony,
        [teacher, student]: [usize; 2],
        skill: usize,
        now: i64,
        luck: &mut Stream,
    ) {
        let lesson = &self.rules.lesson;
        let [teachers, students] = [teacher, student].map(|pawn| colony.pawns[pawn].skills[skill]);
        let gap = teachers.level - students.level;
        let is_master = lesson.is_master(teachers.level);
        self.practise_talking(colony, teacher, lesson.social_xp, now);
        let taught = self.award(
            colony,
            teacher,
            skill,
            lesson.teachers_xp(gap, teachers.passion),
            lesson.uses_learning_factors,
        );
        let is_master_lesson = is_master && luck.chance(lesson.master_chance);
        let learnt = if is_master_lesson {
            0.0
        } else {
            self.award(
                colony,
                student,
                skill,
                lesson.students_xp(gap, students.passion, is_master),
                lesson.uses_learning_factors,
            )
        };
        if is_master_lesson && student >= self.held {
            colony.pawns[student].skills[skill].level =
                (students.level + i32::from(lesson.master_levels)).min(MOST_LEVEL);
        }

        let of_teacher = Some(Kind::of_teacher(teachers.passion));
        let of_student = Kind::of_student(students.passion, is_master);
        for (pawn, about, kind) in [(teacher, student, of_teacher), (student, teacher, of_student)]
        {
            if let Some((memories, kind)) = colony
                .memories
                .get_mut(pawn)
                .zip(kind)
                .filter(|_| colony.keeps_memories && !colony.pawns[pawn].nature.is_unmoved)
            {
                memories.add(&self.rules.memory, kind, about, now);
            }
        }
        colony.totals.count_lesson(
            [teacher, student],
            skill,
            skill == self.skill,
            [taught, learnt],
            is_master_lesson,
        );
        sample.note(|| {
            let name = |pawn| match pawn {
                TEACHER => "the teacher".to_owned(),
                STUDENT => "the student".to_owned(),
                other => format!("pawn {}", other + 1),
            };
            let gain = if is_master_lesson {
                "a master lesson".to_owned()
            } else {
                format!("{learnt:.0} XP")
            };
            let day = now as f64 / TICKS_A_DAY as f64;
            let level = colony.pawns[student].skills[skill].level;
            format!(
                "After {day:.2} days, {} teaches {} {} across {gap} levels: \
                 {gain}, now level {level}.",
                name(teacher),
                name(student),
                self.skill_names[skill]
            )
        });
    }

    #[inline(always)]
    fn practise_talking(&self, colony: &mut Colony, pawn: usize, raw: f64, now: i64) {
        if let Some(social) =
            colony.social.filter(|social| colony.pawns[pawn].disabled >> social & 1 == 0)
        {
            self.level(colony, pawn, social, now);
            let xp = self.award(colony, pawn, social, raw, true);
            colony.totals.social_xp += if pawn == TEACHER { xp } else { 0.0 };
        }
    }

    /// Returns the XP that is credited, which a pawn whose levels are held does not keep.
    #[inline(always)]
    fn award(
        &self,
        colony: &mut Colony,
        pawn: usize,
        skill: usize,
        raw: f64,
        uses_factors: bool,
    ) -> f64 {
        let Pawn { skills, nature, .. } = &mut colony.pawns[pawn];
        let xp =
            if uses_factors { self.learning.credit(&skills[skill], nature.mind, raw) } else { raw };
        if pawn >= self.held {
            self.learning.gain(&mut skills[skill], xp);
        }
        xp
    }

    fn work(&self, colony: &mut Colony, raw: [f64; 2], now: i64) {
        for pawn in [TEACHER, STUDENT].into_iter().filter(|&pawn| pawn >= self.held) {
            self.level(colony, pawn, self.skill, now);
            let Pawn { skills, nature, disabled, .. } = &mut colony.pawns[pawn];
            let xp = self.learning.credit_steadily(&skills[self.skill], nature.mind, raw[pawn]);
            self.learning.gain(
                &mut skills[self.skill],
                if *disabled >> self.skill & 1 == 0 { xp } else { 0.0 },
            );
        }
    }
}

fn rolled_compatibility(a: &Pawn, b: &Pawn, stream: &mut Stream) -> f64 {
    let luck = standard_normal(stream.word());
    0.75 - 0.045 * (a.age - b.age).abs().min(20.0) + if luck > 0.0 { 1.4 * luck } else { luck }
}
