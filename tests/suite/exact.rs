//! `--exact`: huts against the independent values, and what it can say that a sample cannot.

use crate::support::{
    Sandbox, ask, assert_covers, custom_results, findings_of, number, verdicts, width, words,
};

type Values<'a> = &'a [(&'a str, f64)];

#[test]
fn every_hut_outcome_is_exact() {
    #[rustfmt::skip]
    let rows: [(&str, Values); 15] = [
        ("hp=40", &[("healing", 0.05), ("low_gold", 0.2), ("nothing", 0.0)]),
        ("hp=41", &[("healing", 0.0), ("tech", 538_947_368_421.0 / 5.12e12), ("nothing", 9.765_625e-14)]),
        ("unit=scout", &[("high_gold", 3_662_109.0 / 19_531_250.0), ("barbarians_weak", 0.0), ("nothing", 1.024e-7)]),
        ("unit=none", &[("tech", 0.142_856_299_3), ("nothing", 5.9049e-6)]),
        ("difficulty=deity turn=0 cities=0 unit=none", &[("low_gold", 1_443_163_072_593.0 / 2.048e12), ("tech", 0.0), ("nothing", 137_858_491_849.0 / 1.024e13)]),
        ("difficulty=deity turn=5 cities=1 unit=none", &[("tech", 1_134_895_841_711.0 / 5.12e12), ("nothing", 25_937_424_601.0 / 1.024e13)]),
        ("difficulty=deity turn=5 cities=1 distance=7", &[("tech", 1_134_895_841_711.0 / 5.12e12)]),
        ("difficulty=deity turn=5 cities=1 distance=8", &[("barbarians_strong", 1_807_058_813_109.0 / 5.12e12)]),
        ("difficulty=monarch turn=9", &[("experience", 0.0), ("low_gold", 69_905.0 / 262_144.0)]),
        ("difficulty=monarch turn=10", &[("experience", 602_352_937_703.0 / 5.12e12), ("warrior", 0.0)]),
        ("difficulty=monarch turn=20", &[("warrior", 538_947_368_421.0 / 5.12e12)]),
        ("difficulty=monarch turn=int(19,20)", &[("warrior", 538_947_368_421.0 / 1.024e13)]),
        ("difficulty=emperor multiplayer=true no_barbarians=true", &[("tech", 3_254_867.0 / 19_531_250.0), ("nothing", 0.000_104_857_6)]),
        ("difficulty=settler one_city_challenge=true cities=1 distance=3", &[("settler", 0.0), ("worker", 602_352_937_703.0 / 5.12e12)]),
        ("difficulty=prince unit=worker", &[("experience", 0.0), ("barbarians_weak", 1_807_058_813_109.0 / 1.024e13)]),
    ];
    for (request, outcomes) in rows {
        let measures: Vec<String> =
            outcomes.iter().map(|(name, _)| format!("P(outcome == '{name}')")).collect();
        let expected =
            measures.iter().zip(outcomes).map(|(measure, (_, chance))| (measure.as_str(), *chance));
        ask("civ4.goody", request).works_out_to(15, &expected.collect::<Vec<_>>());
    }
}

#[test]
fn every_hut_amount_is_exact() {
    #[rustfmt::skip]
    let rows: [(&str, &str, Values); 7] = [
        ("", "low_gold", &[("min(gold", 20.0), ("max(gold", 60.0), ("mean(gold", 40.0), ("P(gold == 20", 1.0 / 441.0), ("P(gold == 40", 1.0 / 21.0), ("P(gold == 61", 0.0)]),
        ("speed=epic", "low_gold", &[("min(gold", 30.0), ("max(gold", 90.0), ("mean(gold", 26350.0 / 441.0), ("P(gold == 31", 2.0 / 441.0), ("P(gold == 32", 0.0)]),
        ("speed=quick", "high_gold", &[("min(gold", 13.0), ("max(gold", 80.0), ("mean(gold", 40199.0 / 867.0), ("P(gold == 13", 1.0 / 2601.0), ("P(gold == 46", 101.0 / 2601.0)]),
        ("", "barbarians_weak", &[("P(barbarians == 1", 0.503_316_48), ("mean(barbarians", 1.767_772_16)]),
        ("", "barbarians_strong", &[("P(barbarians == 2", 0.315_394_56), ("P(barbarians == 8", 0.000_655_36), ("mean(barbarians", 3.323_171_84)]),
        ("free_tiles=3", "barbarians_strong", &[("P(barbarians == 2", 0.936), ("P(barbarians == 3", 0.064), ("mean(barbarians", 2.064)]),
        ("techs=agriculture,the_wheel", "tech", &[("P(tech == 'mysticism'", 6_668_666_833_333_333.0 / 4e16), ("P(tech == 'animal_husbandry'", 6_664_666_833_333_333.0 / 4e16)]),
    ];
    for (request, outcome, values) in rows {
        let measures: Vec<String> =
            values.iter().map(|(start, _)| format!("{start} | outcome == '{outcome}')")).collect();
        let expected =
            measures.iter().zip(values).map(|(measure, (_, value))| (measure.as_str(), *value));
        ask("civ4.goody", request).works_out_to(14, &expected.collect::<Vec<_>>());
    }
    ask("civ4.goody", "unit=scout").works_out_to(15, &[("mean(gold)", 45_166_011.0 / 1_953_125.0)]);
    // No sample would ever show a map that reveals nothing.
    ask("civ4.goody", "")
        .works_out_to(13, &[("P(tiles_revealed == 0 | outcome == 'map')", 0.2_f64.powi(61))]);
}

#[test]
fn it_prints_true_fractions_and_tells_impossible_from_not_seen() {
    let text = Sandbox::new().run(&words("ask civ4.goody --exact P(outcome=='nothing') P(outcome=='settler') P(outcome=='low_gold') mean(gold|outcome=='settler')")).succeeds();
    for expected in [
        "(exactly 1/10240000000000)",
        "impossible (exactly 0)",
        "21.0526% (exact, to the digits shown)",
        "the condition is impossible",
    ] {
        assert!(text.contains(expected), "{expected} in {text}");
    }
}

#[test]
fn exactly_means_equal() {
    let verdict = |hp: u32, measure: &str, is: &str| {
        let scenario = format!(
            "model = 'civ4.goody'\nexact = true\nrequest.hp = {hp}\n[[claim]]\nmeasure = \"{measure}\"\nis = '{is}'"
        );
        findings_of(&scenario)["results"][0]["claim"]["verdict"].take()
    };
    assert_eq!(verdict(40, "P(outcome == 'low_gold')", "exactly 20%"), "supported");
    assert_eq!(verdict(40, "P(outcome == 'nothing')", "never"), "supported");
    assert_eq!(verdict(41, "P(outcome == 'low_gold')", "exactly 4 in 19"), "refuted");
    assert_eq!(verdict(41, "P(outcome == 'nothing')", "never"), "refuted");
    assert_eq!(verdict(41, "P(tiles_revealed != 1)", "always"), "refuted");
}

#[test]
fn merging_makes_many_dice_cheap_however_they_are_written() {
    let names: Vec<String> = (1..=20).map(|die| format!("d{die}")).collect();
    let each: String = names.iter().map(|name| format!("{name} = 'int(1, 6)'\n")).collect();
    for (model, total) in [
        (
            format!("[columns]\n{each}least = 'min({})'", names.join(", ")),
            names.join(" + ") + " + 0 * least",
        ),
        (String::new(), ["int(1, 6)"; 20].join(" + ")),
        ("group = 20".to_owned(), "sum(int(1, 6))".to_owned()),
        (
            "repeat = { start.x = 0, step.x = 'x + int(1, 6)', until = 'steps == 20' }".to_owned(),
            "x".to_owned(),
        ),
    ] {
        let columns = if model.starts_with("[columns]") { "" } else { "[columns]" };
        let findings = findings_of(&format!(
            "model = 'custom'\nexact = true\nmeasures = {{ a = 'mean(total)', b = 'P(total == 120)' }}\n{model}\n{columns}\ntotal = '{total}'"
        ));
        assert_eq!(findings["results"][0]["fraction"], "70");
        assert!((number(&findings["results"][1]["estimate"]) * 6_f64.powi(20) - 1.0).abs() < 1e-13);
    }
}

#[test]
fn what_cannot_be_enumerated_is_refused() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&words("ask rimworld.pawn mean(age) --exact"))
        .is_refused_with(&["cannot be worked out exactly"]);
    sandbox
        .run(&words("ask civ4.goody mean(gold) --exact -r hp=int(50,101)"))
        .is_refused_with(&["from 1 to 100"]);
    for (text, cause) in [
        ("columns.x = 'normal(0, 1)'", "`normal`"),
        ("columns.x = 'int(1, 1e9)'", "limit of 10,000,000"),
        ("columns.x = 'int(1, 9000) * 10000 + int(1, 9000)'", "limit of 10,000,000"),
        (
            "repeat = { start.x = 0, step.x = 'x + once(int(1, x + 2))', until = 'x > 9' }",
            "in `start`",
        ),
    ] {
        sandbox.write("s.toml", format!("model = 'custom'\nexact = true\n{text}"));
        sandbox.run(&["run", "s.toml"]).is_refused_with(&[cause, "s.toml:3"]);
    }
}

