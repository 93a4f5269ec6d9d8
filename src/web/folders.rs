//! What the page's picker shows of folders: their names, and which are games or mods.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;

use crate::base::error::{Error, Result};
use crate::files::Files;
use crate::files::folder::{self, file_name, normalised};
use crate::games::GAMES;
use crate::model::game::Game;

const MOST_FOLDERS: usize = 3_000;

/// A folder, and which game it is an install or a mod of.
#[derive(Serialize)]
pub struct Folder {
    path: String,
    name: String,
    install_of: Option<&'static str>,
    mod_of: Option<&'static str>,
}

#[derive(Serialize)]
pub struct Listing {
    folder: Folder,
    /// The install that the folder is a part of.
    install: Option<Folder>,
    parent: Option<String>,
    folders: Vec<Folder>,
    drives: Vec<PathBuf>,
}

impl Folder {
    pub fn new(files: &dyn Files, path: &Path) -> Self {
        let install = GAMES.into_iter().find(|game| game.is_installed_in(files, path));
        let as_mod = mod_in(files, path);
        // Civ4 and each of its expansions have the folders of a mod.
        let as_mod = as_mod.filter(|_| install.is_none() && install_around(files, path).is_none());
        Self {
            path: path.to_string_lossy().into_owned(),
            install_of: install.map(|game| game.id),
            mod_of: as_mod.as_ref().map(|(game, _)| game.id),
            name: as_mod.map_or_else(|| file_name(path), |(_, name)| name),
        }
    }
}

/// The game that a folder is a mod of, and the mod's name.
pub fn mod_in(files: &dyn Files, path: &Path) -> Option<(&'static Game, String)> {
    GAMES.into_iter().find_map(|game| Some((game, (game.mod_name)(files, path)?)))
}

/// The install that holds a folder which players also take for the game, such as an expansion's.
fn install_around<'a>(files: &dyn Files, path: &'a Path) -> Option<&'a Path> {
    let is_part = |game: &&Game, above: &Path| {
        game.parts.iter().any(|part| part.eq_ignore_ascii_case(&file_name(path)))
            && game.is_installed_in(files, above)
    };
    path.parent().filter(|above| GAMES.iter().any(|game| is_part(game, above)))
}

pub fn game_named(id: &str) -> Result<&'static Game> {
    let game = GAMES.into_iter().find(|game| game.id == id);
    game.ok_or_else(|| Error::unknown_name(format!("there is no game called `{id}`")))
}

pub fn browse(files: &dyn Files, path: &Path) -> Result<Listing> {
    folder::require_folder(files, path, "chosen")?;
    let drives =
        ('A'..='Z').filter(|_| cfg!(windows)).map(|letter| PathBuf::from(format!("{letter}:\\")));
    let parent = path.parent().filter(|parent| files.is_folder(parent));
    Ok(Listing {
        folder: Folder::new(files, path),
        install: install_around(files, path).map(|install| Folder::new(files, install)),
        parent: parent.map(|parent| parent.to_string_lossy().into_owned()),
        folders: folders_in(files, path)?,
        drives: drives.filter(|drive| files.is_folder(drive)).collect(),
    })
}

/// The mods that lie in or beside an install, by name.
pub fn mods(files: &dyn Files, game: &str, install: &Path) -> Result<Vec<Folder>> {
    let game = game_named(game)?;
    let install = game.steam.inside(files, install);
    let holders = game.mod_folders.iter().filter_map(|own| folder::find(files, &install, own));
    let all = holders.flat_map(|own| folders_in(files, &normalised(&own)).unwrap_or_default());
    let mods = all.filter(|own| own.mod_of == Some(game.id));
    Ok(mods.sorted_by_cached_key(|own| own.name.to_lowercase()).collect())
}

fn folders_in(files: &dyn Files, path: &Path) -> Result<Vec<Folder>> {
    let is_shown = |path: &PathBuf| !file_name(path).starts_with('.') && files.is_folder(path);
    let shown = folder::entries(files, path)?.into_iter().filter(is_shown).take(MOST_FOLDERS);
    Ok(shown.map(|path| Folder::new(files, &path)).collect())
}
