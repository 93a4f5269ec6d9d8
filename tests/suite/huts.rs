//! `civ4.goody` against values that were worked out exactly from the game's rules.

use crate::support::{Ask, ask};

fn huts(options: &str) -> Ask {
    ask("civ4.goody", &format!("-n 4M {options}"))
}

#[track_caller]
fn outcomes(options: &str, expected: &[(&str, f64)]) {
    let measures: Vec<String> =
        expected.iter().map(|(name, _)| format!("P(outcome == '{name}')")).collect();
    huts(options).gives(
        &measures
            .iter()
            .zip(expected)
            .map(|(measure, (_, chance))| (measure.as_str(), *chance))
            .collect::<Vec<_>>(),
    );
}

#[test]
fn healing_needs_sixty_damage() {
    outcomes("hp=40", &[("healing", 0.05), ("low_gold", 0.2), ("nothing", 0.0)]);
    outcomes("hp=41", &[("healing", 0.0), ("tech", 0.105263157895), ("nothing", 9.765625e-14)]);
}

#[test]
fn the_finder_rules_goodies_out() {
    outcomes(
        "unit=scout",
        &[("high_gold", 0.1874999808), ("barbarians_weak", 0.0), ("nothing", 1.024e-7)],
    );
    outcomes("unit=none", &[("tech", 0.1428562993), ("nothing", 5.9049e-6)]);
    outcomes(
        "difficulty=prince unit=worker",
        &[("experience", 0.0), ("barbarians_weak", 0.176470587218)],
    );
    outcomes("fully_promoted=true", &[("experience", 0.0)]);
}

#[test]
fn cities_decide_techs_and_barbarians() {
    for unit in ["none", "warrior"] {
        let expected = [("low_gold", 0.70466946904), ("tech", 0.0), ("nothing", 0.0134627433446)];
        outcomes(&format!("difficulty=deity turn=0 cities=0 unit={unit}"), &expected);
    }
    for finder in ["unit=none", "distance=7"] {
        outcomes(
            &format!("difficulty=deity turn=5 cities=1 {finder}"),
            &[("tech", 0.221659344084), ("nothing", 0.00253295162119)],
        );
    }
    for distance in ["8", "none"] {
        outcomes(
            &format!("difficulty=deity turn=5 cities=1 distance={distance}"),
            &[("barbarians_strong", 0.352941174435)],
        );
    }
}

#[test]
fn experience_starts_on_turn_ten_and_warriors_on_turn_twenty() {
    outcomes("difficulty=monarch turn=9", &[("experience", 0.0), ("low_gold", 0.266666412354)]);
    for turn in [10, 19] {
        outcomes(
            &format!("difficulty=monarch turn={turn}"),
            &[("experience", 0.117647058145), ("warrior", 0.0)],
        );
    }
    outcomes("difficulty=monarch turn=20", &[("warrior", 0.105263157895)]);
}

#[test]
fn game_options_rule_goodies_out() {
    outcomes(
        "difficulty=emperor multiplayer=true no_barbarians=true",
        &[("tech", 0.1666491904), ("nothing", 0.0001048576)],
    );
    outcomes(
        "difficulty=settler one_city_challenge=true cities=1 distance=3",
        &[("settler", 0.0), ("worker", 0.117647058145)],
    );
    outcomes(
        "list_shares=true unit=none turn=0",
        &[("healing", 0.05), ("warrior", 0.1), ("barbarians_weak", 0.1)],
    );
}

#[test]
fn gold_is_a_triangle_that_the_speed_scales() {
    huts("").gives(&[
        ("min(gold | outcome == 'low_gold')", 20.0),
        ("max(gold | outcome == 'low_gold')", 60.0),
        ("mean(gold | outcome == 'low_gold')", 40.0),
        ("P(gold == 20 | outcome == 'low_gold')", 1.0 / 441.0),
        ("P(gold == 40 | outcome == 'low_gold')", 1.0 / 21.0),
    ]);
    huts("speed=epic").gives(&[
        ("min(gold | outcome == 'low_gold')", 30.0),
        ("max(gold | outcome == 'low_gold')", 90.0),
        ("mean(gold | outcome == 'low_gold')", 59.7505668934),
        ("P(gold == 31 | outcome == 'low_gold')", 2.0 / 441.0),
        ("P(gold == 32 | outcome == 'low_gold')", 0.0),
    ]);
    huts("speed=quick").gives(&[
        ("min(gold | outcome == 'high_gold')", 13.0),
        ("max(gold | outcome == 'high_gold')", 80.0),
        ("mean(gold | outcome == 'high_gold')", 46.3656286044),
        ("P(gold == 13 | outcome == 'high_gold')", 1.0 / 2601.0),
        ("P(gold == 46 | outcome == 'high_gold')", 101.0 / 2601.0),
    ]);
    huts("unit=scout").gives(&[("mean(gold)", 23.124997632)]);
}

