//! Sweeps, and the tables and charts along them.

use crate::civ4_mods::add_mod;
use crate::support::{Sandbox, assert_covers, files_in, findings_of, number};

#[test]
fn a_sweep_has_a_result_for_each_combination() {
    let findings = findings_of(
        "model = 'civ4.goody'\nsamples = 100_000\nmeasures.gold = 'mean(gold)'\n[sweep]\n\
         'GOODY_LOW_GOLD.iGold' = '0..40 step 20'\nrequest.hp = [40, 100]",
    );
    let results = findings["results"].as_array().unwrap();
    assert_eq!(results.len(), 6);
    for result in results {
        let entries = if result["at"]["request.hp"] == 40 { 20.0 } else { 19.0 };
        assert_covers(
            result,
            (4.0 * (20.0 + number(&result["at"]["GOODY_LOW_GOLD.iGold"])) + 210.0) / entries,
        );
    }
}

#[test]
fn what_one_variant_lacks_is_a_blank_cell() {
    let sandbox = Sandbox::new();
    add_mod(&sandbox);
    sandbox.write(
        "s.toml",
        "model = 'civ4.goody'\nsamples = 20_000\nmeasures.gems = \"P(outcome == 'gems')\"\n\
         variant = [{ name = 'mod', mods = ['m'] }]\nsweep.'request.difficulty' = 'all'\n\
         table = [{ of = 'outcome', by = 'request.difficulty', file = 't' }]",
    );
    let findings = sandbox.findings(&["run", "s.toml"]);
    assert_eq!(findings["sweep"][0]["values"].as_array().unwrap().len(), 10);
    let known: Vec<_> = findings["results"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|result| !result["estimate"].is_null())
        .collect();
    assert_eq!(known.len(), 2);
    assert_covers(known[0], 0.25);
    assert_covers(known[1], 1.0);

    let table = sandbox.read("reports/s/t-side-by-side.csv");
    assert!(table.starts_with("Outcome,\"settler, base\",\"settler, mod\","), "{table}");
    let gems: Vec<&str> =
        table.lines().find(|line| line.starts_with("gems")).unwrap().split(',').collect();
    assert_eq!(
        (gems.len(), gems.iter().filter(|cell| cell.is_empty()).count(), gems[20]),
        (21, 18, "1")
    );
}

#[test]
fn a_claim_can_hold_at_every_point() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        "model = 'civ4.goody'\nsweep.difficulty = ['noble', 'deity']\n[[claim]]\n\
         measure = 'mean(gold)'\nis = '> 15'\nat_every_point = true",
    );
    let output = sandbox.run(&["check", "s.toml", "--json"]);
    let verdict =
        |index: usize| output.json()["scenarios"][0]["results"][index]["claim"]["verdict"].take();
    assert_eq!((output.code, verdict(0), verdict(1)), (1, "supported".into(), "refuted".into()));
}

#[test]
fn every_layout_draws_along_any_sweep() {
    let sandbox = Sandbox::new();
    let mut charts = String::new();
    for (key, what) in [
        ("of", "gold"),
        ("of", "outcome"),
        ("measure", "mean(gold)"),
        ("measure", "P(gold > 999)"),
        ("measure", "mean(xp | gold < 0)"),
    ] {
        for layout in ["line", "heatmap", "bars"]
            .into_iter()
            .chain((what == "gold").then_some("band"))
            .chain((key == "of").then_some("area"))
        {
            charts += &format!(
                "[[chart]]\n{key} = '{what}'\nby = 'turn'\nlayout = '{layout}'\nlog = {}\n",
                layout == "line"
            );
        }
    }
    for sweep in ["turn = [5]", "turn = [30, 0, 'int(0, 30)'], multiplayer = 'all'"] {
        sandbox.write(
            "s.toml",
            format!("model = 'civ4.goody'\nsamples = 500\nsweep = {{ {sweep} }}\n{charts}"),
        );
        sandbox.run(&["run", "s.toml"]).succeeds();
        let pictures: Vec<_> = files_in(&sandbox.path("reports/s"))
            .into_iter()
            .filter(|(name, _)| name.ends_with(".svg"))
            .collect();
        assert_eq!(pictures.len(), 18);
        assert!(pictures.iter().all(|(_, svg)| !String::from_utf8_lossy(svg).contains("NaN")));
    }
}

