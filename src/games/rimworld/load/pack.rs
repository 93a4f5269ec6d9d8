//! Content packs: the base game and its expansions.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::folder;
use crate::games::xml::{self, Element};
use crate::source::Source;

pub struct Pack {
    root: PathBuf,
    about: Element,
    id: String,
}

/// The folder that holds `Core`, given it or the install above it.
pub fn data_folder(game: &Path) -> Result<PathBuf> {
    folder::require_folder(game, "game")?;
    let data = folder::find(game, "Data").unwrap_or_else(|| game.to_path_buf());
    match folder::find(&data, "Core/Defs") {
        Some(_) => Ok(data),
        None => Err(Error::new(format!(
            "{} is not an install of RimWorld: it has no Data/Core/Defs",
            game.display()
        ))),
    }
}

/// The build in `Version.txt`, or else the version that an expansion says it is for.
pub fn version(data: &Path, packs: &[Pack]) -> Result<String> {
    if let Some(path) = folder::find(&data.join(".."), "Version.txt") {
        return Ok(Source::read(&path, 1)?
            .text
            .split_whitespace()
            .next()
            .unwrap_or_default()
            .to_owned());
    }
    let supported =
        |about: &Element| Some(about.field("supportedVersions")?.children.last()?.text.clone());
    let others = super::EXPANSIONS.iter().filter_map(|name| Pack::official(data, name).ok());
    let found = packs
        .iter()
        .find_map(|pack| supported(&pack.about))
        .or_else(|| others.into_iter().find_map(|pack| supported(&pack.about)));
    Ok(found.unwrap_or_else(|| "of unknown version".to_owned()))
}

impl Pack {
    pub fn official(data: &Path, name: &str) -> Result<Self> {
        let root = folder::find(data, name).unwrap_or_else(|| data.join(name));
        let about = folder::find(&root, "About/About.xml")
            .unwrap_or_else(|| root.join("About").join("About.xml"));
        let about = xml::read_file(&about)?;
        let id = about
            .field_text("packageId")
            .ok_or_else(|| about.place.error("About.xml has no <packageId>"))?;
        Ok(Self { id: plain_id(id), root, about })
    }

    /// The XML files under one of its content folders, such as `Defs`.
    pub fn files(&self, content: &str) -> Result<Vec<PathBuf>> {
        folder::find(&self.root, content)
            .map_or(Ok(Vec::new()), |folder| folder::files_below(&folder, "xml"))
    }
}

fn plain_id(id: &str) -> String {
    let id = id.trim().to_lowercase();
    id.strip_suffix("_steam").unwrap_or(&id).to_owned()
}

/// The ids of the packs that are loaded.
pub struct Active(Vec<String>);

impl Active {
    pub fn new(packs: &[Pack]) -> Self {
        Self(packs.iter().map(|pack| pack.id.clone()).collect())
    }

    /// For each id in an attribute, whether it is active.
    fn each(&self, element: &Element, attribute: &str) -> Vec<bool> {
        let ids = element
            .attribute(attribute)
            .unwrap_or_default()
            .split(',')
            .filter(|id| !id.trim().is_empty());
        ids.map(|id| self.0.contains(&plain_id(id))).collect()
    }

    pub fn has_all(&self, element: &Element, attribute: &str) -> bool {
        !self.each(element, attribute).contains(&false)
    }

    /// True also when the attribute lists none.
    pub fn has_any(&self, element: &Element, attribute: &str) -> bool {
        let each = self.each(element, attribute);
        each.is_empty() || each.contains(&true)
    }

    pub fn allows(&self, element: &Element) -> bool {
        element.attributes.is_empty()
            || (self.has_all(element, "MayRequire") && self.has_any(element, "MayRequireAnyOf"))
    }
}
