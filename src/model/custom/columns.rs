//! A scenario's `[columns]`, with the labels and orders that `[describe]` gives them.

use crate::base::block::{Assignments, Columns, Type};
use crate::base::error::{Error, Result};
use crate::base::names::{as_label, unknown};
use crate::base::source::Text;
use crate::expr::{Formula, declare};
use crate::scenario::description::{Described, Description, Holds};
use crate::scenario::{Setup, View};

const MOST_USUAL_CHARTS: usize = 8;

/// The columns of one file, and what it says of them.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub columns: &'a Assignments,
    pub description: &'a Description,
}

impl Written<'_> {
    /// Adds one of its columns.
    pub fn declare(self, name: &Text, text: &Text, columns: &mut Columns) -> Result<Vec<Formula>> {
        let mut formulas = declare(name, text, columns).map_err(|error| self.advised(error))?;
        for position in 0..formulas.len() {
            let (formula, later) = formulas[position..].split_first_mut().expect("it is in range");
            let is_read = later
                .iter()
                .any(|other| other.expr.any(|own| own.as_column() == Some(formula.column)));
            let described = self.description.of(&columns[formula.column].name);
            if let Some(described) = described.filter(|_| !is_read) {
                put_in_order(formula, described, columns)?;
            }
        }
        Ok(formulas)
    }

    fn advised(self, error: Error) -> Error {
        let is_later = |(other, _): &(Text, Text)| error.unknown_column() == Some(other.as_str());
        if self.columns.iter().any(is_later) {
            error.help("a column can use only those above it")
        } else {
            error
        }
    }

    /// Labels the columns, once all are declared. `lacking` are those that this case cannot have.
    pub fn label(self, columns: &mut Columns, lacking: &[&str]) -> Result<()> {
        for entry in &self.description.entries {
            let name = entry.name.as_str();
            let is_under = |head: &str, whole: &str| {
                whole.strip_prefix(head).is_some_and(|rest| rest.starts_with(['.', '[']))
            };
            if entry.is_hidden {
                columns.hide(|own| own == name || is_under(name, own));
            }
            let column = columns.iter().find(|(_, column)| column.name == name).map(|(id, _)| id);
            if let Some(id) = column {
                require_as_described(entry, &columns[id].ty)?;
                columns[id].label = entry.label_or(&columns[id].label);
                columns[id].meaning = entry.meaning.clone().or(columns[id].meaning.take());
            } else if columns.all_names().any(|own| is_under(name, own)) {
                columns.label_family(name, &entry.label_or(&as_label(name)));
            } else if !columns.constants.contains_key(name)
                && !columns.compounds.contains_key(name)
                && !lacking.iter().any(|own| *own == name || is_under(own, name))
            {
                let known: Vec<&str> = columns.all_names().collect();
                return Err(unknown(
                    "request key or column",
                    &entry.name,
                    known.iter().copied(),
                    &known,
                ));
            }
        }
        Ok(())
    }

    /// A chart of each of `formulas` that no other reads, since those are what a scenario is after.
    pub fn usual_charts(
        self,
        formulas: &[Formula],
        columns: &Columns,
        is_wanted: impl Fn(&Formula) -> bool,
    ) -> Vec<View> {
        let mut is_read = vec![false; columns.len()];
        formulas.iter().for_each(|own| own.expr.mark_columns(&mut is_read));
        let is_result = |own: &&Formula| {
            own.expr.as_constant().is_none()
                && !is_read[own.column.0]
                && !columns[own.column].is_in_list
                && !columns[own.column].is_hidden
        };
        let chart = |own: &Formula| {
            let name = &columns[own.column].name;
            let range = self.description.of(name).and_then(|entry| entry.range.clone());
            View { range, ..View::of(own.expr.with(name.clone())) }
        };
        let results = formulas.iter().filter(is_result).filter(|own| is_wanted(own));
        results.take(MOST_USUAL_CHARTS).map(chart).collect()
    }
}

fn put_in_order(formula: &mut Formula, described: &Described, columns: &mut Columns) -> Result<()> {
    let Some(holds) = &described.holds else { return Ok(()) };
    let (Holds::OneOf(order), Type::Category(names)) = (&holds.value, &formula.expr.ty) else {
        return Ok(());
    };
    if let Some(name) = names.shown().iter().find(|name| order.position(name).is_none()) {
        let column = &described.name.value;
        return Err(holds.error(format!("`{column}` can be '{name}', which this order lacks")));
    }
    let ty = Type::Category(order.clone());
    formula.expr.value = formula.expr.value.clone().converted(&ty);
    columns[formula.column].bounds = formula.expr.bounds;
    columns[formula.column].support = formula.expr.support();
    columns[formula.column].ty = ty;
    Ok(())
}

fn require_as_described(entry: &Described, ty: &Type) -> Result<()> {
    let Some(holds) = &entry.holds else { return Ok(()) };
    let name = &entry.name.value;
    match (&holds.value, ty) {
        (Holds::OneOf(order), Type::Category(names)) if !order.means_the_same(names) => Err(holds
            .error(format!("`{name}` cannot be put in order where it is worked out"))
            .help(format!("add a column such as shown = \"{name}\", and give that the order"))),
        (Holds::OneOf(_) | Holds::RowOf(_), Type::Category(_))
        | (Holds::Flag, Type::Flag)
        | (Holds::Whole, Type::Whole)
        | (Holds::Number, Type::Whole | Type::Real) => Ok(()),
        _ => Err(holds.error(format!("this does not fit `{name}`, which is a {}", ty.name()))),
    }
}

/// Adds the columns of the scenarios that are this one's model, and gives the model's charts.
pub fn of_models(
    setup: &Setup,
    columns: &mut Columns,
    charts: &mut Vec<View>,
) -> Result<Vec<Formula>> {
    let mut derived = Vec::new();
    for model in setup.models() {
        let written = Written { columns: &model.columns, description: &model.description };
        let first = derived.len();
        for (name, text) in &model.columns {
            derived.extend(written.declare(name, text, columns)?);
        }
        written.label(columns, &[])?;
        if model.charts.is_empty() {
            let of_below = |chart: &View| chart.clone().rewritten(|text| columns.qualify(text));
            *charts = charts.iter().map(of_below).collect();
            charts.extend(written.usual_charts(&derived[first..], columns, |_| true));
        } else {
            // One that is drawn along the file's own sweep or variants means nothing without them.
            let is_column = |by: &Text| crate::expr::Scope::reading(columns).compile(by).is_ok();
            let stands_alone =
                |own: &&View| !own.is_measure && own.by.as_ref().is_none_or(is_column);
            *charts = model.charts.iter().filter(stands_alone).cloned().collect();
            if charts.is_empty() {
                *charts = written.usual_charts(&derived[first..], columns, |_| true);
            }
        }
        columns.allow_shadowing();
    }
    Ok(derived)
}
