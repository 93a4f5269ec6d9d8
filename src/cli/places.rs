//! Choosing the folders that reports are written to.

use std::path::{Path, PathBuf};

use super::output;
use crate::base::error::Result;
use crate::files::folder::file_name;
use crate::findings::names::slug;
use crate::{Error, Scenario};

/// Where reports go unasked: here, unless that is inside a game or a mod.
pub fn reports_folder(scenarios: &[Scenario]) -> PathBuf {
    let games = scenarios.iter().filter_map(Scenario::game);
    outside(games.chain(scenarios.iter().flat_map(Scenario::mods)))
}

/// Whether a path, which need not exist yet, leads into a folder.
fn is_within(path: &Path, folder: &Path) -> bool {
    let path = std::path::absolute(path).unwrap_or_default();
    let real = path.ancestors().find_map(|known| known.canonicalize().ok()).unwrap_or_default();
    folder.canonicalize().is_ok_and(|folder| real.starts_with(folder))
}

/// The folder for the report on a mod, which is never inside it. Unasked, it keeps out of all that is `read`.
pub fn of_audit<'a>(
    audited: &'a PathBuf,
    read: impl Iterator<Item = &'a PathBuf>,
    out: Option<&Path>,
) -> Result<PathBuf> {
    let Some(out) = out else {
        let real = audited.canonicalize().unwrap_or_default();
        let name = slug(&format!("{} audit", file_name(&real)));
        return Ok(outside(read.chain([audited]).map(PathBuf::as_path)).join(name));
    };
    if is_within(out, audited) {
        return Err(Error::new(format!(
            "{} is inside the mod, and an audit writes nothing there",
            out.display()
        ))
        .help("give --out a folder outside it, or leave that out"));
    }
    Ok(out.to_path_buf())
}

fn outside<'a>(mut folders: impl Iterator<Item = &'a Path>) -> PathBuf {
    if !folders.any(|folder| is_within(Path::new("."), folder)) {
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
