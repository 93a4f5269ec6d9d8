//! Commands and their options.

use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};

use crate::error::{Error, Result};
use crate::folder;
use crate::scenario::{RuleSet, Scenario, Setting, Setup, parse_count, parse_seed};
use crate::source::Text;

/// Samples a game mechanic millions of times, charts it, and says whether what a wiki claims holds.
#[derive(Parser)]
#[command(version, after_help = "Start with:  oddsmith models")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print JSON instead of text
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Sample scenarios, print what they found, and write a report with charts for each
    #[command(after_help = "Example:  oddsmith run scenarios/colonists.toml --open")]
    Run(Run),
    /// Print verdicts only. Exits with 1 if one differs from its `expect`
    #[command(after_help = "Example:  oddsmith check scenarios")]
    Check(Check),
    /// Answer a question with no scenario file
    #[command(
        after_help = "Example:  oddsmith ask civ4.goody \"P(outcome == 'tech')\" -r difficulty=deity"
    )]
    Ask(Ask),
    /// Write the samples themselves to a CSV or Parquet file
    #[command(
        after_help = "Example:  oddsmith sample scenarios/colonists.toml -n 1000 --out pawns.csv"
    )]
    Sample(Sample),
    /// List the models, or one model's request keys, columns and figures
    #[command(after_help = "Example:  oddsmith models rimworld.pawn")]
    Models(Models),
    /// Print a starter scenario with comments
    #[command(after_help = "Example:  oddsmith new civ4.goody --out huts.toml")]
    New(New),
    /// Print an unmodded game's figures in the form in which they are built in
    #[command(hide = true)]
    Import(Import),
}

#[derive(Args)]
pub struct Run {
    /// Scenario files, or folders of them
    #[arg(required = true, value_name = "SCENARIO")]
    pub scenarios: Vec<PathBuf>,
    /// The folder for the report of a single scenario [default: reports/<its file name>]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Show the report in a browser
    #[arg(long)]
    pub open: bool,
    #[command(flatten)]
    pub sampling: Sampling,
}

#[derive(Args)]
pub struct Check {
    /// Scenario files, or folders of them
    #[arg(required = true, value_name = "FILE-OR-FOLDER")]
    pub scenarios: Vec<PathBuf>,
    #[command(flatten)]
    pub sampling: Sampling,
}

#[derive(Args)]
pub struct Ask {
    /// One of those that `oddsmith models` lists
    pub model: String,
    /// Such as "mean(gold)" or "P(age < 18)"
    #[arg(required = true, value_name = "MEASURE")]
    pub measures: Vec<String>,
    #[command(flatten)]
    pub sampling: Sampling,
}

#[derive(Args)]
pub struct Sample {
    /// A scenario file
    pub scenario: PathBuf,
    /// The file to write, ending in .csv or .parquet
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    #[command(flatten)]
    pub sampling: Sampling,
}

#[derive(Args)]
pub struct Models {
    /// The model to describe
    pub model: Option<String>,
    #[command(flatten)]
    pub setup: SetupArgs,
}

#[derive(Args)]
pub struct New {
    /// One of those that `oddsmith models` lists
    pub model: String,
    /// Write it to this file, which must not exist yet
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct Import {
    /// civ4 or rimworld
    pub name: String,
    /// The game's folder
    #[arg(long, value_name = "DIR")]
    pub game: PathBuf,
}

#[derive(Args)]
pub struct SetupArgs {
    /// Change the request, as in -r difficulty=deity
    #[arg(short, long, value_name = "KEY=VALUE")]
    request: Vec<String>,
    /// Change a figure, as in --set GOODY_LOW_GOLD.iGold=30
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
    /// game (what its code does) or documented (what the write-up says)
    #[arg(long)]
    rules: Option<String>,
    /// Read the game's own files instead of the built-in figures
    #[arg(long, value_name = "DIR")]
    game: Option<PathBuf>,
    /// Load a RimWorld mod's folder, or the list in a ModsConfig.xml. Repeat it in load order
    #[arg(long = "mod", value_name = "DIR")]
    mods: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Sampling {
    #[command(flatten)]
    setup: SetupArgs,
    /// How many to draw, as in 500000, 1e7 or 10M [default: a million, or more until the claims are decided]
    #[arg(short = 'n', long, value_name = "N", allow_negative_numbers = true)]
    samples: Option<String>,
    /// Another seed gives other samples [default: 1]
    #[arg(long, allow_negative_numbers = true)]
    seed: Option<String>,
    /// Also give each chance of succeeding within this many tries
    #[arg(long, value_name = "N")]
    tries: Option<String>,
    /// It changes the speed only, never a result [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
}

pub fn argument(text: &str) -> Text {
    Text::standalone("command line", text)
}

impl SetupArgs {
    pub fn setup(&self) -> Result<Setup> {
        let settings = |texts: &[String]| {
            texts.iter().map(|text| Setting::parse(&argument(text))).collect::<Result<_>>()
        };
        Ok(Setup {
            rules: self
                .rules
                .as_deref()
                .map(|rules| RuleSet::parse(&argument(rules)))
                .transpose()?,
            game: self.game.clone(),
            mods: self.mods.clone(),
            request: settings(&self.request)?,
            set: settings(&self.set)?,
        })
    }
}

impl Sampling {
    /// The command line wins over the file.
    pub fn over(&self, scenario: Scenario) -> Result<Scenario> {
        let count = |what, text: &Option<String>| {
            text.as_deref().map(|text| parse_count(what, &argument(text))).transpose()
        };
        Ok(Scenario {
            setup: scenario.setup.under(&self.setup.setup()?),
            samples: count("samples", &self.samples)?.or(scenario.samples),
            tries: count("tries", &self.tries)?.or(scenario.tries),
            seed: self
                .seed
                .as_deref()
                .map_or(Ok(scenario.seed), |seed| parse_seed(&argument(seed)))?,
            ..scenario
        })
    }

    pub fn load(&self, paths: &[PathBuf]) -> Result<Vec<Scenario>> {
        let mut files = indexmap::IndexSet::new();
        for path in paths {
            files.extend(scenario_files(path)?);
        }
        files.iter().map(|file| self.over(Scenario::from_file(file)?)).collect()
    }
}

/// Expands folders, and the wildcards that Windows shells leave as they are.
fn scenario_files(path: &Path) -> Result<Vec<PathBuf>> {
    let pattern = path.to_string_lossy();
    let files = if path.is_dir() {
        folder::files_below(path, "toml")?
    } else if !path.exists() && pattern.contains(['*', '?']) {
        let options = glob::MatchOptions { case_sensitive: false, ..Default::default() };
        let matches = glob::glob_with(&pattern, options)
            .map_err(|cause| Error::new(format!("cannot expand {pattern}: {}", cause.msg)))?;
        matches.flatten().filter(|found| found.is_file()).collect()
    } else {
        vec![path.to_path_buf()]
    };
    if files.is_empty() {
        Err(Error::new(format!("{pattern} has no scenario files")))
    } else {
        Ok(files)
    }
}
