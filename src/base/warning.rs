//! What a reader should know about a result. Each warning has a kind and a scope, so that nothing
//! has to read its words.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Something that did not stop a task, but bears on its results. It displays as its text.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Warning {
    /// What it is about.
    pub kind: WarningKind,
    /// Which results it bears on.
    #[serde(flatten)]
    pub scope: WarningScope,
    /// Whole sentences for the user. Their wording may change between versions.
    pub text: String,
}

/// What a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WarningKind {
    /// A game's or a mod's files are incomplete, or were not read.
    GameFiles,
    /// A mod has code, which was not read.
    ModCode,
    /// The game would log this on loading the mods.
    ModProblem,
    /// The game would log this, or fail on it, as it generates what was asked for.
    Generation,
    /// The request or a measure may not do what was meant.
    Request,
    /// Some samples could not be generated, or were stopped at a limit.
    Unfinished,
    /// A variant or a point of the sweep has no result.
    NoResult,
    /// Part of the scenario was not used, or part of the findings is not shown.
    LeftOut,
    /// The search of `tune` or `sensitivity` may have missed something.
    Search,
    /// A patch does not hold all that the scenario changes.
    Patch,
    /// Some observations were not checked, or may not be a fair sample.
    Observations,
}

/// Which results a [`Warning`] bears on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "scope", content = "claim", rename_all = "snake_case")]
#[non_exhaustive]
pub enum WarningScope {
    /// Any of the scenario's.
    Scenario,
    /// Those of a variant or a point of the sweep, which the text names.
    Case,
    /// That of one claim, which had a run of its own. The first claim is 1.
    Claim(usize),
    /// None: it is about the report itself.
    Report,
}

impl Warning {
    pub(crate) fn new(kind: WarningKind, text: impl Into<String>) -> Self {
        Self { kind, scope: WarningScope::Scenario, text: text.into() }
    }

    /// The same warning about fewer results. `lead` says which, as in "With turn = 30".
    pub(crate) fn narrowed(&self, scope: WarningScope, lead: &str) -> Self {
        Self { kind: self.kind, scope, text: format!("{lead}: {}", self.text) }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
