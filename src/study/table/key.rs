//! What a name under `rows` or `columns` stands for.

use std::sync::Arc;

use serde_json::Value;

use super::bracketed;
use crate::base::block::{Columns, Type};
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::labels::of_flag;
use crate::base::names::{Names, is_identifier, loose, unknown};
use crate::base::number::{count, json};
use crate::base::source::Text;
use crate::expr::{Measure, Scope};
use crate::findings::Heading;
use crate::findings::settings::plain_value;
use crate::scenario::{Question, Setup, Swept};
use crate::study::context::Context;
use crate::study::optional;
use crate::study::parameter::{Parameter, ParameterKind};

/// Headings that stand for the share of a row's own value.
const CHANCE: [&str; 7] = ["chance", "probability", "share", "odds", "frequency", "percent", "%"];
const MOST_VALUES: f64 = 1_000.0;

pub enum Key {
    Variant,
    /// A request key, a figure, the rules or the size of a group.
    Parameter(Parameter),
    Values(Values),
    Measure(Box<Question>),
    Chance,
}

/// A column, or an expression of columns, whose values are headings.
pub struct Values {
    pub text: Text,
    pub label: String,
    /// Its names are those that any case has.
    pub ty: Type,
    bounds: Bounds,
}

pub fn means_chance(heading: &str) -> bool {
    CHANCE.contains(&loose(heading).as_str())
}

impl Key {
    /// `columns` are those of each case. A name that is both a request key and a column means the
    /// column, unless it is swept.
    pub fn find(name: &Text, context: &Context, columns: &[&Columns]) -> Result<Self> {
        let name = &name.with(name.trim().to_owned());
        let parameter = optional(parameter(name, context))?;
        let is_swept = parameter.as_ref().is_some_and(|parameter| is_swept(parameter, context));
        let is_column = columns.iter().any(|columns| columns.find(name).is_ok());
        let measure = Box::new(context.scenario.measure(name));
        // A slip in a column's name is reported when the measure is compiled.
        let is_measure = columns.iter().any(|columns| match Measure::compile(name, columns) {
            Ok(_) => true,
            Err(error) => error.unknown_column().is_some() && name.contains('('),
        });
        Ok(match parameter {
            _ if name.value == "variant" => Self::Variant,
            // Loose spelling must not let a measure called "Gold" take the place of the column `gold`.
            _ if measure.name.as_ref() == Some(&name.value) => Self::Measure(measure),
            Some(parameter) if is_swept || !is_column => Self::Parameter(parameter),
            _ if is_column => Self::Values(Values::new(name, columns)?),
            _ if is_measure || measure.name.is_some() => Self::Measure(measure),
            _ if means_chance(name) => Self::Chance,
            _ if !name.split(' ').all(is_identifier) => Self::Values(Values::new(name, columns)?),
            _ => return Err(unknown_key(name, context, columns)),
        })
    }
}

fn parameter(name: &Text, context: &Context) -> Result<Parameter> {
    let parameter = Parameter::parse(name, context)?;
    match parameter.kind {
        ParameterKind::Figure => {
            parameter.spelt_by(&context.inventory(&Setup::default())?.catalogue)
        }
        _ => Ok(parameter),
    }
}

fn is_swept(parameter: &Parameter, context: &Context) -> bool {
    let mut swept =
        context.scenario.sweep.iter().flat_map(|own| self::parameter(&own.key, context));
    swept.any(|own| own.path() == parameter.path())
}

fn unknown_key(name: &Text, context: &Context, columns: &[&Columns]) -> Error {
    let requests = context.definition.request_keys(&context.scenario.setup);
    let measures =
        context.scenario.questions.iter().filter_map(|question| question.name.as_deref());
    let of_columns = columns.iter().take(1).flat_map(|columns| columns.shown());
    let choices: Vec<&str> = (requests.shown().iter().map(String::as_str))
        .chain(of_columns.map(|(_, column)| column.name.as_str()))
        .chain(measures)
        .collect();
    unknown("request key, figure, column or measure", name, choices.iter().copied(), &choices)
}

