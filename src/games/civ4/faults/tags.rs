//! The tags of a mod's goodies that the game does not read: slips, and those of the mod's own code.

use std::collections::HashSet;

use itertools::Itertools;

use super::{Faults, briefly};
use crate::games::civ4::figures::Goody;
use crate::model::problem::{Problem, ProblemKind};
use crate::xml::Element;

/// All that `CvGoodyInfo::read` asks for.
const OF_THE_GAME: [&str; 23] = [
    "Type",
    "Description",
    "Civilopedia",
    "Help",
    "Strategy",
    "Button",
    "Sound",
    "iGold",
    "iGoldRand1",
    "iGoldRand2",
    "iMapOffset",
    "iMapRange",
    "iMapProb",
    "iExperience",
    "iHealing",
    "iDamagePrereq",
    "iBarbarianUnitProb",
    "iMinBarbarians",
    "bTech",
    "bBad",
    "bGraphicalOnly",
    "UnitClass",
    "BarbarianClass",
];
const OF_CAVEMAN2COSMOS: [&str; 3] = ["EraType", "bNaval", "iResearch"];

/// A misspelt tag, and the one that was probably meant.
pub struct Slip(Element, &'static str);

impl Faults {
    /// Takes from a goody the tags that no rule set reads. `declared` are those of the mod's schema.
    pub fn take_slips(
        &mut self,
        name: &str,
        record: &mut Element,
        declared: &HashSet<String>,
    ) -> Vec<Slip> {
        let lacks = |tag: &&str| record.children.iter().all(|field| field.name != *tag);
        let lacking = OF_THE_GAME.into_iter().filter(lacks).collect_vec();
        let mut slips = Vec::new();
        record.children.retain(|field| {
            let tag = field.name.as_str();
            if OF_THE_GAME.contains(&tag) {
                return true;
            }
            match meant_by(tag, &lacking).filter(|_| !declared.contains(tag)) {
                Some(meant) => slips.push(Slip(field.clone(), meant)),
                None => {
                    let first = || (field.place.clone(), Vec::new());
                    self.foreign
                        .entry(tag.to_owned())
                        .or_insert_with(first)
                        .1
                        .push(name.to_owned());
                }
            }
            OF_CAVEMAN2COSMOS.contains(&tag)
        });
        slips
    }

    /// `goody` is what the game reads of the record.
    pub fn report_slips(&mut self, name: &str, goody: &Goody, slips: &[Slip]) {
        for Slip(Element { name: tag, place, .. }, meant) in slips {
            let message = format!(
                "The game's code ignores its <{tag}>, so it gives {}. Whether the game first refuses the \
                 file for that tag is unverified.",
                gifts(goody)
            );
            let problem = Problem::warning(ProblemKind::UnknownField, message);
            self.report(place, problem.about(name).fix(format!("Did you mean <{meant}>?")));
        }
    }

    /// One problem for each tag, however many goodies have it.
    pub fn report_foreign_tags(&mut self) {
        for (tag, (place, goodies)) in self.foreign.clone() {
            let (fate, fix) = if OF_CAVEMAN2COSMOS.contains(&tag.as_str()) {
                (
                    "It is applied only under the rule set `caveman2cosmos`.",
                    "Use that if the mod has Caveman2Cosmos's DLL. With no DLL, remove the tag.",
                )
            } else {
                (
                    "Those are not applied, so the odds here may not be those in play.",
                    "If the mod has no DLL that reads it, remove the tag.",
                )
            };
            let message = format!(
                "<{tag}> is not a tag of the game, so the mod has its own rules for huts. {fate}"
            );
            let problem = Problem::warning(ProblemKind::ForeignTag, message).fix(fix);
            self.report(&place, goodies.iter().fold(problem, |problem, name| problem.about(name)));
        }
    }

    /// The goodies' tags whose meaning no rule set knows.
    pub fn unapplied_tags(&self) -> Vec<String> {
        let is_unknown = |tag: &&String| !OF_CAVEMAN2COSMOS.contains(&tag.as_str());
        self.foreign.keys().filter(is_unknown).map(|tag| format!("<{tag}>")).collect()
    }
}

/// The tag that is fewest edits from `written`, in any case, if it is within two.
fn meant_by(written: &str, tags: &[&'static str]) -> Option<&'static str> {
    const MOST_EDITS: usize = 2;
    let edits = |tag: &&str| strsim::osa_distance(&written.to_lowercase(), &tag.to_lowercase());
    tags.iter().copied().filter(|tag| edits(tag) <= MOST_EDITS).min_by_key(edits)
}

/// What a goody gives, at normal speed.
fn gifts(goody: &Goody) -> String {
    let rolls =
        [goody.gold_roll_1, goody.gold_roll_2].map(|sides| i32::from(sides as u16).max(1) - 1);
    let (least, most) = (goody.gold, goody.gold + rolls[0] + rolls[1]);
    let gold =
        if least == most { format!("{least} gold") } else { format!("{least} to {most} gold") };
    let all = [
        (least != 0 || most != 0, gold),
        (goody.map_range > 0 && goody.map_percent > 0, "a map".to_owned()),
        (goody.experience != 0, format!("{} experience", goody.experience)),
        (goody.healing != 0, "healing".to_owned()),
        (goody.gives_tech, "a tech".to_owned()),
        (goody.unit_class.is_some(), "a unit".to_owned()),
        (goody.barbarian_class.is_some() && goody.least_barbarians > 0, "barbarians".to_owned()),
    ];
    match briefly(all.iter().filter(|(is_given, _)| *is_given).map(|(_, gift)| gift)) {
        none if none.is_empty() => "nothing".to_owned(),
        gifts => gifts,
    }
}
