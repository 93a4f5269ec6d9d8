//! What the tasks that sample nothing give: descriptions of models, starters and the schema.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::ValueType;
pub use crate::model::request::Variation;

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Reference {
    Models {
        models: Vec<ModelInfo>,
        #[serde(skip)]
        detail: Detail,
    },
    Starters {
        starters: Vec<Named>,
        scenarios: Vec<Named>,
    },
    /// The text of a scenario file.
    Starter {
        model: String,
        scenario: String,
    },
    /// The JSON Schema of scenario files.
    Schema {
        schema: Value,
    },
    /// A game's figures, in the form in which they are built in.
    Figures {
        figures: String,
    },
}

/// How much was asked about the models.
#[derive(Clone, Debug)]
pub enum Detail {
    Overview,
    /// One model, with the figures that modders change most.
    Prominent,
    /// One model, with all its figures.
    All,
    /// The figures of one model whose paths hold these words.
    Search(Vec<String>),
}

#[derive(Clone, Debug, Serialize)]
pub struct Named {
    pub name: String,
    pub about: String,
}

/// What a model takes and gives: enough to build a form for it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ModelInfo {
    /// What a scenario's `model` calls it, such as `civ4.goody`.
    pub name: String,
    /// What it generates, in a line.
    pub about: String,
    /// Its rule sets.
    pub rules: Vec<String>,
    /// The rule set under which it is described.
    pub rules_in_use: String,
    /// Whether a scenario writes the model, and declares its request and columns.
    pub is_custom: bool,
    /// Whether it is itself a scenario, in a file or inside the program.
    #[serde(skip)]
    pub(crate) is_scenario: bool,
    /// What its samples are called, such as "huts".
    pub samples_are: String,
    /// Whether its outcomes can be enumerated, with `exact`.
    pub can_be_exact: bool,
    /// The keys of its request.
    pub request: Vec<RequestKey>,
    /// What each sample holds.
    pub columns: Vec<ColumnInfo>,
    /// The label of each prefix that a family of columns shares.
    pub(crate) families: IndexMap<String, String>,
    pub(crate) figures: IndexMap<String, Value>,
    /// The paths of the `figures` that no file of the game holds.
    pub(crate) figures_in_code: Vec<String>,
    /// Each kind of record in the game's files, with its fields.
    pub(crate) records: IndexMap<String, Vec<String>>,
    /// Each of its data tables, with the names of its rows.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) tables: IndexMap<String, Vec<String>>,
}

/// One key of a model's request.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RequestKey {
    /// What `[request]` calls it.
    pub name: String,
    /// Its value if none is given. `None` if it then has none.
    pub default: Option<Value>,
    /// What it means.
    pub about: String,
    /// What it takes. A value has any one of these forms, and the first is the usual one.
    pub takes: Vec<ValueForm>,
    /// What a form calls it.
    pub label: String,
    /// What a form says below it. It may be empty.
    pub hint: String,
    /// What it is measured in.
    pub unit: Option<String>,
    /// Whether 1 is 100% of it.
    pub is_share: bool,
    /// For a number, the stretch of its range that comes up in play.
    pub slider: Option<[f64; 2]>,
    /// Whether few questions need it.
    pub is_rare: bool,
}

/// One form of value that a [`RequestKey`] takes.
///
/// Ranges and choices are those under the game, mods and rules for which the model was described.
/// A model may still refuse a value for how it goes with the rest of the request.
///
/// ```
/// use oddsmith::ValueForm;
///
/// let models = oddsmith::Engine::new().models()?;
/// let huts = models.iter().find(|model| model.name == "civ4.goody").unwrap();
/// let takes = |name: &str| &huts.request.iter().find(|key| key.name == name).unwrap().takes[0];
/// assert!(matches!(takes("hp"), ValueForm::Whole { range: [1.0, 100.0], .. }));
/// assert!(matches!(takes("difficulty"), ValueForm::Name { choices, .. } if choices.len() == 9));
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ValueForm {
    /// `true` or `false`.
    Flag,
    /// A whole number.
    #[non_exhaustive]
    Whole {
        /// The least and the greatest value.
        range: [f64; 2],
        /// Whether it may be an expression with draws.
        variation: Variation,
    },
    /// Any number.
    #[non_exhaustive]
    Real {
        /// The least and the greatest value.
        range: [f64; 2],
        /// Whether it may be an expression with draws.
        variation: Variation,
    },
    /// A list of two numbers, the lower first.
    #[non_exhaustive]
    Interval {
        /// The least and the greatest value of either.
        range: [f64; 2],
    },
    /// A list of numbers.
    #[non_exhaustive]
    Numbers {
        /// The least and the greatest value of each.
        range: [f64; 2],
    },
    /// One name.
    #[non_exhaustive]
    Name {
        /// The names to choose from.
        choices: Vec<String>,
        /// What a reader calls each of them.
        labels: Vec<String>,
    },
    /// A list of names, or else `"all"` or `"none"`.
    #[non_exhaustive]
    Names {
        /// The names to choose from.
        choices: Vec<String>,
        /// What a reader calls each of them.
        labels: Vec<String>,
    },
    /// A word that stands in place of a value, such as `"none"` or `"any"`.
    #[non_exhaustive]
    Word {
        /// How it is spelt.
        word: String,
    },
    /// A list of lines of text, such as the rows of a map.
    Rows,
    /// A list of tables, whose fields the model's documentation gives.
    Tables,
}

/// One of a model's columns.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ColumnInfo {
    /// What expressions call it.
    pub name: String,
    /// What kind of value it holds.
    #[serde(rename = "type")]
    pub ty: ValueType,
    /// What it holds, in words that can label an axis.
    pub about: String,
    /// More about it, where the model has more to say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub meaning: Option<String>,
    /// The names that a category or a set can hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<Vec<String>>,
    /// What a reader calls each of those.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labels: Option<Vec<String>>,
    /// Whether a group has one value of it, and not one for each member.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_of_group: bool,
    /// The least and the greatest value of a flag or a number. Either may be infinite.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
}
