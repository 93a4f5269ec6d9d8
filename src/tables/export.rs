//! Writing tables as CSV, and samples as CSV or Parquet.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::Write;
use std::path::Path;

use polars::prelude::*;

use crate::base::block::{self, Block, Columns, Type, Values, for_each_member};
use crate::base::error::{Error, Result};

/// One column of a table. `None` is a blank.
pub enum Field {
    Text(Vec<Option<String>>),
    Number(Vec<Option<f64>>),
}

/// A table as CSV, at full precision.
pub fn csv(columns: Vec<(&str, Field)>) -> Vec<u8> {
    let mut taken = HashSet::new();
    let mut unique = |name: &str| {
        let numbered = (2..).map(|number| format!("{} ({number})", inert(name)));
        let mut names = [inert(name).into_owned()].into_iter().chain(numbered);
        names.find(|name| taken.insert(name.clone())).unwrap_or_default()
    };
    let columns = columns.into_iter().map(|(name, cells)| (unique(name), cells));
    let column = |(name, cells): (String, Field)| match cells {
        Field::Text(texts) => Column::new(
            name.into(),
            texts.iter().map(|text| Some(inert(text.as_ref()?).into_owned())).collect::<Vec<_>>(),
        ),
        Field::Number(numbers)
            if numbers.iter().flatten().all(|n| n.fract() == 0.0 && n.abs() < 1e15) =>
        {
            Column::new(
                name.into(),
                numbers.iter().map(|number| number.map(|n| n as i64)).collect::<Vec<_>>(),
            )
        }
        Field::Number(numbers) => Column::new(name.into(), numbers),
    };
    let mut bytes = Vec::new();
    DataFrame::new_infer_height(columns.map(column).collect())
        .and_then(|mut frame| CsvWriter::new(&mut bytes).finish(&mut frame))
        .expect("columns of one length can be written to memory");
    bytes
}

/// Text that a spreadsheet will not run as a formula.
fn inert(text: &str) -> Cow<'_, str> {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    if is_formula { format!("'{text}").into() } else { text.into() }
}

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

enum Sink<W: Write> {
    Csv(polars::io::csv::write::BatchedWriter<W>),
    Parquet(Box<polars::io::parquet::write::BatchedWriter<W>>),
}

/// Streams samples to a file: a `sample` number, in a group a `member` number, then every column.
pub struct RowWriter<'a, W: Write> {
    columns: &'a Columns,
    format: RowFormat,
    sink: Sink<W>,
    written: u64,
}

impl<'a, W: Write> RowWriter<'a, W> {
    pub fn new(out: W, format: RowFormat, columns: &'a Columns) -> Result<Self> {
        let sink = frame(columns, format, 0, &[]).and_then(|empty| match format {
            RowFormat::Csv => CsvWriter::new(out).batched(empty.schema()).map(Sink::Csv),
            RowFormat::Parquet => {
                let writer = ParquetWriter::new(out).with_compression(ParquetCompression::Snappy);
                writer.batched(empty.schema()).map(|writer| Sink::Parquet(writer.into()))
            }
        });
        Ok(Self { columns, format, sink: sink.map_err(unwritten)?, written: 0 })
    }

    /// Writes the first rows of each block, as many as it comes with.
    pub fn write(&mut self, blocks: &[(Block, usize)]) -> Result<()> {
        let frame = frame(self.columns, self.format, self.written, blocks).map_err(unwritten)?;
        self.written += frame.height() as u64;
        match &mut self.sink {
            Sink::Csv(writer) => writer.write_batch(&frame),
            Sink::Parquet(writer) => writer.write_batch(&frame),
        }
        .map_err(unwritten)
    }

    pub fn finish(self) -> Result<()> {
        match self.sink {
            Sink::Csv(mut writer) => writer.finish(),
            Sink::Parquet(writer) => writer.finish().map(drop),
        }
        .map_err(unwritten)
    }
}

fn unwritten(cause: PolarsError) -> Error {
    Error::new(format!("cannot write the samples: {cause}"))
}

pub(super) fn frame(
    columns: &Columns,
    format: RowFormat,
    first: u64,
    blocks: &[(Block, usize)],
) -> PolarsResult<DataFrame> {
    let mut is_produced = Vec::new();
    for (block, rows) in blocks {
        let start = is_produced.len();
        is_produced.resize(start + rows, true);
        block.failed.iter().for_each(|row| is_produced[start + row] = false);
    }
    let (rows, members) =
        ((first as i64..).take(is_produced.len()), columns.group.unwrap_or(1) as i64);
    let mut all =
        vec![Column::new("sample".into(), Vec::from_iter(rows.clone().map(|row| row / members)))];
    all.extend(
        columns.group.map(|_| {
            Column::new("member".into(), Vec::from_iter(rows.map(|row| row % members + 1)))
        }),
    );
    for (id, column) in columns.iter() {
        let parts: Vec<_> =
            blocks.iter().map(|(block, rows)| (&block.columns[id.0], *rows)).collect();
        let mut values = series(column, format, &parts)?;
        if is_produced.contains(&false) {
            let blank = Series::full_null(values.name().clone(), values.len(), values.dtype());
            values =
                values.zip_with(&BooleanChunked::from_slice("".into(), &is_produced), &blank)?;
        }
        all.push(values.into_column());
    }
    DataFrame::new_infer_height(all)
}

fn series(
    column: &block::Column,
    format: RowFormat,
    parts: &[(&Values, usize)],
) -> PolarsResult<Series> {
    let (mut numbers, mut sets) = (Vec::new(), Vec::new());
    for &(values, rows) in parts {
        match values {
            Values::Whole(values) => {
                numbers.extend(values[..rows].iter().map(|&value| f64::from(value)))
            }
            Values::Real(values) => numbers.extend(&values[..rows]),
            Values::Set { words, bits } => sets.extend(bits.chunks(*words).take(rows)),
            Values::Unwanted => unreachable!("an export wants every column"),
        }
    }
    let name = PlSmallStr::from(&column.name);
    let spelt = |name: &String| {
        if format == RowFormat::Csv { inert(name).into_owned() } else { name.clone() }
    };
    Ok(match &column.ty {
        Type::Flag => {
            Series::new(name, numbers.iter().map(|&value| value == 1.0).collect::<Vec<_>>())
        }
        Type::Whole if column.bounds.is_within(crate::base::bounds::Bounds::new(-9e18, 9e18)) => {
            Series::new(name, numbers.iter().map(|&value| value as i64).collect::<Vec<_>>())
        }
        Type::Whole | Type::Real => Series::new(name, numbers),
        Type::Category(names) => {
            let names: Vec<String> = names.shown().iter().map(spelt).collect();
            Series::new(
                name,
                numbers.iter().map(|&index| names[index as usize].as_str()).collect::<Vec<_>>(),
            )
        }
        Type::Set(names) => {
            let joined = |set: &&[u64]| {
                let mut members = Vec::new();
                for_each_member(set, |member| members.push(names.shown()[member].as_str()));
                spelt(&members.join(";"))
            };
            Series::new(name, sets.iter().map(joined).collect::<Vec<_>>())
        }
    })
}
