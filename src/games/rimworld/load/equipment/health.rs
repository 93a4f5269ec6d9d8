//! Bodies that cannot be used, and the names by which hediffs reach a pawn.

use indexmap::IndexSet;

use super::{Checker, Id, LEFT_OUT, misspelt};
use crate::games::rimworld::body::Body;
use crate::games::rimworld::load::log::quoted;
use crate::model::problem::{Cost, Problem, ProblemKind};

impl Checker<'_> {
    pub(super) fn bodies(&mut self) {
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

    /// The game's own kinds have tags that match no implant, so only a slip is a fault.
    pub(super) fn implant_tags(&mut self) {
        let defs = self.defs;
        let tags = defs.things.values().flat_map(|own| &own.tech_hediffs_tags);
        let known: IndexSet<&str> = tags.map(String::as_str).collect();
        for (name, kind) in &defs.kinds {
            let tags = kind.tech_hediffs_tags.iter().chain(&kind.tech_hediffs_disallow_tags);
            for tag in tags.filter(|tag| !known.contains(tag.as_str())) {
                let Some(meant) = misspelt(tag, known.iter().copied()) else { continue };
                let Some(place) = self.mention(("PawnKindDef", name), tag) else { continue };
                let message = format!("No implant has the tag {}.", quoted(tag));
                let problem = Problem::warning(ProblemKind::UnknownName, message).about(name);
                self.log.add(problem.fix(format!("The nearest tag is {meant}.")), &place);
            }
        }
    }

    pub(super) fn hediffs(&mut self) {
        let defs = self.defs;
        let mut require = |wanted: Id, holder: Id| self.require(wanted, holder, LEFT_OUT);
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
            for part in recipe.applied_on_fixed_body_parts.iter() {
                require(("BodyPartDef", part), ("RecipeDef", name));
            }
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
}