#[test]
fn barbarians_are_raised_to_their_minimum_if_there_is_room() {
    huts("").gives(&[
        ("P(barbarians == 1 | outcome == 'barbarians_weak')", 0.50331648),
        ("mean(barbarians | outcome == 'barbarians_weak')", 1.76777216),
        ("P(barbarians == 2 | outcome == 'barbarians_strong')", 0.31539456),
        ("P(barbarians == 8 | outcome == 'barbarians_strong')", 0.00065536),
        ("mean(barbarians | outcome == 'barbarians_strong')", 3.32317184),
    ]);
    huts("free_tiles=3").gives(&[
        ("P(barbarians == 2 | outcome == 'barbarians_strong')", 0.936),
        ("P(barbarians == 3 | outcome == 'barbarians_strong')", 0.064),
        ("mean(barbarians | outcome == 'barbarians_strong')", 2.064),
    ]);
    huts("free_tiles=0").gives(&[("max(barbarians)", 0.0)]);
}

#[test]
fn a_hut_gives_a_tech_that_can_be_researched() {
    huts("techs=agriculture,the_wheel").gives(&[
        ("P(tech == 'mysticism' | outcome == 'tech')", 0.166716670833),
        ("P(tech == 'animal_husbandry' | outcome == 'tech')", 0.166616670833),
        ("P(tech in ['mysticism', 'fishing', 'pottery', 'hunting', 'mining', 'animal_husbandry'] | outcome == 'tech')", 1.0),
        ("P(tech == 'none' | outcome != 'tech')", 1.0),
    ]);
    outcomes("techs=all", &[("tech", 0.0)]);
}

#[test]
fn maps_experience_and_attempts() {
    huts("").gives(&[
        ("mean(tiles_revealed | outcome == 'map')", 48.8),
        ("sd(tiles_revealed | outcome == 'map')", (61.0_f64 * 0.8 * 0.2).sqrt()),
        ("mean(xp | outcome == 'experience')", 5.0),
        ("P(attempts == 2)", 0.05 * 0.95),
    ]);
    huts("difficulty=deity turn=0 cities=0").gives(&[
        ("P(attempts == 10)", 0.65_f64.powi(9)),
        ("min(attempts | outcome == 'nothing')", 10.0),
    ]);
}

#[test]
fn the_documented_rules_follow_the_forum_thread() {
    huts("--rules documented hp=60").gives(&[
        ("P(outcome == 'healing')", 0.05),
        ("max(gold | outcome == 'low_gold')", 62.0),
        ("mean(gold | outcome == 'high_gold')", 71.0),
        ("mean(barbarians | outcome == 'barbarians_weak')", 1.0 + 7.0 * 20.0 / 101.0),
    ]);
    outcomes(
        "--rules documented difficulty=deity turn=0 cities=0 unit=none",
        &[("tech", 0.221659344084)],
    );
    for (count, weak, strong) in
        [("added_to_minimum", 2.4, 4.4), ("two_passes", 2.908147, 5.124576)]
    {
        huts(&format!("--set barbarians.count={count}")).gives(&[
            ("mean(barbarians | outcome == 'barbarians_weak')", weak),
            ("mean(barbarians | outcome == 'barbarians_strong')", strong),
        ]);
    }
}

#[test]
fn figures_can_be_set_by_any_spelling() {
    huts("--set low_gold.igold=30").gives(&[("mean(gold | outcome == 'low_gold')", 50.0)]);
    outcomes("hp=1 --set HANDICAP_NOBLE.Goodies.GOODY_SETTLER=5", &[("settler", 0.2)]);
    outcomes("--set NUM_DO_GOODY_ATTEMPTS=1", &[("nothing", 0.05)]);
}

#[test]
fn drawn_request_values_mix_their_situations() {
    outcomes(
        "hp=int(1,100) turn=pick(0,30)",
        &[("healing", 0.4 * (1.0 / 20.0 + 1.0 / 16.0) / 2.0)],
    );
    huts("free_tiles=pick(0,3)")
        .gives(&[("mean(barbarians | outcome == 'barbarians_strong')", 2.064 / 2.0)]);
}
