//! `models` and `new --list`: what there is to choose from.

use itertools::Itertools;

use crate::base::names::first_few;
use crate::base::number::plain;
use crate::findings::{ColumnInfo, Detail, ModelInfo, Named, Reference, ValueType};
use crate::render::document::{Document, Form, Part, Section};
use crate::render::table::Cell;
use crate::render::table::Table;

const MOST_LISTED_NAMES: usize = 100;

/// `None` for what is a file's text, and no document.
pub fn of_reference(reference: &Reference) -> Option<Document<'static>> {
    let (title, parts) = match reference {
        Reference::Models { models, detail } => match (detail, models.as_slice()) {
            (Detail::Search(words), [model]) => search(model, words),
            (Detail::Prominent, [model]) => description(model, false),
            (Detail::All, [model]) => description(model, true),
            _ => (String::new(), overview(models)),
        },
        Reference::Starters { starters, scenarios } => {
            (String::new(), starter_list(starters, scenarios))
        }
        Reference::Starter { .. } | Reference::Schema { .. } | Reference::Figures { .. } => {
            return None;
        }
    };
    Some(Document {
        title,
        form: Form::Listing,
        sections: vec![Section::new(parts)],
        grounds: None,
    })
}

/// A table of two columns. Unlike a result's, it is never cut short.
fn terms(rows: impl IntoIterator<Item = (impl Into<Cell>, impl Into<Cell>)>) -> Part<'static> {
    let rows = rows.into_iter().map(|(term, text)| vec![term.into(), text.into()]).collect();
    Part::exhibit(Table {
        caption: String::new(),
        headers: vec!["Name".to_owned(), String::new()],
        rows,
    })
}

fn starter_list(starters: &[Named], scenarios: &[Named]) -> Vec<Part<'static>> {
    let list = |all: &[Named]| terms(all.iter().map(|own| (&own.name, &own.about)));
    vec![
        Part::heading("Starters, with every key explained"),
        list(starters),
        Part::heading("Finished scenarios"),
        list(scenarios),
        Part::Text("To write one:  oddsmith new NAME --out NAME.toml".to_owned()),
    ]
}

fn overview(models: &[ModelInfo]) -> Vec<Part<'static>> {
    let advice =
        "`oddsmith models MODEL` says more about one, and `oddsmith new MODEL` starts a scenario.";
    vec![
        terms(models.iter().map(|model| (&model.name, &model.about))),
        Part::Text(advice.to_owned()),
    ]
}

fn search(model: &ModelInfo, words: &[String]) -> (String, Vec<Part<'static>>) {
    if model.figures.is_empty() {
        let words = words.join("\" and \"");
        return (format!("No figure of {} has \"{words}\" in its path.", model.name), Vec::new());
    }
    (
        String::new(),
        vec![terms(model.figures.iter().map(|(path, value)| (path, value.to_string())))],
    )
}

fn description(model: &ModelInfo, has_all_figures: bool) -> (String, Vec<Part<'static>>) {
    let title = format!("{}: {}", model.name, model.about);
    if model.is_custom {
        let advice = "The scenario declares its parameters and columns. `oddsmith new custom` gives \
             an example.";
        return (title, vec![Part::heading(advice)]);
    }
    let keys = model.request.iter().map(|key| match &key.default {
        Some(value) => (format!("{} = {value}", key.name), &key.about),
        None => (key.name.clone(), &key.about),
    });
    let columns = model.columns.iter().map(|column| column_row(model, column));
    let figures = model.figures.iter().map(|(path, value)| (path, value.to_string()));
    let (in_code, in_files): (Vec<_>, Vec<_>) =
        figures.partition(|(path, _)| model.figures_in_code.contains(path));
    let rules = format!("rules: {}, of {}", model.rules_in_use, model.rules.join(", "));
    let mut parts = vec![
        Part::heading("Request keys, for [request] or -r"),
        terms(keys),
        Part::heading("Columns, for measures and charts"),
        terms(columns.dedup_by(|a, b| a.0 == b.0)),
    ];
    if model.is_scenario {
        parts.extend(data_tables(model, terms(in_files), has_all_figures));
        return (title, parts);
    }
    parts.extend([
        Part::heading(format!("Figures in the game's code, for [set] or --set ({rules})")),
        terms(in_code),
    ]);
    if !in_files.is_empty() {
        let which = if has_all_figures { "" } else { " that modders change most" };
        let name = &model.name;
        parts.extend([
            Part::heading(format!("Figures in the game's files{which}")),
            terms(in_files),
            Part::heading(
                "Every field in the game's files: put a name for the *, then a dot and a field",
            ),
            terms(model.records.iter().map(|(record, fields)| (record, fields.join(", ")))),
            Part::heading(format!(
                "`oddsmith models {name} WORD...` searches all the figures, and --all lists them."
            )),
        ]);
    }
    (title, parts)
}

fn data_tables(model: &ModelInfo, cells: Part<'static>, has_all: bool) -> Vec<Part<'static>> {
    if model.tables.is_empty() {
        return Vec::new();
    }
    let rows = model.tables.iter().map(|(table, rows)| (table, first_few(rows, MOST_LISTED_NAMES)));
    let which = if has_all { "Their cells" } else { "The cells of their first rows" };
    vec![
        Part::heading("Data tables, and their rows"),
        terms(rows),
        Part::heading(format!("{which}, for [set] or --set")),
        cells,
        Part::heading(format!(
            "`oddsmith models {} WORD...` searches all the cells, and --all lists them.",
            model.name
        )),
    ]
}

/// Every member of a family gives the row of the whole family.
fn column_row(model: &ModelInfo, column: &ColumnInfo) -> (String, String) {
    let family =
        column.name.split_once('.').and_then(|(prefix, _)| model.families.get_key_value(prefix));
    let Some((prefix, label)) = family else {
        let about = column.meaning.as_ref().map_or(&*column.about, |own| own.trim_end_matches('.'));
        return (column.name.clone(), format!("{about}: {}", values(column)));
    };
    let names = model.columns.iter().map(|other| &other.name);
    let members = names.filter_map(|name| name.strip_prefix(prefix)?.strip_prefix('.')).join(", ");
    let values =
        if column.ty == ValueType::Real { String::new() } else { format!(": {}", values(column)) };
    (format!("{prefix}.<name>"), format!("{label}{values}. Names: {members}"))
}

fn values(column: &ColumnInfo) -> String {
    let names = column.values.as_deref().unwrap_or_default();
    let names = if names.len() <= MOST_LISTED_NAMES {
        names.join(", ")
    } else {
        format!("{} and more; --json lists all {}", names[..4].join(", "), names.len())
    };
    let [low, high] = column.range.unwrap_or_default().map(plain);
    match column.ty {
        ValueType::Flag => "true or false".to_owned(),
        ValueType::Category => format!("one of {names}"),
        ValueType::Set => format!("any of {names}"),
        ValueType::List => "a list".to_owned(),
        ValueType::Whole | ValueType::Real if low == high => format!("{low} in this request"),
        ValueType::Whole => format!("a whole number from {low} to {high}"),
        ValueType::Real => format!("a number from {low} to {high}"),
    }
}
