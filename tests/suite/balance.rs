//! Differences from the base, and `compare`.
//!
//! On Noble an unhurt Warrior draws among 19 entries: 4 of low gold (mean 40), 3 of high (mean 70).

use serde_json::Value;

use crate::game_files::rimworld;
use crate::support::{Sandbox, assert_covers, findings_of, number, width, words};

fn huts(variant: &str, rest: &str) -> String {
    format!("model = 'civ4.goody'\n{rest}\n[[variant]]\nname = 'v'\n{variant}\n")
}

fn of_variant(findings: &Value) -> Vec<&Value> {
    findings["results"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|result| result["variant"] == "v")
        .collect()
}

#[test]
fn a_variant_equal_to_its_base_differs_by_exactly_zero() {
    let measures = "samples = 50_000\nmeasures = { a = 'mean(gold)', b = 'P(gold > 30 | gold > 0)', c = 'sd(gold)', d = 'median(gold)', e = 'max(gold)' }";
    for variant in ["", "request.turn = 30", "set.'GOODY_LOW_GOLD.iGold' = 20"] {
        let findings = findings_of(&huts(variant, measures));
        assert_eq!(of_variant(&findings).len(), 5);
        for result in of_variant(&findings) {
            assert_eq!(
                ["estimate", "low", "high"].map(|field| number(&result["difference"][field])),
                [0.0; 3]
            );
        }
    }
    let same = Sandbox::new().findings(&words("compare rimworld.pawn -n 20k --with kind=Colonist"));
    assert_eq!(same["comparisons"][0]["is_same"], true);
    assert_eq!(same["comparisons"][0]["changes"], serde_json::json!([]));
}

#[test]
fn pairing_makes_a_small_difference_ten_times_sharper() {
    let findings =
        findings_of(&huts("set.'GOODY_LOW_GOLD.iGold' = 21", "measures.gold = 'mean(gold)'"));
    let result = of_variant(&findings)[0];
    assert_covers(&result["difference"], 4.0 / 19.0);
    assert!(10.0 * width(&result["difference"]) < width(result));
}

#[test]
fn intervals_of_differences_cover_the_truth_as_often_as_promised() {
    // The variant has 7 entries of low gold in 22.
    let measures = "measures = { a = 'mean(gold)', b = \"P(outcome == 'low_gold')\", c = 'mean(gold | gold > 0)', d = \"P(outcome == 'low_gold' | gold > 0)\" }";
    let truths =
        [490.0 / 22.0 - 370.0 / 19.0, 7.0 / 22.0 - 4.0 / 19.0, 49.0 - 370.0 / 7.0, 0.7 - 4.0 / 7.0];
    let misses = |seed: &u32| {
        let head =
            format!("seed = {seed}\nsamples = 4000\nconfidence = 0.8\ntable = []\n{measures}");
        let findings = findings_of(&huts("set.'HANDICAP_NOBLE.Goodies.GOODY_LOW_GOLD' = 7", &head));
        of_variant(&findings).iter().zip(truths).any(|(result, truth)| {
            let difference = &result["difference"];
            assert!(width(difference) < 0.4 * number(&result["estimate"]), "{result}");
            !(number(&difference["low"])..=number(&difference["high"])).contains(&truth)
        })
    };
    assert!((0..100).filter(misses).count() <= 20);
}

#[test]
fn a_variant_with_the_same_distribution_seldom_seems_to_move() {
    // The two gold goodies trade their entries and their payouts, so only `outcome` really moves.
    let swap = "set = { 'HANDICAP_NOBLE.Goodies.GOODY_LOW_GOLD' = 3, 'HANDICAP_NOBLE.Goodies.GOODY_HIGH_GOLD' = 4, 'GOODY_LOW_GOLD.iGoldRand1' = 51, 'GOODY_LOW_GOLD.iGoldRand2' = 51, 'GOODY_HIGH_GOLD.iGoldRand1' = 21, 'GOODY_HIGH_GOLD.iGoldRand2' = 21 }";
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", huts(swap, "samples = 20_000\nconfidence = 0.9"));
    let has_false_change = |seed: &u32| {
        let findings = sandbox.findings(&["compare", "s.toml", "--seed", &seed.to_string()]);
        let changes = findings["comparisons"][0]["changes"].as_array().unwrap();
        let real = changes
            .iter()
            .filter(|change| change["measure"].as_str().unwrap().contains("_gold'"))
            .count();
        assert_eq!(real, 2);
        changes.len() > real
    };
    assert!((0..40).filter(has_false_change).count() <= 4);
}

