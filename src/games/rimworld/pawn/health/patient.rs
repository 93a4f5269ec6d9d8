//! All that health reads of a pawn: its age and gender, and what its genes and traits do.

use itertools::Itertools;

use super::anatomy::Anatomy;
use super::effect::{Effect, Modifier};
use crate::games::rimworld::defs::{Defs, Gene, Stage, Stat, Stats, named};
use crate::games::rimworld::forms::WorkTags;
use crate::games::rimworld::pawn::genes::{Genome, Genomes};
use crate::games::rimworld::pawn::person::Person;
use crate::games::rimworld::pawn::request::PawnRequest;

#[derive(Clone, Copy)]
pub struct Patient<'a> {
    pub exact_age: f64,
    pub age: usize,
    /// A `Gender`, as a number.
    pub gender: usize,
    pub stage: LifeStage,
    pub genes: &'a Constitution,
    /// The pain at which it falls.
    pub threshold: f64,
    pub is_teetotaler: bool,
    pub is_peaceful: bool,
    pub is_tribal: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct LifeStage {
    pub from_age: f64,
    pub development: Stage,
    /// What hit points are multiplied by, and a scar's pain divided by.
    pub health_scale: f64,
}

/// What the active genes of one genome do.
#[derive(Clone, PartialEq)]
pub struct Constitution {
    pub effect: Effect,
    threshold: Modifier,
    pub fertility: f64,
    pub cancer_rate: f64,
    /// The hediffs that no giver can give.
    pub immunities: Vec<usize>,
    /// For each chemical, the chance that it stays among those which the pawn may be addicted to.
    pub addiction_factors: Vec<f64>,
    pub replicating_chance: f64,
}

/// The tables by which a pawn becomes a [`Patient`].
pub struct Patients {
    pub stages: Vec<LifeStage>,
    /// One for each genome.
    pub constitutions: Vec<Constitution>,
    /// For each degree of each trait: what it does to the threshold, and whether it refuses drugs.
    traits: Vec<(Modifier, bool)>,
    /// For each backstory, numbered as in [`Person::stories`].
    is_tribal: Vec<bool>,
    /// `None` if the kind ignores pain.
    threshold: Option<Stat>,
    /// The most that traits can lower the threshold by.
    worst_of_traits: Modifier,
}

fn modifier(offsets: &Stats, factors: &Stats, stat: fn(&Stats) -> Option<f64>) -> Modifier {
    let factor = stat(factors).unwrap_or(1.0).max(0.0);
    Modifier { offset: stat(offsets).unwrap_or(0.0), factor, ..Modifier::NONE }
}

fn stat(defs: &Defs, name: &str) -> Stat {
    defs.stats.get(name).cloned().unwrap_or_default()
}

fn value(stat: &Stat, modifier: Modifier) -> f64 {
    stat.clamp(modifier.applied_to(stat.default_base_value))
}

impl Constitution {
    fn new(defs: &Defs, anatomy: &Anatomy, genome: &Genome) -> Self {
        let genes = || genome.bodily.iter();
        let of_genes = |stat| {
            let each = genes().map(|gene| modifier(&gene.stat_offsets, &gene.stat_factors, stat));
            each.fold(Modifier::NONE, Modifier::and)
        };
        let mut effect = Effect::NONE;
        genes().for_each(|own| {
            effect.add(&Effect::new(own.pain_offset, own.pain_factor, &own.cap_mods))
        });
        let immunities = genes().flat_map(|gene| gene.hediff_givers_cannot_give.iter());
        let addiction_factor = |chemical: &String| {
            let is_for_it = |gene: &&Gene| gene.chemical.as_ref() == Some(chemical);
            genes().filter(is_for_it).map(|gene| gene.addiction_chance_factor).product()
        };
        let xenotype = defs.xenotypes.get_index(genome.xenotype);
        Self {
            effect,
            threshold: of_genes(|stats| stats.pain_shock_threshold),
            fertility: value(&stat(defs, named::FERTILITY), of_genes(|stats| stats.fertility)),
            cancer_rate: value(
                &stat(defs, named::CANCER_RATE),
                of_genes(|stats| stats.cancer_rate),
            ),
            immunities: immunities.filter_map(|name| anatomy.find(name)).collect(),
            addiction_factors: defs.chemicals.keys().map(addiction_factor).collect(),
            replicating_chance: xenotype
                .map_or(0.0, |(_, own)| own.generate_with_xenogerm_replicating_hediff_chance),
        }
    }
}

