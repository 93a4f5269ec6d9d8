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
        let cells = |field: &Field| field.cells(std::slice::from_ref(batch));
        let columns: Vec<_> = self.fields.iter().map(cells).zip(&self.names).collect();
        let (numbering, values) =
            columns.split_at(self.fields.iter().take_while(|field| field.is_numbering()).count());
        let mut lines = String::with_capacity(8 * columns.len() * batch.rows);
        let mut produced = 0;
        for (row, is_produced) in batch.produced().into_iter().enumerate() {
            push_cells(&mut lines, numbering, row);
            if is_produced {
                push_cells(&mut lines, values, produced);
                produced += 1;
            } else {
                lines.extend(values.iter().map(|_| ','));
            }
            lines.pop();
            lines.push('\n');
        }
        lines
    }
}

/// Adds the cell at one position of each column, with a comma after it.
fn push_cells(line: &mut String, columns: &[(Cells, &Vec<String>)], at: usize) {
    for (cells, names) in columns {
        match cells {
            Cells::Flags(flags) if flags[at] => *line += "true",
            Cells::Flags(_) => *line += "false",
            // A lone digit is the commonest cell by far, and is not worth a call to copy it.
            Cells::Integers(integers) if let digit @ 0..=9 = integers[at] => {
                line.push(char::from(b'0' + digit as u8))
            }
            Cells::Integers(integers) => *line += itoa::Buffer::new().format(integers[at]),
            Cells::Floats(floats) => push_float(line, floats[at]),
            Cells::Names(positions) => *line += &names[positions[at]],
            Cells::Texts(texts) => push_text(line, &inert(&texts[at])),
        }
        line.push(',');
    }
}
