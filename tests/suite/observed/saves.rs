//! RimWorld's saves, and the pawns in them.

use std::io::Write;

use serde_json::Value;

use super::observe;
use crate::real_games::games;
use crate::support::{Sandbox, number, words};

#[test]
fn only_a_pawns_skills_are_said_to_drift() {
    for (model, column, drifts) in [
        ("custom", "skill_check", false),
        ("rimworld.pawn", "skill_check", false),
        ("rimworld.pawn", "skill.melee", true),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("s.toml", format!("model = '{model}'\ncolumns.skill_check = 'int(1, 6)'"));
        sandbox.write("seen.csv", format!("{column}\n3"));
        let output = sandbox.run(&words("observed s.toml seen.csv -n 2000"));
        assert_eq!((output.code, output.stderr.contains("drift")), (0, drifts), "{model}");
    }
}

fn save(pawns: &[(u32, &str, &str)]) -> String {
    let pawn = |(id, (age, childhood, traits)): (usize, &(u32, &str, &str))| {
        let traits: String = traits
            .split_whitespace()
            .map(|def| format!("<li><def>{def}</def><suppressedBy>null</suppressedBy></li>"))
            .collect();
        format!(
            "<li><id>Human{id}</id><kindDef>Colonist</kindDef><faction>Faction_0</faction>\
             <ageTracker><ageBiologicalTicks>{}</ageBiologicalTicks></ageTracker>\
             <story><traits><allTraits>{traits}</allTraits></traits><childhood>{childhood}</childhood></story>\
             <skills><skills><li><def>Melee</def><level>3</level><passion>Minor</passion></li></skills></skills></li>",
            age * 3_600_000
        )
    };
    format!(
        "\u{feff}<savegame><meta><gameVersion>1.6.1</gameVersion><modIds><li>ludeon.rimworld</li></modIds></meta><game><world>\
         <factionManager><allFactions><li><def>PlayerColony</def></li></allFactions></factionManager>\
         <pawns><li><id>Yak1</id><story IsNull=\"True\"/></li>{}</pawns></world></game></savegame>",
        pawns.iter().enumerate().map(pawn).collect::<String>()
    )
}

#[test]
fn a_saves_pawns_that_cannot_be_generated_are_flagged() {
    let child = "UrbworldUrchin61";
    let pawns = [
        (18, child, "Tough"),
        (18, child, "Kind Abrasive"),
        (40, child, "Tough"),
        (18, child, "Levitating"),
        (18, "CaveChild30", "Tough"),
    ];
    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    zipped.write_all(save(&pawns).as_bytes()).unwrap();
    let (zipped, sandbox) = (zipped.finish().unwrap(), Sandbox::new());
    for bytes in [save(&pawns).as_bytes(), &zipped] {
        let (code, found) = observe(sandbox.write("a.rws", bytes), "rimworld.pawn a.rws -n 20k");
        let flagged: Vec<String> =
            found["impossible"].as_array().unwrap().iter().map(Value::to_string).collect();
        assert_eq!((code, flagged.len()), (1, 3), "{flagged:?}");
        for (flag, cause) in flagged.iter().zip(["conflict", "adulthood", "CaveChild30"]) {
            assert!(flag.contains(cause), "{flag}");
        }
        assert!(found["set_apart"][0]["reason"].as_str().unwrap().contains("Levitating"));
    }
    let output = sandbox
        .write("a.rws", save(&pawns[..1]))
        .run(&words("observed rimworld.pawn a.rws -n 20k"));
    assert!(output.code == 0 && output.stderr.contains("Skills drift"));
    sandbox
        .write("a.rws", &zipped[..zipped.len() / 2])
        .run(&words("observed rimworld.pawn a.rws"))
        .is_refused_with(&["cut short"]);
}

