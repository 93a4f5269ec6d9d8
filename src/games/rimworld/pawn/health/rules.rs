//! What the game's code fixes about a new pawn's health.

use crate::base::curve::Curve;
use crate::games::rimworld::forms::Weight;
use crate::model::figure::{chance, ends, figures, never_negative, span, tries, weight};

figures! {
    HealthRules {
        /// After this many rolls that all down it, a pawn goes on with no hediffs.
        rolls: u32 as "tries",
        scars: ScarRules,
        /// A condition has grown for its years times a draw between these.
        growth_factor: [f64; 2] as "ends",
        most_addictions: u32 as "span",
        tolerance_severity: [f64; 2] as "ends",
        pregnant_from_age: f64 as "span",
        pregnancy_severity: [f64; 2] as "ends",
        sterilized_from_age: f64 as "span",
        sterilized_chance: f64 as "chance",
        /// That of a vasectomy or an IUD, for a pawn that is not sterilized.
        contraceptive_chance: f64 as "chance",
        /// False is the difficulty that bans children, which takes away pregnancy and the men's rolls.
        children_allowed: bool,
    }

    ScarRules {
        chance: f64 as "chance",
        /// There is that chance each time that one of this many parts of the life expectancy ends.
        chances_in_lifetime: u32 as "tries",
        /// They end at this many life expectancies.
        most_lifetimes: f64 as "weight",
        /// The chance, by age, that a pawn can lose parts at all.
        amputation_by_age: Curve as "never_negative",
        amputation_chance: f64 as "chance",
        peg_leg_chance: f64 as "chance",
        least_severity: u32 as "tries",
        most_severity: u32 as "tries",
        /// What a scar's pain is multiplied by, and the weight of each of those.
        pain_factors: [Weight; 4],
        pain_weights: [Weight; 4],
    }
}

impl HealthRules {
    pub fn of_game() -> Self {
        Self {
            rolls: 81,
            scars: ScarRules {
                chance: 0.15,
                chances_in_lifetime: 8,
                most_lifetimes: 1.5,
                amputation_by_age: Curve::fixed(&[(13.0, 0.0), (25.0, 1.0)]),
                amputation_chance: 0.3,
                peg_leg_chance: 0.5,
                least_severity: 2,
                most_severity: 6,
                pain_factors: [0.0, 1.0, 3.0, 6.0].map(Weight),
                pain_weights: [0.5, 0.2, 0.2, 0.1].map(Weight),
            },
            growth_factor: [0.5, 1.4],
            most_addictions: 3,
            tolerance_severity: [0.1, 0.9],
            pregnant_from_age: 16.0,
            pregnancy_severity: [0.05, 0.5],
            sterilized_from_age: 20.0,
            sterilized_chance: 0.005,
            contraceptive_chance: 0.005,
            children_allowed: true,
        }
    }
}
