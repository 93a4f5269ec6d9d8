//! `[[table]]`, and the finished scenarios that end in one.

use super::{PRIZES, findings, run};
use crate::support::{Sandbox, project, words};

/// The rows of the first table that a scenario prints as Markdown, and the text below it.
fn table_of(scenario: &str, options: &str) -> (Vec<String>, String) {
    let printed = run(scenario, &format!("run --format markdown {options}")).succeeds();
    let lines = printed.lines().skip_while(|line| !line.starts_with('|'));
    let rows =
        lines.clone().take_while(|line| line.starts_with('|')).filter(|line| !line.contains("---"));
    let plain = |line: &str| line.replace("&lt;", "<").replace("&gt;", ">").replace('\\', "");
    let rows = rows.map(|line| plain(line.trim_matches(['|', ' '])).replace(" | ", ", ")).collect();
    (rows, plain(&lines.skip_while(|line| line.starts_with('|')).collect::<String>()))
}

fn shipped(name: &str) -> String {
    let scenario = std::fs::read_to_string(project(&format!("scenarios/{name}.toml"))).unwrap();
    assert!(scenario.lines().count() <= 10, "{name}");
    scenario
}

#[test]
fn a_table_has_labels_the_declared_order_and_even_decimals() {
    let scenario = format!(
        "{PRIZES}sweep.level = [0, 3, 100000]\n[[table]]\nrows = 'level'\ncolumns = ['prize', 'Mean gold']\ndecimals = 2"
    );
    let (rows, notes) = table_of(&scenario, "");
    let expected = [
        "Level, Low gold, High gold, Old map, Mean gold",
        "0, 33.33%, –, 66.67%, 3.33",
        "3, 16.67%, 50.00%, 33.33%, 501.67",
        "100,000, <0.01%, >99.99%, <0.01%, 999.97",
    ];
    assert_eq!(rows, expected);
    assert!(
        notes.contains("A dash means impossible") && notes.contains("<0.01% can happen"),
        "{notes}"
    );
}

#[test]
fn rows_and_columns_can_be_keys_variants_or_the_models_columns() {
    let rows = |rest: &str| table_of(&format!("{PRIZES}{rest}"), "").0;
    assert_eq!(
        rows("[[table]]\nrows = 'prize'\ncolumns = 'lucky'"),
        [
            "Prize, Lucky: No, Lucky: Yes",
            "Low gold, 25%, 20%",
            "High gold, 25%, 40%",
            "Old map, 50%, 40%"
        ]
    );
    assert_eq!(
        rows("[[table]]\nrows = 'prize'\ncolumns = ['Chance', 'mean(gold)']")[2],
        "High gold, 25%, 1,000"
    );
    let with_variant = rows(
        "[[variant]]\nname = 'Lucky'\nrequest.lucky = true\n[[table]]\nrows = 'gold > 0'\ncolumns = 'prize'\ndecimals = 0",
    );
    assert_eq!(
        with_variant[2..],
        ["base, Yes, 50%, 50%, –", "Lucky, No, –, –, 100%", "Lucky, Yes, 33%, 67%, –"]
    );
    let of_measure = "sweep.level = [1, 3]\n[[table]]\nrows = 'level'\ncolumns = 'lucky'\nmeasure = 'P(gold > 10)'\nwhere = 'gold > 0'\ndecimals = 1";
    assert_eq!(rows(of_measure)[1..], ["1, 50.0%, 66.7%", "3, 75.0%, 85.7%"]);
}

#[test]
fn samples_go_on_until_the_digits_are_earned_or_the_table_says_that_they_are_not() {
    let scenario = format!(
        "exact = false\n{PRIZES}[[table]]\nrows = 'lucky'\ncolumns = 'prize'\ndecimals = 1"
    );
    assert_eq!(
        table_of(&scenario, "").0[1..],
        ["No, 25.0%, 25.0%, 50.0%", "Yes, 20.0%, 40.0%, 40.0%"]
    );
    let (rows, notes) = table_of(&scenario, "-n 500k");
    assert_eq!(rows[1], "No, 25%, 25%, 50%");
    assert!(notes.contains("too few for a decimal"), "{notes}");
    assert!(table_of(&scenario, "-n 500").0[1].contains('–'));
}

#[test]
fn a_table_of_a_sampled_distribution_is_exact_where_it_can_be_and_keeps_its_counts() {
    let scenario = format!(
        "samples = 1000\n{PRIZES}sweep.level = [3, 4]\n[[table]]\nof = 'prize'\nby = 'level'"
    );
    assert_eq!(
        table_of(&scenario, "").0[1..],
        ["3, 16.67%, 50.00%, 33.33%", "4, 14.29%, 57.14%, 28.57%"]
    );
    assert_eq!(findings(&scenario, "run")["distributions"][0]["groups"][0]["samples"], 1000);
}