#[test]
#[ignore = "needs the real game files"]
fn a_real_saves_humans_are_read_and_found_possible() {
    let output = Sandbox::new().run(&[
        "observed",
        "rimworld.pawn",
        &games("rimworld/saves/crashlanded_1.6.rws.gz"),
        "--json",
    ]);
    let found = output.json()["scenarios"][0]["observed"].take();
    assert_eq!(
        (output.code, &found["observations"], &found["impossible_count"]),
        (0, &20.into(), &0.into())
    );
    // Three starting pawns, five that were left behind, and two parents in other factions.
    assert_eq!(found["set_apart_count"], 10);
    let csv = std::fs::read_to_string(games("rimworld/saves/pawns_1.6.csv")).unwrap();
    let rows: Vec<Vec<&str>> = csv.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows.len(), 21);
    for (pawn, row) in found["pawns"].as_array().unwrap().iter().zip(&rows[1..]) {
        for (header, cell) in
            rows[0].iter().zip(row).skip(3).filter(|(header, _)| **header != "save_ticks")
        {
            let read = match *header {
                "starting_pawn" => u8::from(pawn["starting"] == true).to_string(),
                "bio_age" => format!("{:.3}", number(&pawn["exact_age"])),
                "chrono_age" => format!("{:.3}", number(&pawn["exact_chronological_age"])),
                "traits" => pawn["traits"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .filter_map(Value::as_str)
                    .collect::<Vec<_>>()
                    .join(";"),
                "adulthood" if pawn["adulthood"] == "none" => String::new(),
                key if let Some(text) = pawn[key].as_str() => text.to_owned(),
                key if let Some(skill) = key.strip_suffix("_passion") => {
                    pawn[format!("passion.{}", skill.to_lowercase())].as_str().unwrap().to_owned()
                }
                skill => pawn[format!("skill.{}", skill.to_lowercase())].to_string(),
            };
            assert!(read.eq_ignore_ascii_case(cell), "{header}: {read}, not {cell}");
        }
    }
}

#[test]
fn a_scenarios_columns_take_none_of_a_saves_fields() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rws", save(&[(18, "UrbworldUrchin61", "Tough")]));
    let (_, plain) = observe(&sandbox, "rimworld.pawn a.rws -n 20k");
    let columns = "kind = 'age > 30'\nfaction = 'age > 40'\nTraits = '1'\n'skill.melee' = '100'";
    sandbox.write("s.toml", format!("model = 'rimworld.pawn'\n[columns]\n{columns}"));
    let (code, found) = observe(&sandbox, "s.toml a.rws -n 20k");
    assert_eq!((code, &found["impossible_count"]), (0, &0.into()), "{found}");
    let tested = |found: &Value| found["columns"].as_array().unwrap().len();
    assert_eq!(tested(&found), tested(&plain));
}

/// A save of one pirate, who holds a weapon and has some hediffs.
fn raider(ticks: u32, expansion: &str, weapon: &str, hediffs: &str) -> String {
    let kit = format!(
        "<equipment><equipment><innerList><li><def>{weapon}</def><quality>Good</quality></li></innerList>\
         </equipment></equipment><healthTracker><hediffSet><hediffs>{hediffs}</hediffs></hediffSet></healthTracker>"
    );
    save(&[(18, "UrbworldUrchin61", "Tough")])
        .replace("Colonist</kindDef>", &format!("Pirate</kindDef>{kit}"))
        .replace("PlayerColony", "Pirate")
        .replace("</modIds>", &format!("{expansion}</modIds>"))
        .replace(
            "<game>",
            &format!("<game><tickManager><ticksGame>{ticks}</ticksGame></tickManager>"),
        )
}

#[test]
fn weapons_and_health_are_read_only_while_they_are_as_generated() {
    const HEDIFFS: &str = "<li><def>Bite</def><isPermanent>True</isPermanent></li><li><def>Asthma</def></li>\
                           <li><def>AlcoholAddiction</def></li><li><def>Flu</def></li>";
    const IDEOLOGY: &str = "<li>ludeon.rimworld.ideology</li>";
    let sandbox = Sandbox::new();
    let read = |save: String| {
        let (_, found) = observe(sandbox.write("a.rws", save), "rimworld.pawn a.rws -n 5k");
        let columns = found["columns"].to_string();
        let tested =
            ["weapon", "scars", "addictions"].map(|own| columns.contains(&format!("\"{own}\"")));
        (tested, found["impossible"].to_string(), found["pawns"][0].clone())
    };
    let (tested, impossible, pawn) = read(raider(0, "", "Gun_Revolver", HEDIFFS));
    assert_eq!((tested, impossible.contains("weapon")), ([true; 3], false), "{impossible}");
    assert_eq!((&pawn["weapon_quality"], &pawn["scars"]), (&"Good".into(), &1.into()));
    assert!(read(raider(0, "", "Gun_Minigun", HEDIFFS)).1.contains("never give that weapon"));

    let wounded = format!("{HEDIFFS}<li><def>Gunshot</def></li>");
    for (save, expected) in [
        (raider(90_000, "", "Gun_Minigun", HEDIFFS), [false; 3]),
        (raider(0, "", "Gun_Minigun", &wounded), [false; 3]),
        (raider(0, IDEOLOGY, "Gun_Minigun", HEDIFFS), [false, true, false]),
        (raider(0, "", "Gun_OfSomeMod", HEDIFFS), [false, true, true]),
    ] {
        let (tested, impossible, _) = read(save);
        assert_eq!((tested, impossible.contains("weapon")), (expected, false), "{impossible}");
    }
}
