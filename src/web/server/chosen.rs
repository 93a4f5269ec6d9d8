//! The disk as the workbench's engine sees it: only the files and folders that the user has chosen.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use crate::files::folder::normalised;
use crate::files::{Disk, FileEntry, Files};

pub struct Chosen {
    /// Where relative paths start.
    folder: PathBuf,
    /// Each choice as it was named, and with its links followed.
    roots: RwLock<Vec<PathBuf>>,
}

impl Chosen {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, roots: RwLock::default() }
    }

    pub fn in_full(&self, path: &Path) -> PathBuf {
        normalised(&self.folder.join(path))
    }

    /// Lets a file be read, or a folder with all that is in it.
    pub fn add(&self, path: &Path) -> io::Result<()> {
        let named = self.in_full(path);
        let real = Disk.real_path(&named)?;
        self.roots.write().unwrap_or_else(PoisonError::into_inner).extend([named, real]);
        Ok(())
    }

    fn holds(&self, path: &Path) -> bool {
        let roots = self.roots.read().unwrap_or_else(PoisonError::into_inner);
        roots.iter().any(|root| path.starts_with(root))
    }

    /// This goes by the text alone. On Windows, merely to ask after `\\server\share` signs in there.
    fn named(&self, path: &Path) -> io::Result<PathBuf> {
        let path = self.in_full(path);
        self.holds(&path).then_some(path).ok_or_else(|| denied("you have not chosen it".to_owned()))
    }

    fn followed(&self, path: &Path) -> io::Result<PathBuf> {
        let real = Disk.real_path(&self.named(path)?)?;
        if self.holds(&real) {
            return Ok(real);
        }
        Err(denied(format!("it links to {}, which you have not chosen", real.display())))
    }
}

fn denied(why: String) -> io::Error {
    io::Error::new(ErrorKind::PermissionDenied, why)
}

impl Files for Chosen {
    /// A link that leads out of a chosen folder is there, and cannot be read. If it seemed absent,
    /// a mod would silently be loaded without it.
    fn entry(&self, path: &Path) -> Option<FileEntry> {
        Disk.entry(&self.named(path).ok()?)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Disk.open(&self.followed(path)?)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let entries = Disk.list(&self.followed(folder)?)?;
        Ok(entries.iter().filter_map(|entry| Some(folder.join(entry.file_name()?))).collect())
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.followed(path)
    }

    fn steam_folder(&self, app_id: u32) -> io::Result<Option<PathBuf>> {
        Disk.steam_folder(app_id)
    }
}
