//! The folders in which Civ4 looks for a file: a mod's, then the game's own.

use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::base::warning::{Warning, WarningKind};
use crate::files::{FileEntry, Files, folder, read_bytes};
use crate::model::Mod;

pub const EXPANSION: &str = "Beyond the Sword";
const MOST_MEGABYTES_OF_SETTINGS: u64 = 16;

pub struct Layer {
    /// What a report puts in front of a file's path.
    pub prefix: String,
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
        self.prefix.clone() + &folder::relative_name(path, &self.root)
    }

    pub fn additions_to(&self, file: &str) -> Vec<PathBuf> {
        let ending = format!("_{}", folder::file_name(Path::new(file))).to_lowercase();
        let adds_to_file =
            |path: &&PathBuf| folder::file_name(path).to_lowercase().ends_with(&ending);
        self.additions.iter().filter(adds_to_file).cloned().collect()
    }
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
    let layer =
        |xml| Layer { prefix: String::new(), root: root.clone(), xml, additions: Vec::new() };
    Ok(folders.into_iter().filter(Option::is_some).map(layer).collect())
}

pub fn of_mod(files: &dyn Files, root: &Path) -> Result<(Layer, Mod)> {
    folder::require_folder(files, root, "mod")?;
    let real = files.real_path(root).map_err(|cause| Error::file("read", root, &cause))?;
    let name = folder::file_name(&real);
    let xml = folder::find(files, root, "Assets/XML");
    let modules = folder::find(files, root, "Assets/Modules");
    if xml.is_none() && modules.is_none() {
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
    let has_code = folder::find(files, root, "Assets/CvGameCoreDLL.dll").is_some();
    let layer = Layer { prefix: format!("{name}/"), root: root.to_path_buf(), xml, additions };
    Ok((layer, Mod { id: name.clone(), name, has_code }))
}

/// Modules count unless the mod's settings switch them off.
fn loads_modules(files: &dyn Files, root: &Path) -> bool {
    let is_settings =
        |path: &PathBuf| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ini"));
    let switches_off = |bytes: Vec<u8>| {
        let text = String::from_utf8_lossy(&bytes).to_lowercase().replace([' ', '\t'], "");
        text.lines().any(|line| line.trim() == "modularloading=0")
    };
    // Opening a named pipe would block, and its size is zero.
    let has_bytes =
        |path: &PathBuf| matches!(files.entry(path), Some(FileEntry::File { size: 1.., .. }));
    let settings = folder::entries(files, root).unwrap_or_default().into_iter().filter(is_settings);
    !settings
        .filter(has_bytes)
        .filter_map(|path| read_bytes(files, &path, MOST_MEGABYTES_OF_SETTINGS).ok())
        .any(switches_off)
}
