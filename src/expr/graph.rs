//! Visiting each node of an expression once, however many others read it.

use std::collections::HashMap;

use super::tree::{Expr, Id, Node};
use crate::base::block::ColumnId;

/// The nodes of some expressions, each after its parts. The insides of loops are left out.
#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Expr>,
    /// For each node, the positions of its parts. A leaf has none.
    pub parts: Vec<Vec<usize>>,
    positions: HashMap<Id, usize>,
}

impl Graph {
    pub fn of<'a>(roots: impl IntoIterator<Item = &'a Expr>) -> Self {
        Self::down_to(&[], roots, |_| false)
    }

    /// The graph that starts with the leaves `given`, and does not go below them or any other leaf.
    pub fn down_to<'a>(
        given: &[Expr],
        roots: impl IntoIterator<Item = &'a Expr>,
        is_leaf: impl Fn(&Expr) -> bool,
    ) -> Self {
        let mut graph = Self::default();
        given.iter().for_each(|leaf| graph.push(leaf, Vec::new()));
        for root in roots {
            let mut waiting = vec![(root, false)];
            while let Some((expr, are_parts_done)) = waiting.pop() {
                if graph.has(expr) {
                } else if is_leaf(expr) {
                    graph.push(expr, Vec::new());
                } else if are_parts_done {
                    let parts = expr.parts().iter().map(|part| graph.position(part)).collect();
                    graph.push(expr, parts);
                } else {
                    waiting.push((expr, true));
                    waiting.extend(expr.parts().iter().rev().map(|part| (part, false)));
                }
            }
        }
        graph
    }

    fn push(&mut self, expr: &Expr, parts: Vec<usize>) {
        self.positions.insert(expr.id(), self.nodes.len());
        self.nodes.push(expr.clone());
        self.parts.push(parts);
    }

    pub fn has(&self, expr: &Expr) -> bool {
        self.positions.contains_key(&expr.id())
    }

    pub fn position(&self, expr: &Expr) -> usize {
        self.positions[&expr.id()]
    }

    /// Works something out for each node, from what was worked out for its parts.
    pub fn fold<T: Clone>(&self, mut of: impl FnMut(usize, &Expr, &[T]) -> T) -> Vec<T> {
        let mut all: Vec<T> = Vec::with_capacity(self.nodes.len());
        let mut of_parts = Vec::new();
        for (position, (expr, parts)) in self.nodes.iter().zip(&self.parts).enumerate() {
            of_parts.clear();
            of_parts.extend(parts.iter().map(|&part| all[part].clone()));
            all.push(of(position, expr, &of_parts));
        }
        all
    }
}

impl Node {
    /// The column that it reads.
    pub fn column(&self) -> Option<ColumnId> {
        match self {
            Self::Column(column) | Self::Has(column, _) | Self::Size(column) => Some(*column),
            _ => None,
        }
    }
}

impl Expr {
    pub fn any(&self, test: impl Fn(&Self) -> bool) -> bool {
        if self.parts().is_empty() { test(self) } else { Graph::of([self]).nodes.iter().any(test) }
    }

    /// Whether the two would be equal if their parts were.
    pub(super) fn is_alike(&self, other: &Self) -> bool {
        self.node() == other.node() && self.ty == other.ty && self.bounds == other.bounds
    }

    /// Sets the flag of each column that this reads.
    pub fn mark_columns(&self, wanted: &mut [bool]) {
        for column in Graph::of([self]).nodes.iter().filter_map(|own| own.node().column()) {
            wanted[column.0] = true;
        }
    }

    /// The same expression with some nodes replaced, outside its loops.
    pub fn replaced(&self, replacement: impl Fn(&Self) -> Option<Self>) -> Self {
        let is_loop = |own: &Self| matches!(own.node(), Node::Loop(_));
        let mut all = Graph::down_to(&[], [self], is_loop).fold(|_, own, parts: &[Self]| {
            replacement(own).unwrap_or_else(|| match parts {
                [] => own.clone(),
                _ => Self::within(own.node().clone(), parts.to_vec(), own.ty.clone(), own.bounds),
            })
        });
        all.pop().expect("the root comes last")
    }
}

/// Equal expressions are built alike, and so have the same value in every row.
impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.is_alike(other) && {
            let [ours, theirs] = [self, other].map(|own| Graph::of([own]));
            ours.parts == theirs.parts
                && ours.nodes.iter().zip(&theirs.nodes).all(|(a, b)| a.is_alike(b))
        }
    }
}
