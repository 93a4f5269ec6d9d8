//! Parsing tokens into a syntax tree.

use std::ops::Range;

use super::ambiguous::{Grouped, require_no_dashed_range};
use super::lex::{Token, miscased_keyword, tokens};
use super::operator::Binary;
use super::syntax::{Call, Clause, Form, Step, Syntax};
use crate::base::error::{Error, Result};
use crate::base::names::is_identifier;
use crate::base::number::count;
use crate::base::source::Text;

const MOST_DEPTH: usize = 128;
const MOST_CLAUSES: usize = 8;
const MOST_NODES: usize = 10_000;
/// The functions for whose arguments a wiki may give a range, as in "2-4 wolves". The rest do arithmetic.
const MAY_BE_GIVEN_RANGES: [&str; 13] = [
    "if",
    "pick",
    "chance",
    "int",
    "uniform",
    "normal",
    "binomial",
    "dice",
    "deal",
    "geometric",
    "exponential",
    "poisson",
    "round_random",
];

pub fn parse(text: &Text) -> Result<Syntax> {
    // With spaces, `2 - 4` is taken for a subtraction. A request's value is checked more strictly
    // where it is read.
    if !text.trim().contains(' ') {
        require_no_dashed_range(text)?;
    }
    let mut parser = Parser { text, tokens: tokens(text)?, next: 0, depth: 0, nodes: 0 };
    let syntax = parser.expression()?;
    match parser.peek() {
        Token::End => Ok(syntax),
        _ => Err(parser.expected("an operator or the end")),
    }
}

struct Parser<'a> {
    text: &'a Text,
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
    depth: usize,
    nodes: usize,
}

type Rule<'a> = fn(&mut Parser<'a>) -> Result<Syntax>;

impl<'a> Parser<'a> {
    fn expression(&mut self) -> Result<Syntax> {
        self.chain(&[Binary::Or], |parser| parser.chain(&[Binary::And], Self::negation))
    }

    fn negation(&mut self) -> Result<Syntax> {
        let start = self.start();
        if !self.eat("not") {
            return self.comparison();
        }
        let inner = self.nested(Self::negation)?;
        self.node(start, Form::Not(inner.into()))
    }

    fn comparison(&mut self) -> Result<Syntax> {
        let start = self.start();
        let left = self.range()?;
        let form = if let Some(operator) = self.operator(&Binary::COMPARISONS) {
            let right = self.range()?;
            self.require_no_range(&left)?;
            self.require_no_range(&right)?;
            Form::Chain(left.into(), vec![(operator, right)])
        } else if self.eat("in") {
            Form::In(left.into(), self.among()?.into())
        } else if self.eat("not") {
            self.expect("in")?;
            let list = self.among()?;
            Form::Not(self.node(start, Form::In(left.into(), list.into()))?.into())
        } else {
            return Ok(left);
        };
        if self.operator(&Binary::COMPARISONS).is_some() {
            let error = self.text.part(start..self.end()).error("comparisons cannot be chained");
            return Err(error.help("join two with `and`, as in `20 <= x and x <= 60`"));
        }
        self.node(start, form)
    }

    /// What follows `in`.
    fn among(&mut self) -> Result<Syntax> {
        let list = self.range()?;
        let advice = "here a range is written with two dots, as in `2..4`";
        self.require_no_range(&list).map_err(|error| error.help(advice))?;
        Ok(list)
    }

    fn range(&mut self) -> Result<Syntax> {
        let start = self.start();
        let low = self.sum()?;
        if !self.eat("..") {
            return Ok(low);
        }
        let high = self.sum()?;
        self.node(start, Form::Range(low.into(), high.into()))
    }

    fn sum(&mut self) -> Result<Syntax> {
        self.chain(&[Binary::Add, Binary::Subtract], |parser| {
            parser.chain(&[Binary::Multiply, Binary::Divide, Binary::FloorDivide], Self::signed)
        })
    }

    fn signed(&mut self) -> Result<Syntax> {
        let start = self.start();
        if !self.eat("-") {
            return self.path();
        }
        let inner = self.nested(Self::signed)?;
        self.node(start, Form::Negate(inner.into()))
    }

