//! An engine reads only through its `Files`, and loads a game again exactly when that has changed.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use oddsmith::task::{Ask, Compare, Import, Input, Observed, Options, Run, Task, Tune};
use oddsmith::{Disk, Engine, Error, FileEntry, Files, Hooks, Memory};
use serde_json::Value;

const CORE: &str = r#"<Defs>
  <SkillDef><defName>Juggling</defName></SkillDef>
  <WorkTypeDef><defName>Show</defName></WorkTypeDef>
  <TraitDef><defName>Calm</defName><degreeDatas><li><label>calm</label></li></degreeDatas></TraitDef>
  <TraitDef><defName>Bold</defName><degreeDatas><li><label>bold</label></li></degreeDatas></TraitDef>
  <BackstoryDef><defName>Urchin</defName><spawnCategories><li>Town</li></spawnCategories></BackstoryDef>
  <BackstoryDef><defName>Clerk</defName><slot>Adulthood</slot>
    <spawnCategories><li>Town</li></spawnCategories></BackstoryDef>
  <ThingDef><defName>Human</defName><race><intelligence>Humanlike</intelligence>
    <ageGenerationCurve><points><li>(20,0)</li><li>(25,1)</li><li>(30,0)</li></points></ageGenerationCurve>
  </race></ThingDef>
  <PawnKindDef><defName>Colonist</defName><race>Human</race>
    <defaultFactionType>Town</defaultFactionType></PawnKindDef>
  <FactionDef><defName>Town</defName><isPlayer>True</isPlayer>
    <backstoryCategories><li>Town</li></backstoryCategories></FactionDef>
</Defs>"#;

const SAVE: &str = r#"<savegame>
  <meta><gameVersion>1.6.1</gameVersion><modIds><li>ludeon.rimworld</li></modIds></meta>
  <game><world>
    <factionManager><allFactions><li><def>PlayerColony</def></li></allFactions></factionManager>
    <pawns><li><id>Human1</id><kindDef>Colonist</kindDef><faction>Faction_0</faction>
      <ageTracker><ageBiologicalTicks>64800000</ageBiologicalTicks></ageTracker>
      <story><traits><allTraits><li><def>Tough</def></li></allTraits></traits>
        <childhood>UrbworldUrchin61</childhood></story>
      <skills><skills><li><def>Melee</def><level>3</level></li></skills></skills></li></pawns>
  </world></game>
</savegame>"#;

const GAME: &str = "steamapps/common/RimWorld";
const PAWN_MOD: &str = "steamapps/workshop/content/294100/7";
const GOODIES: &str = "huts/Assets/XML/GameInfo/CIV4GoodyInfo.xml";

/// A patch that makes every pawn of the colony's kind this old.
fn patch_of_age(age: u32) -> String {
    format!(
        "<Patch><Operation Class='PatchOperationReplace'><xpath>//ageGenerationCurve/points</xpath>\
         <value><points><li>({age}.1,0)</li><li>({age}.5,1)</li><li>({age}.9,0)</li></points></value>\
         </Operation></Patch>"
    )
}

/// The only goody of a game in which every hut gives this much gold.
fn goody_of(gold: u32) -> String {
    civ4_file("GoodyInfo", &format!("<Type>GOODY_COINS</Type><iGold>{gold}</iGold>"))
}

fn civ4_file(tag: &str, record: &str) -> String {
    format!("<Root><{tag}s><{tag}>{record}</{tag}></{tag}s></Root>")
}

