//! RimWorld's quality, armour and rituals, against values that were worked out in another way.

use crate::support::ask;

const QUALITIES: [&str; 7] =
    ["awful", "poor", "normal", "good", "excellent", "masterwork", "legendary"];

/// The chance of each of a column's names, with its expected value.
fn shares(column: &str, names: &[&str], chances: &[f64]) -> Vec<(String, f64)> {
    let measures = names.iter().map(|name| format!("P({column} == '{name}')"));
    measures.zip(chances.iter().copied()).collect()
}

#[test]
fn each_skill_has_its_chances_of_each_quality() {
    let table = [
        [0.6462, 0.3017, 0.0501, 0.0020, 0.0000, 0.0000],
        [0.4338, 0.4359, 0.1215, 0.0086, 0.0001, 0.0000],
        [0.2023, 0.5317, 0.2356, 0.0295, 0.0009, 0.0000],
        [0.0912, 0.5075, 0.3345, 0.0638, 0.0029, 0.0000],
        [0.0478, 0.4522, 0.3944, 0.0994, 0.0061, 0.0000],
        [0.0228, 0.3467, 0.4720, 0.1465, 0.0120, 0.0001],
        [0.0098, 0.2427, 0.5210, 0.2039, 0.0222, 0.0003],
        [0.0038, 0.1549, 0.5331, 0.2687, 0.0388, 0.0007],
        [0.0014, 0.0900, 0.5082, 0.3350, 0.0640, 0.0015],
        [0.0006, 0.0562, 0.4695, 0.3813, 0.0898, 0.0026],
        [0.0002, 0.0333, 0.4022, 0.4376, 0.1222, 0.0045],
        [0.0001, 0.0187, 0.3221, 0.4905, 0.1612, 0.0074],
        [0.0000, 0.0099, 0.2454, 0.5264, 0.2064, 0.0119],
        [0.0000, 0.0063, 0.1991, 0.5393, 0.2393, 0.0161],
        [0.0000, 0.0039, 0.1579, 0.5429, 0.2738, 0.0214],
        [0.0000, 0.0024, 0.1225, 0.5376, 0.3093, 0.0283],
        [0.0000, 0.0014, 0.0929, 0.5239, 0.3450, 0.0369],
        [0.0000, 0.0008, 0.0688, 0.5030, 0.3798, 0.0475],
        [0.0000, 0.0005, 0.0499, 0.4761, 0.4130, 0.0606],
        [0.0000, 0.0002, 0.0353, 0.4265, 0.4616, 0.0763],
        [0.0000, 0.0001, 0.0244, 0.3742, 0.5061, 0.0952],
    ];
    for (skill, chances) in table.iter().enumerate() {
        ask("rimworld.quality", &format!("skill={skill}"))
            .is_exactly(4, &shares("quality", &QUALITIES, chances));
    }
}

#[test]
fn inspiration_and_a_specialist_add_levels() {
    let quality = |request| ask("rimworld.quality", request);
    let at_best = [0.000133, 0.024422, 0.374193, 0.506069, 0.095182, 0.0];
    quality("skill=20").is_exactly(6, &shares("quality", &QUALITIES[1..], &at_best));
    let inspired = [0.000234, 0.033289, 0.402196, 0.437620, 0.126661];
    quality("skill=10 inspired=true").is_exactly(6, &shares("quality", &QUALITIES[2..], &inspired));
    for (request, chance) in [
        ("skill=20 inspired=true", 0.601252),
        ("skill=20 specialist=true", 0.095182),
        ("skill=20 inspired=true specialist=true", 0.975445),
    ] {
        quality(request).is_exactly(6, &[("P(quality == 'legendary')", chance)]);
    }
    for (request, mean) in [("skill=0", 0.407950), ("skill=10", 2.661672), ("skill=20", 3.671747)] {
        quality(request).is_exactly(6, &[("mean(level)", mean)]);
    }
    quality("skill=20 -n 200k").gives(&[("mean(level)", 3.671747), ("P(level == 5)", 0.095182)]);
    quality("skill=21").output(&["mean(level)"]).is_refused_with(&["from 0 to 20"]);
}

#[track_caller]
fn armour_gives(request: &str, through: &[(f64, f64)], mean: f64, hits: f64) {
    let share = |(damage, chance): &(f64, f64)| (format!("P(damage_taken == {damage})"), *chance);
    let means = [("mean(damage_taken)".to_owned(), mean), ("mean(hits)".to_owned(), hits)];
    let expected: Vec<_> = through.iter().map(share).chain(means).collect();
    ask("rimworld.armor", request).is_exactly(6, &expected);
}

