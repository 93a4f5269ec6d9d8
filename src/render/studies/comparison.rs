//! `compare`: what a variant moved.

use itertools::Itertools;

use crate::base::names::first_few;
use crate::base::number::count;
use crate::findings::digits::{Unit, write_change};
use crate::findings::settings::settings;
use crate::findings::{BASE, Change, Comparison, Findings, Measured, Status, Touch, Touches};
use crate::render::chart::{Bar, Caption, Ranked, Scene};
use crate::render::document::{Chart, Exhibit, Fold, Line, Part, Tabular};
use crate::render::long_table::LongRow;
use crate::render::sheet::{DIFFERENCE, Sheet, estimates, numbers, texts, word};
use crate::render::table::{Cell, Table};
use crate::tables::csv;

/// The most bars for each kind of change, so that a mod's many new traits leave room for what moved.
const MOST_CHANGES: usize = 14;
/// A page folds a longer table away.
const MOST_UNFOLDED: usize = 60;

pub fn parts<'a>(
    findings: &'a Findings,
    measured: &Measured,
    comparison: &'a Comparison,
) -> Vec<Part<'a>> {
    let title = comparison.title(&measured.base_name);
    let summary = comparison.summary(&findings.basis.samples_are);
    let heading = Part::Heading { text: title.clone(), lead: Some(summary.clone()) };
    let mut parts =
        vec![heading, Part::exhibit(AllChanges { findings, comparison, title, summary })];
    parts.extend(comparison.touches.iter().flat_map(|own| touches(own, &findings.basis.model)));
    let kinds = comparison.sections().into_iter();
    parts.extend(kinds.map(|(heading, changes)| Part::exhibit(Changes { heading, changes })));
    parts
}

/// What the mods touch, for a comparison in which nothing moved.
fn touches(
    Touches { requests, more, unmodelled, obstacle }: &Touches,
    own_model: &str,
) -> [Part<'static>; 2] {
    let line = |Touch { who, defs, model, request }: &Touch| {
        let options = request.iter().map(|setting| match setting.strip_prefix("rules=") {
            Some(rules) => format!("--rules {rules}"),
            None => format!("-r\u{a0}{setting}"),
        });
        let model = if model == own_model { String::new() } else { format!("{model} with ") };
        format!("{who}, through {}: try {model}{}", first_few(defs, 3), options.format(" "))
    };
    let mut lines: Vec<String> = requests.iter().map(line).collect();
    lines.extend((*more > 0).then(|| format!("And {more} more.")));
    lines.extend(unmodelled.iter().cloned());
    let lead = match requests[..] {
        _ if let Some(why) = obstacle => &format!("The mod was not measured, since {why}."),
        [] => {
            "No request reads anything that the mod changes. `oddsmith audit` says what else it found."
        }
        _ => "The mod touches these. `oddsmith audit` measures them all.",
    };
    [Part::Text(lead.to_owned()), Part::List(lines)]
}

/// The chart and the CSV file, which have every kind of change together.
struct AllChanges<'a> {
    findings: &'a Findings,
    comparison: &'a Comparison,
    title: String,
    summary: String,
}

impl Exhibit for AllChanges<'_> {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn chart(&self) -> Option<Chart<'_>> {
        (!self.comparison.changes.is_empty() && self.comparison.base_lacks.is_none()).then(|| {
            Chart {
                name: &self.comparison.file,
                caption: self.title(),
                alt: format!("A bar for each change. {}", self.summary),
                lay_out: Box::new(|| scene(self.findings, self.comparison, &self.title)),
            }
        })
    }

    fn sheets(&self) -> Vec<Sheet<'_>> {
        vec![Sheet::new(&self.comparison.file, || comparison_csv(self.comparison))]
    }

    fn long_rows(&self) -> Vec<LongRow> {
        let figure = |change: &Change| LongRow {
            name: Some(change.label.clone()),
            case: Some(self.comparison.variant.clone()),
            measure: Some(change.measure.clone()),
            estimate: Some(change.variant.into()),
            difference: Some(change.difference.into()),
            ..LongRow::default()
        };
        self.comparison.changes.iter().map(figure).collect()
    }
}

/// The changes of one kind.
struct Changes<'a> {
    heading: &'static str,
    changes: Vec<&'a Change>,
}

impl Exhibit for Changes<'_> {
    fn title(&self) -> String {
        self.heading.to_owned()
    }

    fn table(&self) -> Option<Tabular> {
        let row = |change: &&Change| {
            let size = match change.uncertainty() {
                Some(uncertainty) => Cell::of_number(uncertainty, change.difference.value),
                None => "".into(),
            };
            [change.label.clone().into(), change.words().into(), size]
        };
        let headers = ["Column", "What happened", "Change"];
        Some(Tabular::Rows(Table::new(self.heading, &headers, self.changes.iter().map(row))))
    }

    fn brief(&self) -> Vec<Line> {
        let term = |change: &&Change| {
            let interval = change.uncertainty().map(|interval| format!(" (change: {interval})"));
            (change.label.clone(), change.words() + &interval.unwrap_or_default())
        };
        vec![Line::Heading(self.title()), Line::Ranked(self.changes.iter().map(term).collect())]
    }

    fn fold(&self) -> Option<Fold> {
        let number = self.changes.len();
        Some(Fold {
            summary: format!("{} ({number})", self.heading),
            is_open: number <= MOST_UNFOLDED,
        })
    }
}

