//! What is wrong with a Civ4 mod is reported, and what it lacks falls to the nearest.

use serde_json::{Value, json};

use crate::game_files::civ4_file;
use crate::support::{Sandbox, number, words};

const GOODIES: &str = "m/Assets/XML/GameInfo/CIV4GoodyInfo.xml";
const HANDICAPS: &str = "m/Assets/XML/GameInfo/CIV4HandicapInfo.xml";
const TECHS: &str = "m/Assets/XML/Technologies/CIV4TechInfos.xml";
const COINS: &str = "<Type>COINS</Type><iGold>10</iGold>";

/// A mod whose one difficulty lists some goodies. Each file's first record is on line 3.
fn mod_with(goodies: &[&str], listed: &str) -> Sandbox {
    let entries: String =
        listed.split(' ').map(|name| format!("<GoodyType>{name}</GoodyType>")).collect();
    let noble = format!("<Type>HANDICAP_NOBLE</Type><Goodies>{entries}</Goodies>");
    let sandbox = Sandbox::new();
    sandbox
        .write(GOODIES, civ4_file("GoodyInfo", goodies))
        .write(HANDICAPS, civ4_file("HandicapInfo", &[&noble]));
    sandbox
}

/// The mean gold, and each problem in short: its severity, kind, def and place.
fn gold_and_problems(sandbox: &Sandbox) -> (f64, Vec<String>) {
    let findings = sandbox.findings(&words("ask civ4.goody mean(gold) --exact --mod m"));
    let short = |problem: &Value| {
        let [severity, kind, def, file] =
            ["severity", "kind", "def", "file"].map(|key| problem[key].as_str().unwrap_or("-"));
        assert_ne!(problem["fix"], "");
        format!("{severity} {kind} {def} {}:{}", file.rsplit('/').next().unwrap(), problem["line"])
    };
    let problems = findings["data"]["problem_details"].as_array().into_iter().flatten();
    (number(&findings["results"][0]["estimate"]), problems.map(short).collect())
}

#[track_caller]
fn assert_finds(sandbox: &Sandbox, gold: f64, problems: &[&str]) {
    let found = gold_and_problems(sandbox);
    assert_eq!(found.1, problems);
    assert!((found.0 - gold).abs() < 1e-9, "{} gold", found.0);
}

