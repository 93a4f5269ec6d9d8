//! Only a guaranteed interval decides, and guarantees are still narrow enough to be of use.

use crate::support::{Sandbox, assert_covers, custom_results, number, verdicts, width, words};

const EXPLODING_DIE: &str =
    "repeat = { start.x = 0, step = { r = 'int(1, 6)', x = 'x + r' }, until = 'r < 6' }";

#[test]
fn a_jackpot_that_was_not_seen_refutes_nothing() {
    let lottery = "columns.x = 'if(chance(1e-7), 1e6, 0)'";
    assert_eq!(
        verdicts(&format!("samples = 1e5\n{lottery}"), &[("sd(x)", "316")]),
        ["inconclusive"]
    );
    assert_eq!(verdicts(lottery, &[("sd(x)", "316")]), ["supported"]);
    let noisy = "samples = 1e5\ncolumns.x = 'normal(10, 1) + if(chance(2e-7), 1e7, 0)'";
    assert_eq!(verdicts(noisy, &[("mean(x)", "12"), ("mean(x)", "10")]), ["inconclusive"; 2]);
}

#[test]
fn an_approximation_is_printed_and_decides_nothing() {
    let ratio = "columns.x = 'clamp(normal(0, 1), -1, 1) / uniform(-1, 1)'";
    let result =
        &custom_results(&format!("{ratio}\nclaim = [{{ measure = 'mean(x)', is = '< 1e9' }}]"))[0];
    assert_eq!(
        (&result["method"], &result["claim"]["verdict"]),
        (&"normal-approximate".into(), &"inconclusive".into())
    );
    assert!(width(result) < 1e3 && result["samples"] == 1_000_000);
}

#[test]
fn ordinary_spreads_and_means_are_still_decided() {
    let columns = "samples = 1e6\ncolumns = { x = 'int(1, 6) + int(1, 6)', z = 'normal(10, 2)', n = 'int(0, 3)', w = '-ln(uniform(0, 1))' }";
    let claims = [
        ("sd(x)", "2.4"),
        ("sd(x)", "2.44"),
        ("mean(z)", "10.0"),
        ("sd(z)", "2.0"),
        ("mean(6 / n | n > 0)", "3.7"),
        ("mean(w)", "1.0"),
    ];
    assert_eq!(
        verdicts(columns, &claims),
        ["supported", "refuted", "supported", "supported", "supported", "supported"]
    );
}

#[test]
fn a_wide_interval_says_why_and_its_forecast_is_enough() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        format!("model = 'custom'\n{EXPLODING_DIE}\nclaim = [{{ measure = 'mean(x)', is = '4' }}]"),
    );
    let text =
        sandbox.run(&words("ask s.toml mean(x) -n 200k")).succeeds().replace(['\n', ' '], "");
    for part in ["mean(x)4.", "approximate;guaranteedonly", "from0to60,000", "`cap`"] {
        assert!(text.contains(part), "{part} in {text}");
    }
    let few = sandbox.findings(&words("check s.toml -n 200k"))["results"][0].take();
    assert_covers(&few["approximate"], 4.2);
    let needed = number(&few["claim"]["samples_needed"]);
    for (share, verdict) in [(1.0, "supported"), (0.5, "inconclusive")] {
        let more = sandbox.findings(&["check", "s.toml", "-n", &(needed * share).to_string()]);
        assert_eq!(more["results"][0]["claim"]["verdict"], verdict);
    }
}

#[test]
fn what_samples_leave_open_is_enumerated() {
    let result = &custom_results(&format!(
        "{EXPLODING_DIE}\nclaim = [{{ measure = 'mean(x)', is = '4.200' }}]"
    ))[0];
    assert_eq!(
        (&result["method"], &result["claim"]["verdict"]),
        (&"exact".into(), &"supported".into())
    );
    assert_eq!(result["samples"], 1_000_000);
}

#[test]
fn unseen_is_not_impossible() {
    let dice = format!("columns.x = '{}'", ["int(1, 6)"; 12].join(" + "));
    let claims =
        [("range(x)", "12 to 72"), ("max(x)", "72"), ("max(x)", "<= 71"), ("P(x == 72)", "never")];
    assert_eq!(verdicts(&dice, &claims), ["supported", "supported", "refuted", "refuted"]);
    // Samples alone may support "at most" and "never" by the convention, and refute nothing.
    let sampled = verdicts(&format!("samples = 1e7\n{dice}"), &claims);
    assert_eq!(sampled, ["inconclusive", "inconclusive", "supported", "supported"]);
    let coins = "samples = 100\ncolumns.x = 'binomial(20000, 0.5)'";
    assert_eq!(verdicts(coins, &[("max(x)", "20000")]), ["inconclusive"]);
}

