//! Feeding the targets their seeds, and seeded random mutations of them.

use super::*;
use crate::random::{Decision, Stream};

const PIECES: [&str; 24] = [
    "(", ")", "[", "]", "'", "\"", ",", ".", "-", "/", "%", "=", ":", "|", " ", "\n", "0", "9",
    "e308", "e-320", "é", "\u{a0}", "to", "*",
];

/// What may take the place of a number, and what of a name. Unlike a slip, these mostly leave an
/// expression that can be run.
const NUMBERS: [&str; 16] = [
    "0",
    "1",
    "2",
    "5",
    "-1",
    "0.5",
    "1e-9",
    "1e18",
    "n",
    "int(0, 2)",
    "int(-2, 1)",
    "uniform(0, 2)",
    "geometric(0.5)",
    "size(kept)",
    "rolls[2]",
    "(1 / int(0, 1))",
];
const KIN: [&[&str]; 7] = [
    &["sum", "min", "max", "size", "argmax", "pick"],
    &["highest", "lowest", "dice", "deal"],
    &["any", "all", "count"],
    &["floor", "ceil", "round", "round_random", "abs", "poisson", "geometric", "exponential"],
    &["int", "uniform", "normal", "binomial", "mod", "pow"],
    &["rolls", "kept", "costs", "[]", "(1..n)", "sorted(rolls)", "dice(n, 2)"],
    &["and", "or"],
];

/// Replaces one word or number of the text with another of its kind.
fn reword(text: &mut String, stream: &mut Stream) {
    let words: Vec<&str> = text.split(|own: char| !own.is_alphanumeric() && own != '_').collect();
    let kin = |word: &str| match word.parse::<u32>() {
        Ok(_) => Some(&NUMBERS[..]),
        Err(_) => KIN.into_iter().find(|kin| kin.contains(&word)),
    };
    let places = words.into_iter().filter_map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        Some((start..start + word.len(), kin(word)?))
    });
    let places: Vec<_> = places.collect();
    if !places.is_empty() {
        let (place, kin) = places[stream.below(places.len())].clone();
        text.replace_range(place, kin[stream.below(kin.len())]);
    }
}

fn slip(text: &mut String, stream: &mut Stream) {
    let start = text.floor_char_boundary(stream.below(text.len() + 1));
    let end = text.ceil_char_boundary((start + stream.below(3)).min(text.len()));
    text.replace_range(start..end, PIECES[stream.below(PIECES.len())]);
}

/// Runs each line of a file of seeds, in which `\n` stands for a new line, and some mutations of it.
fn mutate(seeds: &str, mutations: usize, change: fn(&mut String, &mut Stream), target: fn(&str)) {
    let mut failures = Vec::new();
    let mut stream = BlockId::default().key(Decision::named("slips"), 0).stream(0);
    for seed in seeds.lines().map(|line| line.replace("\\n", "\n")) {
        for mutation in 0..=mutations {
            let mut text = seed.clone();
            for _ in 0..mutation.min(1) * (1 + stream.below(3)) {
                change(&mut text, &mut stream);
            }
            if std::panic::catch_unwind(|| target(&text)).is_err() {
                failures.push(text);
            }
        }
    }
    assert_eq!(failures, [""; 0]);
}

#[test]
fn expressions_survive_mutation() {
    mutate(include_str!("../../tests/seeds/expression.txt"), 500, slip, expression);
}

#[test]
fn expressions_survive_rewording() {
    mutate(include_str!("../../tests/seeds/expression.txt"), 60, reword, expression);
}

/// A seed that is refused would try nothing but the parser, and so would its mutations.
#[test]
fn seeds_are_sound() {
    let is_measure = |seed: &str| ["P(", "best(gold)"].iter().any(|part| seed.contains(part));
    let expressions = include_str!("../../tests/seeds/expression.txt").lines();
    let mut refused = Vec::from_iter(
        expressions.filter(|seed| !is_measure(seed) && custom::column(seed).is_none()),
    );
    let scenarios = include_str!("../../tests/seeds/scenario.txt").lines();
    refused.extend(scenarios.filter(|seed| custom::check(&seed.replace("\\n", "\n"), 1).is_none()));
    assert_eq!(refused, [""; 0]);
}

#[test]
fn scenarios_survive_mutation() {
    let seeds = include_str!("../../tests/seeds/scenario.txt");
    mutate(seeds, 100, slip, scenario);
    mutate(seeds, 30, reword, scenario);
}

#[test]
fn claims_survive_mutation() {
    mutate(include_str!("../../tests/seeds/claim.txt"), 300, slip, claim);
}

#[test]
fn xpaths_survive_mutation() {
    mutate(include_str!("../../tests/seeds/xpath.txt"), 500, slip, xpath);
}

#[test]
fn overrides_survive_mutation() {
    mutate(include_str!("../../tests/seeds/overrides.txt"), 20, slip, overrides);
}

#[test]
fn every_figure_in_code_survives_its_extremes() {
    let loader = GameLoader::default();
    let mut failures = Vec::new();
    for model in MODELS.into_iter().filter(|model| !model.is_custom) {
        let figures = model.inventory(&Setup::default(), &loader).unwrap().catalogue.amounts();
        for figure in figures.iter().filter(|figure| figure.in_files().is_none()) {
            let texts =
                ["0", "1000000"].map(|value| format!("{}\n{}={value}", model.name, figure.path));
            failures.extend(
                texts
                    .into_iter()
                    .filter(|text| std::panic::catch_unwind(|| overrides(text)).is_err()),
            );
        }
    }
    assert_eq!(failures, [""; 0]);
}
