//! Checking a syntax tree's names and types, before anything is sampled.

use std::sync::Arc;

use itertools::Itertools;

use super::eval::{Evaluator, Rows};
use super::operator::{Binary, Unary};
use super::parse::{Form, Syntax, parse};
use super::tree::{Expr, Node};
use crate::base::block::{Columns, Constant, Type};
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::names::Names;
use crate::base::rational::Tracked;
use crate::base::source::Text;
use crate::random::Decision;

/// What an expression may use, which depends on where it stands.
#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    pub(super) columns: Option<&'a Columns>,
    /// What its draws are keyed by, if it may draw.
    pub(super) draws: Option<Decision>,
    /// The last value of `day`, in a daily input.
    pub(super) last_day: Option<u32>,
    /// Whether each day or step rolls its draws anew.
    pub(super) is_repeated: bool,
}

impl<'a> Scope<'a> {
    /// The scope of a measure, filter or chart, which reads columns and rolls nothing.
    pub fn reading(columns: &'a Columns) -> Self {
        Self { columns: Some(columns), ..Self::default() }
    }

    pub fn column(name: &str, earlier: &'a Columns) -> Self {
        Self { draws: Some(Decision::named("column").of(name)), ..Self::reading(earlier) }
    }

    pub fn request(key: &str, last_day: Option<u32>) -> Self {
        Self {
            columns: None,
            draws: Some(Decision::named("request").of(key)),
            last_day,
            is_repeated: last_day.is_some(),
        }
    }

    /// The scope of an expression that a loop works out at every step. `owner` keys its draws, so
    /// it must be unique.
    pub fn step(owner: &str, columns: &'a Columns) -> Self {
        Self {
            draws: Some(Decision::named("step").of(owner)),
            is_repeated: true,
            ..Self::reading(columns)
        }
    }

    /// Compiles an expression of any type.
    pub fn compile(self, text: &Text) -> Result<Expr> {
        Checker::new(self, text).check(&parse(text)?)
    }

    pub fn condition(self, text: &Text) -> Result<Expr> {
        Checker::new(self, text).condition(&parse(text)?)
    }
}

pub(super) struct Checker<'a> {
    pub scope: Scope<'a>,
    pub text: &'a Text,
    /// The number of draws met so far, which gives each a stream of its own.
    pub draws: usize,
    pub inside_once: bool,
    pub inside_group: bool,
}

impl<'a> Checker<'a> {
    pub fn new(scope: Scope<'a>, text: &'a Text) -> Self {
        Self { scope, text, draws: 0, inside_once: false, inside_group: false }
    }

    pub fn check(&mut self, syntax: &Syntax) -> Result<Expr> {
        Ok(folded(match &syntax.form {
            Form::Number(value) => Expr::number(*value),
            Form::Name(name) => {
                Expr::constant(0.0, Type::Category(Arc::new([name].into_iter().collect())))
            }
            Form::Word(word) => self.word(word, syntax)?,
            Form::Negate(x) => unary(Unary::Negate, self.number(x)?),
            Form::Not(x) => unary(Unary::Not, self.condition(x)?),
            Form::Chain(first, rest) => self.chain(first, rest)?,
            Form::In(x, list) => self.one_of(x, list)?,
            Form::Call(call) => self.call(call, syntax)?,
            Form::List(_) => return Err(self.error(syntax, "a list cannot stand here")),
        }))
    }

    pub fn number(&mut self, syntax: &Syntax) -> Result<Expr> {
        let expr = self.check(syntax)?;
        match expr.ty {
            Type::Whole | Type::Real => Ok(expr),
            Type::Flag => Err(self.mismatch(syntax, &expr, "a number").help(
                "`P(condition)` measures its chance, and `if(condition, 1, 0)` makes it a number",
            )),
            _ => Err(self.mismatch(syntax, &expr, "a number")),
        }
    }

    pub fn condition(&mut self, syntax: &Syntax) -> Result<Expr> {
        let expr = self.check(syntax)?;
        let written = self.part(syntax).value;
        let example = match &expr.ty {
            Type::Flag => return Ok(expr),
            Type::Whole | Type::Real => format!("{written} > 0"),
            Type::Category(_) if matches!(syntax.form, Form::Name(_)) => {
                format!("column in [{written}, 'another']")
            }
            Type::Category(names) => format!("{written} == '{}'", first_name(names)),
            Type::Set(names) => format!("has({written}, '{}')", first_name(names)),
        };
        Err(self
            .mismatch(syntax, &expr, "a condition")
            .help(format!("a condition looks like `{example}`")))
    }

    pub fn constant(&mut self, syntax: &Syntax) -> Result<f64> {
        self.tracked_constant(syntax).map(|constant| constant.value)
    }

    pub fn tracked_constant(&mut self, syntax: &Syntax) -> Result<Tracked> {
        let value = self.number(syntax)?.as_tracked().filter(|own| own.value.is_finite());
        value.ok_or_else(|| self.error(syntax, "this must be a fixed number"))
    }

