//! Things: races, weapons, stuffs, implants and drugs, with all that their prices come from.

use serde::{Deserialize, Serialize};

use super::{Gender, Stage, TechLevel, is_unset, records};
use crate::base::curve::Curve;
use crate::games::rimworld::alien::AlienRace;
use crate::games::rimworld::forms::{Addend, DefNames, Keyed, is_class};
use crate::model::figure::{addend, positive, weight};

/// Stats by name. One that is `None` is not in the files, and is only there for `[set]` to name.
pub type StatList = Keyed<Option<Addend>>;
/// Things by name, each with a count. A blank count is 1.
pub type Counts = Keyed<Option<Addend>>;

records! {
    Thing {
        label: String,
        race: Option<Race>,
        #[serde(skip_serializing_if = "is_unset")]
        alien_race: Option<AlienRace>,
        /// The surgeries of a race, beside those that name it.
        recipes: DefNames,
        stat_bases: StatList,
        cost_list: Counts,
        #[serde(deserialize_with = "addend")]
        cost_stuff_count: f64,
        stuff_categories: DefNames,
        stuff_props: Option<Stuff>,
        small_volume: bool,
        recipe_maker: Option<RecipeMaker>,
        equipment_type: String,
        weapon_tags: Vec<String>,
        weapon_classes: DefNames,
        #[serde(deserialize_with = "weight")]
        generate_commonality: f64 = 1.0,
        #[serde(deserialize_with = "weight")]
        generate_allow_chance: f64 = 1.0,
        verbs: Vec<Verb>,
        tools: Vec<Tool>,
        comps: Vec<Comp>,
        is_tech_hediff: bool,
        tech_hediffs_tags: Vec<String>,
        violent_tech_hediff: bool,
        tech_level: TechLevel = TechLevel::Undefined,
        ingestible: Option<Ingestible>,
    }

    Race {
        intelligence: String,
        flesh_type: String,
        food_type: Vec<String>,
        always_violent: bool,
        has_genders: bool = true,
        force_gender: Option<Gender>,
        #[serde(deserialize_with = "weight")]
        life_expectancy: f64 = 10.0,
        age_generation_curve: Option<Curve>,
        life_stage_ages: Vec<StageAge>,
        life_stage_work_settings: Keyed<i32>,
        body: String,
        #[serde(deserialize_with = "positive")]
        base_health_scale: f64 = 1.0,
        hediff_giver_sets: DefNames,
    }

    StageAge {
        def: String,
        #[serde(deserialize_with = "weight")]
        min_age: f64,
    }

    LifeStage {
        developmental_stage: Stage = Stage::Adult,
        #[serde(deserialize_with = "positive")]
        health_scale_factor: f64 = 1.0,
    }

    Stuff {
        categories: DefNames,
        #[serde(deserialize_with = "weight")]
        commonality: f64 = 1.0,
        allowed_in_stuff_generation: bool = true,
        stat_factors: StatList,
        stat_offsets: StatList,
    }

    /// It only matters whether a thing has one.
    RecipeMaker {}

    Verb {
        verb_class: String,
        melee_damage_def: String,
    }

    Tool {
        capacities: DefNames,
        power: f64,
    }

    Comp {
        #[serde(rename = "Class")]
        class: String,
        comp_class: String,
        chemical: String,
        hediff_def: String,
        body_part: String,
    }

    Ingestible {
        outcome_doers: Vec<Outcome>,
    }

    Outcome {
        hediff_def: String,
        /// A value that is not above 0 means the hediff's own.
        severity: f64 = -1.0,
        do_to_generated_pawn_if_addicted: bool,
    }

    Maneuver {
        required_capacity: String,
        verb: Verb,
    }

    Damage {
        armor_category: String,
    }

    ArmorCategory {
        mult_stat: String,
    }

    Recipe {
        worker_class: String,
        recipe_users: DefNames,
        ingredients: Vec<Ingredient>,
        products: Counts,
        /// A negative value means the product's `WorkToMake`.
        #[serde(deserialize_with = "addend")]
        work_amount: f64 = -1.0,
        adds_hediff: String,
        applied_on_fixed_body_parts: DefNames,
        applied_on_fixed_body_part_groups: DefNames,
        incompatible_with_hediff_tags: Vec<String>,
    }

    Ingredient {
        filter: ThingFilter,
        #[serde(deserialize_with = "addend")]
        count: f64 = 1.0,
    }

    ThingFilter {
        thing_defs: DefNames,
        categories: Vec<String>,
    }
}

impl StatList {
    /// Of two entries for one stat, the first counts.
    pub fn stat(&self, name: &str) -> Option<f64> {
        self.all_for(name).flatten().next().map(|value| value.0)
    }

    pub fn counts(&self) -> impl Iterator<Item = (&str, f64)> {
        self.iter().map(|(name, count)| (name, count.map_or(1.0, |count| count.0)))
    }
}

impl Race {
    pub fn is_humanlike(&self) -> bool {
        self.intelligence.eq_ignore_ascii_case("Humanlike")
    }
}

impl Thing {
    pub fn is_weapon(&self) -> bool {
        self.equipment_type == "Primary" && !self.weapon_tags.is_empty()
    }

    pub fn has_any_tag(&self, tags: &[String]) -> bool {
        self.is_weapon() && self.weapon_tags.iter().any(|tag| tags.contains(tag))
    }

    pub fn can_be_made_of(&self, stuff: &Self) -> bool {
        let mut categories = stuff.stuff_props.iter().flat_map(|own| own.categories.iter());
        categories.any(|category| self.stuff_categories.contains(category))
    }

    /// The chemical of a drug.
    pub fn chemical(&self) -> Option<&str> {
        self.comps.iter().find(|comp| comp.is_drug()).map(|comp| comp.chemical.as_str())
    }
}

impl Comp {
    pub fn is_quality(&self) -> bool {
        is_class(&self.comp_class, "CompQuality")
    }

    pub fn is_biocodable(&self) -> bool {
        is_class(&self.class, "CompProperties_Biocodable")
    }

    pub fn is_drug(&self) -> bool {
        is_class(&self.class, "CompProperties_Drug") && !self.chemical.is_empty()
    }

    pub fn installs_implant(&self) -> bool {
        is_class(&self.class, "CompProperties_UseEffectInstallImplant")
    }
}

impl Recipe {
    pub fn takes(&self, thing: &str) -> bool {
        self.ingredients.iter().any(|own| own.filter.thing_defs.iter().any(|name| name == thing))
    }

    /// Whether this thing is all that it makes.
    pub fn makes(&self, thing: &str) -> bool {
        matches!(&self.products.0[..], [(only, _)] if only == thing)
    }

    /// The ingredients that leave no choice, each with its count.
    pub fn fixed_ingredients(&self) -> impl Iterator<Item = (&str, f64)> {
        self.ingredients.iter().filter_map(|own| match &own.filter.thing_defs[..] {
            [only] if own.filter.categories.is_empty() => Some((only.as_str(), own.count)),
            _ => None,
        })
    }
}
