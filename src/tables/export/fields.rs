//! The fields of an export, and their values in blocks of samples.

use std::ops::{Index, Range};

use serde_json::Value;

use crate::base::block::{Block, ColumnId, Columns, Compound, Type, Values, for_each_member};
use crate::base::bounds::Bounds;

/// The whole numbers that an `i64` is sure to hold.
const INTEGERS: Bounds = Bounds { low: -9e18, high: 9e18 };

/// The rows of an export that one block holds.
pub struct Batch<'a> {
    block: &'a Block,
    /// How many rows come before them.
    first: u64,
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

    /// The stretches of rows between those that failed, which are listed in order.
    fn stretches(&self) -> impl Iterator<Item = Range<usize>> {
        let failed = self.block.failed.iter().copied();
        let starts = [0].into_iter().chain(failed.clone().map(|row| row + 1));
        starts.zip(failed.chain([self.rows])).map(|(start, end)| start..end)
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

/// One field's values, in the type that they are written as. Blanks are left out.
pub enum Cells {
    Flags(Vec<bool>),
    Integers(Vec<i64>),
    Floats(Vec<f64>),
    /// Positions among the field's [names](Field::names).
    Names(Vec<usize>),
    Texts(Texts),
}

/// Texts that lie end to end in one allocation.
pub struct Texts {
    all: String,
    /// Where each starts, and where the last ends.
    edges: Vec<usize>,
}

impl Texts {
    fn of(batches: &[Batch], push: impl Fn(&mut String, &Block, usize)) -> Self {
        let mut texts = Self { all: String::new(), edges: vec![0] };
        for batch in batches {
            for row in batch.stretches().flatten() {
                push(&mut texts.all, batch.block, row);
                texts.edges.push(texts.all.len());
            }
        }
        texts
    }

    #[cfg(feature = "polars")]
    pub fn len(&self) -> usize {
        self.edges.len() - 1
    }
}

impl Index<usize> for Texts {
    type Output = str;

    #[inline]
    fn index(&self, index: usize) -> &str {
        &self.all[self.edges[index]..self.edges[index + 1]]
    }
}

impl<'a> Field<'a> {
    /// A `sample` number, in a group a `member` number, then every column and list.
    pub fn all(columns: &'a Columns) -> Vec<Self> {
        let member = columns.group.map(|_| ("member", Source::Member));
        let values = columns
            .with_lists()
            .into_iter()
            .map(|(column, name, list)| (name, list.map_or(Source::Column(column), Source::List)));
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

    pub fn cells(&self, batches: &[Batch]) -> Cells {
        let members = self.columns.group.unwrap_or(1) as i64;
        let rows = batches.iter().flat_map(|own| (own.first as i64..).take(own.rows));
        let id = match self.source {
            Source::Sample => return Cells::Integers(rows.map(|row| row / members).collect()),
            Source::Member => return Cells::Integers(rows.map(|row| row % members + 1).collect()),
            Source::List(list) => {
                return Cells::Texts(Texts::of(batches, |text, block, row| {
                    *text += &joined(&list.json(self.columns, block, row))
                }));
            }
            Source::Column(id) => id,
        };
        match &self.columns[id].ty {
            Type::Flag => Cells::Flags(converted(batches, id, |own| own == 1, |own| own == 1.0)),
            Type::Whole if self.columns[id].bounds.is_within(INTEGERS) => {
                Cells::Integers(converted(batches, id, i64::from, |own| own as i64))
            }
            Type::Whole | Type::Real => Cells::Floats(converted(batches, id, f64::from, |own| own)),
            Type::Category(_) => {
                Cells::Names(converted(batches, id, |own| own as usize, |own| own as usize))
            }
            Type::Set(names) => Cells::Texts(Texts::of(batches, |text, block, row| {
                let Values::Set { words, bits } = &block.columns[id.0] else {
                    unreachable!("an export wants every column");
                };
                push_members(text, &bits[row * words..][..*words], names.shown());
            })),
        }
    }
}

fn converted<T>(
    batches: &[Batch],
    column: ColumnId,
    of_whole: impl Fn(i32) -> T,
    of_real: impl Fn(f64) -> T,
) -> Vec<T> {
    let mut all = Vec::with_capacity(batches.iter().map(|batch| batch.rows).sum());
    for batch in batches {
        for rows in batch.stretches() {
            match &batch.block.columns[column.0] {
                Values::Whole(values) => all.extend(values[rows].iter().map(|&own| of_whole(own))),
                Values::Real(values) => all.extend(values[rows].iter().map(|&own| of_real(own))),
                _ => unreachable!("an export wants every column"),
            }
        }
    }
    all
}

/// Adds a set's members, with semicolons between them.
#[inline]
fn push_members(text: &mut String, set: &[u64], names: &[String]) {
    let start = text.len();
    for_each_member(set, |member| {
        *text += &names[member];
        text.push(';');
    });
    if text.len() > start {
        text.pop();
    }
}

/// A list's entries with semicolons between them, as a set's members have.
fn joined(list: &Value) -> String {
    let entries = list.as_array().into_iter().flatten();
    let text = |entry: &Value| entry.as_str().map_or_else(|| entry.to_string(), str::to_owned);
    itertools::join(entries.map(text), ";")
}
