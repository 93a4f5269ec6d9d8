//! A variant's difference from its base in a combined measure, from the paired differences of its parts.
//!
//! Each step carries the change along with both sides' values, by an identity such as
//! `a'b' - ab = (a' - a)b' + a(b' - b)`, so that the pairing of the samples is not lost.

use super::enclosure::{self, Enclosure};
use super::{approximated, fixed_within, guaranteed};
use crate::base::bounds::Bounds;
use crate::expr::{Arithmetic, Binary, Statistic, Unary};
use crate::stats::bernstein::Margin;
use crate::stats::difference::{can_pair, narrowed, separately};
use crate::stats::{Estimate, Method};

/// A combined measure in one case.
#[derive(Clone, Copy)]
pub struct Combination<'a> {
    pub arithmetic: &'a Arithmetic,
    pub parts: &'a [(Statistic, Estimate)],
    pub whole: &'a Estimate,
}

/// `sides` are the base and the variant, and `changes` has the difference in each part.
pub fn combined_difference(sides: [Combination; 2], changes: &[Estimate]) -> Estimate {
    let wholes = sides.map(|side| side.whole);
    if wholes[1].method == Method::Exact {
        return wholes[1].exactly_less(wholes[0]);
    }
    let separate = separately(wholes);
    if !can_pair(wholes) || separate.value.is_none() || separate.interval.width() == 0.0 {
        return separate;
    }
    let over = |of: fn(&Estimate) -> Bounds| {
        let part = |part: usize| {
            let [was, is] = sides.map(|side| Ok(of(&side.parts[part].1)));
            Shift { was, is, change: Ok(of(&changes[part])) }
        };
        let fixed = |position: usize| {
            let [was, is] = sides.map(|side| Ok(fixed_within(side.arithmetic, position)));
            let [before, after] = sides.map(|side| side.arithmetic.fixed[position]);
            Shift { was, is, change: if before == after { Ok(ZERO) } else { minus(is, was) } }
        };
        sides[1].arithmetic.fold(part, fixed, Shift::unary, Shift::binary).change
    };
    let approximate = separate.approximate.and(over(approximated).ok());
    if separate.method == Method::NormalApproximate {
        return Estimate { approximate, ..separate };
    }
    let paired = narrowed(wholes, over(guaranteed).unwrap_or(Bounds::ANY), Method::Combined);
    let is_narrowing = wholes.iter().all(|whole| whole.margin.is_some());
    let margin = is_narrowing.then(|| Margin::of_interval(paired.interval, approximate));
    let value = separate.value.map(|value| paired.interval.clamp(value));
    let paired = Estimate { value, approximate, margin, ..paired };
    Estimate { caveat: paired.caveat.filter(|_| paired.is_needlessly_wide()), ..paired }
}

const ZERO: Bounds = Bounds { low: 0.0, high: 0.0 };

/// One term in the base and in the variant, and the second less the first.
#[derive(Clone, Copy)]
struct Shift {
    was: Enclosure,
    is: Enclosure,
    change: Enclosure,
}

impl Shift {
    /// Takes the narrower of the sides' own difference and `change`, where a rule gave one.
    fn new(was: Enclosure, is: Enclosure, change: Option<Enclosure>) -> Self {
        let narrowest =
            |separate| change.and_then(Result::ok).map_or(separate, |own| own.within(separate));
        Self { was, is, change: minus(is, was).map(narrowest) }
    }

    /// Every value on the way from the base's to the variant's.
    fn span(self) -> Enclosure {
        Ok(self.was?.union(self.is?))
    }

    /// A function's change is its slope somewhere on the way, times the change in its argument.
    fn unary(operator: Unary, x: Self) -> Self {
        let of_span = enclosure::unary(operator, x.span());
        let slope = match operator {
            Unary::Negate => Some(number(-1.0)),
            Unary::Abs => Some(x.span().map(|span| span.map(f64::signum))),
            Unary::Sqrt => Some(over(number(0.5), of_span)),
            Unary::Exp => Some(of_span),
            Unary::Ln => Some(over(number(1.0), x.span())),
            _ => None,
        };
        let [was, is] = [x.was, x.is].map(|side| enclosure::unary(operator, side));
        Self::new(was, is, slope.map(|slope| times(slope, x.change)))
    }

    fn binary(operator: Binary, a: Self, b: Self) -> Self {
        let was = enclosure::binary(operator, a.was, b.was);
        let is = enclosure::binary(operator, a.is, b.is);
        let change = match operator {
            Binary::Add | Binary::Subtract => Some(enclosure::binary(operator, a.change, b.change)),
            Binary::Multiply => {
                Some(enclosure::binary(Binary::Add, times(a.change, b.is), times(a.was, b.change)))
            }
            Binary::Divide => Some(over(minus(a.change, times(was, b.change)), b.is)),
            Binary::Min | Binary::Max => Some(a.change.and_then(|own| Ok(own.union(b.change?)))),
            Binary::Pow if b.change == Ok(ZERO) => {
                let lowered = enclosure::binary(Binary::Pow, a.span(), minus(b.is, number(1.0)));
                Some(times(times(b.is, lowered), a.change))
            }
            _ => None,
        };
        Self::new(was, is, change)
    }
}

fn number(value: f64) -> Enclosure {
    Ok(Bounds::exactly(value))
}

fn minus(a: Enclosure, b: Enclosure) -> Enclosure {
    enclosure::binary(Binary::Subtract, a, b)
}

fn times(a: Enclosure, b: Enclosure) -> Enclosure {
    enclosure::binary(Binary::Multiply, a, b)
}

fn over(a: Enclosure, b: Enclosure) -> Enclosure {
    enclosure::binary(Binary::Divide, a, b)
}
