//! `rimworld.pregnancy` and `rimworld.childhood` against values that were worked out from the rules.

use crate::support::{Ask, ask};

fn couples(options: &str) -> Ask {
    ask("rimworld.pregnancy", &format!("-n 200k {options}"))
}

fn children(options: &str) -> Ask {
    ask("rimworld.childhood", &format!("expansions=['Biotech'] {options}"))
}

/// For what is not rolled, and is given to six decimals.
#[track_caller]
fn assert_is(ask: Ask, column: &str, expected: f64) {
    let found = ask.with("-n", "100").estimate(&format!("mean({column})"));
    assert!((found - expected).abs() < 1e-6, "{column}: {found}, not {expected}");
}

fn first_night(options: &str) -> Ask {
    ask("rimworld.pregnancy", &format!("days=1 {options}"))
}

#[test]
fn a_womans_fertility_does_not_fall_in_a_straight_line() {
    let rows =
        [(30, 0.857143, 0.909091), (35, 0.5, 0.681818), (40, 0.1, 0.454545), (45, 0.02, 0.227273)];
    for (age, game, wiki) in rows {
        assert_is(first_night(&format!("mother_age={age}")), "mother_fertility", game);
        assert_is(
            first_night(&format!("mother_age={age} --rules documented")),
            "mother_fertility",
            wiki,
        );
    }
}

#[test]
fn each_act_rolls_twice() {
    let rows =
        [("avoid", 0.024844, 40.251572), ("normal", 0.0975, 10.25641), ("try", 0.36, 2.777778)];
    for (approach, chance, acts) in rows {
        assert_is(first_night(&format!("approach={approach}")), "act_chance", chance);
        couples(&format!("approach={approach} mother_age=20 father_age=20 days=480"))
            .gives(&[("mean(acts)", acts)]);
    }
    assert_is(first_night("mother_age=40 father_age=60 approach=try"), "act_chance", 0.029775);
    assert_is(first_night("lactating=true"), "act_chance", 0.004994);
    couples("method=implant lactating=true").gives(&[("P(conceived)", 0.1)]);
}

#[test]
fn older_couples_make_love_less_often() {
    for (age, hours, chance) in [(25, 5.88, 0.949338), (40, 9.619794, 0.827298)] {
        let ages = format!("mother_age={age} father_age={age}");
        assert_is(first_night(&ages), "lovin_hours", hours);
        first_night(&ages).gives(&[("P(acts > 0)", chance)]);
    }
}

#[test]
fn a_birth_goes_by_its_quality() {
    let rows = [
        ("quality=1", [0.025, 0.075, 0.9, 0.0]),
        ("quality=0.7", [0.035336, 0.074205, 0.890459, 0.014286]),
        ("quality=0.2", [0.113636, 0.068182, 0.818182, 0.05]),
        ("quality=0", [1.0, 0.0, 0.0, 0.2]),
        ("doctor_skill=10", [0.033272, 0.074364, 0.892364, 0.011071]),
        ("quality=0 always_healthy=true", [0.0, 0.0, 1.0, 0.0]),
    ];
    let measures = [
        "P(outcome == 'stillborn')",
        "P(outcome == 'sick')",
        "P(outcome == 'healthy')",
        "P(mother_dies)",
    ];
    let expected = |values: [f64; 4]| measures.into_iter().zip(values).collect::<Vec<_>>();
    for (care, values) in rows {
        couples(&format!("method=implant {care}")).gives(&expected(values));
    }
    couples("method=vat").gives(&expected([0.035336, 0.074205, 0.890459, 0.0]));
    couples("method=implant doctor_skill=10")
        .gives(&[("mean(birth_quality)", 0.745), ("mean(gestation_days)", 17.982)]);
}

#[test]
fn each_cause_of_miscarriage_rolls_sixty_times_a_day() {
    let lost = "P(outcome == 'miscarried')";
    couples("method=implant").gives(&[(lost, 0.0)]);
    couples("method=implant starving_days=1").gives(&[(lost, 0.394739)]);
    couples("method=implant starving_days=1 wounded_days=1")
        .gives(&[(lost, 1.0 - 0.605261 * 0.605261)]);
}

