//! Times what is not plain sampling: starting, mods and their audits, sweeps, and models that go by events.
//!
//! `ODDSMITH_GAMES` adds the rows that need real game files.

mod timing;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use timing::{oddsmith, seconds};

/// Each figure is the best of this many runs, taken in turn with its baseline.
const ROUNDS: usize = 3;

/// A game of `defs` defs of about a kilobyte each, and a mod with `patches` patches on them.
fn write_game_and_mod(folder: &Path, defs: usize, patches: usize) {
    let write = |path: &str, text: String| {
        let path = folder.join(path);
        std::fs::create_dir_all(path.parent().unwrap())
            .and_then(|()| std::fs::write(path, text))
            .expect("the folder is writable");
    };
    let stats: String =
        (0..24).map(|stat| format!("<SomeStatNumber{stat}>1.5</SomeStatNumber{stat}>")).collect();
    let def = |index: usize| {
        format!(
            "<ThingDef><defName>Thing{index}</defName><statBases>{stats}</statBases></ThingDef>\n"
        )
    };
    let patch = |index: usize| {
        let stats = format!("Defs/ThingDef[defName=\"Thing{}\"]/statBases", index * 7919 % defs);
        let (class, path) = if index.is_multiple_of(2) {
            ("Add", stats)
        } else {
            ("Replace", stats + "/SomeStatNumber3")
        };
        format!(
            "<Operation Class=\"PatchOperation{class}\"><xpath>{path}</xpath><value><SomeStatNumber3>2</SomeStatNumber3></value></Operation>\n"
        )
    };
    let yak = "<ThingDef><defName>Yak</defName><race><lifeExpectancy>20</lifeExpectancy></race></ThingDef>\
               <PawnKindDef><defName>Colonist</defName><race>Yak</race></PawnKindDef>";
    write(
        "game/Core/About/About.xml",
        "<ModMetaData><packageId>Ludeon.RimWorld</packageId></ModMetaData>".to_owned(),
    );
    write(
        "game/Core/Defs/All.xml",
        format!("<Defs>{yak}{}</Defs>", (0..defs).map(def).collect::<String>()),
    );
    write(
        "mod/About/About.xml",
        "<ModMetaData><packageId>patches</packageId></ModMetaData>".to_owned(),
    );
    write(
        "mod/Patches/All.xml",
        format!("<Patch>{}</Patch>", (0..patches).map(patch).collect::<String>()),
    );
}

fn loading(scratch: &Path) {
    let best = |game: &Path, mods: &[PathBuf]| {
        let mut command = oddsmith();
        command.args(["ask", "rimworld.pawn", "mean(age)", "-n", "1", "--game"]).arg(game);
        command.args(mods.iter().flat_map(|folder| [Path::new("--mod"), folder]));
        (0..3).map(|_| seconds(&mut command)).fold(f64::NAN, f64::min)
    };
    println!("\n{:<34}{:>9}{:>18}", "loading", "seconds", "without the mods");
    let row = |name: &str, game: &Path, mods: &[PathBuf]| {
        println!("{name:<34}{:>9.2}{:>18.2}", best(game, mods), best(game, &[]))
    };
    if let Some(games) = std::env::var_os("ODDSMITH_GAMES").map(PathBuf::from) {
        let mods = games
            .join("rimworld/mods")
            .read_dir()
            .expect("there are mods")
            .flatten()
            .map(|entry| entry.path());
        let mods: Vec<PathBuf> = mods.collect();
        row(&format!("RimWorld with {} mods", mods.len()), &games.join("rimworld/game"), &mods);
    }
    for scale in [1, 10] {
        write_game_and_mod(scratch, 15_000 * scale, 40_000 * scale);
        row(
            &format!("{} patches on {} MB", 40_000 * scale, 15 * scale),
            &scratch.join("game"),
            &[scratch.join("mod")],
        );
    }
}

