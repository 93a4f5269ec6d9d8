//! What is known of a sample that was stopped at a limit: where it could still have ended.

use super::Query;
use crate::base::block::{Column, ColumnId, Columns, Type};
use crate::base::bounds::Bounds;
use crate::expr::{Expr, Formula, Stops};
use crate::model::Model;

/// Where each column of a stopped sample could have ended. It is empty if no sample can be stopped.
#[derive(Default)]
pub struct Prospects {
    /// For each column, whether it would have gone on changing.
    moves: Vec<bool>,
    bounds: Vec<Bounds>,
    stops: Stops,
    /// The same for the values that only the random bits of a draw rule out.
    past_tails: Option<Box<Self>>,
    /// The [sure bounds](Expr::sure_bounds) of each column, in any sample.
    sure: Vec<Bounds>,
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
    /// For the samples of a model, and of the scenario's own columns, that a limit stops.
    pub fn new(columns: &Columns, model: &dyn Model, derived: &[Formula]) -> Self {
        let formulas = model.formulas().iter().chain(derived);
        let moving = model.if_continued();
        let has_others = columns.group.is_some() || !moving.is_empty();
        let stops = Stops::at_caps(formulas.clone().map(|own| &*own.expr), has_others);
        let past_tails = Some(
            Self::after(columns, &[], formulas.clone(), Stops::past_tails(f64::INFINITY)).into(),
        );
        // A number's bounds may end where a draw's bits do. A flag's are only narrowed by a model's rules.
        let declared =
            |own: &Column| if own.ty == Type::Flag { own.bounds } else { own.ty.domain() };
        let mut sure: Vec<Bounds> = columns.iter().map(|(_, column)| declared(column)).collect();
        for Formula { column, expr, .. } in formulas.clone() {
            sure[column.0] = expr.sure_bounds(&sure);
        }
        Self { past_tails, sure, ..Self::after(columns, &moving, formulas, stops) }
    }

    /// `moving` are the columns with no formula that would have gone on changing, with their later bounds.
    pub(super) fn after<'a>(
        columns: &Columns,
        moving: &[(ColumnId, Bounds)],
        formulas: impl IntoIterator<Item = &'a Formula>,
        stops: Stops,
    ) -> Self {
        if moving.is_empty() && stops.are_none() {
            return Self::default();
        }
        // One member or one loop stops a sample, and the rest of it may have ended in the usual way.
        let has_others = columns.group.is_some() || !stops.are_none();
        let mut prospects = Self {
            moves: vec![false; columns.len()],
            bounds: columns.iter().map(|(_, column)| column.bounds).collect(),
            stops,
            past_tails: None,
            sure: Vec::new(),
        };
        for &(column, later) in moving {
            prospects.moves[column.0] = true;
            prospects.bounds[column.0] =
                if has_others { later.union(columns[column].bounds) } else { later };
        }
        for Formula { column, expr, .. } in formulas {
            prospects.moves[column.0] = prospects.is_moved(expr);
            prospects.bounds[column.0] = prospects.bounds_of(expr);
        }
        prospects
    }

    pub fn is_moved(&self, expr: &Expr) -> bool {
        let moves = |own: &Expr| own.node().column().is_some_and(|column| self.moves[column.0]);
        !self.moves_nothing() && expr.any(|own| moves(own) || self.stops.is_cut_short(own))
    }

    fn moves_nothing(&self) -> bool {
        self.moves.is_empty() && self.stops.are_none()
    }

    /// The bounds of an expression in a sample that was stopped, had it gone on.
    pub fn bounds_of(&self, expr: &Expr) -> Bounds {
        match &expr.ty {
            _ if !self.is_moved(expr) => expr.bounds,
            Type::Whole | Type::Real => expr.bounds_beyond(&self.bounds, &self.stops),
            _ => expr.bounds_beyond(&self.bounds, &self.stops).within(Query::domain(expr)),
        }
    }

    /// The bounds of an expression in any sample, if none were ever stopped and no draw had an end.
    pub fn possible(&self, expr: &Expr) -> Bounds {
        let all = [self].into_iter().chain(self.past_tails.as_deref());
        all.fold(expr.bounds, |bounds, own| bounds.union(own.bounds_of(expr)))
    }

    /// The bounds outside which an expression's value is impossible.
    pub fn sure(&self, expr: &Expr) -> Bounds {
        if self.sure.is_empty() { expr.ty.domain() } else { expr.sure_bounds(&self.sure) }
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
