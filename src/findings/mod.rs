//! What a study found, as plain data. It is enough to draw every form of a report again.
//!
//! The names of the fields are those of the JSON, to which format 1 may only add.

mod answer;
mod audit;
mod comparison;
mod consistency;
pub mod digits;
mod distribution;
mod estimate;
pub mod even;
mod explained;
pub mod grid;
mod measured;
pub mod names;
mod observed;
mod reference;
mod sensitivity;
pub mod settings;
mod table;
mod tuned;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize, Serializer};

pub use answer::{Answer, Judgement, PointVerdict};
pub use audit::{Audit, ListedProblem, Moved};
pub use comparison::{Change, Comparison, Status, Touch, Touches};
pub use distribution::{Counting, Distribution, Entry, Percentiles, Series, Summary, ValueType};
pub use estimate::{Estimate, Exact};
pub use explained::{Absent, Explained, Member, Unmet};
pub use measured::{Measured, Plot, Statement, SweptKey, Variant};
pub use observed::{Clearest, Fit, FitRow, Impossible, Observed, Overall, SetApart};
pub use reference::{
    ColumnInfo, Detail, ModelInfo, Named, Reference, RequestKey, ValueForm, Variation,
};
pub use sensitivity::{Effect, ParameterEffect, Sensitivity};
pub use table::{CellName, CheckedTable, Heading, MadeColumn, MadeRow, MadeTable};
pub use tuned::{Trial, Tuned};

use crate::base::warning::{Warning, WarningKind};
use crate::model::Provenance;
use crate::model::problem::Severity;
use crate::scenario::Filing;
use crate::stats::fit::Conclusion;

/// The version of the JSON's shape. Fields may be added without changing it.
pub const FORMAT: u32 = 1;

/// What the JSON calls the scenario itself, whatever its `base_name`. No variant may have this name.
pub const BASE: &str = "base";

/// All that a study of one scenario found.
#[derive(Clone, Debug, Deserialize)]
pub struct Findings {
    #[serde(flatten)]
    pub basis: Basis,
    #[serde(flatten)]
    pub found: Found,
    #[serde(default, rename = "diagnostics")]
    pub warnings: Vec<Warning>,
}

/// What was run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Basis {
    pub title: String,
    #[serde(flatten)]
    pub filing: Filing,
    pub model: String,
    /// Whether nothing was drawn but what the measures and the request write.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_no_model: bool,
    pub seed: u64,
    pub samples: u64,
    /// What the samples are called, such as "huts".
    pub samples_are: String,
    pub failed: u64,
    pub capped: u64,
    pub confidence: f64,
    #[serde(flatten)]
    pub provenance: Provenance,
    /// The scenario's own loop, as it was written.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub repeat: IndexMap<String, String>,
    /// The scenario's functions, line by line.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub functions: IndexMap<String, String>,
    /// Where each of the scenario's data tables comes from, and the rows that stand in it.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub data_tables: IndexMap<String, String>,
    /// The scenario's own columns, as they were written.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub columns: IndexMap<String, String>,
}

/// The result of each kind of study.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "study", rename_all = "snake_case")]
pub enum Found {
    Run(Measured),
    Check(Measured),
    Ask(Measured),
    Compare(Measured),
    Sensitivity {
        sensitivity: Box<Sensitivity>,
    },
    Tune {
        tuned: Box<Tuned>,
    },
    Explain {
        /// `None` if no sample meets the condition.
        #[serde(skip_serializing_if = "Option::is_none")]
        explained: Option<Explained>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        unmet: Option<Unmet>,
    },
    Observed {
        observed: Observed,
    },
    Audit {
        /// In the JSON it stands beside the list of scenarios.
        #[serde(skip)]
        audit: Box<Audit>,
    },
    /// The samples themselves went to a file.
    Sample,
}

