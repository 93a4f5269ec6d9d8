//! What a player really saw, as a table of text: from a CSV file, or from a game's save.

mod number;
mod table;

use std::io::Read;
use std::path::Path;

use csv::StringRecord;

pub use number::{Marks, Reading};

use crate::base::error::{Error, Result};
use crate::files::Files;
use crate::files::folder::file_name;
use crate::games::SAVE_FORMATS;
use crate::model::Definition;
use crate::model::observed::{Save, SaveFormat, SaveRow, SaveTable};
use table::{Line, Rows, Table};

/// The first bytes of a ZIP archive or a workbook, of an old Excel workbook, and of a Parquet file.
const NOT_TEXT: [&[u8]; 3] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"];

pub struct Observations {
    pub name: String,
    pub headers: Vec<String>,
    pub marks: Marks,
    pub save: Option<Box<dyn Save>>,
    body: Body,
}

enum Body {
    Table(Table),
    Save(Vec<SaveRow>),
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

enum Origin<'a> {
    Line(Line<'a>),
    /// The label of a save's row.
    Save(&'a str),
}

/// A file's first records, from which its form is judged.
pub struct Head(Vec<StringRecord>);

impl Observations {
    /// `is_known` tells a header from a title above it.
    pub fn read(
        files: &dyn Files,
        path: &Path,
        model: &Definition,
        is_known: &dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        let mut start = Vec::new();
        files
            .open(path)
            .and_then(|file| file.take(16).read_to_end(&mut start))
            .map_err(|cause| Error::file("read", path, &cause))?;
        if NOT_TEXT.iter().any(|magic| start.starts_with(magic)) {
            let path = path.display();
            let message =
                format!("{path} is a workbook, an archive or a Parquet file, and not text");
            return Err(Error::new(message).help("save the sheet as CSV, or unpack the save"));
        }
        match SAVE_FORMATS.into_iter().find(|format| (format.recognises)(&start)) {
            Some(format) => Self::read_save(files, path, model, format),
            None => table::read(files, path, is_known),
        }
    }

    fn read_save(
        files: &dyn Files,
        path: &Path,
        model: &Definition,
        format: &SaveFormat,
    ) -> Result<Self> {
        let save = (format.read)(files, path)?;
        let Definition { name, samples_are, .. } = *format.model;
        if model.name != name {
            let message = format!("a save holds {samples_are}, but the model is {}", model.name);
            return Err(Error::new(message).help(format!("use {name}")));
        }
        let SaveTable { headers, rows } = save.table();
        let name = file_name(path);
        Ok(Self { name, headers, marks: Marks::English, save: Some(save), body: Body::Save(rows) })
    }

    pub fn records(&self) -> Result<Records<'_>> {
        Ok(Records(match &self.body {
            Body::Table(table) => {
                Cursor::Table { rows: Box::new(table.rows()?), headers: &self.headers }
            }
            Body::Save(rows) => Cursor::Save(rows.iter()),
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
            Cursor::Save(rows) => rows
                .next()
                .map(|SaveRow { label, cells }| Record { origin: Origin::Save(label), cells }),
        })
    }
}

impl Record<'_> {
    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).unwrap_or_default().trim()
    }

    pub fn label(&self) -> String {
        match self.origin {
            Origin::Line(line) => format!("Line {}", line.number),
            Origin::Save(label) => label.to_owned(),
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
