//! One pawn of a save: its fields as they were read, and as a row of observations.

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::{Value, json};

use super::scan::{Element, SUPPRESSORS};
use crate::base::error::Result;
use crate::games::rimworld::{DAYS_A_YEAR, TICKS_A_DAY};

const TICKS_A_YEAR: f64 = DAYS_A_YEAR * TICKS_A_DAY as f64;

pub type Pawn = IndexMap<String, Value>;

/// `now` is the save's absolute tick.
pub fn read(pawn: &Element, root: &Element, now: f64) -> Result<Pawn> {
    let is_own = |faction: &&Element| {
        pawn.text("faction").and_then(|id| id.strip_prefix("Faction_"))
            == Some(faction.text("loadID").unwrap_or("0"))
    };
    let faction = root.items("game/world/factionManager/allFactions").iter().find(is_own);
    let is_starting = root
        .items("game/info/startingAndOptionalPawns")
        .iter()
        .any(|id| id.text.strip_prefix("Thing_") == pawn.text("id"));
    let is_active =
        |held: &&Element| SUPPRESSORS.iter().all(|by| held.text(by).is_none_or(|by| by == "False"));
    let traits = pawn.items("story/traits/allTraits").iter().filter(is_active);
    let traits = traits.map(|held| {
        format!("{}:{}", held.text("def").unwrap_or_default(), held.text("degree").unwrap_or("0"))
    });
    let xenotype =
        pawn.text("genes/xenotypeName").map(|_| "Custom").or(pawn.text("genes/xenotype"));
    let fields = [
        ("name", json!(pawn.text("name/nick").or(pawn.text("id")).unwrap_or("A pawn"))),
        ("kind", json!(pawn.text("kindDef").unwrap_or_default())),
        ("faction", json!(faction.and_then(|faction| faction.text("def")).unwrap_or("none"))),
        ("starting", json!(is_starting)),
        ("gender", json!(pawn.text("gender").unwrap_or("Male").to_lowercase())),
        ("exact_age", json!(pawn.number("ageTracker/ageBiologicalTicks")? / TICKS_A_YEAR)),
        (
            "exact_chronological_age",
            json!((now - pawn.number("ageTracker/birthAbsTicks")?) / TICKS_A_YEAR),
        ),
        ("xenotype", json!(xenotype.unwrap_or("Baseliner"))),
        ("childhood", json!(pawn.text("story/childhood").unwrap_or("none"))),
        ("adulthood", json!(pawn.text("story/adulthood").unwrap_or("none"))),
        ("traits", traits.collect()),
    ];
    let mut fields: Pawn = fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
    for skill in pawn.items("skills/skills") {
        let name = skill.text("def").unwrap_or_default().to_lowercase();
        fields.insert(format!("skill.{name}"), json!(skill.number("level")? as i64));
        fields.insert(
            format!("passion.{name}"),
            json!(skill.text("passion").unwrap_or("None").to_lowercase()),
        );
    }
    Ok(fields)
}

/// What a player knows the pawn by.
pub fn label(pawn: &Pawn) -> String {
    format!("{} ({})", cell(&pawn["name"]), cell(&pawn["kind"]))
}

pub fn is_starting(pawn: &Pawn) -> bool {
    pawn["starting"] == true
}

/// The request that the pawn was generated under, and then its columns, each under its header.
pub fn row(pawn: &Pawn) -> IndexMap<&str, String> {
    let age = pawn["exact_age"].as_f64().unwrap_or_default();
    let stage = match age {
        ..3.0 => "baby",
        ..13.0 => "child",
        _ => "",
    };
    let context = if is_starting(pawn) { "starting" } else { "world" };
    // A player chooses a starting pawn's xenotype.
    let chosen = Some(cell(&pawn["xenotype"]))
        .filter(|name| is_starting(pawn) && !["Baseliner", "Custom"].contains(&name.as_str()));
    let mut row = IndexMap::from([
        ("request.context", context.to_owned()),
        ("request.stage", stage.to_owned()),
        ("request.xenotype", chosen.unwrap_or_default()),
        ("age", age.floor().to_string()),
    ]);
    for (key, value) in pawn {
        if !["name", "starting"].contains(&key.as_str()) && !key.starts_with("exact_") {
            row.insert(key, cell(value));
        }
    }
    row
}

fn cell(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(traits) => traits.iter().filter_map(Value::as_str).join(";"),
        other => other.to_string(),
    }
}
