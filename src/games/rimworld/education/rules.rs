//! The figures of the mod Pawn Education and of the game's small talk, and where the mod's page differs.

use crate::base::curve::Curve;
use crate::games::rimworld::learning;
use crate::model::figure::{chance, figures, never_negative, positive, span, tries, weight};
use crate::scenario::RuleSet;

figures! {
    Rules {
        lesson: Lesson,
        talk: Talk,
        memory: Memories,
        skill: learning::Rules,
    }

    /// The first twelve are the mod's config file.
    Lesson {
        base_weight: f64 as "weight",
        weight_multiplier: u8,
        base_xp: u8,
        teacher_dividend: u8,
        student_multiplier: u8,
        teacher_burning: u8,
        student_minor: u8,
        student_burning: u8,
        master_multiplier: u8,
        master_level: u8,
        master_chance: f64 as "chance",
        master_levels: u8,
        least_gap: i32 as "tries",
        social_xp: f64 as "weight",
        division_is_whole: bool,
        /// Whether the skill is picked anew each time that the game asks for the weight.
        topic_is_redrawn: bool,
        /// Whether passion, traits and saturation then apply, as to any XP.
        uses_learning_factors: bool,
    }

    Talk {
        /// Between rolls that succeed: normally, when very social, and when quiet.
        normal_ticks: f64 as "positive",
        social_ticks: f64 as "positive",
        quiet_ticks: f64 as "positive",
        ticks_between_rolls: u32 as "tries",
        /// The time from one initiation to the first roll for the next.
        pause_ticks: u32 as "tries",
        ticks_between_retries: u32 as "tries",
        chitchat: f64 as "weight",
        deep_talk: f64 as "weight",
        slight: f64 as "weight",
        insult: f64 as "weight",
        kind_words: f64 as "weight",
        abrasive_factor: f64 as "weight",
        chitchat_xp: f64 as "weight",
        deep_talk_xp: f64 as "weight",
        depth_by_compatibility: Curve as "never_negative",
        rudeness_by_compatibility: Curve as "never_negative",
        rudeness_by_opinion: Curve as "never_negative",
    }

    Memories {
        minor: Memory,
        burning: Memory,
        master: Memory,
        mood_days: f64 as "positive",
        opinion_days: f64 as "positive",
        /// The share of its life after which an opinion starts to fade.
        opinion_fades_from: f64 as "chance",
        /// How often one mood, or one opinion about one pawn, can stack.
        stacks: u32 as "tries",
        /// Whether each further mood is a factor less than the last, or than the first.
        stacks_compound: bool,
    }

    Memory {
        mood: f64 as "weight",
        mood_factor: f64 as "chance",
        opinion: f64 as "weight",
        opinion_factor: f64 as "chance",
        /// About all pawns together.
        opinion_stacks: u32 as "span",
    }
}

impl Rules {
    pub fn preset(set: RuleSet) -> Self {
        let is_game = set == RuleSet::GAME;
        let memory = |mood, mood_factor, opinion, opinion_factor, opinion_stacks| Memory {
            mood,
            mood_factor,
            opinion,
            opinion_factor,
            opinion_stacks,
        };
        Self {
            lesson: Lesson {
                base_weight: 0.2,
                weight_multiplier: 1,
                base_xp: 2,
                teacher_dividend: 20,
                student_multiplier: 3,
                teacher_burning: 2,
                student_minor: 2,
                student_burning: 4,
                master_multiplier: 8,
                master_level: 20,
                master_chance: 0.05,
                master_levels: 2,
                least_gap: 2,
                social_xp: if is_game { 25.0 } else { 0.0 },
                division_is_whole: is_game,
                topic_is_redrawn: is_game,
                uses_learning_factors: is_game,
            },
            talk: Talk {
                normal_ticks: 6_600.0,
                social_ticks: 550.0,
                quiet_ticks: 22_000.0,
                ticks_between_rolls: 60,
                pause_ticks: 360,
                ticks_between_retries: 91,
                chitchat: if is_game { 1.0 } else { 0.8 },
                deep_talk: 0.075,
                slight: 0.02,
                insult: 0.007,
                kind_words: 0.01,
                abrasive_factor: 2.3,
                chitchat_xp: 4.0,
                deep_talk_xp: 10.0,
                depth_by_compatibility: Curve::fixed(&[
                    (-1.5, 0.0),
                    (-0.5, 0.1),
                    (0.5, 1.0),
                    (1.0, 1.8),
                    (2.0, 3.0),
                ]),
                rudeness_by_compatibility: Curve::fixed(&[
                    (-2.5, 4.0),
                    (-1.5, 3.0),
                    (-0.5, 2.0),
                    (0.5, 1.0),
                    (1.0, 0.75),
                    (2.0, 0.5),
                    (3.0, 0.4),
                ]),
                rudeness_by_opinion: Curve::fixed(&[
                    (-100.0, 6.0),
                    (-50.0, 4.0),
                    (-25.0, 2.0),
                    (0.0, 1.0),
                    (50.0, 0.1),
                    (100.0, 0.0),
                ]),
            },
            memory: Memories {
                minor: memory(1.0, 1.0, 3.0, 0.75, 10),
                burning: memory(3.0, 0.67, 5.0, 0.75, 10),
                master: memory(10.0, 0.5, 25.0, 0.5, 5),
                mood_days: 3.0,
                opinion_days: 15.0,
                opinion_fades_from: 0.7,
                stacks: 5,
                stacks_compound: true,
            },
            skill: learning::Rules::default(),
        }
    }
}

impl Lesson {
    pub fn weight(&self, passions: usize) -> f64 {
        self.base_weight * f64::from(self.weight_multiplier) * f64::from(passions as u8)
    }

    pub fn is_master(&self, level: i32) -> bool {
        level >= self.master_level.into()
    }

    pub fn teachers_xp(&self, gap: i32, passion: usize) -> f64 {
        let share = f64::from(self.teacher_dividend) / f64::from(gap);
        let factor = if passion == 2 { self.teacher_burning } else { 1 };
        f64::from(self.base_xp)
            * if self.division_is_whole { share.floor() } else { share }
            * f64::from(factor)
    }

    pub fn students_xp(&self, gap: i32, passion: usize, is_from_master: bool) -> f64 {
        let factor = if is_from_master {
            self.master_multiplier
        } else {
            [1, self.student_minor, self.student_burning][passion]
        };
        f64::from(self.base_xp)
            * f64::from(gap)
            * f64::from(self.student_multiplier)
            * f64::from(factor)
    }
}
