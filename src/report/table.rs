//! Findings as tables of plain text, which the page and every markup share.

use super::card::Card;
use super::digits::{Unit, earned, exact_percent, write_interval};
use super::grid::places;
use super::pivot::Pivot;
use super::{
    Change, Distribution, Entry, Finding, Findings, Fit, FitRow, Lever, Sensitivity, Series,
    observed,
};
use crate::bounds::Bounds;
use crate::number::count;
use crate::scenario::Unchecked;

/// A longer table is left to its CSV file.
pub const MOST_ROWS: usize = 1_000;

#[derive(Clone)]
pub struct Table {
    pub caption: String,
    pub headers: Vec<String>,
    /// The first cell of each names the row.
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub lines: Vec<String>,
    /// To one of our own pages, without its extension.
    pub link: Option<String>,
}

impl<S: Into<String>> From<S> for Cell {
    fn from(text: S) -> Self {
        Self { lines: vec![text.into()], link: None }
    }
}

impl Cell {
    fn of(lines: impl IntoIterator<Item = String>) -> Self {
        Self { lines: lines.into_iter().filter(|line| !line.is_empty()).collect(), link: None }
    }

    /// The number or the odds that it starts with, to sort by.
    pub fn number(&self) -> Option<f64> {
        let line = self.lines.first()?.replace(',', "");
        let words: Vec<&str> = line.split(' ').collect();
        if let [times, "in", all, ..] = words[..]
            && let (Ok(times), Ok(all)) = (times.parse::<f64>(), all.parse::<f64>())
        {
            return Some(times / all).filter(|share| share.is_finite());
        }
        let word = words[0].to_owned();
        let word = word.strip_suffix('%').map_or(word.clone(), |digits| format!("{digits}e-2"));
        word.parse().ok().filter(|number: &f64| number.is_finite())
    }
}

impl Table {
    pub fn new<R: IntoIterator<Item: Into<Cell>>>(
        caption: &str,
        headers: &[impl AsRef<str>],
        rows: impl IntoIterator<Item = R>,
    ) -> Self {
        Self {
            caption: caption.to_owned(),
            headers: headers.iter().map(|header| header.as_ref().to_owned()).collect(),
            rows: rows
                .into_iter()
                .take(10 * MOST_ROWS)
                .map(|row| row.into_iter().map(Into::into).collect())
                .collect(),
        }
    }

    pub fn of_claims(cards: &[Card]) -> Self {
        let row = |card: &Card| {
            let remarks = card.remarks.iter().map(|(label, text)| format!("{label}: {text}"));
            [
                card.says.clone().into(),
                Cell::of([card.verdict.word(), card.kind_phrase()].map(str::to_owned)),
                card.claimed.clone().into(),
                Cell::of([card.estimate.clone(), format!("({})", card.uncertainty)]),
                Cell::of(remarks.chain([format!("Measure: {}", card.measure)])),
            ]
        };
        Self::new(
            "",
            &["Claim", "Verdict", "Claimed", "Measured, or corrected", "Notes"],
            cards.iter().map(row),
        )
    }

    pub fn of_unchecked(statements: &[Unchecked]) -> Self {
        let row = |Unchecked { says, why, source }: &Unchecked| {
            [
                Cell::from(says),
                Cell::of(
                    [why.clone()]
                        .into_iter()
                        .chain(source.iter().map(|source| format!("Source: {source}"))),
                ),
            ]
        };
        Self::new("Not checkable", &["Statement", "Why not"], statements.iter().map(row))
    }

    pub fn of_measures(findings: &Findings, with_rerolls: bool) -> Self {
        let rows = |finding: &Finding| {
            let name =
                Cell::of(findings.name_of(finding).into_iter().chain([finding.measure.clone()]));
            let (estimate, uncertainty) = finding.reading();
            let change = finding
                .change()
                .map(|(change, interval)| ("Change from the base".to_owned(), change, interval));
            let rerolls = finding
                .rerolls()
                .into_iter()
                .filter(|_| with_rerolls || finding.has_limit())
                .collect::<Vec<_>>();
            let more = change.into_iter().chain(rerolls).map(|(name, estimate, interval)| {
                [format!("\u{2003}{name}"), estimate, interval].map(Cell::from)
            });
            [[name, estimate.into(), uncertainty.into()]].into_iter().chain(more)
        };
        Self::new(
            "Measures",
            &["Name", "Estimate", "Uncertainty"],
            findings.measures().flat_map(rows),
        )
    }

