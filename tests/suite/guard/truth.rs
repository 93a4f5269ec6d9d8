//! What a script really gives, on big rationals and with no cap. It shares no code with the program.

use std::collections::BTreeMap;

use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use super::script::{Name, Scale, Script, Term, number};

/// Each possible value with its chance.
type Chances<T> = BTreeMap<T, BigRational>;
/// The value of each [`Name`].
type State = [i64; 4];

/// An endless loop has under 1e-27 of its chance left by then, which is made to end there.
const STEPS_FOLLOWED: i64 = 70;

fn collect<T: Ord>(outcomes: impl IntoIterator<Item = (T, BigRational)>) -> Chances<T> {
    let mut chances = Chances::new();
    for (value, chance) in outcomes.into_iter().filter(|(_, chance)| !chance.is_zero()) {
        *chances.entry(value).or_insert_with(BigRational::zero) += chance;
    }
    chances
}

fn certain<T: Ord>(value: T) -> Chances<T> {
    collect([(value, BigRational::one())])
}

fn then<T, U: Ord>(first: &Chances<T>, next: impl Fn(&T) -> Chances<U>) -> Chances<U> {
    collect(first.iter().flat_map(|(value, chance)| {
        next(value).into_iter().map(move |(value, own)| (value, own * chance))
    }))
}

fn both<A, B, T: Ord>(a: &Chances<A>, b: &Chances<B>, join: impl Fn(&A, &B) -> T) -> Chances<T> {
    then(a, |a| collect(b.iter().map(|(b, chance)| (join(a, b), chance.clone()))))
}

fn whole(value: i64) -> BigRational {
    BigRational::from_integer(value.into())
}

fn apply(operator: &str, a: i64, b: i64) -> i64 {
    match operator {
        "+" | "sum" => a + b,
        "-" => a - b,
        "*" => a * b,
        "//" => a.div_euclid(b),
        "mod" => a.rem_euclid(b),
        "min" | "and" => a.min(b),
        "max" | "or" | "best" => a.max(b),
        "<" => (a < b).into(),
        "<=" => (a <= b).into(),
        "==" => (a == b).into(),
        "!=" => (a != b).into(),
        ">" => (a > b).into(),
        ">=" => (a >= b).into(),
        other => panic!("no operator {other}"),
    }
}

fn evaluate(term: &Term, state: &State) -> Chances<i64> {
    match term {
        Term::Number(value) => certain(*value),
        Term::Name(name) => certain(state[*name as usize]),
        Term::Operator(operator, a, b) => {
            both(&evaluate(a, state), &evaluate(b, state), |&a, &b| apply(operator, a, b))
        }
        Term::If(parts) => then(&evaluate(&parts[0], state), |&holds| {
            evaluate(&parts[if holds == 1 { 1 } else { 2 }], state)
        }),
        Term::Chance(p) => collect([(1, number(p)), (0, whole(1) - number(p))]),
        Term::Int(low, high) => {
            collect((*low..=*high).map(|value| (value, whole(high - low + 1).recip())))
        }
        Term::Binomial(trials, p) => {
            let coin = evaluate(&Term::Chance(p), state);
            (0..*trials).fold(certain(0), |heads, _| both(&heads, &coin, |a, b| a + b))
        }
        Term::Weighted([(a, p), (b, q)]) => {
            let total = number(p) + number(q);
            collect([(*a, number(p) / &total), (*b, number(q) / &total)])
        }
    }
}

fn assign(states: &Chances<State>, name: Name, term: &Term) -> Chances<State> {
    then(states, |state| {
        let with = |(value, chance)| {
            let mut next = *state;
            next[name as usize] = value;
            (next, chance)
        };
        collect(evaluate(term, state).into_iter().map(with))
    })
}

/// The measured number, the condition, and the condition that some measures are given.
pub struct Truth(Vec<(BigRational, bool, bool, BigRational)>);

