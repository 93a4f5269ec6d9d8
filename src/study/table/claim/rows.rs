//! Matching the names of a published table's rows.

use itertools::Itertools;

use super::heading::WrittenHeading;
use super::lines::{Line, Matcher, Side};
use super::shape::Shape;
use crate::base::error::Result;
use crate::study::table::key::Key;

impl Matcher<'_> {
    /// The rows, and whether a heading over their names says that the cells are in percent.
    pub fn rows(
        &mut self,
        down: &Side,
        shape: &Shape,
        name_columns: &[usize],
    ) -> (Vec<Line>, bool) {
        // "Quality (%)" is about the names below it, and "Skill / chance in %" about the cells.
        let mut are_names_in_percent = vec![false; name_columns.len()];
        let mut are_cells_in_percent = false;
        for (position, &column) in name_columns.iter().enumerate() {
            for heading in self.headings(&shape.headings[column]) {
                match down
                    .keys
                    .get(position)
                    .is_some_and(|(_, domain)| domain.is_named_by(&heading))
                {
                    true => are_names_in_percent[position] |= heading.has_percent_unit(),
                    false => {
                        are_cells_in_percent |= heading.has_percent_unit();
                        self.unused.push(heading.text);
                    }
                }
            }
        }
        let mut lines = Vec::new();
        let mut above: Vec<WrittenHeading> = Vec::new();
        for (index, row) in shape.body.iter().enumerate() {
            let mut headings =
                self.headings(&name_columns.iter().map(|&at| &row[at]).collect_vec());
            // Only wikitext can say that a heading spans rows. Elsewhere blanks stand below it.
            let outer = headings.len() - 1;
            for (own, above) in headings[..outer].iter_mut().zip(&above) {
                if own.text.is_empty() {
                    *own = above.clone();
                }
            }
            let line = self.row(down, &headings, &are_names_in_percent);
            let is_in_percent = headings.iter().any(WrittenHeading::has_percent_unit);
            let line = self.unless_left_out(line, &headings, down);
            lines.extend(line.map(|line| Line { index, is_in_percent, ..line }));
            above = headings;
        }
        (lines, are_cells_in_percent)
    }

    fn row(&self, down: &Side, headings: &[WrittenHeading], in_percent: &[bool]) -> Result<Line> {
        let mut line = Line::default();
        for (position, heading) in headings.iter().enumerate() {
            let key = down.keys.get(position);
            let value =
                key.map(|(_, domain)| domain.value_of(heading, self.marks, in_percent[position]));
            let may_be_measure = key.is_none_or(|(key, _)| matches!(key, Key::Values(_)));
            match (key.zip(value), self.measure(heading).filter(|_| may_be_measure)) {
                _ if heading.text.is_empty() => {
                    return Err(heading.text.error("this row has no name"));
                }
                (Some(((key, _), Ok(value))), _) => line.take(key, heading, value)?,
                (_, Some(measure)) => line.take_measure(heading, measure),
                (Some((_, Err(error))), None) => return Err(error),
                (None, None) => return Err(self.unmatched(heading, &[])),
            }
        }
        Ok(line)
    }
}
