//! The rows and columns of a `[[table]]`.

mod family;
mod titles;
mod views;

use itertools::Itertools;

use super::key::{Key, Values};
use super::{Subject, require_room};
use crate::base::block::{Columns, Type};
use crate::base::error::Result;
use crate::base::names::as_label;
use crate::base::source::Text;
use crate::expr::Measure;
use crate::findings::Heading;
use crate::findings::grid::{Dimension, places};
use crate::scenario::{Question, View, WantedTable};
use crate::study::cases::Cases;
use crate::study::view::{check_file, not_swept};
use titles::{row_keys, title};
use views::views;

pub struct Layout {
    pub(super) title: String,
    pub(super) row_keys: Vec<String>,
    pub(super) rows: Vec<Line>,
    pub(super) columns: Vec<Line>,
    /// The charts that show the same figures.
    pub views: Vec<View>,
    /// Whether the table runs along the sweep or the variants.
    is_by_case: bool,
}

/// A row or a column, or one key's part of it.
#[derive(Clone)]
pub(super) struct Line {
    pub headings: Vec<Heading>,
    /// What its keys add to the place of a cell's case in the grid.
    pub place: usize,
    pub subject: Subject,
    /// Whether it stays though it never comes up, as a step of an ordered scale does.
    pub is_kept: bool,
}

/// One key, with a line for each of its values.
struct Level {
    label: String,
    /// How a chart names the key.
    text: Text,
    kind: LevelKind,
    lines: Vec<Line>,
}

#[derive(Clone, Copy, PartialEq)]
enum LevelKind {
    /// It runs along this dimension of the cases.
    Cases(usize),
    Values,
    Measure,
    /// The mean of each column in a family.
    Family,
    Chance,
}

impl Layout {
    pub fn new(wanted: &WantedTable, cases: &Cases) -> Result<Self> {
        check_file(wanted.file.as_ref())?;
        let (down, across) = levels(wanted, cases)?;
        // Keys that pick cases multiply the columns. Anything else stands side by side.
        let (of_cases, of_cells): (Vec<&Level>, Vec<&Level>) =
            across.iter().partition(|level| level.is_of_cases());
        let side_by_side = of_cells.iter().flat_map(|level| level.lines.clone()).collect_vec();
        let across_lines = of_cases.iter().map(|level| &*level.lines).chain([&*side_by_side]);
        let across_lines = across_lines.filter(|lines| !lines.is_empty()).collect_vec();
        let down_lines = down.iter().map(|level| &*level.lines).collect_vec();
        let size = |all: &[&[Line]]| all.iter().map(|own| own.len()).fold(1, usize::saturating_mul);
        require_room(size(&down_lines), size(&across_lines), &wanted.sides.rows[0].place)?;
        let all = down.iter().chain(&across).collect_vec();
        let title = wanted.title.clone().unwrap_or_else(|| title(wanted, &down, &across, cases));
        Ok(Self {
            views: views(wanted, &title, &down, &across, cases),
            title,
            row_keys: row_keys(&down, &across),
            rows: combinations(&down_lines),
            columns: combinations(&across_lines),
            is_by_case: all.iter().any(|level| level.is_of_cases()),
        })
    }

    /// Whether the table has all that one of a chart's own figures would.
    pub fn covers(&self, chart: &View, is_by_case: bool) -> bool {
        self.views.iter().any(|own| {
            let is_split_alike = match (is_by_case, self.is_by_case) {
                (false, false) => own.by.as_deref() == chart.by.as_deref(),
                (ours, theirs) => ours == theirs,
            };
            own.of.trim() == chart.of.trim()
                && own.filter.as_deref() == chart.filter.as_deref()
                && is_split_alike
        })
    }
}

/// The keys down the side and those across. Any swept key or variant that neither names goes first down
/// the side, so that no case is left out.
fn levels(wanted: &WantedTable, cases: &Cases) -> Result<(Vec<Level>, Vec<Level>)> {
    let prepared = cases.grid().into_iter().filter_map(|case| cases.get(case).ok());
    let columns: Vec<&Columns> = prepared.map(|case| &*case.program.columns).collect();
    let dimensions = cases.dimensions();
    let keys = cases.sweep.keys();
    // A chart knows a swept key from a column of the same name by the sweep's own spelling.
    let of_cases = |name: &Text, index: usize, is_across| {
        let key = keys.get(index).map_or("variant", |key| &key.key);
        Level::of_cases(&name.with(key.to_owned()), &dimensions, index, is_across)
    };
    let level = |name: &Text, is_across: bool| {
        let along = |dimension| of_cases(name, dimension, is_across);
        if let Some(prefix) = name.trim().strip_suffix(".*") {
            return Level::of_family(&name.with(prefix.to_owned()), &columns);
        }
        match Key::find(name, &cases.context, &columns)? {
            Key::Variant => Ok(along(cases.sweep.axes.len())),
            Key::Parameter(parameter) => {
                let axis = cases.sweep.position(&parameter.path());
                Ok(along(axis.ok_or_else(|| not_swept(name, cases))?))
            }
            Key::Values(values) => {
                Level::of_values(values, is_across, wanted.sides.filter.is_some())
            }
            Key::Measure(question) if is_across => Ok(Level::of_measure(*question)),
            Key::Chance if is_across => Ok(Level::of_chance(name)),
            Key::Measure(question)
                if let Some(Err(error)) =
                    columns.first().map(|own| Measure::compile(&question.measure, own)) =>
            {
                Err(error)
            }
            Key::Measure(_) | Key::Chance => Err(name
                .error("a measure goes under `columns`")
                .help("`rows` takes request keys, figures and the model's columns")),
        }
    };
    let sides = &wanted.sides;
    let mut down: Vec<Level> = sides.rows.iter().map(|name| level(name, false)).try_collect()?;
    let mut across: Vec<Level> =
        sides.columns.iter().map(|name| level(name, true)).try_collect()?;
    let mut named = Vec::new();
    for level in down.iter().chain(&across).filter(|level| level.is_of_cases()) {
        if named.contains(&level.kind) {
            return Err(level.text.error(format!("the table has `{}` twice", *level.text)));
        }
        named.push(level.kind);
    }
    for (index, dimension) in dimensions.iter().enumerate() {
        if dimension.len() > 1 && !named.contains(&LevelKind::Cases(index)) {
            down.insert(0, of_cases(&sides.rows[0], index, false));
        }
    }
    let family = down.iter().find(|level| level.kind == LevelKind::Family);
    let is_measure = |level: &Level| matches!(level.kind, LevelKind::Measure | LevelKind::Family);
    if let Some(family) =
        family.filter(|_| across.iter().any(is_measure) || sides.measure.is_some())
    {
        let error = family.text.error("these rows are measures, so the table can have no other");
        return Err(error.help("put the family under `columns`, beside the other measures"));
    }
    if across.is_empty() {
        across.push(match &sides.measure {
            _ if let Some(family) = family => {
                Level::of_chance(&family.text.with("Mean".to_owned()))
            }
            Some(measure) => Level::of_measure(cases.context.scenario.measure(measure)),
            None => Level::of_chance(&sides.rows[0].with("Chance".to_owned())),
        });
    }
    Ok((down, across))
}

