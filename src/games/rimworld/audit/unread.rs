//! What a mod changes that no model reads, and what an audit does not check.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;
use itertools::Itertools;

use super::meetings::{Role, entries};
use super::nodes::{Prints, fingerprint};
use super::side::Side;
use crate::base::names::first_few;
use crate::base::number::count;
use crate::games::rimworld::defs::Degree;
use crate::games::rimworld::load::{Def, Reading, SIDE_TABLES, alien_fields, alien_table};
use crate::games::rimworld::pawn;
use crate::games::rimworld::prices::STATS;
use crate::model::builtin::field_paths;

const MOST_NAMED: usize = 6;
/// Fields that only name or describe a def, or that an audit reads by itself.
#[rustfmt::skip]
const NOT_WORTH_NAMING: [&str; 13] = [
    "defName", "label", "labelPlural", "description", "descriptionShort", "baseDesc", "title", "titleFemale",
    "titleShort", "titleShortFemale", "identifier", "pawnGroupMakers", "fixedLeaderKinds",
];

/// Fields that a model reads, but whose effect no request of an audit shows in full.
const NOT_MEASURED: [&str; 7] = [
    "disabledWorkTypes",
    "requireCapableColonist",
    "mutant",
    "verbs",
    "tools",
    "comps",
    "scenario",
];

pub fn changes(before: &Side, after: &Side, mods: &[String]) -> Vec<String> {
    let (old, new) = (&before.nodes().prints, &after.nodes().prints);
    let modelled = modelled_fields();
    let mut other_types: BTreeMap<&str, u64> = BTreeMap::new();
    let mut other_fields: BTreeMap<(&str, &str), BTreeMap<&str, u64>> = BTreeMap::new();
    let used: HashSet<(String, String)> = [before, after].into_iter().flat_map(used_defs).collect();
    let none = Prints::new();
    for key @ (class, name) in new.keys().chain(old.keys().filter(|key| !new.contains_key(*key))) {
        let [was, is] = [old, new].map(|side| side.get(key).unwrap_or(&none));
        // What is not applied of Humanoid Alien Races has notes of its own.
        let class = match alien_table(class) {
            Some(table) if !modelled.contains_key(table) => continue,
            table => table.unwrap_or(class),
        };
        // Of things, hediffs and the like, only some are read.
        let is_used = |table: &str| {
            (table != "ThingDef" && !SIDE_TABLES.contains(&table))
                || is.keys().any(|path| path.starts_with("race."))
                || used.contains(&(table.to_owned(), name.clone()))
        };
        let is_kept = |table: &&&String| after.reading().written.get(table, name).is_some();
        // The class of a def that is read may be a mod's own, which only ends in its type or names it.
        let table = modelled
            .keys()
            .filter(|table| class.contains(table.as_str()))
            .find(|table| (*table == class || is_kept(&table)) && is_used(table));
        let fields =
            is.keys().chain(was.keys()).unique().filter(|field| was.get(*field) != is.get(*field));
        match table {
            _ if was == is => {}
            None => *other_types.entry(class).or_default() += 1,
            Some(table) => {
                let paths = fields.filter(|_| !is.is_empty());
                for field in paths.filter_map(|path| unread_part(path, &modelled[table])).unique() {
                    let counts = match field {
                        _ if NOT_WORTH_NAMING.contains(&field) => continue,
                        _ if NOT_MEASURED.contains(&field) => {
                            (table.as_str(), "whose effect is not measured")
                        }
                        _ => (table.as_str(), "that are not modelled"),
                    };
                    *other_fields.entry(counts).or_default().entry(field).or_default() += 1;
                }
            }
        }
    }

    let commonest = |counts: BTreeMap<&str, u64>| {
        counts
            .into_iter()
            .map(|(name, number)| (number, name.to_owned()))
            .sorted_by(|a, b| b.0.cmp(&a.0))
    };
    let mut lines = Vec::new();
    for own in after.reading().data.mods.iter().filter(|own| mods.contains(&own.name)) {
        lines.push(match own.has_code {
            true => format!(
                "{} has code, which is not read. It can change any of these odds.",
                own.name
            ),
            false => {
                format!("{} has no DLL in the folders that load. Code is never read.", own.name)
            }
        });
    }
    if !other_types.is_empty() {
        let each =
            commonest(other_types).map(|(number, class)| format!("{} {class}", count(number)));
        lines.push(format!(
            "Defs that no model reads: {}.",
            first_few(&each.collect_vec(), MOST_NAMED)
        ));
    }
    lines.extend(regrouped(before, after));
    lines.extend(starters_xenotypes(before, after));
    for ((table, which), fields) in other_fields {
        let each = commonest(fields).map(|(_, field)| format!("<{field}>")).collect_vec();
        lines.push(format!("Fields of {table} {which}: {}.", first_few(&each, MOST_NAMED)));
    }
    lines
}

