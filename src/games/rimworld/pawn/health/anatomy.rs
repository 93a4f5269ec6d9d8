//! The body and the hediffs that all steps of a health roll work with.

use indexmap::IndexMap;

use super::effect::{Effect, Modifier};
use super::record::{Record, Source};
use super::strain::Strain;
use crate::games::rimworld::body::Body;
use crate::games::rimworld::defs::{Defs, Hediff, HediffStage};
use crate::random::{Discrete, RunningSums, unit};

pub struct Anatomy {
    pub body: Body,
    /// A hediff is known by its position here.
    pub hediffs: IndexMap<String, Staged>,
}

pub struct Staged {
    pub def: Hediff,
    pub is_artificial: bool,
    /// One for each stage. A hediff with no stages has one all the same.
    effects: Vec<Effect>,
    /// The same without whatever helps.
    harms: Vec<Effect>,
    pub can_help: bool,
}

/// Something that a step can give, for working out the worst that it can do.
#[derive(Clone)]
pub struct Threat {
    /// `None` is the loss of the parts.
    pub hediff: Option<usize>,
    /// Each part that it can be on. If there is none, it is on the body as a whole.
    pub parts: Vec<usize>,
    /// Its least and its greatest severity. `None` keeps it in its first stage, as an addiction is.
    pub severities: Option<[f64; 2]>,
}

impl Staged {
    pub fn clamp(&self, severity: f64) -> f64 {
        severity.min(self.def.max_severity.unwrap_or(severity)).max(self.def.min_severity)
    }

    pub fn stage(&self, severity: f64) -> usize {
        self.def.stages.iter().rposition(|own| own.min_severity <= severity).unwrap_or(0)
    }

    pub fn effect(&self, stage: usize) -> &Effect {
        &self.effects[stage]
    }

    fn kills_at(&self, severity: f64) -> bool {
        self.def.lethal_severity > 0.0 && severity >= self.def.lethal_severity
    }

    /// The worst that it can do at a severity between two, with nothing that helps.
    fn harm(&self, severities: Option<[f64; 2]>) -> Effect {
        let Some([low, high]) = severities else {
            let is_lethal = self.kills_at(self.clamp(self.def.initial_severity));
            return Effect { is_lethal, ..self.harms[0] };
        };
        let (low, high) = (self.clamp(low), self.clamp(high));
        let starts = self.def.stages.iter().map(|own| own.min_severity);
        let reached = starts.filter(|start| (low..=high).contains(start)).chain([low]);
        let worst =
            reached.map(|own| self.effects[self.stage(own)]).fold(Effect::NONE, Effect::worse_of);
        Effect { is_lethal: self.kills_at(high), ..worst }
    }
}

impl Anatomy {
    pub fn new(defs: &Defs, body: Body) -> Self {
        let staged = |(name, def): (&String, &Hediff)| {
            let plain = [HediffStage::default()];
            let stages = if def.stages.is_empty() { &plain[..] } else { &def.stages };
            let effects: Vec<Effect> =
                stages.iter().map(|stage| Effect::of_stage(def, stage)).collect();
            let harms: Vec<Effect> = effects.iter().map(|own| own.worse_of(Effect::NONE)).collect();
            let can_help = harms != effects;
            let is_artificial = def.is_artificial_part();
            (name.clone(), Staged { def: def.clone(), is_artificial, effects, harms, can_help })
        };
        Self { body, hediffs: defs.hediffs.iter().map(staged).collect() }
    }

    pub fn find(&self, hediff: &str) -> Option<usize> {
        self.hediffs.get_index_of(hediff)
    }

    /// A hediff as it starts, on some parts.
    pub fn threat(&self, hediff: usize, parts: &[usize]) -> Threat {
        let severities = Some([self.hediffs[hediff].def.initial_severity; 2]);
        Threat { hediff: Some(hediff), parts: parts.to_vec(), severities }
    }

    /// A part's hit points, for a pawn whose health is scaled by this.
    pub fn full_health(&self, part: usize, scale: f64) -> f64 {
        (f64::from(self.body.parts[part].def.hit_points) * scale - 1e-9).ceil().max(1.0)
    }

    /// Adds a record's hediffs to a strain. With `only_harm`, whatever helps is left out.
    pub fn load(&self, record: &Record, scale: f64, only_harm: bool, strain: &mut Strain) {
        for (index, held) in record.hediffs.iter().enumerate() {
            match (held.source, held.part, held.hediff) {
                (Source::Loss, Some(part), _) => strain.lose(&self.body, part),
                (Source::Scar, Some(part), _) => {
                    strain.add_pain(held.pain);
                    if !record.hediffs[..index].iter().any(|own| own.is_scar_on(part)) {
                        let left = 1.0 - record.damage(part) / self.full_health(part, scale);
                        strain.wear(&self.body, part, left);
                    }
                }
                (.., Some(hediff)) => {
                    let staged = &self.hediffs[hediff];
                    let effect =
                        &if only_harm { &staged.harms } else { &staged.effects }[held.stage];
                    let is_lethal = staged.kills_at(held.severity);
                    // Few hediffs differ from their stage, by being painless or at a lethal severity.
                    if staged.effects[held.stage].pain.offset == held.pain && !is_lethal {
                        strain.add(effect, held.part);
                    } else {
                        let pain = Modifier { offset: held.pain, ..effect.pain };
                        strain.add(&Effect { pain, is_lethal, ..*effect }, held.part);
                    }
                }
                _ => {}
            }
        }
    }

    /// Adds the worst of each threat, on all of its parts at once.
    pub fn load_worst(&self, threats: &[Threat], strain: &mut Strain) {
        for Threat { hediff, parts, severities } in threats {
            let Some(hediff) = hediff else {
                parts.iter().for_each(|&part| strain.lose(&self.body, part));
                continue;
            };
            let harm = self.hediffs[*hediff].harm(*severities);
            parts.iter().for_each(|&part| strain.add(&harm, Some(part)));
            if parts.is_empty() {
                strain.add(&harm, None);
            }
        }
    }
}

/// Some parts, among which one is picked by how much of the body it covers.
pub struct Targets {
    pub parts: Vec<usize>,
    /// `None` if they cover nothing.
    table: Option<Discrete<usize>>,
}

impl Targets {
    pub fn new(body: &Body, parts: Vec<usize>) -> Self {
        let table = Discrete::new(parts.iter().map(|&part| (part, body.parts[part].weight)));
        Self { table: table.ok(), parts }
    }

    pub fn first_pick(&self, word: u64) -> Option<usize> {
        Some(self.table.as_ref()?.pick(word))
    }

    /// One of those that are free. Most picks hit one at once, and a second among the free ones alone
    /// leaves their chances in proportion.
    pub fn pick(
        &self,
        body: &Body,
        [first, second]: [u64; 2],
        is_free: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        self.first_pick(first).filter(|&part| is_free(part)).or_else(|| {
            let weight = |&part: &usize| if is_free(part) { body.parts[part].weight } else { 0.0 };
            let sums: RunningSums = self.parts.iter().map(weight).collect();
            sums.pick(unit(second)).map(|index| self.parts[index])
        })
    }
}
