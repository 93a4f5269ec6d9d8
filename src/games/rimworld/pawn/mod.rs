//! `rimworld.pawn`: a pawn as the game generates it.
//!
//! Each step has a file, in which it reads its part of the request and builds its tables.
//! `model` builds them, and `generate` runs them in the game's order.

mod acceptance;
pub mod age;
mod backstory;
mod basics;
mod character;
mod chronology;
mod crowd;
pub mod diagnosis;
mod fault;
mod filter;
mod gains;
mod gene_order;
mod generate;
mod genes;
pub mod health;
mod impossible;
mod keys;
mod lots;
mod model;
mod needs;
mod obstacles;
mod passions;
pub mod person;
mod planes;
mod race_genes;
mod ranking;
mod request;
pub(super) mod restrictions;
pub mod rules;
mod set_passions;
mod skills;
mod slips;
mod story;
mod team;
pub mod traits;
pub mod weapon;
pub mod xenotype;

use super::defs::{Defs, Race, Stuff, Thing};
use super::labels::{self, Labelled};
use super::world::World;
use crate::base::block::Columns;
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::names::Names;
use crate::model::cache::GameLoader;
use crate::model::request::Request;
use crate::model::{Built, Definition, Inputs, builtin, chart};
use crate::scenario::{RuleSet, Setup};
use model::Pawns;
use request::PawnRequest;
use rules::Rules;

pub const DEFINITION: Definition = Definition {
    name: "rimworld.pawn",
    label: "Pawns",
    about: "A pawn as RimWorld generates it: age, xenotype, backstories, traits, skills, passions, \
            health and weapon",
    is_custom: false,
    samples_are: "pawns",
    budget: 100_000_000,
    rule_sets: RuleSet::USUAL,
    request: keys::KEYS,
    controls: super::controls::PAWN,
    example: r#"[measures]
"Tough pawns" = "P(has(traits, 'tough'))"

[[claim]]
says = "Starting colonists are at least 18"
measure = "min(age)"
is = ">= 18"
expect = "refuted"
"#,
    records,
    build,
};

pub fn records() -> Vec<(String, Vec<String>)> {
    let mut blanks = builtin::blank_records(&Defs::default());
    let thing = Thing {
        race: Some(Race::default()),
        stuff_props: Some(Stuff::default()),
        ..Thing::default()
    };
    blanks["ThingDef"] = serde_json::json!(thing);
    let record = |(section, blank)| (format!("{section}.*"), builtin::field_paths(blank));
    blanks.into_iter().map(record).collect()
}

fn build(inputs: &mut Inputs) -> Result<Built> {
    let world = World::load(inputs)?;
    let (defs, rules) =
        inputs.overrides.apply(&world.loaded.figures, Rules::preset(inputs.setup.rules()))?;
    offer_choices(&mut inputs.request, &world, &defs, &rules);
    world.pawns(inputs, &defs, &rules)
}

/// Lists what the figures allow for the keys that only some requests read.
fn offer_choices(request: &mut Request, world: &World, defs: &Defs, rules: &Rules) {
    // With no kind named, a pawn of the mechanoids or the insects would be a human colonist.
    let has_kind = request.given("kind").is_some();
    request.offer_names(&["faction"], || {
        let factions = defs.factions.iter().filter(|(_, own)| has_kind || own.humanlike_faction);
        Names::labelled(factions.map(|(name, own)| (name, own.label())))
    });
    request.offer_names(&["xenotype", "allowed_xenotypes"], || {
        if world.expansions.contains(&"Biotech") {
            labels::names(&defs.xenotypes)
        } else {
            [xenotype::BASELINER].into_iter().collect()
        }
    });
    request.offer_names(&["custom_genes"], || labels::names(&genes::with_template_genes(defs)));
    let traits = ["forced_traits", "prohibited_traits", "scenario_traits"];
    request.offer_names(&traits, || world.traits(defs).0);
    request.offer_names(&["scenario"], || labels::names(&defs.scenarios));
    request.offer_range(&["year"], Bounds::new(rules.cryptosleep.earliest_birth, 1e6));
}

impl World {
    pub fn pawn_request<'a>(
        &'a self,
        inputs: &mut Inputs,
        defs: &'a Defs,
        rules: &'a Rules,
    ) -> Result<PawnRequest<'a>> {
        PawnRequest::read(
            &mut inputs.request,
            defs,
            &self.unmodded.figures,
            rules,
            &self.expansions,
        )
    }

    fn pawns(&self, inputs: &mut Inputs, defs: &Defs, rules: &Rules) -> Result<Built> {
        let pawn_request = self.pawn_request(inputs, defs, rules)?;
        let mut columns = Columns::default();
        let pawns = Pawns::new(&pawn_request, inputs, &mut columns)?;
        let mut charts = vec![chart("age", None, None)];
        if pawn_request.is_humanlike() {
            charts.extend(["traits", "skill.*", "passion.*"].map(|of| chart(of, None, None)));
        }
        let failure_text = pawns.failure_text();
        Ok(Built::new(Box::new(pawns), columns, charts).with_failure_text(&failure_text))
    }

    /// A starting team as the game generates it, for another model to put to work.
    pub fn team(&self, loader: &GameLoader, defs: &Defs, size: usize) -> Result<Built> {
        let setup = Setup { group: Some(size), ..Setup::default() };
        self.pawns(&mut DEFINITION.inputs(&setup, loader)?, defs, &Rules::preset(RuleSet::GAME))
    }

    /// Each degree of each trait, and the def that it belongs to.
    pub fn traits<'d>(&self, defs: &'d Defs) -> (Names, Vec<&'d str>) {
        let owners = defs
            .traits
            .iter()
            .flat_map(|(name, def)| def.degree_datas.iter().map(|_| name.as_str()));
        (traits::table::names(defs, &self.unmodded.figures), owners.collect())
    }
}

#[cfg(test)]
mod tests;
