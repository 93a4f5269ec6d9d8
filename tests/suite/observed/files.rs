//! Reading CSV files as people write them.

use super::{observe, tally};
use crate::support::{Sandbox, encodings, models, words};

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
        "outcome,hits this game\nmap,5\ntech,9",
        "outcome,drops last session\nmap,5\ntech,9",
        "outcome,total for day\nmap,5\ntech,9",
        "outcome,hits/game\nmap,5\ntech,9",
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
    for header in ["id", "world seed", "day of year", "on turn", "hits this game id"] {
        let (_, found) = tally(&format!("{header},outcome\n77,map\n12,tech"), "");
        assert_eq!(found["observations"], 2, "{header}");
    }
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
    for model in models() {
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
fn a_header_finds_the_column_that_an_expression_would() {
    for (model, columns, csv, meant) in [
        ("rimworld.pawn", "'skill.melee' = 'skill.melee + 100'", "Melee\n112", "skill.melee"),
        ("rimworld.pawn", "'passion.melee' = 'int(7, 8)'", "Melee passion\n7", "passion.melee"),
        ("civ4.goody", "Gold = 'gold * 2'", "Gold\n200", "Gold"),
        ("civ4.goody", "Gold = 'gold * 2'", "gold\n21", "gold"),
        ("civ4.goody", "gold = 'gold * 2'", "Model.Gold\n21", "model.gold"),
    ] {
        let sandbox = Sandbox::new();
        sandbox
            .write("s.toml", format!("model = '{model}'\nsamples = 20000\n[columns]\n{columns}"));
        let (_, found) = super::observe(sandbox.write("seen.csv", csv), "s.toml seen.csv");
        assert_eq!(found["columns"][0]["column"], meant, "{found}");
        assert_eq!(found["impossible_count"], 0, "{found}");
    }
}
