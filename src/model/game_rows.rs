//! How a data table gets its rows from a game's XML. Each game supplies one [`RowReader`].

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::Inputs;
use super::cache::Loaded;
use crate::base::error::Result;
use crate::base::names::is_word_part;
use crate::base::source::Text;
use crate::scenario::data::{DataTable, Row};

pub struct RowReader {
    /// What a table's `game` calls it.
    pub game: &'static str,
    /// A name in its files, as people write it.
    pub short_name: fn(&str) -> String,
    /// What players call a name, if the game knows that without its files.
    pub label: fn(&str) -> Option<String>,
    /// Reads the game and the mods of the setup, and notes in the inputs that it did.
    pub read: Read,
}

type Read = fn(&mut Inputs, Vec<Query>) -> Result<Arc<Loaded<Selected>>>;

/// The rows of each query. `None` where there is no game folder, and no mod has the file.
pub type Selected = Vec<Option<Vec<Row>>>;

/// The XPaths of one table.
#[derive(Clone)]
pub struct Query {
    pub table: String,
    pub rows: Text,
    pub name: Option<Text>,
    pub fields: Vec<(Text, Text)>,
}

impl Query {
    pub fn of(table: &DataTable) -> Option<Self> {
        Some(Self {
            table: table.name.value.clone(),
            rows: table.in_game.as_ref()?.rows.clone(),
            name: table.named_by.clone(),
            fields: table.fields.clone(),
        })
    }

    /// The words in its XPaths, among which are the tags of all the records that it can reach.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let xpaths = [&self.rows].into_iter().chain(self.fields.iter().map(|(_, xpath)| xpath));
        xpaths.flat_map(|xpath| xpath.split(|c| !is_word_part(c)))
    }

    /// Where it was written is no part of a cache's key.
    fn key(&self) -> (&str, &str, Option<&str>, Vec<[&str; 2]>) {
        let fields = self.fields.iter().map(|(field, xpath)| [field.as_str(), xpath.as_str()]);
        (&self.table, &self.rows, self.name.as_ref().map(|name| name.as_str()), fields.collect())
    }
}

impl PartialEq for Query {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Query {}

impl Hash for Query {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

/// A row's name as it stands in a figure's path, where a dot would end it.
pub fn in_path(name: &str) -> String {
    name.replace('.', "_")
}
