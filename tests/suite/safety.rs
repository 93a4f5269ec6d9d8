//! Files appear whole or not at all, and only where they are wanted.

use std::fs::{self, File};

use parquet::data_type::Int64Type;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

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
fn an_untouched_export_gives_way_to_any_other() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", HUTS).write("pawns.toml", "model = 'rimworld.pawn'\nsamples = 50");
    for file in ["out/rows.csv", "out/rows.parquet"] {
        for source in ["s.toml", "s.toml", "s.toml -n 9 --seed 5", "s.toml --seed 6", "pawns.toml"]
        {
            sandbox.run(&words(&format!("sample {source} --out {file}"))).succeeds();
        }
    }
    assert_eq!(files_in(&sandbox.path("out")).len(), 2);
}

#[test]
fn a_copy_of_an_export_is_known_by_its_rows() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "model = 'rimworld.pawn'\ngroup = 2");
    for file in ["rows.csv", "rows.parquet"] {
        sandbox.run(&words(&format!("sample s.toml -n 20k --out {file}"))).succeeds();
        sandbox.write(file, fs::read(sandbox.path(file)).unwrap());
        sandbox.run(&words(&format!("sample s.toml -n 10 --out {file}"))).succeeds();
    }
}

#[test]
fn an_edited_csv_export_is_kept() {
    let sandbox = Sandbox::new();
    let line = words("sample s.toml --out rows.csv");
    sandbox.write("s.toml", HUTS).run(&line).succeeds();
    let export = sandbox.read("rows.csv");
    let sealed_at = sandbox.path("rows.csv").metadata().unwrap().modified().unwrap();
    for edited in [
        "sample,outcome,note\n1,tech,my game\n".to_owned(),
        export.lines().next().unwrap().to_owned(),
        export.replace('\n', ",note\n"),
        export.replacen("tech,0", "tech,1", 1),
        export.replace("\n999,", "\n998,"),
        format!("{export}1000,tech,0,0,mining,0,0,9\n"),
        format!("{export}checked on Monday"),
    ] {
        assert_ne!(edited, export);
        // Some editors put the file's time back.
        sandbox.write("rows.csv", &edited);
        let file = File::options().write(true).open(sandbox.path("rows.csv"));
        file.unwrap().set_modified(sealed_at).unwrap();
        sandbox.run(&line).is_refused_with(&["edited", "--force"]);
        assert_eq!(sandbox.read("rows.csv"), edited);
    }
}

/// A file of whole numbers, as another tool would save it.
fn parquet_of(columns: &[(&str, &[i64])]) -> Vec<u8> {
    let fields: String =
        columns.iter().map(|(name, _)| format!("optional int64 {name};")).collect();
    let schema = parse_message_type(&format!("message root {{ {fields} }}")).unwrap();
    let mut file =
        SerializedFileWriter::new(Vec::new(), schema.into(), Default::default()).unwrap();
    let mut group = file.next_row_group().unwrap();
    for (_, values) in columns {
        let mut column = group.next_column().unwrap().unwrap();
        column
            .typed::<Int64Type>()
            .write_batch(values, Some(&vec![1; values.len()]), None)
            .unwrap();
        column.close().unwrap();
    }
    group.close().unwrap();
    file.into_inner().unwrap()
}

#[test]
fn an_edited_parquet_export_is_kept() {
    let sandbox = Sandbox::new();
    let line = words("sample s.toml --out rows.parquet");
    sandbox.write("s.toml", "model = 'custom'\nsamples = 3\ncolumns.four = 'int(4, 4)'");
    let (numbers, fours) = (("sample", &[0, 1, 2][..]), ("four", &[4, 4, 4][..]));
    for edited in [
        parquet_of(&[numbers, fours, ("note", &[7, 7, 7])]),
        parquet_of(&[numbers, ("four", &[4, 4, 7])]),
        parquet_of(&[("sample", &[0, 1, 2, 0]), ("four", &[4; 4])]),
    ] {
        sandbox.write("rows.parquet", &edited).run(&line).is_refused_with(&["edited"]);
        assert!(fs::read(sandbox.path("rows.parquet")).unwrap() == edited);
    }
    sandbox.write("rows.parquet", parquet_of(&[numbers, fours])).run(&line).succeeds();
}

