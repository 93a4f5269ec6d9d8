//! How a skill gains XP and levels, and loses them.

use indexmap::IndexMap;

use super::TICKS_A_DAY;
use super::forms::Weight;
use crate::base::bounds::Bounds;
use crate::base::curve::Curve;
use crate::base::error::{Error, Result};
use crate::model::figure::{amount, figures, never_negative, weight};

pub const MOST_LEVEL: i32 = 20;
pub const PASSIONS: [&str; 3] = ["none", "minor", "major"];
/// Levels below this one do not decay.
pub const FIRST_DECAYING_LEVEL: i32 = 10;
pub const TICKS_BETWEEN_DECAYS: i64 = 200;

figures! {
    Rules {
        /// The XP that it takes to leave each level.
        cost: Curve as "never_negative",
        passion_factors: [Weight; 3],
        /// Once a skill has gained more than this since midnight, it gains less.
        saturation_xp: f64 as "weight",
        saturation_factor: f64 as "weight",
        /// The XP that is lost in a day, at each level from 10 to 20.
        decay: [Weight; 11],
        /// How far below zero the progress falls before the level does.
        debt: f64 as "weight",
        /// By trait, what it adds to the factor on all learning.
        trait_offsets: IndexMap<String, Offset>,
        /// By trait, its factor on decay.
        trait_decay: IndexMap<String, Weight>,
    }
}

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Offset(#[serde(deserialize_with = "amount")] f64);

impl Default for Rules {
    fn default() -> Self {
        let offsets = [("FastLearner", 0.75), ("TooSmart", 0.75), ("SlowLearner", -0.75)];
        Self {
            cost: Curve::fixed(&[(0.0, 1_000.0), (9.0, 10_000.0), (19.0, 30_000.0)]),
            passion_factors: [0.35, 1.0, 1.5].map(Weight),
            saturation_xp: 4_000.0,
            saturation_factor: 0.2,
            decay: [30, 60, 120, 180, 300, 540, 840, 1_200, 1_800, 2_400, 3_600]
                .map(|xp| Weight(xp.into())),
            debt: 1_000.0,
            trait_offsets: offsets
                .into_iter()
                .map(|(name, offset)| (name.to_owned(), Offset(offset)))
                .collect(),
            trait_decay: [("GreatMemory".to_owned(), Weight(0.5))].into(),
        }
    }
}

/// What a pawn's traits do to its learning.
#[derive(Clone, Copy)]
pub struct Mind {
    pub learning: f64,
    pub forgetting: f64,
}

impl Default for Mind {
    fn default() -> Self {
        Self { learning: 1.0, forgetting: 1.0 }
    }
}

impl Mind {
    pub fn with(self, effect: Effect) -> Self {
        Self {
            learning: self.learning + effect.learning_offset,
            forgetting: self.forgetting * effect.forgetting_factor,
        }
    }
}

/// One trait's part in a [`Mind`].
#[derive(Clone, Copy)]
pub struct Effect {
    learning_offset: f64,
    forgetting_factor: f64,
}

/// What is known of a mind before the pawn is drawn.
#[derive(Clone, Copy)]
pub struct MindBounds {
    pub learning: Bounds,
    pub most_forgetting: f64,
}

impl From<Mind> for MindBounds {
    fn from(mind: Mind) -> Self {
        Self { learning: Bounds::exactly(mind.learning), most_forgetting: mind.forgetting }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Skill {
    pub level: i32,
    pub passion: usize,
    progress: f64,
    /// The XP gained since midnight, net of decay.
    today: f64,
    /// The tick up to which it has decayed.
    time: i64,
}

impl Skill {
    pub fn new(level: i32, passion: usize) -> Self {
        Self { level, passion, ..Self::default() }
    }
}

pub struct Learning {
    pub rules: Rules,
    costs: [f64; MOST_LEVEL as usize + 1],
}

impl Learning {
    pub fn new(rules: &Rules) -> Result<Self> {
        let costs = std::array::from_fn(|level| rules.cost.at(level as f64));
        if costs.iter().all(|cost| *cost >= 1.0) {
            Ok(Self { rules: rules.clone(), costs })
        } else {
            Err(Error::new("by `skill.cost`, every level must cost at least 1 XP"))
        }
    }

    /// What a trait, given by its def, does to a mind.
    pub fn effect_of(&self, def: &str) -> Effect {
        Effect {
            learning_offset: self.rules.trait_offsets.get(def).map_or(0.0, |offset| offset.0),
            forgetting_factor: self.rules.trait_decay.get(def).map_or(1.0, |factor| factor.0),
        }
    }

    /// The XP that it takes to leave each level.
    pub fn costs(&self) -> &[f64] {
        &self.costs
    }

    /// Bounds that hold for the mind of a pawn with any traits.
    pub fn any_mind(&self) -> MindBounds {
        let offsets = || self.rules.trait_offsets.values().map(|offset| offset.0);
        MindBounds {
            learning: Bounds::new(
                1.0 + offsets().map(|offset| offset.min(0.0)).sum::<f64>(),
                1.0 + offsets().map(|offset| offset.max(0.0)).sum::<f64>(),
            ),
            most_forgetting: self
                .rules
                .trait_decay
                .values()
                .map(|factor| factor.0.max(1.0))
                .product(),
        }
    }

    /// What one raw XP can come to, saturated or not.
    pub fn factor(&self, mind: MindBounds, passion: usize) -> Bounds {
        let saturation = Bounds::around([1.0, self.rules.saturation_factor]);
        let passion = self.rules.passion_factors[passion].0;
        mind.learning.corners(saturation, |mind, saturation| passion * mind.max(0.0) * saturation)
    }

    /// An upper limit on what one raw XP comes to, for any pawn.
    pub fn greatest_factor(&self) -> f64 {
        let each = (0..PASSIONS.len()).map(|passion| self.factor(self.any_mind(), passion).high);
        each.fold(0.0, f64::max)
    }

    /// Brings a skill up to `tick`, through decay and past midnights.
    #[inline(always)]
    pub fn advance(&self, skill: &mut Skill, mind: Mind, tick: i64) {
        let midnight = tick - tick % TICKS_A_DAY;
        if skill.time < midnight {
            self.decay(skill, mind, midnight);
            skill.today = 0.0;
        }
        self.decay(skill, mind, tick);
    }

    #[inline(always)]
    fn decay(&self, skill: &mut Skill, mind: Mind, tick: i64) {
        let since = std::mem::replace(&mut skill.time, tick);
        if skill.level < FIRST_DECAYING_LEVEL {
            return;
        }
        let mut steps = (tick / TICKS_BETWEEN_DECAYS - since / TICKS_BETWEEN_DECAYS) as f64;
        while steps > 0.0 && skill.level >= FIRST_DECAYING_LEVEL {
            let each = self.rules.decay[(skill.level - FIRST_DECAYING_LEVEL) as usize].0
                * mind.forgetting
                * (TICKS_BETWEEN_DECAYS as f64 / TICKS_A_DAY as f64);
            let room = skill.progress + self.rules.debt;
            let drops = each > 0.0 && steps * each >= room - 1e-6;
            let taken = if drops { ((room - 1e-6) / each).ceil().max(1.0) } else { steps };
            skill.progress -= taken * each;
            skill.today -= taken * each;
            steps -= taken;
            if drops {
                skill.level -= 1;
                skill.progress += self.costs[skill.level as usize];
            }
        }
    }

    /// What one award of raw XP comes to.
    #[inline(always)]
    pub fn credit(&self, skill: &Skill, mind: Mind, raw: f64) -> f64 {
        let saturation =
            if skill.today > self.rules.saturation_xp { self.rules.saturation_factor } else { 1.0 };
        raw * self.rules.passion_factors[skill.passion].0 * mind.learning.max(0.0) * saturation
    }

    /// What raw XP comes to if it trickles in, so that saturation sets in part of the way.
    pub fn credit_steadily(&self, skill: &Skill, mind: Mind, raw: f64) -> f64 {
        let full = self.credit(&Skill { today: f64::NEG_INFINITY, ..*skill }, mind, raw);
        let unsaturated = full.min((self.rules.saturation_xp - skill.today).max(0.0));
        unsaturated + (full - unsaturated) * self.rules.saturation_factor
    }

    #[inline(always)]
    pub fn gain(&self, skill: &mut Skill, xp: f64) {
        skill.today += xp;
        skill.progress += xp;
        while skill.progress >= self.costs[skill.level as usize] - 1e-6 && skill.level < MOST_LEVEL
        {
            skill.progress -= self.costs[skill.level as usize];
            skill.level += 1;
        }
        if skill.level == MOST_LEVEL {
            skill.progress = skill.progress.min(self.costs[MOST_LEVEL as usize] - 1.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_levels_cost_what_the_game_charges() {
        let learning = Learning::new(&Rules::default()).unwrap();
        for (xp, level) in [(54_999.0, 9), (55_000.0, 10), (264_999.0, 19), (265_000.0, 20)] {
            let mut skill = Skill::default();
            learning.gain(&mut skill, xp);
            assert_eq!(skill.level, level);
        }
    }

    #[test]
    fn an_idle_master_drops_on_the_right_tick() {
        let learning = Learning::new(&Rules::default()).unwrap();
        for (xp, tick) in [(0.0, 16_800), (1e6, 516_800)] {
            let level_at = |tick| {
                let mut skill = Skill::new(20, 0);
                learning.gain(&mut skill, xp);
                learning.advance(&mut skill, Mind::default(), tick);
                skill.level
            };
            assert_eq!([tick - 1, tick].map(level_at), [20, 19]);
        }
    }
}
