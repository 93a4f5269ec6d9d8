//! `explain`, and the samples that verdicts and histograms name.

use serde_json::Value;

use crate::support::{Sandbox, models, number, words};

/// Requests with something to roll, and with the model's slow paths.
/// A request that takes a model off its plainest path.
fn request_for(model: &str) -> &'static str {
    match model {
        "civ4.goody" => "request.hp = 'int(1, 100)'",
        "rimworld.pawn" => {
            "request.kind = 'Mercenary_Sniper'\nset.PawnKindDef.Mercenary_Sniper.minTotalSkillLevels = 45"
        }
        "rimworld.meditation" => {
            "request = { hours = 'int(4, 12)', focus = 'anima tree', grass = 'rituals' }"
        }
        "rimworld.education" => "request = { colony = 3, days = 5 }",
        "rimworld.pregnancy" => "request.days = 5",
        "rimworld.childhood" => "request = { until_age = 7, vat_from = 'uniform(4, 9)' }",
        "civ4.research" => "request.beakers = 'int(5, 50)'",
        "civ4.animal" => "request.enemies = 0.05",
        _ => "",
    }
}

const LOOP: &str = "model = 'custom'\nrepeat = { start.total = 0, step.total = 'total + int(1, 6)', until = 'total > 20' }";

fn is_written_as(value: &Value, cell: &str) -> bool {
    match value {
        Value::Number(own) => cell.parse().ok() == own.as_f64(),
        Value::String(name) => name == cell,
        Value::Array(members) => {
            members.iter().filter_map(Value::as_str).eq(cell.split_terminator(';'))
        }
        other => other.to_string().as_str() == cell,
    }
}

#[test]
fn a_sample_is_explained_as_it_is_written_for_every_model() {
    let models =
        models().into_iter().map(|model| (format!("model = '{model}'\n{}", request_for(model)), 1));
    let others = [(LOOP.to_owned(), 1), ("model = 'rimworld.pawn'\ngroup = 3".to_owned(), 3)];
    for (seed, (scenario, members)) in (1_usize..).zip(models.chain(others)) {
        let sandbox = Sandbox::new();
        sandbox.write("s.toml", format!("seed = {seed}\ncolumns.own = 'int(1, 1000)'\n{scenario}"));
        sandbox.run(&words("sample s.toml -n 1500 --out rows.csv")).succeeds();
        let csv = sandbox.read("rows.csv");
        let rows: Vec<Vec<&str>> = csv
            .lines()
            .map(|line| line.split(',').map(|cell| cell.trim_matches('"')).collect())
            .collect();
        let mut lines = 0;
        for sample in [0, 1023, 1024, seed * 131 % 1500, seed * 977 % 1500] {
            let told = sandbox.findings(&["explain", "s.toml", "--sample", &sample.to_string()])["explained"].take();
            let each =
                [&told].into_iter().chain(told["other_members"].as_array().into_iter().flatten());
            for (member, cells) in each.zip(&rows[1 + sample * members..]) {
                for (name, cell) in rows[0]
                    .iter()
                    .zip(cells)
                    .filter(|(name, _)| !["sample", "member"].contains(name))
                {
                    assert!(
                        is_written_as(&member["row"][name], cell),
                        "{scenario}, sample {sample}, {name}: {cell}\n{member}"
                    );
                }
                lines += member["story"].as_array().unwrap().len();
            }
        }
        // A scenario tells the steps of its loops, and these two have none.
        let has_no_loop =
            ["rimworld.quality", "rimworld.ritual"].iter().any(|own| scenario.contains(own));
        assert_eq!(lines == 0, has_no_loop, "{scenario}");
    }
}

