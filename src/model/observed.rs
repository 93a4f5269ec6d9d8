//! What a game tells the study of observations: how to read its saves, what changes in play, and
//! how a real sample comes to differ from a new one.

use std::borrow::Cow;
use std::path::Path;

use csv::StringRecord;
use indexmap::IndexMap;
use serde_json::Value;

use super::{Definition, GameLoader};
use crate::base::error::Result;
use crate::files::Files;
use crate::scenario::Setup;

/// One game's kind of save.
pub struct SaveFormat {
    /// The model whose samples such a save holds.
    pub model: &'static Definition,
    /// The model's columns and request keys that name the game's defs. Mods add to those, so a name
    /// that the model lacks need not be a typing mistake, in a CSV file either.
    pub def_names: &'static [&'static str],
    /// What to say when a CSV file has samples that a save might have explained.
    pub without_history: &'static str,
    /// Whether a file that starts with these bytes should be read as such a save.
    pub recognises: fn(&[u8]) -> bool,
    pub read: fn(&dyn Files, &Path) -> Result<Box<dyn Save>>,
}

/// A save that has been read.
pub trait Save {
    /// Its samples, in the light of the game and the mods that `setup` loads.
    fn table(self: Box<Self>, setup: &Setup, loader: &GameLoader) -> Result<SaveTable>;
}

/// The samples, as a player would have written them into a CSV file.
pub struct SaveTable {
    /// Names of the model's columns and request keys.
    pub headers: Vec<String>,
    pub rows: Vec<SaveRow>,
    /// The request that all the samples were made under, each setting as `KEY=VALUE`.
    pub request: Vec<String>,
    /// The columns that play has changed in every sample, so that they have no test of fit.
    pub changed: Biased,
    /// Reasons why the samples may not fit a sound model.
    pub cautions: Vec<String>,
    /// Each sample as it was read, with the fields that are not tested too.
    pub samples: Vec<IndexMap<String, Value>>,
}

pub struct SaveRow {
    /// What a player knows the sample by.
    pub label: String,
    pub cells: StringRecord,
    pub history: History,
}

/// What has happened to a sample since it was drawn, or may have.
#[derive(Default)]
pub struct History {
    /// Why nothing about it can be judged.
    pub obscured_by: Option<Cause>,
    /// The columns whose cells say nothing of how it was drawn, and are not read.
    pub unread: Vec<&'static str>,
    /// What the save shows to have happened.
    pub causes: Vec<Cause>,
    /// What is taken to have happened only if it answers an objection. The likeliest comes first.
    pub excuses: Vec<Excuse>,
}

/// Why a sample is set apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cause {
    /// Its name in the JSON.
    pub kind: &'static str,
    pub reason: Cow<'static, str>,
    pub biases: Biased,
}

/// The columns whose tests of fit a sample must stay out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Biased {
    All,
    /// Columns, or families of them such as `skill`.
    Only(&'static [&'static str]),
}

impl Biased {
    pub const NONE: Self = Self::Only(&[]);

    pub fn includes(self, column: &str) -> bool {
        let family = column.split_once('.').map_or(column, |(family, _)| family);
        match self {
            Self::All => true,
            Self::Only(columns) => columns.contains(&family),
        }
    }
}

pub struct Excuse {
    pub cause: Cause,
    /// The column whose objections it may answer, or `None` for any.
    pub column: Option<&'static str>,
    pub answers: Answers,
}

/// Which objections an excuse answers.
pub enum Answers {
    Any,
    /// Those on the ground [`Ground::Never`].
    Never,
    /// A number that is too high, if this earlier value of it is not.
    RiseFrom(f64),
    /// Those that would not be raised if these headers had these cells.
    As(Vec<(&'static str, String)>),
}

/// Why a model does not produce a sample.
pub struct Objection {
    pub column: String,
    pub ground: Ground,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ground {
    /// The request never gives the value.
    Never,
    /// The value is a number above this, which is the most.
    Above(f64),
    /// The value does not go with the sample's others.
    Clash,
    /// The model never gives the value, but only by a guess at what nobody could check.
    Unverified,
    /// The model does not know the value's name.
    Unknown,
}

impl Objection {
    pub fn new(column: &str, ground: Ground, text: impl Into<String>) -> Self {
        Self { column: column.to_owned(), ground, text: text.into() }
    }
}

/// Columns whose values go on changing in play, so that what a player sees may not be what was drawn.
pub struct Drift {
    pub models: &'static [&'static Definition],
    /// What the names of the columns start with.
    pub prefix: &'static str,
    pub caution: &'static str,
}

impl Drift {
    pub fn affects(&self, model: &Definition, column: &str) -> bool {
        column.starts_with(self.prefix) && self.models.iter().any(|own| own.name == model.name)
    }
}
