//! Reading files through one trait, from the disk or from memory.

pub mod csv;
mod disk;
pub mod folder;
mod memory;
mod overlay;
mod steam;
pub mod table;
mod trace;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use disk::Disk;
pub use memory::Memory;
pub use overlay::Overlay;
pub use steam::SteamApp;
pub use trace::Trace;

use crate::base::error::{Error, Result};
use crate::base::source::Source;

/// Where an [`Engine`](crate::Engine) reads scenarios, games, mods and observations.
///
/// The engine reads nothing in any other way, and writes nothing. So an implementation that
/// refuses a path keeps every task from it, whatever a scenario's text names. It should refuse the
/// path in every method: `entry` and `list` tell what exists, and whether a loaded game still holds.
pub trait Files: Send + Sync {
    /// What is at a path, or `None` if nothing is.
    fn entry(&self, path: &Path) -> Option<FileEntry>;

    /// A file's bytes.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>>;

    /// The paths of the files and folders that lie directly in a folder, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;

    /// The path with links followed, so that two ways to one folder are known to be the same.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.to_path_buf())
    }

    /// The folder in which Steam has installed a game, for `game = "steam"`. It is `None` if no library
    /// has the game, and an error if there is no Steam to ask, which is the default.
    fn steam_folder(&self, _app_id: u32) -> io::Result<Option<PathBuf>> {
        Err(io::Error::new(
            io::ErrorKind::NotFound,
            "Steam is not among the files that can be read",
        ))
    }
}

/// What [`Files`] has at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FileEntry {
    /// A file.
    File {
        /// Its length in bytes.
        size: u64,
        /// Any number that changes when the file does. The engine loads a game again if one has.
        version: u64,
    },
    /// A folder.
    Folder,
}

impl dyn Files + '_ {
    pub(crate) fn exists(&self, path: &Path) -> bool {
        self.entry(path).is_some()
    }

    pub(crate) fn is_file(&self, path: &Path) -> bool {
        matches!(self.entry(path), Some(FileEntry::File { .. }))
    }

    pub(crate) fn is_folder(&self, path: &Path) -> bool {
        self.entry(path) == Some(FileEntry::Folder)
    }
}

/// Reads a text file in any of the encodings that Windows editors save.
pub fn read_text(files: &dyn Files, path: &Path, most_megabytes: u64) -> Result<Arc<Source>> {
    Ok(Source::decode(path.display().to_string(), read_bytes(files, path, most_megabytes)?))
}

/// As many of a file's first bytes as tell its kind.
pub fn read_start(files: &dyn Files, path: &Path) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    let reading = files.open(path).and_then(|file| file.take(16).read_to_end(&mut start));
    reading.map(|_| start).map_err(|cause| Error::file("read", path, &cause))
}

pub fn read_bytes(files: &dyn Files, path: &Path, most_megabytes: u64) -> Result<Vec<u8>> {
    let most_bytes = most_megabytes << 20;
    let mut bytes = Vec::new();
    files
        .open(path)
        .and_then(|file| file.take(most_bytes + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::file("read", path, &cause))?;
    if bytes.len() as u64 > most_bytes {
        let path = path.display();
        return Err(Error::limit(format!("{path} is over the limit of {most_megabytes} MB")));
    }
    Ok(bytes)
}
