//! The engine reads only what was chosen, whatever a task or a scenario names.

use serde_json::{Value, json};

use super::{Served, run};
use crate::support::{Sandbox, files_in};

const ONE_TRY: &str = "<Civ4Defines><Define><DefineName>NUM_DO_GOODY_ATTEMPTS</DefineName>\
    <iDefineIntVal>1</iDefineIntVal></Define></Civ4Defines>";
const DEFINES: &str = "Assets/XML/GlobalDefinesAlt.xml";

fn choose(path: &str) -> Value {
    json!({ "call": "choose", "path": path })
}

/// Of Noble's 20 goodies 4 are low gold. The healing is refused, and drawn again unless a mod forbids.
fn low_gold(mods: &str) -> Value {
    run(&format!(
        "model = 'civ4.goody'\nexact = true\nmods = [{mods}]\nmeasures.a = \"P(outcome == 'low_gold')\""
    ))
}

fn fraction(served: &Served, call: Value) -> Value {
    served.findings(call)["scenarios"][0]["results"][0]["fraction"].take()
}

#[test]
fn nothing_is_read_until_it_is_chosen() {
    let sandbox = Sandbox::new();
    sandbox.write("rows.csv", "name,size\nprivate,1\n");
    sandbox.write("table.md", "| Skill | Poor |\n|---|---|\n| 1 | 5% |\n");
    sandbox.write("own.toml", "model = 'custom'\ncolumns.private = 'int(1, 2)'");
    sandbox.write("seen.csv", "outcome\nmap\n").write(&format!("mod/{DEFINES}"), ONE_TRY);
    // Not even the scenario that the command line names can choose for the user.
    let served = Served::start(&sandbox, &["own.toml"]);
    let task = |task: Value| json!({ "call": "run", "task": task });
    let goody = json!({ "model": "civ4.goody" });
    let calls = [
        ("rows.csv", run("model = 'custom'\ndata.rows.file = 'rows.csv'\ncolumns.a = 'int(1, 2)'")),
        (
            "table.md",
            run(
                "model = 'rimworld.quality'\n[[claim]]\ntable = 'table.md'\nrows = 'skill'\ncolumns = 'quality'",
            ),
        ),
        ("own.toml", run("model = 'own.toml'")),
        ("seen.csv", task(json!({ "task": "observed", "scenario": goody, "file": "seen.csv" }))),
        ("mod", low_gold("'mod'")),
    ];
    for (path, call) in &calls {
        let failure = served.failure(call.clone());
        assert_eq!(failure["denied"], *path, "{failure}");
    }
    let absolute = sandbox.path("rows.csv");
    for call in [
        json!({ "call": "open", "file": { "name": absolute, "key": absolute } }),
        task(json!({ "task": "run", "scenarios": [{ "file": sandbox.path("") }] })),
        task(json!({ "task": "audit", "mod": "mod" })),
        task(json!({ "task": "import", "name": "civ4", "game": "mod" })),
        run("model = 'rimworld.pawn'\ngame = 'mod'"),
    ] {
        assert!(served.failure(call.clone())["denied"].is_string(), "{call}");
    }
    let before = files_in(&sandbox.path("mod/Assets/XML"));
    for (path, call) in calls {
        served.local(choose(path));
        served.call(call);
    }
    assert_eq!(files_in(&sandbox.path("mod/Assets/XML")), before);
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 5);
}

#[test]
fn a_dropped_file_is_read_only_by_a_call_that_lists_it() {
    let served = Served::start(&Sandbox::new(), &[]);
    for (key, sides) in [("first", 4), ("second", 8)] {
        served.post(&format!("/file?key={key}"), format!("name,sides\ndie,{sides}\n").as_bytes());
    }
    let with = |keys: &[&str]| {
        let mut call = run("model = 'custom'\nexact = true\ndata.dice.file = 'dice.csv'\n\
            columns.roll = \"int(1, dice['die'].sides)\"\nmeasures.a = 'P(roll == 1)'");
        call["files"] = keys.iter().map(|key| json!({ "name": "dice.csv", "key": key })).collect();
        call
    };
    assert_eq!(fraction(&served, with(&["first"])), "1/4");
    assert_eq!(fraction(&served, with(&["second"])), "1/8");
    assert_eq!(fraction(&served, with(&["second", "first", "forgotten"])), "1/4");
    for keys in [&[][..], &["forgotten"]] {
        assert_eq!(served.failure(with(keys))["denied"], "dice.csv");
    }
}

