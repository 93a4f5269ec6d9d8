//! What a model is given: a request, a rule set, overrides and game files.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;
use toml::de::DeValue;

use super::Script;
use super::fields::plain_value;
use crate::base::error::Result;
use crate::base::names::choose;
use crate::base::source::{Located, Text};
use crate::expr::Grouped;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RuleSet {
    /// What the game's code does.
    #[default]
    Game,
    /// What the public write-up describes.
    Documented,
    KMod,
    Caveman2Cosmos,
    /// Vanilla Psycasts Expanded before its rebalance.
    Of2022,
}

impl RuleSet {
    /// Those that every model has.
    pub const USUAL: &[Self] = &[Self::Game, Self::Documented];
    pub(super) const WORDS: [(&str, Self); 5] = [
        ("game", Self::Game),
        ("documented", Self::Documented),
        ("kmod", Self::KMod),
        ("caveman2cosmos", Self::Caveman2Cosmos),
        ("2022", Self::Of2022),
    ];

    pub fn parse(text: &Text) -> Result<Self> {
        choose("rule set", text, &Self::WORDS)
    }

    pub fn word(self) -> &'static str {
        Self::WORDS[self as usize].0
    }
}

impl Serialize for RuleSet {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.word())
    }
}

impl<'de> serde::Deserialize<'de> for RuleSet {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let word = Text::standalone("the findings", &String::deserialize(input)?);
        Self::parse(&word).map_err(serde::de::Error::custom)
    }
}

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
        let (key, text) = (argument.part(0..equals), argument.part(equals + 1..argument.len()));
        let value = match DeValue::parse(text.trim()) {
            Ok(value) => plain_value(value.get_ref(), text.trim(), &text.place)?,
            Err(_) => Value::from(text.trim()),
        };
        Self::new(key.with(key.trim().to_owned()), text.with(value))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub rules: Option<RuleSet>,
    /// `None` uses the built-in figures.
    pub game: Option<PathBuf>,
    /// Mods' folders, or a list of them that the game keeps, in the order that they load.
    pub mods: Vec<PathBuf>,
    /// Of two settings for one key, the later wins.
    pub request: Vec<Setting>,
    pub set: Vec<Setting>,
    /// How many draws of the model make one sample.
    pub group: Option<usize>,
    /// Whether to enumerate in place of sampling.
    pub exact: Option<bool>,
    pub script: Option<Arc<Script>>,
    /// The cap of a loop that gives none, where the usual one has proved too low.
    pub raised_cap: Option<u32>,
}

pub const MOST_MEMBERS: usize = 1_000;

pub fn parse_group(text: &Text) -> Result<usize> {
    let members = text.trim().parse().ok().filter(|members| (1..=MOST_MEMBERS).contains(members));
    members.ok_or_else(|| text.error("`group` must be a whole number from 1 to the limit of 1,000"))
}

impl Setup {
    pub fn rules(&self) -> RuleSet {
        self.rules.unwrap_or_default()
    }

    pub fn is_exact(&self) -> bool {
        self.exact == Some(true)
    }

    /// This setup with `later` laid over it. Its mods load after these.
    pub fn under(&self, later: &Self) -> Self {
        Self {
            rules: later.rules.or(self.rules),
            game: later.game.clone().or_else(|| self.game.clone()),
            mods: [self.mods.as_slice(), &later.mods].concat(),
            request: [self.request.as_slice(), &later.request].concat(),
            set: [self.set.as_slice(), &later.set].concat(),
            group: later.group.or(self.group),
            exact: later.exact.or(self.exact),
            script: self.script.clone(),
            raised_cap: later.raised_cap.or(self.raised_cap),
        }
    }

    /// Equal for setups that say the same, wherever they were written.
    pub fn fingerprint(&self) -> String {
        let plain = |settings: &[Setting]| -> Vec<String> {
            settings.iter().map(|setting| format!("{}={}", *setting.key, *setting.value)).collect()
        };
        format!(
            "{:?}",
            (
                self.rules(),
                &self.game,
                &self.mods,
                plain(&self.request),
                plain(&self.set),
                self.group,
                self.is_exact()
            )
        )
    }
}
