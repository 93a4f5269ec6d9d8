//! Measures that do arithmetic on statistics. Expected values are counted by hand from the dice.

use oddsmith::{Markup, Report};
use serde_json::{Value, json};

use crate::support::{Sandbox, assert_covers, custom_results, number, verdicts, width};

/// A chest holds a die's worth of gold with a chance of `p`. A drill wins on 3 or more, and else it takes a 5.
const CHEST: &str = "[request]
p = 0.25
rate = 60
[columns]
d = 'int(1, 6)'
gold = 'if(chance(p), d, 0)'
drill = 'chance(50%)'
win = 'd >= if(drill, 3, 5)'
rare = 'chance(1e-9)'
";
const DRILL: &str = "P(win | drill) - P(win | not drill)";

fn ask(args: &[&str]) -> crate::support::Output {
    let sandbox = Sandbox::new();
    sandbox.write("chest.toml", format!("model = 'custom'\n{CHEST}"));
    sandbox.run(&[&["ask", "chest.toml"], args].concat())
}

fn results(measures: &[&str], options: &[&str]) -> Vec<Value> {
    let report = ask(&[measures, options, &["--json"]].concat()).json();
    report["scenarios"][0]["results"].as_array().unwrap().clone()
}

/// Holds each claim, as a measure and what it is said to be, to its verdict.
#[track_caller]
fn judged(scenario: &str, claims: &[(&str, &str, &str)]) {
    let asked: Vec<_> = claims.iter().map(|&(measure, is, _)| (measure, is)).collect();
    let found = verdicts(scenario, &asked);
    assert_eq!(found.len(), claims.len());
    for (claim, verdict) in claims.iter().zip(found) {
        assert_eq!(claim.2, verdict, "{claim:?}");
    }
}

#[test]
fn exact_parts_give_an_exact_fraction() {
    let expected = [
        ("mean(gold) / P(gold > 0)", "7/2"),
        ("rate * mean(gold)", "105/2"),
        (DRILL, "1/3"),
        ("1 / P(gold == 6)", "24"),
        ("1 - pow(1 - P(gold > 0), 10)", "989527/1048576"),
        ("0.1 * (-mean(d)) + 1 / 3", "-1/60"),
        ("max(d) - min(d)", "5"),
        ("min(mean(d), mean(gold), 2)", "7/8"),
        ("clamp(mean(d), 0, 3)", "3"),
        ("sqrt(P(gold > 0))", "1/2"),
        ("pow(mean(d), -2)", "4/49"),
        ("abs(mean(gold) - mean(d))", "21/8"),
        ("ceil(1 / P(d == 6))", "6"),
        ("mean(d) // 0.5", "7"),
        ("ceil(ln(5%) / ln(1 - P(d == 6)))", "17"),
        ("P(win) - P(win)", "0"),
    ];
    let found = results(&expected.map(|each| each.0), &["--exact"]);
    for (result, (measure, fraction)) in found.iter().zip(expected) {
        assert_eq!(result["fraction"], fraction, "{measure}");
    }
}

#[test]
fn nothing_is_called_exact_or_certain_that_is_not() {
    let expected = [
        ("sd(d) / mean(d)", (35.0_f64 / 12.0).sqrt() / 3.5),
        ("exp(ln(mean(d)))", 3.5),
        ("sd(d) * sd(d)", 35.0 / 12.0),
    ];
    let found = results(&expected.map(|each| each.0), &["--exact"]);
    for (result, (_, value)) in found.iter().zip(expected) {
        assert!((number(&result["estimate"]) - value).abs() < 1e-12, "{result}");
        assert_eq!(result.get("fraction"), Some(&Value::Null), "{result}");
    }
    let nearly_certain = "1 - pow(1 - P(drill), 1000)";
    assert!(ask(&[nearly_certain, "--exact"]).succeeds().contains("over 99.9999999%"));
    judged(
        &format!("exact = true\n{CHEST}"),
        &[
            (nearly_certain, "always", "refuted"),
            ("pow(P(drill), 2000)", "never", "refuted"),
            ("P(win) * P(d > 6)", "never", "supported"),
            ("exp(ln(mean(d)))", "exactly 3.5", "inconclusive"),
            (DRILL, "exactly 1/3", "supported"),
            ("mean(gold) / P(gold > 0)", "exactly 3.501", "refuted"),
        ],
    );
}

