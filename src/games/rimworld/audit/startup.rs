//! The checks that the game runs on each def as it starts, in development mode only.

use std::collections::HashMap;

use itertools::Itertools;

use super::meetings::entries;
use super::side::Side;
use crate::games::rimworld::defs::Defs;
use crate::games::rimworld::forms::WorkTags;
use crate::games::rimworld::load::Def;
use crate::games::rimworld::work::Work;
use crate::model::problem::{Problem, ProblemKind, Spot};
use crate::xml::Element;

/// The checks that fail for the defs that a mod has a hand in, unless they fail in the game alone too.
pub fn problems(without: &Side, after: &Side) -> Vec<Problem> {
    // For each check that fails without the mod, where. The game's own defs have no such place.
    let known: HashMap<(&str, String), Option<Spot>> = failures(without)
        .map(|((_, name), def, own)| {
            ((name, own.message), without.spot_of_field(def, def.element.field(own.field)))
        })
        .collect();
    let problem = |((table, name), def, Failure { field, message, fix }): Failed| {
        let spot = after.spot_of_field(def, def.element.field(field))?;
        let spot = match known.get(&(name, message.clone())) {
            Some(earlier) => after.spot_of_copy(without, &[table], name).or(earlier.clone())?,
            // The field may be another mod's, which passed before this one changed or inherited it.
            None => {
                let change = after.new_spot_of(without, &[table], name);
                change.filter(|change| change.owner != spot.owner).unwrap_or(spot)
            }
        };
        Some(Problem::warning(ProblemKind::StartupCheck, message).fix(fix).about(name).at(spot))
    };
    failures(after).filter_map(problem).collect()
}

/// The type and name of a def, the def, and a check that it fails.
type Failed<'a> = ((&'a str, &'a str), &'a Def, Failure);

fn failures(side: &Side) -> impl Iterator<Item = Failed<'_>> {
    let written = &side.reading().written;
    let all =
        written.table_names().flat_map(|table| written.table(table).map(move |own| (table, own)));
    let checked = all.filter(|(_, (_, def))| !is_set(&def.element, "ignoreConfigErrors"));
    checked.flat_map(|(table, (name, def))| {
        let mut checks =
            Checks { defs: side.defs(), name, def: &def.element, failures: Vec::new() };
        match table {
            "TraitDef" => checks.of_trait(),
            "BackstoryDef" => checks.of_backstory(),
            "PawnKindDef" | "CreepJoinerFormKindDef" => checks.of_kind(),
            "FactionDef" => checks.of_faction(),
            "XenotypeDef" => checks.of_xenotype(),
            "GeneDef" => checks.of_gene(),
            _ => {}
        }
        if table != "GeneDef" {
            checks.of_any(table);
        }
        checks.failures.into_iter().map(move |failure| ((table, name), def, failure))
    })
}

struct Failure {
    /// The field to point at, if the def has it.
    field: &'static str,
    message: String,
    fix: String,
}

struct Checks<'a> {
    defs: &'a Defs,
    name: &'a str,
    def: &'a Element,
    failures: Vec<Failure>,
}

fn is_set(def: &Element, flag: &str) -> bool {
    def.field_text(flag) == Some("true")
}

