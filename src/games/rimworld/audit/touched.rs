//! Which defs differ between two sides, and which meetings and columns each of them bears on.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use serde_json::Value;

use super::meetings::{Met, entries};
use super::side::Side;
use super::topics::{HEALTH_COLUMNS, Topic, WEAPON_COLUMNS, bears_on_health_too};
use crate::games::rimworld::labels;
use crate::games::rimworld::pawn::diagnosis::Prospects;
use crate::model::problem::Spot;

/// The types of def that a meeting can be touched through, with the most particular first.
pub const TABLES: [&str; 6] =
    ["PawnKindDef", "FactionDef", "XenotypeDef", "BackstoryDef", "ThingDef", "TraitDef"];
/// A change in a def of these types can reach any pawn.
const EVERYONES: [&str; 6] =
    ["TraitDef", "SkillDef", "WorkTypeDef", "LifeStageDef", "GeneTemplateDef", "PawnBioDef"];
/// With these lists one race keeps something from all the others.
const RESERVING: [&str; 5] =
    ["traitList", "xenotypeList", "geneList", "geneListEndo", "geneListXeno"];

/// It stands among the fields of a def for a change, deep in another, that bears on health.
const ALSO_HEALTH: &str = "body";

const STORIES: &[&str] = &["childhood", "adulthood"];
/// The columns that a field acts on, by a part of its name. A whole def goes by the name of its type.
const ACTS_ON: [(&str, &[&str]); 19] = [
    ("cryptosleep", &["chronological_age"]),
    ("chronological", &["chronological_age"]),
    ("xenotype", &["xenotype"]),
    ("factionless", &["xenotype"]),
    ("backstory", STORIES),
    ("backstories", STORIES),
    ("categor", STORIES),
    ("shuffleable", STORIES),
    ("slot", STORIES),
    ("trait", &["traits"]),
    ("commonality", &["traits"]),
    ("degree", &["traits"]),
    ("passion", &["passion"]),
    ("skill", &["skill"]),
    ("aptitudes", &["skill"]),
    ("gender", &["gender"]),
    ("generationage", &["age"]),
    ("disable", &["incapable"]),
    ("race", &["gender", "age"]),
];

/// For each type, the defs that differ, each with the fields that do.
pub struct Touched<'a> {
    sides: [&'a Side; 2],
    tables: IndexMap<String, IndexMap<String, Vec<String>>>,
    earlier: HashMap<&'a Met, &'a Prospects>,
}

/// A def that differs, with the fields by which it bears on one topic.
struct Bearing<'a> {
    topic: Topic,
    def: &'a str,
    fields: Vec<&'a str>,
}

impl<'a> Touched<'a> {
    pub fn new(before: &'a Side, after: &'a Side) -> Self {
        let sides = [before, after];
        let [old, new] =
            sides.map(|side| serde_json::to_value(side.defs()).expect("defs have names for keys"));
        let of_table = |table: &String| {
            let (old, new) = (&old[table], &new[table]);
            let fields = |name: &String| match (&old[name], &new[name]) {
                (Value::Null, _) | (_, Value::Null) => vec![table.clone()],
                (old, new) => {
                    let bears_on_pawns =
                        |field: &&String| !labels::FIELDS.contains(&field.as_str());
                    let fields: Vec<String> =
                        differing(old, new).filter(bears_on_pawns).cloned().collect();
                    let is_of_health =
                        |own: &String| bears_on_health_too(own, [&old[own], &new[own]]);
                    let also = fields.iter().any(is_of_health).then(|| ALSO_HEALTH.to_owned());
                    fields.into_iter().chain(also).collect()
                }
            };
            let defs = differing(old, new).map(|name| (name.clone(), fields(name)));
            (table.clone(), defs.filter(|(_, fields)| !fields.is_empty()).collect())
        };
        Self {
            sides,
            tables: differing(&old, &new).map(of_table).collect(),
            earlier: before.meetings.iter().map(|(met, prospects)| (met, prospects)).collect(),
        }
    }

    /// The names of the defs that differ, among those that go into a meeting's pawns.
    pub fn defs_of(&self, met: &Met, prospects: &Prospects) -> Vec<&str> {
        self.bearing_on(met, prospects).into_iter().map(|own| own.def).unique().collect()
    }

    /// Those of them that bear on one topic.
    pub fn defs_for(&self, topic: Topic, met: &Met, prospects: &Prospects) -> Vec<&str> {
        let all = self.bearing_on(met, prospects).into_iter();
        all.filter(|own| own.topic == topic).map(|own| own.def).collect()
    }

    pub fn topics_of(&self, met: &Met, prospects: &Prospects) -> Vec<Topic> {
        self.bearing_on(met, prospects).into_iter().map(|own| own.topic).dedup().collect()
    }

    /// Whether a def differs in a field that passes a test. A def that is new or gone differs in all.
    pub fn differs(&self, table: &str, name: &str, test: impl Fn(&str) -> bool) -> bool {
        let fields = self.tables.get(table).and_then(|defs| defs.get(name));
        fields.is_some_and(|fields| fields.iter().any(|own| own == table || test(own)))
    }

