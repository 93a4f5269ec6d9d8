//! Choosing folders. A browser never tells a page where a folder lies, so the page has a picker of its
//! own, and these calls fill it. They give the names of folders and of mods, and no file's text.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::chosen::Chosen;
use crate::base::error::{Error, Result};
use crate::files::folder::{self, file_name, normalised};
use crate::files::{Disk, Files};
use crate::games::GAMES;
use crate::model::game::Game;

const DISK: &dyn Files = &Disk;
const MOST_FOLDERS: usize = 3_000;

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case", deny_unknown_fields)]
pub enum LocalCall {
    /// The scenario that the command line named.
    Opening,
    /// The folders in a folder, which by default is the user's own.
    Browse { path: Option<PathBuf> },
    /// Where Steam has a game.
    Steam { game: String },
    /// The mods beside an install.
    Mods { game: String, install: PathBuf },
    /// Let the engine read a file or a folder.
    Choose { path: PathBuf },
}

#[derive(Serialize)]
pub struct Opening {
    pub name: String,
    pub text: String,
}

pub struct Local {
    pub chosen: Arc<Chosen>,
    pub opening: Option<Opening>,
}

/// A folder, and which game it is an install or a mod of.
#[derive(Serialize)]
struct Folder {
    path: String,
    name: String,
    install_of: Option<&'static str>,
    mod_of: Option<&'static str>,
}

impl Folder {
    fn new(path: &Path) -> Self {
        let install = GAMES.into_iter().find(|game| (game.is_install)(DISK, path));
        let as_mod = GAMES.into_iter().find_map(|game| Some((game, (game.mod_name)(DISK, path)?)));
        // Civ4 and each of its expansions have the folders of a mod.
        let as_mod = as_mod.filter(|_| install.is_none() && install_around(path).is_none());
        Self {
            path: path.to_string_lossy().into_owned(),
            install_of: install.map(|game| game.id),
            mod_of: as_mod.as_ref().map(|(game, _)| game.id),
            name: as_mod.map_or_else(|| file_name(path), |(_, name)| name),
        }
    }
}

/// The install that holds a folder which players also take for the game, such as an expansion's.
fn install_around(path: &Path) -> Option<&Path> {
    let is_part = |game: &&Game, above: &Path| {
        game.parts.iter().any(|part| part.eq_ignore_ascii_case(&file_name(path)))
            && (game.is_install)(DISK, above)
    };
    path.parent().filter(|above| GAMES.iter().any(|game| is_part(game, above)))
}

impl Local {
    pub fn answer(&self, call: LocalCall) -> Result<Value> {
        match call {
            LocalCall::Opening => Ok(json!(self.opening)),
            LocalCall::Browse { path } => {
                let path = path.or_else(std::env::home_dir).unwrap_or_default();
                browse(&folder::in_any_case(DISK, &self.chosen.in_full(&path)))
            }
            LocalCall::Steam { game } => {
                let found = named(&game)?.steam.installed(DISK);
                Ok(json!(found.ok().map(|path| Folder::new(&path))))
            }
            LocalCall::Mods { game, install } => {
                let game = named(&game)?;
                let holders =
                    game.mod_folders.iter().filter_map(|own| folder::find(DISK, &install, own));
                let all = holders.flat_map(|own| folders_in(&normalised(&own)).unwrap_or_default());
                let mods = all.filter(|own| own.mod_of == Some(game.id));
                Ok(json!(mods.sorted_by_cached_key(|own| own.name.to_lowercase()).collect_vec()))
            }
            LocalCall::Choose { path } => {
                let path = self.chosen.in_full(&path);
                let found = folder::in_any_case(DISK, &path);
                self.chosen.add(&found).map_err(|cause| Error::file("read", &path, &cause))?;
                Ok(json!(Folder::new(&found)))
            }
        }
    }
}

fn named(id: &str) -> Result<&'static Game> {
    let game = GAMES.into_iter().find(|game| game.id == id);
    game.ok_or_else(|| Error::unknown_name(format!("there is no game called `{id}`")))
}

fn browse(path: &Path) -> Result<Value> {
    folder::require_folder(DISK, path, "chosen")?;
    let drives =
        ('A'..='Z').filter(|_| cfg!(windows)).map(|letter| PathBuf::from(format!("{letter}:\\")));
    Ok(json!({
        "folder": Folder::new(path),
        "install": install_around(path).map(Folder::new),
        "parent": path.parent().map(Path::to_string_lossy),
        "folders": folders_in(path)?,
        "drives": drives.filter(|drive| DISK.is_folder(drive)).collect_vec(),
    }))
}

fn folders_in(path: &Path) -> Result<Vec<Folder>> {
    let is_shown = |path: &PathBuf| !file_name(path).starts_with('.') && DISK.is_folder(path);
    let shown = folder::entries(DISK, path)?.into_iter().filter(is_shown).take(MOST_FOLDERS);
    Ok(shown.map(|path| Folder::new(&path)).collect())
}
