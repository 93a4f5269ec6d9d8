//! Some files in memory, laid over others.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::{FileEntry, Files, Memory};

/// A file in `above` hides one at its path in `below`. A folder has what either has in it.
pub struct Overlay {
    pub above: Memory,
    pub below: Arc<dyn Files>,
}

impl Overlay {
    fn holder_of(&self, path: &Path) -> &dyn Files {
        match self.above.entry(path) {
            Some(FileEntry::File { .. }) => &self.above,
            Some(_) if !self.below.exists(path) => &self.above,
            _ => &*self.below,
        }
    }
}

impl Files for Overlay {
    fn entry(&self, path: &Path) -> Option<FileEntry> {
        self.holder_of(path).entry(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        self.holder_of(path).open(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let above = self.above.list(folder).unwrap_or_default();
        Ok(self.holder_of(folder).list(folder)?.into_iter().chain(above).unique().collect())
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.holder_of(path).real_path(path)
    }

    fn steam_folder(&self, app_id: u32) -> io::Result<Option<PathBuf>> {
        self.below.steam_folder(app_id)
    }
}
