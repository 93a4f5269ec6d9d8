//! Streaming samples to a CSV or Parquet file.

mod csv;
mod fields;
#[cfg(feature = "cli")]
mod matching;
#[cfg(feature = "polars")]
mod pages;
#[cfg(feature = "polars")]
mod parquet;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

#[cfg(feature = "cli")]
pub use matching::RowMatcher;

use self::csv::Lines;
use super::csv::BYTE_ORDER_MARK;
use crate::base::block::{Block, Columns, Type};
use crate::base::error::{Error, Result};
use crate::base::threads::Threads;
use fields::Batch;

/// The kind of file that [`Sample`](crate::task::Sample) writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RowFormat {
    /// Text, which any spreadsheet opens.
    #[default]
    Csv,
    /// A compact file for data tools. It needs the feature `polars`.
    Parquet,
}

impl RowFormat {
    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Parquet => "parquet",
        }
    }

    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "csv" => Ok(Self::Csv),
            Some(extension) if extension == "parquet" => Ok(Self::Parquet),
            _ => Err(Error::new(format!("{} must end in .csv or .parquet", path.display()))),
        }
    }
}

/// Streams samples to a file: a `sample` number, in a group a `member` number, then every column.
pub struct RowWriter<'a, W: Write> {
    sink: Sink<'a, W>,
    threads: &'a Threads,
    written_rows: u64,
}

enum Sink<'a, W: Write> {
    Csv(Lines<'a>, W),
    #[cfg(feature = "polars")]
    Parquet(Box<parquet::RowGroups<'a, W>>),
}

impl<'a, W: Write + Send> RowWriter<'a, W> {
    pub fn new(
        mut out: W,
        format: RowFormat,
        columns: &'a Columns,
        threads: &'a Threads,
    ) -> Result<Self> {
        let sink = match format {
            RowFormat::Csv => {
                let lines = Lines::new(columns);
                let mark = if is_all_ascii(columns) { "" } else { BYTE_ORDER_MARK };
                write!(out, "{mark}{}", lines.header()).map_err(unwritten)?;
                Sink::Csv(lines, out)
            }
            #[cfg(feature = "polars")]
            RowFormat::Parquet => {
                Sink::Parquet(parquet::RowGroups::new(out, columns).map_err(unwritten)?.into())
            }
            #[cfg(not(feature = "polars"))]
            RowFormat::Parquet => {
                return Err(Error::new("this build of oddsmith cannot write Parquet")
                    .help("write CSV, or build it with the feature `polars`"));
            }
        };
        Ok(Self { sink, threads, written_rows: 0 })
    }

    /// Writes the first rows of each block, as many as it comes with.
    pub fn write(&mut self, blocks: &[(Block, usize)]) -> Result<()> {
        let batches = Batch::each(blocks, &mut self.written_rows);
        match &mut self.sink {
            // A few batches at a time keep their text in the cache until it is written.
            Sink::Csv(lines, out) => batches
                .chunks(4 * self.threads.len())
                .flat_map(|some| self.threads.map(some, |batch| lines.of(batch)))
                .try_for_each(|text| out.write_all(text.as_bytes()))
                .map_err(unwritten),
            #[cfg(feature = "polars")]
            Sink::Parquet(groups) => groups.write(&batches, self.threads).map_err(unwritten),
        }
    }

    pub fn finish(self) -> Result<()> {
        match self.sink {
            Sink::Csv(_, mut out) => out.flush().map_err(unwritten),
            #[cfg(feature = "polars")]
            Sink::Parquet(groups) => groups.finish().map_err(unwritten),
        }
    }
}

/// Whether every header is, and every name that a row could have.
fn is_all_ascii(columns: &Columns) -> bool {
    columns.iter().all(|(_, column)| {
        let names = match &column.ty {
            Type::Category(names) | Type::Set(names) => names.shown(),
            _ => &[],
        };
        names.iter().chain([&column.name]).all(|name| name.is_ascii())
    })
}

fn unwritten(cause: impl Display) -> Error {
    Error::new(format!("cannot write the samples: {cause}"))
}
