//! The folder that `run` writes.

use crate::support::{Sandbox, files_in, models};

const EVERY_FORM: &str = r#"
model = "rimworld.pawn"
samples = 200_000
columns = { z = "normal(0, 1) * exact_age", luck = "pick('good', 'bad')" }
measures = { a = "mean(z)", b = "sd(z)", c = "quantile(z, 0.3)" }
claim = [{ measure = "P(age < 18)", is = "11%" }, { measure = "range(age)", is = "13 to 99" }]
table = [{ of = "childhood" }, { of = "exact_age", bins = 5 }]
chart = [
    { of = "z", by = "luck", range = [-50, 50] },
    { of = "age", by = "trait_count", log = true },
    { of = "skill.*", cumulative = true },
    { of = "traits", by = "gender" },
    { of = "incapable", by = "age // 20" },
    { of = "need.food" },
    { of = "age", where = "age > 500" },
]
"#;

#[test]
fn threads_and_instruction_sets_do_not_change_a_byte() {
    let huts = "model = 'civ4.goody'\nsamples = 300_001\nmeasures.m = 'mean(gold / 7)'\nrequest.hp = 'int(1, 100)'";
    let runs = "model = 'rimworld.meditation'\nsamples = 140_000\nrequest.hours = 'uniform(2, 9)'\nmeasures.m = 'mean(meditation_days)'";
    for scenario in [EVERY_FORM, huts, runs] {
        let report = |threads: &str, simd: &str| {
            let sandbox = Sandbox::new();
            sandbox
                .write("s.toml", scenario)
                .run_with(&["run", "s.toml", "--threads", threads], &[("ODDSMITH_SIMD", simd)])
                .succeeds();
            files_in(&sandbox.path("reports/s"))
        };
        let widest = report("1", "");
        assert!(widest == report("7", "off") && widest == report("2", "avx2"));
    }
}

#[test]
fn a_report_lists_its_files_and_its_page_needs_none_of_them() {
    let sandbox = Sandbox::new();
    let printed =
        sandbox.write("s.toml", EVERY_FORM).run(&["run", "s.toml", "--out", "out", "--json"]);
    assert_eq!(
        (printed.stdout.as_str(), printed.stderr.as_str()),
        (sandbox.read("out/report.json").as_str(), "")
    );
    let files = files_in(&sandbox.path("out"));
    let mut listed: Vec<String> =
        serde_json::from_value(printed.json()["scenarios"][0]["files"].take()).unwrap();
    listed.sort();
    assert_eq!(files.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>(), listed);

    let pngs = files.iter().filter(|(name, bytes)| {
        name.ends_with(".png") && png::Decoder::new(std::io::Cursor::new(bytes)).read_info().is_ok()
    });
    let page = sandbox.read("out/index.html");
    assert_eq!((pngs.count(), page.matches("<svg").count()), (9, 9));
    assert!(!page.contains("src=") && !page.contains("<link") && !page.contains("NaN"));
    assert!(sandbox.read("out/need-food.svg").contains("200,000 pawns, seed\u{a0}1"));
}

#[test]
fn a_table_has_counts_shares_and_running_shares_within_each_group() {
    let sandbox = Sandbox::new();
    let scenario = "model = 'civ4.goody'\nrequest.speed = 'epic'\n[[chart]]\nof = 'gold'\nwhere = 'gold > 0'\nby = 'outcome'\nfile = 'Gold'";
    let shown =
        sandbox.write("s.toml", scenario).findings(&["run", "s.toml"])["distributions"][0].take();
    let low_gold = &shown["groups"][0];
    let rows = low_gold["rows"].as_array().unwrap();
    assert_eq!((&low_gold["name"], rows.len()), (&"low_gold".into(), 41));
    let (samples, mut so_far) = (low_gold["samples"].as_f64().unwrap(), 0.0);
    for (sum, row) in (0..41_i32).zip(rows) {
        let number = |field: &str| row[field].as_f64().unwrap();
        so_far += number("count");
        assert_eq!(row["value"], (20 + sum) * 3 / 2);
        assert_eq!(
            (number("share"), number("cumulative")),
            (number("count") / samples, so_far / samples)
        );
        assert!(
            (number("low")..=number("high")).contains(&(f64::from(21 - (sum - 20).abs()) / 441.0))
        );
    }
    assert_eq!(so_far, samples);
    assert!(sandbox.read("reports/s/Gold.csv").starts_with(&format!(
        "group,value,count,share,low,high,cumulative\nlow_gold,30,{},",
        rows[0]["count"]
    )));
}

