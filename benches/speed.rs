//! Times the whole process against programs that were each written for one question, in one run.
//!
//! `ODDSMITH_PEERS` names a folder with the baselines that are not here: `loops.c`, and `pawn.c` with
//! its `colonist-tables.txt` from the game's files. `ODDSMITH_GAMES` names one with real mods, and
//! `ODDSMITH_PYTHON` a Python that has polars.

mod timing;

use std::path::{Path, PathBuf};
use std::process::Command;

use timing::{oddsmith, seconds};

/// Each figure is the best of this many runs, taken in turn with its baseline.
const ROUNDS: usize = 5;
const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches");

const OF_HUTS: [&str; 3] = ["P(outcome == 'tech')", "mean(gold)", "mean(barbarians)"];
const OF_PAWNS: [&str; 5] = [
    "mean(age)",
    "mean(chronological_age)",
    "mean(skill_total)",
    "P(has(traits, 'Tough'))",
    "P(passion.shooting == 'major')",
];

/// Prints the seconds that polars takes to write a frame which it already holds.
const WRITE_IN_PYTHON: &str = "
import sys, time, polars
write = getattr(polars.read_parquet(sys.argv[1]), 'write_' + sys.argv[2])
started = time.perf_counter()
write('python.' + sys.argv[2])
print(time.perf_counter() - started)
";

struct Contender {
    command: Command,
    samples: f64,
    /// Runs the command, and gives the seconds that count.
    timer: fn(&mut Command) -> f64,
}

impl Contender {
    fn with(mut self, arguments: &[&str]) -> Self {
        self.command.args(arguments);
        self
    }

    fn millions_a_second(&mut self) -> f64 {
        self.samples / 1e6 / (self.timer)(&mut self.command)
    }
}

