//! A published table that could be read in more ways than one.

use super::checked::{BY_LEVEL, corrects, scenario};
use super::{findings, run};

#[test]
fn shares_are_read_in_the_direction_in_which_they_add_up() {
    let dice = "model = 'custom'\ncolumns = { roll = 'int(1, 4)', high = 'roll > 1', odd = 'mod(roll, 2) == 1' }\n";
    for table in [
        "High,No,Yes\nNo,0%,100%\nYes,67%,33%",
        "High,No,Yes\nNo,0%,50%\nYes,100%,50%",
        "High,No,Yes\nNo,0%,25%\nYes,50%,25%",
    ] {
        run(
            &format!("{dice}[[claim]]\ntable = '''\n{table}'''\nrows = 'high'\ncolumns = 'odd'"),
            "check",
        )
        .succeeds();
    }
}

#[test]
fn a_slip_does_not_change_what_the_shares_are_shares_of() {
    // The higher of two dice is h in 2h - 1 ways, and the first die is that high in h of them.
    let dice =
        "model = 'custom'\ncolumns = { first = 'int(1, 3)', higher = 'max(first, int(1, 3))' }\n";
    let check = |table: &str, keys: &str| {
        let claim =
            format!("table = '''\nFirst,1,2,3\n{table}'''\nrows = 'first'\ncolumns = 'higher'");
        run(&format!("{dice}[[claim]]\n{claim}\n{keys}"), "check --json")
    };
    let corrected = |table, keys| {
        let summary = &check(table, keys).json()["scenarios"][0]["checked_tables"][0]["summary"];
        summary.as_str().unwrap().split_once("(oddsmith). ").unwrap().1.to_owned()
    };
    let by_column = "1,100%,33%,20%\n2,0%,67%,20%\n3,0%,0%,50%";
    assert_eq!(corrected(by_column, ""), "3: 3 50% → 60%");
    let of_all = "1,11%,11%,11%\n2,0%,22%,11%\n3,0%,0%,43%";
    let refusal = check(of_all, "");
    assert!(refusal.code == 2 && (refusal.stdout + &refusal.stderr).contains("shares_of"));
    assert_eq!(corrected(of_all, "shares_of = 'table'"), "3: 3 43% → 33%");
}

#[test]
fn a_reading_that_the_figures_contradict_is_refused_and_not_corrected() {
    let wiki = |rows: &str| format!("{{|\n{rows}\n|}}");
    for (table, keys, cause) in [
        ("Level,Low gold\n1,25%\n2 (or more),9%\n".to_owned(), "", "not one value"),
        ("Level,Low gold\nNot 2,80%\n".to_owned(), "", "not one value"),
        ("Level,Low gold\n1,25%\n2 (blessed),9%\n".to_owned(), "", "its number alone"),
        ("Level,Low gold\nLucky 1,20%\n".to_owned(), "", "speaks of `lucky`"),
        ("Level (lucky),Low gold\n1,20%\n".to_owned(), "", "speaks of `lucky`"),
        (",Lucky,\nLevel,Low gold,Old map\n1,20%,40%\n".to_owned(), "", "speaks of `lucky`"),
        (wiki("|+ When lucky\n! Level !! Low gold\n|-\n| 1 || 20%"), "", "speaks of `lucky`"),
        (
            wiki("! Level !! Low gold\n|-\n| 1 || 25%\n|-\n| 2 {{Star}} || 9%"),
            "",
            "its number alone",
        ),
        (wiki("! Level !! High gold\n|-\n| 0 || {{Less than|0.01%}}"), "", "stand for a sign"),
        (
            "Level,Low gold,Old map\n1,25%,50%\nLevel,Old map,Low gold\n2,40%,20%\n".to_owned(),
            "skip = 'Level'",
            "this row was skipped",
        ),
        ("Level,Low gold,High gold\n1,0.25,0.25\n0,0.33,<1%\n".to_owned(), "", "a fraction or"),
        (wiki("! Level !! High gold\n|-\n| 0 || {{Under}}0.05%"), "", "stand for a sign"),
        ("Level,Low gold\n197,0.5\n997,0.1\n".to_owned(), "", "read as fractions"),
        ("Prize,1,2\nLow gold,25%,20%\n".to_owned(), "", "swap `rows` and `columns`"),
    ] {
        run(&scenario(&table, &format!("{BY_LEVEL}\n{keys}")), "check").is_refused_with(&[cause]);
    }
    for (table, keys) in [
        ("Level,Low gold,Old map,High gold\n1 (new),25%,50%,«5|25»%\n2 (old),20%,40%,40%\n", ""),
        ("Level,Low gold\n0,0.33333333333333337\n4,0.14285714285714285\n", ""),
        ("Level (lucky),Low gold\n1,«25|20»%\n", "request.lucky = true"),
        ("Level,Low gold,High gold\n1,0.25,«0.35|0.25»\n0,0.33,<1%\n", "unit = 'fraction'"),
        ("{|\n! Level !! High gold\n|-\n| 0 || {{lt}}0.01%\n|}", ""),
    ] {
        corrects(table, &format!("{BY_LEVEL}\n{keys}"));
    }
}

#[test]
fn a_table_for_another_difficulty_is_not_corrected_to_the_default() {
    // Prince's list has one high gold fewer than Noble's.
    let check = |difficulty: &str, keys: &str| {
        let table = format!(
            "{{|\n|+ Huts on {difficulty} difficulty\n! Outcome !! Chance\n\
             |-\n| Low gold || 21%\n|-\n| High gold || 11%\n|-\n| Map || 11%\n|}}"
        );
        let claim = format!("table = '''\n{table}'''\nrows = 'outcome'\n{keys}");
        run(&format!("model = 'civ4.goody'\n[[claim]]\n{claim}"), "check")
    };
    check("Prince", "").is_refused_with(&["do not fit difficulty = noble"]);
    check("Prince", "request.difficulty = 'prince'").succeeds();
    assert!(check("Noble", "").stdout.contains("High gold: Chance 11% → 16%"));
}

#[test]
fn another_request_is_noticed_wherever_a_table_names_it() {
    let huts = "! Outcome !! Chance\n|-\n| Settler || 10.5%\n|-\n| Warrior || 10.5%";
    for (table, keys) in [
        (format!("|+ Huts on Settler\n{huts}"), "rows = 'outcome'"),
        (format!("{huts}\n|-\n| colspan=2 | On Chieftain"), "rows = 'outcome'"),
        (
            "! Speed !! Gold on Deity\n|-\n| Normal || 10.5".to_owned(),
            "rows = 'speed'\nmeasure = 'mean(gold)'",
        ),
    ] {
        let claim = format!("table = '''\n{{|\n{table}\n|}}'''\n{keys}");
        run(&format!("model = 'civ4.goody'\n[[claim]]\n{claim}"), "check")
            .is_refused_with(&["do not fit difficulty = noble"]);
    }
}

#[test]
fn a_table_that_is_mostly_wrong_gets_a_warning() {
    let found = findings(&scenario("Level,Low gold\n1,9%\n2,9%\n3,9%\n", BY_LEVEL), "check");
    assert!(found["warnings"].to_string().contains("Most of it is wrong"));
}
