//! Game data that has been read once, and serves every run that needs it.

use std::any::Any;
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::fmt::Debug;
use std::rc::Rc;
use std::sync::Arc;

use super::Data;
use super::edit::Sources;
use crate::error::Result;
use crate::names::Names;

/// A game's figures, with where they came from and what was amiss.
pub(super) struct Loaded<T> {
    pub figures: T,
    pub data: Data,
    pub warnings: Vec<String>,
    pub sources: Rc<dyn Sources>,
}

#[derive(Default)]
pub struct Library {
    shelves: RefCell<HashMap<String, Rc<dyn Any>>>,
    names: RefCell<HashSet<Arc<Names>>>,
}

impl Library {
    /// One copy of a list of names for all the runs that have it. A pawn's backstories take 100 KB.
    pub fn shared(&self, names: &Arc<Names>) -> Arc<Names> {
        let mut known = self.names.borrow_mut();
        known.get(names).cloned().unwrap_or_else(|| {
            known.insert(Arc::clone(names));
            Arc::clone(names)
        })
    }

    pub(super) fn get<T: 'static>(
        &self,
        key: impl Debug,
        load: impl FnOnce() -> Result<T>,
    ) -> Result<Rc<T>> {
        let key = format!("{} {key:?}", std::any::type_name::<T>());
        if let Some(known) =
            self.shelves.borrow().get(&key).and_then(|any| Rc::clone(any).downcast().ok())
        {
            return Ok(known);
        }
        let loaded = Rc::new(load()?);
        self.shelves.borrow_mut().insert(key, loaded.clone());
        Ok(loaded)
    }
}
