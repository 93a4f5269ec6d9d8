//! What each of a published table's rows and columns is about.

use itertools::Itertools;
use serde_json::Value;

use super::heading::{Domain, WrittenHeading, words_in};
use super::numeral::Marks;
use super::shape::{Shape, is_blank};
use crate::base::block::Columns;
use crate::base::error::{Error, Result};
use crate::base::names::{Names, first_few, loose, unknown};
use crate::base::source::Text;
use crate::files::table::GridCell;
use crate::scenario::{Question, Setup, TableClaim};
use crate::study::cases::Cases;
use crate::study::table::Subject;
use crate::study::table::key::Key;

/// A total is most often the sum of rounded figures, which the model need not come to.
const TOTALS: [&str; 7] = ["total", "totals", "sum", "all", "overall", "σ", "∑"];
const MOST_LISTED: usize = 8;

/// A row or a column whose cells are checked.
#[derive(Default)]
pub struct Line {
    /// The headings that say what it is about, as the table writes them.
    pub headings: Vec<Text>,
    /// Its position among the body's rows, or the grid's columns.
    pub index: usize,
    pub changes: Setup,
    pub variant: Option<Text>,
    pub subject: Subject,
    /// Whether a heading of its own says that its figures are in percent.
    pub is_in_percent: bool,
    /// The values that it gives to keys, by which two lines are known to be the same.
    pub values: Vec<Value>,
    /// The words that stand beside the numbers in its headings.
    pub asides: Vec<Text>,
}

impl Line {
    pub fn picks_case(&self) -> bool {
        self.values.len()
            > self.subject.conditions.len() + usize::from(self.subject.measure.is_some())
    }

    pub fn name(&self) -> String {
        self.headings.iter().map(|heading| &heading.value).join(", ")
    }

    pub fn take(&mut self, key: &Key, heading: &WrittenHeading, value: Value) -> Result<()> {
        match key {
            Key::Variant => {
                self.variant = value.as_str().map(|name| heading.text.with(name.to_owned()))
            }
            Key::Parameter(parameter) => {
                self.changes =
                    self.changes.under(&parameter.turned_to(heading.text.with(value.clone()))?)
            }
            Key::Values(values) => self.subject.conditions.push(values.condition(&value)),
            Key::Measure(_) | Key::Chance => unreachable!("a side has only keys that have values"),
        }
        let aside = words_in(&heading.in_full);
        if value.is_number() && !aside.is_empty() {
            self.asides.push(heading.text.with(aside));
        }
        self.headings.push(heading.text.clone());
        self.values.push(value);
        Ok(())
    }

    pub fn take_measure(&mut self, heading: &WrittenHeading, measure: &Text) {
        self.subject.measure = Some(measure.clone());
        self.headings.push(heading.text.clone());
        self.values.push(measure.as_str().into());
    }
}

pub struct Lines {
    pub rows: Vec<Line>,
    pub columns: Vec<Line>,
    /// The rows and columns that are not checked, each in words.
    pub left_out: Vec<String>,
    /// The headings over only some columns that were taken to say nothing about them.
    pub titles: Vec<String>,
    /// All the headings that gave no line its meaning, and the footer.
    pub unused: Vec<Text>,
    /// Whether a heading over the rows' names says that the cells are in percent.
    pub is_in_percent: bool,
}

pub struct Side {
    /// The keys whose values its headings have.
    pub keys: Vec<(Key, Domain)>,
    what: &'static str,
}

pub struct Matcher<'a> {
    pub table: &'a TableClaim,
    pub marks: Marks,
    /// The model's columns, and its request keys.
    pub model: (&'a Columns, Names),
    measures: Vec<Question>,
    left_out: Vec<String>,
    pub unused: Vec<Text>,
    pub faults: Vec<(Text, Error)>,
}

