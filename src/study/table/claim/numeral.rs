//! A number as a published table writes it, so that another can be written in the same way.

use std::fmt;
use std::ops::Range;

use itertools::Itertools;

use crate::base::number::{decimal, fixed, without_commas};
use crate::files::csv::{decimal_mark, doubtful_mark};

const MOST_DIGITS: usize = 12;

/// What a table's numbers show about its decimal mark.
#[derive(Clone, Copy)]
pub struct Marks {
    /// `None` if "1,234" could be either a thousand or one.
    decimal: Option<char>,
}

impl Marks {
    /// `separator` is that of a CSV file. Where it is a semicolon, commas are often for decimals.
    pub fn of<'a>(cells: impl IntoIterator<Item = &'a str>, separator: Option<char>) -> Self {
        let shown =
            |cell: &'a str| spans_in(cell).into_iter().flat_map(|span| decimal_mark(&cell[span]));
        let decimal = match cells.into_iter().flat_map(shown).all_equal_value() {
            Ok(mark) => Some(mark),
            Err(None) if separator != Some(';') => Some('.'),
            Err(_) => None,
        };
        Self { decimal }
    }

    /// A number under a thousand, with the table's decimal mark.
    pub fn write(self, value: f64, decimals: i32) -> String {
        fixed(value, decimals).replace('.', &self.decimal.unwrap_or('.').to_string())
    }
}

#[derive(Clone)]
pub struct Numeral {
    pub span: Range<usize>,
    /// With a point for decimals, and no mark for thousands or exponent.
    digits: String,
    exponent: Option<(char, i32)>,
    sign: Option<char>,
    decimal_mark: char,
    thousands_mark: Option<char>,
}

impl Numeral {
    pub fn all_in(text: &str, marks: Marks) -> Result<Vec<Self>, &'static str> {
        spans_in(text).into_iter().map(|span| Self::read(text, span, marks)).collect()
    }

    fn read(text: &str, span: Range<usize>, marks: Marks) -> Result<Self, &'static str> {
        const NOT_A_NUMBER: &str = "its digits are not those of a number";
        let written = &text[span.clone()];
        let sign = written.chars().next().filter(|c| "+-−".contains(*c));
        let unsigned = &written[sign.map_or(0, char::len_utf8)..];
        let (mantissa, exponent) = match unsigned.match_indices(['e', 'E']).next() {
            Some((at, letter)) => {
                let power: i8 = unsigned[at + 1..].parse().map_err(|_| NOT_A_NUMBER)?;
                (&unsigned[..at], letter.chars().next().map(|letter| (letter, power.into())))
            }
            None => (unsigned, None),
        };
        let is_percent = text[span.end..].trim_start().starts_with('%');
        let decimal_mark = match (doubtful_mark(mantissa), decimal_mark(mantissa)) {
            (Some(mark), _) if is_percent => mark,
            (Some(_), _) => {
                marks.decimal.ok_or("its mark could be for thousands or for decimals")?
            }
            (None, Some(mark)) => mark,
            (None, None) if mantissa.contains('.') => ',',
            (None, None) if mantissa.contains(',') => '.',
            (None, None) => marks.decimal.unwrap_or('.'),
        };
        let thousands_mark = mantissa.chars().find(|c| !c.is_ascii_digit() && *c != decimal_mark);
        let in_english = mantissa.chars().map(|c| match c {
            c if c == decimal_mark => '.',
            '.' | ' ' => ',',
            c => c,
        });
        let mut digits = without_commas(&String::from_iter(in_english)).ok_or(NOT_A_NUMBER)?;
        if digits.starts_with('.') {
            digits.insert(0, '0');
        }
        // A program writes all of a float, whose last digits are only its rounding.
        if let (Ok(value), Some((whole, decimals))) =
            (digits.parse::<f64>(), digits.split_once('.'))
        {
            let most = MOST_DIGITS.saturating_sub(whole.len());
            if decimals.len() > most {
                digits = format!("{value:.most$}");
            }
        }
        if digits.parse::<f64>().is_err() || digits.len() > 16 {
            return Err(NOT_A_NUMBER);
        }
        Ok(Self { span, digits, exponent, sign, decimal_mark, thousands_mark })
    }

    pub fn value(&self) -> f64 {
        self.to_string().parse().expect("its digits were read as a number")
    }

    /// The digits after its decimal mark.
    pub fn decimals(&self) -> i32 {
        self.digits.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32)
    }

    /// The size of its last digit.
    pub fn step(&self) -> f64 {
        decimal(1.0, self.exponent.map_or(0, |(_, power)| power) - self.decimals())
    }

    /// Gives a whole number this many zeros for decimals.
    pub fn pad_to(&mut self, decimals: usize) {
        if self.decimals() == 0 && self.exponent.is_none() {
            self.digits += &format!(".{}", "0".repeat(decimals));
        }
    }

    /// Writes a value with the same marks, and with `more` decimals than this one has.
    pub fn write(&self, value: f64, more: i32) -> String {
        let decimals = self.decimals() + more;
        let unsigned = match self.exponent {
            Some((letter, _)) if value != 0.0 && value.abs() < 1e-3 => {
                format!("{:.*e}", decimals as usize, value.abs()).replace('e', &letter.to_string())
            }
            Some(_) => fixed(value.abs(), decimals + 3),
            None => fixed(value.abs(), decimals),
        };
        let sign = match self.sign {
            _ if !unsigned.contains(|digit| ('1'..='9').contains(&digit)) => None,
            Some('−') if value < 0.0 => Some('−'),
            _ if value < 0.0 => Some('-'),
            sign => sign.filter(|sign| *sign == '+'),
        };
        let marked = unsigned.chars().filter_map(|c| match c {
            '.' => Some(self.decimal_mark),
            ',' => self.thousands_mark,
            c => Some(c),
        });
        sign.into_iter().chain(marked).collect()
    }
}