/// Both games, a mod for each, and observations of each.
fn fixture() -> Vec<(String, Vec<u8>)> {
    let about = |id| format!("<ModMetaData><packageId>{id}</packageId></ModMetaData>");
    let civ4 = |file: &str, tag, record| {
        (format!("civ4/Beyond the Sword/Assets/xml/{file}"), civ4_file(tag, record))
    };
    let noble = "<Type>HANDICAP_NOBLE</Type><Goodies><GoodyType>GOODY_COINS</GoodyType></Goodies>";
    let normal = "<Type>GAMESPEED_NORMAL</Type><iGrowthPercent>100</iGrowthPercent>";
    let defines = [("NUM_DO_GOODY_ATTEMPTS", 10), ("MAX_HIT_POINTS", 100)].map(|(name, value)| {
        format!(
            "<Define><DefineName>{name}</DefineName><iDefineIntVal>{value}</iDefineIntVal></Define>"
        )
    });
    let list = "<Config><activeMods><li>ludeon.rimworld</li><li>a.b</li></activeMods></Config>";
    let texts = [
        (format!("{GAME}/Version.txt"), "1.6.9999 rev1".to_owned()),
        (format!("{GAME}/Data/Core/About/About.xml"), about("Ludeon.RimWorld")),
        (format!("{GAME}/Data/Core/Defs/All.xml"), CORE.to_owned()),
        (format!("{PAWN_MOD}/about/about.XML"), about("a.b")),
        (format!("{PAWN_MOD}/Patches/A.xml"), patch_of_age(40)),
        ("ModsConfig.xml".to_owned(), list.to_owned()),
        civ4("GameInfo/CIV4GoodyInfo.xml", "GoodyInfo", "<Type>GOODY_COINS</Type><iGold>7</iGold>"),
        civ4("GameInfo/CIV4HandicapInfo.xml", "HandicapInfo", noble),
        civ4("GameInfo/CIV4GameSpeedInfo.xml", "GameSpeedInfo", normal),
        civ4("Technologies/CIV4TechInfos.xml", "TechInfo", "<Type>TECH_FIRE</Type>"),
        civ4("Units/CIV4UnitInfos.xml", "UnitInfo", "<Type>UNIT_WARRIOR</Type>"),
        civ4("Units/CIV4UnitClassInfos.xml", "UnitClassInfo", "<Type>UNITCLASS_WARRIOR</Type>"),
        ("civ4/Assets/XML/GlobalDefines.xml".to_owned(), format!("<D>{}</D>", defines.concat())),
        (GOODIES.to_owned(), goody_of(11)),
        ("seen.csv".to_owned(), "outcome;count\nlow_gold;9\nmap;4\n".to_owned()),
        ("colony.rws".to_owned(), SAVE.to_owned()),
    ];
    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    zipped.write_all(SAVE.as_bytes()).unwrap();
    let mut files = Vec::from(texts.map(|(name, text)| (name, text.into_bytes())));
    files.push(("colony.rws.gz".to_owned(), zipped.finish().unwrap()));
    files
}

/// The fixture at a root, on the disk or in memory.
struct Tree {
    root: PathBuf,
    memory: Option<Memory>,
    _folder: Option<tempfile::TempDir>,
}

impl Tree {
    fn on_disk() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { root: folder.path().to_path_buf(), memory: None, _folder: Some(folder) }.filled()
    }

    fn in_memory() -> Self {
        Self { root: PathBuf::new(), memory: Some(Memory::new()), _folder: None }.filled()
    }

    fn both() -> [Self; 2] {
        [Self::on_disk(), Self::in_memory()]
    }

    fn filled(self) -> Self {
        for (name, bytes) in fixture() {
            self.write(&name, bytes);
        }
        self
    }

    fn write(&self, name: &str, bytes: impl Into<Vec<u8>>) {
        let path = self.root.join(name);
        if let Some(memory) = &self.memory {
            return memory.insert(path, bytes);
        }
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes.into()).unwrap();
    }

    fn remove(&self, name: &str) {
        match &self.memory {
            Some(memory) => memory.remove(name),
            None => std::fs::remove_file(self.root.join(name)).unwrap(),
        }
    }

    fn rename(&self, from: &str, to: &str) {
        let Some(memory) = &self.memory else {
            return std::fs::rename(self.root.join(from), self.root.join(to)).unwrap();
        };
        memory.insert(to, io::read_to_string(memory.open(from.as_ref()).unwrap()).unwrap());
        memory.remove(from);
    }

    fn files(&self) -> Spy {
        let inner: Arc<dyn Files> = match &self.memory {
            Some(memory) => Arc::new(memory.clone()),
            None => Arc::new(Disk),
        };
        Spy { inner, calls: Arc::default(), refused: None, on_open: Arc::new(|_| Ok(())) }
    }

    fn options(&self, game: Option<&str>, mods: &[&str]) -> Options {
        let mut options = Options::default();
        options.samples = Some(2_000);
        options.game = game.map(|game| self.root.join(game));
        options.mods = mods.iter().map(|name| self.root.join(name)).collect();
        options
    }

    fn ask(&self, model: &str, measure: &str, game: &str, mods: &[&str]) -> Task {
        let mut ask = Ask::new(Input::model(model), [measure]);
        ask.options = self.options(Some(game), mods);
        Task::Ask(ask)
    }

    fn ask_gold(&self, mods: &[&str]) -> Task {
        self.ask("civ4.goody", "max(gold)", "civ4", mods)
    }

    fn ask_age(&self, mods: &[&str]) -> Task {
        self.ask("rimworld.pawn", "max(age)", GAME, mods)
    }

    fn observed(&self, model: &str, file: &str) -> Task {
        let mut observed = Observed::new(Input::model(model), self.root.join(file));
        observed.options = self.options(None, &[]);
        Task::Observed(observed)
    }
}

