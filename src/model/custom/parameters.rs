//! A custom model's `[request]`: numbers, switches, names, tables and draws.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::Value;

use super::keys::{OwnKey, own_keys};
use super::{stack, typed};
use crate::base::block::{Columns, Constant, Type};
use crate::base::error::{Error, Result};
use crate::base::names::{Names, as_label, loose};
use crate::base::number::{json, without_noise};
use crate::base::rational::Tracked;
use crate::base::source::Located;
use crate::expr::{Expr, Formula, Recipe, Scope, require_no_dashed_range};
use crate::model::Inputs;
use crate::model::request::{Form, Wording};
use crate::scenario::description::Holds;
use crate::scenario::{RuleSet, Setup, has_word, is_name};

/// What a key's value comes to.
pub enum Parameter {
    Single(Expr),
    List(Vec<Value>),
}

/// A key, with the value that it has in this request.
pub struct Given<'a> {
    pub key: OwnKey<'a>,
    pub value: Located<Value>,
    /// What it chooses among, if it holds a name.
    pub names: Arc<Names>,
}

/// Makes a constant of each parameter that is fixed, and a column of each that is drawn.
/// `rows` has the names in each data table.
pub fn read(
    inputs: &mut Inputs,
    rows: &IndexMap<String, Arc<Names>>,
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

    let any_name = Arc::new(possible_names(setup));
    let mut all = Vec::new();
    for key in own_keys(setup) {
        let names = names_for(&key, rows)?.unwrap_or_else(|| any_name.clone());
        if matches!(key.form(), Form::Name(_)) {
            inputs.request.offer_names(&[key.name()], || Names::clone(&names));
        }
        inputs.request.word(key.name(), wording(&key, setup));
        all.push(Given { value: inputs.request.get(key.name()).value, key, names });
    }

    for (position, given) in all.iter().enumerate() {
        let (key, declared) = (given.key.name(), &given.key.declared.key);
        let family = declared.with(key.split('.').next().unwrap_or(key).to_owned());
        if rows.contains_key(&*family) {
            return Err(family.error(format!("there is already a table called `{}`", *family)));
        }
        columns.require_free(if family.len() < key.len() { &family } else { declared })?;
        let superseding = superseding(given, &all, setup);
        if let Some(other) = superseding.filter(|_| !given.is_default()) {
            let message = format!("`{key}` does not apply, since `{other}` is given");
            return Err(given.value.error(message).help("give one of the two").of_unused_key());
        }
        if let Some(Holds::Like(family)) = given.key.holds() {
            let list = stack::read(given, family, &all[..position], columns)?;
            inputs.warnings.add_each(stack::overruled(given, family, &all, setup));
            columns.compounds.insert(key.to_owned(), Arc::new(list));
            inputs.request.get(key).resolve(given.value.value.clone(), ())?;
            continue;
        }
        let parameter = given.read(&given.value, columns)?;
        let mut reader = inputs.request.get(key);
        let shown = given.shown(&parameter);
        match parameter.as_constant() {
            Ok(constant) => _ = columns.constants.insert(key.to_owned(), constant),
            Err(expr) => {
                // A model's own default may be a roll of the game, but the scenario's value is not.
                if !setup.models().is_empty() && !given.is_default() {
                    reader.note_drawn();
                }
                let column = columns.add(key, &as_label(key), expr.ty.clone(), expr.bounds);
                columns[column].support = expr.support();
                let expr = given.value.with(expr.clone());
                recipe.formulas.push(Formula { column, what: format!("`{key}`"), expr });
            }
        }
        match superseding {
            Some(_) => reader.pass_over(),
            None => reader.resolve(shown, ())?,
        }
        // A default that differs from sample to sample has no value to state.
        if given.key.described.is_some_and(|own| own.is_stated) && parameter.as_constant().is_ok() {
            inputs.request.always_state(key);
        }
    }
    Ok(())
}

/// No reader knows the defaults of a scenario's own model, so only its lists go without saying.
fn wording(key: &OwnKey, setup: &Setup) -> Wording {
    let declared = &key.declared.value.value;
    Wording {
        label: key.described.and_then(|own| own.label.clone()),
        unit: key.described.and_then(|own| own.unit.clone()),
        usual: (!setup.models().is_empty() || declared.is_array()).then(|| declared.clone()),
        is_share: key.is_described_as_share(),
        value: None,
    }
}

