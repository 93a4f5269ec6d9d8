//! Timing the whole process.

use std::process::{Command, Stdio};
use std::time::Instant;

pub fn seconds(command: &mut Command) -> f64 {
    let started = Instant::now();
    let status =
        command.stdout(Stdio::null()).stderr(Stdio::null()).status().expect("the program starts");
    assert!(status.success(), "{command:?} failed");
    started.elapsed().as_secs_f64()
}

pub fn oddsmith() -> Command {
    Command::new(env!("CARGO_BIN_EXE_oddsmith"))
}
