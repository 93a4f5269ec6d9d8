//! A block's genders and ages. A request for them alone needs nothing else of most pawns.

use std::convert::identity;

use smallvec::SmallVec;

use super::age::{AgeSource, Ages};
use super::crowd::adopt;
use crate::base::block::{BLOCK, Block, Buffer};
use crate::base::simd::{Marks, nearest_i32, update_with};
use crate::random::{BlockId, Decision, Rolls, unit};

#[derive(Default)]
pub struct Basics {
    /// Each is a `Gender`, as a number.
    pub genders: Buffer<i32>,
    pub ages: Buffer<i32>,
    pub exact_ages: Buffer<f64>,
    /// The number of each row's latest attempt, from 1.
    pub attempts: Buffer<i32>,
    /// The ages that the request gives, if it does.
    pub fixed_ages: Buffer<f64>,
    words: Buffer<u64>,
    rolls: Box<Rolls>,
    drawn: Buffer<f64>,
}

impl Basics {
    pub fn roll_genders(&mut self, ages: &Ages, (id, attempt): (BlockId, u32), rows: &[usize]) {
        const GENDER: Decision = Decision::named("gender");
        let rolls = self.rolls.redraw(id.key(GENDER, attempt));
        if rows.len() == BLOCK {
            ages.gender.pick_all(&[], rolls, &mut self.genders);
        } else {
            rows.iter().for_each(|&row| self.genders[row] = ages.gender.pick(0, rolls, row));
        }
    }

    /// Starts an attempt for these rows. Unless `needs_exact`, a row may have its whole age in place
    /// of the exact one until [`find_exact_ages`](Self::find_exact_ages).
    pub fn roll_ages(
        &mut self,
        ages: &Ages,
        (id, attempt): (BlockId, u32),
        rows: &[usize],
        needs_exact: bool,
    ) {
        const AGE: Decision = Decision::named("age");
        adopt(rows, &mut self.attempts, &[(); BLOCK], move |()| attempt as i32 + 1);
        match &ages.source {
            AgeSource::Newborn => self.exact_ages.fill(0.0),
            // A team that is generated again has new ages, and the teams that were kept must not.
            AgeSource::Fixed(_) => adopt(rows, &mut self.exact_ages, &self.fixed_ages, identity),
            AgeSource::Drawn(density) => {
                id.key(AGE, attempt).fill(&mut self.words);
                if rows.len() < BLOCK {
                    return self.find_exact_ages(ages, rows);
                } else if !needs_exact {
                    density.whole_parts(&self.words, &mut self.ages);
                    self.drop_fractions();
                    let mut unsettled: SmallVec<[usize; 16]> = SmallVec::new();
                    Marks::of(&self.ages, |age| age < 0).for_each(|row| unsettled.push(row));
                    return self.find_exact_ages(ages, &unsettled);
                }
                update_with(&mut self.exact_ages, &self.words, |_, word| unit(word));
                density.quantiles(&mut self.exact_ages);
            }
        }
        update_with(&mut self.ages, &self.exact_ages, |_, age| nearest_i32(age.floor()));
    }

    /// Works out the ages of some of the rows that the latest attempt started.
    pub fn find_exact_ages(&mut self, ages: &Ages, rows: &[usize]) {
        let AgeSource::Drawn(density) = &ages.source else { return };
        let drawn = &mut self.drawn[..rows.len()];
        drawn.iter_mut().zip(rows).for_each(|(share, &row)| *share = unit(self.words[row]));
        // Whole vectors are quicker than a ragged end.
        density.quantiles(&mut self.drawn[..rows.len().next_multiple_of(16)]);
        for (&row, &age) in rows.iter().zip(self.drawn.iter()) {
            (self.exact_ages[row], self.ages[row]) = (age, age as i32);
        }
    }

    /// Puts the whole ages in place of the exact ones.
    pub fn drop_fractions(&mut self) {
        update_with(&mut self.exact_ages, &self.ages, |_, age| f64::from(age));
    }

    pub fn write(&self, ages: &Ages, block: &mut Block) {
        let [gender, age, exact_age] = ages.columns;
        block.copy_whole(gender, &self.genders);
        block.copy_whole(age, &self.ages);
        block.put_real(exact_age, self.exact_ages.iter().copied());
    }
}
