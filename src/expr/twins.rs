//! Making equal parts of several expressions into one node, which is then worked out only once.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use super::graph::Graph;
use super::tree::{Expr, Id, Node};
use crate::base::block::ColumnId;
use crate::random::Decision;

/// What equal nodes have in common, and few others do.
#[derive(PartialEq, Eq, Hash)]
struct Signature {
    kind: Discriminant<Node>,
    parts: Vec<Id>,
    constant: Option<u64>,
    column: Option<ColumnId>,
    decision: Option<Decision>,
}

/// The nodes that have been met so far. The technique is known as hash consing.
#[derive(Default)]
pub struct Twins(HashMap<Signature, Vec<Expr>>);

impl Twins {
    /// An equal expression, which shares every node that it can with the earlier ones.
    pub fn merged(&mut self, expr: &Expr) -> Expr {
        let mut all = Graph::of([expr]).fold(|_, own, parts| self.first_like(own, parts));
        all.pop().expect("the root comes last")
    }

    fn first_like(&mut self, expr: &Expr, parts: &[Expr]) -> Expr {
        let signature = Signature {
            kind: discriminant(expr.node()),
            parts: parts.iter().map(Expr::id).collect(),
            constant: expr.as_constant().map(f64::to_bits),
            column: expr.node().column(),
            decision: match expr.node() {
                Node::Draw(site, _) => Some(site.decision),
                _ => None,
            },
        };
        let alike = self.0.entry(signature).or_default();
        alike.iter().find(|known| known.is_alike(expr)).cloned().unwrap_or_else(|| {
            let own = Expr::within(expr.node().clone(), parts.into(), expr.ty.clone(), expr.bounds);
            alike.push(own.clone());
            own
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::block::Columns;
    use crate::base::bounds::Bounds;
    use crate::base::source::Text;
    use crate::expr::Scope;

    #[test]
    fn only_equal_expressions_become_one_node() {
        let mut columns = Columns::default();
        columns.whole("a", "", Bounds::new(0, 9));
        columns.whole("b", "", Bounds::new(0, 9));
        let texts = [
            "a + b",
            "a - b",
            "b - a",
            "a + 1",
            "a + 2",
            "a in [1, 3]",
            "a in [1, 4]",
            "interpolate(a, 0: 0, 9: 1)",
            "interpolate(a, 0: 1, 9: 0)",
            "if(a > b, 'x', 'y')",
            "if(a > b, 'x', 'z')",
        ];
        let mut twins = Twins::default();
        let mut id = |text| {
            let expr = Scope::reading(&columns).compile(&Text::standalone("test", text)).unwrap();
            twins.merged(&expr).id()
        };
        let (first, again) = (texts.map(&mut id), texts.map(&mut id));
        assert!(first == again);
        assert!(itertools::Itertools::all_unique(&mut first.iter()));
    }
}