#[test]
fn a_bad_sweep_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    for (sweep, cause) in [
        ("turn = '0..200'\n'GOODY_LOW_GOLD.iGold' = '0..200'", "limit of 10,000"),
        ("turn = 'all'", "limit of 10,000"),
        ("turn = [1]\nhp = [1]\ncities = [2]\nspeed = 'all'", "limit of 3"),
        ("'request.trun' = [1]", "turn"),
        ("difficulty = ['noble', 'dieti']", "deity"),
        ("hp = [50, 500]", "hp"),
        ("turn = [1, 1]", "twice"),
        ("turn = 5", "a list such as"),
        ("'GOODY_LOW_GOLD.iGold' = [1.5]", "whole number"),
    ] {
        sandbox.write("s.toml", format!("model = 'civ4.goody'\n[sweep]\n{sweep}"));
        sandbox.run(&["run", "s.toml"]).is_refused_with(&[cause, "s.toml:"]);
    }
}

#[test]
fn a_caption_is_true_of_every_point() {
    let sandbox = Sandbox::new();
    // With a faction, pawns are the world's and not a new colony's, and have its xenotypes.
    sandbox.write(
        "s.toml",
        "model = 'rimworld.pawn'\nsamples = 2000\nrequest.gender = 'male'\n\
         sweep.'request.faction' = ['Pirate', 'PirateWaster']\n\
         chart = [{ of = 'xenotype', by = 'faction', file = 'c' }]",
    );
    sandbox.run(&["run", "s.toml"]).succeeds();
    let chart = sandbox.read("reports/s/c.svg").replace('\u{a0}', " ");
    assert!(chart.contains("gender = Male") && !chart.contains("faction ="), "{chart}");
    assert!(!chart.contains("context =") && !chart.contains("xenotype ="));
}

#[test]
fn a_chart_has_the_caveats_of_each_point_and_variant_that_it_shows() {
    for (cases, by) in [
        ("sweep.'request.generator' = ['ideal', 'game']", "request.generator"),
        ("variant = [{ name = 'v', request.generator = 'game' }]", "variant"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(
            "s.toml",
            format!(
                "model = 'civ4.goody'\nsamples = 2000\n{cases}\nchart = [{{ of = 'gold', by \
                 = '{by}', file = 'all' }}, {{ of = 'gold', file = 'own' }}]"
            ),
        );
        sandbox.run(&["run", "s.toml"]).succeeds();
        assert!(sandbox.read("reports/s/all.svg").contains("which roll for gold"), "{by}");
        assert!(!sandbox.read("reports/s/own.svg").contains("nverified"), "{by}");
        assert!(sandbox.read("reports/s/index.html").contains("which roll for gold"), "{by}");
    }
}

#[test]
fn all_stands_for_what_a_key_declares_or_the_figures_allow() {
    let sandbox = Sandbox::new();
    for (rest, points) in [
        ("sweep.free_tiles = 'all'", 9),
        ("sweep.generator = 'all'", 3),
        ("sweep.hp = 'all'\nset.MAX_HIT_POINTS = 4", 4),
        ("sweep.speed = 'all'\nrequest.speed = 'glacial'", 4),
    ] {
        sandbox.write("s.toml", format!("model = 'civ4.goody'\nmeasures.m = 'max(xp)'\n{rest}"));
        let findings = sandbox.findings(&["check", "s.toml", "-n", "100"]);
        assert_eq!(findings["sweep"][0]["values"].as_array().unwrap().len(), points, "{rest}");
    }
}
