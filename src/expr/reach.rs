//! The values that a loop's variables can reach, found by following it with intervals in place of values.
//!
//! The guaranteed intervals for their means rest on these bounds, and so does what is known of a
//! sample that was stopped. A list of bounds here has those of the variables, and then those of what
//! the loop has captured.

use super::operator::{Binary, Unary};
use super::repeat::Loop;
use super::stops::Stops;
use super::tree::{Expr, Node};
use crate::base::block::Type;
use crate::base::bounds::Bounds;

/// After this many steps, the rest are bounded all at once.
const MOST_FOLLOWED: usize = 10_000;
/// The nodes that are visited in following `[repeat]`, and a function, which may have many calls.
const WORK: [usize; 2] = [2_000_000, 20_000];

impl Loop {
    /// The bounds of the variables at any step up to the cap, and all bounds in a sample that the
    /// cap stops. There are none of those if the loop is sure to have ended by then.
    pub(super) fn reach(&self) -> (Vec<Bounds>, Option<Vec<Bounds>>) {
        let walk = Walk { of: self, stops: None };
        let mut now: Vec<Bounds> = self.inputs().skip(1).map(|input| input.bounds).collect();
        let mut ever = now.clone();
        let followed = self.cap.min(self.most_followed());
        let mut is_going = true;
        for done in 0..followed {
            is_going = (done == 0 && !self.may_skip) || walk.can_go_on(&mut now);
            if !is_going {
                break;
            }
            walk.take_step(&mut now);
            ever = union(&ever, &now);
        }
        if is_going && self.cap > followed {
            let later = walk.onward(&now, &ever, (self.cap - followed).into());
            is_going = later.is_some();
            now = later.unwrap_or(now);
            ever = union(&ever, &now);
            now[0] = now[0].within(Bounds::exactly(self.cap.into()));
        }
        ever.truncate(self.variables.len());
        (ever, (is_going && walk.can_go_on(&mut now)).then_some(now))
    }

    /// The bounds of the variables, where the loop's [`inputs`](Self::inputs) lie within `inputs`.
    pub(super) fn finals(&self, inputs: &[Bounds], stops: Option<&Stops>) -> Vec<Bounds> {
        let usual = self.usual();
        let are_inputs_usual =
            self.inputs().zip(inputs).all(|(own, now)| now.is_within(own.bounds));
        let is_usual = are_inputs_usual && stops.is_none_or(|stops| !stops.may_pass_bounds(self));
        if is_usual && self.inputs().zip(inputs).all(|(own, now)| *now == own.bounds) {
            return usual;
        }
        let walk = Walk { of: self, stops };
        let start = &inputs[1..];
        let mut from = start.to_vec();
        if !self.may_skip {
            walk.take_step(&mut from);
        }
        let steps = stops.map_or(0.0, |stops| stops.steps).max(self.cap.into());
        let mut ever = union(start, &from);
        if let Some(later) = walk.onward(&from, &usual, steps) {
            ever = union(&ever, &later);
        }
        let narrowed =
            |(ever, usual): (Bounds, Bounds)| if is_usual { ever.within(usual) } else { ever };
        ever.into_iter().zip(usual).map(narrowed).collect()
    }

    /// Where the variables of a sample that was stopped within `at` could be in the next `steps` steps.
    pub(super) fn if_continued(&self, at: &[Bounds], steps: f64) -> Vec<Bounds> {
        let usual = self.usual();
        let from = [at, &usual[at.len()..]].concat();
        let stops = Stops::unbounded_by_caps(steps);
        Walk { of: self, stops: Some(&stops) }.onward(&from, &usual, steps).unwrap_or(from)
    }

    /// The bounds that hold up to the cap.
    fn usual(&self) -> Vec<Bounds> {
        let states = self.variables.iter().map(|variable| &variable.state);
        states.chain(&self.captured).map(|leaf| leaf.bounds).collect()
    }

    /// About how many nodes are visited in bounding one step.
    fn size(&self) -> usize {
        self.step.nodes.len()
            + self.test.nodes.len()
            + 20 * self.inner().map(|inner| inner.size()).sum::<usize>()
    }

    fn most_followed(&self) -> u32 {
        (WORK[usize::from(self.function.is_some())] / self.size()).clamp(8, MOST_FOLLOWED) as u32
    }
}

/// A loop that is being followed, perhaps past where it was stopped.
struct Walk<'a> {
    of: &'a Loop,
    stops: Option<&'a Stops>,
}

