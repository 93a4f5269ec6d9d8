//! Faults in prices, weapons, bodies and hediffs, each of which would otherwise pass for a zero.

mod health;
mod prices;
mod weapons;

use super::gaps::Gaps;
use super::log::{Log, quoted};
use super::written::Written;
use crate::base::names::nearest;
use crate::base::source::Place;
use crate::games::rimworld::defs::{COMBAT, Defs};
use crate::model::problem::{Cost, Problem, ProblemKind};
use crate::xml::Element;

/// The type and the name of a def.
type Id<'a> = (&'a str, &'a str);

const LEFT_OUT: &str = "It is left out of the odds.";

pub fn check(defs: &Defs, written: &Written, gaps: &Gaps, log: &mut Log) {
    let mut checker = Checker { defs, written, gaps, log };
    checker.stats();
    checker.prices();
    checker.tags_of_kinds();
    checker.weapons();
    checker.kinds();
    checker.group_makers();
    checker.bodies();
    checker.hediffs();
    checker.implant_tags();
}

/// Another name that differs from `written` only in its case, or by one slip of the fingers.
fn misspelt<'a>(written: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let distance = |own: &str| strsim::osa_distance(&own.to_lowercase(), &written.to_lowercase());
    names.into_iter().find(|own| *own != written && distance(own) <= 1)
}

struct Checker<'a> {
    defs: &'a Defs,
    written: &'a Written,
    gaps: &'a Gaps,
    log: &'a mut Log,
}

impl Checker<'_> {
    fn kinds(&mut self) {
        let defs = self.defs;
        for (name, kind) in defs.kinds.iter().filter(|(_, kind)| defs.is_humanlike(kind)) {
            let id = ("PawnKindDef", name.as_str());
            for wanted in kind.equipment_names() {
                self.require(wanted, id, LEFT_OUT);
            }
            for field in kind.reversed_budgets() {
                let message =
                    format!("Its <{field}> is reversed, so it is always the first number.");
                let problem = Problem::warning(ProblemKind::BadValue, message);
                self.report(problem.fix("Write the lower number first."), id, field);
            }
        }
    }

    fn group_makers(&mut self) {
        for (name, faction) in &self.defs.factions {
            for maker in &faction.pawn_group_makers {
                let outcome = "That group maker gives no raids.";
                self.require_spelling(
                    ("PawnGroupKindDef", &maker.kind_def),
                    &[COMBAT],
                    ("FactionDef", name),
                    outcome,
                );
            }
        }
    }

    /// The same as [`Self::require`] for a type of which only some defs are read, so that only a slip shows.
    fn require_spelling(&mut self, (table, name): Id, known: &[&str], holder: Id, outcome: &str) {
        let meant = misspelt(name, known.iter().copied());
        let Some(meant) = meant.filter(|_| self.written.get(table, name).is_none()) else { return };
        let Some(place) = self.mention(holder, name) else { return };
        let message = format!("No {table} is named {}. {outcome}", quoted(name));
        let problem = Problem::error(ProblemKind::UnknownName, Cost::Entry, message);
        self.log.add(problem.fix(format!("The nearest name is {meant}.")).about(holder.1), &place);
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
