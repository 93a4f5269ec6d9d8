//! Custom models against textbook and reference values, sampled and exact.

use crate::support::{Ask, Sandbox, ask, assert_covers, number, project, words};

const COUPONS: &str = "request.sides = 6\n[repeat]\nstart = { seen = 0 }\n\
     step = { seen = 'seen + if(chance((sides - seen) / sides), 1, 0)' }\n\
     until = 'seen == sides'";

fn model(sandbox: &Sandbox, text: &str, options: &str) -> Ask {
    sandbox.write("s.toml", format!("model = 'custom'\n{text}"));
    ask(&sandbox.path("s.toml").display().to_string(), options)
}

#[track_caller]
fn both_ways(text: &str, options: &str, expected: &[(&str, f64)]) {
    let sandbox = Sandbox::new();
    model(&sandbox, text, &format!("-n 300k {options}")).gives(expected);
    model(&sandbox, text, options).works_out_to(12, expected);
}

fn shipped(name: &str, options: &str) -> Ask {
    ask(&project(&format!("scenarios/{name}.toml")).display().to_string(), options)
}

#[test]
fn four_dice_less_the_lowest() {
    let dice = "columns = { a = 'int(1, 6)', b = 'int(1, 6)', c = 'int(1, 6)', d = 'int(1, 6)', \
         score = 'a + b + c + d - min(a, b, c, d)' }";
    both_ways(
        dice,
        "",
        &[
            ("mean(score)", 15869.0 / 1296.0),
            ("P(score == 18)", 21.0 / 1296.0),
            ("P(score == 3)", 1.0 / 1296.0),
            ("median(score)", 12.0),
        ],
    );
}

#[test]
fn the_coupon_collector() {
    both_ways(
        COUPONS,
        "",
        &[
            ("mean(steps)", 14.7),
            ("P(steps == 6)", 720.0 / 46656.0),
            ("min(steps)", 6.0),
            ("mean(seen)", 6.0),
        ],
    );
    both_ways(COUPONS, "sides=4", &[("mean(steps)", 25.0 / 3.0)]);
}

#[test]
fn a_geometric_wait_however_it_is_written() {
    for wait in [
        "until = 'chance(20%)'",
        "step.hit = 'chance(20%)'\nuntil = 'hit'",
        "start.hit = false\nstep.hit = 'int(1, 5) == 1'\nuntil = 'hit'",
    ] {
        both_ways(
            &format!("[repeat]\n{wait}"),
            "",
            &[("mean(steps)", 5.0), ("P(steps <= 3)", 0.488), ("P(mod(steps, 2) == 0)", 4.0 / 9.0)],
        );
    }
}

#[test]
fn a_loop_can_widen_its_types_and_hold_names() {
    let text = "[repeat]\nstart = { x = 1, phase = \"'a'\" }\nstep = { x = \"if(phase == 'b', x / \
         2, x)\", phase = \"if(phase == 'b', 'c', pick('a', 'b'))\" }\n\
         until = \"phase == 'c'\"";
    both_ways(text, "", &[("mean(x)", 0.5), ("mean(steps)", 3.0)]);
    both_ways(
        "[repeat]\nstart.xp = 'pick(0, 10)'\nstep.xp = 'xp + 5'\nuntil = 'xp >= 10'",
        "",
        &[("mean(steps)", 1.0)],
    );
}

#[test]
fn parameters_can_be_lists_tables_curves_names_and_draws() {
    let text = "[request]\ncost = [10, 20, 60]\nodds = { low = 3, 'very high' = 1 }\n\
         ramp = [[0, 0], [4, 1]]\nmode = 'easy'\nlevel = 'int(1, 3)'\n\
        [columns]\npaid = 'lookup(level, cost)'\ntier = 'weighted(odds)'\n\
         weight = 'lookup(tier, odds)'\nhit = 'chance(interpolate(level, ramp))'\n\
         bonus = \"lookup(mode, 'hard': 5, 1)\"";
    both_ways(
        text,
        "",
        &[
            ("mean(paid)", 30.0),
            ("P(tier == 'very high')", 0.25),
            ("mean(weight)", 2.5),
            ("P(hit)", 0.5),
            ("mean(bonus)", 1.0),
        ],
    );
    both_ways(
        text,
        "mode=hard odds.low=1 level=3",
        &[("mean(paid)", 60.0), ("P(tier == 'low')", 0.5), ("mean(bonus)", 5.0)],
    );
    model(&Sandbox::new(), text, "mode=hrad")
        .output(&["mean(bonus)"])
        .is_refused_with(&["did you mean `hard`"]);
}

#[test]
fn a_custom_model_can_be_tuned_and_compared() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        "model = 'custom'\nrequest.p = 0.5\nrepeat.until = 'chance(p)'\n\
         measures.wait = 'mean(steps)'",
    );
    for how in ["--exact", "--samples=1M"] {
        assert_eq!(
            sandbox.findings(&words(&format!("tune s.toml --vary p=0.1..1 --target 4.0 {how}")))["tuned"]
                ["value"],
            0.25
        );
        let compared = sandbox.findings(&words(&format!("compare s.toml --with p=0.25 {how}")));
        assert_covers(&compared["results"][1]["difference"], 2.0);
        assert!(
            compared["comparisons"][0]["changes"]
                .as_array()
                .unwrap()
                .iter()
                .any(|change| change["measure"] == "mean(steps)")
        );
        assert_eq!(
            sandbox.findings(&["sensitivity", "s.toml", how])["sensitivity"]["figures"][0]["path"],
            "request.p"
        );
    }
}

