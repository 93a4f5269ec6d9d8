//! The names that a category can have. Bounds cannot say that one in the middle is ruled out.
//!
//! A support follows from the form of an expression alone, and never from bounds. So it also holds
//! past a loop's cap, and in the far tail of a draw.

use itertools::Itertools;

use super::tree::{Draw, Expr, Node};
use crate::base::block::Support;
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
