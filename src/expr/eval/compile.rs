//! Turning expressions into a routine.

use std::collections::HashMap;
use std::sync::Arc;

use super::routine::{Action, Body, Operation, Register, Routine};
use crate::base::block::{ColumnId, Type};
use crate::base::bounds::Bounds;
use crate::base::stack::deeper;
use crate::expr::graph::Graph;
use crate::expr::operator::Binary;
use crate::expr::recipe::Formula;
use crate::expr::repeat::Loop;
use crate::expr::tree::{Draw, Expr, Id, Node};

/// A 32-bit float holds every whole number within these bounds.
const NARROW: Bounds = Bounds { low: -16_777_216.0, high: 16_777_216.0 };
/// With more constant options than this, one look-up for each row is faster than one vector pass for
/// each option.
const FEW_OPTIONS: usize = 8;

#[derive(Clone, Copy)]
enum Value {
    Constant(f64),
    In(Register),
}

/// Compiles the outermost expressions, or the body of one loop.
#[derive(Default)]
struct Compiler {
    operations: Vec<Operation>,
    registers: usize,
    /// The nodes that have been worked out, each for one member of the group.
    known: HashMap<(Id, usize), Value>,
    /// The variables of the loops that have been run, or `None` for those that nothing reads.
    finals: HashMap<(Id, usize), Vec<Option<Register>>>,
    /// The variables that anything reads of each loop.
    wanted: HashMap<Id, Vec<usize>>,
    /// The columns that the routine itself makes.
    columns: HashMap<ColumnId, Value>,
    /// Each register's copy in the other width.
    copies: HashMap<Register, Register>,
    tells: bool,
}

impl Routine {
    /// The routine whose results are these expressions.
    pub(super) fn of<'a>(exprs: impl IntoIterator<Item = &'a Expr> + Clone) -> Self {
        let mut compiler = Compiler::default();
        compiler.note_wanted(exprs.clone());
        for (result, expr) in exprs.into_iter().enumerate() {
            compiler.store(expr, result);
        }
        Self::allocated(compiler.operations, &mut [], compiler.registers)
    }

    /// The routine whose results are these columns. `always` is a loop that it runs even if none of
    /// them reads it. If it `tells`, its loops add to the story of a sample.
    pub fn of_formulas(formulas: &[&Formula], always: Option<&Expr>, tells: bool) -> Self {
        let mut compiler = Compiler { tells, ..Compiler::default() };
        compiler.note_wanted(formulas.iter().map(|formula| &*formula.expr));
        for (result, formula) in formulas.iter().enumerate() {
            let value = compiler.store(&formula.expr, result);
            compiler.columns.insert(formula.column, value);
        }
        if let Some(whole) = always {
            compiler.finals_of(whole, 0);
        }
        Self::allocated(compiler.operations, &mut [], compiler.registers)
    }
}

fn fits_narrow(expr: &Expr) -> bool {
    expr.ty != Type::Real && expr.bounds.is_within(NARROW)
}

