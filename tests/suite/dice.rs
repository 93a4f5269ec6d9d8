//! Exact answers that scale: pools, cards, chains, and continuous draws that are cut at thresholds.

use serde_json::Value;
use statrs::distribution::{ContinuousCDF, DiscreteCDF, Normal, Poisson};

use crate::support::{Sandbox, ask, assert_covers, custom_results, number, project};

fn exactly(rules: &str, measure: &str) -> Value {
    custom_results(&format!("exact = true\nmeasures.m = \"{measure}\"\n{rules}")).remove(0)
}

/// The same for a measure that has its draws in it.
fn asked(measure: &str) -> Value {
    Sandbox::new().findings(&["ask", measure, "--exact"])["results"][0].take()
}

#[track_caller]
fn assert_is(result: &Value, truth: f64, digits: i32) {
    let is_near =
        (number(&result["estimate"]) - truth).abs() <= 5.0 * 0.1_f64.powi(digits) * truth.abs();
    assert!(is_near && result["low"] == result["high"], "{truth} is not {result}");
}

#[test]
fn every_problem_has_icepools_answer_in_a_few_lines() {
    let text = std::fs::read_to_string(project("tests/reference/dice.toml")).unwrap();
    let problems: toml::Table = text.parse().unwrap();
    let mut lines = Vec::new();
    for problem in problems["problem"].as_array().unwrap() {
        let measure = problem["measure"].as_str().unwrap();
        let rules = problem.get("rules").map(|rules| rules.as_str().unwrap());
        let answer = problem["answer"].clone().try_into().unwrap();
        assert_is(
            &rules.map_or_else(|| asked(measure), |rules| exactly(rules, measure)),
            answer,
            10,
        );
        lines.push(1 + rules.map_or(0, |rules| rules.lines().count()));
    }
    lines.sort_unstable();
    assert!(lines.len() == 16 && lines[8] <= 3, "{lines:?}");
}

#[test]
fn a_pool_in_order_equals_every_order_sorted() {
    // Each of the 4^5 orders, sorted and weighed by rank.
    let weighed = |mut order: u32, size: usize| {
        let mut next = || {
            order = order.rotate_right(2);
            f64::from(order >> 30) + 1.0
        };
        let mut dice: Vec<f64> = (0..size).map(|_| next()).collect();
        dice.sort_by(|a, b| b.total_cmp(a));
        (dice.iter().zip([7.0, 3.0, 1.0]).map(|(die, weight)| die * weight).sum::<f64>(), dice)
    };
    let mean = |f: &dyn Fn(u32) -> f64| (0..1024).map(f).sum::<f64>() / 1024.0;
    let columns = |size: &str| {
        format!(
            "[columns]\nroll = 'dice({size}, 4)'\ntop = 'highest(3, roll)'\nx = 'sum(top[i] * [7, 3, 1][i] for i in 1..size(top))'"
        )
    };
    assert_is(
        &exactly(&columns("5"), "mean(x * x)"),
        mean(&|order| weighed(order, 5).0.powi(2)),
        13,
    );
    let over_sizes = (0..=5).map(|size| mean(&|order| weighed(order, size).0.powi(2))).sum::<f64>();
    assert_is(&exactly(&columns("int(0, 5)"), "mean(x * x)"), over_sizes / 6.0, 13);

    // These read the same dice in another way too, so the pool may not be drawn by itself.
    let with_sum = mean(&|order| weighed(order, 5).0 * weighed(order, 5).1.iter().sum::<f64>());
    assert_is(&exactly(&columns("5"), "mean(x * sum(roll))"), with_sum, 13);
    let with_least = mean(&|order| weighed(order, 5).0 * weighed(order, 5).1[4]);
    assert_is(&exactly(&columns("5"), "mean(x * min(roll))"), with_least, 13);
    assert_eq!(exactly(&columns("5"), "P(roll[2] > top[1])")["fraction"], "0");
}

#[test]
fn a_large_pool_is_quick() {
    // The greatest of n dice is at most k with the chance (k / 20)^n.
    let truth: f64 = (0..20).map(|k| 1.0 - (f64::from(k) / 20.0).powi(100)).sum();
    assert_is(&asked("mean(max(dice(100, 20)))"), truth, 12);
    // By symmetry, the highest five and the lowest five of ten d10 average 11 a pair.
    let both = "mean(sum(highest(5, dice(10, 10)))) + mean(sum(lowest(5, dice(10, 10))))";
    assert_is(&asked(both), 55.0, 12);
}

