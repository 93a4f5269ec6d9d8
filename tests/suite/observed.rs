//! `observed`: files of what a player saw, and saves.

use std::io::Write;

use serde_json::{Value, json};

use crate::real_games::games;
use crate::support::{MODELS, Sandbox, encodings, number, words};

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

/// Observes a file under a custom model with these lines.
fn custom(lines: &str, csv: &str, options: &str) -> (i32, Value) {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", format!("model = 'custom'\nsamples = '200k'\n{lines}"));
    observe(sandbox.write("seen.csv", csv), &format!("s.toml seen.csv {options}"))
}

/// A row for each face, after `before`, with one count for the odd faces and one for the even.
fn faces(before: &str, faces: u32, odd: u32, even: u32) -> String {
    let row = |face| format!("{before}{face},{}\n", if face % 2 == 1 { odd } else { even });
    (1..=faces).map(row).collect()
}

#[test]
fn a_misfit_that_is_spread_over_many_values_is_found() {
    // Pearson's chi-square is 160 and 57.6 with 19 degrees of freedom, and 288 with 99.
    for (draw, sides, odd, even, clearest) in [
        ("int(1, 20)", 20, 70, 30, "as_shown"),
        ("int(1, 20)", 20, 62, 38, "as_shown"),
        ("floor(uniform(1, 21))", 20, 62, 38, "as_shown"),
        ("uniform(0.5, 20.5)", 20, 62, 38, "as_shown"),
        ("int(1, 100)", 100, 62, 38, "in_finer_bins"),
    ] {
        let of = |odd, even| {
            let csv = format!("x,count\n{}", faces("", sides, odd, even));
            custom(&format!("columns.x = '{draw}'"), &csv, "")
        };
        let (code, found) = of(odd, even);
        let fit = &found["columns"][0];
        assert_eq!((code, &fit["overall"]["clearest"]), (1, &clearest.into()), "{draw}");
        assert_eq!((&fit["fits"], &fit["off"]), (&false.into(), &json!([])), "{draw}");
        // Here chi-square is about its degrees of freedom.
        assert_eq!(of(57, 43).1["verdict"], "fits", "{draw}");
    }
}

#[test]
fn every_form_of_the_report_says_that_the_column_as_a_whole_is_off() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "model = 'custom'\ncolumns.x = 'int(1, 20)'");
    sandbox.write("seen.csv", format!("x,count\n{}", faces("", 20, 70, 30)));
    let printed = sandbox.run(&words("observed s.toml seen.csv --out out")).stdout;
    for text in [printed, sandbox.read("out/index.html"), sandbox.read("out/observed-x.svg")] {
        assert!(text.contains("the column as a whole is off"), "{text}");
    }
}

#[test]
fn misfits_that_cancel_between_requests_are_found() {
    let csv = format!("bonus,x,count\n{}{}", faces("0,", 20, 62, 38), faces("1,", 20, 38, 62));
    let (code, found) = custom("request.bonus = 0\ncolumns.x = 'int(1, 20)'", &csv, "");
    assert_eq!((code, &found["columns"][0]["overall"]["clearest"]), (1, &"by_request".into()));
}

#[test]
fn each_of_many_requests_is_counted_once() {
    let rows: String = (1..=250).map(|bonus| format!("{bonus},{}\n", bonus + 1)).collect();
    let model = "request.bonus = 0\ncolumns.x = 'bonus + int(1, 2)'";
    let (_, found) = custom(model, &format!("bonus,x\n{rows}250,1"), "");
    assert_eq!(
        (&found["observations"], &found["columns"][0]["observations"]),
        (&251.into(), &250.into())
    );
    assert_eq!(
        (&found["impossible_count"], &found["impossible"][0]["which"]),
        (&1.into(), &"Line 252".into())
    );
}

#[test]
fn a_sets_members_may_come_together() {
    // One backstory disables many kinds of work, so the members are far from exclusive.
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "model = 'rimworld.pawn'\nconfidence = 0.8\nsamples = '50k'");
    sandbox.run(&words("sample s.toml --seed 99 -n 5000 --out all.csv")).succeeds();
    let mut all = csv::Reader::from_path(sandbox.path("all.csv")).unwrap();
    let column = all.headers().unwrap().iter().position(|name| name == "incapable").unwrap();
    let rows: Vec<String> =
        all.records().map(|row| format!("{},1\n", &row.unwrap()[column])).collect();
    let is_rejected = |rows: &&[String]| {
        sandbox.write("seen.csv", format!("incapable,count\n{}", rows.concat()));
        observe(&sandbox, "s.toml seen.csv").0 == 1
    };
    assert!(rows.chunks(500).filter(is_rejected).count() <= 2);
}

