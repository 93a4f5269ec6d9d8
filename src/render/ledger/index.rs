//! A ledger's first page: the errors with their corrections, and then the counts.

use itertools::Itertools;

use super::{Page, TITLE};
use crate::base::verdict::Verdict;
use crate::render::document::{Document, Form, Part, Section};
use crate::render::table::{Cell, Table};
use crate::render::wording::{Card, RemarkKind};
use crate::scenario::{ClaimKind, Remarks};

const HOW_TO_READ: [&str; 4] = [
    "Every verdict is about a model of the game, whose rules were read from its code and \
     data. Nothing was measured in play.",
    "A claim is supported when the measured interval lies inside what it says, and refuted \
     when it lies outside. A table or a formula counts as one claim.",
    "Refuted does not always mean that the author was wrong. A claim may be about another \
     version, be a plan that changed, or depend on how it is read.",
    "A claim that restates a figure in the model shows only that the write-up and the game's \
     source agree, so those are counted apart.",
];

/// What a claim's verdict comes to for its author.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Error,
    /// It is refuted, but its author need not have been wrong.
    Difference,
    Holds,
    Undecided,
    Restated,
}

/// One claim on one page.
struct Listed<'a> {
    page: &'a Page<'a>,
    card: Card,
    remarks: &'a Remarks,
}

impl Listed<'_> {
    fn standing(&self) -> Standing {
        use ClaimKind::*;
        match (self.card.verdict, self.card.kind) {
            (Verdict::Inconclusive, _) => Standing::Undecided,
            (Verdict::Supported, Some(RestatesInput)) => Standing::Restated,
            (Verdict::Supported, _) => Standing::Holds,
            (Verdict::Refuted, Some(OlderVersion | Plan | Reading | Omission)) => {
                Standing::Difference
            }
            (
                Verdict::Refuted,
                None | Some(ContradictsGame | ContradictsItself | RestatesInput),
            ) => Standing::Error,
        }
    }

    fn published(&self) -> Cell {
        Cell { lines: vec![self.card.says.clone(), self.page.title.to_owned()], ..self.page.link() }
    }

    /// The correction in its writer's words or else as figures, with any doubt about it.
    fn correction(&self) -> Cell {
        let Card { claimed, estimate, remarks, .. } = &self.card;
        let remark = |kind| remarks.iter().find(|remark| remark.kind == kind);
        let correction = remark(RemarkKind::Correction).map(|remark| remark.text.clone());
        let correction =
            correction.unwrap_or_else(|| format!("Claimed: {claimed}. Measured: {estimate}."));
        Cell::of_lines(
            [correction].into_iter().chain(remark(RemarkKind::Doubt).map(ToString::to_string)),
        )
    }
}

