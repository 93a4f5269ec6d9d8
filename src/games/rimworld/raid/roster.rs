//! What a faction's raids can buy: its group makers, with each kind split by xenotype and priced.

use indexmap::{IndexMap, IndexSet};

use crate::base::bounds::Bounds;
use crate::base::curve::Curve;
use crate::games::rimworld::defs::{Defs, GroupMaker};
use crate::games::rimworld::forms::Weight;
use crate::games::rimworld::pawn::diagnosis::Fault;
use crate::games::rimworld::pawn::xenotype::{self, BASELINER, Chances};
use crate::model::figure::{figures, never_negative, weight};

const STRATEGY: &str = "ImmediateAttack";
/// Costs are decimals, whose sums pick up noise. One that equals the points left is affordable.
pub const NOISE: f64 = 1e-6;

figures! {
    Rules {
        raid: RaidRules,
    }

    RaidRules {
        /// What an option's weight is multiplied by, at its cost over the highest so far.
        weight_by_cost: Curve as "never_negative",
        /// The cost limit is at least the cheapest fighter times this.
        least_limit_factor: f64 as "weight",
        /// The years after which each boss can come, even if it has not been defeated.
        boss_years: IndexMap<String, Weight>,
    }
}

impl Rules {
    pub fn of_game() -> Self {
        let bosses = [("Mech_Diabolus", 2.0), ("Mech_Warqueen", 4.0), ("Mech_Apocriton", 6.0)];
        Self {
            raid: RaidRules {
                weight_by_cost: Curve::fixed(&[(0.2, 0.01), (0.3, 0.3), (0.5, 1.0)]),
                least_limit_factor: 1.2,
                boss_years: bosses.map(|(kind, years)| (kind.to_owned(), Weight(years))).into(),
            },
        }
    }
}

/// The state of the game in which a raid comes.
#[derive(Clone, Copy)]
pub struct Conditions {
    pub has_xenotypes: bool,
    /// Infinite once the bosses have been defeated.
    pub years: f64,
}

pub struct Roster {
    pub makers: Vec<Maker>,
    limit_curve: Option<Curve>,
    least_limit: f64,
    pub faults: Vec<Fault>,
    /// The kinds that its makers name and the defs lack. Without their costs, no raid can be worked out.
    pub lacking: IndexSet<String>,
}

pub struct Maker {
    commonality: f64,
    most_points: f64,
    allows_strategy: bool,
    /// The cheapest comes first.
    pub options: Vec<Recruit>,
}

/// One of the game's options: a kind with a xenotype.
pub struct Recruit {
    /// Positions among the defs. A pawn that is not humanlike is priced by a xenotype, but has none.
    pub kind: usize,
    pub xenotype: Option<usize>,
    pub weight: f64,
    pub cost: f64,
    /// The kind's own cost, which is what the limit is held against.
    pub power: f64,
    pub most: u32,
    pub is_leader: bool,
    is_fighter: bool,
    /// Whether it can only come once a humanlike pawn has.
    pub needs_handler: bool,
    pub is_humanlike: bool,
}

impl Recruit {
    /// For one that costs nothing, the def that makes it so, and the field.
    pub fn cause_of_no_cost<'a>(&self, defs: &'a Defs) -> (&'a str, &'static str) {
        let xenotype = self.xenotype.and_then(|own| defs.xenotypes.get_index(own));
        match xenotype.filter(|_| self.power > 0.0) {
            Some((name, _)) => (name, "combatPowerFactor"),
            None => {
                (defs.kinds.get_index(self.kind).expect("it was found by name").0, "combatPower")
            }
        }
    }
}

