//! Comparing a variant with its base, sample by sample.
//!
//! Both are drawn on common random numbers, so most of their chance variation cancels.

use std::convert::identity;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::counter::{Scratch, keep_where};
use super::moments::{Moments, fold};
use super::program::Worker;
use super::query::Query;
use crate::base::block::{BLOCK, Buffer, Type, Values, for_each_member, insert_member, words_for};
use crate::base::error::Result;
use crate::base::names::Names;
use crate::base::simd::{Marks, nearest_i32, update, update_with, update_with_two, vectorized};

/// One value in the base and in a variant. Neither query has a `by`.
#[derive(Clone, Debug)]
pub struct Pair {
    pub sides: [Query; 2],
    /// For a category or a set: each name of either side, with its number on each.
    pub members: Vec<[Option<usize>; 2]>,
    /// Which member each of the variant's names is, unless that is its own number, as with the base's.
    renumbering: Option<Vec<usize>>,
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
        let of_variant =
            members.iter().enumerate().filter_map(|(member, own)| Some((own[1]?, member)));
        let mut renumbering = vec![0; members.len()];
        of_variant.clone().for_each(|(number, member)| renumbering[number] = member);
        let renumbering = of_variant.clone().any(|(a, b)| a != b).then_some(renumbering);
        Self { sides: [base.clone(), variant.clone()], members, renumbering, may_be_lopsided }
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

/// On which sides a row was produced and meets the condition.
const ON_BOTH: i32 = 0;
const ONLY_ON: [i32; 2] = [2, 1];
const ON_NEITHER: i32 = 3;

/// Working memory for counting pairs.
#[derive(Default)]
pub(super) struct Pairer {
    sides: [Scratch; 2],
    /// Where each row counts.
    standings: Buffer<i32>,
    spare: Buffer<f64>,
    renumbered_sets: Vec<u64>,
}

impl Pairer {
    pub fn count(
        &mut self,
        pair: &Pair,
        workers: [&mut Worker; 2],
        rows: &Range<usize>,
        paired: &mut Paired,
    ) -> Result<()> {
        update(&mut self.standings, |_| ON_NEITHER);
        update(&mut self.standings[rows.clone()], |_| ON_BOTH);
        let mut is_filtered = false;
        for (side, (scratch, query)) in self.sides.iter_mut().zip(&pair.sides).enumerate() {
            let left_out = scratch.assign_groups(query, workers[side], rows)?.then_some(1);
            if left_out.is_some() {
                is_filtered = true;
                update_with(&mut self.standings, &scratch.groups, move |own, out| {
                    own | out << side
                });
            }
            if !matches!(query.of.ty, Type::Set(_)) {
                scratch.evaluate(&query.of, left_out, workers[side], rows)?;
            }
        }
        let standings = &self.standings;
        let both: u32 = vectorized!(standings.iter().map(|&own| u32::from(own == ON_BOTH)).sum());
        paired.both += u64::from(both);
        match pair.sides[0].of.ty {
            Type::Set(_) => self.count_sets(pair, workers.map(|worker| &*worker), paired),
            _ if pair.members.is_empty() => self.count_numbers(is_filtered, rows, paired),
            _ => self.count_categories(pair, paired),
        }
        Ok(())
    }

    fn count_numbers(&mut self, is_filtered: bool, rows: &Range<usize>, paired: &mut Paired) {
        let Self { sides, standings, spare, .. } = self;
        for side in (0..2).filter(|_| is_filtered) {
            let mut alone = 0;
            Marks::of(standings, move |own| own == ONLY_ON[side]).for_each(|row| {
                spare[alone] = sides[side].values[row];
                alone += 1;
            });
            paired.alone[side].merge(&Moments::of(&spare[..alone]));
        }
        let [base, variant] = sides.each_mut().map(|side| &mut side.values[rows.clone()]);
        update_with(variant, base, |x, was| x - was);
        let changes = if is_filtered {
            keep_where(variant, &standings[rows.clone()], ON_BOTH)
        } else {
            variant
        };
        paired.changes.merge(&Moments::of(changes));
        paired.moves[0].merge(&Moves::of(changes));
    }

    fn count_categories(&mut self, pair: &Pair, paired: &mut Paired) {
        let [base, variant] = self.sides.each_mut().map(|side| &mut side.values);
        if let Some(members) = &pair.renumbering {
            // A row that does not count may hold anything.
            let member =
                |number: f64| members.get(nearest_i32(number) as usize).map_or(0, |own| *own);
            variant.iter_mut().for_each(|number| *number = f64::from(member(*number) as i32));
        }
        update_with_two(&mut self.standings, base, variant, |standing, before, after| {
            if before == after { ON_NEITHER } else { standing }
        });
        Marks::of(&self.standings, |standing| standing == ON_BOTH).for_each(|row| {
            paired.moves[nearest_i32(base[row]) as usize].down += 1.0;
            paired.moves[nearest_i32(variant[row]) as usize].up += 1.0;
        });
    }

    fn count_sets(&mut self, pair: &Pair, workers: [&Worker; 2], paired: &mut Paired) {
        let [base, mut variant] = [0, 1].map(|side| {
            match pair.sides[side].of.as_column().map(|set| &workers[side].block.columns[set.0]) {
                Some(Values::Set { words, bits }) => (*words, &bits[..]),
                _ => unreachable!("only a model's column can be a set"),
            }
        });
        if let Some(members) = &pair.renumbering {
            let words = words_for(members.len());
            self.renumbered_sets.clear();
            self.renumbered_sets.resize(words * BLOCK, 0);
            for (ours, theirs) in
                self.renumbered_sets.chunks_mut(words).zip(variant.1.chunks(variant.0))
            {
                for_each_member(theirs, |number| insert_member(ours, members[number]));
            }
            variant = (words, &self.renumbered_sets);
        }
        for word in 0..base.0.max(variant.0) {
            let of_row = |row: usize| {
                [base, variant]
                    .map(|(words, bits)| if word < words { bits[row * words + word] } else { 0 })
            };
            let has_changed: [bool; BLOCK] = std::array::from_fn(|row| {
                let [before, after] = of_row(row);
                (before != after) & (self.standings[row] == ON_BOTH)
            });
            let moves = &mut paired.moves[64 * word..];
            Marks::of(&has_changed, identity).for_each(|row| {
                let [before, after] = of_row(row);
                for_each_member(&[before & !after], |lost| moves[lost].down += 1.0);
                for_each_member(&[after & !before], |gained| moves[gained].up += 1.0);
            });
        }
    }
}