    pub fn of_changes(heading: &str, changes: &[&Change]) -> Self {
        let row = |change: &&Change| {
            [change.label.clone(), change.words.clone(), change.uncertainty().unwrap_or_default()]
        };
        Self::new(heading, &["Column", "What happened", "Change"], changes.iter().map(row))
    }

    pub fn of_sensitivity(sensitivity: &Sensitivity, result: &Finding) -> Self {
        let row =
            |lever: &Lever| [lever.setting()].into_iter().chain(lever.readings(result.unit()));
        Self::new(
            &sensitivity.title(result),
            &["Figure", "Lower", "Higher"],
            sensitivity.figures.iter().map(row),
        )
    }

    pub fn of_fit(fit: &Fit) -> Self {
        let row = |row: &FitRow| {
            let interval = write_interval(
                row.interval,
                earned(row.share, row.interval, Unit::Share),
                Unit::Share,
            );
            let verdict = if row.is_off { "off" } else { "fits" };
            [
                row.value.clone(),
                count(row.count),
                observed::percent(row.share),
                interval,
                row.expectation(),
                verdict.to_owned(),
            ]
        };
        let caption = format!("{}: observed and expected", fit.label);
        Self::new(
            &caption,
            &[&fit.label, "Seen", "Share", "Interval", "Expected", "Verdict"],
            fit.rows.iter().map(row),
        )
    }

    pub fn of_distribution(shown: &Distribution) -> Self {
        Self::new(&shown.title, &distribution_headers(shown), distribution_rows(shown))
    }

    pub fn of_pivot(caption: &str, pivot: &Pivot) -> Self {
        let across = (0..places(&pivot.across)).map(|column| match pivot.across.as_slice() {
            [] => "Estimate".to_owned(),
            [only] => only.full_name(column),
            _ => pivot.column_names(column).join(", "),
        });
        let headers: Vec<String> =
            pivot.down.iter().map(|dimension| dimension.label.clone()).chain(across).collect();
        let cell = |cell: &super::pivot::Cell| {
            let uncertainty = cell.uncertainty.iter().map(|uncertainty| format!("({uncertainty})"));
            let change = cell.change.iter().map(|change| format!("change: {change}"));
            Cell::of([cell.text.clone()].into_iter().chain(uncertainty).chain(change))
        };
        let row = |(index, cells): (usize, &Vec<_>)| {
            pivot
                .row_names(index)
                .into_iter()
                .map(Cell::from)
                .chain(cells.iter().map(cell))
                .collect::<Vec<_>>()
        };
        Self::new(caption, &headers, pivot.cells.iter().enumerate().map(row))
    }
}

fn distribution_headers(shown: &Distribution) -> Vec<String> {
    let group = shown.is_grouped().then(|| {
        shown
            .dimensions
            .iter()
            .map(|dimension| dimension.label.as_str())
            .collect::<Vec<_>>()
            .join(", ")
    });
    let figures: &[&str] =
        if shown.is_exact() { &["Share", "Fraction"] } else { &["Count", "Share", "Interval"] };
    let figures = figures.iter().copied().chain(shown.ty.is_number().then_some("Up to here"));
    group.into_iter().chain([shown.label.clone()]).chain(figures.map(str::to_owned)).collect()
}

fn distribution_rows(shown: &Distribution) -> Vec<Vec<String>> {
    let cells = |group: &Series, row: &Entry| {
        let Some(hits) = row.count else {
            let fraction = row
                .fraction
                .and_then(|exact| exact.fraction())
                .map(|fraction| fraction.to_string());
            let figures = [shown.value_name(row), shown.percent(row), fraction.unwrap_or_default()];
            let cumulative = row.cumulative.map(exact_percent);
            return group.name.clone().into_iter().chain(figures).chain(cumulative).collect();
        };
        let cumulative = row.cumulative.map(|share| {
            let margin = 4.0 * (share * (1.0 - share) / group.samples as f64).sqrt();
            Unit::Share
                .write(share, shown.decimals(share, Bounds::new(share - margin, share + margin)))
        });
        let figures = [
            shown.value_name(row),
            count(hits),
            shown.percent(row),
            write_interval(row.interval, shown.decimals(row.share, row.interval), Unit::Share),
        ];
        group.name.clone().into_iter().chain(figures).chain(cumulative).collect()
    };
    shown
        .groups
        .iter()
        .flat_map(|group| group.rows.iter().map(move |row| cells(group, row)))
        .take(MOST_ROWS)
        .collect()
}
