//! Which of a published table's rows are headers, and which headings stand over each column.

use itertools::Itertools;

use super::figure::Content;
use super::numeral::Marks;
use crate::files::table::{Grid, GridCell, Syntax};

pub struct Shape<'a> {
    /// For each column, the headings over it from the top down. One that spans rows comes once.
    pub headings: Vec<Vec<&'a GridCell>>,
    /// The rows below the headers, but for those that are empty or repeat a header.
    pub body: Vec<&'a [GridCell]>,
    /// A last row that is one cell across the table, such as a footnote.
    pub footer: Option<&'a GridCell>,
}

pub fn is_blank(cell: &GridCell) -> bool {
    cell.text.is_empty() && cell.aliases.is_empty()
}

impl<'a> Shape<'a> {
    /// The first `names` columns name the rows.
    pub fn of(grid: &'a Grid, names: usize) -> Self {
        let rows = grid.rows.iter().map(Vec::as_slice).filter(|row| !row.iter().all(is_blank));
        let mut rows = rows.collect_vec();
        let is_banner =
            |row: &&[GridCell]| row.len() > 1 && row.iter().map(|cell| cell.origin).all_equal();
        let footer = rows.pop_if(|row| is_banner(row)).map(|row| &row[0]);
        let goes_on = |(above, row): &(&&[GridCell], &&[GridCell])| is_header(row, above, names);
        let headers = rows.len().min(1 + rows.iter().tuple_windows().take_while(goes_on).count());
        let (headers, body) = rows.split_at(headers);

        let mut headings = vec![Vec::new(); grid.rows.first().map_or(0, Vec::len)];
        for (index, row) in headers.iter().enumerate() {
            let is_last = index + 1 == headers.len();
            let mut cells =
                row.iter().map(|cell| Some(cell).filter(|cell| !is_blank(cell))).collect_vec();
            // A browser copies nothing for a corner that began in the row above.
            let has_no_corner =
                index > 0 && cells[0].is_some() && cells.last().is_some_and(Option::is_none);
            if has_no_corner && matches!(grid.syntax, Syntax::Copied | Syntax::Separated('\t')) {
                let gap = cells.iter().rev().take_while(|cell| cell.is_none()).count();
                cells.rotate_right(gap.min(names));
            }
            // Only wikitext can say that a heading spans. Elsewhere blanks follow it.
            if !is_last && grid.syntax != Syntax::Wiki {
                for column in names + 1..cells.len() {
                    cells[column] = cells[column].or(cells[column - 1]);
                }
            }
            for (over, cell) in headings.iter_mut().zip(cells) {
                let is_new =
                    |cell: &&GridCell| over.iter().all(|own: &&GridCell| own.origin != cell.origin);
                over.extend(cell.filter(is_new));
            }
        }
        let repeats_header = |row: &[GridCell]| {
            headers.iter().any(|header| header.iter().zip(row).all(|(a, b)| a.text == b.text))
        };
        let body = body.iter().copied().filter(|row| !repeats_header(row)).collect();
        Self { headings, body, footer }
    }
}

/// Whether a row goes on with the header that is `above` it. Markup alone cannot tell, since many
/// tables mark every cell of a row as a header, and CSV marks none.
fn is_header(row: &[GridCell], above: &[GridCell], names: usize) -> bool {
    let headings_in = |row: &[GridCell]| {
        row.iter().filter(|cell| !is_blank(cell)).unique_by(|cell| cell.origin).count()
    };
    let has_figure = |cell: &GridCell| {
        matches!(
            Content::read(&cell.text, Marks::of([], None)),
            Ok(Content::Figure(_) | Content::Dash)
        )
    };
    let has_figures = row.iter().skip(names).any(has_figure);
    let has_no_name = is_blank(&row[0]);
    let is_under_span = headings_in(above) < headings_in(row) + usize::from(has_no_name)
        && headings_in(&above[names.min(above.len())..])
            < headings_in(&row[names.min(row.len())..]);
    let is_marked = row.iter().all(|cell| cell.is_header || is_blank(cell));
    let is_under_title =
        above.iter().skip(1).all(|cell| is_blank(cell) || cell.origin == above[0].origin);
    row[0].origin == above[0].origin
        || is_under_title
        || (is_under_span && !has_figures)
        || (is_under_span && (is_marked || has_no_name))
        || (!has_figures && has_no_name)
}
