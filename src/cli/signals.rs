//! Ending early without leaving drafts behind.
//!
//! If a handler cannot be set, an interruption leaves a hidden draft until the next run, and
//! nothing worse.

use super::drafts::abandon_drafts;

/// Ends with the code that shells report for this signal.
fn end(signal: i32) {
    abandon_drafts(|| std::process::exit(128 + signal));
}

#[cfg(unix)]
pub fn watch() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // `nohup` starts a program with HUP ignored, and a handler would undo that. So where the
    // system does not say what is ignored, HUP is left as it is.
    let wanted = [
        Some(SIGINT),
        (is_ignored(SIGTERM) != Some(true)).then_some(SIGTERM),
        (is_ignored(SIGHUP) == Some(false)).then_some(SIGHUP),
    ];
    let (ready, is_ready) = std::sync::mpsc::channel::<()>();
    // The thread sets the handlers itself, so that none swallows a signal if it cannot start.
    let _ = std::thread::Builder::new().name("signals".to_owned()).spawn(move || {
        let signals = signal_hook::iterator::Signals::new(wanted.into_iter().flatten());
        drop(ready);
        if let Ok(mut signals) = signals {
            signals.forever().for_each(end);
        }
    });
    let _ = is_ready.recv();
}

/// Only Linux tells this to safe code.
#[cfg(unix)]
fn is_ignored(signal: i32) -> Option<bool> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    let mask = u128::from_str_radix(mask.trim(), 16).ok()?;
    Some(mask & (1 << (signal - 1)) != 0)
}

/// Closing the console calls the handler too, but Windows does not wait for it.
#[cfg(not(unix))]
pub fn watch() {
    const SIGINT: i32 = 2;
    let _ = ctrlc::set_handler(|| end(SIGINT));
}
