//! An engine loads a game again exactly when its files have changed.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use oddsmith::Hooks;
use oddsmith::task::{Input, Run, Task};
use serde_json::Value;

use crate::installs::{
    GAME, GOODIES, PAWN_MOD, Spy, Tree, answer, findings, goody_of, patch_of_age, tune_with_patch,
};

#[test]
fn each_kind_of_edit_to_a_mod_is_noticed() {
    for tree in Tree::both() {
        let engine = tree.files().engine();
        let age = || answer(&engine, &tree.ask_age(&[PAWN_MOD]));
        let in_mod = |name: &str| format!("{PAWN_MOD}/{name}");
        assert_eq!(age(), 40.0);
        tree.write(&in_mod("Patches/A.xml"), patch_of_age(41));
        assert_eq!(age(), 41.0, "a file changed");
        tree.write(&in_mod("Patches/B.xml"), patch_of_age(42));
        assert_eq!(age(), 42.0, "a file was added");
        tree.rename(&in_mod("Patches/B.xml"), &in_mod("Patches/0.xml"));
        assert_eq!(age(), 41.0, "a file was renamed, and now comes first");
        tree.remove(&in_mod("Patches/A.xml"));
        assert_eq!(age(), 42.0, "a file was removed");
        tree.write(&in_mod("1.5/Notes.txt"), "");
        assert_eq!(age(), 42.0);
        tree.write(&in_mod("1.5/Patches/0.xml"), patch_of_age(43));
        assert_eq!(age(), 43.0, "a Patches folder appeared");
        tree.write(&in_mod("1.6/Patches/0.xml"), patch_of_age(44));
        assert_eq!(age(), 44.0, "a version folder appeared");
        tree.write(
            &in_mod("LoadFolders.xml"),
            "<loadFolders><v1.6><li>/</li></v1.6></loadFolders>",
        );
        assert_eq!(age(), 42.0, "LoadFolders.xml appeared");
    }
}

#[test]
fn edits_to_a_mod_list_and_to_an_install_are_noticed() {
    for tree in Tree::both() {
        let engine = tree.files().engine();
        let task = tree.ask_age(&["ModsConfig.xml"]);
        assert_eq!(answer(&engine, &task), 40.0);
        tree.write("ModsConfig.xml", "<C><activeMods><li>ludeon.rimworld</li></activeMods></C>");
        assert_eq!(answer(&engine, &task), 29.0);

        let game = || findings(&engine, &tree.ask_age(&[]))["data"]["game"].take();
        assert_eq!(game(), "RimWorld 1.6.9999");
        tree.write(&format!("{GAME}/Data/Royalty/About/About.xml"), "<ModMetaData/>");
        assert_eq!(game(), "RimWorld 1.6.9999 with Royalty");

        let huts = tree.ask_gold(&["huts"]);
        assert_eq!(answer(&engine, &huts), 11.0);
        tree.write("huts/Assets/Modules/More/More_CIV4GoodyInfo.xml", goody_of(12));
        assert_eq!(answer(&engine, &huts), 12.0);
        tree.write("huts/huts.ini", "ModularLoading = 0");
        assert_eq!(answer(&engine, &huts), 11.0);
    }
}

#[test]
fn quick_edits_that_keep_the_length_are_noticed() {
    let tree = Tree::on_disk();
    let engine = tree.files().engine();
    for gold in 20..40 {
        tree.write(GOODIES, goody_of(gold));
        assert_eq!(answer(&engine, &tree.ask_gold(&["huts"])), f64::from(gold));
    }
}

#[test]
#[cfg(unix)]
fn an_edit_that_restores_the_time_of_modification_is_noticed() {
    let tree = Tree::on_disk();
    let engine = tree.files().engine();
    let path = tree.root.join(GOODIES);
    let modified = path.metadata().unwrap().modified().unwrap();
    assert_eq!(answer(&engine, &tree.ask_gold(&["huts"])), 11.0);
    tree.write(GOODIES, goody_of(12));
    std::fs::File::options().write(true).open(path).unwrap().set_modified(modified).unwrap();
    assert_eq!(answer(&engine, &tree.ask_gold(&["huts"])), 12.0);
}

#[test]
#[cfg(unix)]
fn a_link_that_leads_to_another_name_is_noticed() {
    let tree = Tree::on_disk();
    let engine = tree.files().engine();
    let link = tree.root.join("link");
    let name = || findings(&engine, &tree.ask_gold(&["link"]))["data"]["mods"][0]["name"].take();
    std::os::unix::fs::symlink("huts", &link).unwrap();
    assert_eq!(name(), "huts");
    // Renaming a folder leaves the files in it as they were, so only the real path tells.
    tree.rename("huts", "villages");
    tree.remove("link");
    std::os::unix::fs::symlink("villages", &link).unwrap();
    assert_eq!(name(), "villages");
}

#[test]
fn an_edit_during_a_load_is_noticed_by_the_next_task() {
    let tree = Tree::in_memory();
    let memory = tree.memory.clone().unwrap();
    let is_first = AtomicBool::new(true);
    let edit = move |path: &Path| {
        if path == GOODIES && is_first.swap(false, Ordering::Relaxed) {
            memory.insert(path, goody_of(12));
        }
        Ok(())
    };
    let engine = Spy { on_open: Arc::new(edit), ..tree.files() }.engine();
    assert_eq!(answer(&engine, &tree.ask_gold(&["huts"])), 11.0);
    assert_eq!(answer(&engine, &tree.ask_gold(&["huts"])), 12.0);
}

