//! Finding the few attempts that health could fail, without rolling the health of the others.
//!
//! A pawn's rolls are independent, and it can only fail if a grave one comes before the first that is
//! mild. Whether the next roll that is not shaky is grave has a known chance, whatever shaky ones come before
//! it. So that is drawn first, and its dice are then cast to agree. No chance changes, and a pawn that is
//! not at risk needs no roll unless its health is read.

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
    turn: Turn,
    risk: Option<f64>,
    /// Whether the next roll that is not shaky is grave.
    is_at_risk: bool,
    /// The grave rolls so far, and the others. Each sort has streams of its own, so that the grave ones can
    /// be looked at without casting the others.
    rolls: [u32; 2],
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
        rolls: &mut Rolls,
    ) -> Vec<usize> {
        const RISK: Decision = Decision::named("risk to health");
        let rolls = &*rolls.redraw(id.key(RISK, attempt));
        let is_at_risk = |&row: &usize| {
            let age = ages[row] as usize;
            match self.limits[age] - i32::from(rolls.tops()[row]) {
                1 => unit(rolls.word(row)) < self.risk(age),
                margin => margin > 1,
            }
        };
        if rows.len() < BLOCK {
            return rows.iter().copied().filter(is_at_risk).collect();
        }
        let mut margins = [0; BLOCK];
        look_up(&self.limits, bytemuck::cast_slice::<i32, u32>(ages), &mut margins);
        update_with(&mut margins, rolls.tops(), |limit: i32, top| limit - i32::from(top));
        let mut found = Vec::with_capacity(32);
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
        let Year { proof, risk } = self.years[age];
        Caster { steps, proof: &self.proofs[proof], age, turn, risk, is_at_risk, rolls: [0; 2] }
    }
}

impl Caster<'_> {
    /// Casts the next roll's dice, and gives the turn from which the rest of it is drawn.
    pub fn cast(&mut self, dice: &mut Dice) -> (Danger, Turn) {
        let (turn, stream) = &mut self.next_turn(false);
        let mut danger = self.cast_freely(stream, dice);
        if danger == Danger::Shaky || self.risk.is_none() {
            return (danger, *turn);
        } else if let Some(turn) = self.cast_grave(dice) {
            return (Danger::Grave, turn);
        }
        while danger != Danger::Mild {
            danger = self.cast_freely(stream, dice);
        }
        (danger, *turn)
    }

    /// Whether all that can fail an attempt is a grave roll that kills, and those can be cast by themselves.
    pub fn fails_only_by_givers(&self) -> bool {
        self.risk.is_some() && self.proof.of_others != Danger::Grave
    }

    /// Casts the dice of the next grave roll, unless a mild one comes before it.
    pub fn cast_grave(&mut self, dice: &mut Dice) -> Option<Turn> {
        let risk = self.risk.filter(|_| self.is_at_risk)?;
        let (turn, stream) = &mut self.next_turn(true);
        self.is_at_risk = stream.chance(risk);
        if self.fails_only_by_givers() {
            self.cast_with_grave_hit(stream, dice);
        } else {
            while self.cast_freely(stream, dice) != Danger::Grave {}
        }
        Some(*turn)
    }

    fn next_turn(&mut self, is_grave: bool) -> (Turn, Stream) {
        const DICE: Decision = Decision::named("health dice");
        let earlier = &mut self.rolls[usize::from(is_grave)];
        let turn = Turn { roll: 2 * *earlier + u32::from(is_grave), ..self.turn };
        *earlier += 1;
        (turn, turn.stream(DICE))
    }

    fn cast_freely(&self, stream: &mut Stream, dice: &mut Dice) -> Danger {
        self.steps.cast(self.age, stream, dice);
        self.proof.danger(self.steps, self.age, dice)
    }

    /// Casts dice on the condition that some grave giver hits, which is too rare to wait for. Each in
    /// turn hits with its chance given that it or a later one does.
    fn cast_with_grave_hit(&self, stream: &mut Stream, dice: &mut Dice) {
        self.steps.cast(self.age, stream, dice);
        let chance_of = |giver: usize| self.steps.chronic.givers[giver].most_chance[self.age];
        let mut grave = self.proof.grave_givers.iter().map(|own| own.giver);
        while let Some(giver) = grave.next() {
            let later = grave.clone().fold(0.0, |any, own| any + chance_of(own) * (1.0 - any));
            let (chance, unit) = (chance_of(giver), &mut dice.givers[giver]);
            if later == 0.0 || stream.chance(chance / (chance + later * (1.0 - chance))) {
                *unit *= chance;
                return;
            }
            *unit = chance + *unit * (1.0 - chance);
        }
    }
}
