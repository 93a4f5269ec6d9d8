//! Checking a syntax tree's names and types, before anything is sampled.
//!
//! Every list has a greatest length that is known here. So comprehensions are unrolled and functions
//! are written out at each call, and what is left is a graph of single values.

mod calls;
mod compare;
mod declare;
mod draws;
mod functions;
mod group;
mod lists;
mod order;
mod repeat;
mod shape;
mod tables;
mod value;
mod words;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

pub use calls::require_sound_functions;
pub use declare::{DeclaredLoop, declare, declare_loop};
pub use repeat::STEPS;

use super::operator::{Binary, Unary};
use super::parse::parse;
use super::repeat::Loops;
use super::syntax::{Form, Syntax};
use super::tree::{Expr, Node};
use crate::base::block::{Columns, Type};
use crate::base::error::{Error, Result};
use crate::base::number::count;
use crate::base::source::Text;
use crate::base::stack::deeper;
use crate::random::Decision;
use value::{List, Term, Value};
use words::Local;

/// The limit on an expression's terms, with its lists and calls written out.
const MOST_TERMS: usize = 500_000;
/// The same over all the times that the bodies of loops are checked.
const MOST_TERMS_IN_ALL: usize = 5 * MOST_TERMS;

/// What an expression may use, which depends on where it stands.
#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    pub(super) columns: Option<&'a Columns>,
    /// What its draws are keyed by, if it may draw.
    pub(super) draws: Option<Decision>,
    /// The last value of `day`, in a daily input.
    pub(super) last_day: Option<u32>,
    /// Whether it may call a function that has a loop.
    may_loop: bool,
}

impl<'a> Scope<'a> {
    /// The scope of a measure, filter or chart, which reads columns and rolls nothing.
    pub fn reading(columns: &'a Columns) -> Self {
        Self { columns: Some(columns), ..Self::default() }
    }

    pub fn column(name: &str, earlier: &'a Columns) -> Self {
        let draws = Some(Decision::named("column").of(name));
        Self { draws, may_loop: true, ..Self::reading(earlier) }
    }

    pub fn request(key: &str, last_day: Option<u32>) -> Self {
        Self { draws: Some(Decision::named("request").of(key)), last_day, ..Self::default() }
    }

    /// Compiles an expression of any type but a list or a record.
    pub fn compile(self, text: &Text) -> Result<Expr> {
        Checker::new(self, text).check(&parse(text)?)
    }

    pub fn condition(self, text: &Text) -> Result<Expr> {
        Checker::new(self, text).condition(&parse(text)?)
    }
}

pub(super) struct Checker<'a> {
    scope: Scope<'a>,
    /// The text that is being checked, which is a function's while that is called.
    text: Arc<Text>,
    rolls: Rolls,
    /// How many draws have been met in all.
    drawn: usize,
    /// How many calls of the scenario's functions stand around the place that is being checked.
    calls: usize,
    /// How many loops stand around the place that is being checked.
    depth: usize,
    locals: Vec<Local>,
    /// The first of the locals that the present function can see.
    visible_from: usize,
    /// The scenario's names that have been looked up, so that each is one node.
    globals: HashMap<String, Value>,
    /// The texts of functions and loops, by their addresses, so that each is parsed once.
    parsed: HashMap<usize, Arc<(Arc<Text>, Syntax)>>,
    /// What holds wherever the value that is being checked is used, within the innermost loop.
    guard: Expr,
    /// While a loop's types and bounds are not yet known: the first fault that may go away once they are.
    doubts: Option<Option<Error>>,
    /// Whether the last error was for a list that had no greatest length within the limit.
    is_unbounded: bool,
    /// When a loop first asks `until` depends on what that reads. So there `and` and `or` keep both
    /// sides, even if a parameter settles them.
    is_in_until: bool,
    terms: usize,
    terms_in_all: usize,
}

/// Where the next draw gets its words.
#[derive(Clone, Copy)]
struct Rolls {
    owner: Decision,
    /// How many streams the owner has given out.
    given: usize,
    daily: bool,
    loops: Loops,
}

