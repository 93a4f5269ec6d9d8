//! A chart or a table of a column's values.

use itertools::Itertools;

use super::bars;
use crate::base::bounds::Bounds;
use crate::base::number::count;
use crate::findings::digits::{Unit, exact_percent, write_interval};
use crate::findings::grid::{MOST_ACROSS, full_labels};
use crate::findings::names::PIVOT;
use crate::findings::settings::plain_value;
use crate::findings::{Counting, Distribution, Entry, Findings, Measured, Series};
use crate::render::chart::{self, MOST_CHARTS};
use crate::render::document::{Chart, Exhibit, Line, Section, Tabular};
use crate::render::lead::{self, Leads};
use crate::render::long_table::{LongRow, WithInterval};
use crate::render::pivot::Pivot;
use crate::render::sheet::{Sheet, pivot_csv};
use crate::render::table::{Cell, MOST_ROWS, Table};
use crate::render::wording::Shares;
use crate::tables::{Field, csv};

pub fn section<'a>(findings: &'a Findings, measured: &'a Measured) -> Section<'a> {
    let mut seen = std::collections::HashSet::new();
    let mut charts = 0;
    let exhibit = |distribution: &'a Distribution| {
        charts += usize::from(distribution.chart.is_some());
        Values {
            findings,
            measured,
            shown: Shares::new(distribution),
            is_drawn: distribution.chart.is_some() && charts <= MOST_CHARTS,
            is_repeat: !seen.insert((&distribution.of, &distribution.filter, &distribution.by)),
        }
    };
    Section::of_exhibits("Distributions", measured.distributions.iter().map(exhibit))
        .in_plain_words("What comes out")
}

struct Values<'a> {
    findings: &'a Findings,
    measured: &'a Measured,
    shown: Shares<'a>,
    is_drawn: bool,
    /// Whether an earlier one has the same values in another form, which looks no different in brief.
    is_repeat: bool,
}

impl Values<'_> {
    fn pivot(&self) -> Pivot {
        let pivot = Pivot::of_distribution(self.shown);
        // An editor's table has a row for each level and a column for each outcome, if they are few.
        if self.shown.ty.is_number() || pivot.cells.len() > MOST_ACROSS {
            pivot.upright()
        } else {
            pivot.turned()
        }
    }

    /// The same with the most common name first, as the JSON has them.
    fn pivot_for_scripts(&self) -> Pivot {
        let unordered = Distribution { order: Vec::new(), ..self.shown.distribution.clone() };
        Pivot::of_distribution(Shares::new(&unordered)).upright()
    }

    fn rows(&self) -> impl Iterator<Item = (&Series, &Entry)> {
        self.shown.groups.iter().flat_map(|group| group.rows.iter().map(move |row| (group, row)))
    }

    /// A row for each value in each group.
    fn long_table(&self) -> Table {
        let shown = &self.shown;
        let mut headers = Vec::new();
        if shown.is_grouped() {
            headers.push(shown.dimensions.iter().map(|dimension| &dimension.label).join(", "));
        }
        headers.push(shown.label.clone());
        let figures: &[&str] =
            if shown.is_exact() { &["Share", "Fraction"] } else { &["Count", "Share", "Interval"] };
        headers.extend(figures.iter().map(|&header| header.to_owned()));
        if shown.ty.is_number() {
            headers.push("Up to here".to_owned());
        }
        let rows = shown.groups.iter().flat_map(|group| {
            shown.rows_in_order(&group.rows).into_iter().map(move |row| (group, row))
        });
        let rows = rows.take(MOST_ROWS).map(|(group, row)| self.cells(group, row));
        Table::new(&shown.title, &headers, rows)
    }

    fn cells(&self, group: &Series, row: &Entry) -> Vec<Cell> {
        let shown = &self.shown;
        let mut cells = Vec::new();
        if group.name.is_some() {
            cells.push(match shown.dimensions.as_slice() {
                [only] => Cell::of_number(
                    only.label_at(group.place),
                    only.numbers.as_ref().map(|numbers| numbers[group.place]),
                ),
                all => full_labels(all, group.place).join(", ").into(),
            });
        }
        cells.push(Cell::of_number(shown.value_label(row), row.value.as_f64()));
        let share = Cell::of_number(shown.percent(row), row.share);
        if let Some(hits) = row.count {
            let interval =
                write_interval(row.interval, shown.decimals(row.share, row.interval), Unit::Share);
            cells.extend([
                Cell::of_number(count(hits), hits as f64),
                share,
                Cell::of_number(interval, row.interval.low),
            ]);
        } else {
            let fraction = row.exact.and_then(|exact| exact.fraction);
            cells.extend([share, fraction.map(|own| own.to_string()).unwrap_or_default().into()]);
        }
        if let Some(so_far) = row.cumulative {
            let text = if shown.is_exact() {
                exact_percent(so_far)
            } else {
                let margin = 4.0 * (so_far * (1.0 - so_far) / group.samples as f64).sqrt();
                let decimals =
                    shown.decimals(so_far, Bounds::new(so_far - margin, so_far + margin));
                Unit::Share.write(so_far, decimals)
            };
            cells.push(Cell::of_number(text, so_far));
        }
        cells
    }
}

