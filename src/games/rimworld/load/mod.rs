//! Loading RimWorld's defs as the game does, or taking the built-in ones.
//!
//! All packs' defs go into one document, patches change it, and only then is inheritance resolved.

mod doubts;
mod inherit;
mod order;
mod pack;
mod patch;
mod problems;
mod references;
mod sources;
mod tables;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::defs::Defs;
use crate::base::error::{Error, Result};
use crate::base::warning::{Warning, WarningKind};
use crate::model::cache::Loaded;
use crate::model::{Data, GameLoader, Mod, builtin};
use crate::xml::{self, Document, Element};
pub use order::{CORE_ID, Install};
use pack::{Active, Pack};
use patch::Patcher;
use problems::{Kind, Problems};
use sources::DefPlaces;

/// The expansions, in the order that they load.
pub const EXPANSIONS: [&str; 5] = ["Royalty", "Ideology", "Biotech", "Anomaly", "Odyssey"];

const BUILT_IN: &str = include_str!("../figures.txt");
pub const BUILT_IN_VERSION: &str = "1.6";

/// A child of `<Defs>`.
pub struct Node<'a> {
    element: Cow<'a, Element>,
    /// The position of its pack in the load order, or [`BY_PATCH`].
    pack: usize,
}

const BY_PATCH: usize = usize::MAX;

/// Without an install, the defs are the built-in ones.
pub fn load(
    install: Option<&Install>,
    expansions: &[&str],
    mods: &[PathBuf],
) -> Result<Loaded<Defs>> {
    let built_in: Defs = builtin::read(BUILT_IN, expansions);
    let describe = |version: &str| match expansions {
        [] => format!("RimWorld {version}"),
        _ => format!("RimWorld {version} with {}", expansions.join(", ")),
    };
    let Some(install) = install else {
        if !mods.is_empty() {
            return Err(Error::new(
                "RimWorld mods need the game's own folder, because their patches address its XML",
            )
            .help("add --game DIR, or `game` in the scenario"));
        }
        return Ok(Loaded {
            figures: built_in,
            data: Data { game: describe(BUILT_IN_VERSION), ..Data::default() },
            warnings: Vec::new(),
            sources: Arc::new(DefPlaces::default()),
        });
    };

    let mut problems = Problems::default();
    let version = install.version()?;
    let packs = install.packs(expansions, mods, &mut problems)?;
    let active = Active(&packs);
    let mut data = Data {
        game: describe(version.as_deref().unwrap_or("of unknown version")),
        ..Data::default()
    };
    let version = version
        .as_deref()
        .and_then(pack::parse_version)
        .or(pack::parse_version(BUILT_IN_VERSION))
        .unwrap_or_default();

    let mut root = Element::empty("Defs");
    let mut pack_of = Vec::new();
    let mut operations = Vec::new();
    let mut warnings = Vec::new();
    for (index, pack) in packs.iter().enumerate() {
        let folders = pack.content_folders(install.files, &version, &active, &mut problems)?;
        let defs = read_files(install, pack, &folders, "Defs", &mut problems)?;
        let patches = read_files(install, pack, &folders, "Patches", &mut problems)?;
        let bearing =
            defs.iter().filter(|file| file.children.iter().any(tables::is_read)).chain(&patches);
        data.files.extend(bearing.map(|file| problems.name_of(&file.place.source).to_owned()));
        if !pack.is_official {
            let has_code =
                !pack::files_in(install.files, &folders, "Assemblies", "dll")?.is_empty();
            if defs.is_empty() && patches.is_empty() && !has_code {
                let name = &pack.name;
                let message =
                    format!("{name} has no readable Defs or Patches for this version of the game.");
                problems.note(Kind::Pack, None, &message);
            }
            let about = Mod { name: pack.name.clone(), id: pack.id.clone(), has_code };
            warnings.extend(about.warning());
            data.mods.push(about);
        }
        root.children.extend(defs.into_iter().flat_map(|file| file.children));
        pack_of.resize(root.children.len(), index);
        operations.extend(patches.into_iter().flat_map(|file| file.children));
    }
    let official = root.children.iter().zip(&pack_of).filter(|(_, pack)| packs[**pack].is_official);
    let lack = missing(&built_in, official.map(|(def, _)| def));
    warnings.extend(lack.map(|text| Warning::new(WarningKind::GameFiles, text)));

    let extensions = Element::empty("modExtensions");
    let document = Document::new(&root)?;
    let origins: HashMap<_, _> = document.children(Document::ROOT).zip(pack_of).collect();
    let mut patcher = Patcher::new(document, &extensions, &active, &mut problems);
    for operation in &operations {
        patcher.apply(operation)?;
    }
    let document = patcher.document;
    let node = |id| Node {
        element: document.element(id),
        pack: origins.get(&id).copied().unwrap_or(BY_PATCH),
    };
    let nodes: Vec<Node> = document.children(Document::ROOT).map(node).collect();
    let (figures, places) = tables::build(&nodes, &active, &mut problems)?;

    let (summary, listed) = problems.finish();
    Ok(Loaded {
        figures,
        data: Data { problems: listed, ..data },
        warnings: [warnings, summary].concat(),
        sources: Arc::new(places),
    })
}

