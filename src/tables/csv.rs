//! Writing a table as CSV.

use std::borrow::Cow;
use std::collections::HashSet;

/// Excel reads a file that lacks this in the computer's own code page. One that is all ASCII reads the
/// same in any, and is left without it for the sake of scripts.
pub(super) const BYTE_ORDER_MARK: &str = "\u{feff}";

/// One column of a table. `None` is a blank.
pub enum Field {
    Text(Vec<Option<String>>),
    Number(Vec<Option<f64>>),
}

/// A table as CSV, at full precision. Its columns must be of one length.
pub fn csv(columns: Vec<(&str, Field)>) -> Vec<u8> {
    let mut taken = HashSet::new();
    let mut unique = |name: &str| {
        let numbered = (2..).map(|number| format!("{} ({number})", inert(name)));
        let mut names = [inert(name).into_owned()].into_iter().chain(numbered);
        names.find(|name| taken.insert(name.clone())).unwrap_or_default()
    };
    let names: Vec<String> = columns.iter().map(|(name, _)| unique(name)).collect();
    let cells: Vec<Vec<String>> = columns.iter().map(|(_, field)| field.cells()).collect();
    let line = |row: usize| itertools::join(cells.iter().map(|cells| &cells[row]), ",") + "\n";
    let mut text = header(names.iter().map(String::as_str));
    text.extend((0..cells.first().map_or(0, Vec::len)).map(line));
    let mark = if text.is_ascii() { "" } else { BYTE_ORDER_MARK };
    [mark, &text].concat().into_bytes()
}

impl Field {
    fn cells(&self) -> Vec<String> {
        fn each<T>(values: &[Option<T>], push: impl Fn(&mut String, &T)) -> Vec<String> {
            let cell = |value: &Option<T>| {
                let mut cell = String::new();
                value.iter().for_each(|value| push(&mut cell, value));
                cell
            };
            values.iter().map(cell).collect()
        }
        let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < 1e15;
        match self {
            Self::Text(texts) => each(texts, |cell, text| push_text(cell, &inert(text))),
            Self::Number(numbers) if numbers.iter().flatten().all(is_whole) => {
                each(numbers, |cell, &number| *cell = (number as i64).to_string())
            }
            Self::Number(numbers) => each(numbers, |cell, &number| push_float(cell, number)),
        }
    }
}

/// Adds a cell of text. An empty one is quoted, which tells it from a blank. The `csv` crate would
/// write the two alike.
pub(super) fn push_text(line: &mut String, text: &str) {
    let is_special = |byte: u8| matches!(byte, b',' | b'"' | b'\n' | b'\r');
    if text.is_empty() {
        *line += "\"\"";
    } else if text.bytes().any(is_special) {
        line.extend(["\"", &text.replace('"', "\"\""), "\""]);
    } else {
        *line += text;
    }
}

/// Adds the shortest text that reads back as the same float, with an exponent if it is very large or small.
pub(super) fn push_float(line: &mut String, number: f64) {
    *line += zmij::Buffer::new().format(number);
}

pub(super) fn header<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut line = String::new();
    for name in names {
        push_text(&mut line, name);
        line.push(',');
    }
    line.pop();
    line + "\n"
}

/// Text that a spreadsheet will not run as a formula.
pub(super) fn inert(text: &str) -> Cow<'_, str> {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    if is_formula { format!("'{text}").into() } else { text.into() }
}
