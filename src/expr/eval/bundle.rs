//! Computing several expressions with one routine, so that what they have in common is done once.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::routine::Routine;
use super::{Evaluator, Notes, Rows};
use crate::base::block::{BLOCK, Buffer};
use crate::expr::tree::{Expr, Id, Node};
use crate::expr::twins::Twins;

#[derive(Default)]
pub struct Bundle {
    /// Each expression with the position of its result. It is kept so that no other can take its identity.
    positions: HashMap<Id, (Expr, usize)>,
    results: usize,
    routine: Routine,
}

impl Bundle {
    /// Takes the first `most` distinct ones of these, but none that is a mere column or constant. They
    /// may have no loop.
    pub fn of<'a>(exprs: impl IntoIterator<Item = &'a Expr>, most: usize) -> Self {
        let is_computed = |own: &&Expr| !matches!(own.node(), Node::Column(_) | Node::Constant(_));
        let mut twins = Twins::default();
        let mut distinct = IndexMap::new();
        let mut positions = HashMap::new();
        for expr in exprs.into_iter().filter(is_computed) {
            let merged = twins.merged(expr);
            positions
                .insert(expr.id(), (expr.clone(), distinct.insert_full(merged.id(), merged).0));
            if distinct.len() >= most {
                break;
            }
        }
        Self { positions, results: distinct.len(), routine: Routine::of(distinct.values()) }
    }

    /// Where an expression's values are among the results, if it was taken.
    pub fn position(&self, expr: &Expr) -> Option<usize> {
        self.positions.get(&expr.id()).map(|(_, position)| *position)
    }

    pub fn compute(&self, evaluator: &mut Evaluator, rows: &Rows, results: &mut Vec<Buffer<f64>>) {
        results.resize_with(self.results, Buffer::default);
        let mut outs: Vec<&mut [f64]> = results.iter_mut().map(|own| &mut own[..]).collect();
        let ran =
            evaluator.machine.run(&self.routine, rows, BLOCK, &mut outs, &mut Notes::default());
        ran.expect("only a loop fails");
    }
}
