//! What a reader calls a swept key's values, and the unit that they are in.

use itertools::Itertools;
use serde_json::Value;

use super::context::Context;
use super::parameter::Parameter;
use crate::base::labels::{in_words, of_flag, of_numbers, told_apart};
use crate::base::names::Names;
use crate::base::source::{Located, Text};
use crate::findings::grid::Dimension;
use crate::findings::settings::{number_in, plain_value};
use crate::model::Choices;
use crate::model::request::Form;
use crate::scenario::{Setup, Swept, is_name};

/// The unit of a key's numbers. It is a percent only for a share, where 0.5 means 50%.
pub fn unit(parameter: &Parameter, swept: &Swept, context: &Context) -> Option<String> {
    let own = parameter.as_own_key(context);
    let declared = own.and_then(|own| own.described?.unit.clone());
    let is_share = match own {
        _ if declared.as_ref().is_some_and(|unit| unit != Dimension::PERCENT) => return declared,
        Some(own)
            if own.is_typed() && matches!(own.form(), Form::Number { is_whole: true, .. }) =>
        {
            false
        }
        Some(own) => swept.is_in_percent || own.is_described_as_share(),
        None => {
            let choices =
                || parameter.choices(context, &Setup::default(), parameter.name.with(1.into()));
            swept.is_in_percent && !matches!(choices(), Ok(Choices::Whole(_)))
        }
    };
    is_share.then(|| Dimension::PERCENT.to_owned())
}

pub fn labels(
    parameter: &Parameter,
    values: &[Located<Value>],
    unit: Option<&str>,
    context: &Context,
) -> Vec<String> {
    let (scale, sign) = if unit == Some(Dimension::PERCENT) { (100.0, "%") } else { (1.0, "") };
    let number = |value: &Value| number_in(value, unit);
    let numbers = values.iter().filter_map(|value| Some(number(value)? * scale)).collect_vec();
    let mut numbers = of_numbers(&numbers).into_iter();
    // Whatever keeps the model from listing its names is reported when the cases are prepared.
    let names = (numbers.len() < values.len()).then(|| parameter.named_values(context).ok()?);
    let names = names.flatten().unwrap_or_default();
    let known = Known { labels: names.labels(), names };
    let label = |value: &Located<Value>| match number(value).and_then(|_| numbers.next()) {
        Some(digits) => digits + sign,
        None => known.label(value),
    };
    let ids = values.iter().map(|value| plain_value(value)).collect_vec();
    told_apart(&ids, &values.iter().map(label).collect_vec())
}

/// The names that a key takes.
struct Known {
    names: Names,
    labels: Vec<String>,
}

impl Known {
    fn label(&self, value: &Value) -> String {
        match value {
            Value::Bool(holds) => of_flag(*holds),
            Value::String(text) => match self.names.find("name", &Text::argument(text)) {
                Ok(index) => self.labels[index].clone(),
                Err(_) if let Ok(holds) = text.parse() => of_flag(holds),
                Err(_) if is_name(text) => in_words(text),
                Err(_) => text.clone(),
            },
            Value::Array(items) if items.is_empty() => "None".to_owned(),
            Value::Array(items) if items.iter().all(Value::is_string) => {
                items.iter().map(|item| self.label(item)).join(", ")
            }
            other => plain_value(other),
        }
    }
}