#[test]
fn intervals_and_differences_cover_the_truth_at_their_stated_rate() {
    type Truth = fn(f64) -> f64;
    let measures: [(&str, Truth); 10] = [
        ("mean(gold) / P(gold > 0)", |_| 3.5),
        ("mean(gold) * mean(d)", |p| 12.25 * p),
        ("P(gold > 0) - P(gold > 3)", |p| p / 2.0),
        ("1 / P(gold > 0)", |p| 1.0 / p),
        ("1 - pow(1 - P(gold > 0), 3)", |p| 1.0 - (1.0 - p).powi(3)),
        ("P(gold > 0) / (1 - P(gold > 0))", |p| p / (1.0 - p)),
        ("sd(gold) / mean(gold)", |p| (91.0 / 6.0 * p - 12.25 * p * p).sqrt() / (3.5 * p)),
        ("ln(P(gold > 0)) + exp(P(gold > 3))", |p| p.ln() + (p / 2.0).exp()),
        ("sqrt(P(gold > 0)) - abs(0.1 - P(gold > 0))", |p| p.sqrt() - (p - 0.1)),
        ("p * max(P(gold > 0), 0.27)", |p| p * p.max(0.27)),
    ];
    const RUNS: usize = 20;
    for (measure, truth) in measures {
        let [base, richer] = [0.25, 0.3].map(truth);
        let misses = (0..RUNS).filter(|seed| {
            let found = custom_results(&format!(
                "seed = {seed}\nsamples = 2048\nconfidence = 0.8\nmeasures.m = '{measure}'\n\
                 variant = [{{ name = 'richer', request.p = 0.3 }}]\n{CHEST}"
            ));
            let held =
                [(&found[0], base), (&found[1], richer), (&found[1]["difference"], richer - base)];
            held.iter()
                .any(|(own, truth)| !(number(&own["low"])..=number(&own["high"])).contains(truth))
        });
        assert!(misses.count() <= RUNS / 5, "{measure}");
    }
}

#[test]
fn distinct_parts_share_the_chance_of_error() {
    let interval = |measures: &[&str]| width(&results(measures, &["-n", "4000"])[0]);
    let is_same = |a: f64, b: f64| (a - b).abs() < 1e-12;
    assert!(is_same(interval(&["P(win) + P(win)"]), 2.0 * interval(&["P(win)"])));
    let beside_another = interval(&["P(win)", "P(drill)"]);
    assert!(is_same(interval(&["P(win) + 0 * P(drill)"]), beside_another));
    assert!(beside_another > 1.05 * interval(&["P(win)"]));
}

#[test]
fn a_difference_keeps_what_pairing_gains() {
    let found = custom_results(&format!(
        "samples = 20000\nmeasures.m = '1 / P(gold > 0)'\n\
         variant = [{{ name = 'richer', request.p = 0.255 }}]\n\
         claim = [{{ measure = '1 / P(gold > 0)', difference = '< 0' }}]\n{CHEST}"
    ));
    assert!(width(&found[1]["difference"]) < width(&found[1]) / 3.0, "{}", found[1]);
    assert_covers(&found[1]["difference"], 1.0 / 0.255 - 4.0);
    assert_eq!(found[2]["claim"]["verdict"], "supported");
}

#[test]
fn what_may_have_no_value_decides_nothing() {
    let open = [
        "1 / P(rare)",
        "mean(d) / (P(win) - P(drill))",
        "0 * mean(d | rare)",
        "sqrt(P(win) - P(drill))",
        "2 * mean(1 / noise)",
    ];
    let claims = open.map(|measure| (measure, "> -1000000", "inconclusive"));
    judged(&format!("samples = 4000\n{CHEST}noise = 'uniform(-1, 1)'"), &claims);
    for (measure, option, reason) in [
        ("1 / P(rare)", "-n4000", "its divisor could be zero"),
        ("1 / P(d > 6)", "--exact", "it divides by zero"),
        ("0 / P(d > 6)", "--exact", "it divides by zero"),
        ("ln(mean(d) - 4)", "--exact", "has no value"),
        ("2 * mean(d | rare)", "-n4000", "no sample met the condition"),
        ("2 * mean(d | d > 6)", "--exact", "the condition is impossible"),
    ] {
        let text = ask(&[measure, option]).succeeds();
        assert!(text.contains("unknown") && text.contains(reason), "{text}");
    }
}

#[test]
fn unseen_is_not_impossible() {
    judged(
        &format!("samples = 4000\n{CHEST}top = 'if(rare, 100, d)'"),
        &[
            ("P(rare) * P(win)", "> 0%", "inconclusive"),
            ("max(top) - min(top)", "99", "inconclusive"),
            ("max(top) - min(top)", "<= 5", "inconclusive"),
            ("max(d) - min(d)", "exactly 5", "supported"),
            ("0.1 * max(d)", "<= 0.6", "supported"),
            ("1 - pow(1 - P(win), 1000)", "< 100%", "inconclusive"),
        ],
    );
}

#[test]
fn what_was_stopped_could_have_ended_any_way() {
    for mode in ["samples = 4000", "exact = true"] {
        let scenario = format!("{mode}\n[repeat]\nuntil = 'chance(1%)'\ncap = 50\n");
        judged(
            &scenario,
            &[
                ("1 - P(steps <= 60)", "< 70%", "supported"),
                ("1 - P(steps <= 60)", "> 50%", "inconclusive"),
                ("1 / mean(steps)", "< 1", "inconclusive"),
            ],
        );
        let found = custom_results(&format!("measures.m = '1 / P(steps <= 60)'\n{scenario}"));
        assert_covers(&found[0], 1.0 / (1.0 - 0.99_f64.powi(60)));
        assert_eq!(found[0]["caveat"], "stopped");
    }
}

