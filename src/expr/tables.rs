//! Look-up tables, written in place or named as parameters.

use std::borrow::Cow;

use serde_json::Value;

use super::check::Checker;
use super::operator::Binary;
use super::parse::{Form, Syntax};
use super::tree::{Expr, Node};
use crate::base::block::{Constant, Type};
use crate::base::error::Result;
use crate::base::names::loose;
use crate::base::number::parse_with_percent;

fn is_list(syntax: &Syntax) -> bool {
    matches!(syntax.form, Form::List(_))
}

/// The pairs among some arguments, which give them one by one or in a single list.
pub(super) fn pairs(arguments: &[Syntax]) -> &[Syntax] {
    match arguments {
        [Syntax { form: Form::List(items), .. }] if items.iter().all(is_list) => items,
        _ => arguments,
    }
}

impl Checker<'_> {
    /// The arguments, with a table's entries in place of its name if that comes last.
    pub(super) fn with_table<'s>(&self, arguments: &'s [Syntax]) -> Cow<'s, [Syntax]> {
        match arguments.split_last().and_then(|(last, rest)| Some((self.entries_of(last)?, rest))) {
            Some((entries, rest)) => rest.iter().cloned().chain([entries]).collect(),
            None => arguments.into(),
        }
    }

    /// The list that a word names, or the `name: value` pairs of the family that it heads.
    pub(super) fn entries_of(&self, syntax: &Syntax) -> Option<Syntax> {
        let (Form::Word(word), Some(columns)) = (&syntax.form, self.scope.columns) else {
            return None;
        };
        let at = |form| Syntax { form, span: syntax.span.clone() };
        match columns.constant(word) {
            Some(Constant::List(items)) => return Some(written(&items.as_slice().into(), syntax)),
            None if columns.find(&self.text.with(word.clone())).is_err() => {}
            _ => return None,
        }
        let entry = |name: &str| {
            let (_, key) = name.split_once('.').filter(|(head, _)| loose(head) == loose(word))?;
            let number = key.parse().ok().filter(|number: &f64| number.is_finite());
            let key = number.map_or_else(|| Form::Name(key.to_owned()), Form::Number);
            Some(at(Form::List(vec![at(key), at(Form::Word(name.to_owned()))])))
        };
        let entries: Vec<Syntax> = columns.all_names().filter_map(entry).collect();
        (!entries.is_empty()).then(|| at(Form::List(entries)))
    }

    /// Checks a `lookup`: by position from 1 in a plain list, or else by key. A last entry with no
    /// key is the default.
    pub(super) fn lookup(
        &mut self,
        key: &Syntax,
        entries: &[Syntax],
        whole: &Syntax,
    ) -> Result<Expr> {
        let (entries, default) = match pairs(entries) {
            [Syntax { form: Form::List(items), .. }]
                if pairs(entries).as_ptr() == entries.as_ptr() =>
            {
                let index = self.whole(key)?.combined(Binary::Subtract, Expr::number(1.0));
                let (ty, options) = self.options(items)?;
                return Ok(Expr::new(Node::Select(index.into(), options), ty));
            }
            [entries @ .., last] if !is_list(last) => (entries, Some(last)),
            entries => (entries, None),
        };
        let entries = entries
            .iter()
            .map(|entry| self.pair(entry, "`key: value`"))
            .collect::<Result<Vec<_>>>()?;
        let value = self.check(key)?;
        let mut keys = Vec::new();
        for (index, (written, _)) in entries.iter().enumerate() {
            let found = match &value.ty {
                // A table may have keys that this category lacks, unless it has a default, which
                // would hide a misspelt key.
                Type::Category(names) => {
                    match names.find(&self.value_of(key), &self.name(written)?) {
                        Err(_) if default.is_none() => -1.0 - index as f64,
                        found => found? as f64,
                    }
                }
                Type::Whole | Type::Real => self.constant(written)?,
                _ => return Err(self.mismatch(key, &value, "a number or a category")),
            };
            if keys.contains(&found) {
                return Err(self.error(written, "the table has this key twice"));
            }
            keys.push(found);
        }
        if let (Type::Category(names), None) = (&value.ty, default) {
            let lacks = |index: &usize| {
                value.bounds.contains(*index as f64) && !keys.contains(&(*index as f64))
            };
            if let Some(index) = (0..names.len()).find(lacks) {
                let error = self
                    .error(whole, format!("the table has no entry for '{}'", names.shown()[index]));
                return Err(error.help(
                    "add one, or end with a value for all the rest: `lookup(key, 'a': 1, 0)`",
                ));
            }
        }
        let (ty, options) = self.options(entries.iter().map(|(_, value)| *value).chain(default))?;
        let index =
            super::check::folded(Expr::new(Node::Position(value.into(), keys), Type::Whole));
        Ok(Expr::new(Node::Select(index.into(), options), ty))
    }
}

/// A parameter's value, as if it had been written at `at`.
fn written(value: &Value, at: &Syntax) -> Syntax {
    let form = match value {
        Value::Array(items) => Form::List(items.iter().map(|item| written(item, at)).collect()),
        Value::String(text) => match parse_with_percent(text).filter(|_| text.ends_with('%')) {
            Some(share) => Form::Number(share),
            None => Form::Name(text.clone()),
        },
        Value::Bool(flag) => Form::Word(flag.to_string()),
        number => Form::Number(number.as_f64().unwrap_or(f64::NAN)),
    };
    Syntax { form, span: at.span.clone() }
}
