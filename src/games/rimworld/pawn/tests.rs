//! Every human kind generates, and every pawn is what its kind and its request ask for.

use serde_json::Value;

use crate::base::bounds::Bounds;
use crate::games::rimworld::defs::Kind;
use crate::games::rimworld::forms::WorkTags;
use crate::games::rimworld::load;
use crate::random::{BlockId, Decision, Stream};
use crate::scenario::Scenario;

/// A request, and what must then hold of every pawn.
const CONSTRAINTS: [(&str, &str); 12] = [
    ("gender = 'female'", "gender == 'female'"),
    ("must_be_violent = true", "not has(incapable, 'Violent')"),
    ("chronological_age = 500", "chronological_age == 500"),
    ("excluded_ages = [33, 37]", "exact_age < 33 or exact_age > 37"),
    ("max_age = 90", "exact_age <= 90"),
    (
        "forced_traits = ['nimble', 'night owl']",
        "has(traits, 'nimble') and has(traits, 'night owl')",
    ),
    (
        "prohibited_traits = ['greedy', 'Beauty:*']",
        "not has(traits, 'greedy') and not has(traits, 'Beauty:*')",
    ),
    ("allowed_xenotypes = ['Impid', 'Pigskin']", "xenotype in ['Impid', 'Pigskin']"),
    ("scenario_traits = ['quick sleeper']", "true"),
    ("backstories = false", "childhood == 'none' and adulthood == 'none'"),
    ("hostile = true", "true"),
    ("faction = 'none'", "true"),
];

/// What the kind itself asks for, and what holds of any pawn.
fn demands(kind: &Kind) -> Vec<String> {
    let mut all = vec![
        format!(
            "exact_age >= {} and exact_age <= {}",
            kind.min_generation_age, kind.max_generation_age
        ),
        format!("skill_total >= {}", kind.min_total_skill_levels),
        "exact_chronological_age >= exact_age and (age >= 20 or adulthood == 'none')".to_owned(),
        "not has(incapable, 'Violent') or skill.melee == 0".to_owned(),
    ];
    let required = WorkTags::NAMES
        .iter()
        .filter(|name| WorkTags::named(name).is_some_and(|tag| tag.meets(kind.required_work_tags)));
    all.extend(required.map(|tag| format!("not has(incapable, '{tag}')")));
    for range in &kind.skills {
        let skill = &range.skill;
        let (low, high) = range.range.ends(Bounds::ANY);
        all.push(format!(
            "xenotype != 'Baseliner' or (skill.{skill} >= {low} and skill.{skill} <= {high})"
        ));
    }
    all
}

fn constraints(stream: &mut Stream) -> Vec<(&'static str, &'static str)> {
    CONSTRAINTS.into_iter().filter(|_| stream.word().is_multiple_of(4)).collect()
}

#[test]
fn every_human_kind_meets_its_request() {
    let defs = load::load(None, &load::EXPANSIONS, &[]).unwrap().figures;
    let humans: Vec<_> = defs.kinds.iter().filter(|(_, kind)| kind.race == "Human").collect();
    assert_eq!(humans.len(), 125);

    let mut stream = BlockId::default().key(Decision::named("requests"), 0).stream(0);
    for (seed, (name, kind)) in humans.into_iter().enumerate() {
        for chosen in [Vec::new(), constraints(&mut stream)] {
            let request: String = chosen.iter().map(|(line, _)| format!("{line}\n")).collect();
            // A scenario's trait takes another's place, and so may undo a forced one.
            let is_undone =
                |holds: &&str| request.contains("scenario_traits") && holds.contains("nimble");
            let mut conditions = demands(kind);
            conditions.extend(
                chosen
                    .iter()
                    .map(|(_, holds)| *holds)
                    .filter(|holds| !is_undone(holds))
                    .map(str::to_owned),
            );
            let measures: String = conditions
                .iter()
                .enumerate()
                .map(|(index, holds)| format!("m{index} = \"P({holds})\"\n"))
                .collect();
            let text = format!(
                "model = 'rimworld.pawn'\nsamples = 1024\nseed = {seed}\n\
                 chart = [{{ of = 'gender' }}]\n\
                 [request]\nkind = '{name}'\n{request}[measures]\n{measures}"
            );
            let report = Scenario::from_toml(&text)
                .and_then(|scenario| scenario.run())
                .unwrap_or_else(|error| panic!("{text}\n{error}"));
            let findings =
                &serde_json::from_str::<Value>(&report.to_json()).unwrap()["scenarios"][0];
            assert!(!chosen.is_empty() || findings["failed"].as_u64() < Some(512), "{name}");
            for result in findings["results"].as_array().unwrap() {
                assert_eq!(result["estimate"], 1.0, "{}\n{text}", result["measure"]);
            }
        }
    }
}
