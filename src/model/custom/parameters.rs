//! A custom model's `[request]`: numbers, switches, names, tables and draws.

use std::sync::Arc;

use serde_json::Value;

use crate::base::block::{Columns, Constant, Type};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::names::{Names, as_label};
use crate::base::rational::Tracked;
use crate::expr::{Expr, Formula, Recipe, Scope};
use crate::model::{Choices, Inputs};
use crate::scenario::{RuleSet, is_name};

/// What is fixed becomes a constant, and what is drawn a column.
pub fn read(
    inputs: &mut Inputs,
    keys: &[String],
    columns: &mut Columns,
    recipe: &mut Recipe,
) -> Result<()> {
    let setup = inputs.setup;
    let rule_sets = RuleSet::USUAL.iter().map(|set| set.word()).collect();
    let rules = Constant::Single(
        Tracked::typed((setup.rules() == RuleSet::Documented).into()),
        Type::Category(Arc::new(rule_sets)),
    );
    columns.constants.insert("rules".to_owned(), rules);

    let declared = setup.script.as_ref().map_or(&setup.request, |script| &script.parameters);
    let given = setup
        .request
        .iter()
        .filter_map(|setting| setting.value.as_str())
        .filter(|text| is_name(text));
    let mut names = Names::default();
    for name in setup
        .script
        .as_ref()
        .map_or(given.collect(), |script| Vec::from_iter(script.names.iter().map(String::as_str)))
    {
        if names.position(name).is_none() {
            names.push(name);
        }
    }
    let names = Arc::new(names);

    for key in keys {
        let declared =
            declared.iter().find(|setting| *setting.key == *key).expect("it declares the key");
        let family = declared.key.with(key.split('.').next().unwrap_or(key).to_owned());
        columns.require_free(if family.len() < key.len() { &family } else { &declared.key })?;
        let mut reader = inputs.request.get(key);
        reader.offer_choices(match &declared.value.value {
            Value::Bool(_) => Choices::Listed(vec![false.into(), true.into()]),
            Value::Number(number) if !number.is_f64() => Choices::Whole(Bounds::ANY),
            Value::Number(_) => Choices::Real,
            Value::String(text) if !is_name(text) => Choices::Real,
            _ => Choices::Unknown,
        });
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
                drop(columns.constants.insert(key.clone(), Constant::Single(value, expr.ty)))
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
