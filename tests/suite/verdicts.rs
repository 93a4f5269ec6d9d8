//! Verdicts, automatic sample counts, and intervals that cover as often as they say.

use serde_json::Value;

use crate::support::Sandbox;

fn check(scenario: &str) -> Value {
    Sandbox::new().write("s.toml", scenario).findings(&["check", "s.toml"])
}

fn claim(measure: &str, is: &str, rest: &str) -> Value {
    let scenario =
        format!("model = 'civ4.goody'\n{rest}\n[[claim]]\nmeasure = \"{measure}\"\nis = '{is}'");
    check(&scenario)["results"][0].take()
}

#[test]
fn the_digits_of_a_claim_decide_its_verdict() {
    // The true chance is 4 in 19, or 21.053%.
    for (is, verdict) in [
        ("21%", "supported"),
        ("21.1%", "inconclusive"),
        ("21.3%", "refuted"),
        ("> 20%", "supported"),
        ("1 in 5", "refuted"),
    ] {
        assert_eq!(
            claim("P(outcome == 'low_gold')", is, "samples = 1e6")["claim"]["verdict"],
            verdict,
            "{is}"
        );
    }
}

#[test]
fn sampling_goes_on_until_a_claim_is_decided() {
    assert_eq!(claim("P(outcome == 'low_gold')", "21%", "")["samples"], 1_000_000);
    // A product of uniform draws keeps it from being enumerated.
    let close = claim(
        "P(outcome == 'low_gold' and u < 2)",
        "21.0% to 21.1%",
        "columns.u = 'uniform(0, 1) * uniform(0, 1)'",
    );
    assert_eq!(close["claim"]["verdict"], "supported");
    assert!(close["samples"].as_u64().unwrap() >= 4_000_000);
}

#[test]
fn the_samples_that_an_inconclusive_claim_asks_for_are_enough() {
    for (measure, is) in [
        ("P(gold > 200)", "never"),
        ("max(gold | outcome == 'low_gold')", "60"),
        ("mean(gold)", "19"),
    ] {
        let few = claim(measure, is, "samples = 100_000");
        assert_eq!(few["claim"]["verdict"], "inconclusive", "{measure}");
        let needed = few["claim"]["samples_needed"].as_u64().unwrap();
        if measure != "mean(gold)" {
            assert_eq!(
                claim(measure, is, &format!("samples = {}", needed + needed / 50))["claim"]["verdict"],
                "supported"
            );
        }
    }
}

#[test]
fn one_counterexample_refutes_and_absence_takes_a_million() {
    for (measure, is, rest, verdict) in [
        ("P(gold == 120)", "never", "samples = 200_000", "refuted"),
        ("P(gold > 120)", "0%", "samples = 1e6", "inconclusive"),
        ("P(gold <= 120)", "always", "", "supported"),
        ("min(gold | gold > 0)", ">= 21", "samples = 10_000", "refuted"),
        ("min(gold | gold > 0)", ">= 20", "samples = 10_000", "inconclusive"),
        ("max(gold)", "<= 120", "samples = 10", "supported"),
        ("range(gold | outcome == 'low_gold')", "20 to 59", "samples = 100_000", "refuted"),
        ("range(gold | outcome == 'low_gold')", "20 to 62", "samples = 100_000", "inconclusive"),
        ("range(gold | gold > 0)", "20 to 120", "", "supported"),
        ("mean(gold | outcome == 'settler')", "0", "samples = 1000", "inconclusive"),
        ("median(gold | outcome == 'low_gold')", "40", "", "supported"),
    ] {
        assert_eq!(claim(measure, is, rest)["claim"]["verdict"], verdict, "{measure} is {is}");
    }
}

