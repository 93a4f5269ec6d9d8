//! What each command prints, writes and exits with.

use parquet::file::reader::SerializedFileReader;
use parquet::record::RowAccessor;
use serde_json::json;

use crate::support::{Output, Sandbox, ask, models, project, words};

#[test]
fn the_models_keep_the_rules_that_no_write_up_states() {
    let checked = Sandbox::new()
        .command(&["check", "tests/reference/rules"])
        .current_dir(project(""))
        .output();
    let printed = String::from_utf8(checked.unwrap().stdout).unwrap();
    assert!(
        printed.ends_with("Not as expected: 0.\n") && !printed.contains("refuted  "),
        "{printed}"
    );
}

#[test]
fn the_shipped_scenarios_get_their_verdicts_and_the_ledger_is_up_to_date() {
    let output = Output::of(
        Sandbox::new().command(&["ledger", "scenarios", "--check"]).current_dir(project("")),
    );
    assert_eq!(
        output.code, 0,
        "run `oddsmith ledger scenarios`:\n{}{}",
        output.stdout, output.stderr
    );
    let size = |folder: &str| {
        project(folder)
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().metadata().unwrap().len())
            .sum::<u64>()
    };
    assert!(size("reports") + size("reports/charts") < 5_000_000);
}

#[test]
fn check_fails_on_an_unexpected_verdict_and_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "model = 'civ4.goody'\n[[claim]]\nmeasure = 'mean(gold)'\nis = '30'");
    let output = sandbox.run(&["check", "*.toml"]);
    assert_eq!(output.code, 1);
    assert!(output.stdout.contains("UNEXPECTED"));
    assert!(!sandbox.path("reports").exists());
    assert_eq!(sandbox.run(&["run", "s.toml"]).code, 0);
}

#[test]
fn results_keep_their_order_and_later_sources_win() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        "model = 'civ4.goody'\nsamples = '2k'\nrequest = { speed = 'epic', turn = 3 }\n\
         set.GOODY_LOW_GOLD.iGold = 1\n\
         [[claim]]\nmeasure = 'mean(xp)'\nis = '>= 0'\nrequest.turn = 50\n\
         [measures]\nz = 'mean(gold)'\na = 'max(gold)'",
    );
    let findings = sandbox.findings(&[
        "check",
        "s.toml",
        "-r",
        "speed=quick",
        "--set",
        "low gold.iGold=2",
        "--seed",
        "7",
    ]);
    let measures: Vec<_> =
        findings["results"].as_array().unwrap().iter().map(|result| &result["measure"]).collect();
    assert_eq!(measures, ["mean(xp)", "mean(gold)", "max(gold)"]);
    assert_eq!((&findings["samples"], &findings["seed"]), (&2000.into(), &7.into()));
    assert_eq!(
        (&findings["request"]["speed"], &findings["request"]["turn"]),
        (&"quick".into(), &3.into())
    );
    assert_eq!(findings["request"]["cities"], 2);
    assert_eq!(findings["set"]["GOODY_LOW_GOLD.iGold"], 2);
    assert_eq!(findings["results"][0]["adjusted"]["request"]["turn"], 50);
}

#[test]
fn ask_gives_a_chance_as_tries() {
    // For 1 in 20, ln(0.5) / ln(0.95) is 13.5, ln(0.05) / ln(0.95) is 58.4, and 1 - 0.95^10 is 0.4013.
    let odds = ask("civ4.goody", "hp=1 -n 100M --tries 10").findings(&["P(outcome == 'healing')"])
        ["results"][0]["odds"]
        .take();
    assert_eq!(
        (&odds["tries_for_50"]["estimate"], &odds["tries_for_95"]["estimate"]),
        (&14.0.into(), &59.0.into())
    );
    for (figure, truth) in [("one_in", 20.0), ("within", 0.401_263)] {
        let end = |end: &str| odds[figure][end].as_f64().unwrap();
        assert!(
            end("low") < truth && truth < end("high") && end("high") < 1.01 * end("low"),
            "{odds}"
        );
    }
    let printed = Sandbox::new()
        .run(&["ask", "civ4.goody", "P(outcome == 'tech')", "P(gold > 500)"])
        .succeeds();
    assert!(
        printed.contains("1 in 9.") && printed.contains("not seen (the chance is below 1 in"),
        "{printed}"
    );
    assert!(!printed.contains('±') && !printed.contains(" 0%") && !printed.contains('\x1b'));
}

