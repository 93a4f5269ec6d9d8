//! One pawn of a save: its fields as they were read, and as a row of observations.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::{Value, json};

use super::TICKS_A_YEAR;
use super::kit::Kit;
use super::scan::{Element, SUPPRESSORS};
use crate::base::error::Result;

/// What stands for no faction or backstory.
pub const NONE: &str = "none";

pub struct Pawn {
    name: String,
    pub race: Option<String>,
    pub kind: String,
    pub faction: String,
    pub gender: String,
    pub age: f64,
    chronological_age: f64,
    pub years_in_vat: f64,
    /// `None` for a player's own.
    pub xenotype: Option<String>,
    pub genes: Vec<String>,
    pub childhood: String,
    pub adulthood: String,
    /// Those that are not suppressed.
    pub traits: Vec<Trait>,
    skills: Vec<Skill>,
    pub kit: Kit,
    pub is_starting: bool,
    pub was_left_behind: bool,
    pub was_passed_to_world: bool,
    pub is_leader: bool,
    pub is_parent: bool,
    pub has_relatives: bool,
    pub is_creepjoiner: bool,
}

pub struct Trait {
    pub def: String,
    degree: String,
    pub is_from_gene: bool,
    pub is_from_scenario: bool,
}

struct Skill {
    name: String,
    level: i64,
    passion: String,
}

/// What the rest of a save says about its pawns, each of which it knows by its id.
pub struct Mentions<'a> {
    /// The def of each faction, by its id.
    factions: HashMap<&'a str, &'a str>,
    starting: HashSet<&'a str>,
    leaders: HashSet<&'a str>,
    parents: HashSet<&'a str>,
    relatives: HashSet<&'a str>,
}

impl<'a> Mentions<'a> {
    pub fn new(root: &'a Element, pawns: &'a [Element]) -> Self {
        let id = |reference: Option<&'a str>| reference?.strip_prefix("Thing_");
        let factions = root.items("game/world/factionManager/allFactions");
        let named = |own: &'a Element| Some((own.text("loadID").unwrap_or("0"), own.text("def")?));
        let starting = root.items("game/info/startingAndOptionalPawns");
        let relations = || pawns.iter().flat_map(|pawn| pawn.items("social/directRelations"));
        let other = |relation: &'a Element| id(relation.text("otherPawn"));
        Self {
            factions: factions.iter().filter_map(named).collect(),
            starting: starting.iter().filter_map(|item| id(Some(&item.text))).collect(),
            leaders: factions.iter().filter_map(|own| id(own.text("leader"))).collect(),
            parents: relations()
                .filter(|own| own.text("def") == Some("Parent"))
                .filter_map(other)
                .collect(),
            relatives: relations().filter_map(other).collect(),
        }
    }
}

impl Pawn {
    /// `now` is the save's absolute tick.
    pub fn read(pawn: &Element, mentions: &Mentions, now: f64) -> Result<Self> {
        let text = |path, default: &str| pawn.text(path).unwrap_or(default).to_owned();
        let is_among = |ids: &HashSet<&str>| pawn.text("id").is_some_and(|id| ids.contains(id));
        let faction =
            pawn.text("faction").and_then(|id| mentions.factions.get(id.strip_prefix("Faction_")?));
        let genes =
            ["genes/endogenes", "genes/xenogenes"].into_iter().flat_map(|list| pawn.items(list));
        let is_active = |held: &&Element| !SUPPRESSORS.iter().any(|by| held.has(by));
        Ok(Self {
            name: text("name/nick", pawn.text("id").unwrap_or("A pawn")),
            race: pawn.text("def").map(str::to_owned),
            kind: text("kindDef", ""),
            faction: faction.copied().unwrap_or(NONE).to_owned(),
            gender: text("gender", "Male").to_lowercase(),
            age: pawn.number("ageTracker/ageBiologicalTicks")? / TICKS_A_YEAR,
            chronological_age: (now - pawn.number("ageTracker/birthAbsTicks")?) / TICKS_A_YEAR,
            years_in_vat: pawn.number("ageTracker/vatGrowTicks")?.max(0.0) / TICKS_A_YEAR,
            xenotype: pawn
                .text("genes/xenotypeName")
                .is_none()
                .then(|| text("genes/xenotype", "Baseliner")),
            genes: genes.filter_map(|gene| gene.text("def")).map(str::to_owned).collect(),
            childhood: text("story/childhood", NONE),
            adulthood: text("story/adulthood", NONE),
            traits: pawn
                .items("story/traits/allTraits")
                .iter()
                .filter(is_active)
                .map(Trait::read)
                .collect(),
            skills: pawn.items("skills/skills").iter().map(Skill::read).collect::<Result<_>>()?,
            kit: Kit::read(pawn),
            is_starting: is_among(&mentions.starting),
            was_left_behind: pawn.has("wasLeftBehindStartingPawn"),
            was_passed_to_world: pawn
                .text("becameWorldPawnTickAbs")
                .is_some_and(|tick| tick != "-1"),
            is_leader: is_among(&mentions.leaders),
            is_parent: is_among(&mentions.parents),
            has_relatives: is_among(&mentions.relatives)
                || !pawn.items("social/directRelations").is_empty(),
            is_creepjoiner: pawn.has("creepjoiner/form") || pawn.text("def") == Some("CreepJoiner"),
        })
    }