impl Lines {
    /// `columns` are the model's.
    pub fn of(
        table: &TableClaim,
        shape: &Shape,
        marks: Marks,
        columns: &Columns,
        cases: &Cases,
    ) -> Result<Self> {
        let context = &cases.context;
        let named = context.scenario.questions.iter().filter(|question| question.name.is_some());
        let mut measures = named.cloned().collect_vec();
        let mut side = |names: &[Text], what| {
            let mut keys = Vec::new();
            for name in names {
                let key = Key::find(name, context, &[columns])?;
                let domain = match &key {
                    Key::Variant => Domain::of_names("variant", &cases.variant_names()),
                    Key::Parameter(own) => {
                        Domain::of_parameter(own, context, &table.claim.adjustments)?
                    }
                    Key::Values(values) => Domain::of_values(values),
                    Key::Measure(question) if question.name.is_none() => {
                        measures.push(Question {
                            name: Some(name.value.clone()),
                            ..(**question).clone()
                        });
                        continue;
                    }
                    Key::Measure(_) | Key::Chance => continue,
                };
                keys.push((key, domain));
            }
            Ok::<_, Error>(Side { keys, what })
        };
        let (down, across) =
            (side(&table.sides.rows, "row")?, side(&table.sides.columns, "column")?);
        let model = (columns, context.definition.request_keys(&context.scenario.setup));
        let (left_out, unused, faults) = Default::default();
        let mut matcher = Matcher { table, marks, model, measures, left_out, unused, faults };
        let name_columns = matcher.name_columns(&down, &across, shape)?;
        let (columns, titles) = matcher.columns(&across, shape, &name_columns);
        let (rows, is_in_percent) = matcher.rows(&down, shape, &name_columns);
        matcher
            .left_out
            .extend(shape.footer.map(|cell| format!("the last line, \"{}\"", cell.text)));
        let mut unused = std::mem::take(&mut matcher.unused);
        unused.extend(shape.footer.map(|cell| WrittenHeading::new(cell, table).text));
        let is_turned = rows.is_empty() && matcher.has_names_of(&across, shape, name_columns[0]);
        let left_out = matcher.finish().map_err(|error| match is_turned {
            true => {
                error.help("the table seems to be the other way round: swap `rows` and `columns`")
            }
            false => error,
        })?;
        require_different(&rows, "rows")?;
        require_different(&columns, "columns")?;
        Ok(Self { rows, columns, left_out, titles, unused, is_in_percent })
    }
}