fn printed_seconds(command: &mut Command) -> f64 {
    let output = command.output().expect("the program starts");
    let printed = String::from_utf8_lossy(&output.stdout).trim().parse();
    printed.unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

/// Where the contenders run, and where the baselines are.
struct Bench {
    scratch: tempfile::TempDir,
    peers: Option<PathBuf>,
    games: Option<PathBuf>,
    python: Option<PathBuf>,
}

impl Bench {
    fn ours(&self, verb: &str, subject: &str, samples: f64) -> Contender {
        let mut command = oddsmith();
        command.args([verb, subject, "-n", &samples.to_string()]).current_dir(&self.scratch);
        Contender { command, samples, timer: seconds }
    }

    fn run(&self, name: &str, samples: f64) -> Contender {
        self.ours("run", &workload(name), samples)
    }

    fn ask(&self, name: &str, measures: &[&str], samples: f64) -> Contender {
        self.ours("ask", &workload(name), samples).with(measures)
    }

    /// `{}` among the arguments stands for the number of samples.
    fn in_c(&self, source: &Path, arguments: &[&str], samples: f64) -> Contender {
        let program = self.scratch.path().join(source.file_stem().expect("it has a name"));
        let mut compile = Command::new("cc");
        compile.args(["-O3", "-march=native", "-fopenmp"]).arg(source).arg("-lm");
        // C is held to the same instructions as we are.
        if std::env::var("ODDSMITH_SIMD").is_ok_and(|path| path == "avx2") {
            compile.arg("-mno-avx512f");
        }
        seconds(compile.arg("-o").arg(&program));
        let mut command = Command::new(program);
        command.args(arguments.iter().map(|word| word.replace("{}", &samples.to_string())));
        command.current_dir(source.parent().expect("it is in a folder"));
        Contender { command, samples, timer: seconds }
    }

    fn simple_c(&self, question: &str, samples: f64) -> Option<Contender> {
        Some(self.in_c(&Path::new(HERE).join("baselines/simple.c"), &[question, "{}"], samples))
    }

    fn pawn_c(&self) -> Option<Contender> {
        let source = self.peers.as_ref()?.join("pawn.c");
        Some(self.in_c(&source, &["colonist-tables.txt", "{}", "1"], 20e6))
    }

    fn against_c(&self) {
        let (huts, days) = (|| self.simple_c("goody", 3e8), || self.simple_c("meditation", 2e7));
        row("huts, asked, against C", self.ask("huts", &OF_HUTS, 3e8), huts(), 3.0);
        row("huts, charted, against C", self.run("huts", 3e8), huts(), 3.0);
        let asked = self.ask("meditation", &["mean(days)"], 2e7);
        row("meditation, asked, against C", asked, days(), 3.0);
        row("meditation, charted, against C", self.run("meditation", 2e7), days(), 3.0);
        row("pawns, asked, against C", self.ask("pawns", &OF_PAWNS, 2e7), self.pawn_c(), 1.6);
        row("pawns, charted, against C", self.run("pawns", 2e7), self.pawn_c(), 1.6);
        row("ages only, against whole pawns in C", self.run("ages", 1e8), self.pawn_c(), 10.0);
    }

    fn many_measures(&self) {
        let four = |step: i32| {
            [
                format!("mean(gold | barbarians <= {step})"),
                format!("P(outcome == 'tech' | gold < {})", 10 + 20 * step),
                format!("P(gold > {} | outcome != 'map')", 20 * step),
                format!("mean(barbarians | gold <= {} and outcome != 'tech')", 20 * step),
            ]
        };
        let twenty: Vec<String> = (0..5).flat_map(four).collect();
        let twenty: Vec<&str> = twenty.iter().map(String::as_str).collect();
        let asked = |measures| self.ask("huts", measures, 3e8);
        row("twenty conditions, against two", asked(&twenty), Some(asked(&twenty[..2])), 1.0 / 1.5);
    }

    fn exports(&self) {
        let sample = |file: &str| {
            let options = ["--threads", "1", "--force", "--out", file];
            self.ours("sample", &workload("pawns"), 5e5).with(&options)
        };
        seconds(&mut sample("frame.parquet").command);
        for format in ["csv", "parquet"] {
            let ours = sample(&format!("ours.{format}"));
            let in_python = self.python.as_ref().map(|python| {
                let mut command = Command::new(python);
                command.args(["-c", WRITE_IN_PYTHON, "frame.parquet", format]);
                command.env("POLARS_MAX_THREADS", "1").current_dir(&self.scratch);
                Contender { command, samples: ours.samples, timer: printed_seconds }
            });
            row(&format!("pawns to {format}, against polars"), ours, in_python, 0.7);
        }
    }

    fn other_pawns(&self) {
        let (armed, plain) = (self.run("armed-pawns", 1e7), self.run("pawns", 2e7));
        row("with health and weapon, against none", armed, Some(plain), 0.1);
        row("raids of 1,000 points", self.run("raids", 5e6), None, 0.0);
        let one_by_one = || self.ask("pawns", &["P(skill.medicine >= 8)"], 2e7);
        let mut in_threes = self.ask("colonies", &["P(any(skill.medicine >= 8))"], 5e6);
        in_threes.samples *= 3.0;
        row("pawns in threes, against one by one", in_threes, Some(one_by_one()), 0.5);

        let Some(games) = &self.games else { return };
        let [game, traits, backstories] =
            ["game", "mods/VanillaTraitsExpanded", "mods/VanillaBackstoriesExpanded"]
                .map(|part| games.join("rimworld").join(part).display().to_string());
        let vanilla = || self.run("pawns", 2e7).with(&["--game", &game]);
        let modded = vanilla().with(&["--mod", &traits, "--mod", &backstories]);
        row("two large mods, against none", modded, Some(vanilla()), 1.0 / 1.5);
    }

    fn loops(&self) {
        for (name, measures, samples, least) in [
            ("pity", &["mean(steps)"][..], 1e7, 0.5),
            ("duel", &["P(ours > 0)", "mean(ours | ours > 0)"], 1e8, 2.0),
        ] {
            let source = self.peers.as_ref().map(|peers| peers.join("loops.c"));
            let in_c = source.map(|source| self.in_c(&source, &[name, "{}"], samples));
            let ours = self.ask(name, measures, samples);
            row(&format!("the {name} loop, against C"), ours, in_c, least);
        }
        let binomial = |trials| self.ours("ask", &format!("mean(binomial({trials}, 30%))"), 2e8);
        let (varying, fixed) = (binomial("int(10, 30)"), binomial("20"));
        row("varying binomial, against a fixed one", varying, Some(fixed), 0.25);
    }

    fn threads(&self) {
        for (name, samples) in [("huts", 1e9), ("meditation", 5e7), ("pawns", 2e7)] {
            let on = |threads| self.run(name, samples).with(&["--threads", threads]);
            row(&format!("{name}, two threads against one"), on("2"), Some(on("1")), 1.85);
        }
    }
}

fn workload(name: &str) -> String {
    format!("{HERE}/workloads/{name}.toml")
}

fn row(name: &str, mut ours: Contender, mut baseline: Option<Contender>, least: f64) {
    let (mut our_rate, mut their_rate) = (0.0, f64::NAN);
    for _ in 0..ROUNDS {
        our_rate = ours.millions_a_second().max(our_rate);
        their_rate =
            baseline.as_mut().map_or(f64::NAN, Contender::millions_a_second).max(their_rate);
    }
    let ratio = our_rate / their_rate;
    match baseline {
        Some(_) => println!("{name:<40}{our_rate:>9.2}{their_rate:>10.2}{ratio:>7.2}{least:>10.2}"),
        None => println!("{name:<40}{our_rate:>9.2}"),
    }
}

fn main() {
    let path = |name| std::env::var_os(name).and_then(|path| std::path::absolute(path).ok());
    let bench = Bench {
        scratch: tempfile::tempdir().expect("there is a temporary folder"),
        peers: path("ODDSMITH_PEERS"),
        games: path("ODDSMITH_GAMES"),
        python: path("ODDSMITH_PYTHON"),
    };
    println!(
        "{:<40}{:>9}{:>10}{:>7}{:>10}",
        "million samples a second", "ours", "baseline", "ratio", "at least"
    );
    bench.against_c();
    bench.many_measures();
    bench.exports();
    bench.other_pawns();
    bench.loops();
    bench.threads();
}
