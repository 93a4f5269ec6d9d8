//! From cells in the order in which they are written to their places in a rectangle.

use std::ops::Range;

use super::{Grid, GridCell, Syntax, fault};
use crate::base::error::{Error, Result};
use crate::base::number::count;
use crate::base::source::Text;

const MOST_CELLS: usize = 100_000;
/// A cell's text is copied to each place that it spans.
const MOST_BYTES_OF_TEXT: usize = 32 << 20;

/// A table as it is written.
pub struct Written {
    pub syntax: Syntax,
    pub caption: Option<String>,
    /// None is empty.
    pub rows: Vec<Vec<Spanning>>,
}

pub struct Spanning {
    pub cell: GridCell,
    pub rows: usize,
    pub columns: usize,
    /// Whether it has a template, which could stand for more cells than one.
    pub may_hide_cells: bool,
}

impl From<GridCell> for Spanning {
    fn from(cell: GridCell) -> Self {
        Self { cell, rows: 1, columns: 1, may_hide_cells: false }
    }
}

/// Refuses a table with so many cells, at the one that is too many.
pub fn require_room(text: &Text, cells: usize, at: usize) -> Result<()> {
    if cells > MOST_CELLS {
        let limit = count(MOST_CELLS as u64);
        let error = Error::limit(format!("this table has more cells than the limit of {limit}"));
        return Err(error.at(&text.part(at..at).place));
    }
    Ok(())
}

pub fn beyond_headers(text: &Text, span: Range<usize>, syntax: Syntax) -> Error {
    let help = match syntax {
        Syntax::Wiki => "add the header that is missing, or mend a `rowspan` or `colspan` above",
        Syntax::Markdown => "add the header that is missing; a pipe within a cell is written `\\|`",
        Syntax::Separated(_) => {
            "a cell with the separator in it, such as a decimal comma, needs double quotes around it"
        }
        Syntax::Copied => "give each column one header, all on one line, or use the page's source",
    };
    fault(text, span, "this row has more cells than the header", help)
}

/// The cell at each place of each row, as far as the row goes.
type Places<'a> = Vec<Vec<Option<(&'a Spanning, (usize, usize))>>>;

impl Written {
    pub fn into_grid(self, text: &Text) -> Result<Grid> {
        if self.rows.is_empty() {
            let help = "give the whole table, with its headers and its rows";
            return Err(fault(text, 0..text.len(), "this table has no cells", help));
        }
        let places = self.places(text)?;
        let width = self.width(&places);
        require_room(text, width.saturating_mul(places.len()), 0)?;
        let mut rows = Vec::new();
        for (row, (places, written)) in places.iter().zip(&self.rows).enumerate() {
            let mut beyond = places.iter().skip(width).flatten();
            if let Some((extra, _)) =
                beyond.find(|(own, (_, column))| *column >= width && !own.cell.is_blank())
            {
                return Err(beyond_headers(text, extra.cell.span.clone(), self.syntax));
            }
            if places.iter().flatten().count() < width
                && let Some(doubtful) = written.iter().find(|own| own.may_hide_cells)
                && written.len() > 1
            {
                let message = "this row is short, and its template may stand for several cells";
                let help = "write out each cell of the row";
                return Err(fault(text, doubtful.cell.span.clone(), message, help));
            }
            let end = written.last().map_or(0, |last| last.cell.span.end);
            let cell = |column: usize| {
                let (mut cell, origin) = match places.get(column) {
                    Some(Some((own, origin))) => (own.cell.clone(), *origin),
                    _ => (GridCell::empty(end), (row, column)),
                };
                cell.origin = origin;
                cell
            };
            rows.push((0..width).map(cell).collect());
        }
        let caption = self.caption.filter(|caption| !caption.is_empty());
        Ok(Grid { syntax: self.syntax, caption, rows })
    }

    /// As in a browser, each cell takes the first place in its row that no cell above reaches into.
    fn places(&self, text: &Text) -> Result<Places<'_>> {
        let mut places: Places = vec![Vec::new(); self.rows.len()];
        let (mut taken, mut bytes) = (0, 0);
        for (row, written) in self.rows.iter().enumerate() {
            let mut column = 0;
            for own in written {
                let span = own.cell.span.clone();
                while places[row].get(column).is_some_and(Option::is_some) {
                    column += 1;
                }
                let end = column + own.columns;
                for places in places[row..].iter_mut().take(own.rows) {
                    taken += end.saturating_sub(places.len());
                    require_room(text, taken, span.start)?;
                    bytes += own.columns * span.len();
                    if bytes > MOST_BYTES_OF_TEXT {
                        let message = "this cell is too long to span so many others";
                        return Err(fault(text, span, message, "move its text out of the table"));
                    }
                    places.resize(places.len().max(end), None);
                    if places[column..end].iter().any(Option::is_some) {
                        let message = "this cell overlaps one that reaches down from above";
                        let help = "mend its `colspan`, or the other's `rowspan`";
                        return Err(fault(text, span, message, help));
                    }
                    places[column..end].fill(Some((own, (row, column))));
                }
                column = end;
            }
        }
        Ok(places)
    }

    /// How many columns have a header.
    fn width(&self, places: &Places) -> usize {
        let is_header = |row: &[Spanning]| {
            row.iter().any(|own| own.cell.is_header)
                && row.iter().all(|own| own.cell.is_header || own.cell.is_blank())
        };
        // A title across the top, often with `colspan="99"`, says nothing of the columns.
        let first = self.rows.iter().position(|row| row.len() > 1).unwrap_or(0);
        let more = self.rows[first + 1..].iter().take_while(|row| is_header(row)).count();
        let of_headers = places[first..=first + more].iter().map(Vec::len).max();
        // A browser gives no room to a column in which no cell starts.
        let in_use = places.iter().flatten().flatten().map(|(_, (_, column))| column + 1).max();
        of_headers.min(in_use).unwrap_or(0)
    }
}
