//! Which queries share a joint tally, and which values are its digits.

use std::cmp::Reverse;

use crate::base::block::{ColumnId, Type};
use crate::base::bounds::Bounds;
use crate::expr::{Expr, Graph, Node, Twins};
use crate::sampler::Query;

/// The most cells that one query may need. Past that it is counted row by row.
const MOST_CELLS: usize = 65_536;
/// The most cells that a tally grows to for the sake of more queries. Most combinations are rare,
/// so the counters that are in use still fit a fast cache.
const MOST_SHARED_CELLS: usize = 16_384;
/// Reading a cell costs as much as counting a few dozen samples, so a short run gets small tallies.
const SAMPLES_A_CELL: u64 = 64;
/// Bounds the time that it takes to place a query.
const MOST_TALLIES_TRIED: usize = 32;

/// A value that is sure to be one of a few whole numbers.
#[derive(Clone)]
pub struct Digit {
    pub expr: Expr,
    pub first: i32,
    pub values: usize,
}

#[derive(Default)]
pub struct Layout {
    /// From the least significant.
    pub digits: Vec<Digit>,
    /// Each query's position in its job, and the same query of a block whose columns are the digits.
    pub queries: Vec<(usize, Query)>,
}

impl Layout {
    /// Lays out tallies for all the queries that can be read from one, in a run of so many samples.
    pub fn all(queries: &[Query], samples: u64) -> Vec<Self> {
        let mut twins = Twins::default();
        let with_digits = |(position, query): (usize, &Query)| {
            let query = query.mapped(|part| twins.merged(part));
            Some((position, digits_of(&query)?, query))
        };
        let mut waiting: Vec<_> = queries.iter().enumerate().filter_map(with_digits).collect();
        // The tallies of the widest queries hold the digits of many others.
        waiting.sort_by_key(|(_, digits, _)| Reverse(cells_of(digits)));

        let room = (samples / SAMPLES_A_CELL).min(MOST_SHARED_CELLS as u64) as usize;
        let mut all: Vec<Self> = Vec::new();
        for (position, digits, query) in waiting {
            let tried = all.iter().enumerate().rev().take(MOST_TALLIES_TRIED);
            let growths = tried.map(|(at, own)| (cells_of(own.lacking(&digits)), own.cells(), at));
            let best =
                growths.filter(|&(growth, cells, _)| growth == 1 || growth * cells <= room).min();
            let at = best.map_or(all.len(), |(.., at)| at);
            all.resize_with(all.len().max(at + 1), Self::default);
            all[at].take(position, &query, &digits);
        }
        all
    }

    pub fn cells(&self) -> usize {
        cells_of(&self.digits)
    }

    fn position(&self, expr: &Expr) -> Option<usize> {
        self.digits.iter().position(|digit| digit.expr.id() == expr.id())
    }

    fn lacking<'a>(&self, digits: &'a [Digit]) -> impl Iterator<Item = &'a Digit> {
        digits.iter().filter(|digit| self.position(&digit.expr).is_none())
    }

    fn take(&mut self, position: usize, query: &Query, digits: &[Digit]) {
        let lacking: Vec<Digit> = self.lacking(digits).cloned().collect();
        self.digits.extend(lacking);
        let as_column = |expr: &Expr| {
            let column = Node::Column(ColumnId(self.position(expr)?));
            Some(Expr::within(column, Vec::new(), expr.ty.clone(), expr.bounds))
        };
        let query = query.mapped(|part| part.replaced(as_column));
        self.queries.push((position, query));
    }
}

impl Digit {
    fn of(expr: &Expr) -> Option<Self> {
        let Bounds { low, high } = Query::domain(expr);
        let (first, last) = (low.floor(), high.ceil());
        let is_few = last - first < MOST_CELLS as f64 && first.abs() < 1e9;
        let is_whole = !matches!(expr.ty, Type::Real | Type::Set(_));
        (is_whole && is_few && !expr.may_fail()).then(|| Self {
            expr: expr.clone(),
            first: first as i32,
            values: (last - first) as usize + 1,
        })
    }
}

fn cells_of<'a>(digits: impl IntoIterator<Item = &'a Digit>) -> usize {
    digits.into_iter().fold(1, |cells, digit| cells.saturating_mul(digit.values))
}

/// The digits that settle a query, if there are few enough. The columns that it reads are the best,
/// since they cost nothing and other queries read them too. Failing that, it takes its largest parts
/// that have few values, such as the condition `exact_age > 30`.
fn digits_of(query: &Query) -> Option<Vec<Digit>> {
    let is_drawn = |expr: &Expr| expr.is_random() && Digit::of(expr).is_some();
    let is_computed = |expr: &Expr| expr.as_constant().is_none() && Digit::of(expr).is_some();
    cut(query, is_drawn).or_else(|| cut(query, is_computed))
}

/// The values that a query reads, going down no further than those for which `stops` holds.
fn cut(query: &Query, stops: impl Fn(&Expr) -> bool) -> Option<Vec<Digit>> {
    let is_leaf = |expr: &Expr| {
        let node = expr.node();
        node.column().is_some() || matches!(node, Node::Draw(..) | Node::Across(..)) || stops(expr)
    };
    let graph = Graph::down_to(&[], query.exprs(), is_leaf);
    let digits = graph.nodes.iter().filter(|expr| is_leaf(expr)).map(Digit::of);
    digits.collect::<Option<Vec<_>>>().filter(|digits| cells_of(digits) <= MOST_CELLS)
}
