//! `[data]`: tables of named rows, as a scenario writes them.
//!
//! Rows that stand in the scenario or in a CSV file are read here. Those in a game's XML depend on
//! the mods, and are read when the model is built.

mod sheet;

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::Value;

use super::fields::{Field, Fields, plain_name};
use super::keys;
use super::read::folder_name;
use crate::base::error::{Error, Result};
use crate::base::names::unknown;
use crate::base::number::{count, parse_with_percent};
use crate::base::source::{Located, Place, Text};
use crate::files::Files;

/// A table is a list, and the language has this limit on those.
pub const MOST_ROWS: usize = 1_000;
pub const MOST_FIELDS: usize = 100;
const MOST_TABLES: usize = 100;

#[derive(Clone, Debug)]
pub struct DataTable {
    pub name: Text,
    pub in_game: Option<InGame>,
    /// The XPath or the header that gives a row its name.
    pub named_by: Option<Text>,
    /// Each field with its XPath or header. If there are none, the rows say what fields it has.
    pub fields: Vec<(Text, Text)>,
    pub defaults: Vec<(Text, Located<Value>)>,
    /// The CSV file as the scenario names it, with its rows.
    pub file: Option<(String, Vec<Row>)>,
    pub path: Option<PathBuf>,
    /// The rows that stand in the scenario. They come after any others.
    pub rows: Vec<Row>,
    /// Whether it is inside the program, where nobody can edit it.
    pub is_shipped: bool,
}

#[derive(Clone, Debug)]
pub struct InGame {
    pub game: Text,
    /// An XPath.
    pub rows: Text,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub name: Text,
    /// What the game calls it, if its files say.
    pub label: Option<String>,
    /// Numbers, flags and text. A blank cell is left out.
    pub cells: IndexMap<String, Located<Value>>,
}

pub fn too_many_rows(place: &Place) -> Error {
    let most = count(MOST_ROWS as u64);
    Error::limit(format!("this table has more rows than the limit of {most}")).at(place)
}

/// `locate` finds a file that the scenario names.
pub(super) fn read(
    section: &Field,
    files: &dyn Files,
    locate: &dyn Fn(&str) -> PathBuf,
) -> Result<Vec<Arc<DataTable>>> {
    let tables = section.table()?.all;
    if let Some(extra) = tables.get(MOST_TABLES) {
        return Err(extra
            .key
            .error(format!("there are more tables than the limit of {MOST_TABLES}")));
    }
    tables.iter().map(|field| table(field, files, locate).map(Arc::new)).collect()
}

fn table(field: &Field, files: &dyn Files, locate: &dyn Fn(&str) -> PathBuf) -> Result<DataTable> {
    let name = plain_name(field.key.clone(), "a table's")?;
    if !field.is_table() {
        return Err(field.must_be(&format!("a table, headed [data.{}]", name.value)));
    }
    let is_setting = |own: &Field| !own.is_table() || ["fields", "defaults"].contains(&&**own.key);
    let (settings, rows) = field.table()?.split(is_setting);
    let settings = settings.only(keys::DATA).map_err(|error| {
        error.help("a row is a name with its cells, as in sword = { damage = 8, weight = 2 }")
    })?;
    let field_of = |own: &Field| Ok((plain_name(own.key.clone(), "a field's")?, own.text()?));
    let mut table = DataTable {
        name,
        in_game: in_game(&settings)?,
        named_by: settings.get("name", Field::text)?,
        fields: settings
            .get("fields", |fields| fields.table()?.all.iter().map(field_of).collect())?
            .unwrap_or_default(),
        defaults: settings.get("defaults", cells)?.unwrap_or_default(),
        file: None,
        path: None,
        rows: rows.iter().map(row).try_collect()?,
        is_shipped: false,
    };
    if let Some(file) = settings.get("file", |own| Ok(own.text()?.with(folder_name(own)?)))? {
        let path = locate(&file);
        let rows = sheet::read(files, &path, &table).map_err(|error| error.at(&file.place))?;
        (table.file, table.path) = (Some((file.value, rows)), Some(path));
    }
    table.check(&rows)?;
    Ok(table)
}

fn in_game(settings: &Fields) -> Result<Option<InGame>> {
    match (settings.get("game", Field::text)?, settings.get("rows", Field::text)?) {
        (Some(game), Some(rows)) => Ok(Some(InGame { game, rows })),
        (None, None) => Ok(None),
        (Some(game), None) => Err(game
            .error("a table from a game needs `rows`")
            .help("give an XPath that selects them, as in rows = \"UnitInfo[iCombat > 0]\"")),
        (None, Some(rows)) => Err(rows.error("`rows` is an XPath, and so needs a `game`")),
    }
}

