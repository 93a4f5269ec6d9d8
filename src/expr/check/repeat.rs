//! Checking a loop.
//!
//! A step may widen a type, lengthen a list or bring a new name, and so change what earlier lines
//! mean. So the body is checked again until its shapes stand still, and then with the bounds that
//! its variables were found to keep to.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;

use super::shape::{Leaf, Shape};
use super::value::{Term, Value};
use super::{Checker, Rolls};
use crate::base::block::{Type, WrittenLoop};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::source::Text;
use crate::expr::graph::Graph;
use crate::expr::operator::Binary;
use crate::expr::repeat::{Line, Loop, Loops, MOST_NESTING, Rules, USUAL_CAP, Variable};
use crate::expr::tree::{Expr, Label, Node};
use crate::random::Decision;

/// The name under which a loop counts its steps.
pub const STEPS: &str = "steps";
const MOST_PASSES: usize = 100;

pub(super) struct Checked {
    /// The names that it leaves behind, of which the first is `steps`.
    pub finals: Vec<(Text, Term)>,
    pub whole: Expr,
}

/// What is known of a loop between passes.
struct Draft<'w> {
    written: &'w WrittenLoop,
    function: Option<&'w Text>,
    /// What the draws of its steps are keyed by.
    owner: Decision,
    names: IndexMap<String, Name>,
    /// The bounds of each leaf, by its path.
    bounds: HashMap<String, Bounds>,
    /// Whether a leaf with no bounds yet is taken to keep its starting value, or to have any.
    is_hopeful: bool,
}

#[derive(Clone)]
struct Name {
    text: Text,
    shape: Shape,
    /// Its starting value, or if only a step sets it, one that it has had.
    first: Term,
    is_started: bool,
}

