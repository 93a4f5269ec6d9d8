//! A checked expression: a typed graph, in which a value that is read twice is one node.
//!
//! Lists, records and functions leave no trace here. Checking lays them out as single values.

use std::fmt;
use std::sync::Arc;

use super::operator::{Binary, Unary};
use super::repeat::{Loop, Loops};
use crate::base::block::{Column, ColumnId, Columns, Support, Type};
use crate::base::bounds::Bounds;
use crate::base::curve::Curve;
use crate::base::rational::Tracked;
use crate::base::source::Place;
use crate::random::{Decision, Density, Discrete};

#[derive(Clone)]
pub struct Expr {
    shared: Arc<Shared>,
    pub ty: Type,
    pub bounds: Bounds,
}

/// A node with its parts, and what is known of all that lies under it.
struct Shared {
    node: Node,
    parts: Vec<Expr>,
    is_random: bool,
    varies_by_day: bool,
    may_fail: bool,
    loops: Loops,
    support: Option<Support>,
}

/// The identity of a node. Two draws are the same roll if they have the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(usize);

/// What an expression does with its parts.
#[derive(Clone, PartialEq)]
pub enum Node {
    Constant(Tracked),
    Column(ColumnId),
    Day,
    /// Whether a set column has any of the members whose bits are given.
    Has(ColumnId, Vec<u64>),
    /// How many members a set column has.
    Size(ColumnId),
    Unary(Unary),
    Binary(Binary),
    /// The first part is an index among the others, as in `if`, `pick` and `xs[i]`.
    Select,
    OneOf(Vec<f64>),
    /// Where a value stands in a list, or the length of the list if it is not there.
    Position(Vec<f64>),
    /// An operator across this many members of a group.
    Across(Binary, usize),
    Interpolate(Curve),
    /// Its parts are the distribution's parameters.
    Draw(Site, Draw),
    /// The size of a list that has room for this many entries. Any other size is no number.
    Length(usize),
    /// A variable of a loop, as it stands before a step.
    State(Loops),
    /// A value that a step of a loop assigns, and that must be a number.
    Assigned(Loops, Label),
    /// A whole loop, which only [`Final`](Self::Final) reads. Its parts are [`Loop::inputs`].
    Loop(Arc<Loop>),
    /// The last value of one of a loop's variables.
    Final(usize),
    /// The entry at this rank in a pool. Its part finds that by sorting.
    Ranked(Arc<Pool>, usize),
}

/// What an error calls a value, and where it is written.
#[derive(Clone, PartialEq)]
pub struct Label {
    pub what: String,
    pub place: Place,
}

/// Separate rolls of one expression. Their order means nothing, which an enumeration makes use of.
#[derive(PartialEq)]
pub struct Pool {
    pub entries: Vec<Expr>,
    /// How many of the entries, from the first, are there.
    pub size: Expr,
    pub is_descending: bool,
}

/// Where a draw gets its random words.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Site {
    pub decision: Decision,
    /// Whether each simulated day rolls it anew.
    pub daily: bool,
    /// The loops whose steps roll it anew.
    pub loops: Loops,
}

/// A distribution.
#[derive(Clone, Debug, PartialEq)]
pub enum Draw {
    Chance,
    Int,
    Uniform,
    Normal,
    Exponential,
    Binomial,
    Geometric,
    Poisson,
    /// The index of one of the arguments, which are weights.
    Weighted,
    /// Any of the above with constant arguments that was worth tabulating.
    Table(Discrete<f64>),
    /// One of several tables, which the argument picks.
    Tables(Vec<Discrete>),
    Density(Density),
}

impl Expr {
    /// A node whose bounds are known otherwise than from those of its parts.
    pub fn within(node: Node, parts: Vec<Self>, ty: Type, bounds: Bounds) -> Self {
        let support = matches!(ty, Type::Category(_)).then(|| node.support(&parts)).flatten();
        Self::supported(node, parts, ty, bounds, support)
    }

    fn supported(
        node: Node,
        parts: Vec<Self>,
        ty: Type,
        bounds: Bounds,
        support: Option<Support>,
    ) -> Self {
        let (is_random, varies_by_day, loops) = match &node {
            Node::Draw(site, _) => (true, site.daily, site.loops),
            Node::Day => (false, true, Loops::NONE),
            Node::State(loops) | Node::Assigned(loops, _) => (false, false, *loops),
            Node::Loop(own) => (own.is_random(), false, own.enclosing),
            _ => (false, false, Loops::NONE),
        };
        let any = |fact: fn(&Shared) -> bool| parts.iter().any(|part| fact(&part.shared));
        // A loop has checked all that it holds.
        let is_checked = matches!(node, Node::Assigned(..) | Node::State(_));
        let may_fail = !is_checked
            && (node.may_fail(&parts) || !bounds.width().is_finite() || any(|own| own.may_fail));
        let shared = Shared {
            is_random: is_random || any(|own| own.is_random),
            varies_by_day: varies_by_day || any(|own| own.varies_by_day),
            may_fail,
            loops: parts.iter().fold(loops, |all, part| all.and(part.loops())),
            support,
            node,
            parts,
        };
        Self { shared: Arc::new(shared), ty, bounds }
    }

