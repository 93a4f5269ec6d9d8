//! What is asked of each script, with the true answers.

use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

use super::script::Script;
use super::term::number;
use super::truth::{Distribution, Of, Truth};
use super::write::Dice;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Chance,
    /// One chance less another.
    Points,
    Number,
}

pub struct Measure {
    pub text: &'static str,
    pub kind: Kind,
    /// In the base, and in the variant. `None` where the condition is impossible.
    pub truths: [Option<BigRational>; 2],
    /// The size of the values that go into it, by which their floats' noise is judged.
    pub size: f64,
    /// How much the values vary, by which a claim is easy or close.
    pub spread: f64,
    /// Whether it is a quantile that a tiny chance decides. The arithmetic may then run out, and say so.
    pub is_tipped: bool,
}

impl Measure {
    pub fn is_chance(&self) -> bool {
        self.kind == Kind::Chance
    }

    /// A number in scientific notation, as a claim about this measure must write it.
    pub fn written(&self, number: String) -> String {
        match (self.kind, number.split_once('e')) {
            (Kind::Points, Some((digits, power))) => {
                format!("{digits}e{}%", power.parse::<i32>().unwrap() + 2)
            }
            _ => number,
        }
    }

    fn is_extreme(&self) -> bool {
        self.text.starts_with("min(") || self.text.starts_with("max(")
    }
}

pub fn float(value: &BigRational) -> f64 {
    value.to_f64().unwrap()
}

pub fn single(script: &Script, sides: &[Truth; 2]) -> Vec<Measure> {
    type Statistic = fn(&Distribution) -> Option<BigRational>;
    let all: [(&str, Statistic); 10] = [
        ("P(hit)", |own| own.mean()),
        ("P(hit | given)", |own| own.mean()),
        ("mean(y)", |own| own.mean()),
        ("mean(y | given)", |own| own.mean()),
        ("sd(y)", |own| own.sd()),
        ("sd(y | given)", |own| own.sd()),
        ("median(y)", |own| own.quantile("0.5")),
        ("quantile(y, 0.9 | given)", |own| own.quantile("0.9")),
        ("min(y | given)", |own| own.min()),
        ("max(y)", |own| own.max()),
    ];
    // The tail of a `geometric` that the program leaves out could tip an exact tie.
    let is_tipped = |own: &Distribution, level| {
        own.is_tipped_at(level) || (script.calls("geometric") && own.is_tied_at(level))
    };
    let measure = |(text, statistic): (&'static str, Statistic)| {
        let is_chance = text.starts_with("P(");
        let of = if is_chance { Of::Hit } else { Of::Y };
        let both = sides.each_ref().map(|side| side.distribution(of, text.contains('|')));
        let ends = both.iter().flat_map(|own| [own.min(), own.max()]).flatten();
        Measure {
            text,
            kind: if is_chance { Kind::Chance } else { Kind::Number },
            truths: both.each_ref().map(statistic),
            is_tipped: [("median(", "0.5"), ("quantile(", "0.9")]
                .iter()
                .any(|(name, level)| text.starts_with(name) && is_tipped(&both[0], level)),
            size: if is_chance {
                0.0
            } else {
                ends.map(|end| float(&end).abs()).fold(0.0, f64::max)
            },
            spread: if is_chance { 0.25 } else { both[0].sd().map_or(0.0, |sd| float(&sd)) },
        }
    };
    // The truth follows an endless loop only so far, and so does not know its extremes.
    all.into_iter().map(measure).filter(|own| !(own.is_extreme() && script.is_endless())).collect()
}

/// The statistics that measures combine, in one case.
struct Parts {
    hit: BigRational,
    given: BigRational,
    y: Distribution,
    y_given: Distribution,
}

impl Parts {
    fn of(truth: &Truth) -> Self {
        let [hit, given] =
            [Of::Hit, Of::Given].map(|of| truth.distribution(of, false).mean().unwrap());
        let [y, y_given] = [false, true].map(|is_given| truth.distribution(Of::Y, is_given));
        Self { hit, given, y, y_given }
    }
}

/// A few of the measures that combine.
pub fn combined(script: &Script, sides: &[Truth; 2], dice: &mut Dice) -> Vec<Measure> {
    type Arithmetic = fn(&Parts) -> Option<BigRational>;
    let parts = sides.each_ref().map(Parts::of);
    let ends = parts.iter().flat_map(|own| [own.y.min(), own.y.max()]).flatten();
    let size = ends.map(|end| float(&end.abs())).fold(0.0, f64::max);
    let sd = float(&parts[0].y.sd().unwrap());
    let rarest = parts.iter().map(|own| float(&own.hit)).fold(1.0, f64::min);

    // Each has its size and its spread.
    let mut all: Vec<(&str, Kind, [f64; 2], Arithmetic)> = vec![
        ("P(hit) * P(given)", Kind::Chance, [0.0, 0.25], |own| Some(&own.hit * &own.given)),
        ("1 - pow(1 - P(hit), 3)", Kind::Chance, [0.0, 0.25], |own| {
            Some(number("1") - (number("1") - &own.hit).pow(3))
        }),
        ("P(hit) - P(given)", Kind::Points, [1.0, 0.25], |own| Some(&own.hit - &own.given)),
        ("mean(y | given) - mean(y)", Kind::Number, [2.0 * size, 2.0 * sd], |own| {
            Some(own.y_given.mean()? - own.y.mean()?)
        }),
        ("mean(y) * (P(hit) - 2)", Kind::Number, [2.0 * size, 2.0 * sd + size / 4.0], |own| {
            Some(own.y.mean()? * (&own.hit - number("2")))
        }),
    ];
    if rarest > 1e-3 {
        let sizes = [size / rarest, (sd + size / 4.0) / rarest];
        all.push(("mean(y) / P(hit)", Kind::Number, sizes, |own| Some(own.y.mean()? / &own.hit)));
    }
    // The truth of an endless loop knows no extremes, and could fall on the wrong side of a whole number.
    if !script.is_endless() {
        all.push(("mean(y) - min(y)", Kind::Number, [2.0 * size, sd], |own| {
            Some(own.y.mean()? - own.y.min()?)
        }));
        if parts.iter().all(|own| !own.hit.is_zero() && own.hit.denom().bits() < 30) {
            all.push(("ceil(1 / P(hit))", Kind::Number, [0.0, 1.0 / rarest], |own| {
                Some(own.hit.recip().ceil())
            }));
        }
    }
    let mut take = || {
        let (text, kind, [size, spread], arithmetic) =
            all.remove(dice.between(0, all.len() as i64 - 1) as usize);
        Measure {
            text,
            kind,
            truths: parts.each_ref().map(arithmetic),
            size,
            spread,
            is_tipped: false,
        }
    };
    vec![take(), take()]
}