#[test]
fn real_numbers_fall_in_round_bins() {
    let scenario =
        "model = 'civ4.goody'\ncolumns.x = 'uniform(-1, 1)'\nchart = [{ of = 'x', bins = 4 }]";
    let shown =
        Sandbox::new().write("s.toml", scenario).findings(&["run", "s.toml"])["distributions"][0]
            .take();
    for (index, start) in [-1.0, -0.5, 0.0, 0.5].into_iter().enumerate() {
        let row = &shown["groups"][0]["rows"][index];
        assert_eq!((&row["value"], &row["to"]), (&start.into(), &(start + 0.5).into()));
        assert!((row["share"].as_f64().unwrap() - 0.25).abs() < 5.0 * 0.000_433);
    }
}

#[test]
fn a_rerun_replaces_its_own_files_and_no_others() {
    let sandbox = Sandbox::new();
    let scenario =
        |of: &str| format!("model = 'civ4.goody'\nsamples = 1000\nchart = [{{ of = '{of}' }}]");
    sandbox
        .write("s.toml", scenario("gold"))
        .write("reports/s/notes.txt", "mine")
        .run(&["run", "s.toml"])
        .succeeds();
    sandbox.write("s.toml", scenario("xp")).run(&["run", "s.toml"]).succeeds();
    let names: Vec<String> =
        files_in(&sandbox.path("reports/s")).into_iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["index.html", "notes.txt", "report.json", "xp.csv", "xp.png", "xp.svg"]);

    sandbox
        .write("site/index.html", "mine")
        .run(&["run", "s.toml", "--out", "site"])
        .is_refused_with(&["index.html is in the way"]);
    assert_eq!(sandbox.read("site/index.html"), "mine");
}

#[test]
fn users_text_stays_text() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        r#"title = "<script>alert(1)</script> \u001b[31m & ]]>"
        model = "civ4.goody"
        samples = 1000
        columns.kind = "pick('=1+1', '<b>')"
        chart = [{ of = "kind", title = "</svg><img>", x_label = "<i>" }]
        claim = [{ says = "=cmd() ../../<u>", source = "javascript:alert(1)", note = "<u>", measure = "mean(gold)", is = "19" }]"#,
    );
    assert!(!sandbox.run(&["run", "s.toml"]).succeeds().contains('\x1b'));
    for (name, bytes) in files_in(&sandbox.path("reports/s")) {
        let text = String::from_utf8_lossy(&bytes);
        if name.ends_with(".html") || name.ends_with(".svg") {
            assert!(
                ["<script>a", "<img", "<b>", "<i>", "<u>", "href=\"java"]
                    .iter()
                    .all(|markup| !text.contains(markup)),
                "{name}"
            );
        }
        assert!(!name.ends_with(".svg") || !text.contains('\x1b'));
        assert!(!name.ends_with(".csv") || !text.contains("\n="), "{name}");
    }
    assert!(sandbox.path("reports/s/claim-cmd-u.png").exists());
}

#[test]
fn a_long_tail_does_not_blur_the_range_that_is_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "model = 'civ4.goody'\ncolumns.x = '1 / pow(uniform(0, 1), 2)'\nchart = [{ of = 'x', range = [0, 4], bins = 4 }]");
    let group = sandbox.findings(&["run", "s.toml"])["distributions"][0]["groups"][0].take();
    // P(x >= t) is one over the root of t.
    assert_eq!(group["rows"][0]["to"], 2.0);
    assert!(
        (group["rows"][0]["share"].as_f64().unwrap() - (1.0 - 0.5_f64.sqrt())).abs()
            < 5.0 * 0.000_46
    );
    assert!((group["outside_range"].as_f64().unwrap() - 500_000.0).abs() < 5.0 * 500.0);
    assert!(group["mean"].is_null());
}

#[test]
fn a_chart_carries_its_warnings_and_the_samples_behind_it() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "model = 'rimworld.pawn'\nsamples = 5000\nrequest.min_age = 95\nchart = [{ of = 'age', where = 'age >= 95' }]");
    let matched =
        sandbox.findings(&["run", "s.toml"])["distributions"][0]["groups"][0]["samples"].take();
    let chart = sandbox.read("reports/s/age.svg");
    assert!(
        chart.contains(&format!("The shares are of {matched} pawns"))
            && chart.contains("Warning: The allowed ages")
    );
}

