//! `[data]`: tables in a scenario, in a CSV file and in a game's XML.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::game_files::{civ4_file, rimworld};
use crate::support::{Output, Sandbox, encodings, number, words};

const HIT: &str = "[columns]\nhit = \"int(1, 4) + weapons['Great axe'].damage\"\n";
const WEAPONS: &str = "[data.weapons]\nsword = { damage = 8, crit = '5%' }\n\
    'Great axe' = { damage = 12, crit = 0.1 }\n";

fn custom(rest: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", format!("model = 'custom'\nexact = true\n{rest}"));
    sandbox
}

fn value(sandbox: &Sandbox, measure: &str, options: &str) -> f64 {
    let findings = sandbox.findings(&[&["ask", "s.toml", measure], &*words(options)].concat());
    number(&findings["results"][0]["estimate"])
}

fn listing(sandbox: &Sandbox, options: &str) -> Output {
    sandbox.run(&words(&format!("models s.toml --all --json {options}")))
}

fn cells(sandbox: &Sandbox, options: &str) -> Value {
    listing(sandbox, options).json()["models"][0]["figures"].take()
}

fn with_csv(text: impl AsRef<[u8]>, settings: &str) -> Sandbox {
    let sandbox = custom(&format!("[data.t]\nfile = 't.csv'\n{settings}"));
    sandbox.write("t.csv", text);
    sandbox
}

#[test]
fn rows_are_read_by_name_by_position_and_all_together() {
    let sandbox = custom(&format!(
        "{WEAPONS}[request]\nbest = 'max(w.damage for w in weapons)'\n[columns]\n\
         first = 'weapons[1].crit'\nheld = 'weighted(w: w.damage for w in weapons)'"
    ));
    assert_eq!(value(&sandbox, "mean(best + first)", ""), 12.05);
    assert_eq!(value(&sandbox, "P(held == 'great_axe')", ""), 0.6);
}

#[test]
fn cells_can_be_set_swept_tuned_and_ranked() {
    let sandbox = custom(&format!("{WEAPONS}{HIT}[sweep]\n'weapons.great_axe.damage' = [1, 2]"));
    assert_eq!(value(&sandbox, "mean(hit)", "--set weapons.greataxe.damage=20"), 22.5);
    let swept = sandbox
        .findings(&words("compare s.toml --with weapons.sword.damage=1 --measure mean(hit)"));
    let of_base =
        swept["results"].as_array().unwrap().iter().filter(|own| own["variant"] == "base");
    assert_eq!(of_base.map(|own| number(&own["estimate"])).collect::<Vec<_>>(), [3.5, 4.5]);

    let tuned = sandbox.findings(&words(
        "tune s.toml --vary weapons.great_axe.damage=0..50 --measure mean(hit) --target 32.5",
    ));
    assert_eq!(
        (&tuned["tuned"]["value"], &tuned["tuned"]["edit"]["line"]),
        (&json!(30), &json!(5))
    );
    let ranked = sandbox.findings(&words("sensitivity s.toml --measure mean(hit)"));
    let figures = ranked["sensitivity"]["figures"].as_array().unwrap();
    assert_eq!((figures.len(), &figures[0]["path"]), (1, &json!("weapons.Great axe.damage")));
    assert_eq!(ranked["data_tables"]["weapons.sword"], "damage = 8, crit = 0.05");
}

#[test]
fn a_cell_is_set_only_to_a_value_of_its_fields_type() {
    let sandbox = with_csv("name,cost,rare,kind\na,1,yes,blade\nb,2,no,bow", "");
    let set = cells(&sandbox, "--set t.a.cost=2.5 --set t.b.rare=1 --set t.a.kind=bow");
    assert_eq!(
        [&set["t.a.cost"], &set["t.b.rare"], &set["t.a.kind"]],
        [&json!(2.5), &json!(true), &json!("bow")]
    );
    for (setting, cause) in [
        ("t.a.cost=cheap", "must be a number"),
        ("t.a.cost=none", "must be a number"),
        ("t.a.rare=3", "true or false"),
        ("t.a.kind=blde", "did you mean `blade`"),
        ("t.a=3", "holds several figures"),
        ("t.c.cost=3", "unknown part of `t`"),
    ] {
        listing(&sandbox, &format!("--set {setting}")).is_refused_with(&[cause]);
    }
}

