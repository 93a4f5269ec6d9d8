//! Civilization IV: Beyond the Sword.

mod animal;
mod audit;
mod code;
mod controls;
mod faults;
mod figures;
mod generator;
mod goody;
mod install;
mod labels;
mod layers;
mod reader;
mod research;
mod rows;
mod sources;
mod usual;

pub use animal::DEFINITION as ANIMAL;
pub use audit::AUDITOR;
pub use goody::DEFINITION as GOODY;
pub use install::export;
pub use research::DEFINITION as RESEARCH;
pub use rows::ROW_READER;

use crate::files::folder;
use crate::model::builtin;
use crate::model::game::Game;
use figures::{Civ4, DEFINES_READ, VERSION};
use layers::EXPANSION;

pub const GAME: Game = Game {
    id: "civ4",
    steam: &install::STEAM_APP,
    usual_model: &GOODY,
    is_install: |files, root| {
        folder::find(files, root, &format!("{EXPANSION}/Assets/XML")).is_some()
    },
    parts: &[EXPANSION, "Warlords"],
    mod_folders: &["Beyond the Sword/Mods"],
    mod_name: |files, root| layers::is_mod(files, root).then(|| folder::file_name(root)),
    mods_need_install: false,
    has_patches: false,
};

fn records() -> Vec<(String, Vec<String>)> {
    let prefixes =
        ["GOODY", "HANDICAP", "GAMESPEED", "TECH", "UNITCLASS", "UNIT", "WORLDSIZE", "ERA"];
    let records = prefixes
        .into_iter()
        .zip(builtin::blank_records(&Civ4::default()).into_values())
        .map(|(prefix, blank)| (format!("{prefix}_*"), builtin::field_paths(blank)));
    let defines = DEFINES_READ.into_iter().filter(|define| *define != VERSION);
    records.chain(defines.map(|define| (define.to_owned(), Vec::new()))).collect()
}
