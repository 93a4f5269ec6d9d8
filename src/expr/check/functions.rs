//! Checking calls to the language's own functions.

use super::draws::Roll;
use super::value::{Term, Value};
use super::{Checker, Rolls};
use crate::base::block::{Type, insert_member, words_for};
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::names::{Names, choose};
use crate::base::source::Text;
use crate::base::stack::deeper;
use crate::expr::measure::STATISTICS;
use crate::expr::operator::{Binary, Unary};
use crate::expr::repeat::Loops;
use crate::expr::syntax::{Call, Syntax};
use crate::expr::tree::{Expr, Node};

#[derive(Clone, Copy)]
enum Function {
    Unary(Unary),
    Binary(Binary),
    Extreme(Binary),
    If,
    Clamp,
    Interpolate,
    Lookup,
    /// Over the entries of a list, or else across the members of a group.
    Reduce(Binary),
    /// The first few of a list, in the order in which this operator gives the earlier of two.
    Ranked(Binary),
    Sorted,
    Argmax,
    Size,
    Has,
    Count,
    Once,
    Roll(Roll),
}

/// Each function, with an example of its use that starts with its name.
const FUNCTIONS: [(&str, Function); 44] = [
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
    ("any(list)", Function::Reduce(Binary::Or)),
    ("all(list)", Function::Reduce(Binary::And)),
    ("sum(list)", Function::Reduce(Binary::Add)),
    ("best(x)", Function::Reduce(Binary::Max)),
    ("worst(x)", Function::Reduce(Binary::Min)),
    ("highest(how_many, list)", Function::Ranked(Binary::Max)),
    ("lowest(how_many, list)", Function::Ranked(Binary::Min)),
    ("sorted(list)", Function::Sorted),
    ("argmax(list)", Function::Argmax),
    ("size(list)", Function::Size),
    ("clamp(x, low, high)", Function::Clamp),
    ("mod(a, b)", Function::Binary(Binary::Mod)),
    ("pow(a, b)", Function::Binary(Binary::Pow)),
    ("combinations(n, k)", Function::Binary(Binary::Combinations)),
    ("interpolate(x, [(0, 0), (10, 1)])", Function::Interpolate),
    ("has(set, 'name')", Function::Has),
    ("count(condition, condition, ...)", Function::Count),
    ("once(draw)", Function::Once),
    ("chance(p)", Function::Roll(Roll::Chance)),
    ("int(low, high)", Function::Roll(Roll::Int)),
    ("uniform(low, high)", Function::Roll(Roll::Uniform)),
    ("normal(mean, sd)", Function::Roll(Roll::Normal)),
    ("exponential(mean)", Function::Roll(Roll::Exponential)),
    ("binomial(trials, p)", Function::Roll(Roll::Binomial)),
    ("geometric(p)", Function::Roll(Roll::Geometric)),
    ("poisson(mean)", Function::Roll(Roll::Poisson)),
    ("round_random(x)", Function::Roll(Roll::RoundRandom)),
    ("pick(a, b, ...)", Function::Roll(Roll::Pick)),
    ("weighted(value: weight, ...)", Function::Roll(Roll::Weighted)),
    ("curve([(0, 0), (5, 1), (10, 0)])", Function::Roll(Roll::Curve)),
    ("dice(how_many, sides)", Function::Roll(Roll::Dice)),
    ("deal(how_many, deck)", Function::Roll(Roll::Deal)),
    ("deal_weighted(how_many, value: weight, ...)", Function::Roll(Roll::DealWeighted)),
];

/// Names from other languages, each with ours.
const SYNONYMS: [(&str, &str); 8] = [
    ("choose", "combinations"),
    ("len", "size"),
    ("length", "size"),
    ("sort", "sorted"),
    ("roll", "dice"),
    ("draw", "deal"),
    ("rand", "uniform"),
    ("random", "uniform"),
];

fn name_in(usage: &str) -> &str {
    usage.split_once('(').map_or(usage, |(name, _)| name)
}

