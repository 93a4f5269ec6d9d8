//! What readers see in place of ids, and in which order.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::game_files::rimworld;
use crate::support::{Sandbox, ask, findings_of, number, words};

fn distribution(scenario: &str) -> Value {
    findings_of(&format!("samples = 2000\n{scenario}"))["distributions"][0].take()
}

/// The one key of a sweep.
fn swept(model: &str, of: &str, rest: &str) -> Value {
    let scenario = format!("model = '{model}'\nsamples = 1000\nmeasures.M = 'mean({of})'\n{rest}");
    findings_of(&scenario)["sweep"][0].take()
}

fn values(group: &Value) -> Vec<&str> {
    group["rows"].as_array().unwrap().iter().map(|row| row["value"].as_str().unwrap()).collect()
}

#[test]
fn a_swept_name_has_the_label_that_a_player_knows() {
    for (model, of, sweep, label, labels) in [
        (
            "civ4.goody",
            "gold",
            "difficulty = ['settler', 'HANDICAP_DEITY']",
            "Difficulty",
            ["Settler", "Deity"],
        ),
        (
            "civ4.goody",
            "gold",
            "unit = ['rome_praetorian', 'none']",
            "Unit",
            ["Praetorian", "None"],
        ),
        (
            "civ4.goody",
            "gold",
            "techs = [[], ['the_wheel', 'mining']]",
            "Techs",
            ["None", "The Wheel, Mining"],
        ),
        ("civ4.goody", "gold", "no_barbarians = 'all'", "No barbarians", ["No", "Yes"]),
        ("civ4.goody", "gold", "hp = [50, 'int(1, 9)']", "HP", ["50", "int(1, 9)"]),
        ("civ4.goody", "gold", "rules = ['game', 'kmod']", "Rules", ["Game", "K-Mod"]),
        (
            "civ4.combat",
            "attacker_hp",
            "attacker.unit = ['horse_archer', 'Berserker']",
            "Attacker",
            ["Horse Archer", "Berserker"],
        ),
        (
            "rimworld.pawn",
            "age",
            "faction = ['PirateWaster', 'gentle tribe']",
            "Faction",
            ["Waster pirates", "Gentle tribe"],
        ),
        (
            "rimworld.pawn",
            "age",
            "kind = ['Hunter', 'Tribal_Hunter']",
            "Kind",
            ["Hunter", "Hunter (tribal)"],
        ),
        (
            "rimworld.pawn",
            "age",
            "custom_genes = ['AptitudeRemarkable_Medicine', 'none']",
            "Custom genes",
            ["Great medical", "None"],
        ),
    ] {
        let key = swept(model, of, &format!("sweep.{sweep}"));
        assert_eq!((&key["label"], &key["labels"]), (&json!(label), &json!(labels)), "{sweep}");
    }
    let figure = swept("civ4.goody", "gold", "sweep.'GOODY_LOW_GOLD.iGold' = [0, 5]");
    assert_eq!((&figure["label"], &figure["labels"]), (&Value::Null, &json!(["0", "5"])));
}

