//! A table with a row for each level and a column for each outcome.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::base::number::count;
use crate::findings::digits::Unit;
use crate::findings::even::Known;
use crate::findings::grid::Dimension;
use crate::findings::{Estimate, Findings, MadeColumn, MadeRow, MadeTable};
use crate::render::document::{Exhibit, Line, Tabular};
use crate::render::long_table::LongRow;
use crate::render::pivot::{self, Pivot};
use crate::render::sheet::{Sheet, numbers, texts, word};
use crate::render::table::{Cell, Table};
use crate::render::wording::EvenFigures;
use crate::stats::Method;
use crate::tables::csv;

const NO_VALUE: &str = "n/a";

pub struct Made<'a> {
    findings: &'a Findings,
    table: &'a MadeTable,
    /// All chances have the same decimals, and each other measure has its own.
    figures: IndexMap<Option<&'a str>, EvenFigures>,
}

fn group_of(column: &MadeColumn) -> Option<&str> {
    column.measure.as_deref().filter(|_| Unit::of(column.quantity) != Unit::Share)
}

impl<'a> Made<'a> {
    pub fn new(findings: &'a Findings, table: &'a MadeTable) -> Self {
        let figures_of = |column: &'a MadeColumn| {
            let alike = table.columns.iter().positions(|own| group_of(own) == group_of(column));
            let cells =
                alike.flat_map(|index| table.rows.iter().flat_map(move |row| &row.cells[index]));
            let unit = Unit::of(column.quantity);
            (group_of(column), EvenFigures::new(unit, table.decimals, cells.flat_map(Known::of)))
        };
        let figures =
            table.columns.iter().unique_by(|column| group_of(column)).map(figures_of).collect();
        Self { findings, table, figures }
    }

    /// Each of a row's cells, as its text and its sort key.
    fn cells(&self, row: &MadeRow) -> Vec<(String, Option<f64>)> {
        let cell = |(cell, column): (&Option<Estimate>, &MadeColumn)| match cell
            .as_ref()
            .and_then(Known::of)
        {
            Some(known) => self.figures[&group_of(column)].write(known),
            None => (NO_VALUE.to_owned(), None),
        };
        row.cells.iter().zip(&self.table.columns).map(cell).collect()
    }

    fn pivot(&self) -> Pivot {
        let MadeTable { row_keys, rows, columns, .. } = self.table;
        let name = |row: &MadeRow| row.headings.iter().map(|heading| &heading.label).join(", ");
        let cell = |(text, sort_key)| pivot::Cell { text, sort_key, ..pivot::Cell::default() };
        Pivot {
            down: vec![Dimension::of_names(&row_keys.join(", "), rows.iter().map(name).collect())],
            across: vec![Dimension::of_names(
                "",
                columns.iter().map(|own| own.label.clone()).collect(),
            )],
            cells: rows.iter().map(|row| self.cells(row).into_iter().map(cell).collect()).collect(),
            title: self.title(),
            notes: Vec::new(),
        }
    }

    /// How the figures were found, unless the grounds of the report say just that.
    fn method(&self) -> Option<String> {
        let sampled =
            self.table.estimates().filter(|own| own.method != Method::Exact && own.samples > 0);
        let samples_are = &self.findings.basis.samples_are;
        match sampled.map(|estimate| estimate.samples).minmax().into_option() {
            None if self.findings.basis.provenance.exact => None,
            None => Some("These figures were worked out exactly, and not sampled.".to_owned()),
            Some((least, most)) if least == most => {
                Some(format!("Each figure rests on {} {samples_are}.", count(least)))
            }
            Some((least, most)) => Some(format!(
                "Each figure rests on {} to {} {samples_are}.",
                count(least),
                count(most)
            )),
        }
    }

    fn to_csv(&self) -> Vec<u8> {
        let MadeTable { row_keys, rows, columns, .. } = self.table;
        let side = row_keys.iter().enumerate().map(|(level, key)| {
            (key.as_str(), texts(rows, |row| Some(row.headings[level].label.clone())))
        });
        let body = columns.iter().enumerate().map(|(index, column)| {
            (column.label.as_str(), numbers(rows, |row| row.cells[index]?.point()))
        });
        csv(side.chain(body).collect())
    }
}