#[test]
fn a_patch_replaces_only_an_untouched_one_for_the_same_figures() {
    let sandbox = Sandbox::new();
    let tune = |name: &str, options: &str| {
        sandbox.run(&words(&format!(
            "tune rimworld.pawn -n 20k --patch p.xml --vary TraitDef.{name}.commonality=0..2 \
             --measure P(has(traits,'{name}')) --within 1% {options}"
        )))
    };
    tune("Tough", "--target 3%").succeeds();
    let first = sandbox.read("p.xml");
    for edited in [
        first.replace("</Patch>", "<Operation Class=\"Mine\"/></Patch>"),
        first.replace("<commonality>", "<commonality>1"),
        first.replace("<Patch>", "<!-- Mine -->\n<Patch>"),
    ] {
        sandbox.write("p.xml", &edited);
        tune("Tough", "--target 3%").is_refused_with(&["edited", "--force"]);
        assert_eq!(sandbox.read("p.xml"), edited);
    }

    sandbox.write("p.xml", first.replace('\n', "\r\n"));
    tune("Tough", "--target 2% --seed 2 --set TraitDef.Kind.commonality=1").succeeds();
    let second = sandbox.read("p.xml");
    tune("Tough", "--target 2%").is_refused_with(&["also sets", "Kind"]);
    tune("Wimp", "--target 2%").is_refused_with(&["another figure, `TraitDef.Tough.commonality`"]);
    assert_eq!(sandbox.read("p.xml"), second);
    tune("Wimp", "--target 2% --force").succeeds();
    assert!(!sandbox.read("p.xml").contains("Tough"));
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

#[cfg(target_os = "linux")]
mod interrupted {
    use std::process::{Child, Command};

    use super::*;

    const SHORT: &str = "sample s.toml --out out/rows.csv";

    /// Starts a long export over an earlier one, and waits until it is writing rows.
    fn start(sandbox: &Sandbox, signals: &str) -> Child {
        sandbox.write("s.toml", HUTS).run(&words(SHORT)).succeeds();
        let mut child = Command::new("env")
            .args([signals, env!("CARGO_BIN_EXE_oddsmith")])
            .args(words(&format!("{SHORT} -n 50M")))
            .current_dir(sandbox.path(""))
            .spawn()
            .unwrap();
        while drafted(sandbox) == 0 {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::yield_now();
        }
        child
    }

    /// The bytes that have been written so far.
    fn drafted(sandbox: &Sandbox) -> u64 {
        let entries = sandbox.path("out").read_dir().unwrap().map(Result::unwrap);
        let drafts = entries.filter_map(|entry| entry.path().join("draft").metadata().ok());
        drafts.map(|about| about.len()).sum()
    }

    fn send(signal: &str, child: &Child) {
        let line = format!("kill -{signal} {}", child.id());
        Output::of(Command::new("sh").args(["-c", &line])).succeeds();
    }

    #[test]
    fn a_signal_leaves_the_earlier_file_and_no_draft() {
        for (signal, code) in [("INT", 130), ("TERM", 143), ("HUP", 129)] {
            let sandbox = Sandbox::new();
            let mut child = start(&sandbox, "--default-signal");
            let earlier = fs::read(sandbox.path("out/rows.csv")).unwrap();
            send(signal, &child);
            assert_eq!(child.wait().unwrap().code(), Some(code));
            assert!(files_in(&sandbox.path("out")) == [("rows.csv".to_owned(), earlier)]);
        }
    }

    #[test]
    fn a_run_under_nohup_outlives_a_hangup() {
        let sandbox = Sandbox::new();
        let mut child = start(&sandbox, "--ignore-signal=HUP");
        send("HUP", &child);
        let so_far = drafted(&sandbox);
        while drafted(&sandbox) < so_far + 3_000_000 {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::yield_now();
        }
        send("TERM", &child);
        assert_eq!(child.wait().unwrap().code(), Some(143));
    }

    #[test]
    fn the_next_run_removes_the_draft_of_a_killed_one_and_no_other() {
        let sandbox = Sandbox::new();
        sandbox.write("out/.writing-mine/notes.txt", "mine");
        let mut child = start(&sandbox, "--default-signal");
        sandbox.run(&words("sample s.toml --out out/other.csv")).succeeds();
        let while_alive = drafted(&sandbox);
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(while_alive > 0 && drafted(&sandbox) > 0);
        sandbox.run(&words(SHORT)).succeeds();
        assert_eq!(sandbox.path("out").read_dir().unwrap().count(), 3);
        assert_eq!(sandbox.read("out/.writing-mine/notes.txt"), "mine");
    }
}
