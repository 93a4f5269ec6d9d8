//! Market values, worked out from the defs as the game does it.

use std::collections::HashMap;
use std::fmt;

use indexmap::IndexSet;

use super::defs::{Defs, Recipe, Thing};
use crate::model::figure::{figures, positive, weight};

pub const MARKET_VALUE: &str = "MarketValue";
const WORK_TO_MAKE: &str = "WorkToMake";
const WORK_TO_BUILD: &str = "WorkToBuild";
/// The stats that prices come from.
pub const STATS: [&str; 3] = [MARKET_VALUE, WORK_TO_MAKE, WORK_TO_BUILD];

/// No game has a longer chain of ingredients, and one of any length would exhaust the stack.
const MOST_DEPTH: usize = 100;
/// Any dearer price counts as this, so that sums of prices stay finite.
const MOST: f64 = 1e12;

figures! {
    PriceRules {
        /// What one tick of work adds.
        per_work: f64 as "weight",
        /// The price of a unit of stuff, for a thing that is priced without one.
        unknown_stuff: f64 as "weight",
        /// How many units of a stuff with `smallVolume` take the place of one.
        small_volume_factor: f64 as "weight",
        /// A price above this is rounded to a multiple of `step`.
        rounded_above: f64 as "weight",
        /// So is an amount of work above this.
        work_rounded_above: f64 as "weight",
        step: f64 as "positive",
    }
}

impl PriceRules {
    pub const GAME: Self = Self {
        per_work: 0.0036,
        unknown_stuff: 2.0,
        small_volume_factor: 10.0,
        rounded_above: 200.0,
        work_rounded_above: 300.0,
        step: 5.0,
    };

    fn rounded(&self, value: f64, above: f64) -> f64 {
        // Sums of decimals pick up noise, which must not decide a tie.
        let value = (value.clamp(0.0, MOST) * 1e6).round() / 1e6;
        if value > above { (value / self.step).round_ties_even() * self.step } else { value }
    }
}

/// Why a thing has no price.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unpriced<'a> {
    /// An ingredient is not among the defs.
    Lacks { thing: &'a str, ingredient: &'a str },
    /// This thing is among its own ingredients, or has too long a chain of them.
    Endless(&'a str),
}

impl fmt::Display for Unpriced<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lacks { thing, ingredient } => {
                write!(f, "{thing} is made from {ingredient}, which is no ThingDef that is loaded")
            }
            Self::Endless(thing) => write!(f, "the ingredients of {thing} lead back to it"),
        }
    }
}

pub type Price<'a> = Result<f64, Unpriced<'a>>;

/// Works out prices on demand, since a copy of the game may lack the ingredients of what no pawn gets.
pub struct Prices<'a> {
    defs: &'a Defs,
    rules: &'a PriceRules,
    /// The prices with no stuff. One that is being worked out is [`Unpriced::Endless`].
    known: HashMap<&'a str, Price<'a>>,
    depth: usize,
    /// The table and name of each def that a price so far has come from.
    pub sources: IndexSet<(&'static str, &'a str)>,
}

impl<'a> Prices<'a> {
    pub fn new(defs: &'a Defs, rules: &'a PriceRules) -> Self {
        Self { defs, rules, known: HashMap::new(), depth: 0, sources: IndexSet::new() }
    }

    /// The price of one of the defs' things, at normal quality and with no stuff.
    pub fn of(&mut self, name: &'a str) -> Price<'a> {
        if let Some(known) = self.known.get(name) {
            return *known;
        } else if self.depth == MOST_DEPTH {
            return Err(Unpriced::Endless(name));
        }
        self.known.insert(name, Err(Unpriced::Endless(name)));
        self.depth += 1;
        let price = self.made_of(name, None);
        self.depth -= 1;
        self.known.insert(name, price);
        price
    }

    pub fn made_of(&mut self, name: &'a str, stuff: Option<&'a str>) -> Price<'a> {
        let Self { defs, rules, .. } = *self;
        self.sources.extend([name].into_iter().chain(stuff).map(|own| ("ThingDef", own)));
        let thing = &defs.things[name];
        let stat = |stat: &str| {
            let props = stuff.and_then(|stuff| defs.things[stuff].stuff_props.as_ref());
            let factor = props.and_then(|own| own.stat_factors.stat(stat)).unwrap_or(1.0);
            let offset = props.and_then(|own| own.stat_offsets.stat(stat)).unwrap_or(0.0);
            thing.stat_bases.stat(stat).unwrap_or(1.0) * factor + offset
        };
        if thing.stat_bases.stat(MARKET_VALUE).is_some() {
            return Ok(rules.rounded(stat(MARKET_VALUE), rules.rounded_above));
        }

        let mut price = 0.0;
        for (ingredient, count) in ingredients(defs, name) {
            if !defs.things.contains_key(ingredient) {
                return Err(Unpriced::Lacks { thing: name, ingredient });
            }
            price += count * self.of(ingredient)?;
        }
        let unit = match stuff {
            None => rules.unknown_stuff,
            Some(own) if defs.things[own].small_volume => self.of(own)? * rules.small_volume_factor,
            Some(own) => self.of(own)?,
        };
        price += thing.cost_stuff_count.max(0.0) * unit;

        let own_work = |name| rules.rounded(stat(name), rules.work_rounded_above);
        let (work, products) = match recipe_for_price(defs, name) {
            Some((recipe_name, recipe)) => {
                self.sources.insert(("RecipeDef", recipe_name));
                let products = recipe.products.counts().map(|(_, count)| count).sum::<f64>();
                (recipe.work_amount, products.max(1.0))
            }
            // The recipe that the game makes for it has no ingredients, and no work of its own.
            None if has_no_cost(thing) && thing.recipe_maker.is_some() => (0.0, 1.0),
            None => (own_work(WORK_TO_MAKE).max(own_work(WORK_TO_BUILD)), 1.0),
        };
        if work > 2.0 {
            price += rules.per_work * work;
        }
        Ok(rules.rounded(price / products, rules.rounded_above))
    }
}

fn has_no_cost(thing: &Thing) -> bool {
    thing.cost_list.0.is_empty() && thing.cost_stuff_count <= 0.0
}

/// The recipe that a thing is priced from, if it has neither a value nor a cost of its own.
pub fn recipe_for_price<'a>(defs: &'a Defs, name: &str) -> Option<(&'a String, &'a Recipe)> {
    let thing = defs.things.get(name)?;
    let needs_one = has_no_cost(thing) && thing.stat_bases.stat(MARKET_VALUE).is_none();
    needs_one.then(|| defs.recipes.iter().find(|(_, recipe)| recipe.makes(name))).flatten()
}

/// What a thing is made from, and how much of each.
pub fn ingredients<'a>(defs: &'a Defs, name: &str) -> Vec<(&'a str, f64)> {
    match (recipe_for_price(defs, name), defs.things.get(name)) {
        (Some((_, recipe)), _) => recipe.fixed_ingredients().collect(),
        (None, thing) => thing.into_iter().flat_map(|own| own.cost_list.counts()).collect(),
    }
}