#[test]
fn a_pregnancy_that_cannot_be_is_refused_or_explained() {
    couples("mother_age=5")
        .output(&["P(conceived)"])
        .is_refused_with(&["mother_age", "adults only"]);
    let findings = first_night("mother_age=60").findings(&["P(conceived)"]);
    assert_eq!(findings["results"][0]["estimate"], 0.0);
    assert!(
        findings["warnings"][0].as_str().unwrap().contains("no fertility, because of their age")
    );
}

#[test]
fn ageing_slows_from_eleven() {
    for (age, days) in [(3, 45.0), (7, 105.0), (10, 150.0), (13, 197.81788), (18, 322.584373)] {
        assert_is(children(&format!("until_age={age}")), "days", days);
    }
    assert_is(children("--rules documented"), "days", 270.0);
    assert_is(children("vat_from=0"), "days", 54.0);
}

#[test]
fn growth_points_follow_the_need() {
    for (age, points, in_vat) in [(7, 180.0, 24.0), (10, 180.0, 18.0), (13, 191.271521, 18.0)] {
        assert_is(children("need=1"), &format!("points.{age}"), points);
        assert_is(children("vat_from=0"), &format!("points.{age}"), in_vat);
    }
    assert_is(children("need=0.9 need_from_10=0.846965"), "tier.7 + tier.10 + tier.13", 24.0);
    assert_is(children("need=0.8999 need_from_10=0.846963"), "tier.7 + tier.10 + tier.13", 21.0);
    // Two days without points, at four a day.
    assert_is(children("need=1 choice_delay=48"), "points.10", 172.0);
}

#[test]
fn passions_are_offered_evenly() {
    let at_seven = |need: f64| children(&format!("-n 200k until_age=7 need={need}"));
    for (need, options) in [(0.6, 1.0), (0.7, 2.0), (0.8, 3.0), (0.85, 4.0), (1.0, 6.0)] {
        at_seven(need).gives(&[("P(has(offered_passions.7, 'medicine'))", options / 12.0)]);
    }
    at_seven(1.0).gives(&[
        ("P(has(offered_passions.7, 'mining') and has(offered_passions.7, 'melee'))", 0.227273),
        ("mean(minor_passions)", 3.5),
    ]);
    at_seven(1.0)
        .with("-r", "wanted_passions=['medicine']")
        .gives(&[("P(passion.medicine == 'minor')", 0.5)]);
}

#[test]
fn traits_are_offered_by_weight_without_repeats() {
    let rows =
        [("need=0", 0.023158), ("need=1", 0.133253), ("need=1 --rules documented", 0.141678)];
    for (options, chance) in rows {
        children(&format!("until_age=7 wanted_traits=['tough'] {options}")).gives(&[
            ("P(has(offered_traits.7, 'tough'))", chance),
            ("P(has(traits, 'tough'))", chance),
        ]);
    }
}

#[test]
fn blackboards_speed_lessons_and_the_need() {
    for (blackboards, xp, hours_a_day, gain) in [(0, 218.75, 6.0, 0.03), (3, 350.0, 3.75, 0.048)] {
        let school = format!("blackboards={blackboards} until_age=7");
        assert_is(
            children(&format!("{school} need=1 lesson_hours=2")),
            "lesson_xp / hours_in_lessons",
            xp,
        );
        // Over the 60 days the need also rises from a half to between 0.9 and 1.
        let [least, most] = [0.399, 0.5].map(|rise| 60.0 * hours_a_day + rise / gain);
        children(&format!(
            "-n 1000 {school} free_hours=24 --set need.desire_weights=[1,0,0,0,0,0,0]"
        ))
        .gives(&[(&format!("P(learning_hours >= {least} and learning_hours <= {most})"), 1.0)]);
    }
}

#[test]
fn work_and_skills_open_with_age() {
    for (age, work, skills) in [(3, 15.0, 9.0), (7, 6.0, 4.0), (10, 2.0, 1.0), (13, 0.0, 0.0)] {
        children(&format!("-n 1000 until_age={age} need=0"))
            .gives(&[("min(unavailable_work)", work), ("min(unusable_skills)", skills)]);
    }
}

