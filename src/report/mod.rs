//! What a study found, and the forms in which it is shown: JSON, text, charts, a page and files.

mod caption;
mod card;
mod chart;
mod comparison;
mod digits;
mod document;
mod drafts;
mod explained;
mod files;
mod grid;
mod html;
mod ledger;
mod long_table;
mod markup;
mod names;
mod observed;
mod pivot;
mod reading;
mod seal;
mod sheets;
mod table;
pub mod terminal;
mod tuning;
mod words;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

pub use comparison::{Change, Comparison, Status};
pub use digits::Unit;
pub use drafts::{Draft, abandon_drafts};
pub use explained::{Explained, Member};
pub use files::{Folder, write_whole};
pub use grid::{Dimension, SweptKey, combination, coordinates, led_by};
pub use ledger::Ledger;
pub use markup::Markup;
pub use names::is_safe_file_stem;
pub use observed::{Clearest, Fit, FitRow, Impossible, Observed, Overall};
pub use seal::is_sealed;
pub use tuning::{Effect, Lever, Sensitivity, Trial, Tuned};
pub use words::settings;

use crate::block::Type;
use crate::bounds::Bounds;
use crate::expr::Statistic;
use crate::games::Provenance;
use crate::rational::Rational;
use crate::scenario::{Filing, Remarks, Stated, Style, Verdict};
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
    #[serde(flatten)]
    pub filing: Filing,
    pub model: &'static str,
    pub seed: u64,
    pub samples: u64,
    pub failed: u64,
    pub capped: u64,
    pub confidence: f64,
    #[serde(flatten)]
    pub provenance: Provenance,
    /// The scenario's own loop and columns, as they were written.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub repeat: IndexMap<String, String>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub columns: IndexMap<String, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<Variant>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sweep: Vec<SweptKey>,
    pub results: Vec<Finding>,
    pub distributions: Vec<Distribution>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub plots: Vec<Plot>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub comparisons: Vec<Comparison>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sensitivity: Option<Sensitivity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tuned: Option<Tuned>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explained: Option<Explained>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed: Option<Observed>,
    pub warnings: Vec<String>,
    /// Those among them that are about one claim's own run, each with its question.
    #[serde(skip)]
    pub claims_warnings: Vec<(usize, String)>,
    /// The files that were written. The next run may replace these and no others.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    #[serde(skip)]
    pub samples_are: &'static str,
    #[serde(skip)]
    pub rerun: Rerun,
    #[serde(skip)]
    pub base_name: String,
    /// The sweep's keys, then the variant.
    #[serde(skip)]
    pub dimensions: Vec<Dimension>,
    /// The fewest that any point of the sweep had.
    #[serde(skip)]
    pub samples_at_points: u64,
}

/// Commands for a reader. Both are empty if the scenario was not run from the command line.
#[derive(Clone, Debug, Default)]
pub struct Rerun {
    pub command: String,
    /// Up to the choice of a sample.
    pub explain: String,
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
        self.by_question()
            .into_iter()
            .filter_map(|finding| Some((finding, finding.claim.as_ref()?)))
    }

    pub fn measures(&self) -> impl Iterator<Item = &Finding> {
        self.by_question().into_iter().filter(|finding| finding.claim.is_none())
    }

    /// Each question's results together: the scenario's own, then its variants'.
    fn by_question(&self) -> Vec<&Finding> {
        let mut results: Vec<&Finding> = self.results.iter().collect();
        results.sort_by_key(|finding| (finding.question, finding.place));
        results
    }

    /// For a study whose variants were only its own means to an answer.
    pub fn without_cases(self) -> Self {
        Self {
            variants: Vec::new(),
            dimensions: vec![Dimension::of_variants(vec![self.base_name.clone()])],
            ..self
        }
    }
}

