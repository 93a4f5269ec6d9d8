//! Game data that has been read once, and serves every task that needs it until its files change.
//!
//! An engine has one [`GameCache`], and each of its tasks has a [`GameLoader`]. The cache checks an
//! entry against the files whenever it is asked for it. A loader asks once and pins the answer, so
//! the cases of a sweep all see one version of a game, and do not each walk its folders.

use std::any::Any;
use std::collections::{HashMap, HashSet};
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;

use super::Data;
use super::edit::Sources;
use crate::base::error::Result;
use crate::base::names::Names;
use crate::base::threads::Threads;
use crate::base::warning::Warning;
use crate::files::{Disk, Files, Memory, Overlay, SteamApp, Trace};

const MOST_ENTRIES: usize = 64;
/// An entry may keep the text of the files that it read, so their size stands in for its own.
const MOST_BYTES_READ: u64 = 512 << 20;

/// A game's figures, with where they came from and what was amiss.
pub struct Loaded<T> {
    pub figures: T,
    pub data: Data,
    pub warnings: Vec<Warning>,
    pub sources: Arc<dyn Sources>,
}

/// Something to read from a game's files. It is its own key in the cache, so its output must depend
/// on nothing but its fields and `files`.
pub trait Load: Hash + Eq + Send + Sync + 'static {
    type Output: Send + Sync + 'static;

    fn load(&self, files: &dyn Files, threads: &Threads) -> Result<Self::Output>;
}

/// One task's way to the games and their files.
pub struct GameLoader {
    pub files: Arc<dyn Files>,
    pub threads: Threads,
    cache: Arc<GameCache>,
    pinned: Mutex<HashMap<Arc<dyn AnyKey>, AnyValue>>,
    /// These end with the task, so they need no bound.
    names: Mutex<HashSet<Arc<Names>>>,
}

impl Default for GameLoader {
    /// Reads the disk on the calling thread, and shares what it loads with no other task.
    fn default() -> Self {
        Self::new(Arc::default(), Arc::new(Disk), Threads::default())
    }
}

impl GameLoader {
    pub fn new(cache: Arc<GameCache>, files: Arc<dyn Files>, threads: Threads) -> Self {
        Self { files, threads, cache, pinned: Mutex::default(), names: Mutex::default() }
    }

    /// A loader that also finds the files `above`. What this task has loaded stays as it was, and
    /// nothing that it loads enters the engine's cache.
    pub fn with_overlay(&self, above: Memory) -> Self {
        let files = Arc::new(Overlay { above, below: Arc::clone(&self.files) });
        Self {
            pinned: Mutex::new(locked(&self.pinned).clone()),
            ..Self::new(Arc::default(), files, self.threads.clone())
        }
    }

    /// One copy of a list of names for all the cases that have it, since a list can take 100 KB.
    pub fn shared(&self, names: &Arc<Names>) -> Arc<Names> {
        let mut known = locked(&self.names);
        known.get(names).cloned().unwrap_or_else(|| {
            known.insert(Arc::clone(names));
            Arc::clone(names)
        })
    }

    /// The output of a load, as the files stood when this task first asked for it.
    pub fn get<L: Load>(&self, load: L) -> Result<Arc<L::Output>> {
        self.pin(load, |load| self.cache.get(load, &*self.files, &self.threads))
    }

    /// The folder that a setup's `game` stands for. Each task asks Steam anew, since a game can move.
    pub fn game_folder(
        &self,
        app: &'static SteamApp,
        game: Option<&Path>,
    ) -> Result<Option<PathBuf>> {
        let Some(game) = game else { return Ok(None) };
        let find = |_| app.folder(&*self.files, game).map(Arc::new);
        Ok(Some(self.pin((app, game.to_path_buf()), find)?.to_path_buf()))
    }

    fn pin<K: AnyKey, T: Any + Send + Sync>(
        &self,
        key: K,
        make: impl FnOnce(Arc<K>) -> Result<Arc<T>>,
    ) -> Result<Arc<T>> {
        if let Some(value) = locked(&self.pinned).get(&key as &dyn AnyKey) {
            return Ok(downcast(value));
        }
        let key = Arc::new(key);
        let value = make(Arc::clone(&key))?;
        // Of two threads that load the same at once, both keep what the first has pinned.
        Ok(downcast(locked(&self.pinned).entry(key).or_insert(value)))
    }
}

