//! The make-up of raids, against values that were worked out exactly from the game's defs.

use crate::support::{Ask, Sandbox, ask, words};

fn raids(faction: &str, points: u32, more: &str) -> Ask {
    ask("rimworld.raid", &format!("faction={faction} points={points} -n 200k {more}"))
}

/// The cost limit, the size's mean and deviation, and other values. All have four decimals.
#[track_caller]
fn holds(raids: Ask, [limit, mean, deviation]: [f64; 3], others: &[(&str, f64)]) {
    let usual = [("max(cost_limit)", limit), ("mean(size)", mean), ("sd(size)", deviation)];
    let all = usual.iter().chain(others).map(|&(measure, value)| (measure, value, 1e-5));
    raids.agrees_with(&all.collect::<Vec<_>>());
}

#[test]
fn tribes_send_what_their_points_buy() {
    let tribe = |points| raids("TribeRough", points, "");
    let of_two = [
        ("mean(kind.Tribal_Penitent)", 0.5),
        ("mean(kind.Tribal_Warrior)", 0.5),
        ("mean(kind.Tribal_Archer)", 1.0),
    ];
    holds(tribe(100), [52.0548, 2.0, 0.0], &of_two);
    holds(
        tribe(500),
        [79.4521, 8.7093, 0.8204],
        &[("P(has_leader)", 0.0), ("mean(kind.Tribal_Archer)", 1.7095)],
    );
    let with_chief = [("P(has_leader)", 0.8656), ("mean(kind.Tribal_Berserker)", 2.3842)];
    holds(tribe(1_000), [120.0, 17.1078, 1.2098], &with_chief);
    let of_horde =
        [("mean(kind.Tribal_Penitent)", 23.8918), ("mean(kind.Tribal_Breacher)", 0.3889)];
    holds(tribe(10_000), [1018.2371, 176.2872, 9.8713], &of_horde);
}

#[test]
fn pirates_without_xenotypes_sometimes_do_not_come() {
    let pirates = |points| raids("Pirate", points, "xenotypes=false");
    holds(
        pirates(300),
        [68.2540, 5.4249, 1.4636],
        &[("P(is_empty)", 0.0563), ("P(size == 0)", 0.0563)],
    );
    let kinds = [("mean(kind.Drifter)", 1.2155), ("mean(kind.Mercenary_Sniper)", 1.9451)];
    holds(pirates(1_000), [125.0, 15.0039, 3.2169], &kinds);
    let of_army = [("P(has_leader)", 0.9414), ("mean(kind.Drifter)", 1.8115)];
    holds(pirates(10_000), [1018.2371, 100.4004, 6.6019], &of_army);
}

#[test]
fn xenotypes_have_their_own_costs() {
    let by_xenotype = [("mean(xenotype.Hussar)", 0.7972), ("mean(xenotype.Baseliner)", 8.5633)];
    holds(raids("Pirate", 1_000, ""), [125.0, 13.0572, 3.3402], &by_xenotype);
    let of_army = [("mean(kind.Drifter)", 0.3633), ("mean(xenotype.Hussar)", 5.4902)];
    holds(raids("Pirate", 10_000, ""), [1018.2371, 82.6417, 5.4217], &of_army);
    holds(
        raids("TribeRoughNeanderthal", 1_000, ""),
        [120.0, 11.1549, 0.7269],
        &[("P(has_leader)", 0.8488)],
    );
    let boars =
        [("mean(kind.WildBoar)", 2.2028), ("P(xenotype.Yttakin + kind.WildBoar > size)", 0.0)];
    holds(raids("PirateYttakin", 1_000, ""), [125.0, 12.3356, 1.9049], &boars);

    // Some 80 pawns a raid make 16 million, among which a share of 0.028 has an error of about 0.00004.
    let wasters = raids("PirateWaster", 10_000, "");
    let share = wasters.estimate("mean(xenotype.Impid) / mean(size)");
    assert!((share - 0.0280).abs() < 0.00005 + 5.0 * 0.00004, "{share}");
}

