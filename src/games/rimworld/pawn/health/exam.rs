//! One pawn while its health is being rolled.

use super::anatomy::Anatomy;
use super::patient::Patient;
use super::record::{Held, Record, Source};
use super::strain::{State, Strain};
use crate::random::Stream;

/// Death is final: the whole attempt fails.
pub struct Dead;

pub type Survived = Result<(), Dead>;

pub struct Exam<'a> {
    pub anatomy: &'a Anatomy,
    pub patient: &'a Patient<'a>,
    pub record: &'a mut Record,
    pub strain: &'a mut Strain,
    /// False if this roll has been proved not to kill, so that no addition needs the test.
    pub may_die: bool,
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

    pub fn add(&mut self, held: Held) -> Survived {
        self.record.add(&self.anatomy.body, held);
        let body = &self.anatomy.body;
        if self.may_die && self.strain().is_dead(body) { Err(Dead) } else { Ok(()) }
    }

    /// The state that the pawn would be in with one more hediff.
    pub fn state_with(&mut self, held: Held) -> State {
        let before: smallvec::SmallVec<[Held; 8]> = self.record.hediffs.as_slice().into();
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