impl Exhibit for Made<'_> {
    fn title(&self) -> String {
        self.table.title.clone()
    }

    fn table(&self) -> Option<Tabular> {
        let MadeTable { title, row_keys, rows, columns, .. } = self.table;
        let headers =
            row_keys.iter().chain(columns.iter().map(|column| &column.label)).collect_vec();
        let row = |row: &MadeRow| {
            let headings = row.headings.iter().map(|own| Cell::of_number(&own.label, own.number));
            let cells = self.cells(row).into_iter().map(|(text, key)| Cell::of_number(text, key));
            headings.chain(cells).collect_vec()
        };
        Some(Tabular::Rows(Table::new(title, &headers, rows.iter().map(row))))
    }

    fn notes(&self) -> Vec<String> {
        let MadeTable { filter, columns, rows, unseen, .. } = self.table;
        let samples_are = &self.findings.basis.samples_are;
        let mut notes = Vec::new();
        if rows.is_empty() {
            notes.push("No row has anything to show.".to_owned());
        }
        notes.extend(
            filter.iter().map(|filter| format!("Only {samples_are} where {filter} count.")),
        );
        let measures =
            columns.iter().filter_map(|column| Some((&column.label, column.measure.as_ref()?)));
        for (measure, labels) in
            measures.fold(IndexMap::<_, Vec<_>>::new(), |mut all, (label, measure)| {
                all.entry(measure).or_default().push(label);
                all
            })
        {
            match labels.as_slice() {
                [label] if *label == measure => {}
                [label] => notes.push(format!("{label} is {measure}.")),
                _ => notes.push(format!("Measure: {measure}.")),
            }
        }
        let points = columns.iter().filter(|own| Unit::of(own.quantity) == Unit::Points);
        notes.extend(points.map(|own| format!("{} is in percentage points.", own.label)));
        notes.extend(self.method());
        notes.extend(self.figures.values().flat_map(EvenFigures::notes).unique());
        if rows
            .iter()
            .flat_map(|row| &row.cells)
            .any(|cell| cell.as_ref().and_then(Known::of).is_none())
        {
            notes.push(format!("{NO_VALUE} stands where there was nothing to measure."));
        }
        match unseen {
            0 => {}
            1 => notes.push("One row or column that never came up is left out.".to_owned()),
            _ => notes.push(format!("{unseen} rows or columns that never came up are left out.")),
        }
        Vec::from_iter((!notes.is_empty()).then(|| notes.join(" ")))
    }

    fn brief(&self) -> Vec<Line> {
        let table = (!self.table.rows.is_empty()).then(|| Line::SideBySide(self.pivot()));
        let notes = self.notes().into_iter().map(Line::Note);
        [Line::Heading(self.title())].into_iter().chain(table).chain(notes).collect()
    }

    fn sheets(&self) -> Vec<Sheet<'_>> {
        vec![Sheet::new(&self.table.file, || self.to_csv())]
    }

    fn long_rows(&self) -> Vec<LongRow> {
        let MadeTable { title, rows, columns, .. } = self.table;
        let mut all = Vec::new();
        for row in rows {
            for (estimate, column) in row.cells.iter().zip(columns) {
                all.extend(estimate.map(|estimate| LongRow {
                    name: Some(title.clone()),
                    case: Some(row.headings.iter().map(|heading| &heading.name).join(", ")),
                    measure: column.measure.clone(),
                    value: Some(column.label.clone()),
                    estimate: Some(estimate.into()),
                    method: word(estimate.method),
                    samples: Some(estimate.samples).filter(|samples| *samples > 0),
                    ..LongRow::default()
                }));
            }
        }
        all
    }
}
