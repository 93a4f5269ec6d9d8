//! What is known of a sample that was stopped at a limit: where it could still have ended.

use super::Query;
use crate::base::block::{ColumnId, Columns, Type};
use crate::base::bounds::Bounds;
use crate::expr::{Expr, Formula};

/// Where each column of a stopped sample could have ended. It is empty if no sample can be stopped.
#[derive(Default)]
pub struct Prospects {
    /// For each column, whether it would have gone on changing.
    moves: Vec<bool>,
    bounds: Vec<Bounds>,
}

/// What an expression would have come to in a sample that was stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    /// What it was then.
    Unchanged,
    /// This whole number, as `steps > 3` is sure to be true.
    Becomes(f64),
    Unknown,
}

/// What a query does with the samples that were stopped.
#[derive(Clone, Copy)]
pub struct Fates {
    pub of: Fate,
    pub filter: Fate,
    pub by: Fate,
}

impl Fates {
    /// Whether it is known if they meet the condition, and which group they are in.
    pub fn are_placed(self) -> bool {
        self.filter != Fate::Unknown && self.by != Fate::Unknown
    }

    /// Whether they count like any other sample.
    pub fn are_known(self) -> bool {
        self.are_placed() && self.of != Fate::Unknown
    }
}

impl Prospects {
    /// `moving` are the model's columns that would have gone on changing, with their later bounds.
    pub fn new(columns: &Columns, derived: &[Formula], moving: &[(ColumnId, Bounds)]) -> Self {
        if moving.is_empty() {
            return Self::default();
        }
        let mut prospects = Self {
            moves: vec![false; columns.len()],
            bounds: columns.iter().map(|(_, column)| column.bounds).collect(),
        };
        for &(column, later) in moving {
            // One member stops a group, and the others may have ended in the usual way.
            let others = if columns.group.is_some() { columns[column].bounds } else { later };
            prospects.moves[column.0] = true;
            prospects.bounds[column.0] = later.union(others);
        }
        for Formula { column, expr, .. } in derived {
            prospects.moves[column.0] = prospects.is_moved(expr);
            prospects.bounds[column.0] = prospects.bounds_of(expr);
        }
        prospects
    }

    pub fn is_moved(&self, expr: &Expr) -> bool {
        let mut is_moved = false;
        expr.for_each_column(&mut |column| is_moved |= self.moves.get(column.0) == Some(&true));
        is_moved
    }

    /// The bounds of an expression in a sample that was stopped, had it gone on.
    pub fn bounds_of(&self, expr: &Expr) -> Bounds {
        match &expr.ty {
            _ if !self.is_moved(expr) => expr.bounds,
            Type::Whole | Type::Real => expr.bounds_given(&self.bounds),
            _ => expr.bounds_given(&self.bounds).within(Query::domain(expr)),
        }
    }

    /// The bounds of an expression in any sample, if none were ever stopped.
    pub fn possible(&self, expr: &Expr) -> Bounds {
        expr.bounds.union(self.bounds_of(expr))
    }

    /// The bounds that the guarantee for an expression's mean rests on, given those that it keeps to
    /// up to the cap. Only an end that has no limit past the cap stays at the cap's.
    pub fn for_mean(&self, expr: &Expr, up_to_cap: Bounds) -> Bounds {
        if !self.is_moved(expr) {
            return up_to_cap;
        }
        let possible = self.possible(expr);
        let finite_or = |end: f64, capped: f64| if end.is_finite() { end } else { capped };
        let bounds = Bounds::new(
            finite_or(possible.low, up_to_cap.low),
            finite_or(possible.high, up_to_cap.high),
        );
        // A value that varies only past the cap has all of its mean there.
        if bounds.width() == 0.0 { possible } else { bounds }
    }

    pub fn fate(&self, expr: &Expr) -> Fate {
        match self.bounds_of(expr).only_value() {
            _ if !self.is_moved(expr) => Fate::Unchanged,
            Some(value) if expr.ty != Type::Real && Query::domain(expr).contains(value) => {
                Fate::Becomes(value)
            }
            _ => Fate::Unknown,
        }
    }

    /// Whether a sample that was stopped could meet a query's condition, and go on to another value.
    pub fn may_move(&self, query: &Query) -> bool {
        self.is_moved(&query.of) && self.fates(query).filter != Fate::Becomes(0.0)
    }

    pub fn fates(&self, query: &Query) -> Fates {
        let fate = |part: Option<&Expr>| part.map_or(Fate::Unchanged, |expr| self.fate(expr));
        Fates {
            of: self.fate(&query.of),
            filter: fate(query.filter.as_deref()),
            by: fate(query.by.as_deref()),
        }
    }
}