/// The least and the greatest level of a skill, among the children who have a trait.
#[track_caller]
fn levels_with(children: Ask, held: &str, skill: &str, level: f64) {
    let [least, most] =
        ["min", "max"].map(|end| format!("{end}(skill.{skill} | has(traits, '{held}'))"));
    children.with("-n", "5000").gives(&[(&least, level), (&most, level)]);
}

#[test]
fn a_chosen_trait_brings_its_skill_gains() {
    for (held, skill) in [("brawler", "melee"), ("gourmand", "cooking"), ("sickly", "medicine")] {
        levels_with(children("need=1"), held, skill, 4.0);
    }
    // Medicine is disabled until 10, so the game shows no level before then.
    levels_with(children("need=1 until_age=7"), "sickly", "medicine", 0.0);
    levels_with(children("need=1 until_age=10"), "sickly", "medicine", 4.0);
}

#[test]
fn a_traits_gain_is_kept_within_the_levels_at_once() {
    // Four hours a day for 60 days give 52,500 XP in all, which is short of level 10.
    levels_with(children("need=1 lesson_hours=4 until_age=7"), "brawler", "shooting", 0.0);
    // The ten levels leave no debt, so one award of 2,800 XP in the vat then gives a level.
    let later = children("-n 5000 need=1 vat_from=7 until_age=10 wanted_traits=brawler");
    assert!(later.estimate("max(skill.shooting | has(offered_traits.7, 'brawler'))") >= 1.0);
    let gift = "--set TraitDef.Tough.degreeDatas.1.skillGains=[['Melee',30]]";
    levels_with(children(&format!("need=1 until_age=7 {gift}")), "tough", "melee", 20.0);
}

#[test]
fn a_traits_aptitude_shows_only_with_anomaly() {
    let apt = "need=1 --set TraitDef.Tough.degreeDatas.1.aptitudes=[['Mining',3]]";
    levels_with(ask("rimworld.childhood", apt), "tough", "mining", 3.0);
    levels_with(children(apt), "tough", "mining", 0.0);
}

#[test]
fn a_baby_learns_in_a_vat() {
    // Nine days hold two awards of 2,800 XP. One gives level 1, and both in one skill level 2.
    children("-n 20k vat_from=0 until_age=3").gives(&[
        ("min(skill_total)", 2.0),
        ("max(skill_total)", 2.0),
        ("mean(skill.shooting)", 2.0 / 3.0),
        ("P(skill.social == 2)", 1.0 / 9.0),
    ]);
}

/// The program checks each value against its column's bounds, in a build with debug assertions.
#[test]
fn children_and_couples_stay_within_their_bounds() {
    for request in [
        "need=1 lesson_hours=24 blackboards=9 learning_rate=10 --set skill.saturation_factor=1",
        "free_hours=uniform(0,24) learning_rate=0.1 choice_delay=uniform(0,48)",
        "free_hours=1.0001 vat_from=uniform(0,18) vat_until=uniform(0,18) --set vat.points_a_day=90",
        "need=1 lesson_hours=3 vat_from=4.01 vat_until=4.02 until_age=5 --rules documented",
        "need=1 vat_from=12 until_age=10 --set growth.early_factor=3 --set ageing.child_rate=6",
        "need=1 vat_from=int(0,9) vat_until=14 --set vat.ageing_rate=0.5",
    ] {
        children(&format!("-n 100 {request}")).findings(&["mean(days)"]);
    }
    for request in [
        "mother_age=uniform(18,60) father_age=uniform(18,95) mother_opinion=uniform(-100,100)",
        "mother_pain=uniform(0,0.99) father_consciousness=uniform(0.01,2) father_age=int(18,70)",
        "father_has=not_attracted mother_age=int(18,90) --set lovin.least_attraction=0",
        "mother_has=not_attracted --set lovin.least_attraction=0 --set lovin.per_opinion=1",
    ] {
        first_night(&format!("-n 5000 {request}")).findings(&["mean(lovin_hours)"]);
    }
}
