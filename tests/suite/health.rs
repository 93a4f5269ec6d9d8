//! A pawn's health, against an independent simulation of the same rules.

use crate::support::{Ask, ask};

/// The reference's pawn, who has no trait or backstory that bears on health.
fn plain(more: &str) -> Ask {
    let traits = match more.contains("forced_traits") {
        true => "prohibited_traits=DrugDesire:*",
        false => "prohibited_traits=Wimp,DrugDesire:*",
    };
    ask("rimworld.pawn", &format!("xenotype=Baseliner backstories=false {traits} -n 400k {more}"))
}

/// Holds each measure to a percentage with its standard error.
#[track_caller]
fn in_percent(pawns: &Ask, expected: &[(&str, f64, f64)]) {
    let share = |&(measure, value, error): &(_, f64, f64)| (measure, value / 100.0, error / 100.0);
    pawns.agrees_with(&expected.iter().map(share).collect::<Vec<_>>());
}

#[test]
fn every_column_agrees_with_the_reference_at_each_age() {
    const REQUESTS: [&str; 6] = [
        "",
        "age=30",
        "age=60",
        "age=85",
        "age=85 scenario=Crashlanded",
        "age=60 forced_traits=Wimp",
    ];
    // Percentages, each with its standard error, and then two means.
    const TABLE: &str = "
        P(is_healthy) 50.77 .08 62.15 .11 26.61 .10 2.48 .06 2.79 .08 26.99 .16
        P(in_pain) 21.72 .07 14.43 .08 32.69 .10 46.59 .18 45.46 .25 32.20 .17
        P(scars>0) 38.23 .08 27.30 .10 55.28 .11 71.80 .16 70.80 .23 55.10 .18
        P(missing_parts>0) .453 .011 .299 .012 .736 .019 1.17 .04 1.11 .05 .80 .03
        P(size(conditions)>0) 11.08 .05 2.66 .04 33.38 .10 89.90 .11 88.70 .16 32.98 .17
        P(has(conditions,'BadBack')) 3.71 .03 0 0 14.46 .08 41.30 .17 33.55 .24 14.63 .12
        P(has(conditions,'Frail')) 2.409 .024 0 0 6.12 .05 47.20 .18 40.30 .24 6.05 .08
        P(has(conditions,'Carcinoma')) .402 .010 .051 .005 1.190 .024 2.42 .05 2.16 .07 .514 .025
        P(has(conditions,'Dementia')) .543 .012 0 0 0 0 26.32 .16 23.98 .21 0 0
        P(has(conditions,'HeartArteryBlockage')) 2.046 .022 .771 .020 4.96 .05 8.51 .10 8.02 .14 4.93 .08
        P(size(addictions)>0) 5.94 .04 6.07 .05 6.00 .05 5.87 .08 5.95 .12 6.07 .08
        P(size(tolerances)>0) 3.307 .028 3.35 .04 3.34 .04 3.22 .06 3.33 .09 3.34 .06
        P(size(implants)>0) 2.975 .027 3.03 .04 3.00 .04 3.00 .06 2.78 .08 2.99 .06
        P(pregnant) 1.109 .017 2.54 .04 0 0 0 0 0 0 0 0
        P(sterilized) .834 .014 .974 .022 1.019 .022 .98 .04 .98 .05 1.05 .04
        mean(scars) .4768 .0011 .2950 .0011 .7422 .0018 1.1692 .0035 1.1522 .0050 .7362 .0028
        mean(pain) .01812 .00008 .01076 .00008 .02960 .00015 .04826 .00032 .04610 .00043 .02558 .00018";
    for (index, request) in REQUESTS.into_iter().enumerate() {
        let cell = |line: &'static str| {
            let words: Vec<&str> = line.split_whitespace().collect();
            let scale = if words[0].starts_with('P') { 0.01 } else { 1.0 };
            let [value, error] =
                [1, 2].map(|at| words[at + 2 * index].parse::<f64>().unwrap() * scale);
            (words[0], value, error)
        };
        plain(request).agrees_with(&TABLE.trim().lines().map(cell).collect::<Vec<_>>());
    }
}

