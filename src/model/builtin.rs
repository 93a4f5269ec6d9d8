//! The text form of built-in figures: one record a line, so that a game update makes a small diff.
//!
//! A line is a section, a name, any conditions, and the fields that differ from their defaults:
//!
//! ```text
//! TraitDef Delicate +Biotech {"exclusionTags":["Toughness"]}
//! ```
//!
//! It counts when every expansion marked `+` is active and none marked `-` is.

use std::fmt::Write;

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use super::catalogue::Figures;
use super::tree;

pub fn read<F: Figures>(text: &str, active: &[&str]) -> F {
    const OURS: &str = "the built-in figures were written by `write`";
    let mut tree = Value::Object(Map::new());
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let (head, record) = line.split_at(line.find('{').or(line.rfind(' ')).expect(OURS));
        let mut words = head.split_whitespace();
        let (section, name) = words.next().zip(words.next()).expect(OURS);
        if words.all(|condition| active.contains(&&condition[1..]) == condition.starts_with('+')) {
            tree[section][name] = serde_json::from_str(record).expect(OURS);
        }
    }
    tree::read(&tree).expect(OURS)
}

/// `versions[n]` holds the figures with those `expansions` active whose bits are set in `n`.
pub fn write<F: Figures>(heading: &str, expansions: &[&str], versions: &[F]) -> String {
    // For each record, its distinct forms, and for each form the versions that have it.
    let mut records: IndexMap<(String, String), IndexMap<Value, Vec<usize>>> = IndexMap::new();
    for (version, figures) in versions.iter().enumerate().rev() {
        for (section, entries) in fields(to_tree(figures)) {
            for (name, record) in fields(entries) {
                let forms = records.entry((section.clone(), name)).or_default();
                forms.entry(record).or_default().push(version);
            }
        }
    }

    let mut text = format!("# {heading}\n# Written by `oddsmith import`. Do not edit.\n");
    for ((section, name), forms) in records {
        for (record, versions) in forms {
            let record = without_defaults::<F>(&section, record);
            for conditions in conditions(&versions, expansions) {
                writeln!(text, "{section} {name} {conditions}{record}")
                    .expect("a string takes any text");
            }
        }
    }
    text
}

/// A record less each field, at any depth, without which it reads back the same.
fn without_defaults<F: Figures>(section: &str, whole: Value) -> Value {
    let reads_back = |record: &Value| {
        let figures = tree::read::<F>(&json!({ section: { "own": record } }));
        figures.is_ok_and(|figures| to_tree(figures)[section]["own"] == whole)
    };
    let mut record = whole.clone();
    // Each is a JSON pointer.
    let mut pending = vec![String::new()];
    while let Some(holder) = pending.pop() {
        match record.pointer(&holder).cloned() {
            Some(Value::Array(items)) => {
                pending.extend((0..items.len()).map(|index| format!("{holder}/{index}")));
            }
            Some(Value::Object(own)) => {
                for field in own.keys() {
                    let mut shorter = record.clone();
                    let holder_in_it = shorter.pointer_mut(&holder).and_then(Value::as_object_mut);
                    holder_in_it.map(|own| own.shift_remove(field));
                    match reads_back(&shorter) {
                        true => record = shorter,
                        false => pending.push(format!("{holder}/{field}")),
                    }
                }
            }
            _ => {}
        }
    }
    record
}

/// Sets of conditions that together pick out exactly these versions: one set, where one will do.
fn conditions(versions: &[usize], expansions: &[&str]) -> Vec<String> {
    let always = versions.iter().fold(usize::MAX, |all, version| all & version);
    let ever = versions.iter().fold(0, |any, version| any | version);
    if versions.len() < 1 << (ever & !always).count_ones() {
        let bit = 1 << (ever & !always).trailing_zeros();
        let (with, without): (Vec<usize>, Vec<usize>) =
            versions.iter().partition(|&version| version & bit != 0);
        return [conditions(&with, expansions), conditions(&without, expansions)].concat();
    }
    let condition = |(bit, name): (usize, &&str)| match (always >> bit & 1, ever >> bit & 1) {
        (1, _) => format!("+{name} "),
        (_, 0) => format!("-{name} "),
        _ => String::new(),
    };
    vec![expansions.iter().enumerate().map(condition).collect()]
}

/// For each section whose records have fields, a record with every field at its default.
pub fn blank_records<F: Figures>(example: &F) -> IndexMap<String, Value> {
    let blank = |(section, _): (String, Value)| {
        let figures: F = tree::read(&json!({ &section: { "blank": {} } })).ok()?;
        let record = to_tree(figures)[&section]["blank"].take();
        Some((section, record))
    };
    fields(to_tree(example)).into_iter().filter_map(blank).collect()
}

fn fields(object: Value) -> Map<String, Value> {
    if let Value::Object(fields) = object { fields } else { Map::new() }
}

fn to_tree(figures: impl serde::Serialize) -> Value {
    serde_json::to_value(figures).expect("figures have names for keys")
}

/// The paths of a record's fields, and of the fields in those.
pub fn field_paths(record: Value) -> Vec<String> {
    let paths = |(name, field): (String, Value)| match field {
        Value::Object(_) => match field_paths(field) {
            none if none.is_empty() => vec![name],
            inner => inner.iter().map(|inner| format!("{name}.{inner}")).collect(),
        },
        _ => vec![name],
    };
    fields(record).into_iter().flat_map(paths).collect()
}
