//! The commands that sample.

use std::path::{Path, PathBuf};

use super::Outcome;
use super::args::{self, argument};
use super::output;
use super::progress::Bar;
use crate::error::{Error, Result};
use crate::games::{self, Library};
use crate::number::count;
use crate::report::{Findings, Folder, Report, terminal, write_whole};
use crate::sampler::{Progress, Sampler};
use crate::scenario::{Question, Scenario};
use crate::study::{Plan, Purpose};
use crate::tables::{Format, RowWriter};

/// Checks every scenario before it samples any, then hands each one's findings to `finish`.
fn study(
    scenarios: &[Scenario],
    purpose: Purpose,
    threads: Option<usize>,
    json: bool,
    mut finish: impl FnMut(usize, &mut Findings, &Sampler) -> Result<String>,
) -> Result<Report> {
    let (library, bar) = (Library::default(), Bar::new());
    let sampler = Sampler::new(threads, &bar)?;
    let plans: Vec<Plan> = scenarios
        .iter()
        .map(|scenario| {
            Plan::new(scenario, purpose, &library).map_err(|error| within(scenario, error))
        })
        .collect::<Result<_>>()?;
    let mut all = Vec::new();
    for (index, plan) in plans.iter().enumerate() {
        let findings = plan.run(&sampler);
        bar.clear();
        let mut findings = findings.map_err(|error| within(&scenarios[index], error))?;
        let text = finish(index, &mut findings, &sampler)?;
        if !json {
            output::print(&text)?;
        }
        findings.warnings.iter().for_each(|warning| output::warn(warning));
        all.push(findings);
    }
    let report = Report::new(all);
    if json {
        output::print(&report.to_json())?;
    }
    Ok(report)
}

/// Says which scenario an error is about, if it points at no line.
fn within(scenario: &Scenario, error: Error) -> Error {
    match &scenario.path {
        Some(path) => error.in_file(path),
        None => error,
    }
}

pub fn run(args: &args::Run, json: bool) -> Result<Outcome> {
    let scenarios = args.sampling.load(&args.scenarios)?;
    let folders = report_folders(&scenarios, args.out.as_deref())?;
    study(&scenarios, Purpose::Report, args.sampling.threads, json, |index, findings, sampler| {
        sampler.install(|| Folder::new(findings)).write(&folders[index])?;
        let page = folders[index].join("index.html");
        if args.open && open::that_detached(&page).is_err() {
            output::warn(&format!(
                "No browser could be started. Open {} yourself.",
                page.display()
            ));
        }
        let gap = if index > 0 { "\n" } else { "" };
        Ok(format!("{gap}{}\nReport: {}\n", terminal::summary(findings), page.display()))
    })?;
    Ok(Outcome::Done)
}

fn report_folders(scenarios: &[Scenario], out: Option<&Path>) -> Result<Vec<PathBuf>> {
    if out.is_some() && scenarios.len() > 1 {
        return Err(Error::new(
            "--out names one scenario's folder, but there are several scenarios",
        ));
    }
    let mut folders: Vec<PathBuf> = Vec::new();
    for path in scenarios.iter().filter_map(|scenario| scenario.path.as_deref()) {
        let stem = path
            .file_stem()
            .filter(|stem| *stem != "." && *stem != "..")
            .unwrap_or("report".as_ref());
        let folder = out.map_or_else(|| Path::new("reports").join(stem), Path::to_path_buf);
        if folders.iter().any(|other| other.as_os_str().eq_ignore_ascii_case(&folder)) {
            return Err(Error::new(format!(
                "two scenarios would both write to {}",
                folder.display()
            ))
            .help("rename one of their files"));
        } else if folder.is_file() {
            return Err(Error::new(format!(
                "{} is a file, but a report needs a folder",
                folder.display()
            )));
        }
        folders.push(folder);
    }
    Ok(folders)
}

pub fn check(args: &args::Check, json: bool) -> Result<Outcome> {
    let scenarios = args.sampling.load(&args.scenarios)?;
    let report =
        study(&scenarios, Purpose::Check, args.sampling.threads, json, |_, findings, _| {
            Ok(terminal::verdicts(findings))
        })?;
    if !json {
        let claims = || report.scenarios.iter().flat_map(Findings::claims);
        let unexpected = claims().filter(|(_, claim)| claim.verdict != claim.expect).count();
        output::print(&format!(
            "Claims checked: {}. Not as expected: {unexpected}.\n",
            claims().count()
        ))?;
    }
    Ok(if report.is_as_expected() { Outcome::Done } else { Outcome::CheckFailed })
}

pub fn ask(args: &args::Ask, json: bool) -> Result<Outcome> {
    let question =
        |measure: &String| Question { name: None, measure: argument(measure), claim: None };
    let questions = args.measures.iter().map(question).collect();
    let scenario =
        args.sampling.over(Scenario { questions, ..Scenario::of_model(argument(&args.model)) })?;
    study(&[scenario], Purpose::Ask, args.sampling.threads, json, |_, findings, _| {
        Ok(terminal::answers(findings))
    })?;
    Ok(Outcome::Done)
}

pub fn sample(args: &args::Sample, json: bool) -> Result<Outcome> {
    let format = Format::of(&args.out)?;
    let scenario = args.sampling.over(Scenario::from_file(&args.scenario)?)?;
    let plan = Plan::new(&scenario, Purpose::Check, &Library::default())?;
    let (run, bar) = (plan.base(), Bar::new());
    let sampler = Sampler::new(args.sampling.threads, &bar)?;
    plan.require_hope(run)?;

    let mut findings = plan.blank_findings();
    bar.aim(&findings.title, 0, findings.samples);
    let written = write_whole(&args.out, |out| {
        let mut writer = RowWriter::new(out, format, &run.program.columns)?;
        sampler.stream(&run.program, findings.samples, |blocks| {
            findings.failed +=
                blocks.iter().map(|(block, _)| block.failed.len() as u64).sum::<u64>();
            findings.capped +=
                blocks.iter().map(|(block, _)| block.capped.len() as u64).sum::<u64>();
            writer.write(&blocks)
        })?;
        writer.finish()
    });
    bar.clear();
    written?;

    if !scenario.variants.is_empty() {
        findings.warnings.push("The rows are the scenario's own, not its variants'.".to_owned());
    }
    findings.warnings.extend(plan.mishaps(run, findings.failed, findings.capped, findings.samples));
    findings.warnings.iter().for_each(|warning| output::warn(warning));
    findings.files.push(args.out.display().to_string());
    let done = format!(
        "Wrote {} {} to {}\n",
        count(findings.samples),
        findings.samples_are,
        args.out.display()
    );
    output::print(&if json { Report::new(vec![findings]).to_json() } else { done })?;
    Ok(Outcome::Done)
}

pub fn import(args: &args::Import) -> Result<Outcome> {
    output::print(&games::import(&argument(&args.name), &args.game)?)?;
    Ok(Outcome::Done)
}
