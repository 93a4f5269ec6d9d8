//! The meetings that a mod touches, as requests to sample, and the changes in who is met at all.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::generation;
use super::meetings::{Met, Role, group_names, is_humanlike, weights};
use super::side::Side;
use super::touched::Touched;
use crate::games::rimworld::defs::{Defs, Faction, Kind};
use crate::games::rimworld::pawn::diagnosis::Prospects;
use crate::model::audit::{Member, Probe, Stated, Survey};

const NO_FACTION: &str = "Pawns with no faction";
/// The columns that are looked through wherever anything is touched.
const EFFECTS: [&str; 7] =
    ["gender", "age", "xenotype", "traits", "trait_count", "incapable", "skill"];
const GROUP_LISTS: [&str; 3] = ["options", "guards", "traders"];
const HUMAN: &str = "Human";

pub fn add(survey: &mut Survey, before: &Side, after: &Side) {
    let touched = Touched::new(before, after);
    let names = group_names(after.reading());
    let group = |met: &Met| met.faction.as_deref().map_or(NO_FACTION, |own| &names[own]).to_owned();
    let in_play = || after.meetings.iter().filter(|(met, _)| met.role != Role::AnyMember);
    for (group, _) in in_play().map(|(met, _)| (group(met), &met.kind)).unique() {
        *survey.groups.entry(group).or_default() += 1;
    }

    let mut probes: IndexMap<[Option<String>; 2], Probe> = IndexMap::new();
    for (met, prospects) in in_play() {
        let defs = touched.defs_of(met, prospects);
        if defs.is_empty() {
            continue;
        }
        let earlier = replaced_starter(before.defs(), after.defs(), met);
        let likeness =
            [likeness(before.defs(), earlier.as_ref().unwrap_or(met)), likeness(after.defs(), met)];
        let is_new = likeness[0].is_none();
        let probe = probes.entry(likeness).or_insert_with(|| {
            let causes = match is_new {
                true => remarkable(after.defs(), met, prospects),
                false if earlier.is_some() => EFFECTS.to_vec(),
                false => touched.causes_of(met, prospects),
            };
            Probe {
                request: met.meeting().request(),
                earlier_request: earlier.as_ref().map(|own| own.meeting().request()),
                audience: Vec::new(),
                defs: Vec::new(),
                effects: EFFECTS
                    .into_iter()
                    .filter(|own| !is_new && !causes.contains(own))
                    .collect(),
                causes,
                is_new,
                is_exact: false,
                if_failing: generation::if_failing(after, (met, prospects), &touched, &survey.mods),
            }
        });
        probe.defs =
            probe.defs.iter().map(String::as_str).chain(defs).unique().map(str::to_owned).collect();
        let def = Some(met.kind.clone());
        probe.audience.push(Member { group: group(met), group_def: met.faction.clone(), def });
        probe.if_failing = probe.if_failing.take().map(|problem| problem.about(&met.kind));
    }
    survey.probes = probes.into_values().collect();
    survey.stated = rosters(before, after);
}

/// For the starting pawns of a player's faction, those of the other kind that it had before.
fn replaced_starter(before: &Defs, after: &Defs, met: &Met) -> Option<Met> {
    let [was, is] = [before, after].map(|defs| {
        let faction = defs.factions.get(met.faction.as_ref()?).filter(|own| own.is_player)?;
        faction.basic_member_kind.as_ref()
    });
    let was = was.filter(|_| was != is && is == Some(&met.kind) && met.role == Role::Alone)?;
    Some(Met { kind: was.clone(), ..met.clone() })
}

/// All of a meeting that bears on its pawns, so that those which are alike are sampled once. `None` if
/// the defs lack its kind or faction.
fn likeness(defs: &Defs, met: &Met) -> Option<String> {
    let kind = defs.kinds.get(&met.kind).filter(|_| is_humanlike(defs, &met.kind))?;
    let kind = Kind { default_faction_def: None, ..kind.clone() };
    let faction = match &met.faction {
        None => None,
        Some(name) => {
            let Faction { is_player, permanent_enemy, natural_enemy, .. } =
                *defs.factions.get(name)?;
            let Faction { backstory_filters, backstory_categories, xenotype_set, .. } =
                &defs.factions[name];
            // The children of the players' tribe have backstories of their own.
            let own_name = is_player.then_some(name);
            let is_hostile = permanent_enemy || natural_enemy;
            Some((own_name, is_hostile, backstory_filters, backstory_categories, xenotype_set))
        }
    };
    Some(format!("{kind:?} {faction:?} {}", met.role == Role::InGroup))
}

/// The columns in which the pawns of a new kind or faction are not just like any others.
fn remarkable(defs: &Defs, met: &Met, prospects: &Prospects) -> Vec<&'static str> {
    let kind = &defs.kinds[&met.kind];
    let columns = [
        ("xenotype", prospects.xenotypes.iter().any(|own| own != "Baseliner")),
        ("gender", kind.race != HUMAN || kind.fixed_gender.is_some()),
        ("age", kind.race != HUMAN),
    ];
    columns
        .into_iter()
        .filter(|(_, is_remarkable)| *is_remarkable)
        .map(|(column, _)| column)
        .collect()
}

/// Each kind that joins or leaves the groups of a faction that both sides have, or weighs otherwise
/// there, and each faction and kind that is new or gone.
fn rosters(before: &Side, after: &Side) -> Vec<Stated> {
    let mut stated = Vec::new();
    let names = [before, after].map(|side| group_names(side.reading()));
    for faction in names[1].keys().chain(names[0].keys()).unique() {
        let [old, new] = [before, after].map(|side| {
            let def = side.reading().written.get("FactionDef", faction)?;
            let mut listed = weights(&def.element, &GROUP_LISTS);
            listed.retain(|kind, _| can_be_made(side, kind));
            Some(listed)
        });
        let who = names[1].get(faction).or(names[0].get(faction)).cloned().unwrap_or_default();
        let state = |label, name: &str, values, def: &str| Stated {
            who: who.clone(),
            label,
            name: name.to_owned(),
            values,
            defs: [*faction, def].into_iter().unique().map(str::to_owned).collect(),
            shown_by: None,
        };
        let (Some(old), Some(new)) = (&old, &new) else {
            let kinds = [old, new].map(|own| Some(own?.len() as f64));
            stated.push(state("Kinds in its groups", faction, kinds, faction));
            continue;
        };
        for kind in new.keys().chain(old.keys()).unique() {
            let values = [old, new].map(|own| own.get(kind).copied());
            if values[0] != values[1] {
                stated.push(state("Weight in all groups", kind, values, kind));
            }
        }
    }
    stated.extend(unlisted_kinds(before, after, &stated));
    stated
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

/// The kinds that are new or gone, and that no faction's groups show.
fn unlisted_kinds(before: &Side, after: &Side, stated: &[Stated]) -> Vec<Stated> {
    let mut listed: IndexSet<&str> = stated.iter().map(|own| own.name.as_str()).collect();
    let factions =
        [before, after].into_iter().flat_map(|side| side.reading().written.table("FactionDef"));
    listed.extend(factions.flat_map(|(_, def)| weights(&def.element, &GROUP_LISTS).into_keys()));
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
