//! Findings as tables of plain text, which the page and every markup share.

use super::pivot::{self, Pivot};
use super::wording::Card;
use crate::base::number::{decimal, decimals_for};
use crate::findings::grid::{full_labels, places};

/// A longer table is left to its CSV file.
pub const MOST_ROWS: usize = 1_000;

#[derive(Clone)]
pub struct Table {
    pub caption: String,
    pub headers: Vec<String>,
    /// The first cell of each names the row.
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub lines: Vec<String>,
    /// One of our own pages that it links to, without its extension.
    pub link: Option<String>,
    /// The number that it stands for, such as 0.25 for `25%`. A wiki is told where the text is not enough.
    pub sort_key: Option<f64>,
}

impl<S: Into<String>> From<S> for Cell {
    fn from(text: S) -> Self {
        Self { lines: vec![text.into()], ..Self::default() }
    }
}

impl Cell {
    /// Leaves out the lines that are empty.
    pub fn of_lines(lines: impl IntoIterator<Item = String>) -> Self {
        let lines = lines.into_iter().filter(|line| !line.is_empty()).collect();
        Self { lines, ..Self::default() }
    }

    /// The text of a number. Its key has six digits or all of its whole part, to keep the markup short.
    pub fn of_number(text: impl Into<Self>, number: impl Into<Option<f64>>) -> Self {
        let shortened = |number: f64| {
            let decimals = decimals_for(number, 6).max(0);
            decimal(decimal(number, decimals).round(), -decimals)
        };
        let sort_key = number.into().map(shortened).filter(|key| key.is_finite());
        Self { sort_key, ..text.into() }
    }
}

impl Table {
    pub fn new<R: IntoIterator<Item: Into<Cell>>>(
        caption: &str,
        headers: &[impl AsRef<str>],
        rows: impl IntoIterator<Item = R>,
    ) -> Self {
        Self {
            caption: caption.to_owned(),
            headers: headers.iter().map(|header| header.as_ref().to_owned()).collect(),
            rows: rows
                .into_iter()
                .take(10 * MOST_ROWS)
                .map(|row| row.into_iter().map(Into::into).collect())
                .collect(),
        }
    }

    pub fn of_claims<'a>(cards: impl Iterator<Item = &'a Card>) -> Self {
        let row = |card: &Card| {
            let remarks = card.remarks.iter().map(ToString::to_string);
            let measured = [card.estimate.clone(), format!("({})", card.uncertainty)];
            [
                card.says.clone().into(),
                Cell::of_lines([card.verdict.word(), card.kind_phrase()].map(str::to_owned)),
                Cell { sort_key: card.claimed_value, ..card.claimed.clone().into() },
                Cell::of_number(Cell::of_lines(measured), card.measured_value),
                Cell::of_lines(remarks.chain([format!("Measure: {}", card.measure)])),
            ]
        };
        Self::new(
            "",
            &["Claim", "Verdict", "Claimed", "Measured, or corrected", "Notes"],
            cards.map(row),
        )
    }

    pub fn of_pivot(caption: &str, pivot: &Pivot) -> Self {
        let across = (0..places(&pivot.across)).map(|column| match pivot.across.as_slice() {
            [] => pivot.title.clone(),
            _ => full_labels(&pivot.across, column).join(", "),
        });
        let headers: Vec<String> =
            pivot.down.iter().map(|dimension| dimension.label.clone()).chain(across).collect();
        let cell = |cell: &pivot::Cell| {
            let uncertainty = cell.uncertainty.iter().map(|uncertainty| format!("({uncertainty})"));
            let change = cell.change.iter().map(|change| format!("change: {change}"));
            let lines = [cell.text.clone()].into_iter().chain(uncertainty).chain(change);
            Cell::of_number(Cell::of_lines(lines), cell.sort_key)
        };
        let row = |(index, cells): (usize, &Vec<_>)| {
            let names = pivot.row_labels(index).into_iter().zip(pivot.row_numbers(index));
            let names = names.map(|(name, number)| Cell::of_number(name, number));
            names.chain(cells.iter().map(cell)).collect::<Vec<_>>()
        };
        Self::new(caption, &headers, pivot.cells.iter().enumerate().map(row))
    }
}
