//! `sample`: writing the samples themselves, and never over anybody's work.

use std::path::Path;
use std::time::SystemTime;

use super::load::left_out;
use super::progress::Bar;
use super::{Outcome, args, output};
use crate::error::{Error, Result};
use crate::games::Library;
use crate::number::count;
use crate::report::{Report, is_sealed, write_whole};
use crate::sampler::{Progress, Sampler};
use crate::scenario::Scenario;
use crate::study::{Lab, Plan, Purpose};
use crate::tables::{Format, RowMatcher, RowWriter};

pub fn sample(args: &args::Sample, json: bool) -> Result<Outcome> {
    let format = Format::of(&args.out)?;
    let as_written = Scenario::from_file(&args.scenario)?;
    let own_seed = as_written.seed;
    let mut scenario = args.sampling.over(as_written)?;
    if args.sampling.exact {
        return Err(Error::new("`sample` writes samples, and --exact draws none"));
    }
    scenario.setup.exact = None;
    let library = Library::default();
    let lab = Lab::new(&scenario, &library)?;
    let plan = Plan::new(lab, Purpose::Check)?;
    let bar = Bar::new();
    let sampler = Sampler::new(args.sampling.threads, &bar)?;
    let mut findings = plan.blank_findings();
    let own = plan.own()?;
    let raised = lab.with_cap_for(own, findings.samples, &sampler)?;
    let run = raised.as_ref().unwrap_or(own);

    let before = version(&args.out);
    let is_drawn_with = |seed| is_drawn_again(&args.out, format, lab, seed, &sampler);
    let may_replace = args.force
        || before.is_none_or(|(length, _)| length == 0)
        || is_sealed(&args.out)
        || is_drawn_with(scenario.seed)
        || (own_seed != scenario.seed && is_drawn_with(own_seed));
    if !may_replace {
        bar.clear();
        return Err(in_the_way(&args.out, "is not an earlier export, or has been edited"));
    }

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
        writer.finish()?;
        if !args.force && version(&args.out).is_some_and(|now| Some(now) != before) {
            return Err(in_the_way(&args.out, "was changed while the samples were drawn"));
        }
        Ok(())
    });
    bar.clear();
    written?;
    let members = scenario.setup.group.unwrap_or(1) as u64;
    findings.failed /= members;
    findings.capped /= members;

    findings.warnings.extend(left_out(&scenario));
    let if_capped = "Their rows hold the values as they stood then, which are not final.";
    findings.warnings.extend(run.mishaps(
        findings.failed,
        findings.capped,
        findings.samples,
        if_capped,
    ));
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

/// The length and time of the file, if there is one.
fn version(path: &Path) -> Option<(u64, Option<SystemTime>)> {
    path.metadata().ok().map(|about| (about.len(), about.modified().ok()))
}

/// Whether a file holds the scenario's first samples with this seed, and nothing else.
/// That finds an export which has no seal, such as a copy or one of 0.1.0.
fn is_drawn_again(path: &Path, format: Format, lab: Lab, seed: u64, sampler: &Sampler) -> bool {
    let scenario = Scenario { seed, ..lab.scenario.clone() };
    let compare = || {
        let plan = Plan::new(Lab::new(&scenario, lab.library)?, Purpose::Check)?;
        let program = &plan.own()?.program;
        let mut matcher = RowMatcher::open(path, format, &program.columns)?;
        sampler.progress.aim("Reading the earlier file", 0, matcher.samples);
        sampler.stream(program, matcher.samples, |blocks| matcher.compare(&blocks))?;
        matcher.finish()
    };
    compare().is_ok()
}

fn in_the_way(path: &Path, why: &str) -> Error {
    Error::new(format!("{} is in the way, and {why}", path.display()))
        .help("choose another name, or add --force to replace it")
}
