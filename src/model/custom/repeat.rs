//! A custom model's `[repeat]`.

use crate::base::block::{Columns, WrittenLoop};
use crate::base::error::Result;
use crate::expr::{DeclaredLoop, Expr, Recipe, declare_loop};
use crate::model::Warnings;

/// Adds the columns that the loop leaves behind, and returns the loop.
pub fn add(
    written: &WrittenLoop,
    columns: &mut Columns,
    recipe: &mut Recipe,
    warnings: &mut Warnings,
) -> Result<Expr> {
    let DeclaredLoop { formulas, whole } = declare_loop(written, columns)?;
    if formulas[0].expr.bounds.high == 0.0 {
        warnings.add("`until` holds from the start, so the loop never takes a step.");
    }
    recipe.formulas.extend(formulas);
    Ok(whole)
}
