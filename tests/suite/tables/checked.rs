//! One claim about a whole published table.

use serde_json::{Value, json};

use super::{PRIZES, findings, run};
use crate::support::{Sandbox, encodings, words};

const QUALITY: &str = "model = 'rimworld.quality'\n\
    [[claim]]\ntable = 'quality.wiki'\nrows = 'skill'\ncolumns = 'quality'\n";
pub const BY_LEVEL: &str = "rows = 'level'\ncolumns = 'prize'";

pub fn scenario(table: &str, keys: &str) -> String {
    format!("{PRIZES}[[claim]]\ntable = '''\n{table}'''\n{keys}\n")
}

fn cells(findings: &Value) -> Vec<&Value> {
    let claims = findings["results"].as_array().unwrap().iter().map(|result| &result["claim"]);
    claims.filter(|claim| claim["cell"].is_object()).collect()
}

/// Checks a table in which each `«wrong|right»` is a cell to correct, and gives the number of its cells.
#[track_caller]
pub fn corrects(table: &str, keys: &str) -> usize {
    let [published, right] = [0, 1].map(|side| {
        let parts = table.split(['«', '»']).enumerate();
        let chosen = |(index, part): (usize, &'_ str)| match index % 2 {
            0 => part.to_owned(),
            _ => part.split('|').nth(side).unwrap().to_owned(),
        };
        parts.map(chosen).collect::<String>()
    });
    let found = findings(&scenario(&published, keys), "check");
    assert_eq!(found["checked_tables"][0]["corrected"], right);
    let with = |verdict| cells(&found).iter().filter(|claim| claim["verdict"] == verdict).count();
    assert_eq!((with("refuted"), with("inconclusive")), (table.matches('«').count(), 0), "{table}");
    cells(&found).len()
}

#[test]
fn the_quality_table_gets_its_twenty_corrections_and_keeps_every_other_byte() {
    let corrections = "1 Good 0.86; 2 Awful 20.23; 2 Poor 53.17; 2 Normal 23.56; 3 Awful 9.12; 3 Poor 50.75; \
        3 Normal 33.45; 3 Good 6.38; 4 Awful 4.78; 4 Poor 45.22; 5 Poor 34.67; 5 Normal 47.20; 5 Good 14.65; \
        6 Poor 24.27; 6 Normal 52.10; 6 Good 20.39; 7 Poor 15.49; 8 Awful 0.14; 8 Poor 9.00; 8 Good 33.50";
    let published = include_str!("quality.wiki").replace('\r', "");
    let mut lines: Vec<String> = published.lines().map(str::to_owned).collect();
    for correction in corrections.split("; ").map(words) {
        let line =
            lines.iter().position(|line| *line == format!("! {}", correction[0])).unwrap() + 1;
        let column =
            ["Awful", "Poor", "Normal", "Good"].iter().position(|own| *own == correction[1]);
        let mut cells: Vec<String> = lines[line][2..].split(" || ").map(str::to_owned).collect();
        cells[column.unwrap()] = format!("{}%", correction[2]);
        lines[line] = format!("| {}", cells.join(" || "));
    }
    let right = lines.join("\n") + "\n";

    let sandbox = Sandbox::new();
    sandbox.write("s.toml", QUALITY).write("quality.wiki", &published);
    let found = sandbox.findings(&words("check s.toml"));
    assert_eq!(cells(&found).len(), 54);
    let wrong: Vec<_> =
        cells(&found).into_iter().filter(|claim| claim["verdict"] != "supported").collect();
    assert_eq!((wrong.len(), &wrong[0]["cell"]), (20, &json!({ "row": "1", "column": "Good" })));
    let summary = found["checked_tables"][0]["summary"].as_str().unwrap();
    assert!(
        summary.chars().count() <= 500 && summary.contains("8: Awful 0.14%, Poor 9.00%"),
        "{summary}"
    );
    for format in ["check s.toml", "check s.toml --format wiki"] {
        let output = sandbox.run(&words(format));
        assert!(output.code == 1 && output.stdout.contains(right.trim_end()), "{}", output.stdout);
    }
    for (published, right) in encodings(&published).into_iter().zip(encodings(&right)) {
        sandbox.write("quality.wiki", published).run(&words("run s.toml --out out")).succeeds();
        assert_eq!(std::fs::read(sandbox.path("out/quality-corrected.wiki")).unwrap(), right);
    }
    sandbox.write("quality.wiki", &right).run(&words("check s.toml")).succeeds();
}

