//! Commands and their options.

use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};

use crate::error::{Error, Result};
use crate::folder;
use crate::games::{Definition, MODELS};
use crate::scenario::{RuleSet, Scenario, Setting, Setup, parse_count, parse_group, parse_seed};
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
    /// Say what a mod or a variant changes, with the largest changes first
    #[command(
        after_help = "Example:  oddsmith compare scenarios/colonists.toml --game \"C:\\Games\\RimWorld\" --mod MyMod"
    )]
    Compare(Compare),
    /// Rank the figures by how far a change of 10% in each moves one measure
    #[command(after_help = "Example:  oddsmith sensitivity civ4.goody --measure \"mean(gold)\"")]
    Sensitivity(Sensitivity),
    /// Find the value of a figure that brings a measure to a target. Exits with 1 if none does
    #[command(
        after_help = "Example:  oddsmith tune civ4.goody --vary \"GOODY_LOW_GOLD.iGold=0..200\" --measure \"mean(gold)\" --target 30"
    )]
    Tune(Tune),
    /// Write the samples themselves to a CSV or Parquet file
    #[command(
        after_help = "Example:  oddsmith sample scenarios/colonists.toml -n 1000 --out pawns.csv"
    )]
    Sample(Sample),
    /// List the models, or one model's request keys, columns and figures
    #[command(
        after_help = "Examples:  oddsmith models rimworld.pawn\n           oddsmith models rimworld.pawn tough"
    )]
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
    #[command(flatten)]
    pub report: ReportArgs,
    #[command(flatten)]
    pub sampling: Sampling,
}

#[derive(Args)]
pub struct ReportArgs {
    /// The folder for the report of a single scenario [default: in reports, named after its file]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Show the report in a browser
    #[arg(long)]
    pub open: bool,
}

#[derive(Args)]
pub struct Compare {
    /// A scenario file, or a model's name. Here --mod adds a variant, and leaves the base as it is
    pub scenario: PathBuf,
    /// Add a variant with this figure or request key changed, as in --with TraitDef.Tough.commonality=0.5
    #[arg(long, value_name = "KEY=VALUE")]
    pub with: Vec<String>,
    /// Compare only this: a measure, or the name of one of the scenario's [default: every column]
    #[arg(long = "measure", value_name = "MEASURE")]
    pub measures: Vec<String>,
    /// How many changes of each kind to print. The report has them all
    #[arg(long, value_name = "N", default_value_t = 40)]
    pub top: usize,
    #[command(flatten)]
    pub report: ReportArgs,
    #[command(flatten)]
    pub sampling: Sampling,
}

#[derive(Args)]
pub struct Sensitivity {
    /// A scenario file, or a model's name
    pub scenario: PathBuf,
    /// A measure, or the name of one of the scenario's [default: its only one]
    #[arg(long)]
    pub measure: Option<String>,
    /// Try only the figures whose path holds these words
    #[arg(long, value_name = "WORDS")]
    pub only: Vec<String>,
    /// How many figures to rank
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u8).range(1..=60))]
    pub top: u8,
    #[command(flatten)]
    pub report: ReportArgs,
    #[command(flatten)]
    pub sampling: Sampling,
}

#[derive(Args)]
pub struct Tune {
    /// A scenario file, or a model's name
    pub scenario: PathBuf,
    /// The figure or request key, and the range to search
    #[arg(long, value_name = "PATH=LOW..HIGH")]
    pub vary: String,
    /// A measure, or the name of one of the scenario's [default: its only one]
    #[arg(long)]
    pub measure: Option<String>,
    /// Such as 17 or 2.5%. As in a claim, its digits say how near is near enough
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    pub target: String,
    /// Another margin around the target
    #[arg(long, value_name = "MARGIN")]
    pub within: Option<String>,
    /// For RimWorld, write the patch that sets the value to this XML file
    #[arg(long, value_name = "FILE")]
    pub patch: Option<PathBuf>,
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
    /// One of those that `oddsmith models` lists, or a scenario file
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
    /// List only the figures whose path holds all of these words
    pub words: Vec<String>,
    /// List every figure, and not only those that modders change most
    #[arg(long, requires = "model")]
    pub all: bool,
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
    /// game (what its code does), documented (what the write-up says), or another that `models MODEL` lists
    #[arg(long)]
    rules: Option<String>,
    /// Read the game's own files instead of the built-in figures
    #[arg(long, value_name = "DIR")]
    game: Option<PathBuf>,
    /// Load a mod's folder, or the list in RimWorld's ModsConfig.xml. Repeat it in load order
    #[arg(long = "mod", value_name = "DIR")]
    mods: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Sampling {
    #[command(flatten)]
    pub setup: SetupArgs,
    /// How many to draw, as in 500000, 1e7 or 10M [default: a million, or more until the claims are decided]
    #[arg(short = 'n', long, value_name = "N", allow_negative_numbers = true)]
    samples: Option<String>,
    /// Work out every outcome in place of sampling. For huts, and custom models whose draws are finite
    #[arg(long)]
    pub exact: bool,
    /// Make each sample this many draws of the model, for any(), all(), sum(), best() and worst()
    #[arg(long, value_name = "N")]
    group: Option<String>,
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
            ..Setup::default()
        })
    }
}

impl Sampling {
    /// The command line wins over the file.
    pub fn over(&self, scenario: Scenario) -> Result<Scenario> {
        self.with_setup(scenario, self.setup.setup()?)
    }

    pub fn with_setup(&self, scenario: Scenario, pinned: Setup) -> Result<Scenario> {
        let group = self.group.as_deref().map(|text| parse_group(&argument(text))).transpose()?;
        let pinned = Setup { group, exact: self.exact.then_some(true), ..pinned };
        let count = |what, text: &Option<String>| {
            text.as_deref().map(|text| parse_count(what, &argument(text))).transpose()
        };
        Ok(Scenario {
            setup: scenario.setup.under(&pinned),
            pinned,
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

/// A scenario file, or if there is none of that name, a model with nothing asked.
pub fn file_or_model(path: &Path) -> Result<Scenario> {
    let name = argument(&path.to_string_lossy());
    match Definition::find(&name) {
        Ok(model) if !path.is_file() => Ok(Scenario::of_model(name.with(model.name.to_owned()))),
        Err(error)
            if !path.exists()
                && MODELS
                    .iter()
                    .any(|model| model.name.split('.').next() == name.split('.').next())
                && !name.ends_with(".toml") =>
        {
            Err(error)
        }
        _ => Scenario::from_file(path),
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
