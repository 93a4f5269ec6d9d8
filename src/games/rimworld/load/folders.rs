//! Which of a pack's folders and files the game reads, and in which order.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::log::{Log, quoted};
use super::pack::{Active, Pack, Version, parse_version};
use crate::base::error::Result;
use crate::files::{Files, folder};
use crate::model::problem::{Cost, Problem, ProblemKind};
use crate::xml::{self, Element};

impl Pack {
    /// The folders that may hold `Defs` and `Patches`, the one with the highest priority first.
    pub fn content_folders(
        &self,
        files: &dyn Files,
        game: &Version,
        active: Active,
        log: &mut Log,
    ) -> Result<Vec<PathBuf>> {
        if let Some(path) = folder::find(files, &self.root, "LoadFolders.xml") {
            self.register(&path, log);
            match xml::read_exactly(files, &path) {
                Ok(listing) => {
                    if let Some(entries) = entries_for(&listing, game) {
                        let loaded = entries.into_iter().rev().filter(|own| is_loaded(own, active));
                        return Ok(loaded.filter_map(|own| self.listed(files, own, log)).collect());
                    }
                }
                Err(error) => {
                    log.add_bad_file(
                        error,
                        Cost::File,
                        "The game reads the usual folders instead.",
                    )?;
                }
            }
        }
        let usual = [version_folder(files, &self.root, game)?, Some("Common".to_owned())];
        let found = usual.into_iter().filter_map(|name| folder::find(files, &self.root, &name?));
        Ok(found.chain([self.root.clone()]).collect())
    }

    /// The folder that an entry of `LoadFolders.xml` names, as Windows finds it.
    fn listed(&self, files: &dyn Files, entry: &Element, log: &mut Log) -> Option<PathBuf> {
        let find = |text: &str| folder::find(files, &self.root, text);
        let name = &entry.text;
        let found = find(name);
        let doubt = |message: &str, fix| {
            Problem::warning(ProblemKind::ModList, format!("{} {message}", quoted(name))).fix(fix)
        };
        if found.is_none() && find(name.trim()).is_some() {
            let message = "names no folder, since the game keeps the space around it.";
            log.add(doubt(message, "Remove that space."), &entry.place);
        } else if found.is_some() && name.len() > 1 && name.contains('\\') {
            let message = "is found only on Windows.";
            log.add(doubt(message, "Write / in place of \\."), &entry.place);
        }
        found
    }
}

/// The entries for this very build, or else those of the greatest version that is not newer, or else
/// the default ones. Blocks of one name are joined.
fn entries_for<'a>(listing: &'a Element, game: &Version) -> Option<Vec<&'a Element>> {
    let mut blocks: IndexMap<String, Vec<&Element>> = IndexMap::new();
    for block in &listing.children {
        let name = block.name.to_lowercase();
        let name = name.strip_prefix('v').unwrap_or(&name).to_owned();
        blocks.entry(name).or_default().extend(&block.children);
    }
    let rank = |(name, entries): (&String, &Vec<&Element>)| {
        let version = parse_version(name).filter(|version| version <= game)?;
        let is_this_build = version == *game && game.len() > 2;
        // The game takes the greatest by the order of the text, in which 1.10 comes before 1.9.
        (!is_this_build || !entries.is_empty()).then(|| (version == *game, name.clone()))
    };
    let chosen = blocks.iter().filter_map(rank).max().map(|(_, name)| name);
    blocks.swap_remove(chosen.as_deref().unwrap_or("default"))
}

fn is_loaded(entry: &Element, active: Active) -> bool {
    let each = |attribute| -> Vec<bool> {
        let ids = entry.attribute(attribute).unwrap_or_default().split(',');
        ids.filter(|id| !id.trim().is_empty()).map(|id| active.position(id).is_some()).collect()
    };
    let any_of = each("IfModActive");
    (any_of.is_empty() || any_of.contains(&true))
        && !each("IfModActiveAll").contains(&false)
        && !each("IfModNotActive").contains(&true)
}

/// The name of the folder for the nearest version, older if there is one. The game goes by the first
/// two parts of a folder's name, and then opens a folder that has only those.
fn version_folder(files: &dyn Files, root: &Path, game: &Version) -> Result<Option<String>> {
    let version = |path: &PathBuf| {
        let name = folder::file_name(path);
        let mut parts = name.split('.').map(|part| part.parse::<u32>().ok());
        Some([parts.next()??, parts.next()??]).filter(|_| files.is_folder(path))
    };
    let (older, newer): (Vec<_>, Vec<_>) = folder::entries(files, root)?
        .iter()
        .filter_map(version)
        .partition(|own| own[..] <= game[..2]);
    let chosen = older.into_iter().max().or(newer.into_iter().min());
    Ok(chosen.map(|[major, minor]| format!("{major}.{minor}")))
}

/// The files under `content` in any of a pack's folders. Of two at the same path, the first is read.
pub fn files_in(
    files: &dyn Files,
    folders: &[PathBuf],
    content: &str,
    extension: &str,
) -> Result<Vec<PathBuf>> {
    let mut found = IndexMap::new();
    let holders = folders.iter().filter_map(|folder| folder::find(files, folder, content));
    for holder in holders.filter(|holder| files.is_folder(holder)) {
        let mut paths = folder::files_below(files, &holder, extension)?;
        // A folder's own files come before those of its subfolders.
        paths.sort_by_cached_key(|path| {
            let parts = path.parent().into_iter().flatten();
            parts.map(|part| part.to_string_lossy().to_lowercase()).collect::<Vec<_>>()
        });
        for path in paths {
            found.entry(folder::relative_name(&path, &holder)).or_insert(path);
        }
    }
    Ok(found.into_values().collect())
}
