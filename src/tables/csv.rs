//! Writing a table as CSV, in the same bytes as polars does.

use std::borrow::Cow;
use std::collections::HashSet;

const IN_MEMORY: &str = "writing to memory cannot fail";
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
    let text = header(&names) + &lines(&cells);
    let mark = if text.is_ascii() { "" } else { BYTE_ORDER_MARK };
    [mark, &text].concat().into_bytes()
}

impl Field {
    fn cells(&self) -> Vec<String> {
        match self {
            Self::Text(texts) => {
                let mut quoter = Quoter::new();
                let mut cell = |text: &str| quoter.cell(&inert(text));
                texts
                    .iter()
                    .map(|text| text.as_deref().map(&mut cell).unwrap_or_default())
                    .collect()
            }
            Self::Number(numbers) => {
                let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < 1e15;
                let are_whole = numbers.iter().flatten().all(is_whole);
                let cell = |number: f64| {
                    if are_whole { (number as i64).to_string() } else { float(number) }
                };
                numbers.iter().map(|number| number.map(cell).unwrap_or_default()).collect()
            }
        }
    }
}

/// Quotes text one cell at a time.
///
/// Given whole records, the `csv` crate writes a blank and an empty text alike. A record of one
/// cell that is empty comes out as `""`, which tells the two apart.
pub(super) struct Quoter(csv::Writer<Vec<u8>>);

impl Quoter {
    pub fn new() -> Self {
        Self(csv::Writer::from_writer(Vec::new()))
    }

    pub fn cell(&mut self, text: &str) -> String {
        let start = self.0.get_ref().len();
        self.0.write_record([text]).expect(IN_MEMORY);
        self.0.flush().expect(IN_MEMORY);
        let record = &self.0.get_ref()[start..];
        String::from_utf8_lossy(record.strip_suffix(b"\n").unwrap_or(record)).into_owned()
    }
}

/// The shortest text that reads back as the same float, with an exponent if it is very large or small.
pub(super) fn float(number: f64) -> String {
    serde_json::Number::from_f64(number)
        .map_or_else(|| number.to_string(), |finite| finite.to_string())
}

pub(super) fn header(names: &[impl AsRef<str>]) -> String {
    let mut quoter = Quoter::new();
    itertools::join(names.iter().map(|name| quoter.cell(name.as_ref())), ",") + "\n"
}

/// A line for each row of `columns`, whose cells are already quoted.
pub(super) fn lines(columns: &[Vec<String>]) -> String {
    let rows = columns.first().map_or(0, Vec::len);
    let line = |row: usize| itertools::join(columns.iter().map(|cells| &cells[row]), ",") + "\n";
    (0..rows).map(line).collect()
}

/// Text that a spreadsheet will not run as a formula.
pub(super) fn inert(text: &str) -> Cow<'_, str> {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    if is_formula { format!("'{text}").into() } else { text.into() }
}
