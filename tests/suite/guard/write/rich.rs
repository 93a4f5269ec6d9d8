//! Scripts with lists, functions and every draw that can be worked out: their outline and their single values.

use super::{COMPARISONS, Dice, USUAL_CHANCES, scaling};
use crate::guard::script::{Line, Scale, Script};
use crate::guard::term::{Name, Term, call, clamp, int, join};

/// A list's term, and how short it can be.
#[derive(Clone)]
pub struct List {
    pub term: Term,
    pub least: i64,
}

/// What a term may read. An entry that is there twice is read more often.
#[derive(Clone, Default)]
pub struct Scope {
    pub numbers: Vec<Term>,
    pub lists: Vec<List>,
    /// Names of `uniform` draws.
    pub reals: Vec<Name>,
    /// How many comprehensions stand around the term.
    pub nesting: usize,
}

/// What a function takes or gives.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Number,
    /// With at least this many entries.
    List(i64),
    /// With these numbers among its fields.
    Record([Name; 2]),
}

#[derive(Clone, Copy)]
pub struct Signature {
    pub name: Name,
    pub takes: Shape,
    pub gives: Shape,
}

pub struct Writer<'a> {
    pub dice: &'a mut Dice,
    pub scope: Scope,
    pub functions: Vec<Signature>,
}

impl Writer<'_> {
    pub fn constant(&mut self, low: i64, high: i64) -> Term {
        Term::Number(self.dice.between(low, high))
    }

    pub fn named(&mut self) -> Term {
        self.dice.pick(&self.scope.numbers)
    }

    /// A number with no draw in it.
    pub fn settled(&mut self) -> Term {
        if self.dice.one_in(2) { self.named() } else { self.constant(1, 3) }
    }

    /// One of these chances, which may depend on a name.
    fn chance_among(&mut self, all: &[&'static str]) -> Term {
        let [a, b] = [(); 2].map(|()| Term::Decimal(self.dice.pick(all)));
        if self.dice.one_in(3) { call("if", [self.test_of_name(), a, b]) } else { a }
    }

    pub fn test_of_name(&mut self) -> Term {
        join(self.named(), self.dice.pick(&COMPARISONS), self.constant(0, 3))
    }

    fn uniform(&mut self) -> Term {
        let high =
            if self.dice.one_in(4) { clamp(self.named(), 1, 3) } else { self.constant(1, 2) };
        call("uniform", [self.constant(-1, 0), high])
    }

    /// A continuous value, in which a multiple of a half is still a multiple of a half of its draw.
    fn real(&mut self) -> Term {
        let draw = match self.scope.reals.last() {
            Some(name) if !self.dice.one_in(4) => Term::Name(name),
            _ => self.uniform(),
        };
        match self.dice.between(0, 4) {
            0 => join(draw, "+", self.settled()),
            1 => join(self.settled(), "-", draw),
            _ => draw,
        }
    }

    fn rounded(&mut self) -> Term {
        match self.dice.between(0, 3) {
            0 => call("floor", [join(self.real(), "*", Term::Number(self.dice.pick(&[2, -2])))]),
            _ => call(self.dice.pick(&["floor", "floor", "ceil", "round"]), [self.real()]),
        }
    }

    fn drawn(&mut self) -> Term {
        match self.dice.between(0, 11) {
            0 | 1 => {
                let divisor = Term::Number(self.dice.pick(&[2, 4]));
                call("round_random", [join(self.settled(), "/", divisor)])
            }
            2 => {
                let tries = call("geometric", [self.chance_among(&["0.9", "0.75", "1"])]);
                if self.dice.one_in(2) { join(tries, "min", self.constant(2, 3)) } else { tries }
            }
            3 | 4 => self.rounded(),
            5 => call("binomial", [self.count(0, 3).0, self.chance_among(&USUAL_CHANCES)]),
            _ => int(self.dice.between(0, 1), self.dice.between(2, 3)),
        }
    }

    pub fn number(&mut self, depth: u32) -> Term {
        match self.dice.between(if depth > 0 { 0 } else { 10 }, 13) {
            0 | 1 => {
                let operator = self.dice.pick(&["+", "+", "-", "*", "min", "max"]);
                join(self.number(depth - 1), operator, self.number(depth - 1))
            }
            2 => call("if", [self.condition(depth - 1), self.number(depth), self.number(0)]),
            3..=5 if !self.functions.is_empty() => self.result(depth - 1),
            3 if !self.scope.reals.is_empty() => self.rounded(),
            3..=9 => self.summary(depth - 1),
            10 => self.drawn(),
            11 => self.constant(-1, 3),
            _ => self.named(),
        }
    }

    pub fn condition(&mut self, depth: u32) -> Term {
        let comparison = self.dice.pick(&COMPARISONS);
        match self.dice.between(if depth > 0 { 0 } else { 8 }, 12) {
            0 => join(
                self.condition(depth - 1),
                self.dice.pick(&["and", "or"]),
                self.condition(depth - 1),
            ),
            1 | 2 => call(self.dice.pick(&["any", "all"]), [self.conditions(depth - 1)]),
            3 => join(self.number(0), self.dice.pick(&["in", "not in"]), self.list(depth - 1).term),
            4 | 5 if !self.scope.reals.is_empty() => self.threshold(),
            4..=7 => join(self.number(depth), comparison, self.constant(1, 3)),
            8 => call("chance", [self.chance_among(&USUAL_CHANCES)]),
            9 => self.threshold(),
            _ => join(self.named(), comparison, self.number(0)),
        }
    }

    fn threshold(&mut self) -> Term {
        let cut = Term::Decimal(self.dice.pick(&["0.5", "1.5", "-0.5"]));
        let cut = if self.dice.one_in(3) { self.settled() } else { cut };
        let [a, b] = if self.dice.one_in(3) { [cut, self.real()] } else { [self.real(), cut] };
        join(a, self.dice.pick(&["<", "<=", ">", ">="]), b)
    }

    /// Gives a name a value, which later terms may then read.
    pub fn line(&mut self, name: Name, depth: u32) -> Line {
        let own = Term::Name(name);
        let record = self.functions.iter().find_map(|function| match function.gives {
            Shape::Record(fields) => Some((*function, fields)),
            _ => None,
        });
        let term = match (self.dice.between(0, 7), record) {
            (0..=3, Some((function, fields))) => {
                let term = self.call_of(function, 0);
                self.scope
                    .numbers
                    .extend(fields.map(|field| Term::Field(own.clone().into(), field)));
                term
            }
            (0, _) => {
                let term = self.uniform();
                self.scope.reals.push(name);
                term
            }
            (1 | 2, _) => {
                let term = self.number(depth);
                self.scope.numbers.extend([own.clone(), own]);
                term
            }
            _ => {
                let list = if self.dice.one_in(2) { self.pool() } else { self.list(depth) };
                self.scope.lists.push(List { term: own, least: list.least });
                list.term
            }
        };
        (name, term)
    }

    /// A condition that mostly reads what the number reads, so that the two depend on each other.
    fn outcome(&mut self) -> Term {
        let (lists, numbers) = (self.scope.lists.clone(), self.scope.numbers[2..].to_vec());
        let read = match self.dice.between(0, 5) {
            0..=2 if !lists.is_empty() => {
                let list = self.dice.pick(&lists);
                self.summary_of(list)
            }
            0..=3 if !numbers.is_empty() => self.dice.pick(&numbers),
            _ => return self.condition(1),
        };
        join(read, self.dice.pick(&COMPARISONS), self.constant(1, 2))
    }

    /// A number that reads a loop's tally, often in a way that lets its mean take a shortcut.
    fn of_tally(&mut self) -> Term {
        let tally = Term::Name(self.dice.pick(&["total", "total", "steps"]));
        match self.dice.between(0, 5) {
            0 | 1 => tally,
            2 => call("if", [self.condition(0), tally, self.number(0)]),
            _ => join(tally, self.dice.pick(&["+", "-", "*", "*", "min"]), self.number(0)),
        }
    }
}

