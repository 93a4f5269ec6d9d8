//! The request keys of a model that a scenario writes, as `[request]` and `[describe]` declare them.

use itertools::Itertools;
use serde_json::Value;

use crate::base::bounds::Bounds;
use crate::base::labels::of_key;
use crate::base::names::loose;
use crate::base::number::plain;
use crate::model::request::{Domain, Form, Variation};
use crate::scenario::description::{Described, Holds};
use crate::scenario::{Setting, Setup, is_name};

#[derive(Clone, Copy)]
pub struct OwnKey<'a> {
    pub declared: &'a Setting,
    pub described: Option<&'a Described>,
}

/// The file's `[request]`, or with no file the command line's.
pub fn own_keys<'a>(setup: &'a Setup) -> Vec<OwnKey<'a>> {
    let script = setup.script.as_deref();
    let declarations = script.map_or(&setup.request, |script| &script.parameters);
    let described = |key: &str| script?.description.of(key);
    let first_of_each = declarations.iter().unique_by(|own| own.key.as_str());
    let key = |declared: &'a Setting| OwnKey { declared, described: described(&declared.key) };
    let all: Vec<OwnKey> = first_of_each.map(key).collect();
    // `layers.1` changes an entry of `layers`, and declares nothing.
    let is_entry = |key: &&OwnKey| all.iter().any(|list| list.entry_named(key.name()).is_some());
    all.iter().filter(|key| !is_entry(key)).copied().collect()
}

impl OwnKey<'_> {
    pub fn name(&self) -> &str {
        &self.declared.key
    }

    pub fn holds(&self) -> Option<&Holds> {
        self.described?.holds.as_deref()
    }

    /// The position that `key` names, if this is a list of numbers and `key` one of its entries.
    pub fn entry_named(&self, key: &str) -> Option<usize> {
        let (name, position) = key.trim().rsplit_once('.')?;
        let position = position.parse().ok()?;
        let is_list = matches!(self.form(), Form::Numbers { .. });
        (is_list && loose(name) == loose(self.name())).then_some(position)
    }

    /// Whether `[describe]` limits its values. Any other key takes whatever the expressions can use.
    pub fn is_typed(&self) -> bool {
        self.described.is_some_and(|own| own.holds.is_some() || own.range.is_some())
    }

    /// What `[describe]` leaves open goes by the value with which the key is declared.
    pub fn form(&self) -> Form {
        let range = self.described.and_then(|own| own.range.as_deref().copied());
        let range = range.unwrap_or(Bounds::ANY);
        let number = |is_whole| Form::Number {
            is_whole,
            range: Domain::Fixed(range),
            variation: Variation::PerSample,
        };
        match (self.holds(), &self.declared.value.value) {
            (Some(Holds::OneOf(_) | Holds::RowOf(_)), _) => Form::Name(Domain::Offered),
            (Some(Holds::Like(_)), _) => Form::Tables,
            (Some(Holds::Flag), _) => Form::Flag,
            (holds, Value::Array(items))
                if self.is_typed() || items.iter().all(Value::is_number) =>
            {
                Form::Numbers { is_whole: matches!(holds, Some(Holds::Whole)), range }
            }
            (Some(Holds::Whole), _) => number(true),
            (Some(Holds::Number), _) => number(false),
            (None, Value::Array(_)) => Form::Rows,
            (None, Value::Number(own)) => number(!own.is_f64()),
            (None, Value::Bool(_)) if !self.is_typed() => Form::Flag,
            (None, Value::String(text)) if is_name(text) && !self.is_typed() => {
                Form::Name(Domain::Offered)
            }
            (None, _) => number(false),
        }
    }

    pub fn label(&self) -> Option<String> {
        let has_one = |own: &&Described| own.label.is_some() || own.unit.is_some();
        self.described.filter(has_one).map(|own| own.label_or(&of_key(self.name())))
    }

    /// Whether its unit is a percent of which 1 is the whole. For some such keys 100 is.
    pub fn is_described_as_share(&self) -> bool {
        let Some(described) = self.described.filter(|own| own.unit.as_deref() == Some("%")) else {
            return false;
        };
        described.range.as_ref().is_some_and(|range| range.is_within(Bounds::new(-1, 1)))
            || self.declared.value.as_str().is_some_and(|text| text.trim().ends_with('%'))
    }

    /// What it means, and what it takes.
    pub fn about(&self) -> String {
        let meaning = self.described.and_then(|own| own.meaning.clone()).or(self.label());
        let takes = match self.holds() {
            _ if !self.is_typed() => None,
            Some(Holds::OneOf(names)) => Some(format!("one of {}", names.identities().join(", "))),
            Some(Holds::RowOf(table)) => Some(format!("a row of the table `{table}`")),
            _ => Some(self.wanted()),
        };
        let meaning = meaning.map(|text| text.trim_end_matches('.').to_owned());
        meaning.into_iter().chain(takes.map(|text| as_sentence(&text))).join(". ")
    }

    /// To follow "must be".
    pub fn wanted(&self) -> String {
        let within = |Bounds { low, high }: Bounds| match low.is_finite() {
            true => format!(" from {} to {}", plain(low), plain(high)),
            false => String::new(),
        };
        let whole = |is_whole| if is_whole { "whole " } else { "" };
        match (self.form(), self.holds()) {
            (Form::Number { is_whole, range: Domain::Fixed(range), .. }, _) => {
                format!("a {}number{}", whole(is_whole), within(range))
            }
            (Form::Numbers { is_whole, range }, _) => {
                format!("a list of {}numbers{}", whole(is_whole), within(range))
            }
            (_, Some(Holds::Like(family))) => {
                format!("a list of tables, with the keys of `{family}`")
            }
            (Form::Flag, _) => "true or false".to_owned(),
            _ => "a name".to_owned(),
        }
    }
}

fn as_sentence(text: &str) -> String {
    text[..1].to_uppercase() + &text[1..]
}