#[test]
fn a_chosen_folder_does_not_open_its_neighbours() {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("mod/{DEFINES}"), ONE_TRY).write(&format!("mod2/{DEFINES}"), ONE_TRY);
    let served = Served::start(&sandbox, &[]);
    assert_eq!(served.local(choose("mod"))["mod_of"], "civ4");
    assert_eq!(fraction(&served, low_gold("'mod'")), "1/5");
    for other in ["'mod2'", "'mod/../mod2'", "'mod/..'"] {
        assert!(served.failure(low_gold(other))["denied"].is_string(), "{other}");
    }
}

#[test]
#[cfg(unix)]
fn a_link_out_of_a_chosen_folder_is_asked_about_and_never_passed_over() {
    for link in ["Assets", "Assets/XML", DEFINES] {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("elsewhere/{DEFINES}"), ONE_TRY);
        let path = sandbox.path("mod").join(link);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(sandbox.path("elsewhere").join(link), path).unwrap();
        let served = Served::start(&sandbox, &[]);
        served.local(choose("mod"));
        let failure = served.failure(low_gold("'mod'"));
        assert!(failure["message"].as_str().unwrap().contains("links to"), "{link}: {failure}");
        served.local(choose("elsewhere"));
        assert_eq!(fraction(&served, low_gold("'mod'")), "1/5");
    }
}

#[test]
fn an_edit_to_a_mod_changes_its_stamp_and_the_next_answer() {
    let sandbox = Sandbox::new();
    let served = Served::start(sandbox.write(&format!("mod/{DEFINES}"), ONE_TRY), &[]);
    served.local(choose("mod"));
    let stamp = || served.call(json!({ "call": "stamp", "paths": ["mod"] }));
    let (first, answer) = (stamp(), fraction(&served, low_gold("'mod'")));
    assert_eq!((stamp(), answer), (first.clone(), json!("1/5")));
    sandbox.write(&format!("mod/{DEFINES}"), ONE_TRY.replace(">1<", ">2<"));
    assert_ne!(stamp(), first);
    // A second try follows the one healing in 20: 1/5 + 1/20 * 1/5.
    assert_eq!(fraction(&served, low_gold("'mod'")), "21/100");
}

#[test]
fn the_picker_knows_installs_and_mods_and_lists_no_files() {
    let sandbox = Sandbox::new();
    sandbox.write("Civ/Assets/XML/a.xml", "").write("Civ/Beyond the Sword/Assets/XML/a.xml", "");
    sandbox
        .write(&format!("Civ/Beyond the Sword/Mods/Mine/{DEFINES}"), ONE_TRY)
        .write("Civ/notes.txt", "");
    let served = Served::start(&sandbox, &[]);
    let listing = served.local(json!({ "call": "browse", "path": "civ" }));
    assert_eq!(listing["folder"]["install_of"], "civ4");
    let folders = listing["folders"].as_array().unwrap().iter();
    let kinds: Vec<_> = folders.map(|own| json!([own["name"], own["mod_of"]])).collect();
    assert_eq!(json!(kinds), json!([["Assets", null], ["Beyond the Sword", null]]));
    let inside = served.local(json!({ "call": "browse", "path": "Civ/Beyond the Sword" }));
    // A system that ignores case keeps a path as it was typed.
    let in_any_case = |folder: &serde_json::Value| folder.to_string().to_lowercase();
    assert_eq!(in_any_case(&inside["install"]), in_any_case(&listing["folder"]));
    let mods =
        served.local(json!({ "call": "mods", "game": "civ4", "install": sandbox.path("Civ") }));
    assert_eq!(mods[0]["name"], "Mine");
    // Looking at a folder is not choosing it.
    assert!(served.failure(low_gold(&mods[0]["path"].to_string()))["denied"].is_string());
}
