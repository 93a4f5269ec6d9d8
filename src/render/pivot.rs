//! A distribution or a measure as a table, with its cases side by side.

use itertools::Itertools;

use super::wording::{EvenFigures, Shares};
use crate::base::bounds::Bounds;
use crate::findings::digits::Unit;
use crate::findings::even::Known;
use crate::findings::grid::{Dimension, MOST_ACROSS, coordinates, places};
use crate::findings::{Answer, Counting, Distribution, Entry, Measured, Plot, Series};
use crate::tables;

/// Something that is expected this many times stays unseen with a chance of under 1e-13.
const MOST_UNSEEN: f64 = 30.0;
/// With more columns than this, a measure's intervals are left to the files.
const MOST_WITH_INTERVALS: usize = 3;

#[derive(Clone)]
pub struct Pivot {
    pub down: Vec<Dimension>,
    pub across: Vec<Dimension>,
    /// The cells, row by row.
    pub cells: Vec<Vec<Cell>>,
    /// What its cells hold, which heads its one column if nothing goes across.
    pub title: String,
    /// How to read the cells.
    pub notes: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Cell {
    /// `None` where the case lacks what is asked about.
    pub value: Option<f64>,
    pub sort_key: Option<f64>,
    pub text: String,
    pub uncertainty: Option<String>,
    /// The change from the base.
    pub change: Option<String>,
}

impl Pivot {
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

        let down = Dimension {
            label: shown.label.clone(),
            names: lines.iter().map(|line| keys[first(line)].0.clone()).collect(),
            labels: lines.iter().map(|line| shown.value_label(rows[first(line)])).collect(),
            numbers: lines.iter().map(|line| rows[first(line)].value.as_f64()).collect(),
            ..Dimension::default()
        };
        let known =
            |name: &String, place: usize, row: Option<usize>| match (row, shown.group_at(place)) {
                (Some(row), _) => {
                    let Entry { share, interval, .. } = *rows[row];
                    Some(Known { value: share, interval: interval.union(Bounds::exactly(share)) })
                }
                (None, Some(group)) if !group.lacks.contains(name) => {
                    Some(absent(&shown, group, name))
                }
                (None, _) => None,
            };
        let line = |(line, name): (&Vec<Option<usize>>, &String)| {
            line.iter().enumerate().map(|(place, &row)| known(name, place, row)).collect_vec()
        };
        let all = lines.iter().zip(&down.names).map(line).collect_vec();
        let figures = EvenFigures::new(Unit::Share, None, all.iter().flatten().flatten().copied());
        let cell = |known: &Option<Known>| match *known {
            Some(known) => {
                let (text, sort_key) = figures.write(known);
                Cell { value: Some(known.value), sort_key, text, ..Cell::default() }
            }
            None => Cell::default(),
        };
        let cells = all.iter().map(|line| line.iter().map(cell).collect()).collect();
        let across = shown.dimensions.clone();
        Self { down: vec![down], across, cells, title: "Share".to_owned(), notes: figures.notes() }
            .noting_blanks()
    }

    /// A plot's answers, with its leading dimension down the side. Where there is room, sampled ones
    /// have their intervals beside them.
    pub fn of_measure(measured: &Measured, plot: &Plot) -> Self {
        let (mut down, results) = measured.laid_out(plot);
        let across = down.split_off(1);
        let unit = results[0].unit();
        let has_room = places(&across) <= MOST_WITH_INTERVALS;
        let is_exact =
            results.iter().all(|own| own.estimate.exact.is_some() || own.blank.is_some());
        let known = |answer: &Answer| {
            let is_even = (is_exact || !has_room) && answer.estimate.extremes.is_none();
            Known::of(&answer.estimate).filter(|_| is_even)
        };
        let figures =
            EvenFigures::new(unit, None, results.iter().filter_map(|answer| known(answer)));
        let cell = |answer: &&Answer| {
            let ((text, sort_key), uncertainty) = match known(answer) {
                _ if answer.blank.is_some() => return Cell::default(),
                Some(known) => (figures.write(known), None),
                None => {
                    let (text, uncertainty) = answer.reading();
                    ((text, answer.estimate.point()), Some(uncertainty).filter(|_| has_room))
                }
            };
            let change = answer.change_in_a_line().filter(|_| has_room);
            Cell { value: answer.estimate.point(), sort_key, text, uncertainty, change }
        };
        let cells =
            results.chunks(places(&across)).map(|row| row.iter().map(cell).collect()).collect();
        let title = results[0].title().to_owned();
        Self { down, across, cells, title, notes: figures.notes() }.noting_blanks()
    }

    fn noting_blanks(mut self) -> Self {
        if self.cells.iter().flatten().any(|cell| cell.text.is_empty()) {
            self.notes.push("A blank is something that the case does not have.".to_owned());
        }
        self
    }

    /// Turned on its side, if it would otherwise be too wide to read.
    pub fn upright(self) -> Self {
        let columns = places(&self.across);
        if columns > MOST_ACROSS && columns > self.cells.len() { self.turned() } else { self }
    }

    pub fn turned(self) -> Self {
        let column = |index: usize| self.cells.iter().map(|row| row[index].clone()).collect();
        let cells = (0..places(&self.across)).map(column).collect();
        Self { down: self.across, across: self.down, cells, ..self }
    }

    /// As a scenario writes them, for CSV files.
    pub fn row_names(&self, row: usize) -> Vec<String> {
        let positions = coordinates(self.down.iter().map(Dimension::len), row);
        self.down.iter().zip(positions).map(|(dimension, at)| dimension.names[at].clone()).collect()
    }

    /// The number behind each of a row's names, where there is one.
    pub fn row_numbers(&self, row: usize) -> impl Iterator<Item = Option<f64>> {
        let positions = coordinates(self.down.iter().map(Dimension::len), row);
        self.down.iter().zip(positions).map(|(dimension, at)| Some(dimension.numbers.as_ref()?[at]))
    }

    pub fn row_labels(&self, row: usize) -> Vec<&str> {
        labels(&self.down, row)
    }

    pub fn column_labels(&self, column: usize) -> Vec<&str> {
        labels(&self.across, column)
    }

    /// For each dimension across, its labels from left to right with how many columns each spans.
    pub fn headers(&self) -> Vec<(&str, Vec<(&str, usize)>)> {
        let header = |level: usize| {
            let dimension = &self.across[level];
            let span = places(&self.across[level + 1..]);
            let positions = (0..dimension.len()).cycle().take(places(&self.across[..=level]));
            (dimension.label.as_str(), positions.map(|at| (dimension.label_at(at), span)).collect())
        };
        (0..self.across.len()).map(header).collect()
    }
}

fn labels(dimensions: &[Dimension], place: usize) -> Vec<&str> {
    let positions = coordinates(dimensions.iter().map(Dimension::len), place);
    dimensions.iter().zip(positions).map(|(dimension, at)| dimension.label_at(at)).collect()
}

/// What is known of the share of a value that has no row in a group.
fn absent(shown: &Distribution, group: &Series, name: &String) -> Known {
    if shown.counting == Counting::Exact || group.impossible.contains(name) {
        return Known::IMPOSSIBLE;
    }
    let unseen =
        if shown.is_exact() { f64::MIN_POSITIVE } else { MOST_UNSEEN / group.samples as f64 };
    Known { value: 0.0, interval: Bounds::new(0, (unseen + group.stopped_share).min(1.0)) }
}
