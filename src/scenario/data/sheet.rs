//! A data table's rows, from a CSV file.

use std::path::Path;

use itertools::Itertools;
use serde_json::Value;

use super::{DataTable, MOST_FIELDS, MOST_ROWS, Row, too_many_rows};
use crate::base::error::{Error, Result};
use crate::base::names::{is_identifier, loose, unknown};
use crate::base::source::{Located, Place, Source, Text};
use crate::files::csv::{self, Marks, Table, decimal_mark, doubtful_mark};
use crate::files::{Files, read_bytes};

const MOST_MEGABYTES: u64 = 4;

/// A row's place, and the text of each of its cells.
type Line = Located<Vec<String>>;

pub fn read(files: &dyn Files, path: &Path, table: &DataTable) -> Result<Vec<Row>> {
    let bytes = read_bytes(files, path, MOST_MEGABYTES)?;
    csv::require_text(&bytes, path).map_err(|error| error.help("save the sheet as CSV"))?;
    let source = Source::decode(path.display().to_string(), bytes);
    let file = csv::read(source, &|cell| could_be_header(cell, table))?.ok_or_else(|| {
        let fields = table.fields.iter().map(|(name, _)| name.as_str()).join(",");
        let fields = if fields.is_empty() { "damage,weight" } else { &fields };
        Error::new(format!("{} has no header that names the table's fields", path.display()))
            .help(format!("start it with a line such as `name,{fields}`"))
    })?;
    let lines = lines_of(&file, &table.name.place)?;
    if lines.is_empty() {
        return Err(Error::new(format!("{} has no rows below its header", path.display())));
    }
    let names = name_column(&file, &lines, table)?;
    let fields = field_columns(&file, &lines, table, names)?;

    let cells = lines.iter().flat_map(|line| fields.iter().map(|(_, at)| line[*at].as_str()));
    let shown_mark = cells.filter_map(decimal_mark).all_equal_value().ok();
    let mark = shown_mark.or((file.marks == Marks::English).then_some('.'));
    let row = |line: &Line| {
        if line[names].is_empty() {
            return Err(line.error("this row has no name"));
        }
        let cell = |(field, at): &(String, usize)| {
            let value = value_of(&line[*at], mark).map_err(|error| error.at(&line.place))?;
            Ok((field.clone(), line.with(value)))
        };
        let filled = fields.iter().filter(|(_, at)| !line[*at].is_empty());
        Ok(Row {
            name: line.with(line[names].clone()),
            label: None,
            cells: filled.map(cell).collect::<Result<_>>()?,
        })
    };
    lines.iter().map(row).collect()
}

/// With no `fields` to look for, the header is the row that has the most words.
fn could_be_header(cell: &str, table: &DataTable) -> bool {
    if table.fields.is_empty() {
        return cell.contains(char::is_alphabetic) && !cell.contains([',', ';', '\t', '|']);
    }
    let spellings = table.fields.iter().flat_map(|(name, header)| [name, header]);
    spellings.chain(&table.named_by).any(|own| loose(own) == loose(cell))
}

fn lines_of(file: &Table, table: &Place) -> Result<Vec<Line>> {
    let (mut rows, mut lines) = (file.rows()?, Vec::new());
    while let Some(line) = rows.next_under(&file.headers)? {
        if lines.len() == MOST_ROWS {
            return Err(too_many_rows(table));
        }
        let cell = |at| rows.cells.get(at).unwrap_or_default().trim().to_owned();
        let value = (0..file.headers.len()).map(cell).collect();
        lines.push(Located { value, place: line.place() });
    }
    Ok(lines)
}

/// The column under this header, of which there may be only one.
fn column_under(file: &Table, wanted: &str) -> Result<Option<usize>> {
    let found = file.headers.iter().positions(|header| loose(header) == loose(wanted));
    found.at_most_one().map_err(|_| Error::new(format!("the file has two columns `{wanted}`")))
}

fn no_column(file: &Table, wanted: &Text) -> Error {
    unknown("header", wanted, file.headers.iter().map(String::as_str), &file.headers)
}

fn is_blank(lines: &[Line], at: usize) -> bool {
    lines.iter().all(|line| line[at].is_empty())
}

/// The one that `name` gives, or else the one headed `name`, or else the first.
fn name_column(file: &Table, lines: &[Line], table: &DataTable) -> Result<usize> {
    if let Some(header) = &table.named_by {
        match column_under(file, header)? {
            Some(at) => return Ok(at),
            // It is then an XPath, which the file need not repeat.
            None if table.in_game.is_some() => {}
            None => return Err(no_column(file, header)),
        }
    }
    let first = (0..file.headers.len()).find(|at| !is_blank(lines, *at));
    Ok(column_under(file, "name")?.or(first).unwrap_or_default())
}

/// Each field, with its column.
fn field_columns(
    file: &Table,
    lines: &[Line],
    table: &DataTable,
    names: usize,
) -> Result<Vec<(String, usize)>> {
    let mut fields: Vec<(String, usize)> = Vec::new();
    for (field, header) in &table.fields {
        match column_under(file, header)?.or(column_under(file, field)?) {
            Some(at) => fields.push((field.value.clone(), at)),
            // A game's table may have a field of which its stand-in knows only the default.
            None if table.in_game.is_some()
                && table.defaults.iter().any(|(own, _)| own.value == field.value) => {}
            None => return Err(no_column(file, header)),
        }
    }
    if !table.fields.is_empty() {
        return Ok(fields);
    }
    // Rows that are named by a number, such as a level, are looked up by it.
    let is_numbered = lines.iter().all(|line| Marks::Unknown.read(&line[names], false).is_ok());
    for (at, header) in file.headers.iter().enumerate() {
        if is_blank(lines, at) || (at == names && (!is_numbered || header.is_empty())) {
            continue;
        }
        let words = header.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let field = words.map(str::to_lowercase).join("_");
        let fault = if !is_identifier(&field) {
            format!("the header `{header}` of column {} cannot be a field's name", at + 1)
        } else if fields.iter().any(|(known, _)| loose(known) == loose(&field)) {
            format!("the file has two columns `{field}`")
        } else if fields.len() == MOST_FIELDS {
            format!("the file has more columns than the limit of {MOST_FIELDS}")
        } else {
            fields.push((field, at));
            continue;
        };
        return Err(Error::new(fault)
            .help("say which columns to read, as in fields = { damage = \"Damage (base)\" }"));
    }
    if fields.is_empty() {
        return Err(Error::new("the file has one column, but a table needs names and a field")
            .help("look for a row with more or fewer cells than the others"));
    }
    Ok(fields)
}

/// `decimal` is the mark that the file uses for decimals, if that is known.
fn value_of(text: &str, decimal: Option<char>) -> Result<Value> {
    let plain = match (doubtful_mark(text), decimal) {
        (None, _) => text.to_owned(),
        (Some(mark), Some(decimal)) if mark == decimal => text.replace(mark, "."),
        (Some(mark), Some(_)) => text.replace(mark, ""),
        (Some(mark), None) => {
            let message = format!("in `{text}`, the `{mark}` could mark thousands or decimals");
            return Err(Error::new(message).help(format!(
                "write `{}` for thousands, or give the decimals a fourth digit",
                text.replace(mark, "")
            )));
        }
    };
    let number = Marks::Unknown.read(&plain, false);
    Ok(number.map_or_else(|_| text.into(), |reading| crate::base::number::json(reading.value)))
}