#[test]
fn every_syntax_gives_the_same_table_back() {
    for table in [
        "Level,Low gold,HIGH_GOLD,old map\n1,25%,25%,50%\n2,20.0%,«41.0|40.0»%,40%\n",
        "Level;Low gold;High gold;Old map\n1;25 %;25 %;50 %\n2;20,0 %;«41,0|40,0» %;40 %\n",
        "Level\tLow gold\tHigh gold\tOld map\n1\t0.25\t0.25\t0.5\n2\t0.2\t«0.41|0.40»\t0.4\n",
        "Level   Low gold   High gold   Old map\n1       25%        25%         50%\n2       20%        «41|40»%         40%\n",
        "Text.\n\n| Level | **Low gold** | [High gold](u) | Old map |\n|--|--:|--|--|\n| 1 | 25% | 25% | 50% |\n| 2 | 20% | *«41|40»%* | 40% |\n",
        "Level,Low gold (%),High gold (%),Old map (%)\nLevel 1,25,25,50\nLevel 2,20,«0.4|40.0»,40\n",
        "Level / chance in %,Low gold,High gold,Old map\n1,25,25,50\n2,20,«0.4|40.0»,40\n",
        "Prizes,,,\nLevel,Low gold,High gold,Old map\n1,25%,25%,50%\n2,20%,«4|40»%,40%\n",
        "Level,Low gold,High gold,Old map\n1,25,25,50\n2,20,«400|40»,40\n",
        "Level,Low gold,High gold,Old map\n1,1 in 4,1/4,45-55%\n2,1 in «6|5»,«<30|40»%,>30%\n",
    ] {
        assert_eq!(corrects(table, BY_LEVEL), 6, "{table}");
    }
}

#[test]
fn a_wikis_markup_totals_and_dashes_are_read_and_what_is_left_out_is_named() {
    let table = "{| class=\"wikitable\"\n|+ Prizes <ref>In 1.0 | 1.1</ref>\n\
        ! rowspan=2 | [[Level]] !! colspan=3 | Chance (%) !! rowspan=2 | Total !! rowspan=2 | Mean gold\n\
        |-\n! [[Gold|Low gold]] !! {{nowrap|High gold}} !! Old maps<sup>[1]</sup>\n\
        |-\n! 0\n| style=\"color:red\" | 33.3 || &lt;0.01 || data-sort-value=\"«66.6|66.7»\" | ''«66.6|66.7»'' || 99.9 || 3.33\n\
        |-\n! 7\n| 10 || — || || 100 || 701\n\
        |-\n! Total\n| 43.3 || 70 || 86.6 || ||\n|}\n";
    let side = |side: usize| {
        let chosen = |(index, part): (usize, &str)| {
            part.split('|').nth(side).filter(|_| index % 2 == 1).unwrap_or(part).to_owned()
        };
        table.split(['«', '»']).enumerate().map(chosen).collect::<String>()
    };
    let found = findings(&scenario(&side(0), BY_LEVEL), "check");
    assert_eq!(
        (cells(&found).len(), &found["checked_tables"][0]["corrected"]),
        (6, &json!(side(1)))
    );
    let warnings = found["warnings"].to_string();
    for part in [
        "column \\\"Total\\\"",
        "row \\\"Total\\\"",
        "2 cells that are blank",
        "7, High gold (about 70%)",
    ] {
        assert!(warnings.contains(part), "{warnings}");
    }
}

