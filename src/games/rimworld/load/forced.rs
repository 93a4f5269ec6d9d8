//! What the game logs as it gives a pawn the traits that a def forces.

use itertools::Itertools;

use super::log::Log;
use super::written::Written;
use crate::games::rimworld::defs::Defs;
use crate::model::problem::{Cost, Problem, ProblemKind};
use crate::xml::Element;

struct Forced<'a> {
    name: &'a str,
    degree: i32,
    entry: &'a Element,
}

pub fn check(defs: &Defs, written: &Written, log: &mut Log) {
    for table in ["BackstoryDef", "PawnKindDef", "GeneDef", "ThingDef"] {
        for (owner, def) in written.table(table) {
            let all = forced_by(table, &def.element);
            for forced in &all {
                check_degree(forced, owner, defs, written, log);
            }
            for again in all.iter().filter(|_| table == "PawnKindDef").duplicates_by(|own| own.name)
            {
                let message = format!(
                    "The trait {} is forced twice. The game logs a warning, and keeps the first.",
                    again.name
                );
                let problem = Problem::warning(ProblemKind::Generation, message);
                log.add(problem.fix("Remove one of the two.").about(owner), &again.entry.place);
            }
        }
    }
}

fn check_degree(forced: &Forced, owner: &str, defs: &Defs, written: &Written, log: &mut Log) {
    let Forced { name, degree, entry } = *forced;
    let Some(def) = defs.traits.get(name) else { return };
    let degrees: Vec<i32> = def.degree_datas.iter().map(|own| own.degree).collect();
    let patch = written.get("TraitDef", name).and_then(|own| own.last_change());
    if let Some(first) = degrees.first().filter(|_| !degrees.contains(&degree))
        && let Some(place) = log.culprit([&entry.place].into_iter().chain(patch))
    {
        let message = format!(
            "The trait {name} is forced at degree {degree}, which it lacks. The game logs an error, \
             and uses the data of degree {first}."
        );
        let degrees = degrees.iter().join(" or ");
        let fix = format!("Force it at degree {degrees}, or give the trait a degree {degree}.");
        let problem = Problem::error(ProblemKind::Generation, Cost::Nothing, message);
        log.add(problem.fix(fix).about(owner).about(name), place);
    }
}

fn forced_by<'a>(table: &str, def: &'a Element) -> Vec<Forced<'a>> {
    let forced = |entry, name: Option<&'a str>, degree: Option<&str>| Forced {
        name: name.unwrap_or_default(),
        degree: degree.and_then(|degree| degree.parse().ok()).unwrap_or(0),
        entry,
    };
    let own = entries(def, &["forcedTraits"]).iter().map(|entry| match table {
        "GeneDef" => forced(entry, entry.field_text("def"), entry.field_text("degree")),
        _ => forced(entry, Some(&entry.name), Some(&entry.text)),
    });
    let mut all = own.collect_vec();

    // Those of Humanoid Alien Races have a chance, and may hold more entries.
    let of_race = entries(def, &["alienRace", "generalSettings", "forcedRaceTraitEntries"]);
    let mut pending = of_race.iter().chain(entries(def, &["forcedTraitsChance"])).collect_vec();
    while let Some(entry) = pending.pop() {
        all.push(forced(entry, entry.field_text("defName"), entry.field_text("degree")));
        pending.extend(entries(entry, &["options"]));
    }
    all
}

fn entries<'a>(record: &'a Element, path: &[&str]) -> &'a [Element] {
    let list = path.iter().try_fold(record, |holder, name| holder.field(name));
    list.map_or(&[], |list| &list.children)
}