impl Rolls {
    fn next(&mut self) -> Decision {
        self.given += 1;
        self.owner.nth(self.given)
    }
}

impl<'a> Checker<'a> {
    pub fn new(scope: Scope<'a>, text: &Text) -> Self {
        let owner = scope.draws.unwrap_or(Decision::named(""));
        Self {
            scope,
            text: Arc::new(text.clone()),
            rolls: Rolls { owner, given: 0, daily: scope.last_day.is_some(), loops: Loops::NONE },
            drawn: 0,
            calls: 0,
            depth: 0,
            locals: Vec::new(),
            visible_from: 0,
            globals: HashMap::new(),
            parsed: HashMap::new(),
            guard: Expr::flag(true),
            doubts: None,
            is_unbounded: false,
            is_in_until: false,
            terms: 0,
            terms_in_all: 0,
        }
    }

    pub fn check(&mut self, syntax: &Syntax) -> Result<Expr> {
        self.term(syntax)?.single()
    }

    pub fn number(&mut self, syntax: &Syntax) -> Result<Expr> {
        self.term(syntax)?.number()
    }

    pub fn condition(&mut self, syntax: &Syntax) -> Result<Expr> {
        self.term(syntax)?.condition()
    }

    pub fn constant(&mut self, syntax: &Syntax) -> Result<f64> {
        Ok(self.term(syntax)?.fixed_number()?.value)
    }

    pub fn part(&self, syntax: &Syntax) -> Text {
        self.text.part(syntax.span.clone())
    }

    pub fn error(&self, syntax: &Syntax, message: impl Into<String>) -> Error {
        self.part(syntax).error(message)
    }

    fn term(&mut self, syntax: &Syntax) -> Result<Term> {
        let source = Arc::clone(&self.text);
        let whole = Term { value: Value::Name(String::new()), source, span: syntax.span.clone() };
        self.spend(1, &whole)?;
        let value = deeper(|| self.value(syntax, &whole))?;
        Ok(Term { value, ..whole })
    }

