//! Health: the loop that rolls a pawn's hediffs until it stands, and the attempts that it fails.

mod addictions;
mod anatomy;
mod chronic;
mod columns;
mod effect;
mod exam;
mod fertility;
mod forced;
mod givers;
mod impairments;
mod implants;
mod leeway;
mod patient;
mod proof;
mod record;
pub mod rules;
mod scars;
mod screen;
mod steps;
mod story;
mod strain;

use itertools::Itertools;

pub use columns::{HealthColumns, NAMES};
pub use record::Record;
pub use steps::Turn;

use super::age::Ages;
use super::genes::Genomes;
use super::obstacles::Obstacle;
use super::person::Person;
use super::request::PawnRequest;
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::games::rimworld::body::Body;
use crate::games::rimworld::defs::{Stage, named};
use crate::games::rimworld::prices::Prices;
use crate::model::request::Request;
use crate::random::Decision;
use addictions::Addictions;
use anatomy::Anatomy;
use chronic::Chronic;
use exam::{Exam, Lost, Tests};
use fertility::Fertility;
use forced::Forced;
use impairments::Impairments;
use implants::Implants;
use leeway::Leeway;
use patient::{Constitution, Patients};
use proof::Danger;
use record::Source;
use scars::Scars;
use screen::{Caster, Screen};
use steps::{Dice, Steps};
use strain::{State, Strain};

pub struct Health {
    steps: Steps,
    pub screen: Screen,
    most_rolls: u32,
    allows_downed: bool,
    replicating: Option<usize>,
    /// A constitution that blocks no condition, for each cancer rate.
    unprotected: Vec<Constitution>,
    /// The hediffs that a pawn of the request can get.
    possible: Vec<usize>,
    pub impairments: Impairments,
}

/// How an attempt comes out of its health.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Passes,
    /// A hediff that the scenario hides until arrival would down or kill it.
    Refused,
    /// It is dead, or downed for good.
    Fails,
}

/// Working memory for one thread.
#[derive(Default)]
pub struct HealthScratch {
    dice: Dice,
    strain: Strain,
    record: Record,
}

