//! Choosing folders. A browser never tells a page where a folder lies, so the page has a picker of its
//! own, and these calls fill it. They give the names of folders and of mods, and no file's text.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::chosen::Chosen;
use crate::base::error::{Error, Result};
use crate::files::folder;
use crate::files::{Disk, Files};
use crate::web::folders::{self, Folder, game_named};
use crate::web::link::Site;

const DISK: &dyn Files = &Disk;

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case", deny_unknown_fields)]
pub enum LocalCall {
    /// The scenario that the command line named.
    Opening,
    /// The address that the command line gave for links.
    Site,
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
    pub site: Option<Site>,
}

impl Local {
    pub fn answer(&self, call: LocalCall) -> Result<Value> {
        match call {
            LocalCall::Opening => Ok(json!(self.opening)),
            LocalCall::Site => Ok(json!(self.site)),
            LocalCall::Browse { path } => {
                let path = path.or_else(std::env::home_dir).unwrap_or_default();
                let path = folder::in_any_case(DISK, &self.chosen.in_full(&path));
                Ok(json!(folders::browse(DISK, &path)?))
            }
            LocalCall::Steam { game } => {
                let found = game_named(&game)?.steam.installed(DISK);
                Ok(json!(found.ok().map(|path| Folder::new(DISK, &path))))
            }
            LocalCall::Mods { game, install } => Ok(json!(folders::mods(DISK, &game, &install)?)),
            LocalCall::Choose { path } => {
                let path = self.chosen.in_full(&path);
                let found = folder::in_any_case(DISK, &path);
                self.chosen.add(&found).map_err(|cause| Error::file("read", &path, &cause))?;
                Ok(json!(Folder::new(DISK, &found)))
            }
        }
    }
}