#[test]
fn what_a_cap_stopped_could_have_ended_in_any_way() {
    // Flips up to the first head: 1 has a chance of a half, 2 of a quarter, and so on.
    let counts = |least: u32| -> String {
        (least..=12).map(|flips| format!("{flips},{}\n", 4096 >> flips)).collect()
    };
    for draw in ["chance(0.5)", "normal(0, 1) > 0"] {
        let model = format!(
            "[repeat]\nstart = {{ flips = 0, head = false }}\nstep = {{ flips = 'flips + 1', head = '{draw}' }}\nuntil = 'head'\ncap = 4"
        );
        let code =
            |counts: &str, options| custom(&model, &format!("flips,count\n{counts}"), options).0;
        assert_eq!(code(&counts(1), ""), 0, "{draw}");
        assert_eq!(code(&counts(3), "--where flips>2"), 0, "{draw}");
        assert_eq!(code("1,1000\n2,3000\n", ""), 1, "{draw}");
    }
}

#[test]
fn rounding_in_the_file_is_no_misfit() {
    // Rounded to one decimal, each end of the range gets half a share.
    let row = |tenths: u32| {
        format!(
            "{:.1},{}\n",
            f64::from(tenths) / 10.0,
            if tenths.is_multiple_of(20) { 500 } else { 1000 }
        )
    };
    let csv = format!("x,count\n{}", (0..=20).map(row).collect::<String>());
    for model in ["columns.x = 'uniform(0, 2)'", "columns.x = '(int(1, 1000) - 0.5) / 500'"] {
        assert_eq!(custom(model, &csv, "").1["verdict"], "fits", "{model}");
    }
}

#[test]
fn a_tally_is_never_read_as_single_rows() {
    for csv in [
        "outcome,times,percent\nlow gold,500,50\ntech,500,50",
        "outcome,times,\nlow gold,500,\ntech,500,",
        "outcome,\nlow gold,500\ntech,500",
        "id,outcome,Anzahl,notes\n1,low gold,\"1,200\",a\n2,tech,300,b\n3,map,,c",
        "outcome,veces\nlow gold,3\ntech,40\nmap,500\nTotal,543",
        "outcome,p\nlow gold,0.6\ntech,0.4",
        "outcome,Anteil\nlow gold,60%\ntech,40%",
        "outcome,marks\nlow gold,||||\ntech,||",
        "outcome,got\nlow gold,12x\ntech,7x",
        "outcome,game 1,game 2\nlow gold,5,7\ntech,3,4",
        "who,outcome,Anzahl\na,map,5\nb,map,9\na,tech,7\nb,tech,3",
        "outcome,Anzahl\nmap,5\ntech,9\nscout,2\nmap,7\ntech,3\nscout,4",
        "outcome,n\nmap,5\nmap,9\nmap,2\ntech,7",
        "difficulty,outcome,huts\nnoble,map,5\ndeity,map,9",
        "gold,map,scout\n500,300,200",
        "outcome,count to date\nmap,5\ntech,9",
    ] {
        let sandbox = Sandbox::new();
        let output = sandbox.write("seen.csv", csv).run(&words("observed civ4.goody seen.csv"));
        output.is_refused_with(&["may be a tally", "`count`"]);
    }
}

#[test]
fn a_total_is_no_observation() {
    for (csv, cause) in [
        ("outcome,count\nmap,5\ntech,9\n,14", "total"),
        ("id,gold\n1,30\n2,40\nTotal,70", "sums up"),
    ] {
        let sandbox = Sandbox::new();
        let output = sandbox.write("seen.csv", csv).run(&words("observed civ4.goody seen.csv"));
        output.is_refused_with(&["seen.csv:4", cause]);
    }
}

#[test]
fn a_count_with_a_bare_comma_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("seen.csv", "outcome,count,\nmap,900,\ntech,1,000");
    let output = sandbox.run(&words("observed civ4.goody seen.csv"));
    output.is_refused_with(&["seen.csv:3", "write 1000"]);
}

#[test]
fn a_rare_prize_that_comes_too_often_is_found() {
    // In a thousand rolls, a chance of 1e-5 comes up once in one file of a hundred, and seven times in one of 1e17.
    let die = faces("", 6, 166, 166);
    let even: String =
        (0..1000).map(|row| format!("{:.3},1\n", 10.025 + f64::from(row) / 20.0)).collect();
    for (usual, rows) in [("int(1, 6)", &die), ("uniform(10, 60)", &even)] {
        for prize in [1000, -1000] {
            let model = format!("columns.x = 'if(chance(1e-5), {prize}, {usual})'");
            let of = |times: u32| custom(&model, &format!("x,count\n{rows}{prize},{times}"), "");
            let (code, observed) = of(7);
            assert_eq!(
                (code, &observed["columns"][0]["off"][0]["count"]),
                (1, &7.into()),
                "{model}"
            );
            assert_eq!(of(1).0, 0, "{model}");
        }
    }
}

