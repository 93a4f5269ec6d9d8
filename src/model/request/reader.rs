//! Reading one key's value as a flag, a name or a number.

use itertools::Itertools;
use serde_json::Value;

use super::{Chosen, Domain, Entry, Form, Variation, is_word};
use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::names::Names;
use crate::base::number::plain;
use crate::base::source::{Located, Text};
use crate::expr::{Expr, Input, Scope, require_no_dashed_range};

/// One key's value, waiting to be read as some type.
pub struct Reader<'a> {
    pub(super) key: &'a str,
    pub value: Located<Value>,
    pub(super) entry: &'a mut Entry,
    pub(super) keeps_names: bool,
}

impl Reader<'_> {
    /// Notes that the key has been read, and how captions are to show its value.
    pub fn resolve<T>(self, shown: impl Into<Value>, result: T) -> Result<T> {
        self.entry.resolved = Some(shown.into());
        Ok(result)
    }

    /// Leaves the key out of captions, since it has its default and that changes nothing.
    pub fn pass_over(self) {
        self.entry.is_given = false;
    }

    /// Notes that the value is drawn for each sample.
    pub fn note_drawn(&mut self) {
        self.entry.drawn = Some(Variation::PerSample);
    }

    fn resolve_as_written<T>(self, result: T) -> Result<T> {
        let shown = self.value.value.clone();
        self.resolve(shown, result)
    }

    pub fn must_be(&self, wanted: &str) -> Error {
        self.value.error(format!("`{}` must be {wanted}", self.key))
    }

    pub fn is(&self, word: &str) -> bool {
        is_word(&self.value, word)
    }

    fn offer(&mut self, names: &Names) {
        if self.keeps_names {
            self.entry.offer.names.get_or_insert_with(|| names.clone());
        }
    }

    pub fn flag(self) -> Result<bool> {
        let spelt = [("true", true), ("false", false)].into_iter().find(|(word, _)| self.is(word));
        let flag = self
            .value
            .as_bool()
            .or(spelt.map(|(_, flag)| flag))
            .ok_or_else(|| self.must_be("true or false"))?;
        self.resolve(flag, flag)
    }

    pub fn text(&self) -> Result<Text> {
        let text = self.value.as_str().ok_or_else(|| self.must_be("a name"))?;
        Ok(self.value.with(text.to_owned()))
    }

    /// A value that is text, as an expression.
    pub fn expression(&self, scope: Scope) -> Result<Expr> {
        let text = self.text()?;
        require_no_dashed_range(&text)?;
        scope.compile(&text)
    }

    /// The index of one of `names`.
    pub fn name(mut self, what: &str, names: &Names) -> Result<usize> {
        self.offer(names);
        let index = names.find(what, &self.text()?)?;
        self.entry.wording.value = Some(names.label(index));
        self.resolve(names.shown()[index].as_str(), index)
    }

    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let what = self.key;
        Ok(choices[self.name(what, &choices.iter().map(|(word, _)| *word).collect())?].1)
    }

    /// Indices into `names`, in the order given, from a list, names with commas between, `all` or `none`.
    pub fn names(mut self, what: &str, names: &Names) -> Result<Vec<usize>> {
        self.offer(names);
        let typed: Option<Vec<&str>> = match &self.value.value {
            _ if self.is("all") => return self.resolve("all", (0..names.len()).collect()),
            _ if self.is("none") => Some(Vec::new()),
            // Shells strip the quotes inside a list, so `[a, b]` arrives as a bare string.
            Value::String(text) => {
                Some(text.trim_matches(['[', ']']).split(',').map(str::trim).collect())
            }
            Value::Array(items) => items.iter().map(Value::as_str).collect(),
            _ => None,
        };
        let mut found = Vec::new();
        for name in typed.ok_or_else(|| self.must_be("a list of names"))? {
            let indices = names.find_all(what, &self.value.with(name.to_owned()))?;
            if indices.is_empty() {
                let error = Error::unknown_name(format!("a mod has removed the {what} `{name}`"));
                return Err(error.at(&self.value.place));
            }
            found.extend(indices);
        }
        let found: Vec<usize> = found.into_iter().unique().collect();
        let labels = found.iter().map(|&index| names.label(index)).collect();
        self.entry.wording.value = Some(Chosen::in_words(&labels));
        let shown: Vec<&str> = found.iter().map(|&index| names.shown()[index].as_str()).collect();
        self.resolve(if shown.is_empty() { Value::from("none") } else { shown.into() }, found)
    }

    /// The type and range with which the key's number is declared.
    fn declared(&self) -> (Type, Bounds) {
        let form = self.entry.takes.iter().find(|form| form.is_number());
        let Some(&Form::Number { is_whole, range, .. }) = form else {
            panic!("`{}` is not declared as a number", self.key)
        };
        let range = match range {
            Domain::Fixed(range) => range,
            Domain::Offered => self.entry.offer.range.expect("the model has offered a range"),
        };
        (if is_whole { Type::Whole } else { Type::Real }, range)
    }

    /// [`fixed`](Self::fixed), with the declared type and range.
    pub fn number(self) -> Result<f64> {
        let (ty, allowed) = self.declared();
        self.fixed(ty, allowed)
    }

    /// [`input`](Self::input), with the declared type and range.
    pub fn drawn(self) -> Result<Input> {
        let (ty, allowed) = self.declared();
        self.input(ty, allowed)
    }

    /// A number that is the same for every sample.
    pub fn fixed(mut self, ty: Type, allowed: Bounds) -> Result<f64> {
        let number = self.compile(ty, allowed, None)?.expr().as_constant();
        let number = number.ok_or_else(|| self.must_be("one fixed number"))?;
        self.resolve_as_written(number)
    }

    /// Two numbers, the lower first.
    pub fn range(self, allowed: Bounds) -> Result<Bounds> {
        match serde_json::from_value::<[f64; 2]>(self.value.value.clone()) {
            Ok([low, high]) if low <= high && Bounds::new(low, high).is_within(allowed) => {
                self.resolve_as_written(Bounds::new(low, high))
            }
            _ => Err(self.must_be(&format!(
                "two numbers from {} to {}, the lower first, such as [20, 40]",
                plain(allowed.low),
                plain(allowed.high)
            ))),
        }
    }

    /// A number, or an expression that is drawn for each sample.
    pub fn input(mut self, ty: Type, allowed: Bounds) -> Result<Input> {
        let input = self.compile(ty, allowed, None)?;
        self.resolve_as_written(input)
    }

    /// A number, or an expression of `day` and draws that is worked out for each day.
    pub fn daily(mut self, ty: Type, allowed: Bounds, last_day: u32) -> Result<Input> {
        let input = self.compile(ty, allowed, Some(last_day))?;
        self.resolve_as_written(input)
    }

    fn compile(&mut self, ty: Type, allowed: Bounds, last_day: Option<u32>) -> Result<Input> {
        self.entry.offer.range = Some(allowed);
        let expr = match &self.value.value {
            Value::Number(number) => Expr::number(number.as_f64().unwrap_or(f64::NAN)),
            Value::String(_) => self.expression(Scope::request(self.key, last_day))?,
            _ => return Err(self.must_be(&format!("a {}", ty.name()))),
        };
        let often = if expr.varies_by_day() { Variation::PerDay } else { Variation::PerSample };
        self.entry.drawn = expr.is_random().then_some(often);
        Input::new(self.key, self.value.with(expr), &ty, allowed)
    }
}