fn difference(column: &str, measure: &str, samples: &str) -> serde_json::Value {
    let scenario = format!(
        "samples = {samples}\nrequest.more = 0\ncolumns.x = '{column}'\nmeasures.m = '{measure}'\nvariant = [{{ name = 'v', request.more = 1000 }}]"
    );
    custom_results(&scenario)[1]["difference"].take()
}

#[test]
fn differences_hold_and_a_constant_shift_has_almost_no_margin() {
    assert_covers(&difference("int(1, 6) + if(chance(1e-9), more, 0)", "max(x)", "12e6"), 1000.0);
    assert_covers(&difference("if(chance(1e-6), more * 1000, 0)", "sd(x)", "1000"), 1000.0);
    let shift = difference("int(1, 100) + more", "mean(x)", "1e6");
    assert_covers(&shift, 1000.0);
    assert!(width(&shift) < 0.01, "{shift}");
}

#[test]
fn a_measure_with_no_value_has_no_difference() {
    let results = custom_results(
        "samples = 2000\ncolumns.x = 'int(1, 6)'\nvariant = [{ name = 'same' }]\n\
         claim = [{ measure = 'mean(x | x > 6)', difference = '-1 to 1' }, { measure = 'mean(x)', difference = '-1 to 1' }]",
    );
    assert_eq!(
        [0, 1].map(|index| &results[index]["claim"]["verdict"]),
        ["inconclusive", "supported"]
    );
}

#[test]
fn huge_and_tiny_numbers_get_intervals_that_hold() {
    let (of_uniform, of_die) = (12_f64.sqrt().recip(), (35.0_f64 / 12.0).sqrt());
    for (column, measure, truth, most_width) in [
        ("1e9 + uniform(0, 1)", "sd(x)", of_uniform, 0.02),
        ("1e12 + int(1, 6)", "sd(x)", of_die, 0.2),
        ("8e15 + int(1, 6)", "sd(x)", of_die, 0.2),
        ("uniform(0, 1e-30)", "sd(x)", 1e-30 * of_uniform, 2e-32),
        ("uniform(0, 1e-200)", "sd(x)", 1e-200 * of_uniform, 1e-150),
        ("uniform(-1e-30, 1e-30)", "quantile(x, 25%)", -5e-31, 1e-30),
        ("if(chance(1%), 1e15, -1)", "median(x)", -1.0, 1.0),
        ("mod(int(0, 9007199254740991), 2)", "mean(x)", 0.5, 0.03),
        ("mod(int(0, 3002399751580331), 2)", "mean(x)", 0.5, 0.03),
    ] {
        let result = &custom_results(&format!(
            "samples = 50000\ncolumns.x = '{column}'\nmeasures.m = '{measure}'"
        ))[0];
        assert_covers(result, truth);
        assert!(width(result) <= most_width, "{column}: {result}");
    }
    let sandbox = Sandbox::new();
    for column in ["int(0, 1e18)", "int(0, 1e17 * int(1, 2))", "mod(int(1, 9) * 1e17 + 1, 2)"] {
        sandbox.write("s.toml", format!("model = 'custom'\ncolumns.x = '{column}'"));
        sandbox.run(&words("ask s.toml mean(x) -n 100")).is_refused_with(&["9e15"]);
    }
}

#[test]
fn a_float_that_is_a_hair_past_an_edge_is_on_it() {
    // As floats, 6 * 1.1 is over 6.6 and 3 * 0.7 is under 2.1.
    let dice = "samples = 1000\ncolumns = { x = 'int(1, 6) * 1.1', y = 'int(1, 3) * 0.7' }";
    let claims = [
        ("range(x)", "1.1 to 6.6"),
        ("max(x)", "> 6.6"),
        ("max(y)", "< 2.1"),
        ("mean(max(x, 6 * 1.1))", "<= 6.6"),
    ];
    assert_eq!(verdicts(dice, &claims), ["supported", "refuted", "refuted", "supported"]);
}

#[test]
fn exactly_means_equal_among_whole_numbers() {
    let claims = [("max(x)", "exactly 1001"), ("max(x)", "exactly 1000")];
    let die = "samples = 50000\ncolumns.x = 'int(1, 1000)'";
    assert_eq!(verdicts(die, &claims), ["refuted", "supported"]);
    let large =
        "samples = 50000\ncolumns = { x = '10000 + int(1, 6)', y = '5000 + count(chance(1e-9))' }";
    let claims = [("median(x)", "exactly 10006"), ("max(y)", "exactly 5003")];
    assert_eq!(verdicts(large, &claims), ["refuted"; 2]);
}
