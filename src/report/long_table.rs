//! Every figure of a report as a row of one CSV table.

use super::card::Card;
use super::sheets::{DIFFERENCE, numbers, texts, word};
use super::{Comparison, Finding, Findings, words};
use crate::bounds::Bounds;
use crate::stats::Estimate;
use crate::tables::csv;

/// One figure of any table.
#[derive(Default)]
struct Line {
    name: Option<String>,
    group: Option<String>,
    measure: Option<String>,
    value: Option<String>,
    /// With the ends of its interval, and then the same for its difference from the base.
    figures: [Option<f64>; 6],
    method: Option<String>,
    samples: Option<u64>,
    /// What is claimed, the verdict, its kind, and the remarks.
    claim: [Option<String>; 4],
}

fn figures(estimate: &Estimate, difference: Option<Estimate>) -> [Option<f64>; 6] {
    let parts = |estimate: Option<&Estimate>| {
        [
            estimate.and_then(|own| own.value),
            estimate.map(|own| own.shown_interval().low),
            estimate.map(|own| own.shown_interval().high),
        ]
    };
    let ([a, b, c], [d, e, f]) = (parts(Some(estimate)), parts(difference.as_ref()));
    [a, b, c, d, e, f]
}

fn lines(findings: &Findings) -> Vec<Line> {
    let result = |finding: &Finding| {
        let card = finding.claim.as_ref().map(|claim| (claim, Card::new(findings, finding, claim)));
        let claim = card.as_ref().map(|(claim, card)| {
            let remarks = card
                .remarks
                .iter()
                .map(|(label, text)| format!("{label}: {text}"))
                .collect::<Vec<_>>()
                .join(" ");
            [
                Some(claim.is.clone()),
                word(claim.verdict),
                card.kind.and_then(word),
                Some(remarks).filter(|remarks| !remarks.is_empty()),
            ]
        });
        Line {
            name: card.map(|(_, card)| card.says).or(finding.name.clone()),
            group: findings.adjustments(finding),
            measure: Some(finding.measure.clone()),
            value: None,
            figures: figures(&finding.estimate, finding.difference),
            method: word(finding.estimate.method),
            samples: Some(finding.drawn),
            claim: claim.unwrap_or_default(),
        }
    };
    let share = |share: f64, interval: Bounds| {
        [Some(share), Some(interval.low), Some(interval.high), None, None, None]
    };
    let mut lines: Vec<Line> = findings.results.iter().map(result).collect();
    for shown in &findings.distributions {
        for group in &shown.groups {
            lines.extend(group.rows.iter().map(|row| Line {
                name: Some(shown.title.clone()),
                group: group.name.clone(),
                measure: Some(shown.of.clone()),
                value: Some(if row.to.is_some() {
                    shown.value_name(row)
                } else {
                    words::value(&row.value)
                }),
                figures: share(row.share, row.interval),
                samples: row.count.map(|_| group.samples),
                ..Line::default()
            }));
        }
    }
    for Comparison { variant, changes, .. } in &findings.comparisons {
        lines.extend(changes.iter().map(|change| Line {
            name: Some(change.label.clone()),
            group: Some(variant.clone()),
            measure: Some(change.measure.clone()),
            figures: figures(&change.variant, Some(change.difference)),
            ..Line::default()
        }));
    }
    for lever in findings.sensitivity.iter().flat_map(|found| &found.figures) {
        lines.extend(lever.effects().into_iter().flatten().map(|effect| {
            let [.., difference, low, high] = figures(&effect.difference, Some(effect.difference));
            Line {
                name: Some(lever.path.clone()),
                value: Some(words::value(&effect.value)),
                figures: [None, None, None, difference, low, high],
                ..Line::default()
            }
        }));
    }
    lines.extend(findings.tuned.iter().map(|tuned| Line {
        name: Some(tuned.headline()),
        measure: Some(tuned.path.clone()),
        value: Some(words::value(&tuned.value)),
        ..Line::default()
    }));
    for fit in findings.observed.iter().flat_map(|observed| &observed.columns) {
        lines.extend(fit.rows.iter().map(|row| Line {
            name: Some("observed".to_owned()),
            measure: Some(fit.column.clone()),
            value: Some(row.value.clone()),
            figures: share(row.share, row.interval),
            samples: Some(fit.observations),
            claim: [
                Some(row.expected.to_string()),
                Some(if row.is_off { "off" } else { "fits" }.to_owned()),
                None,
                None,
            ],
            ..Line::default()
        }));
    }
    lines
}

/// Every figure of some scenarios in one table, each row with what it rests on.
pub fn everything(all: &[Findings]) -> Vec<u8> {
    let basis = |findings: &Findings| {
        let notes = findings
            .overview()
            .into_iter()
            .chain([findings.confidence_note()])
            .chain(findings.filing.doubt.clone())
            .chain(findings.warnings.clone());
        notes.collect::<Vec<_>>().join(" ").replace('\u{a0}', " ")
    };
    let bases: Vec<String> = all.iter().map(basis).collect();
    let rows: Vec<(usize, Line)> = all
        .iter()
        .enumerate()
        .flat_map(|(index, findings)| lines(findings).into_iter().map(move |line| (index, line)))
        .collect();
    let mut columns = vec![
        ("scenario", texts(&rows, |(index, _)| Some(all[*index].title.clone()))),
        ("name", texts(&rows, |(_, line)| line.name.clone())),
        ("case", texts(&rows, |(_, line)| Some(line.group.as_ref()?.replace('\u{a0}', " ")))),
        ("measure", texts(&rows, |(_, line)| line.measure.clone())),
        ("value", texts(&rows, |(_, line)| line.value.clone())),
    ];
    let names = ["estimate", "low", "high"].into_iter().chain(DIFFERENCE).enumerate();
    columns
        .extend(names.map(|(index, name)| (name, numbers(&rows, |(_, line)| line.figures[index]))));
    columns.extend([
        ("method", texts(&rows, |(_, line)| line.method.clone())),
        ("samples", numbers(&rows, |(_, line)| Some(line.samples? as f64))),
    ]);
    columns.extend(
        ["is", "verdict", "kind", "remarks"]
            .into_iter()
            .enumerate()
            .map(|(index, name)| (name, texts(&rows, |(_, line)| line.claim[index].clone()))),
    );
    columns.extend([
        ("provenance", texts(&rows, |(index, _)| Some(bases[*index].clone()))),
        ("command", texts(&rows, |(index, _)| Some(all[*index].rerun.command.clone()))),
    ]);
    csv(columns)
}
