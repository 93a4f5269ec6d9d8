//! The conditions that birthdays bring.
//!
//! The game rolls for each giver on each birthday. Here a giver's next hit is drawn from its summed
//! hazard, which gives the same birthdays with one draw.

use itertools::Itertools;
use smallvec::SmallVec;

use super::anatomy::{Anatomy, Threat};
use super::exam::{Exam, Survived};
use super::givers::Placer;
use super::patient::Patients;
use super::record::Source;
use super::steps::Turn;
use crate::games::rimworld::DAYS_A_YEAR;
use crate::games::rimworld::defs::{Giver, Hediff, named};
use crate::games::rimworld::pawn::age::Ages;
use crate::games::rimworld::pawn::request::PawnRequest;
use crate::random::{Decision, Stream};

const GIVER: Decision = Decision::named("chronic condition");

/// The hazard of a birthday on which a hit is certain. No draw is as great.
const CERTAIN: f64 = 40.0;

pub struct Chronic {
    pub givers: Vec<Ailment>,
    growth_factor: [f64; 2],
}

pub struct Ailment {
    placer: Placer,
    /// One for each cancer rate among the pawns, or only one if that rate does not count.
    onsets: Vec<Onset>,
    /// For each whole age, the greatest chance of a hit that any pawn has.
    pub most_chance: Vec<f64>,
    first_severity: f64,
    growth_a_year: f64,
    most_severity: f64,
}

/// For each whole age, the sum of the hazards of the birthdays before it.
struct Onset {
    cancer_rate: f64,
    hazard: Vec<f64>,
}

impl Onset {
    fn new(giver: &Giver, lifetime: f64, cancer_rate: f64, ages: &Ages) -> Self {
        let mut sum = 0.0;
        let before = |birthday: usize| {
            let curve = giver.age_fraction_chance_curve.as_ref().filter(|_| birthday > 0);
            let chance = curve.map_or(0.0, |own| own.at(birthday as f64 / lifetime * cancer_rate));
            let earlier = sum;
            sum += (-libm::log1p(-chance.clamp(0.0, 1.0))).min(CERTAIN);
            earlier
        };
        Self { cancer_rate, hazard: ages.years().map(before).collect() }
    }
}

/// The game keeps a condition halfway through the last stage that does not threaten life.
fn most_severity(def: &Hediff) -> f64 {
    match def.stages.iter().position(|stage| stage.life_threatening) {
        None => f64::INFINITY,
        Some(0) => def.initial_severity,
        Some(first) => (def.stages[first - 1].min_severity + def.stages[first].min_severity) / 2.0,
    }
}

impl Chronic {
    pub fn new(
        pawn_request: &PawnRequest,
        anatomy: &Anatomy,
        patients: &Patients,
        ages: &Ages,
    ) -> Self {
        let PawnRequest { defs, race, kind_name, .. } = *pawn_request;
        let rates = patients.constitutions.iter().map(|own| own.cancer_rate);
        let rates = rates.sorted_by(f64::total_cmp).dedup().collect_vec();
        let ailment = |giver: &Giver| {
            let placer = Placer::new(anatomy, giver, kind_name)?;
            let def = &anatomy.hediffs[placer.hediff].def;
            let rates = if giver.hediff == named::CARCINOMA { &rates[..] } else { &[1.0] };
            let onset = |&rate: &f64| Onset::new(giver, race.life_expectancy.max(1e-6), rate, ages);
            let onsets = rates.iter().map(onset).collect_vec();
            let most_hazard =
                |age: usize| onsets.iter().map(|own| own.hazard[age]).fold(0.0, f64::max);
            Some(Ailment {
                most_chance: ages.years().map(|age| -libm::expm1(-most_hazard(age))).collect(),
                first_severity: def.initial_severity,
                growth_a_year: giver.average_severity_per_day_before_generation * DAYS_A_YEAR,
                most_severity: most_severity(def),
                placer,
                onsets,
            })
        };
        let sets = race.hediff_giver_sets.iter().filter_map(|set| defs.giver_sets.get(set));
        let givers = sets.flat_map(|set| &set.hediff_givers).filter(|own| own.is_by_birthday());
        Self {
            givers: givers.filter(|_| pawn_request.shows_age()).filter_map(ailment).collect(),
            growth_factor: pawn_request.rules.health.growth_factor,
        }
    }

    /// `units` has a uniform number for each giver, which hits at all if that is below its chance.
    pub fn roll(&self, units: &[f64], turn: Turn, exam: &mut Exam) -> Survived {
        let patient = exam.patient;
        let mut streams: SmallVec<[(&Ailment, Stream); 4]> = SmallVec::new();
        let mut hits: SmallVec<[(usize, usize); 8]> = SmallVec::new();
        for (index, (ailment, &unit)) in self.givers.iter().zip(units).enumerate() {
            if unit >= ailment.most_chance[patient.age] {
                continue;
            }
            let onset =
                ailment.onsets.iter().find(|own| own.cancer_rate == patient.genes.cancer_rate);
            let hazard = &onset.unwrap_or(&ailment.onsets[0]).hazard[..=patient.age];
            let mut stream = turn.stream(GIVER.nth(index));
            let mut reached = -libm::log1p(-unit);
            while reached < hazard[patient.age] {
                let after = hazard.partition_point(|&sum| sum <= reached);
                hits.push((after - 1, streams.len()));
                reached = hazard[after] + stream.exponential();
            }
            streams.push((ailment, stream));
        }
        hits.sort_unstable();
        for (birthday, index) in hits {
            let (ailment, stream) = &mut streams[index];
            let years = patient.exact_age - birthday as f64;
            let severity = |stream: &mut Stream| {
                Some(ailment.severity(years * stream.between(self.growth_factor)))
            };
            ailment.placer.give(Source::Birthday(birthday), severity, stream, exam)?;
        }
        Ok(())
    }

    /// The part that a giver which hits will take if that is natural, read ahead from its stream. `None`
    /// unless it is certain to hit only once, and only that part.
    pub fn only_target(&self, giver: usize, age: usize, turn: Turn) -> Option<usize> {
        let (ailment, stream) = (&self.givers[giver], &mut turn.stream(GIVER.nth(giver)));
        // The wait for another hit is the logarithm of this number, so a low one outlasts the pawn's years.
        let is_once = stream.unit() < 1.0 - ailment.most_chance[age] - 1e-9;
        is_once.then(|| ailment.placer.aim(stream))?
    }

    /// What a giver can have given within so many years.
    pub fn threat(&self, giver: usize, anatomy: &Anatomy, years: f64) -> Threat {
        let ailment = &self.givers[giver];
        let [new, old] = [0.0, years * self.growth_factor[1]].map(|years| ailment.severity(years));
        Threat { severities: Some([new.min(old), new.max(old)]), ..ailment.placer.threat(anatomy) }
    }
}

impl Ailment {
    fn severity(&self, years: f64) -> f64 {
        let grown = self.first_severity + self.growth_a_year * years;
        if self.growth_a_year == 0.0 { grown } else { grown.min(self.most_severity) }
    }
}
