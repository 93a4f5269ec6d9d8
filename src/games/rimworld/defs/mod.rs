//! The fields of RimWorld's defs that pawn generation reads, under the game's names.

mod character;
mod health;
mod kinds;
mod things;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

pub use character::*;
pub use health::*;
pub use kinds::*;
pub use things::*;

use super::alien::PawnBio;
use super::prices::STATS;
use crate::model::catalogue::{Figures, Layout};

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
    /// Of this table and those from `BodyDef` on, only what a pawn can have or needs is kept.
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
    #[serde(rename = "BodyDef")]
    pub bodies: IndexMap<String, BodyPlan>,
    #[serde(rename = "BodyPartDef")]
    pub body_parts: IndexMap<String, BodyPart>,
    #[serde(rename = "HediffDef")]
    pub hediffs: IndexMap<String, Hediff>,
    #[serde(rename = "HediffGiverSetDef")]
    pub giver_sets: IndexMap<String, GiverSet>,
    #[serde(rename = "ChemicalDef")]
    pub chemicals: IndexMap<String, Chemical>,
    #[serde(rename = "RecipeDef")]
    pub recipes: IndexMap<String, Recipe>,
    #[serde(rename = "StatDef")]
    pub stats: IndexMap<String, Stat>,
    #[serde(rename = "ScenarioDef")]
    pub scenarios: IndexMap<String, GameScenario>,
    #[serde(rename = "ManeuverDef")]
    pub maneuvers: IndexMap<String, Maneuver>,
    #[serde(rename = "DamageDef")]
    pub damages: IndexMap<String, Damage>,
    #[serde(rename = "DamageArmorCategoryDef")]
    pub armor_categories: IndexMap<String, ArmorCategory>,
}

impl Defs {
    pub fn race(&self, name: &str) -> Option<&Race> {
        self.things.get(name)?.race.as_ref()
    }

    pub fn is_humanlike(&self, kind: &Kind) -> bool {
        self.race(&kind.race).is_some_and(Race::is_humanlike)
    }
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
            ("costList", "ThingDef"),
            ("options", "PawnKindDef"),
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

    fn spell_out(&mut self) {
        for thing in self.things.values_mut().filter(|thing| thing.race.is_none()) {
            let of_stuff = thing.stuff_props.iter_mut();
            let of_stuff = of_stuff.flat_map(|own| [&mut own.stat_factors, &mut own.stat_offsets]);
            for list in of_stuff.chain([&mut thing.stat_bases]) {
                for stat in STATS {
                    if list.all_for(stat).next().is_none() {
                        list.0.push((stat.to_owned(), None));
                    }
                }
            }
        }
    }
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
pub enum Quality {
    Awful,
    Poor,
    Normal,
    Good,
    Excellent,
    Masterwork,
    Legendary,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub enum TechLevel {
    Undefined,
    Animal,
    Neolithic,
    Medieval,
    Industrial,
    Spacer,
    Ultra,
    Archotech,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PassionChange {
    None,
    AddOneLevel,
    DropAll,
}
