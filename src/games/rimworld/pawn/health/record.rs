//! The hediffs that one pawn holds.

use crate::games::rimworld::body::Body;

#[derive(Clone, Default)]
pub struct Record {
    pub hediffs: Vec<Held>,
    /// The earlier rolls, each of which downed the pawn and was wiped.
    pub wipes: u32,
    /// The total, from 0 to 1.
    pub pain: f64,
}

#[derive(Clone, Copy)]
pub struct Held {
    pub source: Source,
    /// A lost part has none, and nor has a scar whose type the defs lack.
    pub hediff: Option<usize>,
    pub part: Option<usize>,
    /// Whether its part is lost or artificial, so that those below it are missing.
    pub replaces_part: bool,
    pub severity: f64,
    pub stage: usize,
    /// What it adds to the pain, before factors.
    pub pain: f64,
}

/// The step that gave a hediff. A chemical is known by its position among the defs.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Scar,
    Loss,
    Birthday(usize),
    Implant,
    Addiction(usize),
    Tolerance(usize),
    DrugDamage,
    DrugEffect,
    Pregnancy,
    Sterility,
    Kind,
    Xenotype,
    Scenario,
}

impl Held {
    pub fn loss(part: usize) -> Self {
        Self { source: Source::Loss, replaces_part: true, ..Self::scar(None, part, 0.0, 0.0) }
    }

    pub fn scar(hediff: Option<usize>, part: usize, severity: f64, pain: f64) -> Self {
        let part = Some(part);
        Self { source: Source::Scar, hediff, part, replaces_part: false, severity, stage: 0, pain }
    }

    pub fn is_scar_on(&self, part: usize) -> bool {
        self.source == Source::Scar && self.part == Some(part)
    }
}

impl Record {
    /// A hediff that replaces its part takes away all others on that part and below it.
    pub fn add(&mut self, body: &Body, held: Held) {
        if let Some(part) = held.part.filter(|_| held.replaces_part) {
            let reach = &body.parts[part].reach;
            self.hediffs.retain(|own| own.part.is_none_or(|part| !reach.contains(&part)));
        }
        self.hediffs.push(held);
    }

    /// Whether a part is neither missing nor artificial.
    pub fn is_natural(&self, body: &Body, part: usize) -> bool {
        let mut replaced =
            self.hediffs.iter().filter_map(|own| own.part.filter(|_| own.replaces_part));
        !replaced.any(|top| body.parts[top].reach.contains(&part))
    }

    /// Whether an artificial part could go here.
    pub fn has_natural_parent(&self, body: &Body, part: usize) -> bool {
        body.parts[part].parent.is_none_or(|parent| self.is_natural(body, parent))
    }

    pub fn on(&self, part: usize) -> impl Iterator<Item = &Held> {
        self.hediffs.iter().filter(move |own| own.part == Some(part))
    }

    pub fn has(&self, hediff: usize) -> bool {
        self.hediffs.iter().any(|own| own.hediff == Some(hediff))
    }

    pub fn has_from(&self, source: Source) -> bool {
        self.count(source) > 0
    }

    pub fn count(&self, source: Source) -> usize {
        self.hediffs.iter().filter(|own| own.source == source).count()
    }

    /// The sum of the scars on a part.
    pub fn damage(&self, part: usize) -> f64 {
        self.hediffs.iter().filter(|own| own.is_scar_on(part)).map(|own| own.severity).sum()
    }
}
