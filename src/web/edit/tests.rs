use serde_json::json;

use super::*;
use crate::web::outline;

fn edited(text: &str, edit: Value) -> String {
    serde_json::from_value::<Edit>(edit).unwrap().apply(text).unwrap()
}

fn set(text: &str, path: Value, value: Value) -> String {
    edited(text, json!({ "edit": "set", "path": path, "value": value }))
}

fn removed(text: &str, path: Value) -> String {
    edited(text, json!({ "edit": "remove", "path": path }))
}

fn values(text: &str) -> Value {
    json!(outline::of(text).unwrap_or_else(|| panic!("not TOML:\n{text}")))["values"].take()
}

#[test]
fn a_value_changes_in_its_place() {
    let text = "# Huts\nmodel = 'x'\n\n[request]   # mine\n# early\nturn   =  5  # or 6\n";
    assert_eq!(set(text, json!(["request", "turn"]), json!(7)), text.replace("5  #", "7  #"));
    assert_eq!(removed(text, json!(["request", "turn"])), text.replace("turn   =  5  ", ""));
    assert_eq!(removed(text, json!(["request", "absent"])), text);
}

#[test]
fn a_key_is_found_however_it_is_written() {
    for text in [
        "[request]\nattacker.hp = 5\n",
        "[request]\n'attacker.hp' = 5\n",
        "[request]\nattacker = { hp = 5 }\n",
        "[request.attacker]\nhp = 5\n",
        "request.attacker.hp = 5\n",
        "request = { attacker.hp = 5 }\n",
    ] {
        let path = json!(["request", "attacker.hp"]);
        assert_eq!(set(text, path.clone(), json!(9)), text.replace('5', "9"));
        let more = set(text, json!(["request", "attacker.unit"]), json!("axeman"));
        assert_eq!(
            values(&more)["request"],
            json!({ "attacker.hp": 5, "attacker.unit": "axeman" })
        );
        assert_eq!(values(&removed(&more, path))["request"], json!({ "attacker.unit": "axeman" }));
    }
}

#[test]
fn a_list_of_tables_grows_and_shrinks_however_it_is_written() {
    for text in [
        "# one\n[[chart]] # two\nof = 'a' # three\n",
        "# one\n[chart] # two\nof = 'a' # three\n",
        "# one\nchart = [ # two\n  { of = 'a' }, # three\n]\n",
        "# one\n# two\nchart = { of = 'a' } # three\n",
    ] {
        let two = edited(text, json!({ "edit": "add", "list": "chart", "table": { "of": "b" } }));
        let two = set(&two, json!(["chart", 0, "log"]), json!(true));
        assert_eq!(values(&two)["chart"], json!([{ "of": "a", "log": true }, { "of": "b" }]));
        let one = removed(&two, json!(["chart", 0]));
        assert_eq!(values(&one)["chart"], json!([{ "of": "b" }]));
        assert!(["# one", "# two", "# three"].iter().all(|own| one.contains(own)), "{one}");
    }
}

#[test]
fn any_text_comes_back_as_it_was_given() {
    for given in [r"C:\Games\tanks", "{|\n! '''a''' \"\"\"\n|}\n", "\nx # y\\", "'\"\u{7}é", ""] {
        let text = set("", json!(["measures", given]), json!(given));
        assert_eq!(values(&text)["measures"], json!({ given: given }), "{text}");
    }
}

#[test]
fn a_number_that_the_page_would_round_is_given_as_text() {
    let read = values("samples = 9007199254740991\nseed = 9007199254740993");
    assert_eq!(read, json!({ "samples": 9_007_199_254_740_991_u64, "seed": "9007199254740993" }));
}

#[test]
fn the_comments_inside_a_list_outlive_it() {
    let text = "mods = [\n  'a', # first\n  # 'b',\n] # all\n";
    let comments = ["# first", "# 'b',", "# all"];
    for new in [
        set(text, json!(["mods"]), json!(["c"])),
        set(text, json!(["mods"]), json!("c")),
        removed(text, json!(["mods"])),
    ] {
        assert!(!values(&new).to_string().contains('a'), "{new}");
        assert!(comments.iter().all(|own| new.contains(own)), "{new}");
    }
}

#[test]
fn taking_any_part_from_a_finished_scenario_leaves_the_rest_and_every_comment() {
    let comments = |text: &str| text.lines().filter(|line| line.starts_with('#')).count();
    for example in crate::Engine::new().examples().unwrap() {
        let whole = values(example.text);
        for (key, value) in whole.as_object().unwrap() {
            let mut expected = whole.clone();
            let path = match value {
                Value::Array(tables) if tables.len() > 1 && tables[0].is_object() => {
                    expected[key].as_array_mut().unwrap().remove(0);
                    json!([key, 0])
                }
                _ => {
                    expected.as_object_mut().unwrap().shift_remove(key);
                    json!([key])
                }
            };
            let text = removed(example.text, path);
            assert_eq!(values(&text), expected, "{} without {key}", example.name);
            assert!(comments(&text) >= comments(example.text), "{} without {key}", example.name);
        }
    }
}
