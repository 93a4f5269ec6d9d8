//! Small installs of both games, on the disk or in memory, and `Files` that watch them being read.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use oddsmith::task::{Ask, Input, Observed, Options, Task, Tune};
use oddsmith::{Disk, Engine, FileEntry, Files, Memory};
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

pub const GAME: &str = "steamapps/common/RimWorld";
pub const PAWN_MOD: &str = "steamapps/workshop/content/294100/7";
pub const GOODIES: &str = "huts/Assets/XML/GameInfo/CIV4GoodyInfo.xml";

/// A patch that makes every pawn of the colony's kind this old.
pub fn patch_of_age(age: u32) -> String {
    format!(
        "<Patch><Operation Class='PatchOperationReplace'><xpath>//ageGenerationCurve/points</xpath>\
         <value><points><li>({age}.1,0)</li><li>({age}.5,1)</li><li>({age}.9,0)</li></points></value>\
         </Operation></Patch>"
    )
}

/// The only goody of a game in which every hut gives this much gold.
pub fn goody_of(gold: u32) -> String {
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
pub struct Tree {
    pub root: PathBuf,
    pub memory: Option<Memory>,
    _folder: Option<tempfile::TempDir>,
}

impl Tree {
    pub fn on_disk() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { root: folder.path().to_path_buf(), memory: None, _folder: Some(folder) }.filled()
    }

    pub fn in_memory() -> Self {
        Self::in_memory_at(PathBuf::new())
    }

    pub fn in_memory_at(root: PathBuf) -> Self {
        Self { root, memory: Some(Memory::new()), _folder: None }.filled()
    }

    pub fn both() -> [Self; 2] {
        [Self::on_disk(), Self::in_memory()]
    }

    fn filled(self) -> Self {
        for (name, bytes) in fixture() {
            self.write(&name, bytes);
        }
        self
    }

    pub fn write(&self, name: &str, bytes: impl Into<Vec<u8>>) {
        let path = self.root.join(name);
        if let Some(memory) = &self.memory {
            return memory.insert(path, bytes);
        }
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes.into()).unwrap();
    }

    pub fn remove(&self, name: &str) {
        match &self.memory {
            Some(memory) => memory.remove(name),
            None => std::fs::remove_file(self.root.join(name)).unwrap(),
        }
    }

    pub fn rename(&self, from: &str, to: &str) {
        let Some(memory) = &self.memory else {
            return std::fs::rename(self.root.join(from), self.root.join(to)).unwrap();
        };
        memory.insert(to, io::read_to_string(memory.open(from.as_ref()).unwrap()).unwrap());
        memory.remove(from);
    }

    pub fn files(&self) -> Spy {
        let inner: Arc<dyn Files> = match &self.memory {
            Some(memory) => Arc::new(memory.clone()),
            None => Arc::new(Disk),
        };
        Spy { inner, calls: Arc::default(), refused: None, on_open: Arc::new(|_| Ok(())) }
    }

    pub fn options(&self, game: Option<&str>, mods: &[&str]) -> Options {
        let mut options = Options::default();
        options.samples = Some(2_000);
        options.game = game.map(|game| self.root.join(game));
        options.mods = mods.iter().map(|name| self.root.join(name)).collect();
        options
    }

    pub fn ask(&self, model: &str, measure: &str, game: &str, mods: &[&str]) -> Task {
        let mut ask = Ask::new(Input::model(model), [measure]);
        ask.options = self.options(Some(game), mods);
        Task::Ask(ask)
    }

    pub fn ask_gold(&self, mods: &[&str]) -> Task {
        self.ask("civ4.goody", "max(gold)", "civ4", mods)
    }

    pub fn ask_age(&self, mods: &[&str]) -> Task {
        self.ask("rimworld.pawn", "max(age)", GAME, mods)
    }

    pub fn observed(&self, model: &str, file: &str) -> Task {
        let mut observed = Observed::new(Input::model(model), self.root.join(file));
        observed.options = self.options(None, &[]);
        Task::Observed(observed)
    }
}

/// Files that count what is asked of them, and can refuse a folder or step in once a file is open.
#[derive(Clone)]
pub struct Spy {
    pub inner: Arc<dyn Files>,
    pub calls: Arc<Mutex<Calls>>,
    pub refused: Option<PathBuf>,
    pub on_open: Arc<OnOpen>,
}

pub type OnOpen = dyn Fn(&Path) -> io::Result<()> + Send + Sync;

#[derive(Debug, Default, PartialEq)]
pub struct Calls {
    pub opens: usize,
    all: usize,
}

impl Spy {
    pub fn engine(&self) -> Engine {
        Engine::new().with_files(self.clone()).with_threads(2)
    }

    pub fn take_calls(&self) -> Calls {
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

pub fn findings(engine: &Engine, task: &Task) -> Value {
    let report = engine.run(task).unwrap_or_else(|error| panic!("{error}"));
    serde_json::from_str::<Value>(&report.to_json()).unwrap()["scenarios"][0].take()
}

pub fn answer(engine: &Engine, task: &Task) -> f64 {
    findings(engine, task)["results"][0]["estimate"].as_f64().unwrap()
}

pub fn tune_with_patch(tree: &Tree) -> Task {
    let vary = "TraitDef.Calm.commonality=1..9";
    let mut tune = Tune::new(Input::model("rimworld.pawn"), vary, "75%");
    tune.measure = Some("P(has(traits, 'calm'))".to_owned());
    tune.within = Some("10%".to_owned());
    tune.patch = true;
    tune.options = tree.options(Some(GAME), &[]);
    tune.options.set.push("traits.most=1".to_owned());
    Task::Tune(tune)
}
