//! Checking calls to the language's functions and draws.

use super::check::{Checker, chain, folded, unary};
use super::eval::MOST_TRIALS;
use super::measure::STATISTICS;
use super::operator::{Binary, Unary};
use super::parse::{Call, Form, Syntax};
use super::tables::pairs;
use super::tree::{Draw, Expr, Node, Site};
use crate::base::block::{Type, insert_member, words_for};
use crate::base::curve::Curve;
use crate::base::error::Result;
use crate::base::names::choose;
use crate::base::number::count;
use crate::base::rational::{MOST_WHOLE, Tracked};
use crate::random::{Density, Discrete, Piece};

#[derive(Clone, Copy)]
enum Function {
    Unary(Unary),
    Binary(Binary),
    Extreme(Binary),
    If,
    Clamp,
    Interpolate,
    Lookup,
    Across(Binary),
    Has,
    Count,
    Once,
    Chance,
    Int,
    Uniform,
    Normal,
    Binomial,
    Pick,
    Weighted,
    Curve,
}

/// Each function, with an example of its use that starts with its name.
const FUNCTIONS: [(&str, Function); 31] = [
    ("if(condition, a, b)", Function::If),
    ("min(a, b, ...)", Function::Extreme(Binary::Min)),
    ("max(a, b, ...)", Function::Extreme(Binary::Max)),
    ("abs(x)", Function::Unary(Unary::Abs)),
    ("floor(x)", Function::Unary(Unary::Floor)),
    ("ceil(x)", Function::Unary(Unary::Ceil)),
    ("round(x)", Function::Unary(Unary::Round)),
    ("sqrt(x)", Function::Unary(Unary::Sqrt)),
    ("exp(x)", Function::Unary(Unary::Exp)),
    ("ln(x)", Function::Unary(Unary::Ln)),
    ("lookup(key, 'a': 1, 'b': 2)", Function::Lookup),
    ("any(condition)", Function::Across(Binary::Or)),
    ("all(condition)", Function::Across(Binary::And)),
    ("sum(x)", Function::Across(Binary::Add)),
    ("best(x)", Function::Across(Binary::Max)),
    ("worst(x)", Function::Across(Binary::Min)),
    ("clamp(x, low, high)", Function::Clamp),
    ("mod(a, b)", Function::Binary(Binary::Mod)),
    ("pow(a, b)", Function::Binary(Binary::Pow)),
    ("interpolate(x, [(0, 0), (10, 1)])", Function::Interpolate),
    ("has(set, 'name')", Function::Has),
    ("count(condition, condition, ...)", Function::Count),
    ("once(draw)", Function::Once),
    ("chance(p)", Function::Chance),
    ("int(low, high)", Function::Int),
    ("uniform(low, high)", Function::Uniform),
    ("normal(mean, sd)", Function::Normal),
    ("binomial(trials, p)", Function::Binomial),
    ("pick(a, b, ...)", Function::Pick),
    ("weighted(value: weight, ...)", Function::Weighted),
    ("curve([(0, 0), (5, 1), (10, 0)])", Function::Curve),
];

fn name_in(usage: &str) -> &str {
    usage.split_once('(').map_or(usage, |(name, _)| name)
}

