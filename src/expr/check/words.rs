//! What a word stands for: a local name, a parameter, a table, a column or a family of those.

use indexmap::IndexMap;
use itertools::Itertools;

use super::Checker;
use super::value::{List, Record, Term, Value};
use crate::base::block::{Columns, Compound, Constant, Type};
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::names::{Names, loose};
use crate::base::number::parse_with_percent;
use crate::expr::tree::{Expr, Node};

/// A function's argument, a name in its body or in a loop, or the variable of a comprehension.
pub struct Local {
    pub name: String,
    /// `None` for a name that a step sets only later.
    pub value: Option<Value>,
    pub is_read: bool,
}

impl Checker<'_> {
    pub(super) fn bind(&mut self, name: &str, value: Option<Value>) {
        self.locals.push(Local { name: name.to_owned(), value, is_read: false });
    }

    pub(super) fn word(&mut self, word: &str, whole: &Term) -> Result<Value> {
        if word == "true" || word == "false" {
            return Ok(Expr::flag(word == "true").into());
        } else if let Some(local) = self.local(word, whole)? {
            return Ok(local);
        } else if let Some(known) = self.globals.get(word) {
            return Ok(known.clone());
        }
        let value = match (self.scope.columns, self.scope.last_day) {
            (_, Some(last)) if word == "day" => {
                Expr::within(Node::Day, Vec::new(), Type::Whole, Bounds::new(1, last)).into()
            }
            (Some(columns), _) => {
                global(word, columns, whole).map_err(|error| self.with_locals(error))?
            }
            (None, last_day) => {
                let day = if last_day.is_some() { "`day`, " } else { "" };
                return Err(whole.error(format!("unknown word `{word}`")).help(format!(
                    "this value is made of numbers, {day}and draws such as `int(1, 6)`"
                )));
            }
        };
        self.globals.insert(word.to_owned(), value.clone());
        Ok(value)
    }

    /// An exact spelling wins, and then the narrower scope.
    fn local(&mut self, word: &str, whole: &Term) -> Result<Option<Value>> {
        let visible = &self.locals[self.visible_from..];
        if visible.is_empty() {
            return Ok(None);
        }
        let find = |is_meant: &dyn Fn(&str, &str) -> bool| {
            splits(word).find_map(|(head, path)| {
                Some((visible.iter().rposition(|own| is_meant(&own.name, head))?, path))
            })
        };
        let is_global = || {
            self.globals.contains_key(word)
                || self.scope.columns.is_some_and(|own| own.all_names().any(|name| name == word))
        };
        let found = find(&|name, head| name == head)
            .or_else(|| (!is_global()).then(|| find(&|name, head| loose(name) == loose(head)))?);
        let Some((index, path)) = found.map(|(index, path)| (self.visible_from + index, path))
        else {
            return Ok(None);
        };
        let local = &mut self.locals[index];
        local.is_read = true;
        let Some(value) = &local.value else {
            let error = whole.error(format!("`{}` is read before the step has set it", local.name));
            return Err(error.help("give it a value in `start`"));
        };
        Ok(Some(field_of(&whole.with(value.clone()), path, &local.name)?.value))
    }

    fn with_locals(&self, error: Error) -> Error {
        let mut names =
            self.locals[self.visible_from..].iter().map(|own| &own.name).unique().peekable();
        match names.peek() {
            Some(_) => error.help(format!("here there are also `{}`", names.join("`, `"))),
            None => error,
        }
    }
}

/// Each way to read a word as a name and a path of fields in it, the longest name first.
fn splits(word: &str) -> impl Iterator<Item = (&str, &str)> {
    let at_dots = word.rmatch_indices('.').map(|(dot, _)| (&word[..dot], &word[dot + 1..]));
    [(word, "")].into_iter().chain(at_dots.filter(|(_, path)| !path.is_empty()))
}

/// Follows a path of names with dots between them, from a record or table that is called `whose`.
pub(super) fn field_of(term: &Term, path: &str, whose: &str) -> Result<Term> {
    if path.is_empty() {
        return Ok(term.clone());
    }
    let (what, fields) = match &term.value {
        Value::Record(record) => ("field", record.fields.clone()),
        Value::List(list) if let Some(rows) = named_rows(list) => ("row", rows),
        _ => {
            let error =
                term.error(format!("`{whose}` is a {}, and has no field `{path}`", term.kind()));
            return Err(match term.value {
                Value::List(_) => error.help(format!("write `[x.{path} for x in {whose}]`")),
                _ => error,
            });
        }
    };
    let names: Names = fields.keys().collect();
    if let Some((index, rest)) =
        splits(path).find_map(|(head, rest)| Some((names.position(head)?, rest)))
    {
        return field_of(&term.with(fields[index].clone()), rest, &names.shown()[index]);
    }
    match family(path, fields.into_iter()) {
        Some(family) => Ok(term.with(family)),
        None => Err(names
            .find(&format!("{what} of `{whose}`"), &term.text().with(path.to_owned()))
            .expect_err("it has no position")),
    }
}

