//! Every command as a task, with its files in memory.

use oddsmith::task::{Ask, Check, Input, Run, Task};
use oddsmith::{Engine, ErrorKind, Markup, Scenario, TextOptions, WarningKind, WarningScope};

use crate::support::{STUDIES, engine, json, names, task, text};

fn ask(measure: &str, change: impl FnOnce(&mut Ask)) -> Task {
    let mut ask = Ask::new(Input::model("civ4.goody"), [measure]);
    ask.options.samples = Some(5_000);
    change(&mut ask);
    Task::Ask(ask)
}

#[test]
fn a_task_comes_back_from_its_json() {
    for study in STUDIES.into_iter().chain([r#"{"task": "schema"}"#, r#"{"task": "models"}"#]) {
        let task = task(study);
        assert_eq!(
            serde_json::from_str::<Task>(&serde_json::to_string(&task).unwrap()).unwrap(),
            task
        );
    }
}

#[test]
fn a_slip_in_a_tasks_json_is_refused() {
    for json in [
        r#"{"task": "run", "scenarios": [], "option": {}}"#,
        r#"{"task": "run", "scenarios": [], "options": {"sample": 5}}"#,
        r#"{"task": "walk"}"#,
    ] {
        assert!(serde_json::from_str::<Task>(json).is_err(), "{json}");
    }
}

#[test]
fn numbers_that_no_command_line_has_checked_keep_their_limits() {
    let huts = r#""scenario": {"file": "huts.toml"}"#;
    for json in [
        r#"{"task": "run", "scenarios": []}"#.to_owned(),
        format!(r#"{{"task": "ask", {huts}, "measures": []}}"#),
        format!(r#"{{"task": "ask", {huts}, "measures": ["Gold"], "options": {{"samples": 0}}}}"#),
        format!(
            r#"{{"task": "ask", {huts}, "measures": ["Gold"], "options": {{"samples": 2000000000000}}}}"#
        ),
        format!(r#"{{"task": "ask", {huts}, "measures": ["Gold"], "options": {{"group": 0}}}}"#),
        format!(r#"{{"task": "ask", {huts}, "measures": ["Gold"], "options": {{"tries": 0}}}}"#),
        format!(r#"{{"task": "sensitivity", {huts}, "measure": "Gold", "top": 0}}"#),
        format!(r#"{{"task": "explain", {huts}, "sample": {{"number": 18446744073709551615}}}}"#),
        format!(r#"{{"task": "explain", {huts}, "sample": {{"number": 0}}, "claim": 0}}"#),
    ] {
        assert!(engine().run(&task(&json)).is_err(), "{json}");
    }
    assert!(Engine::new().with_threads(0).run(&ask("mean(gold)", |_| ())).is_err());
}

#[test]
fn the_seed_changes_the_samples_and_the_threads_do_not() {
    let with = |seed, threads| {
        let task = ask("mean(gold)", |ask| {
            ask.options.seed = Some(seed);
            ask.options.samples = Some(200_000);
        });
        json(&Engine::new().with_threads(threads).run(&task).unwrap())["scenarios"][0].take()
    };
    let first = with(7, 1);
    assert_eq!((&first["seed"], &first["samples"]), (&7.into(), &200_000.into()));
    assert_eq!(with(7, 3), first);
    assert_ne!(with(8, 1)["results"], first["results"]);
}

#[test]
fn a_scenario_gives_the_same_by_either_way_in() {
    let toml = include_str!("../snapshots/inputs/dice.toml");
    let by_task = Engine::new().run(&Task::Run(Run::new([Input::text(toml)]))).unwrap();
    assert_eq!(Scenario::from_toml(toml).unwrap().run().unwrap().to_json(), by_task.to_json());
}

#[test]
fn an_engine_on_memory_cannot_read_the_disk() {
    let on_disk = concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/five-huts.toml");
    let error = engine().run(&Task::Check(Check::new([Input::file(on_disk)]))).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::File);
}

#[test]
fn an_error_gives_its_place() {
    let scenario = "model = 'civ4.goody'\n[measures]\n'Für' = 'mean(glod)'";
    let error = Engine::new().run(&Task::Run(Run::new([Input::text(scenario)]))).unwrap_err();
    let location = error.location().unwrap();
    assert_eq!((location.line, location.column), (3, 15));
    assert_eq!(&scenario[location.span], "glod");
    let parts = serde_json::to_value(&error).unwrap();
    assert_eq!(parts["kind"], "unknown_name");
    assert_eq!(parts["advice"][0], "did you mean `gold`?");
}

#[test]
fn a_task_says_whether_it_came_out_well() {
    let engine = engine();
    let successes = STUDIES.map(|study| engine.run(&task(study)).unwrap().is_success());
    let failed: Vec<usize> = (0..STUDIES.len()).filter(|&index| !successes[index]).collect();
    // No hut pays 1,000 gold, the observations have three times too many techs, and the mod has an error.
    assert_eq!(failed, [10, 11, 13]);
}

#[test]
fn a_warning_has_a_kind_and_a_scope() {
    let scenario = "
        model = 'custom'
        samples = 2000
        [request]
        odds = 0.99
        [repeat]
        start = { done = false }
        step = { done = 'chance(odds)' }
        until = 'done'
        cap = 5
        [[claim]]
        says = 'It ends'
        measure = 'P(done)'
        is = '> 50%'
        [[claim]]
        says = 'It ends at lower odds'
        measure = 'P(done)'
        is = '> 50%'
        request.odds = 0.3";
    let report = Engine::new().run(&Task::Run(Run::new([Input::text(scenario)]))).unwrap();
    let [warning] = report.warnings()[..] else { panic!("{report:?}") };
    assert_eq!((warning.kind, warning.scope), (WarningKind::Unfinished, WarningScope::Claim(2)));
    assert_eq!(json(&report)["scenarios"][0]["warnings"], serde_json::json!([warning.text]));

    let is_warned = |name: &str| {
        let chart = report.files().into_iter().find(|file| file.name == name).unwrap();
        String::from_utf8(chart.bytes).unwrap().contains("Warning")
    };
    assert!(is_warned("claim-it-ends-at-lower-odds.svg") && !is_warned("claim-it-ends.svg"));
}

#[test]
fn every_file_comes_as_bytes() {
    let engine = engine();
    let run = |json: &str| engine.run(&task(json)).unwrap();
    let several = names(&run(STUDIES[1]));
    for name in ["richer-huts/index.html", "rolling-to-ten/rolls.png", "rolling-to-ten/report.json"]
    {
        assert!(several.contains(&name.to_owned()), "{several:?}");
    }

    let ledger = names(&run(r#"{"task": "ledger", "scenarios": [{"file": "dice.toml"}]}"#));
    let pages = ["README.md", "index.html", "dice.md", "dice.html", "ledger.json"];
    assert_eq!(ledger[1..], pages);

    let rows = run(STUDIES[12]).files().remove(0);
    assert_eq!(rows.name, "samples.csv");
    let rows = String::from_utf8(rows.bytes).unwrap();
    let numbers: Vec<&str> = rows.lines().map(|line| line.split(',').next().unwrap()).collect();
    assert_eq!(numbers, ["sample", "0", "1", "2"]);

    let starter = run(r#"{"task": "new", "name": "civ4.goody"}"#);
    assert_eq!(names(&starter), ["scenario.toml", "oddsmith.schema.json"]);
    assert!(Scenario::from_toml(&text(&starter)).is_ok());
}

#[test]
fn what_the_host_notes_is_shown() {
    let mut report = engine().run(&task(STUDIES[0])).unwrap();
    assert!(!report.to_markup(Markup::Wiki).contains("[[File:"));
    report.note_written(["outcome.png"]);
    report.note_commands("rerun it", "explain it");
    let wiki = report.to_markup(Markup::Wiki);
    assert_eq!(wiki.matches("[[File:").count(), 1);
    assert!(wiki.contains("<code>rerun it</code>") && wiki.contains("explain it --claim 2"));
    assert_eq!(json(&report)["scenarios"][0]["files"], serde_json::json!(["outcome.png"]));
}

#[test]
fn text_has_colours_only_if_asked_and_any_width_will_do() {
    let report = engine().run(&task(STUDIES[0])).unwrap();
    assert!(!text(&report).contains('\x1b'));
    let mut options = TextOptions::default();
    options.has_colours = true;
    for width in [0, 60, usize::MAX] {
        options.width = width;
        assert!(report.to_text(options).contains("\x1b[1m"));
    }
}
