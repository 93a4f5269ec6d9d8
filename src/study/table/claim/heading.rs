//! Matching a published table's headings to the values of keys and to measures.

use itertools::Itertools;
use serde_json::Value;

use super::numeral::{Marks, Numeral};
use crate::base::block::Type;
use crate::base::error::{Error, Result};
use crate::base::names::{Names, as_label, loose, unknown};
use crate::base::number::{decimal, json, without_noise};
use crate::base::source::Text;
use crate::files::table::GridCell;
use crate::model::Choices;
use crate::scenario::{Setup, TableClaim};
use crate::study::context::Context;
use crate::study::optional;
use crate::study::parameter::Parameter;
use crate::study::table::key::{Values, means_chance};

const YES: [&str; 8] = ["yes", "y", "true", "on", "with", "✓", "✔", "1"];
const NO: [&str; 8] = ["no", "n", "false", "off", "without", "✗", "✘", "0"];
/// What a heading may have around a name, and still mean just that name.
const TRIMMINGS: [&str; 11] = [
    "(in %)",
    "(%)",
    "[%]",
    "in %",
    "%",
    "(percent)",
    "chance of",
    "chance",
    "probability",
    ",",
    ":",
];
/// Words that make a number in a heading stand for several.
const OPEN_ENDS: [&str; 20] = [
    "or", "and", "to", "up", "from", "over", "under", "above", "below", "least", "most", "more",
    "less", "plus", "before", "after", "not", "non", "except", "other",
];

/// One cell that names a row or a column.
#[derive(Clone)]
pub struct WrittenHeading {
    /// What the table shows, with its place.
    pub text: Text,
    /// What it may stand for, the likeliest first.
    spellings: Vec<String>,
    /// The text with the names of its links, pictures and templates, unless `names` says what it means.
    pub in_full: String,
}

impl WrittenHeading {
    pub fn new(cell: &GridCell, table: &TableClaim) -> Self {
        let shown = if cell.text.is_empty() { cell.aliases.first() } else { Some(&cell.text) };
        let text = table.text.part(cell.span.clone()).with(shown.cloned().unwrap_or_default());
        // A link's target may be the full word for "Exc.". It says nothing of "Good or better".
        let short = loose(&cell.text).replace('.', "");
        let is_spelt_out = |alias: &&String| {
            let mut letters = loose(alias).chars().collect::<Vec<_>>().into_iter();
            !short.contains(|c: char| c.is_ascii_digit())
                && short.chars().all(|wanted| letters.any(|letter| letter == wanted))
        };
        if let Some((_, name)) = table.names.iter().find(|(own, _)| loose(own) == loose(&text)) {
            return Self { text, spellings: vec![name.value.clone()], in_full: String::new() };
        }
        let aliases = cell.aliases.iter().filter(is_spelt_out).cloned();
        let spellings = [text.value.clone(), trimmed(&text)].into_iter().chain(aliases).collect();
        let in_full = [&cell.text].into_iter().chain(&cell.aliases).join(" ");
        Self { text, spellings, in_full }
    }

    /// The parts between its commas, each as a heading.
    pub fn parts(&self, table: &TableClaim) -> Vec<Self> {
        let part = |part: &str| {
            let own = Self::new(&GridCell::of_text(part), table);
            Self { text: self.text.with(own.text.value.clone()), ..own }
        };
        self.text.split(", ").map(part).collect()
    }

    pub fn is(&self, name: &str) -> bool {
        self.spellings.iter().any(|spelling| loose(spelling) == loose(name))
    }

    /// Whether it is no more than "Chance" or "(%)".
    pub fn is_only_unit(&self) -> bool {
        self.spellings.iter().any(|own| own.is_empty() || means_chance(own))
            && !self.text.is_empty()
    }

    /// Whether it says that figures are in percent, and is not itself one such as "10%".
    pub fn has_percent_unit(&self) -> bool {
        has_percent_unit(&self.text)
    }

    /// The entry of `names` that it stands for. `key` is a label that may stand before or after it.
    pub fn find(&self, names: &Names, what: &str, key: &str) -> Result<usize> {
        let plain = self.spellings.iter().cloned();
        let without_key = self.spellings.iter().map(|spelling| without(spelling, &[key, ":"]));
        let singular =
            self.spellings.iter().flat_map(|own| own.strip_suffix('s')).map(str::to_owned);
        for spelling in plain.chain(without_key).chain(singular) {
            match names.find(what, &self.text.with(spelling)) {
                Err(error) if error.is_unknown_name() => {}
                found => return found,
            }
        }
        let labels = names.labels();
        let nearest = labels.iter().chain(names.shown()).map(String::as_str);
        Err(unknown(what, &self.text.with(self.spellings[0].clone()), nearest, &labels))
    }
}

pub fn has_percent_unit(text: &str) -> bool {
    let is_unit =
        |(at, _): (usize, _)| !text[..at].trim_end().ends_with(|c: char| c.is_ascii_digit());
    text.match_indices('%').any(is_unit) || text.to_lowercase().contains("percent")
}

/// The words of a text in small letters, with single spaces between them.
pub fn words_in(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).join(" ")
}

fn trimmed(text: &str) -> String {
    if text.contains(|c: char| c.is_ascii_digit()) {
        text.to_owned()
    } else {
        without(text, &TRIMMINGS)
    }
}

