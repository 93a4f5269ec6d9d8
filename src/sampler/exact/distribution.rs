//! A query's whole distribution, read off the states that an enumeration ends with.

use std::collections::BTreeMap;

use super::circuit::Value;
use super::effort::{Effort, FADING, Halt};
use super::states::States;
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::rational::{Rational, Tracked};
use crate::expr::{Formula, MOST_STEPS, Stops, not_a_number};
use crate::sampler::prospects::{Fate, Prospects};
use crate::sampler::{Program, Query};

/// A share that was stopped goes unmentioned up to this size, as it could not show in a float's digits.
pub const NEGLIGIBLE_SHARE: f64 = 1e-15;

#[derive(Clone, Debug)]
pub struct ExactDistribution {
    /// The groups that may be possible, in order.
    pub groups: Vec<Outcomes>,
    /// `None` if every state that matters to the query was followed to its end.
    pub stop: Option<Stop>,
}

/// A loop that was left with states still in it, or the far tail of a draw.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    pub steps: u32,
    pub is_in_loop: bool,
    pub chance: f64,
    /// Their greatest share of any group, which a rare condition makes larger than their chance.
    pub share: f64,
}

impl Stop {
    pub fn is_noticeable(self) -> bool {
        self.share > NEGLIGIBLE_SHARE
    }
}

#[derive(Clone, Debug)]
pub struct Outcomes {
    pub index: usize,
    /// Each value that was reached, in order, and again for each [`Tracked::error_class`]. Their
    /// chances and the remainder's add up to one.
    pub values: Vec<(Tracked, Rational)>,
    pub remainder: Option<Remainder>,
}

/// The states that were stopped, and that could have ended in a group.
#[derive(Clone, Copy, Debug)]
pub struct Remainder {
    pub chance: Rational,
    /// Whether they are sure to meet the condition, and to be in this group.
    pub is_placed: bool,
    /// Where their values could have ended.
    pub bounds: Bounds,
    /// Where they could have ended within the limit on steps, and within one, two and three lifetimes.
    outlook: [Bounds; 4],
    /// The mean of their values as they stood.
    pub stood: f64,
}

impl Remainder {
    /// Where their values lie, as far as the mean of this power of them must allow for, if the loop goes on
    /// ending as fast as it lately has. `None` if it has not been ending, or they may grow faster
    /// than it ends.
    pub fn reach_if_ending(&self, power: i32) -> Option<Bounds> {
        let [within_limit, lifetimes @ ..] = self.outlook;
        if within_limit.width().is_finite() {
            return Some(within_limit);
        }
        let [first, second] = [0, 1].map(|own| lifetimes[own + 1].width() / lifetimes[own].width());
        // Growth that gathers pace, as a factorial's does, outruns any rate in the end.
        let is_steady = second <= 1.001 * first;
        // Each further lifetime then adds under a tenth of what the one before it did.
        (is_steady && first.powi(power) < FADING / 10.0).then_some(lifetimes[2])
    }
}

