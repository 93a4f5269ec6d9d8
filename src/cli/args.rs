//! Commands and their options.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::Markup;

/// Samples a game mechanic millions of times, charts it, and says whether what a wiki claims holds.
#[derive(Parser)]
#[command(version, after_help = "Start with:  oddsmith web\n        or:  oddsmith new --list")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print JSON instead of text
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
    /// Print the verdicts and tables ready to publish, with what they rest on
    #[arg(long, global = true, display_order = 100, conflicts_with = "json")]
    pub format: Option<Format>,
    /// The address of oddsmith's static site, for a "Rerun this" link under each chart and table
    #[arg(long, global = true, display_order = 100, value_name = "URL")]
    pub site: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// For MediaWiki, as on the RimWorld Wiki and Fandom
    Wiki,
    /// For forums and Steam
    Bbcode,
    /// For code hosts and Reddit
    Markdown,
    /// One table of every figure, at full precision
    Csv,
}

impl From<Format> for Markup {
    fn from(format: Format) -> Self {
        match format {
            Format::Wiki => Self::Wiki,
            Format::Bbcode => Self::Bbcode,
            Format::Markdown => Self::Markdown,
            Format::Csv => Self::Csv,
        }
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Open the workbench in your browser: forms, live charts and mods, with nothing to type here
    #[command(after_help = "Examples:  oddsmith web\n           oddsmith web huts.toml")]
    Web(Web),
    /// Sample scenarios, print what they found, and write a report with charts for each
    #[command(after_help = "Example:  oddsmith run scenarios/colonists.toml --open")]
    Run(Run),
    /// Print verdicts only. Exits with 1 if one differs from its `expect`
    #[command(after_help = "Example:  oddsmith check scenarios")]
    Check(Check),
    /// Answer a question with no scenario file
    #[command(
        override_usage = "oddsmith ask [OPTIONS] [MODEL] <MEASURE>...",
        after_help = "Examples:  oddsmith ask civ4.goody \"P(outcome == 'tech')\" \
                      -r difficulty=deity\n           \
                      oddsmith ask \"P(int(1, 6) + int(1, 6) >= 10)\" --exact"
    )]
    Ask(Ask),
    /// Say what a mod breaks and what it changes, with no scenario. Exits with 1 if it has an error
    #[command(after_help = "Example:  oddsmith audit MyMod --game steam --open")]
    Audit(Audit),
    /// Say what a mod or a variant changes, with the largest changes first
    #[command(
        after_help = "Example:  oddsmith compare scenarios/colonists.toml --game \"C:\\Games\\RimWorld\" \
         --mod MyMod"
    )]
    Compare(Compare),
    /// Rank the figures by how far a change of 10% in each moves one measure
    #[command(after_help = "Example:  oddsmith sensitivity civ4.goody --measure \"mean(gold)\"")]
    Sensitivity(Sensitivity),
    /// Find the value of a figure that brings a measure to a target. Exits with 1 if none does
    #[command(
        after_help = "Example:  oddsmith tune civ4.goody --vary \"GOODY_LOW_GOLD.iGold=0..200\" --measure \
         \"mean(gold)\" --target 30"
    )]
    Tune(Tune),
    /// Write the samples themselves to a CSV or Parquet file
    #[command(
        after_help = "Example:  oddsmith sample scenarios/colonists.toml -n 1000 --out pawns.csv"
    )]
    Sample(Sample),
    /// Tell how one sample came about, roll by roll
    #[command(
        after_help = "Example:  oddsmith explain rimworld.pawn --where \"skill.shooting >= 18\""
    )]
    Explain(Explain),
    /// Hold what you saw in play against the model. Exits with 1 if it does not fit
    #[command(
        after_help = "Examples:  oddsmith observed civ4.goody my-huts.csv -r difficulty=deity\n           \
                      oddsmith observed rimworld.pawn Autosave-1.rws"
    )]
    Observed(Observed),
    /// Write one set of pages for many scenarios, with their claims by document
    #[command(after_help = "Example:  oddsmith ledger scenarios")]
    Ledger(Ledger),
    /// List the models, or one model's request keys, columns and figures
    #[command(after_help = "Examples:  oddsmith models rimworld.pawn\n           \
                      oddsmith models rimworld.pawn tough")]
    Models(Models),
    /// Print a starter scenario with comments, or a finished one
    #[command(
        after_help = "Examples:  oddsmith new --list\n           oddsmith new civ4.goody --out huts.toml"
    )]
    New(New),
    /// Print the JSON Schema of scenario files, with which editors complete their keys
    #[command(after_help = "Example:  oddsmith schema > oddsmith.schema.json")]
    Schema,
    /// Print a script with which a shell completes commands and options
    #[command(after_help = "Example, for the file that PowerShell's $PROFILE names:\n  \
                      oddsmith completions powershell | Out-String | Invoke-Expression")]
    Completions(Completions),
    /// Print an unmodded game's figures in the form in which they are built in
    #[command(hide = true)]
    Import(Import),
}

