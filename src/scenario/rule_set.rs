//! The name of a rule set. Each model declares those that it has, beside its rules.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::base::names::loose;

/// A name in its [`loose`] spelling, so that two ways to write it are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RuleSet(Cow<'static, str>);

impl RuleSet {
    /// What the game's code does. It is the default.
    pub const GAME: Self = Self::named("game");
    /// What the public write-up describes.
    pub const DOCUMENTED: Self = Self::named("documented");
    /// The rule sets that every model has.
    pub const USUAL: &[Self] = &[Self::GAME, Self::DOCUMENTED];

    /// Declares a rule set. Its name has only lower-case letters and digits.
    pub const fn named(name: &'static str) -> Self {
        Self(Cow::Borrowed(name))
    }

    /// Reads a name as it was typed. Whether the model has that rule set is checked when it is built.
    pub fn typed(name: &str) -> Self {
        Self(loose(name).into())
    }

    pub fn word(&self) -> &str {
        &self.0
    }
}
