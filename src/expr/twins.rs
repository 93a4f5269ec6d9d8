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
