//! Which classes the game has, and what type a def is of.
//!
//! XML cannot show which classes mods' code brings. So one that is not the game's counts as loaded if
//! any mod has code, or lacks a dependency that may have.

use super::schema::{Record, SCHEMA};
use crate::games::rimworld::forms::plain_class;
use crate::xml::Element;

const ALIEN_PREFIX: &str = "AlienRace.";
/// The start of the id of Humanoid Alien Races, and of its test builds.
pub const ALIEN_RACES_ID: &str = "erdelf.humanoidalienraces";
/// All of that mod's types of def, each with the table that it goes into.
const ALIEN_TYPES: [(&str, &str); 4] = [
    ("AlienRace.ThingDef_AlienRace", "ThingDef"),
    ("AlienRace.AlienBackstoryDef", "BackstoryDef"),
    ("AlienRace.PawnBioDef", "PawnBioDef"),
    ("AlienRace.RaceSettings", "RaceSettings"),
];

/// The types that a mod's own class can be taken for, each with fields that give it away.
const TELLTALES: [(&str, &[&str]); 8] = [
    ("TraitDef", &["degreeDatas"]),
    ("BackstoryDef", &["slot", "spawnCategories"]),
    ("PawnKindDef", &["race"]),
    ("FactionDef", &["pawnGroupMakers", "basicMemberKind", "backstoryFilters", "xenotypeSet"]),
    ("XenotypeDef", &["genes"]),
    ("GeneDef", &["displayCategory", "geneClass", "biostatCpx", "biostatMet", "aptitudes"]),
    ("ThingDef", &["race", "weaponTags", "stuffProps", "techHediffsTags"]),
    ("HediffDef", &["stages", "hediffClass", "addedPartProps"]),
];

#[derive(Clone, Copy)]
pub struct Classes {
    pub has_code: bool,
    pub has_alien_races: bool,
}

/// How a def is read.
#[derive(Clone, Copy)]
pub struct Type<'a> {
    /// The table in which it replaces a def of the same name.
    pub table: &'a str,
    pub record: &'static Record,
    /// Whether its class is a mod's own, so that it may have any field.
    pub is_of_mod: bool,
}

impl<'a> Type<'a> {
    pub fn new(table: &'a str, is_of_mod: bool) -> Self {
        let record = SCHEMA.records.get(table).filter(|own| own.fields.contains_key("defName"));
        Self { table, record: record.unwrap_or(&SCHEMA.records["OtherDef"]), is_of_mod }
    }
}

/// The game's classes within a def are not listed, so a name without a mod's namespace passes for one.
pub fn is_the_games(class: &str) -> bool {
    plain_class(class) != class || !class.contains('.')
}

pub fn class_of(def: &Element) -> &str {
    plain_class(def.attribute("Class").unwrap_or(&def.name))
}

impl Classes {
    /// `None` if no class of this name is loaded.
    pub fn type_of(self, class: &str) -> Option<Type<'_>> {
        if let Some(own) = SCHEMA.def_type(class) {
            Some(Type::new(own, false))
        } else if is_alien(class) {
            let (name, table) = alien_type(class)?;
            self.has_alien_races.then(|| Type {
                table,
                record: &SCHEMA.records[name],
                is_of_mod: false,
            })
        } else {
            self.has_code
                .then(|| Type { record: &SCHEMA.records["OtherDef"], ..Type::new(class, true) })
        }
    }

    /// Whether a class that stands within a def is there.
    pub fn is_loaded(self, written: &str) -> bool {
        is_the_games(written)
            || if is_alien(written) { self.has_alien_races } else { self.has_code }
    }

    /// What to do about a class that is not loaded.
    pub fn fix_for(self, class: &str) -> String {
        if !is_alien(class) {
            "Declare the mod that has this class as a dependency, or guard its use with MayRequire."
                .to_owned()
        } else if self.has_alien_races {
            let types = ALIEN_TYPES.map(|(name, _)| name).join(", ");
            format!("Write one of the types that Humanoid Alien Races has: {types}.")
        } else {
            "Load Humanoid Alien Races first, and declare it as a dependency.".to_owned()
        }
    }
}

/// The table of a type of def that Humanoid Alien Races brings.
pub fn alien_table(class: &str) -> Option<&'static str> {
    alien_type(class).map(|(_, table)| table)
}

/// The fields that it adds to the game's defs of a table.
pub fn alien_fields(table: &str) -> impl Iterator<Item = &'static str> {
    let of_game = SCHEMA.records.get(table);
    let types = ALIEN_TYPES.into_iter().filter(move |(_, own)| *own == table);
    let fields = types.flat_map(|(name, _)| SCHEMA.records[name].fields.keys().copied());
    fields.filter(move |field| of_game.is_none_or(|record| !record.fields.contains_key(field)))
}

fn alien_type(class: &str) -> Option<(&'static str, &'static str)> {
    ALIEN_TYPES.into_iter().find(|(own, _)| own.eq_ignore_ascii_case(class))
}

pub fn is_alien(class: &str) -> bool {
    class.get(..ALIEN_PREFIX.len()).is_some_and(|start| start.eq_ignore_ascii_case(ALIEN_PREFIX))
}

/// The type that the name of a mod's class, or of its element, points to.
pub fn hinted_type(def: &Element) -> Option<&'static str> {
    let own = class_of(def).rsplit('.').next()?;
    // Of the game's types the longest counts, since a WeaponTraitDef is no TraitDef.
    let is_part = |name: &&str| own.ends_with(name) || own.starts_with(&format!("{name}_"));
    let by_name = || SCHEMA.def_types().filter(is_part).max_by_key(|name| name.len());
    let hinted = SCHEMA.def_type(&def.name).or_else(by_name)?;
    TELLTALES.iter().any(|(name, _)| *name == hinted).then_some(hinted)
}

/// Whether a def, or an ancestor of it, has a field that bears out such a hint.
pub fn bears_out(hinted: &str, line: &[&Element]) -> bool {
    let mut fields = TELLTALES.iter().filter(|(name, _)| *name == hinted).flat_map(|(_, own)| *own);
    fields.any(|field| line.iter().any(|def| def.field(field).is_some()))
}