impl Health {
    pub fn new<'a>(
        pawn_request: &PawnRequest<'a>,
        (body, ages, genomes): (Body, &Ages, &Genomes),
        request: &mut Request,
        prices: &mut Prices<'a>,
    ) -> Result<Self> {
        let mut allows =
            |key, usual| Ok::<_, Error>(request.optional(key, |own| own.flag())?.unwrap_or(usual));
        let anatomy = Anatomy::new(pawn_request.defs, body);
        let patients = Patients::new(pawn_request, &anatomy, genomes);
        let scars = Scars::new(pawn_request, &anatomy, ages)?;
        let allows_pregnant = allows("allow_pregnant", pawn_request.is_starting())?;
        let steps = Steps {
            chronic: Chronic::new(pawn_request, &anatomy, &patients, ages),
            implants: Implants::new(pawn_request, &anatomy, prices),
            addictions: match allows("allow_addictions", true)? {
                true => Addictions::new(pawn_request, &anatomy),
                false => Addictions::default(),
            },
            fertility: (pawn_request.has_biotech)
                .then(|| Fertility::new(pawn_request, &anatomy, allows_pregnant)),
            forced: Forced::new(pawn_request, &anatomy, &scars.targets.parts),
            scars,
            patients,
            anatomy,
        };

        let chronic = (0..steps.chronic.givers.len())
            .map(|own| steps.chronic.threat(own, &steps.anatomy, 0.0));
        let threats = (steps.threats_of_equipping().into_iter().flatten())
            .chain(steps.forced.threats_of_scenario())
            .chain(chronic);
        let possible = threats.filter_map(|threat| threat.hediff).unique().collect_vec();
        Ok(Self {
            screen: Screen::new(&steps),
            most_rolls: pawn_request.rules.health.rolls,
            allows_downed: allows("allow_downed", false)?,
            replicating: steps.anatomy.find(named::REPLICATING),
            unprotected: steps.patients.by_cancer_rate(),
            impairments: Impairments::among(&possible, pawn_request, &steps.anatomy),
            possible,
            steps,
        })
    }

    /// Rolls the health of a pawn that has its genes and traits.
    pub fn roll(
        &self,
        (turn, is_at_risk): (Turn, bool),
        person: &Person,
        record: &mut Record,
        HealthScratch { dice, strain, .. }: &mut HealthScratch,
    ) -> Outcome {
        let patient = &self.steps.patients.of(person);
        let caster = &mut self.screen.caster(&self.steps, turn, patient.age, is_at_risk);
        let (anatomy, tests) = (&self.steps.anatomy, caster.proof.tests);
        let exam = &mut Exam { anatomy, patient, record, strain, tests };
        let is_baby = matches!(patient.stage.development, Stage::Newborn | Stage::Baby);
        let least = if self.allows_downed || is_baby { State::Downed } else { State::Standing };
        let outcome = self.roll_until(least, caster, dice, exam).and_then(|danger| {
            self.add_xenogerm(turn, exam);
            self.meet_scenario((turn, danger), least, exam)
        });
        debug_assert!(is_at_risk || matches!(outcome, Ok(Outcome::Passes)));
        exam.record.pain = exam.strain().pain();
        outcome.unwrap_or(Outcome::Fails)
    }

    /// Rolls and wipes until the pawn is in the `least` state or a better one. It gives the last roll's
    /// danger.
    fn roll_until(
        &self,
        least: State,
        caster: &mut Caster,
        dice: &mut Dice,
        exam: &mut Exam,
    ) -> Result<Danger, Lost> {
        exam.record.hediffs.clear();
        exam.record.wipes = 0;
        while exam.record.wipes < self.most_rolls {
            let (danger, turn) = caster.cast(dice);
            self.steps.age(turn, dice, exam)?;
            self.steps.equip(turn, dice, exam)?;
            debug_assert!(danger != Danger::Mild || exam.state() == State::Standing);
            match if danger == Danger::Mild { State::Standing } else { exam.state() } {
                State::Dead => return Err(Lost),
                state if state >= least => return Ok(danger),
                _ => exam.record.hediffs.clear(),
            }
            exam.record.wipes += 1;
            // A pawn whose genes alone down it would only use up its rolls.
            if exam.state() < least {
                return Err(Lost);
            }
        }
        Ok(Danger::Grave)
    }

    /// The xenogerm came before the rolls, so a wipe has taken it away.
    fn add_xenogerm(&self, turn: Turn, exam: &mut Exam) {
        const REPLICATING: Decision = Decision::named("replicating xenogerm");
        let chance = exam.patient.genes.replicating_chance;
        if let Some(hediff) = self.replicating.filter(|_| chance > 0.0 && exam.record.wipes == 0) {
            let stream = &mut turn.stream(REPLICATING);
            if stream.chance(chance) {
                let held = exam.make((Source::Xenotype, hediff), None, None, stream);
                exam.record.hediffs.push(held);
            }
        }
    }

    fn meet_scenario(
        &self,
        (turn, danger): (Turn, Danger),
        least: State,
        exam: &mut Exam,
    ) -> Result<Outcome, Lost> {
        const SCENARIO: Decision = Decision::named("scenario hediffs");
        let forced = &self.steps.forced;
        if forced.open.is_empty() && forced.hidden.is_empty() {
            return Ok(Outcome::Passes);
        }
        let stream = &mut turn.stream(SCENARIO);
        forced::give(&forced.open, Source::Scenario, stream, exam)?;
        Ok(match danger {
            Danger::Mild => Outcome::Passes,
            _ if exam.record.has_from(Source::Scenario) && exam.state() < least => Outcome::Fails,
            _ if forced.state_on_arrival(stream, exam) < least => Outcome::Refused,
            _ => Outcome::Passes,
        })
    }

    /// False if a pawn that is at risk passes whatever its gender, genes, backstories and traits, which then
    /// need no roll. That is so if it outlives the worst of the later steps on each of its grave rolls.
    pub fn may_fail(&self, turn: Turn, exact_age: f64, scratch: &mut HealthScratch) -> bool {
        let steps @ Steps { anatomy, patients, .. } = &self.steps;
        let (HealthScratch { dice, strain, record }, age) = (scratch, exact_age as usize);
        let caster = &mut self.screen.caster(steps, turn, age, true);
        if !caster.fails_only_by_givers() {
            return true;
        }
        while let Some(turn) = caster.cast_grave(dice) {
            let may_kill = |genes| {
                let patient = &patients.unknown(exact_age, genes);
                record.hediffs.clear();
                let exam = &mut Exam { anatomy, patient, record, strain, tests: Tests::None };
                steps.age(turn, dice, exam).ok();
                strain.copy_from(&caster.proof.later);
                anatomy.load(record, patient.stage.health_scale, true, strain);
                strain.is_dead(&anatomy.body)
            };
            if !Leeway::spares(&caster.proof.grave_givers, steps, (age, turn), dice)
                && self.unprotected.iter().any(may_kill)
            {
                return true;
            }
        }
        false
    }

    /// Health as a cause of failed attempts, if it cannot be shown that most pawns of some age pass.
    pub fn obstacle(&self, pawn_request: &PawnRequest, ages: &Ages) -> Option<Obstacle> {
        let usual = ages.usual.low as usize..=ages.usual.high as usize;
        let share = |age: usize| ages.share_within(Bounds::exactly(age as f64));
        let at_risk: f64 = usual.map(|age| share(age) * self.screen.risk(age)).sum();
        (at_risk > 0.9).then(|| Obstacle {
            def: pawn_request.kind_name.to_owned(),
            clause: "its hediffs or genes may leave it dead or downed".to_owned(),
        })
    }

    /// The table and name of each def that it reads, but for those that prices come from.
    pub fn sources(&self, pawn_request: &PawnRequest) -> Vec<(&'static str, String)> {
        let PawnRequest { defs, race, .. } = *pawn_request;
        let Anatomy { body, hediffs } = &self.steps.anatomy;
        let possible = self.possible.iter().filter_map(|&own| hediffs.get_index(own));
        let hediffs = possible.map(|(name, _)| name.as_str()).chain(named::hediffs());
        let drugs = defs.things.iter().filter(|(_, thing)| thing.chemical().is_some());
        let all = (hediffs.map(|name| ("HediffDef", name)))
            .chain([("BodyDef", race.body.as_str())])
            .chain(body.parts.iter().map(|part| ("BodyPartDef", part.def_name.as_str())))
            .chain(race.hediff_giver_sets.iter().map(|set| ("HediffGiverSetDef", set.as_str())))
            .chain(defs.chemicals.keys().map(|name| ("ChemicalDef", name.as_str())))
            .chain(drugs.map(|(name, _)| ("ThingDef", name.as_str())))
            .chain(named::STATS.map(|name| ("StatDef", name)));
        all.unique().map(|(table, name)| (table, name.to_owned())).collect()
    }
}

#[cfg(test)]
mod tests;
