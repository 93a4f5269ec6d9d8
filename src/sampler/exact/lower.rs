//! Turning the expressions that a query needs into a circuit.
//!
//! Each value is lowered when something first asks for it. So the draws come in the order in which
//! they are used, and few values are held at a time.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::circuit::{Action, Circuit, Operation, Value};
use super::continuous::{Continuous, Lowered};
use super::effort::too_many_states;
use super::looping::wanted_variables;
use super::marks::{mark_averaged, mark_tracked};
use super::sorting::Ranks;
use super::states::{FIRST_FREE, Slot};
use crate::base::block::{ColumnId, Columns, Type};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::source::Place;
use crate::base::stack::deeper;
use crate::expr::{self, Binary, Expr, Formula, Id, Node};
use crate::sampler::{Program, Query};

const MOST_OPERATIONS: usize = 200_000;

/// Whose value is being lowered, and where that is written.
#[derive(Clone, Copy)]
pub struct Site<'p> {
    pub member: usize,
    pub place: &'p Place,
}

pub struct Builder<'a> {
    pub formulas: &'a HashMap<ColumnId, &'a Formula>,
    columns: &'a Columns,
    /// The variables that anything reads of each loop.
    pub wanted: &'a HashMap<Id, Vec<usize>>,
    /// The circuit that is being written, after those that stand around it.
    frames: Vec<Frame>,
    pub continuous: Vec<Continuous>,
    /// How often each draw and loop has been lowered, or left to a pool.
    pub uses: HashMap<(Id, usize), usize>,
    /// Those that were found to be read outside their pool.
    pub shared: &'a HashSet<Id>,
    slots: Slot,
    spent: usize,
}

/// One circuit: the whole query's, a loop's step or test, or an entry of a pool.
pub struct Frame {
    holds: Holds,
    operations: Vec<Operation>,
    pub known: HashMap<(Id, usize), Lowered>,
    columns: HashMap<(ColumnId, usize), Lowered>,
    finals: HashMap<(Id, usize), Vec<Option<Value>>>,
    pub ranks: HashMap<(*const expr::Pool, usize), Option<Ranks>>,
    /// The slots that it reads of the circuits around it.
    captured: BTreeSet<Slot>,
}

/// Which nodes belong to a frame.
pub enum Holds {
    All,
    /// Those that vary with the loop at this depth.
    Loop(usize),
    These(HashSet<Id>),
}

impl Frame {
    fn new(holds: Holds) -> Self {
        let (known, columns, finals, ranks) = Default::default();
        Self {
            holds,
            operations: Vec::new(),
            known,
            columns,
            finals,
            ranks,
            captured: BTreeSet::new(),
        }
    }

    pub fn holds(&self, expr: &Expr) -> bool {
        match &self.holds {
            Holds::All => true,
            Holds::Loop(depth) => expr.loops().has(*depth),
            Holds::These(nodes) => nodes.contains(&expr.id()),
        }
    }
}

impl Circuit {
    /// The circuit of a query, and what its value, its condition and its group end up as.
    pub fn new(
        program: &Program,
        recipe: &[Formula],
        query: &Query,
    ) -> Result<(Self, [Option<Value>; 3])> {
        let formulas = recipe.iter().chain(&program.derived).map(|own| (own.column, own)).collect();
        let wanted =
            wanted_variables(query.parts().into_iter().flatten().map(|own| &own.value), &formulas);
        let mut shared = HashSet::new();
        loop {
            let mut builder = Builder {
                formulas: &formulas,
                columns: &program.columns,
                wanted: &wanted,
                frames: vec![Frame::new(Holds::All)],
                continuous: Vec::new(),
                uses: HashMap::new(),
                shared: &shared,
                slots: FIRST_FREE,
                spent: 0,
            };
            let mut results = [None; 3];
            for (result, expr) in results.iter_mut().zip(query.parts()) {
                *result = expr
                    .map(|own| builder.value(own, Site { member: 0, place: &own.place }))
                    .transpose()?;
            }
            // A pool is drawn in order only if nothing else reads its entries, which shows only now.
            let overused =
                builder.uses.iter().filter(|(_, uses)| **uses > 1).map(|((id, _), _)| *id);
            let overused: Vec<Id> = overused.filter(|id| !shared.contains(id)).collect();
            let mut operations = builder.frames.remove(0).operations;
            if overused.is_empty() {
                mark_tracked(
                    &mut operations,
                    &mut results.iter().filter_map(|own| own.and_then(Value::slot)).collect(),
                );
                if query.is_only_for_mean {
                    mark_averaged(&mut operations, &results[1..]);
                }
                return Ok((Self::ordered(operations), results));
            }
            shared.extend(overused);
        }
    }
}

