//! The language one row at a time, written as plainly as possible, to test the block evaluator against.

use std::collections::HashMap;

use super::operator::{Binary, Unary};
use super::repeat::{Loop, MOST_NESTING};
use super::tree::{Draw, Expr, Id, Node, Site};
use crate::random::{BlockId, unit};

/// One row, inside as many loops as have their steps given.
#[derive(Clone, Default)]
pub struct Row {
    pub block: BlockId,
    pub row: usize,
    pub columns: Vec<f64>,
    steps: [u32; MOST_NESTING],
    known: HashMap<Id, Option<f64>>,
    finals: HashMap<Id, Vec<f64>>,
}

impl Row {
    pub fn new(block: BlockId, row: usize) -> Self {
        Self { block, row, ..Self::default() }
    }

    /// The value of an expression, or `None` if it is not a number.
    pub fn value(&mut self, expr: &Expr) -> Option<f64> {
        if !self.known.contains_key(&expr.id()) {
            let value = self.work_out(expr).filter(|found| !found.is_nan());
            self.known.insert(expr.id(), value);
        }
        self.known[&expr.id()]
    }

    fn work_out(&mut self, expr: &Expr) -> Option<f64> {
        Some(match (expr.node(), expr.parts()) {
            (Node::Constant(constant), _) => constant.value,
            (Node::Column(column), _) => self.columns[column.0],
            (Node::Unary(Unary::Negate), [x]) => -self.value(x)?,
            (Node::Unary(Unary::Not), [x]) => f64::from(self.value(x)? == 0.0),
            (Node::Unary(Unary::Abs), [x]) => self.value(x)?.abs(),
            (Node::Unary(Unary::Floor), [x]) => self.value(x)?.floor(),
            (Node::Unary(Unary::Ceil), [x]) => self.value(x)?.ceil(),
            (Node::Select, [index, options @ ..]) => {
                let index = usize::try_from(self.value(index)? as i64).ok()?;
                self.value(options.get(index)?)?
            }
            (Node::OneOf(listed), [x]) => f64::from(listed.contains(&self.value(x)?)),
            (Node::Position(listed), [x]) => {
                self.value(x).map(|x| listed.iter().take_while(|key| **key != x).count())? as f64
            }
            (Node::Binary(operator), [a, b]) => match (operator, self.value(a)?) {
                (Binary::Or, 1.0) => 1.0,
                (Binary::And, 0.0) => 0.0,
                (_, a) => binary(*operator, a, self.value(b)?)?,
            },
            (Node::Assigned(..), [x]) => self.value(x)?,
            (Node::Length(most), [x]) => {
                self.value(x).filter(|size| (0.0..=*most as f64).contains(size))?
            }
            (Node::Ranked(pool, rank), _) => {
                let entries = &pool.entries[..self.value(&pool.size)? as usize];
                let mut values =
                    entries.iter().map(|own| self.value(own)).collect::<Option<Vec<_>>>()?;
                values.sort_by(
                    |a, b| if pool.is_descending { b.total_cmp(a) } else { a.total_cmp(b) },
                );
                *values.get(*rank)?
            }
            (Node::Final(variable), [whole]) => {
                if !self.finals.contains_key(&whole.id()) {
                    let finals = self.repeat(whole.as_loop()?)?;
                    self.finals.insert(whole.id(), finals);
                }
                self.finals[&whole.id()][*variable]
            }
            (Node::Draw(site, draw), arguments) => {
                let arguments =
                    arguments.iter().map(|own| self.value(own)).collect::<Option<Vec<_>>>()?;
                self.draw(site, draw, &arguments)?
            }
            _ => unreachable!("the tests make no other node"),
        })
    }

    fn repeat(&mut self, own: &Loop) -> Option<Vec<f64>> {
        let mut values =
            own.variables.iter().map(|own| self.value(&own.start)).collect::<Option<Vec<_>>>()?;
        let captured: Vec<_> =
            own.captured.iter().map(|expr| (expr.id(), self.value(expr))).collect();
        let inside = |values: &[f64], step: u32| {
            let states =
                own.variables.iter().zip(values).map(|(own, &value)| (own.state.id(), Some(value)));
            let known = states.chain(captured.iter().copied()).collect();
            let mut row = Self { known, finals: HashMap::new(), ..self.clone() };
            row.steps[own.depth] = step;
            row
        };
        let mut step = 0;
        while (step == 0 && !own.may_skip) || inside(&values, step).value(&own.until)? == 0.0 {
            step += 1;
            let mut row = inside(&values, step);
            values = own.variables.iter().map(|own| row.value(&own.next)).collect::<Option<_>>()?;
        }
        Some(values)
    }

    fn draw(&self, site: &Site, draw: &Draw, arguments: &[f64]) -> Option<f64> {
        let mut steps = Vec::from_iter(
            (0..MOST_NESTING).filter(|&at| site.loops.has(at)).map(|at| self.steps[at]),
        );
        let round = steps.pop().unwrap_or(0);
        let decision =
            steps.iter().fold(site.decision, |decision, &step| decision.nth(step as usize));
        let key = self.block.key(decision, round);
        let word =
            if *draw == Draw::Int { key.words()[self.row] } else { key.rolls().word(self.row) };
        Some(match (draw, arguments) {
            (Draw::Chance, &[p @ 0.0..=1.0]) => f64::from(unit(word) < p),
            (Draw::Int, &[low, high]) if low <= high => {
                low + (unit(word) * (high - low + 1.0)).floor()
            }
            (Draw::Table(table), []) => table.pick(word),
            (Draw::Weighted, weights) if weights.iter().all(|weight| *weight >= 0.0) => {
                let mut left = unit(word) * weights.iter().sum::<f64>();
                weights.iter().position(|weight| {
                    left -= weight;
                    left < 0.0
                })? as f64
            }
            _ => return None,
        })
    }
}

fn binary(operator: Binary, a: f64, b: f64) -> Option<f64> {
    Some(match operator {
        Binary::Or | Binary::And => b,
        Binary::Equal => f64::from(a == b),
        Binary::NotEqual => f64::from(a != b),
        Binary::Less => f64::from(a < b),
        Binary::AtMost => f64::from(a <= b),
        Binary::Greater => f64::from(a > b),
        Binary::AtLeast => f64::from(a >= b),
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        Binary::Divide | Binary::FloorDivide | Binary::Mod if b == 0.0 => return None,
        Binary::Divide => a / b,
        Binary::FloorDivide => (a / b).floor(),
        Binary::Mod => a - b * (a / b).floor(),
        Binary::Pow => libm::pow(a, b),
        Binary::Combinations => unreachable!("the tests make none"),
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
    })
}
