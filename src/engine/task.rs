//! The commands as data: a [`Task`], and a type for the arguments of each kind.
//!
//! Later versions may add fields, so each type is made by its `new` or `default`, and then changed.
//! All of them go through serde, where a field that has a default can be left out:
//!
//! ```
//! use oddsmith::task::{Ask, Input, Task};
//!
//! let mut ask = Ask::new(Input::model("civ4.goody"), ["mean(gold)"]);
//! ask.options.seed = Some(7);
//!
//! let json = r#"{
//!     "task": "ask",
//!     "scenario": { "model": "civ4.goody" },
//!     "measures": ["mean(gold)"],
//!     "options": { "seed": 7 }
//! }"#;
//! assert_eq!(serde_json::from_str::<Task>(json)?, Task::Ask(ask));
//! # Ok::<(), serde_json::Error>(())
//! ```

use std::path::PathBuf;

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::scenario::CUSTOM_MODEL;
pub use crate::tables::RowFormat;

/// A command, for [`Engine::run`](crate::Engine::run).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "task", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Task {
    /// Sample scenarios for their measures, claims and charts.
    Run(Run),
    /// Judge scenarios' claims.
    Check(Check),
    /// Answer some measures.
    Ask(Ask),
    /// Find what a mod or a variant changes.
    Compare(Compare),
    /// Find what a mod breaks and what it changes, with no scenario.
    Audit(Audit),
    /// Rank the figures by how far each moves a measure.
    Sensitivity(Sensitivity),
    /// Find the value of a figure that brings a measure to a target.
    Tune(Tune),
    /// Tell how one sample came about.
    Explain(Explain),
    /// Hold observations against the model.
    Observed(Observed),
    /// Write the samples themselves.
    Sample(Sample),
    /// Make one set of pages for many scenarios.
    Ledger(Ledger),
    /// Describe the models.
    Models(Models),
    /// Give a scenario to start from, or list those that there are.
    New(New),
    /// Give the JSON Schema of scenario files.
    Schema,
    /// Give an unmodded game's figures, in the form in which they are built in.
    Import(Import),
}

/// Where a task gets a scenario.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Input {
    /// A scenario file among the engine's [`Files`](crate::Files). Where a task takes several
    /// scenarios, a folder stands for all that lie below it.
    File(PathBuf),
    /// The text of a scenario file.
    Text(String),
    /// A model's name, which stands for a scenario that asks nothing.
    Model(String),
}

impl Input {
    /// Makes an [`Input::File`].
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::File(path.into())
    }

    /// Makes an [`Input::Text`].
    pub fn text(toml: impl Into<String>) -> Self {
        Self::Text(toml.into())
    }

    /// Makes an [`Input::Model`].
    pub fn model(name: impl Into<String>) -> Self {
        Self::Model(name.into())
    }

    /// The custom model with no scenario, which has nothing to draw but what a measure writes.
    pub(crate) fn no_model() -> Self {
        Self::model(CUSTOM_MODEL)
    }
}

/// What a task lays over its scenarios, as the command line's options do. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// How many samples to draw, from 1 to 1e12.
    pub samples: Option<u64>,
    /// Another seed gives other samples. In JSON it may be in quotes, since JavaScript rounds large numbers.
    #[serde(deserialize_with = "number_or_digits")]
    pub seed: Option<u64>,
    /// Whether to work out every outcome in place of sampling.
    pub exact: bool,
    /// How many draws of the model make one sample.
    pub group: Option<usize>,
    /// Each chance is also given as that of succeeding within this many tries.
    pub tries: Option<u64>,
    /// Changes to the request, each as `KEY=VALUE`.
    pub request: Vec<String>,
    /// Changes to figures, each as `PATH=VALUE`.
    pub set: Vec<String>,
    /// One of the model's rule sets.
    pub rules: Option<String>,
    /// The game's folder, to read in place of the built-in figures.
    pub game: Option<PathBuf>,
    /// The folders of mods, in the order that they load.
    pub mods: Vec<PathBuf>,
}

fn number_or_digits<'de, D: Deserializer<'de>>(json: D) -> Result<Option<u64>, D::Error> {
    match serde_json::Value::deserialize(json)? {
        serde_json::Value::String(digits) => digits.parse().map(Some).map_err(de::Error::custom),
        other => Option::deserialize(other).map_err(de::Error::custom),
    }
}

/// The arguments of [`Task::Run`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Run {
    /// What to sample. All are checked before any is sampled.
    pub scenarios: Vec<Input>,
    /// What to change in every scenario.
    #[serde(default)]
    pub options: Options,
}

