//! Addictions, with the tolerance and the damage that come with them.

use smallvec::SmallVec;

use super::anatomy::{Anatomy, Threat};
use super::exam::{Exam, Survived};
use super::givers::Placer;
use super::record::Source;
use crate::games::rimworld::defs::{Chemical, Stage};
use crate::games::rimworld::pawn::request::PawnRequest;
use crate::random::Stream;

#[derive(Default)]
pub struct Addictions {
    forced: Vec<Habit>,
    /// Those for which the faction can have a drug.
    open: Vec<Habit>,
    pub chance: f64,
    most: usize,
    tolerance_severity: [f64; 2],
}

struct Habit {
    chemical: usize,
    addiction: usize,
    /// With its chance.
    tolerance: Option<(usize, f64)>,
    damage: Vec<(Placer, f64)>,
    /// What its drugs do to an addict at once, each with any severity of its own.
    effects: Vec<(usize, Option<f64>)>,
}

impl Addictions {
    pub fn new(pawn_request: &PawnRequest, anatomy: &Anatomy) -> Self {
        let PawnRequest { defs, kind, kind_name, faction, rules, .. } = *pawn_request;
        let drugs = |name: &str| -> Vec<_> {
            defs.things.values().filter(|thing| thing.chemical() == Some(name)).collect()
        };
        let habit = |(chemical, name, def): (usize, &String, &Chemical)| {
            let outcomes = drugs(name).into_iter().flat_map(|drug| &drug.ingestible);
            let effects = (outcomes.flat_map(|own| &own.outcome_doers))
                .filter(|own| own.do_to_generated_pawn_if_addicted)
                .filter_map(|own| {
                    Some((
                        anatomy.find(&own.hediff_def)?,
                        Some(own.severity).filter(|own| *own > 0.0),
                    ))
                });
            let events = def.on_generated_addicted_events.iter();
            Some(Habit {
                chemical,
                addiction: anatomy.find(&def.addiction_hediff)?,
                tolerance: (anatomy.find(&def.tolerance_hediff))
                    .map(|own| (own, def.on_generated_addicted_tolerance_chance)),
                damage: events
                    .filter_map(|own| Some((Placer::new(anatomy, own, kind_name)?, own.chance)))
                    .collect(),
                effects: effects.collect(),
            })
        };
        let is_open = |(_, name, def): &(usize, &String, &Chemical)| {
            let mut levels = drugs(name).into_iter().map(|drug| drug.tech_level);
            def.can_be_addicted
                && kind.chemical_addiction_chance > 0.0
                && levels.any(|level| faction.is_none_or(|(_, own)| level <= own.tech_level))
        };
        let all = defs.chemicals.iter().enumerate().map(|(index, (name, def))| (index, name, def));
        let forced = kind.forced_addictions.iter().filter_map(|name| defs.chemicals.get_full(name));
        Self {
            forced: forced.filter_map(habit).collect(),
            open: all.filter(is_open).filter_map(habit).collect(),
            chance: kind.chemical_addiction_chance.min(1.0),
            most: rules.health.most_addictions as usize,
            tolerance_severity: rules.health.tolerance_severity,
        }
    }

    pub fn are_forced(&self) -> bool {
        !self.forced.is_empty()
    }

    /// `is_tempted` is the first roll at the kind's chance.
    pub fn roll(&self, mut is_tempted: bool, stream: &mut Stream, exam: &mut Exam) -> Survived {
        let patient = exam.patient;
        if patient.is_teetotaler || patient.stage.development != Stage::Adult {
            return Ok(());
        }
        let is_new = |habit: &Habit, exam: &Exam| !exam.record.has(habit.addiction);
        let mut count = 0;
        for habit in &self.forced {
            if is_new(habit, exam) {
                self.take_up(habit, stream, exam)?;
                count += 1;
            }
        }
        while is_tempted && count < self.most {
            let is_kept =
                |habit: &&Habit| stream.chance(patient.genes.addiction_factors[habit.chemical]);
            let kept: SmallVec<[&Habit; 8]> =
                self.open.iter().filter(|habit| is_new(habit, exam)).filter(is_kept).collect();
            let Some(habit) = kept.get(stream.below(kept.len())) else { break };
            self.take_up(habit, stream, exam)?;
            count += 1;
            is_tempted = stream.chance(self.chance);
        }
        Ok(())
    }

    fn take_up(&self, habit: &Habit, stream: &mut Stream, exam: &mut Exam) -> Survived {
        exam.give((Source::Addiction(habit.chemical), habit.addiction), None, None, stream)?;
        if let Some((tolerance, _)) = habit.tolerance.filter(|(_, chance)| stream.chance(*chance)) {
            let severity = Some(stream.between(self.tolerance_severity));
            exam.give((Source::Tolerance(habit.chemical), tolerance), None, severity, stream)?;
        }
        for (placer, chance) in &habit.damage {
            if stream.chance(*chance) {
                placer.give(Source::DrugDamage, |_| None, stream, exam)?;
            }
        }
        for &(hediff, severity) in &habit.effects {
            if !exam.record.has(hediff) {
                exam.give((Source::DrugEffect, hediff), None, severity, stream)?;
            }
        }
        Ok(())
    }

    /// Those that every pawn may get, and those that take a roll at the kind's chance.
    pub fn threats(&self, anatomy: &Anatomy) -> [Vec<Threat>; 2] {
        let at = |hediff, severities| Threat {
            severities: Some(severities),
            ..anatomy.threat(hediff, &[])
        };
        let of_habit = |habit: &Habit| {
            let mut all = vec![Threat { severities: None, ..anatomy.threat(habit.addiction, &[]) }];
            all.extend(habit.tolerance.map(|(own, _)| at(own, self.tolerance_severity)));
            all.extend(habit.damage.iter().map(|(placer, _)| placer.threat(anatomy)));
            all.extend(habit.effects.iter().map(|&(hediff, severity)| {
                severity.map_or_else(|| anatomy.threat(hediff, &[]), |own| at(hediff, [own; 2]))
            }));
            all
        };
        [&self.forced, &self.open].map(|habits| habits.iter().flat_map(of_habit).collect())
    }
}
