//! Tests on real game files, which cannot be shipped.
//!
//! `ODDSMITH_GAMES` names a folder that holds `civ4/vanilla`, `rimworld/game` and `rimworld/mods`.
//! Run them with `cargo test -- --ignored`.

use std::path::PathBuf;

use crate::pawns::matches_reference;
use crate::support::{Ask, Sandbox, ask, assert_covers, project, words};

pub fn games(relative: &str) -> String {
    let folder =
        std::env::var_os("ODDSMITH_GAMES").expect("ODDSMITH_GAMES names the folder of game files");
    std::path::absolute(PathBuf::from(folder).join(relative)).unwrap().display().to_string()
}

#[test]
#[ignore = "needs the real game files"]
fn the_built_in_figures_are_what_the_importer_writes() {
    for (game, folder) in [("civ4", "civ4/vanilla"), ("rimworld", "rimworld/game")] {
        let imported = Sandbox::new().run(&["import", game, "--game", &games(folder)]).succeeds();
        assert!(
            imported
                == std::fs::read_to_string(project(&format!("src/games/{game}/figures.txt")))
                    .unwrap(),
            "{game}"
        );
    }
}

#[track_caller]
fn both_routes_give_the_same_samples(model: &str, folder: &str, request: &str) {
    let sandbox = Sandbox::new();
    sandbox
        .write("s.toml", format!("model = '{model}'\nsamples = 2000\nrequest = {{ {request} }}"));
    sandbox.run(&["sample", "s.toml", "--out", "built-in.csv"]).succeeds();
    let from_files =
        sandbox.run(&["sample", "s.toml", "--out", "files.csv", "--game", &games(folder)]);
    assert_eq!((from_files.code, from_files.stderr.as_str()), (0, ""));
    assert!(sandbox.read("built-in.csv") == sandbox.read("files.csv"), "{request}");
}

#[test]
#[ignore = "needs the real game files"]
fn civ4_files_give_the_built_in_samples() {
    for request in [
        "",
        "difficulty = 'settler', speed = 'quick', techs = ['mining']",
        "difficulty = 'deity', turn = 0, unit = 'scout'",
    ] {
        both_routes_give_the_same_samples("civ4.goody", "civ4/vanilla", request);
    }
}

#[test]
#[ignore = "needs the real game files"]
fn rimworld_files_give_the_built_in_samples_with_any_expansions() {
    const EXPANSIONS: [&str; 5] = ["Royalty", "Ideology", "Biotech", "Anomaly", "Odyssey"];
    for bits in 0..32 {
        let chosen: Vec<&str> =
            (0..5).filter(|bit| bits >> bit & 1 == 1).map(|bit| EXPANSIONS[bit]).collect();
        let kind = ["Colonist", "Tribesperson", "Mercenary_Gunner"][bits % 3];
        both_routes_give_the_same_samples(
            "rimworld.pawn",
            "rimworld/game",
            &format!("kind = '{kind}', expansions = {chosen:?}"),
        );
    }
}

const MODS: [&str; 5] = [
    "VanillaTraitsExpanded",
    "VanillaBackstoriesExpanded",
    "AlphaGenes",
    "VanillaRacesExpanded-Highmate",
    "JustBetterPawnGeneration",
];

fn modded(mods: &[&str], options: &str) -> Ask {
    let game = ask("rimworld.pawn", options).with("--game", games("rimworld/game"));
    mods.iter().fold(game, |ask, name| ask.with("--mod", games(&format!("rimworld/mods/{name}"))))
}

#[test]
#[ignore = "needs the real game files"]
fn whole_pawns_with_mods() {
    matches_reference(
        &modded(&MODS[..1], "expansions=Biotech -n 4M"),
        "whole",
        "colonist_traits_expanded",
    );
    matches_reference(
        &modded(&MODS[4..], "expansions=Biotech -n 4M"),
        "whole",
        "colonist_just_better",
    );
}

#[test]
#[ignore = "needs the real game files"]
fn the_five_mods_load_together_and_no_patch_fails() {
    let data =
        modded(&MODS, "-n 1000 kind=Mercenary_Gunner").findings(&["mean(skill_total)"])["data"]
            .take();
    assert_eq!(data["mods"].as_array().unwrap().len(), 5);
    let problems = data["problem_details"].as_array().unwrap();
    assert!(problems.iter().all(|own| own["kind"] != "failed_patch"), "{problems:#?}");
    assert!(
        data["problems"].to_string().contains("PatchOperationModOption belongs to a mod's code")
    );
}

#[test]
#[ignore = "needs the real game files"]
fn compare_finds_what_traits_expanded_does() {
    let (game, added) = (games("rimworld/game"), games("rimworld/mods/VanillaTraitsExpanded"));
    let line = [
        "compare",
        "rimworld.pawn",
        "-r",
        "expansions=Biotech",
        "-n",
        "2M",
        "--game",
        &game,
        "--mod",
        &added,
    ];
    let findings = Sandbox::new().findings(&line);
    let changes = findings["comparisons"][0]["changes"].as_array().unwrap();
    let change = |measure: &str| changes.iter().find(|change| change["measure"] == measure);
    let reference: toml::Table = include_str!("../reference/pawns.toml").parse().unwrap();
    let value =
        |case: &str, measure: &str| reference["whole"][case][measure][0].as_float().unwrap();
    for measure in [
        "P(has(traits, 'tough'))",
        "P(has(traits, 'wimp'))",
        "mean(skill_total)",
        "mean(skill.shooting)",
        "mean(trait_count)",
    ] {
        let truth = value("colonist_traits_expanded", measure) - value("colonist", measure);
        assert_covers(&change(measure).unwrap()["difference"], truth);
    }
    assert_eq!(change("P(has(traits, 'tough'))").unwrap()["words"], "Tough: 4.5% to 2.5% of pawns");
    assert!(change("mean(age)").is_none());
}

#[test]
#[ignore = "needs the real game files"]
fn a_patch_for_the_real_game_hits_its_target() {
    const TOUGH: &str = "P(has(traits, 'tough'))";
    let sandbox = Sandbox::new();
    sandbox.write("m/About/About.xml", "<ModMetaData><packageId>m</packageId></ModMetaData>");
    let tune = words(
        "tune rimworld.pawn -n 1M --vary TraitDef.Tough.commonality=0..2 --target 2% --patch m/Patches/Tough.xml",
    );
    sandbox
        .run(&[&tune[..], &["--measure", TOUGH, "--game", &games("rimworld/game")]].concat())
        .succeeds();
    assert!(
        (modded(&[], "--seed 5").with("--mod", sandbox.path("m")).estimate(TOUGH) - 0.02).abs()
            < 0.001
    );
}
