//! The keys of a request that do not go without saying, as a caption names them.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Entry, Request};
use crate::base::labels::{in_words, of_key};
use crate::base::names::{first_few, is_identifier, loose};
use crate::base::number::{percent, plain};

/// A longer text, such as a map or a formula, is left to the report.
const MOST_LETTERS: usize = 30;
const MOST_NAMES: usize = 4;

/// A key and its value, in a reader's words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chosen {
    pub label: String,
    pub value: String,
}

impl Chosen {
    /// A value that has no label of its own, short enough for a caption.
    pub fn in_words(value: &Value) -> String {
        match value {
            Value::Bool(true) => "yes".to_owned(),
            Value::Bool(false) => "no".to_owned(),
            Value::Number(number) => number.as_f64().map_or_else(|| number.to_string(), plain),
            Value::String(name) if is_identifier(name) => in_words(name),
            Value::String(text) if text.chars().count() <= MOST_LETTERS => text.clone(),
            Value::Array(items) if items.is_empty() => "none".to_owned(),
            Value::Array(items) if items.iter().all(Value::is_string) => {
                first_few(&items.iter().map(Self::in_words).collect::<Vec<_>>(), MOST_NAMES)
            }
            Value::Array(items)
                if items.len() <= MOST_NAMES && items.iter().all(Value::is_number) =>
            {
                items.iter().map(Self::in_words).join(" / ")
            }
            _ => "as the scenario gives it".to_owned(),
        }
    }
}

/// What a model says of a key, beyond the values that it takes.
#[derive(Default)]
pub struct Wording {
    pub label: Option<String>,
    pub unit: Option<String>,
    /// Whether 1 is 100% of it.
    pub is_share: bool,
    /// The value that goes without saying.
    pub usual: Option<Value>,
    /// The label of the name that was read.
    pub value: Option<String>,
}

impl Request {
    pub fn word(&mut self, key: &str, wording: Wording) {
        self.entries[key].wording = wording;
    }

    pub fn always_state(&mut self, key: &str) {
        self.entries[key].is_stated = true;
    }

    /// The keys that are always stated, and those that were given another value than their usual one.
    pub fn chosen(&self) -> IndexMap<String, Chosen> {
        let chosen = |(key, entry): (&String, &Entry)| {
            let usual = entry.offer.default.as_ref().or(entry.wording.usual.as_ref());
            let written = &entry.value.as_ref()?.value;
            let is_usual = !entry.is_given || usual.is_some_and(|usual| is_same(usual, written));
            if is_usual && !entry.is_stated {
                return None;
            }
            let label = entry.wording.label.clone();
            let label = label.unwrap_or_else(|| of_key(key));
            Some((key.clone(), Chosen { label, value: entry.in_words(written)? }))
        };
        self.entries.iter().filter_map(chosen).collect()
    }
}

impl Entry {
    fn in_words(&self, written: &Value) -> Option<String> {
        let resolved = self.resolved.as_ref()?;
        let text = self.wording.value.clone().unwrap_or_else(|| Chosen::in_words(resolved));
        Some(match (written.as_str(), self.wording.unit.as_deref()) {
            _ if !resolved.is_number() => text,
            (Some(typed), _) if typed.ends_with('%') => typed.to_owned(),
            (_, Some("%")) if self.wording.is_share => percent(resolved.as_f64()?),
            (_, Some("%")) => text + "%",
            (_, Some(unit)) => format!("{text} {unit}"),
            (_, None) => text,
        })
    }
}

fn is_same(usual: &Value, written: &Value) -> bool {
    match (usual, written) {
        (Value::String(usual), Value::String(written)) => loose(usual) == loose(written),
        (Value::Number(_), Value::Number(_)) => usual.as_f64() == written.as_f64(),
        _ => usual == written,
    }
}
