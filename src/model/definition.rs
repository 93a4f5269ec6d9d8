//! What a model declares, and how a setup becomes something that can be sampled.

use std::sync::Arc;

use super::cache::Loaded;
use super::control::Control;
use super::edit::Sources;
use super::overrides::Overrides;
use super::request::{Domain, Form, Request};
use super::{
    Assumed, Assumptions, Choices, Data, GameLoader, Inventory, Key, Model, Provenance, Varying,
    custom,
};
use crate::base::block::Columns;
use crate::base::error::{Error, Result};
use crate::base::names::{Names, unknown};
use crate::base::source::Text;
use crate::base::warning::{Warning, WarningKind};
use crate::expr::{Formula, require_sound_functions};
use crate::scenario::{Fingerprint, RuleSet, Setting, Setup, View};

/// Everything that is known of a model before it has a request.
pub struct Definition {
    pub name: &'static str,
    /// What players call its subject, in a word or two.
    #[cfg_attr(not(feature = "workbench"), allow(dead_code))]
    pub label: &'static str,
    pub about: &'static str,
    /// Whether the scenario writes the model, and declares its request and columns.
    pub is_custom: bool,
    /// What its samples are called, such as "huts".
    pub samples_are: &'static str,
    /// The most samples that are drawn unasked.
    pub budget: u64,
    pub rule_sets: &'static [RuleSet],
    pub request: &'static [Key],
    /// How forms show those keys.
    pub controls: &'static [Control],
    /// Measures and a claim for a starter scenario, as TOML.
    pub example: &'static str,
    /// The figures in the game's files: each kind of record, with its fields.
    pub records: fn() -> Vec<(String, Vec<String>)>,
    pub build: fn(&mut Inputs) -> Result<Built>,
}

impl Definition {
    pub fn request_keys(&self, setup: &Setup) -> Names {
        self.request.iter().map(|key| key.name.to_owned()).chain(self.own_keys(setup)).collect()
    }

    /// The request keys that the scenario itself declares.
    fn own_keys(&self, setup: &Setup) -> Vec<String> {
        let own = if self.is_custom { custom::own_keys(setup) } else { Vec::new() };
        own.iter().map(|key| key.name().to_owned()).collect()
    }