#[test]
fn a_command_that_leaves_out_variants_or_the_sweep_says_so() {
    let sandbox = Sandbox::new();
    let own = "model = 'civ4.goody'\nsamples = 2000\nmeasures.m = 'mean(gold)'\n";
    let more = "sweep.turn = [0, 50]\nvariant = [{ name = 'Deity', request.difficulty = 'deity' }]";
    sandbox.write("own.toml", own).write("more.toml", format!("{own}{more}"));
    sandbox.write("seen.csv", "outcome\ntech\n");
    let warnings = |line: &str| sandbox.findings(&words(line))["warnings"].to_string();
    for line in [
        "ask FILE m",
        "sample FILE --out rows.csv",
        "explain FILE --sample 0",
        "observed FILE seen.csv",
        "sensitivity FILE --only LOW_GOLD --top 1",
        "tune FILE --vary GOODY_LOW_GOLD.iGold=0..99 --target 25",
    ] {
        let noted = warnings(&line.replace("FILE", "more.toml"));
        assert!(noted.contains("variants and sweep are left out"), "{line}: {noted}");
        assert!(!warnings(&line.replace("FILE", "own.toml")).contains("left out"), "{line}");
    }
    assert!(warnings("explain more.toml --sample 0 --variant Deity").contains("'s sweep is left"));
}

#[test]
fn text_with_one_reading_is_taken_at_its_word() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        "model = 'custom'\nexact = true\nrequest = { n = '10-4', miss = '1 - 25%', prizes = [100,200,600] }\n\
         columns = { hit = 'chance(99.9%)', x = 'n + int(1,100) + pick(100,200,300) + pick(prizes)' }\n\
         claim = [{ measure = 'P(hit)', is = 'about 100%' }, { measure = 'P(not hit)', is = 'about 0%' },\n\
         { measure = 'P(hit)', is = '100%', expect = 'refuted' }, \
         { measure = 'mean(x)', is = '556.45', within = '0.1' }]",
    );
    let printed = sandbox.run(&["check", "s.toml"]).succeeds();
    assert!(printed.contains("99.5% to 100%") && printed.contains("0% to 0.5%"), "{printed}");
}

#[test]
fn sample_writes_the_rows_that_run_counts() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        "model = 'rimworld.pawn'\nsamples = 70_000\ncolumns.old = 'age >= 60'\n\
         measures.m = 'mean(skill.mining | old)'",
    );
    let mean = sandbox.findings(&["check", "s.toml"])["results"][0]["estimate"].as_f64().unwrap();
    sandbox.run(&["sample", "s.toml", "--out", "all.csv"]).succeeds();
    let csv = sandbox.read("all.csv");
    let rows: Vec<Vec<&str>> = csv.lines().map(|line| line.split(',').collect()).collect();
    let column = |name| rows[0].iter().position(|header| *header == name).unwrap();
    let levels: Vec<f64> = rows
        .iter()
        .filter(|row| row[column("old")] == "true")
        .map(|row| row[column("skill.mining")].parse().unwrap())
        .collect();
    assert_eq!((rows.len(), rows[70_000][0]), (70_001, "69999"));
    assert!((levels.iter().sum::<f64>() / levels.len() as f64 - mean).abs() < 1e-12);

    // A sample does not depend on how many others are drawn.
    sandbox.run(&["sample", "s.toml", "-n", "1500", "--out", "few.csv"]).succeeds();
    assert!(csv.starts_with(&sandbox.read("few.csv")));

    sandbox.run(&["sample", "s.toml", "--out", "all.parquet"]).succeeds();
    let file = SerializedFileReader::try_from(sandbox.path("all.parquet").as_path()).unwrap();
    let (last, row) = file.into_iter().map(Result::unwrap).enumerate().last().unwrap();
    assert_eq!((last, row.len()), (69_999, rows[0].len()));
    assert_eq!(row.get_string(column("traits")).unwrap(), rows[70_000][column("traits")]);
}

