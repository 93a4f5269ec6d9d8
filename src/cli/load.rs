//! From what was typed to scenarios.

use std::path::{Path, PathBuf};

use super::args::{Sampling, SetupArgs};
use crate::error::{Error, Result};
use crate::folder;
use crate::games::{Definition, MODELS};
use crate::scenario::{
    Layers, RuleSet, Scenario, Setting, Setup, parse_count, parse_group, parse_seed,
};
use crate::source::Text;

pub fn argument(text: &str) -> Text {
    Text::standalone("command line", text)
}

impl SetupArgs {
    pub fn setup(&self) -> Result<Setup> {
        let settings = |texts: &[String]| {
            texts.iter().map(|text| Setting::parse(&argument(text))).collect::<Result<_>>()
        };
        Ok(Setup {
            rules: self
                .rules
                .as_deref()
                .map(|rules| RuleSet::parse(&argument(rules)))
                .transpose()?,
            game: self.game.as_deref().map(folder::in_any_case),
            mods: self.mods.iter().map(|path| folder::in_any_case(path)).collect(),
            request: settings(&self.request)?,
            set: settings(&self.set)?,
            ..Setup::default()
        })
    }
}

impl Sampling {
    /// The command line wins over the file.
    pub fn over(&self, scenario: Scenario) -> Result<Scenario> {
        self.with_setup(scenario, self.setup.setup()?)
    }

    pub fn with_setup(&self, scenario: Scenario, pinned: Setup) -> Result<Scenario> {
        let group = self.group.as_deref().map(|text| parse_group(&argument(text))).transpose()?;
        let pinned = Setup { group, exact: self.exact.then_some(true), ..pinned };
        let count = |what, text: &Option<String>| {
            text.as_deref().map(|text| parse_count(what, &argument(text))).transpose()
        };
        let layers = Layers { command_line: Some(&pinned), ..Layers::default() };
        Ok(Scenario {
            setup: scenario.setup.under(&layers.changes()),
            pinned,
            samples: count("samples", &self.samples)?.or(scenario.samples),
            tries: count("tries", &self.tries)?.or(scenario.tries),
            seed: self
                .seed
                .as_deref()
                .map_or(Ok(scenario.seed), |seed| parse_seed(&argument(seed)))?,
            ..scenario
        })
    }

    pub fn load(&self, paths: &[PathBuf]) -> Result<Vec<Scenario>> {
        let mut files = indexmap::IndexSet::new();
        for path in paths {
            files.extend(scenario_files(&folder::in_any_case(path))?);
        }
        files.iter().map(|file| self.over(Scenario::from_file(file)?)).collect()
    }
}

/// A scenario file, or if there is none of that name, a model with nothing asked.
pub fn file_or_model(path: &Path) -> Result<Scenario> {
    let name = argument(&path.to_string_lossy());
    match Definition::find(&name) {
        Ok(model) if !path.is_file() => Ok(Scenario::of_model(name.with(model.name.to_owned()))),
        Err(error)
            if !path.exists()
                && MODELS
                    .iter()
                    .any(|model| model.name.split('.').next() == name.split('.').next())
                && !name.ends_with(".toml") =>
        {
            Err(error)
        }
        _ => Scenario::from_file(path),
    }
}

/// Expands folders, and the wildcards that Windows shells leave as they are.
pub fn scenario_files(path: &Path) -> Result<Vec<PathBuf>> {
    let pattern = path.to_string_lossy();
    let files = if path.is_dir() {
        folder::files_below(path, "toml")?
    } else if !path.exists() && pattern.contains(['*', '?']) {
        let options = glob::MatchOptions { case_sensitive: false, ..Default::default() };
        let matches = glob::glob_with(&pattern, options)
            .map_err(|cause| Error::new(format!("cannot expand {pattern}: {}", cause.msg)))?;
        matches.flatten().filter(|found| found.is_file()).collect()
    } else {
        vec![path.to_path_buf()]
    };
    if files.is_empty() {
        Err(Error::new(format!("{pattern} has no scenario files")))
    } else {
        Ok(files)
    }
}

/// The warning of a command that takes only the scenario itself, if it has more.
pub fn left_out(scenario: &Scenario) -> Option<String> {
    let parts = match (scenario.variants.as_slice(), scenario.sweep.as_slice()) {
        ([], []) => return None,
        (_, []) => "variants are",
        ([], _) => "sweep is",
        _ => "variants and sweep are",
    };
    Some(format!(
        "The scenario's {parts} left out here. Only `run`, `check`, `compare` and `ledger` use all of it."
    ))
}
