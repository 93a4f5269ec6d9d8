//! What makes a pawn's character: skills, work, traits, backstories and genes.

use serde::{Deserialize, Serialize};

use super::{CapacityModifier, PassionChange, Slot, is_unset, records};
use crate::games::rimworld::alien::Chance;
use crate::games::rimworld::forms::{DefNames, Keyed, Levels, Range, TraitList, Weight, WorkTags};
use crate::model::figure::{amount, span, weight};

records! {
    Skill {
        skill_label: String,
        usually_defined_in_backstories: bool = true,
        disabling_work_tags: WorkTags,
        never_disabled_based_on_work_types: bool,
    }

    WorkType {
        label_short: String,
        work_tags: WorkTags,
        relevant_skills: DefNames,
        require_capable_colonist: bool,
    }

    Trait {
        #[serde(deserialize_with = "weight")]
        commonality: f64 = 1.0,
        /// A negative value means the same as `commonality`.
        #[serde(deserialize_with = "amount")]
        commonality_female: f64 = -1.0,
        degree_datas: Vec<Degree>,
        conflicting_traits: DefNames,
        exclusion_tags: Vec<String>,
        forced_passions: DefNames,
        conflicting_passions: DefNames,
        required_work_tags: WorkTags,
        required_work_types: DefNames,
        disabled_work_tags: WorkTags,
        disabled_work_types: DefNames,
        allow_on_hostile_spawn: bool = true,
        can_be_suppressed: bool = true,
    }

    Degree {
        degree: i32,
        label: String,
        #[serde(deserialize_with = "weight")]
        commonality: f64 = 1.0,
        skill_gains: Keyed<Levels>,
        aptitudes: Keyed<Levels>,
        stat_offsets: Stats,
        stat_factors: Stats,
    }

    /// The stats of traits and genes that generation reads.
    Stats {
        #[serde(rename = "MentalBreakThreshold")]
        mental_break_threshold: Option<f64>,
        #[serde(rename = "PainShockThreshold")]
        pain_shock_threshold: Option<f64>,
        #[serde(rename = "Fertility")]
        fertility: Option<f64>,
        #[serde(rename = "CancerRate")]
        cancer_rate: Option<f64>,
    }

    Backstory {
        title: String,
        slot: Slot = Slot::Childhood,
        spawn_categories: Vec<String>,
        shuffleable: bool = true,
        requires_spawn_category: bool,
        skill_gains: Keyed<Levels>,
        work_disables: WorkTags,
        required_work_tags: WorkTags,
        forced_traits: TraitList,
        disallowed_traits: TraitList,
        /// Whether it is an `AlienBackstoryDef`, which alone has the fields below.
        #[serde(skip_serializing_if = "is_unset")]
        is_alien: bool,
        #[serde(skip_serializing_if = "is_unset")]
        male_commonality: Option<f64>,
        #[serde(skip_serializing_if = "is_unset")]
        female_commonality: Option<f64>,
        #[serde(skip_serializing_if = "is_unset")]
        bio_age_range: Option<Range>,
        #[serde(skip_serializing_if = "is_unset")]
        chrono_age_range: Option<Range>,
        #[serde(skip_serializing_if = "is_unset")]
        linked_backstory: Option<String>,
        #[serde(skip_serializing_if = "is_unset")]
        forced_traits_chance: Vec<Chance>,
        #[serde(skip_serializing_if = "is_unset")]
        disallowed_traits_chance: Vec<Chance>,
        #[serde(skip_serializing_if = "is_unset")]
        work_allows: Option<WorkTags>,
        #[serde(skip_serializing_if = "is_unset")]
        passions: Keyed<i32>,
    }

    Xenotype {
        label: String,
        genes: DefNames,
        #[serde(deserialize_with = "weight")]
        factionless_generation_weight: f64 = 1.0,
        inheritable: bool,
        can_generate_as_combatant: bool = true,
        double_xenotype_chances: Keyed<Weight>,
        #[serde(deserialize_with = "weight")]
        combat_power_factor: f64 = 1.0,
        forbidden_weapon_classes: DefNames,
        #[serde(deserialize_with = "weight")]
        generate_with_xenogerm_replicating_hediff_chance: f64,
    }

    Gene {
        label: String,
        aptitudes: Keyed<Levels>,
        passion_mod: Option<PassionMod>,
        forced_traits: TraitList,
        suppressed_traits: TraitList,
        disabled_work_tags: WorkTags,
        #[serde(deserialize_with = "span")]
        min_age_active: f64,
        exclusion_tags: Vec<String>,
        display_category: String,
        display_order_in_category: f64,
        random_chosen: bool,
        stat_offsets: Stats,
        stat_factors: Stats,
        cap_mods: Vec<CapacityModifier>,
        #[serde(deserialize_with = "amount")]
        pain_offset: f64,
        #[serde(deserialize_with = "weight")]
        pain_factor: f64 = 1.0,
        hediff_givers_cannot_give: DefNames,
        chemical: Option<String>,
        #[serde(deserialize_with = "weight")]
        addiction_chance_factor: f64 = 1.0,
    }

    GeneCategory {
        display_priority_in_xenotype: f64,
    }

    PassionMod {
        skill: String,
        mod_type: PassionChange = PassionChange::None,
    }

    GeneTemplate {
        /// It has `{0}` for the skill or the chemical.
        label: String,
        gene_template_type: String,
        #[serde(deserialize_with = "amount")]
        aptitude_offset: i32,
        passion_mod_type: PassionChange = PassionChange::None,
        exclusion_tag_prefix: String,
        display_category: String,
        display_order_offset: i32,
        #[serde(deserialize_with = "weight")]
        addiction_chance_factor: f64 = 1.0,
        #[serde(deserialize_with = "span")]
        min_age_active: f64,
    }
}

impl Gene {
    pub fn bears_on_health(&self) -> bool {
        (self.pain_offset, self.pain_factor) != (0.0, 1.0)
            || !self.cap_mods.is_empty()
            || !self.hediff_givers_cannot_give.is_empty()
            || self.chemical.is_some()
            || [&self.stat_offsets, &self.stat_factors] != [&Stats::default(); 2]
    }
}

impl Backstory {
    /// The work that it disables. A list of allowed work takes the place of `workDisables`.
    pub fn disables(&self) -> WorkTags {
        let allowed = self.work_allows.filter(|allowed| !allowed.meets(WorkTags::ALL_WORK));
        allowed.map_or(self.work_disables, WorkTags::others)
    }
}
