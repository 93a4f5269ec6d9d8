//! `models`: each model as it declares itself.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use crate::base::block::{Column, Columns, Type};
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::names::as_label;
use crate::base::source::Text;
use crate::base::warning::{Warning, WarningKind};
use crate::findings::{ColumnInfo, Detail, ModelInfo, RequestKey, ValueForm, ValueType};
use crate::model::custom::{OwnKey, own_keys};
use crate::model::request::{Domain, Form};
use crate::model::{
    Catalogue, Definition, Figure, GameLoader, Inventory, Key, Provenance, matches,
};
use crate::scenario::{Setting, Setup};

/// Of a long data table, the cells of so many rows show what its paths look like.
const MOST_PROMINENT_ROWS: usize = 3;

/// A model under a setup, with the warnings that building it gave. If mods keep it from being built,
/// it has no columns.
pub fn describe(
    model: &Definition,
    setup: &Setup,
    detail: &Detail,
    loader: &GameLoader,
) -> Result<(ModelInfo, Vec<Warning>)> {
    let (provenance, columns, warnings) = match model.prepare(setup, loader) {
        Ok(prepared) => (Some(prepared.provenance), prepared.built.columns, prepared.warnings),
        Err(error) if is_of_mods(&error, model, setup, loader) => {
            let text = format!(
                "With these mods the usual request cannot be met, so the columns and some choices are \
                 not listed: {}.",
                error.message()
            );
            let warning = Warning::new(WarningKind::Request, text);
            (None, Columns::default(), [error.warnings(), &[warning]].concat())
        }
        Err(error) => return Err(error),
    };
    let provenance = provenance.as_ref();
    let inventory = model.inventory(setup, loader)?;
    let catalogue = &inventory.catalogue;

    let tables = tables_of(setup, catalogue);
    let is_far_down = |figure: &Figure| {
        let row =
            figure.in_files().and_then(|(table, row, _)| tables.get(table)?.get_index_of(row));
        row.is_some_and(|row| row >= MOST_PROMINENT_ROWS)
    };
    let holds_records = |items: &[Value]| items.iter().any(Value::is_object);
    let is_wanted = |figure: &Figure| match detail {
        Detail::All => true,
        Detail::Search(words) => matches(&figure.path, words),
        Detail::Overview | Detail::Prominent => {
            (catalogue.is_prominent(figure) && !is_far_down(figure))
                || provenance.is_some_and(|own| own.set.contains_key(&figure.path))
        }
    };
    let figures: Vec<Figure> =
        catalogue.figures(holds_records).into_iter().filter(is_wanted).collect();
    let in_code = figures.iter().filter(|figure| figure.in_files().is_none());
    let family = |(_, column): (_, &Column)| {
        let (prefix, _) = column.name.split_once('.')?;
        Some((prefix.to_owned(), columns.family_label(prefix)?.to_owned()))
    };
    let column = |(id, name, list): (_, &str, Option<_>)| match list {
        Some(_) => describe_list(name, &columns, setup),
        None => describe_column(&columns[id]),
    };
    let in_rust = model.request.iter().map(|key| describe_key(key, provenance, &inventory));
    let own = if setup.models().is_empty() { Vec::new() } else { own_keys(setup) };
    let info = ModelInfo {
        name: model.name_in(setup).to_owned(),
        about: about(model, setup).to_owned(),
        rules: model.rule_sets.iter().map(|set| set.word().to_owned()).collect(),
        rules_in_use: setup.rules().word().to_owned(),
        is_custom: model.is_custom && setup.models().is_empty(),
        is_scenario: !setup.models().is_empty(),
        request: in_rust
            .chain(own.iter().map(|key| describe_own_key(key, provenance, &inventory)))
            .collect(),
        columns: columns.with_lists().into_iter().map(column).collect(),
        families: columns.shown().filter_map(family).collect(),
        figures_in_code: in_code.map(|figure| figure.path.clone()).collect(),
        figures: figures.into_iter().map(|figure| (figure.path, figure.value)).collect(),
        records: (model.records)().into_iter().collect(),
        tables: tables.into_iter().map(|(table, rows)| (table, Vec::from_iter(rows))).collect(),
    };
    Ok((info, warnings))
}

pub(super) fn about<'a>(model: &Definition, setup: &'a Setup) -> &'a str {
    match &setup.script {
        Some(script) => script.description.about.as_ref().map_or("A model of your own", |own| own),
        None => model.about,
    }
}

/// The rows of each data table, as paths spell them.
fn tables_of(setup: &Setup, catalogue: &Catalogue) -> IndexMap<String, IndexSet<String>> {
    let mut tables = IndexMap::<_, IndexSet<_>>::new();
    let cells = if setup.data().is_empty() { Vec::new() } else { catalogue.figures(|_| false) };
    for (table, row, _) in cells.iter().filter_map(Figure::in_files) {
        tables.entry(table.to_owned()).or_default().insert(row.to_owned());
    }
    tables
}

