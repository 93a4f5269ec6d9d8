//! Small custom scenarios at random, as trees that can be both written out and worked out.

use std::fmt;

use num_rational::BigRational;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        low + (self.0.next_u64() % (high - low + 1) as u64) as i64
    }

    pub fn one_in(&mut self, times: i64) -> bool {
        self.between(1, times) == 1
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.between(0, options.len() as i64 - 1) as usize].clone()
    }
}

/// A decimal or a ratio of two, such as `2.5e-3` or `1 / 3`.
pub fn number(text: &str) -> BigRational {
    if let Some((top, bottom)) = text.split_once('/') {
        return number(top.trim()) / number(bottom.trim());
    }
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let decimals = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32);
    let digits = BigRational::from_integer(mantissa.replace('.', "").parse().unwrap());
    digits * BigRational::from_integer(10.into()).pow(exponent.parse::<i32>().unwrap() - decimals)
}

/// The names that a term can read. Each stands for its position among a state's values.
#[derive(Clone, Copy, Debug)]
pub enum Name {
    Bonus,
    First,
    Steps,
    X,
}

/// A whole number, or a condition as 0 or 1.
#[derive(Clone, Debug)]
pub enum Term {
    Number(i64),
    Name(Name),
    Operator(&'static str, Box<Term>, Box<Term>),
    If(Box<[Term; 3]>),
    Chance(&'static str),
    Int(i64, i64),
    Binomial(i64, &'static str),
    Weighted([(i64, &'static str); 2]),
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(value) => write!(f, "({value})"),
            Self::Name(name) => f.write_str(["bonus", "first", "steps", "x"][*name as usize]),
            Self::Operator(name @ ("min" | "max" | "mod"), a, b) => write!(f, "{name}({a}, {b})"),
            Self::Operator(symbol, a, b) => write!(f, "({a} {symbol} {b})"),
            Self::If(parts) => write!(f, "if({}, {}, {})", parts[0], parts[1], parts[2]),
            Self::Chance(p) => write!(f, "chance({p})"),
            Self::Int(low, high) => write!(f, "int({low}, {high})"),
            Self::Binomial(trials, p) => write!(f, "binomial({trials}, {p})"),
            Self::Weighted([(a, p), (b, q)]) => write!(f, "weighted({a}: {p}, {b}: {q})"),
        }
    }
}

fn join(a: Term, operator: &'static str, b: Term) -> Term {
    Term::Operator(operator, a.into(), b.into())
}

pub struct Loop {
    pub step: Term,
    pub until: Term,
    pub cap: Option<i64>,
    /// `None` if it can go on for ever, though each step ends it at least half of the time.
    pub last_step: Option<i64>,
}

pub struct Script {
    pub first: Term,
    pub repeat: Option<Loop>,
    /// A member's number, its condition, and the condition that some measures are given.
    pub outputs: [Term; 3],
    pub members: usize,
    /// How the members' numbers combine.
    pub across: &'static str,
    /// The number that is measured is the members' times `scale`, plus `offset`.
    pub scale: Scale,
    pub offset: &'static str,
}

pub enum Scale {
    Rational(&'static str),
    /// The natural logarithm of this, which is irrational.
    Logarithm(i64),
}

const USUAL_CHANCES: [&str; 5] = ["0.5", "0.3", "1 / 3", "0.05", "0.9"];
const EXTREME_CHANCES: [&str; 5] = ["1e-4", "1e-7", "1e-20", "1e-200", "0.999999999999"];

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
            4 => {
                Term::If([self.condition(depth - 1), self.number(depth - 1), self.number(0)].into())
            }
            5 => Term::Number(self.dice.between(-2, 5)),
            6 => Term::Int(self.dice.between(-1, 1), self.dice.between(1, 4)),
            7 if self.dice.one_in(2) => Term::Binomial(self.dice.between(1, 3), self.chance()),
            7 => Term::Weighted([(self.dice.between(-3, 3), self.chance()), (1, "2.5")]),
            _ => Term::Name(self.dice.pick(&self.names)),
        }
    }

    fn condition(&mut self, depth: u32) -> Term {
        match self.dice.between(if depth > 0 { 0 } else { 1 }, 4) {
            0 => join(self.condition(depth - 1), self.dice.pick(&["and", "or"]), self.condition(0)),
            1 => Term::Chance(self.chance()),
            _ => {
                let left = Term::Name(self.dice.pick(&self.names));
                join(left, self.dice.pick(&["<", "<=", "==", "!=", ">", ">="]), self.number(0))
            }
        }
    }

    fn repeat(&mut self) -> Loop {
        self.names.extend([Name::Steps, Name::X, Name::Steps, Name::X]);
        let is_endless = self.dice.one_in(3);
        let mut step = join(Term::Name(Name::X), "+", Term::Int(self.dice.between(-1, 1), 2));
        if is_endless || self.dice.one_in(2) {
            let step_by = if is_endless { step } else { join(step, "-", self.number(0)) };
            step = join(join(step_by, "max", Term::Number(-3)), "min", Term::Number(4));
        }
        let last_step = (!is_endless).then(|| self.dice.between(2, 9));
        let end = match last_step {
            Some(last) => join(Term::Name(Name::Steps), ">=", Term::Number(last)),
            None => Term::Chance(self.dice.pick(&["0.6", "0.75", "0.9"])),
        };
        // With a draw in it, `until` is first asked after a step.
        let early = join(Term::Chance(self.dice.pick(&USUAL_CHANCES)), "and", self.condition(0));
        let cap = self.dice.one_in(2).then(|| self.dice.pick(&[2, 3, 5, 8, 25]));
        Loop { step, until: join(early, "or", end), cap, last_step }
    }
}

impl Script {
    pub fn new(dice: &mut Dice) -> Self {
        let mut writer = Writer { dice, names: vec![Name::Bonus], is_wild: false };
        let kind = writer.dice.between(0, 9);
        let has_loop = kind < 5;
        let members = if matches!(kind, 0 | 5) { writer.dice.between(2, 3) as usize } else { 1 };

        writer.is_wild = kind > 5;
        // Under the condition of two such hits, every chance is too small for a float.
        let underflows = kind == 8 && writer.dice.one_in(3);
        let first = match kind {
            _ if underflows => Term::Binomial(3, "1e-200"),
            9 => Term::Binomial(writer.dice.pick(&[61, 62, 63, 122]), "0.5"),
            _ => writer.number(u32::from(!has_loop)),
        };
        writer.names.extend([Name::First, Name::First]);
        let repeat = has_loop.then(|| writer.repeat());
        let is_endless = repeat.as_ref().is_some_and(|repeat| repeat.last_step.is_none());
        let members = if is_endless { 1 } else { members };

        writer.is_wild = members == 1 && !is_endless;
        let main = Term::Name(if has_loop {
            writer.dice.pick(&[Name::Steps, Name::X])
        } else {
            Name::First
        });
        let mut value = match writer.dice.between(0, 2) {
            0 => main,
            _ => join(main, writer.dice.pick(&["+", "-", "*"]), writer.number(1)),
        };
        if writer.is_wild && writer.dice.one_in(4) {
            let prize = Term::Number(writer.dice.pick(&[1_000, 1_000_000, -1_000_000_000]));
            let jackpot =
                [Term::Chance(writer.dice.pick(&EXTREME_CHANCES)), prize, Term::Number(0)];
            value = join(value, "+", Term::If(jackpot.into()));
        }
        let mut outputs = [value, writer.condition(1), writer.condition(1)];
        if underflows {
            outputs[2] = join(Term::Name(Name::First), ">=", Term::Number(2));
        }

        // Each pair leaves the measured number's whole digits within those of a float.
        let (scale, offset) = match writer.dice.between(0, 11) {
            0 => (Scale::Rational("1"), "1e12"),
            1 => (Scale::Rational("1"), "4e15"),
            2 => (Scale::Rational("1e-30"), "0"),
            3 => (Scale::Rational("1e30"), "0"),
            4 => (Scale::Rational("1 / 3"), "0.1"),
            5 => (Scale::Rational("-2.5"), "1e9"),
            6 | 7 => (Scale::Logarithm(writer.dice.pick(&[2, 10, 248, 1000])), "0"),
            _ => (Scale::Rational("1"), "0"),
        };
        let across = writer.dice.pick(&["sum", "best"]);
        Self { first, repeat, outputs, members, across, scale, offset }
    }

    /// Whether the loop's own cap stops some of its samples.
    pub fn is_cut_short(&self) -> bool {
        let is_cut =
            |own: &Loop| own.cap.is_some_and(|cap| own.last_step.is_none_or(|last| cap < last));
        self.repeat.as_ref().is_some_and(is_cut)
    }

    pub fn is_endless(&self) -> bool {
        self.repeat.as_ref().is_some_and(|repeat| repeat.last_step.is_none())
    }
}

/// As the keys and sections of a scenario. Its results are `y`, `hit` and `given`.
impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [value, hit, given] = &self.outputs;
        let mut results = ["own", "own_hit", "own_given"].map(str::to_owned);
        if self.members > 1 {
            writeln!(f, "group = {}", self.members)?;
            results =
                [format!("{}(own)", self.across), "any(own_hit)".into(), "all(own_given)".into()];
        }
        writeln!(f, "[request]\nbonus = 1\nfirst = '0 + {}'", self.first)?;
        if let Some(Loop { step, until, cap, .. }) = &self.repeat {
            writeln!(f, "[repeat]\nstart.x = 0\nstep.x = '{step}'\nuntil = '{until}'")?;
            cap.iter().try_for_each(|cap| writeln!(f, "cap = {cap}"))?;
        }
        let scale = match self.scale {
            Scale::Rational(text) => format!("({text})"),
            Scale::Logarithm(of) => format!("ln({of})"),
        };
        let [total, any_hit, all_given] = results;
        writeln!(f, "[columns]\nown = '{value}'\nown_hit = '{hit}'\nown_given = '{given}'")?;
        writeln!(f, "y = '{total} * {scale} + {}'", self.offset)?;
        writeln!(f, "hit = '{any_hit}'\ngiven = '{all_given}'")
    }
}
