//! The fields of RimWorld's defs that pawn generation reads, under the game's names.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::alien::{AlienInfo, AlienRace, Chance, PawnBio};
use super::forms::{
    Addend, DefNames, Keyed, Levels, Range, TraitList, Weight, WholeRange, WorkTags, whole,
};
use crate::base::curve::Curve;
use crate::model::catalogue::{Figures, Layout};
use crate::model::figure::{amount, span, weight};

/// The defs that the models read. Each table keeps the game's order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Defs {
    #[serde(rename = "SkillDef")]
    pub skills: IndexMap<String, Skill>,
    #[serde(rename = "WorkTypeDef")]
    pub work_types: IndexMap<String, WorkType>,
    #[serde(rename = "TraitDef")]
    pub traits: IndexMap<String, Trait>,
    #[serde(rename = "BackstoryDef")]
    pub backstories: IndexMap<String, Backstory>,
    #[serde(rename = "LifeStageDef")]
    pub life_stages: IndexMap<String, LifeStage>,
    /// Only the things that are a race are kept.
    #[serde(rename = "ThingDef")]
    pub things: IndexMap<String, Thing>,
    #[serde(rename = "PawnKindDef")]
    pub kinds: IndexMap<String, Kind>,
    #[serde(rename = "FactionDef")]
    pub factions: IndexMap<String, Faction>,
    #[serde(rename = "XenotypeDef")]
    pub xenotypes: IndexMap<String, Xenotype>,
    #[serde(rename = "GeneDef")]
    pub genes: IndexMap<String, Gene>,
    #[serde(rename = "GeneTemplateDef")]
    pub gene_templates: IndexMap<String, GeneTemplate>,
    #[serde(rename = "GeneCategoryDef")]
    pub gene_categories: IndexMap<String, GeneCategory>,
    /// The fixed characters that Humanoid Alien Races lets a mod add.
    #[serde(rename = "PawnBioDef", skip_serializing_if = "IndexMap::is_empty")]
    pub pawn_bios: IndexMap<String, PawnBio>,
}

impl Figures for Defs {
    const LAYOUT: Layout = Layout {
        keyed_lists: &[
            ("skillGains", "SkillDef"),
            ("aptitudes", "SkillDef"),
            ("lifeStageWorkSettings", "WorkTypeDef"),
            ("forcedTraits", "TraitDef"),
            ("disallowedTraitsWithDegree", "TraitDef"),
            ("disallowedTraits", "TraitDef"),
            ("suppressedTraits", "TraitDef"),
            ("xenotypeChances", "XenotypeDef"),
            ("doubleXenotypeChances", "XenotypeDef"),
        ],
        codes: &[
            "degree",
            "forcedTraits",
            "disallowedTraits",
            "disallowedTraitsWithDegree",
            "suppressedTraits",
        ],
        is_prominent: |figure| match figure.in_files() {
            Some(("TraitDef", _, [field])) => field == "commonality",
            _ => false,
        },
        ..Layout::PLAIN
    };
}

/// Declares records whose fields are the game's in snake case, each with the game's default.
macro_rules! records {
    ($($(#[$doc:meta])* $name:ident {
        $($(#[$attribute:meta])* $field:ident: $ty:ty $(= $default:expr)?,)*
    })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name {
            $($(#[$attribute])* pub $field: $ty,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: records!(@default $($default)?),)* }
            }
        }
    )*};
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
}
pub(super) use records;

fn is_unset<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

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

    /// The one stat that generation reads.
    Stats {
        #[serde(rename = "MentalBreakThreshold")]
        mental_break_threshold: Option<f64>,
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

    LifeStage {
        developmental_stage: Stage = Stage::Adult,
    }

    Thing {
        race: Race,
        #[serde(skip_serializing_if = "is_unset")]
        alien_race: Option<AlienRace>,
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
    }

    StageAge {
        def: String,
        #[serde(deserialize_with = "weight")]
        min_age: f64,
    }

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
        #[serde(skip_serializing_if = "is_unset")]
        alien_info: Option<AlienInfo>,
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

    Xenotype {
        label: String,
        genes: DefNames,
        #[serde(deserialize_with = "weight")]
        factionless_generation_weight: f64 = 1.0,
        inheritable: bool,
        can_generate_as_combatant: bool = true,
        double_xenotype_chances: Keyed<Weight>,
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
    }

    GeneCategory {
        display_priority_in_xenotype: f64,
    }

    PassionMod {
        skill: String,
        mod_type: PassionChange = PassionChange::None,
    }

    GeneTemplate {
        /// It has `{0}` for the skill.
        label: String,
        gene_template_type: String,
        #[serde(deserialize_with = "amount")]
        aptitude_offset: i32,
        passion_mod_type: PassionChange = PassionChange::None,
        exclusion_tag_prefix: String,
        display_category: String,
        display_order_offset: i32,
        #[serde(deserialize_with = "span")]
        min_age_active: f64,
    }
}

impl Backstory {
    /// The work that it disables. A list of allowed work takes the place of `workDisables`.
    pub fn disables(&self) -> WorkTags {
        let allowed = self.work_allows.filter(|allowed| !allowed.meets(WorkTags::ALL_WORK));
        allowed.map_or(self.work_disables, WorkTags::others)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Slot {
    Childhood,
    Adulthood,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Stage {
    Newborn,
    Baby,
    Child,
    Adult,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Gender {
    Male,
    Female,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PassionChange {
    None,
    AddOneLevel,
    DropAll,
}
