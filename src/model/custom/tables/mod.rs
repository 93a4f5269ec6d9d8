//! A custom model's data tables: their rows are gathered, typed, changed by `[set]` and named.

mod cells;
mod sources;

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::block::{Columns, Compound, Type};
use crate::base::error::{Error, Result};
use crate::base::names::{Names, choose, loose};
use crate::base::rational::Tracked;
use crate::model::catalogue::{Figures, Layout, NoFigures};
use crate::model::game_rows::{Query, RowReader, in_path};
use crate::model::{Inputs, Warnings};
use crate::scenario::data::{DataTable, MOST_ROWS, Row, too_many_rows};
use cells::Field;

/// Every cell, by table, row and field.
#[derive(Clone, Serialize, Deserialize)]
struct Cells(IndexMap<String, IndexMap<String, IndexMap<String, Value>>>);

impl Figures for Cells {
    const LAYOUT: Layout = Layout { alias: without_prefix, ..Layout::PLAIN };
}

/// A name in capitals, such as `UNIT_AXEMAN`, may be typed without its first word.
fn without_prefix(name: &str) -> Option<&str> {
    name.split_once('_').map(|(_, short)| short).filter(|_| !name.contains(char::is_lowercase))
}

type ShortName = fn(&str) -> String;

struct Table<'a> {
    written: &'a DataTable,
    names: Names,
    fields: Vec<Field>,
    short_name: ShortName,
}

/// Puts each table among the compounds, and gives the names of its rows.
pub fn read(
    inputs: &mut Inputs,
    readers: &[&RowReader],
    columns: &mut Columns,
) -> Result<IndexMap<String, Arc<Names>>> {
    let written = inputs.setup.data();
    let reader = reader_of(written, readers)?;
    let is_asked = inputs.setup.game.is_some() || !inputs.setup.mods.is_empty();
    let queries = written.iter().filter_map(|table| Query::of(table)).collect();
    let loaded = reader.filter(|_| is_asked).map(|reader| (reader.read)(inputs, queries));
    let loaded = loaded.transpose()?;
    let mut selected = loaded.iter().flat_map(|loaded| &loaded.figures);

    let (mut tables, mut all) = (Vec::new(), Cells(IndexMap::new()));
    for table in written {
        let reader = reader.filter(|_| table.in_game.is_some());
        let of_game = reader.and_then(|_| selected.next()?.as_deref());
        let rows = rows_of(table, of_game, &mut inputs.data.files)?;
        warn_of_total(table, &mut inputs.warnings);
        let short_name = reader.map_or(str::to_owned as ShortName, |reader| reader.short_name);
        let mut names = names_of(&rows, of_game.is_some(), short_name)?;
        // Someone chose the order of a table that is written out. A game's files have it by chance.
        names.is_ordered = table.in_game.is_none();
        for (index, row) in rows.iter().enumerate() {
            let label = row.label.clone().or_else(|| (reader?.label)(&row.name));
            names.set_label(index, label.unwrap_or_default());
        }
        let field = |name: &&str| Field::new(name, table, &rows, &mut inputs.warnings);
        let fields: Vec<Field> = table.field_names().iter().map(field).try_collect()?;
        let row = |(index, row): (usize, &&Row)| {
            let cells = fields.iter().map(|own| (own.name.clone(), own.values[index].clone()));
            (in_path(&row.name), cells.collect())
        };
        all.0.insert(table.name.value.clone(), rows.iter().enumerate().map(row).collect());
        tables.push(Table { written: table, names, fields, short_name });
    }
    inputs.sources =
        Arc::new(sources::Places { tables: written.into(), game: inputs.sources.clone() });

    let (all, _) = inputs.overrides.apply(&all, NoFigures {})?;
    let mut row_names = IndexMap::new();
    for (table, cells) in tables.into_iter().zip(all.0.values()) {
        let name = &table.written.name;
        columns.require_free(name)?;
        let names = Arc::new(table.names.clone());
        let list = table.with_cells(cells, &names, inputs)?;
        columns.compounds.insert(name.value.clone(), Arc::new(list));
        row_names.insert(name.value.clone(), names);
    }
    Ok(row_names)
}

/// The reader of the game that the tables name, if any does. A setup has only one game folder.
fn reader_of<'r>(
    tables: &[Arc<DataTable>],
    readers: &[&'r RowReader],
) -> Result<Option<&'r RowReader>> {
    let choices: Vec<_> = readers.iter().map(|reader| (reader.game, *reader)).collect();
    let mut found: Option<&RowReader> = None;
    for game in tables.iter().filter_map(|table| Some(&table.in_game.as_ref()?.game)) {
        let own = choose("game", game, &choices)?;
        if found.replace(own).is_some_and(|earlier| earlier.game != own.game) {
            return Err(game.error("a scenario's tables must all be from one game"));
        }
    }
    Ok(found)
}