impl Builder<'_> {
    pub fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("the query has a frame")
    }

    pub fn value(&mut self, expr: &Expr, at: Site) -> Result<Value> {
        let lowered = self.lower(expr, at)?;
        self.plain(&lowered)
    }

    pub fn lower(&mut self, expr: &Expr, at: Site) -> Result<Lowered> {
        if let Some(constant) = expr.as_tracked() {
            return Ok(Lowered::Plain(Value::Constant(constant)));
        } else if let Some(known) = self.frame().known.get(&(expr.id(), at.member)) {
            return Ok(known.clone());
        }
        let lowered = if self.frame().holds(expr) {
            deeper(|| self.work_out(expr, at))?
        } else {
            let mut inner = self.frames.pop().expect("the query's frame holds all");
            let value = self.value(expr, at)?;
            inner.captured.extend(value.slot());
            self.frames.push(inner);
            Lowered::Plain(value)
        };
        self.frame().known.insert((expr.id(), at.member), lowered.clone());
        Ok(lowered)
    }

    /// Lowers something into a circuit of its own. Gives that, and the slots that it captures.
    pub fn within<T>(
        &mut self,
        holds: Holds,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Circuit, BTreeSet<Slot>)> {
        self.frames.push(Frame::new(holds));
        let result = lower(self)?;
        let Frame { operations, captured, .. } = self.frames.pop().expect("it was pushed");
        Ok((result, Circuit::ordered(operations), captured))
    }

    fn work_out(&mut self, expr: &Expr, at: Site) -> Result<Lowered> {
        let parts = expr.parts();
        match expr.node() {
            Node::Column(column) => self.column(*column, at.member),
            Node::Assigned(_, label) => {
                self.checked(&parts[0], &label.what, Site { place: &label.place, ..at })
            }
            Node::Across(operator, members) => {
                let first = self.lower(&parts[0], Site { member: 0, ..at })?;
                (1..*members).try_fold(first, |left, member| {
                    let at = Site { member, ..at };
                    let right = self.lower(&parts[0], at)?;
                    self.combined(&Node::Binary(*operator), &[left, right], at)
                })
            }
            Node::Final(variable) => {
                let key = (parts[0].id(), at.member);
                if !self.frame().finals.contains_key(&key) {
                    let finals = self.repeat(&parts[0], at)?;
                    self.frame().finals.insert(key, finals);
                }
                Ok(Lowered::Plain(self.frame().finals[&key][*variable].expect("it was wanted")))
            }
            Node::Ranked(pool, rank) => match self.ranked(pool, *rank, at)? {
                Some(value) => Ok(Lowered::Plain(value)),
                None => self.lower(&parts[0], at),
            },
            Node::Draw(site, draw) => {
                if site.loops != expr.loops() {
                    let error = at.place.error("`once` in a loop has no exact answer here");
                    return Err(error.help("draw it in `start` instead"));
                }
                *self.uses.entry((expr.id(), at.member)).or_default() += 1;
                let arguments =
                    parts.iter().map(|part| self.value(part, at)).collect::<Result<Vec<_>>>()?;
                Ok(self.continuous_draw(draw, &arguments, at)?.unwrap_or_else(|| {
                    let [value] = self.push(Action::Draw(expr.clone()), arguments, at);
                    Lowered::Plain(value)
                }))
            }
            node => {
                let parts =
                    parts.iter().map(|part| self.lower(part, at)).collect::<Result<Vec<_>>>()?;
                self.combined(node, &parts, at)
            }
        }
    }

    fn column(&mut self, column: ColumnId, member: usize) -> Result<Lowered> {
        let is_of_group = column.0 < self.columns.len() && self.columns[column].is_of_group;
        let member = if is_of_group { 0 } else { member };
        if !self.frame().columns.contains_key(&(column, member)) {
            let Formula { what, expr, .. } = self.formulas[&column];
            let lowered = self.checked(expr, what, Site { member, place: &expr.place })?;
            self.frame().columns.insert((column, member), lowered);
        }
        Ok(self.frame().columns[&(column, member)].clone())
    }

    pub fn checked(&mut self, expr: &Expr, what: &str, at: Site) -> Result<Lowered> {
        let lowered = self.lower(expr, at)?;
        if expr.may_fail() {
            let probe = self.probe(&lowered, at)?;
            let [] = self.push(Action::Require(what.to_owned()), vec![probe], at);
        }
        Ok(lowered)
    }

    pub fn binary(&mut self, operator: Binary, left: Value, right: Value, at: Site) -> Value {
        self.apply(Node::Binary(operator), &[left, right], at)
    }

    pub fn apply(&mut self, node: Node, arguments: &[Value], at: Site) -> Value {
        if let (Node::Select, Value::Constant(index)) = (&node, arguments[0])
            && let Some(option) =
                arguments.get(index.value as usize + 1).filter(|_| index.value >= 0.0)
        {
            return *option;
        }
        let mut columns = (0..).map(ColumnId).map(Node::Column);
        let part = |value: &Value| match *value {
            Value::Constant(value) => Expr::of_tracked(value, Type::Real),
            Value::In(_) => Expr::within(
                columns.next().expect("they go on"),
                Vec::new(),
                Type::Real,
                Bounds::ANY,
            ),
        };
        let expr = Expr::folded(node, arguments.iter().map(part).collect(), Type::Real);
        if let Some(constant) = expr.as_tracked() {
            return Value::Constant(constant);
        }
        let [value] = self.push(Action::Apply(expr), arguments.to_vec(), at);
        value
    }

    /// Adds an operation that has `N` outputs.
    pub fn push<const N: usize>(
        &mut self,
        action: Action,
        arguments: Vec<Value>,
        at: Site,
    ) -> [Value; N] {
        let outputs = [(); N].map(|()| self.fresh());
        self.add(action, arguments, outputs.into(), at);
        outputs.map(Value::In)
    }

    pub fn add(
        &mut self,
        action: Action,
        arguments: Vec<Value>,
        outputs: Vec<Slot>,
        Site { member, place }: Site,
    ) {
        let operation = Operation {
            action,
            arguments,
            outputs,
            member,
            is_tracked: true,
            place: place.clone(),
        };
        self.frame().operations.push(operation);
    }

    pub fn fresh(&mut self) -> Slot {
        self.slots += 1;
        self.slots - 1
    }

    pub fn spend(&mut self, place: &Place) -> Result<()> {
        self.spent += 1;
        if self.spent > MOST_OPERATIONS { Err(too_many_states(place)) } else { Ok(()) }
    }
}