impl Level {
    fn of_cases(name: &Text, dimensions: &[Dimension], index: usize, is_across: bool) -> Self {
        let dimension = &dimensions[index];
        let line = |at: usize| {
            let heading = Heading {
                name: dimension.names[at].clone(),
                label: dimension.label_at(at).to_owned(),
                number: dimension.numbers.as_ref().map(|numbers| numbers[at]),
            };
            let heading =
                if is_across { standing_alone(heading, &dimension.label) } else { heading };
            Line { place: at * places(&dimensions[index + 1..]), ..Line::of(heading) }
        };
        let lines = (0..dimension.len()).map(line).collect();
        Self {
            label: dimension.label.clone(),
            text: name.clone(),
            kind: LevelKind::Cases(index),
            lines,
        }
    }

    /// `is_filtered` if a condition may have ruled out some steps of a scale.
    fn of_values(values: Values, is_across: bool, is_filtered: bool) -> Result<Self> {
        let is_scale = values.names().is_some_and(|names| names.is_ordered);
        let is_kept = values.ty == Type::Flag || (is_scale && !is_filtered);
        let line = |(value, heading)| {
            let heading = if is_across { standing_alone(heading, &values.label) } else { heading };
            let subject = Subject { conditions: vec![values.condition(&value)], measure: None };
            Line { subject, is_kept, ..Line::of(heading) }
        };
        let lines = values.all()?.into_iter().map(line).collect();
        Ok(Self { label: values.label, text: values.text, kind: LevelKind::Values, lines })
    }

    fn of_measure(Question { name, measure, .. }: Question) -> Self {
        let label = name.unwrap_or_else(|| measure.value.clone());
        let subject = Subject { conditions: Vec::new(), measure: Some(measure.clone()) };
        let lines = vec![Line { subject, ..Line::named(&label) }];
        Self { label, text: measure, kind: LevelKind::Measure, lines }
    }

    fn of_chance(name: &Text) -> Self {
        let label = as_label(name.trim());
        Self {
            lines: vec![Line::named(&label)],
            label,
            text: name.clone(),
            kind: LevelKind::Chance,
        }
    }

    fn is_of_numbers(&self) -> bool {
        self.lines.iter().all(|line| line.headings[0].number.is_some())
    }

    fn is_of_cases(&self) -> bool {
        matches!(self.kind, LevelKind::Cases(_))
    }
}

/// A heading over a column has nothing above it to say what a number or a "Yes" is of.
fn standing_alone(heading: Heading, key: &str) -> Heading {
    let label = match (heading.number, heading.name.as_str()) {
        (Some(_), _) => format!("{key} {}", heading.label),
        (None, "true" | "false") => format!("{key}: {}", heading.label),
        (None, _) => return heading,
    };
    Heading { label, ..heading }
}

impl Line {
    const EMPTY: Self = Self {
        headings: Vec::new(),
        place: 0,
        subject: Subject { conditions: Vec::new(), measure: None },
        is_kept: true,
    };

    fn of(heading: Heading) -> Self {
        Self { headings: vec![heading], ..Self::EMPTY }
    }

    fn named(name: &str) -> Self {
        Self::of(Heading { name: name.to_owned(), label: name.to_owned(), number: None })
    }

    fn and(&self, other: &Self) -> Self {
        Self {
            headings: [self.headings.as_slice(), &other.headings].concat(),
            place: self.place + other.place,
            subject: Subject {
                conditions: [self.subject.conditions.as_slice(), &other.subject.conditions]
                    .concat(),
                measure: other.subject.measure.clone().or_else(|| self.subject.measure.clone()),
            },
            is_kept: self.is_kept && other.is_kept,
        }
    }
}

/// Every choice of one line from each key. The last key changes fastest.
fn combinations(keys: &[&[Line]]) -> Vec<Line> {
    keys.iter().fold(vec![Line::EMPTY], |so_far, lines| {
        so_far.iter().cartesian_product(*lines).map(|(first, next)| first.and(next)).collect()
    })
}
