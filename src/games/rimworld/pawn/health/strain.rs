//! The sum of all effects on a body, and whether it lives and stands under them.

use super::effect::{Capacity, Effect};
use crate::base::simd::nearest_i32;
use crate::games::rimworld::body::{Body, Limb};

/// Sums of decimals pick up noise, which must not decide a tie.
const NOISE: f64 = 1e-9;

#[derive(Clone)]
pub struct Strain {
    /// For each part, what its efficiency is multiplied by, and what is then added to that.
    parts: Vec<[f64; 2]>,
    whole: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Dead,
    Downed,
    Standing,
}

/// The finished capacities that Moving rests on.
struct Vitals {
    pumping: f64,
    breathing: f64,
    consciousness: f64,
    is_alive: bool,
}

impl Default for Strain {
    fn default() -> Self {
        Self { parts: Vec::new(), whole: Effect::NONE }
    }
}

impl Strain {
    /// Starts again from a whole body with only its genes.
    pub fn reset(&mut self, body: &Body, genes: &Effect) {
        self.parts.clear();
        self.parts.resize(body.parts.len(), [1.0, 0.0]);
        self.whole = *genes;
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.parts.clone_from(&other.parts);
        self.whole = other.whole;
    }

    pub fn add(&mut self, effect: &Effect, part: Option<usize>) {
        self.whole.add(effect);
        if let Some([factor, offset]) = part.map(|part| &mut self.parts[part]) {
            *factor *= effect.part_factor;
            *offset += effect.part_offset;
        }
    }

    pub fn add_pain(&mut self, pain: f64) {
        self.whole.pain.offset += pain;
    }

    pub fn lose(&mut self, body: &Body, part: usize) {
        self.parts[body.parts[part].reach.clone()].iter_mut().for_each(|own| own[0] = 0.0);
    }

    /// Scars have left a part this share of its health.
    pub fn wear(&mut self, body: &Body, part: usize, left: f64) {
        let is_limb = body.parts[part].is_outside && part > 0;
        self.parts[part][0] *= if is_limb { (left - 0.1) / 0.9 } else { left }.max(0.0);
    }

    pub fn pain(&self) -> f64 {
        self.whole.pain.applied_to(0.0).clamp(0.0, 1.0)
    }

    pub fn is_dead(&self, body: &Body) -> bool {
        !self.vitals(body).is_alive
    }

    /// A pawn falls once its pain reaches `threshold`.
    pub fn state(&self, body: &Body, threshold: f64) -> State {
        let vitals = self.vitals(body);
        if !vitals.is_alive {
            return State::Dead;
        }
        let is_down = vitals.consciousness < 0.3 - NOISE
            || self.moving(body, &vitals) <= 0.15 + NOISE
            || self.pain() >= threshold - NOISE;
        if is_down { State::Downed } else { State::Standing }
    }

    /// Consciousness and Moving.
    #[cfg(test)]
    pub fn levels(&self, body: &Body) -> [f64; 2] {
        let vitals = self.vitals(body);
        [vitals.consciousness, self.moving(body, &vitals)]
    }

    fn moving(&self, body: &Body, vitals: &Vitals) -> f64 {
        let Vitals { pumping, breathing, consciousness, .. } = *vitals;
        let leg = |Limb { bones, digits }: &Limb| {
            let bones: f64 = bones.iter().map(|&bone| self.efficiency(bone)).product();
            bones * blend(self.mean(digits), 0.4)
        };
        let legs = body.legs.iter().map(leg).sum::<f64>() / body.legs.len() as f64;
        let frame = self.mean(&body.organs.pelvises) * self.mean(&body.organs.spines);
        let drive = blend(breathing, 0.2) * blend(pumping, 0.2) * consciousness.min(1.0);
        self.finished(Capacity::Moving, legs * frame * drive)
    }

    fn vitals(&self, body: &Body) -> Vitals {
        let organs = &body.organs;
        let pumping = self.finished(Capacity::BloodPumping, self.mean(&organs.hearts));
        let airflow = self.mean(&organs.airways).min(1.0) * self.mean(&organs.cages).min(1.0);
        let breathing = self.finished(Capacity::Breathing, self.mean(&organs.lungs) * airflow);
        let filtration = self.mean(&organs.kidneys) * self.mean(&organs.filters);
        let filtration = self.finished(Capacity::BloodFiltration, filtration);
        let metabolism = self.finished(Capacity::Metabolism, self.mean(&organs.stomachs));

        let dulling = (self.pain() - 0.1) * 4.0 / 9.0;
        let brain = self.mean(&organs.brains) - if dulling < 0.01 { 0.0 } else { dulling };
        let supply = blend(pumping.min(1.0), 0.2)
            * blend(breathing.min(1.0), 0.2)
            * blend(filtration.min(1.0), 0.1);
        let consciousness = self.finished(Capacity::Consciousness, brain * supply);

        let is_alive = !self.whole.is_lethal
            && self.efficiency(0) > 0.0001
            && [pumping, breathing, filtration, metabolism, consciousness]
                .iter()
                .all(|&own| own > 0.0);
        Vitals { pumping, breathing, consciousness, is_alive }
    }

    fn efficiency(&self, part: usize) -> f64 {
        let [factor, offset] = self.parts[part];
        (factor + offset).max(0.0)
    }

    /// A body does not miss an organ that it never had.
    fn mean(&self, parts: &[usize]) -> f64 {
        match parts {
            [] => 1.0,
            _ => parts.iter().map(|&part| self.efficiency(part)).sum::<f64>() / parts.len() as f64,
        }
    }

    fn finished(&self, capacity: Capacity, raw: f64) -> f64 {
        if raw <= NOISE {
            return 0.0;
        }
        let level = self.whole.capacities[capacity as usize].applied_to(raw).clamp(0.0, 1e6);
        f64::from(nearest_i32(level * 100.0)) / 100.0
    }
}

/// From 1 towards `value`, by a share of the way.
fn blend(value: f64, weight: f64) -> f64 {
    1.0 - weight + weight * value
}
