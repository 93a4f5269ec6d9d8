//! One change that the form makes to a scenario's text. Every comment stays, and so does the layout.

use std::ops::Range;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Map, Value};
use toml_edit::{Array, ArrayOfTables, Document, DocumentMut, Item, Table};

use super::outline::leaves;
use crate::base::error::{Error, Result};

/// Paths are those of the [outline](super::outline): `["title"]`, `["request", "attacker.unit"]`,
/// `["chart", 0]` or `["chart", 0, "by"]`.
#[derive(Deserialize)]
#[serde(tag = "edit", rename_all = "snake_case", deny_unknown_fields)]
pub enum Edit {
    Set {
        path: Vec<Step>,
        value: Value,
    },
    Remove {
        path: Vec<Step>,
    },
    /// Adds a table to a list, such as a `[[chart]]`.
    Add {
        list: String,
        table: Map<String, Value>,
    },
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum Step {
    Key(String),
    Index(usize),
}

impl Edit {
    pub fn apply(&self, text: &str) -> Result<String> {
        let document = Document::parse(text).map_err(|_| {
            Error::new("the form cannot change a text that is not valid TOML")
                .help("mend the text first")
        })?;
        let edited = match self {
            Self::Set { path, value } => {
                let path = as_written(document.as_item(), path);
                changed(document, |root| set(root, &path, toml_of(value)?))
            }
            Self::Remove { path } => {
                let path = as_written(document.as_item(), path);
                without(text, document, &path)
            }
            Self::Add { list, table } => changed(document, |root| add(root, list, table)),
        };
        edited.ok_or_else(|| {
            Error::new("the form cannot make this change to the text as it is written")
                .help("make it in the text")
        })
    }
}

fn changed(
    document: Document<&str>,
    change: impl FnOnce(&mut Item) -> Option<()>,
) -> Option<String> {
    let mut document: DocumentMut = document.into_mut();
    change(document.as_item_mut())?;
    Some(document.to_string())
}

impl Step {
    fn of<'a>(&self, item: &'a Item) -> Option<&'a Item> {
        match self {
            Self::Key(key) => item.get(key),
            Self::Index(index) => item.get(index),
        }
    }

    fn of_mut<'a>(&self, item: &'a mut Item) -> Option<&'a mut Item> {
        match self {
            Self::Key(key) => item.as_table_like_mut()?.get_mut(key),
            Self::Index(index) => item.get_mut(index),
        }
    }
}

/// The path through the text's own tables, in which a dotted name may be several keys, and a list of
/// one table just that table.
fn as_written(root: &Item, path: &[Step]) -> Vec<Step> {
    let (mut written, mut holder) = (Vec::new(), Some(root));
    for step in path {
        let steps = match (step, holder.and_then(Item::as_table_like)) {
            (Step::Index(0), Some(_)) => Vec::new(),
            (Step::Key(name), Some(table)) => {
                let found = leaves(table).into_iter().find(|(keys, _)| keys.join(".") == *name);
                let keys = found.map_or(vec![name.as_str()], |(keys, _)| keys);
                keys.into_iter().map(|key| Step::Key(key.to_owned())).collect()
            }
            _ => vec![step.clone()],
        };
        holder = steps.iter().fold(holder, |holder, step| step.of(holder?));
        written.extend(steps);
    }
    written
}

fn set(root: &mut Item, path: &[Step], mut value: toml_edit::Value) -> Option<()> {
    let (Step::Key(key), above) = path.split_last()? else { return None };
    if let [Step::Key(section), ..] = above {
        root.as_table_mut()?.entry(section).or_insert_with(toml_edit::table);
    }
    let table = above.iter().try_fold(root, |item, step| step.of_mut(item))?.as_table_like_mut()?;
    match table.get_mut(key) {
        Some(old) => {
            let old = old.as_value_mut()?;
            *value.decor_mut() = old.decor().clone();
            keep_comments(old, &mut value);
            *old = value;
        }
        None => _ = table.insert(key, value.into()),
    }
    Some(())
}

/// The comments inside a list that is replaced go to the top of the new one.
fn keep_comments(old: &toml_edit::Value, new: &mut toml_edit::Value) {
    let comments = comments_in(old);
    match new.as_array_mut() {
        _ if comments.is_empty() => {}
        Some(list) => list.set_trailing(format!(" {}\n", comments.join("\n"))),
        None => {
            let after = new.decor().suffix().and_then(|own| own.as_str()).unwrap_or_default();
            let after = format!("{after} {}", comments.join(" "));
            new.decor_mut().set_suffix(after);
        }
    }
}