/// The table and name of each def among the figures, and of each that one of those inherits from.
fn used_defs(side: &Side) -> Vec<(String, String)> {
    let mut used = Vec::new();
    for (table, defs) in serde_json::json!(side.defs()).as_object().into_iter().flatten() {
        for name in defs.as_object().into_iter().flat_map(|own| own.keys()) {
            let ancestors =
                side.reading().written.get(table, name).into_iter().flat_map(|def| &def.ancestors);
            used.extend(ancestors.chain([name]).map(|name| (table.clone(), name.clone())));
        }
    }
    used
}

/// The factions whose other groups differ in any way. Only the kinds in them and their weights are compared.
fn regrouped(before: &Side, after: &Side) -> Option<String> {
    let differs = |(name, def): &(&str, &Def)| {
        let makers = |def: &Def| {
            let all = entries(&def.element, "pawnGroupMakers");
            all.filter(|own| own.field_text("kindDef") != Some("Combat"))
                .map(fingerprint)
                .collect_vec()
        };
        let earlier = before.reading().written.get("FactionDef", name);
        earlier.is_some_and(|earlier| makers(earlier) != makers(def))
    };
    let factions = after.reading().written.table("FactionDef").filter(differs);
    let factions = factions.map(|(name, _)| name).collect_vec();
    (!factions.is_empty()).then(|| {
        format!(
            "The <pawnGroupMakers> of {} changed for caravans, visitors or settlements. What the points of \
             those buy is not modelled.",
            first_few(&factions, MOST_NAMED)
        )
    })
}

/// The starting kinds and their factions whose xenotype chances differ, which a starting pawn never shows.
fn starters_xenotypes(before: &Side, after: &Side) -> Option<String> {
    let mut changed = Vec::new();
    for (met, _) in after.meetings.iter().filter(|(met, _)| met.role == Role::Starting) {
        let [old, new] = [before, after].map(|side| {
            let defs = side.defs();
            let faction = met.faction.as_ref().and_then(|name| defs.factions.get(name));
            let kind = defs.kinds.get(&met.kind);
            [kind.map(|own| &own.xenotype_set), faction.map(|own| &own.xenotype_set)]
                .map(|set| set.cloned().unwrap_or_default())
        });
        changed.extend(Some(&met.kind).filter(|_| old[0] != new[0]));
        changed.extend(met.faction.as_ref().filter(|_| old[1] != new[1]));
    }
    let changed = changed.into_iter().unique().collect_vec();
    (!changed.is_empty()).then(|| {
        format!(
            "The <xenotypeSet> of {} does not act on the start screen, which makes Baseliners. For pawns \
             that come later, run `compare` with -r context=world.",
            first_few(&changed, MOST_NAMED)
        )
    })
}

/// The first step of a path that leads out of what is modelled and measured.
fn unread_part<'a>(path: &'a str, modelled: &HashSet<String>) -> Option<&'a str> {
    let mut steps = starts_of(path).zip(path.split('.'));
    let found =
        steps.find(|(start, name)| !modelled.contains(*start) || NOT_MEASURED.contains(name));
    found.map(|(_, name)| name)
}

/// For `a.b`, `a` and `a.b`.
fn starts_of(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('.').map(|(end, _)| &path[..end]).chain([path])
}

/// For each type of def that the models read, the paths of the fields that they do.
fn modelled_fields() -> IndexMap<String, HashSet<String>> {
    let of_record = |(pattern, paths): (String, Vec<String>)| {
        let paths = paths.iter().flat_map(|path| starts_of(path)).map(str::to_owned);
        (pattern.trim_end_matches(".*").to_owned(), paths.collect())
    };
    // A blank trait has no degrees, so it does not show their fields.
    let with_degree = serde_json::json!({ "degreeDatas": Degree::default() });
    let degrees = ("TraitDef".to_owned(), field_paths(with_degree));
    let stats = |list: &str| STATS.map(|stat| format!("{list}.{stat}"));
    let lists = ["statBases", "stuffProps.statFactors", "stuffProps.statOffsets"];
    let prices = ("ThingDef".to_owned(), lists.into_iter().flat_map(stats).collect());
    let mut fields: IndexMap<String, HashSet<String>> = IndexMap::new();
    for (table, paths) in pawn::records().into_iter().chain([degrees, prices]).map(of_record) {
        fields.entry(table).or_default().extend::<Vec<String>>(paths);
    }
    // Those of Humanoid Alien Races that are not applied have notes of their own.
    for (table, known) in &mut fields {
        known.extend(alien_fields(table).map(str::to_owned));
    }
    fields
}

pub fn checks(reading: &Reading) -> Vec<String> {
    let mut lines = vec![
        "Apparel, ideoligions, and all raid strategies but an immediate attack.".to_owned(),
        "The game's start-up checks that need apparel, graphics or classes: a kind's required apparel, \
         alternate graphics and starting conditions, and a gene's class and render nodes."
            .to_owned(),
        "The fields of types that no model reads, and the names of such defs wherever \
         they are used."
            .to_owned(),
    ];
    if reading.is_partial {
        lines.push(
            "Parents and patches of such types, where the game folder lacks their defs. It has only some \
             of the game's files."
                .to_owned(),
        );
    }
    lines
}