/// A text without any of some words at its ends, in any case.
fn without(text: &str, words: &[&str]) -> String {
    let mut text = text.trim();
    for word in words {
        let is_it = |part: Option<&str>| part.is_some_and(|part| part.eq_ignore_ascii_case(word));
        let end = text.len().saturating_sub(word.len());
        if is_it(text.get(end..)) {
            text = text[..end].trim();
        } else if is_it(text.get(..word.len())) {
            text = text[word.len()..].trim();
        }
    }
    text.to_owned()
}

/// The values that a key's headings can have.
pub struct Domain {
    /// What a message calls the key.
    name: String,
    pub label: String,
    names: Option<Names>,
    is_flag: bool,
    takes_numbers: bool,
    /// Whether "50%" is 50 and not a half, as for a key that takes whole numbers only.
    is_whole: bool,
}

impl Domain {
    pub fn of_names(name: &str, names: &Names) -> Self {
        Self { names: Some(names.clone()), ..Self::empty(name, as_label(name)) }
    }

    pub fn of_values(values: &Values) -> Self {
        let name = values.text.as_str();
        let of_names = values.names().map(|names| Self::of_names(name, names));
        let is_whole = values.ty == Type::Whole;
        Self {
            label: values.label.clone(),
            is_flag: values.ty == Type::Flag,
            takes_numbers: is_whole,
            is_whole,
            ..of_names.unwrap_or_else(|| Self::empty(name, String::new()))
        }
    }

    pub fn of_parameter(parameter: &Parameter, context: &Context, changes: &Setup) -> Result<Self> {
        let name = parameter.name.as_str();
        let choices =
            optional(parameter.choices(context, changes, parameter.name.with(json(1.0))))?;
        let names = parameter.named_values(context)?;
        let is_flag =
            matches!(&choices, Some(Choices::Listed(all)) if all.iter().all(Value::is_boolean));
        let of_names = names.filter(|_| !is_flag).map(|names| Self::of_names(name, &names));
        Ok(Self {
            label: parameter.label(context).unwrap_or_else(|| as_label(name)),
            is_flag,
            takes_numbers: match &choices {
                Some(Choices::Listed(all)) => all.iter().any(Value::is_number),
                _ => true,
            },
            is_whole: matches!(choices, Some(Choices::Whole(_))),
            ..of_names.unwrap_or_else(|| Self::empty(name, String::new()))
        })
    }

    fn empty(name: &str, label: String) -> Self {
        let name = name.to_owned();
        Self { name, label, names: None, is_flag: false, takes_numbers: false, is_whole: false }
    }

    /// Whether a heading names the key itself, as the one over its values does.
    pub fn is_named_by(&self, heading: &WrittenHeading) -> bool {
        heading.is(&self.name) || heading.is(&self.label)
    }

    /// The value that a heading stands for. `is_percent` if the heading above it says so.
    pub fn value_of(
        &self,
        heading: &WrittenHeading,
        marks: Marks,
        is_percent: bool,
    ) -> Result<Value> {
        let what = format!("`{}` value", self.name);
        let named = self.names.as_ref().map(|names| {
            heading
                .find(names, &what, &self.label)
                .map(|index| names.shown()[index].as_str().into())
        });
        let written = &heading.spellings[0];
        match named {
            Some(Ok(name)) => Ok(name),
            _ if self.is_flag => self
                .flag(written)
                .map(Value::from)
                .ok_or_else(|| unknown(&what, &heading.text, std::iter::empty(), &["Yes", "No"])),
            Some(Err(error)) if !self.takes_numbers || !written.contains(char::is_numeric) => {
                Err(error)
            }
            _ => self.number(written, marks, is_percent).map(json).ok_or_else(|| {
                let message = format!("`{}` is not one value of `{}`", *heading.text, self.name);
                Error::unknown_name(message).at(&heading.text.place)
            }),
        }
    }

    fn flag(&self, written: &str) -> Option<bool> {
        let rest = without(written, &[&self.label, &self.name, ":"]).to_lowercase();
        let has_key = rest.len() < written.trim().len();
        if YES.contains(&rest.as_str()) || (has_key && rest.is_empty()) {
            Some(true)
        } else {
            let is_negated = has_key && ["not", "un", "non", "non-"].contains(&rest.as_str());
            (NO.contains(&rest.as_str()) || is_negated).then_some(false)
        }
    }

    /// The one number in a heading such as "5", "Level 5", "5 (Skilled)" or "+25%".
    fn number(&self, written: &str, marks: Marks, is_percent: bool) -> Option<f64> {
        let (written, aside) = written.split_once('(').unwrap_or((written, ""));
        let numerals = Numeral::all_in(written, marks).ok()?;
        let [only] = numerals.as_slice() else { return None };
        let (before, after) = (&written[..only.span.start], &written[only.span.end..]);
        let words = without(&format!("{before} {after}"), &[&self.label]).to_lowercase();
        let is_plain = words.chars().all(|c| c.is_alphabetic() || " .:%×#°".contains(c))
            && !after.starts_with(['k', 'K', 'M'])
            && !aside.contains(['+', '<', '>', '≤', '≥'])
            && !words_in(&format!("{words} {aside}"))
                .split(' ')
                .any(|word| OPEN_ENDS.contains(&word));
        let is_share = (is_percent || after.trim_start().starts_with('%')) && !self.is_whole;
        is_plain.then(|| without_noise(decimal(only.value(), if is_share { -2 } else { 0 })))
    }
}
