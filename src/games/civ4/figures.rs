//! The figures that Civ4's XML holds, under the names that it gives them.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::labels::label;
use crate::base::error::{Error, Result};
use crate::base::names::Names;
use crate::base::source::Text;
use crate::model::builtin;
use crate::model::catalogue::{Figure, Figures, Layout};
use crate::model::figure::{amount, span};

/// The figures of the unmodded game.
pub static BUILT_IN: LazyLock<Civ4> =
    LazyLock::new(|| builtin::read(include_str!("figures.txt"), &[]));

/// The records that the models read. Each map keeps the order of its file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Civ4 {
    #[serde(rename = "Define")]
    pub defines: IndexMap<String, i32>,
    #[serde(rename = "GoodyInfo")]
    pub goodies: IndexMap<String, Goody>,
    #[serde(rename = "HandicapInfo")]
    pub handicaps: IndexMap<String, Handicap>,
    #[serde(rename = "GameSpeedInfo")]
    pub speeds: IndexMap<String, Speed>,
    #[serde(rename = "TechInfo")]
    pub techs: IndexMap<String, Tech>,
    #[serde(rename = "UnitClassInfo")]
    pub unit_classes: IndexMap<String, UnitClass>,
    #[serde(rename = "UnitInfo")]
    pub units: IndexMap<String, Unit>,
    #[serde(rename = "WorldInfo")]
    pub worlds: IndexMap<String, Scale>,
    #[serde(rename = "EraInfo")]
    pub eras: IndexMap<String, Scale>,
}

