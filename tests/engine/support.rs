//! An engine on a few small files in memory.

use oddsmith::{Engine, Memory, Report, Task, TextOptions};
use serde_json::Value;

/// Every kind of task that studies a scenario, on the files of [`engine`].
pub const STUDIES: [&str; 14] = [
    r#"{"task": "run", "scenarios": [{"file": "huts.toml"}]}"#,
    r#"{"task": "run", "scenarios": [{"file": "sweep.toml"}, {"file": "dice.toml"}]}"#,
    r#"{"task": "check", "scenarios": [{"file": "huts.toml"}]}"#,
    r#"{"task": "ask", "scenario": {"file": "sweep.toml"}, "measures": ["Gold", "P(gold > 1000)"]}"#,
    r#"{"task": "compare", "scenario": {"file": "huts.toml"}, "with": ["difficulty=deity"]}"#,
    r#"{"task": "compare", "scenario": {"file": "dice.toml"}, "with": ["sides=8"]}"#,
    r#"{"task": "sensitivity", "scenario": {"file": "huts.toml"}, "measure": "Gold", "only": ["LOW_GOLD.iGold"]}"#,
    r#"{"task": "tune", "scenario": {"file": "huts.toml"}, "measure": "Gold",
        "vary": "GOODY_LOW_GOLD.iGold=0..200", "target": "30", "within": "2"}"#,
    r#"{"task": "explain", "scenario": {"file": "huts.toml"}, "sample": {"where": "gold > 100"}}"#,
    r#"{"task": "explain", "scenario": {"file": "huts.toml"}, "sample": {"number": 3}, "options": {"group": 2}}"#,
    r#"{"task": "explain", "scenario": {"file": "huts.toml"}, "sample": {"where": "gold > 1000"}}"#,
    r#"{"task": "observed", "scenario": {"model": "civ4.goody"}, "file": "seen.csv"}"#,
    r#"{"task": "sample", "scenario": {"file": "huts.toml"}, "options": {"samples": 3}}"#,
    r#"{"task": "audit", "mod": "one-try"}"#,
];

pub fn engine() -> Engine {
    let files = Memory::new();
    files.insert("huts.toml", include_str!("../snapshots/inputs/huts.toml"));
    files.insert("sweep.toml", include_str!("../snapshots/inputs/sweep.toml"));
    files.insert("dice.toml", include_str!("../snapshots/inputs/dice.toml"));
    files.insert("seen.csv", include_str!("../snapshots/inputs/seen.csv"));
    files.insert(
        "one-try/Assets/XML/GlobalDefinesAlt.xml",
        include_str!("../snapshots/inputs/defines.xml"),
    );
    Engine::new().with_files(files)
}

pub fn task(json: &str) -> Task {
    serde_json::from_str(json).unwrap()
}

pub fn json(report: &Report) -> Value {
    serde_json::to_value(report).unwrap()
}

pub fn text(report: &Report) -> String {
    report.to_text(TextOptions::default())
}

pub fn names(report: &Report) -> Vec<String> {
    report.files().into_iter().map(|file| file.name).collect()
}
