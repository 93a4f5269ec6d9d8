//! The changes in who is met at all: factions, the kinds in their groups, their leaders and starters.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::meetings::{group_names, is_humanlike, leaders, weights};
use super::side::Side;
use crate::model::audit::Stated;
use crate::xml::Element;

const GROUP_LISTS: [&str; 3] = ["options", "guards", "traders"];

/// A figure for each of a faction's kinds.
type Figures<'a> = IndexMap<&'a str, f64>;

pub fn changes(before: &Side, after: &Side) -> Vec<Stated> {
    let mut stated = Vec::new();
    let names = [before, after].map(|side| group_names(side.reading()));
    for faction in names[1].keys().chain(names[0].keys()).unique() {
        let sides = [before, after]
            .map(|side| Some((side, &side.reading().written.get("FactionDef", faction)?.element)));
        let who = names[1].get(faction).or(names[0].get(faction)).cloned().unwrap_or_default();
        let state = |family, label, name: &str, values| Stated {
            who: who.clone(),
            family,
            label,
            name: name.to_owned(),
            values,
            defs: [*faction, name].into_iter().unique().map(str::to_owned).collect(),
            shown_by: None,
        };
        let [Some(old), Some(new)] = sides else {
            let kinds = sides.map(|own| own.map(|(side, def)| members(side, def).len() as f64));
            stated.push(state("Factions", "Kinds in its groups", faction, kinds));
            continue;
        };
        for (label, [old, new]) in [
            ("Weight in all groups", [old, new].map(|(side, def)| members(side, def))),
            ("Percent of starting pawns", [old, new].map(|(side, def)| starters(side, def))),
            ("Percent chance to lead", [old, new].map(|(side, def)| leaders_percents(side, def))),
        ] {
            for kind in new.keys().chain(old.keys()).unique() {
                let values = [&old, &new].map(|own| own.get(kind).copied());
                if values[0] != values[1] {
                    stated.push(state(label, label, kind, values));
                }
            }
        }
    }
    stated.extend(unlisted_kinds(before, after));
    stated
}

fn members<'a>(side: &Side, faction: &'a Element) -> Figures<'a> {
    let mut listed = weights(faction, &GROUP_LISTS);
    listed.retain(|kind, _| can_be_made(side, kind));
    listed
}

fn starters<'a>(side: &Side, faction: &'a Element) -> Figures<'a> {
    let is_players = faction.field_text("isPlayer") == Some("true");
    let kind = faction.field_text("basicMemberKind").filter(|_| is_players);
    kind.filter(|kind| can_be_made(side, kind)).map(|kind| (kind, 100.0)).into_iter().collect()
}

fn leaders_percents<'a>(side: &Side, faction: &'a Element) -> Figures<'a> {
    let mut entries = leaders(side.defs(), faction);
    entries.retain(|kind| can_be_made(side, kind));
    let counts = entries.iter().counts();
    let percent = |kind| 100.0 * counts[kind] as f64 / entries.len() as f64;
    entries.iter().map(|kind| (*kind, percent(kind))).collect()
}

/// A race that is only absent from a cut-down game folder does not count against its kinds.
fn can_be_made(side: &Side, kind: &str) -> bool {
    let written = &side.reading().written;
    let is_lost = |race: &str| {
        written.get("ThingDef", race).is_none()
            && written.dropped("ThingDef", race).or(written.removed(race)).is_some()
    };
    side.defs().kinds.get(kind).is_some_and(|own| !is_lost(&own.race))
}

/// The kinds that are new or gone, and that no faction has in its groups or as its leader.
fn unlisted_kinds(before: &Side, after: &Side) -> Vec<Stated> {
    let mut listed = IndexSet::new();
    for side in [before, after] {
        for (_, def) in side.reading().written.table("FactionDef") {
            listed.extend(weights(&def.element, &GROUP_LISTS).into_keys());
            listed.extend(leaders(side.defs(), &def.element));
        }
    }
    let mut unlisted = Vec::new();
    for (own, other, is_new) in [(after, before, true), (before, after, false)] {
        for (name, def) in own.reading().written.table("PawnKindDef") {
            if is_humanlike(own.defs(), name)
                && !other.defs().kinds.contains_key(name)
                && !listed.contains(name)
            {
                let power = def.element.field_text("combatPower").and_then(|own| own.parse().ok());
                let power = Some(power.unwrap_or(-1.0));
                unlisted.push(Stated {
                    who: "Outside factions' groups".to_owned(),
                    family: "Kinds",
                    label: "Combat power",
                    name: name.to_owned(),
                    values: if is_new { [None, power] } else { [power, None] },
                    defs: vec![name.to_owned()],
                    shown_by: None,
                });
            }
        }
    }
    unlisted
}
