//! Numbers that a person reads one way and a parser another: `1,000` in a list, and `2-4`.
//!
//! Expressions and TOML lists share these rules. Each refusal gives both readings.

use std::ops::Range;

use crate::base::error::{Error, Result};
use crate::base::number::parse_with_percent;
use crate::base::number::plain;
use crate::base::source::{Place, Text};

/// Digits with commas before groups of three, such as `1,000` or `12,500.5`.
pub struct Grouped<'a> {
    text: &'a str,
    pub span: Range<usize>,
}

impl<'a> Grouped<'a> {
    /// The grouped number that has a comma at `comma`, if there is one.
    pub fn around(text: &'a str, comma: usize) -> Option<Self> {
        let starts_group = |at: usize| {
            let rest = text.get(at..).and_then(|rest| rest.strip_prefix(','));
            rest.is_some_and(|rest| leading_digits(rest) == 3)
        };
        if !starts_group(comma) {
            return None;
        }
        let before = text[..comma].trim_end_matches(|c: char| c.is_ascii_digit());
        let is_tail = before.ends_with(|c: char| c.is_alphanumeric() || matches!(c, '.' | '_'));
        if before.len() == comma || is_tail {
            return None;
        }
        let mut span = before.len()..comma;
        while starts_group(span.end) {
            span.end += ",000".len();
        }
        if let Some(fraction) = text[span.end..].strip_prefix('.').map(leading_digits)
            && fraction > 0
        {
            span.end += 1 + fraction;
        }
        Some(Self { text: &text[span.clone()], span })
    }

    /// Every grouped number in `text`, from the left.
    pub fn all_in(text: &'a str) -> impl Iterator<Item = Self> {
        let mut end = 0;
        text.match_indices(',').filter_map(move |(comma, _)| {
            let number = (comma >= end).then(|| Self::around(text, comma))??;
            end = number.span.end;
            Some(number)
        })
    }

    /// The first grouped number that makes a list unclear. `items` are the spans of the list's
    /// entries in `text`.
    ///
    /// `int(1,100)` and `[100,200,300]` are clear: all their commas are alike, and no entry
    /// starts with a zero.
    pub fn in_list(text: &'a str, items: &[Range<usize>]) -> Option<Self> {
        let gaps = || items.windows(2).map(|pair| pair[0].end..pair[1].start);
        let is_bare = |gap: &Range<usize>| text.get(gap.clone()) == Some(",");
        let has_spaces = !gaps().all(|gap| is_bare(&gap));
        let mut end = 0;
        gaps().filter(is_bare).find_map(|gap| {
            let number = (gap.start >= end).then(|| Self::around(text, gap.start))??;
            end = number.span.end;
            let is_unclear = number.has_padded_group() || (has_spaces && number.has_thousands());
            is_unclear.then_some(number)
        })
    }

    /// Whether a group starts with a zero, which marks one number: nobody writes an entry of a list
    /// as `000` or `050`.
    pub fn has_padded_group(&self) -> bool {
        self.text.contains(",0")
    }

    /// Whether one of its commas could mark thousands, which that of `0,100` or `2000,500` cannot.
    fn has_thousands(&self) -> bool {
        let mut before_commas = self.text.rsplit(',').skip(1);
        before_commas.any(|part| part.len() <= 3 && !part.starts_with('0'))
    }

    /// Both readings, and how to write each.
    pub fn advice(&self) -> String {
        let as_one = match self.text.strip_prefix("0,") {
            Some(decimals) if !decimals.contains([',', '.']) => format!("0.{decimals}"),
            _ => self.text.replace(',', ""),
        };
        let entry = |part: &'a str| {
            let zeros = part.len() - part.trim_start_matches('0').len();
            &part[zeros.min(leading_digits(part) - 1)..]
        };
        let apart: Vec<&str> = self.text.split(',').map(entry).collect();
        format!(
            "a number has no commas here: write {as_one} for one number, or `{}` for {}",
            apart.join(", "),
            if apart.len() == 2 { "two" } else { "several" }
        )
    }

    pub fn error(&self, place: &Place) -> Error {
        place.error(format!("`{}` could be one number or a list", self.text)).help(self.advice())
    }
}

fn leading_digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// Refuses a text that is only a number, a dash and a number that is no smaller, as a range is written.
pub fn require_no_dashed_range(text: &Text) -> Result<()> {
    let whole = text.trim();
    let Some((low, high)) = whole.rsplit_once('-') else { return Ok(()) };
    let (low, high) = (low.trim(), high.trim());
    // `1 - 25%` is no range, but the chance that something does not happen.
    if whole.starts_with("1 - ") && high.ends_with('%') {
        return Ok(());
    }
    // In `10-20%` the percent sign belongs to both ends.
    let sign = if high.ends_with('%') && !low.ends_with('%') { "%" } else { "" };
    let start = format!("{low}{sign}");
    let (Some(from), Some(to), Some(minuend)) = (literal(&start), literal(high), literal(low))
    else {
        return Ok(());
    };
    if from > to {
        return Ok(());
    }
    let draw = if whole.contains(['.', '%']) { "uniform" } else { "int" };
    let difference = plain(minuend - to).replace(',', "");
    Err(text
        .error(format!("`{whole}` subtracts, which gives {difference}, but it reads like a range"))
        .help(format!("for a value from {start} to {high} write `{draw}({start}, {high})`"))
        .help(format!("to test for one, write `{start} <= x and x <= {high}`"))
        .help(format!("for the difference write {difference}")))
}

fn literal(text: &str) -> Option<f64> {
    let is_literal = text.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | '_' | '%' | '-'));
    parse_with_percent(&text.replace('_', "")).filter(|_| is_literal)
}