impl Truth {
    pub fn of(script: &Script, bonus: i64) -> Self {
        let mut states = assign(&certain([bonus, 0, 0, 0]), Name::First, &script.first);
        if let Some(repeat) = &script.repeat {
            let mut going = std::mem::take(&mut states);
            for step in 1..=STEPS_FOLLOWED {
                going = assign(
                    &assign(&going, Name::Steps, &Term::Number(step)),
                    Name::X,
                    &repeat.step,
                );
                for (state, chance) in &mut going {
                    let ends = evaluate(&repeat.until, state).remove(&1).unwrap_or_default();
                    let ends = if step == STEPS_FOLLOWED { whole(1) } else { ends };
                    states.insert(*state, &*chance * &ends);
                    *chance *= whole(1) - ends;
                }
                going.retain(|_, chance| !chance.is_zero());
            }
        }
        let member = then(&collect(states), |state| {
            let [value, hit, given] = script.outputs.each_ref().map(|term| evaluate(term, state));
            both(&both(&value, &hit, |&a, &b| (a, b)), &given, |&(a, b), &c| [a, b, c])
        });
        let join = |a: &[i64; 3], b: &[i64; 3]| {
            [apply(script.across, a[0], b[0]), a[1].max(b[1]), a[2].min(b[2])]
        };
        let group =
            (1..script.members).fold(member.clone(), |group, _| both(&group, &member, join));

        let scale = match script.scale {
            Scale::Rational(text) => number(text),
            Scale::Logarithm(of) => BigRational::from_float((of as f64).ln()).unwrap(),
        };
        let row = |([value, hit, given], chance): ([i64; 3], _)| {
            (whole(value) * &scale + number(script.offset), hit == 1, given == 1, chance)
        };
        Self(group.into_iter().map(row).collect())
    }

    /// The distribution of `y`, or of `hit` as 0 or 1. It is empty if the condition is impossible.
    pub fn distribution(&self, is_of_hit: bool, is_given: bool) -> Distribution {
        let kept = self.0.iter().filter(|(_, _, given, _)| *given || !is_given);
        let chances = collect(kept.map(|(y, hit, _, chance)| {
            (if is_of_hit { whole((*hit).into()) } else { y.clone() }, chance.clone())
        }));
        let total: BigRational = chances.values().sum();
        Distribution(chances.into_iter().map(|(value, chance)| (value, chance / &total)).collect())
    }
}

pub struct Distribution(Chances<BigRational>);

impl Distribution {
    pub fn min(&self) -> Option<BigRational> {
        self.0.keys().next().cloned()
    }

    pub fn max(&self) -> Option<BigRational> {
        self.0.keys().next_back().cloned()
    }

    pub fn mean(&self) -> Option<BigRational> {
        self.min().map(|_| self.0.iter().map(|(value, chance)| value * chance).sum())
    }

    /// To a hundred digits past the size of its bottom.
    pub fn sd(&self) -> Option<BigRational> {
        let mean = self.mean()?;
        let variance: BigRational =
            self.0.iter().map(|(value, chance)| (value - &mean).pow(2) * chance).sum();
        let (top, bottom) = variance.into_raw();
        let scale = number("1e100").to_integer();
        Some(BigRational::new((top * &bottom * &scale * &scale).sqrt(), bottom * scale))
    }

    /// Whether the share up to some value misses `level` by less than a long sum of floats can see.
    pub fn is_tipped_at(&self, level: &str) -> bool {
        let mut miss = number(level);
        self.0.values().any(|chance| {
            miss -= chance;
            !miss.is_zero() && miss.abs() < number("1e-11")
        })
    }

    pub fn quantile(&self, level: &str) -> Option<BigRational> {
        let mut so_far = BigRational::zero();
        let reached = self.0.iter().find(|(_, chance)| {
            so_far += *chance;
            so_far >= number(level)
        });
        reached.map(|(value, _)| value.clone())
    }
}
