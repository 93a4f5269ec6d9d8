//! What a loop's cap stops is unknown, and a cap that nobody stated gives way.

use crate::support::{
    Sandbox, assert_covers, custom_results, findings_of, number, verdicts, width, words,
};

const BOTH_WAYS: [&str; 2] = ["exact = true", "samples = 20000"];
const WALK: &str = "repeat = { start.x = 0, step.x = 'x + pick(-1, 1)', until = 'abs(x) >= 50' }";

#[test]
fn a_stated_cap_widens_every_interval() {
    // A wait for a chance of 1% is over n steps with a chance of 0.99^n.
    let over = |steps: i32| 0.99_f64.powi(steps);
    let truths = [
        ("P(steps > 50)", over(50)),
        ("P(steps <= 60)", 1.0 - over(60)),
        ("P(steps > 80 | steps > 40)", over(40)),
        ("P(steps == 45 | steps < 70)", 0.01 * over(44) / (1.0 - over(69))),
        ("median(steps)", 69.0),
        ("quantile(steps, 20%)", 23.0),
        ("mean(min(steps, 100))", 100.0 * (1.0 - over(100))),
        ("sd(count(steps > 60))", (over(60) * (1.0 - over(60))).sqrt()),
    ];
    for how in BOTH_WAYS {
        for (measure, truth) in truths {
            let scenario = format!(
                "{how}\nrepeat = {{ until = 'chance(1%)', cap = 50 }}\nmeasures.m = '{measure}'"
            );
            let result = &custom_results(&scenario)[0];
            let high = result["high"].as_f64().unwrap_or(f64::INFINITY);
            assert!(
                number(&result["low"]) <= truth + 1e-12 && truth <= high + 1e-12,
                "{truth}: {result}"
            );
        }
        let claims = [
            ("P(steps > 50)", "never"),
            ("median(steps)", "50"),
            ("P(steps <= 60)", "always"),
            ("max(steps)", "<= 50"),
            ("mean(steps)", "100"),
            ("P(steps <= 30)", "20% to 30%"),
        ];
        assert_eq!(
            verdicts(&format!("{how}\nrepeat = {{ until = 'chance(1%)', cap = 50 }}"), &claims),
            ["refuted", "refuted", "inconclusive", "inconclusive", "inconclusive", "supported"]
        );
    }
}

#[test]
fn a_remainder_counts_by_its_share_of_the_condition() {
    let wait = "exact = true\nrepeat = { until = 'chance(20%)', cap = 200 }";
    let claims = [("mean(steps - 195 | steps > 195)", "5"), ("mean(steps)", "5.0000")];
    assert_eq!(verdicts(wait, &claims), ["inconclusive", "supported"]);
    // With no cap stated, the tail is followed for as long as the condition needs.
    let wait = "exact = true\nrepeat.until = 'chance(60%)'";
    assert_eq!(verdicts(wait, &[("mean(steps - 900 | steps > 900)", "1.66667")]), ["supported"]);
}

#[test]
fn what_was_not_followed_is_no_outcome() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        "model = 'custom'\nexact = true\nrepeat = { step.hit = 'chance(60%)', until = 'hit' }\ncolumns.rate = 'steps / count(hit)'\n\
         measures = { a = 'P(steps <= 3)', b = 'median(rate)', c = 'max(steps)' }\n\
         claim = [{ measure = 'P(not hit)', is = 'never' }]\nchart = [{ of = 'steps' }]",
    );
    let findings = sandbox.findings(&words("run s.toml"));
    let results = &findings["results"];
    assert_eq!(
        (&results[0]["fraction"], &results[1]["estimate"]),
        (&"117/125".into(), &1.0.into())
    );
    assert!(results[2]["high"].is_null() && results[3]["fraction"] == "0");
    assert_eq!(results[3]["claim"]["verdict"], "supported");
    let rows = findings["distributions"][0]["groups"][0]["rows"].as_array().unwrap();
    assert_eq!((&rows[0]["value"], &rows[0]["fraction"]), (&1.into(), &"3/5".into()));
    assert!((8..20).contains(&rows.len()));
}

#[test]
fn a_prize_that_doubles_has_no_mean() {
    for cap in ["", ", cap = 60"] {
        let game = format!(
            "exact = true\nrepeat = {{ start.x = 1, step.x = '2 * x', until = 'chance(50%)'{cap} }}"
        );
        assert_eq!(verdicts(&game, &[("mean(x)", "< 2000")]), ["inconclusive"]);
    }
}

