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

use crate::error::{Error, Result};
use crate::source::Place;

pub struct Observations {
    pub name: String,
    pub headers: Vec<String>,
    pub records: Vec<Record>,
    pub marks: Marks,
    pub save: Option<Save>,
}

pub struct Record {
    pub origin: Origin,
    pub cells: StringRecord,
}

pub enum Origin {
    Line(Place),
    Pawn(String),
}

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
}

impl Record {
    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).unwrap_or_default().trim()
    }

    pub fn label(&self) -> String {
        match &self.origin {
            Origin::Line(place) => format!("Line {}", place.line()),
            Origin::Pawn(name) => name.clone(),
        }
    }

    /// Points an error at this record, wherever it pointed before.
    pub fn blame(&self, error: Error) -> Error {
        match &self.origin {
            Origin::Line(place) => error.moved_to(place),
            Origin::Pawn(_) => error,
        }
    }
}