impl ExactDistribution {
    /// `results` are the query's value, its condition and its group.
    pub(super) fn read(
        states: &States,
        results: [Option<Value>; 3],
        recipe: &[Formula],
        program: &Program,
        query: &Query,
        effort: &Effort,
    ) -> Result<Self> {
        let halt = effort.halt.as_ref();
        let results = results.map(|own| own.map(|value| states.read(value)));
        let lifetime = halt.map_or(f64::INFINITY, |halt| halt.lifetime);
        let limit = f64::from(MOST_STEPS).max(3.0 * lifetime);
        let horizons = [f64::INFINITY, limit, lifetime, 2.0 * lifetime, 3.0 * lifetime];
        let [ever, outlook @ ..] = horizons.map(|steps| match halt {
            Some(halt) => prospects(halt, steps, recipe, program),
            None => Prospects::default(),
        });
        let fates = ever.fates(query);
        let parts = query.parts();
        let first_group = query.by.as_ref().map_or(0.0, |by| Query::domain(by).low);

        let mut reached: BTreeMap<usize, Vec<(Tracked, Rational)>> = BTreeMap::new();
        // By group, or under `None` if their group is unknown: each value as it stood, with its chance.
        let mut stopped: BTreeMap<Option<usize>, Vec<(f64, Rational)>> = BTreeMap::new();
        for (row, &chance) in states.chances.iter().enumerate() {
            effort.checkpoint_at(row)?;
            // `None` is a value that is not known.
            let read = |part: usize, fate: Fate, otherwise: f64| {
                let Some((values, expr)) = results[part].zip(parts[part]) else {
                    return Ok(Some(Tracked::typed(otherwise)));
                };
                let own = values.get(row);
                match if states.is_stopped(row) { fate } else { Fate::Unchanged } {
                    Fate::Unknown => Ok(None),
                    Fate::Becomes(value) => Ok(Some(Tracked::typed(value))),
                    Fate::Unchanged if own.value.is_finite() => Ok(Some(own)),
                    Fate::Unchanged => {
                        let what = format_args!("`{}`", expr.place.text().trim_matches('"'));
                        Err(not_a_number(&what, &expr.place, "in a case that can happen"))
                    }
                }
            };
            let is_met = read(1, fates.filter, 1.0)?.map(|holds| holds.value == 1.0);
            if is_met == Some(false) {
                continue;
            }
            let group = read(2, fates.by, 0.0)?.map(|by| by.value - first_group);
            if let (Some(index), Some(by)) = (group, &query.by)
                && !(0.0..query.groups() as f64).contains(&index)
            {
                let error = by.error("this has a value so unlikely that it was given no group");
                return Err(
                    error.help("give it ends with `clamp`, or sample it by leaving out --exact")
                );
            }
            let group = group.map(|index| index as usize);
            match (is_met.and(group), read(0, fates.of, 0.0)?) {
                (Some(group), Some(value)) => {
                    reached.entry(group).or_default().push((value, chance))
                }
                _ => {
                    let stood = results[0].map_or(0.0, |values| values.get(row).value);
                    stopped.entry(group).or_default().push((stood, chance));
                }
            }
        }

        for group in stopped.keys() {
            if group.is_some() || reached.is_empty() {
                reached.entry(group.unwrap_or(0)).or_default();
            }
        }
        let remainder = |index: usize| {
            let own = stopped.get(&Some(index)).or(stopped.get(&None))?;
            let chance: Rational = own.iter().map(|(_, chance)| *chance).sum();
            let numbers = own.iter().filter(|(value, _)| value.is_finite());
            Some(Remainder {
                chance,
                is_placed: fates.are_placed(),
                bounds: ever.bounds_of(&query.of),
                outlook: outlook.each_ref().map(|own| own.bounds_of(&query.of)),
                stood: numbers.map(|&(value, own)| value * f64::from(own / chance)).sum(),
            })
        };
        let groups: Vec<Outcomes> = (reached.into_iter())
            .map(|(index, values)| Outcomes::new(index, values, remainder(index)))
            .collect();
        let shares =
            groups.iter().filter_map(|group| Some(group.remainder?.chance.greatest_chance()));
        let all_stopped: Rational = stopped.values().flatten().map(|(_, chance)| *chance).sum();
        let stop = halt.zip(shares.reduce(f64::max)).map(|(halt, share)| Stop {
            steps: halt.steps,
            is_in_loop: halt.is_in_loop,
            chance: all_stopped.greatest_chance(),
            share,
        });
        Ok(Self { groups, stop })
    }
}

/// For the states at a halt, over the next `steps` steps.
fn prospects(halt: &Halt, steps: f64, recipe: &[Formula], program: &Program) -> Prospects {
    let done = f64::from(halt.steps);
    let stops = match &halt.only {
        // The other members of a group may be anywhere that a loop can take them.
        Some((cause, at)) if program.columns.group.is_none() => Stops::only(cause, at, done, steps),
        _ => Stops::any(done + steps),
    };
    // What a built-in model draws for itself has no column, and may bear on all of them.
    let (own, hidden): (Vec<_>, Vec<_>) =
        recipe.iter().partition(|own| own.column.0 < program.columns.len());
    if hidden.is_empty() {
        return Prospects::after(
            &program.columns,
            &[],
            own.into_iter().chain(&program.derived),
            stops,
        );
    }
    let is_cut_short = hidden.iter().any(|own| own.expr.any(|node| stops.is_cut_short(node)));
    let moving = own
        .iter()
        .filter(|_| is_cut_short)
        .map(|own| (own.column, program.columns[own.column].bounds));
    Prospects::after(&program.columns, &Vec::from_iter(moving), &program.derived, stops)
}

impl Outcomes {
    fn new(
        index: usize,
        mut values: Vec<(Tracked, Rational)>,
        mut remainder: Option<Remainder>,
    ) -> Self {
        values
            .sort_by(|a, b| a.0.value.total_cmp(&b.0.value).then(a.0.error.total_cmp(&b.0.error)));
        values.dedup_by(|later, first| {
            let is_same =
                later.0.value == first.0.value && later.0.error_class() == first.0.error_class();
            if is_same {
                first.0.error = first.0.error.max(later.0.error);
                first.1 = first.1 + later.1;
            }
            is_same
        });
        let of_values = values.iter_mut().map(|(_, chance)| chance);
        let mut chances: Vec<&mut Rational> =
            of_values.chain(remainder.as_mut().map(|own| &mut own.chance)).collect();
        let total: Rational = chances.iter().map(|chance| **chance).sum();
        match chances.as_mut_slice() {
            // The only outcome is certain, even if its own chance is known only roughly.
            [only] => **only = Rational::ONE,
            all => all.iter_mut().for_each(|chance| **chance = **chance / total),
        }
        Self { index, values, remainder }
    }
}
