//! An audit's changes: a few lines that sum them up, and then each family in full.

use indexmap::IndexMap;
use itertools::Itertools;

use super::counted;
use crate::base::names::lower_first;
use crate::findings::digits::Unit;
use crate::findings::names::{FileNames, slug};
use crate::findings::{Audit, Change, Estimate, Findings, Moved, Status};
use crate::render::chart::{Bar, Caption, Ranked, Scene};
use crate::render::document::{Chart, Exhibit, Fold, Line, Part, Tabular};
use crate::render::long_table::LongRow;
use crate::render::sheet::{DIFFERENCE, Sheet, estimates, numbers, texts, word};
use crate::render::table::{Cell, MOST_ROWS, Table};
use crate::tables::csv;

const TITLE: &str = "Changes";
/// The most lines of the summary, and the most for one trend of what the defs act on.
const MOST_LINES: usize = 16;
const MOST_OF_TREND: usize = 3;
/// The size under which a change gets no line there.
const SLIGHT: f64 = 1e-3;
/// The most families with a chart, and the most changes in each chart.
const MOST_CHARTS: usize = 6;
const MOST_BARS: usize = 16;

pub fn parts<'a>(findings: &'a Findings, audit: &'a Audit) -> Vec<Part<'a>> {
    let requests = counted(audit.requests, ["request", "requests"]);
    let lead = match (audit.requests, audit.changes.is_empty()) {
        _ if let Some(why) = &audit.obstacle => format!("None was looked for, since {why}."),
        (0, true) => "It touches none of the requests that an audit measures.".to_owned(),
        (0, false) => "These were read off the files.".to_owned(),
        (_, true) if findings.basis.provenance.exact => {
            format!("It touches {requests} that the game makes, but nothing in them moved.")
        }
        (_, true) => format!(
            "It touches {requests} that the game makes, but nothing in them was shown to move. More \
             samples, given with -n, may show a small change."
        ),
        (_, false) => format!(
            "It touches {requests} that the game makes. What it acts on comes first, and then what \
             follows from that."
        ),
    };
    let mut parts = vec![Part::Heading { text: TITLE.to_owned(), lead: Some(lead) }];
    if audit.changes.is_empty() {
        return parts;
    }
    parts.push(Part::exhibit(Summary(&audit.changes)));
    let mut families: IndexMap<&str, Vec<&Moved>> = IndexMap::new();
    for moved in &audit.changes {
        families.entry(&moved.family).or_default().push(moved);
    }
    let mut names = FileNames::default();
    for (index, (family, changes)) in families.into_iter().enumerate() {
        let file = names.take(&slug(&format!("changes in {family}")), "chart");
        let has_chart = index < MOST_CHARTS && !changes.iter().all(|own| own.is_yes_or_no());
        let file = has_chart.then_some(file);
        parts.push(Part::exhibit(Family { findings, family, changes, file }));
    }
    parts
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Trend {
    /// The figure of something that only the mod has.
    Unmatched,
    New,
    Gone,
    Up,
    Down,
}

impl Moved {
    fn trend(&self) -> Trend {
        match self.change.status {
            Status::New if self.change.base.value.is_none() && !self.is_stated() => {
                Trend::Unmatched
            }
            Status::New => Trend::New,
            Status::Gone => Trend::Gone,
            Status::Changed if self.change.size > 0.0 => Trend::Up,
            Status::Changed => Trend::Down,
        }
    }

    /// Whether it only says that something is new or gone, or that a flag has flipped. That gives a chart
    /// nothing to set side by side.
    fn is_yes_or_no(&self) -> bool {
        let Change { status, base, variant, .. } = &self.change;
        let is_flag = [base, variant].iter().all(|side| matches!(side.value, Some(0.0 | 1.0)));
        self.is_stated() && (*status != Status::Changed || is_flag)
    }

    fn command(&self) -> String {
        self.request.iter().map(|setting| format!("-r {setting}")).join(" ")
    }
}

struct Summary<'a>(&'a [Moved]);

