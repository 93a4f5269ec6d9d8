//! Lists, records and functions in scenarios.

use serde_json::json;

use crate::support::{
    Sandbox, assert_covers, custom_results, findings_of, number, verdicts, words,
};

/// Holds the mean of `x`, worked out and sampled, to a value that was found by hand.
#[track_caller]
fn has_mean(rules: &str, truth: f64) {
    let result =
        |head: &str| custom_results(&format!("{head}\nmeasures.m = 'mean(x)'\n{rules}")).remove(0);
    let exact = result("exact = true");
    assert!((number(&exact["estimate"]) - truth).abs() < 1e-9, "{truth} is not {exact} in {rules}");
    assert_covers(&result("samples = 20000\nconfidence = 0.999999"), truth);
}

#[test]
fn lists_give_what_the_manual_says() {
    for (expression, truth) in [
        ("sum(1..4) + size(5..4) + [10, 20, 30][2]", 30.0),
        ("sum(a * b for a in 1..3 for b in a..3 if b != 2)", 19.0),
        (
            "highest(2, [3, 9, 5])[2] + 10 * lowest(2, [3, 9, 5])[2] + 100 * sorted([3, 9, 5])[1]",
            355.0,
        ),
        ("argmax([1, 7, 7]) + size(highest(5, [1, 2]))", 4.0),
        ("count(argmax('a': 1, 'b': 2) == 'b', all([]), not any([]))", 3.0),
        ("count([4, 1, 6] > [3, 3]) + count(not ([1, 2, 3] in [1, 3]))", 2.0),
        ("sum(dice(int(0, 3), 6))", 5.25),
        ("sum(dice(4, [-1, 0, 2]))", 4.0 / 3.0),
        ("sum(d for d in dice(3, 6) if d >= 5)", 5.5),
        ("size([d for d in dice(3, 4) if d > 2])", 1.5),
        ("sum(highest(1, [d for d in dice(2, 4) if d != 4]))", 34.0 / 16.0),
        ("argmax([d for d in [int(0, 1), 2, 1] if d > 0])", 1.5),
        ("[d for d in [int(0, 1), 5, 9] if d > 0][2]", 7.0),
        ("sum(deal(3, 1..5))", 9.0),
        ("count(deal_weighted(2, 'a': 50, 'b': 30, 'c': 20) == 'c')", 0.4 + 0.6 / 7.0),
        ("(dice(int(0, 1), 1) + [5, 9])[2] + sum((1..9)[3..int(3, 4)]) + size([1][1..5])", 13.0),
        ("if(int(0, 1) > 1, pick([]) + max([]), 3)", 3.0),
        ("count(deal(7, [if(i <= 24, 'land', 'spell') for i in 1..60]) == 'land')", 2.8),
        ("sum(if(size(xs) >= 2, xs[2], 7) for xs in [dice(int(0, 1), 6)])", 7.0),
        ("count(deal(2, 'a': 50%, 'b': 30%, 'c': 20%) == 'c')", 0.2 + 0.5 * 0.4 + 0.3 * 2.0 / 7.0),
        ("weighted(n: n for n in 1..int(2, 3))", (5.0 / 3.0 + 14.0 / 6.0) / 2.0),
        ("sum(if(chance(25%), [1, 2, 3], [10]))", 9.0),
        ("round_random(6.25) + round_random(-0.5) + round_random(3)", 8.75),
        ("geometric(25%) + poisson(2.5) + binomial(int(0, 10), 30%)", 8.0),
        ("count(int(1, 6) in 2..int(3, 4))", 2.5 / 6.0),
    ] {
        has_mean(&format!("columns.x = \"{expression}\""), truth);
    }
}

#[test]
fn functions_roll_anew_and_columns_do_not() {
    let rules = |columns: &str| {
        format!(
            r#"[functions]
"die()" = "int(1, 6)"
"square(x)" = "x * x"
"pair()" = ["low = die()", "high = low + 1"]
"size(x)" = "2 * x"
"fall(height)" = {{ step = ["height = height - 1", "height = height - count(chance(50%))"], until = "height <= 0" }}
"forever(n)" = {{ step.n = "n - 2", until = "n == 0", gives = "steps" }}
[columns]
{columns}"#
        )
    };
    for (columns, truth) in [
        ("x = 'die() * die()'", 12.25),
        ("x = 'square(die())'", 91.0 / 6.0),
        ("p = 'pair()'\nx = 'p.high - p.low'", 1.0),
        ("roll = 'dice(2, 6)'\nx = 'sum(roll) - roll[1] - roll[2]'", 0.0),
        ("size = '3'\nx = 'size(size)'", 6.0),
        ("x = 'fall(3).steps'", 2.25),
        // An odd number would never reach zero, but its loop is not run.
        ("n = 'die()'\nx = 'if(mod(n, 2) == 0, forever(n), 0)'", 1.0),
    ] {
        has_mean(&rules(columns), truth);
    }
}

