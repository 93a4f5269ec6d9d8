//! Tables without markup: CSV, and cells copied from a page.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;

use super::cell::Draft;
use super::layout::{Spanning, Written, require_room};
use super::{GridCell, Syntax, fault, lines, split, trimmed};
use crate::base::error::{Error, Result};
use crate::base::source::Text;
use crate::files::csv::DELIMITERS;

/// Where each cell of a row is written, with its quotation marks.
type Row = Vec<Range<usize>>;

/// The text, as one of the separators cuts it.
struct Cut {
    /// `None` for two or more spaces.
    separator: Option<char>,
    /// Without the blank ones.
    rows: Vec<Row>,
    /// What is wrong, if this is the text's separator.
    fault: Option<Error>,
}

pub fn read(text: &Text) -> Result<Written> {
    if let Some(line) = lines(text).find(|line| text[line.clone()].trim() == "|-") {
        let help = "give the whole table, from its `{|` to its `|}`";
        return Err(fault(text, line, "this is a row of wikitext, but no table was opened", help));
    }
    let declared = declared_separator(text);
    let cut = match declared {
        Some((separator, end)) => Some(Cut::at(text, separator, end)),
        None => likeliest_cut(text),
    };
    let Some(Cut { separator, mut rows, fault: None }) = cut else {
        return Err(cut.and_then(|cut| cut.fault).unwrap_or_else(|| {
            let help =
                "give wikitext, Markdown, CSV, or cells with a tab or two spaces between them";
            fault(text, trimmed(text, 0..text.len()), "no table was found here", help)
        }));
    };
    let has_quotes = || rows.iter().flatten().any(|cell| text[cell.clone()].starts_with('"'));
    let syntax = match separator {
        Some('\t') if declared.is_none() && !has_quotes() => Syntax::Copied,
        Some(separator) => Syntax::Separated(separator),
        None => Syntax::Copied,
    };
    require_room(text, rows.iter().map(Vec::len).sum(), 0)?;
    drop_margin(&mut rows);
    let header = rows.iter().position(|row| !is_lone(row)).unwrap_or(0);
    let cell = |span: &Range<usize>| cell(text, span.clone(), syntax);
    let caption = rows.drain(..header).map(|row| cell(&row[0]).text).join(" ");
    if syntax == Syntax::Copied {
        complete(text, &mut rows, separator.is_none())?;
    }
    let rows = rows.iter().map(|row| row.iter().map(cell).map(Spanning::from).collect());
    Ok(Written { syntax, caption: Some(caption), rows: rows.collect() })
}

/// The separator that Excel's first line `sep=;` names, and where that ends.
fn declared_separator(text: &str) -> Option<(char, usize)> {
    let line = lines(text).find(|line| !text[line.clone()].trim().is_empty())?;
    let written = text[line.clone()].trim_matches([' ', '\r', '"']);
    let separator = written.strip_prefix("sep=")?.chars().exactly_one().ok()?;
    Some((separator, line.end))
}

/// The cut that gives the most rows of one length. Commas come last, since numbers have them too.
fn likeliest_cut(text: &Text) -> Option<Cut> {
    // A tab is never part of a cell, though it may pad one.
    let is_tabbed = |line: &&str| {
        line.trim().split_once('\t').is_some_and(|(first, _)| !first.ends_with([',', ';', '|']))
    };
    if text.lines().filter(is_tabbed).count() > 1 {
        return Some(Cut::at(text, '\t', 0));
    }
    let separated = DELIMITERS.into_iter().map(|separator| Cut::at(text, separator.into(), 0));
    let cuts = separated.chain([Cut::at_spaces(text)]).filter(|cut| cut.evenness() > 0);
    cuts.min_by_key(|cut| (Reverse(cut.evenness()), cut.separator == Some(',')))
        .filter(|cut| cut.fault.is_some() || cut.rows.len() > 1)
}

impl Cut {
    /// The `csv` crate does not tell where a cell is written, and passes over an unclosed quote.
    fn at(text: &Text, separator: char, mut start: usize) -> Self {
        let mut cut = Self { separator: Some(separator), rows: Vec::new(), fault: None };
        let mut row = Row::new();
        let mut has_failed_quote = false;
        while start <= text.len() {
            let rest = text[start..].trim_start_matches(|c| c == ' ' && c != separator);
            let opening = text.len() - rest.len();
            let quoted = if has_failed_quote { Some(0) } else { quoted_length(rest) };
            let closing = opening + quoted.unwrap_or(0);
            let end = text[closing..].find([separator, '\n', '\r']);
            let end = end.map_or(text.len(), |length| closing + length);
            if quoted.is_none() || (closing > opening && !text[closing..end].trim().is_empty()) {
                let message = "this cell's quotation mark is not closed at the end of the cell";
                let help = "put the whole cell in quotation marks, and double any within it";
                cut.fault = Some(fault(text, opening..end, message, help));
                has_failed_quote = true;
            }
            row.push(trimmed(text, start..end));
            if text[end..].starts_with(separator) {
                start = end + separator.len_utf8();
            } else {
                let row = std::mem::take(&mut row);
                cut.rows.extend(row.iter().any(|cell| !cell.is_empty()).then_some(row));
                start = end + 1;
            }
        }
        cut
    }

