//! The slips in `MayRequire` and `MayRequireAnyOf` that switch something off for every player.

use super::EXPANSIONS;
use super::log::{Log, quoted};
use super::pack::{official_id, plain_id};
use crate::model::problem::{Problem, ProblemKind};
use crate::xml::Element;

/// `def` is the name of the def that holds the element, if one does.
pub fn check(element: &Element, def: &str, log: &mut Log) {
    let def = element.field_text("defName").filter(|_| def.is_empty()).unwrap_or(def);
    // Only on a def does a wholly empty attribute fail.
    let is_def = element.field("defName").is_some() && element.name != "li";
    let ids = |attribute| element.attribute(attribute).filter(|ids| is_def || !ids.is_empty());
    let of_all = ids("MayRequire").and_then(|ids| ids.split(',').find_map(slip));
    let of_any = ids("MayRequireAnyOf").filter(|ids| ids.split(',').all(|id| slip(id).is_some()));
    let of_any = of_any.and_then(|ids| ids.split(',').find_map(slip));
    for (attribute, found) in [("MayRequire", of_all), ("MayRequireAnyOf", of_any)] {
        let Some((cause, fix)) = found else { continue };
        let message = format!("{cause}, so this {attribute} fails for every player.");
        let problem = Problem::warning(ProblemKind::ModList, message).fix(fix);
        log.add(problem.about(def), &element.place);
    }
    for child in &element.children {
        check(child, def, log);
    }
}

/// What is wrong with an id, and the fix.
fn slip(written: &str) -> Option<(String, String)> {
    let id = plain_id(written);
    if id.is_empty() {
        return Some((
            "An empty id is never active".to_owned(),
            "Remove the extra comma, or give an id.".to_owned(),
        ));
    }
    let is_near = |name: &&str| {
        let near_miss = (1..=2).contains(&strsim::osa_distance(&id, &official_id(name)));
        near_miss || id == format!("ludeon.{}", name.to_lowercase())
    };
    let meant = EXPANSIONS.into_iter().find(is_near)?;
    let cause = format!("No expansion has the id {}", quoted(written.trim()));
    Some((cause, format!("Write Ludeon.RimWorld.{meant}.")))
}
