//! Every number of some reports as a row of one CSV table.
//!
//! The answers come first, at full precision, and then the rows that each exhibit gives.

use itertools::Itertools;

use super::Publication;
use super::document::{Document, Grounds};
use super::sheet::{DIFFERENCE, numbers, texts, word};
use super::wording::Card;
use crate::base::bounds::Bounds;
use crate::findings::{Answer, Estimate};
use crate::tables::{Field, csv};

/// One number of any table, with what it is of.
#[derive(Default)]
pub struct LongRow {
    pub name: Option<String>,
    /// Its group, variant or point.
    pub case: Option<String>,
    pub measure: Option<String>,
    /// The value of a column or a parameter that it is about.
    pub value: Option<String>,
    pub estimate: Option<WithInterval>,
    /// The change from the base.
    pub difference: Option<WithInterval>,
    pub method: Option<String>,
    pub samples: Option<u64>,
    /// What is claimed or expected.
    pub is: Option<String>,
    pub verdict: Option<String>,
    pub kind: Option<String>,
    pub remarks: Option<String>,
}

#[derive(Clone, Copy)]
pub struct WithInterval {
    pub value: Option<f64>,
    pub interval: Bounds,
}

impl From<Estimate> for WithInterval {
    fn from(estimate: Estimate) -> Self {
        Self { value: estimate.value, interval: estimate.shown_interval() }
    }
}

/// What every row of one scenario repeats, since a row may be copied alone.
struct Origin {
    title: String,
    provenance: String,
    command: String,
}

type Row<'a> = (&'a Origin, LongRow);

pub fn write(all: &[Publication]) -> Vec<u8> {
    let documents: Vec<Document> = all.iter().map(|publication| publication.document()).collect();
    let origins: Vec<Origin> = documents.iter().map(origin).collect();
    let mut rows: Vec<Row> = Vec::new();
    for ((&publication, document), origin) in all.iter().zip(&documents).zip(&origins) {
        let answers =
            publication.findings.answers().iter().map(|answer| of_answer(publication, answer));
        let own = answers.chain(document.exhibits().flat_map(|exhibit| exhibit.long_rows()));
        rows.extend(own.map(|row| (origin, row)));
    }

    let text = |of: fn(&LongRow) -> &Option<String>| texts(&rows, |(_, row)| of(row).clone());
    let shared = |of: fn(&Origin) -> &String| texts(&rows, |(origin, _)| Some(of(origin).clone()));
    let mut columns = vec![
        ("scenario", shared(|origin| &origin.title)),
        ("name", text(|row| &row.name)),
        ("case", texts(&rows, |(_, row)| row.case.as_deref().map(with_plain_spaces))),
        ("measure", text(|row| &row.measure)),
        ("value", text(|row| &row.value)),
    ];
    columns.extend(["estimate", "low", "high"].into_iter().zip(ends(&rows, |row| row.estimate)));
    columns.extend(DIFFERENCE.into_iter().zip(ends(&rows, |row| row.difference)));
    columns.extend([
        ("method", text(|row| &row.method)),
        ("samples", numbers(&rows, |(_, row)| Some(row.samples? as f64))),
        ("is", text(|row| &row.is)),
        ("verdict", text(|row| &row.verdict)),
        ("kind", text(|row| &row.kind)),
        ("remarks", text(|row| &row.remarks)),
        ("provenance", shared(|origin| &origin.provenance)),
        ("command", shared(|origin| &origin.command)),
    ]);
    csv(columns)
}

/// The columns of a value and of the two ends of its interval.
fn ends(rows: &[Row], of: fn(&LongRow) -> Option<WithInterval>) -> [Field; 3] {
    [
        numbers(rows, |(_, row)| of(row)?.value),
        numbers(rows, |(_, row)| Some(of(row)?.interval.low)),
        numbers(rows, |(_, row)| Some(of(row)?.interval.high)),
    ]
}

fn origin(document: &Document) -> Origin {
    let none = Grounds::default();
    let Grounds { overview, confidence, doubt, warnings, command, .. } =
        document.grounds.as_ref().unwrap_or(&none);
    let provenance = overview.iter().chain(confidence).chain(doubt).chain(warnings).join(" ");
    Origin {
        title: document.title.clone(),
        provenance: with_plain_spaces(&provenance),
        command: command.clone().unwrap_or_default(),
    }
}

fn of_answer(publication: Publication, answer: &Answer) -> LongRow {
    let row = LongRow {
        name: answer.name.clone(),
        case: publication.findings.adjustments(answer),
        measure: Some(answer.measure.clone()),
        estimate: Some(answer.estimate.into()),
        difference: answer.difference.map(Into::into),
        method: word(answer.estimate.method),
        samples: Some(answer.drawn),
        ..LongRow::default()
    };
    let Some(claim) = &answer.claim else { return row };
    let remarks = Card::new(publication, answer, claim).remarks;
    LongRow {
        name: Some(claim.says.clone()),
        value: claim.cell.as_ref().map(|cell| format!("{} / {}", cell.row, cell.column)),
        is: Some(claim.is.clone()),
        verdict: word(claim.verdict),
        kind: claim.remarks.kind.and_then(word),
        remarks: (!remarks.is_empty()).then(|| remarks.iter().join(" ")),
        ..row
    }
}

fn with_plain_spaces(text: &str) -> String {
    text.replace('\u{a0}', " ")
}
