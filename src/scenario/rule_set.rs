//! The name of a rule set. Each model declares those that it has, beside its rules.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::base::names::{Names, loose};

/// A name in its [`loose`] spelling, so that two ways to write it are equal.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RuleSet {
    word: Cow<'static, str>,
    /// What a reader calls it. It is empty if that is the word.
    #[serde(skip)]
    label: &'static str,
}

impl PartialEq for RuleSet {
    fn eq(&self, other: &Self) -> bool {
        self.word == other.word
    }
}

impl Hash for RuleSet {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.word.hash(state);
    }
}

impl RuleSet {
    /// What the game's code does. It is the default.
    pub const GAME: Self = Self::named("game");
    /// What the public write-up describes.
    pub const DOCUMENTED: Self = Self::named("documented");
    /// The rule sets that every model has.
    pub const USUAL: &[Self] = &[Self::GAME, Self::DOCUMENTED];

    /// Declares a rule set. Its name has only lower-case letters and digits.
    pub const fn named(name: &'static str) -> Self {
        Self::labelled(name, "")
    }

    pub const fn labelled(name: &'static str, label: &'static str) -> Self {
        Self { word: Cow::Borrowed(name), label }
    }

    pub fn names(all: &[Self]) -> Names {
        Names::labelled(all.iter().map(|own| (own.word(), own.label)))
    }

    /// Reads a name as it was typed. Whether the model has that rule set is checked when it is built.
    pub fn typed(name: &str) -> Self {
        Self { word: loose(name).into(), label: "" }
    }

    pub fn word(&self) -> &str {
        &self.word
    }
}