#[derive(Args)]
pub struct Web {
    /// A scenario file to open, or the name of a model or a finished scenario
    pub scenario: Option<PathBuf>,
    /// Only print the address
    #[arg(long)]
    pub no_open: bool,
    /// The port to listen on, or 0 for any that is free [default: 7420, or any if that is busy]
    #[arg(long)]
    pub port: Option<u16>,
}

#[derive(Args)]
pub struct Run {
    /// Scenario files, or folders of them
    #[arg(required = true, value_name = "SCENARIO")]
    pub scenarios: Vec<PathBuf>,
    /// Run again whenever a scenario or one of its mods' files changes, until Ctrl-C
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub report: ReportArgs,
    #[command(flatten)]
    pub sampling: Sampling,
}

#[derive(Args, Clone)]
pub struct ReportArgs {
    /// The folder for the report of a single scenario [default: in reports, named after its file]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Show the report in a browser
    #[arg(long)]
    pub open: bool,
}

#[derive(Args)]
pub struct Audit {
    /// The folder of a RimWorld mod, which holds About, or of a Civ4 mod, which holds Assets
    #[arg(value_name = "MOD")]
    pub folder: PathBuf,
    /// The game's folder, which RimWorld mods need. `--game steam` finds it
    #[arg(long, value_name = "DIR")]
    pub game: Option<PathBuf>,
    /// Load a mod that it depends on. Repeat it in load order
    #[arg(long = "mod", value_name = "DIR")]
    pub mods: Vec<PathBuf>,
    /// Measure the changes from this earlier version of the mod, and not from the game
    #[arg(long, value_name = "OLD")]
    pub against: Option<PathBuf>,
    /// Exit with 1 for a warning too
    #[arg(long)]
    pub strict: bool,
    /// Choose RimWorld's expansions, as in -r expansions=none [default: all that are installed]
    #[arg(short, long, value_name = "KEY=VALUE")]
    pub request: Vec<String>,
    #[command(flatten)]
    pub report: ReportArgs,
    /// How many to draw for each request [default: a share of 2,500,000]
    #[arg(short = 'n', long, value_name = "N", allow_negative_numbers = true)]
    pub samples: Option<String>,
    /// Another seed gives other samples [default: 1]
    #[arg(long, allow_negative_numbers = true)]
    pub seed: Option<String>,
    /// It changes the speed only, never a result [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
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
    /// Give the base this earlier version of the last --mod, and both sides any mods before that
    #[arg(long, value_name = "OLD", requires = "mods")]
    pub against: Option<PathBuf>,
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
    #[arg(long, value_name = "N", default_value_t = 12)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=60))]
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
    /// Replace that file even if it was edited, or is about another figure
    #[arg(long, requires = "patch")]
    pub force: bool,
    #[command(flatten)]
    pub sampling: Sampling,
}

#[derive(Args)]
pub struct Check {
    /// Scenario files, or folders of them
    #[arg(required = true, value_name = "FILE-OR-FOLDER")]
    pub scenarios: Vec<PathBuf>,
    /// Also exit with 1 if loading a mod gives any problem
    #[arg(long, visible_alias = "deny-warnings")]
    pub strict: bool,
    #[command(flatten)]
    pub sampling: Sampling,
}

#[derive(Args)]
pub struct Ask {
    /// One of those that `oddsmith models` lists, or a scenario file.
    /// Leave it out to write draws in the measures
    pub model: String,
    /// Such as "mean(gold)", "P(age < 18)" or "mean(gold) / P(gold > 0)"
    #[arg(value_name = "MEASURE")]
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
    /// Replace that file even if it was edited, or is not an earlier export
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub sampling: Sampling,
}

