//! The files and folders that the user has picked or dropped. They stay with the browser, and each is
//! read only when the engine opens it.

use std::io::{self, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::worker::{Message, send};
use crate::files::folder::normalised;
use crate::files::{FileEntry, Files};
use crate::games::GAMES;

/// Each read is a trip to another process, so even a large def file is taken in one.
const BYTES_AT_ONCE: usize = 1 << 20;

pub struct Picked;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Found {
    File {
        size: u64,
        version: u64,
    },
    /// The names in it.
    Folder(Vec<String>),
    /// It would lie in a folder that was picked, and does not.
    Absent,
    Unpicked,
}

fn look(path: &Path) -> Found {
    serde_json::from_slice(&send(&Message::Look(path))).unwrap_or(Found::Unpicked)
}

impl Found {
    /// Why it cannot be read as what it is not.
    fn refusal(self) -> io::Error {
        match self {
            Self::File { .. } => ErrorKind::NotADirectory.into(),
            Self::Folder(_) => ErrorKind::IsADirectory.into(),
            Self::Absent => ErrorKind::NotFound.into(),
            Self::Unpicked => io::Error::new(ErrorKind::PermissionDenied, "you have not chosen it"),
        }
    }
}

impl Files for Picked {
    fn entry(&self, path: &Path) -> Option<FileEntry> {
        match look(path) {
            Found::File { size, version } => Some(FileEntry::File { size, version }),
            Found::Folder(_) => Some(FileEntry::Folder),
            Found::Absent | Found::Unpicked => None,
        }
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let size = match look(path) {
            Found::File { size, .. } => size,
            other => return Err(other.refusal()),
        };
        let room = usize::try_from(size).map_or(BYTES_AT_ONCE, |size| size.min(BYTES_AT_ONCE));
        Ok(Box::new(BufReader::with_capacity(room, Open { path: path.into(), size, at: 0 })))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        match look(folder) {
            Found::Folder(names) => Ok(names.iter().map(|name| folder.join(name)).collect()),
            other => Err(other.refusal()),
        }
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(normalised(path))
    }

    /// A page cannot ask Steam. The game is taken to lie in a folder of its own name, which the page
    /// asks for when it is first read.
    fn steam_folder(&self, app_id: u32) -> io::Result<Option<PathBuf>> {
        let game = GAMES.into_iter().find(|game| game.steam.ids.contains(&app_id));
        Ok(game.map(|game| game.steam.name.into()))
    }
}

struct Open {
    path: PathBuf,
    size: u64,
    at: u64,
}

impl Read for Open {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.at >= self.size || buffer.is_empty() {
            return Ok(0);
        }
        let most = buffer.len().min(BYTES_AT_ONCE);
        let bytes = send(&Message::Read { path: &self.path, from: self.at, most });
        if bytes.is_empty() {
            // A browser holds a picked file as it was then, and refuses it once it has been edited.
            let why = "it has changed since you chose it";
            return Err(io::Error::new(ErrorKind::PermissionDenied, why));
        }
        buffer[..bytes.len()].copy_from_slice(&bytes);
        self.at += bytes.len() as u64;
        Ok(bytes.len())
    }
}
