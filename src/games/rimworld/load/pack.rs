//! One content pack: the base game, an expansion or a mod.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::problems::{Kind, Problems};
use crate::base::error::{Error, Result};
use crate::files::{Files, folder};
use crate::xml::{self, Element};

pub struct Pack {
    pub root: PathBuf,
    pub about: Element,
    pub id: String,
    /// What `PatchOperationFindMod` knows it by.
    pub name: String,
    pub is_official: bool,
}

/// A version such as `1.6` or `1.6.4633`.
pub type Version = Vec<u32>;

pub fn parse_version(text: &str) -> Option<Version> {
    let parts: Version = text
        .trim_start_matches(['v', 'V'])
        .split('.')
        .map(|part| part.parse().ok())
        .collect::<Option<_>>()?;
    (parts.len() >= 2).then_some(parts)
}

pub fn plain_id(id: &str) -> String {
    let id = id.trim().to_lowercase();
    id.strip_suffix("_steam").unwrap_or(&id).to_owned()
}

impl Pack {
    pub fn open(files: &dyn Files, root: &Path, is_official: bool) -> Result<Self> {
        folder::require_folder(files, root, if is_official { "game's" } else { "mod" })?;
        let Some(about) = folder::find(files, root, "About/About.xml") else {
            let error =
                Error::new(format!("{} is not a mod: it has no About/About.xml", root.display()));
            return Err(error.help(
                "give the mod's own folder, which holds `About`, and not one above or below it",
            ));
        };
        let about = xml::read_file(files, &about)?;
        let folder_name =
            folder::file_name(&files.real_path(root).unwrap_or_else(|_| root.to_path_buf()));
        let name = about.field_text("name").map_or(folder_name, str::to_owned);
        // The game makes an id up for a mod that has none.
        let id = plain_id(about.field_text("packageId").unwrap_or(&name));
        Ok(Self { root: root.to_path_buf(), about, id, name, is_official })
    }

    /// The folders that may hold `Defs` and `Patches`, the one with the highest priority first.
    pub fn content_folders(
        &self,
        files: &dyn Files,
        game: &Version,
        active: &Active,
        problems: &mut Problems,
    ) -> Result<Vec<PathBuf>> {
        if let Some(path) = folder::find(files, &self.root, "LoadFolders.xml") {
            problems.register(&path, self.file_name(&path), self.is_official);
            match xml::read_file(files, &path) {
                Ok(listing) => {
                    if let Some(block) = block_for(&listing, game) {
                        let loaded = block
                            .children
                            .iter()
                            .rev()
                            .filter(|entry| active.meets_conditions(entry));
                        return Ok(loaded
                            .filter_map(|entry| folder::find(files, &self.root, &entry.text))
                            .collect());
                    }
                }
                Err(error) => {
                    problems.survive(Kind::File, error, "the usual folders were read instead")?
                }
            }
        }
        let versioned = folder::entries(files, &self.root)?
            .into_iter()
            .filter_map(|path| Some((parse_version(&folder::file_name(&path))?, path)));
        let (older, newer): (Vec<_>, Vec<_>) = versioned
            .filter(|(_, path)| files.is_folder(path))
            .partition(|(version, _)| version[..2] <= game[..2]);
        let chosen =
            older.into_iter().max().or_else(|| newer.into_iter().min()).map(|(_, path)| path);
        Ok(chosen
            .into_iter()
            .chain(folder::find(files, &self.root, "Common"))
            .chain([self.root.clone()])
            .collect())
    }

    /// A file's name in reports.
    pub fn file_name(&self, path: &Path) -> String {
        format!("{}/{}", self.name, folder::relative_name(path, &self.root))
    }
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
        for path in folder::files_below(files, &holder, extension)? {
            found.entry(folder::relative_name(&path, &holder)).or_insert(path);
        }
    }
    Ok(found.into_values().collect())
}

/// The block for this very build, or else the greatest that is not newer, or else the default.
fn block_for<'a>(listing: &'a Element, game: &Version) -> Option<&'a Element> {
    let versioned =
        || listing.children.iter().filter_map(|block| Some((parse_version(&block.name)?, block)));
    // The game takes the greatest by the order of the text, in which 1.10 comes before 1.9.
    let not_newer = versioned()
        .filter(|(version, _)| version <= game)
        .max_by_key(|(_, block)| block.name.trim_start_matches(['v', 'V']));
    versioned()
        .find(|(version, _)| version == game)
        .or(not_newer)
        .map(|(_, block)| block)
        .or_else(|| listing.field("default"))
}

/// The packs that are loaded.
pub struct Active<'a>(pub &'a [Pack]);

impl Active<'_> {
    pub fn position(&self, id: &str) -> Option<usize> {
        let id = plain_id(id);
        self.0.iter().position(|pack| pack.id == id)
    }

    /// For each id in an attribute, whether it is active.
    fn each(&self, element: &Element, attribute: &str) -> Vec<bool> {
        let ids = element
            .attribute(attribute)
            .unwrap_or_default()
            .split(',')
            .filter(|id| !id.trim().is_empty());
        ids.map(|id| self.position(id).is_some()).collect()
    }

    pub fn has_all(&self, element: &Element, attribute: &str) -> bool {
        !self.each(element, attribute).contains(&false)
    }

    /// Whether any id in an attribute is active, or the attribute lists none.
    fn has_any(&self, element: &Element, attribute: &str) -> bool {
        let each = self.each(element, attribute);
        each.is_empty() || each.contains(&true)
    }

    pub fn allows(&self, element: &Element) -> bool {
        element.attributes.is_empty()
            || (self.has_all(element, "MayRequire") && self.has_any(element, "MayRequireAnyOf"))
    }

    fn meets_conditions(&self, folder: &Element) -> bool {
        self.has_any(folder, "IfModActive")
            && self.has_all(folder, "IfModActiveAll")
            && !self.each(folder, "IfModNotActive").contains(&true)
    }
}
