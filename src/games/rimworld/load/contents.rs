//! Reading the files of every pack into one list of defs and one of patches.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use indexmap::IndexMap;

use super::classes::{ALIEN_RACES_ID, Classes, class_of};
use super::folders::files_in;
use super::gaps::Gaps;
use super::guards;
use super::log::Log;
use super::operation::{self, RESETS_MOD_LIST};
use super::order::Install;
use super::pack::{Active, Pack, Version};
use super::tables::may_be_read;
use crate::base::error::Result;
use crate::files::folder;
use crate::games::rimworld::defs::Defs;
use crate::model::problem::{Cost, Problem, ProblemKind};
use crate::model::{Data, Mod};
use crate::xml::{self, Element};

pub struct Contents {
    /// `<Defs>`, with the children of every file.
    pub root: Element,
    /// For each of those, the position of its pack in the load order.
    pub pack_of: Vec<usize>,
    pub operations: Vec<Element>,
    pub classes: Classes,
    pub gaps: Gaps,
}

impl Contents {
    /// Notes the files and the mods in `data`.
    pub fn read(
        install: &Install,
        active: Active,
        version: &Version,
        data: &mut Data,
        log: &mut Log,
    ) -> Result<Self> {
        let mut root = Element::empty("Defs");
        let mut pack_of = Vec::new();
        let mut patch_files = Vec::new();
        for (index, pack) in active.0.iter().enumerate() {
            let folders = pack.content_folders(install.files, version, active, log)?;
            let defs = read_files(install, pack, &folders, "Defs", log)?;
            let patches = read_files(install, pack, &folders, "Patches", log)?;
            let bearing = defs.iter().filter(|file| file.children.iter().any(may_be_read));
            let name = |file: &Element| log.spots.name_of(&file.place.source).to_owned();
            data.files.extend(bearing.chain(&patches).map(name));
            if !pack.is_official {
                let has_code = !files_in(install.files, &folders, "Assemblies", "dll")?.is_empty();
                let has_none = |content| {
                    files_in(install.files, &folders, content, "xml")
                        .is_ok_and(|own| own.is_empty())
                };
                if has_none("Defs") && has_none("Patches") && !has_code {
                    let name = &pack.name;
                    let message =
                        format!("{name} has no Defs or Patches for this version of the game.");
                    let problem = Problem::warning(ProblemKind::ModList, message);
                    let problem =
                        problem.fix("Check the names of its folders, and its LoadFolders.xml.");
                    log.add_loose(Problem { owner: Some(name.clone()), ..problem });
                }
                let (name, id, from) = (pack.name.clone(), pack.id.clone(), pack.from.clone());
                data.mods.push(Mod { name, id, has_code, from });
                pack.check_relations(version, active, log);
                defs.iter().chain(&patches).for_each(|file| guards::check(file, "", log));
            }
            for file in defs {
                check_root(&file, log);
                root.children.extend(file.children);
            }
            pack_of.resize(root.children.len(), index);
            patch_files.extend(patches);
        }

        let classes = classes(install, active, version, data);
        let operations = patch_files
            .into_iter()
            .flat_map(|file| operation::of_file(file, classes, log))
            .collect();
        let absent =
            |pack: &Pack| Some((pack.name.clone(), pack.absent_with_defs(version, active)?));
        let absent: HashMap<_, _> = active.0.iter().filter_map(absent).collect();
        let of_game =
            root.children.iter().zip(&pack_of).filter(|(_, at)| active.0[**at].is_official);
        let is_partial = Gaps::is_partial(of_game.map(|(def, _)| class_of(def)));
        Ok(Self { root, pack_of, operations, classes, gaps: Gaps { is_partial, absent } })
    }

    /// The names of the built-in defs that the game's own files lack. A file that has gone missing
    /// breaks nothing, and would silently change the odds.
    pub fn lacking<'a>(&self, built_in: &'a Defs, active: Active) -> Vec<&'a str> {
        fn names<T>(table: &IndexMap<String, T>) -> Vec<&str> {
            table.keys().map(String::as_str).collect()
        }
        let all = self.root.children.iter().zip(&self.pack_of);
        let found: HashSet<&str> = all
            .filter(|(def, at)| active.0[**at].is_official && may_be_read(def))
            .filter_map(|(def, _)| def.field_text("defName"))
            .collect();
        let Defs {
            skills, work_types, traits, backstories, xenotypes, genes, things, hediffs, ..
        } = built_in;
        let mut lacking = [
            names(skills),
            names(work_types),
            names(traits),
            names(backstories),
            names(xenotypes),
            names(genes),
            names(things),
            names(hediffs),
        ]
        .concat();
        lacking.retain(|name| !found.contains(name));
        lacking
    }
}

fn classes(install: &Install, active: Active, version: &Version, data: &Data) -> Classes {
    let mods = || active.0.iter().filter(|pack| !pack.is_official);
    let absent: Vec<String> = mods().flat_map(|pack| pack.absent(version, active)).collect();
    // A mod's repository often has the source of its DLL, and not the DLL.
    let has_source = |pack: &Pack| {
        folder::files_below(install.files, &pack.root, "cs").is_ok_and(|found| !found.is_empty())
    };
    let mut ids = mods().map(|pack| &pack.id).chain(&absent);
    Classes {
        has_alien_races: ids.any(|id| id.starts_with(ALIEN_RACES_ID)),
        has_code: data.mods.iter().any(|own| own.has_code)
            || !absent.is_empty()
            || mods().any(has_source),
    }
}

/// The root element of each of a pack's files of one kind that can be read.
fn read_files(
    install: &Install,
    pack: &Pack,
    folders: &[PathBuf],
    content: &str,
    log: &mut Log,
) -> Result<Vec<Element>> {
    let paths = files_in(install.files, folders, content, "xml")?;
    let (cost, outcome) = match content {
        "Defs" => (Cost::File, "The game skips it."),
        _ => (Cost::ModList, RESETS_MOD_LIST),
    };
    let mut roots = Vec::new();
    let parsed = install.threads.map(&paths, |path| xml::read_as_utf8(install.files, path));
    for (path, parsed) in paths.iter().zip(parsed) {
        pack.register(path, log);
        match parsed {
            Ok(root) => roots.push(root),
            Err(error) => log.add_bad_file(error, cost, outcome)?,
        }
    }
    Ok(roots)
}

fn check_root(file: &Element, log: &mut Log) {
    if file.name != "Defs" {
        let message = format!(
            "The root is <{}>, though the game still reads its children as defs.",
            file.name
        );
        let fix = match file.name.as_str() {
            "Patch" => "Move the file to the Patches folder.",
            _ => "Name the root <Defs>.",
        };
        log.add(Problem::error(ProblemKind::BadFile, Cost::Nothing, message).fix(fix), &file.place);
    }
}