#[test]
fn a_loop_may_hold_lists_and_other_loops() {
    // Collecting four coupons, and the sum of a geometric number of geometric waits.
    let coupons = "[repeat]\nstart.seen = '[false for i in 1..4]'\nuntil = 'all(seen)'\n\
        step = ['new = int(1, 4)', 'seen = [seen[i] or i == new for i in 1..4]']\n[columns]\nx = 'steps'";
    has_mean(coupons, 25.0 / 3.0);
    let waits = "functions.'wait()' = { until = 'chance(50%)', gives = 'steps' }\n\
        repeat = { start.x = 0, step.x = 'x + min(wait(), 2)', until = 'chance(25%)' }";
    has_mean(waits, 6.0);
    // Letters are drawn until one comes again: the birthday problem, with three days.
    let letters = "[repeat]\nstart.seen = '[]'\nuntil = 'is_again'\n\
        step = [\"new = pick('a', 'b', 'c')\", 'is_again = new in seen', 'seen = (seen + [new])[1..3]']\n[columns]\nx = 'steps'";
    has_mean(letters, 26.0 / 9.0);
    // Dice that show a six leave the pool, so its length rests on the loop's own variable.
    let pool = "repeat = { start.left = 2, step.left = 'count(dice(left, 6) < 6)', until = 'left == 0' }\ncolumns.x = 'steps'";
    has_mean(pool, 96.0 / 11.0);
    has_mean(
        "repeat = { start = { a = 1, x = 2 }, step = ['old = a', 'a = x', 'x = old'], until = 'steps == 3' }",
        1.0,
    );
}

#[test]
fn a_parameter_does_not_change_when_until_is_first_asked() {
    has_mean(
        "request.n = 1\nrepeat = { step.done = 'chance(50%)', until = 'n <= 3 or done' }\ncolumns.x = 'steps'",
        1.0,
    );
}

#[test]
fn a_functions_loop_is_followed_to_its_end_and_its_cap_is_raised() {
    let short = "exact = true\nfunctions.'f(n)' = { until = 'steps >= n', gives = 'steps' }\n\
        columns.x = 'f(binomial(20, 0.001))'\nmeasures.m = 'max(x)'";
    assert_eq!(custom_results(short)[0]["fraction"], "20");
    // Over a third of these waits pass the usual cap. The loop that never ends is not asked about.
    let long = "samples = 1000\nchart = [{ of = 'x' }]\nfunctions.'wait(p)' = { until = 'chance(p)', gives = 'steps' }\n\
        columns = { x = 'wait(0.0001)', y = 'wait(0)' }\nmeasures.m = 'P(x > 20000)'";
    let result = custom_results(long).remove(0);
    assert_covers(&result, (-2.0_f64).exp());
    assert!(number(&result["high"]) < 0.2, "{result}");
}

#[test]
fn a_functions_cap_leaves_open_what_it_stopped() {
    let rules = |head: &str| {
        format!(
            "{head}\nfunctions.'wait()' = {{ until = 'chance(10%)', cap = 5 }}\ncolumns = {{ x = 'wait().steps', y = 'int(1, 2)' }}"
        )
    };
    // The truths are 59.0%, 65.1% and 10.
    let claims = [
        ("P(x > 5)", "55% to 63%"),
        ("P(x <= 10)", "60% to 70%"),
        ("mean(x)", "< 6"),
        ("max(x)", "<= 5"),
    ];
    for head in ["exact = true", "samples = 50000"] {
        let found = verdicts(&rules(head), &claims);
        assert_eq!(found[..2], ["supported", "inconclusive"], "{head}");
        assert!(found[2..].iter().all(|verdict| verdict != "supported"), "{head}: {found:?}");
    }
}

#[test]
fn a_longer_list_leaves_the_other_rolls_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "model = 'custom'\nrequest.n = 2\n[columns]\nroll = 'dice(n, 100)'\nx = '0 * sum(dice(n, 6)) + int(1, 1000)'");
    let row = |n: &str| {
        sandbox.findings(&["explain", "s.toml", "--sample", "5", "-r", n])["explained"]["row"]
            .take()
    };
    let (short, long) = (row("n=2"), row("n=4"));
    assert_eq!(short["x"], long["x"]);
    assert_eq!(short["roll"], json!(long["roll"].as_array().unwrap()[..2]));
}

