//! A small custom scenario, and its text.

use std::fmt;

use super::term::{Name, Term};

/// A name, and what it is set to.
pub type Line = (Name, Term);

pub struct Loop {
    pub start: Vec<Line>,
    pub step: Vec<Line>,
    pub until: Term,
    pub cap: Option<i64>,
    /// `None` if it can go on for ever, though the chance of that fades quickly.
    pub last_step: Option<i64>,
}

pub struct Function {
    pub name: Name,
    pub parameter: Name,
    pub lines: Vec<Line>,
    /// A function has lines or a loop, and never both.
    pub repeat: Option<Loop>,
    /// With none, the result is a record.
    pub gives: Option<Term>,
}

pub struct Script {
    pub functions: Vec<Function>,
    /// A request value that may be drawn.
    pub first: Term,
    pub repeat: Option<Loop>,
    pub columns: Vec<Line>,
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

fn terms_of(lines: &[Line]) -> impl Iterator<Item = &Term> {
    lines.iter().map(|(_, term)| term)
}

impl Loop {
    fn terms(&self) -> impl Iterator<Item = &Term> {
        terms_of(&self.start).chain(terms_of(&self.step)).chain([&self.until])
    }
}

impl Function {
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        terms_of(&self.lines).chain(self.repeat.iter().flat_map(Loop::terms)).chain(&self.gives)
    }
}

impl Script {
    fn loops(&self) -> impl Iterator<Item = &Loop> {
        self.repeat.iter().chain(self.functions.iter().flat_map(|own| &own.repeat))
    }

    pub fn calls(&self, name: Name) -> bool {
        (self.outputs.iter().chain([&self.first]).chain(terms_of(&self.columns)))
            .chain(self.repeat.iter().flat_map(Loop::terms))
            .chain(self.functions.iter().flat_map(Function::terms))
            .any(|term| term.calls(&[name]))
    }

    /// Whether a loop's own cap may stop some of its samples.
    pub fn is_cut_short(&self) -> bool {
        self.loops()
            .any(|own| own.cap.is_some_and(|cap| own.last_step.is_none_or(|last| cap < last)))
    }

    pub fn is_endless(&self) -> bool {
        self.loops().any(|own| own.last_step.is_none()) || self.calls("geometric")
    }
}

/// As the entries of a TOML list.
fn quoted(lines: &[Line]) -> Vec<String> {
    lines.iter().map(|(name, term)| format!("\"{name} = {term}\"")).collect()
}

impl fmt::Display for Loop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.start.iter().try_for_each(|(name, term)| match term {
            Term::Number(value) => writeln!(f, "start.{name} = {value}"),
            _ => writeln!(f, "start.{name} = \"{term}\""),
        })?;
        match &self.step[..] {
            [(name, term)] => writeln!(f, "step.{name} = \"{term}\"")?,
            lines => writeln!(f, "step = [{}]", quoted(lines).join(", "))?,
        }
        writeln!(f, "until = \"{}\"", self.until)?;
        self.cap.iter().try_for_each(|cap| writeln!(f, "cap = {cap}"))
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
        for Function { name, parameter, lines, repeat, gives } in &self.functions {
            if repeat.is_none() {
                let mut lines = quoted(lines);
                lines.extend(gives.iter().map(|term| format!("\"{term}\"")));
                writeln!(f, "functions.'{name}({parameter})' = [{}]", lines.join(", "))?;
            }
        }
        for Function { name, parameter, repeat, gives, .. } in &self.functions {
            if let Some(repeat) = repeat {
                write!(f, "[functions.'{name}({parameter})']\n{repeat}")?;
                gives.iter().try_for_each(|term| writeln!(f, "gives = \"{term}\""))?;
            }
        }
        writeln!(f, "[request]\nbonus = 1\nfirst = \"0 + {}\"", self.first)?;
        self.repeat.iter().try_for_each(|repeat| write!(f, "[repeat]\n{repeat}"))?;
        writeln!(f, "[columns]")?;
        self.columns.iter().try_for_each(|(name, term)| writeln!(f, "{name} = \"{term}\""))?;
        let scale = match self.scale {
            Scale::Rational(text) => format!("({text})"),
            Scale::Logarithm(of) => format!("ln({of})"),
        };
        let [total, any_hit, all_given] = results;
        writeln!(f, "own = \"{value}\"\nown_hit = \"{hit}\"\nown_given = \"{given}\"")?;
        writeln!(f, "y = '{total} * {scale} + {}'", self.offset)?;
        writeln!(f, "hit = '{any_hit}'\ngiven = '{all_given}'")
    }
}
