//! Streaming samples to a CSV or Parquet file.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use super::backend::Sink;
use super::csv::BYTE_ORDER_MARK;
use super::rows::Rows;
use crate::base::block::{Block, Columns, Type};
use crate::base::error::{Error, Result};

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
    columns: &'a Columns,
    format: RowFormat,
    sink: Sink<W>,
    written: u64,
}

impl<'a, W: Write> RowWriter<'a, W> {
    pub fn new(mut out: W, format: RowFormat, columns: &'a Columns) -> Result<Self> {
        if format == RowFormat::Csv && !is_all_ascii(columns) {
            out.write_all(BYTE_ORDER_MARK.as_bytes()).map_err(unwritten)?;
        }
        let sink = Sink::new(out, format, Rows::new(columns, format, 0, &[]))?;
        Ok(Self { columns, format, sink, written: 0 })
    }

    /// Writes the first rows of each block, as many as it comes with.
    pub fn write(&mut self, blocks: &[(Block, usize)]) -> Result<()> {
        let rows = Rows::new(self.columns, self.format, self.written, blocks);
        self.written += rows.is_produced.len() as u64;
        self.sink.write(rows)
    }

    pub fn finish(self) -> Result<()> {
        self.sink.finish()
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

pub(super) fn unwritten(cause: impl Display) -> Error {
    Error::new(format!("cannot write the samples: {cause}"))
}
