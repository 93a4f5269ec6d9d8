//! Every figure of some reports as a row of one CSV table.

use itertools::Itertools;

use super::Publication;
use super::document::{Document, Grounds};
use super::sheet::{DIFFERENCE, numbers, texts, word};
use super::wording::Card;
use crate::base::bounds::Bounds;
use crate::findings::{Answer, Estimate};
use crate::tables::{Field, csv};

/// One figure of any table.
#[derive(Default)]
pub struct Figure {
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

type Row<'a> = (&'a Origin, Figure);

pub fn write(all: &[Publication]) -> Vec<u8> {
    let documents: Vec<Document> = all.iter().map(|publication| publication.document()).collect();
    let origins: Vec<Origin> = documents.iter().map(origin).collect();
    let mut rows: Vec<Row> = Vec::new();
    for ((&publication, document), origin) in all.iter().zip(&documents).zip(&origins) {
        let answers =
            publication.findings.answers().iter().map(|answer| of_answer(publication, answer));
        let figures = answers.chain(document.exhibits().flat_map(|exhibit| exhibit.figures()));
        rows.extend(figures.map(|figure| (origin, figure)));
    }

    let text = |of: fn(&Figure) -> &Option<String>| texts(&rows, |(_, figure)| of(figure).clone());
    let shared = |of: fn(&Origin) -> &String| texts(&rows, |(origin, _)| Some(of(origin).clone()));
    let mut columns = vec![
        ("scenario", shared(|origin| &origin.title)),
        ("name", text(|figure| &figure.name)),
        ("case", texts(&rows, |(_, figure)| figure.case.as_deref().map(with_plain_spaces))),
        ("measure", text(|figure| &figure.measure)),
        ("value", text(|figure| &figure.value)),
    ];
    columns
        .extend(["estimate", "low", "high"].into_iter().zip(ends(&rows, |figure| figure.estimate)));
    columns.extend(DIFFERENCE.into_iter().zip(ends(&rows, |figure| figure.difference)));
    columns.extend([
        ("method", text(|figure| &figure.method)),
        ("samples", numbers(&rows, |(_, figure)| Some(figure.samples? as f64))),
        ("is", text(|figure| &figure.is)),
        ("verdict", text(|figure| &figure.verdict)),
        ("kind", text(|figure| &figure.kind)),
        ("remarks", text(|figure| &figure.remarks)),
        ("provenance", shared(|origin| &origin.provenance)),
        ("command", shared(|origin| &origin.command)),
    ]);
    csv(columns)
}

/// The columns of a value and of the two ends of its interval.
fn ends(rows: &[Row], of: fn(&Figure) -> Option<WithInterval>) -> [Field; 3] {
    [
        numbers(rows, |(_, figure)| of(figure)?.value),
        numbers(rows, |(_, figure)| Some(of(figure)?.interval.low)),
        numbers(rows, |(_, figure)| Some(of(figure)?.interval.high)),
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

fn of_answer(publication: Publication, answer: &Answer) -> Figure {
    let figure = Figure {
        name: answer.name.clone(),
        case: publication.findings.adjustments(answer),
        measure: Some(answer.measure.clone()),
        estimate: Some(answer.estimate.into()),
        difference: answer.difference.map(Into::into),
        method: word(answer.estimate.method),
        samples: Some(answer.drawn),
        ..Figure::default()
    };
    let Some(claim) = &answer.claim else { return figure };
    let remarks = Card::new(publication, answer, claim).remarks;
    Figure {
        name: Some(claim.says.clone()),
        is: Some(claim.is.clone()),
        verdict: word(claim.verdict),
        kind: claim.remarks.kind.and_then(word),
        remarks: (!remarks.is_empty()).then(|| remarks.iter().join(" ")),
        ..figure
    }
}

fn with_plain_spaces(text: &str) -> String {
    text.replace('\u{a0}', " ")
}