fn comments_in(value: &toml_edit::Value) -> Vec<&str> {
    let Some(list) = value.as_array() else { return Vec::new() };
    let around = list.iter().flat_map(|item| [item.decor().prefix(), item.decor().suffix()]);
    let gaps = around.flatten().chain([list.trailing()]).filter_map(|gap| gap.as_str());
    gaps.flat_map(str::lines).map(str::trim).filter(|line| !line.is_empty()).collect()
}

fn add(root: &mut Item, list: &str, entries: &Map<String, Value>) -> Option<()> {
    let entry = |(key, value): (&String, &Value)| Some((key.clone(), toml_of(value)?));
    let table: Table = entries.iter().map(entry).collect::<Option<_>>()?;
    let item = root.as_table_mut()?.entry(list).or_insert(ArrayOfTables::new().into());
    // A lone table becomes the first of a list that is written in its own style.
    if let Some(lone) = item.as_table() {
        *item = ArrayOfTables::from_iter([lone.clone()]).into();
    } else if let Some(lone) = item.as_inline_table_mut() {
        let decor = std::mem::take(lone.decor_mut());
        let mut list = Array::from_iter([lone.clone()]);
        *list.decor_mut() = decor;
        *item = list.into();
    }
    match item.as_array_mut() {
        Some(inline) => inline.push(table.into_inline_table()),
        None => item.as_array_of_tables_mut()?.push(table),
    }
    Some(())
}

/// `toml_edit` takes the comments around an item away with it. So where an item has lines of its own,
/// just its keys and values are cut from the text.
fn without(text: &str, document: Document<&str>, path: &[Step]) -> Option<String> {
    let (last, above) = path.split_last()?;
    let holder = above.iter().try_fold(document.as_item(), |item, step| step.of(item));
    let Some((holder, item)) = holder.and_then(|holder| Some((holder, last.of(holder)?))) else {
        return Some(text.to_owned());
    };
    if holder.is_value() {
        return changed(document, |root| {
            let holder = above.iter().try_fold(root, |item, step| step.of_mut(item))?;
            let whole = holder.as_value()?.clone();
            match last {
                Step::Key(key) => _ = holder.as_table_like_mut()?.remove(key),
                Step::Index(index) => {
                    let list = holder.as_array_mut()?;
                    list.remove(*index);
                    if !comments_in(&whole).is_empty() {
                        list.fmt();
                        keep_comments(&whole, holder.as_value_mut()?);
                    }
                }
            }
            Some(())
        });
    }
    let mut text = text.to_owned();
    for span in spans_of(item).into_iter().sorted_by_key(|span| span.start).rev() {
        cut_lines(&mut text, span);
    }
    Some(text)
}

/// The headers and the values that an item is written with.
fn spans_of(item: &Item) -> Vec<Range<usize>> {
    let of_table = |table: &Table| {
        let header = table.span().filter(|_| !table.is_dotted() && !table.is_implicit());
        header.into_iter().chain(table.iter().flat_map(|(_, own)| spans_of(own))).collect()
    };
    match item {
        Item::Table(table) => of_table(table),
        Item::ArrayOfTables(tables) => tables.iter().flat_map(of_table).collect(),
        _ => item.span().into_iter().collect(),
    }
}

/// Cuts a span with the start of its line, which has its key. The comments in and after it stay.
fn cut_lines(text: &mut String, span: Range<usize>) {
    let value = text[span.clone()].parse().ok();
    let inside = value.iter().flat_map(comments_in).map(|own| format!("{own}\n")).join("");
    let start = text[..span.start].rfind('\n').map_or(0, |end| end + 1);
    let rest = text[span.end..].split_inclusive('\n').next().unwrap_or_default();
    let end = span.end + rest.find('#').unwrap_or(rest.len());
    let (before, after) = (&text[..start], &text[end..]);
    let doubles_a_gap = inside.is_empty()
        && before.ends_with("\n\n")
        && (after.is_empty() || after.starts_with('\n'));
    text.replace_range(start - usize::from(doubles_a_gap)..end, &inside);
}

fn toml_of(value: &Value) -> Option<toml_edit::Value> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => number.as_i64().map_or(number.as_f64()?.into(), Into::into),
        Value::String(text) => text.into(),
        Value::Array(items) => items.iter().map(toml_of).collect::<Option<Array>>()?.into(),
        Value::Object(entries) => {
            let entry = |(key, value): (&String, &Value)| Some((key.clone(), toml_of(value)?));
            entries.iter().map(entry).collect::<Option<toml_edit::InlineTable>>()?.into()
        }
    })
}

#[cfg(test)]
mod tests;
