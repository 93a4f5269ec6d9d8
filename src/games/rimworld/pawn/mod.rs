//! `rimworld.pawn`: a pawn as the game generates it.
//!
//! Each step has a file, in which it reads its part of the request and builds its tables.
//! `generate` runs them in the game's order.

pub mod age;
mod backstory;
mod character;
mod chronology;
mod filter;
mod gains;
mod gene_order;
mod generate;
mod genes;
mod impossible;
mod needs;
mod passions;
pub mod person;
mod request;
pub mod rules;
mod skills;
mod story;
pub mod traits;
mod xenotype;

use super::defs::Defs;
use super::world::World;
use crate::base::block::Columns;
use crate::base::error::Result;
use crate::base::names::Names;
use crate::model::cache::GameLoader;
use crate::model::request::key;
use crate::model::{Built, Definition, Inputs, builtin, chart};
use crate::scenario::{RuleSet, Setup};
use generate::Pawns;
use request::PawnRequest;
use rules::Rules;

pub const DEFINITION: Definition = Definition {
    name: "rimworld.pawn",
    about: "A pawn as RimWorld generates it: age, xenotype, backstories, traits, skills and passions",
    samples_are: "pawns",
    budget: 100_000_000,
    rule_sets: RuleSet::USUAL,
    request: &[
        key("kind", "", "The pawn kind. By default the faction's basic member, or else Colonist"),
        key("faction", "", "By default the kind's own. \"none\" is a pawn with no faction"),
        key(
            "context",
            "",
            "\"starting\" (the default for a player faction), \"solo_start\", which adds the team test, or \"world\"",
        ),
        key("expansions", r#""all""#, "\"all\", \"none\", or a list such as [\"Biotech\"]"),
        key("must_be_violent", "false", "The pawn must be capable of violence"),
        key("gender", r#""any""#, "\"male\" or \"female\""),
        key("age", r#""any""#, "A fixed biological age, which no limit is checked against"),
        key("min_age", "", "The least age, on top of the kind's own limit"),
        key("max_age", "", "The greatest age. It is not rounded, so 40 refuses 40.3"),
        key(
            "excluded_ages",
            "",
            "Ages that are drawn again. With Biotech the start screen excludes [12.1, 13]",
        ),
        key(
            "stage",
            "",
            "\"adult\" (13 and up), \"child\", \"baby\", a list of these, or \"newborn\". By default the kind's, or else adult",
        ),
        key("chronological_age", "", "A fixed chronological age"),
        key("certainly_slept", "", "The pawn has been in cryptosleep, whatever its kind's chance"),
        key("year", "5500", "The current year, which limits the longest cryptosleep"),
        key(
            "xenotype",
            "",
            "A forced xenotype, or \"any\". With Biotech the start screen forces Baseliner",
        ),
        key("custom_genes", "", "The genes of a forced custom xenotype"),
        key("allowed_xenotypes", "", "A list to pick from with equal chances"),
        key("baseliner_chance", "", "The chance of a Baseliner before any other xenotype roll"),
        key(
            "custom_xenotypes",
            "",
            "How many custom xenotypes the game knows, for a pawn with no faction",
        ),
        key("backstories", "", "false gives a pawn with no backstory"),
        key("forced_traits", "", "Traits that the pawn has before any is rolled"),
        key(
            "prohibited_traits",
            "",
            "Traits that are neither rolled nor forced by a backstory, at any degree",
        ),
        key("allow_gay", "", "false leaves Gay out of the rolls"),
        key(
            "hostile",
            "",
            "The faction is hostile to the player. By default, if it is a permanent or natural enemy",
        ),
        key(
            "scenario_ages",
            "",
            "A scenario's age filter for starting pawns, in whole years, such as [20, 40]",
        ),
        key(
            "stored_skills",
            "",
            "true gives levels as a save holds them: with no aptitudes, and disabled or not",
        ),
        key("scenario_traits", "", "Traits that a scenario forces on the finished pawn"),
        key("scenario_trait_chance", "", "The chance of each of those. By default 1"),
    ],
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
    let record = |(section, blank)| (format!("{section}.*"), builtin::field_paths(blank));
    builtin::blank_records(&Defs::default()).into_iter().map(record).collect()
}

fn build(inputs: &mut Inputs) -> Result<Built> {
    let world = World::load(inputs)?;
    let (defs, rules) =
        inputs.overrides.apply(&world.loaded.figures, Rules::preset(inputs.setup.rules()))?;
    world.pawns(inputs, &defs, &rules)
}

impl World {
    pub fn subject<'a>(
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
        let (subject, mut columns) = (self.subject(inputs, defs, rules)?, Columns::default());
        let pawns = Pawns::new(&subject, inputs, &mut columns)?;
        let mut charts = vec![chart("age", None, None)];
        if subject.is_humanlike() {
            charts.extend(["traits", "skill.*", "passion.*"].map(|of| chart(of, None, None)));
        }
        let failure_text = pawns.failure_text();
        Ok(Built::new(Box::new(pawns), columns, charts).with_failure_text(&failure_text))
    }

    /// A starting team as the game generates it, for another model to put to work.
    pub fn team(&self, loader: &GameLoader, defs: &Defs, size: usize) -> Result<Built> {
        let setup = Setup { group: Some(size), ..Setup::default() };
        self.pawns(&mut DEFINITION.inputs(&setup, loader)?, defs, &Rules::preset(RuleSet::Game))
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
