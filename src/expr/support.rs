//! What an expression is certain never to be: the names outside a category's support, and the values
//! outside its sure bounds.
//!
//! Ordinary bounds hold for the samples, but not past a loop's cap, in the far tail of a draw, or where
//! a float has rounded a tiny chance away. So they cannot call anything impossible.

use itertools::Itertools;

use super::tree::{Draw, Expr, Node};
use crate::base::block::{Support, Type};
use crate::base::bounds::Bounds;

impl Node {
    /// The support of a category that this node gives, if it is known.
    pub(super) fn support(&self, parts: &[Expr]) -> Option<Support> {
        match self {
            Self::Draw(_, Draw::Table(table)) => {
                Some(table.values().map(|own| own as usize).collect())
            }
            Self::Select => {
                let (index, options) = parts.split_first()?;
                let reachable = options.iter().enumerate().filter(|(at, _)| index.can_be(*at));
                let each: Vec<Support> =
                    reachable.map(|(_, option)| option.support()).collect::<Option<_>>()?;
                Some(each.iter().flat_map(Support::iter).collect())
            }
            _ => None,
        }
    }
}

impl Expr {
    /// The bounds that follow from supports and from arithmetic on whole numbers. `columns` has the
    /// same for each column.
    pub fn sure_bounds(&self, columns: &[Bounds]) -> Bounds {
        let given = |own: &Self| {
            let is_in_doubt = match own.node() {
                _ if own.ty == Type::Real => true,
                Node::Column(column) => return Some(columns[column.0]),
                Node::Constant(constant) => !constant.is_exact(),
                Node::Draw(_, Draw::Chance | Draw::Int | Draw::Weighted) => false,
                Node::Draw(_, Draw::Table(table)) => table.chances().is_none(),
                Node::Draw(..) | Node::Loop(_) | Node::Final(_) | Node::Length(_) => true,
                _ => false,
            };
            is_in_doubt.then(|| own.ty.domain())
        };
        self.bounds_with(given, None)
    }

    /// False if its support lacks this index. Its bounds may rule out more.
    pub fn can_be(&self, index: usize) -> bool {
        self.known_support().is_none_or(|support| support.contains(index))
    }

    /// The indices that it can have as a category, if they are known.
    pub fn support(&self) -> Option<Support> {
        match self.as_constant() {
            Some(index) => (index >= 0.0).then(|| [index as usize].into_iter().collect()),
            None => self.known_support().cloned(),
        }
    }

    /// The bounds of the test whether it is one of `values`, if its support settles that.
    pub(super) fn is_among(&self, values: &[f64]) -> Option<Bounds> {
        let answers = self.known_support()?.iter().map(|index| values.contains(&(index as f64)));
        answers.dedup().exactly_one().ok().map(|answer| Bounds::exactly(answer.into()))
    }
}
