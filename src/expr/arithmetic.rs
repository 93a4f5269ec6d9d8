//! Arithmetic on the results of statistics, and what kind of number it gives.

use serde::{Deserialize, Serialize};

use super::operator::{Binary, Unary};
use crate::base::bounds::Bounds;
use crate::base::rational::Tracked;

/// How a measure combines its parts. A measure has the same steps in every case, and only its fixed
/// numbers differ.
#[derive(Clone, Debug, Default)]
pub struct Arithmetic {
    /// Each operator follows its operands, so that a long sum needs no recursion.
    pub(super) steps: Vec<Step>,
    pub fixed: Vec<Tracked>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Part(usize),
    Fixed(usize),
    /// Any but `Not`.
    Unary(Unary),
    /// One of `Add`, `Subtract`, `Multiply`, `Divide`, `Pow`, `Min` and `Max`.
    Binary(Binary),
}

/// What kind of number a measure gives, which decides how it is written and claimed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    Number,
    /// A share that cannot leave 0 to 100%.
    Chance,
    /// A sum of chances, which can.
    Percent,
    /// One chance less another.
    Points,
}

impl Scale {
    /// The scale that suits the values of both, where a parameter changes a measure's scale.
    pub fn joined(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Number, _) | (_, Self::Number) => Self::Number,
            _ => Self::Percent,
        }
    }
}

impl Arithmetic {
    /// Works it out on anything that stands for a number. `part` and `fixed` give those by position.
    pub fn fold<T>(
        &self,
        part: impl Fn(usize) -> T,
        fixed: impl Fn(usize) -> T,
        unary: impl Fn(Unary, T) -> T,
        binary: impl Fn(Binary, T, T) -> T,
    ) -> T {
        const IN_ORDER: &str = "operands come before their operator";
        let mut stack = Vec::new();
        for &step in &self.steps {
            let result = match step {
                Step::Part(position) => part(position),
                Step::Fixed(position) => fixed(position),
                Step::Unary(operator) => unary(operator, stack.pop().expect(IN_ORDER)),
                Step::Binary(operator) => {
                    let right = stack.pop().expect(IN_ORDER);
                    binary(operator, stack.pop().expect(IN_ORDER), right)
                }
            };
            stack.push(result);
        }
        stack.pop().expect(IN_ORDER)
    }

    /// Whether it can only give a whole number, where `is_whole` says that of each part.
    pub fn is_whole(&self, is_whole: impl Fn(usize) -> bool) -> bool {
        self.fold(
            is_whole,
            |position| self.fixed[position].is_whole(),
            |operator, x| match operator {
                Unary::Floor | Unary::Ceil | Unary::Round => true,
                Unary::Negate | Unary::Abs => x,
                _ => false,
            },
            |operator, a, b| a && b && !matches!(operator, Binary::Divide | Binary::Pow),
        )
    }

    /// The scale of its result, where `is_chance` says which parts are chances.
    pub fn scale(&self, is_chance: impl Fn(usize) -> bool) -> Scale {
        let fixed = |position: usize| self.fixed[position].value;
        let sense = self.fold(
            |part| if is_chance(part) { Sense::Chances(1) } else { Sense::Number },
            |position| Sense::Fixed(fixed(position)),
            Sense::unary,
            Sense::binary,
        );
        let bounds = self.fold(
            |part| if is_chance(part) { Bounds::UNIT } else { Bounds::ANY },
            |position| Bounds::exactly(fixed(position)),
            Unary::bounds,
            Binary::bounds,
        );
        match sense.chances() {
            None => Scale::Number,
            Some(0) => Scale::Points,
            Some(_) if bounds.is_within(Bounds::UNIT) => Scale::Chance,
            Some(_) => Scale::Percent,
        }
    }
}

/// What a reader takes a term for.
#[derive(Clone, Copy, PartialEq)]
enum Sense {
    Number,
    Fixed(f64),
    /// The chances that were added, less those that were subtracted. With none left it is a difference.
    Chances(i32),
    /// One less some chances, which stays a chance when another is taken from it.
    Rest,
}

impl Sense {
    /// A fixed number from 0 to 1 counts as a chance beside one.
    fn chances(self) -> Option<i32> {
        match self {
            Self::Number => None,
            Self::Fixed(value) => Bounds::UNIT.contains(value).then_some(1),
            Self::Chances(count) => Some(count),
            Self::Rest => Some(1),
        }
    }

    fn unary(operator: Unary, x: Self) -> Self {
        match (operator, x.chances()) {
            (Unary::Negate, Some(count)) => Self::Chances(-count),
            (Unary::Abs, Some(count)) => Self::Chances(count.abs()),
            _ => Self::Number,
        }
    }

    fn binary(operator: Binary, a: Self, b: Self) -> Self {
        let Some(left) = a.chances() else { return Self::Number };
        match (operator, b, b.chances()) {
            (Binary::Divide, Self::Fixed(1.0..), _) => Self::Chances(left.signum()),
            (Binary::Pow, Self::Fixed(0.0..), _) if left > 0 => Self::Chances(1),
            (Binary::Subtract, Self::Chances(1..), _) if a == Self::Rest => Self::Rest,
            (Binary::Subtract, _, Some(1..)) if a == Self::Fixed(1.0) => Self::Rest,
            (Binary::Subtract, _, Some(right)) => Self::Chances(left - right),
            (Binary::Add, _, Some(right)) => Self::Chances(left + right),
            (Binary::Multiply | Binary::Min | Binary::Max, _, Some(right)) => {
                Self::Chances(left.signum() * right.signum())
            }
            _ => Self::Number,
        }
    }
}
