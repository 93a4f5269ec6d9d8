//! Times the whole process against C programs that were each written for one question, in one run.
//!
//! `ODDSMITH_PEERS` names a folder with the baselines that are not here: `loops.c`, and `pawn.c` with
//! its `colonist-tables.txt` from the game's files. `ODDSMITH_GAMES` names one with real mods.

mod timing;

use std::path::{Path, PathBuf};
use std::process::Command;

use timing::{oddsmith, seconds};

/// Each figure is the best of this many runs, taken in turn with its baseline.
const ROUNDS: usize = 5;
const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches");

/// A command, and how many millions of samples it draws.
type Contender = (Command, u64);

fn ours(workload: &str, millions: u64, scratch: &Path) -> Contender {
    let mut command = oddsmith();
    command
        .args(["run", &format!("{HERE}/workloads/{workload}.toml"), "-n", &format!("{millions}M")])
        .current_dir(scratch);
    (command, millions)
}

fn asked(arguments: &[&str], millions: u64) -> Contender {
    let mut command = oddsmith();
    command.arg("ask").args(arguments).args(["-n", &format!("{millions}M")]);
    (command, millions)
}

/// `{}` among the arguments stands for the number of samples.
fn in_c(source: &Path, arguments: &[&str], millions: u64, scratch: &Path) -> Contender {
    let program = scratch.join(source.file_stem().expect("it has a name"));
    seconds(
        Command::new("cc")
            .args(["-O3", "-march=native", "-fopenmp"])
            .arg(source)
            .arg("-o")
            .arg(&program)
            .arg("-lm"),
    );
    let mut command = Command::new(program);
    command.args(arguments.iter().map(|word| word.replace("{}", &format!("{millions}000000"))));
    command.current_dir(source.parent().expect("it is in a folder"));
    (command, millions)
}

fn row(name: &str, mut ours: Contender, mut baseline: Option<Contender>, least: f64) {
    let rate = |(command, millions): &mut Contender| *millions as f64 / seconds(command);
    let (mut our_rate, mut their_rate) = (0.0, f64::NAN);
    for _ in 0..ROUNDS {
        our_rate = rate(&mut ours).max(our_rate);
        their_rate = baseline.as_mut().map_or(f64::NAN, rate).max(their_rate);
    }
    match baseline {
        Some(_) => println!(
            "{name:<36}{our_rate:>8.1}{their_rate:>10.1}{:>7.2}{least:>10.2}",
            our_rate / their_rate
        ),
        None => println!("{name:<36}{our_rate:>8.1}"),
    }
}

fn main() {
    let scratch = tempfile::tempdir().expect("there is a temporary folder");
    let folder = |name| std::env::var_os(name).and_then(|path| std::path::absolute(path).ok());
    let (scratch, peers, games) =
        (scratch.path(), folder("ODDSMITH_PEERS"), folder("ODDSMITH_GAMES"));
    let simple = |question, millions| {
        Some(in_c(
            &PathBuf::from(HERE).join("baselines/simple.c"),
            &[question, "{}"],
            millions,
            scratch,
        ))
    };
    let pawns_in_c = || {
        Some(in_c(
            &peers.as_ref()?.join("pawn.c"),
            &["colonist-tables.txt", "{}", "1"],
            20,
            scratch,
        ))
    };
    let with = |(mut command, millions): Contender, more: &[&str]| {
        command.args(more);
        (command, millions)
    };

    println!(
        "{:<36}{:>8}{:>10}{:>7}{:>10}",
        "million samples a second", "ours", "baseline", "ratio", "at least"
    );
    row("huts, against C", ours("huts", 300, scratch), simple("goody", 300), 3.0);
    row("meditation, against C", ours("meditation", 20, scratch), simple("meditation", 20), 2.0);
    row("whole pawns, against C", ours("pawns", 20, scratch), pawns_in_c(), 1.25);
    let without_kit = Some(ours("pawns", 20, scratch));
    row("with health and weapon, against none", ours("armed-pawns", 10, scratch), without_kit, 0.1);
    row("raids of 1,000 points", ours("raids", 5, scratch), None, 0.0);
    row("ages only, against whole pawns in C", ours("ages", 100, scratch), pawns_in_c(), 10.0);
    for (workload, measures, millions, least) in [
        ("pity", &["mean(steps)"][..], 10, 0.5),
        ("duel", &["P(ours > 0)", "mean(ours | ours > 0)"], 100, 2.0),
    ] {
        let file = format!("{HERE}/workloads/{workload}.toml");
        let in_c = peers
            .as_ref()
            .map(|own| in_c(&own.join("loops.c"), &[workload, "{}"], millions, scratch));
        let ours = asked(&[&[file.as_str()], measures].concat(), millions);
        row(&format!("the {workload} loop, against C"), ours, in_c, least);
    }
    let binomial = |trials: &str| asked(&[&format!("mean(binomial({trials}, 30%))")], 200);
    row(
        "varying binomial, against a fixed one",
        binomial("int(10, 30)"),
        Some(binomial("20")),
        0.25,
    );
    for (workload, millions) in [("huts", 1000), ("meditation", 50), ("pawns", 20)] {
        let on = |threads| with(ours(workload, millions, scratch), &["--threads", threads]);
        row(&format!("{workload}, two threads against one"), on("2"), Some(on("1")), 1.85);
    }
    if let Some(games) = games {
        let [game, traits, backstories] =
            ["game", "mods/VanillaTraitsExpanded", "mods/VanillaBackstoriesExpanded"]
                .map(|part| games.join("rimworld").join(part).display().to_string());
        let vanilla = || with(ours("pawns", 20, scratch), &["--game", &game]);
        row(
            "two large mods, against none",
            with(vanilla(), &["--mod", &traits, "--mod", &backstories]),
            Some(vanilla()),
            1.0 / 1.5,
        );
    }
}
