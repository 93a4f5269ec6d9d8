//! A report's tables as CSV files, at full precision.

use super::grid::places;
use super::names::PIVOT;
use super::pivot::Pivot;
use super::{
    Change, Comparison, Distribution, Effect, Entry, Finding, Findings, FitRow, Lever, Sensitivity,
    words,
};
use crate::stats::Estimate;
use crate::tables::{Field, csv};

/// Each file's name and contents.
pub fn all(findings: &Findings) -> Vec<(String, Vec<u8>)> {
    let mut sheets = Vec::new();
    let mut add = |name: &str, bytes| sheets.push((format!("{name}.csv"), bytes));
    for shown in &findings.distributions {
        add(&shown.file, distribution_csv(shown));
        if shown.has_pivot() {
            add(
                &format!("{}{PIVOT}", shown.file),
                pivot_csv(&Pivot::of_distribution(shown).upright()),
            );
        }
    }
    for plot in &findings.plots {
        add(&plot.file, pivot_csv(&Pivot::of_measure(findings, plot.question, plot.leader)));
    }
    findings
        .comparisons
        .iter()
        .for_each(|comparison| add(&comparison.file, comparison_csv(comparison)));
    findings
        .sensitivity
        .iter()
        .for_each(|sensitivity| add(&sensitivity.file, sensitivity_csv(sensitivity)));
    for fit in findings.observed.iter().flat_map(|observed| &observed.columns) {
        add(&fit.file, fit_csv(&fit.rows));
    }
    if !findings.results.is_empty() {
        add("results", results_csv(findings));
    }
    sheets
}

pub fn texts<T>(rows: &[T], of: impl Fn(&T) -> Option<String>) -> Field {
    Field::Text(rows.iter().map(of).collect())
}

pub fn numbers<T>(rows: &[T], of: impl Fn(&T) -> Option<f64>) -> Field {
    Field::Number(rows.iter().map(|row| of(row).filter(|number| number.is_finite())).collect())
}

/// An estimate, and the two ends of its interval.
fn estimates<'a, T>(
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

pub fn word(value: impl serde::Serialize) -> Option<String> {
    serde_json::to_value(value).ok().as_ref().map(words::value)
}

pub const DIFFERENCE: [&str; 3] = ["difference", "difference_low", "difference_high"];

fn distribution_csv(shown: &Distribution) -> Vec<u8> {
    let rows =
        || shown.groups.iter().flat_map(|group| group.rows.iter().map(move |row| (group, row)));
    let numbers = |of: &dyn Fn(&Entry) -> Option<f64>| {
        Field::Number(rows().map(|(_, row)| of(row)).collect())
    };
    let mut columns = Vec::new();
    if shown.is_grouped() {
        columns.push(("group", Field::Text(rows().map(|(group, _)| group.name.clone()).collect())));
    }
    columns.push(match shown.ty.is_number() {
        true => ("value", numbers(&|row| row.value.as_f64())),
        false => {
            ("value", Field::Text(rows().map(|(_, row)| Some(words::value(&row.value))).collect()))
        }
    });
    columns.extend(shown.bin_width.map(|_| ("to", numbers(&|row| row.to.as_ref()?.as_f64()))));
    columns.extend([
        ("count", numbers(&|row| Some(row.count? as f64))),
        ("share", numbers(&|row| Some(row.share))),
        ("low", numbers(&|row| Some(row.interval.low))),
        ("high", numbers(&|row| Some(row.interval.high))),
    ]);
    columns.extend(shown.ty.is_number().then(|| ("cumulative", numbers(&|row| row.cumulative))));
    csv(columns)
}

