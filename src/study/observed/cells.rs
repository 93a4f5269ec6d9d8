//! The cells that values are counted in.

use std::ops::Range;

use indexmap::IndexSet;

use super::stretches::Stretches;
use crate::base::block::{ColumnId, Columns, Type, insert_member, words_for};
use crate::base::bounds::Bounds;
use crate::base::number::{plain, round_step, without_noise};
use crate::expr::{Binary, Expr, Node};

/// Values are known by name, since two requests may number theirs differently.
pub enum Cells {
    /// A cell for each value, or for each member of a set.
    Names(IndexSet<String>),
    Bins(Bins),
    Stretches(Stretches),
    /// A cell for each number that an exact model lists, in order. Any other joins the one below it.
    Values(Vec<f64>),
    /// A set by the last of these members that it has, counting from 1.
    LastOf(IndexSet<String>),
    /// A set by how many of these members it has.
    CountOf(IndexSet<String>),
}

/// Cells of equal width. The first and the last take everything beyond them.
pub struct Bins {
    scale: Scale,
    start: f64,
    pub width: f64,
    pub count: usize,
    /// Where the first bin starts before its values are rounded.
    origin: f64,
}

/// What is known of a column of numbers before its bins are chosen.
#[derive(Clone, Copy)]
pub struct Scale {
    /// The range that holds nearly all of the values.
    pub usual: Bounds,
    pub possible: Bounds,
    pub is_whole: bool,
    /// The step that the observations are rounded to, or zero.
    pub rounding: f64,
}

impl Scale {
    /// The least round width of a cell among numbers of this size.
    pub fn finest_step(self, size: f64) -> f64 {
        let finest = if self.is_whole { 1.0 } else { 1e-6 * size.max(1e-6) };
        round_step(finest.max(self.rounding))
    }

    /// The least value that is written as the `edge` of a cell of this `width`.
    pub fn before_rounding(self, edge: f64, width: f64) -> f64 {
        // A value on an edge must not be at the mercy of a float's last digit.
        edge - self.rounding / 2.0 - 1e-7 * width
    }

    /// Names the values from one edge up to another. `None` takes everything on its side.
    pub fn name(self, from: Option<f64>, to: Option<f64>) -> String {
        match (from, to.map(|to| to - f64::from(self.is_whole))) {
            _ if self.possible.width() == 0.0 => plain(self.possible.low),
            (None, None) => "any".to_owned(),
            (None, Some(last)) if self.is_whole => format!("{} or less", plain(last)),
            (None, Some(to)) => format!("below {}", plain(to)),
            (Some(from), None) => format!("{} or more", plain(from)),
            (Some(from), Some(last)) if from == last => plain(from),
            (Some(from), Some(last)) => format!("{} to {}", plain(from), plain(last)),
        }
    }
}

impl Bins {
    /// Lays out up to about `most` bins.
    pub fn new(scale: Scale, most: f64) -> Self {
        let Scale { usual, possible, is_whole, .. } = scale;
        let usual = if is_whole && possible.width() < most { possible } else { usual };
        let finest = scale.finest_step(usual.high.abs().max(usual.low.abs()));
        let width = round_step((usual.high / most - usual.low / most).max(finest));
        let start = without_noise((usual.low / width + 1e-9).floor() * width);
        let count = ((usual.high / width - start / width + 1e-9).min(most + 1.0)) as usize + 1;
        Self { scale, start, width, count, origin: scale.before_rounding(start, width) }
    }

    pub fn noticeable_rounding(&self) -> Option<f64> {
        (self.scale.rounding >= self.width / 100.0).then_some(self.scale.rounding)
    }

    pub fn of(&self, value: f64) -> usize {
        (((value - self.origin) / self.width) as usize).min(self.count - 1)
    }

    /// The edges of ever wider cells that go on from the bins, either way.
    pub fn tail_edges(&self) -> impl Iterator<Item = f64> {
        const MOST_EACH_WAY: i32 = 10;
        let distances = (0..MOST_EACH_WAY).map(|step| 4_f64.powi(step) - 1.0);
        distances.flat_map(|own| [-own, self.count as f64 + own]).map(|bins| self.edge(bins))
    }

    fn edge(&self, bins: f64) -> f64 {
        without_noise(self.start + bins * self.width)
    }

    fn name(&self, cells: Range<usize>) -> String {
        let Scale { possible, is_whole, .. } = self.scale;
        let [from, to] = [cells.start, cells.end].map(|bins| self.edge(bins as f64));
        let takes_lower = cells.start == 0 && possible.low < from;
        let takes_higher = cells.end == self.count && possible.high > to - f64::from(is_whole);
        self.scale.name((!takes_lower).then_some(from), (!takes_higher).then_some(to))
    }
}

impl Cells {
    /// The names of a type's values or members, by number.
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
            Self::Stretches(stretches) => stretches.len(),
            Self::Values(values) => values.len(),
            Self::LastOf(members) | Self::CountOf(members) => members.len() + 1,
        }
    }

    pub fn name(&self, cells: Range<usize>) -> String {
        match self {
            Self::Names(names) => names[cells.start].clone(),
            Self::Bins(bins) => bins.name(cells),
            Self::Stretches(stretches) => stretches.name(cells.start),
            Self::Values(values) => plain(values[cells.start]),
            Self::LastOf(_) | Self::CountOf(_) => cells.start.to_string(),
        }
    }

    /// Where each of a type's names stands among those of these cells.
    pub fn positions(&self, ty: &Type) -> Positions {
        Positions(match self {
            Self::Bins(_) | Self::Stretches(_) | Self::Values(_) => Vec::new(),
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
            Self::Stretches(own) => values.iter().for_each(|&value| visit(own.of(value))),
            Self::Values(all) => {
                for value in values {
                    visit(all.partition_point(|own| own <= value).saturating_sub(1));
                }
            }
            Self::LastOf(_) => visit(listed.max().map_or(0, |last| last + 1)),
            Self::CountOf(_) => visit(listed.count()),
        }
    }

    /// The cell of each sample, as [`place`](Self::place) gives it. `None` if the values themselves
    /// are counted.
    pub fn of_column(&self, column: ColumnId, columns: &Columns) -> Option<Expr> {
        let all = Bounds::new(0, self.len() as f64 - 1.0);
        let of_terms = |terms: Vec<(Binary, Expr)>| {
            let add = |so_far: Expr, (operator, term)| so_far.combined(operator, term);
            let mut cell = terms.into_iter().fold(Expr::number(0.0), add);
            cell.bounds = all;
            cell
        };
        let over_members = |operator: Binary, worth: fn(usize) -> f64| {
            let Positions(positions) = self.positions(&columns[column].ty);
            let term = |(member, position): (usize, &Option<usize>)| {
                let mut bits = vec![0; words_for(positions.len())];
                insert_member(&mut bits, member);
                let has = Expr::new(Node::Has(column, bits), Vec::new(), Type::Whole);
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
            Self::Stretches(stretches) => {
                let reaches = |least| {
                    Expr::column(column, columns).combined(Binary::AtLeast, Expr::number(least))
                };
                Some(of_terms(
                    stretches.thresholds().map(|own| (Binary::Add, reaches(own))).collect(),
                ))
            }
            Self::LastOf(_) => Some(over_members(Binary::Max, |position| position as f64 + 1.0)),
            Self::CountOf(_) => Some(over_members(Binary::Add, |_| 1.0)),
        }
    }
}

/// The cell of each of a type's names, since looking a name up for every observation would be slow.
#[derive(Default)]
pub struct Positions(Vec<Option<usize>>);