#[test]
fn variants_repeat_the_measures_and_can_split_a_chart() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        "model = 'civ4.goody'\nsamples = 100_000\nmeasures = { most = 'max(gold)', usual = 'mean(gold)' }\n\
         variant = [{ name = 'Same' }, { name = 'Marathon', request.speed = 'marathon' }]\n\
         chart = [{ of = 'gold', by = 'variant' }]",
    );
    let findings = sandbox.findings(&["run", "s.toml"]);
    let of = |index: usize| {
        (
            findings["results"][index]["variant"].as_str().unwrap(),
            findings["results"][index]["estimate"].as_f64().unwrap(),
        )
    };
    assert_eq!([0, 2, 4].map(of), [("base", 120.0), ("Same", 120.0), ("Marathon", 360.0)]);
    // The same rolls, at three times the pay.
    assert_eq!(of(3).1, of(1).1);
    assert!((of(5).1 - 3.0 * of(1).1).abs() < 1e-9);
    let groups = &findings["distributions"][0]["groups"];
    assert_eq!((&groups[2]["name"], &groups[1]["rows"]), (&"Marathon".into(), &groups[0]["rows"]));
}

#[test]
fn a_claims_chart_has_its_own_warnings_kind_and_doubts_and_no_others() {
    let sandbox = Sandbox::new();
    let claim = |says: &str, more: &str| {
        format!("[[claim]]\nsays = '{says}'\nmeasure = 'mean(age)'\nis = '> 1'\n{more}\n")
    };
    let claims = [
        claim("Plain", "kind = 'reading'\ndoubt = 'Hearsay.'"),
        claim("Old", "request.min_age = 95"),
        claim("Alike", "request = { min_age = 95, year = 5600 }"),
    ];
    let head =
        "model = 'rimworld.pawn'\nsamples = 2000\ndoubt = 'Unplayed.'\nchart = [{ of = 'age' }]\n";
    sandbox.write("s.toml", head.to_owned() + &claims.concat());
    let findings = sandbox.findings(&["run", "s.toml"]);
    let [plain, old, alike] = [0, 1, 2].map(|index| {
        let file = findings["results"][index]["claim"]["file"].as_str().unwrap();
        sandbox.read(&format!("reports/s/{file}.svg"))
    });
    assert!(!plain.contains("Warning") && !sandbox.read("reports/s/age.svg").contains("Warning"));
    assert!(["how it is read", "Hearsay.", "Unplayed."].iter().all(|text| plain.contains(text)));
    assert!(old.contains("The allowed ages") && !old.contains("Alike"));
    assert!(alike.contains("The allowed ages") && !alike.contains("Old"));
}

#[test]
fn a_value_that_never_varies_has_six_digits_unless_its_verdict_needs_more() {
    let sandbox = Sandbox::new();
    let cases = [("120 / 7", "> 1", "17.1429 ("), ("8.9999998", "< 9", "8.9999998 (")];
    for (value, is, expected) in cases {
        sandbox.write(
            "s.toml",
            format!(
                "model = 'civ4.goody'\nsamples = 1000\n\
                 claim = [{{ says = 'It', measure = 'median({value} + 0 * gold)', is = '{is}' }}]"
            ),
        );
        let printed = sandbox.run(&["run", "s.toml"]).stdout;
        assert!(printed.contains(expected), "{printed}");
    }
}

#[test]
fn every_chart_says_whether_some_rules_are_unverified() {
    let usual = models().into_iter().map(|model| format!("model = '{model}'"));
    let by_the_games_generator = "model = 'civ4.goody'\nrequest.generator = 'game'".to_owned();
    let mut with_caveat = 0;
    for scenario in usual.into_iter().chain([by_the_games_generator]) {
        let sandbox = Sandbox::new();
        sandbox.write("s.toml", format!("samples = 1000\n{scenario}"));
        let notes = sandbox.findings(&["run", "s.toml"])["assumptions"].to_string();
        let is_unverified = notes.to_lowercase().contains("unverified");
        with_caveat += usize::from(is_unverified);
        let files = files_in(&sandbox.path("reports/s"));
        for (name, svg) in files.iter().filter(|(name, _)| name.ends_with(".svg")) {
            let has_caveat = String::from_utf8_lossy(svg).to_lowercase().contains("unverified");
            assert_eq!(has_caveat, is_unverified, "{scenario}: {name}");
        }
    }
    assert!(with_caveat >= 4);
}
