//! `observed`: what a player saw, beside what the model expects.

use crate::base::bounds::Bounds;
use crate::base::names::as_label;
use crate::base::number::count;
use crate::findings::digits::{Unit, earned, write_interval};
use crate::findings::{Clearest, Findings, Fit, FitRow, Impossible, Observed, SetApart};
use crate::render::chart::{Bar, Caption, MOST_CHARTS, Ranked, Scene, TextStyle};
use crate::render::document::{Chart, Exhibit, Fold, Line, Part, Section, Tabular};
use crate::render::long_table::{LongRow, WithInterval};
use crate::render::sheet::{Sheet, numbers, texts};
use crate::render::table::{Cell, Table};
use crate::stats::fit::{Conclusion, MOST_UNDETECTED};
use crate::tables::csv;

/// With more columns than this, a terminal shows none and a page unfolds only those that are off.
const FEW_COLUMNS: usize = 3;
const MOST_BRIEF_ROWS: usize = 26;

pub fn sections<'a>(findings: &'a Findings, observed: &'a Observed) -> Vec<Section<'a>> {
    let column = |(index, fit)| Column { findings, observed, fit, is_drawn: index < MOST_CHARTS };
    let mut sections = vec![Section::new(vec![
        Part::heading(observed.headline()),
        Part::List(observed.findings()),
    ])];
    if !observed.columns.is_empty() {
        let columns = observed.columns.iter().enumerate().map(column);
        sections.push(Section::of_exhibits("Column by column", columns));
    }
    sections
}

struct Column<'a> {
    findings: &'a Findings,
    observed: &'a Observed,
    fit: &'a Fit,
    is_drawn: bool,
}

impl Column<'_> {
    fn is_among_few(&self) -> bool {
        self.observed.columns.len() <= FEW_COLUMNS
    }
}

impl Exhibit for Column<'_> {
    fn title(&self) -> String {
        self.fit.title()
    }

    fn chart(&self) -> Option<Chart<'_>> {
        let off = match self.fit.off.first() {
            Some(row) => format!("The furthest off is {}.", row.value),
            None => "No value is off.".to_owned(),
        };
        self.is_drawn.then(|| Chart {
            name: &self.fit.file,
            caption: self.title(),
            alt: format!("Bars of what was observed and expected for {}. {off}", self.fit.column),
            lay_out: Box::new(|| scene(self.findings, &self.observed.file, self.fit)),
        })
    }

    fn table(&self) -> Option<Tabular> {
        let row = |row: &FitRow| {
            let decimals = earned(row.share, row.interval, Unit::Share);
            [
                Cell::of_number(&row.value, row.position.map(|position| position as f64)),
                Cell::of_number(count(row.count), row.count as f64),
                Cell::of_number(percent(row.share), row.share),
                Cell::of_number(
                    write_interval(row.interval, decimals, Unit::Share),
                    row.interval.low,
                ),
                Cell::of_number(row.expectation(), row.expected),
                row.verdict().into(),
            ]
        };
        let headers = [&self.fit.label, "Seen", "Share", "Interval", "Expected", "Verdict"];
        Some(Tabular::Rows(Table::new(&self.title(), &headers, self.fit.rows.iter().map(row))))
    }

    fn brief(&self) -> Vec<Line> {
        if !self.is_among_few() {
            return Vec::new();
        }
        let term = |row: &FitRow| {
            let off = if row.is_off { ": OFF" } else { "" };
            let seen = format!("{} seen{}", count(row.count), row.share_if_seen());
            (row.value.clone(), format!("{seen}, {} expected{off}", row.expectation()))
        };
        vec![
            Line::Heading(self.fit.label.clone()),
            Line::Terms(self.fit.rows.iter().take(MOST_BRIEF_ROWS).map(term).collect()),
            Line::More(self.fit.rows.len().saturating_sub(MOST_BRIEF_ROWS)),
        ]
    }

    fn fold(&self) -> Option<Fold> {
        let state = if self.fit.fits { "nothing is off" } else { "off" };
        Some(Fold {
            summary: format!("{}: {state}", self.fit.label),
            is_open: !self.fit.fits || self.is_among_few(),
        })
    }

    fn sheets(&self) -> Vec<Sheet<'_>> {
        vec![Sheet::new(&self.fit.file, || fit_csv(&self.fit.rows))]
    }

    fn long_rows(&self) -> Vec<LongRow> {
        let figure = |row: &FitRow| LongRow {
            name: Some("observed".to_owned()),
            measure: Some(self.fit.column.clone()),
            value: Some(row.value.clone()),
            estimate: Some(WithInterval { value: Some(row.share), interval: row.interval }),
            samples: Some(self.fit.observations),
            is: Some(row.expected.to_string()),
            verdict: Some(row.verdict().to_owned()),
            ..LongRow::default()
        };
        self.fit.rows.iter().map(figure).collect()
    }
}

