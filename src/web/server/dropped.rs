//! The files that were dropped on the page. They stay in memory, and never reach the disk.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use indexmap::IndexMap;

use crate::Memory;

/// Past this, the oldest files are forgotten.
const MOST_BYTES: usize = 512 << 20;

#[derive(Default)]
pub struct Dropped {
    pub files: Memory,
    /// The size of each, from the oldest to the newest.
    sizes: Mutex<IndexMap<PathBuf, usize>>,
}

impl Dropped {
    pub fn take(&self, key: PathBuf, bytes: &[u8]) {
        let mut sizes = self.sizes.lock().unwrap_or_else(PoisonError::into_inner);
        self.files.insert(&key, bytes);
        sizes.shift_remove(&key);
        sizes.insert(key, bytes.len());
        while sizes.values().sum::<usize>() > MOST_BYTES
            && let Some((oldest, _)) = sizes.shift_remove_index(0)
        {
            self.files.remove(oldest);
        }
    }
}
