//! A distribution or a measure as a table, with its cases side by side.

use indexmap::IndexMap;

use super::digits::Unit;
use super::grid::{Dimension, coordinates, led_by, places};
use super::{Distribution, Entry, Finding, Findings, Series};
use crate::block::Type;

/// More cases than this go down the side, if that makes the table narrower.
const MOST_CASES_ACROSS: usize = 24;
/// With more columns than this, a measure's intervals are left to the files.
const MOST_WITH_INTERVALS: usize = 3;

#[derive(Clone)]
pub struct Pivot {
    pub down: Vec<Dimension>,
    pub across: Vec<Dimension>,
    /// Row by row.
    pub cells: Vec<Vec<Cell>>,
    pub unit: Unit,
}

#[derive(Clone, Default)]
pub struct Cell {
    /// `None` where the case lacks what is asked about.
    pub value: Option<f64>,
    pub text: String,
    pub uncertainty: Option<String>,
    /// From the base.
    pub change: Option<String>,
}

impl Pivot {
    pub fn of_distribution(shown: &Distribution) -> Self {
        let mut values: IndexMap<String, (&Entry, Vec<Option<&Entry>>)> = IndexMap::new();
        let mut groups: Vec<Option<&Series>> = vec![None; places(&shown.dimensions)];
        for group in &shown.groups {
            groups[group.place] = Some(group);
            for row in &group.rows {
                let line = values
                    .entry(shown.value_name(row))
                    .or_insert_with(|| (row, vec![None; groups.len()]));
                line.1[group.place] = Some(row);
            }
        }
        let rank = |(first, rows): &(&Entry, Vec<Option<&Entry>>)| match first.value.as_f64() {
            Some(number) => number,
            None => -rows.iter().flatten().map(|row| row.share).sum::<f64>(),
        };
        values.sort_by(|_, a, _, b| rank(a).total_cmp(&rank(b)));

        let cell = |name: &str, row: Option<&Entry>, group: Option<&Series>| {
            let (value, text) = match (row, group) {
                (Some(row), _) => (row.share, shown.percent(row)),
                (None, Some(group)) if has_name(&group.ty, name) => (0.0, shown.absent.to_owned()),
                (None, _) => return Cell::default(),
            };
            Cell { value: Some(value), text, ..Cell::default() }
        };
        let line = |(name, (_, rows)): (&String, &(_, Vec<Option<&Entry>>))| {
            rows.iter().zip(&groups).map(|(row, group)| cell(name, *row, *group)).collect()
        };
        let down = Dimension {
            label: shown.label.clone(),
            names: values.keys().cloned().collect(),
            numbers: values.values().map(|(row, _)| row.value.as_f64()).collect(),
        };
        let cells = values.iter().map(line).collect();
        Self { down: vec![down], across: shown.dimensions.clone(), cells, unit: Unit::Share }
    }

    /// One question's results, with the dimension `leader` down the side.
    pub fn of_measure(findings: &Findings, question: usize, leader: usize) -> Self {
        let (mut down, results) = findings.laid_out(question, leader);
        let across = down.split_off(1);
        let has_room = places(&across) <= MOST_WITH_INTERVALS;
        let cell = |finding: &&Finding| match finding.blank {
            Some(_) => Cell::default(),
            None => {
                let (text, uncertainty) = finding.reading();
                Cell {
                    value: finding.estimate.point(),
                    text,
                    uncertainty: Some(uncertainty).filter(|_| has_room),
                    change: finding.change_in_a_line().filter(|_| has_room),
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

    pub fn column_names(&self, column: usize) -> Vec<String> {
        names(&self.across, column)
    }

    /// For each dimension across, its names from left to right with how many columns each spans.
    pub fn headers(&self) -> Vec<(&str, Vec<(&str, usize)>)> {
        let header = |level: usize| {
            let (dimension, span) = (&self.across[level], places(&self.across[level + 1..]));
            let names = dimension.names.iter().cycle().take(places(&self.across[..=level]));
            (dimension.label.as_str(), names.map(|name| (name.as_str(), span)).collect())
        };
        (0..self.across.len()).map(header).collect()
    }

    pub fn blank_note(&self) -> Option<&'static str> {
        let has_blanks = self.cells.iter().flatten().any(|cell| cell.text.is_empty());
        has_blanks.then_some("A blank is something that the case does not have.")
    }
}

impl Findings {
    /// One question's results, in the order of the dimensions with `leader` first.
    pub fn laid_out(&self, question: usize, leader: usize) -> (Vec<Dimension>, Vec<&Finding>) {
        let mut results: Vec<&Finding> =
            self.results.iter().filter(|each| each.question == question).collect();
        results.sort_by_key(|finding| finding.place);
        let (dimensions, order) = led_by(&self.dimensions, leader);
        (dimensions, order.into_iter().map(|place| results[place]).collect())
    }
}

fn names(dimensions: &[Dimension], place: usize) -> Vec<String> {
    let positions = coordinates(dimensions.iter().map(Dimension::len), place);
    dimensions.iter().zip(positions).map(|(dimension, at)| dimension.names[at].clone()).collect()
}

fn has_name(ty: &Type, name: &str) -> bool {
    match ty {
        Type::Category(names) | Type::Set(names) => names.position(name).is_some(),
        _ => true,
    }
}
