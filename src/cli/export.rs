//! `sample`: writing the samples themselves, and never over anybody's work.

use std::path::Path;
use std::time::SystemTime;

use super::console::Console;
use super::progress::Bar;
use super::seal::is_sealed;
use super::write::write_whole;
use super::{Outcome, args};
use crate::base::error::{Error, Result};
use crate::base::number::count;
use crate::{Hooks, Report, Task};

pub fn sample(console: &Console, args: &args::Sample) -> Result<Outcome> {
    let bar = Bar::new();
    let report = write_rows(args, &bar);
    bar.clear();
    let mut report = report?;

    let path = args.out.display().to_string();
    report.note_written([&path]);
    let basis = &report.findings().next().expect("there is one scenario").basis;
    let samples_are = if basis.provenance.group.is_some() { "groups" } else { &basis.samples_are };
    console
        .print(&report, || format!("Wrote {} {samples_are} to {path}\n", count(basis.samples)))?;
    Ok(Outcome::Done)
}

fn write_rows(args: &args::Sample, bar: &Bar) -> Result<Report> {
    let engine = args.sampling.engine();
    let sample = args.task()?;
    let task = Task::Sample(sample.clone());
    // A scenario that cannot be read must not leave a new folder behind.
    engine.scenarios(&task)?;

    // An export may have lost its seal, as a copy does, or be one of 0.1.0. Then its rows tell.
    let before = version(&args.out);
    let may_replace = args.force
        || before.is_none_or(|(length, _)| length == 0)
        || is_sealed(&args.out)
        || engine.is_export(&sample, &args.out, Hooks::new().progress(bar))?;
    if !may_replace {
        return Err(in_the_way(&args.out, "is not an earlier export, or has been edited"));
    }
    write_whole(&args.out, |out| {
        let report = engine.run_with(&task, Hooks::new().progress(bar).rows(out))?;
        if !args.force && version(&args.out).is_some_and(|now| Some(now) != before) {
            return Err(in_the_way(&args.out, "was changed while the samples were drawn"));
        }
        Ok(report)
    })
}

/// The length and time of the file, if there is one.
fn version(path: &Path) -> Option<(u64, Option<SystemTime>)> {
    path.metadata().ok().map(|about| (about.len(), about.modified().ok()))
}

fn in_the_way(path: &Path, why: &str) -> Error {
    Error::new(format!("{} is in the way, and {why}", path.display()))
        .help("choose another name, or add --force to replace it")
}
