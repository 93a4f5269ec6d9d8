//! Civ4's research, maintenance, animals and generator, against independent values.

use crate::support::{Ask, Sandbox, ask, number, project};

fn research(options: &str) -> Ask {
    ask("civ4.research", &format!("-n 100 {options}"))
}

fn animals(map: &str, options: &str) -> Ask {
    ask("civ4.animal", &format!("-n 200k moves=1 map={map} {options}"))
}

#[test]
fn bonuses_are_added_and_rounded_down() {
    let rows = [
        ("known_by=1", 13),
        ("beakers=99 known_by=2", 128),
        ("beakers=99 known_by=2 --rules documented", 129),
        ("beakers=99 tech=masonry techs=['mining','mysticism']", 140),
        ("beakers=99 tech=astronomy techs=['calendar','optics']", 100),
    ];
    for (request, beakers) in rows {
        research(request).gives(&[("mean(beakers_per_turn)", beakers.into())]);
    }
}

#[test]
fn a_cost_is_rounded_down_after_each_step() {
    research("difficulty=deity speed=epic").gives(&[("mean(cost)", 303.0)]);
    research("tech=mining difficulty=monarch speed=quick").gives(&[("mean(cost)", 49.0)]);
}

#[test]
fn overflow_carries_into_the_next_tech() {
    // Mining costs 65 at 20 a turn, which leaves 15. Those make 18 of the next 156, at 24 a turn.
    research("tech=['mining','bronze_working'] beakers=19")
        .gives(&[("mean(turns)", 4.0 + 6.0), ("mean(overflow_left)", 5.0)]);
}

#[test]
fn research_that_cannot_be_is_refused() {
    let rows = [
        ("tech=bronze_wroking", "bronze_working"),
        ("tech=astronomy techs=['mining']", "prerequisites"),
        ("known_by=7", "below `teams`"),
    ];
    for (request, cause) in rows {
        research(request).output(&["mean(turns)"]).is_refused_with(&[cause]);
    }
}

#[test]
fn maintenance_matches_a_players_city_screen() {
    let scenario = project("scenarios/city-maintenance.toml");
    let findings =
        Sandbox::new().findings(&["check", scenario.to_str().unwrap(), "-r", "cities=10"]);
    let named = |name: &str| {
        let results = findings["results"].as_array().unwrap();
        number(&results.iter().find(|result| result["name"] == name).unwrap()["estimate"])
    };
    assert_eq!((named("For distance"), named("Gold a turn for the number of cities")), (2.3, 4.2));
}

#[test]
fn an_animal_keeps_off_anything_that_a_tile_holds() {
    animals("r.i/a@#/.r.", "").gives(&[
        ("P(first_move == 'north')", 1.0 / 3.0),
        ("P(first_move == 'southwest')", 1.0 / 3.0),
        ("P(tile == 'open')", 1.0),
    ]);
    animals("ooo/o@o/ooo", "").gives(&[("P(first_move == 'none')", 1.0)]);
    // Only the tile to the west does not touch the border.
    animals("##.o/.@.o/##.o", "").gives(&[("P(first_move == 'west')", 1.0)]);
}

#[test]
fn an_animal_attacks_on_a_resource_but_not_inside_borders() {
    for (difficulty, chance) in [("settler", 0.25), ("noble", 0.85)] {
        animals(".@R", &format!("difficulty={difficulty}")).gives(&[("P(attacked)", chance)]);
    }
    animals(".@O", "").gives(&[("P(attacked)", 0.0)]);
}

#[test]
fn the_games_generator_is_slightly_uneven() {
    let opening = |options: &str| {
        ask("civ4.goody", &format!("difficulty=deity turn=0 cities=0 unit=none {options}"))
    };
    let nothing = "P(outcome == 'nothing')";
    opening("generator=sixteen_bits").works_out_to(10, &[(nothing, 0.013461479243)]);
    opening("generator=game -n 4M")
        .gives(&[(nothing, 0.013461533934), ("mean(gold | outcome == 'low_gold')", 40.0)]);
    opening("generator=game --exact").output(&[nothing]).is_refused_with(&["exact"]);
}
