//! Finding a game that Steam has installed.

use std::io;
use std::path::{Path, PathBuf};

use super::{Files, folder};
use crate::base::error::{Error, Result};

/// A game as Steam knows it.
#[derive(PartialEq, Eq, Hash)]
pub struct SteamApp {
    /// A game that is sold in several editions has an id for each.
    pub ids: &'static [u32],
    pub name: &'static str,
    /// The bundle that holds the game's files on macOS.
    pub bundle: Option<&'static str>,
}

impl SteamApp {
    /// The game's folder: `path` itself, unless that is the word "steam" and names nothing.
    pub fn folder(&self, files: &dyn Files, path: &Path) -> Result<PathBuf> {
        let is_steam = path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("steam"));
        if !is_steam || files.exists(path) {
            return Ok(self.inside(files, path));
        }
        self.installed(files)
    }

    pub fn installed(&self, files: &dyn Files) -> Result<PathBuf> {
        let not_found =
            |cause: String| Error::new(cause).help("give the game's folder in place of `steam`");
        let installed = (self.ids.iter())
            .find_map(|&id| files.steam_folder(id).transpose())
            .transpose()
            .map_err(|cause| not_found(cause.to_string()))?
            .ok_or_else(|| not_found(format!("no Steam library has {}", self.name)))?;
        Ok(self.inside(files, &installed))
    }

    /// The folder that holds an install's files: its own, or on macOS the bundle in it.
    pub fn inside(&self, files: &dyn Files, install: &Path) -> PathBuf {
        let bundle = self.bundle.and_then(|bundle| folder::find(files, install, bundle));
        bundle.unwrap_or_else(|| install.to_path_buf())
    }
}

/// Looks through the Steam libraries on the disk.
#[cfg(feature = "steam")]
pub(super) fn locate(app_id: u32) -> io::Result<Option<PathBuf>> {
    let installs = steamlocate::locate_all().unwrap_or_default();
    if installs.is_empty() {
        return Err(io::Error::new(
            io::ErrorKind::NotFound,
            "Steam was not found on this computer",
        ));
    }
    let found = installs.iter().find_map(|steam| steam.find_app(app_id).ok()?);
    Ok(found.map(|(app, library)| library.resolve_app_dir(&app)))
}

#[cfg(not(feature = "steam"))]
pub(super) fn locate(_app_id: u32) -> io::Result<Option<PathBuf>> {
    let cause = "Steam cannot be asked: oddsmith was built without the feature `steam`";
    Err(io::Error::new(io::ErrorKind::Unsupported, cause))
}