#[test]
fn mechanoid_bosses_wait_for_their_years() {
    holds(raids("Mechanoid", 500, ""), [220.0, 4.0223, 2.6049], &[("P(is_empty)", 0.0965)]);
    let kinds = [("mean(kind.Mech_Scyther)", 15.7596), ("mean(kind.Mech_Diabolus)", 0.7409)];
    holds(raids("Mechanoid", 10_000, "bosses=true"), [1190.7164, 62.2116, 54.3295], &kinds);
    let third_year = raids("Mechanoid", 10_000, "years=3");
    third_year.gives(&[("max(kind.Mech_Diabolus)", 3.0), ("max(kind.Mech_Warqueen)", 0.0)]);
}

#[test]
fn the_points_are_spent_or_left_over() {
    let spent = "40 * kind.Tribal_Penitent + 45 * kind.Tribal_Archer + 50 * kind.Tribal_Warrior";
    let measure = format!("P({spent} + points_left == 100 and points_left < 40)");
    raids("TribeRough", 100, "").gives(&[(&measure, 1.0)]);
    // Three pawns at 33.3 cost exactly these points, which floats must not decide.
    let cheap = "--set PawnKindDef.Tribal_Penitent.combatPower=33.3";
    let pawns = ask("rimworld.raid", &format!("faction=TribeRough points=99.9 -n 20k {cheap}"));
    pawns.gives(&[("max(size)", 3.0), ("min(points_left)", 0.0)]);
}

#[test]
fn a_table_of_kinds_by_points_takes_a_few_lines() {
    let sandbox = Sandbox::new();
    let table = |sides: &str| {
        let head =
            "model = 'rimworld.raid'\nrequest.faction = 'TribeRough'\nsweep.points = [100, 1000]";
        sandbox
            .write("s.toml", format!("{head}\nsamples = 100000\n[[table]]\ndecimals = 1\n{sides}"));
        sandbox.run(&words("run s.toml --format markdown"))
    };
    let cells = |printed: &str, first: &str| -> Vec<String> {
        let split =
            |line: &str| line.split('|').skip(1).map(|cell| cell.trim().to_owned()).collect();
        printed
            .lines()
            .map(split)
            .find(|cells: &Vec<String>| cells.first().is_some_and(|own| own == first))
            .expect(printed)
    };
    let printed = table("rows = 'kind.*'\ncolumns = 'points'").succeeds();
    assert_eq!(cells(&printed, "Berserker")[2], "2.4");
    assert_eq!(cells(&printed, "Archer")[1], "1.0");
    assert!(!printed.contains("Scyther"), "{printed}");
    let printed = table("rows = 'points'\ncolumns = ['mean(size)', 'kind.*']").succeeds();
    assert_eq!(cells(&printed, "100")[1], "2.0");
    table("rows = 'kind.*'\ncolumns = 'mean(size)'").is_refused_with(&["these rows are measures"]);
}

#[test]
fn what_can_make_no_raid_is_refused() {
    for (request, cause) in [
        ("faction=PlayerColony", "group maker for Combat"),
        ("--set PawnKindDef.Drifter.combatPower=0", "would never be full"),
        ("--set PawnKindDef.Drifter.combatPower=0.001", "more pawns than the limit"),
        ("--set XenotypeDef.Hussar.combatPowerFactor=0", "give Hussar a <combatPowerFactor>"),
        ("faction=Insect", "Megaspider"),
        ("points=0", "points"),
    ] {
        ask("rimworld.raid", request).output(&["mean(size)"]).is_refused_with(&[cause]);
    }
    let too_few = ask("rimworld.raid", "points=10 -n 1k");
    too_few.gives(&[("P(is_empty)", 1.0)]);
    assert!(too_few.output(&["mean(size)"]).stderr.contains("too few points"));
}

#[test]
fn what_the_limit_rules_out_is_impossible() {
    let small = ask("rimworld.raid", "faction=TribeRough points=100 -n 1k");
    let found = small.findings(&["P(has_leader)", "mean(kind.Tribal_ChiefMelee)"]);
    assert_eq!(crate::support::width(&found["results"][0]), 0.0, "{found}");
    assert_eq!(found["results"][1]["estimate"].to_string(), "0.0");
}

#[test]
fn explain_tells_what_was_bought() {
    let line = "explain rimworld.raid -r faction=TribeRough --where has_leader";
    let told = Sandbox::new().run(&words(line)).succeeds();
    assert!(told.contains("combat power above 120") && told.contains("as the leader"), "{told}");
}
