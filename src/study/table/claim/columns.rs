//! Matching the headings over a published table's columns.

use itertools::Itertools;
use serde_json::Value;

use super::heading::WrittenHeading;
use super::lines::{Line, Matcher, Side};
use super::shape::{Shape, is_blank};
use crate::base::error::Result;
use crate::base::source::Text;
use crate::expr::{Measure, Scale};
use crate::study::table::key::Key;

impl Matcher<'_> {
    /// The columns, and the headings over only some of them that were taken for mere titles.
    pub fn columns(
        &mut self,
        across: &Side,
        shape: &Shape,
        name_columns: &[usize],
    ) -> (Vec<Line>, Vec<String>) {
        let has_cells = |column: &usize| {
            !name_columns.contains(column)
                && (!shape.headings[*column].is_empty()
                    || shape.body.iter().any(|row| !is_blank(&row[*column])))
        };
        let all = (0..shape.headings.len()).filter(has_cells).collect_vec();
        let headings =
            all.iter().map(|&column| self.headings(&shape.headings[column])).collect_vec();
        let checked = headings.iter().filter(|over| !self.is_skipped(over)).count();
        let is_only = checked == 1 && across.keys.is_empty() && self.table.sides.measure.is_some();
        let mut lines = Vec::new();
        let mut unused = Vec::new();
        for (index, headings) in all.into_iter().zip(headings) {
            let headings = self.taken_apart(across, headings);
            let Some(own) = headings.last() else {
                let cell = shape.body.iter().map(|row| &row[index]).find(|cell| !is_blank(cell));
                let text = self.headings(&Vec::from_iter(cell)).remove(0).text;
                self.faults.push((
                    text.with(String::new()),
                    text.error("the column of this cell has no header"),
                ));
                continue;
            };
            let line = match self.column(across, &headings) {
                Err(_) if is_only => {
                    self.unused.push(own.text.clone());
                    Ok(Line { headings: vec![own.text.clone()], ..Line::default() })
                }
                line => line,
            };
            if let Some(line) = self.unless_left_out(line, &headings, across) {
                let is_in_percent = headings.iter().any(WrittenHeading::has_percent_unit);
                let is_unused =
                    |own: &WrittenHeading| line.headings.iter().all(|used| **used != *own.text);
                unused.extend(headings.into_iter().filter(is_unused));
                lines.push(Line { index, is_in_percent, ..line });
            }
        }
        self.unused.extend(unused.iter().map(|own| own.text.clone()));
        let titles = self.titles(unused, lines.len());
        (lines, titles)
    }

    /// One heading may give several keys their values, with commas between them.
    fn taken_apart(&self, across: &Side, headings: Vec<WrittenHeading>) -> Vec<WrittenHeading> {
        if self.is_skipped(&headings)
            || headings.is_empty()
            || self.column(across, &headings).is_ok()
        {
            return headings;
        }
        let parts = headings.iter().flat_map(|own| own.parts(self.table)).collect_vec();
        let uses_all = |line: Line| line.headings.len() == parts.len();
        if self.column(across, &parts).is_ok_and(uses_all) { parts } else { headings }
    }

    /// A heading that parts the columns and names a request key, as "Inspired" does, is no mere title.
    fn titles(&mut self, unused: Vec<WrittenHeading>, columns: usize) -> Vec<String> {
        let counts = unused.iter().counts_by(|own| own.text.value.clone());
        let partial =
            unused.iter().filter(|own| counts[&own.text.value] < columns && !own.is_only_unit());
        let mut titles = Vec::new();
        for heading in partial.unique_by(|own| &own.text.value) {
            let is_named = |key: &&String| self.table.sides.keys().all(|own| own.trim() != *key);
            match self.model.1.shown().iter().filter(is_named).find(|key| heading.is(key)) {
                Some(key) => {
                    let error = heading.text.error(format!("this heading seems to set `{key}`"));
                    let advice = format!("if it does, add \"{key}\" to the list in `columns`");
                    self.faults.push((heading.text.clone(), error.help(advice)));
                }
                None => titles.push(format!("\"{}\"", *heading.text)),
            }
        }
        titles
    }

    /// Each key that picks a case must have a value among the headings. The lowest of the other headings
    /// is a value of a model's column or a measure, and one above it may be the other of the two.
    fn column(&self, across: &Side, headings: &[WrittenHeading]) -> Result<Line> {
        let mut line = Line::default();
        let mut rest = headings.iter().enumerate().collect_vec();
        let mut lowest_used = None;
        let (of_values, of_cases): (Vec<_>, Vec<_>) =
            across.keys.iter().partition(|(key, _)| matches!(key, Key::Values(_)));
        for (key, domain) in &of_cases {
            let is_percent =
                rest.iter().any(|(_, own)| domain.is_named_by(own) && own.has_percent_unit());
            let value = |at: usize| Ok((at, domain.value_of(rest[at].1, self.marks, is_percent)?));
            let tried: Vec<Result<(usize, Value)>> = (0..rest.len()).rev().map(value).collect();
            let (at, value) = tried
                .into_iter()
                .reduce(|lower, upper| lower.or_else(|error| upper.or(Err(error))))
                .unwrap_or_else(|| {
                    let key = domain.label.to_lowercase();
                    Err(headings[0]
                        .text
                        .error(format!("no heading over this column gives its {key}")))
                })?;
            let (level, heading) = rest.remove(at);
            lowest_used = lowest_used.max(Some(level));
            line.take(key, heading, value)?;
        }
        for (level, heading) in rest.into_iter().rev() {
            let value = of_values.iter().find_map(|(key, domain)| {
                Some((key, domain.value_of(heading, self.marks, false).ok()?))
            });
            let value = value.filter(|_| line.subject.conditions.is_empty());
            match (self.measure(heading).filter(|_| line.subject.measure.is_none()), value) {
                (Some(measure), Some(_)) if !self.is_chance(measure) => {
                    let error =
                        heading.text.error("this is the name of a value, and also of a measure");
                    return Err(error.help("give the measure another name"));
                }
                (Some(measure), _) => line.take_measure(heading, measure),
                (None, Some((key, value))) => line.take(key, heading, value)?,
                (None, None) if heading.is_only_unit() || lowest_used > Some(level) => continue,
                // What stands lowest says most about the column, so it is never a mere title.
                (None, None) => return Err(self.unmatched(heading, &of_values)),
            }
            lowest_used = lowest_used.max(Some(level));
        }
        let lowest = headings.last().expect("a column has a heading");
        if line.subject.measure.is_none()
            && line.subject.conditions.is_empty()
            && !of_values.is_empty()
        {
            return Err(self.unmatched(lowest, &of_values));
        } else if line.headings.is_empty() {
            line.headings.push(lowest.text.clone());
        }
        Ok(line)
    }

    fn is_chance(&self, measure: &Text) -> bool {
        Measure::compile(measure, self.model.0)
            .is_ok_and(|own| own.quantity().scale() == Scale::Chance)
    }
}
