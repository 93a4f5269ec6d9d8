//! Holding a file against the samples that an export of them would have.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use polars::prelude::*;

use super::csv::BYTE_ORDER_MARK;
use super::export::RowFormat;
use super::rows::Rows;
use super::with_polars::frame;
use crate::base::block::{Block, Columns};
use crate::base::error::{Error, Result};

/// Takes blocks as a [`RowWriter`](super::RowWriter) does, and fails at the first that the file lacks.
pub struct RowMatcher<'a> {
    path: PathBuf,
    columns: &'a Columns,
    earlier: Earlier,
    /// How many samples the file has.
    pub samples: u64,
    matched_rows: usize,
}

enum Earlier {
    Csv(BufReader<File>),
    Parquet(FileMetadataRef),
}

impl<'a> RowMatcher<'a> {
    pub fn open(path: &Path, format: RowFormat, columns: &'a Columns) -> Result<Self> {
        let unread = |cause| Error::file("read", path, &cause);
        let open = || File::open(path).map_err(unread);
        let (earlier, rows) = match format {
            RowFormat::Csv => {
                let rows = csv::Reader::from_reader(open()?).into_byte_records().count();
                (Earlier::Csv(BufReader::new(open()?)), rows)
            }
            RowFormat::Parquet => {
                let mut reader = ParquetReader::new(open()?);
                let about = reader.get_metadata().map_err(|_| differs())?;
                (Earlier::Parquet(about.clone()), about.num_rows)
            }
        };
        let members = columns.group.unwrap_or(1);
        if rows == 0 || !rows.is_multiple_of(members) {
            return Err(differs());
        }
        let samples = (rows / members) as u64;
        Ok(Self { path: path.to_path_buf(), columns, earlier, samples, matched_rows: 0 })
    }

    pub fn compare(&mut self, blocks: &[(Block, usize)]) -> Result<()> {
        if self.is_next(blocks).unwrap_or(false) { Ok(()) } else { Err(differs()) }
    }

    fn is_next(&mut self, blocks: &[(Block, usize)]) -> PolarsResult<bool> {
        let first = self.matched_rows;
        match &mut self.earlier {
            Earlier::Csv(file) => {
                let mut ours =
                    frame(Rows::new(self.columns, RowFormat::Csv, first as u64, blocks))?;
                self.matched_rows += ours.height();
                let mut text = Vec::new();
                CsvWriter::new(&mut text).include_header(first == 0).finish(&mut ours)?;
                Ok(has_next_lines(file, &text)?)
            }
            Earlier::Parquet(about) => {
                let ours =
                    frame(Rows::new(self.columns, RowFormat::Parquet, first as u64, blocks))?;
                self.matched_rows += ours.height();
                let mut reader = ParquetReader::new(File::open(&self.path)?);
                reader.set_metadata(about.clone());
                let theirs = reader.with_slice(Some((first, ours.height()))).finish()?;
                Ok(theirs.schema() == ours.schema() && theirs.equals_missing(&ours))
            }
        }
    }

    pub fn finish(self) -> Result<()> {
        let has_more = match self.earlier {
            Earlier::Csv(mut file) => !file.fill_buf().is_ok_and(<[u8]>::is_empty),
            Earlier::Parquet(about) => about.num_rows != self.matched_rows,
        };
        if has_more { Err(differs()) } else { Ok(()) }
    }
}

/// Line endings do not count, since Git on Windows changes them. Nor does a byte-order mark.
fn has_next_lines(file: &mut impl BufRead, text: &[u8]) -> std::io::Result<bool> {
    fn bare(line: &[u8]) -> &[u8] {
        let line = line.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(line);
        line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line)
    }
    let mut theirs = Vec::new();
    for ours in text.split_inclusive(|&byte| byte == b'\n') {
        theirs.clear();
        file.read_until(b'\n', &mut theirs)?;
        if bare(&theirs) != bare(ours) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn differs() -> Error {
    Error::new("the file does not hold these samples")
}
