//! Why no sample meets a condition: the names in it that their columns never have.

use indexmap::IndexSet;

use crate::base::block::{ColumnId, Type, for_each_member};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::expr::{Binary, Expr, Graph, Node};
use crate::findings::{Absent, Unmet};
use crate::games::AUDITORS;
use crate::study::context::Context;
use crate::study::prepared::PreparedCase;

/// A column, and the position of a name among its own.
type Name = (ColumnId, usize);

/// `None` if no reason is known.
pub fn reasons(context: Context, case: &PreparedCase, condition: &Expr) -> Result<Option<Unmet>> {
    let model = context.definition;
    let Some(auditor) = AUDITORS.iter().find(|own| own.models[0].name == model.name) else {
        return Ok(None);
    };
    let (columns, derived) = (&case.program.columns, &case.program.derived);

    // The condition may read a name through the scenario's columns, each of which reads only earlier ones.
    let mut is_read = vec![false; columns.len()];
    let mut named = IndexSet::new();
    condition.mark_columns(&mut is_read);
    add_names(condition, &mut named);
    for formula in derived.iter().rev() {
        if is_read[formula.column.0] {
            formula.expr.mark_columns(&mut is_read);
            add_names(&formula.expr, &mut named);
        }
    }
    named.retain(|(column, _)| derived.iter().all(|formula| formula.column != *column));

    let setup = context.scenario.setup.under(&case.changes);
    let own_names: Vec<&str> = columns.unqualified_names().collect();
    let (mut absent, mut reasons) = (IndexSet::new(), Vec::new());
    for (id, index) in named {
        let (Type::Category(names) | Type::Set(names)) = &columns[id].ty else { continue };
        let mut inputs = model.inputs(&setup, context.loader)?;
        if let Some(why) = (auditor.why_never)(&mut inputs, own_names[id.0], names.identity(index))?
        {
            absent.insert((id, index));
            reasons.push(Absent {
                column: columns[id].name.clone(),
                name: names.shown()[index].clone(),
                why,
            });
        }
    }

    let mut bounds: Vec<Bounds> = columns.iter().map(|(_, column)| column.bounds).collect();
    for formula in derived {
        bounds[formula.column.0] = without(&formula.expr, &absent).bounds_given(&bounds);
    }
    let is_impossible = without(condition, &absent).bounds_given(&bounds).only_value() == Some(0.0);
    Ok((!reasons.is_empty()).then_some(Unmet { is_impossible, reasons }))
}

/// If an expression only asks whether a column has any of some names: those names, and its value
/// where the column has none of them.
fn as_test(expr: &Expr) -> Option<(Vec<Name>, bool)> {
    let category = |x: &Expr| x.as_column().filter(|_| matches!(x.ty, Type::Category(_)));
    match (expr.node(), expr.parts()) {
        (Node::Has(column, members), _) => {
            let mut names = Vec::new();
            for_each_member(members, |member| names.push((*column, member)));
            Some((names, false))
        }
        (Node::OneOf(values), [x]) => {
            let column = category(x)?;
            Some((values.iter().map(|&value| (column, value as usize)).collect(), false))
        }
        (Node::Binary(operator @ (Binary::Equal | Binary::NotEqual)), [x, name]) => {
            let name = (category(x)?, name.as_constant()? as usize);
            Some((vec![name], *operator == Binary::NotEqual))
        }
        _ => None,
    }
}

fn add_names(expr: &Expr, all: &mut IndexSet<Name>) {
    all.extend(Graph::of([expr]).nodes.iter().filter_map(as_test).flat_map(|(names, _)| names));
}

/// An expression with each test that only `absent` names could pass replaced by its result.
fn without(expr: &Expr, absent: &IndexSet<Name>) -> Expr {
    expr.replaced(|own| {
        let (names, otherwise) = as_test(own)?;
        names.iter().all(|name| absent.contains(name)).then(|| Expr::flag(otherwise))
    })
}
