//! A scenario: what to sample and what to ask about it, as the user wrote it.
//!
//! Reading checks the file's shape. Names and expressions are checked later, against the model.

mod band;
mod fields;
mod read;
mod setup;

use std::path::PathBuf;

use serde::Serialize;

pub use band::{Band, Stated};
pub use read::{parse_count, parse_seed};
pub use setup::{RuleSet, Setting, Setup};

use crate::bounds::Bounds;
use crate::source::{Located, Text};

/// What to sample, and what to ask about the samples.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(crate) path: Option<PathBuf>,
    pub(crate) title: String,
    pub(crate) model: Text,
    /// `None` samples until the claims are decided.
    pub(crate) samples: Option<u64>,
    pub(crate) seed: u64,
    pub(crate) confidence: f64,
    /// A limit on rerolls, within which each chance is also given.
    pub(crate) tries: Option<u64>,
    pub(crate) setup: Setup,
    /// What charts call the scenario itself, beside its variants.
    pub(crate) base_name: String,
    pub(crate) variants: Vec<Variant>,
    /// Derived columns: each name with its expression.
    pub(crate) columns: Vec<(Text, Text)>,
    /// Measures and claims, in the order of the file.
    pub(crate) questions: Vec<Question>,
    pub(crate) charts: Vec<View>,
    pub(crate) tables: Vec<View>,
}

impl Scenario {
    /// A scenario that asks nothing yet.
    pub(crate) fn of_model(model: Text) -> Self {
        Self {
            path: None,
            title: model.value.clone(),
            model,
            samples: None,
            seed: 1,
            confidence: 0.99,
            tries: None,
            setup: Setup::default(),
            base_name: "base".to_owned(),
            variants: Vec::new(),
            columns: Vec::new(),
            questions: Vec::new(),
            charts: Vec::new(),
            tables: Vec::new(),
        }
    }
}

/// The scenario again, with something changed.
#[derive(Clone, Debug)]
pub struct Variant {
    pub name: Text,
    pub changes: Setup,
}

#[derive(Clone, Debug)]
pub struct Question {
    pub name: Option<String>,
    pub measure: Text,
    pub claim: Option<Claim>,
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub says: String,
    pub source: Option<String>,
    pub note: Option<String>,
    pub is: Text,
    pub within: Option<Text>,
    pub expect: Verdict,
    /// What this claim's own run changes.
    pub adjustments: Setup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Supported,
    Refuted,
    Inconclusive,
}

impl Verdict {
    pub const ALL: [Self; 3] = [Self::Supported, Self::Refuted, Self::Inconclusive];

    pub fn word(self) -> &'static str {
        match self {
            Self::Supported => "supported",
            Self::Refuted => "refuted",
            Self::Inconclusive => "inconclusive",
        }
    }
}

/// A distribution to show, as a chart or a table.
#[derive(Clone, Debug)]
pub struct View {
    pub of: Text,
    pub filter: Option<Text>,
    pub by: Option<Text>,
    pub title: Option<String>,
    pub x_label: Option<String>,
    pub file: Option<Text>,
    pub bins: Option<Located<u64>>,
    pub range: Option<Located<Bounds>>,
    pub style: Style,
}

impl View {
    pub fn of(of: Text) -> Self {
        Self {
            of,
            filter: None,
            by: None,
            title: None,
            x_label: None,
            file: None,
            bins: None,
            range: None,
            style: Style::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub log: bool,
    pub cumulative: bool,
    /// `None` overlays a few groups and gives many a panel each.
    pub layout: Option<Layout>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    Overlay,
    Panels,
}
