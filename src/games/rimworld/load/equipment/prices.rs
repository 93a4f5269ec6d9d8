//! Prices that cannot be worked out, or that come to nothing.

use super::Checker;
use crate::games::rimworld::prices::{
    MARKET_VALUE, PriceRules, Prices, STATS, Unpriced, recipe_for_price,
};
use crate::model::problem::{Cost, Problem, ProblemKind};

impl Checker<'_> {
    pub(super) fn stats(&mut self) {
        let things = self.defs.things.keys();
        for (name, def) in
            things.filter_map(|name| Some((name, self.written.get("ThingDef", name)?)))
        {
            for stat in def.element.field("statBases").iter().flat_map(|list| &list.children) {
                let outcome = "The price is worked out without it.";
                self.require_spelling(("StatDef", &stat.name), &STATS, ("ThingDef", name), outcome);
            }
        }
    }

    pub(super) fn prices(&mut self) {
        let defs = self.defs;
        let tags = defs.kinds.values().filter(|kind| defs.is_humanlike(kind));
        let tags: Vec<String> = tags.flat_map(|kind| kind.weapon_tags.clone()).collect();
        let mut prices = Prices::new(defs, &PriceRules::GAME);
        for (name, thing) in &defs.things {
            let id = ("ThingDef", name.as_str());
            let value = thing.stat_bases.stat(MARKET_VALUE).map(|value| (MARKET_VALUE, value));
            let mut amounts = value.into_iter().chain(thing.cost_list.counts());
            if let Some((field, _)) = amounts.find(|(_, amount)| *amount < 0.0) {
                let message = format!("Its <{field}> is below 0, though no price can be.");
                let problem = Problem::warning(ProblemKind::BadValue, message);
                self.report(problem.fix("Write a number above 0."), id, field);
                continue;
            } else if !thing.has_any_tag(&tags) && thing.tech_hediffs_tags.is_empty() {
                continue;
            }
            match prices.of(name) {
                Ok(0.0) if thing.is_weapon() && thing.generate_allow_chance > 0.0 => {
                    let message = "This weapon's price is 0. The game picks weapons by their \
                                   price, so no pawn ever gets it.";
                    let fix = "Give it a <MarketValue> in its <statBases>, or a <costList>.";
                    let problem = Problem::warning(ProblemKind::NeverSeen, message).fix(fix);
                    self.report(problem, id, MARKET_VALUE);
                }
                Ok(_) => {}
                Err(why) => self.unpriced(why),
            }
        }
        for (stuff, _) in defs.things.iter().filter(|(_, own)| own.stuff_props.is_some()) {
            if let Err(why) = prices.of(stuff) {
                self.unpriced(why);
            }
        }
    }

    fn unpriced(&mut self, why: Unpriced) {
        const OUTCOME: &str = "Its price cannot be worked out, so it is left out of the odds, with \
                               all that is made from it.";
        match why {
            Unpriced::Lacks { thing, ingredient } => {
                let recipe = recipe_for_price(self.defs, thing);
                let holder = recipe.map_or(("ThingDef", thing), |own| ("RecipeDef", own.0));
                self.require(("ThingDef", ingredient), holder, OUTCOME);
            }
            Unpriced::Endless(thing) => {
                let message = format!("The ingredients of {thing} lead back to it. {OUTCOME}");
                let problem = Problem::error(ProblemKind::BadValue, Cost::Field, message);
                let problem = problem.fix("Give one of them a <MarketValue>.").about(thing);
                let mut prices = Prices::new(self.defs, &PriceRules::GAME);
                prices.of(thing).ok();
                let place = prices.sources.iter().find_map(|&id| self.place(id, "costList"));
                place.into_iter().for_each(|place| self.log.add(problem.clone(), &place));
            }
        }
    }
}
