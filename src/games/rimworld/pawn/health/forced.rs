//! What the kind and the scenario give by name: hediffs, and lost parts.

use super::anatomy::{Anatomy, Threat};
use super::exam::{Exam, Survived, any_of};
use super::record::{Held, Source};
use super::strain::State;
use crate::base::bounds::Bounds;
use crate::games::rimworld::defs::Recipients;
use crate::games::rimworld::pawn::request::PawnRequest;
use crate::random::Stream;

#[derive(Default)]
pub struct Forced {
    /// For each entry of `missingParts`, its chance and the parts that it can take.
    pub losses: Vec<(f64, Vec<usize>)>,
    pub of_kind: Vec<Gift>,
    pub open: Vec<Gift>,
    /// Those that a starting pawn only gets as it arrives.
    pub hidden: Vec<Gift>,
}

pub struct Gift {
    pub hediff: usize,
    pub chance: f64,
    severities: [f64; 2],
    /// `None` for a hediff of the body as a whole.
    parts: Option<Vec<usize>>,
}

impl Gift {
    fn new(
        anatomy: &Anatomy,
        name: &str,
        chance: f64,
        severities: Option<[f64; 2]>,
    ) -> Option<Self> {
        let hediff = anatomy.find(name)?;
        let def = &anatomy.hediffs[hediff].def;
        let parts = (def.default_install_part.as_ref())
            .map(|name| anatomy.body.parts_where(|part| part.def_name == *name));
        let severities = severities.unwrap_or([def.initial_severity; 2]);
        Some(Self { hediff, chance, severities, parts })
    }

    /// `None` if the pawn has it already, or has no part for it.
    fn make(
        &self,
        source: Source,
        severity: f64,
        stream: &mut Stream,
        exam: &Exam,
    ) -> Option<Held> {
        let has_room = |part| exam.record.has_natural_parent(&exam.anatomy.body, part);
        let part = match &self.parts {
            Some(parts) => Some(any_of(parts, stream, has_room)?),
            None => None,
        };
        let held = exam.make((source, self.hediff), part, Some(severity), stream);
        (!exam.record.has(self.hediff)).then_some(held)
    }

    fn threat(&self) -> Threat {
        let parts = self.parts.clone().unwrap_or_default();
        Threat { hediff: Some(self.hediff), parts, severities: Some(self.severities) }
    }
}

/// Gives each with its chance.
pub fn give(gifts: &[Gift], source: Source, stream: &mut Stream, exam: &mut Exam) -> Survived {
    for gift in gifts {
        let (is_given, severity) = (stream.chance(gift.chance), stream.between(gift.severities));
        if let Some(held) = gift.make(source, severity, stream, exam).filter(|_| is_given) {
            exam.add(held)?;
        }
    }
    Ok(())
}

impl Forced {
    /// `can_be_lost` are the parts that an old injury could hit.
    pub fn new(pawn_request: &PawnRequest, anatomy: &Anatomy, can_be_lost: &[usize]) -> Self {
        let kind = pawn_request.kind;
        let mut forced = Self::default();
        for lost in &kind.missing_parts {
            let is_meant = |&part: &usize| anatomy.body.parts[part].def_name == lost.body_part;
            forced
                .losses
                .push((lost.chance, can_be_lost.iter().copied().filter(is_meant).collect()));
        }
        for own in kind.starting_hediffs.iter().filter(|_| !pawn_request.is_newborn()) {
            let severities = own.severity.map(|own| [own; 2]);
            forced.of_kind.extend(Gift::new(anatomy, &own.def, own.chance, severities));
        }

        let parts = pawn_request.scenario.iter().flat_map(|(_, own)| &own.scenario.parts);
        for part in parts.filter(|part| part.forces_hediff()) {
            let severities = Some(part.severity_range.drawn_between(Bounds::new(-1e6, 1e6)));
            let gift = Gift::new(anatomy, &part.hediff, part.chance, severities);
            match (part.context, pawn_request.is_starting()) {
                (Recipients::PlayerStarter | Recipients::All, true) if part.hide_off_map => {
                    forced.hidden.extend(gift);
                }
                (Recipients::PlayerStarter, true) | (Recipients::All, _) => {
                    forced.open.extend(gift)
                }
                (Recipients::NonPlayer, _) if !pawn_request.is_players() => {
                    forced.open.extend(gift)
                }
                _ => {}
            }
        }
        forced
    }

    pub fn lose_parts(&self, stream: &mut Stream, exam: &mut Exam) -> Survived {
        for (chance, parts) in &self.losses {
            let is_lost = stream.chance(*chance);
            if let Some(part) =
                any_of(parts, stream, |own| exam.is_natural(own)).filter(|_| is_lost)
            {
                exam.add(Held::loss(part))?;
            }
        }
        Ok(())
    }

    /// The worst state that one of the hidden hediffs would put the pawn in, whatever its chance.
    pub fn state_on_arrival(&self, stream: &mut Stream, exam: &mut Exam) -> State {
        let mut worst = State::Standing;
        for gift in &self.hidden {
            let held = gift.make(Source::Scenario, gift.severities[1], stream, exam);
            worst = held.map_or(worst, |held| worst.min(exam.state_with(held)));
        }
        worst
    }

    pub fn threats_of_kind(&self) -> Vec<Threat> {
        let loss = |(_, parts): &(f64, Vec<usize>)| Threat {
            hediff: None,
            parts: parts.clone(),
            severities: None,
        };
        self.losses.iter().map(loss).chain(self.of_kind.iter().map(Gift::threat)).collect()
    }

    pub fn threats_of_scenario(&self) -> Vec<Threat> {
        self.open.iter().chain(&self.hidden).map(Gift::threat).collect()
    }
}
