//! What a player saw, beside what the model expects.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::bounds::Bounds;
use crate::stats::fit::Conclusion;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Observed {
    pub file: String,
    #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
    pub filter: Option<String>,
    pub observations: u64,
    pub verdict: Conclusion,
    /// How many the model cannot produce, and the first of them.
    pub impossible_count: u64,
    pub impossible: Vec<Impossible>,
    /// How many of the rest cannot be judged or are not a fair sample, and those by their cause.
    #[serde(default)]
    pub set_apart_count: u64,
    #[serde(default)]
    pub set_apart: Vec<SetApart>,
    pub columns: Vec<Fit>,
    /// The pawns of a save, as they were read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pawns: Vec<IndexMap<String, Value>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Impossible {
    pub which: String,
    pub reasons: Vec<String>,
}

/// The observations that one cause keeps out of the tests of fit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SetApart {
    pub kind: String,
    pub reason: String,
    /// The columns, or families of them, whose tests they are kept out of. `None` for all.
    pub only_from: Option<Vec<String>>,
    pub count: u64,
    /// The first of them.
    pub which: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fit {
    pub column: String,
    pub label: String,
    pub observations: u64,
    pub fits: bool,
    /// The shares that would pass for an even chance.
    #[serde(rename = "blur")]
    pub detectable_range: Bounds,
    /// The values, or runs of values, that are off: the furthest first.
    pub off: Vec<FitRow>,
    /// `None` if it has too few values for that to add anything.
    pub overall: Option<Overall>,
    pub rows: Vec<FitRow>,
    /// The name of its files, without an extension.
    pub file: String,
}

/// The test of all of a column's values together.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Overall {
    pub is_off: bool,
    /// An upper bound, for this column by itself.
    pub p_value: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clearest: Option<Clearest>,
}

/// How the observations were counted when a misfit showed the most.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Clearest {
    AsShown,
    InFinerBins,
    InSizes,
    ByRequest,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FitRow {
    pub value: String,
    /// Its position from the least values to the greatest, if the column holds numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<usize>,
    pub count: u64,
    pub share: f64,
    #[serde(flatten)]
    pub interval: Bounds,
    pub expected: f64,
    /// The expected share if all that a cap stopped had ended here. `expected` is then its least.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_at_most: Option<f64>,
    pub is_off: bool,
}

impl FitRow {
    /// `None` unless a cap leaves the expected share in doubt.
    pub fn expected_range(&self) -> Option<Bounds> {
        self.expected_at_most.map(|most| Bounds::new(self.expected, most))
    }
}

impl Fit {
    /// The detectable range of the column that could tell the most.
    pub fn narrowest_range(columns: &[Self]) -> Bounds {
        let ranges = columns.iter().map(|fit| fit.detectable_range);
        ranges.min_by(|a, b| a.width().total_cmp(&b.width())).unwrap_or(Bounds::UNIT)
    }
}
