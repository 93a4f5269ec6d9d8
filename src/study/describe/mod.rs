//! `models`: each model as it declares itself.

mod keys;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::Context;
use crate::base::block::{Column, Columns, Type};
use crate::base::error::{Error, Result};
use crate::base::names::{Names, as_label};
use crate::base::warning::{Warning, WarningKind};
use crate::findings::{ColumnInfo, Detail, ModelInfo, ValueType};
use crate::model::custom::own_keys;
use crate::model::{Catalogue, Definition, Figure, GameLoader, matches};
use crate::scenario::Setup;
use keys::Keys;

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
    let prepared = model.prepare(setup, loader);
    let can_be_exact = prepared.as_ref().is_ok_and(|own| own.built.model.recipe().is_some());
    let (provenance, columns, warnings) = match prepared {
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
    let keys = Keys { provenance, inventory: &inventory };
    let in_rust = model.request.iter().map(|key| keys.describe(key, model.controls));
    let own = if setup.script.is_some() { own_keys(setup) } else { Vec::new() };
    let info = ModelInfo {
        name: model.name_in(setup).to_owned(),
        about: about(model, setup).to_owned(),
        rules: model.rule_sets.iter().map(|set| set.word().to_owned()).collect(),
        rules_in_use: setup.rules().word().to_owned(),
        is_custom: model.is_custom && setup.models().is_empty(),
        is_scenario: !setup.models().is_empty(),
        samples_are: model.samples_in(setup).to_owned(),
        can_be_exact,
        request: in_rust.chain(own.iter().map(|key| keys.describe_own(key))).collect(),
        columns: describe_columns(&columns, setup),
        families: columns.shown().filter_map(family).collect(),
        figures_in_code: in_code.map(|figure| figure.path.clone()).collect(),
        figures: figures.into_iter().map(|figure| (figure.path, figure.value)).collect(),
        records: (model.records)().into_iter().collect(),
        tables: tables.into_iter().map(|(table, rows)| (table, Vec::from_iter(rows))).collect(),
    };
    Ok((info, warnings))
}

/// A scenario's model, with the scenario's own columns after the model's.
pub fn describe_scenario(context: Context, detail: &Detail) -> Result<(ModelInfo, Vec<Warning>)> {
    let setup = &context.scenario.setup;
    let (info, warnings) = describe(context.definition, setup, detail, context.loader)?;
    let case = context.compile(&Setup { exact: Some(false), ..Setup::default() })?;
    Ok((ModelInfo { columns: describe_columns(&case.program.columns, setup), ..info }, warnings))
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

fn describe_columns(columns: &Columns, setup: &Setup) -> Vec<ColumnInfo> {
    let column = |(id, name, list): (_, &str, Option<_>)| match list {
        Some(_) => describe_list(name, columns, setup),
        None => describe_column(&columns[id]),
    };
    columns.with_lists().into_iter().map(column).collect()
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
        labels: None,
        is_of_group: false,
    }
}

fn describe_column(column: &Column) -> ColumnInfo {
    let names: Option<&Names> = match &column.ty {
        Type::Category(names) | Type::Set(names) => Some(names),
        Type::Flag | Type::Whole | Type::Real => None,
    };
    ColumnInfo {
        name: column.name.clone(),
        ty: (&column.ty).into(),
        about: column.label.clone(),
        meaning: column.meaning.clone(),
        range: names.is_none().then_some([column.bounds.low, column.bounds.high]),
        values: names.map(|own| own.shown().to_vec()),
        labels: names.map(Names::labels),
        is_of_group: column.is_of_group,
    }
}

#[cfg(test)]
mod tests;
