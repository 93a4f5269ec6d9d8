//! A statement to judge, and what a ledger says about it.

use serde::{Deserialize, Serialize};
use strum::{VariantArray, VariantNames};

use super::Setup;
use crate::base::source::Text;
use crate::base::verdict::Verdict;

#[derive(Clone, Debug)]
pub struct Claim {
    /// Its place among the scenario's claims, from 1.
    pub number: usize,
    pub says: String,
    pub remarks: Remarks,
    pub is: Text,
    pub within: Option<Text>,
    pub expect: Verdict,
    /// What this claim's own run changes.
    pub adjustments: Setup,
    /// The variant that it is about, if it is not about the scenario itself.
    pub variant: Option<Text>,
    /// Whether `is` gives that variant's difference from the base.
    pub is_of_difference: bool,
    /// Whether it is judged at each point of the sweep.
    pub at_every_point: bool,
}

impl Claim {
    pub fn new(measure: &Text, is: Text) -> Self {
        Self {
            number: 1,
            says: format!("{} is {}", measure.value, is.value),
            remarks: Remarks::default(),
            is,
            within: None,
            expect: Verdict::Supported,
            adjustments: Setup::default(),
            variant: None,
            is_of_difference: false,
            at_every_point: false,
        }
    }
}

/// What the writer of a claim adds to it. None of it bears on the verdict.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Remarks {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<ClaimKind>,
    /// What the verdict rests on that is not certain.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub highlight: bool,
    /// What is true instead, in words, with `{}` for the measured value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub correction: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub impact: Option<Impact>,
}

/// How far an error would mislead a player. A ledger lists the highest first.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    VariantArray,
    VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Impact {
    High,
    #[default]
    Medium,
    Low,
}

/// What a verdict says about the statement's author.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClaimKind {
    ContradictsGame,
    ContradictsItself,
    OlderVersion,
    Plan,
    Reading,
    Omission,
    RestatesInput,
}

impl ClaimKind {
    pub const WORDS: [(&str, Self); 7] = [
        ("contradicts_game", Self::ContradictsGame),
        ("contradicts_itself", Self::ContradictsItself),
        ("older_version", Self::OlderVersion),
        ("plan", Self::Plan),
        ("reading", Self::Reading),
        ("omission", Self::Omission),
        ("restates_input", Self::RestatesInput),
    ];

    pub fn phrase(self) -> &'static str {
        match self {
            Self::ContradictsGame => "contradicts the game",
            Self::ContradictsItself => "contradicts itself",
            Self::OlderVersion => "may be about another version",
            Self::Plan => "is a plan that changed",
            Self::Reading => "depends on how it is read",
            Self::Omission => "is left unsaid",
            Self::RestatesInput => "restates a figure in the model",
        }
    }
}

/// A statement that no model can judge.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unchecked {
    pub says: String,
    pub why: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

/// A scenario's place in a ledger.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Filing {
    /// The write-up that its claims come from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub document: Option<String>,
    /// One that holds for all its claims.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unchecked: Vec<Unchecked>,
}
