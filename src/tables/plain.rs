//! The twin of `with_polars`, for a build without it. It gives the same results, but cannot write Parquet.

use std::io::Write;

use indexmap::IndexMap;

use super::csv::{Quoter, float, header, lines};
use super::distribution::{Bin, Entry};
use super::export::{RowFormat, unwritten};
use super::rows::{ColumnValues, Rows};
use crate::base::error::{Error, Result};

/// The bins of each of `groups` groups, where `width` cells make one bin.
pub fn bins(entries: &[Entry], groups: usize, width: i64) -> Vec<Vec<Bin>> {
    let mut all: Vec<Vec<Bin>> = vec![Vec::new(); groups];
    for &(group, cell, count) in entries {
        let bins = &mut all[group];
        let cell = cell.div_euclid(width);
        let running = bins.last().map_or(0, |last| last.running) + count;
        match bins.last_mut() {
            Some(last) if last.cell == cell => {
                *last = Bin { cell, count: last.count + count, running }
            }
            _ => bins.push(Bin { cell, count, running }),
        }
    }
    all
}

/// The positions at which each key stands, with the keys in the order that they first appear.
pub fn positions_by_key(keys: &[&str]) -> Vec<Vec<usize>> {
    let mut positions: IndexMap<&str, Vec<usize>> = IndexMap::new();
    for (position, key) in keys.iter().enumerate() {
        positions.entry(key).or_default().push(position);
    }
    positions.into_values().collect()
}

/// The file that exported rows go to.
pub struct Sink<W: Write>(W);

impl<W: Write> Sink<W> {
    /// `empty` has the columns' names.
    pub fn new(mut out: W, format: RowFormat, empty: Rows) -> Result<Self> {
        if format == RowFormat::Parquet {
            return Err(Error::new("this build of oddsmith cannot write Parquet")
                .help("write CSV, or build it with the feature `polars`"));
        }
        let numbering = empty.numbering.iter().map(|(name, _)| *name);
        let names: Vec<&str> =
            numbering.chain(empty.columns.iter().map(|(name, _)| *name)).collect();
        out.write_all(header(&names).as_bytes()).map_err(unwritten)?;
        Ok(Self(out))
    }

    pub fn write(&mut self, Rows { numbering, columns, is_produced }: Rows) -> Result<()> {
        let mut all: Vec<_> = numbering
            .into_iter()
            .map(|(_, numbers)| cells(ColumnValues::Integers(numbers)))
            .collect();
        for (_, values) in columns {
            let blank_if_failed =
                |(cell, &is_produced)| if is_produced { cell } else { String::new() };
            all.push(cells(values).into_iter().zip(&is_produced).map(blank_if_failed).collect());
        }
        self.0.write_all(lines(&all).as_bytes()).map_err(unwritten)
    }

    pub fn finish(mut self) -> Result<()> {
        self.0.flush().map_err(unwritten)
    }
}

fn cells(values: ColumnValues) -> Vec<String> {
    match values {
        ColumnValues::Flags(flags) => flags.iter().map(bool::to_string).collect(),
        ColumnValues::Integers(integers) => integers.iter().map(i64::to_string).collect(),
        ColumnValues::Floats(floats) => floats.into_iter().map(float).collect(),
        ColumnValues::Texts(texts) => {
            let mut quoter = Quoter::new();
            texts.iter().map(|text| quoter.cell(text)).collect()
        }
    }
}