/// Each real mod's audit, against one comparison of it, which is what it saves doing by hand.
fn audits(scratch: &Path) {
    let Some(games) = std::env::var_os("ODDSMITH_GAMES") else { return };
    let games = std::path::absolute(games).expect("there is a working folder");
    println!(
        "\n{:<34}{:>9}{:>9}{:>9}{:>7}",
        "audit: at most 10 s and 1 GB", "seconds", "peak MB", "compare", "ratio"
    );
    for (model, game, mods) in [
        ("rimworld.pawn", "rimworld/game", "rimworld/mods"),
        ("civ4.goody", "civ4/vanilla", "civ4"),
    ] {
        let (game, mods) = (games.join(game), games.join(mods));
        let folders = mods.read_dir().expect("there are mods").flatten().map(|own| own.path());
        let mut folders: Vec<PathBuf> =
            folders.filter(|own| own.is_dir() && *own != game).collect();
        folders.sort();
        for folder in folders {
            let best = |words: &[&str]| {
                let mut command = oddsmith();
                command.args(words).arg(&folder).arg("--game").arg(&game).current_dir(scratch);
                if folder.ends_with("NewRatkin") {
                    command.arg("--mod").arg(mods.join("AlienRaces"));
                }
                let runs = (0..ROUNDS).map(|_| seconds_and_megabytes(&mut command));
                runs.fold((f64::NAN, f64::NAN), |best, run| (best.0.min(run.0), best.1.max(run.1)))
            };
            let ((seconds, peak), (one, _)) =
                (best(&["audit"]), best(&["compare", model, "--mod"]));
            let name = folder.file_name().unwrap_or_default().display().to_string();
            println!("{name:<34}{seconds:>9.2}{peak:>9.0}{one:>9.2}{:>7.1}", seconds / one);
        }
    }
}

/// The peak is read from Linux's `/proc`, and is not a number elsewhere. A mod may fail its audit.
fn seconds_and_megabytes(command: &mut Command) -> (f64, f64) {
    let (started, mut peak) = (Instant::now(), f64::NAN);
    let mut child =
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("the program starts");
    let status = format!("/proc/{}/status", child.id());
    let kilobytes = || -> Option<f64> {
        let status = std::fs::read_to_string(&status).ok()?;
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
    };
    while child.try_wait().expect("it can be waited for").is_none() {
        peak = peak.max(kilobytes().unwrap_or(f64::NAN) / 1e3);
        std::thread::sleep(Duration::from_millis(5));
    }
    assert!(matches!(child.wait().map(|own| own.code()), Ok(Some(0 | 1))), "{command:?} failed");
    (started.elapsed().as_secs_f64(), peak)
}

/// The whole process of each exact answer in `tests/reference/dice.toml`.
fn dice_problems(scratch: &Path) {
    let problems: toml::Table =
        include_str!("../tests/reference/dice.toml").parse().expect("it is TOML");
    for problem in problems["problem"].as_array().expect("it is a list") {
        let text = |key: &str| problem.get(key).and_then(toml::Value::as_str);
        let mut command = oddsmith();
        command.arg("ask");
        if let Some(rules) = text("rules") {
            let file = scratch.join("problem.toml");
            std::fs::write(&file, format!("model = 'custom'\n{rules}")).expect("it can be written");
            command.arg(file);
        }
        command.args(text("measure")).arg("--exact");
        let best = (0..3).map(|_| seconds(&mut command)).fold(f64::INFINITY, f64::min);
        println!("{:<50}{best:>8.3} s, exactly", text("name").unwrap_or_default());
    }
}

/// A custom model against the same loop in plain Rust, each on one thread.
fn dice(scratch: &Path) {
    use rand_xoshiro::rand_core::{Rng, SeedableRng};
    const SAMPLES: u64 = 200_000_000;
    let plain = || {
        let (started, mut counts) = (Instant::now(), [0_u64; 19]);
        let mut rolls = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..SAMPLES {
            let dice = [(); 4].map(|()| 1 + ((u128::from(rolls.next_u64()) * 6) >> 64) as usize);
            counts[dice.iter().sum::<usize>() - dice.into_iter().fold(6, usize::min)] += 1;
        }
        std::hint::black_box(counts);
        started.elapsed().as_secs_f64()
    };
    let mut ours = oddsmith();
    ours.args([
        "run",
        "--threads",
        "1",
        "-n",
        &SAMPLES.to_string(),
        concat!(env!("CARGO_MANIFEST_DIR"), "/benches/workloads/dice.toml"),
    ]);
    let times = (0..ROUNDS).map(|_| (seconds(ours.current_dir(scratch)), plain()));
    let (ours, plain) =
        times.fold((f64::NAN, f64::NAN), |best, next| (best.0.min(next.0), best.1.min(next.1)));
    let rate = |seconds: f64| SAMPLES as f64 / 1e6 / seconds;
    println!(
        "\n4d6 drop lowest, one thread: {:.0} M/s, plain Rust {:.0} M/s, ratio {:.2}, floor 0.5",
        rate(ours),
        rate(plain),
        plain / ours
    );
}