impl Checker<'_> {
    /// `function` is the one whose body it is, with its `arguments`.
    pub(super) fn repeat(
        &mut self,
        written: &WrittenLoop,
        function: Option<&Text>,
        arguments: &[(&Text, &Term)],
    ) -> Result<Checked> {
        if self.depth == MOST_NESTING {
            return Err(written
                .until
                .error(format!("loops stand in each other past the limit of {MOST_NESTING}")));
        }
        let owner =
            |part: &str| function.map_or(Decision::named(part), |_| self.rolls.owner.of(part));
        let [of_start, owner] = ["column", "step"].map(owner);
        let names = self.start(written, arguments, of_start)?;
        let mut draft = Draft {
            written,
            function,
            owner,
            names: names.clone(),
            bounds: HashMap::new(),
            is_hopeful: false,
        };
        self.is_unbounded = false;
        let terms = self.terms;
        let own = match self.settle(&mut draft) {
            // The length of a list rests on a variable, whose bounds are then found from below.
            Err(_) if self.is_unbounded => {
                (draft.names, draft.is_hopeful, self.terms) = (names, true, terms);
                draft.bounds.clear();
                self.settle(&mut draft)?
            }
            own => own?,
        };

        // What only a step sets has no value if no step is taken.
        let may_skip = own.may_skip;
        let shown = draft.names.into_values().take_while(|name| name.is_started || !may_skip);
        let (whole, finals) = own.into_finals();
        let mut finals = finals.into_iter();
        let last = |name: Name| {
            (name.text, name.shape.filled(&mut finals, &name.first.with(whole.clone())))
        };
        Ok(Checked { finals: shown.map(last).collect(), whole })
    }

    /// The names that have a value before the first step. An argument that a step assigns is one.
    fn start(
        &mut self,
        WrittenLoop { start, step, until, .. }: &WrittenLoop,
        arguments: &[(&Text, &Term)],
        owner: Decision,
    ) -> Result<IndexMap<String, Name>> {
        if let Some((name, _)) = start.iter().chain(step).find(|(name, _)| name.value == STEPS) {
            return Err(name.error("a loop counts its own `steps`").help("choose another name"));
        }
        let counter = until.with(STEPS.to_owned());
        let zero = Term {
            value: Expr::number(0.0).into(),
            source: Arc::new(until.clone()),
            span: 0..until.len(),
        };
        let outer = self.locals.len();
        self.bind(STEPS, Some(zero.value.clone()));
        let mut all = vec![(counter, zero)];
        let is_assigned = |name: &Text| step.iter().any(|(own, _)| own.value == name.value);
        let assigned = arguments.iter().filter(|(name, _)| is_assigned(name));
        all.extend(assigned.map(|&(name, term)| (name.clone(), term.clone())));
        let checked = start.iter().enumerate().try_for_each(|(line, (name, text))| {
            let term = self.rolling_as(stream_of(start, line, owner), |own| own.line(text))?;
            self.bind(name, Some(term.value.clone()));
            all.push((name.clone(), term));
            Ok(())
        });
        self.locals.truncate(outer);
        checked.and_then(|()| {
            let named = |(text, first): (Text, Term)| {
                Ok((
                    text.value.clone(),
                    Name { shape: Shape::of(&first)?, text, first, is_started: true },
                ))
            };
            all.into_iter().map(named).collect()
        })
    }

    fn settle(&mut self, draft: &mut Draft) -> Result<Loop> {
        let terms = self.terms;
        for _ in 0..MOST_PASSES {
            self.terms = terms;
            let (locals, rolls, guard) = (self.locals.len(), self.rolls, self.guard.clone());
            let outer_doubts = self.doubts.replace(None);
            self.depth += 1;
            let rules = self.pass(draft);
            self.depth -= 1;
            self.locals.truncate(locals);
            (self.rolls, self.guard) = (rolls, guard);
            let doubt = std::mem::replace(&mut self.doubts, outer_doubts).flatten();
            let rules = rules
                .map_err(|error| doubt.clone().filter(|_| !self.is_unbounded).unwrap_or(error))?;
            let Some(rules) = rules else { continue };

            let (own, ever) = Loop::new(rules);
            let assumed = own.variables.iter().map(|variable| variable.state.bounds);
            let is_settled = match draft.is_hopeful {
                true => {
                    ever.iter().zip(assumed.clone()).all(|(ever, assumed)| ever.is_within(assumed))
                }
                false => !draft.bounds.is_empty(),
            };
            if is_settled {
                return doubt.map_or(Ok(()), |error| self.doubt(error)).map(|()| own);
            }
            let leaves = draft.names.iter().flat_map(|(path, name)| name.shape.leaves(path));
            let found =
                ever.into_iter().zip(assumed).map(|(ever, assumed)| match draft.is_hopeful {
                    true => ever.union(assumed),
                    false => ever,
                });
            draft.bounds = leaves.map(|leaf| leaf.path).zip(found).collect();
        }
        let longest = draft.names.values().max_by_key(|name| name.shape.width());
        let name = &longest.expect("every loop has its steps").text;
        Err(name
            .error(format!("`{}` grows with each step, and has no greatest length", name.value))
            .help("say how long a list gets, as in `(xs + [x])[1..5]` or `dice(min(n, 20), 6)`"))
    }

    /// Checks the step and `until` once. `None` if that changed a shape.
    fn pass(&mut self, draft: &mut Draft) -> Result<Option<Rules>> {
        let WrittenLoop { step, until, cap, .. } = draft.written;
        let (depth, enclosing) = (self.depth - 1, self.rolls.loops);
        let guard = self.guard.clone();
        self.guard = Expr::flag(guard.as_constant() != Some(0.0));
        self.rolls = Rolls { loops: enclosing.and(Loops::at(depth)), ..self.rolls };

        let mut variables = IndexMap::new();
        for (path, name) in &draft.names {
            variables.insert(path.clone(), self.variables(path, name, draft)?);
        }
        let outer = self.locals.len();
        for (name, _) in step {
            self.bind(name, None);
        }
        let counter = &mut variables[0][0];
        counter.next = counter.state.clone().combined(Binary::Add, Expr::number(1.0));
        for (path, name) in draft.names.iter().filter(|(_, name)| name.is_started) {
            self.bind(path, Some(held(name, &variables[path], |own| &own.next)));
        }

        let mut lines = Vec::new();
        let mut is_changed = false;
        for (line, (name, text)) in step.iter().enumerate() {
            let term = self.rolling_as(stream_of(step, line, draft.owner), |own| own.line(text))?;
            is_changed |= draft.widen(name, &term)?;
            let shape = &draft.names[&name.value].shape;
            let values =
                self.laid_out(&term, shape)?.into_iter().map(|own| self.assigned(own, name, text));
            let values: Vec<Expr> = values.collect();
            let value = shape.filled(&mut values.iter().cloned(), &term);
            add_lines(name, &value, &mut lines);
            self.bind(name, Some(value.value));
            let own = variables.get_mut(&name.value).into_iter().flatten();
            own.zip(values).for_each(|(variable, next)| variable.next = next);
        }
        if is_changed {
            return Ok(None);
        }

        self.locals.truncate(outer);
        for (path, name) in &draft.names {
            self.bind(path, Some(held(name, &variables[path], |own| &own.state)));
        }
        let drawn = self.drawn;
        let was_in_until = std::mem::replace(&mut self.is_in_until, true);
        let test = self.rolling_as(draft.owner.of(""), |own| own.line(until));
        self.is_in_until = was_in_until;
        let test = test?.condition()?;
        let has_draw = self.drawn > drawn && test.is_random();
        let read = Graph::of([&test]);
        let unset = draft.names.iter().filter(|(_, name)| !name.is_started);
        let is_any_unset =
            unset.flat_map(|(path, _)| &variables[path]).any(|own| read.has(&own.state));
        let label = Label { what: "`until`".to_owned(), place: until.place.clone() };
        let raised_cap = self.scope.columns.and_then(|columns| columns.raised_cap);
        Ok(Some(Rules {
            function: draft.function.map(|name| name.value.clone()),
            depth,
            enclosing,
            guard,
            variables: variables.into_values().flatten().collect(),
            may_skip: !has_draw && !is_any_unset,
            until: Expr::new(Node::Assigned(Loops::at(depth), label), vec![test], Type::Flag),
            place: until.place.clone(),
            cap: cap.or(raised_cap).unwrap_or(USUAL_CAP),
            is_cap_given: cap.is_some(),
            lines,
        }))
    }

    /// The variables that hold a name, as yet with no step that changes them.
    fn variables(&mut self, path: &str, name: &Name, draft: &Draft) -> Result<Vec<Variable>> {
        self.spend(name.shape.width(), &name.first)?;
        let leaves = name.shape.leaves(path);
        let starts = match name.is_started {
            true => self.laid_out(&name.first, &name.shape)?,
            false => leaves.iter().map(|leaf| Expr::constant(0.0, leaf.ty.clone())).collect(),
        };
        let label = Label { what: format!("`{path}`"), place: name.first.text().place };
        let variable = |(Leaf { path, ty, most, .. }, start): (Leaf, Expr)| {
            let bounds = draft.bounds.get(&path).copied().unwrap_or(match (most, &ty) {
                (Some(most), _) => Bounds::new(0, most as f64),
                (_, Type::Flag) => Bounds::UNIT,
                _ if draft.is_hopeful => start.bounds,
                _ => Bounds::ANY,
            });
            let state =
                Expr::within(Node::State(Loops::at(self.depth - 1)), Vec::new(), ty, bounds);
            Variable { next: state.clone(), state, start, label: label.clone() }
        };
        Ok(leaves.into_iter().zip(starts).map(variable).collect())
    }

    fn assigned(&self, value: Expr, name: &Text, text: &Text) -> Expr {
        if value.as_constant().is_some_and(f64::is_finite) {
            return value;
        }
        let label = Label { what: format!("`{}`", name.value), place: text.place.clone() };
        let ty = value.ty.clone();
        Expr::new(Node::Assigned(Loops::at(self.depth - 1), label), vec![value], ty)
    }
}

