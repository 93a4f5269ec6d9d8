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
        // All that they may be warned of is an absent dependency, a category for another mod's factions,
        // and the empty raids that the game's own factions have too.
        let allowed = ["mod_list", "never_seen", "empty_raid"];
        let problems = audit["problems"].as_array().unwrap();
        assert!(
            problems.iter().all(|own| allowed.contains(&own["kind"].as_str().unwrap())),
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

#[test]
#[ignore = "needs the real game files"]
fn dearer_steel_names_the_kinds_that_cannot_pay() {
    let sandbox = Sandbox::new();
    let about = "<ModMetaData><name>Steel</name><packageId>a.steel</packageId></ModMetaData>";
    let patch = "<Patch><Operation Class='PatchOperationReplace'>\
                 <xpath>Defs/ThingDef[defName='Steel']/statBases/MarketValue</xpath>\
                 <value><MarketValue>19</MarketValue></value></Operation></Patch>";
    sandbox.write("Steel/About/About.xml", about).write("Steel/Patches/p.xml", patch);
    let words = ["audit", "Steel", "--game", &games("rimworld/game"), "--json", "-n", "2k"];
    let audit = sandbox.run(&words).json()["audit"].take();
    let problems = audit["problems"].as_array().unwrap();
    let of =
        |kind: &str| problems.iter().find(|own| own["kind"] == "unarmed" && own["def"] == kind);
    // The revolver takes 30 steel, 2 components at 32 and 4,000 ticks of work: 648.4, rounded to fives.
    let message = of("StrangerInBlack").unwrap()["message"].as_str().unwrap();
    assert!(message.contains("100%") && message.contains("Gun_Revolver, costs 650"), "{message}");
    assert!(of("Tribal_Archer").is_none(), "a bow takes no steel");
}