/// A measure that is shown for every case. Its figures are among the results.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Plot {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub measure: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    /// The name of its files, without an extension.
    pub file: String,
    #[serde(skip)]
    pub question: usize,
    /// The dimension that it is drawn against.
    #[serde(skip)]
    pub leader: usize,
    #[serde(skip)]
    pub x_label: Option<String>,
    #[serde(skip)]
    pub range: Option<Bounds>,
    /// `None` for a table.
    #[serde(skip)]
    pub chart: Option<Style>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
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
    /// From the base.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Estimate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub odds: Option<Odds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim: Option<Judgement>,
    /// For a claim that had a run of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjusted: Option<Provenance>,
    /// Whether its guarantee takes the values to keep to what a cap allows, which no sample reached.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub rests_on_cap: bool,
    #[serde(skip)]
    pub base: Option<Estimate>,
    #[serde(skip)]
    pub question: usize,
    /// Its position in the dimensions.
    #[serde(skip)]
    pub place: usize,
    #[serde(skip)]
    pub statistic: Statistic,
    #[serde(skip)]
    pub label: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Judgement {
    pub says: String,
    pub is: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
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
    pub is_by_number: bool,
    /// Whether its groups are variants and points of the sweep.
    #[serde(skip)]
    pub is_by_case: bool,
    /// How its groups are laid out.
    #[serde(skip)]
    pub dimensions: Vec<Dimension>,
    /// `None` for a table.
    #[serde(skip)]
    pub chart: Option<Style>,
    #[serde(skip)]
    pub range: Option<Bounds>,
    #[serde(skip)]
    pub ty: Type,
    #[serde(skip)]
    pub common_decimals: i32,
    #[serde(skip)]
    pub samples_are: &'static str,
    /// The word for a value that has no row.
    #[serde(skip)]
    pub absent: &'static str,
}

impl Distribution {
    pub fn is_grouped(&self) -> bool {
        self.groups.iter().any(|group| group.name.is_some())
    }

    /// Whether its groups are also shown side by side. A chart of a column's groups does that itself.
    pub fn has_pivot(&self) -> bool {
        self.is_grouped() && (self.chart.is_none() || self.is_swept())
    }

    pub fn group_at(&self, place: usize) -> Option<&Series> {
        Some(&self.groups[self.groups.binary_search_by_key(&place, |group| group.place).ok()?])
    }

    pub fn is_exact(&self) -> bool {
        self.absent != "not seen"
    }

    pub fn is_swept(&self) -> bool {
        self.groups.iter().any(|group| group.at.is_some())
    }
}

/// The distribution within one group.
#[derive(Clone, Debug, Serialize)]
pub struct Series {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<IndexMap<String, Value>>,
    pub samples: u64,
    #[serde(flatten)]
    pub summary: Option<Summary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub percentiles: Option<Percentiles>,
    pub outside_range: u64,
    #[serde(skip)]
    pub outside_share: f64,
    /// The share that was stopped at a limit before its value was known, and is in no row.
    #[serde(skip_serializing_if = "is_zero")]
    pub stopped_share: f64,
    /// The values that were seen: numbers in order, anything else with the most common first.
    pub rows: Vec<Entry>,
    /// Its position in the dimensions.
    #[serde(skip)]
    pub place: usize,
    #[serde(skip)]
    pub ty: Type,
}

fn is_zero(share: &f64) -> bool {
    *share == 0.0
}

/// Of the samples themselves.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Percentiles {
    pub p5: f64,
    pub p25: f64,
    pub p50: f64,
    pub p75: f64,
    pub p95: f64,
}

/// Of the samples themselves, with `None` for what those that were stopped could overturn. For intervals there are measures.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Summary {
    pub mean: Option<f64>,
    pub sd: Option<f64>,
    pub min: f64,
    pub median: Option<f64>,
    pub max: f64,
    #[serde(skip)]
    pub rests_on_ending: bool,
    /// The first samples with those values. Where a column splits them, only the most extreme group has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_sample: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_sample: Option<u64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    /// A name, a number, or the start of a bin.
    pub value: Value,
    /// The end of a bin: included for whole numbers, and not for real ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Value>,
    /// `None` if it was enumerated.
    pub count: Option<u64>,
    pub share: f64,
    /// Whether what was stopped could add enough to the share to show.
    #[serde(skip)]
    pub is_least: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fraction: Option<Rational>,
    #[serde(flatten)]
    pub interval: Bounds,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cumulative: Option<f64>,
}