impl Checker<'_> {
    pub(super) fn call(&mut self, call: &Call, whole: &Term) -> Result<Value> {
        let name = &whole.source[call.name.clone()];
        let own = self.scope.columns.and_then(|columns| columns.function(name, &whole.source));
        let known = FUNCTIONS.iter().find(|(usage, _)| name_in(usage) == name).copied();
        let known =
            if own.is_none() { Some(known.map_or_else(|| self.misspelt(call), Ok)?) } else { None };
        if let Some(given) = &call.given {
            let error = self.error(given, "only a measure takes a condition after a bar");
            return Err(error.help("to allow either of two conditions, write `or`"));
        }
        let Some((usage, function)) = known else {
            return self.call_own(own.expect("it is one or the other"), &call.arguments, whole);
        };
        self.apply(function, &call.arguments, whole)?.ok_or_else(|| {
            whole
                .error(format!("wrong number of arguments for `{name}`"))
                .help(format!("write `{usage}`"))
        })
    }

    /// The function that a name means in another spelling, or else what is wrong with it.
    fn misspelt(&self, call: &Call) -> Result<(&'static str, Function)> {
        let name = self.text.part(call.name.clone());
        let own = self.scope.columns.iter().flat_map(|columns| columns.functions_for(&name));
        let ours = FUNCTIONS.iter().map(|(usage, _)| name_in(usage));
        let names: Names = ours.chain(own.map(|function| function.name.as_str())).collect();
        names
            .find("function", &name)
            .map(|index| FUNCTIONS[index])
            .map_err(|error| advise(error, &name))
    }

    /// `None` if the function does not take so many arguments.
    fn apply(
        &mut self,
        function: Function,
        arguments: &[Syntax],
        whole: &Term,
    ) -> Result<Option<Value>> {
        // These three decide how their arguments are checked.
        let terms = match (function, arguments) {
            (Function::If, [_, _, ..]) if arguments.len() % 2 == 1 => {
                return Ok(Some(self.choice(arguments, whole)?.value));
            }
            (Function::Once, [x]) => return self.once(x).map(Some),
            (Function::Reduce(operator), [x]) => {
                return Ok(Some(self.reduction(operator, x, whole)?.into()));
            }
            _ => self.terms(arguments)?,
        };
        Ok(Some(match (function, terms.as_slice()) {
            (Function::Roll(roll), _) => return self.roll(roll, &terms, whole),
            (Function::Unary(operator), [x]) => x.number()?.applied(operator).into(),
            (Function::Binary(operator @ Binary::Combinations), [n, k]) => {
                n.whole()?.combined(operator, k.whole()?).into()
            }
            (Function::Binary(operator), [a, b]) => {
                a.number()?.combined(operator, b.number()?).into()
            }
            (Function::Extreme(operator), [only]) if let Some(list) = only.as_list() => {
                self.extreme(&list, operator, whole)?.into()
            }
            (Function::Extreme(operator), [first, rest @ ..]) if !rest.is_empty() => {
                let further =
                    |so_far: Expr, x: &Term| Ok::<_, Error>(so_far.combined(operator, x.number()?));
                rest.iter().try_fold(first.number()?, further)?.into()
            }
            (Function::Count, [only]) if let Some(list) = only.as_list() => {
                let advise = |error: Error| error.help("`size(xs)` is the number of entries");
                list.entries
                    .iter()
                    .try_for_each(|entry| entry.condition().map(drop).map_err(advise))?;
                self.sum(&list, whole)?.into()
            }
            (Function::Count, [_, ..]) => {
                Expr::total(terms.iter().map(Term::condition).collect::<Result<Vec<_>>>()?).into()
            }
            (Function::Clamp, [x, low, high]) => {
                let x = x.number()?;
                let [low, high] = self.ends(low.number()?, high.number()?, whole)?;
                x.combined(Binary::Max, low).combined(Binary::Min, high).into()
            }
            (Function::Lookup, [key, entries @ ..]) if !entries.is_empty() => {
                self.lookup(key, entries, whole)?.value
            }
            (Function::Interpolate, [x, points @ ..]) if !points.is_empty() => {
                self.interpolation(x.number()?, points, whole)?.into()
            }
            (Function::Ranked(first), [wanted, list]) => {
                self.ordered(&*list.list()?, first, Some(wanted), whole)?.into()
            }
            (Function::Sorted, [list]) => {
                self.ordered(&*list.list()?, Binary::Min, None, whole)?.into()
            }
            (Function::Argmax, [_, ..]) => self.argmax(&terms, whole)?,
            (Function::Size, [x]) => size(x)?.into(),
            (Function::Has, [set, member]) => has(set, member)?.into(),
            _ => return Ok(None),
        }))
    }

    /// `cases` are conditions, each before its value, and then the value for all the rest.
    fn choice(&mut self, cases: &[Syntax], whole: &Term) -> Result<Term> {
        let [condition, then, rest @ ..] = cases else { return self.term(&cases[0]) };
        let condition = self.condition(condition)?;
        let then = self.where_true(&condition, |own| own.term(then))?;
        let otherwise = self.where_false(&condition, |own| deeper(|| own.choice(rest, whole)))?;
        // Names keep the order in which they are written, so `then` comes first.
        self.chosen(&condition.applied(Unary::Not), &[then, otherwise], whole)
    }

    fn once(&mut self, x: &Syntax) -> Result<Value> {
        let outer = self.rolls;
        self.rolls = Rolls { daily: false, loops: Loops::NONE, ..outer };
        let x = self.term(x);
        self.rolls = Rolls { given: self.rolls.given, ..outer };
        Ok(x?.value)
    }
}

fn advise(error: Error, name: &Text) -> Error {
    if choose("measure", name, &STATISTICS).is_ok() {
        let error = name
            .error(format!("`{}` is a measure, and cannot stand inside an expression", name.value));
        return if name.value == "mean" {
            error.help("the mean of a list is `sum(xs) / size(xs)`")
        } else {
            error
        };
    }
    match choose("function", name, &SYNONYMS) {
        Ok(ours) => name.error(error.message()).help(format!("here it is called `{ours}`")),
        Err(_) => error,
    }
}

fn size(term: &Term) -> Result<Expr> {
    match &term.value {
        Value::Single(set) if let (Type::Set(names), Some(column)) = (&set.ty, set.as_column()) => {
            Ok(Expr::within(
                Node::Size(column),
                Vec::new(),
                Type::Whole,
                Bounds::new(0, names.len() as f64),
            ))
        }
        _ => Ok(term.list()?.size()),
    }
}

fn has(set: &Term, member: &Term) -> Result<Expr> {
    let checked = set
        .single()
        .map_err(|_| set.mismatch("a set").help("to look in a list, write `x in xs`"))?;
    let (Type::Set(names), Some(column)) = (&checked.ty, checked.as_column()) else {
        return Err(set.mismatch("a set"));
    };
    let mut members = vec![0; words_for(names.len())];
    for index in names.find_all(&set.values_are(), &member.name()?)? {
        insert_member(&mut members, index);
    }
    Ok(Expr::new(Node::Has(column, members), Vec::new(), Type::Flag))
}
