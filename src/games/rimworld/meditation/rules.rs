//! The figures of Vanilla Psycasts Expanded and of Royalty's meditation, and the level table.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::games::figure::{positive, span, weight};
use crate::number::plain;
use crate::scenario::RuleSet;

/// The highest level that the mod's settings allow.
pub const HIGHEST_LEVEL: i32 = 300;

#[derive(Serialize, Deserialize)]
pub struct Rules {
    pub xp: Xp,
    pub level: Level,
    pub psyfocus: Psyfocus,
    /// The strength of each focus object, standing alone.
    pub focus: IndexMap<String, Strength>,
}

#[derive(Serialize, Deserialize)]
pub struct Xp {
    /// For one point, or 1%, of psyfocus.
    #[serde(deserialize_with = "weight")]
    pub per_point: f64,
    /// What level 1 would cost. It is never paid, but the later costs grow from it.
    #[serde(deserialize_with = "positive")]
    pub base_cost: f64,
    #[serde(deserialize_with = "positive")]
    pub growth: f64,
    #[serde(deserialize_with = "span")]
    pub middle_from_level: i32,
    #[serde(deserialize_with = "positive")]
    pub middle_growth: f64,
    #[serde(deserialize_with = "span")]
    pub late_from_level: i32,
    #[serde(deserialize_with = "positive")]
    pub late_growth: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Level {
    #[serde(deserialize_with = "span")]
    pub cap: i32,
}

/// Gains are shares of a full bar. All but go-juice's are for 24 hours of meditation.
#[derive(Serialize, Deserialize)]
pub struct Psyfocus {
    #[serde(deserialize_with = "weight")]
    pub base_gain: f64,
    #[serde(deserialize_with = "weight")]
    pub gain_per_upgrade: f64,
    pub upgrades_raise_gain: bool,
    /// With no companion, one, two, three, and four or more.
    pub group_gain: [Strength; 5],
    #[serde(deserialize_with = "weight")]
    pub go_juice: f64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Strength(#[serde(deserialize_with = "weight")] pub f64);

const FOCUS_OBJECTS: [(&str, f64); 20] = [
    ("wall", 0.22),
    ("awful_sculpture", 0.12),
    ("poor_sculpture", 0.16),
    ("sculpture", 0.20),
    ("good_sculpture", 0.22),
    ("excellent_sculpture", 0.24),
    ("masterwork_sculpture", 0.26),
    ("legendary_sculpture", 0.28),
    ("large_stele", 0.15),
    ("grand_stele", 0.18),
    ("grave", 0.06),
    ("sarcophagus", 0.10),
    ("torch", 0.10),
    ("campfire", 0.12),
    ("brazier", 0.15),
    ("throne", 0.15),
    ("anima_tree", 0.28),
    ("small_shrine", 0.22),
    ("large_shrine", 0.30),
    ("animus_stone", 0.34),
];

impl Rules {
    pub fn preset(set: RuleSet) -> Self {
        let is_game = set == RuleSet::Game;
        Self {
            xp: Xp {
                per_point: 1.0,
                base_cost: 100.0,
                growth: 1.15,
                middle_from_level: if is_game { 21 } else { 20 },
                middle_growth: 1.10,
                late_from_level: 31,
                late_growth: 1.05,
            },
            level: Level { cap: if is_game { 30 } else { HIGHEST_LEVEL } },
            psyfocus: Psyfocus {
                base_gain: 0.5,
                gain_per_upgrade: 0.1,
                upgrades_raise_gain: !is_game,
                group_gain: [0.0, 0.06, 0.20, 0.45, 0.80].map(Strength),
                go_juice: 0.15,
            },
            focus: FOCUS_OBJECTS
                .iter()
                .map(|&(name, strength)| (name.to_owned(), Strength(strength)))
                .collect(),
        }
    }
}

/// The XP at which each level starts, counted from the start of level 1.
pub struct Ladder(Vec<f64>);

impl Ladder {
    pub fn new(rules: &Rules) -> Result<Self> {
        let (xp, cap) = (&rules.xp, rules.level.cap);
        if !(1..=HIGHEST_LEVEL).contains(&cap) {
            return Err(Error::new(format!("`level.cap` must be from 1 to {HIGHEST_LEVEL}")));
        }
        let mut cost = xp.base_cost as f32;
        let mut starts = vec![0.0];
        for level in 2..=cap {
            let growth = match level {
                _ if level >= xp.late_from_level => xp.late_growth,
                _ if level >= xp.middle_from_level => xp.middle_growth,
                _ => xp.growth,
            };
            // The mod multiplies 32-bit floats, and rounds at every level.
            cost = (cost * growth as f32).round_ties_even();
            if !(1.0..1e15).contains(&cost) {
                return Err(Error::new(format!(
                    "with these `xp` figures, level {level} would cost {} XP",
                    plain(cost.into())
                ))
                .help("a growth is a factor: 15% more a level is 1.15"));
            }
            starts.push(starts[starts.len() - 1] + f64::from(cost));
        }
        Ok(Self(starts))
    }

    pub fn cap(&self) -> i32 {
        self.0.len() as i32
    }

    pub fn start_of(&self, level: i32) -> f64 {
        self.0[level.min(self.cap()) as usize - 1]
    }

    pub fn level_at(&self, xp: f64) -> i32 {
        self.0.partition_point(|&start| start <= xp) as i32
    }

    /// What it takes to leave a level, which is nothing at the cap.
    pub fn cost_after(&self, level: i32) -> f64 {
        self.start_of(level + 1) - self.start_of(level)
    }

    /// What it takes to leave each of these levels.
    pub fn costs(&self, levels: std::ops::RangeInclusive<i32>) -> impl Iterator<Item = f64> {
        levels.map(|level| self.cost_after(level))
    }
}