impl Roster {
    pub fn new(defs: &Defs, name: &str, conditions: Conditions, rules: &RaidRules) -> Self {
        let (name, faction) = defs.factions.get_key_value(name).expect("it was found by name");
        let (mut faults, mut lacking) = (Vec::new(), IndexSet::new());
        let mut maker = |def: &GroupMaker| {
            let mut options = Vec::new();
            for (kind_name, weight) in def.options.iter() {
                if rules.boss_years.get(kind_name).is_some_and(|own| conditions.years < own.0) {
                    continue;
                }
                let Some((index, kind_name, kind)) = defs.kinds.get_full(kind_name) else {
                    lacking.insert(kind_name.to_owned());
                    continue;
                };
                let is_split = conditions.has_xenotypes && faction.humanlike_faction;
                let mut shares = match is_split {
                    true => xenotype::shares(
                        defs,
                        (kind_name, kind),
                        Some((name, faction)),
                        &mut faults,
                    ),
                    false => Chances::from([(BASELINER, 1.0)]),
                };
                shares.retain(|_, share| *share > NOISE);
                // A race that the game folder lacks is taken to be like its faction.
                let is_humanlike = defs
                    .race(&kind.race)
                    .map_or(faction.humanlike_faction, |own| own.is_humanlike());
                for (xenotype, share) in shares {
                    let found = defs.xenotypes.get_full(xenotype);
                    let factor =
                        found.filter(|_| is_split).map_or(1.0, |own| own.2.combat_power_factor);
                    options.push(Recruit {
                        kind: index,
                        xenotype: is_humanlike
                            .then(|| found.map_or(defs.xenotypes.len(), |own| own.0)),
                        weight: weight.0 * share,
                        cost: kind.combat_power * factor,
                        power: kind.combat_power,
                        most: kind.max_per_group.map_or(u32::MAX, |most| most.max(0) as u32),
                        is_leader: kind.faction_leader,
                        is_fighter: kind.is_fighter,
                        needs_handler: faction.humanlike_faction && !is_humanlike,
                        is_humanlike,
                    });
                }
            }
            options.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            Maker {
                commonality: def.commonality,
                most_points: def.max_total_points,
                allows_strategy: def.disallowed_strategies.iter().all(|own| own != STRATEGY),
                options,
            }
        };
        let makers: Vec<Maker> = faction
            .pawn_group_makers
            .iter()
            .filter(|own| own.is_for_combat())
            .map(&mut maker)
            .collect();
        let fighters = makers.iter().flat_map(|own| &own.options).filter(|own| own.is_fighter);
        let cheapest = fighters.map(|own| own.cost).reduce(f64::min).unwrap_or(0.0);
        Self {
            limit_curve: faction.max_pawn_cost_per_total_points_curve.clone(),
            least_limit: rules.least_limit_factor * cheapest,
            makers,
            faults,
            lacking,
        }
    }

    /// The options of the makers that a plain attack can ever pick.
    pub fn options(&self) -> impl Iterator<Item = &Recruit> {
        let makers = self.makers.iter().filter(|own| own.allows_strategy && own.commonality > 0.0);
        makers.flat_map(|maker| &maker.options)
    }

    /// An option that costs nothing, and that could be bought without end.
    pub fn endless(&self) -> Option<&Recruit> {
        let is_endless =
            |own: &&Recruit| own.most == u32::MAX && !own.is_leader && own.weight > 0.0;
        self.options().filter(is_endless).find(|own| own.cost <= 0.0)
    }

    /// The greatest `combatPower` that a raid of these points can have.
    pub fn limit(&self, points: f64) -> f64 {
        let own = self.limit_curve.as_ref().map_or(points, |curve| curve.at(points).min(points));
        own.max(self.least_limit)
    }

    /// Bounds on that, for a range of points.
    pub fn limits(&self, points: Bounds) -> Bounds {
        let curve = self.limit_curve.as_ref().map_or(points, |curve| curve.over(points));
        curve.corners(points, f64::min).map(|own| own.max(self.least_limit))
    }

    /// The weight of each maker. It takes no notice of the limit, so the one that is picked may have
    /// nothing to buy.
    pub fn weights(&self, points: f64) -> impl Iterator<Item = f64> {
        self.makers.iter().map(move |maker| {
            let has_option = maker.options.first().is_some_and(|own| own.cost <= points + NOISE);
            let is_open = maker.allows_strategy && points <= maker.most_points && has_option;
            if is_open { maker.commonality } else { 0.0 }
        })
    }

    /// The exact chance that a raid has nobody in it.
    pub fn chance_empty(&self, points: f64) -> f64 {
        let limit = self.limit(points);
        let can_start = |own: &Recruit| {
            own.cost <= points + NOISE
                && own.power <= limit + NOISE
                && own.most > 0
                && own.weight > 0.0
                && !own.needs_handler
        };
        let barren = self.makers.iter().zip(self.weights(points));
        let barren = barren.filter(|(maker, _)| !maker.options.iter().any(can_start));
        let (barren, all): (f64, f64) =
            (barren.map(|(_, weight)| weight).sum(), self.weights(points).sum());
        if all > 0.0 { barren / all } else { 1.0 }
    }
}
