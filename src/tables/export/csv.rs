//! Samples as the lines of a CSV file.

use super::fields::{Batch, Cells, Field};
use crate::base::block::Columns;
use crate::tables::csv::{header, inert, push_float, push_text};

/// Spells out batches of samples. Threads can share it.
pub struct Lines<'a> {
    fields: Vec<Field<'a>>,
    /// For each field, the cell of each of its names.
    names: Vec<Vec<String>>,
}

impl<'a> Lines<'a> {
    pub fn new(columns: &'a Columns) -> Self {
        let fields = Field::all(columns);
        let cell = |name: &String| {
            let mut cell = String::new();
            push_text(&mut cell, &inert(name));
            cell
        };
        let names = fields.iter().map(|field| field.names().iter().map(cell).collect()).collect();
        Self { fields, names }
    }

    pub fn header(&self) -> String {
        header(self.fields.iter().map(|field| field.name))
    }

    pub fn of(&self, batch: &Batch) -> String {
        let columns: Vec<Cells> = self.fields.iter().map(|field| field.cells(batch)).collect();
        let numbering = self.fields.iter().take_while(|field| field.is_numbering()).count();
        let mut lines = String::with_capacity(8 * columns.len() * batch.rows);
        for (row, is_produced) in batch.produced().into_iter().enumerate() {
            let (filled, blank) =
                columns.split_at(if is_produced { columns.len() } else { numbering });
            for (cells, names) in filled.iter().zip(&self.names) {
                match cells {
                    Cells::Flags(flags) => lines += if flags[row] { "true" } else { "false" },
                    Cells::Integers(integers) => lines += itoa::Buffer::new().format(integers[row]),
                    Cells::Floats(floats) => push_float(&mut lines, floats[row]),
                    Cells::Names(positions) => lines += &names[positions[row]],
                    Cells::Texts(texts) => push_text(&mut lines, &inert(&texts[row])),
                }
                lines.push(',');
            }
            lines.extend(blank.iter().map(|_| ','));
            lines.pop();
            lines.push('\n');
        }
        lines
    }
}