#[test]
fn other_kinds_and_requests_agree_too() {
    let of_any_age = [
        ("P(has(addictions, 'Alcohol'))", 1.075, 0.016),
        ("P(has(conditions, 'Cirrhosis'))", 0.160, 0.006),
        ("P(has(implants, 'PegLeg'))", 0.234, 0.008),
        ("P(has(implants, 'HandTalon'))", 0.174, 0.007),
    ];
    in_percent(&plain(""), &of_any_age);
    plain("").agrees_with(&[("mean(exact_age)", 38.064, 0.026)]);
    let downed = [("P(has(conditions, 'Carcinoma'))", 3.31, 0.09), ("mean(pain)", 5.40, 0.05)];
    in_percent(&plain("age=85 allow_downed=true"), &downed);
    let of_tribe = [
        ("P(size(addictions) > 0)", 4.99, 0.05),
        ("P(has(addictions, 'Psychite'))", 1.29, 0.03),
        ("P(has(addictions, 'GoJuice'))", 0.0, 0.0),
        ("P(has(implants, 'PegLeg'))", 0.64, 0.02),
        ("P(is_healthy)", 51.83, 0.11),
    ];
    in_percent(&plain("kind=Tribesperson scenario=LostTribe"), &of_tribe);
    let of_elite = [
        ("P(size(implants) > 0)", 34.82, 0.17),
        ("P(has(implants, 'BionicEye'))", 1.10, 0.04),
        ("P(has(implants, 'Joywire'))", 0.35, 0.02),
        ("P(size(addictions) > 0)", 10.24, 0.11),
        ("P(is_healthy)", 40.80, 0.17),
    ];
    in_percent(&plain("kind=Mercenary_Elite age=30 allow_pregnant=true"), &of_elite);
    let of_cataphract = [
        ("P(has(implants, 'DeathAcidifier') and has(implants, 'ArmorskinGland'))", 100.0, 0.0),
        ("P(has(implants, 'ToughskinGland'))", 0.0, 0.0),
        ("P(has(implants, 'Joywire'))", 1.82, 0.07),
        ("P(has(addictions, 'Luciferium'))", 1.62, 0.06),
    ];
    in_percent(&plain("kind=Empire_Fighter_Cataphract age=30"), &of_cataphract);
}

/// The reference takes wimps, teetotalers and pacifists as independent, and no adulthood as tribal.
#[test]
fn a_plain_crashlanded_colonist_is_near_the_approximate_reference() {
    let colonists = ask("rimworld.pawn", "scenario=Crashlanded -n 400k");
    let expected = [
        ("P(is_healthy)", 51.24, 0.08),
        ("P(in_pain)", 21.36, 0.07),
        ("P(size(addictions) > 0)", 5.78, 0.04),
        ("P(size(conditions) > 0)", 10.61, 0.05),
    ];
    in_percent(&colonists, &expected);
    colonists.agrees_with(&[("mean(exact_age)", 37.92, 0.03)]);
}

/// All runs share their first attempts, so the change in the mean age has little noise.
#[test]
fn the_attempts_that_health_fails_are_those_of_the_old() {
    const SAMPLES: f64 = 4e6;
    let pawns = |more| ask("rimworld.pawn", &format!("-n 4M {more}"));
    let without = "--set PawnKindDef.Colonist.allowOldAgeInjuries=false";
    let before = pawns(without).estimate("mean(exact_age)");
    for (request, lost, their_age, change) in [
        ("kind=Colonist", (0.020, 0.002), 72.0, (-0.007, 0.001)),
        ("kind=Colonist scenario=LostTribe", (0.094, 0.007), 82.0, (-0.04, 0.003)),
        ("scenario=Crashlanded", (0.41, 0.01), 80.0, (-0.175, 0.005)),
    ] {
        in_percent(&pawns(request), &[("P(attempts > 1)", lost.0, lost.1)]);
        let found = pawns(request).estimate("mean(exact_age)") - before;
        // Each lost attempt moves the sum of ages by some 45 years, give or take 20.
        let error = (50.0 * (lost.0 / 100.0 / SAMPLES).sqrt()).hypot(change.1);
        assert!((found - change.0).abs() < 5.0 * error, "{request}: {found}");
        let implied = before - found / pawns(request).estimate("P(attempts > 1)");
        assert!((implied - their_age).abs() < 5.0, "{request}: they were {implied}");
    }
}

#[test]
fn no_column_depends_on_which_others_are_read() {
    for request in [
        "min_age=70",
        "min_age=70 scenario=Crashlanded",
        "kind=Horaxian_Underthrall",
        "faction=none",
    ] {
        let pawns = ask("rimworld.pawn", &format!("{request} -n 50k"));
        let estimates = |measures: &[&str]| {
            let results = pawns.findings(measures)["results"].take();
            [0, 1].map(|index| results[index]["estimate"].clone())
        };
        for own in [
            ["mean(exact_age)", "mean(attempts)"],
            ["mean(skill_total)", "P(gender == 'male')"],
            ["mean(age)", "mean(chronological_age)"],
        ] {
            for other in [
                "P(is_healthy)",
                "mean(weapon_price)",
                "mean(trait_count)",
                "mean(exact_chronological_age)",
            ] {
                assert_eq!(
                    estimates(&own),
                    estimates(&[own[0], own[1], other]),
                    "{request}, {other}"
                );
            }
        }
    }
}

