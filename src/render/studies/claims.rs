//! The verdicts, and the published tables that were corrected.

use itertools::Itertools;

use crate::base::verdict::Verdict;
use crate::findings::{Answer, Judgement, Statement};
use crate::render::Publication;
use crate::render::chart::{self, MOST_CHARTS};
use crate::render::document::{Chart, Claim, Corrected, Part, Section};
use crate::render::lead;
use crate::render::table::{Cell, Table};
use crate::render::wording::Card;

pub fn section(publication: Publication<'_>) -> Section<'_> {
    let statements = publication.findings.statements();
    if statements.is_empty() {
        return Section::new(Vec::new());
    }
    let mut claims = Vec::new();
    for (index, statement) in statements.iter().enumerate() {
        let card = Card::of_statement(publication, statement);
        let is_drawn = statement.table.is_none() && index < MOST_CHARTS;
        let chart = is_drawn.then(|| chart_of(publication, statement.results[0], &card));
        let (answer, claim) = statement.results[0];
        let counterexample = lead::of_counterexample(publication.findings, answer, claim);
        claims.push(Claim { card, chart, counterexample });
    }
    let total = |verdict: Verdict| {
        let number = claims.iter().filter(|claim| claim.card.verdict == verdict).count();
        (number > 0).then(|| format!("{number} {}", verdict.word()))
    };
    let totals = Verdict::ALL.into_iter().filter_map(total).join(", ");
    let mut parts = vec![Part::heading(format!("Claims: {totals}")), Part::Claims(claims)];
    parts.extend(statements.iter().filter_map(corrected).map(Part::Corrected));
    Section::new(parts)
}

fn chart_of<'a>(
    publication: Publication<'a>,
    (answer, claim): (&'a Answer, &'a Judgement),
    card: &Card,
) -> Chart<'a> {
    Chart {
        name: &claim.file,
        caption: card.says.clone(),
        alt: format!(
            "The claim is {}: it says {}, and {}{}.",
            card.verdict.word(),
            card.claimed,
            if claim.points.len() > 1 { "" } else { "the model gives " },
            card.estimate
        ),
        lay_out: Box::new(move || chart::of_claim(publication.findings, answer, claim)),
    }
}

/// `None` unless the statement is a table of which a cell was changed.
fn corrected<'a>(statement: &Statement<'a>) -> Option<Corrected<'a>> {
    let table = statement.table?;
    let change = |(answer, claim): &(&Answer, &Judgement)| {
        let cell = claim.cell.as_ref()?;
        let measured = Cell::of_number(answer.reading().0, answer.estimate.value);
        let texts = [&cell.row, &cell.column, &claim.is, claim.corrected.as_ref()?];
        Some(texts.into_iter().map(Cell::from).chain([measured]).collect_vec())
    };
    let headers = ["Row", "Column", "Published", "Corrected", "Measured"];
    Some(Corrected {
        title: format!("Corrected: {}", table.says),
        changes: Table::new("", &headers, statement.results.iter().filter_map(change)),
        summary: table.summary.as_ref()?,
        table,
    })
}