#[test]
fn a_large_prize_hides_no_misfit_among_the_usual_values() {
    let tiers = "weighted(10: 9000, 100: 899, 1000: 1, 1e6: 100) * uniform(0.99, 1.01)";
    for (model, rows) in [
        ("if(chance(1%), 1e5, uniform(0, 10))", "9.5,990\n100000,10"),
        ("if(chance(1%), 1e6, floor(uniform(1, 11)))", "10,990\n1000000,10"),
        ("if(chance(1%), 1e6, int(1, 2000))", "500,495\n1500,495\n1000000,10"),
        (tiers, "10,800\n100,90\n1000,100\n1000000,10"),
    ] {
        assert_eq!(custom(&format!("columns.x = '{model}'"), &format!("x,count\n{rows}"), "").0, 1);
    }
    let even = format!("x,count\n{}1000000,10", faces("", 10, 99, 99));
    assert_eq!(custom("columns.x = 'if(chance(1%), 1e6, floor(uniform(1, 11)))'", &even, "").0, 0);
}

#[test]
fn values_that_share_a_bin_are_told_apart() {
    let csv = "x,count\n1,1500\n2,500\n1000000,1000";
    assert_eq!(custom("columns.x = 'pick(1, 2, 1000000)'", csv, "").0, 1);
}

#[test]
fn a_log_may_have_numbers_that_the_model_does_not_know() {
    let outcomes = [
        "map", "tech", "tech", "low gold", "map", "map", "scout", "low gold", "low gold", "map",
        "tech", "map",
    ];
    type Numbering = fn(usize) -> usize;
    let columns: [(&str, Numbering); 5] = [
        ("", |row| row),
        ("n", |row| row + 1),
        ("Runde", |row| 7 + row * row),
        ("hut_id", |row| row * 7919 % 1000),
        ("latitude", |row| row * 5 % 7),
    ];
    for (header, number) in columns {
        let row = |(row, outcome)| format!("{},{outcome}\n", number(row));
        let rows: String = outcomes.iter().enumerate().map(row).collect();
        assert_eq!(
            tally(&format!("{header},outcome\n{rows}"), "").1["observations"],
            12,
            "{header}"
        );
    }
    assert_eq!(tally("id,outcome\n77,map\n12,tech", "").1["observations"], 2);
}

#[test]
fn a_long_file_takes_little_more_memory_than_its_text() {
    let sandbox = Sandbox::new();
    let rows: String = (0..1_500_000).map(|id| format!("{id},{}\n", id % 6 + 1)).collect();
    sandbox.write("s.toml", "model = 'custom'\ncolumns.x = 'int(1, 6)'");
    let run = |last: &str| {
        sandbox.write("seen.csv", format!("id,x\n{rows}{last}"));
        sandbox.run_under("ulimit -d 150000", &words("observed s.toml seen.csv --threads 1 --json"))
    };
    assert_eq!(run("").json()["scenarios"][0]["observed"]["observations"], 1_500_000);
    run("0,six").is_refused_with(&["line 1,500,002 of seen.csv", "not a number"]);
    sandbox.write("seen.csv", format!("id,x\n1,\"2\n{rows}"));
    sandbox
        .run(&words("observed s.toml seen.csv"))
        .is_refused_with(&["seen.csv:2", "limit of 1 MB"]);
}

#[test]
fn whatever_sample_writes_can_be_observed() {
    let odd = |model| match model {
        "rimworld.pawn" => "stage = 'baby'",
        "rimworld.childhood" => "until_age = 3",
        _ => "",
    };
    for model in MODELS {
        let request = odd(model);
        let sandbox = Sandbox::new();
        sandbox.write("s.toml", format!("model = '{model}'\n[request]\n{request}"));
        sandbox.run(&words("sample s.toml -n 20 --seed 5 --out seen.csv")).succeeds();
        let (code, found) = observe(&sandbox, "s.toml seen.csv -n 1000");
        assert_eq!(code, 0, "{model}: {}", found["impossible"]);
    }
}

#[test]
fn a_sets_members_are_not_taken_for_headers_or_cells() {
    for csv in [
        "incapable\nmining;cooking;crafting\nnone",
        "incapable,count\nmining;cooking;crafting,1\n,1",
    ] {
        let (_, found) =
            observe(Sandbox::new().write("seen.csv", csv), "rimworld.pawn seen.csv -n 2000");
        let fit = &found["columns"][0];
        assert_eq!((&fit["column"], &fit["observations"]), (&"incapable".into(), &2.into()));
    }
}

#[test]
fn a_set_with_no_members_gets_a_verdict() {
    let sandbox = Sandbox::new();
    sandbox.write("seen.csv", "traits\nnone");
    let (code, found) = observe(&sandbox, "rimworld.pawn seen.csv -r stage=baby -n 2000");
    assert_eq!((code, &found["verdict"]), (0, &"too_few".into()));
}

#[test]
fn only_a_pawns_skills_are_said_to_drift() {
    for (model, column, drifts) in [
        ("custom", "skill_check", false),
        ("rimworld.pawn", "skill_check", false),
        ("rimworld.pawn", "skill.melee", true),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("s.toml", format!("model = '{model}'\ncolumns.skill_check = 'int(1, 6)'"));
        sandbox.write("seen.csv", format!("{column}\n3"));
        let output = sandbox.run(&words("observed s.toml seen.csv -n 2000"));
        assert_eq!((output.code, output.stderr.contains("drift")), (0, drifts), "{model}");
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
