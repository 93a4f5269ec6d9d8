//! `observed`: holding what a player saw against a model.

mod files;
mod fit;
mod histories;
mod saves;

use serde_json::Value;

use crate::support::{Sandbox, words};

/// The exit code, and what was found.
fn observe(sandbox: &Sandbox, line: &str) -> (i32, Value) {
    let output = sandbox.run(&words(&format!("observed {line} --json")));
    (output.code, output.json()["scenarios"][0]["observed"].take())
}

fn tally(csv: &str, options: &str) -> (i32, Value) {
    observe(Sandbox::new().write("seen.csv", csv), &format!("civ4.goody seen.csv {options}"))
}

/// Observes a file under a custom model with these lines.
fn custom(lines: &str, csv: &str, options: &str) -> (i32, Value) {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", format!("model = 'custom'\nsamples = '200k'\n{lines}"));
    observe(sandbox.write("seen.csv", csv), &format!("s.toml seen.csv {options}"))
}