#[test]
fn tables_of_any_orientation_are_checked() {
    let turned = "Prize,1,2\nLow gold,25%,20%\nHigh gold,25%,«50|40»%\n";
    assert_eq!(corrects(turned, "rows = 'prize'\ncolumns = 'level'"), 4);
    assert_eq!(
        corrects("Prize,Chance,Mean gold\nOld map,«0|50»%,0\nLow gold,25%,10\n", "rows = 'prize'"),
        4
    );
    let two_keys = "Level,No,Yes\n1,25%,40%\n3,50%,«66|67»%\n";
    assert_eq!(
        corrects(two_keys, "rows = 'level'\ncolumns = 'lucky'\nmeasure = 'P(gold > 10)'"),
        4
    );
    let spanning =
        ",Not lucky,,Lucky,\nLevel,Low gold,High gold,Low gold,High gold\n1,25%,25%,20%,«25|40»%\n";
    assert_eq!(corrects(spanning, "rows = 'level'\ncolumns = ['lucky', 'prize']"), 4);
    let nested = "Lucky,Level,High gold\nNo,1,25%\n,2,40%\nYes,1,«25|40»%\n";
    assert_eq!(corrects(nested, "rows = ['lucky', 'level']\ncolumns = 'prize'"), 3);
    assert_eq!(
        corrects(
            "Level,1,7\nMean gold,252.5,«1,701|701»\n"
                .replace(',', "\t")
                .replace("1\t701", "1,701")
                .as_str(),
            "columns = 'level'"
        ),
        2
    );
    let renamed = "Level,Jackpot,Notes\n1,«20|25»%,rare\n";
    assert_eq!(
        corrects(renamed, &format!("{BY_LEVEL}\nnames.Jackpot = 'high_gold'\nskip = 'Notes'")),
        1
    );
    assert_eq!(
        corrects(
            "Level,Low gold\n1,25.3%\n2,«21.0|20.0»%\n",
            &format!("{BY_LEVEL}\nwithin = '0.5%'")
        ),
        2
    );
}

#[test]
fn a_correction_is_written_as_its_neighbours_are() {
    for table in [
        "Level,Low gold,High gold\n7,1/10,«6/10|7/10»\n5,«1/10|1/8»,«1/2|5/8»\n",
        "Level;Low gold;High gold\n5;12,5%;«never|62,50%»\n",
    ] {
        corrects(table, BY_LEVEL);
    }
    let keyed = "{|\n! Level !! Low gold\n|-\n| 1 || data-sort-value=\"0.005\" | <0.01%\n|}";
    assert_eq!(
        findings(&scenario(keyed, BY_LEVEL), "check")["checked_tables"][0]["corrected"],
        keyed.replace("0.005", "25").replace("<0.01", "25.00")
    );
    let padded = "{|\n! Level !! Low gold\n|-\n| 17 || {{sort|0150|15.0%}}\n|}";
    assert_eq!(
        findings(&scenario(padded, BY_LEVEL), "check")["checked_tables"][0]["corrected"],
        padded.replace("0150|15.0", "0050|5.0")
    );
    let joined = "Level\tLucky: No, Low gold\tLucky: Yes, Low gold\n1\t25%\t«25|20»%\n";
    assert_eq!(corrects(joined, "rows = 'level'\ncolumns = ['lucky', 'prize']"), 2);
}

#[test]
fn what_cannot_be_read_or_matched_is_refused_with_its_place() {
    for (table, causes) in [
        (
            "Level,Low glod,Hi gold\n1,25%,25%\n",
            &["`Low glod`", "did you mean `Low gold`", "`Hi gold`", "s.toml:8"][..],
        ),
        (
            "Level,Low gold\n1,25%\n2,lots\n",
            &["row `2`", "column `Low gold`", "`lots`", "s.toml:10"],
        ),
        ("Level,Low gold\n1,lots\n2,20%\n", &["`lots`"]),
        ("Level,Low gold\n1-3,25%\n", &["`1-3` is not one value"]),
        ("Level,Low gold\n5+,12%\n", &["`5+` is not one value"]),
        ("Level,Low gold,Low gold\n1,25%,20%\n", &["two columns stand for `Low gold`"]),
        ("Level,Low gold\n1,25%\n1,20%\n", &["two rows"]),
        ("Level,Low gold,High gold\n1,5,5\n", &["no percent sign", "unit = \"%\""]),
        ("Level,Mean gold\n1,252 gold\n2,0.4 stacks\n", &["another unit"]),
        ("Level,Mean gold\n1,252%\n2,402%\n", &["counts in percent"]),
        (
            ",Usual,,Lucky\nLevel,Low gold,Old map,High gold\n1,25%,50%,40%\n",
            &["seems to set `lucky`"],
        ),
        (",Low gold,\nLevel,Old map,or less\n1,50%,75%\n", &["`or less`"]),
        ("Level,Low gold\n1,-\n", &["no figure to check"]),
        (
            "{|\n! Level !! [[Low gold|Low gold or better]]\n|-\n| 1 || 50%\n|}",
            &["`Low gold or better`"],
        ),
        (
            "{|\n! Level !! Low gold\n|-\n| colspan=2 | When lucky\n|-\n| 1 || 20%\n|}",
            &["`When lucky`"],
        ),
        ("{|\n! Level !! Low gold\n|-\n| 1 || {{Odds|4}}\n|}", &["template"]),
    ] {
        run(&scenario(table, BY_LEVEL), "check").is_refused_with(causes);
    }
    let sandbox = Sandbox::new();
    sandbox
        .write("s.toml", QUALITY)
        .write("quality.wiki", "{|\r! Skill !! Good\r|-\r| 1 || 1%\r|}");
    sandbox.run(&words("check s.toml")).is_refused_with(&["old Mac"]);
    let table = "Level,Low gold\n1,25%\n";
    run(&scenario(table, "rows = 'levle'"), "check").is_refused_with(&["did you mean `level`"]);
    run(&scenario(table, "rows = 'level'\nis = '1'"), "check")
        .is_refused_with(&["`is` cannot stand here"]);
    run(&scenario(table, ""), "check").is_refused_with(&["needs `rows`"]);
    run(QUALITY, "check").is_refused_with(&["quality.wiki"]);
}

