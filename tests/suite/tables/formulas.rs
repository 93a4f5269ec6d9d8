//! A claim about a whole sweep.

use super::{PRIZES, findings, run};
use crate::support::{Sandbox, files_in, words};

fn scenario(is: &str, rest: &str) -> String {
    format!(
        "{PRIZES}sweep.level = '0..6'\n[[claim]]\nmeasure = 'P(gold > 10)'\nis = '{is}'\n{rest}"
    )
}

#[test]
fn a_formula_has_one_verdict_for_all_its_points() {
    for (is, rest, verdict, wrong) in [
        ("level / (level + 3)", "", "supported", 0),
        ("1 - 3 / (level + 3)", "at_every_point = true", "supported", 0),
        ("level / (level + 3.001)", "", "refuted", 6),
        ("level / (level + 3.001)", "within = '0.1%'", "supported", 0),
        ("if(level == 4, 0.5, level / (level + 3))", "", "refuted", 1),
        ("2 * level / (2 * level + 3)", "request.lucky = true", "supported", 0),
        ("level / (level + 3)", "exact = false\nwithin = '1%'", "supported", 0),
        ("level", "", "refuted", 6),
        ("request.level / (request.level + 3)", "", "supported", 0),
    ] {
        let found = findings(&scenario(is, rest), "check");
        let results = found["results"].as_array().unwrap().iter();
        let claims: Vec<_> =
            results.map(|result| &result["claim"]).filter(|own| own.is_object()).collect();
        assert_eq!((claims.len(), claims[0]["verdict"].as_str()), (1, Some(verdict)), "{is}");
        let points = claims[0]["points"].as_array().unwrap();
        let refuted = points.iter().filter(|point| point["verdict"] == "refuted").count();
        assert_eq!((points.len(), refuted), (7, wrong), "{is}");
    }
}

#[test]
fn a_formula_is_not_refuted_by_its_own_rounding() {
    for (sweep, column, measure, is) in [
        ("'0..1 step 0.1'", "if(chance(p), 6, -4)", "mean(x)", "p * 6 - (1 - p) * 4"),
        ("[1e-9, 0.01]", "binomial(10, p)", "P(x > 0)", "1 - pow(1 - p, 10)"),
    ] {
        let scenario = format!(
            "model = 'custom'\nrequest.p = 0.1\nsweep.p = {sweep}\ncolumns.x = '{column}'\n\
             [[claim]]\nmeasure = '{measure}'\nis = '{is}'"
        );
        run(&scenario, "check").succeeds();
        assert_eq!(run(&scenario.replace(is, &format!("{is} + 1e-12")), "check").code, 1);
    }
}

#[test]
fn a_claim_at_every_point_says_so_if_it_fixes_the_swept_key() {
    let printed = |rest: &str| {
        run(&scenario("< 90%", &format!("at_every_point = true\n{rest}")), "check").succeeds()
    };
    assert!(printed("request.level = 1").contains("level held at 1 throughout"));
    assert!(!printed("request.lucky = true").contains("held at"));
}

#[test]
fn a_formula_cannot_fix_a_swept_key() {
    run(&scenario("level / 4", "request.level = 1"), "check")
        .is_refused_with(&["the sweep varies"]);
}

#[test]
fn a_formula_can_use_a_built_in_models_keys_and_figures() {
    // Low gold is its figure and two rolls from 0 to 20.
    let scenario = "model = 'civ4.goody'\nsweep = { 'GOODY_LOW_GOLD.iGold' = [0, 50], difficulty = ['noble', 'deity'] }\n\
        [[claim]]\nmeasure = \"mean(gold | outcome == 'low_gold')\"\nis = 'GOODY_LOW_GOLD.iGold + 20'";
    assert!(run(scenario, "check").succeeds().contains("all 4 points are right"));
}

#[test]
fn a_claim_along_the_sweep_has_one_chart_and_keeps_a_result_for_each_point() {
    for (scenario, results) in
        [(scenario("level / (level + 3)", ""), 1), (scenario("< 90%", "at_every_point = true"), 7)]
    {
        let sandbox = Sandbox::new();
        let found = sandbox.write("s.toml", scenario).findings(&words("run s.toml --out out"));
        let claims =
            found["results"].as_array().unwrap().iter().filter(|own| own["claim"].is_object());
        let files = files_in(&sandbox.path("out"));
        let charts =
            files.iter().filter(|(name, _)| name.starts_with("claim") && name.ends_with(".png"));
        assert_eq!((claims.count(), charts.count()), (results, 1));
    }
}

#[test]
fn only_a_number_from_the_swept_keys_is_a_formula() {
    for (is, cause) in [
        ("20-60", "cannot read the claimed value"),
        ("levle / 3", "under [sweep]"),
        ("level * gold", "no column"),
        ("(level / 7 + 1e16) - 1e16", "floats lose"),
        ("1 / level", "no value at level"),
    ] {
        run(&scenario(is, ""), "check").is_refused_with(&[cause]);
    }
}
