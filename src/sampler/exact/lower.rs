//! Turning the expressions that a query needs into a circuit.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::circuit::{Action, Circuit, Operation};
use super::draws;
use super::effort::too_many_states;
use super::repeat::Loop;
use super::states::Slot;
use crate::base::block::{ColumnId, Type};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::rational::Tracked;
use crate::base::source::{Located, Place};
use crate::expr::{Binary, Expr, Formula, Node, Recipe, Repeat};
use crate::sampler::Program;

const MOST_OPERATIONS: usize = 200_000;

#[derive(Clone, Copy)]
enum Value {
    Constant(Tracked),
    In(Slot),
}

struct Builder<'a> {
    repeat: Option<&'a Repeat>,
    /// The columns that anything needs after the loop.
    wanted: Vec<bool>,
    known: HashMap<(ColumnId, usize), Value>,
    operations: Vec<Operation>,
    slots: usize,
}

impl Circuit {
    /// The circuit that computes `results`, and the slot that each of them ends up in.
    pub fn new<const N: usize>(
        program: &Program,
        recipe: &Recipe,
        results: [Option<&Located<Expr>>; N],
    ) -> Result<(Self, [Option<Slot>; N])> {
        let mut needed = BTreeSet::new();
        results
            .iter()
            .flatten()
            .for_each(|expr| expr.for_each_column(&mut |column| _ = needed.insert(column.0)));
        let derived = needed_among(&program.derived, &mut needed);
        let repeat = recipe.repeat.as_ref().filter(|repeat| {
            repeat.start[..repeat.shown].iter().any(|held| needed.contains(&held.column.0))
        });
        let mut wanted =
            vec![false; recipe.formulas.len() + repeat.map_or(0, |repeat| repeat.start.len())];
        if let Some(repeat) = repeat {
            let shown = recipe.formulas.len() + repeat.shown;
            needed.range(..shown).for_each(|&column| wanted[column] = true);
            let mut within = wanted.clone();
            repeat.complete(&mut within);
            needed.extend((0..recipe.formulas.len()).filter(|&column| within[column]));
        }
        let own = needed_among(&recipe.formulas, &mut needed);

        let mut builder =
            Builder { repeat, wanted, known: HashMap::new(), operations: Vec::new(), slots: 0 };
        let members = 0..program.columns.group.unwrap_or(1);
        for member in members.clone() {
            own.iter().try_for_each(|formula| builder.assign(formula, member))?;
            builder.repeat(member)?;
        }
        for formula in derived {
            let members =
                if program.columns[formula.column].is_of_group { 0..1 } else { members.clone() };
            members.into_iter().try_for_each(|member| builder.assign(formula, member))?;
        }
        let mut slots = [None; N];
        for (slot, expr) in slots.iter_mut().zip(results) {
            *slot = expr.map(|expr| builder.slot_of(expr, 0)).transpose()?;
        }
        let mut tracked = HashSet::from_iter(slots.into_iter().flatten());
        mark_tracked(&mut builder.operations, &mut tracked);
        Ok((Self::ordered(builder.operations), slots))
    }
}

/// Marks the operations whose rounding reaches a draw or one of the `tracked` slots, without a
/// decision between.
fn mark_tracked(operations: &mut [Operation], tracked: &mut HashSet<Slot>) {
    for operation in operations.iter_mut().rev() {
        operation.is_tracked = operation.outputs.iter().any(|slot| tracked.contains(slot));
        let passes_on = match &mut operation.action {
            Action::Apply(expr) => {
                expr.is_random() || (operation.is_tracked && !expr.is_decision())
            }
            Action::Require(_) => false,
            // A loop's values come round again, so all that it holds are tracked.
            Action::Repeat(repeat) => {
                tracked.extend(&repeat.next);
                mark_tracked(&mut repeat.test.operations, tracked);
                mark_tracked(&mut repeat.step.operations, tracked);
                true
            }
        };
        if passes_on {
            tracked.extend(&operation.inputs);
        }
    }
}

/// The formulas that `needed` rests on, whose own columns are added to it.
fn needed_among<'f>(formulas: &'f [Formula], needed: &mut BTreeSet<usize>) -> Vec<&'f Formula> {
    let mut found = Vec::new();
    for formula in formulas.iter().rev() {
        if needed.contains(&formula.column.0) {
            formula.expr.for_each_column(&mut |column| _ = needed.insert(column.0));
            found.push(formula);
        }
    }
    found.reverse();
    found
}