#[test]
fn a_story_tells_the_rolls_behind_the_row() {
    let sandbox = Sandbox::new();
    let hut = sandbox.findings(&words("explain civ4.goody --where attempts==4 -r unit=scout"))["explained"].take();
    let story: Vec<&str> =
        hut["story"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    assert!(
        story[..3].iter().all(|line| line.ends_with("refused.")
            && (line.contains("barbarians") || line.contains("healing"))),
        "{story:?}"
    );
    assert!(story[3].contains(hut["row"]["outcome"].as_str().unwrap()));

    sandbox.write("s.toml", format!("model = 'rimworld.pawn'\n{}", request_for("rimworld.pawn")));
    let pawn = sandbox.findings(&words("explain s.toml --where attempts>1"))["explained"].take();
    let (level, roll) = (&pawn["row"]["skill.melee"], number(&pawn["row"]["base_roll.melee"]));
    assert!(pawn["story"].to_string().contains(&format!("Melee {level}: rolled {roll}")), "{pawn}");
}

#[test]
fn where_finds_the_first_match_or_says_that_there_is_none() {
    let sandbox = Sandbox::new();
    sandbox
        .write("s.toml", "model = 'civ4.goody'")
        .run(&words("sample s.toml -n 50k --out rows.csv"))
        .succeeds();
    let first = sandbox
        .read("rows.csv")
        .lines()
        .skip(1)
        .position(|row| row.split(',').nth(2).unwrap().parse::<i32>().unwrap() > 117);
    assert_eq!(
        sandbox.findings(&words("explain s.toml --where gold>117"))["explained"]["sample"],
        first.unwrap()
    );
    let none = sandbox.run(&words("explain s.toml --where gold>120 -n 5000"));
    assert!(none.code == 1 && none.stdout.contains("None of the first 5,000"));
}

#[test]
fn counterexamples_and_extremes_name_their_samples() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        "model = 'civ4.goody'\nsamples = '200k'\ncolumns.third = 'gold / 3'\n\
         chart = [{ of = 'gold', where = 'gold > 0' }, { of = 'third', where = 'gold > 0' }]\n\
         claim = [{ measure = 'P(barbarians > 6)', is = 'never', request.difficulty = 'deity' },\
         { measure = 'max(gold)', is = '100' }, { measure = 'mean(gold)', is = '5' }]",
    );
    let findings = sandbox.findings(&["run", "s.toml"]);
    let row = |sample: &Value, more: &str| {
        sandbox.findings(&words(&format!("explain s.toml --sample {sample} {more}")))["explained"]["row"].take()
    };
    let counterexample = |claim: usize| &findings["results"][claim]["claim"]["counterexample"];
    assert!(number(&row(counterexample(0), "--claim 1")["barbarians"]) > 6.0);
    assert!(number(&row(counterexample(1), "")["gold"]) > 100.0);
    assert!(counterexample(2).is_null());
    for (index, column) in ["gold", "third"].into_iter().enumerate() {
        let group = &findings["distributions"][index]["groups"][0];
        for end in ["min", "max"] {
            assert_eq!(
                number(&row(&group[format!("{end}_sample")], "")[column]),
                number(&group[end])
            );
        }
    }
    assert!(
        sandbox.read("reports/s/index.html").contains("oddsmith explain s.toml --claim 1 --sample")
    );
}

#[test]
fn each_refused_draw_says_why() {
    for (request, goody, reason) in [
        ("hp=41", "healing", "more than 40 HP"),
        ("turn=9", "experience", "before turn 10"),
        ("turn=19", "warrior", "before turn 20"),
        ("multiplayer=true", "warrior", "in multiplayer"),
        ("unit=none", "barbarians_weak", "no unit has entered"),
        ("unit=worker", "experience", "cannot be promoted"),
        ("unit=scout", "barbarians_weak", "spared"),
        ("cities=0", "tech", "before the first city"),
        ("techs=all", "tech", "no hut tech can be researched"),
        ("cities=1 -r distance=7", "barbarians_weak", "within 7 tiles"),
    ] {
        // With one goody in the list and that one refused, every draw is a refusal.
        let others = words(
            "high_gold low_gold map warrior scout experience healing tech barbarians_weak barbarians_strong",
        );
        let unlisted = others.iter().filter(|other| **other != goody);
        let sets: String =
            unlisted.map(|other| format!(" --set noble.Goodies.{other}=0")).collect();
        let line = format!("explain civ4.goody --sample 0 -r {request}{sets}");
        let story = Sandbox::new().findings(&words(&line))["explained"]["story"].take();
        let first = story[0].as_str().unwrap();
        assert!(first.contains(goody) && first.contains(reason), "{request}: {first}");
    }
}

#[test]
fn where_says_why_there_is_no_match_and_stops_early_only_if_there_can_be_none() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "model = 'civ4.goody'\ncolumns.cured = \"outcome == 'healing'\"");
    let explain = |condition: &str, more: &str| {
        sandbox.findings(&[&["explain", "s.toml", "--where", condition], &words(more)[..]].concat())
    };
    for (condition, more, reason) in [
        ("outcome == 'settler'", "", "The list of noble"),
        ("outcome in ['healing', 'worker'] and gold >= 0", "", "more than 40 HP"),
        ("not (outcome != 'healing') or cured", "-r hp=int(41,100)", "more than 40 HP"),
        ("any(cured)", "--group 2", "more than 40 HP"),
        ("outcome == 'tech'", "-r techs=all", "no hut tech"),
        ("tech == 'writing'", "", "prerequisites"),
        ("tech == 'mining'", "-r cities=0", "before the first city"),
        ("outcome == 'nothing'", "-r list_shares=true", "refuses nothing"),
    ] {
        let findings = explain(condition, more);
        let unmet = &findings["unmet"];
        assert!(
            unmet["reasons"][0]["why"].as_str().unwrap().contains(reason),
            "{condition}: {unmet}"
        );
        assert_eq!((&unmet["is_impossible"], number(&findings["samples"])), (&true.into(), 1024.0));
    }
    // Gold of 120 has a chance of 1 in 16,473, and no hut of the first block has it.
    for condition in ["outcome == 'settler' or gold == 120", "outcome != 'settler' and gold == 120"]
    {
        let findings = explain(condition, "");
        assert!(number(&findings["explained"]["sample"]) >= 1024.0 && findings["unmet"].is_null());
    }
    assert!(explain("cured", "-r hp=int(40,100) -n 1")["unmet"].is_null());
    let text = sandbox.run(&words("explain s.toml --where cured -n 5000"));
    assert!(
        text.code == 1
            && text.stdout.contains("5,000")
            && text.stdout.contains("never has 'healing'")
    );
}
