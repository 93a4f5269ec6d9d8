//! What a host needs to know of a game to help somebody find its folders.

use std::path::Path;

use super::Definition;
use crate::files::{Files, SteamApp};

#[cfg_attr(not(feature = "workbench"), allow(dead_code))]
pub struct Game {
    /// What the names of its models start with, before the dot.
    pub id: &'static str,
    pub steam: &'static SteamApp,
    /// The model that most of its mods bear on.
    pub usual_model: &'static Definition,
    pub is_install: fn(&dyn Files, &Path) -> bool,
    /// The folders of an install that players also take for the game.
    pub parts: &'static [&'static str],
    /// The folders that hold its mods, as seen from an install.
    pub mod_folders: &'static [&'static str],
    /// The name of the mod in a folder. `None` if that is no mod of this game.
    pub mod_name: fn(&dyn Files, &Path) -> Option<String>,
    /// Whether a mod can be read only over an install, and not over the built-in figures.
    pub mods_need_install: bool,
    pub has_patches: bool,
}

#[cfg(feature = "workbench")]
impl Game {
    pub fn is_installed_in(&self, files: &dyn Files, folder: &Path) -> bool {
        (self.is_install)(files, &self.steam.inside(files, folder))
    }
}