/// What an engine has loaded, from the least recently used entry to the most.
///
/// The lock is never held while files are read. So no task waits for another, and two that miss the
/// same entry at once both load it.
#[derive(Default)]
pub struct GameCache(Mutex<Entries>);

type Entries = IndexMap<Arc<dyn AnyKey>, Arc<Entry>>;

struct Entry {
    value: AnyValue,
    trace: Trace,
}

impl GameCache {
    fn get<L: Load>(
        &self,
        load: Arc<L>,
        files: &dyn Files,
        threads: &Threads,
    ) -> Result<Arc<L::Output>> {
        let entry = match self.find(&*load, files) {
            Some(entry) => entry,
            None => {
                let (output, trace) = Trace::record(files, |files| load.load(files, threads));
                Arc::new(Entry { value: Arc::new(output?), trace })
            }
        };
        let output = downcast(&entry.value);
        self.keep(load, entry);
        Ok(output)
    }

    /// An entry whose files have changed is dropped, so that it is not in memory beside its successor.
    fn find(&self, key: &dyn AnyKey, files: &dyn Files) -> Option<Arc<Entry>> {
        let entry = self.entries().get(key).cloned()?;
        if entry.trace.holds(files) {
            return Some(entry);
        }
        self.entries().shift_remove(key);
        None
    }

    /// Makes an entry the most recently used. That one stays, however large it is.
    fn keep(&self, key: Arc<dyn AnyKey>, entry: Arc<Entry>) {
        let is_over_limit = |entries: &Entries| {
            let sizes = entries.values().map(|entry| entry.trace.bytes_read);
            entries.len() > MOST_ENTRIES || sizes.fold(0, u64::saturating_add) > MOST_BYTES_READ
        };
        let mut entries = self.entries();
        entries.shift_remove(&key);
        entries.insert(key, entry);
        while entries.len() > 1 && is_over_limit(&entries) {
            entries.shift_remove_index(0);
        }
    }

    fn entries(&self) -> MutexGuard<'_, Entries> {
        locked(&self.0)
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

type AnyValue = Arc<dyn Any + Send + Sync>;

fn downcast<T: Any + Send + Sync>(value: &AnyValue) -> Arc<T> {
    Arc::clone(value).downcast().expect("each type of key has one type of value")
}

/// `Hash` and `Eq` for a trait object, so that one map can have keys of many types.
trait AnyKey: Any + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;

    fn hash_into(&self, state: &mut dyn Hasher);
}

impl<K: Any + Hash + Eq + Send + Sync> AnyKey for K {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn hash_into(&self, mut state: &mut dyn Hasher) {
        self.hash(&mut state);
    }
}

impl PartialEq for dyn AnyKey {
    fn eq(&self, other: &Self) -> bool {
        self.equals(other)
    }
}

impl Eq for dyn AnyKey {}

impl Hash for dyn AnyKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hash_into(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::FileEntry;

    /// Files of any size, which is their name.
    struct Hollow;

    impl Files for Hollow {
        fn entry(&self, path: &Path) -> Option<FileEntry> {
            Some(FileEntry::File { size: path.to_str()?.parse().ok()?, version: 0 })
        }

        fn open(&self, _: &Path) -> std::io::Result<Box<dyn std::io::Read + '_>> {
            Ok(Box::new(std::io::empty()))
        }

        fn list(&self, _: &Path) -> std::io::Result<Vec<PathBuf>> {
            Ok(Vec::new())
        }
    }

    #[derive(PartialEq, Eq, Hash)]
    struct OfSize(u64);

    impl Load for OfSize {
        type Output = bool;

        fn load(&self, files: &dyn Files, _: &Threads) -> Result<bool> {
            Ok(files.open(self.0.to_string().as_ref()).is_ok())
        }
    }

    #[test]
    fn large_entries_push_out_the_least_recently_used() {
        let cache = GameCache::default();
        let get = |size| cache.get(Arc::new(OfSize(size)), &Hollow, &Threads::default()).unwrap();
        let has = |size| cache.find(&OfSize(size), &Hollow).is_some();
        let [a, b, c] = [1, 2, 3].map(|more| MOST_BYTES_READ / 3 + more);
        for size in [a, b, a, c] {
            get(size);
        }
        assert_eq!([a, b, c].map(has), [true, false, true]);
        let huge = 2 * MOST_BYTES_READ;
        get(huge);
        assert_eq!([a, c, huge].map(has), [false, false, true]);
    }
}