/// The rows of a table by their names.
fn named_rows(list: &List) -> Option<IndexMap<String, Value>> {
    let row = |entry: &Term| match &entry.value {
        Value::Record(_) => Some((entry.name().ok()?.value, entry.value.clone())),
        _ => None,
    };
    list.entries.iter().map(row).collect::<Option<_>>().filter(|_| list.is_fixed())
}

/// What is left of a name that starts with `head` and a dot.
fn member<'n>(head: &str, name: &'n str) -> Option<&'n str> {
    splits(name).skip(1).find(|(own, _)| loose(own) == loose(head)).map(|(_, rest)| rest)
}

/// The record of those of `all` whose names start with `head` and a dot, if any do.
fn family(head: &str, all: impl Iterator<Item = (String, Value)>) -> Option<Record> {
    let members = all.filter_map(|(name, value)| Some((member(head, &name)?.to_owned(), value)));
    let fields: IndexMap<_, _> = members.collect();
    (!fields.is_empty()).then_some(Record { name: None, fields })
}

fn global(word: &str, columns: &Columns, whole: &Term) -> Result<Value> {
    let of_constant = |constant: &Constant| match constant {
        Constant::Single(value, ty) => Expr::of_tracked(*value, ty.clone()).into(),
        Constant::List(items) => of_json(&items.as_slice().into(), whole),
    };
    if let Some(compound) = columns.compounds.get(word) {
        return Ok(of_compound(compound, columns, whole));
    } else if let Some(constant) = columns.constant(word) {
        return Ok(of_constant(constant));
    }
    let error = match columns.find(&whole.text().with(word.to_owned())) {
        Ok(id) => return Ok(Expr::column(id, columns).into()),
        Err(error) => error,
    };
    let compounds: Names = columns.compounds.keys().collect();
    if let Some((index, path)) =
        splits(word).find_map(|(head, path)| Some((compounds.position(head)?, path)))
    {
        let compound = whole.with(of_compound(&columns.compounds[index], columns, whole));
        return Ok(field_of(&compound, path, &compounds.shown()[index])?.value);
    }
    let members = columns.all_names().filter(|name| member(word, name).is_some());
    let members = members.map(|name| Ok((name.to_owned(), global(name, columns, whole)?)));
    match family(word, members.collect::<Result<Vec<_>>>()?.into_iter()) {
        Some(family) => Ok(family.into()),
        None => Err(quote_hint(error, word, columns)),
    }
}

fn of_compound(compound: &Compound, columns: &Columns, at: &Term) -> Value {
    let part = |own: &Compound| of_compound(own, columns, at);
    match compound {
        Compound::Constant(value, ty) => Expr::of_tracked(*value, ty.clone()).into(),
        Compound::Column(column) => Expr::column(*column, columns).into(),
        Compound::List { entries, size, is_pool } => {
            let fixed = || Expr::number(entries.len() as f64);
            let size = size.map_or_else(fixed, |size| Expr::column(size, columns));
            let entries = entries.iter().map(|entry| at.with(part(entry))).collect();
            List { is_pool: *is_pool, ..List::first(entries, size) }.into()
        }
        Compound::Record { name, fields } => {
            let name = name.as_deref().and_then(|name| at.with(part(name)).single().ok());
            Record {
                name,
                fields: fields.iter().map(|(name, own)| (name.clone(), part(own))).collect(),
            }
            .into()
        }
    }
}

/// A parameter's value, as if it had been written at `at`.
fn of_json(value: &serde_json::Value, at: &Term) -> Value {
    use serde_json::Value as Json;
    match value {
        Json::Array(items) => {
            List::fixed(items.iter().map(|item| at.with(of_json(item, at))).collect()).into()
        }
        Json::Object(fields) => {
            let fields = fields.iter().map(|(name, value)| (name.clone(), of_json(value, at)));
            Record { name: None, fields: fields.collect() }.into()
        }
        Json::String(text) => match parse_with_percent(text).filter(|_| text.ends_with('%')) {
            Some(share) => Expr::number(share).into(),
            None => Value::Name(text.clone()),
        },
        Json::Bool(flag) => Expr::flag(*flag).into(),
        number => Expr::number(number.as_f64().unwrap_or(f64::NAN)).into(),
    }
}

/// Adds advice when an unknown column is really a category's value without its quotes.
fn quote_hint(error: Error, word: &str, columns: &Columns) -> Error {
    let is_value = columns.iter().any(|(_, column)| match &column.ty {
        Type::Category(names) | Type::Set(names) => names.position(word).is_some(),
        _ => false,
    });
    if is_value {
        return error.help(format!("a value's name goes in single quotes: '{word}'"));
    }
    let others = [
        ("parameters", columns.constants.keys().take(24).join("`, `")),
        ("lists and tables", columns.compounds.keys().take(24).join("`, `")),
    ];
    let known = others.into_iter().filter(|(_, names)| !names.is_empty());
    known.fold(error, |error, (what, names)| error.help(format!("the {what} are `{names}`")))
}