#[test]
fn compare_ranks_what_moved_and_says_what_is_new_and_gone() {
    let sandbox = Sandbox::new();
    let line = "compare civ4.goody --with HANDICAP_NOBLE.Goodies.GOODY_MAP=0 --with noble.goodies.worker=2 --with GOODY_HIGH_GOLD.iGoldRand1=151";
    let findings = sandbox.findings(&words(line));
    let changes = findings["comparisons"][0]["changes"].as_array().unwrap();
    let change =
        |measure: &str| changes.iter().find(|change| change["measure"] == measure).unwrap();
    assert_eq!(change("P(outcome == 'map')")["status"], "gone");
    assert_eq!(change("P(outcome == 'worker')")["status"], "new");
    assert_covers(&change("P(outcome == 'worker')")["difference"], 2.0 / 19.0);
    assert_covers(&change("mean(gold)")["difference"], 50.0 * 3.0 / 19.0);
    assert!(number(&change("sd(gold)")["difference"]["low"]) > 0.0);
    assert_eq!(change("max(gold)")["words"], "Greatest seen: 120 to 220");
    assert!(changes.iter().all(|change| change["measure"] != "P(outcome == 'tech')"));
    assert!(changes.is_sorted_by(|a, b| number(&a["size"]).abs() >= number(&b["size"]).abs()));
    assert!(
        sandbox.read("reports/civ4.goody-compare/index.html").contains("Worker: not seen before")
    );
}

#[test]
fn compare_takes_a_mod_as_a_variant_and_matches_traits_by_name() {
    let game = rimworld();
    game.write("m/About/About.xml", "<ModMetaData><packageId>m</packageId></ModMetaData>").write(
        "m/Defs/D.xml",
        "<Defs><TraitDef><defName>Able</defName><commonality>4</commonality><degreeDatas><li><label>able</label></li></degreeDatas></TraitDef></Defs>",
    );
    let text = game
        .run(&words(
            "compare rimworld.pawn --game . --mod m -r expansions=none --set traits.most=1 -n 400k",
        ))
        .succeeds();
    assert!(
        text.contains("Calm: 75% to 3") && text.contains("Able: new, in 50% of pawns"),
        "{text}"
    );
}

#[test]
fn check_fails_when_a_change_breaks_a_claim_on_a_difference() {
    let sandbox = Sandbox::new();
    let claim = "[[claim]]\nvariant = 'v'\nmeasure = 'mean(gold)'\ndifference = '0 to 3'\n[[claim]]\nmeasure = \"P(outcome == 'tech')\"\ndifference = '-0.1% to 0.1%'";
    for (gold, code) in [(30, 0), (40, 1)] {
        sandbox.write("s.toml", huts(&format!("set.'GOODY_LOW_GOLD.iGold' = {gold}"), claim));
        assert_eq!(sandbox.run(&["check", "s.toml"]).code, code);
    }
}

#[test]
fn a_bad_comparison_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    for (line, cause) in [
        ("compare civ4.goody", "nothing to compare"),
        ("compare civ4.goody --with GOODY_LOW_GOLD.iGlod=3", "iGold"),
        ("compare civ4.goody --with GOODY_LOW_GOLD.iGold=many", "expected a whole number"),
        ("compare rimworld.pawn --with TraitDef.Tough.commonality=-1", "is not from 0"),
        ("compare civ4.goody --with turn=3 --measure mean(glod)", "gold"),
    ] {
        sandbox.run(&words(line)).is_refused_with(&[cause]);
    }
    for (claim, cause) in [
        ("measure = 'P(gold > 0)'\ndifference = '0.02'", "percentage points"),
        ("measure = 'mean(gold)'\ndifference = '10%'", "own units"),
        ("measure = 'mean(xp)'\ndifference = '0'", "rounds to 0"),
        ("measure = 'mean(gold)'\ndifference = '1'\nis = '2'", "not both"),
        ("measure = 'mean(gold)'\ndifference = '1'\nvariant = 'w'", "unknown variant"),
    ] {
        sandbox.write("s.toml", huts("", &format!("[[claim]]\n{claim}")));
        sandbox.run(&["check", "s.toml"]).is_refused_with(&[cause, "s.toml:"]);
    }
}
