//! Splitting each state into the ways in which a draw can fall.

use std::collections::HashMap;
use std::iter::repeat_n;

use super::circuit::{Operation, Part};
use super::effort::{Effort, too_many_states};
use super::states::{Column, States};
use crate::base::error::Result;
use crate::base::memory;
use crate::base::rational::{MOST_WHOLE, Rational, Tracked};
use crate::base::source::Place;
use crate::expr::{Draw, Expr};
use crate::random::{Discrete, exact_binomial_chances};

pub fn require_finite(draw: &Draw, place: &Place) -> Result<()> {
    let name = match draw {
        Draw::Uniform => "uniform",
        Draw::Normal => "normal",
        Draw::Density(_) => "curve",
        _ => return Ok(()),
    };
    Err(place
        .error(format!("`{name}` can give endlessly many values, so this has no exact answer here"))
        .help(
            "sample it instead, by leaving out --exact; or use `int`, `pick`, \
         `weighted`, `chance` or `binomial`",
        ))
}

pub fn split(
    states: &mut States,
    draw: &Draw,
    arguments: &[Expr],
    Operation { inputs, outputs, place, .. }: &Operation,
    effort: &mut Effort,
) -> Result<()> {
    states.merge(effort)?;
    let arguments: Vec<Part> = arguments.iter().map(|x| Part::of(x, inputs, states)).collect();
    let mut cases = HashMap::new();
    let mut tables = Vec::<Vec<(f64, Rational)>>::new();
    let mut table_of = Vec::new();
    let mut total = 0;
    for row in 0..states.len() {
        effort.checkpoint_at(row)?;
        let table = match table_of.last() {
            Some(&only) if inputs.is_empty() => only,
            _ => {
                let values: Vec<Tracked> = arguments.iter().map(|part| part.get(row)).collect();
                let bits = values.iter().map(|own| [own.value, own.error].map(f64::to_bits));
                let table = *cases.entry(Vec::from_iter(bits)).or_insert(tables.len());
                if table == tables.len() {
                    effort.progress.checkpoint()?;
                    tables.push(outcomes(draw, &values, effort, place)?);
                }
                table
            }
        };
        table_of.push(table);
        total += tables[table].len();
        effort.allow(total, place)?;
    }
    require_room(total * states.bytes_each(), place)?;

    let mut rows = Vec::with_capacity(total);
    let mut values = Vec::with_capacity(total);
    let mut chances = Vec::with_capacity(total);
    for ((row, &table), &chance) in (0_u32..).zip(&table_of).zip(&states.chances) {
        effort.checkpoint_at(row as usize)?;
        let outcomes = &tables[table];
        rows.extend(repeat_n(row, outcomes.len()));
        values.extend(outcomes.iter().map(|(value, _)| *value));
        // A die's sides all have one chance, so one product does for them.
        if *draw == Draw::Int {
            chances.extend(repeat_n(chance * outcomes[0].1, outcomes.len()));
        } else {
            chances.extend(outcomes.iter().map(|(_, own)| chance * *own));
        }
    }
    *states = states.with_chances(&rows, chances);
    states.put(outputs[0], Column::exact(values));
    states.note_repeats();
    effort.work += total;
    Ok(())
}

pub fn require_room(bytes: usize, place: &Place) -> Result<()> {
    memory::require(bytes, || "the states of an exact answer".to_owned())
        .map_err(|error| error.at(place).help("sample it instead, by leaving out --exact"))
}

/// Impossible arguments give NaN, as they do in a sample.
fn outcomes(
    draw: &Draw,
    arguments: &[Tracked],
    effort: &Effort,
    place: &Place,
) -> Result<Vec<(f64, Rational)>> {
    let wholes = |chances: Option<Vec<(i32, Rational)>>| {
        Some(chances?.into_iter().map(|(value, chance)| (value.into(), chance)).collect())
    };
    let impossible = Some(vec![(f64::NAN, Rational::ONE)]);
    let values: Vec<f64> = arguments.iter().map(|argument| argument.value).collect();
    let outcomes = match (draw, values.as_slice()) {
        (Draw::Chance, [0.0..=1.0]) => {
            let chance = Rational::from(arguments[0]);
            let both = [(0.0, chance.complement()), (1.0, chance)];
            Some(both.into_iter().filter(|(_, chance)| !chance.is_zero()).collect())
        }
        (Draw::Binomial, &[trials @ 0.0..=1e6, 0.0..=1.0]) => {
            wholes(exact_binomial_chances(trials as u32, arguments[1].into()))
        }
        (Draw::Int, &[low, high]) if -MOST_WHOLE <= low && low <= high && high <= MOST_WHOLE => {
            let sides = (high - low + 1.0) as usize;
            effort.allow(sides, place)?;
            require_room(sides * size_of::<(f64, Rational)>(), place)?;
            let each = Rational::ratio(1, sides as i64);
            Some((0..sides).map(|side| (low + side as f64, each)).collect())
        }
        (Draw::Weighted, _) => Discrete::of_tracked((0..).zip(arguments.iter().copied()))
            .map_or(impossible, |table| wholes(table.chances())),
        (Draw::Table(table), _) => table.chances(),
        (Draw::Tables(tables), &[index]) => wholes(tables[index as usize].chances()),
        _ => impossible,
    };
    outcomes.ok_or_else(|| too_many_states(place))
}
