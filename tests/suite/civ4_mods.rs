//! Civ4 mods: a small made-up one, and the real ones against exact values.

use crate::game_files::civ4_file;
use crate::real_games::games;
use crate::support::{Ask, Sandbox, ask};

fn handicap(name: &str, goodies: &str) -> String {
    let entries: String =
        goodies.split(' ').map(|goody| format!("<GoodyType>GOODY_{goody}</GoodyType>")).collect();
    format!("<Type>HANDICAP_{name}</Type><Goodies>{entries}</Goodies>")
}

/// In the folder `m`: gems pay 9, and a page is a Warrior.
pub fn add_mod(sandbox: &Sandbox) {
    let goodies = [
        "<Type>GOODY_GEMS</Type><iGold>9</iGold>",
        "<Type>GOODY_PAGE</Type><UnitClass>UNITCLASS_WARRIOR</UnitClass>",
    ];
    let handicaps = [handicap("NOBLE", "GEMS PAGE PAGE PAGE"), handicap("TITAN", "GEMS")];
    sandbox
        .write("m/assets/xml/gameinfo/CIV4GoodyInfo.xml", civ4_file("GoodyInfo", &goodies))
        .write(
            "m/assets/xml/gameinfo/civ4handicapinfo.xml",
            civ4_file("HandicapInfo", &[&handicaps[0], &handicaps[1]]),
        );
}

fn modded(sandbox: &Sandbox, options: &str) -> Ask {
    ask("civ4.goody", &format!("-n 100k {options}")).with("--mod", sandbox.path("m"))
}

#[test]
fn a_mod_replaces_whole_files_and_the_rest_fall_back() {
    let sandbox = Sandbox::new();
    add_mod(&sandbox);
    modded(&sandbox, "speed=marathon").gives(&[("mean(gold)", 27.0 / 4.0)]);
    modded(&sandbox, "difficulty=deity").output(&["mean(gold)"]).is_refused_with(&["titan"]);

    let alt = "<D><Define><DefineName>NUM_DO_GOODY_ATTEMPTS</DefineName><iDefineIntVal>2</iDefineIntVal></Define></D>";
    sandbox.write("m/assets/xml/GlobalDefinesAlt.xml", alt).write("m/assets/CvGameCoreDLL.dll", "");
    modded(&sandbox, "turn=5").gives(&[("P(outcome == 'nothing')", 0.75 * 0.75)]);
    assert!(modded(&sandbox, "").output(&["mean(gold)"]).stderr.contains("its code was not"));
}

#[test]
fn modules_replace_and_add_records_unless_they_are_switched_off() {
    let sandbox = Sandbox::new();
    add_mod(&sandbox);
    let goodies = [
        "<Type>GOODY_GEMS</Type><iGold>40</iGold>",
        "<Type>GOODY_GEMS</Type><ReplacementID>X</ReplacementID>",
    ];
    sandbox.write("m/assets/Modules/Rich/Rich_CIV4GoodyInfo.xml", civ4_file("GoodyInfo", &goodies));
    modded(&sandbox, "").gives(&[("mean(gold)", 10.0)]);
    sandbox.write("m/m.ini", "[CONFIG]\r\nModularLoading = 0\r\n");
    modded(&sandbox, "").gives(&[("mean(gold)", 2.25)]);
}

#[test]
fn a_missing_unit_matters_only_when_the_request_depends_on_it() {
    let sandbox = Sandbox::new();
    add_mod(&sandbox);
    sandbox.write("m/assets/xml/Units/CIV4UnitInfos.xml", civ4_file("UnitInfo", &[]));
    modded(&sandbox, "").gives(&[("P(outcome == 'page')", 0.75)]);
    modded(&sandbox, "turn=5")
        .output(&["mean(gold)"])
        .is_refused_with(&["UNIT_WARRIOR", "before turn 20"]);
    let warrior = civ4_file("UnitInfo", &["<Type>UNIT_WARRIOR</Type><iCombat>2</iCombat>"]);
    sandbox.write("m/assets/xml/Units/TR_Early_CIV4UnitInfos.xml", warrior);
    modded(&sandbox, "turn=5").gives(&[("P(outcome == 'page')", 0.0)]);
}