#[test]
fn growth_that_gathers_pace_leaves_no_mean() {
    // From step 900 on, each factor is over the ten by which the chance falls.
    let game = "exact = true\nrepeat = { start.x = 1.0, step.x = 'x * (1 + steps / 100)', until = 'chance(90%)' }";
    assert_eq!(verdicts(game, &[("mean(x)", "1.012")]), ["inconclusive"]);
}

#[test]
fn digits_that_are_lost_far_in_the_tail_spoil_nothing_else() {
    // Doubling the stake until a win always nets one, though floats lose that after 53 losses.
    let findings = findings_of(
        "model = 'custom'\nexact = true\nchart = [{ of = 'x' }]\nmeasures = { a = 'mean(x)', b = 'median(x)', c = 'sd(x)' }\n\
         [repeat]\nstart = { x = 0, stake = 1 }\nuntil = 'won'\n\
         step = { won = 'chance(60%)', x = 'if(won, x + stake, x - stake)', stake = '2 * stake' }",
    );
    let (results, summary) = (&findings["results"], &findings["distributions"][0]["groups"][0]);
    for value in [&results[0]["low"], &results[1]["high"], &summary["mean"], &summary["median"]] {
        assert!((number(value) - 1.0).abs() < 1e-9, "{results} {summary}");
    }
    assert!(results[2]["low"].as_f64().is_none_or(|low| low == 0.0) && summary["sd"].is_null());
}

#[test]
fn a_value_that_grows_slower_than_its_loop_ends_has_a_mean() {
    // With a chance p of ending at each step, the mean of g^steps is p g / (1 - (1 - p) g) if that is positive.
    let mean = |p: f64, g: f64| Some(p * g / (1.0 - (1.0 - p) * g)).filter(|mean| *mean > 0.0);
    for (p, g) in [(0.3, 1.1), (0.8, 1.5), (0.6, 2.0), (0.3, 1.43), (0.45, 1.9)] {
        let results = custom_results(&format!(
            "exact = true\nrepeat = {{ start.x = 1.0, step.x = '{g} * x', until = 'chance({p})', cap = 1000 }}\n\
             measures = {{ a = 'mean(x)', b = 'sd(x)' }}"
        ));
        let sd = mean(p, g * g).zip(mean(p, g)).map(|(square, mean)| (square - mean * mean).sqrt());
        for (result, truth) in results.iter().zip([mean(p, g), sd]) {
            let is_right = match truth {
                Some(truth) => (number(&result["high"]) / truth - 1.0).abs() < 1e-9,
                None => result["high"].is_null(),
            };
            assert!(is_right, "{p} {g} {truth:?}: {result}");
            assert_eq!(result["rests_on_ending"] == true, truth.is_some());
        }
    }
}

#[test]
fn a_remainder_that_is_not_ending_leaves_no_mean() {
    for (scenario, is) in [
        // The chances add up to 60, so it goes on for ever with a chance of about 5e-29.
        (
            "repeat = { start.p = 0.3, step = { won = 'chance(p)', p = 'p * 0.995' }, until = 'won' }",
            "< 4",
        ),
        // The slow runs add 100 to a mean of 2.
        (
            "repeat = { start.slow = 'chance(1e-13)', until = 'chance(if(slow, 1e-15, 0.5))', cap = 100 }",
            "2",
        ),
        // The chance of lasting falls like 1 / steps, whose sum has no limit.
        (
            "repeat = { start.slow = 'chance(1e-13)', until = 'chance(if(slow, 1 / (steps + 1), 0.5))', cap = 500 }",
            "2",
        ),
    ] {
        let verdict = verdicts(&format!("exact = true\n{scenario}"), &[("mean(steps)", is)]);
        assert_eq!(verdict, ["inconclusive"], "{scenario}");
    }
}

#[test]
fn a_verdict_says_what_it_assumes_of_a_loop() {
    let sandbox = Sandbox::new();
    let said = |how: &str, measure: &str| {
        let claim = format!("claim = [{{ measure = '{measure}', is = '< 50' }}]");
        sandbox.write(
            "s.toml",
            format!("model = 'custom'\n{how}\nrequest.p = 0.5\nrepeat = {{ until = 'chance(p)', cap = 200 }}\n{claim}"),
        );
        words(&sandbox.run(&words("check s.toml")).stdout).join(" ")
    };
    for (how, assumed) in BOTH_WAYS.into_iter().zip(["goes on ending", "past the cap"]) {
        assert!(said(how, "mean(steps)").contains(assumed), "{how}");
        let compared = sandbox.run(&words("compare s.toml --with p=0.25")).stdout;
        assert!(words(&compared).join(" ").contains(assumed), "{compared}");
        assert!(!said(how, "mean(min(steps, 9))").contains("assumes"), "{how}");
    }
}

