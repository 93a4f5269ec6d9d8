//! Hidden folders in which files are written until they are complete.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

const PREFIX: &str = ".writing-";
/// A file in each draft that stays locked while its program lives, however that ends.
const LOCK: &str = "oddsmith.lock";

/// The drafts of this program. Whoever holds this cannot be interrupted.
pub(super) fn uninterrupted() -> MutexGuard<'static, Vec<PathBuf>> {
    static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waits for a report that is being moved into place, removes what is unfinished, and ends the program.
pub fn abandon_drafts(exit: impl FnOnce()) {
    let drafts = uninterrupted();
    drafts.iter().for_each(|draft| _ = fs::remove_dir_all(draft));
    exit();
}

/// A folder that is removed when it is dropped, when the program is interrupted, or failing both,
/// by the next draft beside it.
pub struct Draft {
    path: PathBuf,
    lock: Option<File>,
}

impl Draft {
    pub fn new(parent: &Path) -> io::Result<Self> {
        remove_orphans(parent);
        let mut drafts = uninterrupted();
        let path = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent)?.keep();
        drafts.push(path.clone());
        // Where files cannot be locked, the draft works all the same, and no other run removes it.
        Ok(Self { lock: lock(&path).ok(), path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A file that appeared while the folder was being removed would keep it there.
    pub fn create(&self, name: &str) -> io::Result<File> {
        let _uninterrupted = uninterrupted();
        File::create(self.path.join(name))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let mut drafts = uninterrupted();
        // Windows may keep a folder that has an open file in it.
        self.lock = None;
        let _ = fs::remove_dir_all(&self.path);
        drafts.retain(|draft| *draft != self.path);
    }
}

/// The file gets its name once it is locked, so that no other run sees it free.
fn lock(draft: &Path) -> io::Result<File> {
    let unnamed = draft.join("locking");
    let file = File::create(&unnamed)?;
    file.try_lock()?;
    fs::rename(unnamed, draft.join(LOCK))?;
    Ok(file)
}

/// Removes the drafts of programs that had no time to, as when a console is closed on Windows.
fn remove_orphans(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_orphan = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && File::open(entry.path().join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok());
        if is_orphan {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
