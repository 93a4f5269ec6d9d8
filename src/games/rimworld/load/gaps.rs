//! What the player's game may have that was not loaded here. A name that points there proves no fault.

use std::collections::{HashMap, HashSet};

use super::log::Log;
use super::schema::SCHEMA;
use crate::base::source::Place;
use crate::model::problem::{Cost, Problem, Severity};

/// The types of which even a cut-down copy of the game must have every def, or the odds would be wrong.
#[rustfmt::skip]
pub const WHOLE_TABLES: [&str; 11] = [
    "SkillDef", "WorkTypeDef", "TraitDef", "BackstoryDef", "LifeStageDef", "PawnKindDef", "FactionDef",
    "XenotypeDef", "GeneDef", "GeneTemplateDef", "CreepJoinerFormKindDef",
];

pub struct Gaps {
    /// Whether the game folder holds only some of the game's files.
    pub is_partial: bool,
    /// For each mod that lacks dependencies with defs, those.
    pub absent: HashMap<String, String>,
}

impl Gaps {
    /// A whole install has defs of nearly every type.
    pub fn is_partial<'a>(official_classes: impl Iterator<Item = &'a str>) -> bool {
        2 * official_classes.collect::<HashSet<_>>().len() < SCHEMA.def_types().len()
    }

    /// Whether the game folder may lack defs of this type.
    pub fn may_lack(&self, table: &str) -> bool {
        self.is_partial && !WHOLE_TABLES.contains(&table)
    }

    /// An error about a missing def stays one only if the def cannot be elsewhere. `table` is its type,
    /// unless it is sure that the game has no such def.
    pub fn judge(
        &self,
        problem: Problem,
        table: Option<&str>,
        place: &Place,
        log: &Log,
    ) -> Problem {
        let absent = log.spots.owner_of(place).and_then(|owner| self.absent.get(owner));
        let (severity, doubt, fix) = match absent {
            _ if table.is_some_and(|table| self.may_lack(table)) => (
                Severity::Note,
                "The game folder has only some of the game's files, so this may be no fault."
                    .to_owned(),
                String::new(),
            ),
            Some(ids) => (
                Severity::Warning,
                format!("It may be no fault, since {ids} is not loaded."),
                "Load that with --mod to find out.".to_owned(),
            ),
            None => return problem,
        };
        let message = format!("{} {doubt}", problem.message);
        match severity {
            Severity::Note => {
                Problem { def: problem.def, defs: problem.defs, ..Problem::note(message) }
            }
            _ => Problem { severity, cost: Cost::Nothing, message, fix, ..problem },
        }
    }
}