#[test]
fn compare_names_a_column_that_it_could_not_judge() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "model = 'custom'\nrequest.g = 1.1\nrepeat = { start.x = 1.0, step.x = 'g * x', until = 'chance(30%)' }");
    let comparison = |line: &str| sandbox.findings(&words(line))["comparisons"][0].clone();
    let bounded = comparison("compare s.toml --with g=1.15 --exact");
    assert!(bounded["changes"].as_array().unwrap().iter().any(|own| own["measure"] == "mean(x)"));
    assert!(bounded["columns_stopped"].is_null());
    let no_spread = comparison("compare s.toml --with g=1.3 --exact");
    assert_eq!(no_spread["columns_stopped"][0], "x");
    let spread =
        no_spread["changes"].as_array().unwrap().iter().find(|own| own["measure"] == "sd(x)");
    assert!(spread.is_none_or(|own| own["words"].as_str().unwrap().contains("to at least")));
    assert_eq!(comparison("compare s.toml --with g=1.15 -n 20k")["columns_unproved"][0], "x");
}

#[test]
fn the_usual_cap_is_raised_where_it_matters() {
    let walk = custom_results(&format!("exact = true\n{WALK}\nmeasures.m = 'mean(steps)'"));
    assert!((number(&walk[0]["estimate"]) - 2500.0).abs() < 1e-6 && width(&walk[0]) == 0.0);
    let sampled = findings_of(&format!(
        "model = 'custom'\nsamples = 3000\n{WALK}\nmeasures.m = 'P(x == 50)'"
    ));
    assert_eq!((&sampled["capped"], &sampled["repeat"]["cap"]), (&0.into(), &"100000".into()));
    assert_covers(&sampled["results"][0], 0.5);

    let drop = "repeat.until = 'chance(1 / 20000)'";
    let claims = [("P(steps <= 10000)", "always"), ("P(steps > 12000)", "45% to 65%")];
    for how in ["exact = true", "samples = 1000"] {
        assert_eq!(verdicts(&format!("{how}\n{drop}"), &claims), ["refuted", "supported"]);
        assert_eq!(
            verdicts(
                &format!("{how}\nrepeat.until = 'steps == 12345'"),
                &[("median(steps)", "12345")]
            ),
            ["supported"]
        );
    }
}

#[test]
fn the_usual_cap_is_raised_for_a_sample_that_comes_late() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        "model = 'custom'\nsamples = 100000\nseed = 3\nrequest.is_slow = 'chance(1e-4)'\nrepeat.until = 'not is_slow or steps == 20000'\n\
         claim = [{ measure = 'max(steps)', is = '< 15000', expect = 'refuted' }]",
    );
    let findings = sandbox.findings(&words("check s.toml"));
    assert_eq!(
        (&findings["capped"], &findings["results"][0]["estimate"]),
        (&0.into(), &20000.0.into())
    );
    let sample = number(&findings["results"][0]["claim"]["counterexample"]);
    assert!(sample > 1024.0, "the first block has one, so this tests nothing new");
    let explained = sandbox.findings(&["explain", "s.toml", "--sample", &sample.to_string()]);
    assert_eq!(explained["explained"]["row"]["steps"], 20000);
}

#[test]
fn a_cap_that_no_sample_met_is_no_bound() {
    let wait = "samples = 1000\nrepeat.until = 'chance(50%)'";
    assert_eq!(
        verdicts(wait, &[("max(steps)", "<= 10000"), ("max(steps)", "> 20000")]),
        ["inconclusive"; 2]
    );
}

