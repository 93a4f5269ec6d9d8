//! What a measure came to, and what a claim about it was judged to be.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{CellName, Estimate};
use crate::base::verdict::Verdict;
use crate::expr::Quantity;
use crate::model::Provenance;
use crate::scenario::Remarks;
use crate::stats::{ClaimedRange, Odds};

/// One measure or claim in one case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub variant: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub measure: String,
    /// Its point of the sweep.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<IndexMap<String, Value>>,
    #[serde(flatten)]
    pub estimate: Estimate,
    #[serde(rename = "samples")]
    pub drawn: u64,
    /// Why there is no result, if the case lacks what is asked about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blank: Option<String>,
    /// The variant less the base.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Estimate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub odds: Option<Odds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim: Option<Judgement>,
    /// What the run rests on, for a claim that had one of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjusted: Option<Provenance>,
    /// Whether its guarantee takes the values to keep to what a cap allows, which no sample reached.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rests_on_cap: bool,
    /// The same measure in the base, if there is a `difference`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<Estimate>,
    /// Answers to the same measure or claim share this number.
    pub question: usize,
    /// Its position in the dimensions.
    pub place: usize,
    #[serde(rename = "statistic")]
    pub quantity: Quantity,
    /// The label of the column, if the measure is of just one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judgement {
    pub says: String,
    pub is: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_of_difference: bool,
    pub band: String,
    pub verdict: Verdict,
    pub expect: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub samples_needed: Option<u64>,
    /// A sample that refutes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<u64>,
    /// Its place among the scenario's claims, from 1.
    pub number: usize,
    #[serde(flatten)]
    pub remarks: Remarks,
    /// The name of its chart, without an extension.
    pub file: String,
    /// What `is` was read as.
    pub range: ClaimedRange,
    /// The one value that `is` names, or the middle of its range. A limit has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<f64>,
    /// For a claim about a whole sweep, how it fared at each point. Only the result at the point that
    /// decides it has these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<PointVerdict>,
    /// Its place in a published table, if it is one of its cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<CellName>,
    /// What the corrected table has in that cell, if it was changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub corrected: Option<String>,
}

/// A claim at one point of the sweep.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PointVerdict {
    pub at: IndexMap<String, Value>,
    /// Its position in the dimensions.
    pub place: usize,
    /// What was measured there. For a claim on a difference, that is the difference.
    #[serde(flatten)]
    pub estimate: Estimate,
    pub range: ClaimedRange,
    /// The one value that is claimed there. A limit has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<f64>,
    pub verdict: Verdict,
}

impl Answer {
    pub fn title(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.measure)
    }

    /// Whether it is the verdict on a cell of a published table.
    pub fn is_cell(&self) -> bool {
        self.claim.as_ref().is_some_and(|claim| claim.cell.is_some())
    }

    pub fn is_of_base(&self) -> bool {
        self.variant == super::BASE
    }
}

impl Judgement {
    pub fn is_as_expected(&self) -> bool {
        self.verdict == self.expect
    }
}