#[test]
fn hits_of_the_cap_are_reported_and_leave_a_mean_undecided() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        "model = 'custom'\nrepeat = { until = 'chance(50%)', cap = 3 }\n[[claim]]\n\
         measure = 'mean(steps)'\nis = '1.75'\nexpect = 'inconclusive'",
    );
    let sampled = sandbox.findings(&["check", "s.toml", "-n", "100k"]);
    assert!((number(&sampled["capped"]) - 12_500.0).abs() < 5.0 * 105.0);
    let exact = sandbox.run(&["check", "s.toml", "--exact"]);
    assert!(exact.code == 0 && exact.stderr.contains("12.5%"), "{}", exact.stderr);
    assert_eq!(sampled["results"][0]["claim"]["verdict"], "inconclusive");
}

#[test]
fn the_shipped_mechanics_give_the_reference_values() {
    let sale = [
        ("P(goodwill_lost == 0)", 0.0625),
        ("P(goodwill_lost >= 30)", 0.3125),
        ("mean(goodwill_lost)", 20.0),
    ];
    shipped("eltex-sale", "").gives(&sale);
    shipped("eltex-sale", "").works_out_to(12, &sale);
    shipped("eltex-sale", "--group 1").gives(&[("P(any(is_caught and delay <= 10))", 0.214_286)]);
    shipped("eltex-ore", "mining=0").works_out_to(
        12,
        &[("mean(eltex)", 9.0), ("P(eltex == 10)", 0.32768), ("P(eltex == 5)", 0.00032)],
    );
    shipped("psychic-coma", "sensitivity=0.5").works_out_to(12, &[("mean(hours)", 24.0)]);
    shipped("psychic-coma", "sensitivity=0.5 --rules documented")
        .works_out_to(12, &[("mean(hours)", 18.0)]);
    for (quality, values) in [
        (1.0, [0.025, 0.075, 0.9, 0.0]),
        (0.7, [0.035_336, 0.074_205, 0.890_459, 0.014_286]),
        (0.2, [0.113_636, 0.068_182, 0.818_182, 0.05]),
        (0.0, [1.0, 0.0, 0.0, 0.2]),
    ] {
        let measures = [
            "P(baby == 'stillborn')",
            "P(baby == 'sick')",
            "P(baby == 'healthy')",
            "P(mother_dies)",
        ];
        shipped("birth-outcomes", &format!("quality={quality}"))
            .works_out_to(5, &Vec::from_iter(measures.into_iter().zip(values)));
    }
}

#[test]
fn the_examples_in_the_docs_hold() {
    let sandbox = Sandbox::new();
    let page = std::fs::read_to_string(project("docs/models/custom.md")).unwrap();
    let examples: Vec<&str> =
        page.split("```toml").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert_eq!(examples.len(), 4);
    for (name, example) in
        ["dice.toml", "loot.toml", "pity.toml", "risk.toml"].into_iter().zip(examples)
    {
        sandbox.write(name, example).run(&["run", name, "-n", "10k"]).succeeds();
        sandbox.run(&["check", name]).succeeds();
    }
    let tune =
        "tune loot.toml --vary magic_find=0..500 --measure P(rarity=='unique') --target 4% --exact";
    sandbox.run(&words(tune)).succeeds();
}

#[test]
fn a_faulty_model_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    for (text, cause) in [
        ("columns.x = 'x + 1'", "only those above it"),
        ("columns = { x = 'y', y = '1' }", "only those above it"),
        ("columns.x = 'weighted(1: -1, 2: 1)'", "negative"),
        ("columns.x = 'weighted(1: int(0, 1), 2: 0)'", "all zero"),
        ("columns.x = 'int(0, 1) / int(0, 1)'", "`x` is not a number"),
        ("columns.x = 'lookup(int(1, 3), [5, 6])'", "no such entry"),
        ("columns.x = \"lookup(pick('a', 'b'), 'a': 1, 'c': 2)\"", "no entry for 'b'"),
        ("repeat = { start.x = 0, step.x = 'x - 1', until = 'x > 5' }", "`cap` of 10,000 steps"),
        (
            "repeat = { start.x = 2, step.x = '1 / (x - 1)', until = 'x > 5' }",
            "`x` is not a number",
        ),
        ("repeat = { step.x = 'x + 1', until = 'x > 5' }", "in `start`"),
        (
            "repeat = { start.x = 0, step.x = 'chance(0.5)', until = 'steps > 5' }",
            "starts as a whole number",
        ),
        ("repeat = { until = 'true', cap = 1e9 }", "1,000,000"),
        ("request.x = [1, 2]\ncolumns.y = 'x + 1'", "several values"),
        ("request.x = 1\ncolumns.x = '2'", "already a parameter"),
        ("set.x = 1", "under [request]"),
    ] {
        sandbox.write("s.toml", format!("model = 'custom'\n{text}"));
        for how in ["--exact", "--samples=5000"] {
            sandbox.run(&["run", "s.toml", how]).is_refused_with(&[cause, "s.toml:"]);
        }
    }
}

#[test]
fn the_starter_holds() {
    let sandbox = Sandbox::new();
    sandbox.run(&words("new custom --out s.toml")).succeeds();
    sandbox.run(&words("check s.toml --exact")).succeeds();
}

#[test]
fn a_rule_set_that_no_expression_reads_gets_a_warning() {
    let sandbox = Sandbox::new();
    for (column, is_read) in [("house_rules", false), ("if(rules == 'game', 1, 2)", true)] {
        let text = format!("request.house_rules = 1\ncolumns.x = \"{column}\"");
        let findings = model(&sandbox, &text, "--rules documented -n 10").findings(&["mean(x)"]);
        let is_warned = findings["warnings"].to_string().contains("No expression reads `rules`");
        assert_eq!(is_warned, !is_read, "{column}");
    }
}
