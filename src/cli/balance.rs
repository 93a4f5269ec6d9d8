//! The commands that balance a mod: `compare`, `sensitivity` and `tune`.

use std::path::Path;
use std::slice;

use super::Outcome;
use super::args;
use super::load::{argument, file_or_model};
use super::progress::Bar;
use super::publish::{Form, Studio, folders};
use crate::error::{Error, Result};
use crate::report::{terminal, write_whole};
use crate::scenario::{Question, Scenario, Setting, Setup, Variant};
use crate::study::{self, Goal, Lab, Purpose};

/// Only a file that says this is ever replaced by a patch.
const PATCH_MARK: &str =
    "<!-- Written by oddsmith tune, which replaces this file if it is given its name again. -->";

pub fn compare(args: &args::Compare, form: Form) -> Result<Outcome> {
    let bar = Bar::new();
    let studio = Studio::new(&bar, args.sampling.threads, form)?;
    let mut shared = args.sampling.setup.setup()?;
    let mods = std::mem::take(&mut shared.mods);
    let mut scenario = args.sampling.with_setup(file_or_model(&args.scenario)?, shared)?;

    let (lab, mut names) = (Lab::new(&scenario, &studio.library)?, Vec::new());
    names.extend(mods.iter().map(|path| folder_name(path)));
    let mut changes = Setup { mods, ..Setup::default() };
    for text in &args.with {
        changes = changes.under(&lab.change(Setting::parse(&argument(text))?)?);
        names.push(text.clone());
    }
    if !names.is_empty() {
        let mut name = names.join(" + ");
        while ["base", &scenario.base_name].contains(&&*name)
            || scenario.variants.iter().any(|other| *other.name == name)
        {
            name += " (added)";
        }
        scenario.variants.push(Variant { name: argument(&name), changes });
    } else if scenario.variants.is_empty() {
        return Err(Error::new("there is nothing to compare the base with")
            .help("add --mod DIR or --with KEY=VALUE, or a [[variant]] to the scenario"));
    }

    let mut purpose = Purpose::Compare;
    if !args.measures.is_empty() {
        scenario.questions =
            args.measures.iter().map(|text| scenario.measure(&argument(text))).collect();
        (scenario.charts, scenario.tables, purpose) = (Vec::new(), Vec::new(), Purpose::Ask);
    }
    let scenarios = [scenario];
    let folder = folders(&scenarios, &args.report, "-compare")?.remove(0);
    studio.run(
        &scenarios,
        |_| purpose,
        |_, findings| studio.publish(findings, &folder, &args.report, args.top),
    )?;
    Ok(Outcome::Done)
}

fn folder_name(path: &Path) -> String {
    let whole = std::fs::canonicalize(path).ok().filter(|_| path.file_name().is_none());
    let path = whole.as_deref().unwrap_or(path);
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

pub fn sensitivity(args: &args::Sensitivity, form: Form) -> Result<Outcome> {
    let (scenario, bar) = (args.sampling.over(file_or_model(&args.scenario)?)?, Bar::new());
    let question = question(&scenario, args.measure.as_deref())?;
    let folder = folders(slice::from_ref(&scenario), &args.report, "-sensitivity")?.remove(0);
    let studio = Studio::new(&bar, args.sampling.threads, form)?;
    let lab = Lab::new(&scenario, &studio.library)?;
    studio.present(
        slice::from_ref(&scenario),
        |_| study::sensitivity(lab, question.clone(), &args.only, args.top.into(), &studio.sampler),
        |_, findings| studio.publish(findings, &folder, &args.report, 0),
    )?;
    Ok(Outcome::Done)
}

pub fn tune(args: &args::Tune, form: Form) -> Result<Outcome> {
    let (scenario, bar) = (args.sampling.over(file_or_model(&args.scenario)?)?, Bar::new());
    let goal = Goal {
        vary: argument(&args.vary),
        question: question(&scenario, args.measure.as_deref())?,
        target: argument(&args.target),
        within: args.within.as_deref().map(argument),
        wants_patch: args.patch.is_some(),
    };
    args.patch.as_deref().map(require_replaceable).transpose()?;
    let studio = Studio::new(&bar, args.sampling.threads, form)?;
    let lab = Lab::new(&scenario, &studio.library)?;
    let study = |_| study::tune(lab, &goal, &studio.sampler);
    let report = studio.present(slice::from_ref(&scenario), study, |_, findings| {
        let mut text = terminal::tuning(findings);
        let patch = findings.tuned.as_ref().and_then(|tuned| tuned.patch.as_ref());
        match (&args.patch, patch) {
            (Some(path), Some(patch)) => {
                write_patch(path, patch)?;
                findings.files.push(path.display().to_string());
                text += &format!(
                    "\nWrote {}. It belongs in your mod's Patches folder.\n",
                    path.display()
                );
            }
            (Some(_), None) => text += "\nNo patch was written.\n",
            (None, _) => {}
        }
        Ok(text)
    })?;
    let is_reached = report.scenarios[0].tuned.as_ref().is_some_and(|tuned| tuned.is_reached);
    Ok(if is_reached { Outcome::Done } else { Outcome::CheckFailed })
}

/// The measure that was named, or else the scenario's only one.
fn question(scenario: &Scenario, named: Option<&str>) -> Result<Question> {
    let own: Vec<&Question> =
        scenario.questions.iter().filter(|question| question.claim.is_none()).collect();
    match (named, own.as_slice()) {
        (Some(text), _) => Ok(scenario.measure(&argument(text))),
        (None, [only]) => Ok((*only).clone()),
        (None, _) => {
            let example =
                own.first().and_then(|first| first.name.as_deref()).unwrap_or("mean(COLUMN)");
            Err(Error::new("which measure is meant?")
                .help(format!("name it, as in --measure \"{example}\"")))
        }
    }
}

fn require_replaceable(path: &Path) -> Result<()> {
    let is_ours =
        |bytes: Vec<u8>| bytes.is_empty() || String::from_utf8_lossy(&bytes).contains(PATCH_MARK);
    match !path.exists() || (path.is_file() && std::fs::read(path).is_ok_and(is_ours)) {
        true => Ok(()),
        false => Err(Error::new(format!(
            "{} is in the way, and is not a patch that oddsmith wrote",
            path.display()
        ))
        .help("give --patch the name of a new file")),
    }
}

fn write_patch(path: &Path, patch: &str) -> Result<()> {
    require_replaceable(path)?;
    write_whole(path, |out| {
        write!(out, "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n{PATCH_MARK}\n{patch}")
            .map_err(|cause| Error::file("write", path, &cause))
    })
}
