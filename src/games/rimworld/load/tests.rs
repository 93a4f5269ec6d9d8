//! The loader on real mods, against counts from an independent reading of the game's rules.

use std::path::PathBuf;

use super::*;
use crate::model::problem::{ProblemKind, Severity};

fn with_mod(name: Option<&str>, expansions: &[&str]) -> Loaded<Defs> {
    let games = PathBuf::from(std::env::var_os("ODDSMITH_GAMES").expect("ODDSMITH_GAMES is set"));
    let mods: Vec<PathBuf> =
        name.map(|name| games.join("rimworld/mods").join(name)).into_iter().collect();
    let loader = GameLoader::default();
    let install =
        Install::open(&*loader.files, &loader.threads, &games.join("rimworld/game")).unwrap();
    load(Some(&install), expansions, &mods).unwrap()
}

fn failed_patches(loaded: &Loaded<Defs>) -> usize {
    let of_patches =
        loaded.data.problem_details.iter().filter(|own| own.kind == ProblemKind::FailedPatch);
    of_patches.filter(|own| own.severity == Severity::Error).count()
}

#[test]
#[ignore = "needs the real game files"]
fn each_mod_adds_its_defs_and_applies_its_patches() {
    let counts = |defs: &Defs| {
        [
            defs.traits.len(),
            defs.backstories.len(),
            defs.genes.len(),
            defs.xenotypes.len(),
            defs.factions.len(),
        ]
    };
    let vanilla = counts(&with_mod(None, &EXPANSIONS).figures);
    assert_eq!(vanilla, [51, 845, 169, 12, 31]);
    for (name, added, failures) in [
        ("VanillaTraitsExpanded", [53, 0, 0, 0, 0], 0),
        ("VanillaBackstoriesExpanded", [0, 174, 0, 0, 0], 0),
        ("AlphaGenes", [1, 0, 377, 13, 2], 0),
        ("VanillaRacesExpanded-Highmate", [2, 0, 11, 1, 0], 0),
        ("JustBetterPawnGeneration", [8, 78, 0, 0, 0], 0),
    ] {
        let loaded = with_mod(Some(name), &EXPANSIONS);
        assert_eq!(
            counts(&loaded.figures),
            std::array::from_fn(|index| vanilla[index] + added[index]),
            "{name}"
        );
        assert_eq!(failed_patches(&loaded), failures, "{name}: {:#?}", loaded.data.problems);
    }
}

#[test]
#[ignore = "needs the real game files"]
fn a_sequence_that_hides_its_failure_still_stops_there() {
    let loaded = with_mod(Some("JustBetterPawnGeneration"), &EXPANSIONS);
    for (names, commonality) in [
        (
            &[
                "SpeedOffset",
                "NaturalMood",
                "Nerves",
                "Industriousness",
                "PsychicSensitivity",
                "Beauty",
            ][..],
            0.25,
        ),
        (&["DrugDesire", "Neurotic"], 0.001),
        (&["Abrasive"], 1.0),
    ] {
        for name in names {
            assert_eq!(loaded.figures.traits[*name].commonality, commonality, "{name}");
        }
    }
    assert_eq!(failed_patches(&with_mod(Some("JustBetterPawnGeneration"), &EXPANSIONS[1..])), 1);
}
