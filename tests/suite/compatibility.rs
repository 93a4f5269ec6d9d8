//! What a released version read is still read, and what it wrote can still be written over.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::game_files::civ4;
use crate::support::{Sandbox, project, words};

const RUN: &str = "run scenarios/first-six.toml --out report";
const LEDGER: &str = "ledger scenarios/first-six.toml scenarios/modded-huts.toml --out ledger";
const TUNE: &str = "tune rimworld.pawn -n 200k --vary TraitDef.Tough.commonality=0..2 --measure \
     P(has(traits,'tough')) --target 2.5% --within 0.5% --patch Tough.xml";

/// A copy of the files of 0.1.0.
fn released() -> Sandbox {
    let sandbox = Sandbox::new();
    let folder = project("tests/released/0.1.0");
    for name in names_below(&folder) {
        sandbox.write(&name, fs::read(folder.join(&name)).unwrap());
    }
    sandbox
}

fn names_below(folder: &Path) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            names.extend(names_below(&entry.path()).iter().map(|inner| format!("{name}/{inner}")));
        } else {
            names.insert(name);
        }
    }
    names
}

fn json(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str(&sandbox.read(name)).unwrap()
}

/// Each field by its path, and again with its type. Null stands for an unknown value of any type.
fn fields(value: &Value, path: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::from([path.to_owned()]);
    let kind = match value {
        Value::Null => return found,
        Value::Bool(_) => "flag",
        Value::Number(_) => "number",
        Value::String(_) => "text",
        Value::Array(items) => {
            found.extend(items.iter().flat_map(|item| fields(item, &format!("{path}[]"))));
            "list"
        }
        Value::Object(parts) => {
            found.extend(
                parts.iter().flat_map(|(key, part)| fields(part, &format!("{path}.{key}"))),
            );
            "object"
        }
    };
    found.insert(format!("{path}: {kind}"));
    found
}

#[test]
fn its_scenarios_get_their_verdicts() {
    let sandbox = released();
    let output = sandbox.run(&["check", "scenarios"]);
    assert_eq!(output.code, 0, "{}{}", output.stdout, output.stderr);
    assert!(output.stdout.contains("Claims checked: 22. Not as expected: 0."), "{}", output.stdout);

    // `game` is the one key that none of them can have, since it names a folder of its user's.
    let game = civ4();
    game.write("s.toml", "model = 'civ4.goody'\ngame = '.'\nsamples = 100");
    assert_ne!(game.findings(&["check", "s.toml"])["data"]["files"], Value::Array(Vec::new()));
}

#[test]
fn its_observations_are_read() {
    let findings = released().findings(&words("observed huts.toml seen.csv -n 100k"));
    assert_eq!(findings["observed"]["verdict"], "fits");
}

#[test]
fn every_field_of_its_json_is_still_written_with_its_type() {
    let sandbox = released();
    for (line, manifest) in [(RUN, "report/report.json"), (LEDGER, "ledger/ledger.json")] {
        let before = json(&sandbox, manifest);
        sandbox.run(&words(line)).succeeds();
        let after = json(&sandbox, manifest);
        assert_eq!(after["format"], before["format"]);
        let lost = &fields(&before, "") - &fields(&after, "");
        assert!(lost.is_empty(), "{manifest} has lost {lost:#?}");
    }
}

#[test]
fn a_rerun_replaces_what_its_folders_list_and_keeps_the_rest() {
    for (line, folder, list) in
        [(RUN, "report", "/scenarios/0/files"), (LEDGER, "ledger", "/files")]
    {
        let sandbox = released();
        let manifest = format!("{folder}.json");
        for name in names_below(&sandbox.path(folder)).iter().filter(|name| **name != manifest) {
            sandbox.write(&format!("{folder}/{name}"), "earlier");
        }
        sandbox.write(&format!("{folder}/notes.csv"), "mine");
        // Under another name, the chart leaves its earlier files to be removed.
        let scenario = sandbox.read("scenarios/first-six.toml");
        sandbox.write(
            "scenarios/first-six.toml",
            scenario.replace("file = \"fastest\"", "file = \"rolls\""),
        );
        sandbox.run(&words(line)).succeeds();

        let listed = json(&sandbox, &format!("{folder}/{manifest}")).pointer(list).unwrap().clone();
        let mut expected: BTreeSet<String> = serde_json::from_value(listed).unwrap();
        for name in &expected {
            assert_ne!(fs::read(sandbox.path(folder).join(name)).unwrap(), b"earlier", "{name}");
        }
        expected.insert("notes.csv".to_owned());
        assert_eq!(names_below(&sandbox.path(folder)), expected);
        assert_eq!(sandbox.read(&format!("{folder}/notes.csv")), "mine");
    }
}

#[test]
fn its_exports_are_replaced_unless_they_were_edited() {
    for file in ["rows.csv", "rows.parquet"] {
        for options in ["", "-n 50", "-n 5000", "--seed 2"] {
            released().run(&words(&format!("sample huts.toml --out {file} {options}"))).succeeds();
        }
    }
    let sandbox = released();
    let earlier = sandbox.read("rows.csv");
    let line = words("sample huts.toml --out rows.csv");
    sandbox
        .write("rows.csv", earlier.replace("\n199,", "\n199,x"))
        .run(&line)
        .is_refused_with(&["edited"]);
    sandbox.write("rows.csv", earlier.replace('\n', "\r\n")).run(&line).succeeds();
    assert_eq!(sandbox.read("rows.csv").lines().next(), earlier.lines().next());
}

