//! What one hediff, or a set of genes, does to a body.

use crate::games::rimworld::defs::{CapacityModifier, Hediff, HediffStage};

/// The capacities that decide whether a pawn lives and stands.
#[derive(Clone, Copy)]
pub enum Capacity {
    BloodPumping,
    Breathing,
    BloodFiltration,
    Metabolism,
    Consciousness,
    Moving,
}

const CAPACITIES: [&str; 6] =
    ["BloodPumping", "Breathing", "BloodFiltration", "Metabolism", "Consciousness", "Moving"];

/// An offset, then a factor, then a ceiling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Modifier {
    pub offset: f64,
    pub factor: f64,
    pub most: f64,
}

impl Modifier {
    pub const NONE: Self = Self { offset: 0.0, factor: 1.0, most: f64::INFINITY };

    pub fn and(self, other: Self) -> Self {
        Self {
            offset: self.offset + other.offset,
            factor: self.factor * other.factor,
            most: self.most.min(other.most),
        }
    }

    pub fn lower_of(self, other: Self) -> Self {
        Self {
            offset: self.offset.min(other.offset),
            factor: self.factor.min(other.factor),
            most: self.most.min(other.most),
        }
    }

    fn higher_of(self, other: Self) -> Self {
        Self {
            offset: self.offset.max(other.offset),
            factor: self.factor.max(other.factor),
            ..self
        }
    }

    pub fn applied_to(self, value: f64) -> f64 {
        ((value + self.offset) * self.factor).min(self.most)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effect {
    pub pain: Modifier,
    /// What the efficiency of its part is multiplied by, and what is then added to that.
    pub part_factor: f64,
    pub part_offset: f64,
    pub capacities: [Modifier; CAPACITIES.len()],
    pub is_lethal: bool,
}

impl Effect {
    pub const NONE: Self = Self {
        pain: Modifier::NONE,
        part_factor: 1.0,
        part_offset: 0.0,
        capacities: [Modifier::NONE; CAPACITIES.len()],
        is_lethal: false,
    };

    pub fn new(pain_offset: f64, pain_factor: f64, modifiers: &[CapacityModifier]) -> Self {
        let of_capacity = |name| {
            let own = modifiers.iter().filter(|own| own.capacity == name).map(|own| Modifier {
                offset: own.offset,
                factor: own.post_factor,
                most: own.set_max.unwrap_or(f64::INFINITY),
            });
            own.fold(Modifier::NONE, Modifier::and)
        };
        Self {
            pain: Modifier { offset: pain_offset, factor: pain_factor, ..Modifier::NONE },
            capacities: CAPACITIES.map(of_capacity),
            ..Self::NONE
        }
    }

    pub fn of_stage(def: &Hediff, stage: &HediffStage) -> Self {
        let is_artificial = def.is_artificial_part();
        Self {
            part_factor: if is_artificial { def.added_part_props.part_efficiency } else { 1.0 },
            part_offset: stage.part_efficiency_offset,
            ..Self::new(stage.pain_offset, stage.pain_factor, &stage.cap_mods)
        }
    }

    /// Adds what another does to the body as a whole.
    pub fn add(&mut self, other: &Self) {
        self.pain = self.pain.and(other.pain);
        self.is_lethal |= other.is_lethal;
        for (own, other) in self.capacities.iter_mut().zip(other.capacities) {
            *own = own.and(other);
        }
    }

    /// An effect that is in no way kinder than either.
    pub fn worse_of(self, other: Self) -> Self {
        Self {
            pain: self.pain.higher_of(other.pain),
            part_factor: self.part_factor.min(other.part_factor),
            part_offset: self.part_offset.min(other.part_offset),
            capacities: std::array::from_fn(|own| {
                self.capacities[own].lower_of(other.capacities[own])
            }),
            is_lethal: self.is_lethal || other.is_lethal,
        }
    }
}
