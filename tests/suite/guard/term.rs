//! Expressions as trees, which can be both written out and worked out.

use std::fmt;

use num_rational::BigRational;

pub type Name = &'static str;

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

#[derive(Clone, Debug)]
pub enum Term {
    Number(i64),
    /// Text for [`number`].
    Decimal(&'static str),
    /// One of a few names in quotes, which the truth knows by this number.
    Category(i64),
    Name(Name),
    /// An operator, or `:` for a pair.
    Operator(&'static str, Box<[Term; 2]>),
    /// A function of the language's, or of the script's.
    Call(Name, Vec<Term>),
    List(Vec<Term>),
    Index(Box<[Term; 2]>),
    Field(Box<Term>, Name),
    For(Box<Comprehension>),
}

#[derive(Clone, Debug)]
pub struct Comprehension {
    pub value: Term,
    pub over: Vec<(Name, Term)>,
    pub filter: Option<Term>,
}

pub fn join(a: Term, operator: &'static str, b: Term) -> Term {
    Term::Operator(operator, [a, b].into())
}

pub fn call<const N: usize>(name: Name, arguments: [Term; N]) -> Term {
    Term::Call(name, arguments.into())
}

pub fn clamp(term: Term, low: i64, high: i64) -> Term {
    call("clamp", [term, Term::Number(low), Term::Number(high)])
}

pub fn int(low: i64, high: i64) -> Term {
    call("int", [low, high].map(Term::Number))
}

pub fn chance(p: &'static str) -> Term {
    call("chance", [Term::Decimal(p)])
}

pub fn each(value: Term, name: Name, list: Term, filter: Option<Term>) -> Term {
    Term::For(Comprehension { value, over: vec![(name, list)], filter }.into())
}

impl Term {
    /// Whether the term, or any part of it, passes the test.
    pub fn has(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        let parts: Vec<&Self> = match self {
            Self::Number(_) | Self::Decimal(_) | Self::Category(_) | Self::Name(_) => Vec::new(),
            Self::Operator(_, parts) | Self::Index(parts) => parts.iter().collect(),
            Self::Call(_, parts) | Self::List(parts) => parts.iter().collect(),
            Self::Field(record, _) => vec![record],
            Self::For(own) => own
                .over
                .iter()
                .map(|(_, list)| list)
                .chain(&own.filter)
                .chain([&own.value])
                .collect(),
        };
        test(self) || parts.into_iter().any(|part| part.has(test))
    }

    pub fn calls(&self, names: &[Name]) -> bool {
        self.has(&|part| matches!(part, Self::Call(name, _) if names.contains(name)))
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let listed = |terms: &[Self]| Vec::from_iter(terms.iter().map(Self::to_string)).join(", ");
        match self {
            Self::Number(value) if *value < 0 => write!(f, "({value})"),
            Self::Number(value) => write!(f, "{value}"),
            Self::Decimal(text) | Self::Name(text) => f.write_str(text),
            Self::Category(index) => write!(f, "'suit{index}'"),
            Self::Operator(":", parts) => write!(f, "{}: {}", parts[0], parts[1]),
            Self::Operator(name @ ("min" | "max" | "mod"), parts) => {
                write!(f, "{name}({})", listed(&**parts))
            }
            Self::Operator(symbol, parts) => write!(f, "({} {symbol} {})", parts[0], parts[1]),
            Self::Call("not", parts) => write!(f, "(not {})", parts[0]),
            Self::Call(name, parts) => match &parts[..] {
                [Self::For(own)] => write!(f, "{name}({own})"),
                _ => write!(f, "{name}({})", listed(parts)),
            },
            Self::List(entries) => write!(f, "[{}]", listed(entries)),
            Self::Index(parts) => write!(f, "{}[{}]", parts[0], parts[1]),
            Self::Field(record, name) => write!(f, "{record}.{name}"),
            Self::For(own) => write!(f, "[{own}]"),
        }
    }
}

impl fmt::Display for Comprehension {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.value)?;
        self.over.iter().try_for_each(|(name, list)| write!(f, " for {name} in {list}"))?;
        self.filter.iter().try_for_each(|filter| write!(f, " if {filter}"))
    }
}