/// The root element of each of a pack's files of one kind that can be read.
fn read_files(
    install: &Install,
    pack: &Pack,
    folders: &[PathBuf],
    content: &str,
    problems: &mut Problems,
) -> Result<Vec<Element>> {
    let paths = pack::files_in(install.files, folders, content, "xml")?;
    let expected = if content == "Defs" { "Defs" } else { "Patch" };
    let mut roots = Vec::new();
    let parsed = install.threads.map(&paths, |path| xml::read_file(install.files, path));
    for (path, parsed) in paths.iter().zip(parsed) {
        problems.register(path, pack.file_name(path), pack.is_official);
        match parsed {
            Ok(root) => {
                if root.name != expected {
                    let doubt = format!(
                        "the root should be <{expected}>; it was read as {content}, like its folder."
                    );
                    problems.note(Kind::File, Some(&root.place), &doubt);
                }
                roots.push(root);
            }
            Err(error) => problems.survive(Kind::File, error, "it was skipped")?,
        }
    }
    Ok(roots)
}

/// A file of the game's that has gone missing breaks nothing, and would silently change the odds.
fn missing<'a>(expected: &Defs, official: impl Iterator<Item = &'a Element>) -> Option<String> {
    fn names<T>(table: &IndexMap<String, T>) -> Vec<&str> {
        table.keys().map(String::as_str).collect()
    }
    let found: HashSet<&str> = official
        .filter(|def| tables::is_read(def))
        .filter_map(|def| def.field_text("defName"))
        .collect();
    let Defs { skills, work_types, traits, backstories, xenotypes, genes, .. } = expected;
    let mut lacking = [
        names(skills),
        names(work_types),
        names(traits),
        names(backstories),
        names(xenotypes),
        names(genes),
    ]
    .concat();
    lacking.retain(|name| !found.contains(name));
    lacking.first().map(|first| {
        format!(
            "The game folder lacks {} of the defs that RimWorld {BUILT_IN_VERSION} has, \
             such as {first}. It is another version, or files are missing.",
            lacking.len()
        )
    })
}

/// Loads every combination of expansions, so that the built-in figures can stand in for each.
pub fn export(game: &Path, loader: &GameLoader) -> Result<String> {
    let install = Install::open(&*loader.files, &loader.threads, game)?;
    if install.expansions(&[])? != EXPANSIONS {
        return Err(Error::new(
            "the built-in figures are made from an install with every expansion",
        ));
    }
    let combination = |bits: usize| {
        let chosen: Vec<&str> = (0..)
            .zip(EXPANSIONS)
            .filter(|(bit, _)| bits >> bit & 1 == 1)
            .map(|(_, name)| name)
            .collect();
        load(Some(&install), &chosen, &[])
    };
    let versions: Vec<Loaded<Defs>> =
        (0..1 << EXPANSIONS.len()).map(combination).collect::<Result<_>>()?;
    let heading = versions[0].data.game.clone();
    let figures: Vec<Defs> = versions.into_iter().map(|loaded| loaded.figures).collect();
    Ok(builtin::write(&heading, &EXPANSIONS, &figures))
}

#[cfg(test)]
mod tests;