#[test]
fn a_file_that_could_not_be_opened_is_tried_again() {
    // A locked patch fails the load, and a locked About.xml only leaves its mod out.
    for (file, first) in [("A.xml", None), ("about.XML", Some(29.0))] {
        let tree = Tree::in_memory();
        let is_locked = Arc::new(AtomicBool::new(true));
        let lock = Arc::clone(&is_locked);
        let refuse = move |path: &Path| {
            if path.ends_with(file) && lock.load(Ordering::Relaxed) {
                return Err(io::ErrorKind::ResourceBusy.into());
            }
            Ok(())
        };
        let engine = Spy { on_open: Arc::new(refuse), ..tree.files() }.engine();
        let task = tree.ask_age(&["ModsConfig.xml"]);
        assert_eq!(engine.run(&task).is_ok().then(|| answer(&engine, &task)), first);
        is_locked.store(false, Ordering::Relaxed);
        assert_eq!(answer(&engine, &task), 40.0);
    }
}

#[test]
fn an_unchanged_game_is_not_opened_again() {
    for tree in Tree::both() {
        let files = tree.files();
        let engine = files.engine();
        for task in [tree.ask_gold(&["huts"]), tree.ask_age(&["ModsConfig.xml"])] {
            let first = findings(&engine, &task);
            assert!(files.take_calls().opens > 0);
            tree.write("seen.csv", "no game reads this");
            assert_eq!(findings(&engine, &task), first);
            assert_eq!(files.take_calls().opens, 0);
        }
    }
}

#[test]
fn a_sweep_asks_no_more_of_the_files_for_having_more_cases() {
    let tree = Tree::in_memory();
    let calls = |values: &str| {
        let scenario = format!(
            "model = 'civ4.goody'\nmeasures.m = 'max(gold)'\n[sweep]\n'GOODY_COINS.iGold' = {values}"
        );
        let mut run = Run::new([Input::text(scenario)]);
        run.options = tree.options(Some("civ4"), &["huts"]);
        let files = tree.files();
        files.engine().run(&Task::Run(run)).unwrap();
        files.take_calls()
    };
    assert_eq!(calls("[1, 2]"), calls("[1, 2, 3, 4, 5, 6, 7, 8]"));
}

#[test]
fn all_of_a_task_sees_one_version() {
    let tree = Tree::in_memory();
    let engine = tree.files().engine();
    let scenario =
        |title| format!("title = '{title}'\nmodel = 'civ4.goody'\nmeasures.m = 'max(gold)'");
    let mut run = Run::new(["a", "b"].map(scenario).map(Input::text));
    run.options = tree.options(Some("civ4"), &["huts"]);
    let hooks = Hooks::new().each_scenario(|_| {
        tree.write(GOODIES, goody_of(12));
        Ok(())
    });
    let report = engine.run_with(&Task::Run(run), hooks).unwrap();
    let json: Value = serde_json::from_str(&report.to_json()).unwrap();
    assert_eq!(json["scenarios"][1]["results"][0]["estimate"], 11.0);
    assert_eq!(answer(&engine, &tree.ask_gold(&["huts"])), 12.0);
}

#[test]
fn the_least_recently_used_game_is_forgotten() {
    let tree = Tree::in_memory();
    let files = tree.files();
    let engine = files.engine();
    let is_opened = |mods: &[&str]| {
        answer(&engine, &tree.ask_gold(mods));
        files.take_calls().opens > 0
    };
    assert!(is_opened(&["huts"]) && is_opened(&[]));
    for number in 0..64 {
        tree.write(&GOODIES.replace("huts", &number.to_string()), goody_of(number));
        assert!(is_opened(&[&number.to_string()]));
        assert!(!is_opened(&[]));
    }
    assert!(is_opened(&["huts"]));
}

#[test]
fn a_slow_load_holds_up_no_other_thread() {
    const PATIENCE: Duration = Duration::from_secs(120);
    let tree = Tree::in_memory();
    let (has_stalled, stalled) = mpsc::channel();
    let (release, released) = mpsc::channel();
    let released = Mutex::new(Some(released));
    let stall_once = move |_: &Path| {
        let first = released.lock().unwrap().take();
        let Some(released) = first else { return Ok(()) };
        has_stalled.send(()).unwrap();
        released.recv_timeout(PATIENCE).map_err(io::Error::other)
    };
    let files = Spy { on_open: Arc::new(stall_once), ..tree.files() };
    let engine = files.engine();
    let gold = || answer(&engine, &tree.ask_gold(&["huts"]));
    std::thread::scope(|scope| {
        let slow = scope.spawn(gold);
        stalled.recv_timeout(PATIENCE).unwrap();
        assert_eq!(gold(), 11.0);
        release.send(()).unwrap();
        assert_eq!(slow.join().unwrap(), 11.0);

        files.take_calls();
        assert_eq!(scope.spawn(gold).join().unwrap(), 11.0);
        assert_eq!(files.take_calls().opens, 0);
    });
}

#[test]
fn a_patch_is_checked_in_memory_and_leaves_the_game_as_it_was() {
    let tree = Tree::in_memory();
    let files = tree.files();
    let engine = files.engine();
    let before = findings(&engine, &tree.ask_age(&[]));
    let report = engine.run(&tune_with_patch(&tree)).unwrap();
    assert!(report.files().iter().any(|file| file.name == "patch.xml"));
    files.take_calls();
    assert_eq!(findings(&engine, &tree.ask_age(&[])), before);
    assert_eq!(files.take_calls().opens, 0);
}
