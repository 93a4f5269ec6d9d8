//! `[functions]`, `[describe]`, and a scenario as the model of another.

use serde_json::json;

use crate::support::{Output, Sandbox, ask, number, words};

/// A die plus a bonus. At 7 or more it is good, and at 3 or less it is bad.
const CHEST: &str = r#"
model = "custom"

[describe]
about = "What a chest holds"
game = "Chests 2"
samples_are = "chests"
unverified = "that the die is fair"
left_out = ["mimics"]
bonus = { label = "Luck", unit = "points", meaning = "What is added to the die", type = "whole", range = [0, 3] }
share = { range = [0, 1] }
cursed = { type = "flag" }
size = { order = ["small", "large"] }
key = { row_of = "keys" }
grade = { label = "Haul", order = ["bad", "fair", "good"], labels = { fair = "So-so" } }
roll = { meaning = "The die and the bonus", unit = "pips" }

[data.keys]
iron = { luck = 1 }
gold = { luck = 3 }

[request]
key = "iron"
bonus = "keys[key].luck"
share = 0.5
cursed = false
size = "small"

[functions]
"die()" = "int(1, 6)"

[columns]
roll = "die() + bonus"
grade = "if(roll >= 7, 'good', if(roll > 3, 'fair', 'bad'))"

[measures]
"Mean roll" = "mean(roll)"
"#;

fn using(rest: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("models/chest.toml", CHEST);
    sandbox.write("s.toml", format!("model = 'Models\\Chest.toml'\nexact = true\n{rest}"));
    sandbox
}

fn asked(sandbox: &Sandbox, measure: &str, options: &str) -> Output {
    sandbox.run(&[&["ask", "s.toml", "--json", measure], &*words(options)].concat())
}

fn value(sandbox: &Sandbox, measure: &str, options: &str) -> f64 {
    let estimate =
        number(&asked(sandbox, measure, options).json()["scenarios"][0]["results"][0]["estimate"]);
    (estimate * 1e9).round() / 1e9
}

#[test]
fn the_models_request_is_the_default_and_its_columns_can_be_shadowed() {
    assert_eq!(value(&using(""), "mean(roll)", ""), 4.5);
    let sandbox = using("request.key = 'gold'\ncolumns.roll = 'roll * 2'");
    assert_eq!(value(&sandbox, "mean(roll)", ""), 13.0);
    assert_eq!(value(&sandbox, "mean(model.roll)", "--set keys.gold.luck=2"), 5.5);
    assert_eq!(value(&sandbox, "P(grade == 'good')", ""), 0.5);
    asked(&using("request.bonos = 2"), "mean(roll)", "").is_refused_with(&["did you mean `bonus`"]);
}

#[test]
fn a_scenarios_function_or_table_can_take_the_name_of_the_models() {
    let sandbox = using("functions.'die()' = 100\ncolumns.own = 'die()'\ndata.keys.iron.luck = 0");
    assert_eq!(value(&sandbox, "mean(own)", ""), 100.0);
    assert_eq!(value(&sandbox, "mean(roll)", ""), 3.5);
}

#[test]
fn a_model_can_rest_on_another_but_not_on_itself() {
    let sandbox =
        using("request.extra = 2\ndescribe.extra.range = [0, 9]\ncolumns.more = 'roll + extra'");
    sandbox.write("middle.toml", sandbox.read("s.toml"));
    sandbox
        .write("s.toml", "model = 'middle.toml'\nexact = true\nrequest = { extra = 9, bonus = 0 }");
    assert_eq!(value(&sandbox, "mean(more)", ""), 12.5);
    for (middle, cause) in [
        ("model = './s.toml'", "a model of itself"),
        ("model = 'middle.toml'", "a model of itself"),
        ("model = 'civ4.goody'", "only a custom one can be a model"),
        ("model = 'absent.toml'", "does not exist"),
    ] {
        sandbox.write("middle.toml", middle);
        asked(&sandbox, "mean(more)", "").is_refused_with(&[cause]);
    }
}

const WEIGHTS: &str = "request.weights = [0.5, 1]\ndescribe.weights.range = [0, 5]\n\
    columns.load = 'weights[1] + 10 * weights[2]'\n";