impl Fit {
    fn title(&self) -> String {
        format!("{}: observed and expected", self.label)
    }

    fn misfit_of(&self, row: &FitRow) -> String {
        let side = if row.share > row.expected { "often" } else { "seldom" };
        format!(
            "\"{}\" came up too {side}, {} times in {}{}. The model expects {}.",
            row.value,
            count(row.count),
            count(self.observations),
            row.share_if_seen(),
            row.expectation()
        )
    }

    /// Why it does not fit, if none of its rows shows that.
    fn hidden_misfit(&self) -> Option<String> {
        let hidden = self.off.first().filter(|_| self.rows.iter().all(|row| !row.is_off));
        hidden.map(|row| self.misfit_of(row)).or_else(|| self.overall_misfit())
    }

    /// For a column that is off with no value to point at.
    fn overall_misfit(&self) -> Option<String> {
        let overall = self.overall.filter(|_| self.off.is_empty())?;
        let how = match overall.clearest? {
            Clearest::AsShown => "Many values are each a little too common or too rare.",
            Clearest::InFinerBins => "It shows in finer bins than those that are listed.",
            Clearest::InSizes => "It shows in how many members each observation has.",
            Clearest::ByRequest => "It shows when each request is counted by itself.",
        };
        let chance = match overall.p_value {
            ..1e-6 => "under one in a million".to_owned(),
            bound => format!("at most {}", percent(bound)),
        };
        Some(format!(
            "the column as a whole is off, although no single value is. {how} The chance of \
             such a misfit by luck is {chance}."
        ))
    }
}

impl FitRow {
    fn verdict(&self) -> &'static str {
        if self.is_off { "off" } else { "fits" }
    }

    fn expectation(&self) -> String {
        match self.expected_range() {
            Some(shares) => write_interval(shares, 3, Unit::Share),
            None => percent(self.expected),
        }
    }

    /// Its share in brackets, to follow its count.
    fn share_if_seen(&self) -> String {
        if self.count > 0 { format!(" ({})", percent(self.share)) } else { String::new() }
    }
}

impl Observed {
    /// Whether no number of observations would be enough.
    fn is_mostly_stopped(&self) -> bool {
        let is_blurred = |fit: &Fit| {
            fit.rows
                .iter()
                .filter_map(FitRow::expected_range)
                .any(|own| own.width() > MOST_UNDETECTED)
        };
        !self.columns.is_empty() && self.columns.iter().all(is_blurred)
    }

    fn headline(&self) -> String {
        let filter =
            self.filter.as_ref().map(|filter| format!(", where {filter},")).unwrap_or_default();
        let seen = format!("The observations in {}{filter}", self.file);
        match self.verdict {
            Conclusion::Fits => format!("{seen} fit the model."),
            Conclusion::DoesNotFit => format!("{seen} do not fit the model."),
            Conclusion::TooFew if self.is_mostly_stopped() => {
                format!("{seen} cannot be held against a model that its cap stops so often.")
            }
            Conclusion::TooFew => format!("{seen} are too few to tell whether the model fits."),
        }
    }

