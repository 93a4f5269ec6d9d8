//! Faults in prices, weapon tags, bodies and hediffs, each of which would otherwise pass for a zero.

use indexmap::IndexSet;
use itertools::Itertools;

use super::gaps::Gaps;
use super::log::{Log, quoted};
use super::written::Written;
use crate::base::names::nearest;
use crate::base::source::Place;
use crate::games::rimworld::body::Body;
use crate::games::rimworld::defs::Defs;
use crate::games::rimworld::prices::{
    MARKET_VALUE, PriceRules, Prices, Unpriced, recipe_for_price,
};
use crate::model::problem::{Cost, Problem, ProblemKind, Severity};
use crate::xml::Element;

/// The type and the name of a def.
type Id<'a> = (&'a str, &'a str);

pub fn check(defs: &Defs, written: &Written, gaps: &Gaps, log: &mut Log) {
    let mut checker = Checker { defs, written, gaps, log };
    checker.prices();
    checker.tags();
    checker.bodies();
    checker.hediffs();
}

struct Checker<'a> {
    defs: &'a Defs,
    written: &'a Written,
    gaps: &'a Gaps,
    log: &'a mut Log,
}

impl Checker<'_> {
    fn prices(&mut self) {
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

    /// A tag that matches nothing may be meant for another mod's weapons. It is a fault only if it is
    /// nearly one that matches, or if the kind has no other.
    fn tags(&mut self) {
        let defs = self.defs;
        let weapons = defs.things.values().filter(|thing| thing.is_weapon());
        let known: IndexSet<&str> =
            weapons.flat_map(|own| &own.weapon_tags).map(String::as_str).collect();
        let kinds =
            defs.kinds.iter().filter(|(_, own)| defs.is_humanlike(own) && !known.is_empty());
        for (name, kind) in kinds {
            let unknown = kind.weapon_tags.iter().filter(|tag| !known.contains(tag.as_str()));
            let has_none = unknown.clone().count() == kind.weapon_tags.len();
            let meant = |tag: &str| {
                let distance =
                    |own: &str| strsim::osa_distance(&own.to_lowercase(), &tag.to_lowercase());
                known.iter().copied().find(|own| distance(own) <= 1)
            };
            let written = unknown.filter_map(|tag| {
                Some((tag, meant(tag), self.mention(("PawnKindDef", name), tag)?))
            });
            let mut faults: Vec<_> =
                written.filter(|(_, meant, _)| has_none || meant.is_some()).collect();
            if has_none {
                faults.sort_by_key(|(_, meant, _)| meant.is_none());
                faults.truncate(1);
            }
            for (tag, meant, place) in faults {
                let problem = match has_none {
                    true => {
                        let tags = kind.weapon_tags.iter().map(|tag| quoted(tag)).join(" or ");
                        let message =
                            format!("It always comes unarmed, since no weapon has the tag {tags}.");
                        Problem::warning(ProblemKind::Unarmed, message)
                    }
                    false => Problem::warning(
                        ProblemKind::UnknownName,
                        format!("No weapon has the tag {}.", quoted(tag)),
                    ),
                };
                let absent =
                    self.log.spots.owner_of(&place).and_then(|own| self.gaps.absent.get(own));
                let problem = match (meant, absent) {
                    (Some(meant), _) => problem.fix(format!("The nearest tag is {meant}.")),
                    (None, None) => problem.fix("Use a tag that a weapon has in its <weaponTags>."),
                    (None, Some(ids)) => {
                        let message = format!(
                            "{} It may be no fault, since {ids} is not loaded.",
                            problem.message
                        );
                        Problem { severity: Severity::Note, message, ..problem }
                    }
                };
                self.log.add(problem.about(name), &place);
            }
        }
    }

    fn bodies(&mut self) {
        const OUTCOME: &str = "The health of pawns with that body is not modelled.";
        let defs = self.defs;
        for (name, thing) in &defs.things {
            let Some(race) = thing.race.as_ref().filter(|race| race.is_humanlike()) else {
                continue;
            };
            self.require(("BodyDef", &race.body), ("ThingDef", name), OUTCOME);
            for set in race.hediff_giver_sets.iter() {
                let outcome = "Its conditions are left out.";
                self.require(("HediffGiverSetDef", set), ("ThingDef", name), outcome);
            }
        }
        for (name, plan) in &defs.bodies {
            let id = ("BodyDef", name.as_str());
            let nodes: Vec<_> = plan.core_part.iter().flat_map(|core| core.all()).collect();
            for node in &nodes {
                self.require(("BodyPartDef", &node.def), id, OUTCOME);
                if node.parts.iter().map(|own| own.coverage).sum::<f64>() > 1.0 + 1e-4 {
                    let message = format!(
                        "The parts in its {} have a coverage of over 1 between them, so that part \
                         itself is never hit.",
                        node.def
                    );
                    let problem = Problem::warning(ProblemKind::BadValue, message);
                    self.report(problem.fix("Lower their <coverage>."), id, "coverage");
                }
            }
            let is_named = |own: &String| own.is_empty() || defs.body_parts.contains_key(own);
            if let Err(why) = Body::new(defs, name)
                && nodes.iter().all(|node| is_named(&node.def))
            {
                let message = format!("This body cannot be used: {why}. {OUTCOME}");
                let problem = Problem::error(ProblemKind::BadValue, Cost::Pawn, message);
                let problem = problem.fix("Compare it with the game's Human body.").about(name);
                let parts = nodes.iter().map(|node| ("BodyPartDef", node.def.as_str()));
                let place = [id].into_iter().chain(parts).find_map(|id| self.place(id, "corePart"));
                place.into_iter().for_each(|place| self.log.add(problem.clone(), &place));
            }
        }
    }

    fn hediffs(&mut self) {
        const OUTCOME: &str = "It is left out of the odds.";
        let defs = self.defs;
        let mut require = |wanted: Id, holder: Id| self.require(wanted, holder, OUTCOME);
        for (name, kind) in defs.kinds.iter().filter(|(_, kind)| defs.is_humanlike(kind)) {
            let named = (kind.starting_hediffs.iter().map(|own| ("HediffDef", &own.def)))
                .chain(kind.tech_hediffs_required.iter().map(|own| ("ThingDef", own)))
                .chain(kind.forced_addictions.iter().map(|own| ("ChemicalDef", own)))
                .chain(kind.missing_parts.iter().map(|own| ("BodyPartDef", &own.body_part)));
            named.for_each(|(table, own)| require((table, own), ("PawnKindDef", name)));
        }
        for (name, set) in &defs.giver_sets {
            for giver in set.hediff_givers.iter().filter(|giver| giver.is_by_birthday()) {
                require(("HediffDef", &giver.hediff), ("HediffGiverSetDef", name));
                for part in giver.parts_to_affect.iter() {
                    require(("BodyPartDef", part), ("HediffGiverSetDef", name));
                }
            }
        }
        for (name, recipe) in &defs.recipes {
            require(("HediffDef", &recipe.adds_hediff), ("RecipeDef", name));
        }
        for (name, chemical) in &defs.chemicals {
            require(("HediffDef", &chemical.addiction_hediff), ("ChemicalDef", name));
        }
        for (name, own) in &defs.scenarios {
            for part in own.scenario.parts.iter().filter(|part| part.forces_hediff()) {
                require(("HediffDef", &part.hediff), ("ScenarioDef", name));
            }
        }
    }

    /// Reports a def that `holder` names and that is not there, unless its loss has been reported.
    fn require(&mut self, (table, name): Id, holder: Id, outcome: &str) {
        let written = self.written;
        let is_known = written.get(table, name).is_some() || written.dropped(table, name).is_some();
        if name.is_empty() || is_known || written.is_of_mod_class(name) {
            return;
        }
        let removal = written.removed(name).cloned();
        let may_be_elsewhere = removal.is_none() && self.gaps.may_lack(table);
        let Some(place) = removal.or_else(|| self.mention(holder, name)) else { return };
        let message = format!("No {table} is named {}. {outcome}", quoted(name));
        let fix = match nearest(name, written.names(table)) {
            Some(meant) => format!("The nearest name is {meant}."),
            None => "Define it, or if another mod does, add MayRequire with that mod's id.".into(),
        };
        // Whether or not the whole game has the def, the odds here are the worse for its lack.
        let problem = if may_be_elsewhere {
            let doubt = "The game folder has only some of the game's files, so it may be no fault.";
            Problem::warning(ProblemKind::UnknownName, format!("{message} {doubt}")).fix(fix)
        } else {
            let problem = Problem::error(ProblemKind::UnknownName, Cost::Entry, message).fix(fix);
            self.gaps.judge(problem, None, &place, self.log)
        };
        self.log.add(problem.about(holder.1), &place);
    }

    fn report(&mut self, problem: Problem, def: Id, word: &str) {
        if let Some(place) = self.place(def, word) {
            self.log.add(problem.about(def.1), &place);
        }
    }

    /// Where a mod has written `word` in a def, as a field's name or as its text.
    fn mention(&self, (table, name): Id, word: &str) -> Option<Place> {
        fn find<'e>(element: &'e Element, word: &str, log: &Log) -> Option<&'e Place> {
            let is_it = (element.name == word || element.text == word)
                && element.attribute("MayRequire").is_none()
                && log.spots.is_in_mod(&element.place);
            let below = || element.children.iter().find_map(|child| find(child, word, log));
            is_it.then_some(&element.place).or_else(below)
        }
        find(&self.written.get(table, name)?.element, word, self.log).cloned()
    }

    /// The same, or else wherever a mod has a hand in the def.
    fn place(&self, id: Id, word: &str) -> Option<Place> {
        let def = self.written.get(id.0, id.1)?;
        let hand = || self.log.culprit(def.patched_at.iter().chain([&def.element.place])).cloned();
        self.mention(id, word).or_else(hand)
    }
}
