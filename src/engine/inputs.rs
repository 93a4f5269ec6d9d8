//! From a task's inputs and options to scenarios.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::task::{Audit, Input, Options, Task};
use crate::base::error::{Error, Result};
use crate::base::source::{Source, Text};
use crate::files::Files;
use crate::files::folder::{files_below, in_any_case};
use crate::games;
use crate::scenario::{Layers, Scenario, Setting, Setup, parse_count, parse_group};
use crate::study::audit::auditor_of;

pub fn scenarios(files: &dyn Files, task: &Task) -> Result<Vec<Scenario>> {
    let single = |input, options| Ok(vec![one(files, input, options)?]);
    match task {
        Task::Run(task) => many(files, &task.scenarios, &task.options),
        Task::Check(task) => many(files, &task.scenarios, &task.options),
        Task::Ledger(task) => many(files, &task.scenarios, &task.options),
        Task::Ask(task) => single(&task.scenario, &task.options),
        Task::Compare(task) => single(&task.scenario, &task.options),
        Task::Audit(task) => Ok(vec![of_audit(files, task)?]),
        Task::Sensitivity(task) => single(&task.scenario, &task.options),
        Task::Tune(task) => single(&task.scenario, &task.options),
        Task::Explain(task) => single(&task.scenario, &task.options),
        Task::Observed(task) => single(&task.scenario, &task.options),
        Task::Sample(task) => single(&task.scenario, &task.options),
        Task::Models(_) | Task::New(_) | Task::Schema | Task::Import(_) => Ok(Vec::new()),
    }
}

pub fn one(files: &dyn Files, input: &Input, options: &Options) -> Result<Scenario> {
    let scenario = match input {
        Input::File(path) => {
            Scenario::read(files, path).map_err(|error| advised(error, files, path))?
        }
        Input::Text(text) => Scenario::parse(files, &Source::new("scenario", text), None)?,
        Input::Model(name) => games::scenario_of(files, name)?,
    };
    with_options(files, scenario.with_model(files, &games::SHIPPED)?, options)
}

/// Some commands take a model's name, so it is easily given to one that needs a scenario.
fn advised(error: Error, files: &dyn Files, path: &Path) -> Error {
    match games::names().find(|name| path == Path::new(name)) {
        Some(name) if !files.exists(path) && !files.exists(&path.with_added_extension("toml")) => {
            error.help(format!(
                "this takes a scenario, which `oddsmith new {name} --out FILE` starts"
            ))
        }
        _ => error,
    }
}

/// An audit has no scenario of its own. This one has its game, and the mods beside the audited one.
pub fn of_audit(files: &dyn Files, task: &Audit) -> Result<Scenario> {
    let Options { samples, seed, request, game, mods, .. } = task.options.clone();
    if task.options != (Options { samples, seed, request, game, mods, ..Options::default() }) {
        return Err(Error::new(
            "an audit takes no options but the game, mods, request, samples and seed",
        ));
    }
    let model = auditor_of(files, &in_any_case(files, &task.folder))?.models[0];
    one(files, &Input::model(model.name), &task.options)
}

/// A file that is named twice counts once.
pub fn many(files: &dyn Files, inputs: &[Input], options: &Options) -> Result<Vec<Scenario>> {
    let mut each = Vec::new();
    for input in inputs {
        match input {
            Input::File(path) => {
                each.extend(scenario_files(files, path)?.into_iter().map(Input::File))
            }
            other => each.push(other.clone()),
        }
    }
    if each.is_empty() {
        return Err(Error::new("the task has no scenarios"));
    }
    each.iter().unique().map(|input| one(files, input, options)).collect()
}

/// The file itself, or the scenarios below a folder.
pub fn scenario_files(files: &dyn Files, path: &Path) -> Result<Vec<PathBuf>> {
    let path = in_any_case(files, path);
    if !files.is_folder(&path) {
        return Ok(vec![path]);
    }
    let found = files_below(files, &path, "toml")?;
    if found.is_empty() {
        return Err(Error::new(format!("{} has no scenario files", path.display())));
    }
    Ok(found)
}

fn with_options(files: &dyn Files, scenario: Scenario, options: &Options) -> Result<Scenario> {
    let pinned = setup(files, options)?;
    let layers = Layers { command_line: Some(&pinned), ..Layers::default() };
    // A number has the same limits here as where it is typed.
    let count = |what, number: Option<u64>| {
        number.map(|number| parse_count(what, &Text::argument(&number.to_string()))).transpose()
    };
    Ok(Scenario {
        setup: scenario.setup.under(&layers.changes()),
        pinned,
        samples: count("samples", options.samples)?.or(scenario.samples),
        tries: count("tries", options.tries)?.or(scenario.tries),
        seed: options.seed.unwrap_or(scenario.seed),
        ..scenario
    })
}

pub fn setup(files: &dyn Files, options: &Options) -> Result<Setup> {
    let settings = |texts: &[String]| -> Result<Vec<Setting>> {
        texts.iter().map(|text| Setting::parse(&Text::argument(text))).collect()
    };
    let group = options.group.map(|members| parse_group(&Text::argument(&members.to_string())));
    Ok(Setup {
        rules: options.rules.as_deref().map(Text::argument),
        game: options.game.as_deref().map(|path| in_any_case(files, path)),
        mods: options.mods.iter().map(|path| in_any_case(files, path)).collect(),
        request: settings(&options.request)?,
        set: settings(&options.set)?,
        group: group.transpose()?,
        exact: options.exact.then_some(true),
        ..Setup::default()
    })
}
