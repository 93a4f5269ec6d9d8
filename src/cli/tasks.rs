//! From what was typed to a task.

use std::path::{Path, PathBuf};

use super::args::{self, Sampling, SetupArgs};
use crate::Engine;
use crate::base::error::{Error, Result};
use crate::base::source::Text;
use crate::games;
use crate::scenario::{parse_count, parse_group, parse_seed};
use crate::task::{self, Input, Options, RowFormat, Task, Which};

impl args::Run {
    pub fn task(&self) -> Result<Task> {
        Ok(Task::Run(task::Run {
            scenarios: expanded(&self.scenarios)?,
            options: self.sampling.options()?,
        }))
    }
}

impl args::Check {
    pub fn task(&self) -> Result<Task> {
        Ok(Task::Check(task::Check {
            scenarios: expanded(&self.scenarios)?,
            strict: self.strict,
            options: self.sampling.options()?,
        }))
    }
}

impl args::Ledger {
    pub fn task(&self) -> Result<Task> {
        Ok(Task::Ledger(task::Ledger {
            scenarios: expanded(&self.scenarios)?,
            options: self.sampling.options()?,
        }))
    }
}

impl args::Ask {
    pub fn task(&self) -> Result<Task> {
        let first = &self.model;
        let mut measures = self.measures.clone();
        let scenario = if Path::new(first).is_file() || first.ends_with(".toml") {
            Input::file(first)
        } else if first.contains('(') {
            // Every measure has a bracket, and no model's name does.
            measures.insert(0, first.clone());
            Input::no_model()
        } else {
            Input::model(first)
        };
        Ok(Task::Ask(task::Ask { scenario, measures, options: self.sampling.options()? }))
    }
}

impl args::Audit {
    pub fn task(&self) -> Result<Task> {
        Ok(Task::Audit(task::Audit {
            folder: self.folder.clone(),
            against: self.against.clone(),
            strict: self.strict,
            options: self.sampling().options()?,
        }))
    }

    /// The few of the usual options that an audit takes.
    pub fn sampling(&self) -> Sampling {
        let (game, mods, request) = (self.game.clone(), self.mods.clone(), self.request.clone());
        Sampling {
            setup: SetupArgs { game, mods, request, ..SetupArgs::default() },
            samples: self.samples.clone(),
            seed: self.seed.clone(),
            threads: self.threads,
            ..Sampling::default()
        }
    }
}

impl args::Compare {
    pub fn task(&self) -> Result<Task> {
        Ok(Task::Compare(task::Compare {
            name: None,
            scenario: file_or_model(&self.scenario),
            with: self.with.clone(),
            against: self.against.clone(),
            measures: self.measures.clone(),
            options: self.sampling.options()?,
        }))
    }
}

impl args::Sensitivity {
    pub fn task(&self) -> Result<Task> {
        Ok(Task::Sensitivity(task::Sensitivity {
            scenario: file_or_model(&self.scenario),
            measure: self.measure.clone(),
            only: self.only.clone(),
            top: Some(self.top.into()),
            options: self.sampling.options()?,
        }))
    }
}

impl args::Tune {
    pub fn task(&self) -> Result<Task> {
        Ok(Task::Tune(task::Tune {
            scenario: file_or_model(&self.scenario),
            vary: self.vary.clone(),
            target: self.target.clone(),
            measure: self.measure.clone(),
            within: self.within.clone(),
            patch: self.patch.is_some(),
            patch_file: self.patch.clone(),
            options: self.sampling.options()?,
        }))
    }
}

impl args::Explain {
    pub fn task(&self) -> Result<Task> {
        Ok(Task::Explain(task::Explain {
            scenario: file_or_model(&self.scenario),
            sample: self
                .condition
                .clone()
                .map_or(Which::Number(self.sample.unwrap_or(0)), Which::Where),
            variant: self.variant.clone(),
            claim: self.claim,
            options: self.sampling.options()?,
        }))
    }
}

impl args::Observed {
    pub fn task(&self) -> Result<Task> {
        Ok(Task::Observed(task::Observed {
            scenario: file_or_model(&self.scenario),
            file: self.file.clone(),
            condition: self.condition.clone(),
            options: self.sampling.options()?,
        }))
    }
}

impl args::Sample {
    pub fn task(&self) -> Result<task::Sample> {
        Ok(task::Sample {
            scenario: Input::file(&self.scenario),
            format: RowFormat::of(&self.out)?,
            options: self.sampling.options()?,
        })
    }
}

impl args::Models {
    pub fn task(&self) -> Task {
        Task::Models(task::Models {
            model: self.model.clone(),
            scenario: None,
            words: self.words.clone(),
            all: self.all,
            options: self.setup.options(),
        })
    }
}

impl SetupArgs {
    fn options(&self) -> Options {
        Options {
            request: self.request.clone(),
            set: self.set.clone(),
            rules: self.rules.clone(),
            game: self.game.clone(),
            mods: self.mods.clone(),
            ..Options::default()
        }
    }
}

impl Sampling {
    pub fn engine(&self) -> Engine {
        self.threads.map_or_else(Engine::new, |threads| Engine::new().with_threads(threads))
    }

    fn options(&self) -> Result<Options> {
        fn read<T>(
            typed: &Option<String>,
            parse: impl Fn(&Text) -> Result<T>,
        ) -> Result<Option<T>> {
            typed.as_deref().map(|text| parse(&Text::argument(text))).transpose()
        }
        Ok(Options {
            samples: read(&self.samples, |text| parse_count("samples", text))?,
            seed: read(&self.seed, parse_seed)?,
            exact: self.exact,
            group: read(&self.group, parse_group)?,
            tries: read(&self.tries, |text| parse_count("tries", text))?,
            ..self.setup.options()
        })
    }
}

/// A scenario file, or if there is none of that name, a model.
fn file_or_model(path: &Path) -> Input {
    let name = path.to_string_lossy();
    let is_model = games::listed_name(&Text::argument(&name)).is_ok() && !path.is_file();
    // A slip in a model's name should be told of the models, and not that there is no such file.
    let is_of_a_game =
        games::names().any(|model| model.split('.').next() == name.split('.').next());
    let is_slip = is_of_a_game && !path.exists() && !name.ends_with(".toml");
    if is_model || is_slip { Input::model(name) } else { Input::file(path) }
}

/// Expands the wildcards that Windows shells leave as they are.
fn expanded(paths: &[PathBuf]) -> Result<Vec<Input>> {
    let mut inputs = Vec::new();
    for path in paths {
        let pattern = path.to_string_lossy();
        if path.exists() || !pattern.contains(['*', '?']) {
            inputs.push(Input::file(path));
            continue;
        }
        let options = glob::MatchOptions { case_sensitive: false, ..Default::default() };
        let matches = glob::glob_with(&pattern, options)
            .map_err(|cause| Error::new(format!("cannot expand {pattern}: {}", cause.msg)))?;
        let files: Vec<Input> =
            matches.flatten().filter(|found| found.is_file()).map(Input::File).collect();
        if files.is_empty() {
            return Err(Error::new(format!("{pattern} has no scenario files")));
        }
        inputs.extend(files);
    }
    Ok(inputs)
}