    /// The entry of a list that a request key such as `layers.1` names.
    pub fn list_entry<'a>(&self, key: &str, setup: &'a Setup) -> Option<custom::ListEntry<'a>> {
        self.is_custom.then(|| custom::ListEntry::named(key, setup)).flatten()
    }

    /// What reports call it. A scenario that is a model has a name of its own.
    pub fn name_in<'a>(&self, setup: &'a Setup) -> &'a str {
        setup.models().last().map_or(self.name, |model| &model.name)
    }

    /// What its samples are called.
    pub fn samples_in<'a>(&self, setup: &'a Setup) -> &'a str {
        let own = setup.script.as_ref().and_then(|script| script.description.samples_are.as_ref());
        own.map_or(self.samples_are, |name| name)
    }

    pub fn prepare(&self, setup: &Setup, loader: &GameLoader) -> Result<Prepared> {
        let mut inputs = self.inputs(setup, loader)?;
        let mut built =
            (self.build)(&mut inputs).map_err(|error| error.after(&inputs.warnings.0))?;
        if !self.is_custom {
            built.columns.allow_shadowing();
            built.columns.functions.clone_from(&setup.functions);
            built.columns.raised_cap = setup.raised_cap;
            require_sound_functions(&built.columns)?;
        }
        let Inputs { mut request, overrides, data, mut assumptions, warnings, .. } = inputs;
        if let Some(drawn) = request.assumptions() {
            assumptions.lead_with(Assumed::Drawn, drawn);
        }
        for control in self.controls.iter().filter(|own| own.is_stated) {
            request.always_state(control.key);
        }
        let chosen = request.chosen();
        let request = request.resolved()?;
        // Setups that say the same in other words, or that repeat a default, give the same samples.
        let fingerprint = Fingerprint {
            request: request.clone().into_iter().collect(),
            set: overrides.changed.into_iter().collect(),
            ..setup.fingerprint()
        };
        let provenance = Provenance {
            rules: setup.rules(),
            group: setup.group,
            exact: setup.is_exact(),
            request,
            chosen,
            set: overrides.applied,
            data,
            assumptions,
            varying: Varying::default(),
            at_points: None,
        };
        Ok(Prepared { built, provenance, warnings: warnings.0, fingerprint })
    }

    /// The figures and the offers under a setup, even if its request is not complete.
    pub fn inventory(&self, setup: &Setup, loader: &GameLoader) -> Result<Inventory> {
        let mut inputs = self.inputs(setup, loader)?;
        inputs.overrides.keeps_catalogue = true;
        inputs.request.keeps_names = true;
        let failure = (self.build)(&mut inputs).err().map(|error| error.after(&inputs.warnings.0));
        let Some(catalogue) = inputs.overrides.catalogue else {
            return Err(failure.expect("every model applies `[set]`"));
        };
        let offers = inputs.request.into_offers();
        Ok(Inventory { catalogue, data: inputs.data, offers, failure, sources: inputs.sources })
    }

    /// The values that a request key can take under a setup.
    ///
    /// Of a key that takes a name or a number, `example` picks which. The model is built only if the
    /// declaration leaves the answer to the game's figures.
    pub fn choices(&self, setup: &Setup, example: Setting, loader: &GameLoader) -> Result<Choices> {
        if let Some(entry) = self.list_entry(&example.key, setup) {
            return Ok(entry.choices());
        }
        let Declared { key, takes, own } = self.declared(&example.key, setup)?;
        let key = key.as_str();
        // Such a key takes any name in the file, most of which are not meant for it.
        if own.as_ref().is_some_and(|own| !own.is_typed() && matches!(own.form(), Form::Name(_))) {
            return Ok(Choices::Unknown);
        }
        let forms = || takes.iter().filter(|form| !matches!(form, Form::Word(_)));
        let form = forms().find(|form| form.is_number() == example.value.is_number());
        let Some(&form) = form.or(forms().next()) else { return Ok(Choices::Unknown) };
        Ok(match form {
            Form::Flag => Choices::flags(),
            Form::Number { is_whole: false, .. } => Choices::Real,
            Form::Number { range: Domain::Fixed(range), .. } => Choices::Whole(range),
            Form::Number { range: Domain::Offered, .. } => {
                Choices::Whole(self.inventory(setup, loader)?.offered_range(key)?)
            }
            Form::Name(Domain::Fixed(names)) | Form::Names(Domain::Fixed(names)) => {
                Choices::listed(names.iter().copied())
            }
            Form::Name(Domain::Offered) | Form::Names(Domain::Offered) => {
                let inventory = self.inventory(setup, loader)?;
                Choices::listed(inventory.offered_names(key)?.shown().iter().map(String::as_str))
            }
            Form::Interval(_)
            | Form::Numbers { .. }
            | Form::Word(_)
            | Form::Rows
            | Form::Tables => Choices::Unknown,
        })
    }

    /// The names that a request key takes under a setup, and then words such as `none`. `None` if it
    /// takes no names.
    pub fn named_values(
        &self,
        setup: &Setup,
        key: &Text,
        loader: &GameLoader,
    ) -> Result<Option<Names>> {
        if self.list_entry(key, setup).is_some() {
            return Ok(None);
        }
        let Declared { key, takes, .. } = self.declared(key, setup)?;
        let domain = takes.iter().find_map(|form| match form {
            Form::Name(domain) | Form::Names(domain) => Some(domain),
            _ => None,
        });
        let mut names = match domain {
            None => return Ok(None),
            Some(Domain::Fixed(names)) => Names::ordered(names.iter().copied()),
            Some(Domain::Offered) => self.inventory(setup, loader)?.offered_names(&key)?.clone(),
        };
        for form in takes {
            if let Form::Word(word) = form {
                names.merge(&Names::ordered([word]));
            }
        }
        Ok(Some(names))
    }

    fn declared<'a>(&self, key: &Text, setup: &'a Setup) -> Result<Declared<'a>> {
        let index = self.request_keys(setup).find("request key", key)?;
        Ok(match self.request.get(index) {
            Some(key) => {
                Declared { key: key.name.to_owned(), takes: key.takes.to_vec(), own: None }
            }
            None => {
                let own = custom::own_keys(setup).remove(index - self.request.len());
                Declared { key: own.name().to_owned(), takes: vec![own.form()], own: Some(own) }
            }
        })
    }

    /// Fails unless the model has the rule set that a setup names.
    pub fn require_rules(&self, setup: &Setup) -> Result<()> {
        if self.rule_sets.contains(&setup.rules()) {
            return Ok(());
        }
        let typed = setup.rules.clone().unwrap_or_else(|| Text::argument(setup.rules().word()));
        let known: Vec<&str> = self.rule_sets.iter().map(RuleSet::word).collect();
        let suggestions = unknown("rule set", &typed, known.iter().copied(), &known);
        let error =
            typed.error(format!("{} has no rule set `{}`", self.name_in(setup), typed.value));
        Err(suggestions.advice().iter().fold(error, Error::help))
    }

    pub fn inputs<'a>(&self, setup: &'a Setup, loader: &'a GameLoader) -> Result<Inputs<'a>> {
        self.require_rules(setup)?;
        let settings =
            if self.is_custom { custom::with_whole_lists(setup)? } else { setup.request.clone() };
        Ok(Inputs {
            request: Request::new(self.request, &self.own_keys(setup), &settings)?,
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

/// A request key, whether the model declares it or the scenario does.
struct Declared<'a> {
    key: String,
    takes: Vec<Form>,
    own: Option<custom::OwnKey<'a>>,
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
        self.add_once(Warning::new(WarningKind::Request, text));
    }

    /// Says what the game would log or fail on, for a fault in its figures.
    pub fn add_faults(&mut self, faults: impl IntoIterator<Item = impl ToString>) {
        for fault in faults {
            self.add_once(Warning::new(WarningKind::Generation, fault.to_string()));
        }
    }

    fn add_once(&mut self, warning: Warning) {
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

    /// Notes that the figures all live in code, and warns if a folder was given for them.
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
    /// Those of the columns that are worked out from the others, as a scenario's own are.
    pub derived: Vec<Formula>,
    /// The charts that are drawn for a scenario that asks for none.
    pub charts: Vec<View>,
    /// What befell a sample that failed or was capped, to follow a count: "were stopped at ...".
    /// If it stands in a scenario, that is where its cause is.
    pub failure_text: Text,
}

impl Built {
    /// A model whose samples never fail and are never capped.
    pub fn new(model: Box<dyn Model>, columns: Columns, charts: Vec<View>) -> Self {
        Self {
            model,
            columns,
            derived: Vec::new(),
            charts,
            failure_text: Text::standalone("the model", ""),
        }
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
    pub fingerprint: Fingerprint,
}

/// One of a model's own charts.
pub fn chart(of: &str, filter: Option<&str>, by: Option<&str>) -> View {
    let text = |text| Text::standalone("default chart", text);
    View { filter: filter.map(text), by: by.map(text), ..View::of(text(of)) }
}
