//! Reading a model's request, and recording the whole of it for captions.

use indexmap::IndexMap;
use serde_json::Value;

use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::names::{Names, loose};
use crate::base::number::plain;
use crate::base::source::{Located, Text};
use crate::expr::{Expr, Input, Scope, require_no_dashed_range};
use crate::scenario::Setting;

/// One key of a model's request.
pub struct Key {
    pub name: &'static str,
    /// As TOML. Empty when it depends on the rest of the request, as `about` then says.
    pub default: &'static str,
    pub about: &'static str,
}

pub const fn key(name: &'static str, default: &'static str, about: &'static str) -> Key {
    Key { name, default, about }
}

/// What a key can be, as far as the model has shown by reading it.
#[derive(Clone, Debug, Default)]
pub enum Choices {
    #[default]
    Unknown,
    Listed(Vec<Value>),
    Whole(Bounds),
    Real,
}

#[derive(Default)]
struct Entry {
    choices: Choices,
    /// What was given, or else the default.
    value: Option<Located<Value>>,
    is_given: bool,
    /// The value in the form that the model understood it, once it has been read.
    resolved: Option<Value>,
    /// How often it is rolled, if it is.
    rolled: Option<&'static str>,
}

pub struct Request {
    entries: IndexMap<String, Entry>,
}

/// One key's value, waiting to be read as some type.
pub struct Reader<'a> {
    key: &'a str,
    pub value: Located<Value>,
    entry: &'a mut Entry,
}

impl Request {
    /// `own` are the keys that the scenario itself declares.
    pub fn new(keys: &[Key], own: &[String], settings: &[Setting]) -> Result<Self> {
        let entry = |key: &Key| {
            let default = Setting::parse(&Text::standalone(
                "the default",
                &format!("{} = {}", key.name, key.default),
            ))?;
            let value = (!key.default.is_empty()).then_some(default.value);
            Ok((key.name.to_owned(), Entry { value, ..Entry::default() }))
        };
        let mut entries: IndexMap<_, _> = keys.iter().map(entry).collect::<Result<_>>()?;
        entries.extend(own.iter().map(|key| (key.clone(), Entry::default())));
        let names: Names = entries.keys().collect();
        for setting in settings {
            let entry = &mut entries[names.find("request key", &setting.key)?];
            (entry.value, entry.is_given) = (Some(setting.value.clone()), true);
        }
        Ok(Self { entries })
    }

    pub fn choices(&self, key: &Text) -> Result<Choices> {
        let names: Names = self.entries.keys().collect();
        Ok(self.entries[names.find("request key", key)?].choices.clone())
    }

    /// The value as the user gave it, if they did.
    pub fn given(&self, key: &str) -> Option<&Located<Value>> {
        self.entries[key].value.as_ref().filter(|_| self.entries[key].is_given)
    }

    /// An error that points at a key's value, if the user gave one.
    pub fn error(&self, key: &str, message: impl Into<String>) -> Error {
        match self.given(key) {
            Some(value) => value.error(message),
            None => Error::new(message),
        }
    }

    /// Sets a default that depends on the rest of the request.
    pub fn default_to(&mut self, key: &str, value: impl Into<Value>) {
        let value = value.into();
        let text = Text::standalone("the default", &format!("{key} = {value}"));
        self.entries[key].value.get_or_insert(text.with(value));
    }

    /// A key that has a default.
    pub fn get(&mut self, key: &str) -> Reader<'_> {
        let (_, key, entry) = self.entries.get_full_mut(key).expect("the model has this key");
        Reader { key, value: entry.value.clone().expect("this key has a default"), entry }
    }

    /// Reads a key, unless it is absent or `none`.
    pub fn optional<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(Reader) -> Result<T>,
    ) -> Result<Option<T>> {
        self.unless("none", key, read)
    }

    /// Reads a key, unless it is absent or `word`.
    pub fn unless<T>(
        &mut self,
        word: &str,
        key: &str,
        read: impl FnOnce(Reader) -> Result<T>,
    ) -> Result<Option<T>> {
        let entry = &mut self.entries[key];
        match &entry.value {
            None => Ok(None),
            Some(value) if is_word(value, word) => {
                entry.resolved = Some(word.into());
                Ok(None)
            }
            Some(_) => read(self.get(key)).map(Some),
        }
    }

    /// Those of `keys` that have been read, each with its value.
    pub fn as_read(&self, keys: &[&str]) -> String {
        let each = |key: &&str| {
            Some(format!(
                "{key} = {}",
                self.entries[*key].resolved.as_ref()?.to_string().replace('"', "")
            ))
        };
        keys.iter().filter_map(each).collect::<Vec<_>>().join(", ")
    }

    /// Says which of the spread is the scenario's and not the game's.
    pub fn assumptions(&self) -> Option<String> {
        let describe = |(key, entry): (_, &Entry)| {
            Some(format!("{key} = {}{}", entry.resolved.as_ref()?.as_str()?, entry.rolled?))
        };
        let drawn: Vec<String> = self.entries.iter().filter_map(describe).collect();
        (!drawn.is_empty()).then(|| {
            format!(
                "The spread from {} is this scenario's assumption, not a roll of the game.",
                drawn.join(" and ")
            )
        })
    }

    /// Every key that the model read. One that was given and not read would mislead, and is an error.
    pub fn resolved(self) -> Result<IndexMap<String, Value>> {
        if let Some((key, _)) =
            self.entries.iter().find(|(_, entry)| entry.is_given && entry.resolved.is_none())
        {
            return Err(
                self.error(key, format!("`{key}` does not apply to the rest of this request"))
            );
        }
        Ok(self
            .entries
            .into_iter()
            .filter_map(|(key, entry)| Some((key, entry.resolved?)))
            .collect())
    }
}

