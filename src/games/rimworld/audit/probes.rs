//! The meetings that a mod touches, as requests to sample.

use indexmap::IndexMap;
use itertools::Itertools;

use super::generation;
use super::meetings::{Met, Role, YOUNG_STAGES, group_names, is_humanlike};
use super::side::Side;
use super::topics::{HEALTH_COLUMNS, Topic, WEAPON_COLUMNS};
use super::touched::Touched;
use crate::games::rimworld::PAWN;
use crate::games::rimworld::defs::{Defs, Faction, Kind};
use crate::games::rimworld::pawn::diagnosis::{Meeting, Prospects};
use crate::model::audit::{Member, Probe, Survey};

const NO_FACTION: &str = "Pawns with no faction";
/// The columns that are looked through wherever the character is touched.
const EFFECTS: [&str; 7] =
    ["gender", "age", "xenotype", "traits", "trait_count", "incapable", "skill"];
const HUMAN: &str = "Human";

pub fn add(survey: &mut Survey, before: &Side, after: &Side) {
    let touched = Touched::new(before, after);
    let names = group_names(after.reading());
    let group = |met: &Met| {
        let faction = met.faction.as_deref().map_or(NO_FACTION, |own| &names[own]);
        let young = YOUNG_STAGES.iter().find(|(stage, _)| met.role == Role::Young(stage));
        young.map_or_else(|| faction.to_owned(), |(_, young)| format!("{young} of {faction}"))
    };
    let in_play = || after.meetings.iter().filter(|(met, _)| met.role != Role::AnyMember);
    let grown = in_play().filter(|(met, _)| !met.is_young());
    for (group, _) in grown.map(|(met, _)| (group(met), &met.kind)).unique() {
        *survey.groups.entry(group).or_default() += 1;
    }

    let mut probes: IndexMap<[Option<String>; 2], Probe> = IndexMap::new();
    for (met, prospects) in in_play() {
        let defs = touched.defs_of(met, prospects);
        if defs.is_empty() {
            continue;
        }
        let earlier = replaced_starter(before.defs(), after.defs(), met);
        let was = earlier.as_ref().unwrap_or(met);
        let is_new = likeness(before.defs(), was, &[]).is_none();
        let topics = match (is_new, &earlier) {
            (true, _) => vec![Topic::Character, Topic::Weapon],
            (_, Some(_)) => vec![Topic::Character, Topic::Weapon, Topic::Health],
            _ => touched.topics_of(met, prospects),
        };
        let likeness =
            [likeness(before.defs(), was, &topics), likeness(after.defs(), met, &topics)];
        if is_new && met.is_young() {
            continue;
        }
        let probe = probes.entry(likeness).or_insert_with(|| {
            let causes = match is_new {
                true => remarkable(after.defs(), met, prospects),
                false if earlier.is_some() => {
                    [&EFFECTS[..], &WEAPON_COLUMNS, &HEALTH_COLUMNS].concat()
                }
                false => touched.causes_of(met, prospects),
            };
            // A weapon changes no other column, and health does only through the attempts that it fails.
            let follows = |column: &&str| {
                topics.contains(&Topic::Character)
                    || (topics.contains(&Topic::Health)
                        && ["age", "incapable", "skill"].contains(column))
            };
            Probe {
                model: &PAWN,
                request: met.meeting().request(),
                earlier_request: earlier.as_ref().map(|own| own.meeting().request()),
                audience: Vec::new(),
                defs: Vec::new(),
                effects: EFFECTS
                    .into_iter()
                    .filter(|own| !is_new && !causes.contains(own) && follows(own))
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
}

/// For the starting pawns of a player's faction, those of the other kind that it had before.
fn replaced_starter(before: &Defs, after: &Defs, met: &Met) -> Option<Met> {
    let [was, is] = [before, after].map(|defs| {
        let faction = defs.factions.get(met.faction.as_ref()?).filter(|own| own.is_player)?;
        faction.basic_member_kind.as_ref()
    });
    let was = was.filter(|_| was != is && is == Some(&met.kind) && met.role == Role::Starting)?;
    Some(Met { kind: was.clone(), ..met.clone() })
}

/// All of a meeting that bears on some topics, so that those which are alike are sampled once. `None`
/// if the defs lack its kind or faction.
fn likeness(defs: &Defs, met: &Met, topics: &[Topic]) -> Option<String> {
    let kind = defs.kinds.get(&met.kind).filter(|_| is_humanlike(defs, &met.kind))?;
    let kind = Kind { label: String::new(), default_faction_def: None, ..kind.clone() };
    let mut kind = serde_json::json!(kind);
    let matters =
        |field: &str| Topic::of(field) == Topic::Character || topics.contains(&Topic::of(field));
    kind.as_object_mut()?.retain(|field, _| matters(field));
    let faction = match &met.faction {
        None => None,
        Some(name) => {
            let Faction { is_player, permanent_enemy, natural_enemy, tech_level, .. } =
                *defs.factions.get(name)?;
            let Faction { backstory_filters, backstory_categories, xenotype_set, .. } =
                &defs.factions[name];
            // The children of the players' tribe have backstories of their own.
            let own_name = is_player.then_some(name);
            let is_hostile = permanent_enemy || natural_enemy;
            let drugs = Some(tech_level).filter(|_| matters("techLevel"));
            Some((
                own_name,
                is_hostile,
                drugs,
                backstory_filters,
                backstory_categories,
                xenotype_set,
            ))
        }
    };
    let setting = Meeting { kind: "", faction: None, ..met.meeting() };
    Some(format!("{kind} {faction:?} {setting:?} {topics:?}"))
}

/// The columns in which the pawns of a new kind or faction are not just like any others.
fn remarkable(defs: &Defs, met: &Met, prospects: &Prospects) -> Vec<&'static str> {
    let kind = &defs.kinds[&met.kind];
    let columns = [
        ("xenotype", prospects.xenotypes.iter().any(|own| own != "Baseliner")),
        ("gender", kind.race != HUMAN || kind.fixed_gender.is_some()),
        ("age", kind.race != HUMAN),
        ("weapon", prospects.weapon.cheapest_useful.is_some()),
    ];
    columns
        .into_iter()
        .filter(|(_, is_remarkable)| *is_remarkable)
        .map(|(column, _)| column)
        .collect()
}
