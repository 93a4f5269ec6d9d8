//! An engine reads only through its `Files`.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use oddsmith::task::{Compare, Import, Input, Run, Task};
use oddsmith::{Engine, Error, FileEntry, Files};

use crate::installs::{GAME, PAWN_MOD, Spy, Tree, answer, tune_with_patch};

fn refusal(engine: &Engine, task: &Task) -> Error {
    engine.run(task).expect_err("the task is refused")
}

#[test]
fn memory_gives_the_same_findings_as_the_disk() {
    let disk = Tree::on_disk();
    let memory = Tree::in_memory_at(disk.root.clone());
    let mut compare = Compare::new(Input::model("civ4.goody"));
    compare.options = disk.options(Some("civ4/Beyond the Sword"), &["huts"]);
    let tasks = [
        disk.ask_gold(&[]),
        Task::Compare(compare),
        Task::Import(Import::new("civ4", disk.root.join("civ4"))),
        disk.ask_age(&[PAWN_MOD]),
        disk.ask_age(&["ModsConfig.xml"]),
        tune_with_patch(&disk),
        disk.observed("civ4.goody", "seen.csv"),
        disk.observed("rimworld.pawn", "colony.rws"),
        disk.observed("rimworld.pawn", "colony.rws.gz"),
    ];
    let reports = |engine: Engine| tasks.each_ref().map(|task| engine.run(task).unwrap().to_json());
    let from_disk = reports(Engine::new());
    // With the folder gone, a reader that went to the disk would fail.
    drop(disk);
    assert_eq!(reports(memory.files().engine()), from_disk);
}

#[test]
fn files_that_refuse_a_path_keep_a_scenario_from_it() {
    let tree = Tree::on_disk();
    let scenario = "model = 'civ4.goody'\ngame = 'civ4'\nmods = ['huts']\nmeasures.m = 'max(gold)'";
    tree.write("s.toml", scenario);
    let mut run = Run::new([Input::file(tree.root.join("s.toml"))]);
    run.options.samples = Some(2_000);
    for (refused, task) in [
        ("s.toml", Task::Run(run.clone())),
        ("civ4", Task::Run(run.clone())),
        ("huts", Task::Run(run)),
        (GAME, tree.ask_age(&[])),
        (PAWN_MOD, tree.ask_age(&[PAWN_MOD])),
        ("ModsConfig.xml", tree.ask_age(&["ModsConfig.xml"])),
        ("seen.csv", tree.observed("civ4.goody", "seen.csv")),
        ("colony.rws.gz", tree.observed("rimworld.pawn", "colony.rws.gz")),
    ] {
        let files = Spy { refused: Some(tree.root.join(refused)), ..tree.files() };
        let error = refusal(&files.engine(), &task);
        assert!(error.message().contains("does not exist"), "{refused}: {error}");
    }
}

#[test]
fn steam_is_asked_only_through_the_files() {
    struct WithSteam(Spy, u32);

    impl Files for WithSteam {
        fn entry(&self, path: &Path) -> Option<FileEntry> {
            self.0.entry(path)
        }

        fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
            self.0.open(path)
        }

        fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
            self.0.list(folder)
        }

        fn steam_folder(&self, app_id: u32) -> io::Result<Option<PathBuf>> {
            Ok((app_id == self.1).then(|| "civ4".into()))
        }
    }

    let tree = Tree::in_memory();
    let huts = tree.ask("civ4.goody", "max(gold)", "steam", &[]);
    let error = refusal(&tree.files().engine(), &huts);
    assert_eq!(error.message(), "Steam is not among the files that can be read");

    for edition in [8_800, 34_460] {
        let engine = Engine::new().with_files(WithSteam(tree.files(), edition));
        assert_eq!(answer(&engine, &huts), 7.0);
        let pawns = tree.ask("rimworld.pawn", "max(age)", "steam", &[]);
        assert_eq!(refusal(&engine, &pawns).message(), "no Steam library has RimWorld");
    }
}

#[test]
fn an_install_for_macos_is_read_from_its_folder_or_its_bundle_with_its_workshop_mods() {
    let tree = Tree::in_memory();
    let bundle = format!("{GAME}/RimWorldMac.app");
    for file in ["Version.txt", "Data/Core/About/About.xml", "Data/Core/Defs/All.xml"] {
        tree.rename(&format!("{GAME}/{file}"), &format!("{bundle}/{file}"));
    }
    for game in [GAME, &bundle] {
        let oldest = tree.ask("rimworld.pawn", "max(age)", game, &["ModsConfig.xml"]);
        assert_eq!(answer(&tree.files().engine(), &oldest), 40.0);
    }
}
