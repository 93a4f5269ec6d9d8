//! What focus objects, their surroundings and wealth add to the rate of meditation.

use super::rules::Rules;
use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::names::Names;
use crate::expr::Binary::{Add, Divide, Max, Min, Multiply, Subtract};
use crate::expr::{Expr, Input};
use crate::model::Inputs;
use crate::model::request::Request;

pub const TREE: &str = "anima_tree";
const STRENGTHS: Bounds = Bounds { low: 0.0, high: 5.0 };

pub struct Object {
    pub name: &'static str,
    kind: &'static str,
    pub strength: f64,
    pub neighbour_gain: f64,
    pub most_neighbours: i32,
}

const fn object(
    name: &'static str,
    kind: &'static str,
    strength: f64,
    neighbour_gain: f64,
    most_neighbours: i32,
) -> Object {
    Object { name, kind, strength, neighbour_gain, most_neighbours }
}

/// The focus objects. An object's neighbours are others like it or, for a natural object, animus
/// stones.
pub const OBJECTS: [Object; 27] = [
    object("wall", "minimal", 0.22, 0.0, 0),
    object("awful_sculpture", "artistic", 0.12, 0.0, 8),
    object("poor_sculpture", "artistic", 0.16, 0.0, 8),
    object("sculpture", "artistic", 0.20, 0.01, 8),
    object("good_sculpture", "artistic", 0.22, 0.01, 8),
    object("excellent_sculpture", "artistic", 0.24, 0.01, 8),
    object("masterwork_sculpture", "artistic", 0.26, 0.02, 8),
    object("legendary_sculpture", "artistic", 0.28, 0.02, 8),
    object("large_stele", "artistic", 0.15, 0.0, 0),
    object("grand_stele", "artistic", 0.18, 0.0, 0),
    object("grave", "morbid", 0.06, 0.01, 4),
    object("occupied_grave", "morbid", 0.16, 0.02, 4),
    object("relatives_grave", "morbid", 0.26, 0.02, 4),
    object("sarcophagus", "morbid", 0.10, 0.01, 4),
    object("occupied_sarcophagus", "morbid", 0.20, 0.02, 4),
    object("relatives_sarcophagus", "morbid", 0.30, 0.02, 4),
    object("torch", "flame", 0.10, 0.01, 8),
    object("campfire", "flame", 0.12, 0.02, 8),
    object("brazier", "flame", 0.15, 0.02, 8),
    object("throne", "dignified", 0.15, 0.0, 0),
    object("fitting_throne", "dignified", 0.23, 0.0, 0),
    object(TREE, "natural", 0.28, 0.02, 4),
    object("small_shrine", "natural", 0.22, 0.02, 4),
    object("large_shrine", "natural", 0.30, 0.02, 4),
    object("animus_stone", "natural", 0.34, 0.02, 4),
    object("research_bench", "science", 0.0, 0.0, 0),
    object("archotech", "archotech", 0.0, 0.0, 0),
];

pub struct Focus {
    pub strength: Input,
    /// At an anima tree, what buildings take from the growth of grass.
    pub tree_penalty: Option<Expr>,
}

struct Site<'a> {
    request: &'a mut Request,
    rules: &'a Rules,
    last_day: u32,
}

