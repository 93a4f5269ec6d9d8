//! The figure in a published cell: what it claims, and how another value would be written in its place.

use std::ops::Range;

use super::numeral::{Marks, Numeral};
use crate::base::number::decimal;
use crate::findings::Estimate;

const DASHES: [&str; 8] = ["-", "–", "—", "−", "‒", "―", "--", "---"];
const NO_FIGURE: [&str; 7] = ["", "n/a", "na", "?", "??", "???", "unknown"];
const NEVER: [&str; 2] = ["never", "impossible"];
const ALWAYS: [&str; 3] = ["always", "certain", "guaranteed"];
/// What may stand before a number, and leaves it the band of its digits.
const ORNAMENTS: [&str; 9] = ["", "~", "≈", "about", "approx.", "ca.", "×", "x", "$"];
const LIMITS: [(&str, &[&str]); 4] = [
    ("<", &["<", "under", "below", "less than"]),
    ("<=", &["<=", "≤", "at most", "up to"]),
    (">", &[">", "over", "above", "more than"]),
    (">=", &[">=", "≥", "at least"]),
];
/// Words after a number that change its size or its meaning, and so are not its unit.
const NOT_UNITS: [&str; 13] = [
    "k", "m", "b", "bn", "thousand", "million", "billion", "ppm", "min", "max", "less", "more",
    "plus",
];
/// A correction of odds takes up to this many more decimals, since "1 in 5" is too rough for most.
const MOST_ADDED_DECIMALS: i32 = 3;
const MOST_DENOMINATOR: u32 = 1_000;

pub enum Content {
    /// It claims nothing.
    Blank,
    /// It may mean none, too small, or that the question does not arise. So it claims nothing either.
    Dash,
    Figure(Box<Figure>),
}

#[derive(Clone)]
pub struct Figure {
    form: Form,
    /// The part of the cell's text that a correction replaces.
    pub span: Range<usize>,
    /// Whether the cell itself has a percent sign.
    pub has_sign: bool,
    /// The word after it, such as "days".
    pub unit: String,
}

#[derive(Clone)]
enum Form {
    Point(Numeral),
    Limit(&'static str, Numeral),
    /// Two numbers, with the text between them.
    Between(Numeral, String, Numeral),
    Odds(Numeral, String, Numeral),
    Word(&'static str),
}

impl Content {
    /// An error says why the text is no figure.
    pub fn read(text: &str, marks: Marks) -> Result<Self, &'static str> {
        let lower = text.to_lowercase();
        let word = |word| {
            let figure = Figure {
                form: Form::Word(word),
                span: 0..text.len(),
                has_sign: false,
                unit: String::new(),
            };
            Ok(Self::Figure(Box::new(figure)))
        };
        match lower.as_str() {
            blank if NO_FIGURE.contains(&blank) => Ok(Self::Blank),
            dash if DASHES.contains(&dash) => Ok(Self::Dash),
            never if NEVER.contains(&never) => word("never"),
            always if ALWAYS.contains(&always) => word("always"),
            _ => Figure::read(text, marks).map(|figure| Self::Figure(Box::new(figure))),
        }
    }
}

impl Figure {
    fn read(text: &str, marks: Marks) -> Result<Self, &'static str> {
        let numerals = Numeral::all_in(text, marks)?;
        let (Some(first), Some(last)) = (numerals.first(), numerals.last()) else {
            return Err("it has no number");
        };
        let before = text[..first.span.start].trim().to_lowercase();
        let after = text[last.span.end..].trim();
        let has_sign = after.starts_with('%');
        let unit = after.trim_start_matches('%').trim().to_lowercase();
        let is_word = unit.chars().all(|c| c.is_alphabetic() || c == '×');
        if !is_word || NOT_UNITS.contains(&unit.as_str()) || (has_sign && !unit.is_empty()) {
            return Err("what follows its number is not a plain unit");
        }
        let limit = LIMITS.iter().find(|(_, words)| words.contains(&before.as_str()));
        let mut span = first.span.start..last.span.end;
        let form = match (numerals.as_slice(), limit) {
            ([only], Some((sign, _))) => {
                span.start = 0;
                Form::Limit(sign, only.clone())
            }
            _ if !ORNAMENTS.contains(&before.as_str()) => {
                return Err("what stands before its number is not a sign such as < or ~");
            }
            ([only], _) => Form::Point(only.clone()),
            ([low, high], _) => {
                let between = text[low.span.end..high.span.start].to_owned();
                match between.trim().trim_start_matches('%').trim().to_lowercase().as_str() {
                    "-" | "–" | "—" | "to" => Form::Between(low.clone(), between, high.clone()),
                    "in" | "/" if !text.contains('%') => {
                        Form::Odds(low.clone(), between, high.clone())
                    }
                    _ => return Err("it has more than one figure"),
                }
            }
            _ => return Err("it has more than one figure"),
        };
        Ok(Self { form, span, has_sign, unit })
    }

    /// Its number as it is written, if it is just one.
    pub fn number(&self) -> Option<f64> {
        match &self.form {
            Form::Point(only) | Form::Limit(_, only) => Some(only.value()),
            _ => None,
        }
    }

    /// Whether it is made of numbers that a heading's percent sign could apply to.
    pub fn is_bare(&self) -> bool {
        !self.has_sign && !matches!(self.form, Form::Odds(..) | Form::Word(_))
    }

    pub fn is_point(&self) -> bool {
        matches!(self.form, Form::Point(_))
    }

