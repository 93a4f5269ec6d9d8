//! Samples as the row groups of a Parquet file.

use std::io::Write;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, Encoding, LogicalType, Repetition, Type as Physical};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{ColumnDescPtr, Type};

use super::fields::{Batch, Cells, Field};
use super::pages::{Pages, definition_levels};
use crate::base::block::Columns;
use crate::base::threads::Threads;

pub struct RowGroups<'a, W: Write> {
    fields: Vec<(Field<'a>, ColumnDescPtr)>,
    file: SerializedFileWriter<W>,
}

impl<'a, W: Write + Send> RowGroups<'a, W> {
    pub fn new(out: W, columns: &'a Columns) -> Result<Self> {
        let fields = Field::all(columns);
        let types = fields.iter().map(|field| type_of(field).map(Arc::new));
        let schema = Type::group_type_builder("root").with_fields(types.collect::<Result<_>>()?);
        let file = SerializedFileWriter::new(out, schema.build()?.into(), Arc::default())?;
        let fields =
            fields.into_iter().zip(file.schema_descr().columns().iter().cloned()).collect();
        Ok(Self { fields, file })
    }

    /// Adds one row group, whose columns the threads encode side by side.
    pub fn write(&mut self, batches: &[Batch], threads: &Threads) -> Result<()> {
        let is_produced: Vec<bool> = batches.iter().flat_map(Batch::produced).collect();
        let rows = is_produced.len();
        let [of_values, of_numbering] =
            [is_produced, vec![true; rows]].map(|own| definition_levels(&own));
        let chunks = threads.map(&self.fields, |(field, column)| {
            let levels = if field.is_numbering() { &of_numbering } else { &of_values };
            column_chunk(Pages::of(&field.cells(batches), field.names(), levels), column, rows)
        });
        let mut group = self.file.next_row_group()?;
        for chunk in chunks {
            let (pages, about) = chunk?;
            group.append_column(&pages, about)?;
        }
        group.close().map(drop)
    }

    pub fn finish(self) -> Result<()> {
        self.file.close().map(drop)
    }
}

pub fn type_of(field: &Field) -> Result<Type> {
    let (physical, logical) = match field.cells(&[]) {
        Cells::Flags(_) => (Physical::BOOLEAN, None),
        Cells::Integers(_) => (Physical::INT64, None),
        Cells::Floats(_) => (Physical::DOUBLE, None),
        Cells::Names(_) | Cells::Texts(_) => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
    };
    Type::primitive_type_builder(field.name, physical)
        .with_logical_type(logical)
        .with_repetition(Repetition::OPTIONAL)
        .build()
}

/// Compresses a column's pages, and gives them with their headers, and what the footer says of them.
fn column_chunk(
    Pages { dictionary, data }: Pages,
    column: &ColumnDescPtr,
    rows: usize,
) -> Result<(Bytes, ColumnCloseResult)> {
    let mut out = TrackedWrite::new(Vec::new());
    let mut writer = SerializedPageWriter::new(&mut out);
    let compressed = |bytes: &[u8]| snap::raw::Encoder::new().compress_vec(bytes).map(Bytes::from);
    let mut written = Vec::new();
    if let Some((count, entries)) = &dictionary {
        let page = Page::DictionaryPage {
            buf: compressed(entries)?,
            num_values: *count as u32,
            encoding: Encoding::PLAIN,
            is_sorted: false,
        };
        written.push(writer.write_page(CompressedPage::new(page, entries.len()))?);
    }
    let encoding = if dictionary.is_some() { Encoding::RLE_DICTIONARY } else { Encoding::PLAIN };
    let page = Page::DataPage {
        buf: compressed(&data)?,
        num_values: rows as u32,
        encoding,
        def_level_encoding: Encoding::RLE,
        rep_level_encoding: Encoding::RLE,
        statistics: None,
    };
    written.push(writer.write_page(CompressedPage::new(page, data.len()))?);

    let bytes = Bytes::from(out.into_inner()?);
    let metadata = ColumnChunkMetaData::builder(column.clone())
        .set_compression(Compression::SNAPPY)
        .set_encodings(vec![Encoding::PLAIN, Encoding::RLE, encoding])
        .set_num_values(rows as i64)
        .set_total_compressed_size(bytes.len() as i64)
        .set_total_uncompressed_size(written.iter().map(|page| page.uncompressed_size as i64).sum())
        .set_dictionary_page_offset(dictionary.map(|_| 0))
        .set_data_page_offset(written[written.len() - 1].offset as i64)
        .build()?;
    let about = ColumnCloseResult {
        bytes_written: bytes.len() as u64,
        rows_written: rows as u64,
        metadata,
        bloom_filter: None,
        column_index: None,
        offset_index: None,
    };
    Ok((bytes, about))
}
