//! Talent points, what they are spent on, and the stats that follow.

use super::rules::{Rules, Stat, Talent};
use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::model::request::Request;

const PSYCASTS_IN_PATH: f64 = 10.0;

/// Each column's name, label and type, in the order of [`Talents::outcome`].
pub const COLUMNS: [(&str, &str, Type); 10] = [
    ("talent_points", "Talent points earned", Type::Whole),
    ("foci", "Focus types bought", Type::Whole),
    ("paths", "Paths opened", Type::Whole),
    ("psycasts", "Psycasts learnt", Type::Whole),
    ("stat_upgrades", "Stat upgrades", Type::Whole),
    ("unspent_points", "Talent points in hand", Type::Whole),
    ("sensitivity", "Psychic sensitivity", Type::Real),
    ("heat_limit", "Neural heat limit", Type::Real),
    ("heat_recovery", "Neural heat recovery a second", Type::Real),
    ("psyfocus_cost", "Factor on the psyfocus that psycasts cost", Type::Real),
];

pub struct Talents {
    /// How many points go, in this order, to foci, paths and psycasts.
    plan: [f64; 3],
    pub buys_stats: bool,
    innate_sensitivity: f64,
    pain: f64,
    heat: Stat,
    recovery: Stat,
    rules: Talent,
    cost_cut: f64,
}

impl Talents {
    pub fn read(request: &mut Request, rules: &Rules) -> Result<Self> {
        let mut number = |key, ty, most: i32| {
            request.optional(key, |number| number.fixed(ty, Bounds::new(0, most)))
        };
        let plan = [
            number("buy_foci", Type::Whole, 10)?,
            number("buy_paths", Type::Whole, 300)?,
            number("buy_psycasts", Type::Whole, 300)?,
        ];
        let plan = plan.map(Option::unwrap_or_default);
        let sensitivity = number("sensitivity", Type::Real, 100)?;
        let pain = number("pain", Type::Real, 1)?;
        if plan[2] > PSYCASTS_IN_PATH * plan[1] {
            return Err(request.error(
                "buy_psycasts",
                "a psycast needs its path: `buy_paths` must be at least a tenth of `buy_psycasts`",
            ));
        } else if sensitivity == Some(0.0) {
            return Err(
                request.error("sensitivity", "a pawn with no psychic sensitivity cannot meditate")
            );
        }
        Ok(Self {
            plan,
            buys_stats: request.get("spare_points").choice(&[("kept", false), ("stats", true)])?,
            innate_sensitivity: sensitivity.unwrap_or(1.0),
            pain: pain.unwrap_or(0.0),
            heat: rules.heat.clone(),
            recovery: rules.recovery.clone(),
            rules: rules.talent.clone(),
            cost_cut: rules.psyfocus.cost_cut_per_upgrade,
        })
    }

    fn spare_points(&self, level: f64) -> f64 {
        (level + f64::from(self.rules.extra_points) - self.plan.iter().sum::<f64>()).max(0.0)
    }

    pub fn upgrades_bought(&self, level: f64) -> f64 {
        if self.buys_stats { self.spare_points(level) } else { 0.0 }
    }

    /// The values of [`COLUMNS`]. Each is monotone in the level, and in the upgrades that the
    /// request gives.
    pub fn outcome(&self, level: f64, given_upgrades: f64) -> [f64; COLUMNS.len()] {
        let points = level + f64::from(self.rules.extra_points);
        let spent =
            |on: usize| (points - self.plan[..on].iter().sum::<f64>()).clamp(0.0, self.plan[on]);
        let upgrades = given_upgrades + self.upgrades_bought(level);
        let sensitivity = self.innate_sensitivity + self.rules.sensitivity_per_upgrade * upgrades;
        [
            points,
            spent(0),
            spent(1),
            spent(2),
            upgrades,
            self.spare_points(level) - self.upgrades_bought(level),
            sensitivity,
            self.heat.at(level, upgrades)
                * if self.rules.sensitivity_scales_heat { sensitivity } else { 1.0 },
            self.recovery.at(level, upgrades) * (1.0 + self.rules.recovery_per_pain * self.pain),
            (1.0 - self.cost_cut * upgrades).max(0.0),
        ]
    }
}