#[test]
fn only_a_share_is_swept_in_percent() {
    for (described, default, sweep, unit, labels) in [
        ("", "1", "'0%..25% step 12.5%'", json!("%"), ["0.0%", "12.5%", "25.0%"]),
        ("", "1", "['10%', 0.2, '150%']", json!("%"), ["10%", "20%", "150%"]),
        ("", "1", "'0..0.5 step 0.25'", Value::Null, ["0.00", "0.25", "0.50"]),
        ("unit = '%', range = [0, 1]", "0.5", "[0, 0.5, 1]", json!("%"), ["0%", "50%", "100%"]),
        ("unit = '%'", "'50%'", "[0, 0.5, 1]", json!("%"), ["0%", "50%", "100%"]),
        ("unit = '%', range = [0, 100]", "50", "[0, 1, 50]", Value::Null, ["0", "1", "50"]),
        ("unit = '%', range = [0, 100]", "0.5", "[0, 0.5, 1]", Value::Null, ["0.0", "0.5", "1.0"]),
        ("unit = 'days'", "1", "[1, 2, 3]", json!("days"), ["1", "2", "3"]),
    ] {
        let rest =
            format!("request.x = {default}\nsweep.x = {sweep}\ndescribe.x = {{ {described} }}");
        let key = swept("custom", "x", &rest);
        assert_eq!((&key["unit"], &key["labels"]), (&unit, &json!(labels)), "{rest}");
    }
    let shown = distribution(
        "model = 'custom'\nrequest.p = 0.5\ncolumns.hit = 'chance(p)'\nsweep.p = ['10%', '20%']\n\
         chart = [{ of = 'hit', by = 'p' }]",
    );
    assert_eq!(shown["dimensions"][0]["numbers"], json!([0.1, 0.2]));
    assert_eq!(shown["groups"][0]["name"], "10%");
    assert_eq!(shown["labels"], json!({ "false": "No", "true": "Yes" }));
}

#[test]
fn names_keep_the_order_in_which_a_scenario_writes_them() {
    for column in [
        "lookup(clamp(int(1, 9), 1, 3), tiers)",
        "['rare', 'odd', 'usual'][clamp(int(1, 9), 1, 3)]",
        "lookup(int(1, 9), 1: 'rare', 2: 'odd', 'usual')",
        "weighted('rare': 1, 'odd': 2, 'usual': 9)",
        "if(chance(5%), 'rare', chance(20%), 'odd', 'usual')",
    ] {
        let rules = format!(
            "model = 'custom'\nrequest.tiers = ['rare', 'odd', 'usual']\ncolumns.coin = 'int(1, 2)'\ncolumns.tier = \"{column}\"\n"
        );
        let shown = distribution(&format!("{rules}chart = [{{ of = 'tier' }}]"));
        assert_eq!(shown["order"], json!(["rare", "odd", "usual"]), "{column}");
        assert_eq!(values(&shown["groups"][0])[0], "usual", "{column}");
        let split = distribution(&format!("{rules}chart = [{{ of = 'coin', by = 'tier' }}]"));
        assert_eq!(split["dimensions"][0]["labels"], json!(["Rare", "Odd", "Usual"]), "{column}");
    }
}

#[test]
fn readers_get_the_games_order_and_scripts_the_most_common_first() {
    let sandbox = Sandbox::new();
    let rules = "model = 'civ4.goody'\nexact = true\nrequest.list_shares = true\n";
    sandbox
        .write("one.toml", format!("{rules}request.difficulty = 'deity'\ntable = [{{ of = 'outcome' }}]"))
        .write("two.toml", format!("{rules}sweep.turn = [30, 40]\nrequest.difficulty = 'deity'\ntable = [{{ of = 'outcome', by = 'turn' }}]"));

    // Of Deity's 20 entries, 6 are strong barbarians and 5 low gold, which the file has first.
    let printed = sandbox.run(&words("run one.toml")).succeeds();
    let place = |label| printed.find(label).unwrap_or_else(|| panic!("no {label} in {printed}"));
    assert!(["Low gold", "Map", "Tech", "Strong barbarians"].map(place).is_sorted(), "{printed}");

    let shown = &sandbox.findings(&words("run two.toml"))["distributions"][0];
    assert_eq!(values(&shown["groups"][0])[..2], ["barbarians_strong", "low_gold"]);
    assert_eq!(shown["groups"][0]["name"], "turn: 30");
    let side_by_side = sandbox.read("reports/two/outcome-by-turn-side-by-side.csv");
    let lines = side_by_side.lines().collect_vec();
    assert!(lines[0].ends_with("turn: 30,turn: 40"), "{side_by_side}");
    assert!(lines[1].starts_with("barbarians_strong,"), "{side_by_side}");
    assert!(
        sandbox
            .read("reports/one/outcome.csv")
            .lines()
            .nth(1)
            .unwrap()
            .starts_with("barbarians_strong,")
    );
}

