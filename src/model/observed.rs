//! What a game tells the study of observations: how to read its saves, and what changes in play.

use std::path::Path;

use csv::StringRecord;
use indexmap::IndexMap;
use serde_json::Value;

use super::{Data, Definition, GameLoader};
use crate::base::error::Result;
use crate::files::Files;
use crate::scenario::Setup;

/// One game's kind of save.
pub struct SaveFormat {
    /// The model whose samples such a save holds.
    pub model: &'static Definition,
    /// Whether a file that starts with these bytes should be read as such a save.
    pub recognises: fn(&[u8]) -> bool,
    pub read: fn(&dyn Files, &Path) -> Result<Box<dyn Save>>,
}

/// A save that has been read.
pub trait Save {
    /// The samples, as a player would have written them into a CSV file.
    fn table(&self) -> SaveTable;

    /// The request that all the samples were made under, each setting as `KEY=VALUE`.
    fn request(&self, setup: &Setup, loader: &GameLoader) -> Result<Vec<String>>;

    /// Reasons why the samples may not fit a sound model that rests on `data`.
    fn cautions(&self, data: &Data) -> Vec<String>;

    /// Each sample as it was read, with the fields that are not tested too.
    fn into_samples(self: Box<Self>) -> Vec<IndexMap<String, Value>>;
}

pub struct SaveTable {
    /// Names of the model's columns and request keys.
    pub headers: Vec<String>,
    pub rows: Vec<SaveRow>,
}

pub struct SaveRow {
    /// What a player knows the sample by.
    pub label: String,
    pub cells: StringRecord,
}

/// Columns whose values go on changing in play, so that what a player sees may not be what was drawn.
pub struct Drift {
    pub models: &'static [&'static Definition],
    /// What the names of the columns start with.
    pub prefix: &'static str,
    pub caution: &'static str,
}

impl Drift {
    pub fn affects(&self, model: &Definition, column: &str) -> bool {
        column.starts_with(self.prefix) && self.models.iter().any(|own| own.name == model.name)
    }
}