#[test]
fn explain_and_sample_show_a_list_whole() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        "model = 'custom'\nfunctions.'halve(xs)' = { step.xs = '[x // 2 for x in xs if x > 1]', until = 'size(xs) <= 1' }\n\
         [columns]\nroll = '[d for d in [int(4, 4), 1, 9] if d > int(1, 1)]'\nend = 'halve(roll)'",
    );
    let explained = sandbox.findings(&words("explain s.toml --sample 3"))["explained"].take();
    assert_eq!(explained["row"], json!({ "roll": [4, 9], "end.steps": 3, "end.xs": [1] }));
    assert_eq!(explained["story"][1], "In halve, step 2: xs = [1, 2].");
    sandbox.run(&words("sample s.toml -n 1 --out rows.csv")).succeeds();
    assert_eq!(sandbox.read("rows.csv"), "sample,roll,end.steps,end.xs\n0,4;9,3,1\n");
}

#[test]
fn lists_work_with_a_built_in_model_and_its_groups() {
    let sandbox = Sandbox::new();
    let findings = sandbox.findings(&[
        "ask",
        "rimworld.pawn",
        "-n",
        "2000",
        "P(sum(skill) == skill_total)",
        "P(size(traits) >= count(has(traits, 'tough')))",
    ]);
    assert_eq!([0, 1].map(|index| number(&findings["results"][index]["estimate"])), [1.0, 1.0]);
    has_mean("group = 3\n[columns]\nroll = 'dice(2, 6)'\nx = 'sum(max(roll))'", 3.0 * 161.0 / 36.0);
}

#[test]
fn loops_give_the_same_samples_on_every_thread_count_and_vector_path() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        "model = 'custom'\nfunctions.'wait(p)' = { until = 'chance(p)', gives = 'steps' }\n[repeat]\nstart.x = 0\n\
         step.x = 'x + wait(1 / int(2, 9)) + binomial(mod(x, 7), 30%) + weighted(0: x + 1, 1: 9) + poisson(1) + max(dice(2, 3))'\nuntil = 'chance(5%)'",
    );
    let results = |threads: &str, simd: &str| {
        let args =
            ["ask", "s.toml", "mean(x)", "max(x)", "-n", "70k", "--json", "--threads", threads];
        sandbox.run_with(&args, &[("ODDSMITH_SIMD", simd)]).json()["scenarios"][0]["results"].take()
    };
    let usual = results("2", "");
    assert_eq!(results("1", "avx2"), usual);
    assert_eq!(results("3", "off"), usual);
}