impl Focus {
    pub fn read(inputs: &mut Inputs, rules: &Rules, last_day: u32) -> Result<Self> {
        let names: Names = OBJECTS.iter().map(|object| object.name).collect();
        let place = inputs.request.get("focus").value;
        let is_name =
            |text: &str| text.chars().all(|c| c.is_alphabetic() || matches!(c, ' ' | '_' | '-'));
        let mut site = Site { request: &mut inputs.request, rules, last_day };
        let mut main = None;
        let mut strength = if place.as_str().is_some_and(is_name) {
            main = site
                .request
                .optional("focus", |focus| focus.name("focus object", &names))?
                .map(|index| &OBJECTS[index]);
            match main {
                Some(object) => site.strength(object, true)?,
                None => Expr::number(0.0),
            }
        } else {
            site.request.get("focus").daily(Type::Real, STRENGTHS, last_day)?.expr().value.clone()
        };

        // Only the strongest focus of each type counts.
        let others = site
            .request
            .optional("other_foci", |others| others.names("focus object", &names))?
            .unwrap_or_default();
        let mut others: Vec<&Object> = others.into_iter().map(|index| &OBJECTS[index]).collect();
        others.sort_by(|a, b| rules.focus[b.name].0.total_cmp(&rules.focus[a.name].0));
        let mut kinds = Vec::from_iter(main.map(|object| object.kind));
        for other in others {
            let added = site.strength(other, false)?;
            if rules.foci.types_stack && !kinds.contains(&other.kind) {
                strength = strength.combined(Add, added);
                kinds.push(other.kind);
            } else {
                let why = if rules.foci.types_stack {
                    "its type is counted already"
                } else {
                    "foci do not stack under these rules"
                };
                inputs.warnings.add(format!("`{}` adds nothing: {why}.", other.name));
            }
        }
        if site.request.given("nearby_wealth").is_some() {
            let colony = site
                .number("colony_wealth", 1e12)?
                .combined(Max, Expr::number(rules.foci.least_colony_wealth));
            let share = site.number("nearby_wealth", 1e12)?.combined(Divide, colony);
            let gain = share.combined(Multiply, Expr::number(rules.foci.wealth_factor));
            strength = strength
                .combined(Add, gain.combined(Min, Expr::number(rules.foci.most_from_wealth)));
        }
        let tree_penalty =
            main.filter(|object| object.name == TREE).map(|_| site.penalty(TREE)).transpose()?;
        Ok(Self {
            strength: Input::new("focus", place.with(strength), &Type::Real, STRENGTHS)?,
            tree_penalty,
        })
    }
}

impl Site<'_> {
    fn number(&mut self, key: &str, most: f64) -> Result<Expr> {
        Ok(self.request.get(key).daily(Type::Real, Bounds::new(0, most), self.last_day)?.as_part())
    }

    fn penalty(&mut self, name: &str) -> Result<Expr> {
        match self.rules.foci.building_penalty.get(name) {
            Some(curve) => Ok(self.number("buildings", 1e4)?.along(curve)),
            None => Ok(Expr::number(0.0)),
        }
    }

    fn strength(&mut self, object: &Object, is_main: bool) -> Result<Expr> {
        let foci = &self.rules.foci;
        let number = Expr::number;
        let mut strength =
            number(self.rules.focus[object.name].0).combined(Subtract, self.penalty(object.name)?);
        if let Some(gain) = foci.neighbour_gain.get(object.name).filter(|_| is_main) {
            let counted = self
                .number("neighbours", 1e4)?
                .combined(Min, number(object.most_neighbours.into()));
            strength = strength.combined(Add, counted.combined(Multiply, number(gain.0)));
        }
        let own = match object.kind {
            "dignified" => self.number("impressiveness", 1e4)?.along(&foci.throne_room),
            "science" => {
                self.number("research_speed", 10.0)?.combined(Multiply, number(foci.science_share))
            }
            "archotech" => {
                let items = self.number("archotech_items", 1e4)?;
                let each = self.number("archotech_value", 1e9)?;
                let items = items.clamped(Bounds::new(1, foci.archotech_most_items.max(1)));
                if foci.archotech_is_product {
                    let value = items
                        .clone()
                        .combined(Multiply, each)
                        .clamped(Bounds::new(1, foci.archotech_most_value.max(1.0)));
                    items.combined(Multiply, value).combined(Divide, number(foci.archotech_divisor))
                } else {
                    let others = items
                        .combined(Subtract, number(1.0))
                        .combined(Multiply, number(foci.archotech_gain_each));
                    each.along(&foci.archotech_curve).combined(Add, others)
                }
            }
            _ => number(0.0),
        };
        Ok(strength.combined(Add, own).combined(Max, number(0.0)))
    }
}
