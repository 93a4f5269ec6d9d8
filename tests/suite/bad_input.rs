//! Bad input gets exit 2 and its cause, and leaves an earlier report whole.

use crate::support::{Sandbox, files_in, words};

const HUTS: &str = "model = 'civ4.goody'";
const PAWNS: &str = "model = 'rimworld.pawn'";
const OWN: &str = "model = 'custom'\ncolumns.x = 'n'";
const RUNS: &str = "model = 'rimworld.meditation'";

#[test]
fn a_bad_scenario_names_its_cause_and_leaves_the_earlier_report() {
    let deep = format!("measures.m = 'mean({}gold{})'", "(".repeat(5000), ")".repeat(5000));
    let long = format!("measures.m = 'mean({}1)'", "gold + ".repeat(10_000));
    let many: String = (0..10_001).map(|n| format!("columns.c{n} = '1'\n")).collect();
    let wide: String =
        (0..70).map(|n| format!("measures.m{n} = 'median(gold / 7 + {n})'\n")).collect();
    #[rustfmt::skip]
    let cases: &[(&str, &str, &[&str])] = &[
        ("", "", &["names no `model`"]),
        ("model = 'civ4.goodie'", "", &["s.toml:1:", "did you mean `civ4.goody`"]),
        (HUTS, "sampels = 5", &["s.toml:2:", "did you mean `samples`"]),
        (HUTS, "samples = 0", &["1 or more"]),
        (HUTS, "samples = 2e12", &["limit of 1e12"]),
        (HUTS, "confidence = 99", &["`confidence` must be"]),
        (HUTS, "seed = -1", &["seed"]),
        (HUTS, "rules = 'wiki'", &["`game`, `documented`"]),
        (HUTS, "rules = 'kmud'", &["s.toml:2:9", "did you mean `kmod`", "`caveman2cosmos`"]),
        (HUTS, "rules = 2022", &["s.toml:2:9", "civ4.goody has no rule set `2022`"]),
        (HUTS, "variant = [{ name = 'v', rules = 'kmud' }]", &["s.toml:2:34", "`kmod`"]),
        (HUTS, "claim = [{ rules = 'kmud', measure = 'max(xp)', is = '5' }]", &["s.toml:2:20"]),
        (HUTS, "sweep = { rules = ['game', 'kmud'], speed = 'all' }", &["s.toml:2:28", "`kmod`"]),
        (HUTS, "title = ", &["not valid TOML"]),
        (HUTS, "game = \"C:\\Games\"", &["single quotes"]),
        (HUTS, "game = \"C:\\temp\"", &["single quotes"]),
        (HUTS, "title\u{a0}= 'Huts'", &["no-break space"]),
        (HUTS, "```", &["backticks"]),
        (HUTS, "seed = 1\rsamples = 5", &["line endings"]),
        (HUTS, "title = “Huts”", &["curly quotes"]),
        (HUTS, "measures.m = \"P(outcome == \"tech\")\"", &["use single ones"]),
        (HUTS, "request.difficulty = deity", &["put it in quotes: \"deity\""]),
        (HUTS, "difficulty = 'deity'", &["under [request]"]),
        (HUTS, "samples = '10.000'", &["10000 or 10k"]),
        (HUTS, "measures.m = 'P(gold > 1,000)'", &["no commas"]),
        (HUTS, "measures.m = 'mean(min(gold, 1,000))'", &["1000 for one number, or `1, 0` for two"]),
        (HUTS, "measures.m = 'P(gold > 5 AND xp == 0)'", &["write `and`"]),
        (HUTS, "request.turn = 1,500", &["1500 for one number"]),
        (HUTS, "request = { turn = 1,500 }", &["1500 for one number"]),
        (HUTS, "set.GOODY_LOW_GOLD.iGold = '1,500'", &["1500 for one number"]),
        (HUTS, "sweep.turn = [500, 1,500]", &["1500 for one number, or `1, 500` for two"]),
        (HUTS, "sweep.turn = [\n1,500,\n2,500,\n]", &["1500 for one number"]),
        (HUTS, "sweep.turn = [1,000]", &["1000 for one number"]),
        (HUTS, "sweep.turn = '0..1,000 step 500'", &["1000 for one number"]),
        (HUTS, "chart = [{ of = 'gold', range = [0, 1,500] }]", &["1500 for one number"]),
        (HUTS, "request.turn = '10-10'", &["subtracts", "int(10, 10)"]),
        (OWN, "request.n = [[0, 1], [5, 1,500]]", &["1500 for one number"]),
        (OWN, "request.n = '2-4'", &["subtracts, which gives -2", "int(2, 4)"]),
        (OWN, "request.n = '0.5 - 1.5'", &["subtracts, which gives -1", "uniform(0.5, 1.5)"]),
        (HUTS, "claim = [{ measure = 'P(gold > 0)', is = '30%', within = 0.1 }]",
            &["29.9% to 30.1%", "20% to 40%"]),
        (HUTS, "variant = [{ name = 'v' }]\nclaim = [{ measure = 'P(gold > 0)', variant = 'v', \
             difference = '2%', within = '0.1' }]", &["1.9% to 2.1%", "-8% to 12%"]),
        (HUTS, "game = 'nowhere'", &["nowhere does not exist"]),
        (HUTS, "request.dificulty = 'deity'", &["did you mean `difficulty`"]),
        (HUTS, "request.difficulty = 'diety'", &["did you mean `deity`"]),
        (HUTS, "request.hp = 101", &["`hp` must be a whole number from 1 to 100"]),
        (HUTS, "request.turn = 1.5", &["`turn` must be a whole number"]),
        (HUTS, "request.turn = nan", &["finite"]),
        (HUTS, "request.hp = 'int(0, 50)'", &["`hp` must be from 1 to 100, but is 0 in sample"]),
        (HUTS, "request.multiplayer = 'maybe'", &["true or false"]),
        (HUTS, "request.cities = 1", &["`distance`"]),
        (HUTS, "request.techs = ['minning']", &["did you mean `mining`"]),
        (HUTS, "set.GOODY_LOW_GOLD.iGlod = 1", &["did you mean `iGold`"]),
        (HUTS, "set.GOODY_LOW_GOLD.iGold = 'lots'", &["cannot set `GOODY_LOW_GOLD.iGold`"]),
        (HUTS, "[set]\ntech.roll_sides = 5\nGOODY_MAP.iGold = 1.5\nGOODY_TECH.iGold = 2", &["s.toml:4:"]),
        (HUTS, "set.barbarians.count = 'many'", &["unknown choice `many`, expected one of `"]),
        (HUTS, "set.draw.retries = 'often'", &["expected true or false"]),
        (HUTS, "set.GOODY_LOW_GOLD = 1", &["several figures"]),
        (HUTS, "set.HANDICAP_NOBLE.Goodies.GOODY_TECH = -1", &["cannot set"]),
        (HUTS, "set.GOODY_SCOUT.UnitClass = 'UNITCLASS_SCUOT'", &["UNITCLASS_SCOUT"]),
        (HUTS, "measures.m = 'mean(glod)'", &["s.toml:2:20", "did you mean `gold`"]),
        (HUTS, "measures.m = \"P(outcome == 'low_glod')\"", &["did you mean `low_gold`"]),
        (HUTS, "measures.m = 'P(outcome == low_gold)'", &["single quotes"]),
        (HUTS, "measures.m = 'P(outcome == tech)'", &["no value in common", "'tech'"]),
        (HUTS, "measures.m = 'average(gold)'", &["called `mean`"]),
        (HUTS, "measures.m = 'mean(turn)'", &["request key"]),
        (HUTS, "[request]\nsamples = 100", &["move it above"]),
        (HUTS, "variant = [{ name = 'a' }, { name = 'a' }]", &["is taken"]),
        (HUTS, "mods = ['MyMod']", &["MyMod does not exist"]),
        (PAWNS, "mods = ['MyMod']", &["need the game's own folder"]),
        (PAWNS, "request = { stage = 'child', expansions = 'none' }", &["impossible", "Biotech"]),
        (PAWNS, "request = { forced_traits = 'tough', prohibited_traits = 'tough' }", &["impossible"]),
        (RUNS, "request.hours = '4-8'", &["int(4, 8)"]),
        (HUTS, "measures.m = 'P(gold)'", &["a condition is needed"]),
        (HUTS, "measures.m = 'gold'", &["not a measure"]),
        (HUTS, "measures.m = 'P(chance(0.5))'", &["a draw cannot stand in a measure"]),
        (HUTS, "measures.m = 'mean(1 / gold)'", &["`1 / gold` is not a number in sample"]),
        (HUTS, "columns.r = 'gold / gold'\nmeasures.m = 'mean(r)'",
            &["the column `r` is not a number in sample"]),
        (HUTS, "columns.a = 'b'\ncolumns.b = '1'", &["only those above it"]),
        (HUTS, "columns.sample = '1'", &["already a column called `sample`"]),
        (HUTS, "columns.variant = '1'", &["already a column called `variant`"]),
        (HUTS, "group = 2\ncolumns.member = '1'", &["already a column called `member`"]),
        (HUTS, "[columns]\n'a.b' = '1'\na.b = '2'", &["already a column called `a.b`"]),
        (PAWNS, "[columns]\n'skill.melee' = '1'\nskill.melee = '2'", &["already a column"]),
        (OWN, "request = { n = 1, x = 2 }", &["already a parameter called `x`"]),
        (OWN, "request = { n = 1, x = 'int(1, 6)' }", &["already a column called `x`"]),
        (OWN, "repeat = { start.x = 0, until = 'steps == 2' }", &["already a column called `x`"]),
        (HUTS, &deep, &["limit of 128"]),
        (HUTS, &long, &["limit of 10,000"]),
        (HUTS, &many, &["limit of 10,000"]),
        (HUTS, &wide, &["limit of 4,000,000"]),
        (HUTS, "[[claim]]\nmeasure = 'mean(gold)'\nis = 25.0", &["put it in quotes: \"25.0\""]),
        (HUTS, "[[claim]]\nmeasure = 'P(gold > 0)'\nis = '25'", &["add the sign"]),
        (HUTS, "[[claim]]\nmeasure = 'mean(gold)'", &["`is` is missing"]),
        (HUTS, "[claim]\nmeasure = 'mean(gold)'", &["[[claim]]"]),
        (HUTS, "[[chart]]\nof = 'gold'\nfile = '../gold'", &["plain name"]),
        (HUTS, "[[chart]]\nof = 'outcome'\ncumulative = true", &["goes with numbers"]),
        (HUTS, "[[chart]]\nof = 'gold'\nby = 'gold / 3'", &["`by` takes"]),
        (HUTS, "[[chart]]\nof = 'gold'\nby = 'gold * 1000'", &["limit of 4,096"]),
        (PAWNS, "measures.m = \"P(has(traits, 'Industriousness'))\"",
            &["more than one", "Industriousness:*"]),
        (PAWNS, "chart = [{ of = 'skills.*' }]", &["did you mean `skill`"]),
        (PAWNS, "request.expansions = ['Biotek']", &["did you mean `Biotech`"]),
        (PAWNS, "set.TraitDef.Tough.commonality = -1", &["-1 is not from 0"]),
        (PAWNS, "request = { min_age = 50, max_age = 40 }", &["impossible"]),
        (PAWNS, "request = { age = 30, max_age = 40 }", &["`max_age` does not apply"]),
        (PAWNS, "request = { must_be_violent = true, xenotype = 'Highmate' }", &["first 1,024 pawns failed"]),
        (RUNS, "request.hours = 0", &["can never end"]),
        (RUNS, "request.hours = 'if(day < 5, int(1, 8), 0)'", &["can never end"]),
        (RUNS, "request.hours = 'if(chance(1e-9), 24, 0)'", &["first 1,024 runs"]),
        (RUNS, "request.hours = 25", &["from 0 to 24"]),
        (RUNS, "request.hours = 'normal(8, 4)'", &["on day", "clamp"]),
        (RUNS, "request.target_level = 31", &["level cap is 30"]),
        (RUNS, "request = { target_level = 5, days = 5 }", &["either"]),
        (RUNS, "request.focus = 'anima tre'", &["did you mean `anima_tree`"]),
    ];

    let sandbox = Sandbox::new();
    sandbox.write("s.toml", HUTS).run(&["run", "s.toml", "-n", "1000"]).succeeds();
    let earlier = files_in(&sandbox.path("reports/s"));
    for (model, rest, causes) in cases {
        sandbox
            .write("s.toml", format!("{model}\n{rest}"))
            .run(&["run", "s.toml"])
            .is_refused_with(causes);
    }
    assert!(earlier == files_in(&sandbox.path("reports/s")));
}

