//! Numbers as spreadsheets write them, in any country.

use crate::error::{Error, Result};
use crate::number::{power_of_ten, without_commas};

/// What a file's delimiter says about its numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Marks {
    /// Commas part its cells, so one inside a number most likely parts thousands.
    English,
    Unknown,
}

pub struct Reading {
    pub value: f64,
    /// How far the true value may lie from it, given its digits.
    pub slack: f64,
}

impl Marks {
    pub fn read(self, text: &str, is_whole: bool) -> Result<Reading> {
        let (digits, scale) = text.strip_suffix('%').map_or((text, 1.0), |digits| (digits, 0.01));
        let digits: String = digits
            .chars()
            .filter(|c| !c.is_whitespace() && *c != '\'')
            .map(|c| if c == '−' { '-' } else { c })
            .collect();
        let marks: Vec<(usize, &str)> = digits.match_indices([',', '.']).collect();
        let swapped = || {
            digits
                .chars()
                .map(|c| match c {
                    ',' => '.',
                    '.' => ',',
                    other => other,
                })
                .collect::<String>()
        };
        let plain = match marks[..] {
            [] => Some(digits.clone()),
            // Three digits after the only mark could be thousands or thousandths.
            [(at, mark)]
                if digits.len() - at == 4
                    && without_commas(&digits.replace('.', ",")).is_some()
                    && !digits.trim_start_matches('-').starts_with('0') =>
            {
                match (is_whole, mark, self) {
                    (true, ",", Self::English) => Some(digits.replace(mark, "")),
                    (true, ".", Self::English) | (false, ".", _) | (false, ",", Self::Unknown) => {
                        Some(digits.replace(',', "."))
                    }
                    (true, ..) if !digits.ends_with("000") => Some(digits.replace(mark, "")),
                    _ => {
                        return Err(Error::new(format!(
                            "in `{text}`, the `{mark}` could mark thousands or decimals"
                        ))
                        .help("write it with no mark for thousands, and no needless decimals"));
                    }
                }
            }
            [_] => Some(digits.replace(',', ".")),
            _ => without_commas(&digits).or_else(|| without_commas(&swapped())),
        };
        let value = plain
            .as_ref()
            .and_then(|plain| plain.parse::<f64>().ok())
            .filter(|value| value.is_finite());
        let value = value.ok_or_else(|| Error::new(format!("`{text}` is not a number")))? * scale;
        if is_whole && value.fract() != 0.0 {
            return Err(Error::new(format!("`{text}` is not a whole number")));
        }
        let decimals = plain
            .as_deref()
            .and_then(|plain| plain.split_once('.'))
            .map_or(0, |(_, decimals)| decimals.len().min(12));
        Ok(Reading {
            value,
            slack: if is_whole { 0.0 } else { 0.5 * scale * power_of_ten(-(decimals as i32)) },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_are_read_by_what_the_column_and_the_file_allow() {
        let read = |marks: Marks, text, is_whole| {
            marks.read(text, is_whole).ok().map(|reading| reading.value)
        };
        for (text, value) in [
            ("1,5", 1.5),
            ("1.5", 1.5),
            ("30,456", 30.456),
            ("1.234,5", 1234.5),
            ("1,234.5", 1234.5),
            ("1 234", 1234.0),
            ("50 %", 0.5),
        ] {
            assert_eq!(read(Marks::Unknown, text, false), Some(value), "{text}");
        }
        assert_eq!(read(Marks::Unknown, "1.234", true), Some(1234.0));
        assert_eq!(read(Marks::English, "1,000", true), Some(1000.0));
        assert_eq!(read(Marks::Unknown, "3,0", true), Some(3.0));
        for (marks, text, is_whole) in [
            (Marks::Unknown, "1.000", true),
            (Marks::English, "1,234", false),
            (Marks::English, "2.5", true),
            (Marks::English, "NaN", false),
        ] {
            assert_eq!(read(marks, text, is_whole), None, "{text}");
        }
    }
}
