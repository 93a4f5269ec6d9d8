//! The faults in a def's line of ancestors, and the patch that last changed one of them.

use std::sync::Arc;

use itertools::Itertools;

use super::Builder;
use crate::base::error::Error;
use crate::base::names::nearest;
use crate::base::source::Place;
use crate::games::rimworld::load::classes::Type;
use crate::games::rimworld::load::conform::GIVEN_TWICE;
use crate::games::rimworld::load::inherit::Break;
use crate::model::problem::{Cost, Problem, ProblemKind};
use crate::xml::Element;

/// The error for a def of the game's own whose line is broken, with no mod to blame.
pub(super) fn damaged_install(broken: &Break) -> Error {
    match broken {
        Break::Missing { child, name, .. } => {
            child.place.error(format!("no def has Name=\"{name}\", which this one inherits from"))
        }
        Break::Cycle(cycle) => {
            cycle[0].place.error(format!("inheritance goes in a cycle: {}", names_in(cycle)))
        }
    }
}

fn names_in(cycle: &[&Element]) -> String {
    cycle.iter().filter_map(|own| own.attribute("ParentName")).join(" -> ")
}

impl<'a> Builder<'a, '_> {
    /// The last patch of a def or, failing that, of its nearest ancestor that has one.
    pub(super) fn last_patch(
        &self,
        line: &[&Element],
        broken: Option<&Break>,
    ) -> Option<&'a Place> {
        let touched = self.setting.touched;
        let own = line[0].field_text("defName").and_then(|name| touched.def(name));
        let lost = broken.and_then(|broken| match broken {
            Break::Missing { name, .. } => Some(*name),
            Break::Cycle(_) => None,
        });
        let mut parents = line.iter().filter_map(|def| def.attribute("Name")).chain(lost);
        own.or_else(|| parents.find_map(|name| touched.parent(name)))
    }

    /// The file and line of a fault that a mod's def inherits from another mod, or from the game. It is
    /// then the heir's to mend, since that is the def which is lost.
    pub(super) fn foreign_origin(
        &self,
        def: &Element,
        ancestors: &[&Element],
        fault: &Place,
    ) -> Option<String> {
        let spots = &self.log.spots;
        let is_inherited =
            ancestors.iter().any(|own| Arc::ptr_eq(&own.place.source, &fault.source));
        let is_foreign = Some(spots.owner_of(&def.place)?) != spots.owner_of(fault);
        (is_inherited && is_foreign)
            .then(|| format!("{}:{}", spots.name_of(&fault.source), fault.line()))
    }

    /// Why no parent has a name, and what to do about it.
    fn why_missing(&self, name: &str) -> (String, String) {
        if self.parents.is_left_out(name) {
            let cause = format!("The MayRequire of the parent Name=\"{name}\" is not met");
            return (cause, "Give this def the same MayRequire as its parent.".to_owned());
        }
        let fix = match nearest(name, self.parents.names()) {
            Some(meant) => format!("The nearest Name is {meant}."),
            None => "Define the parent, or declare the mod that has it as a dependency.".to_owned(),
        };
        (format!("No def has Name=\"{name}\""), fix)
    }

    pub(super) fn check_inheritance(
        &mut self,
        line: &[&Element],
        broken: Option<Break>,
        of: Type,
        def: &str,
    ) {
        let bad =
            |message: String| Problem::error(ProblemKind::BadParent, Cost::Inheritance, message);
        match broken {
            Some(Break::Cycle(cycle)) => {
                let names = names_in(&cycle);
                let problem =
                    bad(format!("Inheritance goes in a cycle, {names}, so the def stands alone."));
                if let Some(place) = self.log.culprit(cycle.iter().map(|own| &own.place)) {
                    self.log.add(problem.fix("Change one of these parents.").about(def), place);
                }
            }
            Some(Break::Missing { child, name, loads_later }) => {
                let alone = "What inherits from it stands alone.";
                if loads_later {
                    let problem =
                        bad(format!("Only a later mod has a def with Name=\"{name}\". {alone}"));
                    self.log.add(problem.fix("Load that mod first.").about(def), &child.place);
                } else if let Some(patch) = self.setting.touched.parent(name) {
                    let problem =
                        bad(format!("This patch takes away the parent Name=\"{name}\". {alone}"));
                    self.log.add(
                        problem.fix("Leave the parent and its Name in place.").about(def),
                        patch,
                    );
                } else if self.log.spots.is_in_mod(&child.place) {
                    let (cause, fix) = self.why_missing(name);
                    let problem = bad(format!("{cause}. {alone}")).fix(fix).about(def);
                    let problem =
                        self.setting.gaps.judge(problem, Some(of.table), &child.place, self.log);
                    self.log.add(problem, &child.place);
                }
            }
            None => {}
        }
        // An ancestor that has a parent of its own is checked through each of its children.
        for child in &line[..line.len() - 1] {
            let fields = child.children.iter().filter(|field| field.name != "li");
            for again in fields.duplicates_by(|field| &field.name) {
                let message =
                    format!("<{}> is given twice, so the game merges the two.", again.name);
                let problem = Problem::error(ProblemKind::Duplicate, Cost::Nothing, message);
                let both = child.children.iter().filter(|field| field.name == again.name).rev();
                if let Some(place) = self.log.culprit(both.map(|field| &field.place)) {
                    self.log.add(problem.fix(GIVEN_TWICE).about(def), place);
                }
            }
        }
    }
}
