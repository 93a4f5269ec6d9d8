//! The outcomes of each draw that has countably many.

use super::branches::{self, Branches, require_room};
use super::circuit::Operation;
use super::effort::{Effort, FADING, Halt, too_many_states};
use super::states::States;
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::rational::{Ball, MOST_WHOLE, Rational, Tracked};
use crate::base::source::Place;
use crate::expr::{Draw, Expr, Node, geometric_reach, poisson_reach};
use crate::random::{Discrete, exact_binomial_chances};

pub fn split(
    states: &mut States,
    expr: &Expr,
    operation: &Operation,
    effort: &mut Effort,
) -> Result<()> {
    let Node::Draw(_, draw) = expr.node() else { unreachable!("it is lowered as a draw") };
    let place = &operation.place;
    branches::split(states, operation, effort, |arguments, branches, effort| {
        let Outcomes { listed, tail } = outcomes(draw, arguments, effort, place)?;
        let next = listed.last().map_or(0.0, |(last, _)| last + 1.0);
        listed.into_iter().for_each(|(value, chance)| branches.add(&[exact(value)], chance));
        if let Some((chance, lifetime)) = tail {
            add_tail(expr, next, chance, lifetime, branches, effort);
        }
        Ok(())
    })
}

fn exact(value: f64) -> Tracked {
    Tracked { value, error: 0.0 }
}

/// Adds the values of a draw from `first` on, which are not followed.
fn add_tail(
    expr: &Expr,
    first: f64,
    chance: Rational,
    lifetime: f64,
    branches: &mut Branches,
    effort: &mut Effort,
) {
    branches.add_stopped(&[exact(first)], chance);
    let only = Some((expr.clone(), vec![Bounds::exactly(first)]));
    effort.note(Halt { steps: first as u32, is_in_loop: false, unfollowed: None, lifetime, only });
}

struct Outcomes {
    listed: Vec<(f64, Rational)>,
    /// The chance of all greater values, and their [`Halt::lifetime`].
    tail: Option<(Rational, f64)>,
}

/// Impossible arguments give NaN, as they do in a sample.
fn outcomes(
    draw: &Draw,
    arguments: &[Tracked],
    effort: &Effort,
    place: &Place,
) -> Result<Outcomes> {
    let wholes = |chances: Option<Vec<(i32, Rational)>>| {
        Some(chances?.into_iter().map(|(value, chance)| (value.into(), chance)).collect())
    };
    let allowed = |count: f64| {
        effort.allow(count.min(MOST_WHOLE) as usize, place)?;
        require_room(count as usize, 4 * size_of::<Rational>(), place).map(|()| count as usize)
    };
    let impossible = Some(vec![(f64::NAN, Rational::ONE)]);
    let values: Vec<f64> = arguments.iter().map(|argument| argument.value).collect();
    let listed = match (draw, values.as_slice()) {
        (Draw::Chance, [0.0..=1.0]) => {
            let chance = Rational::from(arguments[0]);
            Some(vec![(0.0, chance.complement()), (1.0, chance)])
        }
        (Draw::Binomial, &[trials @ 0.0..=1e6, 0.0..=1.0]) => {
            wholes(exact_binomial_chances(trials as u32, arguments[1].into()))
        }
        (Draw::Int, &[low, high]) if -MOST_WHOLE <= low && low <= high && high <= MOST_WHOLE => {
            let sides = allowed(high - low + 1.0)?;
            let each = Rational::ratio(1, sides as i64);
            Some((0..sides).map(|side| (low + side as f64, each)).collect())
        }
        (Draw::Geometric, [1.0]) => Some(vec![(1.0, Rational::ONE)]),
        (Draw::Geometric, &[chance @ 0.0..1.0]) if chance > 0.0 => {
            return Ok(geometric(arguments[0], allowed(geometric_reach(chance))?));
        }
        (Draw::Poisson, [0.0]) => Some(vec![(0.0, Rational::ONE)]),
        (Draw::Poisson, &[mean @ 0.0..=1e6]) => {
            return Ok(poisson(arguments[0], allowed(poisson_reach(mean))?));
        }
        (Draw::Weighted, _) => Discrete::of_tracked((0..).zip(arguments.iter().copied()))
            .map_or(impossible, |table| wholes(table.chances())),
        (Draw::Table(table), _) => table.chances(),
        (Draw::Tables(tables), &[index]) => wholes(tables[index as usize].chances()),
        _ => impossible,
    };
    Ok(Outcomes { listed: listed.ok_or_else(|| too_many_states(place))?, tail: None })
}

/// The tries up to the first success, as far as `reach`, which stands for all the rest.
fn geometric(chance: Tracked, reach: usize) -> Outcomes {
    let lifetime = (libm::log(FADING) / -libm::log1p(-chance.value)).ceil();
    let chance = Rational::from(chance);
    let miss = chance.complement();
    let mut all_missed = Rational::ONE;
    let listed = (1..reach).map(|tries| {
        let own = all_missed * chance;
        all_missed = all_missed * miss;
        (tries as f64, own)
    });
    Outcomes { listed: listed.collect(), tail: Some((all_missed, lifetime)) }
}

/// The counts of events as far as `reach`, which stands for all the rest.
fn poisson(mean: Tracked, reach: usize) -> Outcomes {
    let lifetime = (poisson_reach(mean.value) - mean.value).ceil();
    let mean = Rational::from(mean);
    let mut weight = Rational::ONE;
    let weights = (0..reach).map(|count| {
        let next = weight * mean / Rational::ratio(count as i64 + 1, 1);
        std::mem::replace(&mut weight, next)
    });
    let weights: Vec<Rational> = weights.collect();
    // The rest fall faster than a geometric series does, so they lie between its first term and its sum.
    let series = Rational::ONE / (Rational::ONE - mean / Rational::ratio(reach as i64 + 1, 1));
    let most = series.size().bounds().high;
    let rest = weight
        * Rational::inexact(Ball::new(
            (1.0 + most) / 2.0,
            (most - 1.0) / 2.0 + f64::EPSILON * most,
        ));
    let total = weights.iter().copied().sum::<Rational>() + rest;
    let listed =
        (0..).map(f64::from).zip(weights.into_iter().map(|weight| weight / total)).collect();
    Outcomes { listed, tail: Some((rest / total, lifetime)) }
}
