//! Giving a value a name, and the columns that hold it.

use std::sync::Arc;

use super::shape::Shape;
use super::value::{Term, Value};
use super::{Checker, Scope};
use crate::base::block::{Columns, Compound, Type, WrittenLoop};
use crate::base::error::Result;
use crate::base::names::as_label;
use crate::base::number::count;
use crate::base::source::Text;
use crate::expr::recipe::Formula;
use crate::expr::tree::Expr;

/// The limit on the columns that one list or record takes.
const MOST_COLUMNS: usize = 10_000;

/// A value that has been laid out, and has yet to get its columns.
struct Named {
    name: Text,
    term: Term,
    shape: Shape,
    values: Vec<Expr>,
}

/// The columns that a `[repeat]` leaves behind, of which the first is `steps`.
pub struct DeclaredLoop {
    pub formulas: Vec<Formula>,
    pub whole: Expr,
}

/// Adds one of a scenario's `[columns]`. A list or a record takes a column for each of its values.
pub fn declare(name: &Text, text: &Text, columns: &mut Columns) -> Result<Vec<Formula>> {
    // Within its own definition, the name still means the model's column.
    let mut checker = Checker::new(Scope::column(name, columns), text);
    let named = checker.line(text).and_then(|term| checker.named(name, term));
    columns.make_way_for(name);
    columns.require_free(name)?;
    named?.add_to(columns, "the column ")
}

pub fn declare_loop(written: &WrittenLoop, columns: &mut Columns) -> Result<DeclaredLoop> {
    let counter = written.until.with(super::STEPS.to_owned());
    let names = written.start.iter().chain(&written.step).map(|(name, _)| name);
    names.chain([&counter]).try_for_each(|name| columns.require_free(name))?;
    let mut checker = Checker::new(Scope::column("", columns), &written.until);
    let checked = checker.repeat(written, None, &[])?;
    let named = checked.finals.into_iter().map(|(name, term)| checker.named(&name, term));
    let mut formulas = Vec::new();
    for named in named.collect::<Result<Vec<_>>>()? {
        formulas.extend(named.add_to(columns, "")?);
    }
    Ok(DeclaredLoop { formulas, whole: checked.whole })
}

impl Checker<'_> {
    fn named(&mut self, name: &Text, term: Term) -> Result<Named> {
        if matches!(&term.value, Value::Single(expr) if matches!(expr.ty, Type::Set(_))) {
            return Err(term
                .error("a derived column cannot be a set")
                .help("`has(traits, 'tough')` asks about one member"));
        }
        let shape = Shape::of(&term)?;
        if shape.width() > MOST_COLUMNS {
            let most = count(MOST_COLUMNS as u64);
            return Err(term.error(format!("this holds more values than the limit of {most}")));
        }
        Ok(Named { name: name.clone(), values: self.laid_out(&term, &shape)?, term, shape })
    }
}

impl Named {
    /// `called` goes before a column's name in an error.
    fn add_to(self, columns: &mut Columns, called: &str) -> Result<Vec<Formula>> {
        let Self { name, term, shape, values } = self;
        let is_single = matches!(shape, Shape::Single(_));
        let is_of_group = values.iter().any(|value| value.is_of_group(columns));
        let mut formulas = Vec::new();
        let mut held = Vec::new();
        for (leaf, value) in shape.leaves(&name).into_iter().zip(values) {
            if leaf.is_in_list && value.as_constant().is_some_and(f64::is_finite) {
                held.push(value);
                continue;
            } else if !leaf.is_in_list && leaf.path != name.value {
                columns.make_way_for(&leaf.path);
                columns.require_free(&name.with(leaf.path.clone()))?;
            }
            let expr = term.source.with(value);
            if is_of_group {
                expr.require_of_group(columns)?;
            }
            let label =
                if is_single { as_label(&name) } else { as_label(&leaf.path.replace('.', ": ")) };
            let is_category = matches!(leaf.ty, Type::Category(_));
            let column = columns.add(&leaf.path, &label, leaf.ty, expr.bounds);
            columns[column].support = expr.support().filter(|_| is_category);
            columns[column].is_of_group = is_of_group;
            columns[column].is_in_list = leaf.is_in_list;
            if !columns.likely.is_empty() {
                columns.likely.push(expr.likely_bounds(columns));
            }
            held.push(Expr::column(column, columns));
            formulas.push(Formula { column, what: format!("{called}`{}`", leaf.path), expr });
        }
        if !is_single {
            let whole = shape.filled(&mut held.into_iter(), &term);
            add_compound(name.value, compound(&whole.value), columns);
        }
        Ok(formulas)
    }
}

/// Names a list or a record, and each list among a record's fields.
fn add_compound(name: String, whole: Compound, columns: &mut Columns) {
    if let Compound::Record { fields, .. } = &whole {
        let inner = fields
            .iter()
            .filter(|(_, own)| matches!(own, Compound::List { .. } | Compound::Record { .. }));
        inner
            .for_each(|(field, own)| add_compound(format!("{name}.{field}"), own.clone(), columns));
    }
    columns.compounds.insert(name, Arc::new(whole));
}

/// A value that is made of columns and constants.
fn compound(value: &Value) -> Compound {
    let single = |expr: &Expr| match expr.as_tracked() {
        Some(constant) => Compound::Constant(constant, expr.ty.clone()),
        None => Compound::Column(expr.as_column().expect("what is no constant has a column")),
    };
    match value {
        Value::Single(expr) => single(expr),
        Value::Name(_) => unreachable!("a name was laid out as a category"),
        Value::List(list) => Compound::List {
            entries: list.entries.iter().map(|entry| compound(&entry.value)).collect(),
            size: list.size().as_column(),
            is_pool: list.is_pool,
        },
        Value::Record(record) => Compound::Record {
            name: record.name.as_ref().map(|name| single(name).into()),
            fields: record.fields.iter().map(|(name, own)| (name.clone(), compound(own))).collect(),
        },
    }
}
