//! A model written as expressions, which is the form in which it can be enumerated.

use super::tree::{Draw, Expr, Node, Site};
use crate::base::block::{ColumnId, Type};
use crate::base::bounds::Bounds;
use crate::base::source::Located;
use crate::random::{Decision, Tables};

/// The number of steps at which a loop is stopped if the scenario gives no `cap`.
pub const USUAL_CAP: u32 = 10_000;
/// The limit on any `cap`.
pub const MOST_STEPS: u32 = 1_000_000;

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
    /// The loop, which runs after the formulas.
    pub repeat: Option<Repeat>,
}

#[derive(Clone)]
pub struct Repeat {
    /// The starting value of each column that the loop holds, in the order of the columns.
    pub start: Vec<Formula>,
    /// How many of those are among the model's columns.
    pub shown: usize,
    /// The assignments of one step, in order. The first counts the step.
    pub step: Vec<Formula>,
    pub until: Formula,
    /// Whether `until` is also asked before the first step.
    pub may_skip: bool,
    pub cap: u32,
    /// Whether the scenario gave the cap. One that it did not give may be raised.
    pub is_cap_given: bool,
    /// The bounds of every column of the recipe, up to the cap.
    pub bounds: Vec<Bounds>,
}

impl Recipe {
    /// Adds a column's formula, and returns the expression that reads the column.
    pub fn add(&mut self, column: ColumnId, what: &str, expr: Located<Expr>) -> Expr {
        let reader = Expr { node: Node::Column(column), ty: expr.ty.clone(), bounds: expr.bounds };
        self.formulas.push(Formula { column, what: what.to_owned(), expr });
        reader
    }

    /// Adds a value that several formulas share, and that is none of the model's columns.
    pub fn hidden(&mut self, what: &str, expr: Located<Expr>) -> Expr {
        self.add(ColumnId(usize::MAX - self.formulas.len()), what, expr)
    }
}

impl Repeat {
    /// The column that counts the steps.
    pub fn counter(&self) -> ColumnId {
        self.start[0].column
    }

    /// For a sample that was stopped within `at`: each of the model's columns that a step assigns,
    /// with where it could be in the next `steps` steps.
    pub fn if_continued(&self, at: &[Bounds], steps: f64) -> Vec<(ColumnId, Bounds)> {
        let later = self.onward(at, &self.bounds, steps);
        let later = later.as_deref().unwrap_or(at);
        let is_assigned = |column: &ColumnId| self.step.iter().any(|step| step.column == *column);
        let shown = self.start[..self.shown].iter().map(|start| start.column);
        shown.filter(is_assigned).map(|column| (column, later[column.0])).collect()
    }

    /// Adds to `wanted` every column that the loop needs to work out the wanted ones, and to tell
    /// when it ends.
    pub fn complete(&self, wanted: &mut [bool]) {
        self.until.expr.mark_columns(wanted);
        loop {
            let before = wanted.to_vec();
            let needed =
                self.start.iter().chain(&self.step).filter(|formula| before[formula.column.0]);
            for formula in needed {
                formula.expr.mark_columns(wanted);
            }
            if before == wanted {
                return;
            }
        }
    }
}

impl Expr {
    /// A pick from the table at `index`.
    pub fn from_tables(index: Self, tables: &Tables) -> Self {
        let site = Site { decision: Decision::named("tables"), daily: false };
        Self::new(
            Node::Draw(site, Draw::Tables(tables.each().cloned().collect()), vec![index]),
            Type::Whole,
        )
    }
}