    /// What is impossible or off, and how much the test could have seen.
    fn findings(&self) -> Vec<String> {
        const MOST_EACH: usize = 3;
        const MOST_IMPOSSIBLE: usize = 20;
        let all = count(self.observations);
        let mut lines = vec![match self.impossible_count {
            0 if self.set_apart_count > 0 => format!(
                "Observations: {all}. None was found to be impossible. Most combinations of \
                 values are not checked."
            ),
            0 => format!(
                "Observations: {all}. Each value is possible by itself. Most combinations of \
                 them are not checked."
            ),
            some => format!("Observations: {all}. The model cannot produce {}.", count(some)),
        }];
        lines.extend(
            self.impossible
                .iter()
                .take(MOST_IMPOSSIBLE)
                .map(|Impossible { which, reasons }| format!("{which}: {}.", reasons.join("; "))),
        );
        for fit in &self.columns {
            lines.extend(fit.overall_misfit().map(|misfit| format!("{}: {misfit}", fit.label)));
            let off = fit.off.iter().take(MOST_EACH);
            lines.extend(off.map(|row| format!("{}: {}", fit.label, fit.misfit_of(row))));
        }
        if self.columns.is_empty() && self.set_apart_count > 0 {
            lines.push("None is left for a test of fit.".to_owned());
        } else if self.verdict != Conclusion::DoesNotFit {
            let range: Bounds = Fit::narrowest_range(&self.columns);
            let decimals = if range.width() < 0.05 { 3 } else { 2 };
            let range = write_interval(range, decimals, Unit::Share);
            lines.push(format!(
                "Nothing is further off than luck would explain. With this many, a chance of 50% \
             could not be told from one of {range}."
            ));
        }
        lines.extend(self.about_set_apart());
        lines
    }

    fn about_set_apart(&self) -> Vec<String> {
        const MOST_CAUSES: usize = 20;
        if self.set_apart_count == 0 {
            return Vec::new();
        }
        let mut lines = vec![format!(
            "Set apart from the tests of fit, as unknown or not a fair sample: {}.",
            count(self.set_apart_count)
        )];
        lines.extend(self.set_apart.iter().take(MOST_CAUSES).map(SetApart::line));
        if self.set_apart.len() > MOST_CAUSES {
            lines.push("The JSON has more causes.".to_owned());
        }
        lines
    }
}

impl SetApart {
    fn line(&self) -> String {
        const MOST_NAMED: usize = 8;
        let mut which = self.which[..self.which.len().min(MOST_NAMED)].join(", ");
        if self.which.len() > MOST_NAMED {
            which += " and others";
        }
        if self.count > 1 {
            which += &format!(", {} in all", count(self.count));
        }
        let only =
            self.only_from.as_ref().map(|own| format!(" Set apart only for {}.", own.join(", ")));
        format!("{which}: {}.{}", self.reason, only.unwrap_or_default())
    }
}

fn percent(share: f64) -> String {
    match share {
        0.0 => "none".to_owned(),
        ..1e-6 => "under 0.0001%".to_owned(),
        _ => Unit::Share.significant(share, 3),
    }
}

fn scene(findings: &Findings, file: &str, fit: &Fit) -> Scene {
    const MOST_VALUES: usize = 30;
    let line = |row: &FitRow| {
        let seen = format!("{} seen{}", count(row.count), if row.is_off { ": OFF" } else { "" });
        let bars = [
            Bar { length: row.share, whisker: Some(row.interval), text: seen, colour: 0 },
            Bar {
                length: row.expected,
                whisker: row.expected_range(),
                text: row.expectation(),
                colour: 1,
            },
        ];
        (as_label(&row.value), bars.map(Some).into())
    };
    let whiskers =
        fit.rows.iter().flat_map(|row| row.expected_range().into_iter().chain([row.interval]));
    let chart = Ranked {
        legend: vec!["Observed".to_owned(), "Expected".to_owned()],
        lines: fit.rows.iter().take(MOST_VALUES).map(line).collect(),
        unit: Unit::Share,
        reach: whiskers.map(|whisker| whisker.high).fold(0.0, f64::max),
        axis_name: format!("Share of {} observations", count(fit.observations)),
    };
    let mut notes = vec![format!(
        "Observed in {file}. A value is off when its interval misses what is expected."
    )];
    if fit.rows.len() > MOST_VALUES {
        notes.push(format!(
            "Of {} values, those that are off and the most common are shown.",
            fit.rows.len()
        ));
    }
    let mut scene = Scene::new(&fit.title(), &findings.basis.title);
    if let Some(misfit) = fit.hidden_misfit() {
        scene.paragraph(TextStyle::HEADING, &format!("Does not fit: {misfit}"), 4);
        scene.bottom += 10.0;
    }
    if fit.rows.is_empty() {
        scene.in_place_of_plot("No member was observed, and none is expected.");
    } else {
        chart.draw(&mut scene, &mut notes);
    }
    scene.caption(findings, Caption::of(findings, false), notes);
    scene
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
