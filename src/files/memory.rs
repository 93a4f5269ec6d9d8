//! Files that a host holds in memory.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use itertools::Itertools;

use super::folder::normalised;
use super::{FileEntry, Files};

/// Files in memory, such as those that a user has dropped on a page.
///
/// A folder exists while any file lies below it. Clones share their files, so a host can keep one
/// and go on editing what its engine reads.
///
/// ```
/// use oddsmith::{FileEntry, Files, Memory};
///
/// let files = Memory::new();
/// files.insert("mods/richer/About/About.xml", "<ModMetaData/>");
/// assert_eq!(files.entry("mods/richer".as_ref()), Some(FileEntry::Folder));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Memory(Arc<Mutex<Store>>);

#[derive(Debug, Default)]
struct Store {
    /// Each file's version and bytes. Paths sort by component, so the files below a folder are adjacent.
    files: BTreeMap<PathBuf, (u64, Arc<[u8]>)>,
    /// How many files have been inserted, which gives each a version that none has had.
    edits: u64,
}

impl Memory {
    /// Starts with no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, or replaces the one at its path.
    pub fn insert(&self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) {
        let mut store = self.store();
        store.edits += 1;
        let file = (store.edits, bytes.into().into());
        store.files.insert(normalised(path.as_ref()), file);
    }

    /// Removes a file, or a folder with all that is in it.
    pub fn remove(&self, path: impl AsRef<Path>) {
        let path = normalised(path.as_ref());
        self.store().files.retain(|own, _| !own.starts_with(&path));
    }

    /// Some of the files, each at a new path. They keep their versions, so that two which are given the
    /// same path in turn are never taken for each other. One that is not here is left out.
    #[cfg(feature = "workbench")]
    pub(crate) fn renamed<'a>(&self, moves: impl Iterator<Item = (&'a Path, &'a Path)>) -> Self {
        let store = self.store();
        let moved =
            |(old, new)| Some((normalised(new), store.files.get(&normalised(old))?.clone()));
        let files = moves.filter_map(moved).collect();
        Self(Arc::new(Mutex::new(Store { files, edits: store.edits })))
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store {
    /// For each file below a folder, the name of the folder's entry that leads to it.
    fn names_in(&self, folder: PathBuf) -> impl Iterator<Item = Component<'_>> {
        let paths = self.files.range(folder.clone()..).map(|(path, _)| path);
        paths.map_while(move |path| path.strip_prefix(&folder).ok()?.components().next())
    }
}

impl Files for Memory {
    fn entry(&self, path: &Path) -> Option<FileEntry> {
        let path = normalised(path);
        let store = self.store();
        match store.files.get(&path) {
            Some((version, bytes)) => {
                Some(FileEntry::File { size: bytes.len() as u64, version: *version })
            }
            None => store.names_in(path).next().map(|_| FileEntry::Folder),
        }
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let store = self.store();
        let (_, bytes) = store.files.get(&normalised(path)).ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(Cursor::new(Arc::clone(bytes))))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let store = self.store();
        let names = store.names_in(normalised(folder)).dedup();
        let paths: Vec<PathBuf> = names.map(|name| folder.join(name)).collect();
        if paths.is_empty() { Err(io::ErrorKind::NotFound.into()) } else { Ok(paths) }
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(normalised(path))
    }
}
