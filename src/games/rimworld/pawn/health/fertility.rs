//! Pregnancy and sterility, which come with Biotech.

use super::anatomy::{Anatomy, Threat};
use super::exam::{Exam, Survived};
use super::record::Source;
use super::rules::HealthRules;
use crate::base::curve::Curve;
use crate::games::rimworld::defs::{Gender, named};
use crate::games::rimworld::pawn::request::PawnRequest;
use crate::random::Stream;

pub struct Fertility {
    rules: HealthRules,
    /// The chance for a woman who is fully fertile.
    pregnancy_chance: f64,
    by_age: Option<Curve>,
    pregnant: Option<usize>,
    sterilized: Option<usize>,
    contraceptives: [Option<usize>; 2],
}

impl Fertility {
    pub fn new(pawn_request: &PawnRequest, anatomy: &Anatomy, allow_pregnant: bool) -> Self {
        let PawnRequest { defs, kind, rules, .. } = *pawn_request;
        let mut parts = defs.stats.get(named::FERTILITY).into_iter().flat_map(|own| &own.parts);
        let may_conceive = allow_pregnant && rules.health.children_allowed;
        Self {
            rules: rules.health.clone(),
            pregnancy_chance: kind.human_pregnancy_chance,
            by_age: parts.find_map(|part| part.female_fertility_age_factor.clone()),
            pregnant: anatomy.find(named::PREGNANT).filter(|_| may_conceive),
            sterilized: anatomy.find(named::STERILIZED),
            contraceptives: named::CONTRACEPTIVES.map(|name| anatomy.find(name)),
        }
    }

    pub fn roll(&self, stream: &mut Stream, exam: &mut Exam) -> Survived {
        let (rules, patient) = (&self.rules, exam.patient);
        let [conceives, is_sterilized, has_contraceptive] = [(); 3].map(|()| stream.unit());
        let is_woman = patient.gender == Gender::Female as usize;
        let by_age = || self.by_age.as_ref().map_or(1.0, |curve| curve.at(patient.exact_age));
        if let Some(pregnant) = self.pregnant
            && is_woman
            && patient.exact_age >= rules.pregnant_from_age
            && conceives < self.pregnancy_chance * patient.genes.fertility * by_age()
        {
            let severity = Some(stream.between(rules.pregnancy_severity));
            return exam.give((Source::Pregnancy, pregnant), None, severity, stream);
        }

        let is_rolled = patient.exact_age >= rules.sterilized_from_age
            && !patient.is_tribal
            && (is_woman || rules.children_allowed);
        let hediff = if is_sterilized < rules.sterilized_chance {
            self.sterilized
        } else {
            let own = self.contraceptives.get(patient.gender).copied().flatten();
            own.filter(|_| has_contraceptive < rules.contraceptive_chance)
        };
        match hediff.filter(|_| is_rolled) {
            Some(hediff) => exam.give((Source::Sterility, hediff), None, None, stream),
            None => Ok(()),
        }
    }

    pub fn threats(&self, anatomy: &Anatomy) -> Vec<Threat> {
        let severities = Some(self.rules.pregnancy_severity);
        let pregnancy = self.pregnant.map(|own| Threat { severities, ..anatomy.threat(own, &[]) });
        let others = self.contraceptives.into_iter().chain([self.sterilized]).flatten();
        others.map(|own| anatomy.threat(own, &[])).chain(pregnancy).collect()
    }
}
