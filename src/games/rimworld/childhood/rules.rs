//! What Biotech fixes about growing up, and where the wiki of October 2022 differs.

use crate::games::rimworld::forms::Weight;
use crate::games::rimworld::learning;
use crate::model::figure::{chance, ends, figures, positive, span, tries, weight};
use crate::scenario::RuleSet;

pub const ACTIVITIES: [&str; 7] = [
    "lessons",
    "work_watching",
    "skydreaming",
    "floor_drawing",
    "nature_running",
    "radio_talking",
    "reading",
];

figures! {
    Rules {
        ageing: Ageing,
        vat: Vat,
        need: Need,
        lesson: Lesson,
        growth: Growth,
        skill: learning::Rules,
    }

    Ageing {
        /// The game's two settings.
        child_rate: f64 as "positive",
        adult_rate: f64 as "positive",
        /// The ages between which the one gives way to the other.
        taper: [f64; 2] as "ends",
    }

    Vat {
        ageing_rate: f64 as "positive",
        points_a_day: f64 as "weight",
        days_between_xp: f64 as "tries",
        xp: f64 as "weight",
    }

    Need {
        at_first: f64 as "chance",
        fall_a_day: f64 as "positive",
        gain_an_hour: f64 as "weight",
        /// An activity starts below the first, and ends at the second.
        limits: [f64; 2] as "ends",
        ticks_between_desires: [f64; 2] as "ends",
        /// How often a child wishes for each of the `ACTIVITIES`, in their order.
        desire_weights: [Weight; 7],
    }

    Lesson {
        blackboard_gain: f64 as "weight",
        most_blackboards: i32 as "span",
        xp_an_hour: f64 as "weight",
        /// The subject is one of this many of the teacher's best skills.
        subjects: u32 as "tries",
        watching_xp_an_hour: f64 as "weight",
    }

    Growth {
        /// The factor on the points before the first growth moment.
        early_factor: f64 as "weight",
        tiers: [Tier; 9],
        no_trait_chance: f64 as "chance",
        no_trait_from_options: u32 as "span",
        /// The chance of one more passion at the top tier.
        extra_pick_chance: f64 as "chance",
    }

    Tier {
        points: f64 as "weight",
        trait_options: u8,
        passion_options: u8,
        passion_picks: u8,
    }
}

impl Rules {
    pub fn preset(set: RuleSet) -> Self {
        let is_game = set == RuleSet::GAME;
        let tier = |(points, trait_options, passion_options, passion_picks): (u8, u8, u8, u8)| {
            Tier { points: points.into(), trait_options, passion_options, passion_picks }
        };
        #[rustfmt::skip]
        let tiers = [
            (0, 1, 0, 0), (30, 2, 0, 0), (55, 3, 0, 0), (80, 4, 0, 0), (100, 4, 1, 1),
            (120, 4, 2, 1), (135, 4, 3, 1), (150, 4, 4, 2), (162, 6, 6, 3),
        ];
        Self {
            ageing: Ageing {
                child_rate: 4.0,
                adult_rate: 1.0,
                taper: if is_game { [11.0, 20.0] } else { [18.0, 18.0] },
            },
            vat: Vat {
                ageing_rate: if is_game { 20.0 } else { 80.0 },
                points_a_day: if is_game { 2.0 } else { 0.0 },
                days_between_xp: 3.03,
                xp: if is_game { 8_000.0 } else { 0.0 },
            },
            need: Need {
                at_first: 0.5,
                fall_a_day: 0.18,
                gain_an_hour: 0.03,
                limits: [0.9, 0.999],
                ticks_between_desires: [20_000.0, 40_000.0],
                desire_weights: [2.5, 1.0, 1.0, 1.0, 1.0, 1.0, is_game.into()].map(Weight),
            },
            lesson: Lesson {
                blackboard_gain: 0.2,
                most_blackboards: 3,
                xp_an_hour: 625.0,
                subjects: if is_game { 4 } else { 32 },
                watching_xp_an_hour: 400.0,
            },
            growth: Growth {
                early_factor: 0.75,
                tiers: tiers.map(tier),
                no_trait_chance: if is_game { 0.35 } else { 0.0 },
                no_trait_from_options: 3,
                extra_pick_chance: if is_game { 0.5 } else { 0.0 },
            },
            skill: learning::Rules::default(),
        }
    }
}

impl Lesson {
    pub fn desk_factor(&self, blackboards: f64) -> f64 {
        1.0 + self.blackboard_gain * blackboards.min(self.most_blackboards.into())
    }
}

impl Ageing {
    /// The days that it takes to reach an age outside a vat.
    pub fn days_to(&self, age: f64) -> f64 {
        let [from, to] = self.taper;
        let tapered = age.clamp(from, to) - from;
        let slope = (self.adult_rate - self.child_rate) / (to - from);
        let years = match tapered * slope {
            change if change.is_normal() => libm::log1p(change / self.child_rate) / slope,
            _ => tapered / self.child_rate,
        };
        crate::games::rimworld::DAYS_A_YEAR
            * (age.min(from) / self.child_rate + years + (age - to).max(0.0) / self.adult_rate)
    }
}
