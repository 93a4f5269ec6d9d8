//! Which queries share a joint tally, and which values are its digits.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::base::block::{ColumnId, Type};
use crate::base::bounds::Bounds;
use crate::expr::{Expr, Graph, Node, Twins};
use crate::sampler::Query;

/// The most cells that one query may need. Past that it is counted row by row.
const MOST_CELLS: usize = 65_536;
/// The most cells that a tally grows to for the sake of more queries. Most combinations are rare,
/// so the counters that are in use still fit a fast cache.
const MOST_SHARED_CELLS: usize = 16_384;
/// The most cells in all of a thread's tallies, which keeps them to a few megabytes.
const MOST_CELLS_IN_ALL: usize = 1 << 19;
/// Reading a cell costs as much as counting about a hundred samples, so a short run gets small tallies.
const SAMPLES_A_CELL: u64 = 256;
/// So many cells are read in no time, however short the run is.
const FREE_CELLS: usize = 256;
/// Bounds the time that it takes to place a query.
const MOST_TALLIES_TRIED: usize = 32;

/// How many cells one job's tallies may have.
#[derive(Clone, Copy)]
pub struct Room {
    in_each: usize,
    in_all: usize,
}

impl Room {
    /// For one of several jobs that are sampled in step.
    pub fn of(samples: u64, jobs: usize) -> Self {
        let worth_reading = (samples / SAMPLES_A_CELL).min(MOST_CELLS as u64) as usize;
        Self { in_each: worth_reading.max(FREE_CELLS), in_all: MOST_CELLS_IN_ALL / jobs }
    }
}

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
    /// Lays out tallies for as many queries as there is room for.
    ///
    /// The columns that a query reads are the best digits, since they cost nothing and other queries
    /// read them too. But each tally costs a pass, so all of them together get the room of one. The
    /// remaining queries take their largest parts that have few values, such as the condition `a > b`.
    pub fn all(queries: &[Query], room: Room) -> Vec<Self> {
        let mut twins = Twins::default();
        let merged = |query: &Query| query.mapped(|part| twins.merged(part));
        let mut waiting: Vec<(usize, Query)> = queries.iter().map(merged).enumerate().collect();
        let mut tallies = Tallies::default();
        let room_of_one = Room { in_all: room.in_all.min(room.in_each), ..room };
        for (cut, room) in [(Cut::AtColumns, room_of_one), (Cut::AtLargestParts, room)] {
            let with_digits = |own: (usize, Query)| (cut.digits_of(&own.1), own);
            // The tallies of the widest queries hold the digits of many others.
            let widest_first = (waiting.into_iter().map(with_digits))
                .sorted_by_key(|(digits, _)| Reverse(digits.as_deref().map(cells_of)));
            waiting = Vec::new();
            for (digits, (position, query)) in widest_first {
                match digits.and_then(|digits| tallies.make_room(&digits, room)) {
                    Some(layout) => layout.take(position, &query),
                    None => waiting.push((position, query)),
                }
            }
        }
        tallies.layouts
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

    fn take(&mut self, position: usize, query: &Query) {
        let as_column = |expr: &Expr| {
            let column = Node::Column(ColumnId(self.position(expr)?));
            Some(Expr::within(column, Vec::new(), expr.ty.clone(), expr.bounds))
        };
        let query = query.mapped(|part| part.replaced(as_column));
        self.queries.push((position, query));
    }
}

/// The layouts so far, and how many cells they have.
#[derive(Default)]
struct Tallies {
    layouts: Vec<Layout>,
    cells: usize,
}

impl Tallies {
    /// Gives these digits to the tally that grows the least by them, or else to a new one.
    fn make_room(&mut self, digits: &[Digit], room: Room) -> Option<&mut Layout> {
        let spare = room.in_all.saturating_sub(self.cells);
        let shared = room.in_each.min(MOST_SHARED_CELLS);
        let tried = self.layouts.iter().enumerate().rev().take(MOST_TALLIES_TRIED);
        let fitting = tried.filter_map(|(at, layout)| {
            let (growth, cells) = (cells_of(layout.lacking(digits)), layout.cells());
            let grown = cells.saturating_mul(growth);
            let fits = growth == 1 || grown <= shared.min(cells + spare);
            fits.then_some((growth, grown - cells, at))
        });
        let (added, at) = match fitting.min() {
            Some((_, added, at)) => (added, at),
            None if cells_of(digits) <= room.in_each.min(spare) => {
                self.layouts.push(Layout::default());
                (cells_of(digits), self.layouts.len() - 1)
            }
            None => return None,
        };
        self.cells += added;
        let layout = &mut self.layouts[at];
        let lacking = layout.lacking(digits).cloned().collect_vec();
        layout.digits.extend(lacking);
        Some(layout)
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

/// Where a query is cut into digits and what is worked out from them.
#[derive(Clone, Copy)]
enum Cut {
    /// A part with a draw in it counts as a column.
    AtColumns,
    AtLargestParts,
}

impl Cut {
    /// The digits that settle a query, unless it rests on something with many values.
    fn digits_of(self, query: &Query) -> Option<Vec<Digit>> {
        let may_be_digit = |expr: &Expr| match self {
            Self::AtColumns => expr.is_random(),
            Self::AtLargestParts => expr.as_constant().is_none(),
        };
        let is_leaf = |expr: &Expr| {
            let node = expr.node();
            node.column().is_some()
                || matches!(node, Node::Draw(..) | Node::Across(..))
                || (may_be_digit(expr) && Digit::of(expr).is_some())
        };
        let graph = Graph::down_to(&[], query.exprs(), is_leaf);
        graph.nodes.iter().filter(|expr| is_leaf(expr)).map(Digit::of).collect()
    }
}
