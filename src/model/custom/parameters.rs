//! A custom model's `[request]`: numbers, switches, names, tables and draws.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value;

use crate::base::block::{Columns, Constant, Type};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::names::{Names, as_label, loose};
use crate::base::rational::Tracked;
use crate::expr::{Expr, Formula, Recipe, Scope};
use crate::model::{Choices, Inputs};
use crate::scenario::{RuleSet, Setting, Setup, is_name};

/// The settings that declare the parameters: the file's `[request]`, or with no file the command line's.
pub fn declarations(setup: &Setup) -> &[Setting] {
    setup.script.as_ref().map_or(&setup.request, |script| &script.parameters)
}

fn declaration<'a>(setup: &'a Setup, key: &str) -> &'a Setting {
    declarations(setup).iter().find(|own| own.key.value == key).expect("the key is declared")
}

/// A parameter has the type of the value with which it is declared.
pub fn choices(setup: &Setup, key: &str) -> Choices {
    match &declaration(setup, key).value.value {
        Value::Bool(_) => Choices::flags(),
        Value::Number(number) if !number.is_f64() => Choices::Whole(Bounds::ANY),
        Value::Number(_) => Choices::Real,
        Value::String(text) if !is_name(text) => Choices::Real,
        _ => Choices::Unknown,
    }
}

/// Makes a constant of each parameter that is fixed, and a column of each that is drawn.
pub fn read(
    inputs: &mut Inputs,
    keys: &[String],
    columns: &mut Columns,
    recipe: &mut Recipe,
) -> Result<()> {
    let setup = inputs.setup;
    let rule_sets = RuleSet::USUAL.iter().map(|set| set.word()).collect();
    let rules = Constant::Single(
        Tracked::typed((setup.rules() == RuleSet::DOCUMENTED).into()),
        Type::Category(Arc::new(rule_sets)),
    );
    columns.constants.insert("rules".to_owned(), rules);

    let names = Arc::new(possible_names(setup));

    for key in keys {
        let declared = declaration(setup, key);
        let family = declared.key.with(key.split('.').next().unwrap_or(key).to_owned());
        columns.require_free(if family.len() < key.len() { &family } else { &declared.key })?;
        let reader = inputs.request.get(key);
        let given = reader.value.clone();
        let holds_name = declared
            .value
            .as_str()
            .is_some_and(|text| is_name(text) && columns.all_names().all(|name| name != text));
        let expr = match (&declared.value.value, &given.value) {
            (Value::Array(_), Value::Array(items)) if !items.is_empty() => {
                columns.constants.insert(key.clone(), Constant::List(items.clone()));
                reader.resolve(given.value.clone(), ())?;
                continue;
            }
            (Value::Array(_), _) => return Err(reader.must_be("a list with something in it")),
            (_, Value::String(text)) if holds_name && is_name(text) => {
                let index = names.find(&format!("`{key}` value"), &given.with(text.clone()))?;
                Expr::constant(index as f64, Type::Category(Arc::clone(&names)))
            }
            (_, Value::String(_)) => reader.expression(Scope::column(key, columns))?,
            (_, Value::Bool(flag)) => Expr::constant(f64::from(*flag), Type::Flag),
            (_, Value::Number(number)) => Expr::number(number.as_f64().unwrap_or(f64::NAN)),
            _ => return Err(reader.must_be("a single value, as it is in the scenario")),
        };
        match expr.as_tracked() {
            Some(Tracked { value, .. }) if !value.is_finite() => {
                return Err(given.error(format!("`{key}` is not a number")));
            }
            Some(value) => {
                columns.constants.insert(key.clone(), Constant::Single(value, expr.ty));
            }
            None => {
                let column = columns.add(key, &as_label(key), expr.ty.clone(), expr.bounds);
                recipe.formulas.push(Formula {
                    column,
                    what: format!("`{key}`"),
                    expr: given.with(expr),
                });
            }
        }
        reader.resolve(given.value, ())?;
    }
    Ok(())
}

/// Every name that a parameter may hold, each once.
fn possible_names(setup: &Setup) -> Names {
    let written: Vec<&str> = match &setup.script {
        Some(script) => script.names.iter().map(String::as_str).collect(),
        None => {
            let texts = setup.request.iter().filter_map(|setting| setting.value.as_str());
            texts.filter(|text| is_name(text)).collect()
        }
    };
    written.into_iter().unique_by(|name| loose(name)).collect()
}