    /// A node with its bounds worked out from those of its parts.
    pub fn new(node: Node, parts: Vec<Self>, ty: Type) -> Self {
        let bounds = node.bounds(&parts, &Vec::from_iter(parts.iter().map(|part| part.bounds)));
        Self::within(node, parts, ty, bounds)
    }

    pub fn constant(value: f64, ty: Type) -> Self {
        Self::of_tracked(Tracked::typed(value), ty)
    }

    /// A constant that may have been worked out from others.
    pub fn of_tracked(constant: Tracked, ty: Type) -> Self {
        let value = constant.value;
        let bounds =
            if ty == Type::Flag && value.is_nan() { Bounds::UNIT } else { Bounds::exactly(value) };
        Self::within(Node::Constant(constant), Vec::new(), ty, bounds)
    }

    pub fn number(value: f64) -> Self {
        Self::constant(value, Type::of_number(value))
    }

    pub fn flag(holds: bool) -> Self {
        Self::constant(holds.into(), Type::Flag)
    }

    pub fn column(id: ColumnId, columns: &Columns) -> Self {
        let Column { ty, bounds, support, .. } = &columns[id];
        Self::supported(Node::Column(id), Vec::new(), ty.clone(), *bounds, support.clone())
    }

    /// The same value, taken as one of another type.
    pub fn typed(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    pub fn node(&self) -> &Node {
        &self.shared.node
    }

    pub fn parts(&self) -> &[Self] {
        &self.shared.parts
    }

    pub fn id(&self) -> Id {
        Id(Arc::as_ptr(&self.shared).addr())
    }

    pub fn as_constant(&self) -> Option<f64> {
        self.as_tracked().map(|constant| constant.value)
    }

    pub fn as_tracked(&self) -> Option<Tracked> {
        match self.node() {
            Node::Constant(constant) => Some(*constant),
            _ => None,
        }
    }

    pub fn as_column(&self) -> Option<ColumnId> {
        match self.node() {
            Node::Column(column) => Some(*column),
            _ => None,
        }
    }

    pub fn as_loop(&self) -> Option<&Arc<Loop>> {
        match self.node() {
            Node::Loop(own) => Some(own),
            _ => None,
        }
    }

    pub(super) fn known_support(&self) -> Option<&Support> {
        self.shared.support.as_ref()
    }

    pub fn is_random(&self) -> bool {
        self.shared.is_random
    }

    pub fn varies_by_day(&self) -> bool {
        self.shared.varies_by_day
    }

    /// False if it is certain to be a finite number in every row.
    pub fn may_fail(&self) -> bool {
        self.shared.may_fail
    }

    /// The loops around it in which it must be worked out at every step.
    pub fn loops(&self) -> Loops {
        self.shared.loops
    }
}

impl Node {
    /// Whether it can make something that is no number out of parts that are.
    fn may_fail(&self, parts: &[Expr]) -> bool {
        let part = |index: usize| parts[index].bounds;
        match self {
            Self::Constant(constant) => constant.value.is_nan(),
            Self::Unary(Unary::Sqrt) => part(0).low < 0.0,
            Self::Unary(Unary::Ln) => part(0).low <= 0.0,
            Self::Binary(Binary::Divide | Binary::FloorDivide) => part(1).contains(0.0),
            Self::Binary(Binary::Mod | Binary::Pow | Binary::Combinations) => true,
            Self::Select => !part(0).is_within(Bounds::new(0, parts.len() as f64 - 2.0)),
            Self::Length(most) => !part(0).is_within(Bounds::new(0, *most as f64)),
            Self::Draw(_, Draw::Chance) => !part(0).is_within(Bounds::UNIT),
            Self::Draw(_, Draw::Int | Draw::Uniform) if part(0).high > part(1).low => true,
            Self::Draw(_, Draw::Weighted | Draw::Binomial | Draw::Geometric | Draw::Poisson) => {
                true
            }
            Self::Draw(_, Draw::Normal) if part(1).low < 0.0 => true,
            Self::Draw(_, Draw::Exponential) => part(0).low < 0.0,
            Self::Draw(..) => parts.iter().any(|argument| argument.as_constant().is_none()),
            _ => false,
        }
    }
}

/// A long sum is a deep graph, which would overflow the stack if each node dropped its own parts.
impl Drop for Shared {
    fn drop(&mut self) {
        let mut waiting = std::mem::take(&mut self.parts);
        while let Some(part) = waiting.pop() {
            if let Some(mut unshared) = Arc::into_inner(part.shared) {
                waiting.append(&mut unshared.parts);
            }
        }
    }
}

impl fmt::Debug for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a {} within {:?}", self.ty.name(), self.bounds)
    }
}
