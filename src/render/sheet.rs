//! A report's tables as CSV files, at full precision.

use super::pivot::Pivot;
use crate::findings::grid::{combination, places};
use crate::findings::names::RESULTS;
use crate::findings::settings::plain_value;
use crate::findings::{Answer, Estimate, Findings, SweptKey};
use crate::tables::{Field, csv};

/// A CSV file that is yet to be written.
pub struct Sheet<'a> {
    /// Its name, without an extension.
    pub name: String,
    pub write: Box<dyn Fn() -> Vec<u8> + 'a>,
}

impl<'a> Sheet<'a> {
    pub fn new(name: impl Into<String>, write: impl Fn() -> Vec<u8> + 'a) -> Self {
        Self { name: name.into(), write: Box::new(write) }
    }

    pub fn file_name(&self) -> String {
        format!("{}.csv", self.name)
    }
}

/// The sheet of every measure and claim, if there are any.
pub fn of_answers(findings: &Findings) -> Option<Sheet<'_>> {
    let answers = findings.answers();
    (!answers.is_empty()).then(|| Sheet::new(RESULTS, || results_csv(answers, findings.sweep())))
}

pub fn texts<T>(rows: &[T], of: impl Fn(&T) -> Option<String>) -> Field {
    Field::Text(rows.iter().map(of).collect())
}

pub fn numbers<T>(rows: &[T], of: impl Fn(&T) -> Option<f64>) -> Field {
    Field::Number(rows.iter().map(|row| of(row).filter(|number| number.is_finite())).collect())
}

/// An estimate, and the two ends of its interval.
pub fn estimates<'a, T>(
    names: [&'a str; 3],
    rows: &[T],
    of: impl Fn(&T) -> Option<Estimate>,
) -> [(&'a str, Field); 3] {
    [
        (names[0], numbers(rows, |row| of(row)?.value)),
        (names[1], numbers(rows, |row| Some(of(row)?.shown_interval().low))),
        (names[2], numbers(rows, |row| Some(of(row)?.shown_interval().high))),
    ]
}

/// The word that the JSON has for a value.
pub fn word(value: impl serde::Serialize) -> Option<String> {
    serde_json::to_value(value).ok().as_ref().map(plain_value)
}

pub const DIFFERENCE: [&str; 3] = ["difference", "difference_low", "difference_high"];

pub fn pivot_csv(pivot: &Pivot) -> Vec<u8> {
    let rows: Vec<usize> = (0..pivot.cells.len()).collect();
    let heads: Vec<String> = (0..places(&pivot.across))
        .map(|column| {
            combination(&pivot.across, column).into_iter().reduce(|a, b| format!("{a}, {b}"))
        })
        .map(|head| head.unwrap_or_else(|| "estimate".to_owned()))
        .collect();
    let side = pivot.down.iter().enumerate().map(|(level, dimension)| {
        (dimension.id(), texts(&rows, |&row| Some(pivot.row_names(row).swap_remove(level))))
    });
    let body = heads
        .iter()
        .enumerate()
        .map(|(column, head)| (head.as_str(), numbers(&pivot.cells, |row| row[column].value)));
    csv(side.chain(body).collect())
}

fn results_csv(results: &[Answer], sweep: &[SweptKey]) -> Vec<u8> {
    let name = |answer: &Answer| {
        answer.claim.as_ref().map(|claim| claim.says.clone()).or(answer.name.clone())
    };
    let mut columns = vec![
        ("name", texts(results, name)),
        ("variant", texts(results, |answer| Some(answer.variant.clone()))),
        ("measure", texts(results, |answer| Some(answer.measure.clone()))),
    ];
    columns.extend(estimates(["estimate", "low", "high"], results, |answer| Some(answer.estimate)));
    columns.extend([
        ("method", texts(results, |answer| word(answer.estimate.method))),
        ("samples", numbers(results, |answer| Some(answer.drawn as f64))),
        ("matching", numbers(results, |answer| Some(answer.estimate.samples as f64))),
        ("is", texts(results, |answer| Some(answer.claim.as_ref()?.is.clone()))),
        ("verdict", texts(results, |answer| word(answer.claim.as_ref()?.verdict))),
    ]);
    if results.iter().any(|answer| answer.difference.is_some()) {
        columns.extend(estimates(DIFFERENCE, results, |answer| answer.difference));
    }
    columns.extend(sweep.iter().map(|swept| {
        (
            swept.key.as_str(),
            texts(results, |answer| Some(plain_value(answer.at.as_ref()?.get(&swept.key)?))),
        )
    }));
    csv(columns)
}
