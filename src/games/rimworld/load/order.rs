//! Which packs are loaded, and in which order.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::EXPANSIONS;
use super::pack::{Active, Pack, plain_id};
use super::problems::{Kind, Problems};
use crate::base::error::{Error, Result};
use crate::base::threads::Threads;
use crate::files::{Files, folder, read_text};
use crate::xml::{self, Element};

pub const CORE_ID: &str = "ludeon.rimworld";
/// Where Steam keeps Workshop mods, seen from the game's own folder.
const WORKSHOP: &str = "../../workshop/content/294100";

/// An install of the game, with the means to read it.
pub struct Install<'a> {
    pub files: &'a dyn Files,
    pub threads: &'a Threads,
    /// The folder that holds `Core`.
    data: PathBuf,
}

impl<'a> Install<'a> {
    /// Takes the install, or its `Data` folder.
    pub fn open(files: &'a dyn Files, threads: &'a Threads, game: &Path) -> Result<Self> {
        folder::require_folder(files, game, "game")?;
        let data = folder::find(files, game, "Data").unwrap_or_else(|| game.to_path_buf());
        if folder::find(files, &data, "Core/Defs").is_none() {
            let game = game.display();
            return Err(Error::new(format!(
                "{game} is not an install of RimWorld: it has no Data/Core/Defs"
            )));
        }
        Ok(Self { files, threads, data })
    }

    /// The expansions that are installed and, if one of `mods` is a player's list, in that list.
    pub fn expansions(&self, mods: &[PathBuf]) -> Result<Vec<&'static str>> {
        let mut expansions: Vec<&str> =
            EXPANSIONS.into_iter().filter(|name| self.in_data(name).is_some()).collect();
        for list in mods.iter().filter(|path| self.files.is_file(path)) {
            let ids = read_list(self.files, list)?;
            expansions.retain(|name| ids.iter().any(|id| plain_id(&id.text) == expansion_id(name)));
        }
        Ok(expansions)
    }

    /// The build in `Version.txt`, or else the version that an expansion says it is for.
    pub fn version(&self) -> Result<Option<String>> {
        if let Some(path) = self.in_data("../Version.txt") {
            let source = read_text(self.files, &path, 1)?;
            return Ok(source.text.split_whitespace().next().map(str::to_owned));
        }
        let supported =
            |pack: Pack| Some(pack.about.field("supportedVersions")?.children.last()?.text.clone());
        let names = ["Core"].iter().chain(&EXPANSIONS);
        Ok(names.filter_map(|name| self.official(name).ok()).find_map(supported))
    }

    fn in_data(&self, relative: &str) -> Option<PathBuf> {
        folder::find(self.files, &self.data, relative)
    }

    fn official(&self, name: &str) -> Result<Pack> {
        let root = self.in_data(name).unwrap_or_else(|| self.data.join(name));
        Ok(Pack { name: name.to_owned(), ..Pack::open(self.files, &root, true)? })
    }

    /// Each of `mods` is a mod's folder, or a `ModsConfig.xml`, which also places the official packs.
    pub fn packs(
        &self,
        expansions: &[&str],
        mods: &[PathBuf],
        problems: &mut Problems,
    ) -> Result<Vec<Pack>> {
        let mut official: Vec<Pack> = ["Core"]
            .iter()
            .chain(expansions)
            .map(|name| self.official(name))
            .collect::<Result<_>>()?;
        let mut packs: Vec<Pack> = Vec::new();
        for path in mods {
            let named = if self.files.is_file(path) {
                self.listed(path, &mut official, problems)?
            } else {
                vec![Pack::open(self.files, path, false)?]
            };
            for pack in named {
                if packs.iter().chain(&official).any(|other| other.id == pack.id) {
                    let name = &pack.name;
                    let message = format!(
                        "{name} has the id of a mod that is loaded already, and was left out."
                    );
                    problems.note(Kind::Pack, None, &message);
                } else {
                    packs.push(pack);
                }
            }
        }
        official.append(&mut packs);
        for pack in &official {
            check_relations(pack, &Active(&official), problems);
        }
        Ok(official)
    }

    /// The packs in a player's list, taking the official ones out of `official`.
    fn listed(
        &self,
        list: &Path,
        official: &mut Vec<Pack>,
        problems: &mut Problems,
    ) -> Result<Vec<Pack>> {
        problems.register(list, folder::file_name(list), false);
        let installed = |place: &str| -> Vec<Pack> {
            let folders = folder::find(self.files, &self.data.join(".."), place)
                .and_then(|place| folder::entries(self.files, &place).ok());
            folders
                .into_iter()
                .flatten()
                .filter_map(|root| Pack::open(self.files, &root, false).ok())
                .collect()
        };
        let mut local = installed("Mods");
        let mut workshop = installed(WORKSHOP);
        let mut packs = Vec::new();
        for entry in read_list(self.files, list)? {
            let id = plain_id(&entry.text);
            let take = |from: &mut Vec<Pack>| {
                from.iter().position(|pack| pack.id == id).map(|at| from.remove(at))
            };
            // The game adds `_steam` to the id of a Workshop mod that also has a local copy.
            let [first, second] = if entry.text.to_lowercase().ends_with("_steam") {
                [&mut workshop, &mut local]
            } else {
                [&mut local, &mut workshop]
            };
            let is_installed_expansion =
                |name: &&str| id == expansion_id(name) && self.in_data(name).is_some();
            if let Some(pack) = take(official).or_else(|| take(first)).or_else(|| take(second)) {
                packs.push(pack);
            } else if !EXPANSIONS.iter().any(is_installed_expansion) {
                let message = format!(
                    "{id} is in neither the game's Mods folder nor the Workshop's, and was left out."
                );
                problems.note(Kind::Pack, Some(&entry.place), &message);
            }
        }
        Ok(packs)
    }
}