impl Exhibit for Values<'_> {
    fn title(&self) -> String {
        self.shown.title.clone()
    }

    fn scope(&self) -> Option<String> {
        let leaves_variants_out = !self.measured.variants.is_empty() && !self.shown.is_by_case;
        let base = &self.measured.base_name;
        leaves_variants_out.then(|| {
            format!("This is \"{base}\" alone. `by = \"variant\"` shows the variants beside it.")
        })
    }

    fn chart(&self) -> Option<Chart<'_>> {
        self.is_drawn.then(|| Chart {
            name: &self.shown.file,
            caption: self.title(),
            alt: self.shown.alt(),
            lay_out: Box::new(|| chart::of_distribution(self.findings, &self.shown)),
        })
    }

    fn table(&self) -> Option<Tabular> {
        if self.shown.is_in_table {
            return None;
        }
        Some(if self.shown.has_pivot() {
            Tabular::SideBySide(self.pivot())
        } else {
            Tabular::Rows(self.long_table())
        })
    }

    fn details(&self) -> Option<Table> {
        (self.shown.has_pivot() || self.shown.is_in_table).then(|| self.long_table())
    }

    fn notes(&self) -> Vec<String> {
        let shown = &self.shown;
        if shown.is_in_table {
            return Vec::new();
        }
        let mut sentences = vec![format!("Shares of {}.", shown.population())];
        sentences.extend(shown.basis(self.findings.basis.samples));
        if shown.has_pivot() {
            sentences.extend(self.pivot().notes);
        } else {
            sentences.push(format!("A value in range that is not listed was {}.", shown.absent()));
        }
        if self.rows().count() > MOST_ROWS && !shown.has_pivot() {
            sentences
                .push("Only the first rows are shown here; the CSV file has them all.".to_owned());
        }
        sentences.extend(shown.extremes());
        vec![sentences.join(" ")]
    }

    fn leads(&self) -> Vec<Leads> {
        lead::of_distribution(self.findings, &self.shown)
    }

    fn brief(&self) -> Vec<Line> {
        let shown = &self.shown;
        if self.is_repeat || shown.is_in_table {
            return Vec::new();
        }
        let mut lines = vec![Line::Heading(self.title())];
        lines.extend(self.scope().map(Line::Note));
        if shown.filter.is_some() {
            lines.push(Line::Note(format!("among {}", shown.population())));
        }
        lines.extend(shown.basis(self.findings.samples(shown.is_swept())).map(Line::Note));
        if shown.chart.is_some_and(|style| style.cumulative) {
            lines.push(Line::Note(
                "Shown here value by value. The chart has the running shares.".to_owned(),
            ));
        }
        match shown.groups.as_slice() {
            [] if shown.counting == Counting::Exact => {
                lines.push(Line::Text("The condition is impossible.".to_owned()))
            }
            [] if shown.is_exact() => lines
                .push(Line::Text("Nothing that was followed to its end belongs here.".to_owned())),
            [] if shown.filter.is_none() => {
                lines.push(Line::Text("No sample came to an end.".to_owned()))
            }
            [] => lines.push(Line::Text("No sample met the condition.".to_owned())),
            [only] if only.name.is_none() => lines.extend(bars::of_group(shown, only)),
            _ if shown.has_pivot() && !shown.ty.is_number() => {
                lines.push(Line::SideBySide(self.pivot()))
            }
            _ => lines.extend(bars::of_groups(shown)),
        }
        lines.extend(shown.extremes().map(Line::Note));
        lines
    }

    fn sheets(&self) -> Vec<Sheet<'_>> {
        let file = &self.shown.file;
        let mut sheets = vec![Sheet::new(file, || distribution_csv(&self.shown))];
        if self.shown.has_pivot() {
            sheets.push(Sheet::new(format!("{file}{PIVOT}"), || {
                pivot_csv(&self.pivot_for_scripts())
            }));
        }
        sheets
    }

    fn long_rows(&self) -> Vec<LongRow> {
        let shown = &self.shown;
        let figure = |(group, row): (&Series, &Entry)| LongRow {
            name: Some(shown.title.clone()),
            case: group.name.clone(),
            measure: Some(shown.of.clone()),
            value: Some(if row.to.is_some() {
                shown.value_name(row)
            } else {
                plain_value(&row.value)
            }),
            estimate: Some(WithInterval { value: Some(row.share), interval: row.interval }),
            samples: row.count.map(|_| group.samples),
            ..LongRow::default()
        };
        self.rows().map(figure).collect()
    }
}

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
    let values = if shown.ty.is_number() {
        numbers(&|row| row.value.as_f64())
    } else {
        Field::Text(rows().map(|(_, row)| Some(plain_value(&row.value))).collect())
    };
    columns.push(("value", values));
    if shown.bin_width.is_some() {
        columns.push(("to", numbers(&|row| row.to.as_ref()?.as_f64())));
    }
    columns.extend([
        ("count", numbers(&|row| Some(row.count? as f64))),
        ("share", numbers(&|row| Some(row.share))),
        ("low", numbers(&|row| Some(row.interval.low))),
        ("high", numbers(&|row| Some(row.interval.high))),
    ]);
    if shown.ty.is_number() {
        columns.push(("cumulative", numbers(&|row| row.cumulative)));
    }
    csv(columns)
}