#[test]
fn a_sampled_correction_has_only_digits_that_are_supported() {
    let scenario = scenario(
        "Level,Low gold,High gold\n1,35.000%,25.000%\n",
        &format!("{BY_LEVEL}\nexact = false"),
    );
    let found = findings(&scenario, "check -n 1M");
    assert_eq!(
        found["checked_tables"][0]["corrected"],
        "Level,Low gold,High gold\n1,25%,25.000%\n"
    );
    assert_eq!(cells(&found)[1]["verdict"], "inconclusive");
}

#[test]
fn a_table_is_one_claim_with_one_expectation() {
    let wrong =
        scenario("Level,Low gold\n1,25%\n2,25%\n", &format!("{BY_LEVEL}\nexpect = 'refuted'"));
    assert!(run(&wrong, "check").succeeds().contains("Claims checked: 1. Not as expected: 0."));
    assert_eq!(run(&wrong.replace("2,25%", "2,20%"), "check").code, 1);
}

#[test]
fn the_rows_names_are_found_by_their_header_unless_a_measure_has_that_name() {
    assert_eq!(
        corrects("#,Level,Low gold\n1,2,20%\n2,1,25%\n", &format!("{BY_LEVEL}\nskip = '#'")),
        2
    );
    let alike =
        scenario("Rank,Level\n1,252.5\n7,701\n", "rows = 'level'").replace("'Mean gold'", "Level");
    run(&alike, "check").succeeds();
}

#[test]
fn the_note_under_a_table_does_not_give_all_its_rows_the_scenarios_setting() {
    let note = |table: &str, keys: &str| {
        run(&scenario(table, keys), "check --format markdown").succeeds().replace('\u{a0}', " ")
    };
    let exception = "Where a claim or its table names other settings, those apply.";
    let by_level = note("Level,Low gold\n1,25%\n2,20%\n", BY_LEVEL);
    assert!(by_level.contains("level = 1") && by_level.contains(exception), "{by_level}");
    let at_one_level = note("Level,Low gold\n1,25%\n", BY_LEVEL);
    assert!(at_one_level.contains("level = 1") && !at_one_level.contains(exception));
}

#[test]
fn every_caption_allows_for_a_claim_with_settings_of_its_own() {
    for (of_scenario, of_claim) in [
        ("rules = 'documented'", "rules = 'game'"),
        ("request.turn = 5", "request.turn = 30"),
        ("set.'GOODY_LOW_GOLD.iGold' = 30", "set.'GOODY_LOW_GOLD.iGold' = 40"),
    ] {
        let scenario = format!(
            "model = 'civ4.goody'\nexact = true\n{of_scenario}\n\
             [[claim]]\nsays = 'Gold'\nmeasure = 'mean(gold)'\nis = '> 0'\n{of_claim}"
        );
        for command in ["check", "check --format markdown"] {
            let printed = run(&scenario, command).succeeds();
            assert!(printed.contains("Where a claim or its table names other"), "{printed}");
        }
    }
}
