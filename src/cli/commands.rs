//! The commands that sample.

use std::slice;

use super::Outcome;
use super::args;
use super::load::{argument, file_or_model, left_out};
use super::output;
use super::progress::Bar;
use super::publish::{Form, Studio, folders, reports_folder};
use crate::error::Result;
use crate::games;
use crate::report::{Findings, Ledger, Observed, Report, terminal};
use crate::scenario::Scenario;
use crate::study::{self, Lab, Purpose, Wanted};

pub fn run(args: &args::Run, report: &args::ReportArgs, form: Form) -> Result<Outcome> {
    let (scenarios, bar) = (args.sampling.load(&args.scenarios)?, Bar::new());
    let folders = folders(&scenarios, report, "")?;
    let studio = Studio::new(&bar, args.sampling.threads, form)?;
    studio.run(
        &scenarios,
        |_| Purpose::Report,
        |index, findings| {
            let gap = if index > 0 { "\n" } else { "" };
            Ok(gap.to_owned() + &studio.publish(findings, &folders[index], report, 0)?)
        },
    )?;
    Ok(Outcome::Done)
}

pub fn check(args: &args::Check, form: Form) -> Result<Outcome> {
    let (scenarios, bar) = (args.sampling.load(&args.scenarios)?, Bar::new());
    let studio = Studio::new(&bar, args.sampling.threads, form)?;
    let report = studio.run(
        &scenarios,
        |_| Purpose::Check,
        |_, findings| Ok(terminal::verdicts(findings)),
    )?;
    if form == Form::Text {
        output::print(&tally(&report))?;
    }
    Ok(if report.is_as_expected() { Outcome::Done } else { Outcome::CheckFailed })
}

pub fn ask(args: &args::Ask, form: Form) -> Result<Outcome> {
    let path = std::path::Path::new(&args.model);
    let own = if path.is_file() || args.model.ends_with(".toml") {
        Scenario::from_file(path)?
    } else {
        Scenario::of_model(argument(&args.model))
    };
    let questions = args.measures.iter().map(|measure| own.measure(&argument(measure))).collect();
    let scenario = args.sampling.over(Scenario { questions, ..own.bare() })?;
    Studio::new(&Bar::new(), args.sampling.threads, form)?.run(
        &[scenario],
        |_| Purpose::Ask,
        |_, findings| {
            findings.warnings.extend(left_out(&own));
            Ok(terminal::answers(findings))
        },
    )?;
    Ok(Outcome::Done)
}

pub fn explain(args: &args::Explain, form: Form) -> Result<Outcome> {
    let mut whole = args.sampling.over(file_or_model(&args.scenario)?)?;
    let scenario = whole.narrowed(args.variant.as_deref().map(argument).as_ref(), args.claim)?;
    // Whoever picks one variant or claim expects no other.
    if args.variant.is_some() || args.claim.is_some() {
        whole.variants.clear();
    }
    let bar = Bar::new();
    let wanted = args
        .condition
        .as_deref()
        .map(argument)
        .map_or(Wanted::Sample(args.sample.unwrap_or(0)), Wanted::Where);
    let studio = Studio::new(&bar, args.sampling.threads, form)?;
    let lab = Lab::new(&scenario, &studio.library)?;
    let study = |_| study::explain(lab, &wanted, &studio.sampler);
    let report = studio.present(slice::from_ref(&scenario), study, |_, findings| {
        findings.warnings.extend(left_out(&whole));
        Ok(terminal::explanation(findings))
    })?;
    Ok(if report.scenarios[0].explained.is_some() { Outcome::Done } else { Outcome::CheckFailed })
}

pub fn observed(args: &args::Observed, form: Form) -> Result<Outcome> {
    let whole = args.sampling.over(file_or_model(&args.scenario)?)?;
    let scenario = whole.narrowed(None, None)?;
    let bar = Bar::new();
    let folder = folders(slice::from_ref(&scenario), &args.report, "-observed")?.remove(0);
    let studio = Studio::new(&bar, args.sampling.threads, form)?;
    let (lab, condition) =
        (Lab::new(&scenario, &studio.library)?, args.condition.as_deref().map(argument));
    let study = |_| {
        study::observed(
            lab,
            &crate::folder::in_any_case(&args.file),
            condition.as_ref(),
            &studio.sampler,
        )
    };
    let report = studio.present(slice::from_ref(&scenario), study, |_, findings| {
        findings.warnings.extend(left_out(&whole));
        studio.publish(findings, &folder, &args.report, 0)
    })?;
    let is_contradicted =
        report.scenarios[0].observed.as_ref().is_some_and(Observed::is_contradiction);
    Ok(if is_contradicted { Outcome::CheckFailed } else { Outcome::Done })
}

pub fn ledger(args: &args::Ledger, form: Form) -> Result<Outcome> {
    let (scenarios, bar) = (args.sampling.load(&args.scenarios)?, Bar::new());
    let studio = Studio::new(&bar, args.sampling.threads, form)?;
    // Among a document's claims, only the charts that were asked for are drawn.
    let purpose = |scenario: &Scenario| match scenario.filing.document.is_some()
        && scenario.charts.len() + scenario.tables.len() == 0
    {
        true => Purpose::Check,
        false => Purpose::Report,
    };
    let report = studio.run(&scenarios, purpose, |_, findings| {
        let is_amiss = findings.claims().any(|(_, claim)| claim.verdict != claim.expect);
        Ok(if is_amiss { terminal::verdicts(findings) } else { String::new() })
    })?;
    let stems = scenarios.iter().map(|scenario| {
        scenario.path.as_deref().and_then(|path| path.file_stem()?.to_str()).unwrap_or_default()
    });
    let folder = Ledger::new(stems.zip(&report.scenarios)).folder(&studio.typed.whole());
    let out = args.out.clone().unwrap_or_else(|| reports_folder(&scenarios));
    let stale =
        if args.check { folder.stale(&out) } else { folder.write(&out).map(|()| Vec::new())? };
    if form == Form::Text {
        let state = match stale.is_empty() {
            true => format!("The ledger is up to date: {}", out.join("index.html").display()),
            false => format!("Out of date: {}. Run this again without --check.", stale.join(", ")),
        };
        output::print(&format!("{}{state}\n", tally(&report)))?;
    }
    Ok(if report.is_as_expected() && stale.is_empty() {
        Outcome::Done
    } else {
        Outcome::CheckFailed
    })
}

fn tally(report: &Report) -> String {
    let claims = || report.scenarios.iter().flat_map(Findings::claims);
    let unexpected = claims().filter(|(_, claim)| claim.verdict != claim.expect).count();
    format!("Claims checked: {}. Not as expected: {unexpected}.\n", claims().count())
}

pub fn import(args: &args::Import) -> Result<Outcome> {
    output::print(&games::import(&argument(&args.name), &args.game)?)?;
    Ok(Outcome::Done)
}