pub(super) fn index(pages: &[Page]) -> Document<'static> {
    let listed =
        |page| Page::cards(page).map(move |(card, remarks)| Listed { page, card, remarks });
    let (mut claims, others): (Vec<Listed>, Vec<Listed>) =
        pages.iter().flat_map(listed).partition(|own| own.page.is_of_document);
    claims.sort_by_key(|own| (own.remarks.impact.unwrap_or_default(), !own.remarks.highlight));
    let (documents, scenarios): (Vec<&Page>, Vec<&Page>) =
        pages.iter().partition(|page| page.is_of_document);
    let with = |standing| claims.iter().filter(move |own| own.standing() == standing);

    let errors = with(Standing::Error).map(|own| [own.published(), own.correction()]);
    let differences = with(Standing::Difference).map(|own| {
        [own.published(), format!("It {}", own.card.kind_phrase()).into(), own.correction()]
    });
    let is_listed =
        |own: &&Listed| matches!(own.standing(), Standing::Error | Standing::Difference);
    let highlights = claims.iter().filter(|own| !is_listed(own)).chain(&others);
    let highlights = highlights.filter(|own| own.remarks.highlight).map(|own| {
        let verdict =
            Cell::of_lines([own.card.verdict.word(), own.card.kind_phrase()].map(str::to_owned));
        [
            own.published(),
            verdict,
            own.card.claimed.clone().into(),
            own.card.estimate.clone().into(),
        ]
    });
    let model_of = |page: &Page| page.entries[0].publication.findings.basis.model.clone();
    let scenarios = scenarios.into_iter().map(|page| [page.link(), model_of(page).into()]);
    let tables = [
        ("Errors, the most misleading first", Table::new("", &["Published", "Correction"], errors)),
        (
            "Differences that are not errors",
            Table::new("", &["Published", "Why", "The model"], differences),
        ),
        ("Also of note", Table::new("", &["Claim", "Verdict", "Claimed", "Measured"], highlights)),
        ("By document", by_document(&documents, &claims)),
        ("Other scenarios", Table::new("", &["Scenario", "Model"], scenarios)),
    ];
    let mut parts = vec![Part::Text(totals(documents.len(), |standing| with(standing).count()))];
    for (heading, table) in tables.into_iter().filter(|(_, table)| !table.rows.is_empty()) {
        parts.extend([Part::heading(heading), Part::exhibit(table)]);
    }
    parts.extend([
        Part::heading("How to read this"),
        Part::List(HOW_TO_READ.map(str::to_owned).into()),
    ]);
    Document {
        title: TITLE.to_owned(),
        form: Form::Listing,
        sections: vec![Section::new(parts)],
        grounds: None,
    }
}

fn totals(documents: usize, number: impl Fn(Standing) -> usize) -> String {
    let counted = |number: usize, one: &str, many: &str| {
        format!("{number} {}", if number == 1 { one } else { many })
    };
    let kinds = [
        (Standing::Error, "is an error", "are errors"),
        (Standing::Difference, "differs for another reason", "differ for other reasons"),
        (Standing::Holds, "holds", "hold"),
        (Standing::Undecided, "is undecided", "are undecided"),
    ];
    let tested = kinds.iter().map(|(standing, ..)| number(*standing)).sum();
    let each = kinds.iter().filter(|(standing, ..)| number(*standing) > 0);
    let each = each.map(|(standing, one, many)| counted(number(*standing), one, many)).join(", ");
    let mut text = format!(
        "{} from {}{}{each}.",
        counted(tested, "claim", "claims"),
        counted(documents, "document", "documents"),
        if each.is_empty() { "" } else { ": " }
    );
    if number(Standing::Restated) > 0 {
        let restated =
            counted(number(Standing::Restated), "more only restates", "more only restate");
        text += &format!(" {restated} what the model was given.");
    }
    text
}

fn by_document(documents: &[&Page], claims: &[Listed]) -> Table {
    let all = [
        ("Errors", Standing::Error),
        ("Other differences", Standing::Difference),
        ("Hold", Standing::Holds),
        ("Undecided", Standing::Undecided),
        ("Restated inputs", Standing::Restated),
    ];
    let is_shown = |(_, standing): &(&str, Standing)| {
        *standing != Standing::Undecided || claims.iter().any(|own| own.standing() == *standing)
    };
    let shown = all.into_iter().filter(is_shown).collect_vec();
    let row = |page: &&Page| {
        let number = |(_, standing): &(&str, Standing)| {
            claims
                .iter()
                .filter(|own| own.page.name == page.name && own.standing() == *standing)
                .count()
        };
        let filings = page.entries.iter().map(|entry| &entry.publication.findings.basis.filing);
        let counts = shown.iter().map(number).chain([filings.map(|own| own.unchecked.len()).sum()]);
        [page.link()].into_iter().chain(counts.map(|count| count.to_string().into())).collect_vec()
    };
    let headers = ["Document"]
        .into_iter()
        .chain(shown.iter().map(|(name, _)| *name))
        .chain(["Not checkable"]);
    Table::new("", &headers.collect_vec(), documents.iter().map(row))
}
