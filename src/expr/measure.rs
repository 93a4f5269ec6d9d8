//! Measures: statistics of expressions, over the samples that meet a condition, and arithmetic on them.

use super::ambiguous::Grouped;
use super::arithmetic::{Arithmetic, Scale};
use super::check::{Checker, Scope};
use super::combine::Combiner;
use super::operator::Binary;
use super::parse::parse;
use super::syntax::Call;
use super::tree::{Expr, Node};
use crate::base::block::Columns;
use crate::base::error::{Error, Result};
use crate::base::names::{choose, loose};
use crate::base::source::{Located, Text};

/// What keys the draws in a measure. No column or parameter can have this name, and so these rolls.
const OWNER_OF_DRAWS: &str = "(measure)";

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

/// What a measure's result is.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quantity {
    Combined(Scale),
    #[serde(untagged)]
    Single(Statistic),
}

impl From<Statistic> for Quantity {
    fn from(statistic: Statistic) -> Self {
        Self::Single(statistic)
    }
}

impl Quantity {
    pub fn is(self, statistic: Statistic) -> bool {
        self == Self::Single(statistic)
    }

    pub fn scale(self) -> Scale {
        match self {
            Self::Combined(scale) => scale,
            Self::Single(Statistic::Chance) => Scale::Chance,
            Self::Single(_) => Scale::Number,
        }
    }

    /// What suits one measure in two cases, whose parameters may give it different scales.
    pub fn joined(self, other: Self) -> Self {
        if self == other { self } else { Self::Combined(self.scale().joined(other.scale())) }
    }
}

#[derive(Clone, Debug)]
pub struct Measure {
    /// Each statistic in it, once.
    pub parts: Vec<Part>,
    /// `None` if the measure is its one part.
    pub arithmetic: Option<Arithmetic>,
}

impl Measure {
    pub fn compile(text: &Text, columns: &Columns) -> Result<Self> {
        Self::split(text, columns, false)
    }

    /// Compiles a measure in which each written draw is a roll of its own.
    pub fn compile_with_draws(text: &Text, columns: &Columns) -> Result<Self> {
        Self::split(text, columns, true)
    }

    fn split(text: &Text, columns: &Columns, may_draw: bool) -> Result<Self> {
        let (parts, arithmetic) = Combiner::new(text, columns, may_draw).split(&parse(text)?)?;
        Ok(Self { parts, arithmetic })
    }

    /// Makes each of its statistics one of only the samples that meet a further condition.
    pub fn restrict(&mut self, condition: &Text, columns: &Columns) -> Result<()> {
        let condition = condition.with(Scope::reading(columns).condition(condition)?);
        condition.require_of_group(columns)?;
        for part in &mut self.parts {
            part.given = Some(match &part.given {
                Some(own) => {
                    own.with(condition.value.clone().combined(Binary::And, own.value.clone()))
                }
                None => condition.clone(),
            });
        }
        Ok(())
    }

    pub fn quantity(&self) -> Quantity {
        let is_chance = |part: usize| self.parts[part].statistic == Statistic::Chance;
        match &self.arithmetic {
            Some(arithmetic) => Quantity::Combined(arithmetic.scale(is_chance)),
            None => self.parts[0].statistic.into(),
        }
    }
}

/// One statistic of one expression.
#[derive(Clone, Debug)]
pub struct Part {
    pub statistic: Statistic,
    pub of: Located<Expr>,
    pub given: Option<Located<Expr>>,
    /// Whether the condition rolls for itself, which its writer may take for the value's roll.
    pub draws_in_condition: bool,
}

impl Part {
    /// Compiles a `call` that is `written` somewhere in `text`.
    ///
    /// One checker numbers the draws of the value and of the condition, so no two share a stream.
    /// Each part starts again, so that its samples do not depend on what else is asked. No result
    /// takes two parts to be independent.
    pub(super) fn compile(
        text: &Text,
        call: &Call,
        written: &Text,
        columns: &Columns,
        may_draw: bool,
    ) -> Result<Self> {
        let name = text.part(call.name.clone());
        let reading = Scope::reading(columns);
        let scope = if may_draw { Scope::column(OWNER_OF_DRAWS, columns) } else { reading };
        let mut checker = Checker::new(scope, text);
        let (statistic, of) =
            match (choose("measure", &name, &STATISTICS)?, call.arguments.as_slice()) {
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
                    return Err(
                        written.error("`quantile` takes a value and a level: `quantile(x, 90%)`")
                    );
                }
                (Some(_), _) => {
                    let error = written.error(format!("`{}` takes one value", name.value));
                    return Err(match Grouped::all_in(written).next() {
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
        let draws = |given| Checker::new(reading, text).condition(given).is_err();
        let draws_in_condition = may_draw && call.given.as_deref().is_some_and(draws);
        Ok(Self { statistic, of, given, draws_in_condition })
    }

    /// Whether it is like `P(x == 'a' | x == 'b')`. That can only be 0 or 1, so its writer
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

pub(super) fn is_statistic(name: &str) -> bool {
    STATISTICS.iter().any(|(own, _)| loose(own) == loose(name))
}

/// The error for a name that is not a statistic's, with the nearest that is.
pub(super) fn unknown_statistic(name: &Text) -> Option<Error> {
    choose("measure", name, &STATISTICS).err()
}

/// The error for a statistic that was called by a word from spreadsheets or from everyday speech.
pub(super) fn advice_on_name(name: &Text) -> Option<Error> {
    let ours = match name.to_lowercase().as_str() {
        "average" | "avg" => "mean",
        "stdev" | "std" => "sd",
        "percentile" => "quantile",
        "chance" | "probability" | "prob" | "odds" => "P",
        _ => return None,
    };
    let error = name.error(unknown_statistic(name)?.message());
    Some(error.help(format!("here it is called `{ours}`")))
}
