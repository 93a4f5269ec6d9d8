//! Every key of a scenario file. The reader checks files against these, and the schema is made of them.

use serde_json::{Map, Value, json};
use strum::VariantNames;

use super::{ClaimKind, Impact, Layout};
use crate::base::verdict::Verdict;

#[derive(Clone, Copy)]
pub enum Shape {
    Text,
    /// A number, or text such as "10M".
    Amount,
    Flag,
    Texts,
    /// Any keys, each with any value.
    Settings,
    /// A table of assignments, or a list of lines such as "a = b + 1".
    Lines,
    /// The name of one of the model's rule sets.
    Rules,
    /// A low and a high number.
    Ends,
    OneOf(fn() -> Vec<&'static str>),
    Section(Keys),
    Sections(Keys),
    /// Tables under any names, each with these keys and with any others that are tables.
    Named(Keys),
    /// `[describe]`.
    Described,
}

/// A key's name, its shape and what it means.
type Key = (&'static str, Shape, &'static str);
pub type Keys = &'static [Key];

use Shape::{
    Amount, Described, Ends, Flag, Lines, Named, OneOf, Rules, Section, Sections, Settings, Text,
    Texts,
};

pub const SCENARIO: Keys = &[
    ("title", Text, "The report's heading"),
    ("model", Text, "One of those that `oddsmith models` lists, or the file of a custom scenario"),
    (
        "samples",
        Amount,
        "Such as 1e7 or \"10M\". By default a million, or more until the claims are decided",
    ),
    ("seed", Amount, "Another seed gives other samples"),
    ("confidence", Amount, "For all of the report's intervals together. By default 0.99"),
    ("tries", Amount, "Each chance also comes with its odds within this many tries"),
    ("rules", Rules, "What the game's code does, or what a write-up describes"),
    ("game", Text, "An install's folder, in single quotes, or 'steam' to find it"),
    ("mods", Texts, "Mods' folders, in load order"),
    ("base_name", Text, "What the scenario itself is called beside its variants"),
    ("request", Settings, "What to generate"),
    ("set", Settings, "Changed figures and rule switches"),
    ("columns", Settings, "Columns of your own, each an expression"),
    ("functions", Settings, "Functions of your own, each under a key such as \"hit(a, d)\""),
    ("data", Named(DATA), "Tables of named rows, from this file, a CSV file or a game's XML"),
    ("describe", Described, "What the model, its request keys and its columns are"),
    ("measures", Settings, "Names, each with a measure such as \"mean(gold)\""),
    ("claim", Sections(CLAIM), "A statement to judge"),
    ("chart", Sections(CHART), "A distribution or a measure to draw"),
    ("table", Sections(TABLE), "A table with a row for each level and a column for each outcome"),
    ("variant", Sections(VARIANT), "The scenario again, with something changed"),
    ("sweep", Settings, "Up to three keys that take several values in turn"),
    ("repeat", Section(REPEAT), "A custom model's loop"),
    ("group", Amount, "How many draws make one sample"),
    ("exact", Flag, "Follow every outcome in place of sampling"),
    ("document", Text, "The write-up that the claims come from, which is their page in a ledger"),
    ("doubt", Text, "What all the verdicts rest on that is not certain"),
    ("unchecked", Sections(UNCHECKED), "A statement that no model can judge"),
];

const ROWS: Key =
    ("rows", Texts, "What a table's rows are values of: a request key, a figure or a column");
const COLUMNS: Key =
    ("columns", Texts, "What its columns are: a key's or a column's values, or measures");
const WHERE: Key = ("where", Text, "Only the samples that meet this condition");

pub const CLAIM: Keys = &[
    ("says", Text, "The claim in words"),
    ("source", Text, "Where it comes from"),
    ("note", Text, "A remark"),
    ("measure", Text, "Such as \"P(outcome == 'tech')\""),
    (
        "is",
        Text,
        "The claimed value, as text: \"25%\", \"1 in 20\", \"never\", or a formula of swept keys",
    ),
    ("table", Text, "In place of `is`: a published table's file, or its text"),
    ROWS,
    COLUMNS,
    WHERE,
    (
        "unit",
        OneOf(|| vec!["%", "percent", "fraction"]),
        "What a chance with no sign is in the table",
    ),
    ("shares_of", OneOf(|| vec!["row", "column", "table"]), "What the table's shares add up in"),
    ("names", Settings, "Headings as the table writes them, each with the name that it stands for"),
    ("skip", Texts, "The headings of rows and columns that are not to be checked"),
    ("within", Amount, "A margin that replaces the usual band"),
    (
        "expect",
        OneOf(|| Verdict::ALL.map(Verdict::word).into()),
        "`check` fails on any other verdict",
    ),
    ("rules", Rules, "For this claim's own run"),
    ("request", Settings, "Changes for this claim's own run"),
    ("set", Settings, "Changed figures for this claim's own run"),
    ("variant", Text, "The variant that it is about"),
    ("difference", Text, "In place of `is`: that variant's change from the base"),
    ("at_every_point", Flag, "Judge it at each point of the sweep"),
    ("group", Amount, "For this claim's own run"),
    ("exact", Flag, "For this claim's own run"),
    (
        "kind",
        OneOf(|| ClaimKind::WORDS.map(|(word, _)| word).into()),
        "What the verdict says about the author",
    ),
    ("doubt", Text, "What this verdict rests on that is not certain"),
    ("highlight", Flag, "Draw its chart in a ledger, and list it early in the index"),
    ("correction", Text, "What is true instead, in words, with {} for the measured value"),
    ("impact", OneOf(|| Impact::VARIANTS.into()), "How far the error would mislead a player"),
];

pub const UNCHECKED: Keys = &[
    ("says", Text, "The statement in words"),
    ("why", Text, "Why it cannot be checked"),
    ("source", Text, "Where it comes from"),
];

pub const VARIANT: Keys = &[
    ("name", Text, "What charts call it"),
    ("rules", Rules, "Another rule set"),
    ("mods", Texts, "Mods that load after the scenario's own"),
    ("request", Settings, "Changes to the request"),
    ("set", Settings, "Changed figures"),
    ("group", Amount, "Another size of group"),
];

pub const CHART: Keys = &[
    ("of", Text, "A column, an expression, or a family such as \"skill.*\""),
    ("measure", Text, "In place of `of`: a measure, shown for each variant and point of the sweep"),
    WHERE,
    ("by", Text, "A column, a sweep key or \"variant\" to split by"),
    ("title", Text, "The heading"),
    ("file", Text, "A plain name for its files"),
    ("bins", Amount, "About this many bins at most"),
    ("range", Ends, "The stretch to show, as [0, 100]"),
    ("x_label", Text, "The name under an axis of numbers"),
    ("log", Flag, "A logarithmic scale for the shares"),
    ("cumulative", Flag, "The share up to each value"),
    ("layout", OneOf(|| Layout::VARIANTS.into()), "How its groups are drawn"),
];

pub const TABLE: Keys = &[
    ROWS,
    COLUMNS,
    ("decimals", Amount, "How many decimals each figure has"),
    CHART[0],
    ("measure", Text, "What each cell holds, in place of a share"),
    WHERE,
    CHART[3],
    CHART[4],
    CHART[5],
    CHART[6],
    CHART[7],
];

pub const REPEAT: Keys = FUNCTION.split_at(4).0;

/// A function that holds a loop.
pub const FUNCTION: Keys = &[
    ("start", Lines, "The state before the first step"),
    ("step", Lines, "Assignments, which run in order"),
    ("until", Text, "The loop ends when this holds"),
    ("cap", Amount, "The most steps"),
    ("gives", Text, "The result. By default a record of the state and `steps`"),
];

/// A table under `[data]`. Any other key is one of its rows.
pub const DATA: Keys = &[
    (
        "file",
        Text,
        "A CSV file with its rows. With `game`, it is used when no game folder is given",
    ),
    ("game", Text, "The game whose XML has its rows"),
    ("rows", Text, "An XPath that selects the rows, such as \"UnitInfo[iCombat > 0]\""),
    ("name", Text, "The XPath, or the CSV file's header, that gives a row its name"),
    ("fields", Settings, "Each field, with its XPath or its header"),
    ("defaults", Settings, "The value of a field in a row that lacks it"),
];

/// Under `[describe]`, any other key is a request key or a column.
pub const DESCRIBE: Keys = &[
    ("about", Text, "What the model generates, in a line"),
    ("game", Text, "The game that it is a model of, with its version"),
    ("samples_are", Text, "What its samples are called, such as \"fights\""),
    ("unverified", Texts, "Rules that could not be checked. Every report states them"),
    ("left_out", Texts, "What it does not model. Every report states that"),
];

pub const DESCRIBED: Keys = &[
    ("label", Text, "What charts and tables call it"),
    ("meaning", Text, "What it means, for `oddsmith models` and `oddsmith new`"),
    ("unit", Text, "What it is measured in"),
    ("range", Ends, "The values that a key may have, or the stretch that a column's chart shows"),
    ("type", OneOf(|| vec!["whole", "number", "flag"]), "By default, that of the key's default"),
    ("order", Texts, "The names that it can hold, in the order that they are shown"),
    ("labels", Settings, "What charts and tables call each of those names"),
    ("row_of", Text, "The data table whose rows the key names"),
    ("hidden", Flag, "The column is only a step towards others, so nothing lists it"),
    ("slider", Ends, "The stretch that the workbench's slider covers"),
    ("rare", Flag, "Few questions need the key, so the workbench folds it away"),
    ("stated", Flag, "Captions name the key's value even when it is the default"),
    ("like", Text, "The key is a list of tables, each with the keys of this family"),
];

/// The JSON Schema, in draft 7, of a table with these keys. `rule_sets` are those of all the models.
pub fn schema(keys: Keys, rule_sets: &[&str]) -> Value {
    let property = |&(name, shape, about): &(&str, Shape, &str)| {
        let mut property = match shape {
            Text => json!({ "type": "string" }),
            Amount => json!({ "type": ["number", "string"] }),
            Flag => json!({ "type": "boolean" }),
            Texts => json!({ "type": ["array", "string"], "items": { "type": "string" } }),
            Settings => json!({ "type": "object" }),
            Lines => {
                json!({ "type": ["object", "array", "string"], "items": { "type": "string" } })
            }
            Ends => {
                json!({ "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 2 })
            }
            Rules => json!({ "enum": rule_sets }),
            OneOf(words) => json!({ "enum": words() }),
            Section(keys) => schema(keys, rule_sets),
            Sections(keys) => json!({ "type": "array", "items": schema(keys, rule_sets) }),
            Named(keys) => {
                let mut table = schema(keys, rule_sets);
                table["additionalProperties"] = json!({ "type": "object" });
                json!({ "type": "object", "additionalProperties": table })
            }
            Described => {
                // A family holds further entries, and one of them may be called `unit`.
                let family =
                    json!({ "type": "object", "additionalProperties": { "type": "object" } });
                let mut section = schema(DESCRIBE, rule_sets);
                section["additionalProperties"] =
                    json!({ "anyOf": [schema(DESCRIBED, rule_sets), family] });
                section
            }
        };
        property["description"] = about.into();
        (name.to_owned(), property)
    };
    let properties: Map<_, _> = keys.iter().map(property).collect();
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}
