//! Files appear whole or not at all, and only where they are wanted.

use crate::game_files::rimworld;
use crate::support::{Output, Sandbox, files_in, words};

const HUTS: &str = "model = 'civ4.goody'\nsamples = 1000";

#[test]
fn an_export_replaces_only_an_earlier_one() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", HUTS);
    for file in ["notes.csv", "notes.parquet"] {
        sandbox
            .write(file, "my notes")
            .run(&["sample", "s.toml", "--out", file])
            .is_refused_with(&["not an earlier export"]);
        assert_eq!(sandbox.read(file), "my notes");
        sandbox.run(&["sample", "s.toml", "--out", file, "--force"]).succeeds();
        sandbox.run(&["sample", "s.toml", "--out", file]).succeeds();
    }
}

#[test]
fn nothing_is_written_into_a_game_or_a_mod_unasked() {
    let (game, elsewhere) = (rimworld(), Sandbox::new());
    game.write("Mods/m/About/About.xml", "<ModMetaData><packageId>m</packageId></ModMetaData>");
    let mut command = game.command(&words("compare rimworld.pawn -n 1000 --game ../.. --mod ."));
    command
        .current_dir(game.path("Mods/m"))
        .envs(["TMPDIR", "TMP"].map(|name| (name, elsewhere.path(""))));
    Output::of(&mut command).succeeds();
    assert_eq!(game.path("Mods/m").read_dir().unwrap().count(), 1);
    assert!(elsewhere.path("oddsmith-reports/rimworld.pawn-compare/index.html").exists());
    Output::of(command.args(["--out", "asked"])).succeeds();
    assert!(game.path("Mods/m/asked/index.html").exists());
}

/// A cap on the size of files makes writing fail part of the way, as a full disk does.
#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_leaves_the_earlier_files() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", HUTS);
    for (line, folder) in [("run s.toml", "reports/s"), ("sample s.toml --out out/rows.csv", "out")]
    {
        sandbox.run(&words(line)).succeeds();
        let earlier = files_in(&sandbox.path(folder));
        sandbox
            .run_under("trap '' XFSZ; ulimit -f 8", &words(&format!("{line} --seed 2")))
            .is_refused_with(&["cannot write"]);
        assert!(earlier == files_in(&sandbox.path(folder)));
    }
}

#[test]
#[cfg(unix)]
fn ctrl_c_leaves_the_earlier_file_and_no_draft() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", HUTS).run(&words("sample s.toml --out out/rows.csv")).succeeds();
    let earlier = files_in(&sandbox.path("out"));
    let mut child =
        sandbox.command(&words("sample s.toml -n 50M --out out/rows.csv")).spawn().unwrap();
    while sandbox.path("out").read_dir().unwrap().count() == 1
        && child.try_wait().unwrap().is_none()
    {
        std::thread::yield_now();
    }
    Output::of(std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]))
        .succeeds();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(earlier == files_in(&sandbox.path("out")));
}
