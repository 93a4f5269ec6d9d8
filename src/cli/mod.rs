//! The command line. It turns arguments into a task, and prints and writes what comes back.

mod args;
mod commands;
mod console;
mod drafts;
mod export;
mod output;
mod patch_file;
mod places;
mod progress;
mod rerun;
mod seal;
mod signals;
mod tasks;
mod watch;
mod web;
mod windows;
mod write;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use crate::Report;
use crate::base::error::{Error, Result};
use crate::task::{self, Task};
use crate::web::link::Site;
use args::{Cli, Command};
use commands::publish;
use console::{Console, Form};
use rerun::CommandLine;

/// How a command ended, when its input was good.
enum Outcome {
    Done,
    CheckFailed,
}

impl Outcome {
    fn of(report: &Report) -> Self {
        if report.is_success() { Self::Done } else { Self::CheckFailed }
    }
}

pub fn main() -> ExitCode {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    if cfg!(windows) {
        arguments = windows::arguments::with_trailing_backslashes(arguments);
    }
    let from_explorer =
        windows::has_own_window().then(|| windows::arguments::from_explorer(&arguments));
    let Some(arguments) = from_explorer.flatten() else { return start(arguments) };
    // The workbench ends by itself only on a fault, whose message would go with the window.
    let code = start(arguments);
    output::complain("Press Enter to close this window.\n");
    let _ = std::io::stdin().read_line(&mut String::new());
    code
}

fn start(arguments: Vec<OsString>) -> ExitCode {
    let mut program = Cli::command();
    let matches = program.try_get_matches_from_mut(arguments);
    let matches = matches.unwrap_or_else(|error| with_request_tip(error).exit());
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    signals::watch();
    let form = match cli.format {
        Some(format) => Form::Markup(format.into()),
        None if cli.json => Form::Json,
        None => Form::Text,
    };
    let (text, typed) = (output::text_options(), CommandLine::new(&program, &matches));
    let site = cli.site.map(Site::try_from).transpose();
    match site.and_then(|site| run(cli.command, Console { form, text, typed, site })) {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::CheckFailed) => ExitCode::from(1),
        Err(error) => {
            output::error(&error);
            ExitCode::from(2)
        }
    }
}

fn run(command: Command, mut console: Console) -> Result<Outcome> {
    if let Command::Compare(args) = &command {
        console.text.most_changes = args.top;
    }
    let console = &console;
    let show = |engine, task| console.show(&engine, &task).map(|report| Outcome::of(&report));
    match command {
        Command::Run(args) if args.watch => watch::run(console, &args),
        Command::Run(args) => {
            publish(console, &args.sampling.engine(), &args.task()?, &args.report, "")
        }
        Command::Check(args) => commands::check(console, &args),
        Command::Ask(args) => show(args.sampling.engine(), args.task()?),
        Command::Audit(args) => commands::audit(console, &args),
        Command::Compare(args) => {
            publish(console, &args.sampling.engine(), &args.task()?, &args.report, "-compare")
        }
        Command::Sensitivity(args) => {
            publish(console, &args.sampling.engine(), &args.task()?, &args.report, "-sensitivity")
        }
        Command::Tune(args) => commands::tune(console, &args),
        Command::Observed(args) => {
            publish(console, &args.sampling.engine(), &args.task()?, &args.report, "-observed")
        }
        _ if matches!(console.form, Form::Markup(_)) => {
            Err(Error::new("--format goes with the commands that give verdicts or tables")
                .help("those are run, check, ask, audit, compare, sensitivity, tune and observed"))
        }
        Command::Web(args) => web::serve(&args, console.site.clone()),
        Command::Explain(args) => show(args.sampling.engine(), args.task()?),
        Command::Ledger(args) => commands::ledger(console, &args),
        Command::Sample(args) => export::sample(console, &args),
        Command::Models(args) => commands::look_up(console, &args.task()),
        Command::New(args) => commands::new(console, &args),
        Command::Schema => commands::print_file(&Task::Schema),
        Command::Completions(args) => commands::completions(&args),
        Command::Import(args) => {
            commands::print_file(&Task::Import(task::Import::new(&args.name, args.game)))
        }
    }
}

/// An option that does not exist is most often a request key, for which clap's own tip misleads.
fn with_request_tip(mut error: clap::Error) -> clap::Error {
    use clap::error::{ContextKind, ContextValue, ErrorKind};
    if let (ErrorKind::UnknownArgument, Some(ContextValue::String(option)), None) =
        (error.kind(), error.get(ContextKind::InvalidArg), error.get(ContextKind::SuggestedArg))
        && let Some(key) = option.strip_prefix("--")
    {
        let tip = format!("if it is one of the model's request keys, write '-r {key}=VALUE'");
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}
