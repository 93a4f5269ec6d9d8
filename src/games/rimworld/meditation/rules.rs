//! The figures of Vanilla Psycasts Expanded and of Royalty's meditation, and the level table.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::focus::{OBJECTS, Object};
use crate::base::curve::Curve;
use crate::base::error::{Error, Result};
use crate::base::number::plain;
use crate::model::figure::{chance, figures, never_negative, positive, span, tries, weight};
use crate::scenario::RuleSet;

/// Vanilla Psycasts Expanded before its rebalance.
const OF_2022: RuleSet = RuleSet::named("2022");

pub const RULE_SETS: &[RuleSet] = &[RuleSet::GAME, RuleSet::DOCUMENTED, OF_2022];

/// The highest level that the mod's settings allow.
pub const HIGHEST_LEVEL: i32 = 300;

figures! {
    Rules {
        xp: Xp,
        level: Level,
        psyfocus: Psyfocus,
        /// The strength of each focus object, standing alone.
        focus: IndexMap<String, Strength>,
        foci: Foci,
        grass: Grass,
        heat: Stat,
        recovery: Stat,
        talent: Talent,
    }

    Xp {
        /// The XP for one point, or 1%, of psyfocus.
        per_point: f64 as "weight",
        /// What level 1 would cost. It is never paid, but the later costs grow from it.
        base_cost: f64 as "positive",
        growth: f64 as "positive",
        middle_from_level: i32 as "span",
        middle_growth: f64 as "positive",
        late_from_level: i32 as "span",
        late_growth: f64 as "positive",
        costs_are_rounded: bool,
        /// Whether psyfocus that a full bar has no room for still gives XP.
        when_full: bool,
    }

    Level {
        cap: i32 as "span",
    }

    /// Gains are shares of a full bar. All but go-juice's are for 24 hours of meditation.
    Psyfocus {
        base_gain: f64 as "weight",
        gain_per_upgrade: f64 as "weight",
        upgrades_raise_gain: bool,
        /// The gain with no companion, one, two, three, and four or more.
        group_gain: [Strength; 5],
        go_juice: f64 as "weight",
        /// A day, in the bottom quarter of the bar, the next quarter, and the top half.
        decay: [Strength; 3],
        cost_cut_per_upgrade: f64 as "chance",
    }

    /// What surroundings do to a focus.
    Foci {
        /// What each like neighbour adds, for each object.
        neighbour_gain: IndexMap<String, Strength>,
        /// What artificial buildings take away, for each natural object.
        building_penalty: IndexMap<String, Curve>,
        throne_room: Curve,
        science_share: f64 as "weight",
        archotech_is_product: bool,
        archotech_divisor: f64 as "positive",
        archotech_most_value: f64 as "positive",
        archotech_most_items: i32 as "span",
        /// The devblog's: by the value of the main item, and for each other one.
        archotech_curve: Curve as "never_negative",
        archotech_gain_each: f64 as "weight",
        wealth_factor: f64 as "weight",
        least_colony_wealth: f64 as "positive",
        most_from_wealth: f64 as "weight",
        types_stack: bool,
    }

    Grass {
        /// Grown in a day, by the hours that all pawns spend at the tree.
        by_hours: Curve as "never_negative",
        needed: f64 as "tries",
        /// The grass that a ritual spares, against its quality.
        spared: Curve as "never_negative",
    }

    Stat {
        /// The value at a notional level 0.
        base: f64 as "weight",
        per_level: f64 as "weight",
        per_upgrade: f64 as "weight",
    }

    Talent {
        /// Beyond one for each level.
        extra_points: i32 as "span",
        sensitivity_per_upgrade: f64 as "weight",
        sensitivity_scales_heat: bool,
        recovery_per_pain: f64 as "weight",
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Strength(#[serde(deserialize_with = "weight")] pub f64);

impl Rules {
    pub fn preset(set: RuleSet) -> Self {
        let by_set = |[devblog, of_2022, current]: [f64; 3]| {
            if set == RuleSet::DOCUMENTED {
                devblog
            } else if set == OF_2022 {
                of_2022
            } else {
                current
            }
        };
        let is_shipped = set != RuleSet::DOCUMENTED;
        let is_current = set == RuleSet::GAME;
        let by_object = |figure: fn(&Object) -> Option<f64>| {
            OBJECTS
                .iter()
                .filter_map(|object| Some((object.name.to_owned(), Strength(figure(object)?))))
                .collect()
        };
        let penalty = |(name, [five, ten, fifty]): (&str, [f64; 3])| {
            (name.to_owned(), Curve::fixed(&[(0.0, 0.0), (5.0, five), (10.0, ten), (50.0, fifty)]))
        };
        let penalties = [
            ("anima_tree", [0.08, 0.15, 0.30]),
            ("small_shrine", [0.06, 0.12, 0.22]),
            ("large_shrine", [0.06, 0.13, 0.30]),
            ("animus_stone", [0.08, 0.16, 0.34]),
        ];
        Self {
            xp: Xp {
                per_point: 1.0,
                base_cost: 100.0,
                growth: 1.15,
                middle_from_level: if is_shipped { 21 } else { 20 },
                middle_growth: 1.10,
                late_from_level: 31,
                late_growth: 1.05,
                costs_are_rounded: true,
                when_full: is_shipped,
            },
            level: Level { cap: if is_current { 30 } else { HIGHEST_LEVEL } },
            psyfocus: Psyfocus {
                base_gain: 0.5,
                gain_per_upgrade: 0.1,
                upgrades_raise_gain: !is_current,
                group_gain: [0.0, 0.06, 0.20, 0.45, 0.80].map(Strength),
                go_juice: 0.15,
                decay: [0.035, 0.055, 0.075].map(Strength),
                cost_cut_per_upgrade: by_set([0.0, 0.01, 0.01]),
            },
            focus: by_object(|object| Some(object.strength)),
            foci: Foci {
                neighbour_gain: by_object(|object| {
                    (object.most_neighbours > 0).then_some(object.neighbour_gain)
                }),
                building_penalty: penalties.into_iter().map(penalty).collect(),
                throne_room: Curve::fixed(&[
                    (0.0, -0.05),
                    (30.0, 0.0),
                    (60.0, 0.04),
                    (100.0, 0.08),
                    (170.0, 0.10),
                ]),
                science_share: 0.5,
                archotech_is_product: is_shipped,
                archotech_divisor: 55_500.0,
                archotech_most_value: 5_000.0,
                archotech_most_items: if is_shipped { 10 } else { 11 },
                archotech_curve: Curve::fixed(&[(1.0, 0.01), (5_000.0, 0.5)]),
                archotech_gain_each: 0.04,
                wealth_factor: 1.0,
                least_colony_wealth: by_set([1.0, 1.0, 1_000.0]),
                most_from_wealth: by_set([5.0, 5.0, 1.0]),
                types_stack: is_shipped,
            },
            grass: Grass {
                by_hours: Curve::fixed(&[
                    (0.0, 0.0),
                    (12.0, 2.0),
                    (24.0, 3.0),
                    (48.0, 4.0),
                    (2_448.0, 64.0),
                ]),
                needed: 20.0,
                spared: Curve::fixed(&[(0.2, 0.0), (0.4, 1.0), (0.6, 3.0), (0.8, 5.0), (1.0, 8.0)]),
            },
            heat: Stat {
                base: by_set([25.0, 30.0, 30.0]),
                per_level: 5.0,
                per_upgrade: by_set([20.0, 20.0, 10.0]),
            },
            recovery: Stat {
                base: by_set([0.49, 0.54, 0.54]),
                per_level: by_set([0.05, 0.0, 0.0125]),
                per_upgrade: by_set([0.2, 0.2, 0.05]),
            },
            talent: Talent {
                extra_points: is_current.into(),
                sensitivity_per_upgrade: 0.05,
                sensitivity_scales_heat: is_shipped,
                recovery_per_pain: 3.0,
            },
        }
    }
}

impl Stat {
    pub fn at(&self, level: f64, upgrades: f64) -> f64 {
        self.base + self.per_level * level + self.per_upgrade * upgrades
    }
}

/// The XP at which each level starts, counted from the start of level 1.
pub struct Ladder(Vec<f64>);

impl Ladder {
    pub fn new(rules: &Rules) -> Result<Self> {
        let xp = &rules.xp;
        let cap = rules.level.cap;
        if !(1..=HIGHEST_LEVEL).contains(&cap) {
            return Err(Error::new(format!("`level.cap` must be from 1 to {HIGHEST_LEVEL}")));
        }
        let mut cost = xp.base_cost;
        let mut starts = vec![0.0];
        for level in 2..=cap {
            let growth = match level {
                _ if level >= xp.late_from_level => xp.late_growth,
                _ if level >= xp.middle_from_level => xp.middle_growth,
                _ => xp.growth,
            };
            // The mod multiplies 32-bit floats, and rounds at every level.
            cost = if xp.costs_are_rounded {
                (cost as f32 * growth as f32).round_ties_even().into()
            } else {
                cost * growth
            };
            if !(1.0..1e15).contains(&cost) {
                return Err(Error::new(format!(
                    "with these `xp` figures, level {level} would cost {} XP",
                    plain(cost)
                ))
                .help("a growth is a factor: 15% more a level is 1.15"));
            }
            starts.push(starts[starts.len() - 1] + cost);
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
