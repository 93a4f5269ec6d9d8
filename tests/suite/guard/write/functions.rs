//! Functions and loops at random, and calls of them.

use super::rich::{List, Shape, Signature, Writer};
use crate::guard::script::{Function, Line, Loop};
use crate::guard::term::{Name, Term, call, chance, clamp, each, int, join};

const X: Term = Term::Name("x");
const TOTAL: Term = Term::Name("total");
const ROLL: Term = Term::Name("roll");
const HAND: Term = Term::Name("hand");

impl Writer<'_> {
    pub fn call_of(&mut self, function: Signature, depth: u32) -> Term {
        let argument = match function.takes {
            Shape::List(_) if self.scope.lists.is_empty() => call("dice", [2, 3].map(Term::Number)),
            Shape::List(_) => self.dice.pick(&self.scope.lists).term,
            _ => self.number(depth),
        };
        call(function.name, [argument])
    }

    /// A number that comes from one of the script's functions.
    pub fn result(&mut self, depth: u32) -> Term {
        let last = *self.functions.last().unwrap();
        let function = if self.dice.one_in(4) { self.functions[0] } else { last };
        let term = self.call_of(function, depth.saturating_sub(1));
        let number = match function.gives {
            Shape::Number => term,
            Shape::List(least) => self.summary_of(List { term, least }),
            Shape::Record(fields) => Term::Field(term.into(), self.dice.pick(&fields)),
        };
        if self.dice.one_in(5) {
            call("if", [self.condition(0), number, self.settled()])
        } else {
            number
        }
    }

    /// It may call those that were written before it.
    pub fn function(&mut self, name: Name) -> Function {
        let outside = self.scope.clone();
        let (parameter, takes) = if self.dice.one_in(4) {
            self.scope.lists.push(List { term: Term::Name("xs"), least: 0 });
            ("xs", Shape::List(0))
        } else {
            self.scope.numbers.extend([Term::Name("n"), Term::Name("n")]);
            ("n", Shape::Number)
        };
        let repeat = self.dice.one_in(2).then(|| self.repeat());
        let mut lines = Vec::new();
        if repeat.is_none() {
            lines.push(self.line("held", 1));
            lines.push(("x", self.number(1)));
            self.scope.numbers.extend([X, X]);
            if self.dice.one_in(2) {
                lines.push(("x", join(X, self.dice.pick(&["+", "max", "*"]), self.number(0))));
            }
        }
        let (gives, shape) = match self.dice.between(0, 5) {
            0 if repeat.is_some() => {
                (None, Shape::Record([self.dice.pick(&["x", "steps"]), "total"]))
            }
            0 => {
                lines.push(("total", self.number(1)));
                (None, Shape::Record(["x", "total"]))
            }
            1 => {
                let list = self.list(1);
                (Some(list.term), Shape::List(list.least))
            }
            2 | 3 if repeat.is_some() => (Some(TOTAL), Shape::Number),
            4 if repeat.is_some() => (Some(clamp(self.named(), 0, 3)), Shape::Number),
            _ => (Some(join(X, "+", self.number(1))), Shape::Number),
        };
        self.scope = outside;
        self.functions.push(Signature { name, takes, gives: shape });
        Function { name, parameter, lines, repeat, gives }
    }

    /// A step's change to a list that has at least `least` entries, and keeps that many.
    fn next_hand(&mut self, least: i64) -> Term {
        let next = self.for_entry(|own, name| {
            let entry = Term::Name(name);
            match own.dice.between(if least > 0 { 0 } else { 2 }, if least > 0 { 1 } else { 3 }) {
                0 => each(join(entry, own.dice.pick(&["max", "min"]), int(1, 2)), name, HAND, None),
                1 => each(call("if", [own.condition(0), entry, int(1, 2)]), name, HAND, None),
                2 => each(entry, name, HAND, Some(own.condition(0))),
                _ => call(
                    "dice",
                    [call("count", [join(HAND, ">=", Term::Number(2))]), Term::Number(2)],
                ),
            }
        });
        match self.dice.between(0, 3) {
            0 => call("sorted", [next]),
            1 => call("highest", [Term::Number(2), next]),
            _ => next,
        }
    }

    /// Mostly a plain sum, and otherwise something near one, whose mean allows no shortcut.
    fn next_total(&mut self) -> Term {
        let gain = match self.dice.between(0, 3) {
            0 => clamp(self.number(1), -1, 1),
            1 => call("if", [self.condition(0), self.constant(1, 2), Term::Number(0)]),
            _ => self.dice.pick(&[X, ROLL]),
        };
        match self.dice.between(0, 11) {
            0 => join(TOTAL, "max", gain),
            1 => join(gain, "-", TOTAL),
            2 => call("if", [self.condition(0), join(TOTAL, "+", gain), Term::Number(0)]),
            3 | 4 => call("if", [self.condition(0), join(TOTAL, "+", gain), TOTAL]),
            5 => join(TOTAL, "-", gain),
            _ => join(TOTAL, "+", gain),
        }
    }

    /// An ending that comes soon, though at no sure step. It may add to the step's lines.
    fn open_ending(&mut self, step: &mut Vec<Line>) -> Term {
        match self.dice.between(0, 3) {
            0 => {
                step.push(("is_done", chance("0.9")));
                Term::Name("is_done")
            }
            1 => {
                let further = join(X, "+", Term::Number(1));
                step.retain(|(name, _)| *name != "x");
                step.insert(1, ("x", call("if", [chance("0.95"), further, self.constant(0, 1)])));
                join(X, ">=", Term::Number(2))
            }
            _ => chance(self.dice.pick(&["0.8", "0.9"])),
        }
    }

    /// A loop with a few states in `x` and perhaps in `hand`, and a tally in `total`. Its names stay in scope.
    pub fn repeat(&mut self) -> Loop {
        let last_step = self.dice.one_in(2).then(|| self.dice.between(2, 4));
        let x = if self.dice.one_in(2) { clamp(self.number(0), 0, 2) } else { Term::Number(0) };
        let mut start = vec![("x", x), ("total", self.constant(0, 1))];
        let hand = self.dice.one_in(3).then(|| self.dice.pick(&[0, 2]));
        if let Some(least) = hand {
            let entries = [self.constant(1, 2), Term::Number(2)];
            let is_drawn = self.dice.one_in(2);
            start.push((
                "hand",
                if is_drawn {
                    call("dice", [2, 2].map(Term::Number))
                } else {
                    Term::List(entries.into())
                },
            ));
            self.scope.lists.push(List { term: HAND, least });
        }
        self.scope.numbers.extend([X, X]);
        if self.dice.one_in(if last_step.is_some() { 2 } else { 8 }) {
            self.scope.numbers.push(self.dice.pick(&[TOTAL, Term::Name("steps")]));
        }

        let roll = match self.dice.between(0, 2) {
            0 | 1 if !self.functions.is_empty() => clamp(self.result(0), 0, 2),
            0 => clamp(self.number(1), 0, 2),
            _ => int(0, 1),
        };
        let mut step = vec![("roll", roll)];
        let after = self.scope.clone();
        self.scope.numbers.extend([ROLL, ROLL]);
        let moved = join(X, self.dice.pick(&["+", "-", "max"]), self.number(0));
        if self.dice.one_in(2) {
            step.extend([("x", moved), ("x", join(X, "mod", self.constant(2, 3)))]);
        } else {
            step.push(("x", clamp(moved, 0, 2)));
        }
        if let Some(least) = hand {
            step.push(("hand", self.next_hand(least)));
        }
        let position = self.dice.between(1, step.len() as i64) as usize;
        step.insert(position, ("total", self.next_total()));

        let mut until = match last_step {
            Some(last) => join(Term::Name("steps"), ">=", Term::Number(last)),
            None => self.open_ending(&mut step),
        };
        if self.dice.one_in(2) {
            let depth = u32::from(hand.is_some());
            until = join(self.condition(depth), "or", until);
        }
        self.scope = after;
        self.scope.numbers.extend([TOTAL, Term::Name("steps")]);
        let cap = self.dice.one_in(4).then(|| self.dice.pick(&[2, 3, 5, 25]));
        Loop { start, step, until, cap, last_step }
    }
}