impl Parameter {
    /// Gives back an expression that is drawn.
    pub fn as_constant(&self) -> Result<Constant, &Expr> {
        match self {
            Self::List(items) => Ok(Constant::List(items.clone())),
            Self::Single(expr) => {
                expr.as_tracked().map(|value| Constant::Single(value, expr.ty.clone())).ok_or(expr)
            }
        }
    }
}

impl Given<'_> {
    pub fn is_default(&self) -> bool {
        self.value.value == self.key.declared.value.value
    }

    /// Reads a value for this key, which need not be the one that it was given.
    pub fn read(&self, value: &Located<Value>, columns: &Columns) -> Result<Parameter> {
        let parameter = match self.key.is_typed() {
            true => typed::read(self, value, columns)?,
            false => self.read_untyped(value, columns)?,
        };
        match parameter.as_constant() {
            Ok(Constant::Single(Tracked { value: number, .. }, _)) if !number.is_finite() => {
                Err(value.error(format!("`{}` is not a number", self.key.name())))
            }
            _ => Ok(parameter),
        }
    }

    fn read_untyped(&self, value: &Located<Value>, columns: &Columns) -> Result<Parameter> {
        let declared = &self.key.declared.value.value;
        let holds_name = declared
            .as_str()
            .is_some_and(|text| is_name(text) && columns.all_names().all(|name| name != text));
        Ok(Parameter::Single(match (declared, &value.value) {
            (Value::Array(_), Value::Array(items)) if !items.is_empty() => {
                return Ok(Parameter::List(items.clone()));
            }
            (Value::Array(_), _) => return Err(self.must_be(value, "a list with something in it")),
            (_, Value::String(text)) if holds_name && is_name(text) => {
                self.named(&value.with(text.clone()))?
            }
            (_, Value::String(text)) => self.compiled(&value.with(text.clone()), columns)?,
            (_, Value::Bool(flag)) => Expr::constant(f64::from(*flag), Type::Flag),
            (_, Value::Number(number)) => Expr::number(number.as_f64().unwrap_or(f64::NAN)),
            _ => return Err(self.must_be(value, "a single value, as it is in the scenario")),
        }))
    }

    pub fn named(&self, name: &Located<String>) -> Result<Expr> {
        let index = self.names.find(&format!("`{}` value", self.key.name()), name)?;
        Ok(Expr::constant(index as f64, Type::Category(Arc::clone(&self.names))))
    }

    pub fn compiled(&self, text: &Located<String>, columns: &Columns) -> Result<Expr> {
        require_no_dashed_range(text)?;
        Scope::column(self.key.name(), columns).compile(text)
    }

    pub fn must_be(&self, value: &Located<Value>, wanted: &str) -> Error {
        value.error(format!("`{}` must be {wanted}", self.key.name()))
    }

    /// How captions give it. A typed key shows what it came to, and any other what was written.
    fn shown(&self, parameter: &Parameter) -> Value {
        match parameter.as_constant() {
            Ok(Constant::Single(own, Type::Whole | Type::Real)) if self.key.is_typed() => {
                json(if self.value.is_number() { own.value } else { without_noise(own.value) })
            }
            Ok(Constant::Single(own, ty)) if self.key.is_typed() => ty.json(own.value),
            Ok(Constant::List(items)) => items.into(),
            _ => self.value.value.clone(),
        }
    }
}

fn names_for(key: &OwnKey, rows: &IndexMap<String, Arc<Names>>) -> Result<Option<Arc<Names>>> {
    let Some(holds) = key.described.and_then(|own| own.holds.as_ref()) else { return Ok(None) };
    Ok(match &holds.value {
        Holds::OneOf(names) => Some(names.clone()),
        Holds::RowOf(table) => {
            let tables: Names = rows.keys().collect();
            Some(rows[tables.find("data table", &holds.with(table.clone()))?].clone())
        }
        _ => None,
    })
}

/// For a key that only goes into the defaults of keys which have values of their own: the first of those.
fn superseding<'a>(given: &Given, all: &'a [Given], setup: &Setup) -> Option<&'a str> {
    let key = given.key.name();
    let reads_it = |value: &Value| value.as_str().is_some_and(|text| has_word(text, key));
    // A family may be read as a whole.
    let may_be_unused = given.key.is_typed() && !key.contains('.');
    if !may_be_unused
        || all.iter().any(|other| reads_it(&other.value))
        || setup.script.as_ref()?.reads(key)
    {
        return None;
    }
    all.iter().find(|other| reads_it(&other.key.declared.value)).map(|other| other.key.name())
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
