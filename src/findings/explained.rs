//! One sample, told decision by decision.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Explained {
    pub sample: u64,
    /// In a group, the first member, with the columns of the whole group.
    #[serde(flatten)]
    pub first: Member,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_members: Vec<Member>,
    /// What befell it, if it failed or was stopped at a limit.
    #[serde(rename = "mishap", skip_serializing_if = "Option::is_none")]
    pub failure_text: Option<String>,
}

/// What is known of why no sample meets a condition.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unmet {
    /// Whether the reasons show that no sample at all can meet it.
    pub is_impossible: bool,
    pub reasons: Vec<Absent>,
}

/// A name in a condition that its column never has.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Absent {
    pub column: String,
    pub name: String,
    /// Whole sentences.
    pub why: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    pub story: Vec<String>,
    /// As `sample` writes it. Empty for a sample that failed.
    pub row: IndexMap<String, Value>,
    /// The same in a reader's words: the label of each column, and those of its names.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub labelled: IndexMap<String, Value>,
}
