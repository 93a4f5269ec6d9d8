//! The games: a folder for each, with its figures, its loader and a folder for each model.

mod civ4;
#[cfg(test)]
mod example;
mod rimworld;

use std::path::Path;

use crate::base::error::Result;
use crate::base::names::choose;
use crate::base::source::Text;
use crate::files::{Files, read_start};
use crate::model::audit::Auditor;
use crate::model::game::Game;
use crate::model::observed::{Drift, SaveFormat};
use crate::model::{Definition, GameLoader, custom};
use crate::scenario::{Scenario, Shipped, is_model_file};

const CUSTOM: Definition = Definition {
    build: |inputs| custom::build(inputs, &[&civ4::ROW_READER, &rimworld::ROW_READER]),
    ..custom::DEFINITION
};

/// The models that are written in Rust.
pub const MODELS: [&Definition; 10] = [
    &civ4::GOODY,
    &rimworld::PAWN,
    &rimworld::RAID,
    &rimworld::MEDITATION,
    &rimworld::EDUCATION,
    &rimworld::PREGNANCY,
    &rimworld::CHILDHOOD,
    &civ4::RESEARCH,
    &civ4::ANIMAL,
    &CUSTOM,
];

/// The models that are scenarios.
pub const SHIPPED: [Shipped; 4] = [
    Shipped {
        name: "civ4.combat",
        scenario: include_str!("civ4/combat.toml"),
        tables: &[("units.csv", include_str!("civ4/units.csv"))],
    },
    Shipped {
        name: "rimworld.quality",
        scenario: include_str!("rimworld/quality.toml"),
        tables: &[],
    },
    Shipped { name: "rimworld.armor", scenario: include_str!("rimworld/armor.toml"), tables: &[] },
    Shipped {
        name: "rimworld.ritual",
        scenario: include_str!("rimworld/ritual.toml"),
        tables: &[],
    },
];

pub const SAVE_FORMATS: [&SaveFormat; 1] = [&rimworld::SAVE_FORMAT];

#[cfg_attr(not(feature = "workbench"), allow(dead_code))]
pub const GAMES: [&Game; 2] = [&rimworld::GAME, &civ4::GAME];

pub const AUDITORS: [&Auditor; 2] = [&rimworld::AUDITOR, &civ4::AUDITOR];

pub const DRIFTS: [&Drift; 1] = [&rimworld::SKILL_DRIFT];

/// The kind of save that a file of observations is. Any other is read as CSV.
pub fn save_format(files: &dyn Files, path: &Path) -> Result<Option<&'static SaveFormat>> {
    let start = read_start(files, path)?;
    Ok(SAVE_FORMATS.into_iter().find(|format| (format.recognises)(&start)))
}

/// Every model's name, in the order that they are listed. `custom` is the last.
pub fn names() -> impl Iterator<Item = &'static str> + Clone {
    let in_rust = MODELS.into_iter().filter(|model| !model.is_custom).map(|model| model.name);
    in_rust.chain(SHIPPED.iter().map(|model| model.name)).chain([CUSTOM.name])
}

/// A model's name as it is listed, however it was typed.
pub fn listed_name(typed: &Text) -> Result<&'static str> {
    choose("model", typed, &names().map(|name| (name, name)).collect::<Vec<_>>())
}

/// What builds a scenario's model. One that is itself a scenario is built as `custom` is.
pub fn definition_of(scenario: &Scenario) -> Result<&'static Definition> {
    if scenario.setup.script.is_some() {
        return Ok(&CUSTOM);
    }
    let name = listed_name(&scenario.model)
        .map_err(|error| error.help("a model of your own is named by its file, with `.toml`"))?;
    Ok(MODELS.into_iter().find(|model| model.name == name).expect("a shipped model has a script"))
}

/// A scenario that asks nothing yet of a model, which is named as `model` would name it.
pub fn scenario_of(files: &dyn Files, model: &str) -> Result<Scenario> {
    let mut name = Text::argument(model);
    if !is_model_file(model) {
        name.value = listed_name(&name)?.to_owned();
    }
    Scenario::of_model(name).with_model(files, &SHIPPED)
}

/// Reads an unmodded install, and writes its figures in the form in which they are built in.
pub fn import(game: &Text, folder: &Path, loader: &GameLoader) -> Result<String> {
    type Export = fn(&Path, &GameLoader) -> Result<String>;
    let exports: [(&str, Export); 2] = [("civ4", civ4::export), ("rimworld", rimworld::export)];
    choose("game", game, &exports)?(folder, loader)
}
