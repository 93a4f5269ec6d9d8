//! Old injuries: scars, and lost fingers and toes.

use super::anatomy::{Anatomy, Targets};
use super::effect::Effect;
use super::exam::{Exam, Survived, Tests};
use super::record::{Held, Source};
use super::rules::ScarRules;
use super::strain::{State, Strain};
use crate::base::error::{Error, Result};
use crate::games::rimworld::body::Part;
use crate::games::rimworld::defs::named;
use crate::games::rimworld::pawn::age::Ages;
use crate::games::rimworld::pawn::request::PawnRequest;
use crate::random::{Discrete, Stream};

/// That of all the game's types of scar, which stands in for a type that the defs lack.
const USUAL_PAIN: f64 = 0.00625;

/// Three times the game's. With more, nearly every roll downs the pawn, and its rerolls would take hours.
const MOST_CHANCES: u32 = 36;

pub struct Scars {
    rules: ScarRules,
    /// For each whole age, how many chances of an injury a pawn has had.
    pub chances: Vec<u32>,
    pub targets: Targets,
    /// Each of the [`named::SCARS`], with its pain for each point of severity.
    types: [(Option<usize>, f64); 5],
    pain_factors: Discrete<f64>,
    peg_leg: Option<usize>,
}

fn can_scar(part: &Part) -> bool {
    part.def.permanent_injury_chance_factor > 0.0
}

impl Scars {
    pub fn new(pawn_request: &PawnRequest, anatomy: &Anatomy, ages: &Ages) -> Result<Self> {
        let rules = pawn_request.rules.health.scars.clone();
        let lifetime = pawn_request.race.life_expectancy;
        let chances = |age: usize| {
            let end = (age as f64).min(rules.most_lifetimes * lifetime);
            let ended = (end / lifetime * f64::from(rules.chances_in_lifetime) - 1e-9).ceil() - 1.0;
            if pawn_request.shows_age() && lifetime > 0.0 {
                ended.clamp(0.0, 1e3) as u32
            } else {
                0
            }
        };
        let chances: Vec<u32> = ages.years().map(chances).collect();
        if chances.iter().any(|&own| own > MOST_CHANCES) {
            let message =
                format!("a pawn could have more than {MOST_CHANCES} chances of an injury");
            let help = "lower `health.scars.chances_in_lifetime` or `health.scars.most_lifetimes`";
            return Err(Error::new(message).help(help));
        }
        let of_type = |name| {
            let hediff = anatomy.find(name);
            let injury = hediff.and_then(|own| anatomy.hediffs[own].def.injury_props.as_ref());
            (hediff, injury.map_or(USUAL_PAIN, |own| own.average_pain_per_severity_permanent))
        };
        let factors = rules.pain_factors.iter().zip(rules.pain_weights);
        let pain_factors = Discrete::new(factors.map(|(factor, weight)| (factor.0, weight.0)))
            .map_err(|cause| {
                Error::new(format!("cannot use `health.scars.pain_weights`: {cause}"))
            })?;
        let can_be_hit = |part: &Part| {
            part.is_outside && (can_scar(part) || part.def.pawn_generator_can_amputate)
        };
        Ok(Self {
            chances,
            targets: Targets::new(&anatomy.body, anatomy.body.parts_where(can_be_hit)),
            types: named::SCARS.map(of_type),
            pain_factors,
            peg_leg: anatomy.find(named::PEG_LEG),
            rules,
        })
    }

    /// The number of injuries.
    pub fn count(&self, age: usize, stream: &mut Stream) -> u32 {
        (0..self.chances[age]).map(|_| u32::from(stream.chance(self.rules.chance))).sum()
    }

    /// The chance of no injury, and that of exactly one.
    pub fn none_and_one(&self, age: usize) -> [f64; 2] {
        let (chance, times) = (self.rules.chance, f64::from(self.chances[age]));
        let misses = |times: f64| libm::pow(1.0 - chance, times.max(0.0));
        [misses(times), times * chance * misses(times - 1.0)]
    }

    pub fn roll(&self, injuries: u32, stream: &mut Stream, exam: &mut Exam) -> Survived {
        let (rules, anatomy) = (&self.rules, exam.anatomy);
        let may_lose = stream.chance(rules.amputation_by_age.at(exam.patient.exact_age));
        for _ in 0..injuries {
            let words = [stream.word(), stream.word()];
            let Some(part) = self.targets.pick(&anatomy.body, words, |own| exam.is_natural(own))
            else {
                break;
            };
            let own = &anatomy.body.parts[part];
            let is_lost = stream.chance(rules.amputation_chance);
            if is_lost && may_lose && own.def.pawn_generator_can_amputate {
                exam.add(Held::loss(part))?;
                let peg_leg = self.peg_leg.filter(|_| own.def_name == "Leg");
                if let Some(peg_leg) = peg_leg.filter(|_| stream.chance(rules.peg_leg_chance)) {
                    exam.give((Source::Implant, peg_leg), Some(part), None, stream)?;
                }
            } else if can_scar(own) {
                self.scar(part, stream, exam);
            }
        }
        Ok(())
    }

