//! The value that `tune` found, and how near it comes to the target.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Answer, Estimate};
use crate::base::verdict::Verdict;
use crate::model::Edit;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tuned {
    pub path: String,
    /// If the target is out of reach, the value that comes nearest.
    pub value: Value,
    pub range: [Value; 2],
    /// The measure at `value`.
    #[serde(rename = "result")]
    pub answer: Answer,
    pub target: String,
    pub band: String,
    pub is_reached: bool,
    /// The verdict on the claim that the measure is at the target, from samples that the search did not see.
    pub verdict: Verdict,
    /// Whether the search came to the target or crossed it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_in_reach: bool,
    /// About how many samples would decide an inconclusive verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub samples_needed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Trial>,
    /// For a whole number or a jump, the values on both sides of the target.
    pub neighbours: Vec<Trial>,
    pub edit: Edit,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
    /// Why there is no patch, if it would not work in the file where it was to be written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub patch_refusal: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trial {
    pub value: Value,
    #[serde(flatten)]
    pub estimate: Estimate,
}
