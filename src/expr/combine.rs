//! Splitting a measure's text into its statistics, its fixed numbers and the arithmetic between them.

use indexmap::IndexMap;

use super::arithmetic::{Arithmetic, Step};
use super::check::{Checker, Scope};
use super::measure::{Part, Statistic, advice_on_name, is_statistic, unknown_statistic};
use super::operator::{Binary, Unary};
use super::syntax::{Call, Form, Syntax};
use crate::base::block::{Columns, Type};
use crate::base::error::{Error, Result};
use crate::base::names::loose;
use crate::base::source::Text;

const MEASURES_ARE: &str = "a measure is one of `P(condition)`, `mean(x)`, `sd(x)`, `median(x)`, \
    `quantile(x, 90%)`, `min(x)`, `max(x)` and `range(x)`, or arithmetic on them";
const MAY_COMBINE: &str = "measures combine with `+ - * / //`, `abs`, `sqrt`, `exp`, `ln`, `pow`, \
    `floor`, `ceil`, `round`, `min`, `max` and `clamp`";

pub(super) struct Combiner<'a> {
    text: &'a Text,
    columns: &'a Columns,
    may_draw: bool,
    /// The parts by the text of their name, arguments and condition. Which are the same must not
    /// depend on a parameter, or a variant's parts would not match its base's.
    parts: IndexMap<Vec<String>, Part>,
    arithmetic: Arithmetic,
}

impl<'a> Combiner<'a> {
    pub fn new(text: &'a Text, columns: &'a Columns, may_draw: bool) -> Self {
        Self { text, columns, may_draw, parts: IndexMap::new(), arithmetic: Arithmetic::default() }
    }

    /// The distinct parts, and their arithmetic unless the whole is just one of them.
    pub fn split(mut self, whole: &Syntax) -> Result<(Vec<Part>, Option<Arithmetic>)> {
        if let Some(call) = self.as_statistic(whole) {
            return Ok((vec![self.part(call, whole)?], None));
        }
        self.term(whole)?;
        if self.parts.is_empty() {
            return Err(not_a_measure(self.text).help(MEASURES_ARE));
        }
        Ok((self.parts.into_values().collect(), Some(self.arithmetic)))
    }

    fn term(&mut self, syntax: &Syntax) -> Result<()> {
        if let Some(call) = self.as_statistic(syntax) {
            return self.statistic(call, syntax);
        } else if !self.has_statistic(syntax) {
            return self.fixed(syntax);
        }
        match &syntax.form {
            Form::Negate(x) => self.unary(Unary::Negate, x),
            Form::Chain(first, rest) if is_arithmetic(rest) => {
                self.term(first)?;
                rest.iter().try_for_each(|(operator, right)| self.binary(*operator, right))
            }
            Form::Call(call) => self.function(call, syntax),
            Form::Chain(_, rest) if Binary::COMPARISONS.contains(&rest[0].0) => Err(self
                .written(syntax)
                .error("a measure gives a number, and cannot be compared here")
                .help("a comparison of values goes inside `P(...)`")
                .help(
                    "to compare two measures, subtract them, and claim that the result is \"> 0\"",
                )),
            _ => Err(self.written(syntax).error("this cannot take a measure").help(MAY_COMBINE)),
        }
    }

    fn function(&mut self, call: &Call, whole: &Syntax) -> Result<()> {
        if let Some(given) = &call.given {
            let error = self.written(given).error("only a measure takes a condition after a bar");
            return Err(error.help("give it to each measure, as in `sqrt(mean(x | x > 0))`"));
        }
        let name = self.text.part(call.name.clone());
        let between = |operator: Binary, own: &mut Self, first: &Syntax, rest: &[Syntax]| {
            own.term(first)?;
            rest.iter().try_for_each(|right| own.binary(operator, right))
        };
        match (loose(&name).as_str(), call.arguments.as_slice()) {
            ("abs", [x]) => self.unary(Unary::Abs, x),
            ("sqrt", [x]) => self.unary(Unary::Sqrt, x),
            ("exp", [x]) => self.unary(Unary::Exp, x),
            ("ln", [x]) => self.unary(Unary::Ln, x),
            ("floor", [x]) => self.unary(Unary::Floor, x),
            ("ceil", [x]) => self.unary(Unary::Ceil, x),
            ("round", [x]) => self.unary(Unary::Round, x),
            ("pow", [base, exponent @ ..]) if exponent.len() == 1 => {
                between(Binary::Pow, self, base, exponent)
            }
            ("min", [first, rest @ ..]) => between(Binary::Min, self, first, rest),
            ("max", [first, rest @ ..]) => between(Binary::Max, self, first, rest),
            ("clamp", [x, low, high]) => {
                let end = |end| self.checker().constant(end).ok();
                if end(low).zip(end(high)).is_some_and(|(low, high)| low > high) {
                    return Err(self.written(whole).error("the lower end comes first"));
                }
                self.term(x)?;
                self.binary(Binary::Max, low)?;
                self.binary(Binary::Min, high)
            }
            _ => Err(self
                .written(whole)
                .error(format!("`{}` cannot take a measure in this way", name.value))
                .help(MAY_COMBINE)),
        }
    }

    fn unary(&mut self, operator: Unary, x: &Syntax) -> Result<()> {
        self.term(x)?;
        self.arithmetic.steps.push(Step::Unary(operator));
        Ok(())
    }

