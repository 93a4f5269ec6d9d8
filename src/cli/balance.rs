//! The commands that balance a mod: `compare`, `sensitivity` and `tune`.

use std::path::Path;
use std::slice;

use super::Outcome;
use super::args;
use super::load::{argument, file_or_model, left_out};
use super::patch_file::PatchFile;
use super::progress::Bar;
use super::publish::{Form, Studio, folders};
use crate::error::{Error, Result};
use crate::report::{Tuned, terminal};
use crate::scenario::{Question, Scenario, Setting, Setup, Variant};
use crate::study::{self, Goal, Lab, Purpose};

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
        |_, findings| {
            findings.warnings.extend(left_out(&scenario));
            studio.publish(findings, &folder, &args.report, 0)
        },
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
    let file = args.patch.as_deref().map(|path| PatchFile { path, is_forced: args.force });
    file.as_ref().map(PatchFile::check).transpose()?;
    let studio = Studio::new(&bar, args.sampling.threads, form)?;
    let lab = Lab::new(&scenario, &studio.library)?;
    let study = |_| study::tune(lab, &goal, &studio.sampler);
    // The search may have been long, so its answer is shown even if the patch is refused.
    let mut written = Ok(());
    let report = studio.present(slice::from_ref(&scenario), study, |_, findings| {
        findings.warnings.extend(left_out(&scenario));
        let text = terminal::tuning(findings);
        let Some(file) = &file else { return Ok(text) };
        if let Some(Tuned { path: figure, patch: Some(patch), .. }) = &findings.tuned {
            written = file.write(figure, patch);
            if written.is_ok() {
                let name = file.path.display();
                findings.files.push(name.to_string());
                return Ok(format!(
                    "{text}\nWrote {name}. It belongs in your mod's Patches folder.\n"
                ));
            }
        }
        Ok(text + "\nNo patch was written.\n")
    })?;
    written?;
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
