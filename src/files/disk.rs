//! The computer's own files.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{FileEntry, Files};

/// The computer's own files, which an [`Engine`](crate::Engine) reads unless it is given others.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn entry(&self, path: &Path) -> Option<FileEntry> {
        let metadata = path.metadata().ok()?;
        if metadata.is_dir() {
            return Some(FileEntry::Folder);
        }
        let mut version = DefaultHasher::new();
        (metadata.len(), metadata.modified().ok()).hash(&mut version);
        Some(FileEntry::File { version: version.finish() })
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(File::open(path)?))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        folder.read_dir()?.map(|entry| Ok(entry?.path())).collect()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        path.canonicalize()
    }
}