#[test]
fn kmod_gives_techs_before_the_first_city_and_caveman_never_gives_nothing() {
    let opening = "difficulty=deity turn=0 cities=0";
    ask("civ4.goody", &format!("{opening} --rules kmod")).gives(&[
        ("P(outcome == 'tech')", 0.221_659_344_084),
        ("P(outcome == 'nothing')", 0.002_532_951_621),
    ]);
    ask("civ4.goody", &format!("{opening} --rules caveman2cosmos")).gives(&[
        ("P(outcome == 'low_gold')", 5.0 / 7.0),
        ("P(outcome == 'nothing')", 0.0),
        ("max(attempts)", 1.0),
    ]);
    ask("rimworld.pawn", "--rules kmod")
        .output(&["mean(age)"])
        .is_refused_with(&["no rule set `kmod`"]);
}

fn real(name: &str, options: &str) -> Ask {
    ask("civ4.goody", options).with("--mod", games(&format!("civ4/{name}")))
}

#[test]
#[ignore = "needs the real game files"]
fn real_mods_give_the_reference_values() {
    type Expected = &'static [(&'static str, f64)];
    #[rustfmt::skip]
    let cases: [(&str, &str, Expected); 10] = [
        ("pae7", "", &[("P(outcome == 'emigrant')", 0.099_999_999_996), ("P(outcome == 'barbarians_weak')", 0.199_999_999_992)]),
        ("pae7", "difficulty=deity unit=none", &[("P(outcome == 'nothing')", 0.007_264_434_304)]),
        ("pae7", "speed=marathon", &[("mean(gold | outcome == 'low_gold')", 24.0), ("P(gold == 24 | outcome == 'low_gold')", 1.0 / 3.0)]),
        ("realism-invictus", "difficulty=warlord", &[("P(outcome == 'militia')", 0.055_555_555_556)]),
        ("realism-invictus", "speed=rc", &[("mean(gold | outcome == 'high_gold')", 27.600_153_787)]),
        ("kmod", "difficulty=deity turn=0 cities=0 --rules kmod", &[("P(outcome == 'tech')", 0.221_659_344_084)]),
        ("advciv", "difficulty=chieftain list_shares=true", &[("P(outcome == 'tech')", 4.0 / 19.0)]),
        ("advciv", "list_shares=true", &[("mean(gold | outcome == 'high_gold')", 70.0), ("min(gold | outcome == 'high_gold')", 40.0)]),
        ("caveman2cosmos", "list_shares=true", &[("P(outcome == 'low_gold')", 4.0 / 207.0)]),
        ("caveman2cosmos", "--rules caveman2cosmos", &[("P(outcome == 'low_gold')", 0.125), ("P(outcome == 'tech')", 0.0625), ("P(outcome == 'nothing')", 0.0)]),
    ];
    for (name, options, expected) in cases {
        real(name, options).gives(expected);
        real(name, options).with("--game", games("civ4/vanilla")).gives(expected);
    }
    assert!(real("advciv", "").output(&["mean(gold)"]).stderr.contains("`list_shares = true`"));

    // The sample of this mod lacks the files of its three gift units.
    let units = ["WARRIOR", "MILITIA_EURASIAN", "SCOUT"]
        .map(|unit| format!("<Type>UNIT_{unit}</Type><iCombat>1</iCombat>"));
    let sandbox = Sandbox::new();
    sandbox.write(
        "Assets/XML/Units/TR_Gifts_CIV4UnitInfos.xml",
        civ4_file("UnitInfo", &units.each_ref().map(String::as_str)),
    );
    real("realism-invictus", "difficulty=titan turn=5 unit=none cities=1")
        .with("--mod", sandbox.path(""))
        .gives(&[("P(outcome == 'scout')", 0.0), ("P(outcome == 'nothing')", 0.013_462_743_345)]);
}