/// Whether an error comes from the mods, and not from anything that the user set.
fn is_of_mods(error: &Error, model: &Definition, setup: &Setup, loader: &GameLoader) -> bool {
    let mut typed = setup.request.iter().chain(&setup.set);
    let is_typed = error
        .place()
        .is_some_and(|place| typed.any(|own| [&own.key.place, &own.value.place].contains(&place)));
    let declared = setup.script.iter().flat_map(|script| script.parameters.clone());
    let bare = Setup { request: declared.collect(), set: Vec::new(), ..setup.clone() };
    !setup.mods.is_empty()
        && !error.is_cancelled()
        && !is_typed
        && model.prepare(&bare, loader).is_err()
}

fn describe_key(key: &Key, provenance: Option<&Provenance>, inventory: &Inventory) -> RequestKey {
    // A default that depends on the rest of the request is given as it came out in this one.
    let default = match key.default {
        "" => provenance.and_then(|own| own.request.get(key.name)).cloned(),
        written => inventory.offered_default(key.name).cloned().or_else(|| {
            Setting::parse(&Text::argument(&format!("={written}"))).ok().map(|own| own.value.value)
        }),
    };
    // A model that could not be built has not made all its offers.
    let takes = key
        .takes
        .iter()
        .filter_map(|form| describe_form(*form, key.name, inventory).ok())
        .collect();
    RequestKey { name: key.name.to_owned(), default, about: key.about.to_owned(), takes }
}

fn describe_own_key(
    key: &OwnKey,
    provenance: Option<&Provenance>,
    inventory: &Inventory,
) -> RequestKey {
    // A default that is worked out from other keys is given as it came out in this request.
    let declared = &key.declared.value.value;
    let is_worked_out = declared.is_string() && !matches!(key.form(), Form::Name(_));
    let present = provenance.and_then(|own| own.request.get(key.name())).filter(|_| is_worked_out);
    RequestKey {
        name: key.name().to_owned(),
        default: Some(present.unwrap_or(declared).clone()),
        about: key.about(),
        takes: describe_form(key.form(), key.name(), inventory).into_iter().collect(),
    }
}

fn describe_form(form: Form, key: &str, inventory: &Inventory) -> Result<ValueForm> {
    let choices = |names: Domain<&[&str]>| match names {
        Domain::Fixed(names) => Ok(names.iter().map(|&name| name.to_owned()).collect()),
        Domain::Offered => inventory.offered_names(key).map(|names| names.shown().to_vec()),
    };
    Ok(match form {
        Form::Flag => ValueForm::Flag,
        Form::Number { is_whole, range, variation } => {
            let Bounds { low, high } = match range {
                Domain::Fixed(range) => range,
                Domain::Offered => inventory.offered_range(key)?,
            };
            let range = [low, high];
            if is_whole {
                ValueForm::Whole { range, variation }
            } else {
                ValueForm::Real { range, variation }
            }
        }
        Form::Interval(Bounds { low, high }) => ValueForm::Interval { range: [low, high] },
        Form::Numbers { range: Bounds { low, high }, .. } => {
            ValueForm::Numbers { range: [low, high] }
        }
        Form::Name(names) => ValueForm::Name { choices: choices(names)? },
        Form::Names(names) => ValueForm::Names { choices: choices(names)? },
        Form::Word(word) => ValueForm::Word { word: word.to_owned() },
        Form::Rows => ValueForm::Rows,
        Form::Tables => ValueForm::Tables,
    })
}

fn describe_list(name: &str, columns: &Columns, setup: &Setup) -> ColumnInfo {
    let described = setup.models().iter().rev().find_map(|model| model.description.of(name));
    ColumnInfo {
        name: name.to_owned(),
        ty: ValueType::List,
        about: columns.family_label(name).map_or_else(|| as_label(name), str::to_owned),
        meaning: described.and_then(|own| own.meaning.clone()),
        range: None,
        values: None,
    }
}

fn describe_column(column: &Column) -> ColumnInfo {
    let values = match &column.ty {
        Type::Category(names) | Type::Set(names) => Some(names.shown().to_vec()),
        Type::Flag | Type::Whole | Type::Real => None,
    };
    ColumnInfo {
        name: column.name.clone(),
        ty: (&column.ty).into(),
        about: column.label.clone(),
        meaning: column.meaning.clone(),
        range: values.is_none().then_some([column.bounds.low, column.bounds.high]),
        values,
    }
}

#[cfg(test)]
mod tests;
