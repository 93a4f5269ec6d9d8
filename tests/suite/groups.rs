//! `group`: several draws as one sample.

use crate::game_files::{rimworld, townsfolk};
use crate::support::{Sandbox, ask, words};

#[test]
fn five_huts_are_five_independent_draws() {
    let expected = [
        ("P(any(outcome == 'tech'))", 1.0 - 0.9_f64.powi(5)),
        ("P(all(gold > 0))", 0.35_f64.powi(5)),
        ("P(sum(outcome == 'tech') == 1)", 5.0 * 0.1 * 0.9_f64.powi(4)),
        ("mean(sum(gold))", 5.0 * 18.5),
        ("mean(best(xp))", 5.0 * (1.0 - 0.9_f64.powi(5))),
        ("P(worst(gold) > 0)", 0.35_f64.powi(5)),
    ];
    ask("civ4.goody", "hp=40 --group 5").gives(&expected);
    ask("civ4.goody", "hp=40 --group 5").works_out_to(13, &expected);
}

#[test]
fn a_starting_team_is_rolled_again_until_it_covers_the_work() {
    // Two adults in three are clerks, who cannot do the only essential work.
    let game = rimworld();
    let defs = game.read("Data/Core/Defs/All.xml").replace(
        "<defName>Show</defName>",
        "<defName>Show</defName><requireCapableColonist>true</requireCapableColonist>",
    );
    game.write("Data/Core/Defs/All.xml", defs);
    let both_cannot: f64 = 4.0 / 9.0;
    for (options, none_can) in [
        ("", both_cannot.powi(21)),
        ("--set generation.team_tries=2", both_cannot.powi(2)),
        ("context=world", both_cannot),
    ] {
        townsfolk(&game, &format!("--group 2 {options}")).gives(&[
            ("P(all(age >= 20))", none_can),
            ("P(all(age < 20))", (1.0 - none_can) / 5.0),
        ]);
    }
    // Each member keeps the age that its backstories were rolled for.
    townsfolk(&game, "--group 3 age=int(14,60)").gives(&[
        ("P(any(age < 20 and adulthood != 'none'))", 0.0),
        ("P(any(age >= 20 and adulthood == 'none'))", 0.0),
    ]);
}

#[test]
fn a_group_is_exported_a_member_to_a_row() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "model = 'custom'\ngroup = 3\ncolumns = { die = 'int(1, 6)', top = 'best(die)', ties = 'sum(die == top)' }");
    sandbox.run(&words("sample s.toml -n 1500 --out s.csv")).succeeds();
    let text = sandbox.read("s.csv");
    assert!(text.starts_with("sample,member,die,top,ties\n"));
    let rows: Vec<Vec<usize>> = text
        .lines()
        .skip(1)
        .map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect())
        .collect();
    assert_eq!(rows.len(), 4500);
    for (sample, members) in rows.chunks(3).enumerate() {
        let top = members.iter().map(|row| row[2]).max().unwrap();
        let ties = members.iter().filter(|row| row[2] == top).count();
        (1..)
            .zip(members)
            .for_each(|(member, row)| assert_eq!(*row, [sample, member, row[2], top, ties]));
    }
}

#[test]
fn the_size_of_a_group_can_be_tuned() {
    let line = "tune civ4.goody -r hp=40 --exact --vary group=1..60 --measure P(any(outcome=='tech')) --target 65%";
    assert_eq!(Sandbox::new().findings(&words(line))["tuned"]["value"], 10);
}

#[test]
fn a_measure_must_say_whose_value_it_means() {
    for (options, measure, cause) in [
        ("--group 5", "mean(gold)", "its own `gold`"),
        ("--group 5", "P(any(gold > 0) | xp > 0)", "its own `xp`"),
        ("--group 5", "P(any(gold == best(gold)))", "inside another"),
        ("", "mean(sum(gold))", "--group"),
        ("--group 5000", "mean(sum(gold))", "limit of 1,000"),
    ] {
        ask("civ4.goody", options).output(&[measure]).is_refused_with(&[cause]);
    }
}