    fn word(&self, word: &str, syntax: &Syntax) -> Result<Expr> {
        let typed = self.part(syntax).with(word.to_owned());
        match (word, self.scope.columns, self.scope.last_day) {
            ("true" | "false", ..) => Ok(Expr::constant(f64::from(word == "true"), Type::Flag)),
            ("day", _, Some(last)) => {
                Ok(Expr { node: Node::Day, ty: Type::Whole, bounds: Bounds::new(1, last) })
            }
            (_, Some(columns), _) => match columns.constant(word) {
                Some(Constant::Single(value, ty)) => Ok(Expr::of_tracked(*value, ty.clone())),
                None if self.entries_of(syntax).is_none() => {
                    let id =
                        columns.find(&typed).map_err(|error| quote_hint(error, word, columns))?;
                    Ok(Expr::column(id, columns))
                }
                _ => Err(typed
                    .error(format!("`{word}` holds several values, but one is needed here"))
                    .help(format!(
                        "write `{word}.NAME` or `lookup(key, {word})`; `interpolate`, `pick`, \
                         `weighted` and `curve` take tables too"
                    ))),
            },
            (_, None, last_day) => {
                let day = if last_day.is_some() { "`day`, " } else { "" };
                Err(typed.error(format!("unknown word `{word}`")).help(format!(
                    "this value is made of numbers, {day}and draws such as `int(1, 6)`"
                )))
            }
        }
    }

    fn chain(&mut self, first: &Syntax, rest: &[(Binary, Syntax)]) -> Result<Expr> {
        let (operator, right) = &rest[0];
        let operand = match operator {
            Binary::Equal | Binary::NotEqual => return self.equality(*operator, first, right),
            Binary::And | Binary::Or => Self::condition,
            _ => Self::number,
        };
        let first = operand(self, first)?;
        let rest = rest.iter().map(|(operator, right)| Ok((*operator, operand(self, right)?)));
        Ok(chain(first, rest.collect::<Result<_>>()?))
    }

    fn equality(&mut self, operator: Binary, left: &Syntax, right: &Syntax) -> Result<Expr> {
        let (left, right) =
            if matches!(left.form, Form::Name(_)) { (right, left) } else { (left, right) };
        let a = self.check(left)?;
        let b = match (&a.ty, &right.form) {
            (Type::Category(names), Form::Name(_)) => {
                let index = names.find(&self.value_of(left), &self.name(right)?)?;
                Expr::constant(index as f64, a.ty.clone())
            }
            _ => self.check(right)?,
        };
        if let (Type::Category(ours), Type::Category(theirs), Form::Word(word)) =
            (&a.ty, &b.ty, &right.form)
        {
            // Without its quotes, `outcome == 'tech'` compares two columns, and would pass for a
            // chance of zero.
            let column = self.part(left).value;
            let lacks_quotes = [(ours, word), (theirs, &column)]
                .into_iter()
                .find(|(names, word)| names.position(word).is_some());
            if ours.shown().iter().all(|name| theirs.position(name).is_none()) {
                let error = self.error(
                    right,
                    format!("the columns `{column}` and `{word}` have no value in common"),
                );
                return Err(match lacks_quotes {
                    Some((_, word)) => {
                        error.help(format!("a value's name goes in single quotes: '{word}'"))
                    }
                    None => error,
                });
            }
        }
        let (_, sides) = self.unify(vec![(left, a), (right, b)])?;
        let [a, b] = sides.try_into().expect("there are two sides");
        Ok(chain(a, vec![(operator, b)]))
    }

    fn one_of(&mut self, x: &Syntax, list: &Syntax) -> Result<Expr> {
        let expanded = self.entries_of(list);
        let Form::List(items) = &expanded.as_ref().unwrap_or(list).form else {
            let error = self.error(list, "`in` takes a list in square brackets");
            return Err(error.help("to look in a set, write `has(traits, 'tough')`"));
        };
        let value = self.check(x)?;
        let what = self.value_of(x);
        let listed = items.iter().map(|item| match &value.ty {
            Type::Category(names) => Ok(names.find(&what, &self.name(item)?)? as f64),
            Type::Whole | Type::Real => self.constant(item),
            _ => Err(self.mismatch(x, &value, "a number or a category")),
        });
        let listed = listed.collect::<Result<_>>()?;
        Ok(Expr::new(Node::OneOf(value.into(), listed), Type::Flag))
    }

    /// Gives several values one type. Categories are renumbered into one that has all their names.
    pub fn unify(&self, values: Vec<(&Syntax, Expr)>) -> Result<(Type, Vec<Expr>)> {
        let mut ty = values[0].1.ty.clone();
        for (syntax, value) in &values {
            if matches!(value.ty, Type::Set(_)) {
                let error = self.mismatch(syntax, value, "a single value");
                return Err(error.help("to look in a set, write `has(traits, 'tough')`"));
            }
            ty = ty
                .joined(&value.ty)
                .ok_or_else(|| self.mismatch(syntax, value, &format!("a {}", ty.name())))?;
        }
        let values = values.into_iter().map(|(_, value)| value.converted(&ty)).collect();
        Ok((ty, values))
    }