impl Checks<'_> {
    fn fail(&mut self, field: &'static str, what: impl Into<String>, fix: impl Into<String>) {
        let message = format!("{}, which the game logs in development mode.", what.into());
        self.failures.push(Failure { field, message, fix: fix.into() });
    }

    fn has(&self, field: &str) -> bool {
        self.def.field(field).is_some()
    }

    fn number(&self, field: &str) -> Option<f64> {
        self.def.field_text(field)?.parse().ok()
    }

    fn require(&mut self, field: &'static str) {
        if !self.has(field) {
            self.fail(field, format!("It has no <{field}>"), "Give it one.");
        }
    }

    fn forbid_both(&mut self, fields: [&'static str; 2], has_both: bool) {
        let [first, second] = fields;
        if has_both {
            self.fail(second, format!("It has both <{first}> and <{second}>"), "Keep one of them.");
        }
    }

    fn of_any(&mut self, table: &str) {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
        if self.name == "null" || !self.name.chars().all(is_plain) {
            self.fail("defName", "Its name is not allowed", "Use only A to Z, digits, _ and -.");
        }
        if let Some(description) = self.def.field("description") {
            // Outside CDATA the game turns \n into a line break.
            let text = description.text.replace("\\n", "\n");
            let text = if table == "BackstoryDef" { text.trim_end() } else { &text };
            if text.is_empty() {
                self.fail("description", "Its description is empty", "Write one.");
            } else if text.trim() != text {
                self.fail(
                    "description",
                    "Its description starts or ends with space",
                    "Remove that.",
                );
            }
        }
        let has_brackets =
            self.def.field_text("label").is_some_and(|own| own.contains(['[', ']', '{', '}']));
        if has_brackets && !is_set(self.def, "ignoreIllegalLabelCharacterConfigError") {
            self.fail("label", "Its label has square or curly brackets", "Use round ones.");
        }
        // A xenotype's genes join its links.
        let genes = entries(self.def, "genes")
            .filter(|_| table == "XenotypeDef")
            .map(|own| ("GeneDef", own));
        let links = entries(self.def, "descriptionHyperlinks").map(|own| (own.name.as_str(), own));
        let names = links.chain(genes).map(|(table, own)| (table, own.text.as_str()));
        for (table, name) in names.filter(|(_, name)| !name.is_empty()).duplicates().collect_vec() {
            let field = if table == "GeneDef" { "genes" } else { "descriptionHyperlinks" };
            self.fail(field, format!("It names {name} twice"), "Remove one.");
        }
    }

    fn of_trait(&mut self) {
        let degrees = &self.defs.traits[self.name].degree_datas;
        if degrees.is_empty() {
            self.fail("degreeDatas", "It has no degrees", "Give <degreeDatas> an entry.");
        }
        for degree in degrees.iter().map(|own| own.degree).duplicates() {
            self.fail(
                "degreeDatas",
                format!("It has degree {degree} twice"),
                "Give each its own <degree>.",
            );
        }
        let modifiers =
            entries(self.def, "degreeDatas").flat_map(|own| entries(own, "ingestibleModifiers"));
        if modifiers.into_iter().any(|own| own.field_text("ingestible").is_none()) {
            self.fail(
                "degreeDatas",
                "An entry of <ingestibleModifiers> has no <ingestible>",
                "Name one.",
            );
        }
    }

    fn of_backstory(&mut self) {
        let defs = self.defs;
        let story = &defs.backstories[self.name];
        for field in ["title", "titleShort"] {
            if self.def.field_text(field).is_none() {
                self.fail(field, format!("It has no <{field}>"), "Give it one.");
            }
        }
        if story.work_disables.meets(WorkTags::VIOLENT)
            && story.spawn_categories.contains(&"Pirate".into())
        {
            let fix = "Take it out of that category, or let it fight.";
            self.fail("workDisables", "It disables Violent, but is in the category Pirate", fix);
        }
        if story.shuffleable && story.spawn_categories.is_empty() {
            let fix = "Give it a category, or set <shuffleable> to false.";
            self.fail("spawnCategories", "It is shuffleable, but has no <spawnCategories>", fix);
        }
        let Ok(work) = Work::new(defs) else { return };
        let disabled = work.skill_needs().disabled(work.disabled_by(story.work_disables));
        for (skill, _) in story.skill_gains.iter() {
            if work.skills(&[skill.to_owned()]) & disabled != 0 {
                self.fail(
                    "skillGains",
                    format!("It changes {skill}, a skill that it disables"),
                    "Remove that entry.",
                );
            }
        }
    }

    fn of_kind(&mut self) {
        let has_filters =
            self.has("backstoryFilters") || entries(self.def, "backstoryCategories").count() > 0;
        let has_both = has_filters && self.has("backstoryFiltersOverride");
        self.forbid_both(["backstoryFilters", "backstoryFiltersOverride"], has_both);
        self.require("race");
        if self.number("combatPower").is_none_or(|power| power < 0.0) {
            self.fail("combatPower", "It has no <combatPower> of 0 or more", "Give it one.");
        }
        match self.def.field_text("race").and_then(|race| self.defs.race(race)) {
            Some(race) if race.is_humanlike() => {
                self.require("initialResistanceRange");
                self.require("initialWillRange");
            }
            Some(race) => {
                let own = entries(self.def, "lifeStages").count();
                let races = race.life_stage_ages.len();
                if own != races {
                    let what = format!("It has {own} <lifeStages>, but its race has {races}");
                    self.fail("lifeStages", what, "Give it one for each.");
                }
            }
            None => {}
        }
        if self.def.field_text("weaponMoney").is_some_and(|money| money != "0~0")
            && !self.has("weaponTags")
        {
            self.fail(
                "weaponMoney",
                "It has <weaponMoney> but no <weaponTags>",
                "Give it tags, or no money.",
            );
        }
    }

    fn of_faction(&mut self) {
        let faction = &self.defs.factions[self.name];
        if self.has("pawnGroupMakers") {
            self.require("maxPawnCostPerTotalPointsCurve");
        }
        if self.def.field_text("techLevel").is_none_or(|level| level == "Undefined") {
            self.fail("techLevel", "It has no <techLevel>", "Give it one.");
        }
        self.require("raidLootValueFromPointsCurve");
        let has_none =
            faction.backstory_filters.is_empty() && faction.backstory_categories.is_empty();
        if faction.humanlike_faction && has_none {
            self.fail(
                "backstoryFilters",
                "It is humanlike, but has no <backstoryFilters>",
                "Give it one.",
            );
        }
        let is_enemy_twice = faction.permanent_enemy && is_set(self.def, "mustStartOneEnemy");
        self.forbid_both(["permanentEnemy", "mustStartOneEnemy"], is_enemy_twice);
        let memes = ["allowedMemes", "disallowedMemes"];
        self.forbid_both(memes, memes.iter().all(|field| self.has(field)));
        let def = self.def;
        // A required meme need not be in <allowedMemes>: those of the game's own pirates are not.
        for meme in entries(def, "requiredMemes").map(|own| &own.text) {
            if entries(def, "disallowedMemes").any(|own| own.text == *meme) {
                let what = format!("It both requires and disallows the meme {meme}");
                self.fail("requiredMemes", what, "Take it out of one of the lists.");
            }
        }
        if self.has("dropPodActive") != self.has("dropPodIncoming") {
            self.fail(
                "dropPodActive",
                "It has only one of <dropPodActive> and <dropPodIncoming>",
                "Give it both.",
            );
        }
    }

    fn of_xenotype(&mut self) {
        let defs = self.defs;
        if self.def.field_text("iconPath").is_none() {
            self.fail("iconPath", "It has no <iconPath>", "Give it one.");
        }
        let doubles = &defs.xenotypes[self.name].double_xenotype_chances;
        // The game sums in 32 bits, in which tenths that add up to 1 do not pass it by much.
        if doubles.iter().map(|(_, chance)| chance.0).sum::<f64>() > 1.0 + 1e-6 {
            self.fail(
                "doubleXenotypeChances",
                "Its <doubleXenotypeChances> add up to more than 1",
                "Lower them.",
            );
        }
        for (name, _) in doubles.iter() {
            if defs.xenotypes.get(name).is_some_and(|own| !own.inheritable) {
                let what = format!("It can lie over {name}, which is not inheritable");
                self.fail("doubleXenotypeChances", what, "Name only inheritable xenotypes there.");
            }
        }
    }

    fn of_gene(&mut self) {
        if self.def.field("geneClass").is_some_and(|class| class.text.is_empty()) {
            self.fail("geneClass", "Its <geneClass> is empty", "Remove the field.");
        }
        if self.number("mentalBreakMtbDays").is_some_and(|days| days > 0.0) {
            self.require("mentalBreakDef");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::GameLoader;
    use crate::scenario::Setup;

    /// One that the game's own defs fail would be a check that is misread.
    #[test]
    #[ignore = "needs the real game files"]
    fn the_games_own_defs_pass_every_check() {
        let games = std::env::var_os("ODDSMITH_GAMES").expect("ODDSMITH_GAMES is set");
        let game = Some(std::path::Path::new(&games).join("rimworld/game"));
        let side = Side::of(&Setup { game, ..Setup::default() }, &GameLoader::default()).unwrap();
        let failed: Vec<_> = failures(&side).map(|(name, _, own)| (name, own.message)).collect();
        assert_eq!(failed, []);
    }
}