    fn at_spaces(text: &str) -> Self {
        let row = |line| {
            let cells = split(text, line, "  ").map(|cell| trimmed(text, cell));
            cells.filter(|cell| !cell.is_empty()).collect::<Row>()
        };
        // A line of dashes below the header only draws it.
        let is_drawn =
            |line: &str| line.contains("---") && line.chars().all(|c| "- \r".contains(c));
        let written = lines(text).filter(|line| !is_drawn(&text[line.clone()]));
        let mut rows: Vec<Row> = written.map(row).filter(|row| !row.is_empty()).collect();
        // Spaces after commas only pad a CSV file.
        if rows.last().is_some_and(|row| text[row[0].clone()].ends_with(',')) {
            rows.clear();
        }
        Self { separator: None, rows, fault: None }
    }

    /// How many rows have the most usual number of cells, of those that have several.
    fn evenness(&self) -> usize {
        let lengths = self.rows.iter().map(Vec::len).filter(|&length| length > 1);
        lengths.counts().into_values().max().unwrap_or(0)
    }
}

/// How much of the text's start is in quotation marks. It is `None` if they are never closed.
fn quoted_length(text: &str) -> Option<usize> {
    let mut length = 0;
    // A doubled mark closes one stretch and opens the next.
    while let Some(rest) = text[length..].strip_prefix('"') {
        length += rest.find('"')? + 2;
    }
    Some(length)
}

/// Whether a row is a title or a note, with nothing after its first cell.
fn is_lone(row: &Row) -> bool {
    row[1..].iter().all(Range::is_empty)
}

/// Removes the empty columns on the left, which an indent or a spreadsheet's margin leaves.
fn drop_margin(rows: &mut [Row]) {
    let blanks = |row: &Row| row.iter().take_while(|cell| cell.is_empty()).count();
    let margin = rows.iter().map(blanks).min().unwrap_or(0);
    rows.iter_mut().for_each(|row| drop(row.drain(..margin)));
}

/// Gives copied rows the cells that copying loses, where it is certain which those are.
fn complete(text: &Text, rows: &mut [Row], is_aligned: bool) -> Result<()> {
    let Some((header, body)) = rows.split_first_mut() else { return Ok(()) };
    let lengths = || body.iter().filter(|row| !is_lone(row)).map(|row| row.len());
    let longer = lengths().filter(|&length| length == header.len() + 1).count();
    // A selection that starts at the first header leaves out the empty corner before it.
    if !header[0].is_empty() && longer * 2 > lengths().count() {
        if !body.iter().any(|row| row.get(header.len()).is_some_and(|last| !last.is_empty())) {
            let message = "the rows have one cell more than the header, and their last is blank";
            let help = "give the first column a header, or remove the tab at the end of each row";
            return Err(fault(text, header[0].start..text.len(), message, help));
        }
        header.insert(0, header[0].start..header[0].start);
    }
    let width = header.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    let columns = if is_aligned { extents(text, header) } else { Vec::new() };
    let mut cells = 0;
    for row in body.iter_mut().filter(|row| row.len() < width && !is_lone(row)) {
        *row = under_headers(text, row, &columns).ok_or_else(|| {
            let message =
                "this row has fewer cells than the header, and which are missing is unclear";
            let help = "write a dash in each blank cell, and repeat a cell that spans several";
            fault(text, row[0].start..row[row.len() - 1].end, message, help)
        })?;
        cells += row.len();
        require_room(text, cells, row[0].start)?;
    }
    Ok(())
}

/// The characters of its line that each cell of a row takes.
fn extents(text: &str, row: &Row) -> Vec<Range<usize>> {
    let line = text[..row[0].start].rfind('\n').map_or(0, |end| end + 1);
    let extents = row.iter().scan((line, 0), |(byte, column), cell| {
        let start = *column + text[*byte..cell.start].chars().count();
        (*byte, *column) = (cell.end, start + text[cell.clone()].chars().count());
        Some(start..*column)
    });
    extents.collect()
}

/// A short row with its blank cells, if each of its figures lines up with an edge of one header.
fn under_headers(text: &str, row: &Row, headers: &[Range<usize>]) -> Option<Row> {
    let mut placed = Row::new();
    for (cell, own) in row.iter().zip(extents(text, row)) {
        let is_name = own.end < headers.get(1)?.start;
        let under = headers.partition_point(|header| header.end <= own.start);
        let column = if is_name { 0 } else { under };
        let header = headers.get(column)?;
        let lines_up = is_name || own.start == header.start || own.end == header.end;
        let reaches_next = headers.get(column + 1).is_some_and(|next| own.end > next.start);
        if column < placed.len() || reaches_next || !lines_up {
            return None;
        }
        placed.resize(column, cell.start..cell.start);
        placed.push(cell.clone());
    }
    Some(placed)
}

fn cell(text: &str, span: Range<usize>, syntax: Syntax) -> GridCell {
    let mut draft = Draft::default();
    let written = &text[span.clone()];
    if syntax != Syntax::Copied && written.len() > 1 && quoted_length(written) == Some(span.len()) {
        for (index, part) in split(text, span.start + 1..span.end - 1, "\"\"").enumerate() {
            if index > 0 {
                draft.decoded("\"", part.start - 2..part.start);
            }
            draft.copy(text, part);
        }
    } else {
        draft.copy(text, span.clone());
    }
    draft.finish(span)
}
