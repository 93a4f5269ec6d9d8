//! The commands that sample.

use super::Outcome;
use super::args::{self, argument};
use super::output;
use super::progress::Bar;
use super::publish::{Studio, folders};
use crate::error::{Error, Result};
use crate::games::{self, Library};
use crate::number::count;
use crate::report::{Findings, Report, terminal, write_whole};
use crate::sampler::{Progress, Sampler};
use crate::scenario::Scenario;
use crate::study::{Lab, Plan, Purpose};
use crate::tables::{Format, RowWriter};

pub fn run(args: &args::Run, json: bool) -> Result<Outcome> {
    let (scenarios, bar) = (args.sampling.load(&args.scenarios)?, Bar::new());
    let folders = folders(&scenarios, &args.report, "")?;
    let studio = Studio::new(&bar, args.sampling.threads, json)?;
    studio.run(&scenarios, Purpose::Report, |index, findings| {
        let gap = if index > 0 { "\n" } else { "" };
        Ok(gap.to_owned() + &studio.publish(findings, &folders[index], &args.report, 0)?)
    })?;
    Ok(Outcome::Done)
}

pub fn check(args: &args::Check, json: bool) -> Result<Outcome> {
    let (scenarios, bar) = (args.sampling.load(&args.scenarios)?, Bar::new());
    let studio = Studio::new(&bar, args.sampling.threads, json)?;
    let report =
        studio.run(&scenarios, Purpose::Check, |_, findings| Ok(terminal::verdicts(findings)))?;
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
    let path = std::path::Path::new(&args.model);
    let own = if path.is_file() || args.model.ends_with(".toml") {
        Scenario::from_file(path)?
    } else {
        Scenario::of_model(argument(&args.model))
    };
    let questions = args.measures.iter().map(|measure| own.measure(&argument(measure))).collect();
    let scenario = args.sampling.over(Scenario { questions, ..own.bare() })?;
    Studio::new(&Bar::new(), args.sampling.threads, json)?.run(
        &[scenario],
        Purpose::Ask,
        |_, findings| Ok(terminal::answers(findings)),
    )?;
    Ok(Outcome::Done)
}

pub fn sample(args: &args::Sample, json: bool) -> Result<Outcome> {
    let format = Format::of(&args.out)?;
    let mut scenario = args.sampling.over(Scenario::from_file(&args.scenario)?)?;
    if args.sampling.exact {
        return Err(Error::new("`sample` writes samples, and --exact draws none"));
    }
    scenario.setup.exact = None;
    let library = Library::default();
    let plan = Plan::new(Lab::new(&scenario, &library)?, Purpose::Check)?;
    let (run, bar) = (plan.own()?, Bar::new());
    let sampler = Sampler::new(args.sampling.threads, &bar)?;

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
    let members = scenario.setup.group.unwrap_or(1) as u64;
    (findings.failed, findings.capped) = (findings.failed / members, findings.capped / members);

    if !scenario.variants.is_empty() || !scenario.sweep.is_empty() {
        findings.warnings.push(
            "The rows are the scenario's own, not those of its variants or its sweep.".to_owned(),
        );
    }
    findings.warnings.extend(run.mishaps(findings.failed, findings.capped, findings.samples));
    findings.warnings.iter().for_each(|warning| output::warn(warning));
    findings.files.push(args.out.display().to_string());
    let done = format!(
        "Wrote {} {} to {}\n",
        count(findings.samples),
        if scenario.setup.group.is_some() { "groups" } else { findings.samples_are },
        args.out.display()
    );
    output::print(&if json { Report::new(vec![findings]).to_json() } else { done })?;
    Ok(Outcome::Done)
}

pub fn import(args: &args::Import) -> Result<Outcome> {
    output::print(&games::import(&argument(&args.name), &args.game)?)?;
    Ok(Outcome::Done)
}
