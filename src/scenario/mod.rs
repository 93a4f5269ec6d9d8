//! A scenario: what to sample and what to ask about it, as the user wrote it.
//!
//! Reading checks the file's shape. Names and expressions are checked later, against the model.

mod as_model;
mod claim;
pub mod data;
pub mod description;
mod fields;
mod functions;
pub mod keys;
mod layers;
mod questions;
mod read;
mod rule_set;
mod script;
mod setup;
mod sweep;
mod table;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use strum::{VariantArray, VariantNames};

pub use as_model::{ModelFile, Shipped, is_model_file};
pub use claim::{Claim, ClaimKind, Filing, Impact, Remarks, Unchecked};
pub use layers::Layers;
#[cfg(feature = "workbench")]
pub use read::MOST_MEGABYTES;
#[cfg(feature = "cli")]
pub use read::parse_seed;
pub use read::{MOST_SAMPLES, parse_count};
pub use rule_set::RuleSet;
pub use script::{CUSTOM_MODEL, Script, has_word, is_name};
pub use setup::{Fingerprint, MOST_MEMBERS, Setting, Setup, parse_group};
pub use sweep::{MOST_CASES, Swept, parse_range, too_many_cases};
pub use table::{Sides, TableClaim, WantedTable, Whole};

use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::names::{Names, loose};
use crate::base::source::{Located, Text};

/// What to sample, and what to ask about the samples.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(crate) path: Option<PathBuf>,
    pub(crate) title: String,
    pub(crate) filing: Filing,
    pub(crate) model: Text,
    /// `None` samples until the claims are decided.
    pub(crate) samples: Option<u64>,
    /// Whether its results are only shown until the real ones are there.
    pub(crate) is_rough: bool,
    pub(crate) seed: u64,
    pub(crate) confidence: f64,
    /// A limit on rerolls, within which each chance is also given.
    pub(crate) tries: Option<u64>,
    pub(crate) setup: Setup,
    /// The part of `setup` that the command line gave, which wins over a sweep.
    pub(crate) pinned: Setup,
    /// What charts call the scenario itself, beside its variants.
    pub(crate) base_name: String,
    pub(crate) variants: Vec<Variant>,
    pub(crate) sweep: Vec<Swept>,
    /// Derived columns: each name with its expression.
    pub(crate) columns: Vec<(Text, Text)>,
    /// Its own `[data]` and `[describe]`. The script has them with those of its model.
    pub(crate) data: Vec<Arc<data::DataTable>>,
    pub(crate) description: description::Description,
    /// Measures and claims, in the order of the file.
    pub(crate) questions: Vec<Question>,
    pub(crate) table_claims: Vec<Arc<TableClaim>>,
    pub(crate) charts: Vec<View>,
    /// The tables of one distribution or measure, and those that have `rows`.
    pub(crate) tables: Vec<View>,
    pub(crate) wanted_tables: Vec<WantedTable>,
}

impl Scenario {
    /// The file that it was read from, if any.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// What its report is named after: its file without the extension, or else its model.
    pub fn name(&self) -> String {
        let stem = self.path().and_then(Path::file_stem);
        stem.map_or(self.model.value.clone(), |stem| stem.to_string_lossy().into_owned())
    }

    /// The game's folder, if it reads one in place of the built-in figures.
    pub fn game(&self) -> Option<&Path> {
        self.setup.game.as_deref()
    }

    /// A scenario that asks nothing yet.
    pub(crate) fn of_model(model: Text) -> Self {
        Self {
            path: None,
            title: model.value.clone(),
            filing: Filing::default(),
            model,
            samples: None,
            is_rough: false,
            seed: 1,
            confidence: 0.99,
            tries: None,
            setup: Setup::default(),
            pinned: Setup::default(),
            sweep: Vec::new(),
            base_name: "base".to_owned(),
            variants: Vec::new(),
            columns: Vec::new(),
            data: Vec::new(),
            description: description::Description::default(),
            questions: Vec::new(),
            charts: Vec::new(),
            tables: Vec::new(),
            table_claims: Vec::new(),
            wanted_tables: Vec::new(),
        }
    }

    /// The same samples, with no variants or sweep and nothing asked. It stays exact if it was.
    pub(crate) fn bare(&self) -> Self {
        Self {
            filing: Filing::default(),
            variants: Vec::new(),
            sweep: Vec::new(),
            ..self.asking(Vec::new())
        }
    }

    /// The same cases, with only these questions and nothing to show.
    pub(crate) fn asking(&self, questions: Vec<Question>) -> Self {
        Self {
            questions,
            table_claims: Vec::new(),
            charts: Vec::new(),
            tables: Vec::new(),
            wanted_tables: Vec::new(),
            ..self.clone()
        }
    }

    /// The same charts, tables and measures from so few samples, with no claim. A verdict on them
    /// would be a look that the chance of error was not shared with.
    pub(crate) fn rough(&self, samples: u64) -> Self {
        let measures = self.questions.iter().filter(|question| question.claim.is_none());
        Self {
            samples: Some(samples),
            is_rough: true,
            setup: Setup { exact: Some(false), ..self.setup.clone() },
            filing: Filing::default(),
            questions: measures.cloned().collect(),
            table_claims: Vec::new(),
            ..self.clone()
        }
    }

