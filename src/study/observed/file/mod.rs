//! What a player really saw, as a table of text: from a CSV file, or from a RimWorld save.

mod number;
mod save;
mod table;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use csv::StringRecord;

pub use number::{Marks, Reading};
pub use save::Save;

use crate::base::error::{Error, Result};
use table::{Line, Rows, Table};

pub struct Observations {
    pub name: String,
    pub headers: Vec<String>,
    pub marks: Marks,
    pub save: Option<Save>,
    body: Body,
}

enum Body {
    Table(Table),
    /// Each with its name.
    Pawns(Vec<(String, StringRecord)>),
}

/// Hands out one record at a time, so that a long file takes no more memory than its text.
pub struct Records<'a>(Cursor<'a>);

enum Cursor<'a> {
    Table { rows: Box<Rows<'a>>, headers: &'a [String] },
    Pawns(std::slice::Iter<'a, (String, StringRecord)>),
}

pub struct Record<'a> {
    origin: Origin<'a>,
    cells: &'a StringRecord,
}

enum Origin<'a> {
    Line(Line<'a>),
    Pawn(&'a str),
}

/// A file's first records, from which its form is judged.
pub struct Head(Vec<StringRecord>);

impl Observations {
    /// `is_known` tells a header from a title above it.
    pub fn read(path: &Path, is_known: &dyn Fn(&str) -> bool) -> Result<Self> {
        let mut start = Vec::new();
        File::open(path)
            .and_then(|file| file.take(16).read_to_end(&mut start))
            .map_err(|cause| Error::file("read", path, &cause))?;
        let first_letter = start.iter().find(|byte| byte.is_ascii_graphic());
        match start.as_slice() {
            [0x1f, 0x8b, ..] => save::read(path, true),
            [b'P', b'K', 3, 4, ..]
            | [0xd0, 0xcf, 0x11, 0xe0, ..]
            | [b'P', b'A', b'R', b'1', ..] => Err(Error::new(format!(
                "{} is a workbook, an archive or a Parquet file, and not text",
                path.display()
            ))
            .help("save the sheet as CSV, or unpack the save")),
            _ if first_letter == Some(&b'<') => save::read(path, false),
            _ => table::read(path, is_known),
        }
    }

    pub fn records(&self) -> Result<Records<'_>> {
        Ok(Records(match &self.body {
            Body::Table(table) => {
                Cursor::Table { rows: Box::new(table.rows()?), headers: &self.headers }
            }
            Body::Pawns(pawns) => Cursor::Pawns(pawns.iter()),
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

    /// A cell for each record.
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
            Cursor::Pawns(pawns) => {
                pawns.next().map(|(name, cells)| Record { origin: Origin::Pawn(name), cells })
            }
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
            Origin::Pawn(name) => name.to_owned(),
        }
    }

    /// Points an error at this record, wherever it pointed before.
    pub fn blame(&self, error: Error) -> Error {
        match self.origin {
            Origin::Line(line) => error.moved_to(&line.place()),
            Origin::Pawn(_) => error,
        }
    }
}