#[test]
fn the_notes_say_what_holds_in_every_cell() {
    let (_, notes) = table_of(&shipped("crafting-quality"), "");
    assert!(notes.replace('\u{a0}', " ").contains("inspired = no"), "{notes}");
    let (_, notes) = table_of(
        "model = 'rimworld.meditation'\nsweep.focus = ['none', 'anima tree']\n\
         table = [{ rows = 'focus', columns = 'mean(days)' }]",
        "-n 100",
    );
    assert!(notes.contains("is an assumption") && !notes.contains("focus = none"), "{notes}");
}

#[test]
fn a_grid_of_the_same_names_says_which_side_is_which() {
    let (rows, _) = table_of(
        "model = 'civ4.combat'\n\
         sweep = { 'attacker.unit' = ['warrior', 'archer'], 'defender.unit' = ['warrior', 'archer'] }\n\
         table = [{ rows = 'attacker.unit', columns = 'defender.unit', measure = \"P(result == 'wins')\" }]",
        "",
    );
    assert!(rows[0].starts_with("Attacker") && rows[0].ends_with("Defender, Warrior, Archer"));
}

#[test]
fn all_factions_are_those_that_have_people() {
    let scenario = "model = 'rimworld.pawn'\ntable = [{ rows = 'faction', columns = 'gender' }]";
    let rows = table_of(scenario, "-n 100").0.concat();
    assert!(rows.contains("Pirate gang") && !rows.contains("Mechanoid"), "{rows}");
}

#[test]
fn a_table_that_cannot_be_made_is_refused() {
    for (table, cause) in [
        ("rows = 'prise'", "did you mean `prize`"),
        ("rows = 'level'\ncolumns = 'prize'", "no list of values"),
        ("rows = 'lucky'", "nothing to put in its cells"),
        ("rows = 'lucky'\ncolumns = ['prize', 'mean(glod)']", "did you mean `gold`"),
        ("rows = 'floor(glod / 10)'\ncolumns = 'prize'", "did you mean `gold`"),
        ("rows = 'lucky'\ncolumns = 'gold / 3'", "no list of values"),
        ("rows = 'Mean gold'", "goes under `columns`"),
        ("rows = ['lucky', 'lucky']\ncolumns = 'prize'", "twice"),
        ("rows = 'prize'\nof = 'prize'", "`of` cannot stand here"),
        ("rows = 'prize'\ndecimals = 1.5", "whole number"),
        ("columns = 'prize'", "`rows` is missing"),
        ("rows = ['gold', 'gold + 0']", "limit"),
    ] {
        run(&format!("{PRIZES}[[table]]\n{table}"), "run").is_refused_with(&[cause]);
    }
}

#[test]
fn the_finished_tables_have_the_sheets_figures() {
    let quality = table_of(&shipped("crafting-quality"), "").0;
    assert_eq!(quality[0], "Skill, Awful, Poor, Normal, Good, Excellent, Masterwork, Legendary");
    assert_eq!(quality[9], "8, 0.14%, 9.00%, 50.82%, 33.50%, 6.40%, 0.15%, –");
    // The weights are 5, 15, 60 Q and 20 Q.
    assert_eq!(table_of(&shipped("rituals"), "").0[6], "50%, 8.3%, 25.0%, 50.0%, 16.7%");
    // Of the 20 entries, healing is refused for an unhurt unit.
    let noble =
        "Noble, 21.1%, 15.8%, 10.5%, –, 10.5%, 5.3%, –, 10.5%, –, 10.5%, 10.5%, 5.3%, <0.1%";
    assert_eq!(table_of(&shipped("hut-outcomes"), "").0[4], noble);
    let (xenotypes, _) = table_of(&shipped("xenotypes-by-faction"), "-r faction=PirateWaster");
    let cells = |row: usize| xenotypes[row].split(", ");
    let share = |name| cells(0).zip(cells(1)).find(|(header, _)| *header == name).unwrap().1;
    assert_eq!(
        ["Waster", "Impid", "Hussar", "Starjack"].map(share),
        ["72.5%", "2.5%", "5.0%", "1.0%"]
    );
}

#[test]
fn what_a_finished_scenario_prints_passes_a_check_of_it_and_has_a_picture() {
    for (name, keys) in [
        ("crafting-quality", "rows = 'skill'\ncolumns = 'quality'"),
        ("rituals", "rows = 'quality'\ncolumns = 'outcome'"),
        ("hut-outcomes", "rows = 'difficulty'\ncolumns = 'outcome'"),
    ] {
        let (sandbox, scenario) = (Sandbox::new(), shipped(name));
        let model = scenario.lines().find(|line| line.starts_with("model")).unwrap();
        sandbox
            .write("s.toml", &scenario)
            .write("c.toml", format!("{model}\n[[claim]]\ntable = 't.txt'\n{keys}"));
        for format in ["markdown", "wiki"] {
            let printed =
                sandbox.run(&words(&format!("run s.toml --out out --format {format}"))).succeeds();
            sandbox.write("t.txt", &printed).run(&words("check c.toml")).succeeds();
            if let Some((_, rest)) = printed.split_once("[[File:") {
                assert!(sandbox.path("out").join(rest.split('|').next().unwrap()).exists());
            }
            assert!(printed.contains(".png"), "{printed}");
        }
    }
}
