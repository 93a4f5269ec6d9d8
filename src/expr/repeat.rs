//! A loop, of `[repeat]` or of a function: variables that a step changes until a condition holds.

use std::sync::Arc;

use super::graph::Graph;
use super::tree::{Expr, Label, Node};
use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::source::Place;

/// The number of steps at which a loop is stopped if the scenario gives no `cap`.
pub const USUAL_CAP: u32 = 10_000;
/// The limit on any `cap`.
pub const MOST_STEPS: u32 = 1_000_000;
/// The limit on how deep loops may stand in each other.
pub const MOST_NESTING: usize = 4;

/// Some of the loops that stand around an expression, each known by its depth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Loops(u8);

impl Loops {
    pub const NONE: Self = Self(0);

    pub fn at(depth: usize) -> Self {
        Self(1 << depth)
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, depth: usize) -> bool {
        self.0 >> depth & 1 == 1
    }
}

pub struct Variable {
    /// The leaf through which the step and `until` read it. Its bounds hold at any step up to the cap.
    pub state: Expr,
    pub start: Expr,
    /// Its value after a step. All variables take theirs at once.
    pub next: Expr,
    /// What an error calls its starting value.
    pub label: Label,
}

impl Variable {
    pub fn is_assigned(&self) -> bool {
        self.next.id() != self.state.id()
    }
}

/// One assignment of a step, as `explain` tells it.
pub struct Line {
    pub name: String,
    pub is_list: bool,
    /// Each value, after the condition that it is there.
    pub values: Vec<[Expr; 2]>,
}

/// What checking finds a loop to be made of.
pub struct Rules {
    /// The function that it is the body of.
    pub function: Option<String>,
    /// How many loops stand around it.
    pub depth: usize,
    /// Those whose steps run it anew.
    pub enclosing: Loops,
    /// Where this is false it takes no step, as in the branch of an `if` that is not taken.
    pub guard: Expr,
    /// The first counts the steps.
    pub variables: Vec<Variable>,
    pub until: Expr,
    /// Where `until` is written.
    pub place: Place,
    /// Whether `until` is also asked before the first step.
    pub may_skip: bool,
    pub cap: u32,
    /// Whether the scenario gave the cap. One that it did not give may be raised.
    pub is_cap_given: bool,
    pub lines: Vec<Line>,
}

pub struct Loop {
    rules: Rules,
    /// What it reads that is the same at every step.
    pub captured: Vec<Expr>,
    /// The nodes of a step and those of `until`. Both start with the states, and then `captured`.
    pub(super) step: Graph,
    pub(super) test: Graph,
    /// The bounds of those leaves in a sample that the cap stops, unless it is sure to end by then.
    pub(super) at_cap: Option<Vec<Bounds>>,
}

impl std::ops::Deref for Loop {
    type Target = Rules;

    fn deref(&self) -> &Rules {
        &self.rules
    }
}

impl PartialEq for Loop {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Loop {
    /// The loop, with the bounds that each variable can reach up to the cap.
    pub(super) fn new(rules: Rules) -> (Self, Vec<Bounds>) {
        let is_captured = |expr: &Expr| !expr.loops().has(rules.depth);
        let next = || rules.variables.iter().map(|variable| &variable.next);
        let told = rules.lines.iter().flat_map(|line| line.values.iter().flatten());
        let mut captured =
            Graph::down_to(&[], next().chain([&rules.until]).chain(told), is_captured).nodes;
        captured.retain(|expr| is_captured(expr) && expr.as_constant().is_none());

        let states = rules.variables.iter().map(|variable| variable.state.clone());
        let leaves: Vec<Expr> = states.chain(captured.iter().cloned()).collect();
        let step = Graph::down_to(&leaves, next(), |_| false);
        let test = Graph::down_to(&leaves, [&rules.until], |_| false);
        let mut own = Self { rules, captured, step, test, at_cap: None };
        let (ever, at_cap) = own.reach();
        own.at_cap = at_cap;
        (own, ever)
    }

    /// All that it takes from outside: its guard, each variable's start, and what it has captured.
    pub fn inputs(&self) -> impl Iterator<Item = &Expr> {
        let starts = self.variables.iter().map(|variable| &variable.start);
        [&self.guard].into_iter().chain(starts).chain(&self.captured)
    }

    /// The loop as a node, and the last value of each variable.
    pub(super) fn into_finals(self) -> (Expr, Vec<Expr>) {
        let own = Arc::new(self);
        let (node, inputs) = (Node::Loop(Arc::clone(&own)), own.inputs().cloned().collect());
        let whole = Expr::within(node, inputs, Type::Real, Bounds::exactly(0.0));
        let last = |(index, Variable { state, .. }): (usize, &Variable)| {
            Expr::within(Node::Final(index), vec![whole.clone()], state.ty.clone(), state.bounds)
        };
        let finals = own.variables.iter().enumerate().map(last).collect();
        (whole, finals)
    }

    /// The nodes of its step and of `until`.
    pub(super) fn nodes(&self) -> impl Iterator<Item = &Expr> {
        let leaves = self.variables.len() + self.captured.len();
        self.step.nodes[leaves..].iter().chain(&self.test.nodes[leaves..])
    }

    /// The loops that stand directly in this one.
    pub fn inner(&self) -> impl Iterator<Item = &Arc<Self>> {
        self.nodes().filter_map(Expr::as_loop)
    }

    pub(super) fn is_random(&self) -> bool {
        self.nodes().any(Expr::is_random)
    }

    /// False if it is sure to end by its cap.
    pub fn has_reachable_cap(&self) -> bool {
        self.at_cap.is_some()
    }

    /// Whether its cap, or that of a loop in it, can stop a sample.
    pub fn can_be_stopped(&self) -> bool {
        self.has_reachable_cap() || self.inner().any(|inner| inner.can_be_stopped())
    }

    /// For each variable, whether it is needed to work out the `wanted` ones, or to tell when the
    /// loop ends.
    pub fn needed_for(&self, wanted: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut is_needed = vec![false; self.step.nodes.len()];
        let tested = self.test.parts.iter().flatten().copied();
        let tested = tested.filter(|&position| position < self.variables.len());
        let mut waiting: Vec<usize> = wanted.into_iter().chain(tested).collect();
        while let Some(position) = waiting.pop() {
            if !std::mem::replace(&mut is_needed[position], true) {
                waiting.extend(&self.step.parts[position]);
                waiting
                    .extend(self.variables.get(position).map(|own| self.step.position(&own.next)));
            }
        }
        is_needed.truncate(self.variables.len());
        is_needed
    }

    /// Whether a step only adds to a variable, by an amount that does not depend on it.
    pub fn only_adds_to(&self, variable: usize) -> bool {
        use super::operator::Binary::{Add, Subtract};
        #[derive(Clone, Copy, PartialEq)]
        enum Use {
            None,
            Carried,
            Other,
        }
        let uses = self.step.fold(|position, expr, parts: &[Use]| match (expr.node(), parts) {
            _ if position == variable => Use::Carried,
            _ if parts.iter().all(|part| *part == Use::None) => Use::None,
            (Node::Assigned(..), [Use::Carried])
            | (Node::Binary(Add | Subtract), [Use::Carried, Use::None])
            | (Node::Binary(Add), [Use::None, Use::Carried]) => Use::Carried,
            (Node::Select, [Use::None, options @ ..])
                if options.iter().all(|option| *option == Use::Carried) =>
            {
                Use::Carried
            }
            _ => Use::Other,
        });
        uses[self.step.position(&self.variables[variable].next)] == Use::Carried
    }
}
