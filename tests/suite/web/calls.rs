//! What the page is given: the command line's findings, rough answers before them, and ways onward.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value, json};

use super::{Served, run};
use crate::support::{Sandbox, words};

const HUTS: &str = r#"title = "Huts"
model = "civ4.goody"
measures.Gold = "mean(gold)"
chart = [{ of = "outcome" }, { of = "gold", where = "gold > 0" }]
claim = [{ says = "Under 100", measure = "max(gold)", is = "< 100" }]"#;

#[test]
fn rough_answers_sharpen_with_no_verdict_and_the_last_is_the_command_lines() {
    let sandbox = Sandbox::new();
    let served = Served::start(sandbox.write("huts.toml", HUTS), &[]);
    let events = served.events("/call", &run(HUTS));
    let [first, second, last] = events.as_slice() else { panic!("{} events", events.len()) };
    for (rough, samples) in [(first, " 1,000 huts"), (second, " 20,000 huts")] {
        let html = rough["rough"].as_str().unwrap();
        assert!(html.contains(samples) && html.contains("<svg") && html.contains("mean(gold)"));
        assert!(!["verdict", "Under 100", "<button"].iter().any(|own| html.contains(own)));
    }
    assert!(last["done"]["html"].as_str().unwrap().contains(r#"data-verdict="refuted""#));
    let findings: Value = serde_json::from_str(last["done"]["findings"].as_str().unwrap()).unwrap();
    let mut expected = sandbox.findings(&words("run huts.toml"));
    expected.as_object_mut().unwrap().shift_remove("files");
    assert_eq!(findings["scenarios"][0], expected);
}

#[test]
fn what_is_exported_is_what_the_command_line_writes() {
    let sandbox = Sandbox::new();
    let served = Served::start(sandbox.write("my huts.toml", HUTS), &[]);
    sandbox.run(&["run", "my huts.toml", "--out", "out"]).succeeds();
    let findings = served.call(run(HUTS))["findings"].take();
    let saved = json!({ "name": "my huts", "text": HUTS });
    let export = |what: Value| json!({ "call": "export", "findings": findings, "saved": saved, "what": what });
    let bytes = |what| {
        BASE64_STANDARD.decode(served.call(export(what))["file"]["base64"].as_str().unwrap())
    };
    for name in ["outcome.png", "outcome.svg", "outcome.csv", "results.csv"] {
        let written = std::fs::read(sandbox.path("out").join(name)).unwrap();
        assert!(bytes(json!({ "file": name })).unwrap() == written, "{name}");
    }
    served.failure(export(json!({ "file": "../my huts.toml" })));
    let wikitext = served.call(export(json!({ "markup": "wiki" })))["text"].take();
    assert!(wikitext.as_str().unwrap().contains("oddsmith run \"my huts.toml\""), "{wikitext}");

    let archive = rawzip::ZipArchive::from_slice(bytes(json!("archive")).unwrap()).unwrap();
    let (mut entries, mut names) = (archive.entries(), Vec::new());
    while let Some(entry) = entries.next_entry().unwrap() {
        names.push(entry.file_path().try_normalize().unwrap().as_ref().to_owned());
    }
    let written = crate::support::files_in(&sandbox.path("out")).into_iter().map(|(name, _)| name);
    let mut expected: Vec<String> = written.chain(["my huts.toml".to_owned()]).collect();
    expected.sort();
    names.sort();
    assert_eq!(names, expected);
}

/// Each way to a story in a drawing: its label, and the fields of its task.
fn leads(html: &str) -> Vec<(String, Value)> {
    let plain = |text: &str| quick_xml::escape::unescape(text).unwrap().into_owned();
    let lead = |piece: &str| {
        let (run, rest) = piece.split_once("\" data-sample=\"").unwrap();
        let (sample, rest) = rest.split_once("\">").unwrap();
        let mut fields: Value = serde_json::from_str(&plain(run)).unwrap();
        fields["sample"] = serde_json::from_str(&plain(sample)).unwrap();
        (plain(rest.split_once('<').unwrap().0), fields)
    };
    html.split("data-run=\"").skip(1).map(lead).collect()
}

#[test]
fn every_way_from_a_chart_leads_to_a_sample_that_it_shows() {
    const DICE: &str = "model = 'custom'\nsamples = 2000\nrequest.sides = 2\n\
        columns = { a = 'int(1, sides)', odd = 'a == 1', \"x.p\" = 'a + 10', \"x.q\" = 'a + 20', \
        r = 'a / 3', wide = 'int(0, 999)', name = '''if(odd, \"it's\", 'b')''' }\n";
    let served = Served::start(&Sandbox::new(), &[]);
    let cases: [(&str, &str, Value); 7] = [
        ("chart = [{ of = 'name' }]", "name", json!({ "It's": "it's", "B": "b" })),
        ("chart = [{ of = 'a', by = 'odd' }]", "a", json!({ "No: 2": 2, "Yes: 1": 1 })),
        ("chart = [{ of = 'odd', where = 'a > 1 or a > 5' }]", "a", json!({ "See how": 2 })),
        ("chart = [{ of = 'x.*', where = 'odd' }]", "a", json!({ "P: 11": 1, "Q: 21": 1 })),
        ("chart = [{ of = 'r' }]", "a", json!({ "0.33": 1, "0.66": 2 })),
        (
            "sweep.sides = [1, 7]\nchart = [{ of = 'a', where = 'a == sides', by = 'sides' }]",
            "a",
            json!({ "1: 1": 1, "7: 7": 7 }),
        ),
        (
            "variant = [{ name = 'Big', request.sides = 9 }]\nchart = [{ of = 'a', where = 'a == sides', by = 'variant' }]",
            "a",
            json!({ "ase: 2": 2, "Big: 9": 9 }),
        ),
    ];
    let rows_of = |text: &str| -> Vec<(String, Value)> {
        let explain = |(label, mut task): (String, Value)| {
            task["task"] = "explain".into();
            task["scenario"] = json!({ "text": text });
            let mut findings =
                served.findings(json!({ "call": "run", "task": task }))["scenarios"][0].take();
            assert_eq!(findings["warnings"], json!([]), "{text}");
            (label, findings["explained"]["row"].take())
        };
        leads(served.call(run(text))["html"].as_str().unwrap()).into_iter().map(explain).collect()
    };
    for (more, column, expected) in cases {
        let rows = rows_of(&format!("{DICE}{more}"));
        for (part, value) in expected.as_object().unwrap() {
            let found = rows.iter().find(|(label, _)| label.contains(part));
            assert_eq!(found.map(|(_, row)| &row[column]), Some(value), "{part} in {rows:?}");
        }
    }
    let binned = rows_of(&format!("{DICE}chart = [{{ of = 'wide', bins = 2 }}]"));
    let halves: Vec<_> =
        binned.iter().map(|(_, row)| row["wide"].as_u64().unwrap() / 500).collect();
    assert_eq!(halves, [0, 1, 0, 1], "two bins, the least and the greatest: {binned:?}");

    let grouped =
        rows_of(&format!("group = 3\n{DICE}chart = [{{ of = 'a' }}, {{ of = 'sum(a)' }}]"));
    assert!(
        grouped.len() == 2 + 4 && grouped.iter().all(|(_, row)| row.is_object()),
        "{grouped:?}"
    );
    let claim =
        "claim = [{ measure = 'max(a)', is = '< 9', request.sides = 9 }]\nchart = [{ of = 'a' }]";
    assert_eq!(rows_of(&format!("{DICE}{claim}")).pop().unwrap().1["a"], 9);
}

#[test]
fn a_scenario_is_described_with_labels_and_its_own_columns() {
    let served = Served::start(&Sandbox::new(), &[]);
    let described = |text: &str| {
        let task = json!({ "task": "models", "scenario": { "text": text } });
        served.findings(json!({ "call": "run", "task": task }))["models"][0].take()
    };
    let named = |list: &Value, name: &str| {
        list.as_array().unwrap().iter().find(|own| own["name"] == name).unwrap().clone()
    };

    let huts = described("model = 'civ4.goody'\ngroup = 2\ncolumns.both = 'sum(gold)'");
    assert_eq!(named(&huts["request"], "difficulty")["takes"][0]["labels"][8], "Deity");
    assert_eq!(named(&huts["request"], "turn")["slider"], json!([0.0, 200.0]));
    assert_eq!(named(&huts["columns"], "both")["is_of_group"], true);

    let own = described(
        "model = 'custom'\nrequest = { sides = 6, luck = 0.5, bonus = 3 }\ncolumns.a = 'int(1, sides) * luck + bonus'\n\
         [describe]\nluck = { label = 'Fortune', unit = '%', range = [0, 1], rare = true }\n\
         bonus = { range = [0, 1000], slider = [-5, 40] }",
    );
    let luck = named(&own["request"], "luck");
    assert_eq!(
        json!([luck["label"], luck["is_share"], luck["is_rare"]]),
        json!(["Fortune", true, true])
    );
    assert_eq!(named(&own["request"], "sides")["slider"], json!([0.0, 20.0]));
    assert_eq!(named(&own["request"], "bonus")["slider"], json!([0.0, 40.0]));
}

#[test]
fn the_gallery_has_every_model_and_each_opens() {
    let served = Served::start(&Sandbox::new(), &[]);
    let gallery = served.call(json!({ "call": "gallery" }));
    let models = gallery["models"].as_array().unwrap();
    assert_eq!(models.len(), crate::support::models().len() + 1);
    for model in models {
        let task = json!({ "task": "models", "scenario": { "text": model["text"] } });
        assert_eq!(
            served.findings(json!({ "call": "run", "task": task }))["models"][0]["name"],
            model["name"]
        );
    }
    let sketch =
        served.call(json!({ "call": "sketch", "scenario": { "model": "rimworld.ritual" } }));
    let svg = sketch["svg"].as_str().unwrap();
    assert_eq!(
        (svg.matches("<rect").count(), svg.matches("<text").count()),
        (4, 0),
        "a bar for each outcome"
    );
}
