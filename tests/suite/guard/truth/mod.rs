//! What a script really gives, on big rationals and with no cap. It shares no code with the program.

mod chances;
mod draws;
mod follow;
mod value;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, Zero};

pub use draws::DRAWS;

use super::script::{Scale, Script};
use super::term::number;
use chances::Chances;
use follow::Follower;
use value::{Names, Value, on_wholes};

/// A result of a script.
#[derive(Clone, Copy, PartialEq)]
pub enum Of {
    Y,
    Hit,
    Given,
}

pub struct Truth {
    /// Each [`Of`], before the number is scaled.
    outcomes: Chances<[i64; 3]>,
    scale: BigRational,
    offset: BigRational,
    is_endless: bool,
}

impl Truth {
    /// `None` if that takes more than `room` outcomes.
    pub fn of(script: &Script, bonus: i64, room: usize) -> Option<Self> {
        let follower = Follower::new(&script.functions, room);
        let request = Chances::certain(Names::from([("bonus", Value::Whole(bonus))]));
        let mut states = follower.assign(request, &[("first", script.first.clone())]);
        if let Some(repeat) = &script.repeat {
            states = states.then(|names| follower.repeat(repeat, names));
        }
        let member = (follower.assign(states, &script.columns))
            .then(|names| follower.all(&script.outputs, names))
            .map(|all| [0, 1, 2].map(|index| all[index].whole()));
        let join = |a: &[i64; 3], b: &[i64; 3]| {
            [on_wholes(script.across, a[0], b[0]), a[1].max(b[1]), a[2].min(b[2])]
        };
        let outcomes = (1..script.members).try_fold(member.clone(), |group, _| {
            follower.has_room(group.len() * member.len() / 8).then(|| group.both(&member, join))
        })?;

        let scale = match script.scale {
            Scale::Rational(text) => number(text),
            Scale::Logarithm(of) => BigRational::from_float((of as f64).ln()).unwrap(),
        };
        let (offset, is_endless) = (number(script.offset), script.is_endless());
        // Reducing a fraction takes time by the square of its length.
        follower.has_room(outcomes.words().pow(2)).then_some(Self {
            outcomes,
            scale,
            offset,
            is_endless,
        })
    }

    /// Whether its number varies, and its condition is not so rare that a tail left out could matter.
    pub fn is_worth_asking(&self) -> bool {
        let given = self.distribution(Of::Given, false).mean().unwrap();
        let is_sure = !self.is_endless || given.is_zero() || given > number("1e-3");
        is_sure && self.distribution(Of::Y, false).chances.len() > 1
    }

    /// A condition counts as 0 or 1. It is empty if it `is_given` one that is impossible.
    pub fn distribution(&self, of: Of, is_given: bool) -> Distribution {
        let (scale, offset) = match of {
            Of::Y => (self.scale.clone(), self.offset.clone()),
            _ => (number("1"), number("0")),
        };
        let (factor, shift) = (scale.numer() * offset.denom(), offset.numer() * scale.denom());
        let chances = self.outcomes.keep(|all| {
            (all[Of::Given as usize] == 1 || !is_given).then(|| all[of as usize] * &factor + &shift)
        });
        let unsure = number(if self.is_endless { "1e-24" } else { "0" });
        Distribution { chances, unit: scale.denom() * offset.denom(), unsure }
    }
}

pub struct Distribution {
    /// The values, times `unit`.
    chances: Chances<BigInt>,
    unit: BigInt,
    /// What a share may be off by, because the far tail of an endless loop was left out.
    unsure: BigRational,
}

impl Distribution {
    fn value(&self, top: &BigInt) -> BigRational {
        BigRational::new(top.clone(), self.unit.clone())
    }

    pub fn min(&self) -> Option<BigRational> {
        self.chances.weights.keys().next().map(|top| self.value(top))
    }

    pub fn max(&self) -> Option<BigRational> {
        self.chances.weights.keys().next_back().map(|top| self.value(top))
    }

    fn moment(&self, power: u32) -> Option<BigRational> {
        let sum = self.chances.weights.iter().map(|(top, weight)| top.pow(power) * weight).sum();
        self.min().map(|_| BigRational::new(sum, self.chances.total() * self.unit.pow(power)))
    }

    /// Claims turn on whether a chance is exactly a half, so the tail that was left out must not tip it.
    pub fn mean(&self) -> Option<BigRational> {
        let half = number("0.5");
        self.moment(1).map(|mean| if (&mean - &half).abs() < self.unsure { half } else { mean })
    }

    /// To a hundred digits past the size of its bottom.
    pub fn sd(&self) -> Option<BigRational> {
        let (top, bottom) = (self.moment(2)? - self.moment(1)?.pow(2)).into_raw();
        let scale = number("1e100").to_integer();
        Some(BigRational::new((top * &bottom * &scale * &scale).sqrt(), bottom * scale))
    }

    /// Each value, with how far the share up to it is past `level`.
    fn excesses(&self, level: &str) -> impl Iterator<Item = (&BigInt, BigRational)> {
        let (top, bottom) = number(level).into_raw();
        let total = self.chances.total();
        let mut excess = -top * &total;
        self.chances.weights.iter().map(move |(value, weight)| {
            excess += weight * &bottom;
            (value, BigRational::new_raw(excess.clone(), &total * &bottom))
        })
    }

    /// Whether the share up to some value misses `level` by less than a long sum of floats can see.
    pub fn is_tipped_at(&self, level: &str) -> bool {
        let unseen = number("1e-11");
        self.excesses(level).any(|(_, excess)| !excess.is_zero() && excess.abs() < unseen)
    }

    pub fn is_tied_at(&self, level: &str) -> bool {
        self.excesses(level).any(|(_, excess)| excess.is_zero())
    }

    pub fn quantile(&self, level: &str) -> Option<BigRational> {
        let reached = self.excesses(level).find(|(_, excess)| *excess >= -&self.unsure);
        reached.map(|(top, _)| self.value(top))
    }
}
