//! XPath's grammar.

use super::axis::{Axis, Test};
use super::functions;
use crate::base::error::{Error, Result};
use crate::base::number::count;

const MOST_DEPTH: usize = 128;
const MOST_TERMS: usize = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Mod,
    Union,
}

/// The operators by precedence, from the loosest. A longer symbol comes before one that it starts with.
const LEVELS: [&[(&str, Operator)]; 7] = [
    &[("or", Operator::Or)],
    &[("and", Operator::And)],
    &[("=", Operator::Equal), ("!=", Operator::NotEqual)],
    &[
        ("<=", Operator::AtMost),
        ("<", Operator::Less),
        (">=", Operator::AtLeast),
        (">", Operator::Greater),
    ],
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("div", Operator::Divide), ("mod", Operator::Mod)],
    &[("|", Operator::Union)],
];

pub enum Expr<'a> {
    Number(f64),
    Text(&'a str),
    Negate(Box<Expr<'a>>),
    /// Operators of one level, applied from the left.
    Chain(Box<Expr<'a>>, Vec<(Operator, Expr<'a>)>),
    Call(&'a str, Vec<Expr<'a>>),
    Path(Start<'a>, Vec<Step<'a>>),
}

pub enum Start<'a> {
    Root,
    Context,
    /// An expression, and its predicates.
    Filter(Box<Expr<'a>>, Vec<Expr<'a>>),
}

pub struct Step<'a> {
    pub axis: Axis,
    pub test: Test<'a>,
    pub predicates: Vec<Expr<'a>>,
}

impl Step<'_> {
    fn any(axis: Axis) -> Self {
        Self { axis, test: Test::Node, predicates: Vec::new() }
    }
}

pub fn parse(text: &str) -> Result<Expr<'_>> {
    let mut parser = Parser { rest: text, depth: 0, terms: 0 };
    let expr = parser.level(0)?;
    if parser.rest.trim().is_empty() { Ok(expr) } else { Err(parser.expected("the end")) }
}

/// What a token is depends on where it stands, so the parser reads the text itself.
struct Parser<'a> {
    rest: &'a str,
    depth: usize,
    terms: usize,
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-' | '.')
}

