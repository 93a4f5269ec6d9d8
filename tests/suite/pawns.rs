//! `rimworld.pawn` against the independent values in `tests/reference/pawns.toml`.

use std::sync::LazyLock;

use crate::support::{Ask, ask};

/// No backstories and no traits, which would disable skills and force passions.
const BLANK: &str = "backstories=false --set traits.birthdays=[]";

pub fn pawns(options: &str) -> Ask {
    ask("rimworld.pawn", &format!("expansions=Biotech {options}"))
}

#[track_caller]
pub fn matches_reference(pawns: &Ask, section: &str, case: &str) {
    static REFERENCE: LazyLock<toml::Table> =
        LazyLock::new(|| include_str!("../reference/pawns.toml").parse().unwrap());
    let number = |value: &toml::Value| {
        value.as_float().or(value.as_integer().map(|whole| whole as f64)).unwrap()
    };
    let mut expected = Vec::new();
    for (measure, value) in REFERENCE[section][case].as_table().unwrap() {
        expected.push(match value.as_array() {
            Some(pair) => (measure.as_str(), number(&pair[0]), number(&pair[1])),
            None => (measure.as_str(), number(value), 0.0),
        });
    }
    pawns.agrees_with(&expected);
}

#[test]
fn biological_age() {
    matches_reference(&pawns(""), "age", "game");
    matches_reference(&pawns("expansions=none"), "age", "no_biotech");
    matches_reference(&pawns("--rules documented"), "age", "draft");
    matches_reference(&pawns("stage=child"), "age", "child");
}

#[test]
fn chronological_age() {
    matches_reference(&pawns(""), "chronological_age", "game");
    matches_reference(
        &pawns("--set cryptosleep.replaces_age=true"),
        "chronological_age",
        "draft_rule",
    );
    matches_reference(&pawns("--rules documented"), "chronological_age", "draft");
    pawns("").gives(&[
        ("max(chronological_age)", 3473.0),
        ("mean(cryptosleep_years | cryptosleep_years < 100)", 49.5),
    ]);
    pawns("year=3000").gives(&[("max(cryptosleep_years)", 1000.0)]);
    pawns("age=30 chronological_age=20").gives(&[("mean(chronological_age)", 30.0)]);
}

#[test]
fn needs() {
    pawns("").gives(&[
        ("mean(need.food)", 0.8),
        ("mean(need.rest)", 0.95),
        ("mean(need.recreation)", 0.55),
        ("mean(need.mood)", 0.5),
    ]);
    pawns("stage=newborn").gives(&[("mean(need.food)", 0.18), ("mean(need.rest)", 0.21)]);
    pawns("--rules documented").gives(&[("mean(need.food)", 0.5), ("max(need.rest)", 0.5)]);
    pawns("--rules documented stage=newborn").gives(&[("mean(need.food)", 0.1875)]);
}

#[test]
fn passion_counts() {
    matches_reference(&pawns(BLANK), "passion_counts", "game");
    matches_reference(&pawns(&format!("{BLANK} --rules documented")), "passion_counts", "draft");
}

#[test]
fn which_skill_gets_the_passion() {
    matches_reference(&pawns(&format!("{BLANK} age=30")), "passion_by_skill", "game");
}

#[test]
fn skill_levels_at_a_fixed_age() {
    for (case, rules) in [("game", "game"), ("draft", "documented")] {
        for (gain, age) in [0, 4].into_iter().flat_map(|gain| [16, 30, 50].map(|age| (gain, age))) {
            let one_backstory = pawns(&format!("-n 300k --rules {rules} age={age} --set traits.birthdays=[]"))
                .with("--set", "backstory.fixed_pair_chance=0")
                .with("--set", "backstory.adulthood_from_age=100")
                .with("--set", "PawnKindDef.Colonist.fixedChildBackstories=['TynanCustomChildhood']")
                .with("--set", format!("BackstoryDef.TynanCustomChildhood.skillGains=[['Mining', {gain}], ['Animals', {gain}]]"));
            matches_reference(&one_backstory, "skill_levels", &format!("{case} {gain} {age}"));
        }
    }
}

