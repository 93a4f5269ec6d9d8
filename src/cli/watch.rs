//! `run --watch`. It looks at the files' times, which works alike on every system and on shared drives.

use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use super::load::scenario_files;
use super::publish::Form;
use super::{Outcome, args, commands, output};
use crate::error::Result;
use crate::folder;

const PAUSE: Duration = Duration::from_millis(400);

/// It ends only when it is interrupted. An error is shown, and then waits to be mended.
pub fn run(args: &args::Run, form: Form) -> Result<Outcome> {
    let (mut report, mut mods) = (args.report.clone(), Vec::new());
    loop {
        if let Ok(scenarios) = args.sampling.load(&args.scenarios) {
            mods = scenarios.iter().flat_map(|scenario| scenario.mods().cloned()).collect();
        }
        let before = stamps(args, &mods);
        match commands::run(args, &report, form) {
            Ok(_) => report.open = false,
            Err(error) => output::error(&error),
        }
        output::complain("Watching for changes. Ctrl-C stops.\n");
        // An editor may save in several steps, so a change counts once it has come to rest.
        let mut last = before.clone();
        loop {
            sleep(PAUSE);
            let now = stamps(args, &mods);
            if now != before && now == last {
                break;
            }
            last = now;
        }
    }
}

fn stamps(args: &args::Run, mods: &[PathBuf]) -> Vec<(PathBuf, Option<(SystemTime, u64)>)> {
    let scenarios = args
        .scenarios
        .iter()
        .flat_map(|path| scenario_files(&folder::in_any_case(path)).unwrap_or_default());
    let of_mods = mods
        .iter()
        .flat_map(|path| folder::files_below(path, "xml").unwrap_or_else(|_| vec![path.clone()]));
    let stamp = |path: PathBuf| {
        let about =
            path.metadata().ok().and_then(|about| Some((about.modified().ok()?, about.len())));
        (path, about)
    };
    scenarios.chain(of_mods).map(stamp).collect()
}
