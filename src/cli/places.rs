//! Choosing the folders that reports are written to.

use std::path::{Path, PathBuf};

use super::output;
use crate::base::error::Result;
use crate::{Error, Scenario};

/// Where reports go unasked: here, unless that is inside a game or a mod.
pub fn reports_folder(scenarios: &[Scenario]) -> PathBuf {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    let holds_us = |folder: &Path| folder.canonicalize().is_ok_and(|real| here.starts_with(real));
    let games = scenarios.iter().filter_map(Scenario::game);
    if !games.chain(scenarios.iter().flat_map(Scenario::mods)).any(holds_us) {
        return PathBuf::from("reports");
    }
    output::warn(
        "This is a game's or a mod's folder, so the report goes to the temporary folder. \
         --out chooses another place.",
    );
    std::env::temp_dir().join("oddsmith-reports")
}

/// The folder for each scenario's report. `ending` keeps it apart from that of another command.
pub fn folders(scenarios: &[Scenario], out: Option<&Path>, ending: &str) -> Result<Vec<PathBuf>> {
    let folders = match out {
        Some(_) if scenarios.len() > 1 => {
            return Err(Error::new(
                "--out names one scenario's folder, but there are several scenarios",
            ));
        }
        Some(out) => vec![out.to_path_buf()],
        None => {
            let parent = reports_folder(scenarios);
            let folder = |scenario: &Scenario| match scenario.name().as_str() {
                "." | ".." => parent.join(format!("report{ending}")),
                name => parent.join(format!("{name}{ending}")),
            };
            scenarios.iter().map(folder).collect()
        }
    };
    for (index, folder) in folders.iter().enumerate() {
        let shown = folder.display();
        if folders[..index].iter().any(|other| other.as_os_str().eq_ignore_ascii_case(folder)) {
            return Err(Error::new(format!("two scenarios would both write to {shown}"))
                .help("rename one of their files"));
        } else if folder.is_file() {
            return Err(Error::new(format!("{shown} is a file, but a report needs a folder")));
        }
    }
    Ok(folders)
}
