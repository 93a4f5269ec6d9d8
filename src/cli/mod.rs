//! The command line.

mod args;
mod balance;
mod commands;
mod models;
mod output;
mod progress;
mod publish;

use std::process::ExitCode;

use clap::Parser;

use args::{Cli, Command};

/// How a command ended, when its input was good.
enum Outcome {
    Done,
    CheckFailed,
}

/// Runs the program on the process's arguments.
///
/// The exit code is 0 when done, 1 when a check failed or a target is out of reach, and 2 for bad input.
pub fn main() -> ExitCode {
    let Cli { command, json } = Cli::parse();
    let outcome = match command {
        Command::Run(args) => commands::run(&args, json),
        Command::Check(args) => commands::check(&args, json),
        Command::Ask(args) => commands::ask(&args, json),
        Command::Compare(args) => balance::compare(&args, json),
        Command::Sensitivity(args) => balance::sensitivity(&args, json),
        Command::Tune(args) => balance::tune(&args, json),
        Command::Sample(args) => commands::sample(&args, json),
        Command::Models(args) => models::describe(&args, json),
        Command::New(args) => models::starter(&args, json),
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