#[test]
fn mistakes_are_refused_with_their_place_and_what_to_write() {
    let sandbox = Sandbox::new();
    let doubling = (0..40)
        .map(|n| format!("functions.'f{n}()' = 'f{0}() + f{0}()'\n", n + 1))
        .collect::<String>();
    let nested = (0..5).map(|n| {
        format!(
            "functions.'f{n}()' = {{ step.x = 'f{}()', until = 'x > 0', gives = 'x' }}\n",
            n + 1
        )
    });
    let nested = nested.collect::<String>() + "functions.'f5()' = '1'\ncolumns.x = 'f0()'";
    for (rules, causes) in [
        ("columns.x = 'dice(3, 6) + 2'", &["several values", "sum(xs)"][..]),
        (
            "repeat = { start.xs = '[]', step.xs = 'xs + [1]', until = 'steps > 2' }",
            &["`xs` grows", "[1..5]"],
        ),
        (
            "request.weights = { a = 80, b = 20 }\ncolumns.x = 'deal(2, weights)'",
            &["deal_weighted"],
        ),
        ("data.m = { a.weight = 80, b.weight = 20 }\ncolumns.x = 'deal(2, m)'", &["deal_weighted"]),
        ("data.t = { 0.v = 5, 1.v = 7 }\ncolumns.x = 'size(t[1..1])'", &["a name or a position"]),
        ("columns.x = '3d6'", &["sum(dice(3, 6))"]),
        ("columns.x = 'if(dice(3, 6) > 4, 1, 0)'", &["any(dice(3, 6) > 4)"]),
        ("columns.x = 'count(dice(3, 6))'", &["size(xs)"]),
        ("columns.x = 'len([1])'", &["`size`"]),
        ("columns.x = '[1, 2][0]'", &["count from 1"]),
        ("columns.x = '[1, 2][int(1, 3)]'", &["not a number", "no such entry"]),
        ("columns.x = 'max(d for d in dice(2, 6) if d > 3)'", &["not a number"]),
        ("columns.x = '[1 if true else 2]'", &["if(condition, a, b)"]),
        ("columns.x = 'dice(1001, 6)'", &["the limit is 1,000"]),
        ("columns.x = 'dice(geometric(0.1%), 6)'", &["min(n, 20)"]),
        ("columns.x = 'sum(a for a in 1..999 for b in 1..999)'", &["the limit is 1,000"]),
        (
            "columns.x = 'sum(sum(sum(1..999) for a in 1..999) for b in 1..999)'",
            &["limit of 500,000 terms"],
        ),
        ("columns.x = 'deal(4, 1..3)'", &["only 3 to deal"]),
        ("columns.x = 'deal(1, 1: 2.5, 2: 1)'", &["counts of cards, or weights"]),
        ("columns.x = \"deal(1, 'a': 1, 'b': 1) == 'c'\"", &["unknown value `c`"]),
        ("functions.'f(n)' = 'if(n > 0, f(n - 1), 0)'", &["`f` calls itself", "`until`"]),
        ("functions = { 'f()' = 'g()', 'g()' = 'f()' }", &["calls itself, through `g`"]),
        ("functions.'f(n)' = 'n +'", &["expected a value"]),
        ("functions.'f(n)' = 'n'\ncolumns.x = 'f()'", &["write `f(n)`"]),
        ("functions.'f(n)' = 'm'\ncolumns.x = 'f(1)'", &["`m`", "the call `f(1)`"]),
        (
            "functions.'f()' = { step.n = 'n + 1', until = 'n > 3' }\ncolumns.x = 'f()'",
            &["in `start`"],
        ),
        (
            "functions.'f()' = { until = 'false' }\ncolumns.x = 'f().steps'\nmeasures.n = 'mean(x)'",
            &["the loop of `f`"],
        ),
        (
            "functions.'f()' = { until = 'true' }\nmeasures.n = 'mean(f().steps)'",
            &["under [columns]"],
        ),
        ("functions.'f()' = { until = 'true' }\ncolumns.x = 'f().step'", &["did you mean `steps`"]),
        (
            "repeat = { start.n = 1, step.n = 'sum(dice(n, 2))', until = 'chance(1%)' }",
            &["the limit is 1,000"],
        ),
        (
            &format!("{doubling}functions.'f40()' = '1'\ncolumns.x = 'f0()'"),
            &["limit of 500,000 terms"],
        ),
        (&nested, &["past the limit of 4"]),
    ] {
        let measure = if rules.contains("columns.x") && !rules.contains("measures") {
            "measures.m = 'mean(x)'"
        } else {
            ""
        };
        sandbox.write("s.toml", format!("model = 'custom'\n{rules}\n{measure}"));
        sandbox.run(&words("run s.toml -n 2000")).is_refused_with(&[causes, &["s.toml:"]].concat());
    }
}

#[test]
fn a_scenarios_functions_never_change_its_model() {
    // The mean level at skill 10 is 2.661672, also where the scenario calls the model's function.
    let findings = findings_of(
        "model = 'rimworld.quality'\nexact = true\nfunctions.'floor(x)' = '100'\n\
         columns = { again = 'unaided_level()', own = 'floor(1.5)' }\n\
         measures = { a = 'mean(level)', b = 'mean(again)', c = 'mean(own)' }",
    );
    for (index, truth) in [2.661672, 2.661672, 100.0].into_iter().enumerate() {
        assert!((number(&findings["results"][index]["estimate"]) - truth).abs() < 1e-6, "{index}");
    }
}

#[test]
fn a_row_that_is_named_by_a_number_is_not_taken_by_its_position() {
    let table = "data.levels = { 0 = { cost = 5 }, 1 = { cost = 10 }, 2 = { cost = 30 } }";
    has_mean(&format!("{table}\ncolumns.x = 'lookup(int(1, 2), levels).cost'"), 20.0);
    Sandbox::new()
        .write("s.toml", format!("model = 'custom'\n{table}\ncolumns.x = 'levels[1].cost'"))
        .run(&["run", "s.toml"])
        .is_refused_with(&["a name or a position", "lookup(1, levels)"]);
}
