//! Finding the few attempts that health could fail, without rolling the health of the others.
//!
//! A pawn's rolls are independent, and it can only fail if a grave one comes before the first that is
//! mild. Whether that happens has a known chance, and is independent of the shaky rolls before it. So
//! it is drawn first, and the first dice that are not shaky are then cast to agree. No chance changes,
//! and a pawn that is not at risk needs no roll unless its health is read.

use itertools::Itertools;

use super::proof::{Danger, Proof};
use super::steps::{Dice, Steps, Turn};
use crate::base::block::BLOCK;
use crate::base::simd::{Marks, look_up, update_with};
use crate::random::{BlockId, Decision, Rolls, Stream, unit};

/// Where mild dice are rarer than this, casting until they come up would cost more than it saves.
const LEAST_MILD: f64 = 1e-3;

pub struct Screen {
    proofs: Vec<Proof>,
    years: Vec<Year>,
    /// For each whole age, the top bits of the greatest word that puts a pawn at risk, plus one. Its
    /// length is a power of two.
    limits: Vec<i32>,
}

struct Year {
    proof: usize,
    /// The chance that a grave roll comes before a mild one. `None` if all pawns count as at risk.
    risk: Option<f64>,
}

/// The dice of one pawn's rolls, in turn.
pub struct Caster<'a> {
    steps: &'a Steps,
    pub proof: &'a Proof,
    age: usize,
    stream: Stream,
    /// What the first dice that are not shaky must be, until they have been cast.
    ending: Option<Danger>,
}

impl Screen {
    pub fn new(steps: &Steps) -> Self {
        let patients = &steps.patients;
        let stage_of = |age: usize| {
            let [first, last] =
                [age as f64, (age as f64 + 1.0).next_down()].map(|own| patients.stage_at(own));
            Some(first).filter(|_| first == last)
        };
        let mut screen = Self { proofs: Vec::new(), years: Vec::new(), limits: Vec::new() };
        for (stage, years) in &(0..steps.scars.chances.len()).chunk_by(|&age| stage_of(age)) {
            let years = years.collect_vec();
            let proof = match stage {
                Some(stage) => Proof::new(steps, &years, stage.health_scale),
                None => Proof::none(steps),
            };
            screen.add(steps, proof, &years);
        }
        screen
    }

    /// A screen that lets no pawn by, so that each is rolled just as the game does it.
    #[cfg(test)]
    pub fn none(steps: &Steps) -> Self {
        let mut screen = Self { proofs: Vec::new(), years: Vec::new(), limits: Vec::new() };
        screen.add(steps, Proof::none(steps), &(0..steps.scars.chances.len()).collect_vec());
        screen
    }

    fn add(&mut self, steps: &Steps, proof: Proof, years: &[usize]) {
        self.limits.truncate(self.years.len());
        for &age in years {
            let [mild, grave] = proof.mild_and_grave(steps, age);
            let risk = (mild >= LEAST_MILD).then(|| grave / (grave + mild));
            self.limits.push((risk.unwrap_or(1.0) * f64::from(1 << 16)).ceil() as i32);
            self.years.push(Year { proof: self.proofs.len(), risk });
        }
        self.limits.resize(self.years.len().next_power_of_two(), 0);
        self.proofs.push(proof);
    }

    pub fn risk(&self, age: usize) -> f64 {
        self.years[age].risk.unwrap_or(1.0)
    }

    /// Those of `rows` that are at risk, in order. `ages` has each row's whole age.
    pub fn at_risk(
        &self,
        (id, attempt): (BlockId, u32),
        ages: &[i32],
        rows: &[usize],
    ) -> Vec<usize> {
        const RISK: Decision = Decision::named("risk to health");
        let rolls: Rolls = id.key(RISK, attempt).rolls();
        let is_at_risk = |&row: &usize| {
            let age = ages[row] as usize;
            i32::from(rolls.tops()[row]) < self.limits[age]
                && unit(rolls.word(row)) < self.risk(age)
        };
        if rows.len() < BLOCK {
            return rows.iter().copied().filter(is_at_risk).collect();
        }
        let mut margins = [0; BLOCK];
        look_up(&self.limits, bytemuck::cast_slice::<i32, u32>(ages), &mut margins);
        update_with(&mut margins, rolls.tops(), |limit: i32, top| limit - i32::from(top));
        let mut found = Vec::new();
        Marks::of(&margins, |margin| margin > 0)
            .for_each(|row| found.extend(Some(row).filter(is_at_risk)));
        found
    }

    pub fn caster<'a>(
        &'a self,
        steps: &'a Steps,
        turn: Turn,
        age: usize,
        is_at_risk: bool,
    ) -> Caster<'a> {
        const DICE: Decision = Decision::named("health dice");
        let Year { proof, risk } = self.years[age];
        let ending = risk.map(|_| if is_at_risk { Danger::Grave } else { Danger::Mild });
        Caster { steps, proof: &self.proofs[proof], age, stream: turn.stream(DICE), ending }
    }
}

impl Caster<'_> {
    pub fn cast(&mut self, dice: &mut Dice) -> Danger {
        let danger = self.cast_freely(dice);
        let Some(ending) = self.ending.take_if(|_| danger != Danger::Shaky) else { return danger };
        if danger != ending && ending == Danger::Grave && self.proof.of_others != Danger::Grave {
            self.cast_with_grave_hit(dice);
        } else if danger != ending {
            while self.cast_freely(dice) != ending {}
        }
        ending
    }

    fn cast_freely(&mut self, dice: &mut Dice) -> Danger {
        self.steps.cast(self.age, &mut self.stream, dice);
        self.proof.danger(self.steps, self.age, dice)
    }

    /// Casts dice on the condition that some grave giver hits, which is too rare to wait for. Each in
    /// turn hits with its chance given that it or a later one does.
    fn cast_with_grave_hit(&mut self, dice: &mut Dice) {
        self.steps.cast(self.age, &mut self.stream, dice);
        let givers = self.steps.chronic.givers.iter().zip(&self.proof.givers);
        let chances = givers.map(|(giver, danger)| match danger {
            Danger::Grave => giver.most_chance[self.age],
            _ => 0.0,
        });
        for (index, chance) in chances.clone().enumerate().filter(|(_, chance)| *chance > 0.0) {
            let later =
                chances.clone().skip(index + 1).fold(0.0, |any, own| any + own * (1.0 - any));
            let unit = &mut dice.givers[index];
            if self.stream.chance(chance / (chance + later * (1.0 - chance))) {
                *unit *= chance;
                return;
            }
            *unit = chance + *unit * (1.0 - chance);
        }
    }
}
