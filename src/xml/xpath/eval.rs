//! Evaluating an XPath expression.

use std::borrow::Cow;
use std::cell::Cell;

use super::axis::{Axis, Item, Test};
use super::parse::{Expr, Operator, Start, Step};
use crate::base::error::{Error, Result};
use crate::base::number::count;
use crate::xml::{Document, Handle};

#[derive(Clone)]
pub enum Value<'a> {
    /// The items are in document order, without repeats.
    Items(Vec<Item>),
    Flag(bool),
    Number(f64),
    Text(Cow<'a, str>),
}

#[derive(Clone, Copy)]
pub struct Context {
    pub item: Item,
    pub position: usize,
    pub size: usize,
}

pub struct Evaluator<'a> {
    pub document: &'a Document<'a>,
    visits: Cell<usize>,
    most_visits: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(document: &'a Document, most_visits: usize) -> Self {
        Self { document, visits: Cell::new(0), most_visits }
    }

    pub fn run(&self, expr: &Expr<'a>, start: Item) -> Result<Value<'a>> {
        self.value(expr, Context { item: start, position: 1, size: 1 })
    }

    fn value(&self, expr: &Expr<'a>, context: Context) -> Result<Value<'a>> {
        self.visit(1)?;
        Ok(match expr {
            Expr::Number(number) => Value::Number(*number),
            Expr::Text(text) => Value::Text((*text).into()),
            Expr::Negate(inner) => Value::Number(-self.number(&self.value(inner, context)?)),
            Expr::Call(name, arguments) => self.call(
                name,
                arguments
                    .iter()
                    .map(|argument| self.value(argument, context))
                    .collect::<Result<_>>()?,
                context,
            )?,
            Expr::Chain(first, rest) => {
                let mut left = self.value(first, context)?;
                for (operator, right) in rest {
                    left = match operator {
                        Operator::Or if left.is_true() => return Ok(Value::Flag(true)),
                        Operator::And if !left.is_true() => return Ok(Value::Flag(false)),
                        _ => self.apply(*operator, left, self.value(right, context)?)?,
                    };
                }
                left
            }
            Expr::Path(start, steps) => {
                let first = match start {
                    Start::Root => vec![Item::Document],
                    Start::Context => vec![context.item],
                    Start::Filter(inner, predicates) => {
                        self.filter(self.value(inner, context)?.into_items()?, predicates)?
                    }
                };
                Value::Items(steps.iter().try_fold(first, |items, step| self.step(&items, step))?)
            }
        })
    }

    fn step(&self, from: &[Item], step: &Step<'a>) -> Result<Vec<Item>> {
        let mut found = Vec::new();
        for &item in from {
            let is_among_defs = item == Item::Element(Document::ROOT) && step.axis == Axis::Child;
            let first_test = step.predicates.first().filter(|_| is_among_defs);
            let mut reached = Vec::new();
            match first_test.and_then(|test| self.shortlist(test)) {
                Some(defs) => reached = self.in_order(defs),
                None => step.axis.walk(item, self.document, &mut reached),
            }
            self.visit(reached.len() + 1)?;
            reached.retain(|&item| step.test.admits(item, step.axis, self.document));
            found.append(&mut self.filter(reached, &step.predicates)?);
        }
        Ok(if from.len() > 1 || step.axis.is_backward() { self.in_order(found) } else { found })
    }

    /// Asks the index for a superset of the defs that pass a test such as
    /// `defName="a" or @Name="b"`.
    /// A test that could depend on a def's position gives none, since positions would shift.
    fn shortlist(&self, test: &Expr<'a>) -> Option<Vec<Item>> {
        let Expr::Chain(first, rest) = test else { return None };
        let mut terms = [&**first].into_iter().chain(rest.iter().map(|(_, term)| term));
        match (&**first, rest.as_slice()) {
            (_, [(Operator::Or, _), ..]) => {
                Some(terms.map(|term| self.shortlist(term)).collect::<Option<Vec<_>>>()?.concat())
            }
            (_, [(Operator::And, _), ..]) if !reads_position(test) => {
                terms.find_map(|term| self.shortlist(term))
            }
            (Expr::Path(Start::Context, steps), [(Operator::Equal, Expr::Text(value))]) => {
                let handle = match steps.as_slice() {
                    [Step { axis: Axis::Child, test: Test::Named("defName"), .. }] => {
                        Handle::DefName
                    }
                    [Step { axis: Axis::Attribute, test: Test::Named("Name"), .. }] => Handle::Name,
                    _ => return None,
                };
                Some(self.document.candidates(handle, value).map(Item::Element).collect())
            }
            _ => None,
        }
    }

    fn filter(&self, mut items: Vec<Item>, predicates: &[Expr<'a>]) -> Result<Vec<Item>> {
        for predicate in predicates {
            let size = items.len();
            let mut kept = Vec::new();
            for (position, item) in (1..).zip(items) {
                let passes = match self.value(predicate, Context { item, position, size })? {
                    Value::Number(wanted) => wanted == position as f64,
                    other => other.is_true(),
                };
                if passes {
                    kept.push(item);
                }
            }
            items = kept;
        }
        Ok(items)
    }

    fn apply(&self, operator: Operator, left: Value<'a>, right: Value<'a>) -> Result<Value<'a>> {
        let arithmetic =
            |f: fn(f64, f64) -> f64| Value::Number(f(self.number(&left), self.number(&right)));
        Ok(match operator {
            Operator::Or | Operator::And => Value::Flag(right.is_true()),
            Operator::Add => arithmetic(|a, b| a + b),
            Operator::Subtract => arithmetic(|a, b| a - b),
            Operator::Multiply => arithmetic(|a, b| a * b),
            Operator::Divide => arithmetic(|a, b| a / b),
            Operator::Mod => arithmetic(|a, b| a % b),
            Operator::Union => {
                Value::Items(self.in_order([left.into_items()?, right.into_items()?].concat()))
            }
            _ => {
                let lefts = self.comparands(&left, &right);
                let rights = self.comparands(&right, &left);
                self.visit(lefts.len().saturating_mul(rights.len()))?;
                Value::Flag(
                    lefts.iter().any(|a| rights.iter().any(|b| self.compare(operator, a, b))),
                )
            }
        })
    }

    /// Items are compared by each one's text, but with a flag by whether there are any.
    fn comparands(&self, value: &Value<'a>, other: &Value) -> Vec<Value<'a>> {
        match (value, other) {
            (Value::Items(_), Value::Flag(_)) => vec![Value::Flag(value.is_true())],
            (Value::Items(items), _) => {
                items.iter().map(|item| Value::Text(self.read(*item))).collect()
            }
            _ => vec![value.clone()],
        }
    }

    fn compare(&self, operator: Operator, a: &Value<'a>, b: &Value<'a>) -> bool {
        let is_equal = || match (a, b) {
            (Value::Flag(_), _) | (_, Value::Flag(_)) => a.is_true() == b.is_true(),
            (Value::Text(a), Value::Text(b)) => a == b,
            _ => self.number(a) == self.number(b),
        };
        match operator {
            Operator::Equal => is_equal(),
            Operator::NotEqual => !is_equal(),
            Operator::Less => self.number(a) < self.number(b),
            Operator::AtMost => self.number(a) <= self.number(b),
            Operator::Greater => self.number(a) > self.number(b),
            _ => self.number(a) >= self.number(b),
        }
    }

    pub fn text(&self, value: &Value<'a>) -> Cow<'a, str> {
        match value {
            Value::Items(items) => items.first().map_or("".into(), |item| self.read(*item)),
            Value::Flag(flag) => flag.to_string().into(),
            Value::Number(number) => (number + 0.0).to_string().replace("inf", "Infinity").into(),
            Value::Text(text) => text.clone(),
        }
    }

    pub fn number(&self, value: &Value<'a>) -> f64 {
        match value {
            Value::Flag(flag) => f64::from(*flag),
            Value::Number(number) => *number,
            _ => {
                // XPath has no exponents, plus signs or infinities.
                let text = self.text(value);
                let is_plain =
                    text.trim().chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | '-'));
                text.trim().parse().ok().filter(|_| is_plain).unwrap_or(f64::NAN)
            }
        }
    }

    fn in_order(&self, mut items: Vec<Item>) -> Vec<Item> {
        items.sort_by_cached_key(|item| item.position(self.document));
        items.dedup();
        items
    }

    /// An item's text. All that is below it counts as visited.
    fn read(&self, item: Item) -> Cow<'a, str> {
        let text = item.string_value(self.document);
        let mut below = Vec::new();
        if matches!(text, Cow::Owned(_)) {
            Axis::Descendant.walk(item, self.document, &mut below);
        }
        self.visits.update(|visits| visits.saturating_add(below.len()));
        text
    }

    fn visit(&self, items: usize) -> Result<()> {
        self.visits.update(|visits| visits.saturating_add(items));
        if self.visits.get() > self.most_visits {
            let most = count(self.most_visits as u64);
            Err(Error::limit(format!(
                "this XPath looks at more nodes and terms than the limit of {most}"
            )))
        } else {
            Ok(())
        }
    }
}

fn reads_position(expr: &Expr) -> bool {
    match expr {
        Expr::Call(name, arguments) => {
            matches!(*name, "position" | "last") || arguments.iter().any(reads_position)
        }
        Expr::Chain(first, rest) => {
            reads_position(first) || rest.iter().any(|(_, term)| reads_position(term))
        }
        Expr::Negate(inner) | Expr::Path(Start::Filter(inner, _), _) => reads_position(inner),
        Expr::Number(_) | Expr::Text(_) | Expr::Path(..) => false,
    }
}

impl Value<'_> {
    pub fn is_true(&self) -> bool {
        match self {
            Self::Items(items) => !items.is_empty(),
            Self::Flag(flag) => *flag,
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::Text(text) => !text.is_empty(),
        }
    }

    pub fn into_items(self) -> Result<Vec<Item>> {
        if let Self::Items(items) = self {
            Ok(items)
        } else {
            Err(Error::new("nodes are needed where it has a plain value"))
        }
    }
}
