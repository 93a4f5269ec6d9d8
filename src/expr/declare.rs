//! Giving an expression a name, and the columns that hold its value.

use super::check::Scope;
use super::recipe::Formula;
use crate::base::block::{Columns, Type};
use crate::base::error::Result;
use crate::base::names::as_label;
use crate::base::source::Text;

/// Adds one of a scenario's `[columns]`.
pub fn declare(name: &Text, text: &Text, columns: &mut Columns) -> Result<Vec<Formula>> {
    // Within its own definition, the name still means the model's column.
    let compiled = Scope::column(name, columns).compile(text);
    columns.make_way_for(name);
    columns.require_free(name)?;
    let expr = compiled?;
    if matches!(expr.ty, Type::Set(_)) {
        return Err(text
            .error("a derived column cannot be a set")
            .help("`has(traits, 'tough')` asks about one member"));
    }
    let is_of_group = expr.is_of_group(columns);
    let expr = text.with(expr);
    if is_of_group {
        expr.require_of_group(columns)?;
    }
    let column = columns.add(name, &as_label(name), expr.ty.clone(), expr.bounds);
    columns[column].is_of_group = is_of_group;
    if !columns.likely.is_empty() {
        columns.likely.push(expr.likely_bounds(columns));
    }
    Ok(vec![Formula { column, what: format!("the column `{}`", name.value), expr }])
}
