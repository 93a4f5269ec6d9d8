//! The hediffs that disable work or give aptitudes, and so change a pawn's other columns.

use itertools::Itertools;

use super::anatomy::Anatomy;
use super::record::Record;
use crate::games::rimworld::pawn::request::PawnRequest;
use crate::games::rimworld::work::Incapable;

pub struct Impairments(Vec<Impairment>);

struct Impairment {
    hediff: usize,
    /// For each of its stages.
    disables: Vec<Incapable>,
    /// Pairs of a skill and a number of levels.
    aptitudes: Vec<(usize, i32)>,
}

impl Impairment {
    fn new(pawn_request: &PawnRequest, anatomy: &Anatomy, hediff: usize) -> Option<Self> {
        let PawnRequest { defs, work, has_anomaly, .. } = *pawn_request;
        let def = &anatomy.hediffs[hediff].def;
        let mut disables =
            def.stages.iter().map(|own| work.disabled_by(own.disabled_work_tags)).collect_vec();
        disables.resize(disables.len().max(1), Incapable::default());
        let aptitudes = (def.aptitudes.iter().filter(|_| has_anomaly))
            .filter_map(|(skill, levels)| Some((defs.skills.get_index_of(skill)?, levels.0)))
            .collect_vec();
        let impairs =
            !aptitudes.is_empty() || disables.iter().any(|own| *own != Incapable::default());
        impairs.then_some(Self { hediff, disables, aptitudes })
    }
}

impl Impairments {
    pub fn among(possible: &[usize], pawn_request: &PawnRequest, anatomy: &Anatomy) -> Self {
        Self(
            possible
                .iter()
                .filter_map(|&own| Impairment::new(pawn_request, anatomy, own))
                .collect(),
        )
    }

    /// Whether hediffs can change a pawn's work or skills, so that all pawns need their rolls.
    pub fn are_any(&self) -> bool {
        !self.0.is_empty()
    }

    fn held<'a>(&'a self, record: &'a Record) -> impl Iterator<Item = (&'a Impairment, usize)> {
        let held = move |own: &'a Impairment| {
            let held = record.hediffs.iter().filter(move |held| held.hediff == Some(own.hediff));
            held.map(move |held| (own, held.stage))
        };
        self.0.iter().flat_map(held)
    }

    pub fn disabled_by(&self, record: &Record) -> Incapable {
        self.held(record).fold(Incapable::default(), |all, (own, stage)| all | own.disables[stage])
    }

    /// Each aptitude that a pawn's hediffs give, after its skill and its row.
    pub fn aptitudes(&self, records: &[Record]) -> Vec<(usize, usize, i32)> {
        let rows = records.iter().enumerate().take_while(|_| self.are_any());
        let of_row = |(row, record)| {
            let own = self.held(record).flat_map(|(own, _)| &own.aptitudes);
            own.map(move |&(skill, levels)| (skill, row, levels))
        };
        rows.flat_map(of_row).collect()
    }
}
