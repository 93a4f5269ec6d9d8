//! What helps to write a scenario: `new`, `schema` and `completions`.

use std::path::Path;

use clap::CommandFactory;
use include_dir::{Dir, DirEntry, include_dir};
use serde_json::{Map, Value, json};

use super::load::argument;
use super::models::{Listing, default_of, print_json, row};
use super::{Outcome, args, output};
use crate::error::{Error, Result};
use crate::games::{Definition, Key, Library, MODELS};
use crate::names::Names;
use crate::report::terminal::Page;
use crate::report::write_whole;
use crate::scenario::{Scenario, Setup, keys};

static SCENARIOS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenarios");
const SCHEMA_FILE: &str = "oddsmith.schema.json";

/// Each one's name and text: a folder's own first, and then those below it.
fn shipped(folder: &'static Dir) -> Vec<(&'static str, &'static str)> {
    let own = folder.entries().iter().filter_map(DirEntry::as_file);
    let mut all: Vec<_> = own
        .filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?)))
        .collect();
    all.sort_unstable();
    all.extend(folder.dirs().flat_map(shipped));
    all
}

pub fn new(args: &args::New, json: bool) -> Result<Outcome> {
    let shipped = shipped(&SCENARIOS);
    let Some(name) = &args.name else { return list(&shipped, json) };
    let names: Names = MODELS
        .iter()
        .map(|model| model.name)
        .chain(shipped.iter().map(|(name, _)| *name))
        .collect();
    let index = names
        .find("model or scenario", &argument(name.trim_end_matches(".toml")))
        .map_err(|error| error.help("`oddsmith new --list` lists them"))?;
    let text = match MODELS.get(index) {
        Some(model) => starter_text(&Listing::new(model, &Setup::default(), &Library::default())?),
        None => shipped[index - MODELS.len()].1.to_owned(),
    };
    let text = format!("#:schema ./{SCHEMA_FILE}\n{text}");
    if let Some(path) = &args.out {
        if path.exists() {
            return Err(Error::new(format!("cannot create {}: it exists already", path.display())));
        }
        write_text(path, &text)?;
        let schema = path.with_file_name(SCHEMA_FILE);
        if !schema.exists() {
            write_text(&schema, &schema_text())?;
        }
    }
    match &args.out {
        _ if json => print_json(
            json!({ "model": Scenario::from_toml(&text)?.model.value, "scenario": text }),
        )?,
        Some(path) => output::print(&format!(
            "Wrote {0}. With {SCHEMA_FILE} beside it, an editor can complete its keys.\nTo run it:  oddsmith run \"{0}\"\n",
            path.display()
        ))?,
        None => output::print(&text)?,
    }
    Ok(Outcome::Done)
}

fn list(shipped: &[(&str, &str)], json: bool) -> Result<Outcome> {
    let starters: Vec<_> =
        MODELS.iter().map(|model| (model.name.to_owned(), model.about.to_owned())).collect();
    let title =
        |&(name, text): &(&str, &str)| Ok((name.to_owned(), Scenario::from_toml(text)?.title));
    let scenarios = shipped.iter().map(title).collect::<Result<Vec<_>>>()?;
    if json {
        let each = |rows: &[(String, String)]| {
            rows.iter()
                .map(|(name, about)| json!({ "name": name, "about": about }))
                .collect::<Value>()
        };
        print_json(json!({ "starters": each(&starters), "scenarios": each(&scenarios) }))?;
        return Ok(Outcome::Done);
    }
    let mut page = Page::new();
    for (heading, rows) in
        [("Starters, with every key explained", starters), ("Finished scenarios", scenarios)]
    {
        page.heading(heading);
        page.terms(&rows);
    }
    page.blank();
    output::print(&(page.finish() + "To write one:  oddsmith new NAME --out NAME.toml\n"))?;
    Ok(Outcome::Done)
}

fn write_text(path: &Path, text: &str) -> Result<()> {
    write_whole(path, |out| {
        out.write_all(text.as_bytes()).map_err(|cause| Error::file("write", path, &cause))
    })
}

pub fn schema() -> Result<Outcome> {
    output::print(&schema_text())?;
    Ok(Outcome::Done)
}

fn schema_text() -> String {
    let request = |model: &&Definition| {
        let keys = model
            .request
            .iter()
            .map(|key| (key.name.to_owned(), json!({ "description": key.about })));
        json!({
            "if": { "properties": { "model": { "const": model.name } }, "required": ["model"] },
            "then": { "properties": { "request": { "properties": keys.collect::<Map<_, _>>() } } },
        })
    };
    let mut schema = keys::schema(keys::SCENARIO);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "An oddsmith scenario".into();
    schema["required"] = json!(["model"]);
    schema["properties"]["model"]["enum"] = MODELS.iter().map(|model| model.name).collect();
    schema["allOf"] = MODELS.iter().map(request).collect();
    format!("{schema:#}\n")
}

pub fn completions(args: &args::Completions) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut args::Cli::command(), "oddsmith", &mut script);
    output::print(&String::from_utf8_lossy(&script))?;
    Ok(Outcome::Done)
}

fn starter_text(listing: &Listing) -> String {
    let Listing { model, prepared, .. } = listing;
    let Definition { name, about, example, .. } = model;
    let key = |key: &Key| {
        let value = default_of(key, prepared).map_or("...".to_owned(), |value| value.to_string());
        format!(
            "# {}\n# {} = {value}\n",
            textwrap::fill(key.about, 96).replace('\n', "\n# "),
            key.name
        )
    };
    let request = model.request.iter().map(key).collect::<Vec<_>>().join("\n");
    if model.is_custom() {
        return format!(
            "title = \"Rolling until the total reaches 20\"\nmodel = \"{name}\"\n# exact = true   # work out every outcome in place of sampling\n\n{example}"
        );
    }
    let (figure, value) = row(&listing.figures(&[], false)[0]);
    let charted = &prepared.built.charts[0].of.value;
    format!(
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
    )
}
