//! The steps of one health roll, in the game's order, and the dice that say which have work to do.

use super::addictions::Addictions;
use super::anatomy::{Anatomy, Threat};
use super::chronic::Chronic;
use super::exam::{Exam, Survived};
use super::fertility::Fertility;
use super::forced::{self, Forced};
use super::implants::Implants;
use super::patient::Patients;
use super::record::Source;
use super::scars::Scars;
use crate::random::{BlockId, Decision, Key, Stream};

pub struct Steps {
    pub anatomy: Anatomy,
    pub patients: Patients,
    pub scars: Scars,
    pub chronic: Chronic,
    pub implants: Implants,
    pub addictions: Addictions,
    /// `None` without Biotech.
    pub fertility: Option<Fertility>,
    pub forced: Forced,
}

/// The first draws of a roll. They depend on the whole age, and on nothing else about the pawn.
#[derive(Default)]
pub struct Dice {
    pub injuries: u32,
    /// A uniform number for each giver of a chronic condition.
    pub givers: Vec<f64>,
    pub purchases: u32,
    pub is_tempted: bool,
}

/// Which pawn's rolls these are. Each step has a stream of its own, so that a change to one leaves
/// the others as they were.
#[derive(Clone, Copy)]
pub struct Turn {
    pub(super) key: Key,
    /// A number that no other health roll of this attempt has.
    pub roll: u32,
}

impl Turn {
    /// That of each row's first roll.
    pub fn of_rows((id, attempt): (BlockId, u32)) -> impl Fn(usize) -> Self {
        let key = id.key(const { Decision::named("health") }, attempt);
        move |row| Self { key: key.of_row(row), roll: 0 }
    }

    #[inline(always)]
    pub fn stream(self, decision: Decision) -> Stream {
        self.key.stream_for(decision, self.roll)
    }
}

impl Steps {
    pub fn cast(&self, age: usize, stream: &mut Stream, dice: &mut Dice) {
        dice.givers.resize(self.chronic.givers.len(), 0.0);
        dice.givers.fill_with(|| stream.unit());
        dice.is_tempted = stream.chance(self.addictions.chance);
        dice.injuries = self.scars.count(age, stream);
        dice.purchases = self.implants.count(stream);
    }

    /// The steps that read only the pawn's age and genes.
    pub fn age(&self, turn: Turn, dice: &Dice, exam: &mut Exam) -> Survived {
        const SCARS: Decision = Decision::named("scars");
        if dice.injuries > 0 {
            self.scars.roll(dice.injuries, &mut turn.stream(SCARS), exam)?;
        }
        self.chronic.roll(&dice.givers, turn, exam)
    }

    /// The steps after those.
    pub fn equip(&self, turn: Turn, dice: &Dice, exam: &mut Exam) -> Survived {
        const IMPLANTS: Decision = Decision::named("implants");
        const LOSSES: Decision = Decision::named("missing parts");
        const ADDICTIONS: Decision = Decision::named("addictions");
        const FERTILITY: Decision = Decision::named("fertility");
        const OF_KIND: Decision = Decision::named("starting hediffs");
        if dice.purchases > 0 || self.implants.are_required() {
            self.implants.roll(dice.purchases, &mut turn.stream(IMPLANTS), exam)?;
        }
        if !self.forced.losses.is_empty() {
            self.forced.lose_parts(&mut turn.stream(LOSSES), exam)?;
        }
        if dice.is_tempted || self.addictions.are_forced() {
            self.addictions.roll(dice.is_tempted, &mut turn.stream(ADDICTIONS), exam)?;
        }
        if let Some(fertility) = &self.fertility {
            fertility.roll(&mut turn.stream(FERTILITY), exam)?;
        }
        if !self.forced.of_kind.is_empty() {
            forced::give(&self.forced.of_kind, Source::Kind, &mut turn.stream(OF_KIND), exam)?;
        }
        Ok(())
    }

    /// The givers that these dice let hit some pawn of this age.
    pub fn hits(&self, age: usize, dice: &Dice) -> impl Iterator<Item = usize> {
        let both = self.chronic.givers.iter().zip(&dice.givers).enumerate();
        both.filter(move |(_, (giver, unit))| **unit < giver.most_chance[age])
            .map(|(index, _)| index)
    }

    /// What [`equip`](Self::equip) can give whatever the dice say, and what it can give only if they
    /// bring a purchase or a temptation.
    pub fn threats_of_equipping(&self) -> [Vec<Threat>; 2] {
        let [required, bought] = self.implants.threats(&self.anatomy);
        let [forced, tempting] = self.addictions.threats(&self.anatomy);
        let of_fertility =
            self.fertility.iter().flat_map(|own| own.threats(&self.anatomy)).collect();
        [
            [required, forced, of_fertility, self.forced.threats_of_kind()].concat(),
            [bought, tempting].concat(),
        ]
    }
}
