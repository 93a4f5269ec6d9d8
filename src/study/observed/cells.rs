//! The cells that values are counted in.

use std::ops::Range;

use indexmap::IndexSet;

use crate::block::{ColumnId, Columns, Type, insert_member, words_for};
use crate::bounds::Bounds;
use crate::expr::{Binary, Expr, Node};
use crate::number::{plain, round_step, without_noise};

/// Values are known by name, since two requests may number theirs differently.
pub enum Cells {
    /// One for each value, or for each member of a set.
    Names(IndexSet<String>),
    Bins(Bins),
    Tails(Tails),
    /// One for each number that an exact model lists, in order. Any other joins the one below it.
    Values(Vec<f64>),
    /// A set by the last of these members that it has, counting from 1.
    LastOf(IndexSet<String>),
    /// A set by how many of these members it has.
    CountOf(IndexSet<String>),
}

/// The first and the last take everything beyond them.
#[derive(Clone, Copy)]
pub struct Bins {
    start: f64,
    width: f64,
    pub count: usize,
    is_whole: bool,
    possible: Bounds,
    rounding: f64,
    /// Where the first bin starts before its values are rounded.
    origin: f64,
}

/// Ever wider stretches beyond some bins, so that a rare prize is not lost among the usual values.
pub struct Tails {
    bins: Bins,
    /// Between the cells, in widths of a bin from the start of the first.
    edges: Vec<f64>,
}

/// What is known of a column of numbers before its bins are chosen.
#[derive(Clone, Copy)]
pub struct Scale {
    /// It holds nearly all of the values.
    pub usual: Bounds,
    pub possible: Bounds,
    pub is_whole: bool,
    /// The step that the observations are rounded to, or zero.
    pub rounding: f64,
}

impl Bins {
    /// There are up to about `most` of them.
    pub fn new(Scale { usual, possible, is_whole, rounding }: Scale, most: f64) -> Self {
        let usual = if is_whole && possible.width() < most { possible } else { usual };
        let size = usual.high.abs().max(usual.low.abs());
        let finest = if is_whole { 1.0 } else { 1e-6 * size.max(1e-6) };
        let width = round_step((usual.high / most - usual.low / most).max(finest).max(rounding));
        let start = without_noise((usual.low / width + 1e-9).floor() * width);
        let count = ((usual.high / width - start / width + 1e-9).min(most + 1.0)) as usize + 1;
        // A value on an edge must not be at the mercy of a float's last digit.
        let origin = start - rounding / 2.0 - 1e-7 * width;
        Self { start, width, count, is_whole, possible, rounding, origin }
    }

    pub fn noticeable_rounding(&self) -> Option<f64> {
        (self.rounding >= self.width / 100.0).then_some(self.rounding)
    }

    pub fn of(&self, value: f64) -> usize {
        (((value - self.origin) / self.width) as usize).min(self.count - 1)
    }

    /// `None` if no value can lie beyond the bins.
    pub fn tails(self) -> Option<Tails> {
        const MOST_EACH_WAY: i32 = 10;
        let distances = (0..MOST_EACH_WAY).map(|step| 4_f64.powi(step) - 1.0);
        let below = distances.clone().rev().map(|distance| -distance);
        let above = distances.map(|distance| self.count as f64 + distance);
        let is_passable = |&edge: &f64| {
            let value = self.origin + edge * self.width;
            self.possible.low < value && value < self.possible.high
        };
        let edges: Vec<f64> = below.chain(above).filter(is_passable).collect();
        (!edges.is_empty()).then_some(Tails { bins: self, edges })
    }

    fn name(&self, cells: Range<usize>) -> String {
        let edges = [cells.start as f64, cells.end as f64];
        self.name_between(edges, [cells.start == 0, cells.end == self.count])
    }

    /// `edges` are in widths. An end that `is_open` takes everything beyond it.
    fn name_between(&self, edges: [f64; 2], is_open: [bool; 2]) -> String {
        let Self { start, width, is_whole, possible, .. } = self;
        let [from, to] = edges.map(|edge| without_noise(start + edge * width));
        let last = to - f64::from(*is_whole);
        match (is_open[0] && possible.low < from, is_open[1] && possible.high > last) {
            _ if possible.width() == 0.0 => plain(possible.low),
            (true, true) => "any".to_owned(),
            (true, false) if *is_whole => format!("{} or less", plain(last)),
            (true, false) => format!("below {}", plain(to)),
            (false, true) => format!("{} or more", plain(from)),
            _ if from == last => plain(from),
            _ => format!("{} to {}", plain(from), plain(last)),
        }
    }
}

impl Tails {
    /// The least value of each cell but the first.
    fn thresholds(&self) -> impl Iterator<Item = f64> {
        self.edges.iter().map(|edge| self.bins.origin + edge * self.bins.width)
    }

