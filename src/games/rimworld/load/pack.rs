//! One content pack: the base game, an expansion or a mod.

use std::path::{Path, PathBuf};

use super::log::Log;
use crate::base::error::{Error, Result};
use crate::files::{Files, folder};
use crate::model::problem::Cost;
use crate::xml::{self, Element};

pub const CORE_ID: &str = "ludeon.rimworld";

pub struct Pack {
    pub root: PathBuf,
    pub about: Element,
    pub id: String,
    /// What `PatchOperationFindMod` knows it by.
    pub name: String,
    pub is_official: bool,
    /// The name of its folder, if it takes the place of another version of itself.
    pub from: Option<String>,
    /// The path of its `About.xml`, with why that does not parse.
    about_file: Option<(PathBuf, Option<Error>)>,
}

/// A version such as `1.6` or `1.6.4633`.
pub type Version = Vec<u32>;

pub fn parse_version(text: &str) -> Option<Version> {
    let parts: Version = text.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    (parts.len() >= 2).then_some(parts)
}

pub fn plain_id(id: &str) -> String {
    let id = id.trim().to_lowercase();
    id.strip_suffix("_steam").unwrap_or(&id).to_owned()
}

/// The id of Core or of an expansion.
pub fn official_id(name: &str) -> String {
    if name == "Core" { CORE_ID.to_owned() } else { plain_id(&format!("{CORE_ID}.{name}")) }
}

impl Pack {
    pub fn of_game(files: &dyn Files, root: &Path, name: &str) -> Result<Self> {
        folder::require_folder(files, root, "game's")?;
        let about = folder::find(files, root, "About/About.xml");
        let about = about.map(|path| xml::read_file(files, &path)).transpose()?;
        Ok(Self {
            root: root.to_path_buf(),
            about: about.unwrap_or_else(|| Element::empty("ModMetaData")),
            id: official_id(name),
            name: name.to_owned(),
            is_official: true,
            from: None,
            about_file: None,
        })
    }

    pub fn of_mod(files: &dyn Files, root: &Path) -> Result<Self> {
        folder::require_folder(files, root, "mod")?;
        let Some(path) = folder::find(files, root, "About/About.xml") else {
            let error =
                Error::new(format!("{} is not a mod: it has no About/About.xml", root.display()));
            return Err(error.help(
                "give the mod's own folder, which holds `About`, and not one above or below it",
            ));
        };
        let (about, fault) = match xml::read_file(files, &path) {
            Ok(about) => (about, None),
            Err(error) => (Element::empty("ModMetaData"), Some(error)),
        };
        let name = about.field_text("name").map_or_else(|| folder_name(files, root), str::to_owned);
        // The game makes an id up for a mod that has none.
        let id = plain_id(about.field_text("packageId").unwrap_or(&name));
        let about_file = Some((path, fault));
        Ok(Self {
            root: root.to_path_buf(),
            about,
            id,
            name,
            is_official: false,
            from: None,
            about_file,
        })
    }

    pub fn in_place_of_another(self, files: &dyn Files) -> Self {
        Self { from: Some(folder_name(files, &self.root)), ..self }
    }

    /// Makes its `About.xml` known to the log, once it is sure to be loaded.
    pub fn enter(&self, log: &mut Log) -> Result<()> {
        let Some((path, fault)) = &self.about_file else { return Ok(()) };
        self.register(path, log);
        let outcome = "The game makes up a name and an id for the mod.";
        fault.clone().map_or(Ok(()), |error| log.add_bad_file(error, Cost::File, outcome))
    }

    pub fn register(&self, path: &Path, log: &mut Log) {
        let name = format!("{}/{}", self.name, folder::relative_name(path, &self.root));
        log.spots.register(path, name, (!self.is_official).then_some(&self.name));
    }

    /// One of the lists in `About.xml`. A block for the game's very version takes its place.
    pub fn list(&self, field: &str, game: &Version) -> &[Element] {
        let block = format!("v{}.{}", game[0], game[1]);
        let by_version = self.about.field(&format!("{field}ByVersion")).and_then(|blocks| {
            blocks.children.iter().find(|own| own.name.eq_ignore_ascii_case(&block))
        });
        by_version.or(self.about.field(field)).map_or(&[], |list| &list.children)
    }
}

fn folder_name(files: &dyn Files, root: &Path) -> String {
    folder::file_name(&files.real_path(root).unwrap_or_else(|_| root.to_path_buf()))
}

/// The packs that are loaded.
#[derive(Clone, Copy)]
pub struct Active<'a>(pub &'a [Pack]);

impl Active<'_> {
    pub fn position(self, id: &str) -> Option<usize> {
        let id = plain_id(id);
        self.0.iter().position(|pack| pack.id == id)
    }

    /// For each id in a list with commas, whether it is active. An empty id is not.
    pub fn each(self, ids: &str) -> impl Iterator<Item = bool> {
        ids.split(',').map(move |id| self.position(id).is_some())
    }

    pub fn allows_parent(self, node: &Element) -> bool {
        node.attribute("MayRequire").is_none_or(|ids| self.each(ids).all(|is| is))
    }

    pub fn allows_def(self, node: &Element) -> bool {
        self.allows_parent(node)
            && node.attribute("MayRequireAnyOf").is_none_or(|ids| self.each(ids).any(|is| is))
    }

    /// On an entry, unlike on a def, a wholly empty attribute asks for nothing.
    pub fn allows_entry(self, entry: &Element) -> bool {
        let ids = |attribute| entry.attribute(attribute).filter(|ids| !ids.is_empty());
        ids("MayRequire").is_none_or(|ids| self.each(ids).all(|is| is))
            && ids("MayRequireAnyOf").is_none_or(|ids| self.each(ids).any(|is| is))
    }
}
