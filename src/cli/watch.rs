//! `run --watch`. It looks at the files' times, which works alike on every system and on shared drives.

use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use super::console::Console;
use super::{Outcome, args, commands, output};
use crate::base::error::Result;
use crate::files::{Disk, FileEntry, folder};
use crate::task::{Input, Task};

const PAUSE: Duration = Duration::from_millis(400);

/// It ends only when it is interrupted. An error is shown, and then waits to be mended.
pub fn run(console: &Console, args: &args::Run) -> Result<Outcome> {
    let engine = args.sampling.engine();
    let mut report = args.report.clone();
    let (mut mods, mut files) = (Vec::new(), Vec::new());
    loop {
        if let Ok(scenarios) = args.task().and_then(|task| engine.scenarios(&task)) {
            mods = scenarios
                .iter()
                .flat_map(|scenario| scenario.mods().map(Path::to_path_buf))
                .collect();
            files = scenarios.iter().flat_map(|own| own.files().map(Path::to_path_buf)).collect();
        }
        let before = stamps(args, &mods, &files);
        match args.task().and_then(|task| commands::publish(console, &engine, &task, &report, "")) {
            Ok(_) => report.open = false,
            Err(error) => output::error(&error),
        }
        output::complain("Watching for changes. Ctrl-C stops.\n");
        // An editor may save in several steps, so a change counts once it has come to rest.
        let mut last = before.clone();
        loop {
            sleep(PAUSE);
            let now = stamps(args, &mods, &files);
            if now != before && now == last {
                break;
            }
            last = now;
        }
    }
}

fn stamps(
    args: &args::Run,
    mods: &[PathBuf],
    files: &[PathBuf],
) -> Vec<(Option<FileEntry>, PathBuf)> {
    let of_mods = mods.iter().chain(files).flat_map(|path| folder::stamps(&Disk, path, "xml"));
    let mut stamps: Vec<_> = of_mods.collect();
    if let Ok(Task::Run(run)) = args.task() {
        for input in run.scenarios {
            if let Input::File(path) = input {
                stamps.extend(folder::stamps(&Disk, &path, "toml"));
            }
        }
    }
    stamps
}
