//! Numbers as spreadsheets write them, in any country.

use crate::base::error::{Error, Result};
use crate::base::number::{parse_with_percent, power_of_ten, without_commas};

/// What a file's delimiter says about its numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Marks {
    /// Commas separate the cells, so one inside a number most likely separates thousands.
    English,
    Unknown,
}

pub struct Reading {
    pub value: f64,
    /// The place of the last written digit: 1 for tenths, and -2 for hundreds.
    pub decimals: i32,
}

impl Reading {
    /// How far the true value may lie from the number, if that was rounded.
    pub fn slack(&self) -> f64 {
        0.5 * power_of_ten(-self.decimals)
    }

    /// `None` unless the text is a finite number as Rust reads them.
    fn of_plain(text: &str) -> Option<Self> {
        const MOST_DECIMALS: i32 = 12;
        let value = text.parse::<f64>().ok().filter(|value| value.is_finite())?;
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let written = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32);
        let decimals = written.min(MOST_DECIMALS).saturating_sub(exponent.parse().ok()?);
        Some(Self { value, decimals: decimals.clamp(-300, 300) })
    }
}

impl Marks {
    pub fn read(self, text: &str, is_whole: bool) -> Result<Reading> {
        // Most cells have no mark that could mean two things, and a long file has millions.
        let is_plain = !is_whole || !text.contains('.');
        let reading = match is_plain.then(|| Reading::of_plain(text)).flatten() {
            Some(reading) => reading,
            None => self.read_marked(text, is_whole)?,
        };
        if is_whole && reading.value.fract() != 0.0 {
            return Err(Error::new(format!("`{text}` is not a whole number")));
        }
        Ok(reading)
    }

    fn read_marked(self, text: &str, is_whole: bool) -> Result<Reading> {
        let (digits, shift) = text.strip_suffix('%').map_or((text, 0), |digits| (digits, 2));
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
            [(_, mark)] if doubtful_mark(&digits).is_some() => match (is_whole, mark, self) {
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
            },
            [_] => Some(digits.replace(',', ".")),
            _ => without_commas(&digits).or_else(|| without_commas(&swapped())),
        };
        let Reading { value, decimals } = plain
            .and_then(|plain| Reading::of_plain(&plain))
            .ok_or_else(|| Error::new(format!("`{text}` is not a number")))?;
        let share = (shift > 0).then(|| parse_with_percent(&format!("{value}%"))).flatten();
        Ok(Reading { value: share.unwrap_or(value), decimals: decimals + shift })
    }
}

fn digits_of(number: &str) -> &str {
    number.trim_end_matches('%').trim().trim_start_matches(['-', '−', '+'])
}

/// A number's only mark, if three digits follow it, which could be thousands or thousandths.
pub fn doubtful_mark(number: &str) -> Option<char> {
    let digits = digits_of(number);
    let (whole, rest) = digits.split_once([',', '.'])?;
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let could_be_thousands = (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    let is_doubtful = could_be_thousands && rest.len() == 3 && is_digits(whole) && is_digits(rest);
    digits[whole.len()..].chars().next().filter(|_| is_doubtful)
}

/// The mark that a number shows its writer to use for decimals, if it leaves no doubt.
pub fn decimal_mark(number: &str) -> Option<char> {
    let last = number.chars().rfind(|c| matches!(c, ',' | '.'))?;
    let is_clear = doubtful_mark(number).is_none() && number.matches(last).count() == 1;
    (is_clear && Marks::Unknown.read(number, false).is_ok()).then_some(last)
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
