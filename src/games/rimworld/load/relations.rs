//! What mods ask of each other. The game warns of what is unmet, and loads the list as it is.

use itertools::Itertools;

use super::log::Log;
use super::pack::{Active, Pack, Version, plain_id};
use crate::model::problem::{Problem, ProblemKind};
use crate::xml::Element;

/// Libraries that have no defs, so that their absence changes nothing that is read here.
const ONLY_CODE: [&str; 1] = ["brrainz.harmony"];

impl Pack {
    /// The dependencies that it declares, and that no active mod meets.
    fn unmet(&self, game: &Version, active: Active) -> Vec<(&Element, &str)> {
        let is_met = |needed: &Element, id: &str| {
            let others =
                needed.field("alternativePackageIds").map_or(&[][..], |list| &list.children);
            let mut ids = others.iter().map(|other| other.text.as_str()).chain([id]);
            ids.any(|id| active.position(id).is_some())
        };
        let declared = self.list("modDependencies", game).iter();
        let declared =
            declared.filter_map(|needed| Some((needed, needed.field_text("packageId")?)));
        declared.filter(|(needed, id)| !is_met(needed, id)).collect()
    }

    /// The ids of the dependencies that are not loaded.
    pub fn absent(&self, game: &Version, active: Active) -> Vec<String> {
        self.unmet(game, active).into_iter().map(|(_, id)| plain_id(id)).collect()
    }

    /// Those of them that may have defs, as a message names them.
    pub fn absent_with_defs(&self, game: &Version, active: Active) -> Option<String> {
        let ids = self.unmet(game, active).into_iter().map(|(_, id)| id);
        Some(ids.filter(|id| !is_only_code(id)).join(" or ")).filter(|ids| !ids.is_empty())
    }

    pub fn check_relations(&self, game: &Version, active: Active, log: &mut Log) {
        self.check_dependencies(game, active, log);
        let name = &self.name;
        let doubt = |message: String, fix| Problem::warning(ProblemKind::ModList, message).fix(fix);
        let active_in = |field| {
            let entries = self.list(field, game).iter();
            entries.filter_map(move |entry| Some((entry, active.position(&entry.text)?)))
        };
        for (entry, other) in active_in("incompatibleWith") {
            let message =
                format!("{name} says that it is incompatible with {}.", active.0[other].name);
            log.add(doubt(message, "Load only one of the two."), &entry.place);
        }
        let own = active.position(&self.id);
        for (fields, side, wants_other_first) in [
            (["loadAfter", "forceLoadAfter"], "after", true),
            (["loadBefore", "forceLoadBefore"], "before", false),
        ] {
            for (entry, other) in fields.into_iter().flat_map(active_in) {
                let is_misplaced = Some(other) != own && (Some(other) < own) != wants_other_first;
                if is_misplaced && !active.0[other].is_official {
                    let message = format!(
                        "{name} asks to load {side} {}, but does not.",
                        active.0[other].name
                    );
                    log.add(doubt(message, "Change the order of the mods."), &entry.place);
                }
            }
        }
    }

    fn check_dependencies(&self, game: &Version, active: Active, log: &mut Log) {
        let name = &self.name;
        for needed in self.list("modDependencies", game) {
            if let Some(lack) = lack_of(needed) {
                let id = needed.field_text("packageId").unwrap_or("one of its dependencies");
                let message =
                    format!("The game disregards that {name} needs {id}, for want of {lack}.");
                let problem = Problem::warning(ProblemKind::ModList, message);
                log.add(problem.fix(format!("Give the dependency {lack}.")), &needed.place);
            }
        }
        let unmet = self.unmet(game, active).into_iter();
        for (needed, id) in
            unmet.filter(|(needed, id)| !is_only_code(id) && lack_of(needed).is_none())
        {
            let message = format!(
                "{name} has a dependency that is not loaded: {id}. Whatever that defines is missing."
            );
            let problem = Problem::warning(ProblemKind::ModList, message);
            log.add(problem.fix("Load it before this mod, with --mod."), &needed.place);
        }
    }
}

fn is_only_code(id: &str) -> bool {
    ONLY_CODE.contains(&plain_id(id).as_str())
}

/// What a dependency lacks for the game to take it.
fn lack_of(needed: &Element) -> Option<&'static str> {
    let has = |field| needed.field_text(field).is_some();
    let id = needed.field_text("packageId").unwrap_or_default();
    let is_word = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric());
    if !id.contains('.') || !id.split('.').all(is_word) {
        Some("a <packageId> of letters, digits and dots, such as Author.Name")
    } else if !has("displayName") {
        Some("a <displayName>")
    } else if !has("steamWorkshopUrl") && !has("downloadUrl") && !plain_id(id).contains("ludeon") {
        Some("a <steamWorkshopUrl> or a <downloadUrl>")
    } else {
        None
    }
}