impl Summary<'_> {
    /// The largest few of each family and trend, and a count of the rest. Each line has its family.
    fn lines(&self) -> (Vec<(String, String)>, usize) {
        let mut trends: IndexMap<_, Vec<&Moved>> = IndexMap::new();
        // An exact answer shows changes that nobody would notice.
        let is_slight = |moved: &Moved| {
            let is_measured = !moved.is_stated() && moved.trend() != Trend::Unmatched;
            is_measured && moved.change.size.abs() < SLIGHT
        };
        let has_others = !self.0.iter().all(is_slight);
        for moved in self.0.iter().filter(|own| !(has_others && is_slight(own))) {
            trends.entry((&moved.family, moved.trend())).or_default().push(moved);
        }
        // A change in many kinds says more than a somewhat larger one in a few.
        let weight = |own: &Moved| own.change.size.abs() * (own.members.len().max(1) as f64).sqrt();
        for all in trends.values_mut() {
            all.sort_by(|a, b| b.is_direct.cmp(&a.is_direct).then(weight(b).total_cmp(&weight(a))));
        }
        let mut lines = Vec::new();
        let mut left = self.0.len();
        for ((family, trend), all) in trends {
            if lines.len() >= MOST_LINES {
                break;
            }
            // Where many things move, each gets one line at most. Where few do, so does each group.
            let subjects = all.iter().map(|own| &own.change.measure).unique().count();
            let key = |own: &&&Moved| {
                (own.change.measure.clone(), (subjects < MOST_OF_TREND).then(|| own.who.clone()))
            };
            let room = if all[0].is_direct { MOST_OF_TREND } else { 1 };
            let shown = all.iter().unique_by(key).take(room).collect_vec();
            lines.extend(shown.iter().map(|own| (family.clone(), own.words())));
            let others = subjects - shown.iter().map(|own| &own.change.measure).unique().count();
            if let Some((_, last)) = lines.last_mut().filter(|_| others > 0) {
                let verb = match trend {
                    Trend::Unmatched => ["is in the report", "are in the report"],
                    Trend::New => ["is new", "are new"],
                    Trend::Gone => ["is gone", "are gone"],
                    Trend::Up => ["goes up", "go up"],
                    Trend::Down => ["goes down", "go down"],
                };
                let verb = verb.map(|verb| format!("more {verb}"));
                *last += &format!(". {}.", counted(others, [&verb[0], &verb[1]]));
            }
            left -= all.len();
        }
        (lines, left)
    }
}

impl Exhibit for Summary<'_> {
    fn title(&self) -> String {
        String::new()
    }

    fn table(&self) -> Option<Tabular> {
        let rows = self.lines().0.into_iter().map(<[String; 2]>::from);
        Some(Tabular::Rows(Table::new("The largest changes", &["In", "Change"], rows)))
    }

    fn notes(&self) -> Vec<String> {
        let note = "A line has the figures of one kind or difficulty. It also stands for those in its \
                    brackets, whose figures could not be told from these.";
        Vec::from_iter(self.0.iter().any(|own| own.beside.is_some()).then(|| note.to_owned()))
    }

    fn brief(&self) -> Vec<Line> {
        let (lines, left) = self.lines();
        vec![Line::Terms(lines), Line::More(left)]
    }

    fn sheets(&self) -> Vec<Sheet<'_>> {
        vec![Sheet::new("changes", || changes_csv(self.0))]
    }

    fn long_rows(&self) -> Vec<LongRow> {
        let row = |moved: &Moved| LongRow {
            name: Some(moved.family.clone()),
            case: Some(moved.who.clone()),
            measure: Some(moved.change.measure.clone()),
            estimate: Some(moved.change.variant.into()),
            difference: Some(moved.change.difference.into()),
            remarks: Some(moved.words()),
            ..LongRow::default()
        };
        self.0.iter().map(row).collect()
    }
}

/// Every change in one family, for the page.
struct Family<'a> {
    findings: &'a Findings,
    family: &'a str,
    changes: Vec<&'a Moved>,
    /// The name of its chart, if it has one.
    file: Option<String>,
}