    /// Whether it is within a point of nothing or of all, as the number of a limit usually is.
    pub fn could_be_limit(&self) -> bool {
        let Form::Point(only) = &self.form else { return false };
        [only.value(), 100.0 - only.value()].iter().any(|gap| *gap > 0.0 && *gap <= 1.0)
    }

    pub fn is_word(&self) -> bool {
        matches!(self.form, Form::Word(_))
    }

    /// A spreadsheet writes a chance of 0.00 as 0, which does not mean anything up to a half.
    pub fn with_hundredths(mut self) -> Self {
        if let Form::Point(only) = &mut self.form {
            only.pad_to(2);
        }
        self
    }

    /// What it claims, as the `is` of a claim would.
    pub fn as_claimed(&self, is_percent: bool) -> String {
        let sign = if is_percent { "%" } else { "" };
        match &self.form {
            Form::Point(only) => format!("{only}{sign}"),
            Form::Limit(limit, only) => format!("{limit}{only}{sign}"),
            Form::Between(low, _, high) => format!("{low}{sign} to {high}{sign}"),
            Form::Odds(hits, _, tries) => format!("{hits} in {tries}"),
            Form::Word(word) => (*word).to_owned(),
        }
    }

    /// Ways to write an estimate in the place of its `span`. The first is most like the figure itself.
    pub fn rewritings(
        &self,
        estimate: &Estimate,
        is_percent: bool,
        is_range: bool,
        marks: Marks,
    ) -> Vec<String> {
        let Some(value) = estimate.value.or(estimate.log10.filter(|own| *own < 0.0).map(|_| 0.0))
        else {
            return Vec::new();
        };
        let scaled = |value: f64| decimal(value, if is_percent { 2 } else { 0 });
        let in_percent = || (0..=2).rev().map(|own| marks.write(100.0 * value, own) + "%");
        match &self.form {
            Form::Between(low, between, high) if is_range => {
                let ends = estimate.extremes.map(|own| own.seen.map(scaled));
                let ends = ends.map(|ends| [low.write(ends.low, 0), high.write(ends.high, 0)]);
                ends.map(|ends| ends.join(between)).into_iter().collect()
            }
            Form::Point(like) | Form::Limit(_, like) | Form::Between(_, _, like) => {
                (0..=like.decimals()).map(|fewer| like.write(scaled(value), -fewer)).collect()
            }
            Form::Odds(hits, between, tries) if value > 0.0 => {
                let is_fraction = between.contains('/') || hits.value() != 1.0;
                let fractions = is_fraction.then(|| fractions(hits, between, tries, value));
                let tries = |more| tries.write(hits.value() / value, more);
                let odds =
                    |more| format!("{}{between}{}", hits.write(hits.value(), 0), tries(more));
                let odds = (0..=MOST_ADDED_DECIMALS).map(odds);
                fractions.into_iter().flatten().chain(odds).chain(in_percent()).collect()
            }
            Form::Odds(..) => vec!["0".to_owned()],
            Form::Word(_) => in_percent().collect(),
        }
    }

    /// The size of its last digit, in the terms of the value.
    pub fn step(&self, is_percent: bool) -> Option<f64> {
        match &self.form {
            Form::Point(like) | Form::Limit(_, like) | Form::Between(_, _, like) => {
                Some(decimal(like.step(), if is_percent { -2 } else { 0 }))
            }
            Form::Odds(..) | Form::Word(_) => None,
        }
    }
}

/// A table of fractions keeps its denominator where it can, and else takes the least that is exact.
fn fractions(hits: &Numeral, between: &str, tries: &Numeral, value: f64) -> Vec<String> {
    let write =
        |under: f64| format!("{}{between}{}", hits.write(value * under, 0), tries.write(under, 0));
    let is_exact = |under: &f64| ((value * under).round() / under / value - 1.0).abs() < 1e-9;
    let least = (1..=MOST_DENOMINATOR).map(f64::from).find(is_exact);
    let own = Some(tries.value()).filter(|own| least.is_none() || is_exact(own));
    own.into_iter().chain(least).map(write).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claimed(text: &str) -> Result<String, &'static str> {
        Ok(match Content::read(text, Marks::of([text], None))? {
            Content::Figure(figure) => figure.as_claimed(figure.has_sign),
            Content::Blank => "blank".to_owned(),
            Content::Dash => "dash".to_owned(),
        })
    }

    #[test]
    fn cells_are_read_as_editors_write_them() {
        for (text, is) in [
            ("64.62%", "64.62%"),
            ("64,62 %", "64.62%"),
            ("64,620%", "64.620%"),
            ("< 0.01%", "<0.01%"),
            ("≥99.9%", ">=99.9%"),
            ("~5%", "5%"),
            (".5", "0.5"),
            ("−3", "-3"),
            ("1,234", "1234"),
            ("1 234,5", "1234.5"),
            ("9.8E-12%", "9.8e-12%"),
            ("20-60", "20 to 60"),
            ("4% – 6%", "4% to 6%"),
            ("-5 to -2", "-5 to -2"),
            ("1 in 2,000", "1 in 2000"),
            ("×1.5", "1.5"),
            ("12 days", "12"),
            ("Impossible", "never"),
            ("—", "dash"),
            ("N/A", "blank"),
        ] {
            assert_eq!(claimed(text).as_deref(), Ok(is), "{text}");
        }
    }

    #[test]
    fn anything_that_could_change_a_numbers_meaning_is_refused() {
        for text in [
            "lots",
            "1.2k",
            "20+",
            "5% or less",
            "5% (1 in 20)",
            "5 ± 1",
            "not 5",
            "1.2.3",
            "5‰",
            "2 1/2",
        ] {
            assert!(claimed(text).is_err(), "{text}");
        }
    }
}
