//! The typed tree of a checked expression.

use super::operator::{Binary, Unary};
use crate::base::block::{ColumnId, Columns, Type};
use crate::base::bounds::Bounds;
use crate::base::curve::Curve;
use crate::base::rational::Tracked;
use crate::random::{Decision, Density, Discrete, MOST_DEVIATIONS};

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub node: Node,
    pub ty: Type,
    pub bounds: Bounds,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Constant(Tracked),
    Column(ColumnId),
    Day,
    Unary(Unary, Box<Expr>),
    Chain(Box<Expr>, Vec<(Binary, Expr)>),
    /// The option at an index: `if`, `pick`, `weighted`, and renumbering a category.
    Select(Box<Expr>, Vec<Expr>),
    OneOf(Box<Expr>, Vec<f64>),
    /// Where a value stands in a list, or the length of the list if it is not there.
    Position(Box<Expr>, Vec<f64>),
    /// An operator across this many members of a group.
    Across(Binary, Box<Expr>, usize),
    /// Whether a set column has any of the members whose bits are given.
    Has(ColumnId, Vec<u64>),
    Interpolate(Box<Expr>, Curve),
    Draw(Site, Draw, Vec<Expr>),
}

/// Where a draw gets its random words.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Site {
    pub decision: Decision,
    /// Whether each simulated day rolls it anew.
    pub daily: bool,
}

/// A distribution. Its parameters are the node's arguments.
#[derive(Clone, Debug, PartialEq)]
pub enum Draw {
    Chance,
    Int,
    Uniform,
    Normal,
    Binomial,
    /// The index of one of the arguments, which are weights.
    Weighted,
    /// Any of the above with constant arguments that was worth tabulating.
    Table(Discrete<f64>),
    /// One of several tables, which the argument picks.
    Tables(Vec<Discrete>),
    Density(Density),
}

impl Expr {
    pub fn constant(value: f64, ty: Type) -> Self {
        Self::of_tracked(Tracked::typed(value), ty)
    }

    /// A constant that may have been worked out from others.
    pub fn of_tracked(constant: Tracked, ty: Type) -> Self {
        let value = constant.value;
        let bounds =
            if ty == Type::Flag && value.is_nan() { Bounds::UNIT } else { Bounds::exactly(value) };
        Self { node: Node::Constant(constant), ty, bounds }
    }

    pub fn number(value: f64) -> Self {
        Self::constant(value, Type::of_number(value))
    }

    pub fn column(id: ColumnId, columns: &Columns) -> Self {
        Self { node: Node::Column(id), ty: columns[id].ty.clone(), bounds: columns[id].bounds }
    }

    /// A node with its bounds worked out from those of its parts.
    pub(super) fn new(node: Node, ty: Type) -> Self {
        let mut expr = Self { node, ty, bounds: Bounds::ANY };
        expr.bounds = expr.bounds_from(&|part| part.bounds);
        expr
    }

    pub fn as_constant(&self) -> Option<f64> {
        self.as_tracked().map(|constant| constant.value)
    }

    pub fn as_tracked(&self) -> Option<Tracked> {
        match self.node {
            Node::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    pub fn as_column(&self) -> Option<ColumnId> {
        match self.node {
            Node::Column(column) => Some(column),
            _ => None,
        }
    }

    pub fn parts(&self) -> Vec<&Self> {
        match &self.node {
            Node::Constant(_) | Node::Column(_) | Node::Day | Node::Has(..) => Vec::new(),
            Node::Unary(_, x)
            | Node::OneOf(x, _)
            | Node::Position(x, _)
            | Node::Across(_, x, _)
            | Node::Interpolate(x, _) => vec![x],
            Node::Chain(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|(_, x)| x)).collect()
            }
            Node::Select(index, options) => [&**index].into_iter().chain(options).collect(),
            Node::Draw(_, _, arguments) => arguments.iter().collect(),
        }
    }

    /// The same node with other parts, given in the order of [`parts`](Self::parts).
    pub fn with_parts(&self, parts: Vec<Self>) -> Self {
        let mut parts = parts.into_iter();
        let mut next = || Box::new(parts.next().expect("there is one for each"));
        let node = match &self.node {
            Node::Unary(operator, _) => Node::Unary(*operator, next()),
            Node::OneOf(_, values) => Node::OneOf(next(), values.clone()),
            Node::Position(_, values) => Node::Position(next(), values.clone()),
            Node::Across(operator, _, members) => Node::Across(*operator, next(), *members),
            Node::Interpolate(_, curve) => Node::Interpolate(next(), curve.clone()),
            Node::Chain(_, rest) => {
                Node::Chain(next(), rest.iter().map(|(operator, _)| (*operator, *next())).collect())
            }
            Node::Select(..) => Node::Select(next(), parts.collect()),
            Node::Draw(site, draw, _) => Node::Draw(*site, draw.clone(), parts.collect()),
            leaf => leaf.clone(),
        };
        Self { node, ty: self.ty.clone(), bounds: self.bounds }
    }

    pub(super) fn any(&self, test: &impl Fn(&Node) -> bool) -> bool {
        test(&self.node) || self.parts().iter().any(|part| part.any(test))
    }

    pub fn is_random(&self) -> bool {
        self.any(&|node| matches!(node, Node::Draw(..)))
    }

