//! The folders in which Civ4 looks for a file: a mod's, then the game's own.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::base::warning::{Warning, WarningKind};
use crate::files::{FileEntry, Files, folder, read_bytes};
use crate::model::{Data, Mod};
use crate::xml::{self, Element};

pub const EXPANSION: &str = "Beyond the Sword";
const DLL: &str = "CvGameCoreDLL.dll";
const MOST_MEGABYTES_OF_SETTINGS: u64 = 16;

pub struct Layer {
    /// The name of the mod. The game's own layers have none.
    pub owner: Option<String>,
    pub root: PathBuf,
    /// Its `Assets/XML`, which a mod that is all modules may lack.
    pub xml: Option<PathBuf>,
    /// Files that add to the main ones, and are named after them: `X_CIV4UnitInfos.xml`.
    pub additions: Vec<PathBuf>,
}

impl Layer {
    pub fn find(&self, files: &dyn Files, file: &str) -> Option<PathBuf> {
        folder::find(files, self.xml.as_ref()?, file)
    }

    pub fn name_of(&self, path: &Path) -> String {
        let name = folder::relative_name(path, &self.root);
        self.owner.as_ref().map_or_else(|| name.clone(), |owner| format!("{owner}/{name}"))
    }

    pub fn additions_to(&self, file: &str) -> Vec<PathBuf> {
        let ending = format!("_{}", folder::file_name(Path::new(file))).to_lowercase();
        let adds_to_file =
            |path: &&PathBuf| folder::file_name(path).to_lowercase().ends_with(&ending);
        self.additions.iter().filter(adds_to_file).cloned().collect()
    }
}

/// The last mod's layer, and so on down to the base game's. The mods are noted in `data`.
pub fn all(
    files: &dyn Files,
    game: Option<&Path>,
    mods: &[PathBuf],
    data: &mut Data,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Layer>> {
    let mut layers = Vec::new();
    for folder in mods {
        let (layer, about) = of_mod(files, folder)?;
        warnings.extend(about.warning());
        layers.insert(0, layer);
        data.mods.push(about);
    }
    if mods.len() > 1 {
        let text = "Civ4 loads one mod at a time. \
                        These were read as if each had been copied over the one before.";
        warnings.push(Warning::new(WarningKind::GameFiles, text));
    }
    if let Some(game) = game {
        layers.extend(of_game(files, game, warnings)?);
    }
    Ok(layers)
}

/// The layers of an install: the expansion's first, and the base game's last.
pub fn of_game(files: &dyn Files, game: &Path, warnings: &mut Vec<Warning>) -> Result<Vec<Layer>> {
    folder::require_folder(files, game, "game")?;
    let real = files.real_path(game).map_err(|cause| Error::file("read", game, &cause))?;
    let is_expansion = folder::file_name(&real).eq_ignore_ascii_case(EXPANSION)
        && folder::find(files, game, EXPANSION).is_none();
    let root = if is_expansion { game.join("..") } else { game.to_path_buf() };
    let folders = [EXPANSION, "Warlords", ""]
        .map(|part| folder::find(files, &root, &format!("{part}/Assets/XML")));
    if folders.iter().all(Option::is_none) {
        return Err(Error::new(format!("{} is not an install of Civilization IV", game.display()))
            .help(format!("give the folder that holds `Assets` and `{EXPANSION}`")));
    }
    if folders[0].is_none() {
        let text = format!(
            "The game folder has no `{EXPANSION}`, but its files are read under that expansion's rules."
        );
        warnings.push(Warning::new(WarningKind::GameFiles, text));
    }
    let layer = |xml| Layer { owner: None, root: root.clone(), xml, additions: Vec::new() };
    Ok(folders.into_iter().filter(Option::is_some).map(layer).collect())
}

pub fn is_mod(files: &dyn Files, root: &Path) -> bool {
    let parts = ["XML", "Modules", "Python", DLL];
    parts.iter().any(|part| folder::find(files, root, &format!("Assets/{part}")).is_some())
}

pub fn of_mod(files: &dyn Files, root: &Path) -> Result<(Layer, Mod)> {
    folder::require_folder(files, root, "mod")?;
    let real = files.real_path(root).map_err(|cause| Error::file("read", root, &cause))?;
    let name = folder::file_name(&real);
    let xml = folder::find(files, root, "Assets/XML");
    let modules = folder::find(files, root, "Assets/Modules");
    if !is_mod(files, root) {
        return Err(Error::new(format!(
            "{} is not a Civ4 mod: it has no Assets/XML",
            root.display()
        ))
        .help("give the folder that holds the mod's `Assets`"));
    }
    // Some mods' own code reads units from several files beside the main one.
    let units = folder::find(files, root, "Assets/XML/Units");
    let mut additions = Vec::new();
    for holder in units.into_iter().chain(modules.filter(|_| loads_modules(files, root))) {
        additions.extend(folder::files_below(files, &holder, "xml")?);
    }
    let has_code = has_code(files, root);
    let layer = Layer { owner: Some(name.clone()), root: root.to_path_buf(), xml, additions };
    Ok((layer, Mod { id: name.clone(), name, has_code, from: None }))
}

/// A mod's repository often has the source of its DLL, and not the DLL itself.
fn has_code(files: &dyn Files, root: &Path) -> bool {
    let holds = |holder: &Path, part: &str| folder::find(files, holder, part).is_some();
    let is_source = |path: &PathBuf| files.is_folder(path) && holds(path, "CvPlayer.cpp");
    holds(root, &format!("Assets/{DLL}"))
        || holds(root, "CvGameCoreDLL")
        || folder::entries(files, root).unwrap_or_default().iter().any(is_source)
}

/// The tags that the schema of a file declares, if it is there to be read.
pub fn declared_tags(files: &dyn Files, path: &Path, root: &Element) -> HashSet<String> {
    let schema = || {
        let name = root.attribute("xmlns")?.strip_prefix("x-schema:")?;
        let found =
            folder::find(files, path.parent()?, name).filter(|own| has_bytes(files, own))?;
        xml::read_file(files, &found).ok()
    };
    let types = schema().into_iter().flat_map(|schema| schema.children);
    types.filter_map(|own| own.attribute("name").map(str::to_owned)).collect()
}

/// Opening a named pipe would block, and its size is zero.
fn has_bytes(files: &dyn Files, path: &Path) -> bool {
    matches!(files.entry(path), Some(FileEntry::File { size: 1.., .. }))
}

/// Modules count unless the mod's settings switch them off.
fn loads_modules(files: &dyn Files, root: &Path) -> bool {
    let is_settings =
        |path: &PathBuf| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ini"));
    let switches_off = |bytes: Vec<u8>| {
        let text = String::from_utf8_lossy(&bytes).to_lowercase().replace([' ', '\t'], "");
        text.lines().any(|line| line.trim() == "modularloading=0")
    };
    let settings = folder::entries(files, root).unwrap_or_default().into_iter().filter(is_settings);
    !settings
        .filter(|path| has_bytes(files, path))
        .filter_map(|path| read_bytes(files, &path, MOST_MEGABYTES_OF_SETTINGS).ok())
        .any(switches_off)
}
