//! `models` and `new`, both written from what a model declares.

use std::io::Write;

use serde_json::{Value, json};

use super::Outcome;
use super::args::{self, argument};
use super::output;
use crate::block::{Column, Type};
use crate::error::{Error, Result};
use crate::games::{Definition, Key, Library, MODELS, Prepared};
use crate::number::plain;
use crate::report::FORMAT;
use crate::report::terminal::{BOLD, Page};
use crate::scenario::{Setting, Setup};

fn print_json(mut value: Value) -> Result<()> {
    if let Some(fields) = value.as_object_mut() {
        fields.shift_insert(0, "format".to_owned(), FORMAT.into());
    }
    output::print(&format!("{value:#}\n"))
}

pub fn describe(args: &args::Models, json: bool) -> Result<Outcome> {
    let (setup, library) = (args.setup.setup()?, Library::default());
    let chosen = args.model.as_deref().map(|name| Definition::find(&argument(name))).transpose()?;
    match chosen {
        Some(model) => {
            let prepared = model.prepare(&setup, &library)?;
            match json {
                true => print_json(json!({ "models": [as_json(model, &prepared)] }))?,
                false => output::print(&as_text(model, &prepared))?,
            }
            prepared.warnings.iter().for_each(|warning| output::warn(warning));
        }
        None if json => {
            let each = MODELS
                .iter()
                .map(|model| Ok(as_json(model, &model.prepare(&Setup::default(), &library)?)));
            print_json(json!({ "models": each.collect::<Result<Vec<_>>>()? }))?;
        }
        None => {
            let mut page = Page::new();
            page.terms(&MODELS.map(|model| (model.name.to_owned(), model.about.to_owned())));
            output::print(
                &(page.finish()
                    + "\n`oddsmith models MODEL` says more about one, and `oddsmith new MODEL` starts a scenario.\n"),
            )?;
        }
    }
    Ok(Outcome::Done)
}

/// A key's default, or the value that it took in the request at hand.
fn default_of(key: &Key, prepared: &Prepared) -> Option<Value> {
    match key.default {
        "" => prepared.provenance.request.get(key.name).cloned(),
        written => Setting::parse(&argument(&format!("={written}")))
            .ok()
            .map(|setting| setting.value.value),
    }
}

fn figures(model: &Definition, prepared: &Prepared) -> Vec<(String, Value)> {
    let current = |(path, value): (String, Value)| {
        let value = prepared.provenance.set.get(&path).cloned().unwrap_or(value);
        (path, value)
    };
    (model.rules)(prepared.provenance.rules).into_iter().map(current).collect()
}

fn as_json(model: &Definition, prepared: &Prepared) -> Value {
    let key = |key: &Key| json!({ "name": key.name, "default": default_of(key, prepared), "about": key.about });
    let column = |(_, column): (_, &Column)| {
        let mut described =
            json!({ "name": column.name, "type": column.ty.name(), "about": column.label });
        match &column.ty {
            Type::Category(names) | Type::Set(names) => described["values"] = names.shown().into(),
            _ => described["range"] = json!([column.bounds.low, column.bounds.high]),
        }
        described
    };
    json!({
        "name": model.name,
        "about": model.about,
        "request": model.request.iter().map(key).collect::<Value>(),
        "columns": prepared.built.columns.iter().map(column).collect::<Value>(),
        "figures": figures(model, prepared).into_iter().collect::<Value>(),
        "records": (model.records)().into_iter().collect::<Value>(),
    })
}

fn as_text(model: &Definition, prepared: &Prepared) -> String {
    let mut page = Page::new();
    page.line(BOLD, &format!("{}: {}", model.name, model.about));

    page.heading("Request keys, for [request] or -r");
    let key = |key: &Key| {
        (
            default_of(key, prepared)
                .map_or(key.name.to_owned(), |value| format!("{} = {value}", key.name)),
            key.about.to_owned(),
        )
    };
    page.terms(&model.request.iter().map(key).collect::<Vec<_>>());

    page.heading("Columns, for measures and charts");
    let columns = &prepared.built.columns;
    let mut rows: Vec<(String, String)> = Vec::new();
    for (_, column) in columns.iter() {
        let family = column
            .name
            .split_once('.')
            .and_then(|(prefix, _)| Some((prefix, columns.family_label(prefix)?)));
        rows.push(match family {
            None => (column.name.clone(), format!("{}: {}", column.label, values(column))),
            Some((prefix, label)) => {
                let members: Vec<&str> = columns
                    .iter()
                    .filter_map(|(_, other)| other.name.strip_prefix(prefix)?.strip_prefix('.'))
                    .collect();
                let values = if column.ty == Type::Real {
                    String::new()
                } else {
                    format!(": {}", values(column))
                };
                (
                    format!("{prefix}.<name>"),
                    format!("{label}{values}. Names: {}", members.join(", ")),
                )
            }
        });
    }
    rows.dedup_by(|next, kept| next.0 == kept.0);
    page.terms(&rows);

    page.heading(&format!(
        "Figures in the game's code, for [set] or --set (rules: {})",
        prepared.provenance.rules.word()
    ));
    page.terms(
        &figures(model, prepared)
            .into_iter()
            .map(|(path, value)| (path, value.to_string()))
            .collect::<Vec<_>>(),
    );
    let records: Vec<_> =
        (model.records)().into_iter().map(|(record, fields)| (record, fields.join(", "))).collect();
    if !records.is_empty() {
        page.heading("Figures in the game's files: put a name for the *, then a dot and a field");
        page.terms(&records);
    }
    page.finish()
}

fn values(column: &Column) -> String {
    const MOST_LISTED: usize = 100;
    match &column.ty {
        Type::Flag => "true or false".to_owned(),
        Type::Category(names) | Type::Set(names) => {
            let which = if matches!(column.ty, Type::Set(_)) { "any" } else { "one" };
            match names.shown() {
                all if all.len() <= MOST_LISTED => format!("{which} of {}", all.join(", ")),
                all => format!(
                    "{which} of {} and more; --json lists all {}",
                    all[..4].join(", "),
                    all.len()
                ),
            }
        }
        ty => format!(
            "a {} from {} to {}",
            ty.name(),
            plain(column.bounds.low),
            plain(column.bounds.high)
        ),
    }
}

pub fn starter(args: &args::New, json: bool) -> Result<Outcome> {
    let model = Definition::find(&argument(&args.model))?;
    let text = starter_text(model, &model.prepare(&Setup::default(), &Library::default())?);
    if let Some(path) = &args.out {
        std::fs::File::create_new(path)
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .map_err(|cause| Error::file("create", path, &cause))?;
    }
    match &args.out {
        _ if json => print_json(json!({ "model": model.name, "scenario": text }))?,
        Some(path) => output::print(&format!(
            "Wrote {0}. Edit it, then:  oddsmith run \"{0}\"\n",
            path.display()
        ))?,
        None => output::print(&text)?,
    }
    Ok(Outcome::Done)
}

fn starter_text(model: &Definition, prepared: &Prepared) -> String {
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
    let (figure, value) = figures(model, prepared).swap_remove(0);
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
