//! `observed`: files of what a player saw, and saves.

use std::io::Write;

use serde_json::Value;

use crate::real_games::games;
use crate::support::{Sandbox, encodings, number, words};

/// The exit code, and what was found.
fn observe(sandbox: &Sandbox, line: &str) -> (i32, Value) {
    let output = sandbox.run(&words(&format!("observed {line} --json")));
    (output.code, output.json()["scenarios"][0]["observed"].take())
}

fn tally(csv: &str, options: &str) -> (i32, Value) {
    observe(Sandbox::new().write("seen.csv", csv), &format!("civ4.goody seen.csv {options}"))
}

#[test]
fn data_from_the_model_is_rejected_no_more_often_than_the_confidence_allows() {
    // One is enumerated and one is sampled. At this confidence, one file in five may be rejected.
    for (draw, size) in
        [("int(1, 6)", 10), ("int(1, 6)", 10_000), ("normal(0, 1)", 10), ("normal(0, 1)", 2_000)]
    {
        let sandbox = Sandbox::new();
        sandbox.write(
            "s.toml",
            format!("model = 'custom'\nconfidence = 0.8\nsamples = '100k'\ncolumns.x = '{draw}'"),
        );
        sandbox
            .run(&words(&format!("sample s.toml --seed 99 -n {} --out all.csv", 25 * size)))
            .succeeds();
        let all = sandbox.read("all.csv");
        let rows: Vec<&str> = all.lines().skip(1).collect();
        let is_rejected = |rows: &&[&str]| {
            observe(
                sandbox.write("seen.csv", format!("sample,x\n{}", rows.join("\n"))),
                "s.toml seen.csv",
            )
            .0 == 1
        };
        assert!(rows.chunks(size).filter(is_rejected).count() <= 5, "{draw}, {size}");
    }
}

#[test]
fn data_from_the_other_rule_set_is_rejected() {
    for (model, size, off) in
        [("civ4.goody", 10_000, "barbarians"), ("rimworld.pawn", 2_000, "age")]
    {
        let sandbox = Sandbox::new();
        sandbox.write("s.toml", format!("model = '{model}'\nsamples = '200k'"));
        for rules in ["game", "documented"] {
            sandbox
                .run(&words(&format!(
                    "sample s.toml --seed 7 -n {size} --rules {rules} --out seen.csv"
                )))
                .succeeds();
            let (code, found) = observe(&sandbox, "s.toml seen.csv");
            let column = found["columns"]
                .as_array()
                .unwrap()
                .iter()
                .find(|fit| fit["column"] == off)
                .unwrap();
            let expected =
                if rules == "game" { (0, "fits", true) } else { (1, "does_not_fit", false) };
            assert_eq!(
                (code, found["verdict"].as_str().unwrap(), column["fits"] == true),
                expected,
                "{model}: {}",
                found["impossible"]
            );
        }
    }
}

#[test]
fn ten_observations_can_refute_but_not_confirm() {
    // Ten techs in ten huts have a chance of (2/19)^10.
    let (code, found) = tally("outcome,count\ntech,10", "");
    assert_eq!((code, &found["columns"][0]["off"][0]["value"]), (1, &"tech".into()));
    assert!((number(&found["columns"][0]["off"][0]["expected"]) - 2.0 / 19.0).abs() < 1e-9);
    let (code, found) = tally("outcome,count\ntech,3\nlow gold,7", "");
    assert_eq!((code, &found["verdict"]), (0, &"too_few".into()));
}

#[test]
fn one_impossible_value_refutes() {
    let (code, found) = tally("outcome,hp\nhealing,30\nhealing,50\nmap,50", "");
    assert_eq!(
        (code, &found["impossible_count"], &found["impossible"][0]["which"]),
        (1, &1.into(), &"Line 3".into())
    );
    let low_gold = "--where outcome=='low_gold' -r speed=epic";
    assert_eq!((tally("gold\n31\n60", low_gold).0, tally("gold\n32\n60", low_gold).0), (0, 1));
}

#[test]
fn blank_cells_are_left_out_with_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("seen.csv", "outcome,gold,count\nmap,,3\nlow_gold,40,1");
    let found = sandbox.findings(&words("observed civ4.goody seen.csv"));
    assert_eq!(found["observed"]["columns"][1]["observations"], 1);
    assert!(found["warnings"][0].as_str().unwrap().contains("not observed: 3."));
}

