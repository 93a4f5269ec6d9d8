//! One card for a claim that has many results: one along a whole sweep, or one about a table.

use itertools::Itertools;

use super::card::{Card, Remark, RemarkKind};
use crate::base::names::first_few;
use crate::base::number::count;
use crate::base::verdict::Verdict;
use crate::findings::digits::EXACT_DIGITS;
use crate::findings::grid::{full_labels, led_by};
use crate::findings::settings::plain_value;
use crate::findings::{Answer, CheckedTable, Estimate, Judgement, Statement, SweptKey};
use crate::render::Publication;
use crate::stats::Method;

const MOST_LISTED: usize = 6;

impl Card {
    pub fn of_statement(publication: Publication, statement: &Statement) -> Self {
        let (answer, claim) = statement.results[0];
        let first = Self::new(publication, answer, claim);
        let first = Self { is_as_expected: statement.is_as_expected(), ..first };
        match statement.table {
            Some(table) => first.for_table(table, &statement.results),
            None if claim.points.len() > 1 => first.for_sweep(publication, &statement.results),
            None => first,
        }
    }

    /// This card is that of the point that decides the claim.
    fn for_sweep(self, publication: Publication, results: &[(&Answer, &Judgement)]) -> Self {
        let (answer, claim) = results[0];
        let dimensions =
            publication.findings.measured().map(|own| own.dimensions()).unwrap_or_default();
        let (keys, places) = led_by(&dimensions, 0);
        let place = places.iter().position(|own| *own == answer.place).unwrap_or_default();
        let at = full_labels(&keys, place).join(", ").replace(": ", " ");
        let verdicts = claim.points.iter().map(|point| point.verdict).collect_vec();
        let claimed_there = match claim.value.filter(|_| !claim.is_of_difference) {
            Some(value) => answer.unit().significant(value, EXACT_DIGITS),
            None => claim.band.clone(),
        };
        let Self { estimate, uncertainty, .. } = &self;
        let there = format!("{at} has {estimate}, {uncertainty}, where it says {claimed_there}");
        let uncertainty = match claim.verdict {
            Verdict::Supported => {
                method(claim.points.iter().map(|point| &point.estimate)).to_owned()
            }
            Verdict::Refuted => format!("the furthest off, {there}"),
            Verdict::Inconclusive => format!("for one, {there}"),
        };
        let mut own_run = Answer { at: None, ..answer.clone() };
        if let Some(own) = &mut own_run.adjusted {
            for key in publication.findings.sweep() {
                own.request.shift_remove(&key.name);
                own.set.shift_remove(&key.name);
            }
        }
        let held = publication.findings.sweep().iter().filter_map(|key| held(key, results));
        let with = publication.findings.adjustments(&own_run).into_iter().chain(held);
        let with = with.reduce(|first, next| format!("{first}, {next}"));
        let change = if claim.is_of_difference { "a change of " } else { "" };
        Self {
            claimed: format!("{change}{}, at every point", claim.is),
            claimed_value: None,
            estimate: tally(&verdicts, "points"),
            measured_value: None,
            uncertainty,
            measure: answer.measure.clone()
                + &with.map(|own| format!(", with {own}")).unwrap_or_default(),
            ..self
        }
    }

    /// This card is that of the first cell.
    fn for_table(mut self, table: &CheckedTable, cells: &[(&Answer, &Judgement)]) -> Self {
        let verdicts = cells.iter().map(|(_, claim)| claim.verdict).collect_vec();
        let how = method(cells.iter().map(|(answer, _)| &answer.estimate));
        let names = |is_meant: fn(&Judgement) -> bool| {
            let cells = cells.iter().filter(|(_, claim)| is_meant(claim));
            let names = cells.filter_map(|(_, claim)| claim.cell.as_ref());
            let names = names.map(|cell| format!("{} / {}", cell.row, cell.column)).collect_vec();
            (!names.is_empty()).then(|| first_few(&names, MOST_LISTED))
        };
        let open = names(|claim| claim.verdict == Verdict::Inconclusive).map(|names| {
            let advice =
                cells.iter().find_map(|(answer, claim)| claim.advice(answer)).unwrap_or_default();
            format!("Undecided, and left as they are: {names}. For the first: {advice}")
        });
        let unchanged =
            names(|claim| claim.verdict == Verdict::Refuted && claim.corrected.is_none());
        let unchanged = unchanged.map(|names| {
            format!("Wrong, but not changed, since no one figure is sure or markup is in the way: {names}.")
        });
        let estimate = tally(&verdicts, "cells");
        let is_of_cell = |own: &Remark| {
            matches!(
                own.kind,
                RemarkKind::Advice | RemarkKind::Counterexample | RemarkKind::Correction
            )
        };
        self.remarks.retain(|own| !is_of_cell(own));
        let advice =
            open.into_iter().chain(unchanged).map(|text| Remark { kind: RemarkKind::Advice, text });
        let correction = Remark::correction(&table.remarks, table.verdict, &estimate);
        let within = table
            .within
            .as_ref()
            .map_or("to its own digits".to_owned(), |own| format!("within {own}"));
        Self {
            verdict: table.verdict,
            expect: table.expect,
            claimed: match cells.len() {
                1 => format!("1 cell, {within}"),
                many => format!("{} cells, each {within}", count(many as u64)),
            },
            claimed_value: None,
            estimate,
            measured_value: None,
            uncertainty: how.to_owned(),
            measure: format!("{}; and so on", self.measure),
            remarks: correction.into_iter().chain(advice).chain(self.remarks).collect(),
            ..self
        }
    }
}

/// Says so if a claim's own request gives a swept key one value at all points.
fn held(key: &SweptKey, results: &[(&Answer, &Judgement)]) -> Option<String> {
    let mut values = results.iter().map(|(answer, _)| {
        let run = answer.adjusted.as_ref()?;
        run.request.get(&key.name).or(run.set.get(&key.name))
    });
    let value = values.all_equal_value().ok()??;
    (results.len() > 1 && key.values.len() > 1)
        .then(|| format!("{} held at {} throughout", key.name, plain_value(value)))
}

fn method<'a>(mut estimates: impl Iterator<Item = &'a Estimate>) -> &'static str {
    if estimates.all(|own| own.method == Method::Exact) { "worked out exactly" } else { "sampled" }
}

/// How many of a claim's parts are wrong or open, as in "20 of 54 cells are wrong".
fn tally(verdicts: &[Verdict], parts: &str) -> String {
    let all = count(verdicts.len() as u64);
    let number = |verdict| verdicts.iter().filter(|own| **own == verdict).count();
    let some = |number: usize, state: &str| {
        let verb = if number == 1 { "is" } else { "are" };
        format!("{} of {all} {parts} {verb} {state}", count(number as u64))
    };
    match (number(Verdict::Refuted), number(Verdict::Inconclusive)) {
        (0, 0) if verdicts.len() == 1 => "it is right".to_owned(),
        (1, 0) if verdicts.len() == 1 => "it is wrong".to_owned(),
        (0, 0) => format!("all {all} {parts} are right"),
        (0, open) => some(open, "undecided"),
        (wrong, 0) => some(wrong, "wrong"),
        (wrong, open) => format!("{}, and {} undecided", some(wrong, "wrong"), count(open as u64)),
    }
}
