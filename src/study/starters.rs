//! What helps to write a scenario: a starter for each model, the finished scenarios, and the schema.

use include_dir::{Dir, DirEntry, include_dir};
use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::describe::{about, describe};
use crate::base::error::Result;
use crate::base::names::Names;
use crate::base::number;
use crate::base::source::{Source, Text};
use crate::files::Memory;
use crate::files::folder::in_any_case;
use crate::findings::{Detail, Named, Reference, RequestKey};
use crate::games::{self, MODELS};
use crate::model::GameLoader;
use crate::model::custom::own_keys;
use crate::model::request::{Domain, Form};
use crate::scenario::{ModelFile, Question, RuleSet, Scenario, is_model_file, keys};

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

/// The same, each with whether it lies in a folder, as those of the ledger do.
pub fn finished() -> Vec<(&'static str, &'static str, bool)> {
    let own = SCENARIOS.files().count();
    let all = shipped(&SCENARIOS).into_iter().enumerate();
    all.map(|(index, (name, text))| (name, text, index >= own)).collect()
}

pub fn parse(text: &str) -> Result<Scenario> {
    Scenario::parse(&Memory::new(), &Source::new("scenario", text), None)
}

pub fn list() -> Result<Reference> {
    let starter = |name: &str| {
        let scenario = games::scenario_of(&Memory::new(), name)?;
        let about = about(games::definition_of(&scenario)?, &scenario.setup).to_owned();
        Ok(Named { name: name.to_owned(), about })
    };
    let finished =
        |(name, text): (&str, &str)| Ok(Named { name: name.to_owned(), about: parse(text)?.title });
    Ok(Reference::Starters {
        starters: games::names().map(starter).collect::<Result<_>>()?,
        scenarios: shipped(&SCENARIOS).into_iter().map(finished).collect::<Result<_>>()?,
    })
}

/// A model's starter, or a finished scenario.
pub fn starter(name: &str, loader: &GameLoader) -> Result<Reference> {
    let (files, shipped) = (&*loader.files, shipped(&SCENARIOS));
    let names: Names = games::names().chain(shipped.iter().map(|(name, _)| *name)).collect();
    let listed = names
        .find("model or scenario", &Text::argument(name.trim_end_matches(".toml")))
        .map_err(|error| error.help("`oddsmith new --list` lists them"));
    let is_file = is_model_file(name) && files.is_file(&in_any_case(files, name.as_ref()));
    let text = match (is_file.then(|| games::scenario_of(files, name)), listed) {
        (Some(Ok(own)), _) => starter_text(&own, loader)?,
        (Some(Err(error)), Err(_)) | (None, Err(error)) => return Err(error),
        (_, Ok(index)) => match index.checked_sub(games::names().count()) {
            Some(index) => shipped[index].1.to_owned(),
            None => starter_text(&games::scenario_of(files, &names.shown()[index])?, loader)?,
        },
    };
    let scenario = format!("#:schema ./{SCHEMA_FILE}\n{text}");
    Ok(Reference::Starter { model: parse(&scenario)?.model.value, scenario })
}

pub fn schema() -> Value {
    let request = |name: &str| {
        json!({
            "if": { "properties": { "model": { "const": name } }, "required": ["model"] },
            "then": { "properties": { "request": request_schema(name) } },
        })
    };
    let rule_sets = MODELS.iter().flat_map(|model| model.rule_sets).map(RuleSet::word);
    let mut schema = keys::schema(keys::SCENARIO, &rule_sets.unique().collect_vec());
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "An oddsmith scenario".into();
    schema["required"] = json!(["model"]);
    let listed = json!({ "enum": games::names().collect_vec() });
    schema["properties"]["model"]["anyOf"] = json!([listed, { "pattern": "\\.[Tt][Oo][Mm][Ll]$" }]);
    schema["allOf"] = games::names().map(request).collect();
    schema
}

fn request_schema(model: &str) -> Value {
    let scenario = games::scenario_of(&Memory::new(), model).expect("a listed model can be read");
    let in_rust = games::definition_of(&scenario).map_or(&[][..], |model| model.request);
    let keys: Map<_, _> =
        in_rust.iter().map(|key| (key.name.to_owned(), key_schema(key.about, key.takes))).collect();
    let mut schema = json!({ "properties": keys });
    for key in own_keys(&scenario.setup) {
        let slot =
            key.name().split('.').fold(&mut schema, |holder, part| &mut holder["properties"][part]);
        *slot = key_schema(&key.about(), &[key.form()]);
    }
    schema
}

