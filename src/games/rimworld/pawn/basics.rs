//! A block's genders and ages. They are held a column at a time, since a request for them alone needs
//! nothing else of most pawns.

use super::age::{AgeSource, Ages};
use super::person::Person;
use crate::base::block::{BLOCK, Block, Buffer};
use crate::base::simd::{nearest_i32, update_with};
use crate::random::{BlockId, Decision, unit};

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
}

impl Basics {
    pub fn roll_genders(&mut self, ages: &Ages, (id, attempt): (BlockId, u32), rows: &[usize]) {
        const GENDER: Decision = Decision::named("gender");
        let rolls = id.key(GENDER, attempt).rolls();
        if rows.len() == BLOCK {
            ages.gender.pick_all(&[], &rolls, &mut self.genders);
        } else {
            rows.iter().for_each(|&row| self.genders[row] = ages.gender.pick(0, &rolls, row));
        }
    }

    /// Starts an attempt for these rows.
    pub fn roll_ages(&mut self, ages: &Ages, (id, attempt): (BlockId, u32), rows: &[usize]) {
        const AGE: Decision = Decision::named("age");
        match &ages.source {
            AgeSource::Newborn => self.exact_ages.fill(0.0),
            AgeSource::Fixed(_) => self.exact_ages.copy_from_slice(&self.fixed_ages),
            AgeSource::Drawn(density) => {
                id.key(AGE, attempt).fill(&mut self.words);
                if rows.len() == BLOCK {
                    update_with(&mut self.exact_ages, &self.words, |_, word| unit(word));
                    density.quantiles(&mut self.exact_ages);
                } else {
                    let mut drawn: Vec<f64> =
                        rows.iter().map(|&row| unit(self.words[row])).collect();
                    density.quantiles(&mut drawn);
                    rows.iter().zip(drawn).for_each(|(&row, age)| self.exact_ages[row] = age);
                }
            }
        }
        update_with(&mut self.ages, &self.exact_ages, |_, age| nearest_i32(age.floor()));
        if rows.len() == BLOCK {
            self.attempts.fill(attempt as i32 + 1);
        } else {
            rows.iter().for_each(|&row| self.attempts[row] = attempt as i32 + 1);
        }
    }

    /// Hands these rows' values to the steps that go pawn by pawn.
    pub fn hand_to(&self, people: &mut [Person], rows: &[usize]) {
        let (genders, ages) = (&self.genders[..BLOCK], &self.ages[..BLOCK]);
        let (exact_ages, people) = (&self.exact_ages[..BLOCK], &mut people[..BLOCK]);
        for row in rows.iter().map(|row| row % BLOCK) {
            let person = &mut people[row];
            person.gender = genders[row] as usize;
            person.age = ages[row] as usize;
            person.exact_age = exact_ages[row];
        }
    }

    pub fn write(&self, ages: &Ages, block: &mut Block) {
        let [gender, age, exact_age] = ages.columns;
        block.copy_whole(gender, &self.genders);
        block.copy_whole(age, &self.ages);
        block.put_real(exact_age, self.exact_ages.iter().copied());
    }
}
