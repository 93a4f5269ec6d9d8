//! Random finite models, run three ways.

use serde_json::Value;

use super::DEFINITION;
use crate::base::block::{Block, Type, Values};
use crate::expr::plain::Row;
use crate::model::GameLoader;
use crate::random::{BlockId, Decision, Stream};
use crate::scenario::Scenario;

const FUNCTIONS: &str = r#"[functions."climb(top)"]
start = { height = 0 }
step = ["height = height + int(0, 1)", "height = height + count(chance(25%))"]
until = "height >= top or steps >= 3"
"#;

/// A whole number that can always be computed.
fn number(stream: &mut Stream, names: &[&str], depth: u32) -> String {
    const LEAVES: [&str; 6] =
        ["1", "-2", "int(0, 2)", "pick(0, 3, 3)", "binomial(2, 30%)", "weighted(-1: 1, 2: 2.5)"];
    #[rustfmt::skip]
    const FORMS: [&str; 24] = [
        "sum(highest(2, dice(mod(#, 3), 3)))", "sorted([#, 1, #])[2]", "argmax([#, #])",
        "sum(d for d in [#, 2, #] if d > 0)", "max([1, -1, 0][i] + # for i in 1..2)",
        "count(deal(2, 7: 1 + mod(#, 2), 8: 2) == 7)", "round_random(# / 4)",
        "climb(mod(#, 3)).height", "lowest(2, [climb(1).steps for i in 1..3])[2]",
        "(# + #)", "(# - #)", "(# * #)", "(# // 2)", "mod(#, 3)", "min(#, #)", "max(#, #)",
        "abs(#)", "if(# < #, #, #)",
        "if(chance(25%) or # == #, #, #)", "int(0, mod(#, 3))",
        "count(# in [0, 1], not chance(mod(#, 3) / 2))",
        "weighted(#: abs(#), #: 1)", "lookup(#, 0: #, 1: #, #)", "floor(# / 3)",
    ];
    let choices = match stream.word() % 6 {
        1.. if depth > 0 => &FORMS[..],
        3.. if !names.is_empty() => names,
        _ => &LEAVES,
    };
    let mut parts = choices[stream.word() as usize % choices.len()].split('#');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| text + &number(stream, names, depth - 1) + part)
}

fn models(count: usize) -> impl Iterator<Item = String> {
    let mut stream = BlockId::default().key(Decision::named("models"), 0).stream(0);
    (0..count).map(move |_| {
        let mut next = |names: &str, depth| {
            number(&mut stream, &Vec::from_iter(names.split_whitespace()), depth)
        };
        format!(
            "request.p = '0 + {}'\n[repeat]\nstart = {{ x = '{}', y = '{}' }}\nstep = {{ t = \
             '{}', x = 'clamp({}, -9, 9)', y = 'y + mod(t, 2)' }}\nuntil = 'x > {} or steps >= \
             4'\n[columns]\nz = '{}'\n{FUNCTIONS}",
            next("", 1),
            next("p", 1),
            next("p x", 0),
            next("p x y steps", 1),
            next("p x y t", 2),
            next("p y", 1),
            next("p x y steps", 2)
        )
    })
}

#[test]
fn the_block_evaluator_equals_a_plain_one_row_by_row() {
    for text in models(150) {
        let scenario = Scenario::from_toml(&format!("model = 'custom'\n{text}")).unwrap();
        let built = DEFINITION.prepare(&scenario.setup, &GameLoader::default()).unwrap().built;
        let id = BlockId { seed: 3, index: 7 };
        let recipe = built.model.recipe().unwrap();
        let mut block = Block {
            columns: vec![Values::zeroed(&Type::Real); built.columns.len()],
            ..Block::default()
        };
        built.model.generator().fill(id, &mut block).unwrap();

        for row in (0..1024).step_by(41) {
            let mut own = Row::new(id, row);
            for formula in &recipe.formulas {
                let value = own.value(&formula.expr).unwrap();
                own.columns.push(value);
            }
            for (column, declared) in built.columns.iter() {
                let found = block.real(column).unwrap()[row];
                assert!(
                    found == own.columns[column.0] && declared.bounds.contains(found),
                    "{}: {found} in\n{text}",
                    declared.name
                );
            }
        }
    }
}

#[test]
fn sampling_and_enumerating_give_the_same_distribution() {
    const SAMPLES: f64 = 20_000.0;
    let mut compared = 0;
    for (index, text) in models(80).enumerate() {
        let shares = |head: &str| {
            let view = match index % 4 {
                0 => "group = 2\ntable = [{ of = 'sum(z) - best(x)' }]",
                _ => "table = [{ of = 'z + 100 * steps + 1000 * x' }]",
            };
            let scenario = Scenario::from_toml(&format!(
                "model = 'custom'\n{head}\n{view}\nchart = [{{ of = 'y' }}]\n{text}"
            ))
            .unwrap();
            let mut report: Value =
                serde_json::from_str(&scenario.run().unwrap().to_json()).unwrap();
            report["scenarios"][0]["distributions"][1].take()
        };
        let exact = shares("exact = true");
        let sampled = shares(&format!("samples = {SAMPLES}"));
        if !sampled["bin_width"].is_null() {
            continue;
        }
        let [exact, sampled] =
            [&exact, &sampled].map(|shown| shown["groups"][0]["rows"].as_array().unwrap());
        assert!(
            sampled.iter().all(|seen| exact.iter().any(|row| row["value"] == seen["value"])),
            "{text}"
        );
        for row in exact {
            let expected = row["share"].as_f64().unwrap() * SAMPLES;
            let seen = sampled
                .iter()
                .find(|seen| seen["value"] == row["value"])
                .map_or(0.0, |seen| seen["count"].as_f64().unwrap());
            assert!(
                (seen - expected).abs() <= 5.0 * expected.sqrt() + 4.0,
                "{row}: {seen} in\n{text}"
            );
            compared += 1;
        }
    }
    assert!(compared > 1000, "{compared}");
}
