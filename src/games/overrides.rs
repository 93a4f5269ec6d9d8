//! `[set]`: changing any figure by its path, with no code for any one figure.
//!
//! Figures are turned into a tree, changed there, and read back, which checks them again.

use std::borrow::Cow;

use indexmap::IndexMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::Result;
use crate::names::{Names, unknown};
use crate::scenario::Setting;
use crate::source::Located;

/// A game's figures: sections, each of which maps names to records.
pub(super) trait Figures: Clone + Serialize + DeserializeOwned {
    /// Whether a path starts with its section, as in `TraitDef.Tough`, or at its record.
    const PATHS_NAME_SECTIONS: bool;

    /// Adds the entries that a path may name although the files leave them out.
    fn spell_out(&mut self) {}

    /// Another spelling of a name in a path.
    fn alias(_name: &str) -> Option<&str> {
        None
    }
}

/// For a model that reads no game files.
#[derive(Clone, Serialize, serde::Deserialize)]
pub(super) struct NoFigures {}

impl Figures for NoFigures {
    const PATHS_NAME_SECTIONS: bool = true;
}

pub(super) struct Overrides<'a> {
    settings: &'a [Setting],
    /// Each path, spelt as the game spells it, with its new value.
    pub applied: IndexMap<String, Value>,
}

impl<'a> Overrides<'a> {
    pub fn new(settings: &'a [Setting]) -> Self {
        Self { settings, applied: IndexMap::new() }
    }

    pub fn apply<'f, F, R>(&mut self, figures: &'f F, rules: R) -> Result<(Cow<'f, F>, R)>
    where
        F: Figures,
        R: Serialize + DeserializeOwned,
    {
        if self.settings.is_empty() {
            return Ok((Cow::Borrowed(figures), rules));
        }
        let mut figures = figures.clone();
        figures.spell_out();
        let original = to_tree((figures, rules));

        let mut attempt = |settings: &[Setting]| {
            let mut tree = original.clone();
            for setting in settings {
                let (path, value) = change::<F>(&mut tree, setting)?;
                self.applied.insert(path, value);
            }
            Ok(serde_json::from_value::<(F, R)>(tree))
        };
        if let Ok((figures, rules)) = attempt(self.settings)? {
            return Ok((Cow::Owned(figures), rules));
        }
        // Reading back does not say which setting it choked on, so find the first that it does.
        for (index, setting) in self.settings.iter().enumerate() {
            if let Err(cause) = attempt(&self.settings[..=index])? {
                let plain = [
                    ("u16", "a whole number from 0 to 65,535"),
                    ("u32", "a whole number of 0 or more"),
                    ("i32", "a whole number"),
                    ("f64", "a number"),
                ];
                let cause = plain.iter().fold(cause.to_string(), |cause, (ours, theirs)| {
                    cause.replace(&format!("expected {ours}"), &format!("expected {theirs}"))
                });
                return Err(setting
                    .value
                    .error(format!("cannot set `{}`: {cause}", setting.key.value)));
            }
        }
        unreachable!("the last attempt repeats the one that failed")
    }
}

pub(super) fn to_tree(figures: impl Serialize) -> Value {
    serde_json::to_value(figures).expect("figures have names for keys")
}

/// Each figure in a tree of rules, under its path.
pub(super) fn flatten(rules: impl Serialize) -> IndexMap<String, Value> {
    fn walk(path: String, value: Value, found: &mut IndexMap<String, Value>) {
        match value {
            Value::Object(fields) => {
                let dot = if path.is_empty() { "" } else { "." };
                fields
                    .into_iter()
                    .for_each(|(name, value)| walk(format!("{path}{dot}{name}"), value, found));
            }
            leaf => drop(found.insert(path, leaf)),
        }
    }
    let mut found = IndexMap::new();
    walk(String::new(), to_tree(rules), &mut found);
    found
}

/// What a path can name next, each with the way to it from the current place.
fn steps(value: &Value, above: &str) -> Vec<(String, String)> {
    let names: Vec<String> = match value {
        Value::Object(fields) => fields.keys().cloned().collect(),
        // Entries count from 1, as in XPath.
        Value::Array(items) => {
            return (0..items.len())
                .map(|at| ((at + 1).to_string(), format!("{above}/{at}")))
                .collect();
        }
        _ => Vec::new(),
    };
    let step = |name: String| {
        let pointer = format!("{above}/{}", name.replace('~', "~0").replace('/', "~1"));
        (name, pointer)
    };
    names.into_iter().map(step).collect()
}

/// Changes one value in a tree of `[figures, rules]`. Returns the path's proper spelling and the value.
fn change<F: Figures>(tree: &mut Value, setting: &Setting) -> Result<(String, Value)> {
    let mut choices = steps(&tree[0], "/0");
    if !F::PATHS_NAME_SECTIONS {
        let records = |(section, pointer): (String, String)| steps(&tree[0][section], &pointer);
        choices = choices.into_iter().flat_map(records).collect();
    }
    choices.extend(steps(&tree[1], "/1"));

    let (mut path, mut pointer) = (Vec::new(), String::new());
    for part in setting.key.split('.') {
        let typed = setting.key.with(part.trim().to_owned());
        if choices.is_empty() {
            let error = unknown("figure", &setting.key, std::iter::empty(), &path[..0]);
            return Err(error.help(format!("`{}` has nothing in it to name", path.join("."))));
        }
        let mut names: Names = choices.iter().map(|(name, _)| name).collect();
        for (index, (name, _)) in choices.iter().enumerate() {
            F::alias(name).into_iter().for_each(|alias| names.alias(index, alias));
        }
        let what = if path.is_empty() {
            "figure".to_owned()
        } else {
            format!("part of `{}`:", path.join("."))
        };
        let (name, found) = choices.swap_remove(names.find(&what, &typed)?);
        path.push(name);
        pointer = found;
        choices = steps(tree.pointer(&pointer).expect("a step leads somewhere"), &pointer);
    }

    let path = path.join(".");
    let slot = tree.pointer_mut(&pointer).expect("a step leads somewhere");
    if slot.is_object() && !setting.value.is_array() && !choices.is_empty() {
        let error = setting.key.error(format!("`{path}` holds several figures"));
        return Err(error.help(format!("name one of them, such as `{path}.{}`", choices[0].0)));
    }
    *slot = shaped_like(slot, &setting.value);
    Ok((path, slot.clone()))
}

/// Takes the spellings that people use: `1` for true, `20.0` for 20, `"25%"` for 0.25, `"none"`.
fn shaped_like(current: &Value, given: &Located<Value>) -> Value {
    let percentage = given
        .as_str()
        .and_then(|text| format!("{}e-2", text.strip_suffix('%')?).parse::<f64>().ok());
    match (current, given.as_f64()) {
        (Value::Bool(_), Some(number @ (0.0 | 1.0))) => (number == 1.0).into(),
        (Value::Number(current), None) if current.is_f64() && percentage.is_some() => {
            percentage.into()
        }
        (_, Some(number)) if number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).into(),
        (Value::Null | Value::Number(_), None) if given.as_str() == Some("none") => Value::Null,
        _ => given.value.clone(),
    }
}