#[test]
fn traits_with_no_backstory_effects() {
    matches_reference(&pawns("backstories=false -n 4M"), "traits", "game");
    let live = pawns("backstories=false --set traits.break_threshold_is_cached=false");
    live.gives(&[("P(has(traits, 'volatile') and has(traits, 'Neurotic:*'))", 0.0)]);
}

#[test]
fn whole_colonists_and_tribespeople() {
    matches_reference(&pawns("-n 4M"), "whole", "colonist");
    matches_reference(&pawns("-n 4M kind=Tribesperson"), "whole", "tribal");
    pawns("faction=PlayerTribe").gives(&[
        ("P(fixed_bio | gender == 'male')", 0.0876),
        ("P(fixed_bio | gender == 'female')", 0.0517),
    ]);
}

#[test]
fn whole_solo_starts_and_pirates() {
    matches_reference(&pawns("-n 2M context=solo_start"), "whole", "solo");
    matches_reference(
        &pawns("-n 2M kind=Mercenary_Gunner faction=Pirate must_be_violent=true"),
        "whole",
        "pirate",
    );
}

#[test]
fn a_pawn_does_not_depend_on_what_is_asked_about_it() {
    for request in
        ["", "context=solo_start", "kind=Empire_Royal_Stellarch", "scenario_ages=[20,30]"]
    {
        let pawns = pawns(&format!("-n 20k expansions=all {request}"));
        let measures = [
            "mean(age)",
            "mean(skill.social)",
            "mean(major_passions)",
            "mean(trait_count)",
            "mean(passion_points)",
        ];
        let together = pawns.findings(&measures);
        for (index, measure) in measures.into_iter().enumerate() {
            assert_eq!(
                together["results"][index]["estimate"],
                pawns.estimate(measure),
                "{request} {measure}"
            );
        }
    }
}

#[test]
fn pawns_that_fail_every_attempt_are_counted_and_left_out() {
    // With two attempts, both must be one of the 12.717% that are incapable of violence.
    let findings = pawns("must_be_violent=true --set generation.attempts=2")
        .findings(&["P(has(incapable, 'Violent'))"]);
    let failed = findings["failed"].as_f64().unwrap();
    assert!((failed - 1e6 * 0.12717 * 0.12717).abs() < 5.0 * 127.0, "{failed}");
    assert_eq!(findings["results"][0]["matching"].as_f64().unwrap(), 1e6 - failed);
    assert_eq!(findings["results"][0]["estimate"], 0.0);
    assert!(findings["warnings"][0].as_str().unwrap().contains("no pawn"));
}

#[test]
fn a_request_that_the_game_cannot_honour_says_so() {
    let warnings = |options: &str| {
        let pawns = ask("rimworld.pawn", &format!("-n 2000 {options}"));
        pawns.findings(&["mean(age)"])["warnings"].to_string()
    };
    assert_eq!(warnings("scenario_ages=[20,40]"), "[]");
    for (options, cause) in [
        ("scenario_ages=[80,90]", "some pawns have other ages"),
        ("--set ThingDef.Human.race.ageGenerationCurve=[[18,1],[30,1]]", "zero at both ends"),
        ("--set FactionDef.PlayerColony.backstoryCategories=['Typo']", "PlayerColony for Typo"),
    ] {
        assert!(warnings(options).contains(cause), "{options}");
    }
    for (options, cause) in [
        ("forced_traits=lazy,industrious", "two degrees of one trait"),
        ("xenotype=Highmate must_be_violent=true", "to be capable of Violent work"),
    ] {
        ask("rimworld.pawn", options).output(&["mean(age)"]).is_refused_with(&[cause]);
    }
}
