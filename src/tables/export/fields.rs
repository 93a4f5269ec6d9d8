//! The fields of an export, and their values in blocks of samples.

use serde_json::Value;

use crate::base::block::{Block, ColumnId, Columns, Compound, Type, Values, for_each_member};
use crate::base::bounds::Bounds;

/// The whole numbers that an `i64` is sure to hold.
const INTEGERS: Bounds = Bounds { low: -9e18, high: 9e18 };

/// The rows of an export that one block holds.
pub struct Batch<'a> {
    block: &'a Block,
    /// How many rows come before them.
    pub first: u64,
    pub rows: usize,
}

impl<'a> Batch<'a> {
    /// Takes as many rows of each block as it comes with, and adds them to the count of `rows_so_far`.
    pub fn each(blocks: &'a [(Block, usize)], rows_so_far: &mut u64) -> Vec<Self> {
        let batch = |(block, rows): &'a (Block, usize)| {
            let first = std::mem::replace(rows_so_far, *rows_so_far + *rows as u64);
            Self { block, first, rows: *rows }
        };
        blocks.iter().map(batch).collect()
    }

    /// For each row, whether the model produced it.
    pub fn produced(&self) -> Vec<bool> {
        let mut is_produced = vec![true; self.rows];
        self.block.failed.iter().for_each(|&row| is_produced[row] = false);
        is_produced
    }
}

/// One column of an export.
pub struct Field<'a> {
    pub name: &'a str,
    columns: &'a Columns,
    source: Source<'a>,
}

enum Source<'a> {
    Sample,
    Member,
    Column(ColumnId),
    List(&'a Compound),
}

/// One field's values, in the type that they are written as.
pub enum Cells {
    Flags(Vec<bool>),
    Integers(Vec<i64>),
    Floats(Vec<f64>),
    /// Positions among the field's [names](Field::names).
    Names(Vec<usize>),
    Texts(Vec<String>),
}

impl<'a> Field<'a> {
    /// A `sample` number, in a group a `member` number, then every column and list.
    pub fn all(columns: &'a Columns) -> Vec<Self> {
        let member = columns.group.map(|_| ("member", Source::Member));
        let values = columns.with_lists().into_iter().map(|(column, name, list)| {
            (name, list.map_or(Source::Column(column), Source::List))
        });
        let all = [("sample", Source::Sample)].into_iter().chain(member).chain(values);
        all.map(|(name, source)| Self { name, columns, source }).collect()
    }

    /// Whether it numbers the rows. Any other field is blank in a row that was not produced.
    pub fn is_numbering(&self) -> bool {
        matches!(self.source, Source::Sample | Source::Member)
    }

    /// The names of a category. Any other field has none.
    pub fn names(&self) -> &'a [String] {
        match self.source {
            Source::Column(column) if let Type::Category(names) = &self.columns[column].ty => {
                names.shown()
            }
            _ => &[],
        }
    }

    /// No cells, in the variant that all of its cells have.
    pub fn no_cells(&self) -> Cells {
        self.cells(&Batch { block: &Block::default(), first: 0, rows: 0 })
    }

    pub fn cells(&self, &Batch { block, first, rows }: &Batch) -> Cells {
        let members = self.columns.group.unwrap_or(1) as i64;
        let numbers = (first as i64..).take(rows);
        let id = match self.source {
            Source::Sample => return Cells::Integers(numbers.map(|row| row / members).collect()),
            Source::Member => {
                return Cells::Integers(numbers.map(|row| row % members + 1).collect());
            }
            Source::List(list) => {
                let text = |row| joined(&list.json(self.columns, block, row));
                return Cells::Texts((0..rows).map(text).collect());
            }
            Source::Column(id) => id,
        };
        let (column, values) = (&self.columns[id], block.columns.get(id.0));
        match &column.ty {
            Type::Flag => Cells::Flags(converted(values, rows, |value| value == 1.0)),
            Type::Whole if column.bounds.is_within(INTEGERS) => {
                Cells::Integers(converted(values, rows, |value| value as i64))
            }
            Type::Whole | Type::Real => Cells::Floats(converted(values, rows, |value| value)),
            Type::Category(_) => Cells::Names(converted(values, rows, |value| value as usize)),
            Type::Set(names) => Cells::Texts(match values {
                Some(Values::Set { words, bits }) => {
                    bits.chunks(*words).take(rows).map(|set| listed(set, names.shown())).collect()
                }
                _ => Vec::new(),
            }),
        }
    }
}

fn converted<T>(values: Option<&Values>, rows: usize, convert: impl Fn(f64) -> T) -> Vec<T> {
    match values {
        Some(Values::Whole(values)) => values[..rows].iter().map(|&x| convert(x.into())).collect(),
        Some(Values::Real(values)) => values[..rows].iter().map(|&x| convert(x)).collect(),
        Some(_) => unreachable!("an export wants every column"),
        None => Vec::new(),
    }
}

/// A set's members with semicolons between them.
fn listed(set: &[u64], names: &[String]) -> String {
    let mut length = 0;
    for_each_member(set, |member| length += names[member].len() + 1);
    let mut text = String::with_capacity(length);
    for_each_member(set, |member| text.extend([&names[member], ";"]));
    text.pop();
    text
}

/// A list's entries with semicolons between them, as a set's members have.
fn joined(list: &Value) -> String {
    let entries = list.as_array().into_iter().flatten();
    let text = |entry: &Value| entry.as_str().map_or_else(|| entry.to_string(), str::to_owned);
    itertools::join(entries.map(text), ";")
}