impl Draft<'_> {
    /// Makes the shape of a name hold `term` too. Returns whether that changed it.
    fn widen(&mut self, name: &Text, term: &Term) -> Result<bool> {
        let shape = Shape::of(term)?;
        let Some(known) = self.names.get_mut(&name.value) else {
            let new = Name { text: name.clone(), shape, first: term.clone(), is_started: false };
            self.names.insert(name.value.clone(), new);
            return Ok(true);
        };
        let joined = known.shape.joined(&shape).ok_or_else(|| {
            let (was, now) = (known.shape.name(), shape.name());
            term.error(format!("`{}` starts as a {was}, but this makes it a {now}", name.value))
        })?;
        Ok(std::mem::replace(&mut known.shape, joined) != known.shape)
    }
}

/// A name's value, from one side of its variables.
fn held(name: &Name, variables: &[Variable], side: fn(&Variable) -> &Expr) -> Value {
    let like = name.first.with(Expr::flag(false));
    name.shape.filled(&mut variables.iter().map(side).cloned(), &like).value
}

/// What keys the draws of a line: its name, and how often that was assigned before.
fn stream_of(lines: &[(Text, Text)], line: usize, owner: Decision) -> Decision {
    let name = &lines[line].0;
    let earlier = lines[..line].iter().filter(|(other, _)| other.value == name.value);
    earlier.fold(owner.of(name), |decision, _| decision.of("again"))
}

/// Adds what `explain` tells of an assignment.
fn add_lines(name: &str, term: &Term, lines: &mut Vec<Line>) {
    let (is_list, values) = match &term.value {
        Value::List(list) => {
            let entry =
                |(entry, is_there): (&Term, &Expr)| Some([is_there.clone(), entry.single().ok()?]);
            (true, list.each().map(entry).collect())
        }
        Value::Record(record) if record.name.is_none() => {
            for (field, value) in &record.fields {
                add_lines(&format!("{name}.{field}"), &term.with(value.clone()), lines);
            }
            return;
        }
        _ => (false, term.single().ok().map(|value| vec![[Expr::flag(true), value]])),
    };
    lines.extend(values.map(|values| Line { name: name.to_owned(), is_list, values }));
}
