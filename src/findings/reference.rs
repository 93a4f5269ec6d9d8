//! What the tasks that sample nothing give: descriptions of models, starters and the schema.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::ValueType;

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
    /// The keys of its request.
    pub request: Vec<RequestKey>,
    /// What each sample holds.
    pub columns: Vec<ColumnInfo>,
    /// The label of each prefix that a family of columns shares.
    pub(crate) families: IndexMap<String, String>,
    pub(crate) figures: IndexMap<String, Value>,
    /// Those of `figures` that no file of the game holds.
    pub(crate) figures_in_code: Vec<String>,
    /// Each kind of record in the game's files, with its fields.
    pub(crate) records: IndexMap<String, Vec<String>>,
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
    /// The names that a category or a set can hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<Vec<String>>,
    /// The least and the greatest value of any other column. Either may be infinite.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
}
