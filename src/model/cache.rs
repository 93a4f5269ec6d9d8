//! Game data that has been read once, and serves every run that needs it.

use std::any::Any;
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::fmt::Debug;
use std::sync::Arc;

use super::Data;
use super::edit::Sources;
use crate::base::error::Result;
use crate::base::names::Names;
use crate::base::threads::Threads;
use crate::base::warning::Warning;
use crate::files::{Disk, Files};

/// A game's figures, with where they came from and what was amiss.
pub struct Loaded<T> {
    pub figures: T,
    pub data: Data,
    pub warnings: Vec<Warning>,
    pub sources: Arc<dyn Sources>,
}

/// The games that an engine has loaded.
#[derive(Default)]
pub struct GameCache {}

/// One task's way to the games and their files.
pub struct GameLoader {
    pub files: Arc<dyn Files>,
    pub threads: Threads,
    shelves: RefCell<HashMap<String, Arc<dyn Any + Send + Sync>>>,
    names: RefCell<HashSet<Arc<Names>>>,
}

impl Default for GameLoader {
    /// Reads the disk on the calling thread, and shares what it loads with no other task.
    fn default() -> Self {
        Self::new(Arc::default(), Arc::new(Disk), Threads::default())
    }
}

impl GameLoader {
    pub fn new(_cache: Arc<GameCache>, files: Arc<dyn Files>, threads: Threads) -> Self {
        Self { files, threads, shelves: RefCell::default(), names: RefCell::default() }
    }

    /// One copy of a list of names for all the runs that have it. A pawn's backstories take 100 KB.
    pub fn shared(&self, names: &Arc<Names>) -> Arc<Names> {
        let mut known = self.names.borrow_mut();
        known.get(names).cloned().unwrap_or_else(|| {
            known.insert(Arc::clone(names));
            Arc::clone(names)
        })
    }

    pub fn get<T: Send + Sync + 'static>(
        &self,
        key: impl Debug,
        load: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let key = format!("{} {key:?}", std::any::type_name::<T>());
        if let Some(known) =
            self.shelves.borrow().get(&key).and_then(|any| Arc::clone(any).downcast().ok())
        {
            return Ok(known);
        }
        let loaded = Arc::new(load()?);
        self.shelves.borrow_mut().insert(key, loaded.clone());
        Ok(loaded)
    }
}