    /// Applies an operator to the term before it and `right`.
    fn binary(&mut self, operator: Binary, right: &Syntax) -> Result<()> {
        self.term(right)?;
        self.arithmetic.steps.extend(match operator {
            Binary::FloorDivide => vec![Step::Binary(Binary::Divide), Step::Unary(Unary::Floor)],
            _ => vec![Step::Binary(operator)],
        });
        Ok(())
    }

    fn statistic(&mut self, call: &Call, whole: &Syntax) -> Result<()> {
        let part = self.part(call, whole)?;
        if part.statistic == Statistic::Range {
            let error = self.written(whole).error("a range has two ends, and is not one number");
            return Err(error.help("for its width, write `max(x) - min(x)`"));
        }
        let inside = call.arguments.iter().chain(call.given.as_deref());
        let mut key = vec![loose(&self.text[call.name.clone()])];
        key.extend(inside.map(|own| self.written(own).value));
        let (position, _) = self.parts.insert_full(key, part);
        self.arithmetic.steps.push(Step::Part(position));
        Ok(())
    }

    fn part(&self, call: &Call, whole: &Syntax) -> Result<Part> {
        Part::compile(self.text, call, &self.written(whole), self.columns, self.may_draw)
    }

    /// Takes a term with no statistic in it, which must be the same in every sample.
    fn fixed(&mut self, syntax: &Syntax) -> Result<()> {
        let written = self.written(syntax);
        let expr = self.checker().check(syntax).map_err(|error| self.diagnosis(syntax, error))?;
        let example = match (expr.as_tracked(), &expr.ty) {
            (Some(fixed), ty) if ty.is_number() && fixed.value.is_finite() => {
                self.arithmetic.steps.push(Step::Fixed(self.arithmetic.fixed.len()));
                self.arithmetic.fixed.push(fixed);
                return Ok(());
            }
            (Some(_), ty) if ty.is_number() => {
                return Err(written.error(format!("`{}` is not a number", written.value)));
            }
            (_, Type::Flag) => format!("write `P({})` for its chance", written.value),
            (_, ty) if ty.is_number() => format!(
                "it differs from sample to sample: write `mean({})`, or move it inside a measure",
                written.value
            ),
            _ => MEASURES_ARE.to_owned(),
        };
        Err(not_a_measure(&written).help(example))
    }

    /// The error for a term that does not check, where its writer may have meant a measure.
    fn diagnosis(&self, syntax: &Syntax, error: Error) -> Error {
        match &syntax.form {
            Form::Call(call) => self.misnamed(syntax).unwrap_or_else(|| {
                let name = self.text.part(call.name.clone());
                let is_about_name = |unknown: &Error| unknown.location() == error.location();
                unknown_statistic(&name).filter(is_about_name).unwrap_or(error)
            }),
            Form::Chain(first, rest) if is_arithmetic(rest) => {
                let mut terms = [&**first].into_iter().chain(rest.iter().map(|(_, term)| term));
                let fault = |term| Some(self.diagnosis(term, self.checker().check(term).err()?));
                terms.find_map(fault).unwrap_or(error)
            }
            Form::Word(word) if word == self.text.trim() => {
                not_a_measure(self.text).help(MEASURES_ARE)
            }
            _ => error,
        }
    }

    /// The error for a call to one of our statistics by another name.
    fn misnamed(&self, syntax: &Syntax) -> Option<Error> {
        let Form::Call(call) = &syntax.form else { return None };
        advice_on_name(&self.text.part(call.name.clone()))
    }

    /// A checker that takes draws, so that a term with one can be told how to become a measure.
    fn checker(&self) -> Checker<'a> {
        Checker::new(Scope::column("", self.columns), self.text)
    }

    /// `min` and `max` are statistics of one value, and functions of several.
    fn as_statistic<'s>(&self, syntax: &'s Syntax) -> Option<&'s Call> {
        let Form::Call(call) = &syntax.form else { return None };
        let name = loose(&self.text[call.name.clone()]);
        let is_function = matches!(name.as_str(), "min" | "max")
            && call.arguments.len() > 1
            && call.given.is_none();
        (is_statistic(&name) && !is_function).then_some(call)
    }

    fn has_statistic(&self, syntax: &Syntax) -> bool {
        let has = |inner: &Syntax| self.has_statistic(inner);
        match &syntax.form {
            Form::Negate(x) | Form::Not(x) | Form::In(x, _) => has(x),
            Form::Path(x, _) | Form::Comprehension(x, _) => has(x),
            Form::Chain(first, rest) => has(first) || rest.iter().any(|(_, term)| has(term)),
            Form::List(items) => items.iter().any(has),
            Form::Call(call) => {
                self.as_statistic(syntax).is_some() || call.arguments.iter().any(has)
            }
            _ => false,
        }
    }

    fn written(&self, syntax: &Syntax) -> Text {
        self.text.part(syntax.span.clone())
    }
}

/// A chain's operators are all of one precedence, so the first tells.
fn is_arithmetic(rest: &[(Binary, Syntax)]) -> bool {
    use Binary::*;
    matches!(rest[0].0, Add | Subtract | Multiply | Divide | FloorDivide)
}

fn not_a_measure(written: &Text) -> Error {
    written.error(format!("`{}` is not a measure", written.value))
}
