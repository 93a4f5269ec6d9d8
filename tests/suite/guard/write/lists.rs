//! Lists at random, and the numbers and conditions that are read from them.

use super::COMPARISONS;
use super::rich::{List, Shape, Writer};
use crate::guard::term::{Comprehension, Name, Term, call, clamp, each, int, join};
use crate::guard::truth::DRAWS;

const ENTRIES: [Name; 8] = ["i", "j", "k", "l", "m", "o", "p", "q"];

impl Writer<'_> {
    /// A count that may vary, and the least that it can be.
    pub fn count(&mut self, low: i64, high: i64) -> (Term, i64) {
        match self.dice.between(0, 5) {
            0 => (int(low, high), low),
            1 => (clamp(self.named(), low, high), low),
            _ => {
                let fixed = self.dice.between(high.min(2), high);
                (Term::Number(fixed), fixed)
            }
        }
    }

    /// Writes something that may read the entry of a comprehension, whose name it is given.
    pub fn for_entry<T>(&mut self, write: impl FnOnce(&mut Self, Name) -> T) -> T {
        let outside = self.scope.clone();
        let name = ENTRIES[outside.nesting];
        self.scope.nesting += 1;
        self.scope.numbers.extend(vec![Term::Name(name); outside.numbers.len()]);
        let written = write(self, name);
        self.scope = outside;
        written
    }

    /// A hand of these cards, with their amounts as counts or as weights.
    fn deal(&mut self, cards: [Term; 3]) -> List {
        let least = self.dice.between(0, 1);
        let (count, least) = self.count(least, 3);
        let are_weights = self.dice.one_in(3);
        let pairs = cards.map(|card| {
            let amount = match self.dice.between(0, 5) {
                _ if are_weights => Term::Decimal(self.dice.pick(&["0.5", "0.25", "0.1", "0.9"])),
                0 => clamp(self.named(), 1, 2),
                _ => self.constant(1, 2),
            };
            join(card, ":", amount)
        });
        List { term: Term::Call("deal", [count].into_iter().chain(pairs).collect()), least }
    }

    /// A list that is drawn, and whose order the program may be able to ignore.
    pub fn pool(&mut self) -> List {
        let least = self.dice.between(0, 1);
        let most = self.dice.pick(&[2, 3, 3, 4]);
        let (count, least) = self.count(least, most);
        let term = match self.dice.between(0, 9) {
            0 | 1 => return self.deal([3, 0, 2].map(Term::Number)),
            2 => call("deal", [count, Term::List([2, 1, 2, 4].map(Term::Number).into())]),
            3..=5 => self.for_entry(|own, name| {
                // Entries that do not read their position are alike, as dice are.
                if !own.dice.one_in(4) {
                    own.scope
                        .numbers
                        .retain(|term| !matches!(term, Term::Name(own) if *own == name));
                }
                let value = if own.functions.is_empty() {
                    join(int(0, 1), own.dice.pick(&["+", "max", "*"]), own.number(0))
                } else {
                    own.result(0)
                };
                each(value, name, join(Term::Number(1), "..", count), None)
            }),
            6 => {
                let faces = vec![self.constant(-1, 1), self.settled(), self.constant(1, 2)];
                call("dice", [count, Term::List(faces)])
            }
            7 => call("dice", [count, self.count(1, 3).0]),
            _ => call("dice", [count, self.constant(2, 7 - most.max(3))]),
        };
        List { term, least }
    }

    fn comprehension(&mut self, depth: u32, value: fn(&mut Self, Name) -> Term) -> List {
        let list = self.list(depth);
        self.for_entry(|own, name| {
            let mut over = vec![(name, list.term)];
            let finish = |own: &mut Self, over: Vec<(Name, Term)>| {
                let filter = own.dice.one_in(2).then(|| own.condition(0));
                let least = if filter.is_some() || over.len() > 1 { 0 } else { list.least };
                let term =
                    Term::For(Comprehension { value: value(own, name), over, filter }.into());
                List { term, least }
            };
            if !own.dice.one_in(6) {
                return finish(own, over);
            }
            let inner = join(Term::Number(1), "..", clamp(Term::Name(name), 0, 2));
            own.for_entry(|own, second| {
                over.push((second, inner));
                finish(own, over)
            })
        })
    }

    pub fn list(&mut self, depth: u32) -> List {
        match self.dice.between(if depth > 0 { 0 } else { 8 }, 15) {
            0..=2 => {
                let ((count, fewest), list) = (self.count(0, 3), self.list(depth - 1));
                let term = call(self.dice.pick(&["highest", "lowest"]), [count, list.term]);
                List { term, least: list.least.min(fewest) }
            }
            3 => {
                let list = self.list(depth - 1);
                List { term: call("sorted", [list.term]), ..list }
            }
            4..=6 => self.comprehension(depth - 1, |own, name| match own.dice.between(0, 3) {
                0 => Term::Name(name),
                1 => own.number(u32::from(own.scope.nesting < 2)),
                _ => join(Term::Name(name), own.dice.pick(&["+", "*", "-", "min"]), own.number(0)),
            }),
            7 => {
                let (test, a, b) = (self.condition(0), self.list(depth - 1), self.list(0));
                List { term: call("if", [test, a.term, b.term]), least: a.least.min(b.least) }
            }
            8..=13 if !self.scope.lists.is_empty() => self.dice.pick(&self.scope.lists),
            14 if self.dice.one_in(2) => {
                let (low, (high, least)) = (self.dice.between(0, 1), self.count(0, 3));
                match self.dice.between(0, 2) {
                    0 => List { term: join(high, "..", Term::Number(3)), least: 1 },
                    _ => List { term: join(Term::Number(low), "..", high), least: least + 1 - low },
                }
            }
            14 => List {
                term: Term::List(vec![self.number(0), self.number(0), self.settled()]),
                least: 3,
            },
            _ => {
                let listing = self.functions.iter().find_map(|own| match own.gives {
                    Shape::List(least) => Some((*own, least)),
                    _ => None,
                });
                match listing.filter(|_| depth > 0) {
                    Some((function, least)) => List { term: self.call_of(function, 0), least },
                    None => self.pool(),
                }
            }
        }
    }

    /// A list of conditions.
    pub fn conditions(&mut self, depth: u32) -> Term {
        let comparison = self.dice.pick(&COMPARISONS);
        match self.dice.between(0, 9) {
            0 | 1 => join(self.list(depth).term, comparison, self.list(depth).term),
            2 => {
                let among = Term::List(vec![self.constant(0, 1), self.constant(2, 3)]);
                join(self.list(depth).term, self.dice.pick(&["in", "not in"]), among)
            }
            3 => call("not", [self.conditions(depth)]),
            4 => self.comprehension(depth, |own, _| own.condition(0)).term,
            5 => join(self.deal([1, 2, 3].map(Term::Category)).term, "==", Term::Category(2)),
            6 => join(self.number(0), comparison, self.list(depth).term),
            _ => join(self.list(depth).term, comparison, self.number(0)),
        }
    }

    /// A number that is read from a list.
    pub fn summary(&mut self, depth: u32) -> Term {
        if self.dice.one_in(5) {
            return call("count", [self.conditions(depth)]);
        }
        let list = self.list(depth);
        self.summary_of(list)
    }

    pub fn summary_of(&mut self, List { term: list, least }: List) -> Term {
        let own_names = Vec::from_iter(self.functions.iter().map(|own| own.name));
        // Only a list that draws nothing is the same when it is written again, to test its size.
        let can_test = !list.calls(&DRAWS) && !list.calls(&own_names);
        let size = call("size", [list.clone()]);
        let mut needs = 1;
        let term = match self.dice.between(0, if least > 0 || can_test { 12 } else { 3 }) {
            0..=2 => return call("sum", [list]),
            3 => return size,
            4..=6 => call(self.dice.pick(&["min", "max", "argmax"]), [list]),
            7 => call("pick", [list]),
            8 | 9 => self.for_entry(|own, name| {
                let amount = call("abs", [join(Term::Name(name), "-", own.settled())]);
                let pair = join(Term::Name(name), ":", join(amount, "+", Term::Number(1)));
                call(
                    own.dice.pick(&["weighted", "weighted", "argmax"]),
                    [each(pair, name, list, None)],
                )
            }),
            _ => {
                needs = self.dice.between(1, if can_test { least.max(2) } else { least });
                Term::Index([list, self.count(1, needs).0].into())
            }
        };
        if needs <= least {
            return term;
        }
        call("if", [join(size, ">=", Term::Number(needs)), term, self.constant(-1, 0)])
    }
}
