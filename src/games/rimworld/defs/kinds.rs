//! Kinds of pawn, and the factions that they come with.

use serde::{Deserialize, Serialize};

use super::{Gender, Quality, Stage, TechLevel, is_unset, records};
use crate::base::curve::Curve;
use crate::games::rimworld::alien::AlienInfo;
use crate::games::rimworld::forms::{
    Addend, DefNames, Keyed, Range, TraitList, Weight, WholeRange, WorkTags, whole,
};
use crate::model::figure::{addend, amount, span, weight};

records! {
    Kind {
        label: String,
        race: String,
        default_faction_def: Option<String>,
        /// The older name of `defaultFactionDef`, which the game still takes.
        default_faction_type: Option<String>,
        #[serde(deserialize_with = "whole")]
        min_generation_age: i32,
        #[serde(deserialize_with = "whole")]
        max_generation_age: i32 = 999_999,
        pawn_group_development_stage: Option<Stage>,
        fixed_gender: Option<Gender>,
        chronological_age_range: Option<Range>,
        #[serde(deserialize_with = "weight")]
        backstory_cryptosleep_commonality: f64,
        backstory_filters: Vec<Filter>,
        backstory_filters_override: Vec<Filter>,
        backstory_categories: Vec<String>,
        fixed_child_backstories: DefNames,
        fixed_adult_backstories: DefNames,
        forced_traits: TraitList,
        disallowed_traits: DefNames,
        disallowed_traits_with_degree: TraitList,
        skills: Vec<SkillRange>,
        #[serde(deserialize_with = "amount")]
        extra_skill_levels: i32,
        min_total_skill_levels: i32,
        min_best_skill_level: i32,
        required_work_tags: WorkTags,
        disabled_work_tags: WorkTags,
        xenotype_set: XenotypeSet,
        use_faction_xenotypes: bool = true,
        faction_leader: bool,
        mutant: Option<String>,
        #[serde(deserialize_with = "addend")]
        combat_power: f64 = -1.0,
        max_per_group: Option<i32>,
        is_fighter: bool = true,
        weapon_tags: Vec<String>,
        weapon_money: Range = Range::ZERO,
        weapon_stuff_override: Option<String>,
        item_quality: Quality = Quality::Normal,
        force_normal_gear_quality: bool,
        force_weapon_quality: Option<Quality>,
        min_apparel_quality: Quality = Quality::Awful,
        max_apparel_quality: Quality = Quality::Excellent,
        #[serde(deserialize_with = "weight")]
        biocode_weapon_chance: f64,
        allow_old_age_injuries: bool = true,
        ignores_pain_shock: bool,
        tech_hediffs_tags: Vec<String>,
        tech_hediffs_disallow_tags: Vec<String>,
        tech_hediffs_required: DefNames,
        tech_hediffs_money: Range = Range::ZERO,
        #[serde(deserialize_with = "weight")]
        tech_hediffs_chance: f64,
        #[serde(deserialize_with = "span")]
        tech_hediffs_max_amount: i32 = 1,
        #[serde(deserialize_with = "weight")]
        chemical_addiction_chance: f64,
        forced_addictions: DefNames,
        #[serde(deserialize_with = "weight")]
        human_pregnancy_chance: f64 = 0.03,
        missing_parts: Vec<MissingPart>,
        starting_hediffs: Vec<StartingHediff>,
        #[serde(skip_serializing_if = "is_unset")]
        alien_info: Option<AlienInfo>,
    }

    MissingPart {
        body_part: String,
        #[serde(deserialize_with = "weight")]
        chance: f64 = 1.0,
    }

    StartingHediff {
        def: String,
        #[serde(deserialize_with = "weight")]
        chance: f64 = 1.0,
        severity: Option<f64>,
    }

    SkillRange {
        skill: String,
        range: WholeRange = WholeRange::ONE,
    }

    Faction {
        label: String,
        is_player: bool,
        humanlike_faction: bool = true,
        hidden: bool,
        required_count_at_game_start: i32,
        replaces_faction: Option<String>,
        permanent_enemy: bool,
        natural_enemy: bool,
        basic_member_kind: Option<String>,
        backstory_filters: Vec<Filter>,
        backstory_categories: Vec<String>,
        xenotype_set: XenotypeSet,
        tech_level: TechLevel = TechLevel::Undefined,
        pawn_group_makers: Vec<GroupMaker>,
        max_pawn_cost_per_total_points_curve: Option<Curve>,
    }

    GroupMaker {
        kind_def: String,
        #[serde(deserialize_with = "weight")]
        commonality: f64 = 100.0,
        max_total_points: f64 = 9_999_999.0,
        disallowed_strategies: DefNames,
        options: Keyed<Weight>,
    }

    Filter {
        categories: Vec<String>,
        exclude: Vec<String>,
        categories_childhood: Vec<String>,
        exclude_childhood: Vec<String>,
        categories_adulthood: Vec<String>,
        exclude_adulthood: Vec<String>,
        #[serde(deserialize_with = "weight")]
        commonality: f64 = 1.0,
    }

    XenotypeSet {
        xenotype_chances: Keyed<Addend>,
    }
}

impl Kind {
    /// The table and name of each def that it names for its health or its weapon.
    pub fn equipment_names(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let things = self.tech_hediffs_required.iter().chain(&self.weapon_stuff_override);
        (self.starting_hediffs.iter().map(|own| ("HediffDef", &own.def)))
            .chain(things.map(|own| ("ThingDef", own)))
            .chain(self.forced_addictions.iter().map(|own| ("ChemicalDef", own)))
            .chain(self.missing_parts.iter().map(|own| ("BodyPartDef", &own.body_part)))
            .map(|(table, name)| (table, name.as_str()))
    }

    /// The fields whose range of money has its greater end first.
    pub fn reversed_budgets(&self) -> impl Iterator<Item = &'static str> {
        let all =
            [("weaponMoney", self.weapon_money), ("techHediffsMoney", self.tech_hediffs_money)];
        all.into_iter().filter(|(_, range)| range.is_reversed()).map(|(field, _)| field)
    }
}

/// The kind of group that raids.
pub const COMBAT: &str = "Combat";

impl GroupMaker {
    pub fn is_for_combat(&self) -> bool {
        self.kind_def == COMBAT
    }
}

impl Faction {
    pub fn can_raid(&self) -> bool {
        self.pawn_group_makers.iter().any(GroupMaker::is_for_combat)
    }
}