impl Findings {
    /// `None` for a study that does not measure the scenario as it is written.
    pub fn measured(&self) -> Option<&Measured> {
        match &self.found {
            Found::Run(measured)
            | Found::Check(measured)
            | Found::Ask(measured)
            | Found::Compare(measured) => Some(measured),
            _ => None,
        }
    }

    /// Every measure and claim that was answered.
    pub fn answers(&self) -> &[Answer] {
        match &self.found {
            Found::Sensitivity { sensitivity } => std::slice::from_ref(&sensitivity.answer),
            Found::Tune { tuned } => std::slice::from_ref(&tuned.answer),
            _ => self.measured().map_or(&[], |measured| &measured.answers),
        }
    }

    pub fn audit(&self) -> Option<&Audit> {
        match &self.found {
            Found::Audit { audit } => Some(audit),
            _ => None,
        }
    }

    pub fn variants(&self) -> &[Variant] {
        self.measured().map_or(&[], |measured| &measured.variants)
    }

    pub fn sweep(&self) -> &[SweptKey] {
        self.measured().map_or(&[], |measured| &measured.sweep)
    }

    pub fn claims(&self) -> impl Iterator<Item = (&Answer, &Judgement)> {
        self.measured().into_iter().flat_map(Measured::claims)
    }

    pub fn statements(&self) -> Vec<Statement<'_>> {
        self.measured().map(Measured::statements).unwrap_or_default()
    }

    /// The samples behind the scenario as it is written, or behind each point of its sweep.
    pub fn samples(&self, is_swept: bool) -> u64 {
        let swept = self.measured().filter(|_| is_swept);
        swept.map_or(self.basis.samples, |measured| measured.samples_at_points)
    }

    pub fn has_mod_problems(&self) -> bool {
        let variants = self.variants().iter().map(|variant| &variant.provenance);
        let own_runs = self.answers().iter().filter_map(|answer| answer.adjusted.as_ref());
        let mut data =
            variants.chain(own_runs).chain([&self.basis.provenance]).map(|own| &own.data);
        let fails_later = self.warnings.iter().any(|own| own.kind == WarningKind::Generation);
        data.any(|own| {
            (fails_later && !own.mods.is_empty())
                || own.problem_details.iter().any(|problem| problem.severity != Severity::Note)
        })
    }

    /// Whether the study got what it was after: the expected verdicts, a target, a sample or a fit.
    pub fn is_success(&self) -> bool {
        match &self.found {
            Found::Check(measured) => {
                self.claims().all(|(_, claim)| claim.is_as_expected())
                    && !(measured.is_strict && self.has_mod_problems())
            }
            Found::Audit { audit } => audit.passes(),
            Found::Tune { tuned } => tuned.is_reached && tuned.patch_refusal.is_none(),
            Found::Explain { explained, .. } => explained.is_some(),
            Found::Observed { observed } => observed.verdict != Conclusion::DoesNotFit,
            Found::Run(_)
            | Found::Ask(_)
            | Found::Compare(_)
            | Found::Sensitivity { .. }
            | Found::Sample => true,
        }
    }
}

/// Adds what format 1 promises of every study: `results`, `distributions`, and `warnings` as sentences.
impl Serialize for Findings {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            basis: &'a Basis,
            #[serde(flatten)]
            found: &'a Found,
            #[serde(flatten)]
            lists: Option<Lists<'a>>,
            warnings: Vec<&'a String>,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            diagnostics: &'a [Warning],
        }

        #[derive(Serialize)]
        struct Lists<'a> {
            results: &'a [Answer],
            distributions: [Distribution; 0],
        }

        let lists = Lists { results: self.answers(), distributions: [] };
        let json = Json {
            basis: &self.basis,
            found: &self.found,
            lists: self.measured().is_none().then_some(lists),
            warnings: self.warnings.iter().map(|warning| &warning.text).unique().collect(),
            diagnostics: &self.warnings,
        };
        json.serialize(out)
    }
}