/// Files that count what is asked of them, and can refuse a folder or step in once a file is open.
#[derive(Clone)]
struct Spy {
    inner: Arc<dyn Files>,
    calls: Arc<Mutex<Calls>>,
    refused: Option<PathBuf>,
    on_open: Arc<OnOpen>,
}

type OnOpen = dyn Fn(&Path) -> io::Result<()> + Send + Sync;

#[derive(Debug, Default, PartialEq)]
struct Calls {
    opens: usize,
    all: usize,
}

impl Spy {
    fn engine(&self) -> Engine {
        Engine::new().with_files(self.clone()).with_threads(2)
    }

    fn take_calls(&self) -> Calls {
        std::mem::take(&mut self.calls.lock().unwrap())
    }

    fn admit(&self, path: &Path) -> io::Result<()> {
        self.calls.lock().unwrap().all += 1;
        match &self.refused {
            Some(refused) if path.starts_with(refused) => Err(io::ErrorKind::NotFound.into()),
            _ => Ok(()),
        }
    }
}

impl Files for Spy {
    fn entry(&self, path: &Path) -> Option<FileEntry> {
        self.admit(path).ok()?;
        self.inner.entry(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        self.admit(path)?;
        self.calls.lock().unwrap().opens += 1;
        let file = self.inner.open(path)?;
        (self.on_open)(path)?;
        Ok(file)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.admit(folder)?;
        self.inner.list(folder)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.admit(path)?;
        self.inner.real_path(path)
    }
}

fn findings(engine: &Engine, task: &Task) -> Value {
    let report = engine.run(task).unwrap_or_else(|error| panic!("{error}"));
    serde_json::from_str::<Value>(&report.to_json()).unwrap()["scenarios"][0].take()
}

fn answer(engine: &Engine, task: &Task) -> f64 {
    findings(engine, task)["results"][0]["estimate"].as_f64().unwrap()
}

fn refusal(engine: &Engine, task: &Task) -> Error {
    engine.run(task).expect_err("the task is refused")
}

fn tune_with_patch(tree: &Tree) -> Task {
    let vary = "TraitDef.Calm.commonality=1..9";
    let mut tune = Tune::new(Input::model("rimworld.pawn"), vary, "75%");
    tune.measure = Some("P(has(traits, 'calm'))".to_owned());
    tune.within = Some("10%".to_owned());
    tune.patch = true;
    tune.options = tree.options(Some(GAME), &[]);
    tune.options.set.push("traits.most=1".to_owned());
    Task::Tune(tune)
}

#[test]
fn memory_gives_the_same_findings_as_the_disk() {
    let disk = Tree::on_disk();
    let memory =
        Tree { root: disk.root.clone(), memory: Some(Memory::new()), _folder: None }.filled();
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
        tree.write(&in_mod("1.6/Notes.txt"), "");
        assert_eq!(age(), 42.0);
        tree.write(&in_mod("1.6/Patches/0.xml"), patch_of_age(43));
        assert_eq!(age(), 43.0, "a Patches folder appeared");
        tree.write(&in_mod("1.6.1/Patches/0.xml"), patch_of_age(44));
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
    struct WithSteam(Spy);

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
            Ok((app_id == 8_800).then(|| "civ4".into()))
        }
    }

    let tree = Tree::in_memory();
    let huts = tree.ask("civ4.goody", "max(gold)", "steam", &[]);
    let error = refusal(&tree.files().engine(), &huts);
    assert_eq!(error.message(), "Steam is not among the files that can be read");

    let engine = Engine::new().with_files(WithSteam(tree.files()));
    assert_eq!(answer(&engine, &huts), 7.0);
    let pawns = tree.ask("rimworld.pawn", "max(age)", "steam", &[]);
    assert_eq!(refusal(&engine, &pawns).message(), "no Steam library has RimWorld");
}
