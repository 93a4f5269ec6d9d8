//! Which packs are loaded, and in which order.

use std::path::{Path, PathBuf};

use super::EXPANSIONS;
use super::log::Log;
use super::pack::{Pack, official_id, plain_id};
use crate::base::error::{Error, Result};
use crate::base::threads::Threads;
use crate::files::{Files, folder, read_text};
use crate::model::problem::{Problem, ProblemKind};
use crate::xml::{self, Element};

/// Where Steam keeps Workshop mods, seen from the folder that holds `Data`. On macOS that is the
/// application's bundle, which lies one level deeper.
pub const WORKSHOP: [&str; 2] =
    ["../../workshop/content/294100", "../../../workshop/content/294100"];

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
            expansions.retain(|name| ids.iter().any(|id| plain_id(&id.text) == official_id(name)));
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
        Pack::of_game(self.files, &root, name)
    }

    /// Each of `mods` is a mod's folder, or a `ModsConfig.xml`, which also places the official packs.
    /// A mod with the id of an earlier one is another version of it, and takes its place.
    pub fn packs(&self, expansions: &[&str], mods: &[PathBuf], log: &mut Log) -> Result<Vec<Pack>> {
        let mut official: Vec<Pack> = ["Core"]
            .iter()
            .chain(expansions)
            .map(|name| self.official(name))
            .collect::<Result<_>>()?;
        let mut packs: Vec<Pack> = Vec::new();
        for path in mods {
            let named = if self.files.is_file(path) {
                self.listed(path, &mut official, log)?
            } else {
                vec![Pack::of_mod(self.files, path)?]
            };
            for pack in named {
                match packs.iter_mut().chain(&mut official).find(|other| other.id == pack.id) {
                    None => packs.push(pack),
                    Some(other) if other.is_official => {
                        let name = &pack.name;
                        let message =
                            format!("{name} has the id of {}, and was left out.", other.name);
                        let problem = Problem::warning(ProblemKind::ModList, message);
                        let problem = Problem { owner: Some(pack.name), ..problem };
                        log.add_loose(problem.fix("Give it a <packageId> of its own."));
                    }
                    Some(other) if other.root == pack.root => {}
                    Some(other) => *other = pack.in_place_of_another(self.files),
                }
            }
        }
        official.append(&mut packs);
        official.iter().try_for_each(|pack| pack.enter(log))?;
        Ok(official)
    }

    /// The packs in a player's list, taking the official ones out of `official`.
    fn listed(&self, list: &Path, official: &mut Vec<Pack>, log: &mut Log) -> Result<Vec<Pack>> {
        let name = folder::file_name(list);
        log.spots.register(list, name.clone(), Some(&name));
        let installed = |place: &str| -> Vec<Pack> {
            let folders = folder::find(self.files, &self.data.join(".."), place)
                .and_then(|place| folder::entries(self.files, &place).ok());
            folders
                .into_iter()
                .flatten()
                .filter_map(|root| Pack::of_mod(self.files, &root).ok())
                .collect()
        };
        let mut local = installed("Mods");
        let mut workshop = WORKSHOP.into_iter().flat_map(installed).collect();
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
                |name: &&str| id == official_id(name) && self.in_data(name).is_some();
            if let Some(pack) = take(official).or_else(|| take(first)).or_else(|| take(second)) {
                packs.push(pack);
            } else if !EXPANSIONS.iter().any(is_installed_expansion) {
                let message = format!(
                    "{id} is in neither the game's Mods folder nor the Workshop's, and was left out."
                );
                let problem = Problem::warning(ProblemKind::ModList, message);
                log.add(problem.fix("Give its folder with --mod."), &entry.place);
            }
        }
        Ok(packs)
    }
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