#[test]
fn each_statistic_has_its_method() {
    let findings = check(
        "model = 'civ4.goody'\nsamples = 1000\ncolumns = { z = 'normal(0, 1)' }\n\
         measures = { a = 'mean(z)', b = 'mean(clamp(z, -1, 1) * gold)', c = 'sd(gold)', d = 'median(z)', e = 'P(z > 0)' }",
    );
    let methods: Vec<&Value> =
        findings["results"].as_array().unwrap().iter().map(|result| &result["method"]).collect();
    assert_eq!(
        methods,
        [
            "empirical-bernstein",
            "empirical-bernstein",
            "empirical-bernstein",
            "order-statistics",
            "clopper-pearson"
        ]
    );
}

/// Every interval of a run must hold at once, in 80% of runs. A low confidence makes misses common
/// enough to count, and the intervals must miss sometimes, or they are wider than they need be.
#[test]
fn a_scenarios_intervals_cover_together_at_the_stated_rate() {
    const RUNS: u32 = 300;
    let truths = [
        ("P(outcome == 'low_gold')", 4.0 / 19.0),
        ("P(gold > 100 | outcome == 'high_gold')", 210.0 / 2601.0),
        ("mean(gold)", 370.0 / 19.0),
        ("quantile(u, 0.9)", 0.9),
        ("median(gold | outcome == 'low_gold')", 40.0),
    ];
    let measures: String = truths
        .iter()
        .enumerate()
        .map(|(index, (measure, _))| format!("m{index} = \"{measure}\"\n"))
        .collect();
    let sandbox = Sandbox::new();
    for seed in 0..RUNS {
        let head = format!(
            "model = 'civ4.goody'\nseed = {seed}\nsamples = 3000\nconfidence = 0.8\ncolumns.u = 'uniform(0, 1)'"
        );
        sandbox.write(&format!("runs/{seed}.toml"), format!("{head}\n[measures]\n{measures}"));
    }
    let report = sandbox.run(&["check", "runs", "--json"]).json();
    let misses = |run: &&Value| {
        let end = |index: usize, end: &str| run["results"][index][end].as_f64().unwrap();
        truths
            .iter()
            .enumerate()
            .any(|(index, (_, truth))| !(end(index, "low")..=end(index, "high")).contains(truth))
    };
    let missed = report["scenarios"].as_array().unwrap().iter().filter(misses).count() as f64;
    let allowed = 0.2 * f64::from(RUNS);
    assert!(missed <= allowed + 3.0 * (allowed * 0.8).sqrt() && missed >= 5.0, "{missed}");
}

#[test]
fn no_verdict_rests_on_where_runs_were_stopped() {
    let findings = check(
        "model = 'rimworld.meditation'\nsamples = 1000\nrequest.hours = 'once(pick(0, 8))'\nclaim = [\
         { measure = 'max(days)', is = '<= 100000' }, { measure = 'mean(days)', is = '> 0' }, { measure = 'P(days < 50)', is = '< 70%' }]",
    );
    let verdicts: Vec<&Value> =
        (0..3).map(|index| &findings["results"][index]["claim"]["verdict"]).collect();
    assert_eq!(verdicts, ["inconclusive", "inconclusive", "supported"]);
}

#[test]
fn the_narrower_source_wins_in_every_command() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        "model = 'custom'\nsamples = 10\nrequest = { a = 1, b = 1, c = 1, d = 1 }\n\
         columns.x = \"1000 * a + 100 * b + 10 * c + d + if(rules == 'game', 0, 0.5)\"\n\
         variant = [{ name = 'v', request = { c = 3, d = 3 }, rules = 'documented' }]\n\
         claim = [{ variant = 'v', request.d = 4, rules = 'game', measure = 'max(x)', is = '1234.0' },\n\
         { variant = 'v', rules = 'game', measure = 'max(x)', is = '1233.0' }]",
    );
    let options = ["-r", "b=2", "-r", "c=2", "-r", "d=2"];
    sandbox.run(&[&["check", "s.toml"], &options[..]].concat()).succeeds();
    let explained = sandbox.findings(
        &[&["explain", "s.toml", "--claim", "1", "--sample", "0"], &options[..]].concat(),
    );
    assert_eq!(explained["explained"]["row"]["x"], 1234);
}