#[test]
fn an_open_claim_is_settled_by_enumeration() {
    let claim = "claim = [{ measure = '1 / P(rare)', is = 'exactly 1000000000' }]";
    let found = custom_results(&format!("{claim}\n{CHEST}"));
    assert_eq!([&found[0]["method"], &found[0]["claim"]["verdict"]], ["exact", "supported"]);
}

#[test]
fn a_value_is_written_as_its_reader_expects() {
    for (measure, scale, written) in [
        (DRILL, "points", "+33.3333 points (exactly 1/3)"),
        ("(1 - P(win)) - (1 - P(d > 1))", "points", "+33.3333 points"),
        ("1 - pow(1 - P(win), 2)", "chance", "75% (exactly 3/4)"),
        ("(P(win) + P(d > 0)) / 2", "chance", "75%"),
        ("P(win) + P(d > 1)", "percent", "133.333%"),
        ("1 - P(d == 1) - P(d == 2)", "percent", "66.6667%"),
        ("P(win | drill) / P(win | not drill)", "number", "2 (exactly)"),
        ("rate * P(win)", "number", "30 (exactly)"),
    ] {
        let text = ask(&[measure, "--exact"]).succeeds();
        assert!(text.contains(written), "{text}");
        assert_eq!(results(&[measure], &["--exact"])[0]["statistic"], json!({ "combined": scale }));
    }
    judged(
        &format!("samples = 20000\n{CHEST}"),
        &[
            (DRILL, "25 to 40 points", "supported"),
            (DRILL, "20%", "refuted"),
            (DRILL, "> 0", "supported"),
        ],
    );
}

#[test]
fn a_report_is_drawn_again_from_its_json() {
    let measures = [DRILL, "1 / P(rare)", "sd(d) / mean(d)", "quantile(d, 90%)", "-n4000"];
    let json = ask(&[&measures[..], &["--json"]].concat()).succeeds();
    let again = Report::from_json(&json).unwrap();
    assert_eq!(again.to_json(), json);
    assert_eq!(again.to_markup(Markup::Csv).matches(",combined,").count(), 3);
}

#[test]
fn a_mistake_is_told_what_to_write() {
    for (measure, causes) in [
        ("mean(gold) / d", &["`d` is not a measure", "`mean(d)`"][..]),
        ("gold > 0", &["`P(gold > 0)`"]),
        ("max(gold, mean(d))", &["`mean(gold)`"]),
        ("mean(gold) / glod", &["unknown column", "gold"]),
        ("2 * avg(gold)", &["here it is called `mean`"]),
        ("2 * maen(gold)", &["unknown measure", "mean"]),
        ("rate * 2", &["is not a measure"]),
        ("2 * range(d)", &["`max(x) - min(x)`"]),
        ("P(win) > P(drill)", &["subtract them"]),
        ("mod(mean(d), 2)", &["cannot take a measure"]),
        ("mean(d - mean(d))", &["cannot stand inside"]),
        ("sqrt(mean(d) | win)", &["give it to each measure"]),
        ("mean(d) * (1 / 0)", &["is not a number"]),
    ] {
        ask(&[measure]).is_refused_with(causes);
    }
    for (is, cause) in [("0.33", "percentage points"), ("never", "a number or a range")] {
        let claim =
            format!("model = 'custom'\nclaim = [{{ measure = '{DRILL}', is = '{is}' }}]\n{CHEST}");
        Sandbox::new().write("a.toml", claim).run(&["check", "a.toml"]).is_refused_with(&[cause]);
    }
}

#[test]
fn every_study_takes_one() {
    let sandbox = Sandbox::new();
    let measures = format!(
        "[measures]\nHourly = 'rate * P(gold > 0)'\nDrill = '{DRILL}'\nWait = '1 / P(gold > 0)'"
    );
    sandbox.write("chest.toml", format!("model = 'custom'\nexact = true\n{CHEST}{measures}"));
    sandbox.write(
        "sweep.toml",
        format!("model = 'custom'\nsamples = 4000\nsweep.p = [0, 0.5]\n{CHEST}{measures}"),
    );

    let swept = sandbox.findings(&["run", "sweep.toml"]);
    assert_covers(&swept["results"][1], 30.0);
    assert_eq!(swept["results"][4]["caveat"], "zero_divisor");
    let page = sandbox.read("reports/sweep/index.html");
    assert!(page.contains("Drill by") && page.contains(" points"), "{page}");

    let tuned = sandbox.findings(&[
        "tune",
        "chest.toml",
        "--measure",
        "Hourly",
        "--vary",
        "rate=1..200",
        "--target",
        "25",
    ]);
    assert_eq!(tuned["tuned"]["value"], 100);

    let compared =
        sandbox.findings(&["compare", "chest.toml", "--measure", "Wait", "--with", "p=0.5"]);
    assert_eq!(compared["results"][1]["difference"]["fraction"], "-2");

    // `rate` changes no sample, and still moves the measure by a tenth.
    let ranked =
        sandbox.findings(&["sensitivity", "sweep.toml", "--measure", "Hourly", "--only", "rate"]);
    assert_covers(&ranked["sensitivity"]["figures"][0]["more"]["difference"], 1.5);
}
