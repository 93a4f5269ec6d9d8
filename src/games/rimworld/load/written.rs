//! The defs as the game holds them, each part with the place where it was written.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use crate::base::source::Place;
use crate::xml::Element;

/// Every def that generation reads, and any other that a mod has a hand in.
#[derive(Default)]
pub struct Written {
    tables: IndexMap<String, IndexMap<String, Def>>,
    /// For each table and name, the fault that cost a def.
    dropped: IndexMap<(String, String), Place>,
    /// For each def that a patch took away, that patch.
    removed: HashMap<String, Place>,
    /// The names of the defs whose class is a mod's own, and that are in no table of the game's.
    of_mod_classes: HashSet<String>,
}

pub struct Def {
    /// The def after patches, inheritance and the game's reading.
    pub element: Element,
    /// Its element's name in the files, which need not be its type.
    pub tag: String,
    /// The id of the pack whose files hold it. One that a patch made has none.
    pub pack: Option<String>,
    /// The `Name` of each def that it inherits from, the nearest first.
    pub ancestors: Vec<String>,
    /// The last patch that changed it or one of its ancestors.
    pub patched_at: Option<Place>,
}

impl Def {
    /// Where it was last patched, or else where it stands.
    pub fn last_change(&self) -> Option<&Place> {
        self.patched_at.as_ref().or(Some(&self.element.place))
    }
}

impl Written {
    /// A def that replaces another goes to the end of its table.
    pub fn insert(&mut self, table: &str, name: String, def: Def) {
        let defs = self.tables.entry(table.to_owned()).or_default();
        defs.shift_remove(&name);
        defs.insert(name, def);
    }

    pub fn note_dropped(&mut self, table: &str, name: &str, fault: Place) {
        self.dropped.insert((table.to_owned(), name.to_owned()), fault);
    }

    pub fn note_removed(&mut self, name: &str, patch: &Place) {
        self.removed.insert(name.to_owned(), patch.clone());
    }

    pub fn removed(&self, name: &str) -> Option<&Place> {
        self.removed.get(name)
    }

    pub fn note_of_mod_class(&mut self, name: &str) {
        self.of_mod_classes.insert(name.to_owned());
    }

    pub fn is_empty(&self) -> bool {
        self.tables.is_empty()
    }

    pub fn get(&self, table: &str, name: &str) -> Option<&Def> {
        self.tables.get(table)?.get(name)
    }

    pub fn table(&self, table: &str) -> impl Iterator<Item = (&str, &Def)> {
        self.tables.get(table).into_iter().flatten().map(|(name, def)| (name.as_str(), def))
    }

    pub fn table_names(&self) -> impl Iterator<Item = &str> {
        self.tables.keys().map(String::as_str)
    }

    pub fn names(&self, table: &str) -> impl Iterator<Item = &str> {
        self.table(table).map(|(name, _)| name)
    }

    pub fn dropped(&self, table: &str, name: &str) -> Option<&Place> {
        self.dropped.get(&(table.to_owned(), name.to_owned()))
    }

    /// Each def that was dropped and has no other of its name in force: its table, name and fault.
    pub fn lost(&self) -> impl Iterator<Item = (&str, &str, &Place)> {
        let all =
            self.dropped.iter().map(|((table, name), at)| (table.as_str(), name.as_str(), at));
        all.filter(|(table, name, _)| self.get(table, name).is_none())
    }

    /// Such a def may derive from any type, and its code may make others from it.
    pub fn is_of_mod_class(&self, name: &str) -> bool {
        self.of_mod_classes.contains(name)
    }
}