fn warnings(sandbox: &Sandbox) -> String {
    let output = sandbox.run(&words("ask civ4.goody mean(gold) --exact --mod m"));
    output.stderr.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn each_fault_of_a_goody_costs_only_what_it_touches() {
    for (second, gold, problem) in [
        ("<iGoldRnd1>50</iGoldRnd1>", 0.0, "warning unknown_field"),
        ("<igold>50</igold>", 0.0, "warning unknown_field"),
        (
            "<iGold>90</iGold><RequiredImprovement>X</RequiredImprovement>",
            90.0,
            "warning foreign_tag",
        ),
        ("<iGold>lots</iGold><iGoldRand1>5</iGoldRand1>", 2.0, "error bad_value"),
        ("<iGold>99999999999</iGold>", 0.0, "error bad_value"),
        ("<iGold>4</iGold><bTech>yes</bTech>", 4.0, "error bad_value"),
        ("<iGold>4.5</iGold>", 4.0, "warning bad_value"),
        ("<iGold>4</iGold><iMapRange>-1</iMapRange>", 4.0, "warning bad_value"),
        ("<iGold>4</iGold><iGold>6</iGold>", 6.0, "warning duplicate"),
        ("<iGold>4</iGold><UnitClass>UNITCLASS_WARIOR</UnitClass>", 4.0, "error unknown_name"),
        ("<BarbarianClass>UNITCLASS_ORC</BarbarianClass>", 0.0, "error unknown_name"),
    ] {
        let sandbox = mod_with(&[COINS, &format!("<Type>ODD</Type>{second}")], "COINS ODD");
        assert_finds(
            &sandbox,
            (10.0 + gold) / 2.0,
            &[&format!("{problem} ODD CIV4GoodyInfo.xml:4")],
        );
    }
}

#[test]
fn faults_of_whole_records_name_their_lines() {
    let finds = |second: &str, listed: &str, gold: f64, problem: &str| {
        assert_finds(&mod_with(&[COINS, second], listed), gold, &[problem]);
    };
    finds("<Type>GEMS</Type>", "COINS", 10.0, "warning never_seen GEMS CIV4GoodyInfo.xml:4");
    finds("<iGold>1</iGold>", "COINS", 10.0, "warning bad_value - CIV4GoodyInfo.xml:4");
    finds(
        "<Type>COINS</Type><iGold>3</iGold>",
        "COINS",
        3.0,
        "warning duplicate COINS CIV4GoodyInfo.xml:4",
    );
    finds(
        "<Type>DUD</Type>",
        "COINS DUD COIN COIN",
        5.0,
        "error unknown_name HANDICAP_NOBLE CIV4HandicapInfo.xml:3",
    );
}

#[test]
fn a_slip_gets_the_nearest_tag_unless_the_schema_declares_it() {
    let sandbox = mod_with(
        &["<Type>A</Type><iGoldRnd1>9</iGoldRnd1>", "<Type>B</Type><iGold>3</iGold><iGoldRnd1/>"],
        "A B",
    );
    let text = warnings(&sandbox);
    for part in ["so it gives nothing", "so it gives 3 gold", "Did you mean <iGoldRand1>?"] {
        assert!(text.contains(part), "{text}");
    }
    sandbox.write(
        "m/Assets/XML/GameInfo/Schema.xml",
        "<Schema><ElementType name='iGoldRnd1'/></Schema>",
    );
    assert_finds(&sandbox, 1.5, &["warning foreign_tag A CIV4GoodyInfo.xml:3"]);
    sandbox.write("m/Source/CvPlayer.cpp", "");
    assert!(warnings(&sandbox).contains("its code was not"));
}

#[test]
fn an_audit_names_the_rule_set_that_it_ran_the_mod_under() {
    let rules = |goody: &str| {
        let sandbox = mod_with(&[goody], "COINS");
        let text = sandbox.run(&words("audit m --out out")).succeeds().replace('\n', " ");
        let named = text.split("Rules: ").nth(1).unwrap().split('.').next().unwrap();
        (named.to_owned(), text.contains("Not the same throughout: rules."))
    };
    assert_eq!(rules(COINS), ("game".to_owned(), false));
    assert_eq!(
        rules(&format!("{COINS}<iResearch>5</iResearch>")),
        ("caveman2cosmos".to_owned(), true)
    );
}

#[test]
fn a_broken_file_is_one_problem_and_the_games_own_stands_in() {
    let sandbox = mod_with(&[COINS], "COINS GOODY_LOW_GOLD");
    for broken in ["<Root>\n<GoodyInfos></Root>", "\n<Root><Goodies/></Root>"] {
        assert_finds(
            sandbox.write(GOODIES, broken),
            40.0,
            &["error bad_file - CIV4GoodyInfo.xml:2"],
        );
    }
}

#[test]
fn what_the_games_files_name_and_a_mod_removes_is_the_mods_fault() {
    let sandbox = Sandbox::new();
    let low = "<Type>GOODY_LOW_GOLD</Type><iGold>8</iGold>";
    let (gold, problems) =
        gold_and_problems(sandbox.write(GOODIES, civ4_file("GoodyInfo", &[low])));
    assert_eq!((gold, problems.len()), (8.0, 11));
    assert!(problems.contains(&"error unknown_name GOODY_MAP CIV4GoodyInfo.xml:null".to_owned()));

    let sandbox = mod_with(&[COINS], "COINS");
    let fire = "<Type>TECH_FIRE</Type><bGoodyTech>1</bGoodyTech>\
                <OrPreReqs><PrereqTech>TECH_ICE</PrereqTech></OrPreReqs>";
    sandbox
        .write(TECHS, civ4_file("TechInfo", &[fire]))
        .write("m/Assets/XML/GlobalDefines.xml", "<D/>");
    let (gold, problems) = gold_and_problems(&sandbox);
    assert_eq!(
        (gold, problems[0].as_str()),
        (10.0, "error unknown_name TECH_FIRE CIV4TechInfos.xml:3")
    );
    assert!(
        problems.contains(&"warning unknown_name MAX_HIT_POINTS GlobalDefines.xml:null".to_owned())
    );
}

#[test]
fn a_default_that_a_mod_lacks_falls_to_the_nearest_but_a_typed_value_does_not() {
    let sandbox = Sandbox::new();
    let write = |path: &str, tag: &str, field: &str, records: [(&str, i32); 3]| {
        let records =
            records.map(|(name, value)| format!("<Type>{name}</Type><{field}>{value}</{field}>"));
        sandbox.write(path, civ4_file(tag, &records.each_ref().map(String::as_str)));
    };
    let percent = "iResearchPercent";
    write(
        HANDICAPS,
        "HandicapInfo",
        percent,
        [("HANDICAP_SETTLER", 100), ("HANDICAP_PRINCE", 200), ("HANDICAP_DEITY", 300)],
    );
    let worlds = [("WORLDSIZE_MOON", 50), ("WORLDSIZE_EARTH", 150), ("WORLDSIZE_SUN", 400)];
    write("m/Assets/XML/GameInfo/CIV4WorldInfo.xml", "WorldInfo", percent, worlds);
    write(TECHS, "TechInfo", "iCost", [("TECH_FIRE", 10), ("TECH_WARP", 100), ("TECH_ICE", 900)]);

    let research = sandbox.findings(&words("ask civ4.research max(cost) -n 10 --mod m"));
    let request = ["difficulty", "world", "tech"].map(|key| research["request"][key].clone());
    assert_eq!(request, [json!("prince"), json!("earth"), json!(["warp"])]);
    assert_eq!(research["results"][0]["estimate"], 300.0);
    for (model, measure) in [("civ4.goody", "max(gold)"), ("civ4.animal", "max(steps)")] {
        let line = format!("ask {model} {measure} -n 10 --mod m");
        assert_eq!(sandbox.findings(&words(&line))["request"]["difficulty"], "prince");
        sandbox
            .run(&words(&format!("{line} -r difficulty=noble")))
            .is_refused_with(&["unknown difficulty"]);
        assert!(
            sandbox
                .run(&["models", model, "--mod", "m"])
                .succeeds()
                .contains("difficulty = \"prince\"")
        );
    }
}

#[test]
fn models_lists_what_it_can_of_a_mod_under_which_nothing_can_be_generated() {
    let sandbox = Sandbox::new();
    let define = |name| {
        format!("<Define><DefineName>{name}</DefineName><iDefineIntVal>-5</iDefineIntVal></Define>")
    };
    let defines = ["MAX_HIT_POINTS", "BASE_RESEARCH_RATE"].map(define).concat();
    sandbox.write("m/Assets/XML/GlobalDefinesAlt.xml", format!("<D>{defines}</D>"));
    for model in ["civ4.goody", "civ4.research", "civ4.animal"] {
        let output = sandbox.run(&["models", model, "--mod", "m"]);
        assert_eq!(
            output.stderr.contains("cannot be met"),
            model != "civ4.animal",
            "{}",
            output.stderr
        );
        assert!(output.succeeds().contains("GOODY_LOW_GOLD.iGold"));
    }
    sandbox.run(&words("models civ4.goody --mod nowhere")).is_refused_with(&["does not exist"]);
}
