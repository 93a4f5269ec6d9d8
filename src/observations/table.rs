//! CSV files as people save them: any delimiter, a title above the header, empty rows and padding.

use std::path::Path;
use std::sync::Arc;

use csv::{ReaderBuilder, StringRecord};

use super::{Marks, Observations, Origin, Record};
use crate::error::{Error, Result};
use crate::folder::file_name;
use crate::source::{Place, Source};

const MOST_MEGABYTES: u64 = 256;
/// A file with one column is read with the first, which leaves its decimal commas alone.
const DELIMITERS: [u8; 4] = [b';', b'\t', b',', b'|'];
const MOST_TITLE_LINES: usize = 20;

pub fn read(path: &Path, is_known: &dyn Fn(&str) -> bool) -> Result<Observations> {
    let source = Source::read(path, MOST_MEGABYTES)?;
    let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
        let lines = rows(&source, delimiter).take(MOST_TITLE_LINES).enumerate();
        lines.map(move |(line, (_, cells))| {
            (cells.iter().filter(|cell| is_known(cell.trim())).count(), line, delimiter)
        })
    });
    let best = candidates.reduce(|best, next| if next.0 > best.0 { next } else { best });
    let Some((1.., line, delimiter)) = best else {
        return Err(Error::new(format!("{} has no header that names one of the model's columns", source.name))
            .help("start it with a line such as `outcome,count`; `oddsmith models MODEL` lists the columns"));
    };

    let mut rows = rows(&source, delimiter).skip(line);
    let headers: Vec<String> = rows
        .next()
        .iter()
        .flat_map(|(_, cells)| cells)
        .map(|cell| cell.trim().to_owned())
        .collect();
    let mut records = Vec::new();
    for (place, cells) in rows {
        if cells.iter().any(|cell| cell.contains('\n'))
            && place.text().matches('"').count() % 2 == 1
        {
            return Err(source
                .place(place.span.start..place.span.start + 1)
                .error("a quotation mark in this row is never closed"));
        } else if cells.iter().skip(headers.len()).any(|cell| !cell.trim().is_empty()) {
            return Err(place.error("this row has more cells than the header")
                .help("a cell with the delimiter in it, such as a decimal comma, needs double quotes around it"));
        } else if cells.len()
            < headers.iter().rposition(|header| !header.is_empty()).map_or(0, |last| last + 1)
        {
            return Err(place
                .error("this row has fewer cells than the header")
                .help("the file may have been cut short; a blank cell still needs its delimiter"));
        }
        // Two files that were joined have the header twice.
        if !cells.iter().map(str::trim).eq(&headers) {
            records.push(Record { origin: Origin::Line(place), cells });
        }
    }
    let marks = if delimiter == b',' { Marks::English } else { Marks::Unknown };
    Ok(Observations { name: file_name(path), headers, records, marks, save: None })
}

/// Those that are not empty.
fn rows(source: &Arc<Source>, delimiter: u8) -> impl Iterator<Item = (Place, StringRecord)> {
    let mut reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(source.text.as_bytes());
    let next = move || {
        let (start, mut cells) = (reader.position().byte() as usize, StringRecord::new());
        // Text in memory, with rows of any length, cannot fail to be read.
        reader.read_record(&mut cells).ok().filter(|&is_read| is_read)?;
        let text = source.text.get(start..reader.position().byte() as usize)?;
        let start = start + text.len() - text.trim_start().len();
        // The reader takes a quotation mark only at the very start of a cell.
        let cells = match text.contains(" \"") {
            true => cells.iter().map(|cell| cell.trim().trim_matches('"')).collect(),
            false => cells,
        };
        Some((source.place(start..start + text.trim().len()), cells))
    };
    std::iter::from_fn(next).filter(|(_, cells)| cells.iter().any(|cell| !cell.trim().is_empty()))
}