impl Matcher<'_> {
    pub fn headings(&self, cells: &[&GridCell]) -> Vec<WrittenHeading> {
        cells.iter().map(|cell| WrittenHeading::new(cell, self.table)).collect()
    }

    /// For each of the rows' keys, the column whose header names it, or else the next from the left.
    fn name_columns(&self, down: &Side, across: &Side, shape: &Shape) -> Result<Vec<usize>> {
        let headings = shape.headings.iter().map(|cells| self.headings(cells)).collect_vec();
        // "Kind" may name the key `kind`, or head the figures of the trait.
        let heads_cells = |own: &WrittenHeading| {
            let is_value =
                |(_, domain): &(Key, Domain)| domain.value_of(own, self.marks, false).is_ok();
            self.measure(own).is_some() || across.keys.iter().any(is_value)
        };
        let named = |(_, domain): &(Key, Domain)| {
            let is_it = |own: &WrittenHeading| domain.is_named_by(own) && !heads_cells(own);
            headings.iter().position(|over| over.last().is_some_and(is_it))
        };
        let mut named = down.keys.iter().map(named).collect_vec();
        named.resize(named.len().max(1), None);
        let is_free = |column: &usize| {
            !named.contains(&Some(*column))
                && !self.is_skipped(&headings[*column])
                && !shape.body.iter().all(|row| is_blank(&row[*column]))
        };
        let mut free = (0..headings.len()).filter(is_free);
        let columns: Option<Vec<usize>> =
            named.iter().map(|own| own.or_else(|| free.next())).collect();
        columns.filter(|_| free.next().is_some()).ok_or_else(|| {
            let error = self.table.text.error("this table has no cells beside its headings");
            error.help("it needs a line of headers, and below that a line for each row")
        })
    }

    /// Whether a column starts with a value of one of a side's keys.
    fn has_names_of(&self, side: &Side, shape: &Shape, column: usize) -> bool {
        let first = shape.body.first().map(|row| WrittenHeading::new(&row[column], self.table));
        first.is_some_and(|first| {
            side.keys.iter().any(|(_, domain)| domain.value_of(&first, self.marks, false).is_ok())
        })
    }

    pub fn measure(&self, heading: &WrittenHeading) -> Option<&Text> {
        let is_meant = |own: &&Question| own.name.as_ref().is_some_and(|name| heading.is(name));
        self.measures.iter().find(is_meant).map(|question| &question.measure)
    }

    pub fn unmatched(&self, heading: &WrittenHeading, of_values: &[&(Key, Domain)]) -> Error {
        let values = of_values.iter().filter_map(|(key, _)| match key {
            Key::Values(values) => values.names(),
            _ => None,
        });
        let labels = values.flat_map(Names::labels);
        let measures = self.measures.iter().filter_map(|question| question.name.clone());
        let choices = labels.chain(measures).collect_vec();
        let error = unknown("heading", &heading.text, choices.iter().map(String::as_str), &choices);
        match of_values {
            [] => error
                .help("`columns` says whose values the headers are, and [measures] names measures"),
            _ => error,
        }
    }

    pub fn is_skipped(&self, headings: &[WrittenHeading]) -> bool {
        let is_listed = |own: &WrittenHeading| {
            self.table.skipped.iter().any(|skipped| loose(skipped) == loose(&own.text))
        };
        headings.iter().any(is_listed)
    }

    /// A line, unless it is skipped, a total or at fault. Each of those is noted.
    pub fn unless_left_out(
        &mut self,
        line: Result<Line>,
        headings: &[WrittenHeading],
        side: &Side,
    ) -> Option<Line> {
        let is_total = |own: &WrittenHeading| TOTALS.iter().any(|total| own.is(total));
        let name = headings
            .iter()
            .map(|own| &own.text.value)
            .filter(|own| !own.is_empty())
            .unique()
            .join(", ");
        match line {
            _ if self.is_skipped(headings) => {
                self.left_out.push(format!("the {} \"{name}\"", side.what))
            }
            Err(_) if headings.iter().any(is_total) => {
                self.left_out.push(format!("the {} \"{name}\", which is a total", side.what))
            }
            Err(error) => self.faults.push((headings[headings.len() - 1].text.clone(), error)),
            Ok(mut line) => {
                line.headings.sort_by_key(|heading| heading.place.span.start);
                return Some(line);
            }
        }
        None
    }

    /// What is left out, or else the first fault with the names of the others.
    fn finish(self) -> Result<Vec<String>> {
        let mut faults = self.faults.into_iter();
        let Some((heading, mut error)) = faults.next() else { return Ok(self.left_out) };
        if !heading.is_empty() {
            error = error.help(format!(
                "to say what it stands for, add names = {{ {0} = \"NAME\" }}, or to leave it out, \
                 skip = [{0}]",
                Value::from(heading.as_str())
            ));
        }
        let others = faults
            .filter(|(own, _)| !own.is_empty())
            .map(|(own, _)| format!("`{}`", own.value))
            .unique()
            .collect_vec();
        if !others.is_empty() {
            error = error
                .help(format!("there is no match for {} either", first_few(&others, MOST_LISTED)));
        }
        Err(error)
    }
}

/// Two lines that mean the same must differ in something that the claim does not know of.
fn require_different(lines: &[Line], what: &str) -> Result<()> {
    match lines.iter().duplicates_by(|line| &line.values).next() {
        Some(line) => Err(line.headings[line.headings.len() - 1]
            .error(format!("two {what} stand for `{}`", line.name()))
            .help(format!(
                "if another heading tells them apart, add its key to the list in `{what}`"
            ))
            .help("or leave one part out, by naming its heading under `skip`")),
        None => Ok(()),
    }
}
