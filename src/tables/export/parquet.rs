//! Samples as the row groups of a Parquet file.

use std::io::Write;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::column::writer::{
    ColumnCloseResult, ColumnWriter, get_column_writer, get_typed_column_writer_mut,
};
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::Result;
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesPtr};
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{ColumnDescPtr, ColumnPath, Type};

use super::fields::{Batch, Cells, Field};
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
        let file = SerializedFileWriter::new(out, schema.build()?.into(), properties(&fields))?;
        let fields = fields.into_iter().zip(file.schema_descr().columns().iter().cloned()).collect();
        Ok(Self { fields, file })
    }

    /// Adds one row group, whose columns the threads encode side by side.
    pub fn write(&mut self, batches: &[Batch], threads: &Threads) -> Result<()> {
        let properties = self.file.properties();
        let produced: Vec<Vec<bool>> = batches.iter().map(Batch::produced).collect();
        let chunks = threads.map(&self.fields, |(field, column)| {
            encode((field, column), properties, batches.iter().zip(&produced))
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
    let (physical, logical) = match field.no_cells() {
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

/// Samples come in no order, so a reader could skip nothing by the extremes of any field but their
/// number. That one and the floats seldom repeat, and so get no dictionary.
fn properties(fields: &[Field]) -> WriterPropertiesPtr {
    let mut all = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_statistics_enabled(EnabledStatistics::None)
        .set_offset_index_disabled(true);
    let path = |field: &Field| ColumnPath::new(vec![field.name.to_owned()]);
    let floats = fields.iter().filter(|field| matches!(field.no_cells(), Cells::Floats(_)));
    for field in floats.chain(&fields[..1]) {
        all = all.set_column_dictionary_enabled(path(field), false);
    }
    all.set_column_statistics_enabled(path(&fields[0]), EnabledStatistics::Chunk).build().into()
}

/// One field's pages for a row group. Each batch comes with the rows that were produced.
fn encode<'b>(
    (field, column): (&Field, &ColumnDescPtr),
    properties: &WriterPropertiesPtr,
    batches: impl Iterator<Item = (&'b Batch<'b>, &'b Vec<bool>)>,
) -> Result<(Bytes, ColumnCloseResult)> {
    let mut pages = TrackedWrite::new(Vec::new());
    let page_writer = Box::new(SerializedPageWriter::new(&mut pages));
    let mut writer = get_column_writer(column.clone(), properties.clone(), page_writer);
    let names: Vec<ByteArray> = field.names().iter().map(|name| name.as_str().into()).collect();
    for (batch, produced) in batches {
        let is_numbering = field.is_numbering();
        let levels: Vec<i16> = produced.iter().map(|&own| (own | is_numbering).into()).collect();
        match field.cells(batch) {
            Cells::Flags(flags) => put::<BoolType>(&mut writer, flags, &levels),
            Cells::Integers(integers) => put::<Int64Type>(&mut writer, integers, &levels),
            Cells::Floats(floats) => put::<DoubleType>(&mut writer, floats, &levels),
            Cells::Names(positions) => {
                let texts = positions.into_iter().map(|position| names[position].clone());
                put::<ByteArrayType>(&mut writer, texts.collect(), &levels)
            }
            Cells::Texts(texts) => {
                let texts = texts.into_iter().map(|text| text.into_bytes().into());
                put::<ByteArrayType>(&mut writer, texts.collect(), &levels)
            }
        }?;
    }
    let about = writer.close()?;
    Ok((pages.into_inner()?.into(), about))
}

/// A row's definition level is 1 if it has a value, and 0 if it is blank.
fn put<T: DataType>(writer: &mut ColumnWriter, mut values: Vec<T::T>, levels: &[i16]) -> Result<()> {
    if levels.contains(&0) {
        let mut each = levels.iter();
        values.retain(|_| each.next() == Some(&1));
    }
    get_typed_column_writer_mut::<T>(writer).write_batch(&values, Some(levels), None).map(drop)
}
