//! Lowering the sorted entries of a pool, so that the pool's orders are never enumerated.

use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

use super::circuit::{Action, Value};
use super::lower::{Builder, Holds, Site};
use super::pool::Pool;
use crate::base::error::Result;
use crate::expr::{self, Expr, Graph, Node};

/// The entries of a pool that have been lowered so far.
pub struct Ranks {
    pool: Rc<Pool>,
    /// The arguments of the operation that draws the next.
    arguments: [Value; 4],
    values: Vec<Value>,
}

impl Builder<'_> {
    /// The entry of a pool at a rank. `None` if its entries have to be drawn and sorted after all.
    pub fn ranked(
        &mut self,
        pool: &Arc<expr::Pool>,
        rank: usize,
        at: Site,
    ) -> Result<Option<Value>> {
        let key = (Arc::as_ptr(pool), at.member);
        let mut ranks = match self.frame().ranks.remove(&key) {
            Some(ranks) => ranks,
            None => self.tabulated(pool, at)?,
        };
        let value = ranks.as_mut().map(|Ranks { pool, arguments, values }| {
            while values.len() <= rank {
                let action = Action::Rank(Rc::clone(pool), values.len());
                let [value, position, ties] = self.push(action, arguments.to_vec(), at);
                (arguments[2], arguments[3]) = (position, ties);
                values.push(value);
            }
            values[rank]
        });
        self.frame().ranks.insert(key, ranks);
        Ok(value)
    }

    fn tabulated(&mut self, pool: &expr::Pool, at: Site) -> Result<Option<Ranks>> {
        let formulas = self.formulas;
        let formula = |entry: &Expr| Some(formulas[&entry.as_column()?]);
        let entries: Vec<&Expr> =
            pool.entries.iter().map(|own| formula(own).map_or(own, |own| &own.expr)).collect();

        // What two entries have in common comes from outside the pool. The rest must be rolled here.
        let [first, second] = [0, 1].map(|index| Graph::of([entries[index]]));
        let own_nodes = |index: usize| {
            let other = if index == 0 { &second } else { &first };
            let mut nodes = Graph::down_to(&[], [entries[index]], |node| other.has(node)).nodes;
            nodes.retain(|node| !other.has(node));
            nodes
        };
        let is_roll = |node: &Expr| matches!(node.node(), Node::Draw(..) | Node::Loop(_));
        let others: Vec<Expr> = (1..entries.len()).flat_map(own_nodes).filter(is_roll).collect();
        let own = own_nodes(0);
        let is_outside =
            |node: &Expr| node.node().column().is_some() || matches!(node.node(), Node::State(_));
        let shared = self.shared;
        let frame = self.frame();
        let is_taken = |roll: &Expr| shared.contains(&roll.id()) || !frame.holds(roll);
        if own.iter().any(is_outside)
            || first.nodes.iter().any(|node| matches!(node.node(), Node::Across(..)))
            || own.iter().filter(|node| is_roll(node)).chain(&others).any(is_taken)
            || pool.entries.iter().any(|entry| !frame.holds(entry))
        {
            return Ok(None);
        }

        let holds = Holds::These(own.iter().map(Expr::id).collect::<HashSet<_>>());
        let lower = |own: &mut Self| match formula(&pool.entries[0]) {
            Some(formula) => {
                own.checked(entries[0], &formula.what, Site { place: &formula.expr.place, ..at })
            }
            None => own.lower(entries[0], at),
        };
        let (entry, circuit, captured) = self.within(holds, lower)?;
        let entry = self.plain(&entry)?;
        for roll in others {
            *self.uses.entry((roll.id(), at.member)).or_default() += 1;
        }
        let size = self.value(&pool.size, at)?;
        let own = Rc::new(Pool::new(pool.is_descending));
        let arguments = [size].into_iter().chain(captured.into_iter().map(Value::In)).collect();
        let [table] = self.push(Action::Tabulate(circuit, entry, Rc::clone(&own)), arguments, at);
        let none = Value::number(0.0);
        Ok(Some(Ranks { pool: own, arguments: [table, size, none, none], values: Vec::new() }))
    }
}
