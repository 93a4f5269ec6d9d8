//! A distribution or a measure as a table, with its cases side by side.

use super::wording::Shares;
use crate::findings::digits::Unit;
use crate::findings::grid::{Dimension, coordinates, places};
use crate::findings::{Answer, Entry, Measured, Plot};
use crate::tables;

/// More cases than this go down the side, if that makes the table narrower.
const MOST_CASES_ACROSS: usize = 24;
/// With more columns than this, a measure's intervals are left to the files.
const MOST_WITH_INTERVALS: usize = 3;

#[derive(Clone)]
pub struct Pivot {
    pub down: Vec<Dimension>,
    pub across: Vec<Dimension>,
    /// The cells, row by row.
    pub cells: Vec<Vec<Cell>>,
    pub unit: Unit,
}

#[derive(Clone, Default)]
pub struct Cell {
    /// `None` where the case lacks what is asked about.
    pub value: Option<f64>,
    pub text: String,
    pub uncertainty: Option<String>,
    /// The change from the base.
    pub change: Option<String>,
}

impl Pivot {
    pub const BLANK_NOTE: &str = "A blank is something that the case does not have.";

    pub fn of_distribution(shown: Shares) -> Self {
        let rows: Vec<&Entry> = shown.groups.iter().flat_map(|group| &group.rows).collect();
        let keys = shown
            .groups
            .iter()
            .flat_map(|group| group.rows.iter().map(|row| (shown.value_name(row), group.place)));
        let keys: Vec<(String, usize)> = keys.collect();
        let mut lines = tables::pivot(&keys, places(&shown.dimensions));

        let first =
            |line: &[Option<usize>]| *line.iter().flatten().next().expect("a line has a row");
        // Numbers go in order, and names with the most common first unless they have an order.
        let rank = |line: &[Option<usize>]| match rows[first(line)].value.as_f64() {
            Some(number) => number,
            None => -line.iter().flatten().map(|&row| rows[row].share).sum::<f64>(),
        };
        lines.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        lines.sort_by_key(|line| shown.rank(&keys[first(line)].0));

        let cell = |name: &String, place: usize, row: Option<usize>| {
            let (value, text) = match (row, shown.group_at(place)) {
                (Some(row), _) => (rows[row].share, shown.percent(rows[row])),
                (None, Some(group)) if !group.lacks.contains(name) => {
                    (0.0, shown.absent().to_owned())
                }
                (None, _) => return Cell::default(),
            };
            Cell { value: Some(value), text, ..Cell::default() }
        };
        let down = Dimension {
            label: shown.label.clone(),
            names: lines.iter().map(|line| keys[first(line)].0.clone()).collect(),
            numbers: lines.iter().map(|line| rows[first(line)].value.as_f64()).collect(),
            ..Dimension::default()
        };
        let cells = lines.iter().zip(&down.names).map(|(line, name)| {
            line.iter().enumerate().map(|(place, &row)| cell(name, place, row)).collect()
        });
        let cells = cells.collect();
        Self { down: vec![down], across: shown.dimensions.clone(), cells, unit: Unit::Share }
    }

    /// A plot's answers, with its leading dimension down the side.
    pub fn of_measure(measured: &Measured, plot: &Plot) -> Self {
        let (mut down, results) = measured.laid_out(plot);
        let across = down.split_off(1);
        let has_room = places(&across) <= MOST_WITH_INTERVALS;
        let cell = |answer: &&Answer| match answer.blank {
            Some(_) => Cell::default(),
            None => {
                let (text, uncertainty) = answer.reading();
                Cell {
                    value: answer.estimate.point(),
                    text,
                    uncertainty: Some(uncertainty).filter(|_| has_room),
                    change: answer.change_in_a_line().filter(|_| has_room),
                }
            }
        };
        let cells =
            results.chunks(places(&across)).map(|row| row.iter().map(cell).collect()).collect();
        Self { down, across, cells, unit: results[0].unit() }
    }

    /// Turned on its side, if it would otherwise be too wide to read.
    pub fn upright(self) -> Self {
        let columns = places(&self.across);
        if columns > MOST_CASES_ACROSS && columns > self.cells.len() { self.turned() } else { self }
    }

    pub fn turned(self) -> Self {
        let column = |index: usize| self.cells.iter().map(|row| row[index].clone()).collect();
        let cells = (0..places(&self.across)).map(column).collect();
        Self { down: self.across, across: self.down, cells, unit: self.unit }
    }

    pub fn row_names(&self, row: usize) -> Vec<String> {
        names(&self.down, row)
    }

    /// The number behind each of a row's names, where there is one.
    pub fn row_numbers(&self, row: usize) -> impl Iterator<Item = Option<f64>> {
        let positions = coordinates(self.down.iter().map(Dimension::len), row);
        self.down.iter().zip(positions).map(|(dimension, at)| Some(dimension.numbers.as_ref()?[at]))
    }

    pub fn column_names(&self, column: usize) -> Vec<String> {
        names(&self.across, column)
    }

    /// For each dimension across, its names from left to right with how many columns each spans.
    pub fn headers(&self) -> Vec<(&str, Vec<(&str, usize)>)> {
        let header = |level: usize| {
            let dimension = &self.across[level];
            let span = places(&self.across[level + 1..]);
            let names = dimension.names.iter().cycle().take(places(&self.across[..=level]));
            (dimension.label.as_str(), names.map(|name| (name.as_str(), span)).collect())
        };
        (0..self.across.len()).map(header).collect()
    }

    pub fn has_blanks(&self) -> bool {
        self.cells.iter().flatten().any(|cell| cell.text.is_empty())
    }
}

fn names(dimensions: &[Dimension], place: usize) -> Vec<String> {
    let positions = coordinates(dimensions.iter().map(Dimension::len), place);
    dimensions.iter().zip(positions).map(|(dimension, at)| dimension.names[at].clone()).collect()
}
