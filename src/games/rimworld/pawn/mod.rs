//! `rimworld.pawn`: a pawn as the game generates it.
//!
//! Each step has a file, in which it reads its part of the request and builds its tables.
//! `generate` runs them in the game's order.

mod acceptance;
pub mod age;
mod backstory;
mod character;
mod chronology;
pub mod diagnosis;
mod fault;
mod filter;
mod gains;
mod gene_order;
mod generate;
mod genes;
mod impossible;
mod lots;
mod needs;
mod obstacles;
mod passions;
pub mod person;
mod race_genes;
mod request;
pub(super) mod restrictions;
pub mod rules;
mod set_passions;
mod skills;
mod story;
mod team;
pub mod traits;
mod xenotype;

use super::defs::Defs;
use super::labels::{self, Labelled};
use super::load::EXPANSIONS;
use super::world::World;
use crate::base::block::Columns;
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::names::Names;
use crate::model::cache::GameLoader;
use crate::model::request::{
    FLAG, Form, NONE, OFFERED_NAME, OFFERED_NAMES, OFFERED_WHOLE, Request, SHARE, any_of, key,
    one_of, real, whole,
};
use crate::model::{Built, Definition, Inputs, builtin, chart};
use crate::scenario::{RuleSet, Setup};
use age::AGES;
use generate::Pawns;
use request::PawnRequest;
use rules::Rules;

const AGE: Form = real(AGES.low, AGES.high);

pub const DEFINITION: Definition = Definition {
    name: "rimworld.pawn",
    label: "Pawns",
    about: "A pawn as RimWorld generates it: age, xenotype, backstories, traits, skills and passions",
    is_custom: false,
    samples_are: "pawns",
    budget: 100_000_000,
    rule_sets: RuleSet::USUAL,
    request: &[
        key(
            "kind",
            "",
            &[OFFERED_NAME],
            "The pawn kind. By default the faction's basic member, or else Colonist",
        ),
        key(
            "faction",
            "",
            &[OFFERED_NAME, NONE],
            "By default the kind's own. \"none\" is a pawn with no faction",
        ),
        key(
            "context",
            "",
            &[one_of(&["starting", "solo_start", "world"])],
            "\"starting\" (the default for a player faction), \"solo_start\", which adds the \
             team test, or \"world\"",
        ),
        key(
            "expansions",
            r#""all""#,
            &[any_of(&EXPANSIONS)],
            "\"all\", \"none\", or a list such as [\"Biotech\"]",
        ),
        key("must_be_violent", "false", &[FLAG], "The pawn must be capable of violence"),
        key(
            "gender",
            r#""any""#,
            &[one_of(&["male", "female"]), Form::Word("any")],
            "\"male\" or \"female\"",
        ),
        key(
            "age",
            r#""any""#,
            &[AGE.per_sample(), Form::Word("any")],
            "A fixed biological age, which no limit is checked against",
        ),
        key("min_age", "", &[AGE, NONE], "The least age, on top of the kind's own limit"),
        key("max_age", "", &[AGE, NONE], "The greatest age. It is not rounded, so 40 refuses 40.3"),
        key(
            "excluded_ages",
            "",
            &[Form::Interval(AGES), NONE],
            "Ages that are drawn again. With Biotech the start screen excludes [12.1, 13]",
        ),
        key(
            "stage",
            "",
            &[any_of(&["adult", "child", "baby", "newborn"])],
            "\"adult\" (13 and up), \"child\", \"baby\", a list of these, or \"newborn\". By \
             default the kind's, or else adult",
        ),
        key(
            "chronological_age",
            "",
            &[real(0.0, 1e6).per_sample(), NONE],
            "A fixed chronological age",
        ),
        key(
            "certainly_slept",
            "",
            &[FLAG, NONE],
            "The pawn has been in cryptosleep, whatever its kind's chance",
        ),
        key(
            "year",
            "5500",
            &[OFFERED_WHOLE],
            "The current year, which limits the longest cryptosleep",
        ),
        key(
            "xenotype",
            "",
            &[OFFERED_NAME, Form::Word("any")],
            "A forced xenotype, or \"any\". With Biotech the start screen forces Baseliner",
        ),
        key(
            "xenotype_first",
            "",
            &[FLAG, NONE],
            "true draws the xenotype once and keeps it through all attempts, as raids do",
        ),
        key("custom_genes", "", &[OFFERED_NAMES], "The genes of a forced custom xenotype"),
        key("allowed_xenotypes", "", &[OFFERED_NAMES], "A list to pick from with equal chances"),
        key(
            "baseliner_chance",
            "",
            &[SHARE, NONE],
            "The chance of a Baseliner before any other xenotype roll",
        ),
        key(
            "custom_xenotypes",
            "",
            &[whole(0, 1_000), NONE],
            "How many custom xenotypes the game knows, for a pawn with no faction",
        ),
        key("backstories", "", &[FLAG, NONE], "false gives a pawn with no backstory"),
        key("forced_traits", "", &[OFFERED_NAMES], "Traits that the pawn has before any is rolled"),
        key(
            "prohibited_traits",
            "",
            &[OFFERED_NAMES],
            "Traits that are neither rolled nor forced by a backstory, at any degree",
        ),
        key("allow_gay", "", &[FLAG, NONE], "false leaves Gay out of the rolls"),
        key(
            "hostile",
            "",
            &[FLAG, NONE],
            "The faction is hostile to the player. By default, if it is a permanent or natural \
             enemy",
        ),
        key(
            "scenario_ages",
            "",
            &[Form::Interval(AGES), NONE],
            "A scenario's age filter for starting pawns, in whole years, such as [20, 40]",
        ),
        key(
            "stored_skills",
            "",
            &[FLAG, NONE],
            "true gives levels as a save holds them: with no aptitudes, and disabled or not",
        ),
        key(
            "scenario_traits",
            "",
            &[OFFERED_NAMES],
            "Traits that a scenario forces on the finished pawn",
        ),
        key(
            "scenario_trait_chance",
            "",
            &[SHARE, NONE],
            "The chance of each of those. By default 1",
        ),
    ],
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
    let record = |(section, blank)| (format!("{section}.*"), builtin::field_paths(blank));
    builtin::blank_records(&Defs::default()).into_iter().map(record).collect()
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
