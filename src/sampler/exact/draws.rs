//! Splitting each state into the ways in which a draw can fall.

use std::collections::HashMap;

use super::states::{Slot, States};
use crate::error::{Error, Result};
use crate::expr::{Draw, Expr, Node};
use crate::random::Discrete;
use crate::rational::Rational;
use crate::source::Place;

pub const MOST_STATES: usize = 10_000_000;
/// Over all the draws of one enumeration, so that a long loop is refused before it has run for minutes.
const MOST_WORK: usize = 10 * MOST_STATES;

pub fn too_many_states(place: &Place) -> Error {
    place
        .error(
            "an exact answer needs more states than the limit of 10,000,000, or 100,000,000 in all",
        )
        .help("sample it instead, by leaving out --exact; or give a loop a lower `cap`")
}

pub fn require_finite(draw: &Draw, place: &Place) -> Result<()> {
    let name = match draw {
        Draw::Uniform => "uniform",
        Draw::Normal => "normal",
        Draw::Density(_) => "curve",
        _ => return Ok(()),
    };
    Err(place
        .error(format!("`{name}` can give endlessly many values, so this has no exact answer here"))
        .help("sample it instead, by leaving out --exact; or use `int`, `pick`, `weighted`, `chance` or `binomial`"))
}

/// Each of `arguments` is a constant, or reads the slot at its position in `inputs`.
pub fn split(
    states: &mut States,
    draw: &Draw,
    arguments: &[Expr],
    inputs: &[Slot],
    output: Slot,
    place: &Place,
) -> Result<()> {
    states.merge();
    let argument = |expr: &Expr, row: usize| match expr.node {
        Node::Column(input) => states[inputs[input.0]][row],
        _ => expr.as_constant().unwrap_or(f64::NAN),
    };
    let (mut cases, mut tables) = (HashMap::new(), Vec::<Vec<(f64, Rational)>>::new());
    let (mut table_of, mut total) = (Vec::new(), 0);
    for row in 0..states.len() {
        let table = match table_of.last() {
            Some(&only) if inputs.is_empty() => only,
            _ => {
                let values: Vec<f64> = arguments.iter().map(|expr| argument(expr, row)).collect();
                let table = *cases
                    .entry(Vec::from_iter(values.iter().map(|value| value.to_bits())))
                    .or_insert(tables.len());
                if table == tables.len() {
                    tables.push(outcomes(draw, &values).ok_or_else(|| too_many_states(place))?);
                }
                table
            }
        };
        table_of.push(table);
        total += tables[table].len();
        if total > MOST_STATES || states.work + total > MOST_WORK {
            return Err(too_many_states(place));
        }
    }

    let each = || {
        (0..)
            .zip(&table_of)
            .flat_map(|(row, &table)| tables[table].iter().map(move |outcome| (row, outcome)))
    };
    *states = states.at(&each().map(|(row, _)| row).collect::<Vec<u32>>());
    states
        .chances
        .iter_mut()
        .zip(each())
        .for_each(|(chance, (_, outcome))| *chance = *chance * outcome.1);
    states.put(output, each().map(|(_, outcome)| outcome.0).collect());
    states.note_repeats();
    states.work += total;
    Ok(())
}

/// `None` if there are too many. Impossible arguments give NaN, as they do in a sample.
fn outcomes(draw: &Draw, arguments: &[f64]) -> Option<Vec<(f64, Rational)>> {
    let wholes = |table: &Discrete| {
        Some(table.chances()?.into_iter().map(|(value, chance)| (value.into(), chance)).collect())
    };
    let impossible = Some(vec![(f64::NAN, Rational::ONE)]);
    match (draw, arguments) {
        (Draw::Chance, &[p @ 0.0..=1.0]) => wholes(&Discrete::binomial(1, p.into())),
        (Draw::Binomial, &[trials @ 0.0..=1e6, p @ 0.0..=1.0]) => {
            wholes(&Discrete::binomial(trials as u32, p.into()))
        }
        (Draw::Int, &[low, high]) if low <= high => {
            let sides = Some(high - low + 1.0).filter(|sides| *sides <= MOST_STATES as f64)? as i64;
            Some((0..sides).map(|side| (low + side as f64, Rational::ratio(1, sides))).collect())
        }
        (Draw::Weighted, weights) => Discrete::new((0..).zip(weights.iter().copied()))
            .map_or(impossible, |table| wholes(&table)),
        (Draw::Table(table), _) => table.chances(),
        (Draw::Tables(tables), &[index]) => wholes(&tables[index as usize]),
        _ => impossible,
    }
}