impl Patients {
    pub fn new(pawn_request: &PawnRequest, anatomy: &Anatomy, genomes: &Genomes) -> Self {
        let PawnRequest { defs, kind, race, .. } = *pawn_request;
        let stage = |name: &str, from_age| {
            let def = defs.life_stages.get(name).cloned().unwrap_or_default();
            let health_scale = def.health_scale_factor * race.base_health_scale;
            LifeStage { from_age, development: def.developmental_stage, health_scale }
        };
        let mut stages =
            race.life_stage_ages.iter().map(|own| stage(&own.def, own.min_age)).collect_vec();
        if stages.is_empty() {
            stages.push(stage("", 0.0));
        }

        let mut traits = Vec::new();
        let mut worst_of_traits = Modifier::NONE;
        for (name, def) in &defs.traits {
            let mut worst = Modifier::NONE;
            for degree in &def.degree_datas {
                let (offsets, factors) = (&degree.stat_offsets, &degree.stat_factors);
                let own = modifier(offsets, factors, |stats| stats.pain_shock_threshold);
                traits.push((own, name == "DrugDesire" && degree.degree < 0));
                worst = worst.lower_of(own);
            }
            worst_of_traits = worst_of_traits.and(worst);
        }

        let is_tribal = defs
            .backstories
            .values()
            .map(|own| own.spawn_categories.iter().any(|own| own == "Tribal"));
        Self {
            stages,
            constitutions: genomes
                .all
                .iter()
                .map(|own| Constitution::new(defs, anatomy, own))
                .collect(),
            traits,
            is_tribal: [false].into_iter().chain(is_tribal).collect(),
            threshold: (!kind.ignores_pain_shock).then(|| stat(defs, named::PAIN_SHOCK_THRESHOLD)),
            worst_of_traits,
        }
    }

    pub fn stage_at(&self, age: f64) -> LifeStage {
        self.stages[self.stages.iter().rposition(|own| own.from_age <= age).unwrap_or(0)]
    }

    pub fn of(&self, person: &Person) -> Patient<'_> {
        let genes = &self.constitutions[person.genome];
        let traits =
            || person.traits.iter().filter(|own| own.is_active()).map(|own| self.traits[own.id()]);
        Patient {
            gender: person.gender,
            threshold: self.threshold(traits().fold(genes.threshold, |all, (own, _)| all.and(own))),
            is_teetotaler: traits().any(|(_, refuses_drugs)| refuses_drugs),
            is_peaceful: person.incapable.tags.meets(WorkTags::VIOLENT),
            is_tribal: self.is_tribal[person.stories[1]],
            ..self.unknown(person.exact_age, genes)
        }
    }

    /// A pawn of which no more is known than its scars and chronic conditions read.
    pub fn unknown<'a>(&self, exact_age: f64, genes: &'a Constitution) -> Patient<'a> {
        Patient {
            exact_age,
            age: exact_age as usize,
            gender: 0,
            stage: self.stage_at(exact_age),
            genes,
            threshold: 1.0,
            is_teetotaler: false,
            is_peaceful: false,
            is_tribal: false,
        }
    }

    /// For each cancer rate, a constitution that blocks no condition. Scars and chronic conditions read
    /// nothing else of genes.
    pub fn by_cancer_rate(&self) -> Vec<Constitution> {
        let all = self.constitutions.iter().unique_by(|own| own.cancer_rate.to_bits());
        all.map(|own| Constitution { immunities: Vec::new(), ..own.clone() }).collect()
    }

    /// An effect that is no kinder than that of any pawn's genes, and the lowest threshold of any pawn.
    pub fn frailest(&self) -> (Effect, f64) {
        let all = || self.constitutions.iter();
        let threshold = all().map(|own| own.threshold).fold(Modifier::NONE, Modifier::lower_of);
        (
            all().map(|own| own.effect).fold(Effect::NONE, Effect::worse_of),
            self.threshold(threshold.and(self.worst_of_traits)),
        )
    }

    fn threshold(&self, modifier: Modifier) -> f64 {
        self.threshold.as_ref().map_or(f64::INFINITY, |stat| value(stat, modifier))
    }
}