#[test]
fn a_scenario_brings_its_faction_and_its_open_conditions() {
    let tribe = ask("rimworld.pawn", "scenario=LostTribe age=25 -n 100k");
    tribe.gives(&[("P(has(start_conditions, 'Malnutrition'))", 0.5)]);
    assert_eq!(tribe.findings(&["P(is_healthy)"])["request"]["kind"], "Tribesperson");
    ask("rimworld.pawn", "scenario=TheAnomaly age=25 -n 100k").gives(&[
        ("P(has(start_conditions, 'FleshmassLung'))", 0.04),
        ("P(in_pain | has(start_conditions, 'FleshmassLung'))", 1.0),
    ]);
    let hidden = ask("rimworld.pawn", "scenario=Crashlanded -n 2k");
    hidden.gives(&[("P(size(start_conditions) > 0)", 0.0)]);
    hidden
        .output(&["P(has(start_conditions, 'CryptosleepSickness'))"])
        .is_refused_with(&["CryptosleepSickness"]);
}

#[test]
fn the_request_the_traits_and_the_genes_have_their_say() {
    let pawns = |request: &str| ask("rimworld.pawn", &format!("{request} -n 200k"));
    let addicts = "P(size(addictions) > 0)";
    pawns("allow_addictions=false").gives(&[(addicts, 0.0)]);
    pawns("forced_traits=teetotaler").gives(&[(addicts, 0.0)]);
    pawns("stage=child").gives(&[(addicts, 0.0)]);
    pawns("stage=newborn").gives(&[("P(is_healthy)", 1.0)]);
    pawns("xenotype=Hussar").gives(&[("P(has(addictions, 'GoJuice'))", 0.0)]);
    pawns("expansions=none").gives(&[("P(pregnant or sterilized)", 0.0)]);
    let women = "gender=female age=25";
    pawns(women).gives(&[("P(pregnant)", 0.06)]);
    pawns(&format!("{women} custom_genes=Fertile")).gives(&[("P(pregnant)", 0.12)]);
    pawns(&format!("{women} context=world")).gives(&[("P(pregnant)", 0.0)]);
    pawns("xenotype=Sanguophage age=60").gives(&[
        ("P(has(conditions, 'XenogermReplicating'))", 0.5),
        ("P(has(conditions, 'BadBack'))", 0.0),
        ("P(has(conditions, 'HearingLoss'))", 0.028777),
    ]);
    // Three times the rate has a pawn of 20 meet the curve as at three times each birthday.
    let miss =
        |birthday: i32| 1.0 - (3.0 * f64::from(birthday) / 80.0 - 0.28).max(0.0) / 0.72 * 0.0011;
    let expected = 1.0 - (1..20).map(miss).product::<f64>();
    let unstable =
        pawns("custom_genes=Instability_Mild age=20 allow_downed=true backstories=false");
    unstable.gives(&[("P(has(conditions, 'Carcinoma') or attempts > 1)", expected)]);
}

#[test]
fn a_kinds_own_hediffs_change_its_work_and_its_skills() {
    let thralls = ask("rimworld.pawn", "kind=Horaxian_Underthrall xenotype=Baseliner -n 100k");
    thralls.gives(&[
        ("P(has(conditions, 'Inhumanized'))", 1.0),
        ("P(has(conditions, 'BlissLobotomy'))", 0.05),
        ("P(has(incapable, 'Intellectual') and skill.intellectual == 0 | has(conditions, 'BlissLobotomy'))", 1.0),
        ("P(skill.social > 8)", 0.0),
    ]);
    let lost = "--set PawnKindDef.Colonist.missingParts=[{bodyPart=\"Eye\",chance=0.25}]";
    ask("rimworld.pawn", &format!("age=10 -n 100k {lost}")).gives(&[("mean(missing_parts)", 0.25)]);
}

#[test]
fn a_pawn_that_is_not_humanlike_has_no_health_and_says_so() {
    let refusal = ask("rimworld.pawn", "kind=Mech_Scyther").output(&["P(is_healthy)"]);
    refusal.is_refused_with(&["no `is_healthy` here", "humanlike"]);
}

#[test]
fn endless_injuries_are_refused() {
    for settings in [
        "--set health.scars.chances_in_lifetime=1000",
        "--set health.scars.most_lifetimes=1000 --set ThingDef.Human.race.lifeExpectancy=1",
    ] {
        let output = ask("rimworld.pawn", settings).output(&["mean(scars)"]);
        output.is_refused_with(&["chances of an injury"]);
    }
}