fn row(field: &Field) -> Result<Row> {
    let cells = cells(field)?.into_iter().map(|(name, value)| (name.value, value));
    Ok(Row { name: field.key.clone(), label: None, cells: cells.collect() })
}

fn cells(field: &Field) -> Result<Vec<(Text, Located<Value>)>> {
    let cell = |own: &Field| {
        let mut cell = own.plain()?;
        if cell.is_array() || cell.is_object() {
            return Err(own.must_be("one number, one name, or true or false"));
        }
        cell.value = with_percent_read(cell.value);
        Ok((plain_name(own.key.clone(), "a field's")?, cell))
    };
    field.table()?.all.iter().map(cell).collect()
}

/// TOML has no percentages, so they come as text.
pub fn with_percent_read(value: Value) -> Value {
    let share = value.as_str().filter(|text| text.ends_with('%')).and_then(parse_with_percent);
    share.filter(|share| share.is_finite()).map_or(value, Value::from)
}

impl DataTable {
    /// `written` are the rows that stand in the scenario.
    fn check(&self, written: &[Field]) -> Result<()> {
        if self.in_game.is_some() && self.fields.is_empty() {
            return Err(self
                .name
                .error("a table from a game needs `fields`")
                .help("give each its XPath, as in fields = { strength = \"iCombat\" }"));
        } else if self.in_game.is_none() && self.file.is_none() && self.rows.is_empty() {
            return Err(self
                .name
                .error("this table has no rows")
                .help("write some, as in sword = { damage = 8 }, or give a `file` or a `game`"));
        } else if self.field_names().len() > MOST_FIELDS {
            let message = format!("this table has more fields than the limit of {MOST_FIELDS}");
            return Err(Error::limit(message).at(&self.name.place));
        } else if self.fields.is_empty() {
            return Ok(());
        }
        let known = self.field_names();
        let in_rows = written.iter().flat_map(cells).flatten().map(|(name, _)| name);
        let mut named = in_rows.chain(self.defaults.iter().map(|(name, _)| name.clone()));
        match named.find(|name| !known.contains(&name.as_str())) {
            Some(name) => Err(unknown("field", &name, known.iter().copied(), &known)),
            None => Ok(()),
        }
    }

    /// Those that `fields` lists, or else all that any row or default has.
    pub fn field_names(&self) -> Vec<&str> {
        if !self.fields.is_empty() {
            return self.fields.iter().map(|(name, _)| name.as_str()).collect();
        }
        let rows = self.file.iter().flat_map(|(_, rows)| rows).chain(&self.rows);
        let in_rows = rows.flat_map(|row| row.cells.keys());
        let in_defaults = self.defaults.iter().map(|(name, _)| &name.value);
        in_rows.chain(in_defaults).map(String::as_str).unique().collect()
    }

    /// The table as a report states it: where its rows come from, and those that the scenario has.
    pub fn as_stated(&self) -> Vec<(String, String)> {
        let listed = |cells: Vec<(&String, String)>| {
            cells.iter().map(|(field, value)| format!("{field} = {value}")).join(", ")
        };
        let fields = self.fields.iter().map(|(name, text)| (&name.value, text.value.clone()));
        let defaults = self.defaults.iter().map(|(name, cell)| (&name.value, cell.to_string()));
        let settings = [
            ("game", self.in_game.as_ref().map(|own| own.game.value.clone())),
            ("rows", self.in_game.as_ref().map(|own| own.rows.value.clone())),
            ("file", self.file.as_ref().map(|(name, _)| name.clone())),
            ("name", self.named_by.as_ref().map(|text| text.value.clone())),
            ("fields", Some(listed(fields.collect())).filter(|text| !text.is_empty())),
            ("defaults", Some(listed(defaults.collect())).filter(|text| !text.is_empty())),
        ];
        let table = &self.name.value;
        let setting = |(key, text): (_, Option<_>)| Some((format!("{table}: {key}"), text?));
        let row = |row: &Row| {
            let cells = row.cells.iter().map(|(field, cell)| (field, cell.to_string()));
            (format!("{table}.{}", row.name.value), listed(cells.collect()))
        };
        settings.into_iter().filter_map(setting).chain(self.rows.iter().map(row)).collect()
    }
}
