//! What helps to write a scenario: a starter for each model, the finished scenarios, and the schema.

use include_dir::{Dir, DirEntry, include_dir};
use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::describe::describe;
use crate::base::error::Result;
use crate::base::names::Names;
use crate::base::number;
use crate::base::source::{Source, Text};
use crate::files::Memory;
use crate::findings::{Detail, Named, Reference, RequestKey};
use crate::games::MODELS;
use crate::model::request::{Domain, Form};
use crate::model::{Definition, GameLoader, Key};
use crate::scenario::{RuleSet, Scenario, Setup, keys};

static SCENARIOS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenarios");
/// A starter tells editors that its schema lies beside it under this name.
pub const SCHEMA_FILE: &str = "oddsmith.schema.json";

/// Each finished scenario's name and text: a folder's own first, and then those below it.
fn shipped(folder: &'static Dir) -> Vec<(&'static str, &'static str)> {
    let own = folder.entries().iter().filter_map(DirEntry::as_file);
    let mut all: Vec<_> = own
        .filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?)))
        .collect();
    all.sort_unstable();
    all.extend(folder.dirs().flat_map(shipped));
    all
}

fn parse(text: &str) -> Result<Scenario> {
    Scenario::parse(&Memory::new(), &Source::new("scenario", text), None)
}

pub fn list() -> Result<Reference> {
    let starter =
        |model: &&Definition| Named { name: model.name.to_owned(), about: model.about.to_owned() };
    let finished =
        |(name, text): (&str, &str)| Ok(Named { name: name.to_owned(), about: parse(text)?.title });
    Ok(Reference::Starters {
        starters: MODELS.iter().map(starter).collect(),
        scenarios: shipped(&SCENARIOS).into_iter().map(finished).collect::<Result<_>>()?,
    })
}

/// A model's starter, or a finished scenario.
pub fn starter(name: &str, loader: &GameLoader) -> Result<Reference> {
    let shipped = shipped(&SCENARIOS);
    let names: Names = MODELS
        .iter()
        .map(|model| model.name)
        .chain(shipped.iter().map(|(name, _)| *name))
        .collect();
    let index = names
        .find("model or scenario", &Text::argument(name.trim_end_matches(".toml")))
        .map_err(|error| error.help("`oddsmith new --list` lists them"))?;
    let text = match MODELS.get(index) {
        Some(model) => starter_text(model, loader)?,
        None => shipped[index - MODELS.len()].1.to_owned(),
    };
    let scenario = format!("#:schema ./{SCHEMA_FILE}\n{text}");
    Ok(Reference::Starter { model: parse(&scenario)?.model.value, scenario })
}

pub fn schema() -> Value {
    let request = |model: &&Definition| {
        let keys: Map<_, _> =
            model.request.iter().map(|key| (key.name.to_owned(), key_schema(key))).collect();
        json!({
            "if": { "properties": { "model": { "const": model.name } }, "required": ["model"] },
            "then": { "properties": { "request": { "properties": keys } } },
        })
    };
    let rule_sets = MODELS.iter().flat_map(|model| model.rule_sets).map(RuleSet::word);
    let mut schema = keys::schema(keys::SCENARIO, &rule_sets.unique().collect_vec());
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "An oddsmith scenario".into();
    schema["required"] = json!(["model"]);
    schema["properties"]["model"]["enum"] = MODELS.iter().map(|model| model.name).collect();
    schema["allOf"] = MODELS.iter().map(request).collect();
    schema
}

/// The schema must refuse nothing that the program takes. Text may be an expression or a loose
/// spelling, so names are only suggested, and ranges that a mod can change are left out.
fn key_schema(key: &Key) -> Value {
    let mut schema = json!({ "description": key.about });
    let mut types = vec!["string"];
    let mut examples: Vec<&str> = Vec::new();
    for &form in key.takes {
        match form {
            Form::Flag => types.push("boolean"),
            Form::Number { is_whole, range, .. } => {
                types.push(if is_whole { "integer" } else { "number" });
                if let Domain::Fixed(range) = range {
                    schema["minimum"] = number::json(range.low);
                    schema["maximum"] = number::json(range.high);
                }
            }
            Form::Interval(_) | Form::Names(_) | Form::Rows | Form::Tables => types.push("array"),
            Form::Name(_) => {}
            Form::Word(word) => examples.push(word),
        }
        if let Form::Name(Domain::Fixed(names)) | Form::Names(Domain::Fixed(names)) = form {
            examples.extend(names);
        }
    }
    schema["type"] = types.into();
    if !examples.is_empty() {
        schema["examples"] = examples.into();
    }
    schema
}

fn starter_text(model: &Definition, loader: &GameLoader) -> Result<String> {
    let Definition { name, about, example, .. } = model;
    if model.is_custom {
        return Ok(format!(
            "title = \"Rolling until the total reaches 20\"\nmodel = \"{name}\"\n\
             # exact = true   # work out every outcome in place of sampling\n\n{example}"
        ));
    }
    let (info, _) = describe(model, &Setup::default(), &Detail::Prominent, loader)?;
    let commented = |key: &RequestKey| {
        let about = textwrap::fill(&key.about, 96).replace('\n', "\n# ");
        let value = key.default.as_ref().map_or("...".to_owned(), Value::to_string);
        format!("# {about}\n# {} = {value}\n", key.name)
    };
    let request = info.request.iter().map(commented).join("\n");
    let (figure, value) = info.figures.first().expect("a model has a prominent figure");
    let charts = model.prepare(&Setup::default(), loader)?.built.charts;
    let charted = &charts[0].of.value;
    Ok(format!(
        r#"# A line that starts with # does nothing. Remove the # in front of a setting to use it.
# `oddsmith models {name}` lists the columns and figures that you can name here.

title = "{about}"
model = "{name}"
# samples = "10M"        # by default a million, or more until the claims are decided
# seed = 1
# rules = "documented"   # follow the write-up instead of the game's code
# game = 'C:\Games\...'  # read the game's own files instead of the built-in figures

[request]
{request}
[set]
# "{figure}" = {value}

[columns]
# lucky = "chance(25%)"

{example}
# With no [[chart]] of your own, the model's usual charts are drawn.
# [[chart]]
# of = "{charted}"
"#
    ))
}
