//! What a model declares, and how a setup becomes something that can be sampled.

use std::sync::Arc;

use indexmap::IndexSet;

use super::cache::Loaded;
use super::edit::Sources;
use super::overrides::Overrides;
use super::request::Request;
use super::{
    Assumed, Assumptions, Catalogue, Choices, Data, Edit, Figure, GameLoader, Key, Model,
    Provenance, Varying,
};
use crate::base::block::Columns;
use crate::base::error::{Error, Result};
use crate::base::names::Names;
use crate::base::source::Text;
use crate::base::warning::{Warning, WarningKind};
use crate::scenario::{RuleSet, Setting, Setup, View};

/// Everything that is known of a model before it has a request.
pub struct Definition {
    pub name: &'static str,
    pub about: &'static str,
    /// What its samples are called, such as "huts".
    pub samples_are: &'static str,
    /// The most samples that are drawn unasked.
    pub budget: u64,
    pub rule_sets: &'static [RuleSet],
    pub request: &'static [Key],
    /// Measures and a claim for a starter scenario, as TOML.
    pub example: &'static str,
    /// The figures in the game's files: each kind of record, with its fields.
    pub records: fn() -> Vec<(String, Vec<String>)>,
    pub build: fn(&mut Inputs) -> Result<Built>,
}

impl Definition {
    /// Whether the scenario writes the model, and declares its request.
    pub fn is_custom(&self) -> bool {
        self.request.is_empty()
    }

    pub fn request_keys(&self, setup: &Setup) -> Names {
        self.request.iter().map(|key| key.name.to_owned()).chain(self.own_keys(setup)).collect()
    }

    /// With no file, the command line declares them.
    pub(super) fn own_keys(&self, setup: &Setup) -> Vec<String> {
        let declared = setup.script.as_ref().map_or(&setup.request, |script| &script.parameters);
        let keys: IndexSet<String> =
            declared.iter().map(|setting| setting.key.value.clone()).collect();
        keys.into_iter().filter(|_| self.is_custom()).collect()
    }

    pub fn prepare(&self, setup: &Setup, loader: &GameLoader) -> Result<Prepared> {
        let mut inputs = self.inputs(setup, loader)?;
        let built = (self.build)(&mut inputs).map_err(|error| error.after(&inputs.warnings.0))?;
        let Inputs { request, overrides, data, mut assumptions, warnings, .. } = inputs;
        if let Some(drawn) = request.assumptions() {
            assumptions.lead_with(Assumed::Drawn, drawn);
        }
        let request = request.resolved()?;
        let fingerprint = format!(
            "{:?}",
            (setup.rules(), &setup.game, &setup.mods, &request, overrides.changed, setup.group)
        );
        let provenance = Provenance {
            rules: setup.rules(),
            group: setup.group,
            exact: setup.is_exact(),
            request,
            set: overrides.applied,
            data,
            assumptions,
            varying: Varying::default(),
            at_points: None,
        };
        Ok(Prepared { built, provenance, warnings: warnings.0, fingerprint })
    }

    /// The figures under a setup, even if its request is not complete.
    pub fn inventory(&self, setup: &Setup, loader: &GameLoader) -> Result<Inventory> {
        let mut inputs = self.inputs(setup, loader)?;
        inputs.overrides.keeps_catalogue = true;
        let failure = (self.build)(&mut inputs).err();
        match inputs.overrides.catalogue {
            Some(catalogue) => Ok(Inventory { catalogue, sources: inputs.sources }),
            None => Err(failure.expect("every model applies `[set]`").after(&inputs.warnings.0)),
        }
    }

    /// What a request key can be. `probe` sets that key, so that the model has to read it.
    pub fn choices(&self, setup: &Setup, probe: Setting, loader: &GameLoader) -> Result<Choices> {
        let (key, place) = (probe.key.clone(), probe.value.place.clone());
        let setup = setup.under(&Setup { request: vec![probe], ..Setup::default() });
        let mut inputs = self.inputs(&setup, loader)?;
        match ((self.build)(&mut inputs), inputs.request.choices(&key)?) {
            (Err(error), Choices::Unknown) if error.place() != Some(&place) => Err(error),
            (_, choices) => Ok(choices),
        }
    }

