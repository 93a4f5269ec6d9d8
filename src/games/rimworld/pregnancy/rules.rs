//! What Biotech fixes about conception and birth, and where the wiki of October 2022 differs.

use crate::base::curve::Curve;
use crate::games::rimworld::forms::Weight;
use crate::model::figure::{chance, ends, figures, never_negative, positive, span, weight};
use crate::scenario::RuleSet;

figures! {
    Rules {
        fertility: Fertility,
        conception: Conception,
        lovin: Lovin,
        gestation: Gestation,
        quality: Quality,
        birth: Birth,
    }

    Fertility {
        female: Curve as "never_negative",
        male: Curve as "never_negative",
        fertile: f64 as "weight",
        inbred: f64 as "weight",
        lactating: f64 as "weight",
    }

    Conception {
        base_chance: f64 as "chance",
        /// Avoiding, normal and trying.
        approach: [Weight; 3],
        rolls_per_act: u32 as "span",
        /// An implant takes with this times the fertility.
        implant_factor: f64 as "weight",
    }

    Lovin {
        base_hours: f64 as "positive",
        per_opinion: f64 as "chance",
        by_age: Curve as "never_negative",
        /// The factor for a partner who is ugly, plain and beautiful.
        looks: [Weight; 3],
        least_attraction: f64 as "weight",
        /// The factor against the partner's age less one's own.
        womans_age_fit: Curve as "never_negative",
        mans_age_fit: Curve as "never_negative",
        hours: [f64; 2] as "ends",
        cooldown_hours: Curve as "never_negative",
        cooldown_deviation: f64 as "weight",
        least_cooldown: f64 as "weight",
        low_libido: f64 as "weight",
        high_libido: f64 as "weight",
    }

    Gestation {
        days: f64 as "positive",
        progress_at_first: f64 as "chance",
        vat_days: f64 as "positive",
        /// When fed, hungry and ravenous.
        speed: [Speed; 3],
        miscarriage_chance: f64 as "chance",
        ticks_between_rolls: f64 as "positive",
        labor_ticks: [f64; 2] as "ends",
        pushing_ticks: [f64; 2] as "ends",
    }

    Quality {
        by_age: Curve,
        per_medicine_level: f64 as "weight",
        loved_one: f64 as "weight",
        indoors: f64 as "weight",
        by_cleanliness: Curve,
        /// The quality from a sleeping spot, an ordinary bed and a hospital bed.
        bed: [Weight; 3],
        vat: f64 as "chance",
    }

    Birth {
        stillborn_weight: f64 as "positive",
        /// These two are times the quality.
        sick_weight: f64 as "weight",
        healthy_weight: f64 as "weight",
        mothers_risk: Curve as "never_negative",
    }
}

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Speed(#[serde(deserialize_with = "positive")] pub f64);

impl Rules {
    pub fn preset(set: RuleSet) -> Self {
        let is_game = set == RuleSet::GAME;
        let decline: &[_] = if is_game { &[(35.0, 0.5), (40.0, 0.1), (45.0, 0.02)] } else { &[] };
        Self {
            fertility: Fertility {
                female: Curve::fixed(
                    &[&[(14.0, 0.0), (20.0, 1.0), (28.0, 1.0)], decline, &[(50.0, 0.0)]].concat(),
                ),
                male: Curve::fixed(&[(14.0, 0.0), (18.0, 1.0), (50.0, 1.0), (90.0, 0.0)]),
                fertile: 2.0,
                inbred: 0.5,
                lactating: if is_game { 0.05 } else { 0.0 },
            },
            conception: Conception {
                base_chance: if is_game { 0.05 } else { 1.0 },
                approach: [0.25, 1.0, 4.0].map(Weight),
                rolls_per_act: if is_game { 2 } else { 1 },
                implant_factor: 2.0,
            },
            lovin: Lovin {
                base_hours: 12.0,
                per_opinion: 0.003,
                by_age: Curve::fixed(&[(25.0, 1.0), (80.0, 0.2)]),
                looks: [0.3, 1.0, 2.3].map(Weight),
                least_attraction: 0.1,
                womans_age_fit: Curve::fixed(&[
                    (-10.0, 0.2),
                    (-3.0, 1.0),
                    (10.0, 1.0),
                    (30.0, 0.2),
                ]),
                mans_age_fit: Curve::fixed(&[(-30.0, 0.2), (-10.0, 1.0), (3.0, 1.0), (10.0, 0.2)]),
                hours: [0.1, 1.1],
                cooldown_hours: Curve::fixed(&[
                    (22.0, 1.5),
                    (30.0, 4.0),
                    (50.0, 12.0),
                    (75.0, 36.0),
                ]),
                cooldown_deviation: 0.3,
                least_cooldown: 0.5,
                low_libido: 2.0,
                high_libido: 0.5,
            },
            gestation: Gestation {
                days: 18.0,
                progress_at_first: if is_game { 0.001 } else { 0.0 },
                vat_days: 9.0,
                speed: [1.0, 0.5, 0.25].map(Speed),
                miscarriage_chance: 1.0 / 120.0,
                ticks_between_rolls: 1_000.0,
                labor_ticks: [1_700.0, 25_000.0],
                pushing_ticks: [800.0, 5_000.0],
            },
            quality: Quality {
                by_age: Curve::fixed(&[
                    (14.0, 0.0),
                    (15.0, 0.3),
                    (20.0, 0.5),
                    (30.0, 0.5),
                    (40.0, 0.3),
                    (65.0, 0.0),
                ]),
                per_medicine_level: 0.0125,
                loved_one: 0.05,
                indoors: 0.05,
                by_cleanliness: Curve::fixed(&[(0.0, 0.0), (0.6, 0.1)]),
                bed: [0.0, 0.02, 0.05].map(Weight),
                vat: 0.7,
            },
            birth: Birth {
                stillborn_weight: 0.025,
                sick_weight: 0.075,
                healthy_weight: 0.9,
                mothers_risk: Curve::fixed(&[(0.0, 0.2), (0.2, 0.05), (0.9, 0.0)]),
            },
        }
    }
}