    fn scar(&self, part: usize, stream: &mut Stream, exam: &mut Exam) {
        let (anatomy, scale) = (exam.anatomy, exam.patient.stage.health_scale);
        let can_freeze = anatomy.body.parts[part].def.frostbite_vulnerability > 0.0;
        let (hediff, pain) = self.types[stream.below(self.types.len() - usize::from(!can_freeze))];
        let (least, most) = (self.rules.least_severity, self.rules.most_severity);
        let severity =
            f64::from(least + stream.below(most.saturating_sub(least) as usize + 1) as u32);
        let pain = severity * pain * self.pain_factors.pick(stream.word()) / scale;
        let damage = exam.record.damage(part) + severity;
        let held = match part > 0 && damage >= anatomy.full_health(part, scale) {
            true => Held::loss(part),
            false => Held::scar(hediff, part, severity, pain),
        };
        // A scar that would kill is skipped.
        let is_tested = match exam.tests {
            Tests::All => true,
            Tests::AllButFirstScars => damage > severity || held.replaces_part,
            Tests::None => false,
        };
        if !is_tested || exam.state_with(held) != State::Dead {
            exam.record.add(&anatomy.body, held);
        }
    }

    /// The fewest injuries that could leave a part missing.
    pub fn fewest_to_lose(&self, anatomy: &Anatomy, part: usize, scale: f64) -> u32 {
        let parts = &anatomy.body.parts;
        let holders = self.targets.parts.iter().filter(|&&own| parts[own].reach.contains(&part));
        let injuries = |&own: &usize| match own {
            _ if self.can_lose(&parts[own]) => 1,
            0 => u32::MAX,
            _ => (anatomy.full_health(own, scale) / self.most_severity()).ceil() as u32,
        };
        holders.map(injuries).min().unwrap_or(u32::MAX)
    }

    /// Whether one injury could take a part away.
    fn can_lose(&self, part: &Part) -> bool {
        part.def.pawn_generator_can_amputate && self.rules.amputation_chance > 0.0
    }

    fn most_severity(&self) -> f64 {
        self.rules.most_severity.max(self.rules.least_severity).into()
    }

    /// A strain with the worst that so many injuries could do, to every part at once.
    pub fn at_worst(
        &self,
        anatomy: &Anatomy,
        strain: &Strain,
        injuries: u32,
        scale: f64,
    ) -> Strain {
        let mut strain = strain.clone();
        self.add_worst_pain(injuries, scale, &mut strain);
        for &part in &self.targets.parts {
            self.add_worst_damage(anatomy, (part, injuries, scale), &mut strain);
        }
        strain
    }

    /// Adds the most pain that so many scars can bring.
    pub fn add_worst_pain(&self, scars: u32, scale: f64, strain: &mut Strain) {
        let pain = self.types.iter().map(|(_, pain)| *pain).fold(0.0, f64::max);
        let each = self.most_severity() * pain * self.pain_factors.bounds().high / scale;
        strain.add_pain(f64::from(scars) * each);
    }

    /// Adds the most damage that so many injuries can do to one part, where none that would kill is given.
    pub fn add_worst_damage(
        &self,
        anatomy: &Anatomy,
        (part, injuries, scale): (usize, u32, f64),
        strain: &mut Strain,
    ) {
        let body = &anatomy.body;
        let full = anatomy.full_health(part, scale);
        let hurt = |damage: f64, strain: &mut Strain| match damage >= full {
            true => strain.lose(body, part),
            false => strain.wear(body, part, 1.0 - damage / full),
        };
        let is_survived = |&damage: &f64| {
            let mut alone = Strain::default();
            alone.reset(body, &Effect::NONE);
            hurt(damage, &mut alone);
            !alone.is_dead(body)
        };
        // The first scar on a part is given with no test, so it counts whether or not it kills.
        let most = (f64::from(injuries) * self.most_severity()).min(full);
        let first = self.most_severity().min(most);
        let piled = (first as u32..=most as u32).rev().map(f64::from).find(is_survived);
        hurt(if self.can_lose(&body.parts[part]) { full } else { piled.unwrap_or(first) }, strain);
    }
}
