//! The values that a loop's columns can reach, found by following it with intervals in place of values.
//!
//! The guaranteed intervals for the columns' means rest on these bounds, and so does what is known
//! of a sample that was stopped.

use super::operator::{Binary, Unary};
use super::recipe::Repeat;
use super::tree::{Expr, Node};
use crate::base::block::{ColumnId, Type};
use crate::base::bounds::Bounds;

/// After this many steps, the rest are bounded all at once.
const MOST_FOLLOWED: u32 = 10_000;

/// What a loop can reach. Each list has the bounds of every column of the recipe.
pub struct Reach {
    /// The bounds at any step up to the cap.
    pub ever: Vec<Bounds>,
    /// The bounds in a sample that the cap stops, or `None` if the loop is sure to have ended by then.
    pub at_cap: Option<Vec<Bounds>>,
}

impl Repeat {
    /// Follows the loop from its start. `now` has the bounds of the columns that come before the
    /// loop, and a place for each of the loop's own.
    pub fn reach(&self, mut now: Vec<Bounds>) -> Reach {
        for start in &self.start {
            now[start.column.0] = start.expr.bounds_given(&now);
        }
        let mut ever = now.clone();
        for done in 0..self.cap.min(MOST_FOLLOWED) {
            if (done > 0 || self.may_skip) && !self.can_go_on(&mut now) {
                return Reach { ever, at_cap: None };
            }
            self.take_step(&mut now);
            ever = union(&ever, &now);
        }
        if self.cap > MOST_FOLLOWED {
            let Some(later) = self.onward(&now, &ever, (self.cap - MOST_FOLLOWED).into()) else {
                return Reach { ever, at_cap: None };
            };
            ever = union(&ever, &later);
            now = later;
            let counter = &mut now[self.counter().0];
            *counter = counter.within(Bounds::exactly(self.cap.into()));
        }
        Reach { at_cap: self.can_go_on(&mut now).then_some(now), ever }
    }

    /// The bounds over the next `steps` steps of a sample that lies within `from`, where `steps` may be
    /// infinite. `None` if it takes no further step. `likely` are bounds that may turn out to hold.
    pub fn onward(&self, from: &[Bounds], likely: &[Bounds], steps: f64) -> Option<Vec<Bounds>> {
        let after_step = |before: &[Bounds]| {
            let mut after = before.to_vec();
            self.can_go_on(&mut after).then(|| {
                self.take_step(&mut after);
                after
            })
        };
        let first = after_step(from)?;
        let with_next = |all: &[Bounds]| match after_step(all) {
            Some(next) => union(&first, &next),
            None => first.clone(),
        };

        // Widening with thresholds, then narrowing (Cousot and Cousot, 1977).
        let mut all = first.clone();
        loop {
            let next = with_next(&all);
            if next.iter().zip(&all).all(|(next, all)| next.is_within(*all)) {
                break;
            }
            for ((all, next), likely) in all.iter_mut().zip(next).zip(likely) {
                if next.low < all.low {
                    all.low = if likely.low <= next.low { likely.low } else { f64::NEG_INFINITY };
                }
                if next.high > all.high {
                    all.high = if likely.high >= next.high { likely.high } else { f64::INFINITY };
                }
            }
        }
        all = with_next(&all);

        if steps.is_finite() {
            // Each round can bound a column from those that the round before has bounded.
            for _ in &self.step {
                let before = all.clone();
                for formula in &self.step {
                    let column = formula.column;
                    let change = Change::of(&formula.expr, column, &union(from, &all));
                    all[column.0] = all[column.0].within(change.after(from[column.0], steps));
                }
                if all == before {
                    break;
                }
            }
        }
        // A column that is multiplied at each step gets finite bounds only if the steps are
        // followed one by one.
        if steps <= MOST_FOLLOWED.into() && all.iter().any(|own| !own.width().is_finite()) {
            let each = std::iter::successors(Some(first), |now| after_step(now));
            let followed = each.take(steps as usize).reduce(|a, b| union(&a, &b))?;
            all = all.iter().zip(followed).map(|(all, followed)| all.within(followed)).collect();
        }
        Some(all)
    }

    fn take_step(&self, now: &mut [Bounds]) {
        for step in &self.step {
            now[step.column.0] = step.expr.bounds_given(now);
        }
    }

