//! A distribution to count, and how many cells it takes.

use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::source::Located;
use crate::expr::Expr;

/// The most cells in all of a scenario's tallies, and in one column's.
pub const MOST_CELLS: usize = 4_000_000;
pub const MOST_CELLS_EACH: usize = 65_536;
pub const MOST_GROUPS: usize = 4_096;
/// Up to this many possible values, a counter for each is laid out beforehand.
const MOST_LAID_OUT: f64 = 4_096.0;

/// A distribution to count.
#[derive(Clone, Debug)]
pub struct Query {
    pub of: Located<Expr>,
    pub filter: Option<Located<Expr>>,
    /// Takes at most [`MOST_GROUPS`] whole values.
    pub by: Option<Located<Expr>>,
    /// The most cells for numbers that are not laid out. Two will do for a mean and extremes.
    pub resolution: usize,
    /// The bounds of its value that the guarantee for a mean rests on.
    pub likely: Bounds,
    /// Whether an enumeration may give any distribution that has the right mean.
    pub is_only_for_mean: bool,
}

impl Query {
    pub fn new(of: Located<Expr>, filter: Option<Located<Expr>>, resolution: usize) -> Self {
        Self { likely: of.bounds, of, filter, by: None, resolution, is_only_for_mean: false }
    }

    /// The values that an expression is counted under, before any is seen.
    pub fn domain(expr: &Expr) -> Bounds {
        if expr.ty.is_number() { expr.bounds } else { expr.ty.domain() }
    }

    /// Whether both count the same, wherever they were written.
    pub fn is_same(&self, other: &Self) -> bool {
        self.of.value == other.of.value
            && self.filter.as_deref() == other.filter.as_deref()
            && self.by.as_deref() == other.by.as_deref()
            && self.cells() == other.cells()
            && self.is_only_for_mean == other.is_only_for_mean
    }

    pub fn groups(&self) -> usize {
        self.by.as_ref().map_or(1, |by| Self::domain(by).width() as usize + 1)
    }

    pub(super) fn is_laid_out(&self) -> bool {
        let domain = Self::domain(&self.of);
        let is_small = domain.width() < MOST_LAID_OUT && domain.is_within(Bounds::new(-1e9, 1e9));
        !self.of.ty.is_number() || (self.of.ty == Type::Whole && is_small)
    }

    /// The most cells that each group can come to have.
    pub fn cells(&self) -> usize {
        if self.is_laid_out() {
            Self::domain(&self.of).width() as usize + 1
        } else {
            (4 * MOST_CELLS_EACH / self.groups()).max(900).min(self.resolution)
        }
    }

    /// Its value, its condition and its group.
    pub(super) fn parts(&self) -> [Option<&Located<Expr>>; 3] {
        [Some(&self.of), self.filter.as_ref(), self.by.as_ref()]
    }

    pub(super) fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.parts().into_iter().flatten().map(|part| &part.value)
    }

    /// The same query with an equal expression in place of each of its parts.
    pub(super) fn mapped(&self, mut map: impl FnMut(&Expr) -> Expr) -> Self {
        let [of, filter, by] = self.parts().map(|part| part.map(|own| own.with(map(own))));
        Self { of: of.expect("every query has a value"), filter, by, ..*self }
    }

    pub(super) fn mark_columns(&self, wanted: &mut [bool]) {
        self.exprs().for_each(|part| part.mark_columns(wanted));
    }
}
