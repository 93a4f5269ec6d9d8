//! The bounds of an expression, from those of its parts.

use std::collections::HashMap;

use super::graph::Graph;
use super::operator::Binary;
use super::stops::Stops;
use super::tree::{Draw, Expr, Node};
use crate::base::block::{Columns, Type};
use crate::base::bounds::Bounds;
use crate::random::Discrete;

/// A draw that has no greatest value is bounded where less than 1e-30 of its chance lies beyond. Its
/// 52 random bits never get so far. This is that place for an exponential draw, in units of its mean.
pub const EXPONENTIAL_REACH: f64 = 70.0;
/// The same for a normal draw, in standard deviations.
pub const NORMAL_REACH: f64 = 12.0;

/// The same for the tries that a success at `chance` takes.
pub fn geometric_reach(chance: f64) -> f64 {
    (EXPONENTIAL_REACH / -libm::log1p(-chance.clamp(0.0, 1.0))).abs().floor() + 1.0
}

/// The same for a Poisson draw, by Bernstein's inequality.
pub fn poisson_reach(mean: f64) -> f64 {
    let third = EXPONENTIAL_REACH / 3.0;
    let spread = (third * third + 2.0 * EXPONENTIAL_REACH * mean).sqrt();
    if mean > 0.0 { (mean + third + spread).ceil() } else { 0.0 }
}

impl Node {
    /// Its bounds, where those of its `parts` are `of`. It is no leaf and no loop.
    pub(super) fn bounds(&self, parts: &[Expr], of: &[Bounds]) -> Bounds {
        match self {
            Self::Has(..) => Bounds::UNIT,
            Self::OneOf(values) if let Some(known) = parts[0].is_among(values) => known,
            Self::OneOf(values) => match of[0] {
                x if !values.iter().any(|&value| x.contains(value)) => Bounds::exactly(0.0),
                x if x.only_value().is_some() => Bounds::exactly(1.0),
                _ => Bounds::UNIT,
            },
            Self::Position(values) => Bounds::new(0, values.len() as f64),
            Self::Across(operator, members) => {
                (1..*members).fold(of[0], |so_far, _| operator.bounds(so_far, of[0]))
            }
            Self::Unary(operator) => operator.bounds(of[0]),
            Self::Binary(operator @ (Binary::Equal | Binary::NotEqual))
                if let Some(is_same) = is_same_name(&parts[0], &parts[1]) =>
            {
                operator.bounds(is_same, Bounds::exactly(1.0))
            }
            Self::Binary(operator) if parts[1].ty == Type::Whole => {
                operator.bounds_by_whole(of[0], of[1])
            }
            Self::Binary(operator) => operator.bounds(of[0], of[1]),
            Self::Select => {
                let options = (0..).zip(&of[1..]);
                let is_number =
                    |at: u32| !parts[1 + at as usize].as_constant().is_some_and(f64::is_nan);
                let reachable =
                    options.filter(|(at, _)| of[0].contains(f64::from(*at)) && is_number(*at));
                // An index that has no option gives no number, so any bounds hold.
                reachable.map(|(_, option)| *option).reduce(Bounds::union).unwrap_or(of[1])
            }
            Self::Interpolate(curve) => curve.over(of[0]),
            Self::Draw(_, draw) => draw.bounds(of),
            Self::Length(most) => of[0].within(Bounds::new(0, *most as f64)),
            Self::Assigned(..) | Self::Ranked(..) => of[0],
            _ => unreachable!("its bounds are given with it"),
        }
    }
}

/// Whether two categories are equal, if one is fixed and the other's support settles that.
fn is_same_name(a: &Expr, b: &Expr) -> Option<Bounds> {
    [(a, b), (b, a)].into_iter().find_map(|(own, fixed)| own.is_among(&[fixed.as_constant()?]))
}

impl Draw {
    fn bounds(&self, of: &[Bounds]) -> Bounds {
        match self {
            Self::Chance => Bounds::new(of[0].low >= 1.0, of[0].high > 0.0),
            Self::Int | Self::Uniform => of[0].union(of[1]),
            Self::Normal => {
                let reach = NORMAL_REACH * of[1].high.max(0.0);
                Binary::Add.bounds(of[0], Bounds::new(-reach, reach))
            }
            Self::Exponential => Bounds::new(0, EXPONENTIAL_REACH * of[0].high.max(0.0)),
            Self::Binomial => Bounds::new(0, of[0].high.max(0.0)),
            Self::Geometric => Bounds::new(1, geometric_reach(of[0].low)),
            Self::Poisson => Bounds::new(0, poisson_reach(of[0].high)),
            Self::Weighted => Bounds::new(0, of.len() as f64 - 1.0),
            Self::Table(table) => table.bounds(),
            Self::Tables(tables) => {
                tables.iter().map(Discrete::bounds).reduce(Bounds::union).unwrap_or(Bounds::ANY)
            }
            Self::Density(density) => density.bounds(),
        }
    }
}

impl Graph {
    /// The bounds of each node, where `given` has those of some. With `stops`, they are for a sample
    /// that goes on past where it was stopped.
    pub(super) fn bounds(
        &self,
        given: impl Fn(usize, &Expr) -> Option<Bounds>,
        stops: Option<&Stops>,
    ) -> Vec<Bounds> {
        let mut finals = HashMap::new();
        let mut is_overlong = false;
        let all = self.fold(|position, expr, of: &[Bounds]| {
            given(position, expr).unwrap_or_else(|| match expr.node() {
                Node::Loop(own) => {
                    let known = stops.and_then(|stops| stops.bounds_of(expr));
                    let found = known.map_or_else(|| own.finals(of, stops), <[_]>::to_vec);
                    finals.insert(expr.id(), found);
                    expr.bounds
                }
                Node::Final(variable) => match finals.get(&expr.parts()[0].id()) {
                    Some(finals) => finals[*variable],
                    None => expr.bounds,
                },
                _ if of.is_empty() => expr.bounds,
                node => {
                    is_overlong |= matches!(node, Node::Length(most) if of[0].high > *most as f64);
                    let usual = node.bounds(expr.parts(), of);
                    stops.map_or(usual, |stops| stops.past_tail(expr, of, usual))
                }
            })
        });
        // A list is laid out for what it can hold up to the caps. Nothing is known of a longer one.
        let unknown = |own: &Expr| if own.ty == Type::Flag { Bounds::UNIT } else { Bounds::ANY };
        if is_overlong && stops.is_some() { self.nodes.iter().map(unknown).collect() } else { all }
    }
}

impl Expr {
    pub(super) fn bounds_with(
        &self,
        given: impl Fn(&Self) -> Option<Bounds>,
        stops: Option<&Stops>,
    ) -> Bounds {
        let all = Graph::of([self]).bounds(|_, own| given(own), stops);
        all[all.len() - 1]
    }

    /// The bounds when the columns lie within other bounds than those that they declare.
    pub fn bounds_given(&self, columns: &[Bounds]) -> Bounds {
        self.bounds_with(|own| Some(columns[own.as_column()?.0]), None)
    }

    /// The bounds that follow from the columns' [`likely`](Columns::likely) ones.
    pub fn likely_bounds(&self, columns: &Columns) -> Bounds {
        if columns.likely.is_empty() { self.bounds } else { self.bounds_given(&columns.likely) }
    }

    /// The bounds on one simulated day, which may be far narrower than those over all days.
    pub fn bounds_on(&self, day: u32) -> Bounds {
        if !self.varies_by_day() {
            return self.bounds;
        }
        self.bounds_with(
            |own| (*own.node() == Node::Day).then(|| Bounds::exactly(day.into())),
            None,
        )
    }
}