impl<'a> Parser<'a> {
    fn level(&mut self, level: usize) -> Result<Expr<'a>> {
        let Some(operators) = LEVELS.get(level) else {
            return self.path();
        };
        if level == LEVELS.len() - 1 && self.eat("-") {
            return Ok(Expr::Negate(self.nested(level)?.into()));
        }
        let first = self.level(level + 1)?;
        let mut rest = Vec::new();
        while let Some(&(_, operator)) = operators.iter().find(|(symbol, _)| self.eat(symbol)) {
            rest.push((operator, self.level(level + 1)?));
        }
        Ok(if rest.is_empty() { first } else { Expr::Chain(first.into(), rest) })
    }

    fn nested(&mut self, level: usize) -> Result<Expr<'a>> {
        if self.depth == MOST_DEPTH {
            return Err(Error::limit(format!(
                "this XPath is nested past the limit of {MOST_DEPTH} levels"
            )));
        }
        self.depth += 1;
        let expr = self.level(level);
        self.depth -= 1;
        expr
    }

    fn path(&mut self) -> Result<Expr<'a>> {
        let mut steps = Vec::new();
        let start = match self.primary()? {
            Some(primary) => match self.predicates()? {
                none if none.is_empty() && !self.sees("/") => return Ok(primary),
                predicates => Start::Filter(primary.into(), predicates),
            },
            None if self.sees("/") => Start::Root,
            None => {
                steps.push(self.step()?);
                Start::Context
            }
        };
        while self.sees("/") {
            if self.eat("//") {
                steps.push(Step::any(Axis::DescendantOrSelf));
            } else {
                self.eat("/");
                let has_step = self
                    .rest
                    .trim_start()
                    .starts_with(|c: char| c.is_alphabetic() || "_.@*".contains(c));
                if !has_step && steps.is_empty() && matches!(start, Start::Root) {
                    break;
                }
            }
            steps.push(self.step()?);
        }
        Ok(Expr::Path(start, steps))
    }

    /// A number, a string, a bracket or a call, if one comes next.
    fn primary(&mut self) -> Result<Option<Expr<'a>>> {
        self.count_term()?;
        self.rest = self.rest.trim_start();
        let before = self.rest;
        if self.eat("(") {
            let inner = self.nested(0)?;
            return self.expect(")").map(|()| Some(inner));
        } else if let Some(text) = self.string()? {
            return Ok(Some(Expr::Text(text)));
        } else if before
            .strip_prefix('.')
            .unwrap_or(before)
            .starts_with(|c: char| c.is_ascii_digit())
        {
            let digits = self.take(|c| c.is_ascii_digit() || c == '.');
            return digits
                .parse()
                .map(|number| Some(Expr::Number(number)))
                .map_err(|_| self.expected("a number"));
        }
        match self.name() {
            Some(name) if Test::of_kind(name).is_none() && self.eat("(") => {
                let mut arguments = Vec::new();
                while !self.eat(")") {
                    if !arguments.is_empty() {
                        self.expect(",")?;
                    }
                    arguments.push(self.nested(0)?);
                }
                functions::check(name, arguments.len())?;
                Ok(Some(Expr::Call(name, arguments)))
            }
            _ => {
                self.rest = before;
                Ok(None)
            }
        }
    }

    fn step(&mut self) -> Result<Step<'a>> {
        self.count_term()?;
        if self.eat("..") {
            return Ok(Step::any(Axis::Parent));
        } else if self.eat(".") {
            return Ok(Step::any(Axis::Itself));
        }
        let before = self.rest;
        let axis = match self.name() {
            Some(name) if self.eat("::") => {
                Axis::named(name).ok_or_else(|| Error::new(format!("`{name}` is not an axis")))?
            }
            _ => {
                self.rest = before;
                if self.eat("@") { Axis::Attribute } else { Axis::Child }
            }
        };
        let test = match self.name() {
            Some(name) if self.eat("(") => {
                self.string()?;
                self.expect(")")?;
                Test::of_kind(name)
                    .ok_or_else(|| Error::new(format!("`{name}()` cannot be a step")))?
            }
            Some(name) => Test::Named(name),
            None if self.eat("*") => Test::AnyName,
            None => return Err(self.expected("a name")),
        };
        Ok(Step { axis, test, predicates: self.predicates()? })
    }

    fn predicates(&mut self) -> Result<Vec<Expr<'a>>> {
        let mut predicates = Vec::new();
        while self.eat("[") {
            predicates.push(self.nested(0)?);
            self.expect("]")?;
        }
        Ok(predicates)
    }

    fn string(&mut self) -> Result<Option<&'a str>> {
        let Some(quote) = ["\"", "'"].into_iter().find(|quote| self.eat(quote)) else {
            return Ok(None);
        };
        let (text, rest) = self
            .rest
            .split_once(quote)
            .ok_or_else(|| Error::new("a string has no closing quote"))?;
        self.rest = rest;
        Ok(Some(text))
    }

    fn name(&mut self) -> Option<&'a str> {
        self.rest = self.rest.trim_start();
        self.rest
            .starts_with(|c: char| c.is_alphabetic() || c == '_')
            .then(|| self.take(is_name_part))
    }

    fn take(&mut self, is_part: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !is_part(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn sees(&self, symbol: &str) -> bool {
        let is_word = symbol.starts_with(char::is_alphabetic);
        self.rest
            .trim_start()
            .strip_prefix(symbol)
            .is_some_and(|after| !(is_word && after.starts_with(is_name_part)))
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let is_there = self.sees(symbol);
        if is_there {
            self.rest = &self.rest.trim_start()[symbol.len()..];
        }
        is_there
    }

    fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    fn expected(&self, what: &str) -> Error {
        match self.rest.trim().chars().take(20).collect::<String>() {
            rest if rest.is_empty() => Error::new(format!("it ends where {what} should come")),
            rest => Error::new(format!("expected {what} at `{rest}`")),
        }
    }

    fn count_term(&mut self) -> Result<()> {
        self.terms += 1;
        if self.terms > MOST_TERMS {
            let limit = count(MOST_TERMS as u64);
            Err(Error::limit(format!("this XPath is over the limit of {limit} terms")))
        } else {
            Ok(())
        }
    }
}