#[test]
fn a_bad_command_line_names_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("a/s.toml", HUTS).write("b/S.toml", HUTS).write("huge.toml", "#".repeat(5 << 20));
    let tune =
        words("tune a/s.toml --vary turn=1..9 --measure P(gold>0) --target 30% --within 0.1");
    let cases: [(&[&str], &str); 13] = [
        (&["run", "absent.toml"], "absent.toml: it does not exist"),
        (&["run", "*.tml"], "no scenario files"),
        (&["run", "huge.toml"], "limit of 4 MB"),
        (&["run", "a", "b"], "would both write"),
        (&["run", "a", "b", "--out", "c"], "several scenarios"),
        (&["run", "a", "--threads", "5000"], "limit of 1,024"),
        (&["run", "a", "-r", "deity"], "KEY=VALUE"),
        (&["run", "a", "-r", "turn=1,500"], "1500 for one number"),
        (&["run", "a", "--set", "x=[1,000, 2,000]"], "1000 for one number"),
        (&["run", "a", "--set", "x= [1,500, 2,500]"], "1500 for one number"),
        (&tune, "20% to 40%"),
        (&["sample", "a/s.toml", "--out", "rows.xlsx"], ".csv or .parquet"),
        (&["models", "pawn"], "did you mean `rimworld.pawn`"),
    ];
    for (args, cause) in cases {
        sandbox.run(args).is_refused_with(&[cause]);
    }
}

#[test]
fn a_failed_export_leaves_the_earlier_file() {
    let sandbox = Sandbox::new();
    sandbox
        .write("s.toml", format!("{HUTS}\ncolumns.r = '1 / (gold - 120)'"))
        .write("out/rows.csv", "sample,earlier");
    sandbox
        .run(&["sample", "s.toml", "--out", "out/rows.csv", "--force"])
        .is_refused_with(&["the column `r`"]);
    assert_eq!(
        files_in(&sandbox.path("out")),
        [("rows.csv".to_owned(), b"sample,earlier".to_vec())]
    );
}
