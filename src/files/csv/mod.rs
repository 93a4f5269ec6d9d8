//! CSV files as people save them: any delimiter, a title above the header, empty rows and padding.

mod number;

use std::cmp::Reverse;
use std::io::{Read, Take};
use std::sync::Arc;

use csv::{ReaderBuilder, StringRecord};

pub use number::{Marks, Reading, decimal_mark, doubtful_mark};

use crate::base::error::{Error, Result};
use crate::base::number::count;
use crate::base::source::{Place, Source};

/// How a cell may say that a condition holds, or does not.
pub const FLAGS: [(&str, f64); 6] =
    [("true", 1.0), ("false", 0.0), ("yes", 1.0), ("no", 0.0), ("1", 1.0), ("0", 0.0)];
/// The first bytes of a ZIP archive or a workbook, of an old Excel workbook, and of a Parquet file.
const NOT_TEXT: [&[u8]; 3] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"];
const MOST_BYTES_IN_ROW: u64 = 1 << 20;
const MOST_COLUMNS: usize = 5_000;
/// A file with one column is read with the first delimiter, which leaves its decimal commas alone.
pub(super) const DELIMITERS: [u8; 4] = [b';', b'\t', b',', b'|'];
const MOST_TITLE_LINES: usize = 20;
/// Showing an error takes memory for each line above it.
const MOST_LINES_ABOVE_ERROR: u64 = 100_000;

/// A CSV file, of which only the text is kept. Its rows are parsed each time that they are needed.
pub struct Table {
    source: Arc<Source>,
    delimiter: u8,
    /// How many rows that are not empty come before the values. The header is the last of them.
    leading_rows: usize,
    pub headers: Vec<String>,
    pub marks: Marks,
}

/// A row's place in its file.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    file: &'a str,
    pub number: u64,
    text: &'a str,
}

/// Refuses a file that starts with these bytes, if they show that it is no text.
pub fn require_text(start: &[u8], path: &std::path::Path) -> Result<()> {
    if NOT_TEXT.iter().any(|magic| start.starts_with(magic)) {
        let path = path.display();
        let message = format!("{path} is a workbook, an archive or a Parquet file, and not text");
        return Err(Error::new(message));
    }
    Ok(())
}

/// `is_known` tells a header from a title above it. `None` if no row has such a header.
pub fn read(source: Arc<Source>, is_known: &dyn Fn(&str) -> bool) -> Result<Option<Table>> {
    let mut failure = None;
    let candidates = DELIMITERS.into_iter().filter_map(|delimiter| {
        let mut rows = Rows::new(&source, delimiter);
        let mut first_rows = Vec::new();
        while first_rows.len() < MOST_TITLE_LINES
            && let Ok(Some(_)) = rows.advance().map_err(|error| failure = Some(error))
        {
            first_rows.push(rows.cells.clone());
        }
        Candidate::among(&first_rows, delimiter, is_known)
    });
    // Cut at its semicolons, a set such as `mining;cooking` can look like a header too.
    let best = candidates.min_by_key(|own| Reverse((own.fits_rows_below, own.known)));
    let Some(Candidate { delimiter, position, mut headers, .. }) = best else {
        return failure.map_or(Ok(None), Err);
    };
    // A spreadsheet can pad its rows out to the edge of the sheet.
    while headers.len() > MOST_COLUMNS && headers.pop_if(|header| header.is_empty()).is_some() {}
    if headers.len() > MOST_COLUMNS {
        let name = &source.name;
        let limit = count(MOST_COLUMNS as u64);
        return Err(Error::limit(format!("{name} has more columns than the limit of {limit}")));
    }
    let marks = if delimiter == b',' { Marks::English } else { Marks::Unknown };
    Ok(Some(Table { source, delimiter, leading_rows: position + 1, headers, marks }))
}

/// The row that is most like a header, when the file is cut at one of the delimiters.
struct Candidate {
    delimiter: u8,
    position: usize,
    headers: Vec<String>,
    known: usize,
    fits_rows_below: bool,
}

impl Candidate {
    fn among(
        rows: &[StringRecord],
        delimiter: u8,
        is_known: &dyn Fn(&str) -> bool,
    ) -> Option<Self> {
        let known = |row: &StringRecord| {
            row.iter().take(MOST_COLUMNS).filter(|cell| is_known(cell.trim())).count()
        };
        let each = rows.iter().map(known).enumerate().filter(|(_, known)| *known > 0);
        let (position, known) = each.min_by_key(|(_, known)| Reverse(*known))?;
        let headers: Vec<String> =
            rows[position].iter().map(|cell| cell.trim().to_owned()).collect();
        let below = &rows[position + 1..];
        let fits_rows_below =
            !below.is_empty() && below.iter().all(|row| misfit(row, &headers).is_none());
        Some(Self { delimiter, position, headers, known, fits_rows_below })
    }
}