fn exactly(column: &str, measure: &str) -> serde_json::Value {
    custom_results(&format!("exact = true\ncolumns.x = '{column}'\nmeasures.m = '{measure}'"))
        .remove(0)
}

#[test]
fn no_run_of_coins_comes_round_to_one() {
    for flips in [61, 62, 63, 122, 123] {
        let coins = format!("exact = true\ncolumns.heads = 'binomial({flips}, 0.5)'");
        let (all, median) = (format!("P(heads == {flips})"), (flips / 2).to_string());
        let claims = [
            ("P(heads >= 1)", "never"),
            ("P(heads >= 1)", "always"),
            ("P(heads >= 1)", "< 100%"),
            (&all, "exactly 50%"),
            ("median(heads)", &median),
        ];
        assert_eq!(
            verdicts(&coins, &claims),
            ["refuted", "refuted", "supported", "refuted", "supported"]
        );
    }
    // By the binomial sums, 22.5% of 63 flips have at most 28 heads, and 30.7% at most 29.
    assert_eq!(exactly("binomial(63, 0.5)", "quantile(x, 25%)")["estimate"], 29.0);
}

#[test]
fn a_chance_too_small_for_a_float_keeps_its_digits() {
    let coins = "binomial(2000, 0.5)";
    assert_eq!(exactly(coins, "P(x == 2000 | x >= 1999)")["fraction"], "1/2001");
    assert_eq!(exactly(coins, "P(x == 2000)")["tiny"], "8.70981e-603");
    assert!((number(&exactly(coins, "mean(x | x >= 1900)")["estimate"]) - 1900.0554).abs() < 1e-3);
    let claims = [("P(x == 2000)", "never"), ("P(x == 2000)", "> 0%")];
    assert_eq!(
        verdicts(&format!("exact = true\ncolumns.x = '{coins}'"), &claims),
        ["refuted", "supported"]
    );
}

