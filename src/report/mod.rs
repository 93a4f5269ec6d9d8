//! What a study found, and the forms in which it is shown: JSON, text, charts, a page and files.

mod chart;
mod digits;
mod files;
mod html;
mod names;
pub mod terminal;
mod words;

use serde::Serialize;
use serde_json::Value;

pub use files::{Folder, write_whole};
pub use names::is_safe_file_stem;

use crate::block::Type;
use crate::bounds::Bounds;
use crate::expr::Statistic;
use crate::games::Provenance;
use crate::scenario::{Stated, Style, Verdict};
use crate::stats::{Estimate, Odds};

/// The version of the JSON's shape. Fields may be added without changing it.
pub const FORMAT: u32 = 1;

/// The findings of one or more scenarios.
#[derive(Debug, Serialize)]
pub struct Report {
    format: u32,
    pub(crate) scenarios: Vec<Findings>,
}

impl Report {
    pub(crate) fn new(scenarios: Vec<Findings>) -> Self {
        Self { format: FORMAT, scenarios }
    }

    /// The JSON that `--json` prints and `report.json` holds.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a report has names for keys") + "\n"
    }

    /// Whether every claim got the verdict that its `expect` names.
    pub fn is_as_expected(&self) -> bool {
        self.scenarios
            .iter()
            .flat_map(Findings::claims)
            .all(|(_, claim)| claim.verdict == claim.expect)
    }
}

/// All that one scenario found.
#[derive(Clone, Debug, Serialize)]
pub struct Findings {
    pub title: String,
    pub model: &'static str,
    pub seed: u64,
    pub samples: u64,
    pub failed: u64,
    pub capped: u64,
    pub confidence: f64,
    #[serde(flatten)]
    pub provenance: Provenance,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<Variant>,
    pub results: Vec<Finding>,
    pub distributions: Vec<Distribution>,
    pub warnings: Vec<String>,
    /// The files that were written. The next run may replace these and no others.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    #[serde(skip)]
    pub samples_are: &'static str,
    #[serde(skip)]
    pub base_name: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Variant {
    pub name: String,
    pub failed: u64,
    pub capped: u64,
    #[serde(flatten)]
    pub provenance: Provenance,
}

impl Findings {
    pub fn claims(&self) -> impl Iterator<Item = (&Finding, &Judgement)> {
        self.results.iter().filter_map(|finding| Some((finding, finding.claim.as_ref()?)))
    }

    /// Each measure's results together: the scenario's own, then its variants'.
    pub fn measures(&self) -> impl Iterator<Item = &Finding> {
        let all: Vec<&Finding> =
            self.results.iter().filter(|finding| finding.claim.is_none()).collect();
        let runs = self.variants.len() + 1;
        (0..all.len()).map(move |index| all[index % runs * (all.len() / runs) + index / runs])
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub variant: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub measure: String,
    #[serde(flatten)]
    pub estimate: Estimate,
    #[serde(rename = "samples")]
    pub drawn: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub odds: Option<Odds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim: Option<Judgement>,
    /// For a claim that had a run of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjusted: Option<Provenance>,
    #[serde(skip)]
    pub statistic: Statistic,
    /// Whether samples that were stopped at a limit could have made it anything.
    #[serde(skip)]
    pub is_cut_short: bool,
    #[serde(skip)]
    pub label: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Judgement {
    pub says: String,
    pub is: String,
    pub band: String,
    pub verdict: Verdict,
    pub expect: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub samples_needed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The name of its chart, without an extension.
    pub file: String,
    #[serde(skip)]
    pub stated: Stated,
}

#[derive(Clone, Debug, Serialize)]
pub struct Distribution {
    pub title: String,
    pub of: String,
    #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
    pub filter: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    #[serde(rename = "type")]
    pub kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bin_width: Option<f64>,
    /// The name of its files, without an extension.
    pub file: String,
    /// Those that have any samples.
    pub groups: Vec<Series>,
    #[serde(skip)]
    pub label: String,
    #[serde(skip)]
    pub by_label: Option<String>,
    #[serde(skip)]
    pub is_by_number: bool,
    /// `None` for a table.
    #[serde(skip)]
    pub chart: Option<Style>,
    #[serde(skip)]
    pub range: Option<Bounds>,
    #[serde(skip)]
    pub ty: Type,
    #[serde(skip)]
    pub common_decimals: i32,
}

impl Distribution {
    pub fn is_grouped(&self) -> bool {
        self.groups.iter().any(|group| group.name.is_some())
    }
}

/// The distribution within one group.
#[derive(Clone, Debug, Serialize)]
pub struct Series {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub samples: u64,
    #[serde(flatten)]
    pub summary: Option<Summary>,
    pub outside_range: u64,
    /// The values that were seen: numbers in order, anything else with the most common first.
    pub rows: Vec<Entry>,
}

/// Of the samples themselves. For intervals there are measures.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Summary {
    pub mean: f64,
    pub sd: Option<f64>,
    pub min: f64,
    pub median: Option<f64>,
    pub max: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    /// A name, a number, or the start of a bin.
    pub value: Value,
    /// The end of a bin: included for whole numbers, and not for real ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Value>,
    pub count: u64,
    pub share: f64,
    #[serde(flatten)]
    pub interval: Bounds,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cumulative: Option<f64>,
}
