//! Following a script's terms, functions and loops through every way in which their draws can fall.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::chances::Chances;
use super::draws::{DRAWS, draw};
use super::value::{Names, Value, apply, function};
use crate::guard::script::{Function, Line, Loop};
use crate::guard::term::{Comprehension, Name, Term, number};

pub struct Follower<'a> {
    functions: &'a [Function],
    /// The results of calls, by the function and all that it sees.
    known: RefCell<BTreeMap<(Name, Names), Chances<Value>>>,
    /// How many more outcomes it may make. Once that is none, its results are empty.
    room: Cell<usize>,
}

fn with(names: &Names, name: Name, value: &Value) -> Names {
    let mut names = names.clone();
    names.insert(name, value.clone());
    names
}

fn sets(lines: &[Line], name: Name) -> bool {
    lines.iter().any(|(own, _)| *own == name)
}

impl<'a> Follower<'a> {
    pub fn new(functions: &'a [Function], room: usize) -> Self {
        Self { functions, known: RefCell::default(), room: room.into() }
    }

    pub fn has_room(&self, outcomes: usize) -> bool {
        self.room.set(self.room.get().saturating_sub(outcomes));
        self.room.get() > 0
    }

    /// Independent stretches of a list, put end to end.
    fn chained(&self, stretches: impl Iterator<Item = Chances<Vec<Value>>>) -> Chances<Vec<Value>> {
        let longer = |so_far: Chances<Vec<Value>>, next: Chances<Vec<Value>>| {
            if !self.has_room(so_far.len() * next.len() * (1 + so_far.words() / 4)) {
                return Chances::none();
            }
            so_far.both(&next, |a, b| [&a[..], b].concat())
        };
        stretches.reduce(longer).unwrap_or_else(|| Chances::certain(Vec::new()))
    }

    pub fn all(&self, terms: &[Term], names: &Names) -> Chances<Vec<Value>> {
        self.chained(terms.iter().map(|term| self.value(term, names).map(|own| vec![own.clone()])))
    }

    /// The entries of a comprehension, once the names before `over` have their values.
    fn entries(&self, own: &Comprehension, over: &[Line], names: &Names) -> Chances<Vec<Value>> {
        if let [(name, list), rest @ ..] = over {
            return self.value(list, names).then(|list| {
                let stretch = |entry| self.entries(own, rest, &with(names, name, entry));
                self.chained(list.entries().iter().map(stretch))
            });
        }
        self.value(own.filter.as_ref().unwrap_or(&Term::Number(1)), names).then(|is_kept| {
            self.all(if is_kept.holds() { std::slice::from_ref(&own.value) } else { &[] }, names)
        })
    }

    pub fn value(&self, term: &Term, names: &Names) -> Chances<Value> {
        if !self.has_room(1) {
            return Chances::none();
        }
        let list = |entries: &Vec<Value>| Value::List(entries.clone());
        match term {
            Term::Number(value) | Term::Category(value) => Chances::certain(Value::Whole(*value)),
            Term::Decimal(text) => Chances::certain(number(text).into()),
            Term::Name(name) => Chances::certain(names[name].clone()),
            Term::Operator(operator @ ("and" | "or"), parts) => {
                self.value(&parts[0], names).then(|left| {
                    if left.holds() == (*operator == "or") {
                        Chances::certain(left.clone())
                    } else {
                        self.value(&parts[1], names)
                    }
                })
            }
            Term::Operator(operator, parts) => {
                self.all(&**parts, names).map(|both| apply(operator, &both[0], &both[1]))
            }
            Term::Call("if", parts) => (self.value(&parts[0], names))
                .then(|test| self.value(&parts[if test.holds() { 1 } else { 2 }], names)),
            Term::Call(name, parts) => {
                let arguments = self.all(parts, names);
                match self.functions.iter().find(|own| own.name == *name) {
                    Some(own) => {
                        arguments.then(|all| self.counted(|| self.call(own, &all[0], names)))
                    }
                    None if DRAWS.contains(name) => {
                        arguments.then(|all| self.counted(|| draw(name, all)))
                    }
                    None => arguments.map(|all| function(name, all)),
                }
            }
            Term::List(entries) => self.all(entries, names).map(list),
            Term::Index(parts) => (self.all(&**parts, names))
                .map(|both| both[0].entries()[both[1].whole() as usize - 1].clone()),
            Term::Field(record, name) => self.value(record, names).map(|record| match record {
                Value::Record(fields) => fields[name].clone(),
                other => panic!("{other:?} is no record"),
            }),
            Term::For(own) => self.entries(own, &own.over, names).map(list),
        }
    }

    fn counted(&self, work: impl Fn() -> Chances<Value>) -> Chances<Value> {
        let outcomes = self.has_room(1).then(work);
        outcomes
            .filter(|own| self.has_room(own.len() * (1 + own.words())))
            .unwrap_or_else(Chances::none)
    }

    fn call(&self, function: &Function, argument: &Value, caller: &Names) -> Chances<Value> {
        let seen = ["bonus", "first"].map(|name| (name, caller[name].clone()));
        let key = (function.name, with(&seen.into(), function.parameter, argument));
        if let Some(known) = self.known.borrow().get(&key) {
            return known.clone();
        }
        let ends = match &function.repeat {
            Some(repeat) => self.repeat(repeat, &key.1),
            None => self.assign(Chances::certain(key.1.clone()), &function.lines),
        };
        let result = match &function.gives {
            Some(term) => ends.then(|names| self.value(term, names)),
            None => ends.map(|names| Value::Record(names.clone())),
        };
        self.known.borrow_mut().insert(key, result.clone());
        result
    }

    pub fn assign(&self, states: Chances<Names>, lines: &[Line]) -> Chances<Names> {
        lines.iter().fold(states, |states, (name, term)| {
            states.then(|names| self.value(term, names).map(|value| with(names, name, value)))
        })
    }

    fn has_draw(&self, term: &Term) -> bool {
        let draws = |own: &Function| {
            term.calls(&[own.name]) && own.terms().any(|inner| self.has_draw(inner))
        };
        term.calls(&DRAWS) || self.functions.iter().any(draws)
    }

    /// The states in which a loop ends, if it has no cap.
    pub fn repeat(&self, repeat: &Loop, outside: &Names) -> Chances<Names> {
        let Loop { start, step, until, .. } = repeat;
        let is_of_step = |name: Name| sets(step, name) && !sets(start, name);
        let is_asked_first = !self.has_draw(until)
            && !until.has(&|part| matches!(part, Term::Name(name) if is_of_step(name)));

        let mut going = self.assign(Chances::certain(outside.clone()), start);
        let mut ended = Vec::new();
        for steps in 0.. {
            going = going.map(|names| {
                let mut names = with(names, "steps", &Value::Whole(steps));
                names.retain(|name, _| !is_of_step(name));
                names
            });
            if steps > 0 {
                going = self.assign(going, step);
            } else if !is_asked_first {
                continue;
            }
            let asked = going
                .then(|names| self.value(until, names).map(|own| (own.holds(), names.clone())));
            ended.push(asked.keep(|(is_over, names)| is_over.then(|| names.clone())));
            going = asked.keep(|(is_over, names)| (!is_over).then(|| names.clone()));
            if going.len() == 0
                || !self.has_room(going.len() * going.words() / 8)
                || (repeat.last_step.is_none() && going.has_faded())
            {
                break;
            }
        }
        Chances::sum(ended)
    }
}
