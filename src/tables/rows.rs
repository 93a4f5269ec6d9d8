//! Blocks of samples as the typed columns of an export.

use std::borrow::Cow;

use serde_json::Value;

use super::csv::inert;
use super::export::RowFormat;
use crate::base::block::{Block, Column, Columns, Type, Values, for_each_member};
use crate::base::bounds::Bounds;

/// The whole numbers that an `i64` is sure to hold.
const INTEGERS: Bounds = Bounds { low: -9e18, high: 9e18 };

/// Consecutive rows of an export.
pub struct Rows<'a> {
    /// The columns that number the rows, by name. They are never blank.
    pub numbering: Vec<(&'a str, Vec<i64>)>,
    /// The other columns, by name.
    pub columns: Vec<(&'a str, ColumnValues<'a>)>,
    /// Whether the model produced each row. The `columns` of one that failed are written as blanks.
    pub is_produced: Vec<bool>,
}

/// One column's values, in the type that they are written as.
pub enum ColumnValues<'a> {
    Flags(Vec<bool>),
    Integers(Vec<i64>),
    Floats(Vec<f64>),
    Texts(Vec<Cow<'a, str>>),
}

impl<'a> Rows<'a> {
    /// Takes as many rows of each block as it comes with. `first` rows have come before them.
    pub fn new(
        columns: &'a Columns,
        format: RowFormat,
        first: u64,
        blocks: &[(Block, usize)],
    ) -> Self {
        let mut is_produced = Vec::new();
        for (block, rows) in blocks {
            let start = is_produced.len();
            is_produced.resize(start + rows, true);
            block.failed.iter().for_each(|row| is_produced[start + row] = false);
        }
        let rows = (first as i64..).take(is_produced.len());
        let members = columns.group.unwrap_or(1) as i64;
        let mut numbering = vec![("sample", rows.clone().map(|row| row / members).collect())];
        if columns.group.is_some() {
            numbering.push(("member", rows.map(|row| row % members + 1).collect()));
        }
        let values = columns.with_lists().into_iter().map(|(id, name, list)| {
            let parts = blocks.iter().map(|(block, rows)| (&block.columns[id.0], *rows));
            let Some(list) = list else {
                return (name, ColumnValues::new(&columns[id], format, parts));
            };
            let each = blocks
                .iter()
                .flat_map(|(block, rows)| (0..*rows).map(|row| list.json(columns, block, row)));
            let texts = each.map(|list| Cow::Owned(spelt(&joined(&list), format).into_owned()));
            (name, ColumnValues::Texts(texts.collect()))
        });
        Self { numbering, columns: values.collect(), is_produced }
    }
}

impl<'a> ColumnValues<'a> {
    fn new<'v>(
        column: &'a Column,
        format: RowFormat,
        parts: impl Iterator<Item = (&'v Values, usize)>,
    ) -> Self {
        let mut numbers = Vec::new();
        let mut sets = Vec::new();
        for (values, rows) in parts {
            match values {
                Values::Whole(values) => {
                    numbers.extend(values[..rows].iter().map(|&value| f64::from(value)))
                }
                Values::Real(values) => numbers.extend(&values[..rows]),
                Values::Set { words, bits } => sets.extend(bits.chunks(*words).take(rows)),
                Values::Unwanted => unreachable!("an export wants every column"),
            }
        }
        match &column.ty {
            Type::Flag => Self::Flags(numbers.iter().map(|&value| value == 1.0).collect()),
            Type::Whole if column.bounds.is_within(INTEGERS) => {
                Self::Integers(numbers.iter().map(|&value| value as i64).collect())
            }
            Type::Whole | Type::Real => Self::Floats(numbers),
            Type::Category(names) => {
                let names: Vec<_> = names.shown().iter().map(|name| spelt(name, format)).collect();
                Self::Texts(numbers.iter().map(|&index| names[index as usize].clone()).collect())
            }
            Type::Set(names) => {
                let joined = |set: &[u64]| {
                    let mut members = Vec::new();
                    for_each_member(set, |member| members.push(names.shown()[member].as_str()));
                    Cow::Owned(spelt(&members.join(";"), format).into_owned())
                };
                Self::Texts(sets.into_iter().map(joined).collect())
            }
        }
    }
}

/// A list's entries with semicolons between them, as a set's members have.
fn joined(list: &Value) -> String {
    let entries = list.as_array().into_iter().flatten();
    itertools::join(
        entries.map(|entry| entry.as_str().map_or_else(|| entry.to_string(), str::to_owned)),
        ";",
    )
}

/// Only a CSV file is opened in a spreadsheet, where text could be run as a formula.
fn spelt(text: &str, format: RowFormat) -> Cow<'_, str> {
    if format == RowFormat::Csv { inert(text) } else { text.into() }
}