    /// Whether `until` can be false. Narrows the columns to the values for which it is.
    fn can_go_on(&self, now: &mut [Bounds]) -> bool {
        can_be_false(&self.until.expr, now)
    }
}

fn union(a: &[Bounds], b: &[Bounds]) -> Vec<Bounds> {
    a.iter().zip(b).map(|(a, b)| a.union(*b)).collect()
}

/// What one step can do to a column: add to it, or set it anew.
#[derive(Clone, Copy, Default)]
struct Change {
    added: Option<Bounds>,
    set: Option<Bounds>,
}

impl Change {
    /// The change that `expr` makes, where it is the expression that gives `column` its next value.
    fn of(expr: &Expr, column: ColumnId, columns: &[Bounds]) -> Self {
        let of = |part: &Expr| Self::of(part, column, columns);
        let set = Self { added: None, set: Some(expr.bounds_given(columns)) };
        match &expr.node {
            _ if !expr.reads(column) => set,
            Node::Column(_) => Self { added: Some(Bounds::exactly(0.0)), set: None },
            Node::Select(_, options) => options.iter().map(of).fold(Self::default(), Self::or),
            Node::Chain(first, rest) => {
                let term = |left: Self, (operator, right): &(Binary, Expr)| match operator {
                    Binary::Min | Binary::Max => Some(left.or(of(right))),
                    Binary::Add if left.added.is_none() => {
                        Some(of(right).with(*operator, left.set?))
                    }
                    Binary::Add | Binary::Subtract => {
                        Some(left.with(*operator, right.bounds_given(columns)))
                    }
                    _ => None,
                };
                rest.iter().try_fold(of(first), term).unwrap_or(set)
            }
            _ => set,
        }
    }

    fn or(self, other: Self) -> Self {
        let either = |a: Option<Bounds>, b| a.into_iter().chain(b).reduce(Bounds::union);
        Self { added: either(self.added, other.added), set: either(self.set, other.set) }
    }

    fn with(self, operator: Binary, term: Bounds) -> Self {
        let apply = |own: Bounds| operator.bounds(own, term);
        Self { added: self.added.map(apply), set: self.set.map(apply) }
    }

    fn after(self, from: Bounds, steps: f64) -> Bounds {
        let start = self.set.map_or(from, |set| set.union(from));
        let each = self.added.unwrap_or(Bounds::exactly(0.0)).union(Bounds::exactly(0.0));
        // A long sum of decimals can come out a hair past their product.
        let total = |each: f64| steps * each * if each.fract() == 0.0 { 1.0 } else { 1.0 + 1e-6 };
        Binary::Add.bounds(start, each.map(total))
    }
}

/// Whether `condition` can be false. Narrows the columns to the values for which it is.
fn can_be_false(condition: &Expr, columns: &mut [Bounds]) -> bool {
    use Binary::*;
    if !condition.bounds_given(columns).contains(0.0) {
        return false;
    }
    let Node::Chain(left, rest) = &condition.node else {
        return true;
    };
    let (operator, right) = match rest.as_slice() {
        [(Or, _), ..] => return condition.parts().iter().all(|part| can_be_false(part, columns)),
        [only] => only,
        _ => return true,
    };
    let limit = right.bounds_given(columns);
    let gap = f64::from(left.ty == Type::Whole && right.ty == Type::Whole);
    let mut allowed = left.bounds_given(columns);
    match operator {
        AtLeast => allowed.high = limit.high - gap,
        Greater => allowed.high = limit.high,
        AtMost => allowed.low = limit.low + gap,
        Less => allowed.low = limit.low,
        Equal if limit.only_value() == Some(allowed.high) => allowed.high -= gap,
        Equal if limit.only_value() == Some(allowed.low) => allowed.low += gap,
        _ => {}
    }
    let (column, allowed) = match &left.node {
        Node::Unary(Unary::Abs, x) => (x.as_column(), Bounds::new(-allowed.high, allowed.high)),
        _ => (left.as_column(), allowed),
    };
    column.is_none_or(|column| {
        let own = &mut columns[column.0];
        *own = Bounds::new(own.low.max(allowed.low), own.high.min(allowed.high));
        own.low <= own.high
    })
}