    pub fn inputs<'a>(&self, setup: &'a Setup, loader: &'a GameLoader) -> Result<Inputs<'a>> {
        if !self.rule_sets.contains(&setup.rules()) {
            let known: Vec<&str> = self.rule_sets.iter().map(|set| set.word()).collect();
            return Err(Error::new(format!(
                "{} has no rule set `{}`",
                self.name,
                setup.rules().word()
            ))
            .help(format!("it has: {}", known.join(", "))));
        }
        Ok(Inputs {
            request: Request::new(self.request, &self.own_keys(setup), &setup.request)?,
            overrides: Overrides::new(&setup.set),
            setup,
            loader,
            data: Data::default(),
            sources: Arc::new(()),
            assumptions: Assumptions::default(),
            warnings: Warnings::default(),
        })
    }
}

/// A model's figures, and the files that they stand in.
pub struct Inventory {
    pub catalogue: Catalogue,
    sources: Arc<dyn Sources>,
}

impl Inventory {
    pub fn edit(&self, figure: &Figure) -> Edit {
        self.sources.edit(figure).unwrap_or_else(|| Edit::in_code(figure))
    }

    pub fn patch(&self, figures: &[Figure]) -> Result<String> {
        self.sources.patch(figures, &self.catalogue)
    }

    pub fn as_mod(&self, patch: &str) -> Vec<(&'static str, String)> {
        self.sources.as_mod(patch)
    }
}

/// What a model is built from, and where it notes what it used.
pub struct Inputs<'a> {
    pub request: Request,
    pub overrides: Overrides<'a>,
    pub setup: &'a Setup,
    pub loader: &'a GameLoader,
    pub data: Data,
    pub sources: Arc<dyn Sources>,
    pub assumptions: Assumptions,
    pub warnings: Warnings,
}

/// The warnings of the game's files, and then those that a model has about its request.
#[derive(Default)]
pub struct Warnings(Vec<Warning>);

impl Warnings {
    /// Says, once, that the request may not do what was meant.
    pub fn add(&mut self, text: impl Into<String>) {
        let warning = Warning::new(WarningKind::Request, text);
        if !self.0.contains(&warning) {
            self.0.push(warning);
        }
    }

    pub fn add_each(&mut self, texts: impl IntoIterator<Item = String>) {
        for text in texts {
            self.add(text);
        }
    }
}

impl Inputs<'_> {
    /// Lists the keys, among those that were read, that say how people play.
    pub fn assume(&mut self, keys: &[&str]) {
        let read = self.request.as_read(keys);
        self.assumptions.as_played(&read);
    }

    /// For a model whose figures all live in code.
    pub fn read_no_files(&mut self, game: &str) {
        self.data.game = game.to_owned();
        if self.setup.game.is_some() || !self.setup.mods.is_empty() {
            self.warnings.0.push(Warning::new(
                WarningKind::GameFiles,
                "No game or mod folder was read: this model's figures live in code, not in files.",
            ));
        }
    }

    /// Notes that the model rests on these figures.
    pub fn adopt<T>(&mut self, loaded: &Loaded<T>) {
        self.data = loaded.data.clone();
        self.warnings = Warnings(loaded.warnings.clone());
        self.sources = Arc::clone(&loaded.sources);
    }
}

/// A model that is ready to sample.
pub struct Built {
    pub model: Box<dyn Model>,
    pub columns: Columns,
    /// Its most telling charts.
    pub charts: Vec<View>,
    /// What befell a sample that failed or was capped, to follow a count: "were stopped at ...".
    /// If it stands in a scenario, that is where its cause is.
    pub failure_text: Text,
}

impl Built {
    /// For a model whose samples never fail and are never capped.
    pub fn new(model: Box<dyn Model>, columns: Columns, charts: Vec<View>) -> Self {
        Self { model, columns, charts, failure_text: Text::standalone("the model", "") }
    }

    pub fn with_failure_text(self, failure_text: &str) -> Self {
        Self { failure_text: Text::standalone("the model", failure_text), ..self }
    }
}

pub struct Prepared {
    pub built: Built,
    pub provenance: Provenance,
    pub warnings: Vec<Warning>,
    /// Where two are equal, the models give the same samples.
    pub fingerprint: String,
}

/// One of a model's own charts.
pub fn chart(of: &str, filter: Option<&str>, by: Option<&str>) -> View {
    let text = |text| Text::standalone("default chart", text);
    View { filter: filter.map(text), by: by.map(text), ..View::of(text(of)) }
}