/// The schema must refuse nothing that the program takes. Text may be an expression or a loose
/// spelling, so names are only suggested, and ranges that a mod can change are left out.
fn key_schema(about: &str, takes: &[Form]) -> Value {
    let mut schema = json!({ "description": about });
    let mut types = vec!["string"];
    let mut examples: Vec<&str> = Vec::new();
    for &form in takes {
        match form {
            Form::Flag => types.push("boolean"),
            Form::Number { is_whole, range, .. } => {
                types.push(if is_whole { "integer" } else { "number" });
                if let Domain::Fixed(range) = range
                    && range.low.is_finite()
                {
                    schema["minimum"] = number::json(range.low);
                    schema["maximum"] = number::json(range.high);
                }
            }
            Form::Interval(_) | Form::Names(_) | Form::Rows | Form::Tables => types.push("array"),
            Form::Numbers { .. } => types.extend(["array", "number"]),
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

fn starter_text(scenario: &Scenario, loader: &GameLoader) -> Result<String> {
    let (model, setup) = (games::definition_of(scenario)?, &scenario.setup);
    let (name, file) = (model.name_in(setup), setup.models().last());
    if model.is_custom && file.is_none() {
        return Ok(format!(
            "title = \"Rolling until the total reaches 20\"\nmodel = \"{name}\"\n\
             # exact = true   # work out every outcome in place of sampling\n\n{}",
            model.example
        ));
    }
    let (info, _) = describe(model, setup, &Detail::Prominent, loader)?;
    let commented = |key: &RequestKey| {
        let about = textwrap::fill(&key.about, 96);
        let about: String = about.lines().map(|line| format!("# {line}\n")).collect();
        let value = key.default.as_ref().map_or("...".to_owned(), as_toml);
        format!("{about}# {} = {value}\n", as_key(&key.name))
    };
    let request = info.request.iter().map(commented).join("\n");
    let first_figure = info.figures.first();
    let set = first_figure.map(|(path, value)| format!("[set]\n# {} = {value}\n\n", quoted(path)));
    let charts = model.prepare(setup, loader)?.built.charts;
    let charted = quoted(charts.first().map_or("COLUMN", |chart| &chart.of));
    let example = file.map_or_else(|| model.example.to_owned(), example_of);

    let script = setup.script.as_ref();
    let has_game = file.is_none() || setup.data().iter().any(|table| table.in_game.is_some());
    let settings = [
        (
            file.is_some(),
            "# exact = true           # work out every outcome in place of sampling\n",
        ),
        (
            script.is_none_or(|script| script.reads_rules),
            "# rules = \"documented\"   # follow the write-up instead of the game's code\n",
        ),
        (
            has_game,
            "# game = 'C:\\Games\\...'  # read the game's own files instead of the built-in figures\n",
        ),
    ];
    let settings = settings.iter().filter(|(applies, _)| *applies).map(|(_, line)| line).join("");
    let (title, in_quotes, set) = (quoted(&info.about), quoted(name), set.unwrap_or_default());
    let is_in_file = file.is_some_and(|file| file.path.is_some());
    let whence = if is_in_file { "   # the path starts at this file's folder" } else { "" };
    Ok(format!(
        r#"# A line that starts with # does nothing. Remove the # in front of a setting to use it.
# `oddsmith models {name}` lists the columns and figures that you can name here.

title = {title}
model = {in_quotes}{whence}
# samples = "10M"        # by default a million, or more until the claims are decided
# seed = 1
{settings}
[request]
{request}
{set}[columns]
# lucky = "chance(25%)"

{example}
# With no [[chart]] of your own, the model's usual charts are drawn.
# [[chart]]
# of = {charted}
"#
    ))
}

/// The measures that a model's own file has, and a claim to fill in.
fn example_of(model: &ModelFile) -> String {
    let line = |own: &Question| {
        format!("{} = {}\n", quoted(own.name.as_deref().unwrap_or_default()), quoted(&own.measure))
    };
    let measures: String = model.measures.iter().map(line).collect();
    let measure = quoted(model.measures.first().map_or("mean(COLUMN)", |own| &own.measure));
    format!(
        "[measures]\n{measures}\n# [[claim]]\n# says = \"The claim in words\"\n\
         # measure = {measure}\n# is = \"...\"\n"
    )
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

fn as_key(key: &str) -> String {
    let is_bare = key.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.'));
    if is_bare { key.to_owned() } else { quoted(key) }
}

/// JSON is TOML, but for its tables.
fn as_toml(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(as_toml).join(",")),
        Value::Object(table) => {
            let entry =
                |(key, value): (&String, _)| format!("{} = {}", as_key(key), as_toml(value));
            format!("{{ {} }}", table.iter().map(entry).join(", "))
        }
        other => other.to_string(),
    }
}
