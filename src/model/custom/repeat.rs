//! Checking a `[repeat]`, and declaring the columns that it leaves behind.

use crate::base::block::{ColumnId, Columns, Type, WrittenLoop};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::names::as_label;
use crate::base::source::Text;
use crate::expr::{Binary, Expr, Formula, Repeat, Scope};
use crate::model::Warnings;

pub const STEPS: &str = "steps";

/// `usual_cap` is for a loop that gives none. The loop comes with the bounds of a sample that its cap stops.
pub fn compile(
    written: &WrittenLoop,
    usual_cap: u32,
    columns: &mut Columns,
    warnings: &mut Warnings,
) -> Result<(Repeat, Option<Vec<Bounds>>)> {
    // A step may widen a type, as from whole numbers to any, and so change those of earlier steps.
    // Names that a later step brings are unknown to an earlier one, so those errors wait a round.
    let mut known: Vec<(String, Type, Bounds)> = Vec::new();
    let mut is_bounded = false;
    let mut at_cap = None;
    loop {
        let mut pass = Pass { columns: columns.clone(), known: &known, lack: None };
        let repeat = pass.compile(written, usual_cap);
        let Pass { columns: own, lack, .. } = pass;
        let held = || own.iter().skip(columns.len()).map(|(_, column)| column);
        let mut found: Vec<_> =
            held().map(|column| (column.name.clone(), column.ty.clone(), column.bounds)).collect();
        if found == known {
            let repeat = lack.map_or(repeat, Err)?;
            if is_bounded {
                held().take(repeat.shown).for_each(|column| {
                    _ = columns.add(&column.name, &column.label, column.ty.clone(), column.bounds)
                });
                if found[0].2.high == 0.0 {
                    warnings.add("`until` holds from the start, so the loop never takes a step.");
                }
                return Ok((repeat, at_cap));
            }
            let reach = repeat.reach(repeat.bounds.clone());
            at_cap = reach.at_cap;
            found
                .iter_mut()
                .zip(&reach.ever[columns.len()..])
                .for_each(|(column, bounds)| column.2 = *bounds);
            is_bounded = true;
        }
        known = found;
    }
}

struct Pass<'a> {
    columns: Columns,
    /// The loop's columns, as the last pass left them.
    known: &'a [(String, Type, Bounds)],
    lack: Option<crate::base::error::Error>,
}

impl Pass<'_> {
    fn compile(
        &mut self,
        WrittenLoop { start, step, until, cap }: &WrittenLoop,
        usual_cap: u32,
    ) -> Result<Repeat> {
        let counter = until.with(STEPS.to_owned());
        let mut first = vec![self.declare(&counter, Expr::number(0.0), until)?];
        for (name, text) in start {
            let expr = Scope::column(name, &self.columns).compile(text)?;
            first.push(self.declare(name, expr, text)?);
        }
        let steps = first[0].column;
        let started = first.len();
        let counted = Expr::column(steps, &self.columns).combined(Binary::Add, Expr::number(1.0));
        let mut each = vec![formula(steps, &counter, until.with(counted))];

        for (name, text) in step {
            let own = first[1..]
                .iter()
                .map(|formula| formula.column)
                .find(|&id| self.columns[id].name == **name);
            let expr = match Scope::step(name, &self.columns).compile(text) {
                Err(error) if error.is_unknown_name() => {
                    let is_unset = step
                        .iter()
                        .any(|(other, _)| error.unknown_column() == Some(other.as_str()));
                    self.lack.get_or_insert(if is_unset {
                        error.help("give it a value in `start`")
                    } else {
                        error
                    });
                    self.learn_names(own, text);
                    continue;
                }
                expr => expr?,
            };
            let column = match own {
                Some(column) => column,
                None => {
                    let unset = self.declare(name, Expr::constant(0.0, expr.ty.clone()), text)?;
                    first.push(unset);
                    first[first.len() - 1].column
                }
            };
            let was = &self.columns[column].ty;
            self.columns[column].ty = was.joined(&expr.ty).ok_or_else(|| {
                text.error(format!(
                    "`{}` starts as a {}, but this makes it a {}",
                    name.value,
                    was.name(),
                    expr.ty.name()
                ))
            })?;
            each.push(formula(column, name, text.with(expr.converted(&self.columns[column].ty))));
        }

        let test = Scope::step("", &self.columns).condition(until)?;
        let may_skip =
            !test.is_random() && first[started..].iter().all(|unset| !test.reads(unset.column));
        let until = Formula { column: steps, what: "`until`".to_owned(), expr: until.with(test) };
        // What only a step sets has no value if no step is taken.
        let shown = if may_skip { started } else { first.len() };
        Ok(Repeat {
            shown,
            start: first,
            step: each,
            until,
            may_skip,
            cap: cap.unwrap_or(usual_cap),
            is_cap_given: cap.is_some(),
            bounds: self.columns.iter().map(|(_, column)| column.bounds).collect(),
        })
    }

    /// A state such as `if(phase == 'fight', 'rest', 'fight')` tests for names that only it gives.
    fn learn_names(&mut self, column: Option<ColumnId>, text: &Text) {
        if let Some(column) = column {
            let names = Type::Category(std::sync::Arc::new(
                crate::expr::values_in(text).into_iter().collect(),
            ));
            let ty = &mut self.columns[column].ty;
            *ty = ty.joined(&names).unwrap_or(ty.clone());
        }
    }

    fn declare(&mut self, name: &Text, start: Expr, text: &Text) -> Result<Formula> {
        self.columns.require_free(name)?;
        let known = self.known.iter().find(|(other, ..)| *other == name.value);
        let ty = known.and_then(|(_, ty, _)| ty.joined(&start.ty)).unwrap_or(start.ty.clone());
        let bounds = known.map_or(Bounds::ANY, |(.., bounds)| *bounds);
        let column = self.columns.add(name, &as_label(name), ty.clone(), bounds);
        Ok(formula(column, name, text.with(start.converted(&ty))))
    }
}

fn formula(column: ColumnId, name: &Text, expr: crate::base::source::Located<Expr>) -> Formula {
    Formula { column, what: format!("`{}`", name.value), expr }
}
