//! The command line.

mod args;
mod balance;
mod commands;
mod export;
mod load;
mod models;
mod output;
mod patch_file;
mod progress;
mod publish;
mod rerun;
mod signals;
mod starters;
mod watch;

use std::process::ExitCode;

use clap::Parser;

use crate::error::Error;
use args::{Cli, Command};
use publish::Form;

/// How a command ended, when its input was good.
enum Outcome {
    Done,
    CheckFailed,
}

pub fn main() -> ExitCode {
    let Cli { command, json, format } =
        Cli::try_parse().unwrap_or_else(|error| with_request_tip(error).exit());
    signals::watch();
    let form = format.map_or(if json { Form::Json } else { Form::Text }, Form::Markup);
    let outcome = match command {
        Command::Run(args) if args.watch => watch::run(&args, form),
        Command::Run(args) => commands::run(&args, &args.report, form),
        Command::Check(args) => commands::check(&args, form),
        Command::Ask(args) => commands::ask(&args, form),
        Command::Compare(args) => balance::compare(&args, form),
        Command::Sensitivity(args) => balance::sensitivity(&args, form),
        Command::Tune(args) => balance::tune(&args, form),
        Command::Observed(args) => commands::observed(&args, form),
        _ if format.is_some() => {
            Err(Error::new("--format goes with the commands that give verdicts or tables")
                .help("those are run, check, ask, compare, sensitivity, tune and observed"))
        }
        Command::Explain(args) => commands::explain(&args, form),
        Command::Ledger(args) => commands::ledger(&args, form),
        Command::Sample(args) => export::sample(&args, json),
        Command::Models(args) => models::describe(&args, json),
        Command::New(args) => starters::new(&args, json),
        Command::Schema => starters::schema(),
        Command::Completions(args) => starters::completions(&args),
        Command::Import(args) => commands::import(&args),
    };
    match outcome {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::CheckFailed) => ExitCode::from(1),
        Err(error) => {
            output::error(&error);
            ExitCode::from(2)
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