    /// The text of a quoted name.
    pub fn name(&self, syntax: &Syntax) -> Result<Text> {
        match &syntax.form {
            Form::Name(name) => Ok(self.part(syntax).with(name.clone())),
            _ => Err(self.error(syntax, "expected a name in single quotes")),
        }
    }

    /// What to call the names of a category or set in an error.
    pub fn value_of(&self, syntax: &Syntax) -> String {
        match &syntax.form {
            Form::Word(column) => format!("`{column}` value"),
            _ => "value".to_owned(),
        }
    }

    pub fn part(&self, syntax: &Syntax) -> Text {
        self.text.part(syntax.span.clone())
    }

    pub fn error(&self, syntax: &Syntax, message: impl Into<String>) -> Error {
        self.part(syntax).error(message)
    }

    pub fn mismatch(&self, syntax: &Syntax, found: &Expr, wanted: &str) -> Error {
        let written = self.part(syntax);
        written.error(format!(
            "`{}` is a {}, but {wanted} is needed here",
            written.value,
            found.ty.name()
        ))
    }
}

fn first_name(names: &Names) -> &str {
    names.shown().first().map_or("name", String::as_str)
}

/// Adds advice when an unknown column is really a category's value without its quotes.
fn quote_hint(error: Error, word: &str, columns: &Columns) -> Error {
    let is_value = columns.iter().any(|(_, column)| match &column.ty {
        Type::Category(names) | Type::Set(names) => names.position(word).is_some(),
        _ => false,
    });
    if is_value {
        error.help(format!("a value's name goes in single quotes: '{word}'"))
    } else if !columns.constants.is_empty() {
        let parameters = columns.constants.keys().take(24).join("`, `");
        error.help(format!("the parameters are `{parameters}`"))
    } else {
        error
    }
}

impl Expr {
    pub fn combined(self, operator: Binary, right: Self) -> Self {
        folded(chain(self, vec![(operator, right)]))
    }

    pub fn along(self, curve: &crate::base::curve::Curve) -> Self {
        folded(Self::new(Node::Interpolate(self.into(), curve.clone()), Type::Real))
    }

    /// The same value as one of `ty`, which for a category has all of its names.
    pub fn converted(self, ty: &Type) -> Self {
        match (ty, &self.ty) {
            (Type::Category(all), Type::Category(names)) if all != names => {
                let index =
                    |name: &String| all.position(name).map_or(f64::NAN, |index| index as f64);
                let options = names.shown().iter().map(|name| Self::number(index(name))).collect();
                folded(Self::new(Node::Select(self.into(), options), ty.clone()))
            }
            _ => self,
        }
    }

    pub fn clamped(self, Bounds { low, high }: Bounds) -> Self {
        let ty = self.ty.clone();
        Self {
            ty,
            ..chain(self, vec![(Binary::Max, Self::number(low)), (Binary::Min, Self::number(high))])
        }
    }
}

pub(super) fn unary(operator: Unary, x: Expr) -> Expr {
    let ty = match operator {
        Unary::Floor | Unary::Ceil | Unary::Round => Type::Whole,
        Unary::Sqrt | Unary::Exp | Unary::Ln => Type::Real,
        Unary::Negate | Unary::Not | Unary::Abs => x.ty.clone(),
    };
    Expr::new(Node::Unary(operator, x.into()), ty)
}

pub(super) fn chain(first: Expr, rest: Vec<(Binary, Expr)>) -> Expr {
    use Binary::*;
    let ty = rest.iter().fold(first.ty.clone(), |left, (operator, right)| match operator {
        Or | And | Equal | NotEqual | Less | AtMost | Greater | AtLeast => Type::Flag,
        FloorDivide => Type::Whole,
        Divide => Type::Real,
        Pow if right.bounds.low < 0.0 => Type::Real,
        _ if left == Type::Real || right.ty == Type::Real => Type::Real,
        _ => Type::Whole,
    });
    Expr::new(Node::Chain(first.into(), rest), ty)
}

/// Computes now what depends on constants alone.
pub(super) fn folded(expr: Expr) -> Expr {
    // A choice that a parameter settles is replaced by the branch that it takes, so that the other
    // leaves no trace.
    if let Node::Select(index, options) = &expr.node
        && let Some(index) = index.as_constant().filter(|index| *index >= 0.0)
        && let Some(option) =
            options.get(index as usize).filter(|option| option.as_constant().is_none())
    {
        return Expr { ty: expr.ty.clone(), ..option.clone() };
    }
    let parts: Option<Vec<Tracked>> = expr.parts().into_iter().map(Expr::as_tracked).collect();
    let Some(parts) = parts.filter(|parts| !parts.is_empty()) else {
        return expr;
    };
    if matches!(expr.node, Node::Draw(..) | Node::Across(..)) {
        return expr;
    }
    let mut value = [0.0];
    Evaluator::default().evaluate(&expr, &Rows::default(), &mut value);
    let ty = if expr.ty.is_number() { Type::of_number(value[0]) } else { expr.ty.clone() };
    Expr::of_tracked(expr.tracked(&parts, value[0]), ty)
}
