//! Tables with a row for each level and a column for each outcome.
//!
//! One that is made and one that is checked are planned alike: each heading picks a case, a condition or
//! a measure, and each cell is then one question in one case.

mod claim;
mod key;
mod layout;
mod made;

pub use claim::{PlannedTableClaim, WrittenFigure};
pub use key::implied_sweep;
pub use layout::Layout;
pub use made::PlannedTable;

use itertools::Itertools;

use super::cases::{Case, Cases};
use super::measure::CompiledMeasure;
use crate::base::error::{Error, Result};
use crate::base::names::is_identifier;
use crate::base::number::count;
use crate::base::source::{Place, Text};
use crate::scenario::{Scenario, Sides, Whole};

const MOST_CELLS: usize = 10_000;

fn require_room(rows: usize, columns: usize, place: &Place) -> Result<()> {
    if rows.saturating_mul(columns) <= MOST_CELLS {
        return Ok(());
    }
    let [rows, columns, most] = [rows, columns, MOST_CELLS].map(|number| count(number as u64));
    let message = format!("{rows} rows of {columns} cells are over the limit of {most} in a table");
    Err(Error::limit(message).at(place))
}

/// What a row's or a column's headings say about its cells, besides their case.
#[derive(Clone, Default)]
struct Subject {
    /// A condition for each heading that is a value of a column.
    conditions: Vec<Text>,
    measure: Option<Text>,
}

/// What one cell asks.
struct CellQuestion {
    measure: Text,
    given: Option<Text>,
}

impl CellQuestion {
    /// A cell holds the measure that is named for it, among the samples that have its headings' values.
    /// With none named, it holds the share that has them. `None` if it has neither.
    fn new(
        scenario: &Scenario,
        sides: &Sides,
        [row, column]: [&Subject; 2],
        whole: Whole,
    ) -> Option<Self> {
        let named = column.measure.as_ref().or(row.measure.as_ref()).or(sides.measure.as_ref());
        let both = [row.conditions.as_slice(), &column.conditions].concat();
        let (counted, given): (&[Text], &[Text]) = match whole {
            _ if named.is_some() => (&[], &both),
            Whole::Row if !column.conditions.is_empty() => (&column.conditions, &row.conditions),
            Whole::Column if !row.conditions.is_empty() => (&row.conditions, &column.conditions),
            _ => (&both, &[]),
        };
        let share = all_of(counted).map(|counted| counted.with(format!("P({})", *counted)));
        let filter = sides.filter.as_ref().map(|filter| match given {
            [] => filter.clone(),
            _ => filter.with(bracketed(filter)),
        });
        let given: Vec<Text> = filter.into_iter().chain(given.iter().cloned()).collect();
        let named = named.map(|text| scenario.measure(text).measure);
        Some(Self { measure: named.or(share)?, given: all_of(&given) })
    }

    fn compile(&self, case: Case, cases: &mut Cases) -> Result<CompiledMeasure> {
        let context = cases.context;
        cases.get_mut(case)?.compile_measure_among(&context, &self.measure, self.given.as_ref())
    }

    /// How a result names it.
    fn in_words(&self) -> Text {
        match &self.given {
            Some(given) => self.measure.with(format!("{} where {}", *self.measure, given.value)),
            None => self.measure.clone(),
        }
    }
}

fn all_of(conditions: &[Text]) -> Option<Text> {
    let joined = conditions.iter().map(|condition| &condition.value).join(" and ");
    Some(conditions.first()?.with(joined))
}

/// An expression that can stand beside any operator.
fn bracketed(expression: &str) -> String {
    let expression = expression.trim();
    if is_identifier(expression) { expression.to_owned() } else { format!("({expression})") }
}