#[test]
fn a_csv_file_reads_the_same_however_it_was_saved() {
    let expected = json!({
        "t.Épée.base_cost": 1250.5, "t.Épée.crit": 0.011, "t.Épée.rare": true, "t.Épée.kind": "blade",
        "t.Club.base_cost": 2.0, "t.Club.crit": 0.25, "t.Club.rare": false, "t.Club.kind": "none",
    });
    let english = "Name,Base cost,Crit,Rare,Kind\nÉpée,1250.5,1.1%,TRUE,blade\nClub,2,25%,FALSE,\n";
    let others = [
        "Name;Base cost;Crit;Rare;Kind\nÉpée;1.250,5;1,1 %;yes;blade\n\n;;;;\nClub;2;0,25;no;\n",
        "My weapons\t\t\t\t\n\nName\tBase cost\tCrit\tRare\tKind\nÉpée\t1250.5\t0.011\ttrue\tblade\nClub\t2\t.25\t0\t",
        "Base cost, Crit, Rare, Kind, Name,,\n\"1,250.5\", 1.1%, Yes, blade, Épée,,\n2, 25%, No, , Club,,",
    ];
    for bytes in encodings(english).into_iter().chain(others.map(Vec::from)) {
        assert_eq!(
            cells(&with_csv(&bytes, ""), ""),
            expected,
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn a_mark_before_three_digits_goes_by_the_rest_of_the_file() {
    for (csv, cost) in [
        ("n;cost\na;1.250\nb;0,5", 1250.0),
        ("n;cost\na;1,250\nb;0,5", 1.25),
        ("n;cost\na;1.250\nb;0.5", 1.25),
        ("n,cost\na,\"1,250\"\nb,5", 1250.0),
    ] {
        assert_eq!(number(&cells(&with_csv(csv, ""), "")["t.a.cost"]), cost, "{csv}");
    }
    listing(&with_csv("n;cost\na;1.250\nb;5", ""), "")
        .is_refused_with(&["thousands or decimals", "t.csv:2"]);
}

#[test]
fn a_tables_file_is_found_in_any_case() {
    let sandbox = custom("data.t.file = 'T.CSV'");
    sandbox.write("t.csv", "n,cost\na,7");
    assert_eq!(number(&cells(&sandbox, "")["t.a.cost"]), 7.0);
}

#[test]
fn a_last_row_that_looks_like_a_total_is_pointed_out() {
    let warnings = listing(&with_csv("n,cost\na,1\nb,2\nTotal,3", ""), "").stderr;
    assert!(warnings.contains("`Total` in t.csv is read as a row"), "{warnings}");
}

#[test]
fn fields_pick_columns_and_defaults_fill_blanks() {
    let settings = "name = 'Id'\nfields = { cost = 'Cost (gold)', rare = 'rare' }\n\
        defaults = { cost = 0, rare = false }\nextra = { cost = 7 }";
    let sandbox = with_csv("Notes,Cost (gold),Id,rare\nsee 3,,a,1\n4,5,b,", settings);
    let expected = json!({
        "t.a.cost": 0, "t.a.rare": true, "t.b.cost": 5, "t.b.rare": false,
        "t.extra.cost": 7, "t.extra.rare": false,
    });
    assert_eq!(cells(&sandbox, ""), expected);
}

#[test]
fn a_faulty_table_is_refused_at_its_place() {
    let long: String = (0..1001).map(|row| format!("r{row},1\n")).collect();
    for (csv, causes) in [
        ("n,cost\na,1\nb,1O\nc,3", ["must be a number", "t.csv:3"]),
        ("n,cost\na,1\nb,", ["has no `cost`", "defaults"]),
        ("n,cost\nAxe,1\naxe,2", ["already a row called `Axe`", "line 2"]),
        ("n,cost\na,1\nb,2,5", ["more cells", "t.csv:3"]),
        ("n,cost,size\na,1,1\nb,2", ["fewer cells", "t.csv:3"]),
        ("n,cost\na,1\n,2", ["has no name", "t.csv:3"]),
        ("n,cost,Cost\na,1,2", ["two columns", "s.toml:4"]),
        ("n,cost", ["no rows", "s.toml:4"]),
        ("", ["no header", "s.toml:4"]),
        ("PK\u{3}\u{4}", ["workbook", "save the sheet as CSV"]),
        (&format!("n,cost\n{long}"), ["more rows", "1,000"]),
    ] {
        listing(&with_csv(csv, ""), "").is_refused_with(&causes);
    }
    for (scenario, cause) in [
        ("data.t.file = 'absent.csv'", "does not exist"),
        ("data.t = { land = 24 }", "a row is a name with its cells"),
        ("data.t.a.cost = [1]", "one number"),
        ("data.t = { game = 'civ4', fields.a = 'b' }", "needs `rows`"),
        ("data.t = { game = 'civ5', rows = 'X', fields.a = 'b' }", "did you mean `civ4`"),
        ("data.t = { game = 'civ4', rows = 'X', fields.a = 'b' }", "--game"),
        ("data.t.a.cost = 1\nrequest.t = 2", "called `t`"),
        ("data.t = { a.cost = 1, b.csot = 2 }", "has no `cost`"),
    ] {
        listing(&custom(scenario), "").is_refused_with(&[cause]);
    }
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "model = 'civ4.goody'\ndata.t.a.cost = 1");
    sandbox.run(&words("check s.toml")).is_refused_with(&["[data] goes with a custom model"]);
}

const UNITS: &str = "[data.units]\ngame = 'civ4'\nrows = 'UnitInfo[iCombat > 0]'\nfile = 'units.csv'\n\
    fields = { strength = 'iCombat', immune = 'bImmune' }\ndefaults.immune = false\n\
    [columns]\ntotal = 'sum(u.strength for u in units)'\naxe = \"units['Axe'].strength\"";

fn unit(name: &str, strength: u32, rest: &str) -> String {
    format!("<Type>UNIT_{name}</Type><iCombat>{strength}</iCombat>{rest}")
}

fn with_civ4() -> Sandbox {
    let sandbox = custom(UNITS);
    let units = [unit("AXE", 5, "<bImmune>1</bImmune>"), unit("BOW", 3, ""), unit("WORKER", 0, "")];
    sandbox
        .write("units.csv", "name,strength\nAxe,50")
        .write(
            "g/Beyond the Sword/Assets/XML/Units/CIV4UnitInfos.xml",
            civ4_file("UnitInfo", &units.each_ref().map(|own| &**own)),
        )
        .write(
            "whole/Assets/XML/Units/CIV4UnitInfos.xml",
            civ4_file("UnitInfo", &[&unit("AXE", 9, "")]),
        )
        .write(
            "module/Assets/Modules/X_CIV4UnitInfos.xml",
            civ4_file("UnitInfo", &[&unit("BOW", 4, "")]),
        );
    sandbox
}

#[test]
fn a_row_that_only_a_mod_has_gets_its_figures_beside_a_blank_base() {
    for (declared, options) in [("axe", "-r who=pike"), ("pike", "")] {
        let sandbox = with_civ4();
        let own = format!(
            "\nown = 'units[who].strength'\n[describe]\nwho.row_of = 'units'\n\
             [request]\nwho = '{declared}'"
        );
        sandbox.write("s.toml", sandbox.read("s.toml") + &own).write(
            "pike/Assets/Modules/X_CIV4UnitInfos.xml",
            civ4_file("UnitInfo", &[&unit("PIKE", 6, "")]),
        );
        let command = format!("compare s.toml --game g --mod pike --measure mean(own) {options}");
        let results = &sandbox.findings(&words(&command))["results"];
        assert!(results[0]["estimate"].is_null(), "{results}");
        assert_eq!(number(&results[1]["estimate"]), 6.0);
        let misspelt = sandbox.run(&words(&format!("{command} -r who=pyke")));
        misspelt.is_refused_with(&["did you mean `pike`"]);
    }
}

#[test]
fn a_row_is_the_same_in_a_csv_file_and_in_xml_and_comparing_the_two_gets_a_warning() {
    let sandbox = with_civ4();
    let units = [unit("HORSE_ARCHER", 6, ""), unit("BOW", 3, ""), unit("AXE", 5, "")];
    sandbox
        .write(
            "s.toml",
            sandbox.read("s.toml")
                + "\nwho = 'pick(units)'\nfoe = \"if(chance(0.5), who, 'nobody')\"",
        )
        .write("units.csv", "name,strength\nAxe,5\nbow,3\nHorse_archer,6")
        .write(
            "same/Assets/XML/Units/CIV4UnitInfos.xml",
            civ4_file("UnitInfo", &units.each_ref().map(|own| &**own)),
        );
    let compared =
        |options| sandbox.run(&words(&format!("compare s.toml --json {options}"))).json();
    let (unlike, alike) = (compared("--mod same"), compared("--mod same --game g"));
    assert_eq!(unlike["scenarios"][0]["comparisons"][0]["changes"], json!([]));
    let is_warned = |all: &Value| all.to_string().contains("from units.csv on one side");
    assert!(is_warned(&unlike) && !is_warned(&alike));
}

#[test]
fn tune_tries_fractions_of_a_whole_cell_if_the_range_has_a_point() {
    let sandbox = custom("data.t.a.v = 1\ncolumns.y = 't[1].v'");
    let tuned = |range| {
        let command =
            format!("tune s.toml --json --vary t.a.v={range} --measure mean(y) --target 1.5");
        sandbox.run(&words(&command)).stdout
    };
    let found: Value = serde_json::from_str(&tuned("0.0..3.0")).unwrap();
    assert_eq!(found["scenarios"][0]["tuned"]["value"], 1.5);
    assert!(tuned("0..3").contains("Only whole numbers were tried"));
}

#[test]
fn civ4s_rows_come_from_the_topmost_file_and_its_modules_or_else_from_the_csv_file() {
    let sandbox = with_civ4();
    for (options, total) in [
        ("", 50.0),
        ("--game g", 8.0),
        ("--game g --mod whole", 9.0),
        ("--mod whole", 9.0),
        ("--game g --mod module", 9.0),
        ("--game g --set units.bow.strength=1 --set units.UNIT_AXE.strength=2", 3.0),
    ] {
        assert_eq!(value(&sandbox, "mean(total)", options), total, "{options}");
    }
    let read = cells(&sandbox, "--game g");
    assert_eq!([&read["units.UNIT_AXE.immune"], &read["units.UNIT_BOW.immune"]], [true, false]);
    listing(&sandbox, "--mod module").is_refused_with(&["the game's own folder is needed"]);

    let compared =
        sandbox.findings(&words("compare s.toml --game g --mod whole --measure mean(axe)"));
    assert_eq!(number(&compared["results"][1]["difference"]["estimate"]), 4.0);
    let tuned = sandbox.findings(&words(
        "tune s.toml --game g --vary units.bow.strength=1..9 --measure mean(total) --target 12",
    ));
    let advice = tuned["tuned"]["edit"]["advice"].as_str().unwrap();
    assert!(advice.contains("set the <iCombat> of UNIT_BOW to 7"), "{advice}");
}

#[test]
fn an_xpath_that_gives_nothing_or_too_much_is_refused() {
    for (written, slip, cause) in [
        ("iCombat > 0", "iCombat > 99", "matches nothing"),
        ("UnitInfo[", "Unit[", "matches nothing"),
        ("iCombat > 0]", "iCombat >", "cannot be used"),
        ("iCombat > 0]", "iCombat > 0]/Type/text()", "must be a record"),
        ("strength = 'iCombat'", "strength = 'icombat'", "no row of `units` has a value"),
        ("strength = 'iCombat'", "strength = '*'", "gives 3 values"),
        ("defaults.immune = false", "", "has no `immune`"),
    ] {
        let sandbox = with_civ4();
        sandbox.write("units.csv", "name,strength,immune\nAxe,50,0");
        sandbox.write("s.toml", sandbox.read("s.toml").replace(written, slip));
        listing(&sandbox, "--game g").is_refused_with(&[cause]);
    }
}

fn with_rimworld() -> Sandbox {
    let game = rimworld();
    let defs = "<Defs><ThingDef Name='Base' Abstract='True'><statBases><Mass>2</Mass></statBases></ThingDef>\
        <ThingDef ParentName='Base'><defName>Vest</defName><tags><li>a</li><li MayRequire='x.y'>b</li></tags></ThingDef>\
        <ThingDef ParentName='Base'><defName>Plate</defName><statBases><Mass>15</Mass></statBases></ThingDef>\
        <ThingDef ParentName='Base' MayRequire='x.y'><defName>Absent</defName></ThingDef></Defs>";
    let patch = "<Patch><Operation Class='PatchOperationReplace'>\
        <xpath>Defs/ThingDef[@Name='Base']/statBases/Mass</xpath><value><Mass>3.5</Mass></value></Operation></Patch>";
    let scenario = "model = 'custom'\nexact = true\ngame = '.'\n[data.gear]\ngame = 'rimworld'\n\
        rows = 'Defs/ThingDef[statBases/Mass and not(race)]'\nfields = { mass = 'statBases/Mass', tags = 'count(tags/li)' }\n\
        [columns]\ntotal = 'sum(g.mass for g in gear)'";
    game.write("Data/Core/Defs/Gear.xml", defs)
        .write("m/About/About.xml", "<ModMetaData><packageId>my.mod</packageId></ModMetaData>")
        .write("m/Patches/P.xml", patch)
        .write("s.toml", scenario);
    game
}

#[test]
fn rimworlds_rows_are_read_after_patches_and_inheritance() {
    let game = with_rimworld();
    let expected = |mass: Value, plate: Value| json!({ "gear.Vest.mass": mass, "gear.Vest.tags": 1, "gear.Plate.mass": plate, "gear.Plate.tags": 0 });
    assert_eq!(cells(&game, ""), expected(json!(2), json!(15)));
    assert_eq!(cells(&game, "--mod m"), expected(json!(3.5), json!(15.0)));
}

#[test]
fn a_patch_for_an_inherited_cell_hits_the_target_when_it_is_loaded() {
    let game = with_rimworld();
    let tune = "tune s.toml --vary gear.Vest.mass=1..20 --measure mean(total) --target 21 --patch";
    game.write("new/About/About.xml", "<ModMetaData><packageId>my.new</packageId></ModMetaData>");
    game.run(&words(&format!("{tune} new/Patches/P.xml"))).succeeds();
    assert_eq!(value(&game, "mean(total)", "--mod new"), 21.0);
    game.run(&words(&format!("{} T.xml", tune.replace("mass=", "tags="))))
        .is_refused_with(&["no patch can set"]);
}

#[test]
fn an_edit_to_a_csv_file_or_a_model_is_noticed_by_watch_and_by_the_ledger() {
    let sandbox = with_csv("name,cost\na,111", "[columns]\ncost = 't[1].cost'");
    sandbox.write("in/u.toml", "model = '../s.toml'\nexact = true\nmeasures.Cost = 'mean(cost)'");
    sandbox.run(&words("ledger in --out pages")).succeeds();
    sandbox.run(&words("ledger in --out pages --check")).succeeds();

    let mut command = sandbox.command(&words("run in/u.toml --watch"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut cost = || {
        lines.find(|line| line.starts_with("Watching"));
        let report: Value = serde_json::from_str(&sandbox.read("reports/u/report.json")).unwrap();
        report["scenarios"][0]["results"][0]["estimate"].as_f64()
    };
    let first = cost();
    sandbox.write("t.csv", "name,cost\na,22");
    let second = cost();
    sandbox.write("s.toml", sandbox.read("s.toml").replace(".cost", ".cost * 2"));
    let third = cost();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!([first, second, third], [111.0, 22.0, 44.0].map(Some));
    assert_eq!(sandbox.run(&words("ledger in --out pages --check")).code, 1);
}

#[test]
fn an_engine_reads_a_games_rows_again_when_their_file_changes() {
    use oddsmith::task::{Ask, Input, Task};

    let sandbox = with_civ4();
    let engine = oddsmith::Engine::new();
    let mut ask = Ask::new(Input::file(sandbox.path("s.toml")), ["mean(total)"]);
    ask.options.mods = vec![sandbox.path("whole")];
    let total = || {
        let report = engine.run(&Task::Ask(ask.clone())).unwrap().to_json();
        number(
            &serde_json::from_str::<Value>(&report).unwrap()["scenarios"][0]["results"][0]["estimate"],
        )
    };
    assert_eq!(total(), 9.0);
    sandbox.write(
        "whole/Assets/XML/Units/CIV4UnitInfos.xml",
        civ4_file("UnitInfo", &[&unit("AXE", 12, "")]),
    );
    assert_eq!(total(), 12.0);
}