impl Exhibit for Family<'_> {
    fn title(&self) -> String {
        format!("Changes in {}", lower_first(self.family))
    }

    fn chart(&self) -> Option<Chart<'_>> {
        Some(Chart {
            name: self.file.as_ref()?,
            caption: self.title(),
            alt: format!(
                "Bars before and after. The largest change is {}.",
                self.changes[0].words()
            ),
            lay_out: Box::new(|| self.scene()),
        })
    }

    fn details(&self) -> Option<Table> {
        let row = |moved: &&Moved| {
            let change = &moved.change;
            let [was, is] = change.sides();
            [
                Cell::of_lines([moved.who.clone()].into_iter().chain(moved.beside.clone())),
                moved.subject().into(),
                Cell::of_number(was, change.base.value),
                Cell::of_number(is, change.variant.value),
                Cell::of_number(change.uncertainty().unwrap_or_default(), change.difference.value),
                moved.command().into(),
            ]
        };
        let headers = ["Who", "What", "Before", "After", "Change", "Measured with"];
        Some(Table::new(&self.title(), &headers, self.changes.iter().take(MOST_ROWS / 4).map(row)))
    }

    fn fold(&self) -> Option<Fold> {
        let number = self.changes.len();
        let rest = if number > MOST_ROWS / 4 { ", of which changes.csv has all" } else { "" };
        Some(Fold {
            summary: format!("{} ({number}{rest})", self.title()),
            is_open: self.file.is_some() && self.changes[0].is_direct,
        })
    }
}

impl Family<'_> {
    fn scene(&self) -> Scene {
        let first = &self.changes[0].change;
        let alike = self.changes.iter().filter(|own| own.change.statistic == first.statistic);
        let subjects = alike.clone().map(|own| &own.change.measure).unique().count();
        let key = |own: &&&Moved| {
            (own.change.measure.clone(), (subjects < MOST_BARS).then(|| own.who.clone()))
        };
        let shown = alike.unique_by(key).take(MOST_BARS).collect_vec();
        let lacks_before = |moved: &&&Moved| moved.change.base.value.is_none();
        let first_side = usize::from(shown.iter().all(lacks_before));
        let line = |moved: &&&Moved| {
            let bar = |(colour, (side, text)): (usize, (&Estimate, String))| {
                Some(Bar { length: side.value?, whisker: Some(side.interval), text, colour })
            };
            let sides = [&moved.change.base, &moved.change.variant].into_iter().zip(moved.sides());
            let bars = sides.enumerate().skip(first_side).map(bar).collect();
            (format!("{}: {}", moved.who, moved.subject()), bars)
        };
        let unit = Unit::of(first.statistic);
        let chart = Ranked {
            legend: match first_side {
                0 => vec!["Before".to_owned(), "After".to_owned()],
                _ => Vec::new(),
            },
            lines: shown.iter().map(line).collect(),
            unit,
            reach: 0.0,
            axis_name: match unit {
                Unit::Share => format!("Share of {}", first.samples_are),
                _ if self.changes[0].is_stated() => first.label.clone(),
                _ => self.family.to_owned(),
            },
        };
        let mut notes = Vec::new();
        if shown.len() < self.changes.len() {
            notes.push(format!(
                "Of {} changes, {} of the largest are shown.",
                self.changes.len(),
                shown.len()
            ));
        }
        if shown.iter().any(lacks_before) {
            notes.push("What only the mod has gets no bar for before.".to_owned());
        }
        if shown.iter().any(|own| !own.members.is_empty()) {
            notes.push("Each row is of one kind of pawn, which the report names.".to_owned());
        }
        let mut scene = Scene::new(&self.title(), &self.findings.basis.title);
        chart.draw(&mut scene, &mut notes);
        scene.caption(self.findings, Caption::of(self.findings, false), notes);
        scene
    }
}

fn changes_csv(all: &[Moved]) -> Vec<u8> {
    let mut columns = vec![
        ("family", texts(all, |own| Some(own.family.clone()))),
        ("words", texts(all, |own| Some(own.words()))),
        ("measure", texts(all, |own| Some(own.change.measure.clone()))),
        ("status", texts(all, |own| word(own.change.status))),
    ];
    columns.extend(estimates(["before", "before_low", "before_high"], all, |own| {
        Some(own.change.base)
    }));
    columns.extend(estimates(["after", "after_low", "after_high"], all, |own| {
        Some(own.change.variant)
    }));
    columns.extend(estimates(DIFFERENCE, all, |own| Some(own.change.difference)));
    columns.extend([
        ("size", numbers(all, |own| Some(own.change.size))),
        ("request", texts(all, |own| Some(own.request.join(" ")))),
        ("defs", texts(all, |own| Some(own.defs.join(" ")))),
        ("groups", texts(all, |own| Some(own.groups.join(" ")))),
        ("members", texts(all, |own| Some(own.members.join(" ")))),
    ]);
    csv(columns)
}