pub const ATTEMPTS: &str = "NUM_DO_GOODY_ATTEMPTS";
pub const HIT_POINTS: &str = "MAX_HIT_POINTS";
pub const VERSION: &str = "CIV4_VERSION";
pub const BASE_RESEARCH: &str = "BASE_RESEARCH_RATE";
pub const KNOWN_BONUS: &str = "TECH_COST_TOTAL_KNOWN_TEAM_MODIFIER";
pub const PREREQUISITE_BONUS: &str = "TECH_COST_KNOWN_PREREQ_MODIFIER";
pub const TEAM_COST: &str = "TECH_COST_EXTRA_TEAM_MEMBER_MODIFIER";
pub const DEFINES_READ: [&str; 7] =
    [ATTEMPTS, HIT_POINTS, VERSION, BASE_RESEARCH, KNOWN_BONUS, PREREQUISITE_BONUS, TEAM_COST];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Goody {
    #[serde(rename = "iGold", deserialize_with = "amount")]
    pub gold: i32,
    #[serde(rename = "iGoldRand1", deserialize_with = "amount")]
    pub gold_roll_1: i32,
    #[serde(rename = "iGoldRand2", deserialize_with = "amount")]
    pub gold_roll_2: i32,
    #[serde(rename = "iMapOffset", deserialize_with = "span")]
    pub map_offset: i32,
    #[serde(rename = "iMapRange", deserialize_with = "span")]
    pub map_range: i32,
    #[serde(rename = "iMapProb", deserialize_with = "amount")]
    pub map_percent: i32,
    #[serde(rename = "iExperience", deserialize_with = "amount")]
    pub experience: i32,
    #[serde(rename = "iHealing", deserialize_with = "amount")]
    pub healing: i32,
    #[serde(rename = "iDamagePrereq", deserialize_with = "amount")]
    pub damage_needed: i32,
    #[serde(rename = "bTech")]
    pub gives_tech: bool,
    #[serde(rename = "bBad")]
    pub is_bad: bool,
    #[serde(rename = "UnitClass")]
    pub unit_class: Reference,
    #[serde(rename = "BarbarianClass")]
    pub barbarian_class: Reference,
    #[serde(rename = "iBarbarianUnitProb", deserialize_with = "amount")]
    pub barbarian_percent: i32,
    #[serde(rename = "iMinBarbarians", deserialize_with = "amount")]
    pub least_barbarians: i32,
    /// Only Caveman2Cosmos has this field and the next two.
    #[serde(rename = "EraType")]
    pub era: Reference,
    #[serde(rename = "bNaval")]
    pub is_naval: bool,
    #[serde(rename = "iResearch", deserialize_with = "amount")]
    pub research: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Handicap {
    /// How many times the list names each goody.
    #[serde(rename = "Goodies", deserialize_with = "counts")]
    pub goodies: IndexMap<String, u16>,
    #[serde(rename = "iResearchPercent", deserialize_with = "amount")]
    pub research_percent: i32,
    #[serde(rename = "iAnimalAttackProb", deserialize_with = "amount")]
    pub animal_attack_percent: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Speed {
    #[serde(rename = "iGrowthPercent", deserialize_with = "span")]
    pub growth_percent: i32,
    #[serde(rename = "iResearchPercent", deserialize_with = "amount")]
    pub research_percent: i32,
}

/// A world size or an era, each of which scales the cost of research.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scale {
    #[serde(rename = "iResearchPercent", deserialize_with = "amount")]
    pub research_percent: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tech {
    #[serde(rename = "iCost")]
    pub cost: i32,
    #[serde(rename = "bGoodyTech")]
    pub is_in_huts: bool,
    #[serde(rename = "bDisable")]
    pub is_disabled: bool,
    #[serde(rename = "OrPreReqs")]
    pub needs_one_of: Vec<Reference>,
    #[serde(rename = "AndPreReqs")]
    pub needs_all_of: Vec<Reference>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct UnitClass {
    #[serde(rename = "DefaultUnit")]
    pub default_unit: Reference,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Unit {
    #[serde(rename = "Combat")]
    pub combat_class: Reference,
    #[serde(rename = "iCombat")]
    pub strength: i32,
    #[serde(rename = "bOnlyDefensive")]
    pub only_defends: bool,
    #[serde(rename = "bNoBadGoodies")]
    pub avoids_bad_goodies: bool,
    #[serde(rename = "bFound")]
    pub founds_cities: bool,
}

/// A field that names the `Type` of another record. `NONE` and an empty field both name none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Reference(String);

impl From<String> for Reference {
    fn from(name: String) -> Self {
        Self(if name.eq_ignore_ascii_case("none") { String::new() } else { name })
    }
}

impl Reference {
    pub fn is_some(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn name(&self) -> &str {
        &self.0
    }

    /// The position of the record that it names. `owner` is the record that holds it, which an
    /// error quotes.
    pub fn find<T>(&self, records: &IndexMap<String, T>, owner: &str) -> Result<Option<usize>> {
        if let Some(index) = records.get_index_of(&self.0) {
            return Ok(Some(index));
        }
        let found =
            self.is_some().then(|| names(records).find("type", &Text::standalone(owner, &self.0)));
        found
            .transpose()
            .map_err(|error| error.help(format!("{owner} names it, but no file defines it")))
    }
}

impl Civ4 {
    /// Whether a player who knows the techs `known` may start on `tech`, and how many of its "or"
    /// prerequisites (the arrows of the tech tree) they know.
    pub fn approach(&self, tech: usize, known: &[usize]) -> Result<(bool, usize)> {
        let (name, tech) = self.techs.get_index(tech).expect("the tech was found");
        let knows = |needed: &[Reference]| -> Result<Vec<bool>> {
            let found = needed.iter().filter_map(|tech| tech.find(&self.techs, name).transpose());
            found.map(|index| Ok(known.contains(&index?))).collect()
        };
        let (all_of, one_of) = (knows(&tech.needs_all_of)?, knows(&tech.needs_one_of)?);
        let arrows = one_of.iter().filter(|is_known| **is_known).count();
        Ok((!all_of.contains(&false) && (one_of.is_empty() || arrows > 0), arrows))
    }

    /// Whether any difficulty lists a goody.
    pub fn lists(&self, goody: &str) -> bool {
        self.handicaps.values().any(|own| own.goodies.get(goody).is_some_and(|count| *count > 0))
    }

    pub fn define(&self, name: &str, least: i32, most: i32) -> Result<i32> {
        match self.defines.get(name) {
            Some(&value) if (least..=most).contains(&value) => Ok(value),
            Some(value) => {
                Err(Error::new(format!("{name} is {value}, but must be from {least} to {most}")))
            }
            None => Err(Error::new(format!("GlobalDefines.xml does not define {name}"))),
        }
    }
}

impl Figures for Civ4 {
    const LAYOUT: Layout =
        Layout { names_sections: false, alias, keyed_lists: &[], codes: &[VERSION], is_prominent };

    fn spell_out(&mut self) {
        for handicap in self.handicaps.values_mut() {
            for goody in self.goodies.keys() {
                handicap.goodies.entry(goody.clone()).or_default();
            }
        }
    }
}

/// A name without its prefix.
fn alias(name: &str) -> Option<&str> {
    name.split_once('_').map(|(_, short)| short).filter(|_| name.starts_with(char::is_uppercase))
}

fn is_prominent(figure: &Figure) -> bool {
    let is_set = figure.value.as_i64().is_some_and(|number| number != 0);
    is_set && figure.in_files().is_some_and(|(section, ..)| section != "UnitInfo")
}

/// A record's name as people write it: `GOODY_LOW_GOLD` is shown as `low_gold`.
pub fn short_name(name: &str) -> String {
    alias(name).unwrap_or(name).to_lowercase()
}

pub fn names<T>(records: &IndexMap<String, T>) -> Names {
    let mut names = Names::default();
    for name in records.keys() {
        let index = names.push(short_name(name));
        names.alias(index, name);
        names.set_label(index, label(name).unwrap_or_default());
    }
    names
}

/// Reads a map of counts, or counts how often a list names each goody.
fn counts<'de, D: Deserializer<'de>>(source: D) -> Result<IndexMap<String, u16>, D::Error> {
    struct Counts;

    impl<'de> Visitor<'de> for Counts {
        type Value = IndexMap<String, u16>;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a list of goodies")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
            let mut counts = Self::Value::new();
            while let Some(name) = list.next_element()? {
                let count = counts.entry(name).or_default();
                *count = count
                    .checked_add(1)
                    .ok_or_else(|| serde::de::Error::custom("the list is too long"))?;
            }
            Ok(counts)
        }

        fn visit_map<A: MapAccess<'de>>(self, counts: A) -> Result<Self::Value, A::Error> {
            Deserialize::deserialize(serde::de::value::MapAccessDeserializer::new(counts))
        }
    }
    source.deserialize_any(Counts)
}
