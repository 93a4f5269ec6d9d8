//! How a giver places its hediff, be that on a birthday or with an addiction.

use super::anatomy::{Anatomy, Targets, Threat};
use super::exam::{Exam, Survived};
use super::record::Source;
use crate::games::rimworld::defs::Giver;
use crate::random::Stream;

pub struct Placer {
    pub hediff: usize,
    /// `None` for a hediff of the body as a whole.
    targets: Option<Targets>,
    count: i32,
}

impl Placer {
    /// `None` if its hediff is not among the defs, or pawns of this kind never get it.
    pub fn new(anatomy: &Anatomy, giver: &Giver, kind: &str) -> Option<Self> {
        let is_on_parts = giver.can_affect_any_live_part || !giver.parts_to_affect.is_empty();
        let parts = anatomy.body.parts_where(|part| {
            (giver.parts_to_affect.is_empty() || giver.parts_to_affect.contains(&part.def_name))
                && (part.def.alive || !giver.can_affect_any_live_part)
        });
        let is_barred =
            (kind == "Beggar" && !giver.allow_on_beggars) || (is_on_parts && parts.is_empty());
        Some(Self {
            hediff: anatomy.find(&giver.hediff).filter(|_| !is_barred)?,
            targets: is_on_parts.then(|| Targets::new(&anatomy.body, parts)),
            count: giver.count_to_affect,
        })
    }

    /// `severity` rolls that of each hediff that is given, unless it keeps its first.
    pub fn give(
        &self,
        source: Source,
        severity: impl Fn(&mut Stream) -> Option<f64>,
        stream: &mut Stream,
        exam: &mut Exam,
    ) -> Survived {
        let hediff = self.hediff;
        if exam.patient.genes.immunities.contains(&hediff) {
            return Ok(());
        }
        let Some(targets) = &self.targets else {
            let is_held = exam.record.has(hediff);
            return if is_held {
                Ok(())
            } else {
                exam.give((source, hediff), None, severity(stream), stream)
            };
        };
        for _ in 0..self.count {
            let is_free = |part| {
                exam.is_natural(part) && exam.record.on(part).all(|own| own.hediff != Some(hediff))
            };
            let words = [stream.word(), stream.word()];
            let Some(part) = targets.pick(&exam.anatomy.body, words, is_free) else { break };
            exam.give((source, hediff), Some(part), severity(stream), stream)?;
        }
        Ok(())
    }

    /// The one part that [`give`](Self::give) would take from this stream, if that part is free. `None` if
    /// it takes several or none.
    pub fn aim(&self, stream: &mut Stream) -> Option<usize> {
        self.targets.as_ref().filter(|_| self.count == 1)?.first_pick(stream.word())
    }

    pub fn threat(&self, anatomy: &Anatomy) -> Threat {
        anatomy.threat(self.hediff, self.targets.as_ref().map_or(&[], |own| &own.parts))
    }
}
