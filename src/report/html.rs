//! `index.html`: verdicts, charts and tables on one page that needs no other file.

use askama::Template;

use super::chart::Picture;
use super::digits::{Unit, exact_percent, write_interval};
use super::pivot::Pivot;
use super::{Distribution, Entry, Findings, Plot, Series};
use crate::bounds::Bounds;
use crate::number::count;

/// A longer table is left to its CSV file.
const MOST_ROWS: usize = 1_000;

/// Every value is escaped, but for the charts and tables, whose text was escaped as they were made.
#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    findings: &'a Findings,
    pictures: &'a [(String, Picture)],
}

#[derive(Template)]
#[template(path = "pivot.html")]
struct Table {
    pivot: Pivot,
}

impl Table {
    /// A larger table is left to its CSV file.
    fn render_if_small(pivot: Pivot) -> String {
        match pivot.cells.iter().map(Vec::len).sum::<usize>() {
            cells if cells > 20 * MOST_ROWS => String::new(),
            _ => Self { pivot }.render().expect("a string takes any text"),
        }
    }
}

impl Page<'_> {
    fn side_by_side(&self, shown: &Distribution) -> String {
        Table::render_if_small(Pivot::of_distribution(shown).upright())
    }

    fn by_case(&self, plot: &Plot) -> String {
        Table::render_if_small(Pivot::of_measure(self.findings, plot.question, plot.leader))
    }

    fn svg(&self, name: &str) -> Option<&str> {
        self.pictures.iter().find(|(own, _)| own == name).map(|(_, picture)| picture.svg.as_str())
    }

    fn is_link(&self, source: &str) -> bool {
        ["https://", "http://"].iter().any(|scheme| source.starts_with(scheme))
            && !source.contains(' ')
    }

    fn headers(&self, shown: &Distribution) -> Vec<String> {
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

    fn rows(&self, shown: &Distribution) -> Vec<Vec<String>> {
        let cells = |group: &Series, row: &Entry| {
            let Some(hits) = row.count else {
                let fraction = row
                    .fraction
                    .and_then(|exact| exact.fraction())
                    .map(|fraction| fraction.to_string());
                let figures =
                    [shown.value_name(row), shown.percent(row), fraction.unwrap_or_default()];
                let cumulative = row.cumulative.map(exact_percent);
                return group.name.clone().into_iter().chain(figures).chain(cumulative).collect();
            };
            let cumulative = row.cumulative.map(|share| {
                let margin = 4.0 * (share * (1.0 - share) / group.samples as f64).sqrt();
                Unit::Share.write(
                    share,
                    shown.decimals(share, Bounds::new(share - margin, share + margin)),
                )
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

    fn is_cut_short(&self, shown: &Distribution) -> bool {
        shown.groups.iter().map(|group| group.rows.len()).sum::<usize>() > MOST_ROWS
    }
}

pub fn page(findings: &Findings, pictures: &[(String, Picture)]) -> String {
    Page { findings, pictures }.render().expect("a string takes any text")
}
