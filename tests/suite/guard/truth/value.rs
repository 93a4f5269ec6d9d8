//! The language's values and operators, as the manual gives them.

use std::collections::BTreeMap;

use num_rational::BigRational;
use num_traits::ToPrimitive;

use crate::guard::term::Name;

pub type Names = BTreeMap<Name, Value>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    /// Also a category, or a condition as 0 or 1.
    Whole(i64),
    Fraction(Box<BigRational>),
    /// Also a pair.
    List(Vec<Value>),
    Record(Names),
}

impl From<bool> for Value {
    fn from(holds: bool) -> Self {
        Self::Whole(holds.into())
    }
}

impl From<BigRational> for Value {
    fn from(value: BigRational) -> Self {
        let whole = value.numer().to_i64().filter(|_| value.is_integer());
        whole.map_or_else(|| Self::Fraction(value.into()), Self::Whole)
    }
}

impl Value {
    pub fn whole(&self) -> i64 {
        let Self::Whole(value) = self else { panic!("{self:?} is not whole") };
        *value
    }

    pub fn holds(&self) -> bool {
        self.whole() == 1
    }

    pub fn fraction(&self) -> BigRational {
        match self {
            Self::Fraction(value) => (**value).clone(),
            _ => BigRational::from_integer(self.whole().into()),
        }
    }

    pub fn entries(&self) -> &[Self] {
        let Self::List(entries) = self else { panic!("{self:?} is no list") };
        entries
    }
}

pub fn on_wholes(operator: &str, a: i64, b: i64) -> i64 {
    match operator {
        "+" | "sum" => a + b,
        "-" => a - b,
        "*" => a * b,
        "//" => a.div_euclid(b),
        "mod" => a.rem_euclid(b),
        "min" => a.min(b),
        "max" | "best" => a.max(b),
        _ => compare(operator, a, b).into(),
    }
}

fn compare<T: Ord>(operator: &str, a: T, b: T) -> bool {
    match operator {
        "<" => a < b,
        "<=" => a <= b,
        "==" => a == b,
        "!=" => a != b,
        ">" => a > b,
        ">=" => a >= b,
        other => panic!("no operator {other}"),
    }
}

pub fn apply(operator: &str, a: &Value, b: &Value) -> Value {
    use Value::{List, Whole};
    match (operator, a, b) {
        (":", ..) => List(vec![a.clone(), b.clone()]),
        ("..", ..) => List((a.whole()..=b.whole()).map(Whole).collect()),
        ("in" | "not in", Whole(_), List(all)) => (all.contains(a) == (operator == "in")).into(),
        ("in" | "not in", List(left), _) | (_, List(left), Whole(_)) => {
            List(left.iter().map(|a| apply(operator, a, b)).collect())
        }
        (_, Whole(_), List(right)) => List(right.iter().map(|b| apply(operator, a, b)).collect()),
        (_, List(left), List(right)) => {
            List(left.iter().zip(right).map(|(a, b)| apply(operator, a, b)).collect())
        }
        ("/", ..) => (a.fraction() / b.fraction()).into(),
        (_, Whole(a), Whole(b)) => Whole(on_wholes(operator, *a, *b)),
        ("+", ..) => (a.fraction() + b.fraction()).into(),
        ("-", ..) => (a.fraction() - b.fraction()).into(),
        ("*", ..) => (a.fraction() * b.fraction()).into(),
        _ => compare(operator, a.fraction(), b.fraction()).into(),
    }
}

/// A function of the language that draws nothing.
pub fn function(name: Name, arguments: &[Value]) -> Value {
    use Value::{List, Whole};
    let last = arguments.last().unwrap();
    let wholes = || last.entries().iter().map(Value::whole);
    let rising = || {
        let mut entries = last.entries().to_vec();
        entries.sort();
        entries.into_iter()
    };
    match name {
        "not" => match last {
            List(entries) => List(entries.iter().map(|own| (!own.holds()).into()).collect()),
            _ => (!last.holds()).into(),
        },
        "abs" => Whole(last.whole().abs()),
        "clamp" => Whole(arguments[0].whole().clamp(arguments[1].whole(), last.whole())),
        "floor" => last.fraction().floor().into(),
        "ceil" => last.fraction().ceil().into(),
        "round" => last.fraction().round().into(),
        "size" => Whole(last.entries().len() as i64),
        "sum" | "count" => Whole(wholes().sum()),
        "min" => Whole(wholes().min().unwrap()),
        "max" => Whole(wholes().max().unwrap()),
        "any" => last.entries().iter().any(Value::holds).into(),
        "all" => last.entries().iter().all(Value::holds).into(),
        "sorted" => List(rising().collect()),
        "lowest" => List(rising().take(arguments[0].whole() as usize).collect()),
        "highest" => List(rising().rev().take(arguments[0].whole() as usize).collect()),
        "argmax" => {
            let keyed = (1..).zip(last.entries()).map(|(position, entry)| match entry {
                List(pair) => (pair[0].clone(), pair[1].whole()),
                _ => (Whole(position), entry.whole()),
            });
            keyed.reduce(|best, own| if own.1 > best.1 { own } else { best }).unwrap().0
        }
        other => panic!("no function {other}"),
    }
}
