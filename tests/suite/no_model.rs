//! `ask` with draws in the measures themselves. Expected values are counted by hand from the dice.

use oddsmith::task::Ask;
use oddsmith::{Engine, Task};
use serde_json::Value;

use crate::support::{Sandbox, number, width};

const TEN_OR_MORE: &str = "P(int(1, 6) + int(1, 6) >= 10)";

fn results(args: &[&str]) -> Vec<Value> {
    let findings = Sandbox::new().findings(&[&["ask"], args].concat());
    findings["results"].as_array().unwrap().clone()
}

/// An interval is at least five standard errors wide.
#[track_caller]
fn assert_near(result: &Value, truth: f64) {
    assert!((number(&result["estimate"]) - truth).abs() <= width(result), "{result}, not {truth}");
}

#[test]
fn each_written_draw_is_a_roll_of_its_own() {
    let expected = [
        (TEN_OR_MORE, "1/6", 1.0 / 6.0),
        ("P(int(1, 6) == int(1, 6))", "1/6", 1.0 / 6.0),
        ("mean(max(int(1, 20), int(1, 20)))", "553/40", 13.825),
        ("mean(int(1, 6) | int(1, 6) > 3)", "7/2", 3.5),
        ("P(chance(50%) | chance(50%))", "1/2", 0.5),
        ("mean(int(1, 6)) / P(chance(25%))", "14", 14.0),
    ];
    let measures = expected.map(|(measure, ..)| measure);
    let exact = results(&[&measures[..], &["--exact"]].concat());
    let sampled = results(&[&measures[..], &["-n", "20000"]].concat());
    for (index, (measure, fraction, value)) in expected.into_iter().enumerate() {
        assert_eq!(exact[index]["fraction"], fraction, "{measure}");
        assert_near(&sampled[index], value);
    }
}

#[test]
fn a_result_does_not_depend_on_what_else_is_asked() {
    let alone = results(&[TEN_OR_MORE, "-n", "5000"]);
    let second = results(&["mean(int(1, 6))", TEN_OR_MORE, "-n", "5000"]);
    let by_name = results(&["custom", TEN_OR_MORE, "-n", "5000"]);
    assert_eq!(alone[0]["estimate"], second[1]["estimate"]);
    assert_eq!(alone, by_name);
    assert_ne!(alone, results(&[TEN_OR_MORE, "-n", "5000", "--seed", "2"]));
}

#[test]
fn a_request_declares_numbers_and_rolls() {
    let given = ["-r", "sides=8", "-r", "roll=int(1, sides)"];
    let measures = ["mean(int(1, sides))", "mean(roll | roll > 4)", "P(roll == int(1, sides))"];
    let exact = results(&[&measures[..], &given, &["--exact"]].concat());
    let sampled = results(&[&measures[..], &given, &["-n", "20000"]].concat());
    for (index, value) in [4.5, 6.5, 0.125].into_iter().enumerate() {
        assert_eq!(number(&exact[index]["estimate"]), value);
        assert_near(&sampled[index], value);
    }
}

#[test]
fn each_member_of_a_group_rolls_for_itself() {
    let any_six = ["P(any(int(1, 6) == 6))", "--group", "2"];
    assert_eq!(results(&[&any_six[..], &["--exact"]].concat())[0]["fraction"], "11/36");
    assert_near(&results(&[&any_six[..], &["-n", "20000"]].concat())[0], 11.0 / 36.0);
}

#[test]
fn a_draw_after_the_bar_gets_a_warning() {
    let warnings = |args: &[&str]| Sandbox::new().findings(args)["warnings"].to_string();
    let unnamed = warnings(&["ask", "mean(int(1, 6) | int(1, 6) > 3)", "--exact"]);
    assert!(unnamed.contains("a roll of its own"), "{unnamed}");
    assert_eq!(
        warnings(&["ask", "mean(d + int(1, 6) | d > 3)", "-r", "d=int(1, 6)", "--exact"]),
        "[]"
    );
}

#[test]
fn the_command_to_rerun_is_the_one_that_was_typed() {
    let page =
        Sandbox::new().run(&["ask", TEN_OR_MORE, "--exact", "--format", "markdown"]).succeeds();
    assert!(page.contains(&format!("oddsmith ask \"{TEN_OR_MORE}\" --exact")), "{page}");
    assert!(!page.contains("scenario"), "{page}");
}

#[test]
fn a_task_may_leave_out_its_scenario() {
    let json = r#"{ "task": "ask", "measures": ["P(int(1, n) == 1)"], "options": { "exact": true, "request": ["n=7"] } }"#;
    let mut ask = Ask::without_model(["P(int(1, n) == 1)"]);
    ask.options.exact = true;
    ask.options.request.push("n=7".to_owned());
    let task: Task = serde_json::from_str(json).unwrap();
    assert_eq!(task, Task::Ask(ask));
    let report: Value = serde_json::from_str(&Engine::new().run(&task).unwrap().to_json()).unwrap();
    assert_eq!(report["scenarios"][0]["results"][0]["fraction"], "1/7");
}

#[test]
fn a_model_or_a_file_still_comes_first() {
    let sandbox = Sandbox::new();
    let file = "model = 'custom'\ncolumns.d = 'int(1, 6)'\nmeasures.Six = 'P(d == 6)'";
    sandbox.write("dice (old).toml", file);
    for measure in ["Six", "P(d == 1)"] {
        let findings = sandbox.findings(&["ask", "dice (old).toml", measure, "--exact"]);
        assert_eq!(findings["results"][0]["fraction"], "1/6");
    }
    for (args, causes) in [
        (&["civ4.gody", "mean(gold)"][..], &["civ4.goody"][..]),
        (&["civ4.gody"], &["civ4.goody"]),
        (&["civ4.goody"], &["no measure"]),
        (&["civ4.goody", "P(chance(50%))"], &["a draw cannot stand in a measure"]),
        (&["dice (old).toml", "P(chance(50%))"], &["a draw cannot stand in a measure"]),
        (&["mean(gold)"], &["name the model first", "-r gold=6"]),
        (&["int(1, 6) + int(1, 6)"], &["`mean(int(1, 6) + int(1, 6))`"]),
        (&["int(1, 6) > 4"], &["`P(int(1, 6) > 4)`"]),
        (&["mean(1 / int(0, 1))", "-n", "1000"], &["not a number"]),
    ] {
        sandbox.run(&[&["ask"], args].concat()).is_refused_with(causes);
    }
}
