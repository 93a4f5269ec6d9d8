//! Working out a distribution exactly, by following every way in which the draws can fall.
//!
//! The expressions that a query needs become a list of small operations. These run on a table of
//! states, each with its chance. A draw multiplies the states. A value is dropped as soon as nothing
//! is left to read it, and states that are then equal are merged, so ten dice take 51 states.

mod circuit;
mod draws;
mod lower;
mod states;

use std::collections::BTreeMap;

use super::{Program, Query};
use crate::error::Result;
use crate::expr::not_a_number;
use crate::rational::Rational;
use circuit::Circuit;
use states::States;

/// A query's whole distribution.
#[derive(Clone, Debug)]
pub struct Law {
    /// Those that are possible, in order.
    pub groups: Vec<Outcomes>,
    /// The chance of being in a loop when it was stopped. Those states count as they stood then.
    pub stopped: f64,
}

#[derive(Clone, Debug)]
pub struct Outcomes {
    pub index: usize,
    /// Each possible value with its chance within the group, in order.
    pub values: Vec<(f64, Rational)>,
}

impl Law {
    pub(super) fn of(program: &Program, query: &Query) -> Result<Self> {
        let parts = [Some(&query.of), query.filter.as_ref(), query.by.as_ref()];
        let (circuit, slots) = Circuit::new(program, parts)?;
        let mut states = States::certain();
        circuit.run(&mut states, &slots.into_iter().flatten().collect::<Vec<_>>())?;

        let mut groups: BTreeMap<usize, Vec<(f64, Rational)>> = BTreeMap::new();
        for row in 0..states.len() {
            let read = |part: usize, otherwise: f64| match slots[part].zip(parts[part]) {
                Some((slot, expr)) if !states[slot][row].is_finite() => {
                    let what = format_args!("`{}`", expr.place.text().trim_matches('"'));
                    Err(not_a_number(&what, &expr.place, "in a case that can happen"))
                }
                found => Ok(found.map_or(otherwise, |(slot, _)| states[slot][row])),
            };
            if read(1, 1.0)? == 1.0 {
                let group =
                    read(2, 0.0)? - query.by.as_ref().map_or(0.0, |by| Query::domain(by).low);
                groups
                    .entry(group as usize)
                    .or_default()
                    .push((read(0, 0.0)?, states.chances[row]));
            }
        }
        let outcomes = |(index, mut values): (usize, Vec<(f64, Rational)>)| {
            values.sort_by(|a, b| a.0.total_cmp(&b.0));
            let total: Rational = values.iter().map(|(_, chance)| *chance).sum();
            values.iter_mut().for_each(|(_, chance)| *chance = *chance / total);
            Outcomes { index, values }
        };
        Ok(Self { groups: groups.into_iter().map(outcomes).collect(), stopped: states.stopped })
    }
}
