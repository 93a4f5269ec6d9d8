//! Holding a file against the samples that an export of them would have.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field as Cell;
use parquet::record::reader::RowIter;
use parquet::schema::types::Type;

use super::RowFormat;
use super::csv::Lines;
use super::fields::{Batch, Cells, Field};
use super::parquet::type_of;
use crate::base::block::{Block, Columns};
use crate::base::error::{Error, Result};
use crate::tables::csv::BYTE_ORDER_MARK;

/// Takes blocks as a [`RowWriter`](super::RowWriter) does, and fails at the first that the file lacks.
pub struct RowMatcher<'a> {
    earlier: Earlier<'a>,
    /// How many samples the file has.
    pub samples: u64,
    matched_rows: u64,
}

enum Earlier<'a> {
    Csv(Lines<'a>, BufReader<File>),
    Parquet(Vec<Field<'a>>, Box<RowIter<'static>>),
}

impl<'a> RowMatcher<'a> {
    pub fn open(path: &Path, format: RowFormat, columns: &'a Columns) -> Result<Self> {
        let unread = |cause| Error::file("read", path, &cause);
        let open = || File::open(path).map_err(unread);
        let (earlier, rows) = match format {
            RowFormat::Csv => {
                let (lines, mut file) = (Lines::new(columns), BufReader::new(open()?));
                require(has_next_lines(&mut file, &lines.header()))?;
                let rows = csv::Reader::from_reader(open()?).into_byte_records().count();
                (Earlier::Csv(lines, file), rows as u64)
            }
            RowFormat::Parquet => {
                let fields = Field::all(columns);
                let file = SerializedFileReader::new(open()?).map_err(|_| differs())?;
                let about = file.metadata().file_metadata();
                require(has_fields(about.schema(), &fields))?;
                let rows = about.num_rows().try_into().unwrap_or(0);
                (Earlier::Parquet(fields, file.into_iter().into()), rows)
            }
        };
        let members = columns.group.unwrap_or(1) as u64;
        require(rows > 0 && rows.is_multiple_of(members))?;
        Ok(Self { earlier, samples: rows / members, matched_rows: 0 })
    }

    pub fn compare(&mut self, blocks: &[(Block, usize)]) -> Result<()> {
        let is_next = |batch: &Batch| match &mut self.earlier {
            Earlier::Csv(lines, file) => has_next_lines(file, &lines.of(batch)),
            Earlier::Parquet(fields, rows) => has_next_rows(rows, fields, batch),
        };
        require(Batch::each(blocks, &mut self.matched_rows).iter().all(is_next))
    }

    pub fn finish(self) -> Result<()> {
        require(match self.earlier {
            Earlier::Csv(_, mut file) => file.fill_buf().is_ok_and(<[u8]>::is_empty),
            Earlier::Parquet(_, mut rows) => rows.next().is_none(),
        })
    }
}

/// Line endings do not count, since Git on Windows changes them. Nor does a byte-order mark.
fn has_next_lines(file: &mut impl BufRead, text: &str) -> bool {
    fn bare(line: &[u8]) -> &[u8] {
        let line = line.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(line);
        line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line)
    }
    let mut theirs = Vec::new();
    text.split_inclusive('\n').all(|ours| {
        theirs.clear();
        file.read_until(b'\n', &mut theirs).is_ok() && bare(&theirs) == bare(ours.as_bytes())
    })
}

fn has_fields(schema: &Type, fields: &[Field]) -> bool {
    let theirs = schema.get_fields().iter().map(|own| Some(Type::clone(own)));
    theirs.eq(fields.iter().map(|field| type_of(field).ok()))
}

fn has_next_rows(rows: &mut RowIter, fields: &[Field], batch: &Batch) -> bool {
    let cells = |field: &Field| field.cells(std::slice::from_ref(batch));
    let columns: Vec<Cells> = fields.iter().map(cells).collect();
    let mut produced = 0;
    batch.produced().into_iter().enumerate().all(|(row, is_produced)| {
        let position = is_produced.then_some(produced);
        produced += usize::from(is_produced);
        let ours = fields.iter().zip(&columns).map(|(field, cells)| {
            match (cells, if field.is_numbering() { Some(row) } else { position }) {
                (_, None) => Cell::Null,
                (Cells::Flags(flags), Some(at)) => Cell::Bool(flags[at]),
                (Cells::Integers(integers), Some(at)) => Cell::Long(integers[at]),
                (Cells::Floats(floats), Some(at)) => Cell::Double(floats[at]),
                (Cells::Names(names), Some(at)) => Cell::Str(field.names()[names[at]].clone()),
                (Cells::Texts(texts), Some(at)) => Cell::Str(texts[at].to_owned()),
            }
        });
        let Some(Ok(theirs)) = rows.next() else { return false };
        theirs.into_columns().into_iter().map(|(_, cell)| cell).eq(ours)
    })
}

fn require(is_alike: bool) -> Result<()> {
    if is_alike { Ok(()) } else { Err(differs()) }
}

fn differs() -> Error {
    Error::new("the file does not hold these samples")
}