#[test]
fn one_layer_stops_halves_or_passes_a_hit() {
    armour_gives(
        "damage=10 penetration=0.1 layers=[0.9]",
        &[(0.0, 0.4), (5.0, 0.4), (10.0, 0.2)],
        4.0,
        10.312452,
    );
    armour_gives(
        "damage=11 layers=[1]",
        &[(0.0, 0.4175), (5.0, 0.20875), (6.0, 0.20875), (11.0, 0.165)],
        4.11125,
        10.792959,
    );
    armour_gives(
        "damage=11 layers=[1.2]",
        &[(0.0, 0.5175), (5.0, 0.24125), (6.0, 0.24125)],
        2.65375,
        16.110751,
    );
    armour_gives(
        "damage=11 layers=[2.16]",
        &[(0.0, 0.9175), (5.0, 0.04125), (6.0, 0.04125)],
        0.45375,
        94.223485,
    );
    armour_gives("damage=11 layers=0.15", &[(11.0, 1.0)], 11.0, 4.0);
    armour_gives("damage=1 penetration=0 layers=[1]", &[(0.0, 0.75), (1.0, 0.25)], 0.25, 160.0);
}

#[test]
fn each_layer_rolls_for_what_the_one_before_let_through() {
    let two = [
        (0.0, 0.491769),
        (2.0, 0.013308),
        (3.0, 0.039923),
        (5.0, 0.166038),
        (6.0, 0.166038),
        (11.0, 0.122925),
    ];
    armour_gives("damage=11 penetration=0.165 layers=[0.42,1]", &two, 3.324973, 13.111351);
    let three = [
        (0.0, 0.496),
        (1.0, 0.002625),
        (2.0, 0.003375),
        (3.0, 0.06475),
        (4.0, 0.00925),
        (6.0, 0.174),
        (7.0, 0.058),
        (12.5, 0.192),
    ];
    armour_gives("damage=12.5 penetration=0.2 layers=[0.8,0.6,0.4]", &three, 4.090625, 10.882903);
}

#[test]
fn armour_that_stops_everything_still_gives_the_damage_of_a_hit() {
    ask("rimworld.armor", "penetration=0 layers=[2]")
        .is_exactly(6, &[("P(damage_taken == 0)", 1.0)]);
}

#[test]
fn a_rituals_quality_scales_only_its_good_outcomes() {
    for (request, chances) in [
        ("quality=0", [0.25, 0.75, 0.0, 0.0]),
        ("quality=0.25", [0.125, 0.375, 0.375, 0.125]),
        ("quality=50%", [0.083333, 0.25, 0.5, 0.166667]),
        ("quality=0.75", [0.0625, 0.1875, 0.5625, 0.1875]),
        ("offsets=1.2 progress=0.5", [0.0625, 0.1875, 0.5625, 0.1875]),
        ("offsets=0.45 expectations=very_low", [0.0625, 0.1875, 0.5625, 0.1875]),
        ("quality=1", [0.05, 0.15, 0.6, 0.2]),
        ("offsets=0.8 days_since_last=10", [0.108696, 0.326087, 0.423913, 0.141304]),
        ("ritual=execution quality=0.5", [0.0, 0.260870, 0.565217, 0.173913]),
        ("ritual=duel_without_death quality=1", [0.0625, 0.1875, 0.75, 0.0]),
    ] {
        let outcomes = ["terrible", "boring", "fun", "unforgettable"];
        ask("rimworld.ritual", request).is_exactly(6, &shares("outcome", &outcomes, &chances));
    }
    for (request, cause) in
        [("quality=1.2", "from 0 to 1"), ("quality=1 progress=0.5", "does not apply")]
    {
        ask("rimworld.ritual", request).output(&["P(outcome == 'fun')"]).is_refused_with(&[cause]);
    }
}

#[test]
fn decimal_hits_reach_a_total_that_they_add_up_to() {
    for (request, hits) in
        [("damage=0.8", 50.0), ("damage=3.3 total=9.9", 3.0), ("damage=0.1 total=1", 10.0)]
    {
        ask("rimworld.armor", &format!("layers=[0] {request}"))
            .is_exactly(6, &[("mean(hits)", hits)]);
    }
}

#[test]
fn a_percent_without_its_sign_is_no_armour_rating() {
    for request in ["layers=[42,100]", "penetration=16"] {
        ask("rimworld.armor", request).output(&["mean(hits)"]).is_refused_with(&["from 0 to 5"]);
    }
}
