//! Tables in and out, and claims that are formulas.

mod checked;
mod formulas;
mod guesses;
mod made;

use serde_json::Value;

use crate::support::{Output, Sandbox};

/// Three prizes, whose weights are 1, `level` and 2. So the middle one has a chance of level / (level + 3).
const PRIZES: &str = "model = 'custom'\n\
    request = { level = 1, lucky = false }\n\
    columns.prize = \"weighted('low_gold': 1, 'high_gold': level * if(lucky, 2, 1), 'old_map': 2)\"\n\
    columns.gold = \"lookup(prize, 'low_gold': 10, 'high_gold': 1000, 0)\"\n\
    measures = { 'Mean gold' = 'mean(gold)' }\n";

fn run(scenario: &str, args: &str) -> Output {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", scenario);
    let mut args = crate::support::words(args);
    args.insert(1, "s.toml");
    sandbox.run(&args)
}

fn findings(scenario: &str, command: &str) -> Value {
    run(scenario, &format!("{command} --json")).json()["scenarios"][0].take()
}