#[test]
fn a_loop_with_few_states_has_its_fraction() {
    // Gambler's ruin from 3 of 10, and the coin tosses until three heads in a row.
    let walk = "repeat = { start.x = 3, step.x = 'x + pick(-1, 1)', until = 'x <= 0 or x >= 10' }";
    let tosses =
        "repeat = { start.run = 0, step.run = 'if(chance(50%), run + 1, 0)', until = 'run == 3' }";
    let explodes = "repeat = { start.total = 0, step = ['roll = int(1, 6)', 'total = total + roll'], until = 'roll < 6' }";
    for (rules, measure, fraction) in [
        (walk, "P(x == 10)", "3/10"),
        (walk, "mean(steps)", "21"),
        (walk, "mean(steps | x == 10)", "91/3"),
        (walk, "mean(if(x == 10, 2 * steps, 0) + 1)", "96/5"),
        (tosses, "mean(steps)", "14"),
        (explodes, "mean(total)", "21/5"),
    ] {
        assert_eq!(exactly(rules, measure)["fraction"], fraction, "{measure} of {rules}");
    }
    // No straight line of a tally may be taken for the tally's own mean: the variance is 142.
    assert_is(&exactly(tosses, "mean(steps * steps)"), 142.0 + 196.0, 10);
    assert_is(&exactly(tosses, "mean(steps | steps <= 4)"), 10.0 / 3.0, 10);
}

#[test]
fn a_continuous_draw_is_exact_at_thresholds() {
    let below = |z: f64| Normal::standard().cdf(z);
    assert_is(&asked("P(normal(100, 15) > 130)"), below(-2.0), 9);
    assert_is(&asked("P(abs(normal(0, 1)) < 1.96)"), 1.0 - 2.0 * below(-1.96), 9);
    assert_is(&asked("P(floor(2 * normal(3, 1) + 1) == 5)"), below(-0.5) - below(-1.0), 9);
    assert_is(&asked("P(round(normal(0, 2)) == -1)"), below(-0.25) - below(-0.75), 9);
    assert_is(
        &asked("P(if(chance(25%), normal(0, 1), normal(2, 1)) > 1)"),
        0.25 * below(-1.0) + 0.75 * below(1.0),
        9,
    );
    assert_is(&asked("P(exponential(4) > 6)"), (-1.5_f64).exp(), 12);
    assert_is(&asked("mean(ceil(exponential(10)))"), 1.0 / (1.0 - (-0.1_f64).exp()), 11);
    // Mills' ratio gives 3.655893e-350, which no float holds.
    assert!(asked("P(normal(0, 1) > 40)")["tiny"].as_str().unwrap().starts_with("3.65589"));

    let one_roll = "columns = { u = 'uniform(0, 1)', a = 'int(1, 3) / 4' }";
    assert_eq!(exactly(one_roll, "P(u >= a / 2 and u < a)")["fraction"], "1/4");
    assert_eq!(exactly(one_roll, "P(u < 0.3 | u < 0.1 * 6)")["fraction"], "1/2");
    assert_eq!(exactly(one_roll, "P(min(u, 0.25) == 0.25)")["fraction"], "3/4");
    for measure in
        ["mean(normal(0, 1))", "P(normal(0, 1) > normal(0, 2))", "P(chance(uniform(0, 1)))"]
    {
        Sandbox::new().run(&["ask", measure, "--exact"]).is_refused_with(&["no exact answer"]);
    }
}