/// As a claim would write it.
impl fmt::Display for Numeral {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if matches!(self.sign, Some('-' | '−')) { "-" } else { "" };
        write!(f, "{sign}{}", self.digits)?;
        self.exponent.map_or(Ok(()), |(_, power)| write!(f, "e{power}"))
    }
}

/// Where a text has numbers, each with its sign. A dash that follows a number joins it to the next.
fn spans_in(text: &str) -> Vec<Range<usize>> {
    let digits_at = |at: usize| text[at..].bytes().take_while(u8::is_ascii_digit).count();
    let mut spans: Vec<Range<usize>> = Vec::new();
    let mut from = 0;
    while let Some(found) = text[from..].find(|c: char| c.is_ascii_digit()) {
        let mut start = from + found;
        let mut end = start + digits_at(start);
        loop {
            let rest = &text[end..];
            let lead = ["e-", "E-", "e+", "E+", "e", "E", ".", ",", " "]
                .into_iter()
                .find(|lead| rest.starts_with(lead));
            match lead.map(|lead| (lead, digits_at(end + lead.len()))) {
                Some((lead, digits @ 1..)) if lead != " " || digits == 3 => {
                    end += lead.len() + digits
                }
                _ => break,
            }
        }
        // The point of "ca.5" ends a word.
        if text[from..start]
            .strip_suffix('.')
            .is_some_and(|rest| !rest.ends_with(char::is_alphabetic))
        {
            start -= 1;
        }
        let gap = &text[from..start];
        if let Some(rest) = gap.strip_suffix(['+', '-', '−'])
            && (spans.is_empty() || !rest.trim_matches([' ', '%']).is_empty())
        {
            start = from + rest.len();
        }
        spans.push(start..end);
        from = end;
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    fn only(text: &str, others: &[&str]) -> Result<Numeral, &'static str> {
        let marks = Marks::of(others.iter().copied().chain([text]), None);
        Ok(Numeral::all_in(text, marks)?.remove(0))
    }

    #[test]
    fn the_other_cells_say_what_a_doubtful_mark_means() {
        let value = |text, others| only(text, others).map(|own| own.value()).ok();
        assert_eq!(value("1,234", &["2,5"]), Some(1.234));
        assert_eq!(value("1.234", &["2,5"]), Some(1234.0));
        assert_eq!(value("1,234", &["2.5"]), Some(1234.0));
        assert_eq!(value("1,234", &["2.5", "2,5"]), None);
        assert_eq!(value("1.234.567", &[]), Some(1_234_567.0));
    }

    #[test]
    fn another_value_is_written_with_the_same_marks_and_digits() {
        for (like, value, written) in [
            ("0,87", 0.8612, "0,86"),
            ("1.200,5", 12345.67, "12.345,7"),
            ("1 200", 1559.4, "1 559"),
            ("900", 1559.4, "1559"),
            ("+5", 7.2, "+7"),
            ("−5.0", -0.01, "0.0"),
            ("−5.0", -2.26, "−2.3"),
            ("1.2E-5", 3.456e-7, "3.5E-7"),
        ] {
            assert_eq!(only(like, &[]).unwrap().write(value, 0), written);
        }
    }
}