/// The game's rows or else the file's, and then those in the scenario. `files` notes what was read.
fn rows_of<'a>(
    table: &'a DataTable,
    of_game: Option<&'a [Row]>,
    files: &mut Vec<String>,
) -> Result<Vec<&'a Row>> {
    let first = match (of_game, &table.file, &table.in_game) {
        (Some(rows), ..) => rows,
        (None, Some((name, rows)), _) => {
            if !table.is_shipped && !files.contains(name) {
                files.push(name.clone());
            }
            rows
        }
        (None, None, Some(in_game)) => {
            return Err(in_game
                .game
                .error(format!("`{}` is read from the game's own folder", table.name.value))
                .help("add --game DIR, or `game` above the first [section]")
                .help("or give the table a `file` to use without one"));
        }
        (None, None, None) => &[],
    };
    if first.len() + table.rows.len() > MOST_ROWS {
        return Err(too_many_rows(&table.name.place));
    }
    Ok(first.iter().chain(&table.rows).collect())
}

/// A spreadsheet often ends with a row that adds up the others.
fn warn_of_total(table: &DataTable, warnings: &mut Warnings) {
    let Some((file, [.., last])) = table.file.as_ref().map(|(file, rows)| (file, &rows[..])) else {
        return;
    };
    if ["total", "totals", "sum", "grandtotal"].contains(&&*loose(&last.name)) {
        warnings.add(format!("`{}` in {file} is read as a row like any other.", last.name.value));
    }
}

/// A game tells names apart by their capitals. To a person, two such rows are one row twice.
fn names_of(rows: &[&Row], is_of_game: bool, short_name: ShortName) -> Result<Names> {
    let identity = |row: &Row| {
        let name = in_path(&row.name);
        if is_of_game { name } else { loose(&name) }
    };
    let mut seen = std::collections::HashMap::new();
    for row in rows {
        if let Some(earlier) = seen.insert(identity(row), row) {
            return Err(twice(row, earlier));
        }
    }
    Ok(shortened(rows.iter().map(|row| row.name.as_str()).collect(), short_name))
}

fn twice(row: &Row, earlier: &Row) -> Error {
    let at = earlier.name.place.file_and_line();
    row.name
        .error(format!("there is already a row called `{}`, at {at}", earlier.name.value))
        .help("remove or rename one of them, or let `name` pick something that tells them apart")
}

/// Each name is shown in its short form, unless another has the same, and can be typed in either.
fn shortened(written: Vec<&str>, short_name: ShortName) -> Names {
    let short: Vec<String> = written.iter().map(|name| short_name(name)).collect();
    let counts = short.iter().counts();
    let mut names = Names::default();
    names.is_of_table = true;
    for (name, short) in written.iter().zip(&short) {
        if short == name || counts[short] > 1 {
            names.push(*name);
        } else {
            let index = names.push(short);
            names.alias(index, *name);
        }
    }
    names
}

impl Table<'_> {
    /// The table as a list of records, with its cells as `[set]` has left them.
    fn with_cells(
        &self,
        cells: &IndexMap<String, IndexMap<String, Value>>,
        names: &Arc<Names>,
        inputs: &Inputs,
    ) -> Result<Compound> {
        let mut records = vec![IndexMap::new(); cells.len()];
        for field in &self.fields {
            let present = |(row, cells): (&String, &IndexMap<String, Value>)| {
                let path = format!("{}.{row}.{}", self.written.name.value, field.name);
                let value = cells.get(&field.name).cloned().unwrap_or_default();
                match inputs.overrides.places.get(&path) {
                    Some(place) => field.set_to(value, &path, place, inputs.setup, self.short_name),
                    None => Ok(value),
                }
            };
            let values: Vec<Value> = cells.iter().map(present).try_collect()?;
            let (ty, numbers) = field.as_numbers(&values, self.short_name);
            for (record, number) in records.iter_mut().zip(numbers) {
                let cell = Compound::Constant(Tracked::typed(number), ty.clone());
                record.insert(field.name.clone(), cell);
            }
        }
        let record = |(index, fields): (usize, _)| {
            let name =
                Compound::Constant(Tracked::typed(index as f64), Type::Category(names.clone()));
            Compound::Record { name: Some(Box::new(name)), fields }
        };
        let entries = records.into_iter().enumerate().map(record).collect();
        Ok(Compound::List { entries, size: None, is_pool: false })
    }
}