#[test]
fn a_pawns_columns_have_labels_and_only_some_an_order() {
    let tables =
        ["childhood", "traits", "passion.*", "incapable"].map(|of| format!("{{ of = '{of}' }}"));
    let findings = findings_of(&format!(
        "model = 'rimworld.pawn'\nsamples = 20000\nchart = [{}]",
        tables.join(", ")
    ));
    let [stories, traits, passions, incapable] =
        [0, 1, 2, 3].map(|at| &findings["distributions"][at]);
    assert!(stories["order"].is_null() && traits["order"].is_null());
    assert_eq!(passions["order"], json!(["none", "minor", "major"]));
    assert_eq!(passions["dimensions"][0]["labels"][9], "Medical");
    assert_eq!(traits["labels"]["night owl"], "Night owl");
    assert_eq!(incapable["labels"]["ManualDumb"], "Dumb labor");
    let labels = stories["labels"].as_object().unwrap();
    assert!(values(&stories["groups"][0]).iter().all(|story| labels.contains_key(*story)));
    assert!(labels.len() > 100 && labels.values().all_unique());
}

#[test]
fn a_label_is_taken_for_a_name_unless_an_id_fits() {
    let request = |kind: &str| {
        let asked = ask("rimworld.pawn", "-n 1000").with("-r", format!("kind={kind}"));
        asked.output(&["mean(age)"])
    };
    for (typed, id) in [
        ("Town guard", "Town_Guard"),
        ("pirate gunner", "Pirate"),
        ("hunter", "Hunter"),
        ("Hunter (tribal)", "Tribal_Hunter"),
    ] {
        assert_eq!(request(typed).json()["scenarios"][0]["request"]["kind"], id);
    }
    let huts = ask("civ4.goody", "difficulty=deity list_shares=true");
    huts.works_out_to(9, &[("P(outcome == 'Strong barbarians')", 0.3)]);
}

#[test]
fn a_mod_that_changes_only_a_label_changes_no_sample() {
    let game = rimworld();
    let defs = "<Defs><ThingDef><defName>Gear_FlakVest</defName><label>padded vest</label><mass>1</mass></ThingDef>\
        <ThingDef><defName>Gear_Plate</defName><mass>3</mass></ThingDef></Defs>";
    let patch = "<Patch><Operation Class='PatchOperationAdd'><xpath>Defs/ThingDef[defName='Gear_Plate']</xpath>\
        <value><label>iron shirt</label></value></Operation></Patch>";
    let scenario = "model = 'custom'\ngame = '.'\nsamples = 2000\nchart = [{ of = 'worn', by = 'variant' }]\n\
        variant = [{ name = 'Mod', mods = ['m'] }]\ncolumns.worn = 'weighted(g: g.mass for g in gear)'\n\
        data.gear = { game = 'rimworld', rows = 'ThingDef[mass]', fields = { mass = 'mass' } }";
    game.write("Data/Core/Defs/Gear.xml", defs)
        .write("m/About/About.xml", "<ModMetaData><packageId>my.mod</packageId></ModMetaData>")
        .write("m/Patches/P.xml", patch)
        .write("s.toml", scenario);
    let shown = &game.findings(&words("run s.toml"))["distributions"][0];
    assert_eq!(
        shown["labels"],
        json!({ "Gear_FlakVest": "Padded vest", "Gear_Plate": "Gear plate" })
    );
    assert_eq!(shown["groups"][0]["rows"], shown["groups"][1]["rows"]);
    assert!(number(&shown["groups"][0]["rows"][0]["share"]) > 0.7);
    let modded = &game.findings(&words("run s.toml --mod m"))["distributions"][0];
    assert_eq!(modded["labels"]["Gear_Plate"], "Iron shirt");
}