#[test]
fn its_patch_is_replaced_unless_it_was_edited() {
    let sandbox = released();
    let earlier = sandbox.read("Tough.xml");
    let edited = earlier.replace("0.585", "0.6");
    sandbox.write("Tough.xml", &edited).run(&words(TUNE)).is_refused_with(&["edited", "--force"]);
    assert_eq!(sandbox.read("Tough.xml"), edited);
    sandbox.write("Tough.xml", earlier).run(&words(TUNE)).succeeds();
}

/// With these figures, low gold always pays 10.
const SHADOWING: &str = "model = 'civ4.goody'\nsamples = 2000\nrequest.list_shares = true\n\
    set.GOODY_LOW_GOLD = { iGold = 10, iGoldRand1 = 0, iGoldRand2 = 0 }\n\
    [columns]\nbefore = 'gold'\ngold = 'gold * 2'\nafter = 'gold + model.gold'\n";

#[test]
fn a_scenarios_column_shadows_the_models_from_its_own_line_on() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", SHADOWING);
    for (column, expected) in [("before", 10), ("gold", 20), ("model.gold", 10), ("after", 30)] {
        let measure = format!("mean({column} | outcome == 'low_gold')");
        for method in ["--exact", "--seed=1"] {
            let findings = sandbox.findings(&["ask", "s.toml", &measure, method]);
            assert_eq!(findings["results"][0]["estimate"], f64::from(expected), "{column}");
        }
    }
    let explained = sandbox.findings(&["explain", "s.toml", "--where", "outcome == 'low_gold'"]);
    let row = &explained["explained"]["row"];
    assert_eq!((&row["gold"], &row["model.gold"]), (&20.into(), &10.into()), "{explained}");
}

#[test]
fn rows_with_a_shadowed_column_are_written_and_read_back_under_both_names() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", SHADOWING).run(&["sample", "s.toml", "--out", "rows.csv"]).succeeds();
    let rows = sandbox.read("rows.csv");
    let header = rows.lines().next().unwrap();
    assert!(header.contains(",outcome,model.gold,"), "{header}");
    assert!(header.ends_with(",before,gold,after"), "{header}");

    for (column, code) in [("model.gold", 0), ("gold", 1)] {
        // Low gold pays 10 in the model, and no hut gives half of that to be doubled.
        sandbox.write("seen.csv", format!("{column}\n10\n0\n0\n0\n"));
        let output = sandbox.run(&["observed", "s.toml", "seen.csv"]);
        assert_eq!(output.code, code, "{column}: {}{}", output.stdout, output.stderr);
    }
}

#[test]
fn a_models_own_charts_go_on_showing_its_columns() {
    let shown = |scenario: &str| {
        let sandbox = Sandbox::new();
        let findings = sandbox.write("s.toml", scenario).findings(&["run", "s.toml", "-n", "2000"]);
        let each = findings["distributions"].as_array().unwrap().iter();
        each.map(|distribution| distribution["groups"].clone()).collect::<Vec<_>>()
    };
    for (model, own) in [
        ("civ4.goody", "gold = 'chance(0.5)'\noutcome = 'uniform(0, 1)'"),
        ("rimworld.pawn", "skill.melee = 'skill.melee / 2'"),
    ] {
        let plain = shown(&format!("model = '{model}'"));
        assert!(plain.len() >= 3 && plain.iter().all(|groups| groups.is_array()));
        assert!(plain == shown(&format!("model = '{model}'\n[columns]\n{own}")), "{model}");
    }
}

#[test]
fn a_family_has_the_scenarios_member_in_place_of_the_models() {
    let sandbox = Sandbox::new();
    let scenario = "model = 'rimworld.pawn'\ncolumns.skill.melee = 'int(30, 31)'\n\
        table = [{ of = 'skill.*' }]\nchart = [{ of = 'age' }]";
    let findings = sandbox.write("s.toml", scenario).findings(&["run", "s.toml", "-n", "1000"]);
    let family =
        findings["distributions"].as_array().unwrap().iter().find(|own| own["of"] == "skill.*");
    let groups = family.unwrap()["groups"].as_array().unwrap();
    let melee: Vec<_> = groups.iter().filter(|own| own["name"] == "melee").collect();
    assert_eq!((groups.len(), melee.len()), (12, 1));
    assert_eq!(melee[0]["min"], 30.0, "{}", melee[0]);
}

#[test]
fn a_column_that_cannot_be_worked_out_is_not_replaced_by_the_models() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "model = 'civ4.goody'\ncolumns.gold = 'silver'");
    sandbox.run(&["ask", "s.toml", "mean(gold)"]).is_refused_with(&["unknown column `silver`"]);
}

#[test]
fn the_models_own_column_has_one_name_in_any_spelling() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", SHADOWING);
    sandbox.run(&["ask", "s.toml", "mean(model.Gold)", "mean(model.XP)"]).succeeds();
    let story = sandbox.run(&["explain", "s.toml", "--sample", "0"]).succeeds();
    assert!(story.lines().any(|line| line.trim_start().starts_with("model.gold ")), "{story}");
}