impl Compiler {
    fn note_wanted<'a>(&mut self, roots: impl IntoIterator<Item = &'a Expr>) {
        for expr in Graph::of(roots).nodes {
            if let Node::Final(variable) = expr.node() {
                self.wanted.entry(expr.parts()[0].id()).or_default().push(*variable);
            }
        }
    }

    fn store(&mut self, expr: &Expr, result: usize) -> Value {
        let value = self.value(expr, 0);
        let register = self.as_it_is(value, false);
        self.effect(Action::Store(result), vec![register]);
        value
    }

    fn value(&mut self, expr: &Expr, member: usize) -> Value {
        if let Some(known) = self.known.get(&(expr.id(), member)) {
            return *known;
        }
        let value = deeper(|| self.work_out(expr, member));
        self.known.insert((expr.id(), member), value);
        value
    }

    fn work_out(&mut self, expr: &Expr, member: usize) -> Value {
        let parts = expr.parts();
        let is_narrow = fits_narrow(expr) && parts.iter().all(fits_narrow);
        Value::In(match expr.node() {
            Node::Constant(constant) => return Value::Constant(constant.value),
            Node::Column(column) => match self.columns.get(column) {
                Some(own) => return *own,
                None => self.emit(Action::Load(*column, member), Vec::new(), is_narrow),
            },
            Node::Unary(operator) => {
                let is_narrow = is_narrow && operator.suits_narrow();
                let x = self.register(&parts[0], member, is_narrow);
                self.emit(Action::Unary(*operator), vec![x], is_narrow)
            }
            Node::Binary(operator) => {
                let sides = [0, 1].map(|side| self.value(&parts[side], member));
                self.binary(*operator, sides, is_narrow && operator.suits_narrow())
            }
            Node::Across(operator, members) => {
                let first = self.value(&parts[0], 0);
                return (1..*members).fold(first, |so_far, member| {
                    let own = self.value(&parts[0], member);
                    Value::In(self.binary(*operator, [so_far, own], is_narrow))
                });
            }
            Node::Select => self.select(parts, member, is_narrow),
            Node::Ranked(..) => return self.value(&parts[0], member),
            Node::Assigned(_, label) => {
                let value = self.value(&parts[0], member);
                if parts[0].may_fail() {
                    let register = self.as_it_is(value, false);
                    self.effect(Action::Require(label.clone()), vec![register]);
                }
                return value;
            }
            Node::Final(variable) => {
                self.finals_of(&parts[0], member)[*variable].expect("it was noted as wanted")
            }
            Node::Draw(_, Draw::Chance) => {
                let varying = parts.iter().filter(|chance| chance.as_constant().is_none());
                let inputs = varying.map(|chance| self.register(chance, member, false)).collect();
                self.emit(Action::Other(expr.clone(), member), inputs, true)
            }
            Node::State(_) | Node::Loop(_) => unreachable!("a loop gives these their registers"),
            _ => {
                let inputs = parts.iter().map(|part| self.register(part, member, false)).collect();
                self.emit(Action::Other(expr.clone(), member), inputs, false)
            }
        })
    }

    fn binary(&mut self, operator: Binary, [left, right]: [Value; 2], is_narrow: bool) -> Register {
        use Binary::{Add, Max, Min, Multiply};
        let (action, inputs) = match (left, right) {
            (_, Value::Constant(right)) => (Action::By(operator, right), vec![left]),
            (Value::Constant(left), _) if matches!(operator, Add | Multiply | Min | Max) => {
                (Action::By(operator, left), vec![right])
            }
            _ => (Action::Binary(operator), vec![left, right]),
        };
        let inputs = inputs.into_iter().map(|value| self.in_width(value, is_narrow)).collect();
        self.emit(action, inputs, is_narrow)
    }

    fn select(&mut self, parts: &[Expr], member: usize, is_narrow: bool) -> Register {
        let options = &parts[1..];
        let constants: Option<Vec<f64>> = options.iter().map(Expr::as_constant).collect();
        let index = self.register(&parts[0], member, is_narrow);
        if let Some(constants) = constants.filter(|all| all.len() > FEW_OPTIONS) {
            return self.emit(Action::LookUp(constants), vec![index], is_narrow);
        } else if let [first, second] = options {
            let both = [first, second].map(|option| self.register(option, member, is_narrow));
            return self.emit(Action::Choose, vec![index, both[0], both[1]], is_narrow);
        }
        let none = self.in_width(Value::Constant(f64::NAN), is_narrow);
        (0..).zip(options).fold(none, |so_far, (at, option)| {
            let option = self.register(option, member, is_narrow);
            self.emit(Action::Blend(f64::from(at)), vec![index, so_far, option], is_narrow)
        })
    }

    fn finals_of(&mut self, whole: &Expr, member: usize) -> &[Option<Register>] {
        let key = (whole.id(), member);
        if let (Node::Loop(rules), false) = (whole.node(), self.finals.contains_key(&key)) {
            let is_needed = match self.tells {
                true => vec![true; rules.variables.len()],
                false => rules.needed_for(self.wanted.remove(&whole.id()).unwrap_or_default()),
            };
            self.wanted
                .insert(whole.id(), (0..is_needed.len()).filter(|&at| is_needed[at]).collect());
            let finals = self.repeat(rules, &is_needed, member);
            self.finals.insert(key, finals);
        }
        &self.finals[&key]
    }

    fn repeat(
        &mut self,
        rules: &Arc<Loop>,
        is_needed: &[bool],
        member: usize,
    ) -> Vec<Option<Register>> {
        let needed = rules.variables.iter().zip(is_needed).filter(|(_, is_needed)| **is_needed);
        let variables: Vec<_> = needed.map(|(variable, _)| variable).collect();
        let lines = rules.lines.iter().filter(|_| self.tells);
        let told: Vec<&Expr> = lines.flat_map(|line| line.values.iter().flatten()).collect();
        let next = variables.iter().map(|variable| &variable.next);
        let roots = || next.clone().chain(told.iter().copied()).chain([&rules.until]);

        // Each leaf of the body, with the value that it takes from outside.
        let read = Graph::down_to(&[], roots(), |expr| !expr.loops().has(rules.depth));
        let captured = rules.captured.iter().filter(|own| read.has(own)).map(|own| (own, own));
        let leaves = variables.iter().map(|own| (&own.state, &own.start)).chain(captured);

        let mut body = Self { tells: self.tells, ..Self::default() };
        body.note_wanted(roots());
        let mut inputs = vec![self.register(&rules.guard, member, true)];
        let mut held = Vec::new();
        for (leaf, outside) in leaves {
            let own = body.fresh(fits_narrow(leaf));
            inputs.push(self.register(outside, member, own.is_narrow));
            body.known.insert((leaf.id(), member), Value::In(own));
            held.push(own);
        }
        let at_start = body.known.clone();

        let mut changed =
            Operation { action: Action::Advance, inputs: Vec::new(), outputs: Vec::new() };
        for (variable, &own) in variables.iter().zip(&held).filter(|(own, _)| own.is_assigned()) {
            let mut next = body.register(&variable.next, member, own.is_narrow);
            // Variables change one by one, so none may take its value straight from another.
            if held.contains(&next) {
                next = body.emit(Action::Copy, vec![next], own.is_narrow);
            }
            changed.inputs.push(next);
            changed.outputs.push(own);
        }
        if self.tells {
            let inputs = told.iter().map(|value| body.register(value, member, false)).collect();
            body.effect(Action::Tell, inputs);
        }
        body.operations.push(changed);
        let test_from = body.operations.len();
        (body.known, body.finals, body.copies) = (at_start, HashMap::new(), HashMap::new());
        let ends = body.register(&rules.until, member, true);
        body.effect(Action::Test, vec![ends]);

        let outputs: Vec<_> =
            held[..variables.len()].iter().map(|own| self.fresh(own.is_narrow)).collect();
        let may_fail = variables.iter().enumerate().filter(|(_, own)| own.start.may_fail());
        let body = Body {
            rules: Arc::clone(rules),
            routine: Routine::allocated(body.operations, &mut held, body.registers),
            held,
            unchecked: may_fail.map(|(at, own)| (at, own.label.clone())).collect(),
            test_from,
        };
        let mut each = outputs.iter().copied();
        let finals =
            is_needed.iter().map(|&is_needed| if is_needed { each.next() } else { None }).collect();
        self.operations.push(Operation { action: Action::Repeat(body.into()), inputs, outputs });
        finals
    }

    fn register(&mut self, expr: &Expr, member: usize, is_narrow: bool) -> Register {
        let value = self.value(expr, member);
        self.in_width(value, is_narrow)
    }

    /// The value's own register, or for a constant one of this width.
    fn as_it_is(&mut self, value: Value, is_narrow: bool) -> Register {
        match value {
            Value::In(register) => register,
            Value::Constant(constant) => self.emit(Action::Fill(constant), Vec::new(), is_narrow),
        }
    }

    fn in_width(&mut self, value: Value, is_narrow: bool) -> Register {
        let register = self.as_it_is(value, is_narrow);
        if register.is_narrow == is_narrow {
            return register;
        } else if !self.copies.contains_key(&register) {
            let copy = self.emit(Action::Copy, vec![register], is_narrow);
            self.copies.insert(register, copy);
        }
        self.copies[&register]
    }

    fn fresh(&mut self, is_narrow: bool) -> Register {
        self.registers += 1;
        Register { index: self.registers - 1, is_narrow }
    }

    fn emit(&mut self, action: Action, inputs: Vec<Register>, is_narrow: bool) -> Register {
        let output = self.fresh(is_narrow);
        self.operations.push(Operation { action, inputs, outputs: vec![output] });
        output
    }

    fn effect(&mut self, action: Action, inputs: Vec<Register>) {
        self.operations.push(Operation { action, inputs, outputs: Vec::new() });
    }
}
