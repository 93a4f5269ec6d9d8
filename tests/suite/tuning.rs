//! Finding a figure, and the value for it.

use crate::game_files::{rimworld, townsfolk};
use crate::support::{Sandbox, assert_covers, number, words};

const GOLD: &str = "tune civ4.goody --measure mean(gold) -n 2M --vary GOODY_LOW_GOLD.iGold";

#[test]
fn models_searches_the_figures_with_their_present_values() {
    let found = Sandbox::new()
        .run(&words("models civ4.goody low gold rand1 --set low_gold.iGoldRand1=9"))
        .succeeds();
    assert_eq!(words(&found), ["GOODY_LOW_GOLD.iGoldRand1", "9"]);
}

#[test]
fn every_listed_figure_can_be_set_to_its_own_value() {
    let sandbox = Sandbox::new();
    let models = sandbox.run(&["models", "--json"]).json();
    for model in models["models"].as_array().unwrap() {
        let set: toml::Table = model["figures"]
            .as_object()
            .unwrap()
            .iter()
            .filter_map(|(path, value)| Some((path.clone(), toml::Value::try_from(value).ok()?)))
            .collect();
        sandbox.write(
            "s.toml",
            format!(
                "model = {}\nsamples = 500\n[[variant]]\nname = 'v'\nset = {}",
                model["name"],
                toml::Value::Table(set)
            ),
        );
        assert_eq!(
            sandbox.findings(&["compare", "s.toml"])["comparisons"][0]["is_same"],
            true,
            "{}",
            model["name"]
        );
    }
}

#[test]
fn sensitivity_finds_the_figures_that_matter_and_no_others() {
    let findings = Sandbox::new().findings(&words(
        "sensitivity civ4.goody --measure mean(gold) --only GOODY_ --only iGold --top 20 -n 200k",
    ));
    let figures = findings["sensitivity"]["figures"].as_array().unwrap();
    assert_eq!((figures.len(), &figures[0]["path"]), (6, &"GOODY_LOW_GOLD.iGold".into()));
    assert_covers(&figures[0]["more"]["difference"], 2.0 * 4.0 / 19.0);
    assert_covers(&figures[0]["less"]["difference"], -2.0 * 4.0 / 19.0);

    let findings = Sandbox::new().findings(&words(
        "sensitivity rimworld.meditation --measure mean(meditation_days) -n 10k --top 1",
    ));
    assert_eq!(findings["sensitivity"]["figures"][0]["path"], "xp.growth");
}

#[test]
fn a_whole_number_comes_with_both_neighbours() {
    // The mean is (4 (iGold + 20) + 210) / 19, which is 25 at 46.25.
    let tuned =
        Sandbox::new().findings(&words(&format!("{GOLD}=0..200 --target 25")))["tuned"].take();
    assert_eq!((&tuned["path"], &tuned["value"]), (&"GOODY_LOW_GOLD.iGold".into(), &46.into()));
    assert_covers(&tuned["neighbours"][0], 474.0 / 19.0);
    assert_covers(&tuned["neighbours"][1], 478.0 / 19.0);
    assert_eq!(tuned["edit"]["file"], "Assets/XML/GameInfo/CIV4GoodyInfo.xml");
    assert_eq!(tuned["edit"]["field"], "iGold");
}

#[test]
fn a_target_out_of_reach_exits_with_1_and_the_nearest() {
    let sandbox = Sandbox::new();
    let output = sandbox.run(&words(&format!("{GOLD}=0..30 --target 25 --json")));
    assert_eq!((output.code, &output.json()["scenarios"][0]["tuned"]["value"]), (1, &30.into()));
    // Two entries give 10.5%, and three 15%.
    let jump = sandbox.run(&words("tune civ4.goody --vary noble.goodies.tech=0..9 --measure P(outcome=='tech') --target 12% -n 1M"));
    assert!(
        jump.code == 1 && jump.stdout.contains("The nearest is 2.") && jump.stdout.contains("At 3"),
        "{}",
        jump.stdout
    );
}

#[test]
fn the_patch_hits_the_target_when_it_is_loaded_as_a_mod() {
    let game = rimworld();
    game.write("m/About/About.xml", "<ModMetaData><packageId>m</packageId></ModMetaData>");
    let tune = "tune rimworld.pawn --game . -r expansions=none --set traits.most=1 -n 1M --vary TraitDef.Calm.commonality=0..50 --measure P(has(traits,'calm')) --target 20% --patch";
    // Calm inherits its weight, and stands against a weight of 1.
    for _ in 0..2 {
        let tuned = game.findings(&words(&format!("{tune} m/Patches/Calm.xml")))["tuned"].take();
        assert_eq!(number(&tuned["value"]), 0.25);
    }
    townsfolk(&game, "expansions=none")
        .with("--mod", game.path("m"))
        .gives(&[("P(has(traits, 'calm'))", 0.2)]);

    game.write("mine.xml", "<Patch/>")
        .run(&words(&format!("{tune} mine.xml")))
        .is_refused_with(&["in the way"]);
    assert_eq!(game.read("mine.xml"), "<Patch/>");
}

#[test]
fn a_bad_goal_is_refused_with_its_cause() {
    for (line, cause) in [
        (format!("{GOLD} --target 25"), "PATH=LOW..HIGH"),
        (format!("{GOLD}=9..1 --target 25"), "low number to a higher"),
        (format!("{GOLD}x=1..9 --target 25"), "iGold"),
        (format!("{GOLD}=1..9e9 --target 25"), "cannot set"),
        (format!("{GOLD}=1..9 --target lots"), "cannot read"),
        (format!("{GOLD}=1..9 --target 25 --patch p.xml"), "only RimWorld"),
        ("tune civ4.goody --vary speed=1..2 --measure mean(gold) --target 3".to_owned(), "not a number"),
        ("tune civ4.goody --vary turn=1..9 --target 3".to_owned(), "--measure"),
        ("tune rimworld.meditation --vary xp.growth=1..2 --measure mean(days) --target 17 --patch p.xml".to_owned(), "lives in code"),
    ] {
        Sandbox::new().run(&words(&line)).is_refused_with(&[cause]);
    }
}

#[test]
fn a_target_is_reached_only_if_fresh_rolls_support_it() {
    let sandbox = Sandbox::new();
    let few = sandbox.run(&words(
        "tune rimworld.pawn --vary TraitDef.Tough.commonality=0..2 --measure P(has(traits,'tough')) --target 2.5% -n 200 --patch T.xml",
    ));
    assert!(few.code == 1 && few.stdout.contains("cannot tell"), "{}", few.stdout);
    assert!(!sandbox.path("T.xml").exists());
    // 46 gives 24.947, which is within 1% of the target and outside its band.
    assert_eq!(sandbox.run(&words(&format!("{GOLD}=0..200 --target 25.00 --exact"))).code, 1);
}

#[test]
fn with_no_samples_stated_it_goes_on_until_it_can_tell() {
    let sandbox = Sandbox::new();
    for (column, goal, value) in [
        ("chance(p)", "p=0..0.00001 --target 0.000010%", 1e-7),
        ("uniform(0, 1) < p", "p=0..1 --target 30.0%", 0.3),
    ] {
        sandbox.write(
            "s.toml",
            format!("model = 'custom'\nrequest.p = 0.001\ncolumns.drop = '{column}'"),
        );
        let tuned = sandbox
            .findings(&words(&format!("tune s.toml --measure P(drop) --vary {goal}")))["tuned"]
            .take();
        assert_eq!((number(&tuned["value"]), &tuned["verdict"]), (value, &"supported".into()));
    }
}
