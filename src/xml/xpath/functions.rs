//! XPath's core functions.

use itertools::Itertools;

use super::eval::{Context, Evaluator, Value};
use crate::base::error::{Error, Result};

pub fn check(name: &str, arguments: usize) -> Result<()> {
    let allowed = match name {
        "last" | "position" | "true" | "false" => 0..=0,
        "name" | "local-name" | "namespace-uri" | "string" | "string-length"
        | "normalize-space" | "number" => 0..=1,
        "count" | "id" | "boolean" | "not" | "lang" | "sum" | "floor" | "ceiling" | "round" => {
            1..=1
        }
        "starts-with" | "contains" | "substring-before" | "substring-after" => 2..=2,
        "substring" => 2..=3,
        "translate" => 3..=3,
        "concat" => 2..=usize::MAX,
        _ => return Err(Error::new(format!("XPath 1.0 has no function `{name}`"))),
    };
    if allowed.contains(&arguments) {
        Ok(())
    } else {
        Err(Error::new(format!("`{name}` has the wrong number of arguments")))
    }
}

impl<'a> Evaluator<'a> {
    /// Calls a function that has passed [`check`].
    pub(super) fn call(
        &self,
        name: &str,
        mut arguments: Vec<Value<'a>>,
        context: Context,
    ) -> Result<Value<'a>> {
        if arguments.is_empty() {
            arguments.push(Value::Items(vec![context.item]));
        }
        let text = |index: usize| self.text(&arguments[index]);
        let number = |index: usize| self.number(&arguments[index]);
        let items = || arguments[0].clone().into_items();
        let round = |number: f64| (number + 0.5).floor();
        let owned = |text: String| Value::Text(text.into());
        Ok(match name {
            "last" => Value::Number(context.size as f64),
            "position" => Value::Number(context.position as f64),
            "count" => Value::Number(items()?.len() as f64),
            "name" | "local-name" => {
                Value::Text(items()?.first().map_or("", |item| item.name(self.document)).into())
            }
            // Defs have no DTD to declare ids, and use neither namespaces nor languages.
            "id" => Value::Items(Vec::new()),
            "namespace-uri" => Value::Text("".into()),
            "lang" | "false" => Value::Flag(false),

            "string" => Value::Text(text(0)),
            "concat" => owned((0..arguments.len()).map(text).collect()),
            "starts-with" => Value::Flag(text(0).starts_with(&*text(1))),
            "contains" => Value::Flag(text(0).contains(&*text(1))),
            "substring-before" => {
                owned(text(0).split_once(&*text(1)).unwrap_or_default().0.to_owned())
            }
            "substring-after" => {
                owned(text(0).split_once(&*text(1)).unwrap_or_default().1.to_owned())
            }
            "substring" => {
                let start = round(number(1));
                let end =
                    if arguments.len() == 3 { start + round(number(2)) } else { f64::INFINITY };
                owned(
                    (1..)
                        .zip(text(0).chars())
                        .filter(|(at, _)| (start..end).contains(&f64::from(*at)))
                        .map(|(_, c)| c)
                        .collect(),
                )
            }
            "string-length" => Value::Number(text(0).chars().count() as f64),
            "normalize-space" => owned(text(0).split_ascii_whitespace().join(" ")),
            "translate" => {
                let (from, to) = (text(1), text(2));
                let translate = |c: char| {
                    from.chars()
                        .position(|other| other == c)
                        .map_or(Some(c), |at| to.chars().nth(at))
                };
                owned(text(0).chars().filter_map(translate).collect())
            }

            "true" => Value::Flag(true),
            "boolean" => Value::Flag(arguments[0].is_true()),
            "not" => Value::Flag(!arguments[0].is_true()),

            "number" => Value::Number(number(0)),
            "sum" => Value::Number(
                items()?.into_iter().map(|item| self.number(&Value::Items(vec![item]))).sum(),
            ),
            "floor" => Value::Number(number(0).floor()),
            "ceiling" => Value::Number(number(0).ceil()),
            _ => Value::Number(round(number(0))),
        })
    }
}
