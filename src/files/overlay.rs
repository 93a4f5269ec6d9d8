//! One folder in memory, laid over other files.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{FileEntry, Files, Memory};

/// Paths in `folder` lead to `inside`, and all others to `outside`.
pub struct Overlay {
    pub folder: PathBuf,
    pub inside: Memory,
    pub outside: Arc<dyn Files>,
}

impl Overlay {
    fn holder_of(&self, path: &Path) -> &dyn Files {
        if path.starts_with(&self.folder) { &self.inside } else { &*self.outside }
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
        self.holder_of(folder).list(folder)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.holder_of(path).real_path(path)
    }

    fn steam_folder(&self, app_id: u32) -> io::Result<Option<PathBuf>> {
        self.outside.steam_folder(app_id)
    }
}
