//! What each command does with the report that its task gives.

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use super::args::{self, ReportArgs};
use super::console::Console;
use super::patch_file::PatchFile;
use super::windows::profile::without_using_lines;
use super::write::{self, write_bytes};
use super::{Outcome, output, places};
use crate::base::error::{Error, Result};
use crate::findings::Findings;
use crate::task::{self, Task};
use crate::{Engine, Report, TextOptions};

/// Runs a task whose scenarios each get a report's folder. `ending` keeps those apart from another command's.
pub fn publish(
    console: &Console,
    engine: &Engine,
    task: &Task,
    args: &ReportArgs,
    ending: &str,
) -> Result<Outcome> {
    let scenarios = engine.scenarios(task)?;
    let folders = places::folders(&scenarios, args.out.as_deref(), ending)?;
    let report = console.run(engine, task, &scenarios, |index, part| {
        let folder = folders
            .get(index)
            .ok_or_else(|| Error::new("a scenario was added while the others ran"))?;
        let files = part.files();
        write::write_folder(folder, &files)?;
        part.note_written(files.into_iter().map(|file| file.name));
        let page = folder.join("index.html");
        if args.open && open::that_detached(&page).is_err() {
            output::warn(&format!(
                "No browser could be started. Open {} yourself.",
                page.display()
            ));
        }
        Ok(format!("\nReport: {}\n", page.display()))
    })?;
    Ok(Outcome::of(&report))
}

pub fn audit(console: &Console, args: &args::Audit) -> Result<Outcome> {
    let engine = args.sampling().engine();
    let task = args.task()?;
    // A folder that is no mod is refused before anything is said about where its report would go.
    engine.scenarios(&task)?;
    let read = args.against.iter().chain(&args.mods).chain(&args.game);
    let out = places::of_audit(&args.folder, read, args.report.out.as_deref())?;
    publish(console, &engine, &task, &ReportArgs { out: Some(out), ..args.report }, "")
}

pub fn check(console: &Console, args: &args::Check) -> Result<Outcome> {
    let report = console.show(&args.sampling.engine(), &args.task()?)?;
    console.say(|| tally(&report))?;
    if args.strict && report.findings().any(Findings::has_mod_problems) {
        console.say(|| "The mods have problems, which --strict does not allow.\n".to_owned())?;
    }
    Ok(Outcome::of(&report))
}

pub fn tune(console: &Console, args: &args::Tune) -> Result<Outcome> {
    let engine = args.sampling.engine();
    let task = args.task()?;
    let Some(path) = &args.patch else {
        return console.show(&engine, &task).map(|report| Outcome::of(&report));
    };
    let scenarios = engine.scenarios(&task)?;
    let file = PatchFile { path, is_forced: args.force };
    file.check()?;
    // The search may have been long, so its answer is shown even if the patch is refused.
    let mut written = Ok(());
    let report = console.run(&engine, &task, &scenarios, |_, part| {
        if let Some(refusal) = part.patch_refusal() {
            let advice =
                "edit the value where it is written, or give the file a name that sorts later";
            written = Err(Error::new(refusal).help(advice));
        } else if let Some((figure, patch)) = part.patch() {
            written = file.write(figure, patch);
            if written.is_ok() {
                let name = path.display();
                part.note_written([name.to_string()]);
                return Ok(format!("\nWrote {name}. It belongs in your mod's Patches folder.\n"));
            }
        }
        Ok("\nNo patch was written.\n".to_owned())
    })?;
    written.map(|()| Outcome::of(&report))
}

pub fn ledger(console: &Console, args: &args::Ledger) -> Result<Outcome> {
    let engine = args.sampling.engine();
    let task = args.task()?;
    let scenarios = engine.scenarios(&task)?;
    let mut report = console.run(&engine, &task, &scenarios, |_, _| Ok(String::new()))?;
    report.note_commands(&console.typed.whole(), "");
    let files = report.files();
    let out = args.out.clone().unwrap_or_else(|| places::reports_folder(&scenarios));
    let stale = if args.check {
        write::stale(&out, &files)
    } else {
        write::write_folder(&out, &files)?;
        Vec::new()
    };
    let state = if stale.is_empty() {
        format!("The ledger is up to date: {}", out.join("index.html").display())
    } else {
        format!("Out of date: {}. Run this again without --check.", stale.join(", "))
    };
    console.say(|| format!("{}{state}\n", tally(&report)))?;
    Ok(if stale.is_empty() { Outcome::of(&report) } else { Outcome::CheckFailed })
}

fn tally(report: &Report) -> String {
    let statements = report.findings().flat_map(Findings::statements);
    let outcomes: Vec<bool> = statements.flat_map(|own| own.are_as_expected()).collect();
    let unexpected = outcomes.iter().filter(|is_as_expected| !**is_as_expected).count();
    format!("Claims checked: {}. Not as expected: {unexpected}.\n", outcomes.len())
}

/// Prints what a task that samples nothing gives.
pub fn look_up(console: &Console, task: &Task) -> Result<Outcome> {
    let report = Engine::new().run(task)?;
    console.print(&report, || report.to_text(console.text))?;
    Ok(Outcome::Done)
}

/// Prints the text of a file, whatever form was asked for.
pub fn print_file(task: &Task) -> Result<Outcome> {
    output::print(&Engine::new().run(task)?.to_text(TextOptions::default()))?;
    Ok(Outcome::Done)
}

pub fn new(console: &Console, args: &args::New) -> Result<Outcome> {
    let task = Task::New(task::New { name: args.name.clone() });
    let Some(path) = &args.out else { return look_up(console, &task) };
    let report = Engine::new().run(&task)?;
    if path.exists() {
        return Err(Error::new(format!("cannot create {}: it exists already", path.display())));
    }
    let [scenario, schema] =
        <[_; 2]>::try_from(report.files()).expect("a starter comes with its schema");
    write_bytes(path, &scenario.bytes)?;
    write_unless_there(&path.with_file_name(&schema.name), &schema.bytes)?;
    console.print(&report, || {
        format!(
            "Wrote {0}. With {1} beside it, an editor can complete its keys.\n\
             To run it:  oddsmith run \"{0}\"\n",
            path.display(),
            schema.name
        )
    })?;
    Ok(Outcome::Done)
}

fn write_unless_there(path: &Path, bytes: &[u8]) -> Result<()> {
    if path.exists() { Ok(()) } else { write_bytes(path, bytes) }
}

pub fn completions(args: &args::Completions) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut args::Cli::command(), "oddsmith", &mut script);
    let script = String::from_utf8_lossy(&script);
    match args.shell {
        Shell::PowerShell => output::print(&without_using_lines(&script))?,
        _ => output::print(&script)?,
    }
    Ok(Outcome::Done)
}
