//! Comparing a variant with its base, sample by sample.
//!
//! Both are drawn on common random numbers, so most of their chance variation cancels.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::counter::Scratch;
use super::moments::{Moments, fold};
use super::program::Worker;
use super::query::Query;
use crate::base::block::{Buffer, Type, Values, for_each_member};
use crate::base::error::Result;
use crate::base::names::Names;
use crate::base::simd::{update_with, vectorized};

/// One value in the base and in a variant. Neither query has a `by`.
#[derive(Clone, Debug)]
pub struct Pair {
    pub sides: [Query; 2],
    /// For a category or a set: each name of either side, with its number on each.
    pub members: Vec<[Option<usize>; 2]>,
    /// Whether a sample can count on one side alone, through a condition or by failing on the other.
    pub may_be_lopsided: bool,
}

impl Pair {
    pub fn new(base: &Query, variant: &Query, may_fail: bool) -> Self {
        let members = match (&base.of.ty, &variant.of.ty) {
            (Type::Category(a), Type::Category(b)) | (Type::Set(a), Type::Set(b)) => matched(a, b),
            _ => Vec::new(),
        };
        let may_be_lopsided = may_fail || base.filter.is_some();
        Self { sides: [base.clone(), variant.clone()], members, may_be_lopsided }
    }
}

fn matched(base: &Names, variant: &Names) -> Vec<[Option<usize>; 2]> {
    let mut members: Vec<_> = (0..base.len()).map(|index| [Some(index), None]).collect();
    for (index, counterpart) in base.counterparts(variant).into_iter().enumerate() {
        match counterpart {
            Some(member) => members[member][1] = Some(index),
            None => members.push([None, Some(index)]),
        }
    }
    members
}

/// The changes from base to variant, summed over the samples that count on both sides.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Moves {
    /// For a condition or a member, how many samples gained it and how many lost it.
    pub up: f64,
    pub down: f64,
}

impl Moves {
    fn of(changes: &[f64]) -> Self {
        let sum = |a: f64, b: f64| a + b;
        vectorized!(Self {
            up: fold(changes, 0.0, |up, x| up + if x > 0.0 { x } else { 0.0 }, sum),
            down: fold(changes, 0.0, |down, x| down - if x < 0.0 { x } else { 0.0 }, sum),
        })
    }

    fn merge(&mut self, other: &Self) {
        self.up += other.up;
        self.down += other.down;
    }
}

/// What one pair has counted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Paired {
    /// A category or a set has one for each of [`Pair::members`], and any other value has just one.
    pub moves: Vec<Moves>,
    /// The samples that count on both sides.
    pub both: u64,
    /// For each side, the numbers that count there alone.
    pub alone: [Moments; 2],
    /// For a number, each change in a sample that counts on both sides.
    pub changes: Moments,
}

impl Paired {
    pub(super) fn new(pair: &Pair) -> Self {
        Self {
            moves: vec![Moves::default(); pair.members.len().max(1)],
            both: 0,
            alone: [Moments::NONE; 2],
            changes: Moments::NONE,
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.moves.iter_mut().zip(&other.moves).for_each(|(ours, theirs)| ours.merge(theirs));
        self.alone.iter_mut().zip(&other.alone).for_each(|(ours, theirs)| ours.merge(theirs));
        self.changes.merge(&other.changes);
        self.both += other.both;
    }
}

/// Working memory for counting pairs.
#[derive(Default)]
pub(super) struct Pairer {
    sides: [Scratch; 2],
    /// For each side, the values of the rows that count on both.
    kept: [Buffer<f64>; 2],
    /// For each side, which member each of its names is.
    member_of: [Vec<usize>; 2],
}

impl Pairer {
    pub fn count(
        &mut self,
        pair: &Pair,
        workers: [&mut Worker; 2],
        rows: &Range<usize>,
        paired: &mut Paired,
    ) -> Result<()> {
        let mut is_filtered = [false; 2];
        for side in 0..2 {
            let scratch = &mut self.sides[side];
            let query = &pair.sides[side];
            is_filtered[side] = scratch.assign_groups(query, workers[side], rows)?;
            if !matches!(query.of.ty, Type::Set(_)) {
                scratch.evaluate(&query.of, is_filtered[side].then_some(1), workers[side], rows)?;
            }
        }
        if pair.members.is_empty() && !matches!(pair.sides[0].of.ty, Type::Set(_)) {
            self.count_numbers(is_filtered, rows, paired);
        } else {
            self.count_members(pair, workers.map(|worker| &*worker), is_filtered, rows, paired);
        }
        Ok(())
    }

    fn count_numbers(&mut self, is_filtered: [bool; 2], rows: &Range<usize>, paired: &mut Paired) {
        let mut both = 0;
        if is_filtered == [false; 2] {
            both = rows.len();
            for (kept, side) in self.kept.iter_mut().zip(&self.sides) {
                kept[..both].copy_from_slice(&side.values[rows.clone()]);
            }
        } else {
            let mut alone = [Vec::new(), Vec::new()];
            for row in rows.clone() {
                let values = self.sides.each_ref().map(|side| side.values[row]);
                match counts(&self.sides, is_filtered, row) {
                    [true, true] => {
                        [self.kept[0][both], self.kept[1][both]] = values;
                        both += 1;
                    }
                    [true, false] => alone[0].push(values[0]),
                    [false, true] => alone[1].push(values[1]),
                    [false, false] => {}
                }
            }
            (0..2).for_each(|side| paired.alone[side].merge(&Moments::of(&alone[side])));
        }

        let [base, variant] = self.kept.each_mut().map(|kept| &mut kept[..both]);
        update_with(variant, base, |x, was| x - was);
        paired.changes.merge(&Moments::of(variant));
        paired.moves[0].merge(&Moves::of(variant));
        paired.both += both as u64;
    }

    fn count_members(
        &mut self,
        pair: &Pair,
        workers: [&Worker; 2],
        is_filtered: [bool; 2],
        rows: &Range<usize>,
        paired: &mut Paired,
    ) {
        for (side, member_of) in self.member_of.iter_mut().enumerate() {
            member_of.resize(pair.members.len(), 0);
            for (member, numbers) in pair.members.iter().enumerate() {
                if let Some(number) = numbers[side] {
                    member_of[number] = member;
                }
            }
        }
        let mut held = [Vec::new(), Vec::new()];
        for row in rows.clone().filter(|&row| counts(&self.sides, is_filtered, row) == [true; 2]) {
            for (side, held) in held.iter_mut().enumerate() {
                held.clear();
                let mut hold = |number: usize| held.push(self.member_of[side][number]);
                let column = pair.sides[side].of.as_column();
                match column.map(|column| &workers[side].block.columns[column.0]) {
                    Some(Values::Set { words, bits }) => {
                        for_each_member(&bits[row * words..][..*words], hold);
                    }
                    _ => hold(self.sides[side].values[row] as usize),
                }
            }
            let [before, after] = &held;
            for &lost in before.iter().filter(|member| !after.contains(member)) {
                paired.moves[lost].down += 1.0;
            }
            for &gained in after.iter().filter(|member| !before.contains(member)) {
                paired.moves[gained].up += 1.0;
            }
            paired.both += 1;
        }
    }
}

/// On which sides a row was produced and meets the condition.
fn counts(sides: &[Scratch; 2], is_filtered: [bool; 2], row: usize) -> [bool; 2] {
    [0, 1].map(|side| !is_filtered[side] || sides[side].groups[row] == 0)
}