impl Run {
    /// Leaves all else at its default.
    pub fn new(scenarios: impl IntoIterator<Item = Input>) -> Self {
        Self { scenarios: scenarios.into_iter().collect(), options: Options::default() }
    }
}

/// The arguments of [`Task::Check`]. It fails if a verdict is not the one that its claim expects.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Check {
    /// What to sample. All are checked before any is sampled.
    pub scenarios: Vec<Input>,
    /// Whether it also fails if loading a mod gives any problem.
    #[serde(default)]
    pub strict: bool,
    /// What to change in every scenario.
    #[serde(default)]
    pub options: Options,
}

impl Check {
    /// Leaves all else at its default.
    pub fn new(scenarios: impl IntoIterator<Item = Input>) -> Self {
        Self {
            scenarios: scenarios.into_iter().collect(),
            strict: false,
            options: Options::default(),
        }
    }
}

/// The arguments of [`Task::Ask`]. The scenario's variants and sweep are left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Ask {
    /// What to sample. By default there is no model: draws stand in the measures themselves, and
    /// `options.request` declares any parameters.
    #[serde(default = "Input::no_model")]
    pub scenario: Input,
    /// Measures such as `mean(gold)`, or the names of the scenario's own.
    pub measures: Vec<String>,
    /// What to change in the scenario.
    #[serde(default)]
    pub options: Options,
}

impl Ask {
    /// Leaves all else at its default.
    pub fn new(scenario: Input, measures: impl IntoIterator<Item: Into<String>>) -> Self {
        Self {
            scenario,
            measures: measures.into_iter().map(Into::into).collect(),
            options: Options::default(),
        }
    }

    /// Asks measures that make their own draws, such as `P(int(1, 6) + int(1, 6) >= 10)`.
    pub fn without_model(measures: impl IntoIterator<Item: Into<String>>) -> Self {
        Self::new(Input::no_model(), measures)
    }
}

/// The arguments of [`Task::Compare`]. Here `options.mods` go to an added variant, and not to the base.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Compare {
    /// What to sample.
    pub scenario: Input,
    /// What the added variant changes, each as `KEY=VALUE` for a figure or a request key.
    #[serde(default)]
    pub with: Vec<String>,
    /// The measures to compare. With none, every column is looked through.
    #[serde(default)]
    pub measures: Vec<String>,
    /// An earlier version of the mod, which the base has in its place.
    #[serde(default)]
    pub against: Option<PathBuf>,
    /// What to call the added variant. By default that is its mods' folders and its changes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What to change in the scenario.
    #[serde(default)]
    pub options: Options,
}

impl Compare {
    /// Leaves all else at its default.
    pub fn new(scenario: Input) -> Self {
        Self {
            scenario,
            with: Vec::new(),
            measures: Vec::new(),
            against: None,
            name: None,
            options: Options::default(),
        }
    }
}

/// The arguments of [`Task::Audit`]. It fails if the mod itself has an error.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Audit {
    /// The mod's folder.
    #[serde(rename = "mod")]
    pub folder: PathBuf,
    /// An earlier version of it, to measure the changes from.
    #[serde(default)]
    pub against: Option<PathBuf>,
    /// Whether it fails for a warning too.
    #[serde(default)]
    pub strict: bool,
    /// The game, the mods that it depends on, RimWorld's `expansions`, the seed, and the samples for
    /// each request. It takes no other option.
    #[serde(default)]
    pub options: Options,
}

impl Audit {
    /// Leaves all else at its default.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), against: None, strict: false, options: Options::default() }
    }
}

/// The arguments of [`Task::Sensitivity`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Sensitivity {
    /// What to sample.
    pub scenario: Input,
    /// A measure, or the name of one of the scenario's. By default it is the scenario's only one.
    #[serde(default)]
    pub measure: Option<String>,
    /// Words that the path of a figure must hold for it to be tried.
    #[serde(default)]
    pub only: Vec<String>,
    /// How many figures to rank: 12 by default, and at most 60.
    #[serde(default)]
    pub top: Option<usize>,
    /// What to change in the scenario.
    #[serde(default)]
    pub options: Options,
}

impl Sensitivity {
    /// Leaves all else at its default.
    pub fn new(scenario: Input) -> Self {
        Self { scenario, measure: None, only: Vec::new(), top: None, options: Options::default() }
    }
}