    fn terms<'s>(&mut self, all: impl IntoIterator<Item = &'s Syntax>) -> Result<Vec<Term>> {
        all.into_iter().map(|syntax| self.term(syntax)).collect()
    }

    /// `whole` has the place of `syntax`.
    fn value(&mut self, syntax: &Syntax, whole: &Term) -> Result<Value> {
        Ok(match &syntax.form {
            Form::Number(value) => Expr::number(*value).into(),
            Form::Name(name) => Value::Name(name.clone()),
            Form::Word(word) => self.word(word, whole)?,
            Form::Negate(x) => self.number(x)?.applied(Unary::Negate).into(),
            Form::Not(x) => match self.term(x)? {
                Term { value: Value::List(list), .. } => {
                    let negated = |own: &Term| Ok(own.with(own.condition()?.applied(Unary::Not)));
                    list.with_entries(list.entries.iter().map(negated).collect::<Result<_>>()?)
                        .into()
                }
                x => x.condition()?.applied(Unary::Not).into(),
            },
            Form::Chain(first, rest) => self.chain(first, rest)?,
            Form::In(x, list) => self.membership(x, list)?,
            Form::List(items) => List::fixed(self.terms(items)?).into(),
            Form::Range(low, high) => self.range(low, high, whole)?.into(),
            Form::Comprehension(each, clauses) => self.comprehension(each, clauses, whole)?.into(),
            Form::Path(first, steps) => {
                let first = self.term(first)?;
                steps.iter().try_fold(first, |so_far, step| self.step_into(&so_far, step))?.value
            }
            Form::Call(call) => self.call(call, whole)?,
        })
    }

    fn chain(&mut self, first: &Syntax, rest: &[(Binary, Syntax)]) -> Result<Value> {
        let first = self.term(first)?;
        let mut value = match &rest[0] {
            (operator, right) if Binary::COMPARISONS.contains(operator) => {
                let right = self.term(right)?;
                return self.comparison(*operator, &first, &right);
            }
            (Binary::And | Binary::Or, _) => first.condition()?,
            (Binary::Add, _) if matches!(first.value, Value::List(_)) => {
                return Ok(rest
                    .iter()
                    .try_fold(first, |so_far, (operator, right)| {
                        let right = self.term(right)?;
                        self.joined(&so_far, *operator, &right)
                    })?
                    .value);
            }
            _ => first.number()?,
        };
        for (operator, right) in rest {
            let right = match operator {
                Binary::And => self.where_true(&value, |own| own.condition(right))?,
                Binary::Or => self.where_false(&value, |own| own.condition(right))?,
                _ => self.number(right)?,
            };
            value = match operator {
                Binary::And | Binary::Or if self.is_in_until => {
                    Expr::folded(Node::Binary(*operator), vec![value, right], Type::Flag)
                }
                _ => value.combined(*operator, right),
            };
        }
        Ok(value.into())
    }

    /// Checks something that is used only where `condition` holds.
    fn where_true<T>(&mut self, condition: &Expr, check: impl FnOnce(&mut Self) -> T) -> T {
        let inner = match condition.as_constant() {
            Some(0.0) => condition.clone(),
            _ => self.guard.clone().combined(Binary::And, condition.clone()),
        };
        let outer = std::mem::replace(&mut self.guard, inner);
        let checked = check(self);
        self.guard = outer;
        checked
    }

    fn where_false<T>(&mut self, condition: &Expr, check: impl FnOnce(&mut Self) -> T) -> T {
        self.where_true(&condition.clone().applied(Unary::Not), check)
    }

    /// Checks something whose draws have streams of their own, so that a longer list leaves all
    /// other rolls as they were.
    fn rolling_as<T>(&mut self, owner: Decision, check: impl FnOnce(&mut Self) -> T) -> T {
        let inner = Rolls { owner, given: 0, ..self.rolls };
        let outer = std::mem::replace(&mut self.rolls, inner);
        let checked = check(self);
        self.rolls = outer;
        checked
    }

    /// Checks another text, such as a line of a function.
    fn line(&mut self, text: &Text) -> Result<Term> {
        let (text, syntax) = &*match self.parsed.entry(std::ptr::from_ref(text).addr()) {
            Entry::Occupied(known) => Arc::clone(known.get()),
            Entry::Vacant(new) => {
                Arc::clone(new.insert(Arc::new((Arc::new(text.clone()), parse(text)?))))
            }
        };
        let outer = std::mem::replace(&mut self.text, Arc::clone(text));
        let term = self.term(syntax);
        self.text = outer;
        term
    }

    /// Fails with a fault that rests on types or bounds, unless those may yet change.
    fn doubt(&mut self, error: Error) -> Result<()> {
        match &mut self.doubts {
            Some(first) => _ = first.get_or_insert(error),
            None => return Err(error),
        }
        Ok(())
    }

    /// Fails with a value that cannot be worked out, unless it is never used.
    fn impossible(&mut self, error: Error) -> Result<()> {
        if self.guard.as_constant() == Some(0.0) { Ok(()) } else { self.doubt(error) }
    }

    /// Fails with an entry that a list cannot have, unless a condition may keep every sample from
    /// asking for it.
    fn lacking(&mut self, error: Error) -> Result<()> {
        if self.guard.as_constant() == Some(1.0) { self.doubt(error) } else { Ok(()) }
    }

    /// Counts terms that are about to be made.
    fn spend(&mut self, terms: usize, at: &Term) -> Result<()> {
        self.terms = self.terms.saturating_add(terms);
        self.terms_in_all = self.terms_in_all.saturating_add(terms);
        if self.terms <= MOST_TERMS && self.terms_in_all <= MOST_TERMS_IN_ALL {
            return Ok(());
        }
        let most = count(MOST_TERMS as u64);
        Err(at
            .error(format!(
                "with its lists and calls written out, this is past the limit of {most} terms"
            ))
            .help("use shorter lists, or a loop in place of a long one"))
    }
}
