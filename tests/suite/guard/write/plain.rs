//! Scripts of single values, with tiny chances, huge numbers and at most one loop.

use super::{COMPARISONS, Dice, USUAL_CHANCES, scaling};
use crate::guard::script::{Loop, Script};
use crate::guard::term::{Name, Term, call, chance, int, join};

const EXTREME_CHANCES: [&str; 5] = ["1e-4", "1e-7", "1e-20", "1e-200", "0.999999999999"];

fn binomial(trials: i64, p: &'static str) -> Term {
    call("binomial", [Term::Number(trials), Term::Decimal(p)])
}

struct Writer<'a> {
    dice: &'a mut Dice,
    names: Vec<Name>,
    /// Whether it may use tiny chances, jackpots and long runs of coins.
    is_wild: bool,
}

impl Writer<'_> {
    fn chance(&mut self) -> &'static str {
        let is_extreme = self.is_wild && self.dice.one_in(2);
        self.dice.pick(if is_extreme { &EXTREME_CHANCES } else { &USUAL_CHANCES })
    }

    fn number(&mut self, depth: u32) -> Term {
        match self.dice.between(if depth > 0 { 0 } else { 5 }, 10) {
            0..=2 => {
                let operator = self.dice.pick(&["+", "+", "-", "*", "min", "max"]);
                join(self.number(depth - 1), operator, self.number(0))
            }
            3 => {
                let divisor = Term::Number(self.dice.between(2, 3));
                join(self.number(depth - 1), self.dice.pick(&["//", "mod"]), divisor)
            }
            4 => call("if", [self.condition(depth - 1), self.number(depth - 1), self.number(0)]),
            5 => Term::Number(self.dice.between(-2, 5)),
            6 => int(self.dice.between(-1, 1), self.dice.between(1, 4)),
            7 if self.dice.one_in(2) => binomial(self.dice.between(1, 3), self.chance()),
            7 => {
                let pairs = [(self.dice.between(-3, 3), self.chance()), (1, "2.5")];
                call(
                    "weighted",
                    pairs.map(|(value, weight)| {
                        join(Term::Number(value), ":", Term::Decimal(weight))
                    }),
                )
            }
            _ => Term::Name(self.dice.pick(&self.names)),
        }
    }

    fn condition(&mut self, depth: u32) -> Term {
        match self.dice.between(if depth > 0 { 0 } else { 1 }, 4) {
            0 => join(self.condition(depth - 1), self.dice.pick(&["and", "or"]), self.condition(0)),
            1 => chance(self.chance()),
            _ => {
                let left = Term::Name(self.dice.pick(&self.names));
                join(left, self.dice.pick(&COMPARISONS), self.number(0))
            }
        }
    }

    fn repeat(&mut self) -> Loop {
        self.names.extend(["steps", "x", "steps", "x"]);
        let is_endless = self.dice.one_in(3);
        let mut step = join(Term::Name("x"), "+", int(self.dice.between(-1, 1), 2));
        if is_endless || self.dice.one_in(2) {
            let step_by = if is_endless { step } else { join(step, "-", self.number(0)) };
            step = join(join(step_by, "max", Term::Number(-3)), "min", Term::Number(4));
        }
        let last_step = (!is_endless).then(|| self.dice.between(2, 9));
        let end = match last_step {
            Some(last) => join(Term::Name("steps"), ">=", Term::Number(last)),
            None => chance(self.dice.pick(&["0.6", "0.75", "0.9"])),
        };
        // With a draw in it, `until` is first asked after a step.
        let early = join(chance(self.dice.pick(&USUAL_CHANCES)), "and", self.condition(0));
        let cap = self.dice.one_in(2).then(|| self.dice.pick(&[2, 3, 5, 8, 25]));
        let (start, step) = (vec![("x", Term::Number(0))], vec![("x", step)]);
        Loop { start, step, until: join(early, "or", end), cap, last_step }
    }
}

pub fn plain(dice: &mut Dice) -> Script {
    let mut writer = Writer { dice, names: vec!["bonus"], is_wild: false };
    let kind = writer.dice.between(0, 9);
    let has_loop = kind < 5;
    let members = if matches!(kind, 0 | 5) { writer.dice.between(2, 3) as usize } else { 1 };

    writer.is_wild = kind > 5;
    // Under the condition of two such hits, every chance is too small for a float.
    let underflows = kind == 8 && writer.dice.one_in(3);
    let first = match kind {
        _ if underflows => binomial(3, "1e-200"),
        9 => binomial(writer.dice.pick(&[61, 62, 63, 122]), "0.5"),
        _ => writer.number(u32::from(!has_loop)),
    };
    writer.names.extend(["first", "first"]);
    let repeat = has_loop.then(|| writer.repeat());
    let is_endless = repeat.as_ref().is_some_and(|repeat| repeat.last_step.is_none());
    let members = if is_endless { 1 } else { members };

    writer.is_wild = members == 1 && !is_endless;
    let main = Term::Name(if has_loop { writer.dice.pick(&["steps", "x"]) } else { "first" });
    let mut value = match writer.dice.between(0, 2) {
        0 => main,
        _ => join(main, writer.dice.pick(&["+", "-", "*"]), writer.number(1)),
    };
    if writer.is_wild && writer.dice.one_in(4) {
        let prize = Term::Number(writer.dice.pick(&[1_000, 1_000_000, -1_000_000_000]));
        let jackpot = [chance(writer.dice.pick(&EXTREME_CHANCES)), prize, Term::Number(0)];
        value = join(value, "+", call("if", jackpot));
    }
    let mut outputs = [value, writer.condition(1), writer.condition(1)];
    if underflows {
        outputs[2] = join(Term::Name("first"), ">=", Term::Number(2));
    }

    let (scale, offset) = scaling(writer.dice);
    let across = writer.dice.pick(&["sum", "best"]);
    let (functions, columns) = Default::default();
    Script { functions, first, repeat, columns, outputs, members, across, scale, offset }
}