    /// What a player knows the pawn by.
    pub fn label(&self) -> String {
        format!("{} ({})", self.name, self.kind)
    }

    pub fn was_on_start_screen(&self) -> bool {
        self.is_starting || self.was_left_behind
    }

    pub fn fields(&self) -> IndexMap<String, Value> {
        let fields = [
            ("name", json!(self.name)),
            ("kind", json!(self.kind)),
            ("faction", json!(self.faction)),
            ("starting", json!(self.is_starting)),
            ("gender", json!(self.gender)),
            ("exact_age", json!(self.age)),
            ("exact_chronological_age", json!(self.chronological_age)),
            ("xenotype", json!(self.xenotype.as_deref().unwrap_or("Custom"))),
            ("childhood", json!(self.childhood)),
            ("adulthood", json!(self.adulthood)),
            ("traits", self.traits.iter().map(Trait::name).collect()),
        ];
        let skills = self.skills.iter().flat_map(|Skill { name, level, passion }| {
            [(format!("skill.{name}"), json!(level)), (format!("passion.{name}"), json!(passion))]
        });
        fields
            .into_iter()
            .map(|(key, value)| (key.to_owned(), value))
            .chain(skills)
            .chain(self.kit.fields())
            .collect()
    }

    /// The cell of each column that is tested, under its header.
    pub fn columns(&self) -> impl Iterator<Item = (String, String)> {
        let own = [
            ("age", self.age.floor().to_string()),
            ("gender", self.gender.clone()),
            // The model cannot be asked for a custom xenotype, so that is left blank.
            ("xenotype", self.xenotype.clone().unwrap_or_default()),
            ("childhood", self.childhood.clone()),
            ("adulthood", self.adulthood.clone()),
            ("traits", Trait::cell(&self.traits)),
        ];
        let skills = self.skills.iter().flat_map(|Skill { name, level, passion }| {
            [
                (format!("skill.{name}"), level.to_string()),
                (format!("passion.{name}"), passion.clone()),
            ]
        });
        own.into_iter().map(|(header, cell)| (header.to_owned(), cell)).chain(skills)
    }
}

impl Trait {
    fn read(held: &Element) -> Self {
        Self {
            def: held.text("def").unwrap_or_default().to_owned(),
            degree: held.text("degree").unwrap_or("0").to_owned(),
            is_from_gene: held.has("sourceGene"),
            is_from_scenario: held.has("scenForced"),
        }
    }

    fn name(&self) -> String {
        format!("{}:{}", self.def, self.degree)
    }

    pub fn cell<'a>(traits: impl IntoIterator<Item = &'a Self>) -> String {
        traits.into_iter().map(Self::name).join(";")
    }
}

impl Skill {
    fn read(skill: &Element) -> Result<Self> {
        Ok(Self {
            name: skill.text("def").unwrap_or_default().to_lowercase(),
            level: skill.number("level")? as i64,
            passion: skill.text("passion").unwrap_or("None").to_lowercase(),
        })
    }
}
