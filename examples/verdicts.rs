//! Runs a scenario through the library, and reads its results from the JSON.
//!
//! `cargo run --example verdicts -- scenarios/goody-huts.toml`

use std::process::ExitCode;

use oddsmith::Scenario;

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("give the path of a scenario")?;
    let report = Scenario::from_file(path)?.run()?;
    let json: serde_json::Value = serde_json::from_str(&report.to_json())?;
    for result in json["scenarios"][0]["results"].as_array().into_iter().flatten() {
        if let Some(claim) = result.get("claim") {
            println!("{}: {} (measured {})", claim["verdict"], claim["says"], result["estimate"]);
        }
    }
    Ok(if report.is_as_expected() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
