//! Finding a game that Steam has installed.

use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};

pub struct App {
    id: u32,
    name: &'static str,
}

pub const RIMWORLD: App = App { id: 294_100, name: "RimWorld" };
pub const CIV4: App = App { id: 8_800, name: "Civilization IV: Beyond the Sword" };

impl App {
    /// The folder itself, unless it is the word "steam" and there is no folder of that name.
    pub fn folder(&self, game: Option<&Path>) -> Result<Option<PathBuf>> {
        let is_wish = |game: &&Path| {
            !game.exists()
                && game.file_name().is_some_and(|name| name.eq_ignore_ascii_case("steam"))
        };
        if game.filter(is_wish).is_none() {
            return Ok(game.map(Path::to_path_buf));
        }
        let lacking =
            |cause: String| Error::new(cause).help("give the game's folder in place of `steam`");
        let installs = steamlocate::locate_all()
            .ok()
            .filter(|all| !all.is_empty())
            .ok_or_else(|| lacking("Steam was not found on this computer".to_owned()))?;
        let found = installs.iter().find_map(|steam| steam.find_app(self.id).ok()?);
        let (app, loader) =
            found.ok_or_else(|| lacking(format!("no Steam library has {}", self.name)))?;
        let folder = loader.resolve_app_dir(&app);
        // On macOS the game's files are inside its bundle.
        Ok(Some(
            crate::files::folder::find(&crate::files::Disk, &folder, "RimWorldMac.app")
                .unwrap_or(folder),
        ))
    }
}