#[test]
fn every_starter_runs_as_it_is_and_with_its_defaults_spelt_out() {
    for model in models() {
        let sandbox = Sandbox::new();
        sandbox.run(&["new", model, "--out", "s.toml"]).succeeds();
        sandbox.run(&["new", model, "--out", "s.toml"]).is_refused_with(&["s.toml"]);
        let plain = sandbox.findings(&["run", "s.toml", "-n", "5000"]);
        let is_default = |line: &&str| {
            plain["request"]
                .as_object()
                .unwrap()
                .keys()
                // Once it is given, the keys that it is made of are no longer stated.
                .filter(|key| (model, key.as_str()) != ("rimworld.ritual", "quality"))
                .any(|key| line.starts_with(&format!("# {key} = ")))
        };
        let starter = sandbox.read("s.toml");
        let lines: Vec<&str> =
            starter.lines().map(|line| if is_default(&line) { &line[2..] } else { line }).collect();
        assert_ne!(lines.join("\n"), starter.trim_end());
        let spelt_out = sandbox.write("s.toml", lines.join("\n"));
        let spelt_out = spelt_out.findings(&["run", "s.toml", "-n", "5000"]);
        assert_eq!(without_chosen(spelt_out), without_chosen(plain));
    }
}

/// A caption names a key that is given, if its default depends on the rest of the request.
fn without_chosen(findings: serde_json::Value) -> serde_json::Value {
    match findings {
        serde_json::Value::Object(parts) => {
            let kept = parts.into_iter().filter(|(key, _)| key != "chosen");
            kept.map(|(key, part)| (key, without_chosen(part))).collect()
        }
        serde_json::Value::Array(items) => items.into_iter().map(without_chosen).collect(),
        other => other,
    }
}

#[test]
fn each_models_page_names_all_that_it_declares() {
    let listed = Sandbox::new().run(&["models", "--json"]).json();
    for name in models() {
        let all = listed["models"].as_array().unwrap();
        let model = all.iter().find(|model| model["name"] == name).unwrap();
        let page = std::fs::read_to_string(project(&format!("docs/models/{name}.md"))).unwrap();
        let printed = Sandbox::new().run(&["models", name]).succeeds();
        for declared in
            ["request", "columns"].iter().flat_map(|part| model[part].as_array().unwrap())
        {
            let word = declared["name"].as_str().unwrap().split('.').next().unwrap();
            assert!(page.contains(&format!("`{word}")) && printed.contains(word), "{name}: {word}");
        }
    }
}

/// These guard against accidents only. If they must change, every published figure changes too.
#[test]
fn seeded_samples_stay_as_they_are() {
    assert_eq!(
        ask("civ4.goody", "-n 1000").estimate("mean(gold + barbarians + tiles_revealed)"),
        24.897
    );
    assert_eq!(
        ask("rimworld.pawn", "-n 1000")
            .estimate("mean(chronological_age + skill_total + major_passions)"),
        375.433
    );
    assert_eq!(
        ask("rimworld.meditation", "-n 1000 hours=clamp(normal(8,2),0,24)").estimate("mean(days)"),
        46.908
    );
}

#[test]
fn request_keys_are_described_with_their_types_under_the_setup() {
    let line = "models civ4.goody --set MAX_HIT_POINTS=40 -r unit=none --json";
    let described = Sandbox::new().run(&words(line)).json();
    let keys = described["models"][0]["request"].as_array().unwrap();
    let takes = |name: &str| &keys.iter().find(|key| key["name"] == name).unwrap()["takes"];
    let hp = json!([{ "type": "whole", "range": [1.0, 40.0], "variation": "per_sample" }]);
    assert_eq!(*takes("hp"), hp);
    assert_eq!(*takes("multiplayer"), json!([{ "type": "flag" }]));
    assert_eq!(takes("speed")[0]["choices"], json!(["marathon", "epic", "normal", "quick"]));
    assert!(takes("unit")[0]["choices"].as_array().unwrap().contains(&json!("scout")));
    assert_eq!(takes("unit")[1], json!({ "type": "word", "word": "none" }));
}