    /// Whether it asks for any chart or table.
    pub(crate) fn has_views(&self) -> bool {
        self.charts.len() + self.tables.len() + self.wanted_tables.len() > 0
    }

    /// Whether it holds a document's claims, and asks for nothing else to be shown.
    pub(crate) fn is_only_claims(&self) -> bool {
        self.filing.document.is_some() && !self.has_views()
    }

    /// Its plain claims, and then those about tables.
    pub(crate) fn claims(&self) -> impl Iterator<Item = &Claim> {
        let plain = self.questions.iter().filter_map(|question| question.claim.as_ref());
        plain.chain(self.table_claims.iter().map(|table| &table.claim))
    }

    /// The folders of its own mods, and of those that any variant adds.
    pub fn mods(&self) -> impl Iterator<Item = &Path> {
        let of_variants = self.variants.iter().flat_map(|variant| &variant.changes.mods);
        self.setup.mods.iter().chain(of_variants).map(PathBuf::as_path)
    }

    /// The other files that it is made of: its model's, those of its data tables, and the tables
    /// that it checks.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let scripts = || self.setup.script.iter();
        let models = scripts().flat_map(|script| &script.models).map(|model| &model.path);
        let tables = scripts().flat_map(|script| &script.data).map(|table| &table.path);
        let checked = self.table_claims.iter().filter_map(|table| Some(&table.file.as_ref()?.0));
        models.chain(tables).flatten().chain(checked).map(PathBuf::as_path)
    }

    /// The samples of one variant, or of one claim's own run, with nothing asked. It is never exact,
    /// so it suits a study of single samples.
    pub(crate) fn narrowed(&self, variant: Option<&Text>, claim: Option<usize>) -> Result<Self> {
        let lacking = || {
            Error::new(format!(
                "claims are numbered from 1, and this scenario has {}",
                self.claims().count()
            ))
        };
        if let Some(table) = self.table_claims.iter().find(|own| Some(own.claim.number) == claim) {
            let error = Error::new(format!("claim {} is a table of many runs", table.claim.number));
            return Err(
                error.help("leave out --claim, and give one row's request with -r KEY=VALUE")
            );
        }
        let claim = claim
            .map(|number| self.claims().find(|claim| claim.number == number).ok_or_else(lacking))
            .transpose()?;
        let mut layers =
            Layers { claim: claim.map(|claim| &claim.adjustments), ..Layers::default() };
        if let Some(name) = variant.or(claim.and_then(|claim| claim.variant.as_ref())) {
            let mut names: Names = self
                .variants
                .iter()
                .map(|variant| &*variant.name)
                .chain([&self.base_name])
                .collect();
            names.alias(self.variants.len(), "base");
            let variant = self.variants.get(names.find("variant", name)?);
            layers.variant = variant.map(|variant| &variant.changes);
        }
        let mut bare = Self { setup: self.setup.under(&layers.changes()), ..self.bare() };
        bare.setup.exact = None;
        Ok(bare)
    }

    /// The measure that was named, or else the scenario's only one.
    pub(crate) fn only_measure(&self, named: Option<&Text>) -> Result<Question> {
        let own: Vec<&Question> =
            self.questions.iter().filter(|question| question.claim.is_none()).collect();
        match (named, own.as_slice()) {
            (Some(text), _) => Ok(self.measure(text)),
            (None, [only]) => Ok((*only).clone()),
            (None, _) => {
                let example =
                    own.first().and_then(|first| first.name.as_deref()).unwrap_or("mean(COLUMN)");
                Err(Error::new("which measure is meant?")
                    .help(format!("name it, as in --measure \"{example}\"")))
            }
        }
    }

    /// The measure that `text` names, or else `text` itself.
    pub(crate) fn measure(&self, text: &Text) -> Question {
        let is_meant = |question: &&Question| {
            let name = question.name.as_deref().map(loose);
            question.claim.is_none()
                && (question.measure.value == text.value || name == Some(loose(text)))
        };
        let own = self.questions.iter().find(is_meant).cloned();
        own.unwrap_or_else(|| Question { name: None, measure: text.clone(), claim: None })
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

/// What to show, as a chart or a table.
#[derive(Clone, Debug)]
pub struct View {
    pub of: Text,
    /// Whether `of` is a measure, to be shown for each case, and not a distribution.
    pub is_measure: bool,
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
            is_measure: false,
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

    /// The same view, with each of its expressions rewritten.
    pub fn rewritten(self, rewrite: impl Fn(&str) -> String) -> Self {
        let each = |text: Text| text.with(rewrite(&text));
        Self { of: each(self.of), filter: self.filter.map(each), by: self.by.map(each), ..self }
    }
}

/// How a chart is drawn.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Style {
    pub log: bool,
    pub cumulative: bool,
    /// `None` takes the one that suits the number and kind of the groups.
    pub layout: Option<Layout>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, VariantArray, VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Layout {
    Overlay,
    Panels,
    /// The median and two ranges of percentiles, against the groups.
    Band,
    Heatmap,
    Line,
    Bars,
    /// Shares stacked to 100%: an area along numbers, and bars along names.
    Area,
}

impl Layout {
    /// Whether a distribution's groups make an axis.
    pub fn is_along_groups(self) -> bool {
        matches!(self, Self::Band | Self::Heatmap | Self::Line | Self::Area)
    }
}