/// Studies of many runs, each against the plain runs that it would otherwise take.
fn balancing(scratch: &Path) {
    let best = |arguments: &[&str]| {
        let mut command = oddsmith();
        command.args(arguments).current_dir(scratch);
        (0..3).map(|_| seconds(&mut command)).fold(f64::NAN, f64::min)
    };
    let write = |name: &str, text: &str| {
        std::fs::write(scratch.join(name), text).expect("the folder is writable")
    };
    println!("\n{:<44}{:>9}{:>10}{:>7}", "balancing", "seconds", "baseline", "ratio");
    let row = |name: &str, ours: f64, baseline: f64| {
        println!("{name:<44}{ours:>9.2}{baseline:>10.2}{:>7.2}", ours / baseline)
    };

    let huts = "model = 'civ4.goody'\nmeasures.gold = 'mean(gold)'\n";
    write("sweep.toml", &format!("{huts}sweep.'GOODY_LOW_GOLD.iGold' = '1..100'"));
    row(
        "100 points of 1M huts, against 100M in one",
        best(&["run", "sweep.toml"]),
        best(&["ask", "civ4.goody", "mean(gold)", "-n", "100M"]),
    );

    let pawns = "model = 'rimworld.pawn'\nsamples = '200k'\nmeasures.skill = 'mean(skill_total)'\n";
    write("ages.toml", &format!("{pawns}sweep.age = '21..60'"));
    row(
        "40 points of 200k pawns, against 8M in one",
        best(&["run", "ages.toml"]),
        best(&["ask", "rimworld.pawn", "mean(skill_total)", "-n", "8M"]),
    );

    write_game_and_mod(scratch, 15_000, 40_000);
    let yaks = "model = 'rimworld.pawn'\ngame = 'game'\nmods = ['mod']\nsamples = 1000\nmeasures.age = 'mean(age)'\n";
    write("one.toml", yaks);
    write("many.toml", &format!("{yaks}sweep.'ThingDef.Yak.race.lifeExpectancy' = '11..30'"));
    row(
        "20 points on 15 MB of XML, against one",
        best(&["check", "many.toml"]),
        best(&["check", "one.toml"]),
    );

    if let Some(games) =
        std::env::var_os("ODDSMITH_GAMES").and_then(|games| std::path::absolute(games).ok())
    {
        let [game, added] = ["game", "mods/VanillaTraitsExpanded"]
            .map(|part| games.join("rimworld").join(part).display().to_string());
        let pawns = format!("{}/benches/workloads/pawns.toml", env!("CARGO_MANIFEST_DIR"));
        row(
            "compare a trait mod at 2M, against 4M pawns",
            best(&["compare", "rimworld.pawn", "-n", "2M", "--game", &game, "--mod", &added]),
            best(&["run", &pawns, "-n", "4M", "--game", &game]),
        );
    }
}

/// Models that go by events, each against the time that it is meant to stay under.
fn events() {
    println!("\n{:<44}{:>9}{:>10}", "by events", "seconds", "at most");
    let rows: [(&str, &[&str], f64); 2] = [
        (
            "100,000 runs of 60 days of lessons",
            &["rimworld.education", "mean(student_level)", "-n", "100k"],
            2.0,
        ),
        (
            "a million childhoods from a given need",
            &["rimworld.childhood", "mean(major_passions)", "-r", "need=0.9"],
            5.0,
        ),
    ];
    for (name, arguments, most) in rows {
        let best =
            (0..3).map(|_| seconds(oddsmith().arg("ask").args(arguments))).fold(f64::NAN, f64::min);
        println!("{name:<44}{best:>9.2}{most:>10.2}");
    }
}

fn asking() {
    println!("\n{:<22}{:>12}{:>22}", "ask", "start, ms", "a million samples, ms");
    for (model, measure) in [
        ("civ4.goody", "mean(gold)"),
        ("rimworld.meditation", "mean(days)"),
        ("rimworld.pawn", "mean(age)"),
    ] {
        let best = |samples| {
            (0..ROUNDS)
                .map(|_| 1e3 * seconds(oddsmith().args(["ask", model, measure, "-n", samples])))
                .fold(f64::NAN, f64::min)
        };
        println!("{model:<22}{:>12.0}{:>22.0}", best("1"), best("1M"));
    }
}

fn main() {
    let scratch = tempfile::tempdir().expect("there is a temporary folder");
    asking();
    events();
    dice(scratch.path());
    dice_problems(scratch.path());
    balancing(scratch.path());
    loading(scratch.path());
    audits(scratch.path());
}
