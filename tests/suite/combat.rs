//! `civ4.combat`, against values that were worked out from the game's code in another way.

use crate::game_files::civ4_file;
use crate::real_games::games;
use crate::support::{Ask, Sandbox, ask};

const WINS: &str = "P(result == 'wins')";
const SHOWN: &str = "mean(displayed_odds)";
const ARCHER: &str = "d.unit=archer d.bonus=75";

/// `a.` and `d.` stand for the two sides.
fn fight(request: &str) -> Ask {
    let spelt = format!(" {request}").replace(" a.", " attacker.").replace(" d.", " defender.");
    ask("civ4.combat", &spelt)
}

#[test]
fn single_fights_have_their_odds_shown_odds_hits_and_xp() {
    // The request, the attacker's chance, the displayed odds, the hits on each side, and each side's XP.
    for (request, chance, shown, hits, xp) in [
        ("a.strength=5 d.strength=5", 0.5, 50.0, [20, 20], [4, 2]),
        ("a.strength=5 a.combat=10 d.strength=5", 0.680517, 68.1, [20, 19], [3, 2]),
        ("a.strength=5 a.hp=80 d.strength=4", 0.5, 50.0, [21, 18], [4, 2]),
        ("a.unit=Axeman a.bonus=50 d.unit=Swordsman", 0.751054, 75.1, [22, 17], [3, 2]),
        ("a.unit=axeman d.unit=archer d.bonus=75", 0.287924, 28.8, [19, 20], [4, 1]),
        ("a.unit=mali_skirmisher d.unit=archer d.bonus=50", 0.336454, 33.6, [18, 21], [4, 1]),
        (
            "a.strength=6 a.first_strikes=3 a.chance_first_strikes=3 \
             d.strength=6 d.first_strikes=1 d.chance_first_strikes=1",
            0.699020,
            69.8,
            [20, 20],
            [4, 2],
        ),
        ("a.unit=horse_archer d.unit=longbowman d.bonus=25", 0.251028, 25.1, [17, 22], [5, 1]),
        ("a.unit=catapult d.unit=archer d.bonus=95", 0.338493, 33.9, [18, 21], [1, 1]),
        ("a.unit=catapult d.unit=longbowman d.bonus=40", 0.049598, 9.7, [15, 25], [1, 1]),
        ("a.unit=warrior d.unit=archer d.bonus=-10 free_wins=1", 0.997695, 16.3, [17, 23], [5, 1]),
        (
            "a.unit=archer d.unit=warrior d.bonus=10 free_wins=1 barbarian=attacker",
            0.002305,
            83.9,
            [23, 17],
            [2, 2],
        ),
    ] {
        let hp = if request.contains("a.hp") { 80 } else { 100 };
        fight(request).is_exactly(
            6,
            &[
                ("P(result in ['wins', 'limit'])", chance),
                (SHOWN, shown / 100.0),
                ("min(100 - defender_hp | defender_hp < 100)", hits[0].into()),
                (&format!("min({hp} - attacker_hp | attacker_hp < {hp})"), hits[1].into()),
                ("mean(attacker_xp | result in ['wins', 'limit'])", xp[0].into()),
                ("mean(defender_xp | result == 'loses')", xp[1].into()),
            ],
        );
    }
}

#[test]
fn an_attacker_withdraws_or_stops_at_its_limit_with_both_alive() {
    fight("a.unit=horse_archer d.unit=longbowman d.bonus=25").is_exactly(
        6,
        &[
            ("P(result == 'withdraws')", 0.149794),
            ("mean(attacker_hp + attacker_xp | result == 'withdraws')", 13.0),
        ],
    );
    fight("a.unit=catapult d.unit=archer")
        .is_exactly(6, &[(WINS, 0.0), ("mean(defender_hp | result == 'limit')", 25.0)]);
    fight("a.unit=catapult d.unit=archer d.hp=25").is_exactly(
        6,
        &[("P(result == 'limit')", 1.0), ("mean(attacker_hp + attacker_xp)", 100.0)],
    );
}

#[test]
fn the_odds_jump_where_a_side_needs_one_hit_fewer() {
    let percents = [0, 1, 10, 38, 39, 57, 58, 80, 81, 100];
    let chances = [
        [0.5, 0.568359, 0.636719, 0.763672],
        [0.630407, 0.691550, 0.749113, 0.847168],
        [0.680517, 0.738416, 0.791709, 0.879247],
        [0.798391, 0.843786, 0.883027, 0.941282],
        [0.876897, 0.908163, 0.933739, 0.968934],
        [0.913524, 0.937627, 0.956644, 0.981356],
        [0.954286, 0.969707, 0.980815, 0.993267],
        [0.970875, 0.981487, 0.988813, 0.996484],
        [0.986546, 0.991785, 0.995216, 0.998586],
        [0.991236, 0.994827, 0.997101, 0.999216],
    ];
    for (percent, row) in percents.into_iter().zip(chances) {
        for (strikes, chance) in [0, 1, 2, 4].into_iter().zip(row) {
            fight(&format!(
                "a.strength=10 d.strength=10 a.combat={percent} a.first_strikes={strikes}"
            ))
            .is_exactly(6, &[(WINS, chance)]);
        }
    }
    for (promotion, chance) in [("", 0.328820), ("a.bonus=20", 0.369593), ("a.combat=10", 0.630407)]
    {
        fight(&format!("a.strength=8 d.strength=3 d.bonus=190 {promotion}"))
            .is_exactly(6, &[(WINS, chance)]);
    }
}