pub fn rich(dice: &mut Dice) -> Script {
    let kind = dice.between(0, 9);
    let first = if dice.one_in(3) { int(0, dice.between(1, 2)) } else { Term::Number(2) };
    let scope = Scope { numbers: ["bonus", "first"].map(Term::Name).into(), ..Scope::default() };
    let mut writer = Writer { dice, scope, functions: Vec::new() };

    let names =
        &["inner", "outer"][..if kind < 4 { 0 } else { writer.dice.between(kind / 7, 2) as usize }];
    let functions = names.iter().map(|name| writer.function(name)).collect();
    let repeat = matches!(kind, 4..=6).then(|| writer.repeat());
    let columns = if repeat.is_some() {
        writer.dice.between(0, 2) / 2
    } else {
        writer.dice.between(0, 4).div_euclid(2) + i64::from(kind < 2)
    };
    let columns =
        ["a", "b", "c"][..columns as usize].iter().map(|name| writer.line(name, 2)).collect();

    let value = match writer.dice.between(0, 3) {
        1.. if repeat.is_some() => writer.of_tally(),
        1.. if !writer.functions.is_empty() => writer.result(1),
        0 => writer.number(2),
        _ => writer.summary(2),
    };
    let [hit, given] = [(); 2].map(|()| writer.outcome());

    let members = if dice.one_in(6) { dice.between(2, 3) as usize } else { 1 };
    let (scale, offset) = if dice.one_in(4) { scaling(dice) } else { (Scale::Rational("1"), "0") };
    let (outputs, across) = ([value, hit, given], dice.pick(&["sum", "best"]));
    let mut script =
        Script { functions, first, repeat, columns, outputs, members, across, scale, offset };
    // A loop that is never run must not excuse the script from the checks that need an end.
    for name in names.iter().rev() {
        if !script.calls(name) {
            script.functions.retain(|own| own.name != *name);
        }
    }
    script
}