    pub fn earlier(&self, met: &Met) -> Option<&'a Prospects> {
        self.earlier.get(met).copied()
    }

    /// The place of the change in the first of `defs` that has changed. It can be in another mod, whose
    /// text only loads beside this one.
    pub fn cause(&self, defs: &[&str]) -> Option<Spot> {
        self.cause_at(defs, None)
    }

    /// The same, but among several new entries the one that is named for `entry`.
    pub fn cause_at(&self, defs: &[&str], entry: Option<&str>) -> Option<Spot> {
        let [before, after] = self.sides;
        let in_table = |name: &str, table: &str, fields: &[String]| {
            let mut added = after.added_to(before, table, name, fields);
            added.sort_by_key(|own| Some(own.name.as_str()) != entry);
            let spot = added.iter().find_map(|own| after.reading().spots.of(&own.place));
            spot.or_else(|| after.new_spot_of(before, &[table], name))
        };
        defs.iter().find_map(|name| {
            self.tables.iter().find_map(|(table, defs)| in_table(name, table, defs.get(*name)?))
        })
    }

    pub fn had_xenotype(&self, met: &Met, xenotype: &str) -> bool {
        self.earlier.get(met).is_some_and(|own| own.xenotypes.iter().any(|own| own == xenotype))
    }

    /// The columns that they act on.
    pub fn causes_of(&self, met: &Met, prospects: &Prospects) -> Vec<&'static str> {
        let of_field = |field: &str| {
            let field = field.to_lowercase();
            ACTS_ON
                .iter()
                .find(|(part, _)| field.contains(part))
                .map_or(&[][..], |(_, columns)| columns)
        };
        let columns = |Bearing { topic, fields, .. }| match topic {
            Topic::Character => fields.into_iter().flat_map(of_field).copied().collect(),
            Topic::Weapon => WEAPON_COLUMNS.to_vec(),
            Topic::Health => HEALTH_COLUMNS.to_vec(),
            Topic::Raid => Vec::new(),
        };
        self.bearing_on(met, prospects).into_iter().flat_map(columns).unique().collect()
    }

    /// By topic, and within one the most particular first.
    fn bearing_on(&self, met: &Met, prospects: &Prospects) -> Vec<Bearing<'_>> {
        let mut read: IndexSet<(&str, &str)> = IndexSet::from([("PawnKindDef", met.kind.as_str())]);
        read.extend(met.faction.as_deref().map(|faction| ("FactionDef", faction)));
        let both = [self.earlier.get(met).copied(), Some(prospects)];
        for (side, prospects) in self.sides.into_iter().zip(both) {
            let defs = side.defs();
            read.extend(defs.kinds.get(&met.kind).map(|kind| ("ThingDef", kind.race.as_str())));
            let Some(prospects) = prospects else { continue };
            let xenotypes =
                || prospects.xenotypes.iter().filter_map(|own| defs.xenotypes.get_key_value(own));
            let under = xenotypes().flat_map(|(_, own)| own.double_xenotype_chances.iter());
            let under = under.filter_map(|(name, _)| defs.xenotypes.get_key_value(name));
            for (name, xenotype) in xenotypes().chain(under) {
                read.insert(("XenotypeDef", name));
                read.extend(xenotype.genes.iter().map(|gene| ("GeneDef", gene.as_str())));
            }
            let stories = prospects.stories.keys().filter_map(|&at| defs.backstories.get_index(at));
            read.extend(stories.map(|(name, _)| ("BackstoryDef", name.as_str())));
        }
        let is_read = |table: &str, name: &str, topic: Topic, fields: &[&str]| {
            let is_character = topic == Topic::Character;
            EVERYONES.contains(&table)
                || read.contains(&(table, name))
                || (is_character && table == "ThingDef" && self.reserves(name))
                // A pawn with no faction borrows the backstories of any.
                || (is_character && table == "FactionDef" && met.faction.is_none() && fields != ["xenotypeSet"])
        };
        let rank =
            |table: &str| TABLES.iter().position(|own| *own == table).unwrap_or(TABLES.len());
        let mut bearing = Vec::new();
        for (table, defs) in &self.tables {
            for (def, fields) in defs {
                for topic in [Topic::Character, Topic::Weapon, Topic::Health] {
                    let fields =
                        fields.iter().map(String::as_str).filter(|own| Topic::of(own) == topic);
                    let fields = fields.collect_vec();
                    if !fields.is_empty() && is_read(table, def, topic, &fields) {
                        bearing.push((rank(table), Bearing { topic, def, fields }));
                    }
                }
            }
        }
        // Of the defs that prices and hediffs come from, every field that is kept counts.
        for prospects in both.into_iter().rev().flatten() {
            let lists = [
                (Topic::Weapon, &prospects.weapon.sources),
                (Topic::Health, &prospects.health_sources),
            ];
            for (topic, sources) in lists {
                let changed = sources
                    .iter()
                    .filter_map(|(table, name)| self.tables.get(*table)?.get_key_value(name));
                bearing
                    .extend(changed.map(|(def, _)| {
                        (TABLES.len(), Bearing { topic, def, fields: Vec::new() })
                    }));
            }
        }
        bearing.sort_by_key(|(rank, own)| (own.topic, *rank));
        bearing.into_iter().map(|(_, own)| own).collect()
    }

    fn reserves(&self, race: &str) -> bool {
        self.sides.iter().any(|side| {
            let def = side.reading().written.get("ThingDef", race);
            let lists =
                def.and_then(|def| def.element.field("alienRace")?.field("raceRestriction"));
            lists.is_some_and(|lists| {
                RESERVING.iter().any(|list| entries(lists, list).next().is_some())
            })
        })
    }
}

/// The keys under which two objects differ.
fn differing<'v>(old: &'v Value, new: &'v Value) -> impl Iterator<Item = &'v String> {
    let keys = [new, old].into_iter().filter_map(Value::as_object).flat_map(|own| own.keys());
    keys.collect::<IndexSet<_>>().into_iter().filter(|key| old[*key] != new[*key])
}
