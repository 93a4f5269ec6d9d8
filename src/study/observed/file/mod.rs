//! What a player really saw, as a table of text: from a CSV file, or from a game's save.

use std::path::Path;

use csv::StringRecord;

pub use crate::files::csv::{Marks, Reading};

use crate::base::error::{Error, Result};
use crate::files::csv::{Line, Rows, Table, read as read_csv, require_text};
use crate::files::folder::file_name;
use crate::files::{Files, read_start, read_text};
use crate::games::save_format;
use crate::model::observed::{History, SaveFormat, SaveRow, SaveTable};
use crate::study::context::Context;

const MOST_MEGABYTES: u64 = 256;

pub struct Observations {
    pub name: String,
    pub headers: Vec<String>,
    pub marks: Marks,
    body: Body,
}

enum Body {
    Table(Table),
    Save(SaveTable),
}

/// Hands out one record at a time, so that a long file takes no more memory than its text.
pub struct Records<'a>(Cursor<'a>);

enum Cursor<'a> {
    Table { rows: Box<Rows<'a>>, headers: &'a [String] },
    Save(std::slice::Iter<'a, SaveRow>),
}

pub struct Record<'a> {
    origin: Origin<'a>,
    cells: &'a StringRecord,
}

#[derive(Clone, Copy)]
enum Origin<'a> {
    Line(Line<'a>),
    Save(&'a SaveRow),
}

/// A file's first records, from which its form is judged.
pub struct Head(Vec<StringRecord>);

impl Observations {
    /// `is_known` tells a header from a title above it.
    pub fn read(context: Context, path: &Path, is_known: &dyn Fn(&str) -> bool) -> Result<Self> {
        let files = &*context.loader.files;
        require_text(&read_start(files, path)?, path)
            .map_err(|error| error.help("save the sheet as CSV, or unpack the save"))?;
        match save_format(files, path)? {
            Some(format) => Self::read_save(context, path, format),
            None => Self::read_table(files, path, is_known),
        }
    }

    fn read_table(files: &dyn Files, path: &Path, is_known: &dyn Fn(&str) -> bool) -> Result<Self> {
        let table =
            read_csv(read_text(files, path, MOST_MEGABYTES)?, is_known)?.ok_or_else(|| {
                let name = path.display();
                Error::new(format!("{name} has no header that names one of the model's columns"))
                    .help(
                        "start it with a line such as `outcome,count`; \
                 `oddsmith models MODEL` lists the columns",
                    )
            })?;
        let (headers, marks) = (table.headers.clone(), table.marks);
        Ok(Self { name: file_name(path), headers, marks, body: Body::Table(table) })
    }

    fn read_save(context: Context, path: &Path, format: &SaveFormat) -> Result<Self> {
        let Context { scenario, definition: model, loader, .. } = context;
        let save = (format.read)(&*loader.files, path)?;
        let (name, samples_are) = (format.model.name, format.model.samples_are);
        if model.name != name {
            let message = format!("a save holds {samples_are}, but the model is {}", model.name);
            return Err(Error::new(message).help(format!("use {name}")));
        }
        let save = save.table(&scenario.setup, loader)?;
        let headers = save.headers.clone();
        Ok(Self { name: file_name(path), headers, marks: Marks::English, body: Body::Save(save) })
    }

    pub fn save(&self) -> Option<&SaveTable> {
        match &self.body {
            Body::Table(_) => None,
            Body::Save(save) => Some(save),
        }
    }

    /// What the game calls the column at this position, where the scenario has not taken its name.
    pub fn field<'a>(&'a self, cell: usize, name: &'a str) -> &'a str {
        self.save().map_or(name, |save| &save.headers[cell])
    }

    pub fn records(&self) -> Result<Records<'_>> {
        Ok(Records(match &self.body {
            Body::Table(table) => {
                Cursor::Table { rows: Box::new(table.rows()?), headers: &self.headers }
            }
            Body::Save(save) => Cursor::Save(save.rows.iter()),
        }))
    }

    pub fn head(&self) -> Result<Head> {
        const MOST_RECORDS: usize = 10_000;
        const MOST_BYTES: usize = 16 << 20;
        let mut records = self.records()?;
        let mut head = Vec::new();
        let mut bytes = 0;
        while head.len() < MOST_RECORDS
            && bytes < MOST_BYTES
            && let Some(Record { cells, .. }) = records.next()?
        {
            bytes += cells.as_slice().len() + size_of::<usize>() * cells.len();
            head.push(cells.iter().map(str::trim).collect());
        }
        Ok(Head(head))
    }
}

impl Head {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The cells of one column, one for each record.
    pub fn column(&self, index: usize) -> impl Iterator<Item = &str> {
        self.0.iter().map(move |cells| cells.get(index).unwrap_or_default())
    }
}

impl Records<'_> {
    pub fn next(&mut self) -> Result<Option<Record<'_>>> {
        Ok(match &mut self.0 {
            Cursor::Table { rows, headers } => {
                let line = rows.next_under(headers)?;
                line.map(|line| Record { origin: Origin::Line(line), cells: &rows.cells })
            }
            Cursor::Save(rows) => {
                rows.next().map(|row| Record { origin: Origin::Save(row), cells: &row.cells })
            }
        })
    }
}

impl<'a> Record<'a> {
    /// `None` unless it is from a save.
    pub fn history(&self) -> Option<&'a History> {
        match self.origin {
            Origin::Line(_) => None,
            Origin::Save(row) => Some(&row.history),
        }
    }

    /// The same record with other cells.
    pub fn with<'b>(&'b self, cells: &'b StringRecord) -> Record<'b> {
        Record { origin: self.origin, cells }
    }

    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).unwrap_or_default().trim()
    }

    pub fn label(&self) -> String {
        match self.origin {
            Origin::Line(line) => format!("Line {}", line.number),
            Origin::Save(row) => row.label.clone(),
        }
    }

    /// Points an error at this record, wherever it pointed before.
    pub fn blame(&self, error: Error) -> Error {
        match self.origin {
            Origin::Line(line) => error.moved_to(&line.place()),
            Origin::Save(_) => error,
        }
    }
}
