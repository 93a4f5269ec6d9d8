//! A model written as expressions, which is the form in which it can be enumerated.

use super::repeat::Loops;
use super::tree::{Draw, Expr, Node, Site};
use crate::base::block::{ColumnId, Type};
use crate::base::source::Located;
use crate::random::{Decision, Tables};

/// A column, and how it is worked out.
#[derive(Clone)]
pub struct Formula {
    pub column: ColumnId,
    /// What an error calls it.
    pub what: String,
    pub expr: Located<Expr>,
}

#[derive(Clone, Default)]
pub struct Recipe {
    /// The formulas in order. Each reads only those before it.
    pub formulas: Vec<Formula>,
}

impl Recipe {
    /// Adds a column's formula, and returns the expression that reads the column.
    pub fn add(&mut self, column: ColumnId, what: &str, expr: Located<Expr>) -> Expr {
        let reader = Expr::within(Node::Column(column), Vec::new(), expr.ty.clone(), expr.bounds);
        self.formulas.push(Formula { column, what: what.to_owned(), expr });
        reader
    }

    /// Adds a value that several formulas share, and that is none of the model's columns.
    pub fn hidden(&mut self, what: &str, expr: Located<Expr>) -> Expr {
        self.add(ColumnId(usize::MAX - self.formulas.len()), what, expr)
    }
}

impl Formula {
    /// The formulas that the `wanted` columns rest on, in order. Their columns are marked as wanted.
    pub fn needed<'f>(all: &'f [Self], wanted: &mut [bool]) -> Vec<&'f Self> {
        let mut needed = Vec::new();
        for formula in all.iter().rev() {
            if wanted[formula.column.0] {
                formula.expr.mark_columns(wanted);
                needed.push(formula);
            }
        }
        needed.reverse();
        needed
    }
}

impl Expr {
    /// A pick from the table at `index`.
    pub fn from_tables(index: Self, tables: &Tables) -> Self {
        let site = Site { decision: Decision::named("tables"), daily: false, loops: Loops::NONE };
        let draw = Draw::Tables(tables.each().cloned().collect());
        Self::new(Node::Draw(site, draw), vec![index], Type::Whole)
    }
}