    fn name(&self, cell: usize) -> String {
        let (from, to) = (self.edges[..cell].last(), self.edges.get(cell));
        let edges = [
            from.copied().unwrap_or(self.edges[0] - 1.0),
            to.copied().unwrap_or_else(|| self.edges[cell - 1] + 1.0),
        ];
        self.bins.name_between(edges, [from.is_none(), to.is_none()])
    }
}

impl Cells {
    /// Those of a type's values or members, by number.
    pub fn names_of(ty: &Type) -> Vec<String> {
        match ty {
            Type::Category(names) | Type::Set(names) => names.shown().to_vec(),
            Type::Flag => vec!["false".to_owned(), "true".to_owned()],
            Type::Whole | Type::Real => Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Names(names) => names.len(),
            Self::Bins(bins) => bins.count,
            Self::Tails(tails) => tails.edges.len() + 1,
            Self::Values(values) => values.len(),
            Self::LastOf(members) | Self::CountOf(members) => members.len() + 1,
        }
    }

    pub fn name(&self, cells: Range<usize>) -> String {
        match self {
            Self::Names(names) => names[cells.start].clone(),
            Self::Bins(bins) => bins.name(cells),
            Self::Tails(tails) => tails.name(cells.start),
            Self::Values(values) => plain(values[cells.start]),
            Self::LastOf(_) | Self::CountOf(_) => cells.start.to_string(),
        }
    }

    /// Where each of a type's names stands among those of these cells.
    pub fn positions(&self, ty: &Type) -> Positions {
        Positions(match self {
            Self::Bins(_) | Self::Tails(_) | Self::Values(_) => Vec::new(),
            Self::Names(names) | Self::LastOf(names) | Self::CountOf(names) => {
                Self::names_of(ty).iter().map(|name| names.get_index_of(name)).collect()
            }
        })
    }

    /// Visits each cell that a value, or a set of them, falls in.
    pub fn place(&self, positions: &Positions, values: &[f64], mut visit: impl FnMut(usize)) {
        let listed = values.iter().filter_map(|&value| positions.0[value as usize]);
        match self {
            Self::Names(_) => listed.for_each(visit),
            Self::Bins(bins) => values.iter().for_each(|&value| visit(bins.of(value))),
            Self::Tails(tails) => {
                for value in values {
                    visit(tails.thresholds().take_while(|least| least <= value).count());
                }
            }
            Self::Values(all) => {
                for value in values {
                    visit(all.partition_point(|own| own <= value).saturating_sub(1));
                }
            }
            Self::LastOf(_) => visit(listed.max().map_or(0, |last| last + 1)),
            Self::CountOf(_) => visit(listed.count()),
        }
    }

    /// The cell of each sample, as [`place`](Self::place) gives it. `None` if the values themselves are counted.
    pub fn of_column(&self, column: ColumnId, columns: &Columns) -> Option<Expr> {
        let all = Bounds::new(0, self.len() as f64 - 1.0);
        let of_terms = |terms| Expr {
            node: Node::Chain(Box::new(Expr::number(0.0)), terms),
            ty: Type::Whole,
            bounds: all,
        };
        let over_members = |operator: Binary, worth: fn(usize) -> f64| {
            let Positions(positions) = self.positions(&columns[column].ty);
            let term = |(member, position): (usize, &Option<usize>)| {
                let mut bits = vec![0; words_for(positions.len())];
                insert_member(&mut bits, member);
                let has =
                    Expr { node: Node::Has(column, bits), ty: Type::Whole, bounds: Bounds::UNIT };
                Some((operator, has.combined(Binary::Multiply, Expr::number(worth((*position)?)))))
            };
            of_terms(positions.iter().enumerate().filter_map(term).collect())
        };
        match self {
            Self::Names(_) | Self::Values(_) => None,
            Self::Bins(bins) => Some(
                Expr::column(column, columns)
                    .combined(Binary::Subtract, Expr::number(bins.origin))
                    .combined(Binary::FloorDivide, Expr::number(bins.width))
                    .clamped(all),
            ),
            Self::Tails(tails) => {
                let reaches = |least| {
                    Expr::column(column, columns).combined(Binary::AtLeast, Expr::number(least))
                };
                Some(of_terms(tails.thresholds().map(|own| (Binary::Add, reaches(own))).collect()))
            }
            Self::LastOf(_) => Some(over_members(Binary::Max, |position| position as f64 + 1.0)),
            Self::CountOf(_) => Some(over_members(Binary::Add, |_| 1.0)),
        }
    }
}

/// Looking a name up for every observation would be slow.
#[derive(Default)]
pub struct Positions(Vec<Option<usize>>);
