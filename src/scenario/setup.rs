//! What a model is given: a request, a rule set, overrides and game files.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;
use toml::de::DeValue;

use super::data::DataTable;
use super::fields::plain_value;
use super::{ModelFile, RuleSet, Script, functions};
use crate::base::block::Function;
use crate::base::error::Result;
use crate::base::names::loose;
use crate::base::number::count;
use crate::base::source::{Located, Text};
use crate::expr::Grouped;

/// One line of `[request]` or `[set]`.
#[derive(Clone, Debug)]
pub struct Setting {
    pub key: Text,
    pub value: Located<Value>,
}

impl Setting {
    /// Refuses text such as `1,500` or `[1,000]`, which no key could read in just one way.
    pub(super) fn new(key: Text, value: Located<Value>) -> Result<Self> {
        let text = value.as_str().unwrap_or_default();
        let is_numbers = text.chars().all(|c| c.is_ascii_digit() || "[],.+-% ".contains(c));
        let is_unclear = |number: &Grouped| !text.starts_with('[') || number.has_padded_group();
        if is_numbers && let Some(number) = Grouped::all_in(text).find(is_unclear) {
            return Err(number.error(&value.place));
        }
        Ok(Self { key, value })
    }

    /// Reads `KEY=VALUE`. The value is TOML if it can be, and otherwise a bare string.
    pub fn parse(argument: &Text) -> Result<Self> {
        let Some(equals) = argument.find('=') else {
            return Err(
                argument.error(format!("expected KEY=VALUE, but found `{}`", argument.value))
            );
        };
        let key = argument.part(0..equals);
        let text = argument.part(equals + 1..argument.len());
        let value = match DeValue::parse(text.trim()) {
            Ok(value) => plain_value(value.get_ref(), text.trim(), &text.place)?,
            Err(_) => Value::from(text.trim()),
        };
        Self::new(key.with(key.trim().to_owned()), text.with(value))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// The name of a rule set, as it was written.
    pub rules: Option<Text>,
    /// `None` uses the built-in figures.
    pub game: Option<PathBuf>,
    /// Mods' folders, or a list of them that the game keeps, in the order that they load.
    pub mods: Vec<PathBuf>,
    /// The mods of the setup below that this one takes away.
    pub dropped_mods: Vec<PathBuf>,
    /// Of two settings for one key, the later wins.
    pub request: Vec<Setting>,
    pub set: Vec<Setting>,
    /// How many draws of the model make one sample.
    pub group: Option<usize>,
    /// Whether to enumerate in place of sampling.
    pub exact: Option<bool>,
    pub script: Option<Arc<Script>>,
    /// Those of a model that is a scenario come before the scenario's own.
    pub functions: Vec<Arc<Function>>,
    /// The cap of a loop that gives none, where the usual one has proved too low.
    pub raised_cap: Option<u32>,
}

pub const MOST_MEMBERS: usize = 1_000;

pub fn parse_group(text: &Text) -> Result<usize> {
    let members = text.trim().parse().ok().filter(|members| (1..=MOST_MEMBERS).contains(members));
    members.ok_or_else(|| {
        let most = count(MOST_MEMBERS as u64);
        text.error(format!("`group` must be a whole number from 1 to the limit of {most}"))
    })
}

/// A setup without the places where it was written. Where two are equal, so are the samples.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint {
    pub rules: RuleSet,
    pub game: Option<PathBuf>,
    pub mods: Vec<PathBuf>,
    pub request: Vec<(String, Value)>,
    pub set: Vec<(String, Value)>,
    pub group: Option<usize>,
    pub is_exact: bool,
}

impl Setup {
    pub fn rules(&self) -> RuleSet {
        self.rules.as_ref().map_or(RuleSet::GAME, |name| RuleSet::typed(name))
    }

    pub fn is_exact(&self) -> bool {
        self.exact == Some(true)
    }

    /// Whether it has a value for a key that is spelt as a sweep's are.
    pub fn gives(&self, key: &str) -> bool {
        let name =
            loose(["request.", "set."].iter().find_map(|own| key.strip_prefix(own)).unwrap_or(key));
        match name.as_str() {
            "rules" => self.rules.is_some(),
            "group" => self.group.is_some(),
            _ => self.request.iter().chain(&self.set).any(|own| loose(&own.key) == name),
        }
    }

    /// This setup with `later` laid over it. Its mods load after these.
    pub fn under(&self, later: &Self) -> Self {
        let kept = self.mods.iter().filter(|own| !later.dropped_mods.contains(own));
        Self {
            rules: later.rules.clone().or_else(|| self.rules.clone()),
            game: later.game.clone().or_else(|| self.game.clone()),
            mods: kept.chain(&later.mods).cloned().collect(),
            dropped_mods: [self.dropped_mods.as_slice(), &later.dropped_mods].concat(),
            request: [self.request.as_slice(), &later.request].concat(),
            set: [self.set.as_slice(), &later.set].concat(),
            group: later.group.or(self.group),
            exact: later.exact.or(self.exact),
            script: self.script.clone(),
            functions: self.functions.clone(),
            raised_cap: later.raised_cap.or(self.raised_cap),
        }
    }

    /// The scenarios that this one has as its model, of which it names the last.
    pub fn models(&self) -> &[ModelFile] {
        self.script.as_ref().map_or(&[], |script| &script.models)
    }

    pub fn data(&self) -> &[Arc<DataTable>] {
        self.script.as_ref().map_or(&[], |script| &script.data)
    }

    /// The loop as a report states it. `usual_cap` is for one that gives none.
    pub fn stated_loop(&self, usual_cap: u32) -> IndexMap<String, String> {
        let repeat = self.script.iter().flat_map(|script| &script.repeat);
        repeat.flat_map(|written| functions::loop_as_stated(written, usual_cap)).collect()
    }

    /// The same for the functions.
    pub fn stated_functions(&self, usual_cap: u32) -> IndexMap<String, String> {
        self.functions.iter().flat_map(|own| functions::as_stated(own, usual_cap)).collect()
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let plain = |setting: &Setting| (setting.key.value.clone(), setting.value.value.clone());
        Fingerprint {
            rules: self.rules(),
            game: self.game.clone(),
            mods: self.mods.clone(),
            request: self.request.iter().map(plain).collect(),
            set: self.set.iter().map(plain).collect(),
            group: self.group,
            is_exact: self.is_exact(),
        }
    }
}
