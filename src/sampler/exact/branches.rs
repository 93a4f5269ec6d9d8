//! Splitting each state into the ways in which something can fall out.
//!
//! That depends only on an operation's arguments. So it is worked out once for each case of them,
//! however many states differ in other things.

use std::ops::Range;

use super::circuit::{Operation, Value, slots_of};
use super::effort::Effort;
use super::states::{CASE, Column, STOPPED, Slot, States};
use crate::base::error::Result;
use crate::base::memory;
use crate::base::rational::{Rational, Tracked};
use crate::base::source::Place;

/// The outcomes of one case after another, as they are being written down.
pub struct Branches {
    slots: Vec<Slot>,
    columns: Vec<Column>,
    chances: Vec<Rational>,
    cases: Vec<f64>,
    stopped: Vec<usize>,
    /// The case that the next outcomes belong to.
    pub case: usize,
}

impl Branches {
    pub fn of(slots: &[Slot]) -> Self {
        let (slots, columns) = (slots.to_vec(), vec![Column::default(); slots.len()]);
        Self {
            slots,
            columns,
            chances: Vec::new(),
            cases: Vec::new(),
            stopped: Vec::new(),
            case: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.chances.len()
    }

    /// Adds an outcome, with a value for each slot, unless it is impossible.
    pub fn add(&mut self, values: &[Tracked], chance: Rational) {
        if !chance.is_zero() {
            self.columns.iter_mut().zip(values).for_each(|(column, value)| column.push(*value));
            self.chances.push(chance);
            self.cases.push(self.case as f64);
        }
    }

    /// Adds an outcome that stands for all those which are not followed.
    pub fn add_stopped(&mut self, values: &[Tracked], chance: Rational) {
        self.stopped.extend((!chance.is_zero()).then_some(self.len()));
        self.add(values, chance);
    }

    pub fn into_states(self, effort: &Effort) -> States {
        let mut marks = vec![0.0; self.len()];
        let mut states = States::of_chances(self.chances);
        states.put(CASE, Column::exact(self.cases));
        self.slots
            .into_iter()
            .zip(self.columns)
            .for_each(|(slot, column)| states.put(slot, column));
        if !self.stopped.is_empty() {
            self.stopped.iter().for_each(|&row| marks[row] = effort.stop_mark());
            states.put(STOPPED, Column::exact(marks));
        }
        states
    }
}

/// The different arguments that an operation has in the states.
pub struct Cases {
    /// One state for each, which is certain and has its number as [`CASE`].
    pub states: States,
    of_row: Vec<u32>,
}

impl Cases {
    pub fn of(states: &mut States, arguments: &[Value], effort: &Effort) -> Result<Self> {
        states.merge(effort)?;
        let (mut cases, of_row) = states.distinct(&Vec::from_iter(slots_of(arguments)), effort)?;
        cases.put(CASE, Column::exact((0..cases.len()).map(|case| case as f64).collect()));
        Ok(Self { states: cases, of_row })
    }

    /// Replaces each state by one for each of the `outcomes` of its case.
    pub fn join(
        &self,
        states: &mut States,
        outcomes: States,
        place: &Place,
        effort: &mut Effort,
    ) -> Result<()> {
        let (order, spans) = by_case(&outcomes, self.states.len());
        let each = self.of_row.iter().map(|&case| spans[case as usize].len());
        let total = each.fold(0, usize::saturating_add);
        effort.allow(total, place)?;
        require_room(total, states.bytes_each(), place)?;

        let (mut ours, mut theirs) = (Vec::with_capacity(total), Vec::with_capacity(total));
        let mut chances = Vec::with_capacity(total);
        for ((row, &case), &chance) in (0_u32..).zip(&self.of_row).zip(&states.chances) {
            effort.checkpoint_at(row as usize)?;
            // A die's sides all have one chance, so one product does for them.
            let (mut factor, mut product) = (Rational::ONE, chance);
            for &outcome in &order[spans[case as usize].clone()] {
                let own = outcomes.chances[outcome as usize];
                if own != factor {
                    (factor, product) = (own, chance * own);
                }
                ours.push(row);
                theirs.push(outcome);
                chances.push(product);
            }
        }
        *states = states.with_chances(&ours, chances);
        for slot in outcomes.slots().into_iter().filter(|&slot| slot != CASE) {
            let mut column = outcomes[slot].at(&theirs);
            if slot == STOPPED && states.has(STOPPED) {
                let marks = column.values.iter_mut().zip(&states[STOPPED].values);
                marks.for_each(|(mark, earlier)| *mark = mark.max(*earlier));
            }
            states.put(slot, column);
        }
        states.note_repeats();
        effort.work += total;
        Ok(())
    }
}

/// The rows of some outcomes in the order of their cases, and where each case's stand among those.
pub fn by_case(outcomes: &States, cases: usize) -> (Vec<u32>, Vec<Range<usize>>) {
    let case_of = |&row: &u32| outcomes[CASE].values[row as usize] as usize;
    let mut order: Vec<u32> = (0..outcomes.len() as u32).collect();
    if !outcomes[CASE].values.is_sorted() {
        order.sort_by_cached_key(case_of);
    }
    let start = |case: usize| order.partition_point(|row| case_of(row) < case);
    let spans = (0..cases).map(|case| start(case)..start(case + 1)).collect();
    (order, spans)
}

/// Splits the states by the outcomes that `add` writes down for each case of the operation's arguments.
pub fn split(
    states: &mut States,
    Operation { arguments, outputs, place, .. }: &Operation,
    effort: &mut Effort,
    mut add: impl FnMut(&[Tracked], &mut Branches, &mut Effort) -> Result<()>,
) -> Result<()> {
    let cases = Cases::of(states, arguments, effort)?;
    let parts: Vec<_> = arguments.iter().map(|&argument| cases.states.read(argument)).collect();
    let mut branches = Branches::of(outputs);
    for case in 0..cases.states.len() {
        effort.progress.checkpoint()?;
        branches.case = case;
        add(&Vec::from_iter(parts.iter().map(|part| part.get(case))), &mut branches, effort)?;
        effort.allow(branches.len(), place)?;
    }
    cases.join(states, branches.into_states(effort), place, effort)
}

pub fn require_room(states: usize, bytes_each: usize, place: &Place) -> Result<()> {
    memory::require(states as u64 * bytes_each as u64, || {
        "the states of an exact answer".to_owned()
    })
    .map_err(|error| error.at(place).help("sample it instead, by leaving out --exact"))
}