fn expansion_id(name: &str) -> String {
    plain_id(&format!("{CORE_ID}.{name}"))
}

/// The entries of a `ModsConfig.xml`.
fn read_list(files: &dyn Files, path: &Path) -> Result<Vec<Element>> {
    let not_a_list = || {
        Error::new(format!(
            "{} is neither a mod's folder nor a ModsConfig.xml with <activeMods>",
            path.display()
        ))
    };
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xml")) {
        return Err(not_a_list());
    }
    Ok(xml::read_file(files, path)?.field("activeMods").ok_or_else(not_a_list)?.children.clone())
}

/// Notes unmet dependencies and wishes about order. The game warns of these, and loads the list as it is.
fn check_relations(pack: &Pack, active: &Active, problems: &mut Problems) {
    let Pack { name, about, .. } = pack;
    let entries = |field: &str| about.field(field).map_or(&[][..], |list| &list.children);
    let absent = entries("modDependencies")
        .iter()
        .filter_map(|needed| needed.field_text("packageId"))
        .filter(|id| active.position(id).is_none())
        .join(", ");
    if !absent.is_empty() {
        let message = format!(
            "{name} has a dependency that is not loaded: {absent}. Whatever that defines is missing."
        );
        problems.note(Kind::Pack, None, &message);
    }
    for other in entries("incompatibleWith").iter().filter_map(|id| active.position(&id.text)) {
        let message = format!("{name} says that it is incompatible with {}.", active.0[other].name);
        problems.note(Kind::Pack, None, &message);
    }
    let own = active.position(&pack.id);
    for (fields, side, wants_other_first) in [
        (["loadAfter", "forceLoadAfter"], "after", true),
        (["loadBefore", "forceLoadBefore"], "before", false),
    ] {
        for other in
            fields.into_iter().flat_map(entries).filter_map(|entry| active.position(&entry.text))
        {
            if (Some(other) < own) != wants_other_first
                && !pack.is_official
                && !active.0[other].is_official
            {
                problems.note(
                    Kind::Pack,
                    None,
                    &format!("{name} asks to load {side} {}, but does not.", active.0[other].name),
                );
            }
        }
    }
}