#[test]
fn a_winner_of_an_even_fight_is_most_often_badly_hurt() {
    let chances = [(100, 0.03125), (80, 0.078125), (60, 0.117188), (40, 0.136719), (20, 0.136719)];
    let measures = chances.map(|(hp, chance)| (format!("P(attacker_hp == {hp})"), chance));
    fight("a.strength=5 d.strength=5").is_exactly(6, &measures);
}

fn cleared_by(defenders: u32, chances: &[f64]) -> Vec<(String, f64)> {
    let measure = |used| format!("P(defenders_lost == {defenders} and attackers_used <= {used})");
    (defenders..).map(measure).zip(chances.iter().copied()).collect()
}

#[test]
fn a_stack_wears_down_like_defenders() {
    let mut expected =
        cleared_by(3, &[0.023869, 0.179922, 0.539716, 0.873920, 0.978501, 0.997308, 0.999725]);
    expected.push(("mean(attackers_lost)".to_owned(), 2.407064));
    fight(&format!("a.unit=axeman a.count=9 {ARCHER} d.count=3")).is_exactly(6, &expected);
}

#[test]
fn of_unlike_defenders_the_one_with_the_best_score_fights() {
    let mut expected = cleared_by(2, &[0.417539, 0.857634, 0.990428]);
    expected.push(("mean(attackers_lost)".to_owned(), 0.734774));
    fight("a.strength=6 a.count=6 defenders=[{strength=4,bonus=45},{unit='archer',bonus=75}]")
        .is_exactly(6, &expected);
}

#[test]
fn each_kill_uses_up_a_free_win() {
    // The first warrior kills with the free win or, very rarely, leaves it to the second.
    let both = "P(defenders_lost == 2)";
    let two = |free| {
        fight(&format!(
            "a.unit=warrior a.count=2 d.unit=archer d.bonus=-10 d.count=2 free_wins={free}"
        ))
    };
    two(2).is_exactly(5, &[(both, 0.997695 * 0.997695)]);
    two(1).is_exactly(2, &[(both, 0.997695 * 0.163)]);
}

#[test]
fn sampled_stacks_agree_with_exact_ones() {
    fight(&format!("-n 20k a.unit=axeman a.count=9 {ARCHER} d.count=3")).gives(&[
        (WINS, 0.287924),
        ("mean(attackers_lost)", 2.407064),
        ("P(defenders_lost == 3 and attackers_used <= 5)", 0.539716),
    ]);
}

#[test]
fn a_mods_units_replace_the_built_in_ones() {
    let sandbox = Sandbox::new();
    let unit = |name, strength| format!("<Type>UNIT_{name}</Type><iCombat>{strength}</iCombat>");
    let units = civ4_file("UnitInfo", &[&unit("AXEMAN", 20), &unit("OGRE", 10)]);
    sandbox.write("Assets/XML/Units/CIV4UnitInfos.xml", units);
    fight("a.unit=axeman d.unit=ogre")
        .with("--mod", sandbox.path(""))
        .is_exactly(6, &[(WINS, 0.991236)]);
    fight("d.unit=ogre").output(&[WINS]).is_refused_with(&["unknown `defender.unit` value"]);
}

#[test]
#[ignore = "needs the real game files"]
fn the_built_in_units_are_those_of_the_game() {
    let listed = |more: &[&str]| {
        let args = [&["models", "civ4.combat", "--all", "--json"], more].concat();
        Sandbox::new().run(&args).json()["models"][0]["figures"].take()
    };
    assert_eq!(listed(&[]), listed(&["--game", &games("civ4/vanilla")]));
}

#[test]
fn a_key_that_every_table_of_a_stack_overrules_gets_a_warning() {
    for (side, last, is_warned) in [
        ("attacker", "unit='bear'", true),
        ("defender", "unit='bear'", true),
        ("attacker", "hp=9", false),
    ] {
        let request = format!("{side}s=[{{unit='lion'}},{{{last}}}] {side}.unit=tank -n 1024");
        let all = fight(&request).output(&[WINS]).json().to_string();
        assert_eq!(all.contains(".unit` changes nothing"), is_warned, "{request}");
    }
}

#[test]
fn a_percent_sign_is_refused_inside_a_draw_of_percents() {
    let output = fight("a.combat=pick(100%,200%)").output(&[WINS]);
    output.is_refused_with(&["leave out the percent sign"]);
}
