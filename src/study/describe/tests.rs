//! Holds what each request key declares to what its model takes and refuses.

use itertools::Itertools;
use serde_json::json;

use super::*;
use crate::base::source::Text;
use crate::findings::{ValueForm, Variation};
use crate::games::MODELS;
use crate::scenario::Setting;

#[test]
fn each_control_is_of_a_key_and_in_its_order() {
    for model in MODELS {
        let controlled = model.controls.iter().map(|control| control.key).collect_vec();
        let keys = model.request.iter().map(|key| key.name).filter(|key| controlled.contains(key));
        assert_eq!(keys.collect_vec(), controlled, "{}", model.name);
    }
}

/// Requests under which, between them, every key of a model is read. `rules` names a rule set.
fn situations(model: &str) -> &'static [&'static str] {
    match model {
        "civ4.goody" => &["", "rules=caveman2cosmos"],
        "rimworld.pawn" => &["", "xenotype=any;faction=none", "scenario_traits=tough"],
        "rimworld.childhood" => &["", "need=1;vat_from=0"],
        "rimworld.education" => &["days=1;hours=0"],
        "rimworld.meditation" => &[
            "days=2;focus=anima_tree;grass=rituals;schedule=anything;nearby_wealth=1",
            "days=2;other_foci=throne,research_bench,archotech",
        ],
        _ => &[""],
    }
}

fn setup_of(situation: &str) -> Setup {
    let mut setup = Setup::default();
    for line in situation.split_terminator(';') {
        match line.strip_prefix("rules=") {
            Some(name) => setup.rules = Some(Text::argument(name)),
            None => setup.request.push(Setting::parse(&Text::argument(line)).unwrap()),
        }
    }
    setup
}

struct KeyInUse<'a> {
    model: &'a Definition,
    name: &'a str,
    setup: Setup,
    loader: &'a GameLoader,
}

impl KeyInUse<'_> {
    fn given(&self, value: &Value) -> Setup {
        let key = Text::argument(self.name);
        let request = vec![Setting { value: key.with(value.clone()), key }];
        self.setup.under(&Setup { request, ..Setup::default() })
    }

    /// Whether the model reads the value, even if it then objects to the request as a whole.
    fn takes(&self, value: &Value) -> bool {
        let setup = self.given(value);
        let mut inputs = self.model.inputs(&setup, self.loader).unwrap();
        let _ = (self.model.build)(&mut inputs);
        !inputs.request.as_read(&[self.name]).is_empty()
    }
}

fn example(form: &ValueForm) -> Value {
    match form {
        ValueForm::Flag => json!(true),
        ValueForm::Whole { range, .. } | ValueForm::Real { range, .. } => json!(range[0]),
        ValueForm::Interval { range } | ValueForm::Numbers { range } => json!(range),
        ValueForm::Name { choices, .. } => json!(choices.first().map_or("none", String::as_str)),
        ValueForm::Names { choices, .. } => json!(choices[..1]),
        ValueForm::Word { word } => json!(word),
        ValueForm::Rows => json!([".@."]),
        ValueForm::Tables => json!([{}, {}]),
    }
}

/// Values on both sides of each edge of the declaration, with whether it allows them.
fn edge_cases(takes: &[ValueForm]) -> Vec<(Value, bool)> {
    let mut cases: Vec<_> = takes.iter().map(|form| (example(form), true)).collect();
    let allows_word = |wanted: &str| {
        takes.iter().any(|form| match form {
            ValueForm::Word { word } => word == wanted,
            ValueForm::Name { choices, .. } => choices.iter().any(|name| name == wanted),
            ValueForm::Names { .. } => wanted == "none",
            _ => false,
        })
    };
    cases.extend(["none", "any"].map(|word| (json!(word), allows_word(word))));
    for form in takes {
        match *form {
            ValueForm::Whole { range, variation } | ValueForm::Real { range, variation } => {
                let [low, high] = range;
                let is_whole = matches!(form, ValueForm::Whole { .. });
                let step = if is_whole { 1.0 } else { 0.001 };
                cases.extend([
                    (json!(high), true),
                    (json!(low - step), false),
                    (json!(high + step), false),
                    (json!(low + 0.5), !is_whole),
                    (json!(format!("pick({low}, {high})")), variation != Variation::Fixed),
                    (json!(format!("if(day > 1, {low}, {high})")), variation == Variation::PerDay),
                ]);
            }
            ValueForm::Interval { range: [low, high] } => {
                cases
                    .extend([(json!([low - 1.0, high]), false), (json!([low, high + 1.0]), false)]);
            }
            ValueForm::Name { .. } => cases.push((json!([example(form)]), false)),
            _ => {}
        }
    }
    cases
}

fn faults_of(
    model: &Definition,
    index: usize,
    described: &[(Setup, ModelInfo)],
    loader: &GameLoader,
) -> Vec<String> {
    let declared = &model.request[index];
    let in_use = described.iter().find_map(|(setup, info)| {
        let key = KeyInUse { model, name: declared.name, setup: setup.clone(), loader };
        let takes = &info.request[index].takes;
        key.takes(&example(&takes[0])).then_some((key, takes))
    });
    let Some((key, takes)) = in_use else { return vec!["is never read".to_owned()] };

    let mut faults = Vec::new();
    for (value, is_allowed) in edge_cases(takes) {
        if key.takes(&value) != is_allowed {
            faults.push(format!("{} {value}", if is_allowed { "refuses" } else { "takes" }));
        }
    }
    // Reading a name lists those that it was looked for among.
    if let ValueForm::Name { choices, .. } | ValueForm::Names { choices, .. } = &takes[0] {
        let inventory = model.inventory(&key.given(&json!("all")), loader).unwrap();
        let read = inventory.offered_names(declared.name).unwrap().shown();
        if read != choices {
            faults.push(format!("takes {read:?}, and not {choices:?}"));
        }
    }
    faults
}

fn faults_of_model(model: &Definition) -> Vec<String> {
    let loader = GameLoader::default();
    let with_info = |situation: &&str| {
        let setup = setup_of(situation);
        let (info, _) = describe(model, &setup, &Detail::Overview, &loader).unwrap();
        (setup, info)
    };
    let described = situations(model.name).iter().map(with_info).collect_vec();
    let mut faults = Vec::new();
    for (index, key) in model.request.iter().enumerate() {
        let own = faults_of(model, index, &described, &loader);
        faults.extend(own.iter().map(|fault| format!("{}: `{}` {fault}", model.name, key.name)));
    }
    faults
}

#[test]
fn every_key_takes_what_it_declares_and_nothing_past_its_edges() {
    let faults = std::thread::scope(|scope| {
        let threads = MODELS.map(|model| scope.spawn(move || faults_of_model(model)));
        threads.map(|thread| thread.join().unwrap()).concat()
    });
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_rule_set_can_be_typed() {
    for set in MODELS.iter().flat_map(|model| model.rule_sets) {
        assert_eq!(crate::scenario::RuleSet::typed(set.word()), *set);
    }
}
