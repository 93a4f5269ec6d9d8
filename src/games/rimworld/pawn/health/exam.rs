//! One pawn while its health is being rolled.

use smallvec::SmallVec;

use super::anatomy::Anatomy;
use super::patient::Patient;
use super::record::{Held, Record, Source};
use super::strain::{State, Strain};
use crate::random::Stream;

/// The pawn is dead, or downed for good, and the whole attempt fails.
pub struct Lost;

pub type Survived = Result<(), Lost>;

pub struct Exam<'a> {
    pub anatomy: &'a Anatomy,
    pub patient: &'a Patient<'a>,
    pub record: &'a mut Record,
    pub strain: &'a mut Strain,
    pub tests: Tests,
}

/// Which tests for death are made as hediffs are added.
#[derive(Clone, Copy, PartialEq)]
pub enum Tests {
    All,
    /// All but that of a part's first scar, which has been proved not to kill.
    AllButFirstScars,
    /// Even a scar that kills is added, for a look at the worst that could come.
    None,
}

impl Exam<'_> {
    pub fn is_natural(&self, part: usize) -> bool {
        self.record.is_natural(&self.anatomy.body, part)
    }

    /// A hediff at a severity, or else at its first. Whether it hurts is rolled here.
    pub fn make(
        &self,
        (source, hediff): (Source, usize),
        part: Option<usize>,
        severity: Option<f64>,
        stream: &mut Stream,
    ) -> Held {
        let staged = &self.anatomy.hediffs[hediff];
        let severity = staged.clamp(severity.unwrap_or(staged.def.initial_severity));
        // An addiction's later stage is withdrawal, which goes by the need and not by the severity.
        let stage = if matches!(source, Source::Addiction(_)) { 0 } else { staged.stage(severity) };
        let is_painless = stream.chance(staged.def.chance_to_cause_no_pain);
        let pain = if is_painless { 0.0 } else { staged.effect(stage).pain.offset };
        let replaces_part = staged.is_artificial;
        Held { source, hediff: Some(hediff), part, replaces_part, severity, stage, pain }
    }

    /// Makes a hediff and adds it.
    pub fn give(
        &mut self,
        what: (Source, usize),
        part: Option<usize>,
        severity: Option<f64>,
        stream: &mut Stream,
    ) -> Survived {
        self.add(self.make(what, part, severity, stream))
    }

    /// The game tests for death after each addition. More harm cannot undo a death, so it is enough to test
    /// before anything that could, and at the end of the roll.
    pub fn add(&mut self, held: Held) -> Survived {
        let anatomy = self.anatomy;
        let helps =
            held.replaces_part || held.hediff.is_some_and(|own| anatomy.hediffs[own].can_help);
        if helps && self.tests != Tests::None && self.strain().is_dead(&anatomy.body) {
            return Err(Lost);
        }
        self.record.add(&anatomy.body, held);
        Ok(())
    }

    /// The state that the pawn would be in with one more hediff.
    pub fn state_with(&mut self, held: Held) -> State {
        let before: SmallVec<[Held; 8]> = self.record.hediffs.as_slice().into();
        self.record.add(&self.anatomy.body, held);
        let state = self.state();
        self.record.hediffs.clear();
        self.record.hediffs.extend(before);
        state
    }

    pub fn state(&mut self) -> State {
        let (body, threshold) = (&self.anatomy.body, self.patient.threshold);
        self.strain().state(body, threshold)
    }

    pub fn strain(&mut self) -> &Strain {
        self.strain.reset(&self.anatomy.body, &self.patient.genes.effect);
        self.anatomy.load(self.record, self.patient.stage.health_scale, false, self.strain);
        self.strain
    }
}

/// An even pick among the items that pass a test.
pub fn any_of<T: Copy>(items: &[T], stream: &mut Stream, test: impl Fn(T) -> bool) -> Option<T> {
    let passing = || items.iter().copied().filter(|&item| test(item));
    passing().nth(stream.below(passing().count()))
}