impl Walk<'_> {
    /// The bounds over the next `steps` steps of a sample that lies within `from`, where `steps` may be
    /// infinite. `None` if it takes no further step. `likely` are bounds that may turn out to hold.
    fn onward(&self, from: &[Bounds], likely: &[Bounds], steps: f64) -> Option<Vec<Bounds>> {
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
            self.narrow_by_changes(from, &mut all, steps);
        }
        // A variable that is multiplied at each step gets finite bounds only if the steps are
        // followed one by one.
        let are_few = steps <= self.of.most_followed().into();
        if are_few && all.iter().any(|own| !own.width().is_finite()) {
            let each = std::iter::successors(Some(first), |now| after_step(now));
            let followed = each.take(steps as usize).reduce(|a, b| union(&a, &b))?;
            all = all.iter().zip(followed).map(|(all, followed)| all.within(followed)).collect();
        }
        Some(all)
    }

    /// Narrows `all` to what `steps` steps can add to each variable. A round can bound a variable
    /// from those that the round before has bounded.
    fn narrow_by_changes(&self, from: &[Bounds], all: &mut [Bounds], steps: f64) {
        const MOST_ROUNDS: usize = 8;
        for _ in 0..MOST_ROUNDS {
            let before = all.to_vec();
            let nodes = self.step_bounds(&union(from, all));
            for variable in 0..self.of.variables.len() {
                let change = Change::of(self.of, variable, &nodes);
                all[variable] = all[variable].within(change.after(from[variable], steps));
            }
            if all == before {
                break;
            }
        }
    }

    fn step_bounds(&self, now: &[Bounds]) -> Vec<Bounds> {
        self.of.step.bounds(|position, _| now.get(position).copied(), self.stops)
    }

    fn take_step(&self, now: &mut [Bounds]) {
        let nodes = self.step_bounds(now);
        for (own, variable) in now.iter_mut().zip(&self.of.variables) {
            *own = nodes[self.of.step.position(&variable.next)];
        }
    }

    /// Whether `until` can be false. Narrows the leaves to the values for which it is.
    fn can_go_on(&self, now: &mut [Bounds]) -> bool {
        let test = &self.of.test;
        let nodes = test.bounds(|position, _| now.get(position).copied(), self.stops);
        let mut conditions = vec![&self.of.until];
        let mut is_seen = vec![false; nodes.len()];
        while let Some(condition) = conditions.pop() {
            let position = test.position(condition);
            if !nodes[position].contains(0.0) {
                return false;
            } else if position < now.len() || std::mem::replace(&mut is_seen[position], true) {
                continue;
            }
            match (condition.node(), condition.parts()) {
                (Node::Assigned(..) | Node::Binary(Binary::Or), parts) => conditions.extend(parts),
                (Node::Binary(operator), [left, right]) => {
                    let sides = [left, right].map(|side| (side, nodes[test.position(side)]));
                    let (leaf, allowed) = where_false(*operator, sides);
                    let leaf = test.has(leaf).then(|| test.position(leaf));
                    if let Some(own) = leaf.and_then(|position| now.get_mut(position)) {
                        *own = Bounds::new(own.low.max(allowed.low), own.high.min(allowed.high));
                        if own.low > own.high {
                            return false;
                        }
                    }
                }
                _ => {}
            }
        }
        true
    }
}

/// The value on the left of a comparison, with its bounds where the comparison is false.
fn where_false(operator: Binary, sides: [(&Expr, Bounds); 2]) -> (&Expr, Bounds) {
    use Binary::*;
    let [(left, mut allowed), (right, limit)] = sides;
    let gap = f64::from(left.ty == Type::Whole && right.ty == Type::Whole);
    match operator {
        AtLeast => allowed.high = limit.high - gap,
        Greater => allowed.high = limit.high,
        AtMost => allowed.low = limit.low + gap,
        Less => allowed.low = limit.low,
        Equal if limit.only_value() == Some(allowed.high) => allowed.high -= gap,
        Equal if limit.only_value() == Some(allowed.low) => allowed.low += gap,
        _ => {}
    }
    match (left.node(), left.parts()) {
        (Node::Unary(Unary::Abs), [x]) => (x, Bounds::new(-allowed.high, allowed.high)),
        _ => (left, allowed),
    }
}

fn union(a: &[Bounds], b: &[Bounds]) -> Vec<Bounds> {
    a.iter().zip(b).map(|(a, b)| a.union(*b)).collect()
}

/// What one step can do to a variable: add to it, or set it anew.
#[derive(Clone, Copy, Default)]
struct Change {
    added: Option<Bounds>,
    set: Option<Bounds>,
}

impl Change {
    /// `nodes` are the bounds of the step's nodes.
    fn of(own: &Loop, variable: usize, nodes: &[Bounds]) -> Self {
        use Binary::*;
        let changes = own.step.fold(|position, expr, parts: &[Self]| {
            let part = |index: usize| nodes[own.step.parts[position][index]];
            let set = Self { added: None, set: Some(nodes[position]) };
            match (expr.node(), parts) {
                _ if position == variable => Self { added: Some(Bounds::exactly(0.0)), set: None },
                _ if parts.iter().all(|part| part.added.is_none()) => set,
                (Node::Assigned(..) | Node::Ranked(..), [only]) => *only,
                (Node::Select, [_, options @ ..]) | (Node::Binary(Min | Max), options) => {
                    options.iter().copied().fold(Self::default(), Self::or)
                }
                (Node::Binary(Add), [left, right]) if left.added.is_none() => {
                    right.with(Add, part(0))
                }
                (Node::Binary(operator @ (Add | Subtract)), [left, _]) => {
                    left.with(*operator, part(1))
                }
                _ => set,
            }
        });
        changes[own.step.position(&own.variables[variable].next)]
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