    /// For an expression that is repeated, whether it has a draw that is rolled only once.
    pub fn has_once(&self) -> bool {
        self.any(&|node| matches!(node, Node::Draw(Site { daily: false, .. }, ..)))
    }

    pub fn varies_by_day(&self) -> bool {
        self.any(&|node| matches!(node, Node::Day | Node::Draw(Site { daily: true, .. }, ..)))
    }

    /// False if it is certain to be a finite number in every row.
    pub fn may_fail(&self) -> bool {
        let can_divide = |operator: &Binary| {
            matches!(operator, Binary::Divide | Binary::FloorDivide | Binary::Mod | Binary::Pow)
        };
        let fails_itself = match &self.node {
            Node::Constant(constant) => constant.value.is_nan(),
            Node::Unary(Unary::Sqrt, x) => x.bounds.low < 0.0,
            Node::Unary(Unary::Ln, x) => x.bounds.low <= 0.0,
            Node::Chain(_, rest) => rest.iter().any(|(operator, _)| can_divide(operator)),
            Node::Select(index, options) => {
                !index.bounds.is_within(Bounds::new(0, options.len() as f64 - 1.0))
            }
            Node::Draw(_, _, arguments) => {
                arguments.iter().any(|argument| argument.as_constant().is_none())
            }
            _ => false,
        };
        fails_itself
            || !self.bounds.width().is_finite()
            || self.parts().iter().any(|part| part.may_fail())
    }

    pub fn for_each_column(&self, visit: &mut impl FnMut(ColumnId)) {
        if let Node::Column(column) | Node::Has(column, _) = self.node {
            visit(column);
        }
        for part in self.parts() {
            part.for_each_column(visit);
        }
    }

    /// Sets the flag of each column that this reads.
    pub fn mark_columns(&self, wanted: &mut [bool]) {
        self.for_each_column(&mut |column| wanted[column.0] = true);
    }

    pub fn reads(&self, column: ColumnId) -> bool {
        self.any(&|node| *node == Node::Column(column))
    }

    /// The bounds when the columns lie within other bounds than those that they declare.
    pub fn bounds_given(&self, columns: &[Bounds]) -> Bounds {
        match self.node {
            Node::Column(column) => columns[column.0],
            _ => self.bounds_from(&|part| part.bounds_given(columns)),
        }
    }

    /// The bounds that follow from the columns' [`likely`](Columns::likely) ones.
    pub fn likely_bounds(&self, columns: &Columns) -> Bounds {
        if columns.likely.is_empty() { self.bounds } else { self.bounds_given(&columns.likely) }
    }

    /// The bounds on one simulated day, which may be far narrower than those over all days.
    pub fn bounds_on(&self, day: u32) -> Bounds {
        match self.node {
            Node::Day => Bounds::exactly(day.into()),
            _ => self.bounds_from(&|part| part.bounds_on(day)),
        }
    }

    fn bounds_from(&self, of: &dyn Fn(&Self) -> Bounds) -> Bounds {
        match &self.node {
            Node::Constant(_) | Node::Column(_) | Node::Day => self.bounds,
            Node::Has(..) => Bounds::UNIT,
            Node::OneOf(x, values) => match of(x) {
                x if !values.iter().any(|&value| x.contains(value)) => Bounds::exactly(0.0),
                x if x.only_value().is_some() => Bounds::exactly(1.0),
                _ => Bounds::UNIT,
            },
            Node::Position(_, values) => Bounds::new(0, values.len() as f64),
            Node::Across(operator, x, members) => {
                let each = of(x);
                (1..*members).fold(each, |so_far, _| operator.bounds(so_far, each))
            }
            Node::Unary(operator, x) => operator.bounds(of(x)),
            Node::Chain(first, rest) => {
                rest.iter().fold(of(first), |left, (operator, right)| match right.ty {
                    Type::Whole => operator.bounds_by_whole(left, of(right)),
                    _ => operator.bounds(left, of(right)),
                })
            }
            Node::Select(index, options) => {
                let index = of(index);
                let reachable = (0..).zip(options).filter(|(at, _)| index.contains(f64::from(*at)));
                reachable.map(|(_, option)| of(option)).reduce(Bounds::union).unwrap_or(Bounds::ANY)
            }
            Node::Interpolate(x, curve) => curve.over(of(x)),
            Node::Draw(_, draw, arguments) => match draw {
                Draw::Chance => {
                    let chance = of(&arguments[0]);
                    Bounds::new(chance.low >= 1.0, chance.high > 0.0)
                }
                Draw::Int | Draw::Uniform => of(&arguments[0]).union(of(&arguments[1])),
                Draw::Normal => {
                    let reach = MOST_DEVIATIONS * of(&arguments[1]).high.max(0.0);
                    Binary::Add.bounds(of(&arguments[0]), Bounds::new(-reach, reach))
                }
                Draw::Binomial => Bounds::new(0, of(&arguments[0]).high.max(0.0)),
                Draw::Weighted => Bounds::new(0, arguments.len() as f64 - 1.0),
                Draw::Table(table) => table.bounds(),
                Draw::Tables(tables) => {
                    tables.iter().map(Discrete::bounds).reduce(Bounds::union).unwrap_or(Bounds::ANY)
                }
                Draw::Density(density) => density.bounds(),
            },
        }
    }
}
