//! The slips in `MayRequire` that switch something off for every player, with no word in the log.

use super::EXPANSIONS;
use super::log::{Log, quoted};
use super::pack::{official_id, plain_id};
use crate::model::problem::{Problem, ProblemKind};
use crate::xml::Element;

/// `def` is the name of the def that holds the element, if one does.
pub fn check(element: &Element, def: &str, log: &mut Log) {
    let def = element.field_text("defName").filter(|_| def.is_empty()).unwrap_or(def);
    let ids = element.attribute("MayRequire").filter(|ids| !ids.is_empty());
    if let Some((cause, fix)) = ids.and_then(|ids| ids.split(',').find_map(slip)) {
        let message = format!("{cause}, so this MayRequire fails for every player.");
        log.add(
            Problem::warning(ProblemKind::ModList, message).fix(fix).about(def),
            &element.place,
        );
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
            "Remove the extra comma.".to_owned(),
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
