//! Which packs are loaded, and in which order.

use std::path::{Path, PathBuf};

use super::EXPANSIONS;
use super::pack::{Active, Pack, plain_id};
use super::problems::{Kind, Problems};
use crate::base::error::{Error, Result};
use crate::files::folder;
use crate::xml::{self, Element};

pub const CORE_ID: &str = "ludeon.rimworld";
/// Where Steam keeps Workshop mods, seen from the game's own folder.
const WORKSHOP: &str = "../../workshop/content/294100";

pub struct Install {
    /// The folder that holds `Core`.
    data: PathBuf,
}

impl Install {
    /// Takes the install, or its `Data` folder.
    pub fn open(game: &Path) -> Result<Self> {
        folder::require_folder(&crate::files::Disk, game, "game")?;
        let data =
            folder::find(&crate::files::Disk, game, "Data").unwrap_or_else(|| game.to_path_buf());
        match folder::find(&crate::files::Disk, &data, "Core/Defs") {
            Some(_) => Ok(Self { data }),
            None => Err(Error::new(format!(
                "{} is not an install of RimWorld: it has no Data/Core/Defs",
                game.display()
            ))),
        }
    }

    /// The expansions that are installed and, if one of `mods` is a player's list, in that list.
    pub fn expansions(&self, mods: &[PathBuf]) -> Result<Vec<&'static str>> {
        let mut expansions: Vec<&str> = EXPANSIONS
            .into_iter()
            .filter(|name| folder::find(&crate::files::Disk, &self.data, name).is_some())
            .collect();
        for list in mods.iter().filter(|path| path.is_file()) {
            let ids = read_list(list)?;
            expansions.retain(|name| {
                ids.iter().any(|id| plain_id(&id.text) == plain_id(&format!("{CORE_ID}.{name}")))
            });
        }
        Ok(expansions)
    }

    /// The build in `Version.txt`, or else the version that an expansion says it is for.
    pub fn version(&self) -> Result<Option<String>> {
        if let Some(path) = folder::find(&crate::files::Disk, &self.data, "../Version.txt") {
            return Ok(crate::files::read_text(&crate::files::Disk, &path, 1)?
                .text
                .split_whitespace()
                .next()
                .map(str::to_owned));
        }
        let supported =
            |pack: Pack| Some(pack.about.field("supportedVersions")?.children.last()?.text.clone());
        Ok(["Core"]
            .iter()
            .chain(&EXPANSIONS)
            .filter_map(|name| self.official(name).ok())
            .find_map(supported))
    }

    fn official(&self, name: &str) -> Result<Pack> {
        let pack = Pack::open(
            &folder::find(&crate::files::Disk, &self.data, name)
                .unwrap_or_else(|| self.data.join(name)),
            true,
        )?;
        Ok(Pack { name: name.to_owned(), ..pack })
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
            let named = if path.is_file() {
                self.listed(path, &mut official, problems)?
            } else {
                vec![Pack::open(path, false)?]
            };
            for pack in named {
                if packs.iter().chain(&official).any(|other| other.id == pack.id) {
                    problems.note(
                        Kind::Pack,
                        None,
                        &format!(
                            "{} has the id of a mod that is loaded already, and was left out.",
                            pack.name
                        ),
                    );
                } else {
                    packs.push(pack);
                }
            }
        }
        official.append(&mut packs);
        official.iter().for_each(|pack| check_relations(pack, &Active(&official), problems));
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
            let folders = folder::find(&crate::files::Disk, &self.data.join(".."), place)
                .and_then(|place| folder::entries(&crate::files::Disk, &place).ok());
            folders.into_iter().flatten().filter_map(|root| Pack::open(&root, false).ok()).collect()
        };
        let (mut local, mut workshop) = (installed("Mods"), installed(WORKSHOP));
        let mut packs = Vec::new();
        for entry in read_list(list)? {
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
            match take(official).or_else(|| take(first)).or_else(|| take(second)) {
                Some(pack) => packs.push(pack),
                None if EXPANSIONS.iter().any(|name| id == plain_id(&format!("{CORE_ID}.{name}")) && folder::find(&crate::files::Disk, &self.data, name).is_some()) => {}
                None => problems.note(Kind::Pack, Some(&entry.place), &format!("{id} is in neither the game's Mods folder nor the Workshop's, and was left out.")),
            }
        }
        Ok(packs)
    }
}

/// The entries of a `ModsConfig.xml`.
fn read_list(path: &Path) -> Result<Vec<Element>> {
    let not_a_list = || {
        Error::new(format!(
            "{} is neither a mod's folder nor a ModsConfig.xml with <activeMods>",
            path.display()
        ))
    };
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xml")) {
        return Err(not_a_list());
    }
    Ok(xml::read_file(path)?.field("activeMods").ok_or_else(not_a_list)?.children.clone())
}

/// The game warns of these, and loads the list as it is.
fn check_relations(pack: &Pack, active: &Active, problems: &mut Problems) {
    let Pack { name, about, .. } = pack;
    let entries = |field: &str| about.field(field).map_or(&[][..], |list| &list.children);
    let absent = entries("modDependencies")
        .iter()
        .filter_map(|needed| needed.field_text("packageId"))
        .filter(|id| active.position(id).is_none());
    let absent: Vec<&str> = absent.collect();
    if !absent.is_empty() {
        let message = format!(
            "{name} has a dependency that is not loaded: {}. Whatever that defines is missing.",
            absent.join(", ")
        );
        problems.note(Kind::Pack, None, &message);
    }
    for other in entries("incompatibleWith").iter().filter_map(|id| active.position(&id.text)) {
        let message = format!("{name} says that it is incompatible with {}.", active.0[other].name);
        problems.note(Kind::Pack, None, &message);
    }
    let own = active.position(&pack.id);
    for (fields, side, is_right) in [
        (["loadAfter", "forceLoadAfter"], "after", true),
        (["loadBefore", "forceLoadBefore"], "before", false),
    ] {
        for other in
            fields.into_iter().flat_map(entries).filter_map(|entry| active.position(&entry.text))
        {
            if (Some(other) < own) != is_right && !pack.is_official && !active.0[other].is_official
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
