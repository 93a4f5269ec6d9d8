//! A scenario whose model is another scenario, in a file or inside the program.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::data::DataTable;
use super::description::Description;
use super::{Question, Scenario, Script, Setup, View};
use crate::base::block::Assignments;
use crate::base::error::Result;
use crate::base::names::loose;
use crate::base::source::{Source, Text};
use crate::files::folder::in_any_case;
use crate::files::{Files, Memory};

const MOST_MODELS_DEEP: usize = 16;

/// A model that is a scenario inside the program.
pub struct Shipped {
    pub name: &'static str,
    pub scenario: &'static str,
    /// The CSV files that it names, each with its text.
    pub tables: &'static [(&'static str, &'static str)],
}

/// The parts of a model that are not merged with those of the scenario that uses it.
#[derive(Clone, Debug)]
pub struct ModelFile {
    /// A shipped model's name, or the file's as the scenario gives it.
    pub name: String,
    /// `None` for a shipped model.
    pub path: Option<PathBuf>,
    /// Its text, and how many of the setup's functions, from the first, the calls in that can see.
    pub functions: (Arc<Source>, usize),
    pub columns: Assignments,
    pub description: Description,
    pub charts: Vec<View>,
    /// Its named measures, with which a starter begins.
    pub measures: Vec<Question>,
}

pub fn is_model_file(model: &str) -> bool {
    model.to_lowercase().ends_with(".toml")
}

impl Scenario {
    /// Lays it over its model, if that is a scenario's file or one of `shipped`.
    pub(crate) fn with_model(self, files: &dyn Files, shipped: &[Shipped]) -> Result<Self> {
        self.with_model_below(files, shipped, &mut Vec::new())
    }

    /// `above` are the real paths of the files that have led to this one.
    fn with_model_below(
        self,
        files: &dyn Files,
        shipped: &[Shipped],
        above: &mut Vec<PathBuf>,
    ) -> Result<Self> {
        if self.setup.script.is_some() {
            Ok(self)
        } else if let Some(own) = shipped.iter().find(|own| loose(own.name) == loose(&self.model)) {
            self.over(own.name, own.read()?)
        } else if is_model_file(&self.model) {
            let (name, model) = (self.model.value.clone(), self.model_file(files, above)?);
            self.over(&name, model.with_model_below(files, shipped, above)?)
        } else if let Some(table) = self.data.first() {
            Err(table.name.error("[data] goes with a custom model, or one that is a scenario"))
        } else {
            self.description.require_only_entries()?;
            Ok(self)
        }
    }

    fn model_file(&self, files: &dyn Files, above: &mut Vec<PathBuf>) -> Result<Self> {
        let real = |path: &Path| files.real_path(path).unwrap_or_else(|_| path.to_path_buf());
        let folder = self.path().and_then(Path::parent).unwrap_or(Path::new(""));
        let path = in_any_case(files, &folder.join(&*self.model));
        above.extend(self.path().map(real));
        if above.contains(&real(&path)) {
            return Err(self
                .model
                .error(format!("{} would be a model of itself", self.model.value))
                .help("the file that writes the rules has `model = \"custom\"`"));
        } else if above.len() > MOST_MODELS_DEEP {
            let message = format!("models rest on others past the limit of {MOST_MODELS_DEEP}");
            return Err(self.model.error(message));
        }
        Self::read(files, &path).map_err(|error| error.at(&self.model.place))
    }

    fn over(mut self, name: &str, model: Self) -> Result<Self> {
        let Some(below) = model.setup.script.clone() else {
            let built_in = &model.model.value;
            return Err(self
                .model
                .error(format!(
                    "{name} is a scenario of {built_in}, and only a custom one can be a model"
                ))
                .help(format!("write `model = \"{built_in}\"`")));
        };
        let mut script = Script::clone(&below);
        script.take_on(Script::of(&self, None));
        let is_measure = |question: &Question| question.claim.is_none();
        script.models.push(ModelFile {
            name: name.to_owned(),
            path: model.path,
            functions: (Arc::clone(&model.model.place.source), model.setup.functions.len()),
            columns: model.columns,
            description: model.description,
            charts: model.charts,
            measures: model.questions.into_iter().filter(is_measure).collect(),
        });
        self.model = self.model.with(name.to_owned());
        self.setup = Setup {
            script: Some(Arc::new(script)),
            functions: [model.setup.functions.as_slice(), &self.setup.functions].concat(),
            // How to measure is no part of a model.
            exact: self.setup.exact,
            ..model.setup.under(&self.setup)
        };
        Ok(self)
    }
}

impl Script {
    /// Adds what a scenario writes to what its model does.
    fn take_on(&mut self, own: Self) {
        // Any other key that the model lacks is most likely a slip.
        let is_new = |key: &Text| {
            own.description.of(key).is_some()
                && self.parameters.iter().all(|known| loose(&known.key) != loose(key))
        };
        let new: Vec<_> = own.parameters.iter().filter(|own| is_new(&own.key)).cloned().collect();
        let names = new.iter().filter_map(|own| own.value.as_str());
        self.names.extend(names.filter(|text| super::is_name(text)).map(str::to_owned));
        self.parameters.extend(new);
        self.reads_rules |= own.reads_rules;
        self.data.retain(|table| own.data.iter().all(|own| own.name.value != table.name.value));
        self.data.extend(own.data);
        self.description.take_on(own.description);
        self.texts.extend(own.texts);
    }
}

impl Shipped {
    fn read(&self) -> Result<Scenario> {
        let files = Memory::new();
        self.tables.iter().for_each(|(name, text)| files.insert(name, *text));
        let source = Source::new(self.name, self.scenario);
        let mut scenario = Scenario::parse(&files, &source, None)?;
        // Its files are in no folder, so a report lists none and nothing watches them.
        let built_in = |table: &Arc<DataTable>| {
            Arc::new(DataTable { path: None, is_shipped: true, ..DataTable::clone(table) })
        };
        if let Some(script) = scenario.setup.script.as_mut().map(Arc::make_mut) {
            script.data = script.data.iter().map(built_in).collect();
        }
        Ok(scenario)
    }
}
