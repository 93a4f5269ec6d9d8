//! The results of a scenario as it is written: those of `run`, `check`, `ask` and `compare`.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::grid::{Dimension, led_by};
use super::{Answer, CheckedTable, Comparison, Distribution, Judgement, MadeTable};
use crate::base::bounds::Bounds;
use crate::base::names::lower_first;
use crate::model::Provenance;
use crate::scenario::Style;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Measured {
    /// Whether a check also fails for a mod's problems.
    #[serde(default, rename = "strict", skip_serializing_if = "std::ops::Not::not")]
    pub is_strict: bool,
    /// What charts call the scenario itself, beside its variants.
    pub base_name: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<Variant>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sweep: Vec<SweptKey>,
    /// The fewest samples that any point of the sweep had.
    pub samples_at_points: u64,
    #[serde(rename = "results")]
    pub answers: Vec<Answer>,
    pub distributions: Vec<Distribution>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plots: Vec<Plot>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comparisons: Vec<Comparison>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<MadeTable>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checked_tables: Vec<CheckedTable>,
    /// The measures whose values in every case are in one of the `tables`, by their questions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub in_tables: Vec<usize>,
}

/// One of the scenario's claims, with all its results: one, or one for each point or cell.
pub struct Statement<'a> {
    /// The result that decides it comes first, unless it is a table.
    pub results: Vec<(&'a Answer, &'a Judgement)>,
    pub table: Option<&'a CheckedTable>,
}

impl Statement<'_> {
    pub fn is_as_expected(&self) -> bool {
        self.are_as_expected().into_iter().all(|own| own)
    }

    /// A table has one expectation, and `at_every_point` one for each point.
    pub fn are_as_expected(&self) -> Vec<bool> {
        let mut each = self.results.iter().map(|(_, claim)| claim.is_as_expected());
        if self.table.is_some() { vec![each.all(|own| own)] } else { each.collect() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variant {
    pub name: String,
    pub failed: u64,
    pub capped: u64,
    #[serde(flatten)]
    pub provenance: Provenance,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SweptKey {
    /// As the scenario writes it.
    pub key: String,
    pub values: Vec<Value>,
    /// As the request or the game's files have it.
    pub name: String,
    /// `name`, with `request.` in front of a request key.
    pub path: String,
    /// What an axis calls it, if the model says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// What a reader calls each of the values.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    /// As in a [`Dimension`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
}

/// A measure that is shown for every case. Its values are among the answers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plot {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub measure: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    /// The name of its files, without an extension.
    pub file: String,
    pub question: usize,
    /// The dimension that it is drawn against.
    pub leader: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x_label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Bounds>,
    /// `None` for a table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chart: Option<Style>,
}

impl Measured {
    pub fn claims(&self) -> impl Iterator<Item = (&Answer, &Judgement)> {
        let claims =
            self.answers.iter().filter_map(|answer| Some((answer, answer.claim.as_ref()?)));
        claims.sorted_by_key(|(answer, claim)| (claim.number, answer.question, answer.place))
    }

    pub fn statements(&self) -> Vec<Statement<'_>> {
        let by_number = self.claims().chunk_by(|(_, claim)| claim.number);
        let statement = |(number, results)| {
            let mut results: Vec<(&Answer, &Judgement)> = Vec::from_iter(results);
            results.sort_by_key(|(_, claim)| claim.points.is_empty());
            Statement {
                results,
                table: self.checked_tables.iter().find(|own| own.number == number),
            }
        };
        by_number.into_iter().map(statement).collect()
    }

    /// The answers that are not to claims. Those to one question come together, the base's first.
    pub fn measures(&self) -> impl Iterator<Item = &Answer> {
        let measures = self.answers.iter().filter(|answer| answer.claim.is_none());
        measures.sorted_by_key(|answer| (answer.question, answer.place))
    }

    pub fn answers_to(&self, question: usize) -> impl Iterator<Item = &Answer> {
        self.answers.iter().filter(move |answer| answer.question == question)
    }

    /// How the cases are laid out: by the sweep's keys, and then by variant.
    pub fn dimensions(&self) -> Vec<Dimension> {
        let variants = self.variants.iter().map(|variant| &variant.name);
        Dimension::of_cases(&self.sweep, [&self.base_name].into_iter().chain(variants))
    }

    /// A plot's answers, in the order of the dimensions with its leader first.
    pub fn laid_out(&self, plot: &Plot) -> (Vec<Dimension>, Vec<&Answer>) {
        let answers = self.answers_to(plot.question).sorted_by_key(|answer| answer.place);
        let (dimensions, order) = led_by(&self.dimensions(), plot.leader);
        (dimensions, order.into_iter().map(|place| answers.as_slice()[place]).collect())
    }

    /// The label of the dimension that a plot is drawn against.
    pub fn leader_of(&self, plot: &Plot) -> &str {
        self.sweep
            .get(plot.leader)
            .map_or(Dimension::VARIANT, |key| key.label.as_ref().unwrap_or(&key.name))
    }

    pub fn title_of(&self, plot: &Plot) -> String {
        let name = self.answers_to(plot.question).next().map_or(&*plot.measure, Answer::title);
        let by = self.leader_of(plot);
        let by = if by.contains(['.', '_']) { by.to_owned() } else { lower_first(by) };
        plot.title.clone().unwrap_or_else(|| format!("{name} by {by}"))
    }
}
