//! Audits of RimWorld mods, and what other commands borrow from them.
//!
//! The game is the town of `pawn_faults`, with raiders of whom one in ten is an Ape.

mod changes;
mod equipment;
mod problems;

use serde_json::{Value, json};

use crate::pawn_faults::{Town, story, xenotypes};
use crate::support::{Output, Sandbox, assert_covers, files_in, number, words};

const RAIDERS: &str = "<Defs>
<PawnKindDef Name='Fighter' Abstract='True'><race>Human</race><combatPower>50</combatPower>
  <initialWillRange>1~2</initialWillRange><initialResistanceRange>1~2</initialResistanceRange>
  <defaultFactionDef>Raid</defaultFactionDef></PawnKindDef>
<PawnKindDef ParentName='Fighter'><defName>Thug</defName></PawnKindDef>
<PawnKindDef ParentName='Fighter'><defName>Elder</defName><minGenerationAge>30</minGenerationAge></PawnKindDef>
<FactionDef><defName>Raid</defName><pawnsPlural>raiders</pawnsPlural>
  <backstoryCategories><li>Civil</li></backstoryCategories>
  <xenotypeSet><xenotypeChances><Ape MayRequire='Ludeon.RimWorld.Biotech'>0.1</Ape></xenotypeChances></xenotypeSet>
  <pawnGroupMakers><li><kindDef>Combat</kindDef><options><Thug>5</Thug><Elder>1</Elder></options></li>
  </pawnGroupMakers></FactionDef>
</Defs>";
const CHANCES: &str = "Defs/FactionDef[defName='Raid']/xenotypeSet/xenotypeChances";

fn game(defs: &str) -> Sandbox {
    let Town(game) = Town::new("test.audit", defs);
    game.write("Data/Core/Defs/Raiders.xml", RAIDERS);
    game
}

fn patch(class: &str, xpath: &str, value: &str) -> String {
    let value = if class == "Remove" { String::new() } else { format!("<value>{value}</value>") };
    format!(
        "<Patch>\n<Operation Class='PatchOperation{class}'><xpath>{xpath}</xpath>\
         {value}</Operation></Patch>"
    )
}

fn with_apes(chance: f64) -> String {
    patch("Replace", &format!("{CHANCES}/Ape"), &format!("<Ape>{chance}</Ape>"))
}

fn half_apes() -> Sandbox {
    let game = game("");
    game.write("Mod/Patches/p.xml", with_apes(0.5));
    game
}

fn run(game: &Sandbox, options: &str) -> Output {
    game.run(&words(&format!("audit Mod --game . -n 20k --out out {options}")))
}

fn audit(game: &Sandbox, options: &str) -> Value {
    run(game, &format!("--json {options}")).json()["audit"].take()
}

fn list<'a>(audit: &'a Value, key: &str) -> &'a [Value] {
    audit[key].as_array().unwrap()
}

#[track_caller]
fn only_problem<'a>(audit: &'a Value, kind: &str) -> &'a Value {
    let found: Vec<&Value> =
        list(audit, "problems").iter().filter(|own| own["kind"] == kind).collect();
    assert_eq!(found.len(), 1, "{:#}", audit["problems"]);
    found[0]
}

fn fighter(name: &str, fields: &str) -> String {
    format!("<PawnKindDef ParentName='Fighter'><defName>{name}</defName>{fields}</PawnKindDef>")
}

fn only_from(category: &str) -> String {
    format!(
        "<backstoryFiltersOverride><li><categories><li>{category}</li></categories></li>\
         </backstoryFiltersOverride>"
    )
}

#[test]
fn a_mod_that_does_nothing_has_nothing_to_report() {
    let game = game("");
    let audit = audit(&game, "--strict");
    assert!(
        ["problems", "never", "changes"].iter().all(|key| list(&audit, key).is_empty()),
        "{audit:#}"
    );
    assert!(run(&game, "--strict").succeeds().contains("It touches none of the requests"));
}

#[test]
fn compare_says_where_a_change_would_show_and_takes_a_new_kind() {
    let game = half_apes();
    let compare =
        |more: &str| format!("compare rimworld.pawn --game . --mod Mod -n 5k --out out {more}");
    let printed = game.run(&words(&compare(""))).succeeds();
    assert!(printed.contains("Nothing moved") && printed.contains("-r kind=Thug"), "{printed}");

    game.write("Mod/Defs/All.xml", format!("<Defs>{}</Defs>", fighter("Scout", "")));
    let changes =
        game.findings(&words(&compare("-r kind=Scout")))["comparisons"][0]["changes"].take();
    let of_apes = changes.as_array().unwrap().iter().find(|own| own["name"] == "Ape").unwrap();
    assert!(of_apes["base"]["estimate"].is_null());
    assert_covers(&of_apes["variant"], 0.5);
}