#[derive(Args)]
pub struct Explain {
    /// A scenario file, or a model's name
    pub scenario: PathBuf,
    /// Its number, as `sample` and the reports give it. The first is 0
    #[arg(
        long,
        value_name = "I",
        required_unless_present = "condition",
        conflicts_with = "condition"
    )]
    #[arg(value_parser = clap::value_parser!(u64).range(..crate::scenario::MOST_SAMPLES))]
    pub sample: Option<u64>,
    /// Find the first sample that meets this condition. Exits with 1 if none does
    #[arg(long = "where", value_name = "EXPR")]
    pub condition: Option<String>,
    /// Take the samples of this variant
    #[arg(long, value_name = "NAME")]
    pub variant: Option<String>,
    /// Take the samples of this claim's own run. The first claim is 1
    #[arg(long, value_name = "N")]
    pub claim: Option<usize>,
    #[command(flatten)]
    pub sampling: Sampling,
}

#[derive(Args)]
pub struct Observed {
    /// A scenario file, or a model's name
    pub scenario: PathBuf,
    /// A CSV file with the model's column names as headers, or a RimWorld save
    pub file: PathBuf,
    /// A condition that you kept to, if you wrote down only some of what you saw
    #[arg(long = "where", value_name = "EXPR")]
    pub condition: Option<String>,
    #[command(flatten)]
    pub report: ReportArgs,
    #[command(flatten)]
    pub sampling: Sampling,
}

#[derive(Args)]
pub struct Ledger {
    /// Scenario files, or folders of them
    #[arg(required = true, value_name = "FILE-OR-FOLDER")]
    pub scenarios: Vec<PathBuf>,
    /// The folder for the pages [default: reports]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Write nothing, and exit with 1 if the pages are out of date
    #[arg(long)]
    pub check: bool,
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
    /// A model, or one of the finished scenarios that --list names
    #[arg(required_unless_present = "list", value_name = "MODEL-OR-SCENARIO")]
    pub name: Option<String>,
    /// List the starters and the finished scenarios
    #[arg(long, conflicts_with_all = ["name", "out"])]
    pub list: bool,
    /// Write it to this file, which must not exist yet
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct Completions {
    pub shell: clap_complete::Shell,
}

#[derive(Args)]
pub struct Import {
    /// civ4 or rimworld
    pub name: String,
    /// The game's folder
    #[arg(long, value_name = "DIR")]
    pub game: PathBuf,
}

#[derive(Args, Default)]
pub struct SetupArgs {
    /// Change the request, as in -r difficulty=deity
    #[arg(short, long, value_name = "KEY=VALUE")]
    pub request: Vec<String>,
    /// Change a figure, as in --set GOODY_LOW_GOLD.iGold=30
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<String>,
    /// game (what its code does), documented (what the write-up says), or another that `models MODEL` lists
    #[arg(long)]
    pub rules: Option<String>,
    /// Read the game's own files instead of the built-in figures. `--game steam` finds them
    #[arg(long, value_name = "DIR")]
    pub game: Option<PathBuf>,
    /// Load a mod's folder, or the list in RimWorld's ModsConfig.xml. Repeat it in load order
    #[arg(long = "mod", value_name = "DIR")]
    pub mods: Vec<PathBuf>,
}

#[derive(Args, Default)]
pub struct Sampling {
    #[command(flatten)]
    pub setup: SetupArgs,
    /// How many to draw, as in 500000, 1e7 or 10M [default: a million, or more until the claims are decided]
    #[arg(short = 'n', long, value_name = "N", allow_negative_numbers = true)]
    pub samples: Option<String>,
    /// Work out every outcome in place of sampling. For huts, and custom models whose draws are finite
    #[arg(long)]
    pub exact: bool,
    /// Make each sample this many draws of the model, for any(), all(), sum(), best() and worst()
    #[arg(long, value_name = "N")]
    pub group: Option<String>,
    /// Another seed gives other samples [default: 1]
    #[arg(long, allow_negative_numbers = true)]
    pub seed: Option<String>,
    /// Also give each chance of succeeding within this many tries
    #[arg(long, value_name = "N")]
    pub tries: Option<String>,
    /// It changes the speed only, never a result [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
}
