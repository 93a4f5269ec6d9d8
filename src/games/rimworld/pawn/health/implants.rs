//! Implants and artificial parts, which a kind buys from a budget.

use smallvec::SmallVec;

use super::anatomy::{Anatomy, Threat};
use super::exam::{Exam, Survived, any_of};
use super::record::Source;
use crate::games::rimworld::defs::{Recipe, Thing};
use crate::games::rimworld::forms::is_class;
use crate::games::rimworld::pawn::request::{MONEY, PawnRequest};
use crate::games::rimworld::prices::Prices;
use crate::random::{RunningSums, Stream};

#[derive(Default)]
pub struct Implants {
    money: [f64; 2],
    required: Vec<Item>,
    /// Those that the kind's tags allow, and that its money can buy.
    on_offer: Vec<Item>,
    /// The slots that the required ones leave, each of which is tried with `chance`.
    slots: u32,
    chance: f64,
}

struct Item {
    price: f64,
    is_violent: bool,
    ways: Vec<Surgery>,
}

struct Surgery {
    hediff: Option<usize>,
    parts: Vec<usize>,
    replaces_part: bool,
    incompatible_tags: Vec<String>,
}

impl Surgery {
    fn of_recipe(anatomy: &Anatomy, recipe: &Recipe) -> Self {
        Self {
            hediff: anatomy.find(&recipe.adds_hediff),
            parts: anatomy.body.parts_where(|part| {
                recipe.applied_on_fixed_body_parts.contains(&part.def_name)
                    || part
                        .groups
                        .iter()
                        .any(|own| recipe.applied_on_fixed_body_part_groups.contains(own))
            }),
            replaces_part: is_class(&recipe.worker_class, "Recipe_InstallArtificialBodyPart"),
            incompatible_tags: recipe.incompatible_with_hediff_tags.clone(),
        }
    }

    fn suits(&self, hediff: usize, part: usize, exam: &Exam) -> bool {
        let (anatomy, record) = (exam.anatomy, &*exam.record);
        if self.replaces_part {
            let has_just_it = record.on(part).map(|own| own.hediff).eq([Some(hediff)]);
            return record.has_natural_parent(&anatomy.body, part) && !has_just_it;
        }
        let is_in_the_way = |other: usize| {
            let mut tags = anatomy.hediffs[other].def.tags.iter();
            other == hediff || tags.any(|tag| self.incompatible_tags.contains(tag))
        };
        exam.is_natural(part) && !record.on(part).filter_map(|own| own.hediff).any(is_in_the_way)
    }
}

impl Item {
    fn fit(&self, stream: &mut Stream, exam: &mut Exam) -> Survived {
        let Some(way) = self.ways.get(stream.below(self.ways.len())) else { return Ok(()) };
        let Some(hediff) = way.hediff else { return Ok(()) };
        match any_of(&way.parts, stream, |part| way.suits(hediff, part, exam)) {
            None => Ok(()),
            part => exam.give((Source::Implant, hediff), part, None, stream),
        }
    }
}

impl Implants {
    /// A thing that has no price is left out, and the loader has said why.
    pub fn new<'a>(
        pawn_request: &PawnRequest<'a>,
        anatomy: &Anatomy,
        prices: &mut Prices<'a>,
    ) -> Self {
        let PawnRequest { defs, kind, .. } = *pawn_request;
        if pawn_request.is_newborn() {
            return Self::default();
        }
        let own_recipes = &defs.things[&kind.race].recipes;
        let mut item = |(name, thing): (&'a String, &'a Thing)| {
            let price = prices.of(name).ok()?;
            let mut ways = Vec::new();
            for (recipe_name, recipe) in defs.recipes.iter().filter(|(_, own)| own.takes(name)) {
                if recipe.recipe_users.contains(&kind.race) || own_recipes.contains(recipe_name) {
                    prices.sources.insert(("RecipeDef", recipe_name));
                    ways.push(Surgery::of_recipe(anatomy, recipe));
                }
            }
            let by_use = thing.comps.iter().find(|comp| comp.installs_implant() && ways.is_empty());
            ways.extend(by_use.map(|comp| Surgery {
                hediff: anatomy.find(&comp.hediff_def),
                parts: anatomy.body.parts_where(|part| part.def_name == comp.body_part),
                replaces_part: false,
                incompatible_tags: Vec::new(),
            }));
            Some(Item { price, is_violent: thing.violent_tech_hediff, ways })
        };

        let required =
            kind.tech_hediffs_required.iter().filter_map(|own| defs.things.get_key_value(own));
        let required: Vec<Item> = required.filter_map(&mut item).collect();
        let slots = (kind.tech_hediffs_max_amount as u32).saturating_sub(required.len() as u32);
        let is_offered = |(_, thing): &(&String, &Thing)| {
            let meets =
                |tags: &[String]| thing.tech_hediffs_tags.iter().any(|own| tags.contains(own));
            thing.is_tech_hediff
                && meets(&kind.tech_hediffs_tags)
                && !meets(&kind.tech_hediffs_disallow_tags)
                && slots > 0
                && kind.tech_hediffs_chance > 0.0
        };
        let money = kind.tech_hediffs_money.drawn_between(MONEY);
        let most_left = money[1] - required.iter().map(|own| own.price).sum::<f64>();
        let on_offer = defs.things.iter().filter(is_offered).filter_map(item);
        let on_offer: Vec<Item> = on_offer.filter(|own| own.price <= most_left).collect();
        let slots = if on_offer.is_empty() { 0 } else { slots };
        Self { money, required, on_offer, slots, chance: kind.tech_hediffs_chance.min(1.0) }
    }

    /// How many slots buy something.
    pub fn count(&self, stream: &mut Stream) -> u32 {
        (0..self.slots).map(|_| u32::from(stream.chance(self.chance))).sum()
    }

    pub fn chance_of_no_purchase(&self) -> f64 {
        libm::pow(1.0 - self.chance, self.slots.into())
    }

    pub fn are_required(&self) -> bool {
        !self.required.is_empty()
    }

    pub fn roll(&self, purchases: u32, stream: &mut Stream, exam: &mut Exam) -> Survived {
        let mut money = stream.between(self.money);
        for item in &self.required {
            money -= item.price;
            item.fit(stream, exam)?;
        }
        let mut bought: SmallVec<[usize; 4]> = SmallVec::new();
        for _ in 0..purchases {
            let weight = |(index, item): (usize, &Item)| {
                let is_refused = item.is_violent && exam.patient.is_peaceful;
                if item.price > money || is_refused || bought.contains(&index) {
                    0.0
                } else {
                    item.price
                }
            };
            let sums: RunningSums = self.on_offer.iter().enumerate().map(weight).collect();
            let Some(index) = sums.pick(stream.unit()) else { break };
            bought.push(index);
            money -= self.on_offer[index].price;
            self.on_offer[index].fit(stream, exam)?;
        }
        Ok(())
    }

    /// Those that every pawn gets, and those that take a purchase.
    pub fn threats(&self, anatomy: &Anatomy) -> [Vec<Threat>; 2] {
        [&self.required, &self.on_offer].map(|items| {
            let ways = items.iter().flat_map(|item| &item.ways).filter(|way| !way.parts.is_empty());
            ways.filter_map(|way| Some(anatomy.threat(way.hediff?, &way.parts))).collect()
        })
    }
}
