//! What a mod changes that no model reads, and what an audit does not check.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;
use itertools::Itertools;

use super::nodes::Prints;
use super::side::Side;
use crate::base::names::first_few;
use crate::base::number::count;
use crate::games::rimworld::load::{Reading, alien_fields, alien_table};
use crate::games::rimworld::pawn;

const MOST_NAMED: usize = 6;
/// Fields that only name or describe a def, or that an audit reads by itself.
#[rustfmt::skip]
const NOT_WORTH_NAMING: [&str; 12] = [
    "defName", "label", "labelPlural", "description", "descriptionShort", "baseDesc", "title", "titleFemale",
    "titleShort", "titleShortFemale", "identifier", "pawnGroupMakers",
];

pub fn changes(before: &Side, after: &Side, mods: &[String]) -> Vec<String> {
    let (old, new) = (&before.nodes().prints, &after.nodes().prints);
    let modelled = modelled_fields();
    let mut other_types: BTreeMap<&str, u64> = BTreeMap::new();
    let mut other_fields: BTreeMap<&str, BTreeMap<&str, u64>> = BTreeMap::new();
    let none = Prints::new();
    for key @ (class, name) in new.keys().chain(old.keys().filter(|key| !new.contains_key(*key))) {
        let [was, is] = [old, new].map(|side| side.get(key).unwrap_or(&none));
        // What is not applied of Humanoid Alien Races has notes of its own.
        let class = match alien_table(class) {
            Some(table) if !modelled.contains_key(table) => continue,
            table => table.unwrap_or(class),
        };
        let is_race = [before, after].iter().any(|side| side.defs().things.contains_key(name));
        let is_kept = |table: &&&String| after.reading().written.get(table, name).is_some();
        // The class of a def that is read may be a mod's own, which only ends in its type or names it.
        let table = modelled.keys().filter(|table| class.contains(table.as_str())).find(|table| {
            (*table == class || is_kept(&table))
                && (*table != "ThingDef" || is.contains_key("race") || is_race)
        });
        let fields =
            is.keys().chain(was.keys()).unique().filter(|field| was.get(*field) != is.get(*field));
        match table {
            _ if was == is => {}
            None => *other_types.entry(class).or_default() += 1,
            Some(table) => {
                let is_unread = |own: &&String| {
                    !modelled[table].contains(*own) && !NOT_WORTH_NAMING.contains(&&***own)
                };
                for field in fields.filter(|_| !is.is_empty()).filter(is_unread) {
                    *other_fields.entry(table).or_default().entry(field).or_default() += 1;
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
            "Defs that pawn generation does not read: {}.",
            first_few(&each.collect_vec(), MOST_NAMED)
        ));
    }
    for (table, fields) in other_fields {
        let each = commonest(fields).map(|(_, field)| format!("<{field}>")).collect_vec();
        lines.push(format!(
            "Fields of {table} that are not modelled: {}.",
            first_few(&each, MOST_NAMED)
        ));
    }
    lines
}

/// For each type of def that the models read, the fields that they do.
fn modelled_fields() -> IndexMap<String, HashSet<String>> {
    let of_record = |(pattern, paths): (String, Vec<String>)| {
        let first = |path: &str| path.split('.').next().unwrap_or_default().to_owned();
        (first(&pattern), paths.iter().map(|path| first(path)).collect())
    };
    let mut fields: IndexMap<_, HashSet<_>> = pawn::records().into_iter().map(of_record).collect();
    // Those of Humanoid Alien Races that are not applied have notes of their own.
    for (table, known) in &mut fields {
        known.extend(alien_fields(table).map(str::to_owned));
    }
    fields
}

pub fn checks(reading: &Reading) -> Vec<String> {
    let mut lines = vec![
        "The game's start-up checks that need prices, apparel, graphics or classes: a kind's cheapest \
         weapon, required apparel, alternate graphics and starting conditions, and a gene's class and \
         render nodes."
            .to_owned(),
        "The fields of types that pawn generation does not read, and the names of such defs wherever \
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
