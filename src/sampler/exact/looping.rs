//! Lowering a loop, with only those of its variables that the query rests on.

use std::collections::{HashMap, HashSet};

use super::circuit::{Action, Value};
use super::continuous::Lowered;
use super::lower::{Builder, Holds, Site};
use super::repeat::{Loop, Variable};
use super::states::Slot;
use crate::base::block::ColumnId;
use crate::base::error::Result;
use crate::expr::{Binary, Expr, Formula, Id, Node};

/// The variables that some expressions read of each loop, through any formulas and other loops.
pub fn wanted_variables<'a>(
    roots: impl Iterator<Item = &'a Expr>,
    formulas: &HashMap<ColumnId, &Formula>,
) -> HashMap<Id, Vec<usize>> {
    let mut wanted: HashMap<Id, Vec<usize>> = HashMap::new();
    let mut waiting: Vec<Expr> = roots.cloned().collect();
    let mut seen = HashSet::new();
    while let Some(expr) = waiting.pop() {
        match expr.node() {
            _ if !seen.insert(expr.id()) => {}
            Node::Column(column) => waiting.push(formulas[column].expr.value.clone()),
            Node::Final(variable) if let Node::Loop(own) = expr.parts()[0].node() => {
                wanted.entry(expr.parts()[0].id()).or_default().push(*variable);
                let needed = own.variables.iter().zip(own.needed_for([*variable]));
                let needed = needed.filter(|(_, is_needed)| *is_needed);
                waiting.extend(needed.flat_map(|(own, _)| [own.start.clone(), own.next.clone()]));
                waiting.extend([own.guard.clone(), own.until.clone()]);
            }
            _ => waiting.extend(expr.parts().iter().cloned()),
        }
    }
    wanted
}

impl Builder<'_> {
    /// The last value of each variable of a loop, or `None` for those that nothing reads.
    pub fn repeat(&mut self, whole: &Expr, at: Site) -> Result<Vec<Option<Value>>> {
        let Node::Loop(rules) = whole.node() else { unreachable!("a final value is a loop's") };
        *self.uses.entry((whole.id(), at.member)).or_default() += 1;
        let wanted = &self.wanted[&whole.id()];
        let is_needed = rules.needed_for(wanted.iter().copied());
        let needed: Vec<usize> = (0..is_needed.len()).filter(|&index| is_needed[index]).collect();

        let guard = self.value(&rules.guard, at)?;
        let mut arguments = vec![guard];
        for variable in needed.iter().map(|&index| &rules.variables[index]) {
            let start = self.value(&variable.start, at)?;
            if variable.start.may_fail() {
                let at = Site { place: &variable.label.place, ..at };
                let is_entered = self.binary(Binary::Equal, guard, Value::number(1.0), at);
                let used = self.apply(Node::Select, &[is_entered, Value::number(0.0), start], at);
                let [] = self.push(Action::Require(variable.label.what.clone()), vec![used], at);
            }
            arguments.push(start);
        }

        let held: Vec<Slot> = needed.iter().map(|_| self.fresh()).collect();
        let mut body = |roots: Vec<&Expr>| {
            self.within(Holds::Loop(rules.depth), |own| {
                for (&index, &slot) in needed.iter().zip(&held) {
                    let key = (rules.variables[index].state.id(), at.member);
                    own.frame().known.insert(key, Lowered::Plain(Value::In(slot)));
                }
                roots.iter().map(|root| own.value(root, at)).collect::<Result<Vec<_>>>()
            })
        };
        let (next, step, mut captured) =
            body(needed.iter().map(|&index| &rules.variables[index].next).collect())?;
        let (is_done, test, tested) = body(vec![&rules.until])?;
        captured.extend(tested);
        arguments.extend(captured.iter().copied().map(Value::In));

        let variable = |((&index, &slot), next): ((&usize, &Slot), Value)| {
            let others = needed.iter().copied().filter(|&other| other != index);
            let is_tally = rules.only_adds_to(index) && !rules.needed_for(others)[index];
            Variable {
                index,
                slot,
                next,
                is_tally: is_tally && rules.variables[index].is_assigned(),
                is_averaged: false,
            }
        };
        let variables = needed.iter().zip(&held).zip(next).map(variable).collect();
        let captured = captured.into_iter().collect();
        let repeat =
            Loop { whole: whole.clone(), variables, captured, step, test, is_done: is_done[0] };
        self.add(
            Action::Repeat(repeat.into()),
            arguments,
            held.clone(),
            Site { place: &rules.place, ..at },
        );
        let mut held = held.into_iter().map(Value::In);
        Ok(is_needed.iter().map(|&is_needed| if is_needed { held.next() } else { None }).collect())
    }
}