    fn path(&mut self) -> Result<Syntax> {
        let start = self.start();
        let whole = self.atom()?;
        let mut steps = Vec::new();
        loop {
            let from = self.start();
            if self.eat("[") {
                let index = Some(self.nested(Self::expression)?);
                self.expect("]")?;
                steps.push(Step { index, span: from..self.end() });
            } else if self.eat(".") {
                steps.push(Step { index: None, span: self.word("the name of a field")? });
            } else if steps.is_empty() {
                return Ok(whole);
            } else {
                return self.node(start, Form::Path(whole.into(), steps));
            }
        }
    }

    fn word(&mut self, what: &str) -> Result<Range<usize>> {
        match self.tokens[self.next].clone() {
            (Token::Word(word), span) if is_identifier(word) => {
                self.next += 1;
                Ok(span)
            }
            _ => Err(self.expected(what)),
        }
    }

    fn atom(&mut self) -> Result<Syntax> {
        let (token, span) = self.tokens[self.next].clone();
        if matches!(token, Token::End | Token::Word("and" | "or" | "not" | "in"))
            || matches!(token, Token::Symbol(symbol) if symbol != "(" && symbol != "[")
        {
            return Err(self.expected("a value"));
        }
        self.next += 1;
        let form = match token {
            Token::Number(value) => Form::Number(value),
            Token::Name(name) => Form::Name(name.to_owned()),
            Token::Word(_) if self.eat("(") => Form::Call(self.call(span.clone())?),
            Token::Word(word) => Form::Word(word.to_owned()),
            Token::Symbol("(") => match <[Syntax; 1]>::try_from(self.items_until(")")?) {
                Ok([only]) => only.form,
                Err(items) => Form::List(items),
            },
            _ => {
                let mut items = self.items_until("]")?;
                match items.as_slice() {
                    // In `[[x for x in xs]]` the comprehension has brackets of its own.
                    [Syntax { form: Form::Comprehension(each, _), span }]
                        if each.span.start == span.start =>
                    {
                        items.remove(0).form
                    }
                    _ => Form::List(items),
                }
            }
        };
        self.node(span.start, form)
    }

    fn call(&mut self, name: Range<usize>) -> Result<Call> {
        self.require_function(name.clone())?;
        let arguments = self.items(")")?;
        if MAY_BE_GIVEN_RANGES.contains(&&self.text[name.clone()]) {
            for argument in &arguments {
                self.require_no_range(argument)?;
            }
        }
        let given = if self.eat("|") { Some(self.nested(Self::expression)?.into()) } else { None };
        self.expect(")")?;
        Ok(Call { name, arguments, given })
    }

    /// Refuses a keyword that is called as a function, as spreadsheets write `AND(a, b)` and `NOT(a)`.
    fn require_function(&self, name: Range<usize>) -> Result<()> {
        let Some(keyword) = miscased_keyword(&self.text[name.clone()]) else { return Ok(()) };
        let name = self.text.part(name);
        Err(name.error(format!("`{}` is not a function", name.value)).help(keyword_advice(keyword)))
    }

    fn items_until(&mut self, close: &'static str) -> Result<Vec<Syntax>> {
        let items = self.items(close)?;
        self.expect(close)?;
        Ok(items)
    }

    fn items(&mut self, close: &'static str) -> Result<Vec<Syntax>> {
        let mut items = Vec::new();
        while self.peek() != Token::Symbol(close) {
            let start = self.start();
            let mut item = self.nested(Self::expression)?;
            if self.eat(":") {
                let second = self.nested(Self::expression)?;
                item = self.node(start, Form::List(vec![item, second]))?;
            }
            if self.peek() == Token::Word("for") {
                item = self.nested(|parser| parser.comprehension(item))?;
            }
            items.push(item);
            if !self.eat(",") {
                break;
            }
        }
        self.require_clear_commas(&items)?;
        Ok(items)
    }

    fn comprehension(&mut self, each: Syntax) -> Result<Syntax> {
        let mut clauses = Vec::new();
        while clauses.len() < MOST_CLAUSES && self.eat("for") {
            let variable = self.word("a name for each entry, as in `for x in xs`")?;
            self.expect("in")?;
            let list = self.among()?;
            let filter = if self.eat("if") { Some(self.expression()?) } else { None };
            clauses.push(Clause { variable, list, filter });
        }
        self.node(each.span.start, Form::Comprehension(each.into(), clauses))
    }