#[test]
fn compare_does_not_call_a_mod_harmless_that_the_game_would_switch_off() {
    let game = half_apes();
    game.write("Mod/Patches/broken.xml", "<Patch>");
    let line = "compare rimworld.pawn --game . --mod Mod -n 2k --out out";
    let printed = game.run(&words(line)).succeeds();
    assert!(printed.contains("switch the mod off") && !printed.contains("No request"), "{printed}");
}

fn tune(game: &Sandbox, xenotype: &str, patch: &str) -> Output {
    let line = format!(
        "tune rimworld.pawn --game . --mod Mod -r kind=Thug --measure P(xenotype=='{xenotype}') \
         --vary FactionDef.Raid.xenotypeSet.xenotypeChances.{xenotype}=0..0.6 --target 30% \
         --patch Mod/Patches/{patch}"
    );
    game.run(&words(&line))
}

fn ask_thugs(game: &Sandbox, measure: &str, options: &str) -> Value {
    let line =
        format!("ask rimworld.pawn {measure} --game . --mod Mod -r kind=Thug -n 100k {options}");
    game.findings(&words(&line))
}

#[test]
fn a_tuned_patch_is_harmless_without_the_expansion() {
    let game = game("");
    tune(&game, "Ape", "t.xml").succeeds();
    let share = &ask_thugs(&game, "P(xenotype=='Ape')", "")["results"][0]["estimate"];
    assert!((number(share) - 0.3).abs() < 0.015, "{share}");
    let without = ask_thugs(&game, "mean(age)", "-r expansions=none");
    assert!(
        without["data"]["problems"].as_array().is_none_or(Vec::is_empty),
        "{}",
        without["data"]
    );
}

#[test]
fn a_tuned_patch_is_tested_where_it_is_written() {
    let game = game("<XenotypeDef><defName>Gnome</defName></XenotypeDef>");
    game.write("Mod/Patches/m.xml", patch("Add", CHANCES, "<Gnome>0.2</Gnome>"));
    let early = tune(&game, "Gnome", "a.xml");
    assert!(early.code != 0 && !game.path("Mod/Patches/a.xml").exists(), "{}", early.stdout);

    let printed = tune(&game, "Gnome", "z.xml").succeeds();
    assert!(printed.contains("m.xml") && printed.contains("line 2"), "{printed}");
    let share = &ask_thugs(&game, "P(xenotype=='Gnome')", "")["results"][0]["estimate"];
    assert!((number(share) - 0.3).abs() < 0.015, "{share}");
}

#[test]
fn the_report_has_charts_and_keeps_a_mods_words_as_text() {
    let game = half_apes();
    let about =
        "<ModMetaData><name>&lt;script&gt;'''x'''</name><packageId>a.b</packageId></ModMetaData>";
    game.write("Mod/About/About.xml", about);
    run(&game, "").succeeds();
    let names: Vec<String> =
        files_in(&game.path("out")).into_iter().map(|(name, _)| name).collect();
    for file in ["index.html", "report.json", "changes.csv", "changes-in-xenotype.svg"] {
        assert!(names.iter().any(|name| name == file), "{names:?}");
    }
    assert!(!game.read("out/index.html").contains("<script>'''"));
    assert!(!run(&game, "--format wiki").succeeds().contains("<script>'''x'''"));
}

#[test]
fn bad_input_is_refused_and_nothing_is_written_into_the_mod() {
    let game = half_apes();
    for (line, cause) in [
        ("audit Absent --game .", "does not exist"),
        ("audit Data --game .", "is not a mod"),
        ("audit Mod", "--game"),
        ("audit Mod --game . --against Data", "is not a mod"),
        ("audit Mod --game . -r kind=Thug", "chooses `kind` by itself"),
        ("audit Mod --game . --out Mod/report", "mod"),
    ] {
        game.run(&words(line)).is_refused_with(&[cause]);
    }
    let mut within = game.command(&words("audit . --game .. -n 2k"));
    Output::of(within.current_dir(game.path("Mod"))).succeeds();
    let entries = std::fs::read_dir(game.path("Mod")).unwrap().count();
    assert_eq!(entries, ["About", "Defs", "Patches"].len());
}