/// The arguments of [`Task::Tune`]. It fails if the target is not reached.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Tune {
    /// What to sample.
    pub scenario: Input,
    /// The figure or request key and its range, as `PATH=LOW..HIGH`.
    pub vary: String,
    /// A value such as `17` or `2.5%`. As in a claim, its digits say how near is near enough.
    pub target: String,
    /// A measure, or the name of one of the scenario's. By default it is the scenario's only one.
    #[serde(default)]
    pub measure: Option<String>,
    /// Another margin around the target.
    #[serde(default)]
    pub within: Option<String>,
    /// Whether to make the patch that sets the value in the game.
    #[serde(default)]
    pub patch: bool,
    /// Where the host will write that patch. In a mod, it is tested at that place in the load order,
    /// and the task fails if it would not work there.
    #[serde(default)]
    pub patch_file: Option<PathBuf>,
    /// What to change in the scenario.
    #[serde(default)]
    pub options: Options,
}

impl Tune {
    /// Leaves all else at its default.
    pub fn new(scenario: Input, vary: &str, target: &str) -> Self {
        Self {
            scenario,
            vary: vary.to_owned(),
            target: target.to_owned(),
            measure: None,
            within: None,
            patch: false,
            patch_file: None,
            options: Options::default(),
        }
    }
}

/// The arguments of [`Task::Explain`]. It fails if no sample meets the condition.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Explain {
    /// What to sample.
    pub scenario: Input,
    /// The sample to explain.
    pub sample: Which,
    /// The variant whose samples to take.
    #[serde(default)]
    pub variant: Option<String>,
    /// The claim whose own run to take. The first is 1.
    #[serde(default)]
    pub claim: Option<usize>,
    /// What to change in the scenario.
    #[serde(default)]
    pub options: Options,
}

impl Explain {
    /// Leaves all else at its default.
    pub fn new(scenario: Input, sample: Which) -> Self {
        Self { scenario, sample, variant: None, claim: None, options: Options::default() }
    }
}

/// The sample that [`Explain`] is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Which {
    /// The one with this number. The first is 0.
    Number(u64),
    /// The first that meets this condition.
    Where(String),
}

/// The arguments of [`Task::Observed`]. It fails if the observations do not fit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Observed {
    /// What to sample.
    pub scenario: Input,
    /// A CSV file or a save, among the engine's [`Files`](crate::Files).
    pub file: PathBuf,
    /// A condition that all that was written down is known to meet.
    #[serde(default)]
    pub condition: Option<String>,
    /// What to change in the scenario.
    #[serde(default)]
    pub options: Options,
}

impl Observed {
    /// Leaves all else at its default.
    pub fn new(scenario: Input, file: impl Into<PathBuf>) -> Self {
        Self { scenario, file: file.into(), condition: None, options: Options::default() }
    }
}

/// The arguments of [`Task::Sample`].
///
/// The rows become a file of the report, unless [`Hooks::rows`](crate::Hooks::rows) takes them as they come.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Sample {
    /// What to sample.
    pub scenario: Input,
    /// The kind of file.
    #[serde(default)]
    pub format: RowFormat,
    /// What to change in the scenario.
    #[serde(default)]
    pub options: Options,
}

impl Sample {
    /// Leaves all else at its default.
    pub fn new(scenario: Input) -> Self {
        Self { scenario, format: RowFormat::default(), options: Options::default() }
    }
}

/// The arguments of [`Task::Ledger`]. It fails as [`Check`] does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Ledger {
    /// What to sample. All are checked before any is sampled.
    pub scenarios: Vec<Input>,
    /// What to change in every scenario.
    #[serde(default)]
    pub options: Options,
}

impl Ledger {
    /// Leaves all else at its default.
    pub fn new(scenarios: impl IntoIterator<Item = Input>) -> Self {
        Self { scenarios: scenarios.into_iter().collect(), options: Options::default() }
    }
}

/// The arguments of [`Task::Models`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Models {
    /// The model to describe. By default all are, with their built-in figures.
    #[serde(default)]
    pub model: Option<String>,
    /// In place of `model`: a scenario, whose model is described under its request and with its columns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scenario: Option<Input>,
    /// Words that the path of a figure must hold for it to be listed.
    #[serde(default)]
    pub words: Vec<String>,
    /// Whether to list every figure, and not only those that modders change most.
    #[serde(default)]
    pub all: bool,
    /// The request, rules, figures and files under which to describe one model.
    #[serde(default)]
    pub options: Options,
}

/// The arguments of [`Task::New`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct New {
    /// A model or a finished scenario. By default they are listed.
    #[serde(default)]
    pub name: Option<String>,
}

/// The arguments of [`Task::Import`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Import {
    /// Which game it is: `civ4` or `rimworld`.
    pub name: String,
    /// The game's folder.
    pub game: PathBuf,
}

impl Import {
    /// Leaves all else at its default.
    pub fn new(name: &str, game: impl Into<PathBuf>) -> Self {
        Self { name: name.to_owned(), game: game.into() }
    }
}