impl Builder<'_> {
    fn assign(&mut self, formula: &Formula, member: usize) -> Result<()> {
        let value = self.checked(formula, member)?;
        self.known.insert((formula.column, member), value);
        Ok(())
    }

    fn checked(&mut self, Formula { what, expr, .. }: &Formula, member: usize) -> Result<Value> {
        let value = self.lower(expr, member, &expr.place)?;
        if expr.may_fail() {
            let inputs = vec![self.stored(value, member, &expr.place)];
            let action = Action::Require(what.clone());
            let place = expr.place.clone();
            self.operations.push(Operation {
                action,
                inputs,
                outputs: Vec::new(),
                member,
                is_tracked: true,
                place,
            });
        }
        Ok(value)
    }

    fn slot_of(&mut self, expr: &Located<Expr>, member: usize) -> Result<Slot> {
        let value = self.lower(expr, member, &expr.place)?;
        Ok(self.stored(value, member, &expr.place))
    }

    fn stored(&mut self, value: Value, member: usize, place: &Place) -> Slot {
        match value {
            Value::In(slot) => slot,
            Value::Constant(value) => {
                self.push(&Expr::of_tracked(value, Type::Real), &[], member, place)
            }
        }
    }

    fn lower(&mut self, expr: &Expr, member: usize, place: &Place) -> Result<Value> {
        if self.slots > MOST_OPERATIONS {
            return Err(too_many_states(place));
        }
        let pair = |builder: &mut Self, operator: Binary, left: Value, right: Value| {
            let node = Node::Chain(Expr::number(0.0).into(), vec![(operator, Expr::number(0.0))]);
            Value::In(builder.push(
                &Expr { node, ty: Type::Real, bounds: Bounds::ANY },
                &[left, right],
                member,
                place,
            ))
        };
        match &expr.node {
            Node::Constant(value) => return Ok(Value::Constant(*value)),
            Node::Column(column) => {
                let own = self.known.get(&(*column, member)).or(self.known.get(&(*column, 0)));
                return Ok(*own.expect("a column comes before its readers"));
            }
            // One term at a time, so that the terms before it can be forgotten.
            Node::Chain(first, rest) => {
                return rest.iter().try_fold(
                    self.lower(first, member, place)?,
                    |left, (operator, right)| {
                        self.lower(right, member, place)
                            .map(|right| pair(self, *operator, left, right))
                    },
                );
            }
            Node::Across(operator, x, members) => {
                return (1..*members).try_fold(self.lower(x, 0, place)?, |left, member| {
                    self.lower(x, member, place).map(|right| pair(self, *operator, left, right))
                });
            }
            Node::Draw(_, draw, _) => draws::require_finite(draw, place)?,
            _ => {}
        }
        let parts = expr
            .parts()
            .into_iter()
            .map(|part| self.lower(part, member, place))
            .collect::<Result<Vec<_>>>()?;
        Ok(Value::In(self.push(expr, &parts, member, place)))
    }

    /// Adds the operation that applies the top node of `expr` to `parts`.
    fn push(&mut self, expr: &Expr, parts: &[Value], member: usize, place: &Place) -> Slot {
        let mut inputs = Vec::new();
        let part = |value: &Value| match *value {
            Value::Constant(value) => Expr::of_tracked(value, Type::Real),
            Value::In(slot) => {
                inputs.push(slot);
                Expr {
                    node: Node::Column(ColumnId(inputs.len() - 1)),
                    ty: Type::Real,
                    bounds: Bounds::ANY,
                }
            }
        };
        let action = Action::Apply(expr.with_parts(parts.iter().map(part).collect()));
        let slot = self.fresh();
        self.operations.push(Operation {
            action,
            inputs,
            outputs: vec![slot],
            member,
            is_tracked: true,
            place: place.clone(),
        });
        slot
    }

    fn fresh(&mut self) -> Slot {
        self.slots += 1;
        self.slots
    }

    fn repeat(&mut self, member: usize) -> Result<()> {
        let Some(repeat) = self.repeat else {
            return Ok(());
        };
        let place = &repeat.until.expr.place;
        let mut needed = self.wanted.clone();
        repeat.complete(&mut needed);
        let is_needed = |formula: &&Formula| needed[formula.column.0];
        if let Some(Formula { expr, .. }) =
            repeat.step.iter().chain([&repeat.until]).find(|formula| formula.expr.has_once())
        {
            return Err(expr
                .error("`once` in a loop has no exact answer here")
                .help("draw it in `start` instead"));
        }
        repeat
            .start
            .iter()
            .filter(is_needed)
            .try_for_each(|formula| self.assign(formula, member))?;

        let columns: Vec<ColumnId> =
            repeat.start.iter().filter(is_needed).map(|formula| formula.column).collect();
        let now = |builder: &mut Self| -> Vec<Slot> {
            columns
                .iter()
                .map(|column| builder.stored(builder.known[&(*column, member)], member, place))
                .collect()
        };
        let mut inputs = now(self);
        let first_own = self.slots + 1;
        let held: Vec<Slot> = columns.iter().map(|_| self.fresh()).collect();
        let hold = |builder: &mut Self| {
            builder.known.extend(
                columns
                    .iter()
                    .zip(&held)
                    .map(|(column, slot)| ((*column, member), Value::In(*slot))),
            );
        };

        let outer = std::mem::take(&mut self.operations);
        hold(self);
        repeat
            .step
            .iter()
            .filter(is_needed)
            .try_for_each(|formula| self.assign(formula, member))?;
        let next = now(self);
        let step = Circuit::ordered(std::mem::take(&mut self.operations));
        hold(self);
        let is_done =
            self.checked(&repeat.until, member).map(|value| self.stored(value, member, place))?;
        let test = Circuit::ordered(std::mem::replace(&mut self.operations, outer));

        let read =
            step.operations.iter().chain(&test.operations).flat_map(|operation| &operation.inputs);
        inputs.extend(read.chain(&next).chain([&is_done]).filter(|&&slot| slot < first_own));
        let repeat = Loop {
            held: held.clone(),
            columns,
            step,
            next,
            test,
            is_done,
            may_skip: repeat.may_skip,
        };
        let action = Action::Repeat(repeat.into());
        self.operations.push(Operation {
            action,
            inputs,
            outputs: held,
            member,
            is_tracked: true,
            place: place.clone(),
        });
        Ok(())
    }
}