/// The keys that the tables name and `[sweep]` does not. Each takes all of its values.
pub fn implied_sweep(context: &Context) -> Result<Vec<Swept>> {
    let tables = &context.scenario.wanted_tables;
    if tables.is_empty() {
        return Ok(Vec::new());
    }
    let own = optional(context.compile(&Setup::default()))?;
    let columns = Vec::from_iter(own.as_ref().map(|own| &*own.program.columns));
    let mut named: Vec<(usize, &Text, String)> = Vec::new();
    for (index, table) in tables.iter().enumerate() {
        for name in table.sides.keys().filter(|name| !name.trim().ends_with(".*")) {
            if let Some(Key::Parameter(parameter)) = optional(Key::find(name, context, &columns))?
                && !is_swept(&parameter, context)
            {
                named.push((index, name, parameter.path()));
            }
        }
    }
    let mut implied = Vec::new();
    for (index, name, path) in &named {
        let has_it = |table| named.iter().any(|(own, _, other)| *own == table && other == path);
        if !(0..tables.len()).all(has_it) {
            return Err(name
                .error(format!("`{}` is not swept, and another table does without it", name.value))
                .help(
                    "put it under [sweep] to vary it in every table, or give each its own scenario",
                ));
        } else if *index == 0 {
            implied.push(Swept::all(name));
        }
    }
    Ok(implied)
}

impl Values {
    fn new(text: &Text, columns: &[&Columns]) -> Result<Self> {
        let mut found: Option<Self> = None;
        let mut failure = None;
        for columns in columns {
            match Scope::reading(columns).compile(text) {
                Ok(expr) => {
                    let label = expr.as_column().map_or(&text.value, |id| &columns[id].label);
                    let values = found.get_or_insert_with(|| Self {
                        text: text.clone(),
                        label: label.clone(),
                        ty: expr.ty.clone(),
                        bounds: expr.bounds,
                    });
                    values.widen(&expr.ty, expr.bounds)?;
                }
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        found.ok_or_else(|| failure.unwrap_or_else(|| text.error("no case has this")))
    }

    fn widen(&mut self, ty: &Type, bounds: Bounds) -> Result<()> {
        self.bounds = self.bounds.union(bounds);
        match (&mut self.ty, ty) {
            (_, Type::Real) => Err(self
                .text
                .error(format!("`{}` is a number with decimals, so it has no list of values", *self.text))
                .help(format!(
                    "write a measure such as `mean({0})`, or make groups, as in `floor({0} / 10) * 10`",
                    *self.text
                ))),
            (Type::Category(all), Type::Category(names)) | (Type::Set(all), Type::Set(names)) => {
                if !all.means_the_same(names) {
                    Arc::make_mut(all).merge(names);
                }
                Ok(())
            }
            (all, ty) if all == ty => Ok(()),
            _ => Err(self.text.error("this is not of one type in every case")),
        }
    }

    pub fn names(&self) -> Option<&Names> {
        match &self.ty {
            Type::Category(names) | Type::Set(names) => Some(names),
            _ => None,
        }
    }

    /// The condition that a sample has a value.
    pub fn condition(&self, value: &Value) -> Text {
        let of = bracketed(&self.text);
        let literal = match value {
            Value::String(name) if name.contains('\'') => format!("\"{name}\""),
            Value::String(name) => format!("'{name}'"),
            other => other.to_string(),
        };
        self.text.with(match (&self.ty, value) {
            (Type::Flag, Value::Bool(true)) => of,
            (Type::Flag, _) => format!("not {of}"),
            (Type::Set(_), _) => format!("has({of}, {literal})"),
            _ => format!("{of} == {literal}"),
        })
    }

    /// Each value in the model's order, with its heading.
    pub fn all(&self) -> Result<Vec<(Value, Heading)>> {
        let entry = |value: Value, label: String| {
            let heading = Heading { name: plain_value(&value), label, number: value.as_f64() };
            (value, heading)
        };
        let Bounds { low, high } = self.bounds;
        Ok(match self.names() {
            Some(names) => (names.shown().iter().zip(names.labels()))
                .map(|(name, label)| entry(name.as_str().into(), label))
                .collect(),
            None if self.ty == Type::Flag => {
                [false, true].map(|flag| entry(flag.into(), of_flag(flag))).into()
            }
            None if high - low < MOST_VALUES => (0..=(high - low) as u32)
                .map(|step| json(low + f64::from(step)))
                .map(|value| entry(value.clone(), value.to_string()))
                .collect(),
            None => {
                let (text, most) = (&self.text, count(MOST_VALUES as u64));
                let error = text.error(format!("this has more values than the limit of {most}"));
                return Err(error.help(format!(
                    "narrow it with `clamp({0}, low, high)`, or write a measure such as `mean({0})`",
                    text.value
                )));
            }
        })
    }
}
