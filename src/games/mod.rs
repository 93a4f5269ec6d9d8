//! The games: a folder for each, with its figures, its loader and a folder for each model.

mod civ4;
#[cfg(test)]
mod example;
mod rimworld;

use std::path::Path;

use crate::base::error::Result;
use crate::base::names::choose;
use crate::base::source::Text;
use crate::model::audit::Auditor;
use crate::model::observed::{Drift, SaveFormat};
use crate::model::{Definition, GameLoader, custom};

pub const MODELS: [&Definition; 9] = [
    &civ4::GOODY,
    &rimworld::PAWN,
    &rimworld::MEDITATION,
    &rimworld::EDUCATION,
    &rimworld::PREGNANCY,
    &rimworld::CHILDHOOD,
    &civ4::RESEARCH,
    &civ4::ANIMAL,
    &custom::DEFINITION,
];

/// A file of observations is read as the first of these that recognises it, or else as CSV.
pub const SAVE_FORMATS: [&SaveFormat; 1] = [&rimworld::SAVE_FORMAT];

pub const AUDITORS: [&Auditor; 2] = [&rimworld::AUDITOR, &civ4::AUDITOR];

pub const DRIFTS: [&Drift; 1] = [&rimworld::SKILL_DRIFT];

pub fn find(name: &Text) -> Result<&'static Definition> {
    choose("model", name, &MODELS.map(|model| (model.name, model)))
}

/// Reads an unmodded install, and writes its figures in the form in which they are built in.
pub fn import(game: &Text, folder: &Path, loader: &GameLoader) -> Result<String> {
    type Export = fn(&Path, &GameLoader) -> Result<String>;
    let exports: [(&str, Export); 2] = [("civ4", civ4::export), ("rimworld", rimworld::export)];
    choose("game", game, &exports)?(folder, loader)
}
