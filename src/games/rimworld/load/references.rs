//! Finding the names in defs that match no def.

use std::collections::HashSet;

use super::gaps::Gaps;
use super::log::{Log, quoted};
use super::touched::Touched;
use super::written::Written;
use crate::base::names::nearest;
use crate::base::source::Place;
use crate::model::problem::{Cost, Problem, ProblemKind};

/// Looking for the nearest name is slow, and past this many nobody reads the advice.
const MOST_ADVISED: usize = 500;

pub struct Reference {
    pub table: &'static str,
    pub name: String,
    /// The def that holds it.
    pub def: String,
    pub place: Place,
    pub cost: Cost,
}

pub struct Resolver<'a> {
    pub written: &'a Written,
    /// The names of all the defs, of whatever type.
    pub all: &'a HashSet<&'a str>,
    pub touched: &'a Touched,
    pub gaps: &'a Gaps,
}

impl Resolver<'_> {
    pub fn check(&self, references: Vec<Reference>, log: &mut Log) {
        let mut unresolved = references;
        unresolved.retain(|own| !self.exists(own));
        // What the game's own files name is in the whole game, unless a mod has taken it away.
        let of_game = unresolved.iter().filter(|own| !log.spots.is_in_mod(&own.place));
        let of_game: HashSet<(&str, &str)> =
            of_game.map(|own| (own.table, own.name.as_str())).collect();
        for (index, Reference { table, name, def, place, cost }) in unresolved.iter().enumerate() {
            let unknown =
                |message: String| Problem::error(ProblemKind::UnknownName, *cost, message);
            if self.written.dropped(table, name).is_some() {
                continue;
            } else if let Some(patch) = self
                .touched
                .def(name)
                .filter(|patch| !log.spots.is_in_mod(place) || log.spots.loads_after(patch, place))
            {
                let message = format!(
                    "This patch takes away the {table} {name}, which other defs still name."
                );
                let problem = unknown(message).fix("Remove the name from those defs too.");
                log.add(problem.about(name).about(def), patch);
            } else if !of_game.contains(&(*table, name.as_str()))
                || self.touched.def(name).is_some()
            {
                let problem = unknown(format!("No {table} is named {}.", quoted(name))).about(def);
                let names = self.written.names(table).filter(|_| index < MOST_ADVISED);
                let problem = problem.fix(match nearest(name, names) {
                    Some(meant) if meant == name.trim() => {
                        "Remove the space around the name.".to_owned()
                    }
                    Some(meant) => format!("The nearest name is {meant}."),
                    None => "Define it, or if another mod does, add MayRequire with that mod's id."
                        .to_owned(),
                });
                log.add(self.gaps.judge(problem, None, place, log), place);
            }
        }
    }

    fn exists(&self, Reference { table, name, .. }: &Reference) -> bool {
        let is_made_from = |(at, _): (usize, &str)| {
            let (template, of) = (&name[..at], &name[at + 1..]);
            let is_subject = self.written.get("SkillDef", of).is_some() || self.all.contains(of);
            (self.written.get("GeneTemplateDef", template).is_some() && is_subject)
                || self.written.is_of_mod_class(template)
        };
        self.written.get(table, name).is_some()
            || self.written.is_of_mod_class(name)
            || match *table {
                "GeneDef" => name.match_indices('_').any(is_made_from),
                "PawnKindDef" => self.written.get("CreepJoinerFormKindDef", name).is_some(),
                "ThingDef" => self.all.contains(name.as_str()),
                _ => false,
            }
    }
}