#[test]
fn a_draw_with_no_greatest_value_is_not_given_one() {
    assert_eq!(asked("P(geometric(1 / 6) <= 3)")["fraction"], "91/216");
    assert_is(&asked("P(poisson(4) <= 2)"), Poisson::new(4.0).unwrap().cdf(2), 11);
    assert_is(&asked("mean(sum(dice(poisson(3), 6)))"), 10.5, 11);
    for measure in [
        "max(geometric(50%))",
        "max(poisson(2))",
        "max(floor(normal(0, 1)))",
        "mean(pow(2, geometric(50%)))",
    ] {
        assert!(asked(measure)["high"].is_null(), "{measure}");
    }
    let sampled = Sandbox::new().findings(&["ask", "max(geometric(50%))", "-n", "1000"]);
    assert!(sampled["results"][0]["high"].is_null());
    // No depth of the loop can meet this condition, and the draw's tail is no reason to look for one.
    let waits =
        "repeat = { start.x = 0, step.x = 'min(geometric(90%), 2)', until = 'chance(90%)' }";
    assert!(exactly(waits, "P(x == 1 | steps <= 0)")["estimate"].is_null());
    let far = asked("P(geometric(50%) > 200)");
    assert!(far["fraction"].is_null());
    assert_covers(&far, 0.5_f64.powi(200));
}

#[test]
fn the_examples_of_genes_and_mean_times_give_the_reference_values() {
    let works_out = |scenario: &str, options: &str, expected: &[(&str, f64)]| {
        let file = project(&format!("scenarios/{scenario}.toml"));
        let measures: Vec<&str> = expected.iter().map(|each| each.0).collect();
        let findings = ask(file.to_str().unwrap(), options).findings(&measures);
        for (index, (measure, value)) in expected.iter().enumerate() {
            let found = number(&findings["results"][index]["estimate"]);
            assert!((found - value).abs() <= 5e-7, "{options} {measure}: {found}, not {value}");
        }
    };
    let (passes, metabolism) = ("P(passes)", "mean(metabolism | passes)");
    let [robust, slow] = ["P(carries('Robust') | passes)", "P(carries('MoveSpeed_Slow') | passes)"];
    let quick = "P(carries('MoveSpeed_VeryQuick') | passes)";
    let child =
        |parents: &str, expected: &[(&str, f64)]| works_out("gene-inheritance", parents, expected);
    child(
        "father=baseliner",
        &[
            (passes, 0.845703),
            (quick, 0.5),
            (metabolism, 0.0),
            ("P(metabolism == -5 | passes)", 0.059469),
        ],
    );
    child(
        "mother=baseliner",
        &[(passes, 0.936035), (robust, 0.517475), (slow, 0.476526), (metabolism, 0.7277)],
    );
    child(
        "",
        &[
            (passes, 0.575631),
            (quick, 0.529254),
            (slow, 0.342074),
            (robust, 0.554458),
            (metabolism, 1.206006),
        ],
    );
    child(
        "mother=yttakin",
        &[
            (passes, 0.849163),
            (robust, 1.0),
            ("P(carries('Furskin') | passes)", 0.504225),
            (metabolism, 0.251663),
        ],
    );

    for (donor, gene, in_pack, alone) in [
        ("neanderthal", "Robust", 0.101338, 0.05),
        ("neanderthal", "Jaw_Heavy", 0.034518, 0.016667),
        ("hussar", "ChemicalDependency_GoJuice", 0.077397, 0.042),
        ("hussar", "AptitudeRemarkable_Shooting", 0.083564, 0.042),
    ] {
        let measures = [format!("P('{gene}' in pack)"), format!("P(all(pack == '{gene}'))")];
        works_out(
            "gene-extractor",
            &format!("donor={donor}"),
            &[(&measures[0], in_pack), (&measures[1], alone)],
        );
    }

    let waits = ["P(days <= 0.25)", "P(days <= 1)", "P(days <= 15)", "mean(days)", "median(days)"];
    for (options, values) in [
        ("", [0.052939, 0.214905, 0.976318, 4.0325, 2.805]),
        ("mean_days=0.8", [0.238375, 0.702181, 1.0, 0.8325, 0.5875]),
        ("mean_days=0.5", [0.353441, 0.856275, 1.0, 0.5325, 0.38]),
        ("mean_days=10 interval=100 grace=0", [0.024692, 0.09517, 0.776898, 10.0, 6.931667]),
        ("mean_days=1 interval=30000 grace=0", [0.0, 0.75, 1.0, 1.0, 0.5]),
    ] {
        works_out("mean-time-between", options, &Vec::from_iter(waits.into_iter().zip(values)));
    }
    works_out(
        "mean-time-between",
        "mean_days=90 interval=100 grace=0",
        &[("P(days <= 15)", 0.15352)],
    );
}