/// How many headers there are, without the padding after them.
fn named(headers: &[String]) -> usize {
    headers.iter().rposition(|header| !header.is_empty()).map_or(0, |last| last + 1)
}

/// Why a row cannot stand under these headers.
fn misfit(cells: &StringRecord, headers: &[String]) -> Option<Error> {
    if cells.len() > headers.len()
        && cells.iter().skip(headers.len()).any(|cell| !cell.trim().is_empty())
    {
        Some(Error::new("this row has more cells than the header").help(
            "a cell with the delimiter in it, such as a decimal comma, \
             needs double quotes around it",
        ))
    } else if cells.len() < named(headers) {
        Some(
            Error::new("this row has fewer cells than the header")
                .help("the file may have been cut short; a blank cell still needs its delimiter"),
        )
    } else {
        None
    }
}

impl Table {
    /// The rows below the header.
    pub fn rows(&self) -> Result<Rows<'_>> {
        let mut rows = Rows::new(&self.source, self.delimiter);
        for _ in 0..self.leading_rows {
            rows.advance()?;
        }
        Ok(rows)
    }
}

pub struct Rows<'a> {
    source: &'a Source,
    reader: csv::Reader<Take<&'a [u8]>>,
    /// The cells of the latest row.
    pub cells: StringRecord,
}

impl<'a> Rows<'a> {
    fn new(source: &'a Source, delimiter: u8) -> Self {
        let reader = ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(source.text.as_bytes().take(0));
        Self { source, reader, cells: StringRecord::new() }
    }

    /// Moves to the next row of values, which must have a cell for each header.
    pub fn next_under(&mut self, headers: &[String]) -> Result<Option<Line<'a>>> {
        let named = &headers[..named(headers)];
        while let Some(line) = self.advance()? {
            if self.cells.as_slice().contains('\n') && line.text.matches('"').count() % 2 == 1 {
                return Err(line.place().error("a quotation mark in this row is never closed"));
            } else if let Some(error) = misfit(&self.cells, headers) {
                return Err(error.at(&line.place()));
            }
            // Two files that were joined have the header twice.
            if !self.cells.iter().map(str::trim).take(named.len()).eq(named) {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    /// Moves to the next row that is not empty.
    fn advance(&mut self) -> Result<Option<Line<'a>>> {
        loop {
            let start = self.reader.position().clone();
            self.reader.get_mut().set_limit(MOST_BYTES_IN_ROW);
            let outcome = self.reader.read_record(&mut self.cells);
            let end = self.source.text.floor_char_boundary(self.reader.position().byte() as usize);
            let text = &self.source.text[start.byte() as usize..end];
            let gap = &text[..text.len() - text.trim_start().len()];
            let number = start.line() + gap.bytes().filter(|&byte| byte == b'\n').count() as u64;
            let line = Line { file: &self.source.name, number, text: text.trim() };
            if self.reader.get_ref().limit() == 0 {
                let limit = MOST_BYTES_IN_ROW >> 20;
                return Err(Error::limit(format!("this row is over the limit of {limit} MB"))
                    .at(&line.place())
                    .help("a quotation mark that is never closed joins all the rows after it"));
            }
            if !outcome.map_err(|cause| line.place().error(cause.to_string()))? {
                return Ok(None);
            }
            // The reader takes a quotation mark only at the very start of a cell.
            if self.cells.as_slice().contains('"') && text.contains(" \"") {
                self.cells = self.cells.iter().map(|cell| cell.trim().trim_matches('"')).collect();
            }
            if !self.cells.as_slice().trim_start().is_empty() {
                return Ok(Some(line));
            }
        }
    }
}

impl Line<'_> {
    /// The place is in a copy of the row's start, since showing one in the file would index all of it.
    pub fn place(&self) -> Place {
        const MOST_BYTES_SHOWN: usize = 1_000;
        let text = self.text.lines().next().unwrap_or_default();
        let text = &text[..text.floor_char_boundary(MOST_BYTES_SHOWN)];
        let source = if self.number <= MOST_LINES_ABOVE_ERROR {
            Source::new(self.file, "\n".repeat(self.number as usize - 1) + text)
        } else {
            Source::new(format!("line {} of {}", count(self.number), self.file), text)
        };
        source.place(source.text.len() - text.len()..source.text.len())
    }
}