fn pivot_csv(pivot: &Pivot) -> Vec<u8> {
    let rows: Vec<usize> = (0..pivot.cells.len()).collect();
    let heads: Vec<String> = (0..places(&pivot.across))
        .map(|column| {
            super::combination(&pivot.across, column).into_iter().reduce(|a, b| format!("{a}, {b}"))
        })
        .map(|head| head.unwrap_or_else(|| "estimate".to_owned()))
        .collect();
    let side = pivot.down.iter().enumerate().map(|(level, dimension)| {
        (
            dimension.label.as_str(),
            texts(&rows, |&row| Some(pivot.row_names(row).swap_remove(level))),
        )
    });
    let body = heads
        .iter()
        .enumerate()
        .map(|(column, head)| (head.as_str(), numbers(&pivot.cells, |row| row[column].value)));
    csv(side.chain(body).collect())
}

fn results_csv(Findings { results, sweep, .. }: &Findings) -> Vec<u8> {
    let name = |finding: &Finding| {
        finding.claim.as_ref().map(|claim| claim.says.clone()).or(finding.name.clone())
    };
    let mut columns = vec![
        ("name", texts(results, name)),
        ("variant", texts(results, |finding| Some(finding.variant.clone()))),
        ("measure", texts(results, |finding| Some(finding.measure.clone()))),
    ];
    columns
        .extend(estimates(["estimate", "low", "high"], results, |finding| Some(finding.estimate)));
    columns.extend([
        ("method", texts(results, |finding| word(finding.estimate.method))),
        ("samples", numbers(results, |finding| Some(finding.drawn as f64))),
        ("matching", numbers(results, |finding| Some(finding.estimate.samples as f64))),
        ("is", texts(results, |finding| Some(finding.claim.as_ref()?.is.clone()))),
        ("verdict", texts(results, |finding| word(finding.claim.as_ref()?.verdict))),
    ]);
    if results.iter().any(|finding| finding.difference.is_some()) {
        columns.extend(estimates(DIFFERENCE, results, |finding| finding.difference));
    }
    columns.extend(sweep.iter().map(|swept| {
        (
            swept.key.as_str(),
            texts(results, |finding| Some(words::value(&finding.at.as_ref()?[&swept.key]))),
        )
    }));
    csv(columns)
}

fn comparison_csv(Comparison { changes, .. }: &Comparison) -> Vec<u8> {
    let mut columns = vec![
        ("measure", texts(changes, |change| Some(change.measure.clone()))),
        ("status", texts(changes, |change| word(change.status))),
        ("words", texts(changes, |change| Some(change.words.clone()))),
        ("base", numbers(changes, |change| change.base.value)),
        ("variant", numbers(changes, |change| change.variant.value)),
    ];
    columns.extend(estimates(DIFFERENCE, changes, |change: &Change| Some(change.difference)));
    columns.push(("method", texts(changes, |change| word(change.difference.method))));
    columns.push(("size", numbers(changes, |change| Some(change.size))));
    csv(columns)
}

fn sensitivity_csv(Sensitivity { figures, .. }: &Sensitivity) -> Vec<u8> {
    let rows: Vec<(&Lever, &Effect)> = figures
        .iter()
        .flat_map(|lever| lever.effects().into_iter().flatten().map(move |effect| (lever, effect)))
        .collect();
    let mut columns = vec![
        ("figure", texts(&rows, |(lever, _)| Some(lever.path.clone()))),
        ("from", numbers(&rows, |(lever, _)| lever.value.as_f64())),
        ("to", numbers(&rows, |(_, effect)| effect.value.as_f64())),
    ];
    columns.extend(estimates(DIFFERENCE, &rows, |(_, effect)| Some(effect.difference)));
    columns.push(("scaled", numbers(&rows, |(_, effect)| Some(effect.scaled()))));
    csv(columns)
}

fn fit_csv(rows: &[FitRow]) -> Vec<u8> {
    csv(vec![
        ("value", texts(rows, |row| Some(row.value.clone()))),
        ("count", numbers(rows, |row| Some(row.count as f64))),
        ("share", numbers(rows, |row| Some(row.share))),
        ("low", numbers(rows, |row| Some(row.interval.low))),
        ("high", numbers(rows, |row| Some(row.interval.high))),
        ("expected", numbers(rows, |row| Some(row.expected))),
        ("is_off", texts(rows, |row| Some(row.is_off.to_string()))),
    ])
}