#[test]
fn a_difference_and_a_chart_allow_for_what_was_stopped() {
    for how in BOTH_WAYS {
        let findings = findings_of(&format!(
            "model = 'custom'\n{how}\nrequest.p = 0.01\nrepeat = {{ until = 'chance(p)', cap = 50 }}\n\
             variant = [{{ name = 'v', request.p = 0.02 }}]\nmeasures.m = 'P(steps <= 100)'"
        ));
        assert_covers(
            &findings["results"][1]["difference"],
            0.99_f64.powi(100) - 0.98_f64.powi(100),
        );
        let chart = &findings["distributions"][0]["groups"][0];
        assert!(
            (number(&chart["stopped_share"]) - 0.605).abs() < 0.02 && chart["median"].is_null()
        );
        // The last step has its own share, and not that of all which were stopped there.
        assert!(number(&chart["rows"][49]["high"]) < 0.01, "{}", chart["rows"][49]);
    }
}

#[test]
fn what_happens_only_past_the_cap_counts_although_no_sample_got_there() {
    // The prize is won with a chance of 0.7^50, so its mean is 17.98.
    let wait = "samples = 20000\nrepeat = { until = 'chance(30%)', cap = 50 }";
    let claims = [
        ("mean(if(steps > 50, 1e9, 0))", "18"),
        ("mean(max(0, steps - 50))", "> 0"),
        ("sd(max(0, steps - 50))", "> 0"),
    ];
    assert_eq!(verdicts(wait, &claims), ["inconclusive"; 3]);
    let results = custom_results(&format!(
        "{wait}\nmeasures = {{ a = 'mean(steps)', b = 'mean(min(steps, 99))' }}"
    ));
    assert_eq!(
        (&results[0]["rests_on_cap"], results[1]["rests_on_cap"].is_null()),
        (&true.into(), true)
    );
}

#[test]
fn no_summary_gives_a_mean_that_the_stopped_could_overturn() {
    let stuck = "request.is_stuck = 'chance(0.05%)'\nrepeat = { until = 'chance(if(is_stuck, 0.00001, 0.5))', cap = 1000 }";
    for how in BOTH_WAYS {
        let findings = findings_of(&format!("model = 'custom'\n{how}\n{stuck}"));
        let group = &findings["distributions"][0]["groups"][0];
        assert!(group.get("mean").unwrap().is_null() && group["min"] == 1.0, "{how}");
    }
}

#[test]
fn every_command_says_what_the_cap_hides() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "model = 'custom'\nsamples = 5000\nrequest.p = 0.01\nrepeat = { until = 'chance(p)', cap = 50 }\ncolumns.is_quick = 'steps <= 60'");
    sandbox.write("seen.csv", "is_quick,count\ntrue,238\nfalse,262");
    for (line, words_of_it) in [
        ("compare s.toml --with p=0.02", "no telling what else moved in steps"),
        ("sensitivity s.toml --measure P(is_quick)", "no telling which of them"),
        ("tune s.toml --vary p=0.005..0.02 --measure P(is_quick) --target 60%", "higher `cap`"),
        ("observed s.toml seen.csv", "its cap stops so often"),
    ] {
        let text = words(&sandbox.run(&words(line)).stdout).join(" ");
        assert!(text.contains(words_of_it), "{line}: {text}");
    }
}

#[test]
fn an_export_has_the_cap_that_its_samples_need() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "model = 'custom'\nseed = 3\nrequest.is_slow = 'chance(1e-4)'\nrepeat.until = 'not is_slow or steps == 20000'");
    sandbox.run(&words("sample s.toml -n 50000 --out x.csv")).succeeds();
    assert!(sandbox.read("x.csv").contains(",20000") && !sandbox.read("x.csv").contains(",10000"));
}

#[test]
fn a_cap_that_other_samples_reached_bounds_no_mean() {
    // A few samples in 5,000 are lucky, and by this seed none of them outlasts the cap.
    let results = custom_results(
        "samples = 5000\nrepeat = { until = 'chance(50%)', cap = 6 }\ncolumns.is_lucky = 'chance(0.1%)'\nmeasures.m = 'mean(steps | is_lucky)'",
    );
    assert!(
        results[0]["high"].is_null() && results[0]["caveat"] == "loose_bounds",
        "{}",
        results[0]
    );
}

#[test]
fn a_condition_that_no_stopped_sample_can_meet_keeps_its_guarantee() {
    // One step has twice the chance of two.
    let results = custom_results(
        "samples = 20000\nrepeat = { until = 'chance(50%)', cap = 3 }\nmeasures.m = 'mean(steps | steps <= 2)'",
    );
    assert_covers(&results[0], 4.0 / 3.0);
    assert!(results[0]["method"] == "empirical-bernstein" && results[0]["rests_on_cap"].is_null());
}