impl Checker<'_> {
    pub(super) fn call(&mut self, call: &Call, whole: &Syntax) -> Result<Expr> {
        let name = self.text.part(call.name.clone());
        let known = FUNCTIONS.map(|entry| (name_in(entry.0), entry));
        let (usage, function) =
            choose("function", &name, &known).map_err(|unknown| {
                match choose("measure", &name, &STATISTICS) {
                    Ok(_) => name.error(format!(
                        "`{}` is a measure, and cannot stand inside an expression",
                        *name
                    )),
                    Err(_) => unknown,
                }
            })?;
        if let Some(given) = &call.given {
            let error = self.error(given, "only a measure takes a condition after a bar");
            return Err(error.help("to allow either of two conditions, write `or`"));
        }

        let takes_table = matches!(
            function,
            Function::Lookup
                | Function::Interpolate
                | Function::Pick
                | Function::Weighted
                | Function::Curve
        );
        let arguments = if takes_table {
            self.with_table(&call.arguments)
        } else {
            call.arguments.as_slice().into()
        };
        match (function, &*arguments) {
            (Function::Lookup, [key, entries @ ..]) if !entries.is_empty() => {
                self.lookup(key, entries, whole)
            }
            (Function::Across(operator), [x]) => self.across(operator, x, whole),
            (Function::Unary(operator), [x]) => Ok(unary(operator, self.number(x)?)),
            (Function::Binary(operator), [a, b]) => {
                Ok(chain(self.number(a)?, vec![(operator, self.number(b)?)]))
            }
            (Function::Extreme(operator), [first, rest @ ..]) if !rest.is_empty() => {
                let first = self.number(first)?;
                Ok(chain(first, self.each(rest, |checker, x| Ok((operator, checker.number(x)?)))?))
            }
            (Function::Count, conditions @ [_, ..]) => {
                let terms =
                    self.each(conditions, |checker, c| Ok((Binary::Add, checker.condition(c)?)))?;
                Ok(chain(Expr::number(0.0), terms))
            }
            (Function::Clamp, [x, low, high]) => {
                let x = self.number(x)?;
                let [low, high] = self.ends(low, high, whole, Self::number)?;
                Ok(chain(x, vec![(Binary::Max, low), (Binary::Min, high)]))
            }
            (Function::If, [condition, then, otherwise]) => {
                let condition = self.condition(condition)?;
                let (ty, mut branches) = self.options([then, otherwise])?;
                branches.reverse();
                Ok(Expr::new(Node::Select(condition.into(), branches), ty))
            }
            (Function::Interpolate, [x, points @ ..]) if !points.is_empty() => {
                let x = self.number(x)?;
                let (curve, error) = self.curve(points, whole)?;
                let height = Expr::new(Node::Interpolate(x.into(), curve), Type::Real);
                // Adding a zero that carries the points' error marks the height as rounded.
                let zero = Expr::of_tracked(Tracked { value: 0.0, error }, Type::Real);
                Ok(if error == 0.0 { height } else { folded(height).combined(Binary::Add, zero) })
            }
            (Function::Has, [set, member]) => self.has(set, member),
            (Function::Once, [x]) => {
                let was_inside = std::mem::replace(&mut self.inside_once, true);
                let x = self.check(x);
                self.inside_once = was_inside;
                x
            }
            (Function::Chance, [p]) => {
                let p = self.probability(p)?;
                self.draw(whole, Draw::Chance, vec![p], Type::Flag)
            }
            (Function::Int, [low, high]) => {
                let ends = self.ends(low, high, whole, Self::whole)?;
                if ends.iter().filter_map(Expr::as_constant).any(|end| end.abs() > MOST_WHOLE) {
                    let error = self.error(whole, "`int` has an end over the limit of 9e15");
                    return Err(
                        error.help("larger numbers lose their last digits; `uniform` takes them")
                    );
                }
                self.draw(whole, Draw::Int, ends.into(), Type::Whole)
            }
            (Function::Uniform, [low, high]) => {
                let ends = self.ends(low, high, whole, Self::number)?;
                self.draw(whole, Draw::Uniform, ends.into(), Type::Real)
            }
            (Function::Normal, [mean, spread]) => {
                let mean = self.number(mean)?;
                let sd = self.number(spread)?;
                if sd.bounds.high < 0.0 {
                    return Err(self.error(spread, "a standard deviation cannot be negative"));
                }
                self.draw(whole, Draw::Normal, vec![mean, sd], Type::Real)
            }
            (Function::Binomial, [trials, p]) => self.binomial(trials, p, whole),
            (Function::Pick, options @ [_, ..]) => {
                let options = if let [Syntax { form: Form::List(items), .. }] = options {
                    items
                } else {
                    options
                };
                let (ty, options) = self.options(options)?;
                self.choose(whole, vec![Expr::number(1.0); options.len()], options, ty)
            }
            (Function::Weighted, entries @ [_, ..]) => self.weighted(pairs(entries), whole),
            (Function::Curve, points @ [_, ..]) => {
                let density =
                    Density::new(Piece::under(&self.curve(points, whole)?.0)).map_err(|cause| {
                        self.error(whole, format!("cannot draw from this curve: {cause}"))
                    })?;
                self.draw(whole, Draw::Density(density), Vec::new(), Type::Real)
            }
            _ => {
                let error = self.error(whole, format!("wrong number of arguments for `{}`", *name));
                Err(error.help(format!("write `{usage}`")))
            }
        }
    }

    fn draw(&mut self, whole: &Syntax, draw: Draw, arguments: Vec<Expr>, ty: Type) -> Result<Expr> {
        let Some(owner) = self.scope.draws else {
            let error = self.error(whole, "a draw cannot stand in a measure, a filter or a chart");
            return Err(error.help("give it a name under [columns], and use that name here"));
        };
        self.draws += 1;
        let daily = self.scope.is_repeated && !self.inside_once;
        Ok(Expr::new(
            Node::Draw(Site { decision: owner.nth(self.draws), daily }, draw, arguments),
            ty,
        ))
    }

    fn binomial(&mut self, trials: &Syntax, p: &Syntax, whole: &Syntax) -> Result<Expr> {
        let n = self.whole(trials)?;
        let p = self.probability(p)?;
        if n.bounds.high < 0.0 || n.bounds.low > MOST_TRIALS {
            let most = count(MOST_TRIALS as u64);
            return Err(
                self.error(trials, format!("the trials must number from 0 to the limit of {most}"))
            );
        }
        match (n.as_constant(), p.as_tracked()) {
            (Some(n), Some(p)) if n.is_finite() && p.value.is_finite() => {
                let table = Discrete::binomial(n as u32, p.into()).map(f64::from);
                self.draw(whole, Draw::Table(table), Vec::new(), Type::Whole)
            }
            _ => self.draw(whole, Draw::Binomial, vec![n, p], Type::Whole),
        }
    }

    fn weighted(&mut self, entries: &[Syntax], whole: &Syntax) -> Result<Expr> {
        let pairs = self.each(entries, |checker, entry| checker.pair(entry, "`value: weight`"))?;
        let (ty, options) = self.options(pairs.iter().map(|(value, _)| *value))?;
        let weights = self.each(pairs, |checker, (_, weight)| checker.number(weight))?;
        self.choose(whole, weights, options, ty)
    }

    /// Draws one of `options`. What is constant goes into a table.
    fn choose(
        &mut self,
        whole: &Syntax,
        weights: Vec<Expr>,
        options: Vec<Expr>,
        ty: Type,
    ) -> Result<Expr> {
        let fixed = |exprs: &[Expr]| -> Option<Vec<Tracked>> {
            exprs.iter().map(|expr| expr.as_tracked().filter(|own| own.value.is_finite())).collect()
        };
        let table = |values: Vec<f64>, weights: Vec<Tracked>| {
            Discrete::of_tracked(values.into_iter().zip(weights))
                .map(Draw::Table)
                .map_err(|cause| self.error(whole, cause))
        };
        // A table's values are taken to be exact, so rounded ones are picked by their position.
        let values = fixed(&options).filter(|values| values.iter().all(|value| value.is_exact()));
        let index = match (values, fixed(&weights)) {
            (Some(values), Some(weights)) => {
                let values = values.iter().map(|own| own.value).collect();
                return self.draw(whole, table(values, weights)?, Vec::new(), ty);
            }
            (None, Some(weights)) => self.draw(
                whole,
                table((0..weights.len()).map(|at| at as f64).collect(), weights)?,
                Vec::new(),
                Type::Whole,
            )?,
            (_, None) => self.draw(whole, Draw::Weighted, weights, Type::Whole)?,
        };
        Ok(Expr::new(Node::Select(index.into(), options), ty))
    }

    fn has(&mut self, set: &Syntax, member: &Syntax) -> Result<Expr> {
        let checked = self.check(set)?;
        let (Type::Set(names), Some(column)) = (&checked.ty, checked.as_column()) else {
            return Err(self.mismatch(set, &checked, "a set"));
        };
        let mut members = vec![0; words_for(names.len())];
        for index in names.find_all(&self.value_of(set), &self.name(member)?)? {
            insert_member(&mut members, index);
        }
        Ok(Expr::new(Node::Has(column, members), Type::Flag))
    }

    pub(super) fn options<'s>(
        &mut self,
        options: impl IntoIterator<Item = &'s Syntax>,
    ) -> Result<(Type, Vec<Expr>)> {
        let checked = self.each(options, |checker, option| Ok((option, checker.check(option)?)))?;
        if checked.is_empty() {
            return Err(self.text.error("a list here has no values"));
        }
        self.unify(checked)
    }

    /// Reads a curve, whose points are pairs given as arguments or in one list. Returns it with the
    /// sum of the points' rounding errors.
    fn curve(&mut self, arguments: &[Syntax], whole: &Syntax) -> Result<(Curve, f64)> {
        let points = self.each(pairs(arguments), |checker, point| {
            let (x, y) = checker.pair(point, "a point such as `(10, 0.5)`")?;
            Ok((checker.tracked_constant(x)?, checker.tracked_constant(y)?))
        })?;
        let curve = Curve::try_from(Vec::from_iter(points.iter().map(|(x, y)| (x.value, y.value))));
        let error = points.iter().map(|(x, y)| x.error + y.error).sum();
        Ok((curve.map_err(|cause| self.error(whole, cause))?, error))
    }

    pub(super) fn pair<'s>(
        &self,
        syntax: &'s Syntax,
        wanted: &str,
    ) -> Result<(&'s Syntax, &'s Syntax)> {
        match &syntax.form {
            Form::List(items) if items.len() == 2 => Ok((&items[0], &items[1])),
            _ => Err(self.error(syntax, format!("expected {wanted}"))),
        }
    }

    fn ends(
        &mut self,
        low: &Syntax,
        high: &Syntax,
        whole: &Syntax,
        check: fn(&mut Self, &Syntax) -> Result<Expr>,
    ) -> Result<[Expr; 2]> {
        let (low, high) = (check(self, low)?, check(self, high)?);
        if low.bounds.low > high.bounds.high {
            return Err(self.error(whole, "the low end is above the high end"));
        }
        Ok([low, high])
    }

    pub(super) fn whole(&mut self, syntax: &Syntax) -> Result<Expr> {
        match self.number(syntax)? {
            expr if expr.ty == Type::Whole => Ok(expr),
            _ => {
                Err(self.error(syntax, "this must be a whole number").help("`round(x)` makes one"))
            }
        }
    }

    fn probability(&mut self, syntax: &Syntax) -> Result<Expr> {
        let p = self.number(syntax)?;
        if p.bounds.high < 0.0 || p.bounds.low > 1.0 {
            return Err(self
                .error(syntax, "a chance lies between 0 and 1")
                .help("write `25%` or `0.25`"));
        }
        Ok(p)
    }

    fn each<T, U>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        check: impl Fn(&mut Self, T) -> Result<U>,
    ) -> Result<Vec<U>> {
        items.into_iter().map(|item| check(self, item)).collect()
    }
}