fn is_word(value: &Value, word: &str) -> bool {
    value.as_str().is_some_and(|text| loose(text) == word)
}

impl Reader<'_> {
    pub fn resolve<T>(self, shown: impl Into<Value>, result: T) -> Result<T> {
        self.entry.resolved = Some(shown.into());
        Ok(result)
    }

    pub fn must_be(&self, wanted: &str) -> Error {
        self.value.error(format!("`{}` must be {wanted}", self.key))
    }

    pub fn is(&self, word: &str) -> bool {
        is_word(&self.value, word)
    }

    /// Notes the names that the key can take, for a sweep over them all.
    pub fn offer(&mut self, names: &Names) {
        self.entry.choices =
            Choices::Listed(names.shown().iter().map(|name| name.as_str().into()).collect());
    }

    pub fn offer_choices(&mut self, choices: Choices) {
        self.entry.choices = choices;
    }

    pub fn flag(self) -> Result<bool> {
        self.entry.choices = Choices::Listed(vec![false.into(), true.into()]);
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
            found.extend(
                indices.into_iter().filter(|index| !found.contains(index)).collect::<Vec<_>>(),
            );
        }
        let shown: Vec<&str> = found.iter().map(|&index| names.shown()[index].as_str()).collect();
        self.resolve(if shown.is_empty() { Value::from("none") } else { shown.into() }, found)
    }

    /// A number that is the same for every sample.
    pub fn fixed(self, ty: Type, allowed: Bounds) -> Result<f64> {
        let error = self.must_be("one fixed number");
        self.input(ty, allowed)?.expr().as_constant().ok_or(error)
    }

    /// Two numbers, the lower first.
    pub fn range(self, allowed: Bounds) -> Result<Bounds> {
        match serde_json::from_value::<[f64; 2]>(self.value.value.clone()) {
            Ok([low, high]) if low <= high && Bounds::new(low, high).is_within(allowed) => {
                let shown = self.value.value.clone();
                self.resolve(shown, Bounds::new(low, high))
            }
            _ => Err(self.must_be(&format!(
                "two numbers from {} to {}, the lower first, such as [20, 40]",
                plain(allowed.low),
                plain(allowed.high)
            ))),
        }
    }

    /// A number, or an expression that is drawn for each sample.
    pub fn input(self, ty: Type, allowed: Bounds) -> Result<Input> {
        self.compile(ty, allowed, None)
    }

    /// A number, or an expression of `day` and draws that is worked out for each day.
    pub fn daily(self, ty: Type, allowed: Bounds, last_day: u32) -> Result<Input> {
        self.compile(ty, allowed, Some(last_day))
    }

    fn compile(self, ty: Type, allowed: Bounds, last_day: Option<u32>) -> Result<Input> {
        self.entry.choices =
            if ty == Type::Whole { Choices::Whole(allowed) } else { Choices::Real };
        let expr = match &self.value.value {
            Value::Number(number) => Expr::number(number.as_f64().unwrap_or(f64::NAN)),
            Value::String(_) => self.expression(Scope::request(self.key, last_day))?,
            _ => return Err(self.must_be(&format!("a {}", ty.name()))),
        };
        self.entry.rolled =
            expr.is_random().then_some(if expr.varies_by_day() { " each day" } else { "" });
        let input = Input::new(self.key, self.value.with(expr), &ty, allowed)?;
        let shown = self.value.value.clone();
        self.resolve(shown, input)
    }
}