impl Comparison {
    fn title(&self, base_name: &str) -> String {
        let at = self.at.as_ref().map(|at| format!(", with {}", settings(at))).unwrap_or_default();
        let base = if base_name == BASE { "the base" } else { base_name };
        format!("{} against {base}{at}", self.variant)
    }

    fn with_status(&self, status: Status) -> Vec<&Change> {
        self.changes.iter().filter(|change| change.status == status).collect()
    }

    /// Each kind of change that there is, under its heading.
    fn sections(&self) -> Vec<(&'static str, Vec<&Change>)> {
        let [gone, new] = if self.base_lacks.is_some() {
            ["", "With the mod"]
        } else if self.samples == 0 {
            ["Gone", "New"]
        } else {
            ["Gone, or no longer seen", "New, or not seen before"]
        };
        let kinds = [("Moved", Status::Changed), (gone, Status::Gone), (new, Status::New)];
        let sections = kinds.map(|(heading, status)| (heading, self.with_status(status)));
        sections.into_iter().filter(|(_, changes)| !changes.is_empty()).collect()
    }

    fn summary(&self, samples_are: &str) -> String {
        let samples = count(self.samples);
        let examined = count(self.examined as u64);
        let mut text = match self.changes.len() {
            _ if let Some(lack) = &self.base_lacks => format!(
                "The base is blank ({lack}). These are the variant's own means, and its shares of 1% \
                 or more."
            ),
            moved if self.samples == 0 => {
                format!(
                    "Of {examined} shares, means, spreads and ends, {moved} were shown to move."
                )
            }
            0 if self.is_same => {
                format!("Nothing moved: all {samples} {samples_are} came out the same.")
            }
            0 => format!(
                "Some {samples_are} came out differently, but none of {examined} shares, \
                 means, spreads and ends moved by more than chance explains. A smaller change \
                 may need more samples."
            ),
            moved => format!(
                "Of {examined} shares, means, spreads and ends, {} moved by more than chance \
                 explains. The largest come first.",
                count(moved as u64)
            ),
        };
        if !self.columns_stopped.is_empty() {
            text += &format!(
                " There is no telling what else moved in {}, since samples were stopped at a limit.",
                self.columns_stopped.join(", ")
            );
        }
        if !self.columns_unproved.is_empty() {
            text += &format!(
                " The mean of {} seems to have moved, but values that are too rare to have \
                 come up could undo that. Name it with --measure for its figures.",
                self.columns_unproved.join(", ")
            );
        }
        for (which, columns) in [("New", &self.columns_new), ("Gone", &self.columns_gone)] {
            if !columns.is_empty() {
                text += &format!(" {which} columns: {}.", columns.join(", "));
            }
        }
        text
    }
}

impl Change {
    /// The interval of the change. An end that was seen has none.
    pub(super) fn uncertainty(&self) -> Option<String> {
        self.base.value.and(self.variant.value)?;
        let unit = Unit::of(self.statistic).of_change();
        let (change, interval) = write_change(&self.difference, unit, None);
        self.base.extremes.is_none().then_some(if self.difference.interval.width() == 0.0 {
            change
        } else {
            interval
        })
    }

    /// Its column and name, for a chart's side.
    fn subject(&self) -> String {
        self.name.as_ref().map_or(self.label.clone(), |name| format!("{}: {name}", self.label))
    }
}

fn scene(findings: &Findings, comparison: &Comparison, title: &str) -> Scene {
    let sections = comparison.sections();
    let room = MOST_CHANGES * if sections.len() == 1 { 2 } else { 1 };
    let mut shown: Vec<&Change> =
        sections.into_iter().flat_map(|(_, changes)| changes.into_iter().take(room)).collect();
    shown.sort_by(|a, b| b.size.abs().total_cmp(&a.size.abs()));
    let line = |change: &&Change| {
        let colour = usize::from(change.size < 0.0);
        let bar =
            Bar { length: change.size, whisker: None, text: change.sides().join(" to "), colour };
        (change.subject(), vec![Some(bar)])
    };
    let chart = Ranked {
        legend: vec!["Up".to_owned(), "Down".to_owned()],
        lines: shown.iter().map(line).collect(),
        unit: Unit::Change,
        reach: 0.0,
        axis_name: "Size of the change, in standard deviations".to_owned(),
    };
    let mut notes = vec![
        "A change in a share is drawn as Cohen's h, which compares with standard deviations."
            .to_owned(),
    ];
    if shown.len() < comparison.changes.len() {
        notes.push(format!(
            "Of {} changes, the largest of those that moved, are new and are gone are shown.",
            comparison.changes.len()
        ));
    }
    let mut scene = Scene::new(title, &findings.basis.title);
    chart.draw(&mut scene, &mut notes);
    let caption = Caption {
        samples: comparison.samples,
        has_variants: true,
        ..Caption::of(findings, comparison.at.is_some())
    };
    scene.caption(findings, caption, notes);
    scene
}

fn comparison_csv(Comparison { changes, .. }: &Comparison) -> Vec<u8> {
    let mut columns = vec![
        ("measure", texts(changes, |change| Some(change.measure.clone()))),
        ("status", texts(changes, |change| word(change.status))),
        ("words", texts(changes, |change| Some(change.words()))),
        ("base", numbers(changes, |change| change.base.value)),
        ("variant", numbers(changes, |change| change.variant.value)),
    ];
    columns.extend(estimates(DIFFERENCE, changes, |change: &Change| Some(change.difference)));
    columns.push(("method", texts(changes, |change| word(change.difference.method))));
    columns.push(("size", numbers(changes, |change| Some(change.size))));
    csv(columns)
}
