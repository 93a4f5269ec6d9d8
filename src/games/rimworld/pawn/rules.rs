//! What the game's code fixes about pawns (build 1.6.4633), and where the wiki draft differs.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::health::rules::HealthRules;
use super::weapon::pairs::WeaponRules;
use crate::base::curve::Curve;
use crate::games::rimworld::forms::{Weight, WorkTags};
use crate::games::rimworld::prices::PriceRules;
use crate::model::figure::{chance, positive, span, tries, weight};
use crate::scenario::RuleSet;

#[derive(Serialize, Deserialize)]
pub struct Rules {
    pub generation: Generation,
    pub age: Age,
    pub cryptosleep: Cryptosleep,
    pub needs: Needs,
    pub xenotype: Xenotype,
    pub backstory: Backstory,
    pub traits: Traits,
    pub skills: Skills,
    pub passion: Passion,
    pub health: HealthRules,
    pub weapon: WeaponRules,
    pub price: PriceRules,
}

#[derive(Serialize, Deserialize)]
pub struct Generation {
    #[serde(deserialize_with = "chance")]
    pub female_chance: f64,
    #[serde(deserialize_with = "tries")]
    pub attempts: u32,
    /// The attempts on which a scenario may refuse a pawn.
    #[serde(deserialize_with = "span")]
    pub scenario_attempts: u32,
    /// Pawns that the start screen tries before it keeps one that fails the team test.
    #[serde(deserialize_with = "tries")]
    pub team_tries: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Age {
    #[serde(deserialize_with = "tries")]
    pub tries: u32,
    /// The curve of ages, in lifetimes, for races with no curve of their own.
    pub default_curve: Curve,
    #[serde(deserialize_with = "span")]
    pub oldest_mechanoid: f64,
    /// The draft: a request for an adult means the last life stage, so 18 and not 13.
    pub adult_is_last_life_stage: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Cryptosleep {
    /// The weights of a short sleep, a long one, and one that may go back to `earliest_birth`.
    pub band_weights: [Weight; 3],
    /// The years at which the second and the third band start.
    pub band_starts: [u16; 2],
    #[serde(deserialize_with = "span")]
    pub earliest_birth: i32,
    /// The draft: the years are the chronological age, and are not added to the biological one.
    pub replaces_age: bool,
}

/// Each is a least and a greatest share of the full bar.
#[derive(Serialize, Deserialize)]
pub struct Needs {
    pub food: [Share; 2],
    pub animal_food: [Share; 2],
    pub rest: [Share; 2],
    pub recreation: [Share; 2],
    pub outdoors: [Share; 2],
    pub others: [Share; 2],
    /// A newborn omnivore's food. It scales with the level at which a race wants to eat.
    pub newborn_food: Share,
    /// That level for herbivores and for egg eaters, over an omnivore's.
    pub herbivore_appetite: Weight,
    pub ovivore_appetite: Weight,
    pub newborn_rest: Share,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Share(#[serde(deserialize_with = "chance")] pub f64);

#[derive(Serialize, Deserialize)]
pub struct Xenotype {
    #[serde(deserialize_with = "weight")]
    pub custom_weight: f64,
    /// The draft: only a request for a custom xenotype rolls the force-Baseliner chance.
    pub baseliner_chance_needs_custom: bool,
    /// The draft: a forced Baseliner with no faction stays one.
    pub forced_skips_second_roll: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Backstory {
    #[serde(deserialize_with = "span")]
    pub adulthood_from_age: i32,
    #[serde(deserialize_with = "chance")]
    pub fixed_pair_chance: f64,
    #[serde(deserialize_with = "chance")]
    pub rare_pair_redraw_chance: f64,
    /// How many are drawn before the weighted pick among them.
    #[serde(deserialize_with = "tries")]
    pub draws: u32,
    /// What each disabled work tag multiplies a backstory's weight by.
    pub weights: IndexMap<String, Share>,
}

#[derive(Serialize, Deserialize)]
pub struct Traits {
    #[serde(deserialize_with = "span")]
    pub least: i32,
    #[serde(deserialize_with = "span")]
    pub most: i32,
    /// One trait at most is rolled for each of these that the pawn has reached.
    pub birthdays: Vec<u16>,
    #[serde(deserialize_with = "tries")]
    pub tries: u32,
    /// This age holds with Biotech. Without it the roll is made at any age.
    #[serde(deserialize_with = "span")]
    pub sexuality_from_age: i32,
    #[serde(deserialize_with = "chance")]
    pub base_break_threshold: f64,
    #[serde(deserialize_with = "chance")]
    pub least_break_threshold: f64,
    #[serde(deserialize_with = "chance")]
    pub most_break_threshold: f64,
    /// Unverified in play: by the source, only forced traits move the threshold that is tested.
    pub break_threshold_is_cached: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Skills {
    pub base_curve: Curve,
    #[serde(deserialize_with = "span")]
    pub most_flat_roll: i32,
    /// A backstory's gain is multiplied by a draw from 1 to this.
    #[serde(deserialize_with = "positive")]
    pub most_gain_factor: f64,
    pub age_ceiling: Curve,
    pub youth_factor: Curve,
    pub final_curve: Curve,
    /// The draft: skills that backstories usually define take the curve, and Animals the flat roll.
    pub base_rolls_are_swapped: bool,
    /// The draft: the flat roll is not a whole number.
    pub flat_roll_is_continuous: bool,
    /// The draft: one draw between 1 and the product of the two age curves.
    pub age_factors_are_combined: bool,
    /// The draft: aptitudes and extra levels go into every stored level.
    pub aptitudes_are_stored: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Passion {
    #[serde(deserialize_with = "span")]
    pub mean_points: f64,
    /// The points lie within this many standard deviations, each of one point.
    #[serde(deserialize_with = "span")]
    pub most_deviation: f64,
    #[serde(deserialize_with = "positive")]
    pub major_cost: f64,
    #[serde(deserialize_with = "positive")]
    pub minor_cost: f64,
    #[serde(deserialize_with = "span")]
    pub ranked_from_age: i32,
    /// A younger pawn gets up to `most_upgrades` for each of these that it has reached.
    pub upgrade_birthdays: Vec<u16>,
    #[serde(deserialize_with = "span")]
    pub most_upgrades: i32,
    /// The draft: buying goes on while any points are left.
    pub overspends: bool,
    /// The draft: a skill whose passion was forced is not served again.
    pub forced_are_kept: bool,
    /// The draft: children are served by rank too, after their upgrades.
    pub children_are_ranked: bool,
}

impl Rules {
    pub fn preset(set: RuleSet) -> Self {
        let draft = set == RuleSet::DOCUMENTED;
        let need = |low, high| if draft { [Share(0.5); 2] } else { [Share(low), Share(high)] };
        let tag_weights = [
            ("ManualDumb", 0.5),
            ("Violent", 0.6),
            ("Social", 0.7),
            ("Intellectual", 0.4),
            ("Firefighting", 0.8),
        ];
        let is_unweighted = |tag: &&str| tag_weights.iter().all(|(weighted, _)| weighted != tag);
        Self {
            generation: Generation {
                female_chance: 0.5,
                attempts: 120,
                scenario_attempts: 70,
                team_tries: 21,
            },
            age: Age {
                tries: 300,
                default_curve: Curve::fixed(&[
                    (0.05, 0.0),
                    (0.1, 100.0),
                    (0.675, 100.0),
                    (0.75, 30.0),
                    (0.875, 18.0),
                    (1.0, 10.0),
                    (1.125, 3.0),
                    (1.25, 0.0),
                ]),
                oldest_mechanoid: 2500.0,
                adult_is_last_life_stage: draft,
            },
            cryptosleep: Cryptosleep {
                band_weights: [0.70, 0.25, 0.05].map(Weight),
                band_starts: [100, 1000],
                earliest_birth: 2027,
                replaces_age: draft,
            },
            needs: Needs {
                food: need(0.8, 0.8),
                animal_food: need(0.5, 0.9),
                rest: need(0.9, 1.0),
                recreation: need(0.5, 0.6),
                outdoors: need(1.0, 1.0),
                others: need(0.5, 0.5),
                newborn_food: Share(if draft { 0.1875 } else { 0.18 }),
                herbivore_appetite: Weight(1.5),
                ovivore_appetite: Weight(0.4 / 0.3),
                newborn_rest: Share(0.21),
            },
            xenotype: Xenotype {
                custom_weight: 2.0,
                baseliner_chance_needs_custom: draft,
                forced_skips_second_roll: draft,
            },
            backstory: Backstory {
                adulthood_from_age: 20,
                fixed_pair_chance: 0.25,
                rare_pair_redraw_chance: 0.5,
                draws: 20,
                weights: tag_weights
                    .into_iter()
                    .chain(WorkTags::NAMES.into_iter().filter(is_unweighted).map(|tag| (tag, 1.0)))
                    .map(|(tag, weight)| (tag.to_owned(), Share(weight)))
                    .collect(),
            },
            traits: Traits {
                least: 1,
                most: 3,
                birthdays: vec![7, 10, 13],
                tries: 500,
                sexuality_from_age: 13,
                base_break_threshold: 0.35,
                least_break_threshold: 0.01,
                most_break_threshold: 0.5,
                break_threshold_is_cached: true,
            },
            skills: Skills {
                base_curve: Curve::fixed(&[
                    (0.0, 0.0),
                    (0.5, 150.0),
                    (4.0, 150.0),
                    (5.0, 25.0),
                    (10.0, 5.0),
                    (15.0, 0.0),
                ]),
                most_flat_roll: 4,
                most_gain_factor: 1.4,
                age_ceiling: Curve::fixed(&[(0.0, 0.0), (10.0, 0.7), (35.0, 1.0), (60.0, 1.6)]),
                youth_factor: Curve::fixed(&[(3.0, 0.2), (18.0, 1.0)]),
                final_curve: Curve::fixed(&[(0.0, 0.0), (10.0, 10.0), (20.0, 16.0), (27.0, 20.0)]),
                base_rolls_are_swapped: draft,
                flat_roll_is_continuous: draft,
                age_factors_are_combined: draft,
                aptitudes_are_stored: draft,
            },
            passion: Passion {
                mean_points: 5.0,
                most_deviation: 4.0,
                major_cost: 1.5,
                minor_cost: 1.0,
                ranked_from_age: 13,
                upgrade_birthdays: vec![7, 10],
                most_upgrades: 3,
                overspends: draft,
                forced_are_kept: draft,
                children_are_ranked: draft,
            },
            health: HealthRules::of_game(),
            weapon: WeaponRules::GAME,
            price: PriceRules::GAME,
        }
    }
}

/// How many of `birthdays` a pawn of this whole age has reached.
pub fn reached(birthdays: &[u16], age: usize) -> usize {
    birthdays.iter().filter(|&&birthday| usize::from(birthday) <= age).count()
}
