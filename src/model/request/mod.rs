//! Reading a model's request, and recording the whole of it for captions.

mod chosen;
mod key;
mod reader;

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::Value;

pub use chosen::{Chosen, Wording};
pub use key::*;
pub use reader::Reader;

use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::names::{Names, loose};
use crate::base::source::{Located, Text};
use crate::scenario::Setting;

/// The values through which a sweep or a search can take a key or a figure.
#[derive(Clone, Debug)]
pub enum Choices {
    /// It is neither a number nor one of a list.
    Unknown,
    Listed(Vec<Value>),
    Whole(Bounds),
    Real,
}

impl Choices {
    pub fn flags() -> Self {
        Self::Listed(vec![false.into(), true.into()])
    }

    pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self::Listed(names.into_iter().map(Value::from).collect())
    }
}

/// What a model has said that a key may be, under one setup.
#[derive(Clone, Debug, Default)]
pub struct Offer {
    pub names: Option<Names>,
    pub range: Option<Bounds>,
    /// The default, where the game's figures have a say in it.
    pub default: Option<Value>,
}

#[derive(Default)]
struct Entry {
    /// The declared forms. A custom model's parameter has none.
    takes: &'static [Form],
    offer: Offer,
    /// What was given, or else the default.
    value: Option<Located<Value>>,
    is_given: bool,
    /// Whether captions name it even at its usual value.
    is_stated: bool,
    /// The value in the form that the model understood it, once it has been read.
    resolved: Option<Value>,
    /// How often the value is drawn, if it has a draw.
    drawn: Option<Variation>,
    wording: Wording,
}

pub struct Request {
    entries: IndexMap<String, Entry>,
    /// Whether anyone will ask for the names on offer, which are many and slow to list.
    pub(super) keeps_names: bool,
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
            let wording = Wording { usual: value.as_deref().cloned(), ..Wording::default() };
            Ok((
                key.name.to_owned(),
                Entry { takes: key.takes, value, wording, ..Entry::default() },
            ))
        };
        let mut entries: IndexMap<_, _> = keys.iter().map(entry).collect::<Result<_>>()?;
        entries.extend(own.iter().map(|key| (key.clone(), Entry::default())));
        let names: Names = entries.keys().collect();
        for setting in settings {
            let entry = &mut entries[names.find("request key", &setting.key)?];
            entry.value = Some(setting.value.clone());
            entry.is_given = true;
        }
        Ok(Self { entries, keeps_names: false })
    }

    /// Lists the names that some keys take. Reading a key does the same, so this is for keys that the
    /// model may leave unread.
    pub fn offer_names(&mut self, keys: &[&str], names: impl FnOnce() -> Names) {
        if self.keeps_names {
            let names = names();
            for &key in keys {
                self.entries[key].offer.names = Some(names.clone());
            }
        }
    }

    /// Sets the range of keys whose declarations leave it to the model.
    pub fn offer_range(&mut self, keys: &[&str], range: Bounds) {
        for &key in keys {
            self.entries[key].offer.range = Some(range);
        }
    }

    pub(super) fn into_offers(self) -> IndexMap<String, Offer> {
        self.entries.into_iter().map(|(key, entry)| (key, entry.offer)).collect()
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

    /// Puts another default in place of the declared one, which a mod may lack.
    pub fn replace_default(&mut self, key: &str, value: impl Into<Value>) {
        let (entry, value) = (&mut self.entries[key], value.into());
        entry.offer.default = Some(value.clone());
        entry.value.take_if(|_| !entry.is_given);
        self.default_to(key, value);
    }

    /// Starts to read a key that has a default.
    pub fn get(&mut self, key: &str) -> Reader<'_> {
        let (_, key, entry) = self.entries.get_full_mut(key).expect("the model has this key");
        let value = entry.value.clone().expect("this key has a default");
        Reader { key, value, entry, keeps_names: self.keeps_names }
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

    /// Lists those of `keys` that have been read, each with its value.
    pub fn as_read(&self, keys: &[&str]) -> String {
        let with_value = |key: &&str| {
            let value = self.entries[*key].resolved.as_ref()?;
            Some(format!("{key} = {}", value.to_string().replace('"', "")))
        };
        keys.iter().filter_map(with_value).join(", ")
    }

    /// Says which of the spread is the scenario's and not the game's.
    pub fn assumptions(&self) -> Option<String> {
        let describe = |(key, entry): (_, &Entry)| {
            let often = if entry.drawn? == Variation::PerDay { " each day" } else { "" };
            Some(format!("{key} = {}{often}", entry.resolved.as_ref()?.as_str()?))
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
            let message = format!("`{key}` does not apply to the rest of this request");
            return Err(self.error(key, message).of_unused_key());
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