#[test]
fn a_csv_file_gives_the_same_however_it_was_saved() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        "model = 'custom'\ncolumns = { side = \"pick('café', 'thé')\", weight = 'pick(0.5, 1.5)' }",
    );
    let plain = "side,weight,count\ncafé,0.5,1200\nthé,1.5,1100\n";
    let forms = [
        "side;weight;count\ncafé;0,5;1.200\nthé;1,5;1 100\n",
        "sep=;\nside;weight;count;\n\"café\";\"0,5\";1200;\nthé;1,5;1100;\n",
        "What I saw, by side\n\n Side \t WEIGHT\tCount\n\t\t\n CAFÉ \t0.5\t1200\n\nthé\t1.5\t1100",
        "My notes,,\nside, weight, count\n,,\ncafé, 0.5, 1200\n\"thé\",\"1,5\",\"1,100\"\n",
    ];
    let read = |bytes: Vec<u8>| observe(sandbox.write("seen.csv", bytes), "s.toml SEEN.csv");
    let expected = read(plain.into());
    assert_eq!((expected.0, &expected.1["observations"]), (0, &2300.into()));
    for bytes in encodings(plain).into_iter().chain(forms.map(Vec::from)) {
        assert_eq!(read(bytes.clone()), expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_file_that_could_be_misread_is_refused() {
    let cases: [(&str, &[&str]); 9] = [
        ("", &["no header"]),
        ("outcome\n", &["no observations"]),
        ("outcome\nlow glod", &["seen.csv:2", "did you mean `low_gold`"]),
        ("outcome,times\nmap,30", &["`count`"]),
        ("outcome,count\nmap,-1", &["count"]),
        ("outcome;count\nmap;1.000", &["thousands or decimals"]),
        ("outcome,gold\nmap,0,5", &["more cells"]),
        ("outcome,gold\nmap,0\nma", &["fewer cells"]),
        ("<savegame></savegame>", &["no humanlike pawns"]),
    ];
    for (csv, causes) in cases {
        Sandbox::new()
            .write("seen.csv", csv)
            .run(&words("observed civ4.goody seen.csv"))
            .is_refused_with(causes);
    }
}

fn save(pawns: &[(u32, &str, &str)]) -> String {
    let pawn = |(id, (age, childhood, traits)): (usize, &(u32, &str, &str))| {
        let traits: String = traits
            .split_whitespace()
            .map(|def| format!("<li><def>{def}</def><suppressedBy>null</suppressedBy></li>"))
            .collect();
        format!(
            "<li><id>Human{id}</id><kindDef>Colonist</kindDef><faction>Faction_0</faction>\
             <ageTracker><ageBiologicalTicks>{}</ageBiologicalTicks></ageTracker>\
             <story><traits><allTraits>{traits}</allTraits></traits><childhood>{childhood}</childhood></story>\
             <skills><skills><li><def>Melee</def><level>3</level><passion>Minor</passion></li></skills></skills></li>",
            age * 3_600_000
        )
    };
    format!(
        "\u{feff}<savegame><meta><gameVersion>1.6.1</gameVersion><modIds><li>ludeon.rimworld</li></modIds></meta><game><world>\
         <factionManager><allFactions><li><def>PlayerColony</def></li></allFactions></factionManager>\
         <pawns><li><id>Yak1</id><story IsNull=\"True\"/></li>{}</pawns></world></game></savegame>",
        pawns.iter().enumerate().map(pawn).collect::<String>()
    )
}

#[test]
fn a_saves_pawns_that_cannot_be_generated_are_flagged() {
    let child = "UrbworldUrchin61";
    let pawns = [
        (18, child, "Tough"),
        (18, child, "Kind Abrasive"),
        (40, child, "Tough"),
        (18, child, "Levitating"),
        (18, "CaveChild30", "Tough"),
    ];
    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    zipped.write_all(save(&pawns).as_bytes()).unwrap();
    let (zipped, sandbox) = (zipped.finish().unwrap(), Sandbox::new());
    for bytes in [save(&pawns).as_bytes(), &zipped] {
        let (code, found) = observe(sandbox.write("a.rws", bytes), "rimworld.pawn a.rws -n 20k");
        let flagged: Vec<String> =
            found["impossible"].as_array().unwrap().iter().map(Value::to_string).collect();
        assert_eq!((code, flagged.len()), (1, 4), "{flagged:?}");
        for (flag, cause) in
            flagged.iter().zip(["conflict", "adulthood", "Levitating", "CaveChild30"])
        {
            assert!(flag.contains(cause), "{flag}");
        }
    }
    let output = sandbox
        .write("a.rws", save(&pawns[..1]))
        .run(&words("observed rimworld.pawn a.rws -n 20k"));
    assert!(output.code == 0 && output.stderr.contains("Skills drift"));
    sandbox
        .write("a.rws", &zipped[..zipped.len() / 2])
        .run(&words("observed rimworld.pawn a.rws"))
        .is_refused_with(&["cut short"]);
}

#[test]
#[ignore = "needs the real game files"]
fn a_real_saves_humans_are_read_and_found_possible() {
    let output = Sandbox::new().run(&[
        "observed",
        "rimworld.pawn",
        &games("rimworld/saves/crashlanded_1.6.rws.gz"),
        "--json",
    ]);
    let found = output.json()["scenarios"][0]["observed"].take();
    assert_eq!(
        (output.code, &found["observations"], &found["impossible_count"]),
        (0, &20.into(), &0.into())
    );
    let csv = std::fs::read_to_string(games("rimworld/saves/pawns_1.6.csv")).unwrap();
    let rows: Vec<Vec<&str>> = csv.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows.len(), 21);
    for (pawn, row) in found["pawns"].as_array().unwrap().iter().zip(&rows[1..]) {
        for (header, cell) in
            rows[0].iter().zip(row).skip(3).filter(|(header, _)| **header != "save_ticks")
        {
            let read = match *header {
                "starting_pawn" => u8::from(pawn["starting"] == true).to_string(),
                "bio_age" => format!("{:.3}", number(&pawn["exact_age"])),
                "chrono_age" => format!("{:.3}", number(&pawn["exact_chronological_age"])),
                "traits" => pawn["traits"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .filter_map(Value::as_str)
                    .collect::<Vec<_>>()
                    .join(";"),
                "adulthood" if pawn["adulthood"] == "none" => String::new(),
                key if let Some(text) = pawn[key].as_str() => text.to_owned(),
                key if let Some(skill) = key.strip_suffix("_passion") => {
                    pawn[format!("passion.{}", skill.to_lowercase())].as_str().unwrap().to_owned()
                }
                skill => pawn[format!("skill.{}", skill.to_lowercase())].to_string(),
            };
            assert!(read.eq_ignore_ascii_case(cell), "{header}: {read}, not {cell}");
        }
    }
}
