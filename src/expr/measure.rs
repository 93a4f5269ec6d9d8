//! Measures: one statistic of an expression, over the samples that meet a condition.

use super::ambiguous::Grouped;
use super::check::{Checker, Scope};
use super::operator::Binary;
use super::parse::{Form, parse};
use super::tree::{Expr, Node};
use crate::base::block::Columns;
use crate::base::error::{Error, Result};
use crate::base::names::choose;
use crate::base::source::{Located, Text};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Statistic {
    Chance,
    Mean,
    Sd,
    Quantile(f64),
    Min,
    Max,
    Range,
}

/// The statistics by name. `None` stands for `quantile`, whose level is an argument.
pub(super) const STATISTICS: [(&str, Option<Statistic>); 8] = [
    ("P", Some(Statistic::Chance)),
    ("mean", Some(Statistic::Mean)),
    ("sd", Some(Statistic::Sd)),
    ("median", Some(Statistic::Quantile(0.5))),
    ("quantile", None),
    ("min", Some(Statistic::Min)),
    ("max", Some(Statistic::Max)),
    ("range", Some(Statistic::Range)),
];

#[derive(Clone, Debug)]
pub struct Measure {
    pub statistic: Statistic,
    pub of: Located<Expr>,
    pub given: Option<Located<Expr>>,
}

impl Measure {
    pub fn compile(text: &Text, columns: &Columns) -> Result<Self> {
        let syntax = parse(text)?;
        let Form::Call(call) = &syntax.form else {
            return Err(text.error(format!("`{}` is not a measure", text.value)).help(
                "a measure is one of `P(condition)`, `mean(x)`, `sd(x)`, `median(x)`, \
                 `quantile(x, 90%)`, `min(x)`, `max(x)` and `range(x)`",
            ));
        };
        let name = text.part(call.name.clone());
        let mut checker = Checker::new(Scope::reading(columns), text);
        let (statistic, of) = match (
            choose("measure", &name, &STATISTICS).map_err(|error| advise(error, &name))?,
            call.arguments.as_slice(),
        ) {
            (Some(statistic), [of]) => (statistic, of),
            (None, [of, level]) => match checker.constant(level)? {
                share if 0.0 < share && share < 1.0 => (Statistic::Quantile(share), of),
                _ => {
                    let error = checker.error(level, "a quantile's level lies between 0 and 1");
                    return Err(
                        error.help("write `90%` or `0.9`; for the ends use `min` and `max`")
                    );
                }
            },
            (None, _) => {
                return Err(text.error("`quantile` takes a value and a level: `quantile(x, 90%)`"));
            }
            (Some(_), _) => {
                let error = text.error(format!("`{}` takes one value", name.value));
                return Err(match Grouped::all_in(text).next() {
                    Some(_) => error.help("a number has no commas here: write 1000, not 1,000"),
                    None => error.help("a condition goes after a bar, as in `mean(x | x > 0)`"),
                });
            }
        };
        let value = if statistic == Statistic::Chance {
            checker.condition(of)?
        } else {
            checker.number(of)?
        };
        let given = match &call.given {
            Some(given) => Some(checker.part(given).with(checker.condition(given)?)),
            None => None,
        };
        let of = checker.part(of).with(value);
        of.require_of_group(columns)?;
        if let Some(given) = &given {
            given.require_of_group(columns)?;
        }
        Ok(Self { statistic, of, given })
    }

    /// Whether the measure is like `P(x == 'a' | x == 'b')`. That can only be 0 or 1, so its writer
    /// must have taken the bar for "or".
    pub fn has_bar_for_or(&self) -> bool {
        let compared_column = |expr: &Expr| match (expr.node(), expr.parts()) {
            (Node::Binary(Binary::Equal), [a, b]) => [(a, b), (b, a)]
                .into_iter()
                .find_map(|(x, value)| value.as_constant().and(x.as_column())),
            _ => None,
        };
        let given = self.given.as_deref().and_then(compared_column);
        self.statistic == Statistic::Chance && given.is_some() && given == compared_column(&self.of)
    }
}

/// Adds our name for a measure that was called by a word from spreadsheets or from everyday speech.
fn advise(error: Error, name: &Text) -> Error {
    let ours = match name.to_lowercase().as_str() {
        "average" | "avg" => "mean",
        "stdev" | "std" => "sd",
        "percentile" => "quantile",
        "chance" | "probability" | "prob" | "odds" => "P",
        _ => return error,
    };
    name.error(error.message()).help(format!("here it is called `{ours}`"))
}
