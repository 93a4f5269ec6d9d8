//! Audits of real mods, against what their XML says. See `real_games` for how to run them.

use itertools::Itertools;
use serde_json::Value;

use crate::real_games::games;
use crate::support::{Sandbox, assert_covers};

fn audit(folder: &str, options: &[&str]) -> Value {
    let folder = games(folder);
    let words = [&["audit", &folder, "--json", "-n", "8k"], options].concat();
    Sandbox::new().run(&words).json()["audit"].take()
}

fn of_rimworld(name: &str) -> Value {
    let (game, library) = (games("rimworld/game"), games("rimworld/mods/AlienRaces"));
    let dependency = if name == "NewRatkin" { &["--mod", &library][..] } else { &[] };
    audit(&format!("rimworld/mods/{name}"), &[&["--game", &game], dependency].concat())
}

/// Each kind of error that it has, in order of name, with their number.
fn errors(audit: &Value) -> String {
    let errors =
        audit["problems"].as_array().unwrap().iter().filter(|own| own["severity"] == "error");
    let kinds = errors.map(|own| own["kind"].as_str().unwrap()).sorted().dedup_with_count();
    kinds.map(|(number, kind)| format!("{number} {kind}")).join(", ")
}

fn change<'a>(audit: &'a Value, group: &str, measure: &str) -> &'a Value {
    let is_of_group =
        |own: &Value| own["groups"].as_array().unwrap().iter().any(|own| own == group);
    let mut changes = audit["changes"].as_array().unwrap().iter();
    changes.find(|own| own["measure"] == measure && is_of_group(own)).expect(measure)
}

#[test]
#[ignore = "needs the real game files"]
fn sound_mods_get_no_false_alarm() {
    for name in [
        "AlienRaces",
        "AlphaGenes",
        "BoglegsXenotype",
        "VanillaBackstoriesExpanded",
        "VanillaFactionsExpanded-Pirates",
        "VanillaTraitsExpanded",
    ] {
        let audit = of_rimworld(name);
        // All that they may be warned of is an absent dependency, and a category for another mod's factions.
        let problems = audit["problems"].as_array().unwrap();
        assert!(
            problems.iter().all(|own| own["kind"] == "mod_list" || own["kind"] == "never_seen"),
            "{name}: {problems:#?}"
        );
        assert!(!audit["changes"].as_array().unwrap().is_empty(), "{name}");
        if name == "AlphaGenes" {
            let of_faction =
                change(&audit, "AG_OutlanderCivilUnion", "P(xenotype == 'AG_RandomCustom')");
            assert_covers(&of_faction["variant"], 0.6);
        }
    }
    for name in ["advciv", "caveman2cosmos", "kmod", "pae7", "realism-invictus"] {
        assert_eq!(errors(&audit(&format!("civ4/{name}"), &[])), "", "{name}");
    }
}

#[test]
#[ignore = "needs the real game files"]
fn faulty_mods_get_their_errors() {
    // It removes a degree of PsychicSensitivity that one of the game's genes forces.
    assert_eq!(errors(&of_rimworld("JustBetterPawnGeneration")), "1 generation");
    // It gives outlanders a chance of being Highmates, who cannot fight.
    assert_eq!(errors(&of_rimworld("VanillaRacesExpanded-Highmate")), "1 failed_tries");

    // It is for 1.4, so its backstories have the old form of skill gains, and its pools are empty.
    let ratkin = of_rimworld("NewRatkin");
    assert_eq!(errors(&ratkin), "61 bad_value, 21 empty_pool, 4 unknown_field");
    assert_covers(&change(&ratkin, "Rakinia", "P(gender == 'male')")["variant"], 0.1);
}
