//! Which patch last changed each def. It is to blame for a fault that shows in the game's own files.

use std::collections::HashMap;

use crate::base::source::Place;
use crate::xml::Element;

/// The places of the patches, under the names that the defs had before any patch ran.
#[derive(Default)]
pub struct Touched {
    by_def_name: HashMap<String, Place>,
    by_name: HashMap<String, Place>,
}

impl Touched {
    pub fn note(&mut self, original: &Element, patch: &Place) {
        if let Some(name) = original.field_text("defName") {
            self.by_def_name.insert(name.to_owned(), patch.clone());
        }
        if let Some(name) = original.attribute("Name") {
            self.by_name.insert(name.to_owned(), patch.clone());
        }
    }

    pub fn def(&self, def_name: &str) -> Option<&Place> {
        self.by_def_name.get(def_name)
    }

    pub fn defs(&self) -> impl Iterator<Item = (&str, &Place)> {
        self.by_def_name.iter().map(|(name, patch)| (name.as_str(), patch))
    }

    pub fn parent(&self, name: &str) -> Option<&Place> {
        self.by_name.get(name)
    }
}
