//! A table of text, whose columns continue below when they do not fit across.

use textwrap::core::display_width;

use super::page::{BOLD, DIM, PLAIN, Page, padded};
use crate::findings::grid::places;
use crate::render::pivot::{Cell, Pivot};
use crate::render::printable;

const MOST_ROWS: usize = 40;
const MOST_COLUMNS: usize = 60;

impl Page {
    pub(super) fn pivot(&mut self, pivot: &Pivot) {
        let rows = pivot.cells.len().min(MOST_ROWS);
        let heads = pivot.across.len().max(1);
        let labels: Vec<&str> =
            pivot.down.iter().map(|dimension| dimension.label.as_str()).collect();
        let mut side = vec![String::new(); heads - 1];
        side.push(labels.join(", "));
        side.extend((0..rows).map(|row| pivot.row_labels(row).join(", ")));

        let mut columns: Vec<Vec<String>> = Vec::new();
        for index in 0..places(&pivot.across).min(MOST_COLUMNS) {
            let cells = || pivot.cells[..rows].iter().map(|row| &row[index]);
            let mut head: Vec<String> =
                pivot.column_labels(index).into_iter().map(Into::into).collect();
            match pivot.across.as_slice() {
                [] => head.push(String::new()),
                [only] if cells().any(|cell| cell.uncertainty.is_some()) => {
                    head[0] = only.full_label(index)
                }
                _ => {}
            }
            columns.push(head.into_iter().chain(cells().map(in_a_line)).collect());
            if cells().any(|cell| cell.change.is_some()) {
                let head =
                    pivot.column_labels(index).into_iter().map(|name| format!("{name}: change"));
                columns.push(
                    head.chain(cells().map(|cell| cell.change.clone().unwrap_or_default()))
                        .collect(),
                );
            }
        }

        let width =
            |column: &Vec<String>| column.iter().map(|text| display_width(text)).max().unwrap_or(0);
        // Columns under one heading stay together if they can.
        let together = if heads > 1 && columns.len() == places(&pivot.across) {
            places(&pivot.across[1..])
        } else {
            1
        };
        let mut rest = columns.as_slice();
        while !rest.is_empty() {
            let mut used = width(&side) + 2;
            let fits = rest.iter().take_while(|column| {
                used += width(column) + 2;
                used <= self.options.width
            });
            let fitting = fits.count().max(1);
            let part;
            (part, rest) = rest.split_at(if fitting > together {
                fitting - fitting % together
            } else {
                fitting
            });
            for (line, name) in side.iter().enumerate() {
                let cell = |column: &Vec<String>| {
                    " ".repeat(width(column) + 2 - display_width(&column[line]))
                        + &printable(&column[line])
                };
                let text = padded(name, width(&side)) + &part.iter().map(cell).collect::<String>();
                let style = if line < heads { self.styled(BOLD) } else { PLAIN };
                self.text += &format!("  {style}{}{style:#}\n", text.trim_end());
            }
            if !rest.is_empty() {
                self.blank();
            }
        }
        if pivot.across.iter().any(|dimension| dimension.numbers.is_some())
            && pivot.cells.iter().flatten().all(|cell| cell.uncertainty.is_none())
        {
            let labels: Vec<&str> =
                pivot.across.iter().map(|dimension| dimension.label.as_str()).collect();
            self.hanging("  ", DIM, &format!("Across: {}.", labels.join(", then ")));
        }
        self.more(pivot.cells.len() - rows + places(&pivot.across).saturating_sub(MOST_COLUMNS));
        if !pivot.notes.is_empty() {
            self.hanging("  ", DIM, &pivot.notes.join(" "));
        }
    }
}

fn in_a_line(cell: &Cell) -> String {
    match &cell.uncertainty {
        Some(uncertainty) => format!("{} ({uncertainty})", cell.text),
        None => cell.text.clone(),
    }
}