    fn require_clear_commas(&self, items: &[Syntax]) -> Result<()> {
        let spans: Vec<_> = items.iter().map(|item| item.span.clone()).collect();
        match Grouped::in_list(self.text, &spans) {
            Some(number) => Err(number.error(&self.text.part(number.span.clone()).place)),
            None => Ok(()),
        }
    }

    /// Refuses `2-4` in a place where it is likelier to be a range than a subtraction. `1-25%` is
    /// never a range.
    fn require_no_range(&self, part: &Syntax) -> Result<()> {
        let text = &self.text[part.span.clone()];
        let is_complement = text.starts_with("1-") && text.ends_with('%');
        if !matches!(part.form, Form::Chain(..)) || text.contains(' ') || is_complement {
            return Ok(());
        }
        require_no_dashed_range(&self.text.part(part.span.clone()))
    }

    fn chain(&mut self, operators: &[Binary], operand: Rule<'a>) -> Result<Syntax> {
        let start = self.start();
        let first = operand(self)?;
        let mut rest = Vec::new();
        while let Some(operator) = self.operator(operators) {
            rest.push((operator, operand(self)?));
        }
        if rest.is_empty() { Ok(first) } else { self.node(start, Form::Chain(first.into(), rest)) }
    }

    fn nested(&mut self, rule: impl FnOnce(&mut Self) -> Result<Syntax>) -> Result<Syntax> {
        if self.depth == MOST_DEPTH {
            return Err(self
                .text
                .error(format!("this is nested past the limit of {MOST_DEPTH} levels")));
        }
        self.depth += 1;
        let syntax = rule(self);
        self.depth -= 1;
        syntax
    }

    fn node(&mut self, start: usize, form: Form) -> Result<Syntax> {
        self.nodes += 1;
        if self.nodes > MOST_NODES {
            let most = count(MOST_NODES as u64);
            return Err(self.text.error(format!("this is longer than the limit of {most} terms")));
        }
        if let Form::List(items) = &form {
            for item in items {
                self.require_no_range(item)?;
            }
        }
        Ok(Syntax { form, span: start..self.end() })
    }

    fn operator(&mut self, among: &[Binary]) -> Option<Binary> {
        among.iter().copied().find(|operator| self.eat(operator.symbol()))
    }

    fn eat(&mut self, wanted: &str) -> bool {
        let found =
            matches!(self.peek(), Token::Symbol(text) | Token::Word(text) if text == wanted);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, wanted: &str) -> Result<()> {
        if self.eat(wanted) { Ok(()) } else { Err(self.expected(&format!("`{wanted}`"))) }
    }

    fn expected(&self, what: &str) -> Error {
        let found = self.text.part(self.tokens[self.next].1.clone());
        let error = match self.peek() {
            Token::End => found.error(format!("expected {what}, but the expression ends here")),
            _ => found.error(format!("expected {what}, but found `{}`", found.value)),
        };
        match self.advice() {
            Some(advice) => error.help(advice),
            None => error,
        }
    }

    /// What was likely meant, where the next token does not fit.
    fn advice(&self) -> Option<String> {
        if let Some(number) = Grouped::around(self.text, self.start()) {
            return Some(number.advice());
        }
        if matches!(self.peek(), Token::Word("if" | "else" | "then")) {
            return Some("a choice is written `if(condition, a, b)`".to_owned());
        } else if self.peek() == Token::Word("for") {
            return Some("put it in square brackets, as in `[x * 2 for x in xs]`".to_owned());
        }
        // `NOT` is taken for a name, so it is the token after it that does not fit.
        let nearby = &self.tokens[self.next.saturating_sub(1)..=self.next];
        nearby.iter().rev().find_map(|(token, _)| match token {
            Token::Word(word) => miscased_keyword(word).map(keyword_advice),
            _ => None,
        })
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[self.next].0
    }

    fn start(&self) -> usize {
        self.tokens[self.next].1.start
    }

    /// Where the last token taken ends.
    fn end(&self) -> usize {
        self.tokens[self.next - 1].1.end
    }
}

fn keyword_advice(keyword: &str) -> String {
    let example = match keyword {
        "and" | "or" => format!(", as in `a {keyword} b`"),
        "not" => ", as in `not a`".to_owned(),
        _ => String::new(),
    };
    format!("write `{keyword}` in small letters{example}")
}