#[test]
fn a_chance_that_rounding_has_lost_is_neither_impossible_nor_certain() {
    for chance in
        ["pow(0.5, 2000)", "exp(-800)", "1e-200 * 1e-200", "1 - 1e-20", "1 - pow(0.5, int(60, 61))"]
    {
        let result = exactly(&format!("chance({chance})"), "P(x)");
        assert!(result["fraction"].is_null() && width(&result) > 0.0, "{chance}: {result}");
        assert_eq!(result["caveat"], "rounding");
    }
}

#[test]
fn a_rounded_number_is_never_taken_for_the_fraction_beside_it() {
    for column in [
        "ln(248)",
        "ln(int(248, 248))",
        "pick(ln(248), ln(248))",
        "interpolate(int(0, 0), [(0, ln(248)), (1, 9)])",
        "sqrt(int(1, 1) + 1e16)",
        "int(1, 1) / 3 + 1e-17",
        "0.333333333333333",
        "count(chance(ln(248) / 10))",
    ] {
        assert!(exactly(column, "mean(x)")["fraction"].is_null(), "{column}");
    }
    for (column, fraction) in [
        ("int(1, 3) / 7 + 0.1", "27/70"),
        ("sqrt(pick(4, 9))", "5/2"),
        ("pow(1.5, int(1, 2))", "15/8"),
        ("floor(sqrt(int(1, 4)))", "5/4"),
        ("count(chance(1 / 3))", "1/3"),
        ("interpolate(int(0, 3), [(0, 0), (3, 0.1)])", "1/20"),
    ] {
        assert_eq!(exactly(column, "mean(x)")["fraction"], fraction, "{column}");
    }
    let claims = [("mean(x)", "exactly 4354291/789761"), ("mean(x)", "5.5134")];
    assert_eq!(
        verdicts("exact = true\ncolumns.x = 'ln(248)'", &claims),
        ["inconclusive", "supported"]
    );
}

#[test]
fn a_value_within_rounding_of_an_edge_is_not_put_on_one_side() {
    // The chance is a half less 5e-31, and so the median is 1.
    let tipped = "exact = true\ncolumns.x = 'if(chance(1e-30), 2, int(0, 1))'";
    let claims = [("P(x == 0)", ">= 50%"), ("P(x == 0)", "exactly 50%"), ("median(x)", "0")];
    assert_eq!(verdicts(tipped, &claims), ["inconclusive", "refuted", "inconclusive"]);
    let claims = [("P(x == 0)", ">= 10%"), ("P(x == 0)", "> 10%"), ("quantile(x, 30%)", "2")];
    assert_eq!(
        verdicts("exact = true\ncolumns.x = 'int(0, 9)'", &claims),
        ["supported", "refuted", "supported"]
    );
}

#[test]
fn what_cancels_gets_an_interval_and_no_digits() {
    let result = exactly("pick(-1, 1) * sqrt(2)", "mean(x)");
    assert_covers(&result, 0.0);
    assert!(result["fraction"].is_null() && width(&result) < 1e-12);
    assert_eq!(exactly("pick(-1, 1) / 3", "mean(x)")["fraction"], "0");
    assert_eq!(exactly("4e15 + pick(0, 3)", "sd(x)")["fraction"], "3/2");
}