#[test]
fn an_entry_of_a_list_is_a_request_key() {
    assert_eq!(ask("custom", "w=[1,2] w.2=5").estimate("mean(w[1] + w[2])"), 6.0);
    let sandbox = using(WEIGHTS);
    for (options, load) in [
        ("-r weights.2=3", 30.5),
        ("-r weights.1=25% -r weights.2=2", 20.25),
        ("-r weights=[4,4] -r weights.1=1", 41.0),
    ] {
        assert_eq!(value(&sandbox, "mean(load)", options), load, "{options}");
    }
    for (request, cause) in [
        ("weights.0=1", "its positions are 1 to 2"),
        ("weights.3=1", "its positions are 1 to 2"),
        ("weights.1=heavy", "must be a number"),
        ("weights.1=6", "from 0 to 5"),
        ("weights=[42%,100%]", r#"[0.42, 1], or as percents like ["42%", "100%"]"#),
    ] {
        asked(&sandbox, "mean(load)", &format!("-r {request}")).is_refused_with(&[cause]);
    }
}

#[test]
fn an_entry_of_a_list_can_be_tuned_ranked_and_swept() {
    let sandbox = using(WEIGHTS);
    let command = "tune s.toml --vary weights.2=0..5 --measure mean(load) --target 25.5";
    let tuned = &sandbox.findings(&words(command))["tuned"];
    assert_eq!([number(&tuned["value"]), number(&tuned["before"]["value"])], [2.5, 1.0]);
    let ranked = sandbox.findings(&words("sensitivity s.toml --measure mean(load)"));
    let path = |rank: usize| &ranked["sensitivity"]["figures"][rank]["path"];
    assert_eq!([path(0), path(1)], ["request.weights.2", "request.weights.1"]);

    let swept = format!("{WEIGHTS}measures.m = 'mean(load)'\nsweep.'weights.2' = [2, 3]\n");
    let results = &using(&swept).findings(&words("check s.toml"))["results"];
    assert_eq!([0, 1].map(|point| number(&results[point]["estimate"])), [20.5, 30.5]);
    let both = using(&format!("{swept}sweep.weights = [[1, 1], [2, 2]]"));
    both.run(&words("check s.toml")).is_refused_with(&["overlaps `weights.2`"]);
}

#[test]
fn models_lists_a_column_that_is_a_list_or_a_constant() {
    let sandbox = using(
        "columns.dice = '[int(1, 6) for i in 1..3]'\ncolumns.sides = '6'\n\
         describe.dice.meaning = 'Three dice'",
    );
    let text = sandbox.run(&words("models s.toml")).succeeds();
    assert!(text.contains("Three dice: a list") && text.contains("Sides: 6 in this"), "{text}");
}

#[test]
fn a_described_key_takes_only_its_own_values() {
    let sandbox = using("");
    assert_eq!(
        value(&sandbox, "mean(roll + share)", "-r bonus=int(0,3) -r share=25% -r size=LARGE"),
        5.25
    );
    for (request, cause) in [
        ("bonus=4", "a whole number from 0 to 3"),
        ("bonus=1.5", "a whole number from 0 to 3"),
        ("bonus=100%", "leave out the percent sign"),
        ("bonus=int(0,4)", "clamp(x, 0, 3)"),
        ("bonus=true", "a whole number"),
        ("share=1.01", "a number from 0 to 1"),
        ("cursed=2", "true or false"),
        ("size=huge", "`small`, `large`"),
        ("size=good", "`small`, `large`"),
        ("key=irn", "did you mean `iron`"),
        ("key=gold -r bonus=0", "`key` does not apply, since `bonus` is given"),
    ] {
        asked(&sandbox, "mean(roll)", &format!("-r {request}")).is_refused_with(&[cause]);
    }
    asked(&sandbox, "mean(roll)", "--set keys.iron.luck=4").is_refused_with(&["but is 4"]);
}

#[test]
fn all_sweeps_a_range_a_list_of_names_or_a_table() {
    for (key, values) in [
        ("bonus", json!([0, 1, 2, 3])),
        ("size", json!(["small", "large"])),
        ("key", json!(["iron", "gold"])),
        ("cursed", json!([false, true])),
    ] {
        let sandbox = using(&format!("sweep.{key} = 'all'\nmeasures.Roll = 'mean(roll)'"));
        assert_eq!(sandbox.findings(&words("check s.toml"))["sweep"][0]["values"], values);
    }
}

#[test]
fn a_report_has_the_models_labels_order_and_doubts() {
    let sandbox = using("");
    let findings = sandbox.findings(&words("run s.toml"));
    let shown = &findings["distributions"][0];
    assert_eq!(
        (&shown["label"], &shown["order"]),
        (&json!("Haul"), &json!(["bad", "So-so", "good"]))
    );
    assert_eq!(
        findings["assumptions"],
        json!(["Unverified: that the die is fair.", "Left out: mimics."])
    );
    assert_eq!(
        (&findings["samples_are"], &findings["data"]["game"]),
        (&json!("chests"), &json!("Chests 2"))
    );
    assert_eq!(
        (&findings["functions"]["die()"], &findings["request"]["bonus"]),
        (&json!("int(1, 6)"), &json!(1))
    );
    let chart = sandbox.read("reports/s/grade.svg");
    let place = |text| chart.find(text).unwrap();
    assert!(place("Bad") < place("So-so") && place("So-so") < place("Good"));
    assert!(chart.contains("Unverified: "));

    // The first point has nothing bad, so the order is not that in which the names turn up.
    let sandbox = using("sweep.bonus = [3, 0]\ntable = [{ of = 'grade', by = 'bonus' }]");
    let printed = sandbox.run(&words("run s.toml")).succeeds();
    let place = |text| printed.find(text).unwrap_or_else(|| panic!("no {text} in {printed}"));
    assert!(place("Bad") < place("So-so") && place("So-so") < place("Good"), "{printed}");
    place("Luck (points)");
}

#[test]
fn models_and_new_take_a_file() {
    let sandbox = using("");
    let model = sandbox.run(&words("models models/chest.toml --json")).json()["models"][0].take();
    assert_eq!(
        (&model["about"], &model["is_custom"]),
        (&json!("What a chest holds"), &json!(false))
    );
    let takes = |index: usize| &model["request"][index]["takes"][0];
    assert_eq!(
        takes(0),
        &json!({ "type": "name", "choices": ["iron", "gold"], "labels": ["Iron", "Gold"] })
    );
    assert_eq!((&takes(1)["type"], &takes(1)["range"]), (&json!("whole"), &json!([0.0, 3.0])));
    assert_eq!(model["columns"][0]["about"], "Roll (pips)");

    sandbox.run(&words("new models/chest.toml --out new.toml")).succeeds();
    let starter = sandbox.read("new.toml");
    assert!(starter.contains("# What is added to the die."), "{starter}");
    sandbox.write("new.toml", starter.replace("# bonus = 1", "bonus = 3"));
    assert_eq!(
        number(&sandbox.findings(&words("run new.toml --exact"))["results"][0]["estimate"]),
        6.5
    );
}

#[test]
fn a_list_of_tables_takes_the_keys_of_its_family() {
    let sandbox = Sandbox::new();
    let scenario = "model = 'custom'\nexact = true\n[request]\nfoe.level = 1\nfoe.hp = 'foe.level * 10'\nfoes = []\n\
        [describe]\nfoe.level.range = [1, 9]\nfoe.hp.range = [1, 500]\nfoes.like = 'foe'\n\
        [columns]\ntotal = 'sum(f.hp for f in foes)'";
    sandbox.write("s.toml", scenario);
    for (request, total) in [
        ("", 10.0),
        ("-r foes=[{level=3},{hp=5},{}]", 45.0),
        ("-r foes=[{level=3},{}] -r foe.level=2", 50.0),
        ("-r foes=[{hp=5},{}] -r foe.level=int(1,3)", 25.0),
    ] {
        assert_eq!(value(&sandbox, "mean(total)", request), total, "{request}");
    }
    for (foes, cause) in [
        ("[{level=10}]", "from 1 to 9"),
        ("[{levl=2}]", "did you mean `level`"),
        ("[{level='int(1,2)'}]", "one fixed value"),
        ("[3]", "a list of tables"),
    ] {
        asked(&sandbox, "mean(total)", &format!("-r foes={foes}")).is_refused_with(&[cause]);
    }
}

#[test]
fn a_faulty_description_or_function_is_refused() {
    for (line, cause) in [
        ("describe.yy.label = 'Y'", "unknown request key or column `yy`"),
        ("describe.y.order = ['a']", "can be 'b'"),
        ("describe.y.order = ['a', 'b', 'A']", "here twice"),
        ("describe.y.type = 'whole'", "does not fit"),
        ("describe.y.lable = 'Y'", "did you mean `label`"),
        ("describe.x = { row_of = 'nowhere' }", "unknown data table"),
        ("describe.x = { type = 'flag', range = [0, 1] }", "only a number has a range"),
        ("describe.x.range = [2, 3]", "from 2 to 3"),
        ("functions.f = '1'", "followed by its arguments"),
        ("functions.'f(a, a)' = '1'", "already an argument"),
        ("functions.'f(a b)' = '1'", "cannot be an argument's name"),
        ("functions = { 'f(a)' = 'a', 'f(a, b)' = 'b' }", "already a function"),
        ("functions.'f()' = ['1', '2']", "gives no name a value"),
        ("functions.'f()'.step = ['a = 1']", "`until` is missing"),
    ] {
        let sandbox = Sandbox::new();
        let columns = "request.x = 1\ncolumns.y = \"if(chance(50%), 'a', 'b')\"";
        sandbox.write("s.toml", format!("model = 'custom'\n{columns}\n{line}"));
        asked(&sandbox, "mean(x)", "-n 10").is_refused_with(&[cause]);
    }
}

#[test]
fn a_built_in_models_scenario_can_have_functions_and_label_its_columns() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        "model = 'civ4.goody'\nexact = true\nfunctions.'twice(x)' = ['y = x', 'y = y + x', 'y']\n\
         columns.more = 'twice(gold)'\ndescribe.more.label = 'Doubled'\ntable = [{ of = 'more' }]",
    );
    let plain = ask("civ4.goody", "--exact").estimate("mean(gold)");
    assert!((value(&sandbox, "mean(more)", "") - 2.0 * plain).abs() < 1e-6);
    let findings = sandbox.findings(&words("run s.toml"));
    assert!(
        findings["distributions"].as_array().unwrap().iter().any(|own| own["label"] == "Doubled")
    );
}

#[test]
fn a_models_name_in_place_of_a_scenario_gets_a_hint() {
    let output = Sandbox::new().run(&words("sample rimworld.armor --out x.csv"));
    output.is_refused_with(&["oddsmith new rimworld.armor"]);
}
