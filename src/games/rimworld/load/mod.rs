//! Loading RimWorld's defs as the game does, or taking the built-in ones.
//!
//! The work goes through these steps, and each notes in the [`Log`] what a fault costs there:
//!
//! 1. `order`, `pack`, `relations` and `folders` say which files are read, and `contents` reads them.
//! 2. `patch` runs every mod's operations on one document of all the defs.
//! 3. `tables` gives each def its type and ancestors, and `conform` reads it by the `schema`.
//! 4. `references` looks the names up, `records` reads the fields that the models do, and `needed` keeps
//!    the defs that a pawn can have. `forced` and `equipment` check those.

mod alien;
mod classes;
mod conform;
mod contents;
mod edits;
mod equipment;
mod folders;
mod forced;
mod gaps;
mod guards;
mod inherit;
mod lists;
mod log;
mod miss;
mod needed;
mod operation;
mod order;
mod pack;
mod patch;
mod records;
mod references;
mod relations;
pub mod rows;
mod scalars;
mod schema;
mod sources;
mod tables;
mod target;
mod touched;
mod values;
mod written;

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use classes::{alien_fields, alien_table, class_of};
pub use log::Spots;
pub use order::{Install, WORKSHOP};
pub use pack::{CORE_ID, Pack};
pub use tables::SIDE_TABLES;
pub use written::{Def, Written};

use super::defs::Defs;
use crate::base::error::{Error, Result};
use crate::base::warning::{Warning, WarningKind};
use crate::model::cache::Loaded;
use crate::model::problem::{self, Cost, Problem};
use crate::model::{Data, GameLoader, Mod, builtin};
use crate::xml::{Document, Element};
use conform::Era;
use contents::Contents;
use log::Log;
use pack::{Active, Version, parse_version};
use patch::Patcher;
use sources::DefPlaces;
use tables::Setting;
use touched::Touched;

/// The expansions, in the order that they load.
pub const EXPANSIONS: [&str; 5] = ["Royalty", "Ideology", "Biotech", "Anomaly", "Odyssey"];

const BUILT_IN: &str = include_str!("../figures.txt");
pub const BUILT_IN_VERSION: &str = "1.6";

/// A child of `<Defs>`.
pub struct Node<'a> {
    pub element: Cow<'a, Element>,
    /// The position of its pack in the load order, or [`BY_PATCH`].
    pack: usize,
}

const BY_PATCH: usize = usize::MAX;

/// All that comes of reading an install and its mods.
pub struct Reading {
    pub figures: Defs,
    pub written: Written,
    pub problems: Vec<Problem>,
    pub spots: Spots,
    pub packs: Vec<Pack>,
    pub data: Data,
    /// What the reader should know about the game's own files.
    pub warnings: Vec<Warning>,
    /// The major and the minor number.
    pub version: String,
    /// Whether the game folder holds only some of the game's files.
    pub is_partial: bool,
}

impl Reading {
    /// Whether the game would switch all mods off. The figures are then those that it never gets to use.
    pub fn resets_mods(&self) -> bool {
        self.problems.iter().any(|problem| problem.cost == Cost::ModList)
    }
}

/// Without an install, the defs are the built-in ones.
pub fn load(
    install: Option<&Install>,
    expansions: &[&str],
    mods: &[PathBuf],
) -> Result<Loaded<Defs>> {
    let Some(install) = install else {
        if !mods.is_empty() {
            return Err(needs_game());
        }
        return Ok(Loaded {
            figures: built_in(expansions),
            data: Data { game: describe(BUILT_IN_VERSION, expansions), ..Data::default() },
            warnings: Vec::new(),
            sources: Arc::new(DefPlaces::default()),
        });
    };
    let (Reading { figures, written, data, warnings, .. }, ()) =
        read_as_played(install, expansions, mods, |_, _| ())?;
    Ok(Loaded { figures, data, warnings, sources: Arc::new(DefPlaces(written)) })
}

/// Like [`read`], but without the mods if the game would switch them off, and with their problems
/// among the warnings.
fn read_as_played<T>(
    install: &Install,
    expansions: &[&str],
    mods: &[PathBuf],
    inspect: impl Fn(&[Node], Active) -> T,
) -> Result<(Reading, T)> {
    let (mut reading, mut inspected) = read_packs(install, expansions, mods, &inspect)?;
    if reading.resets_mods() {
        let problems = reading.problems;
        (reading, inspected) = read_packs(install, expansions, &[], &inspect)?;
        reading.problems = problems;
    }
    reading.warnings.extend(reading.data.mods.iter().filter_map(Mod::warning));
    reading.warnings.extend(problem::warnings(&reading.problems));
    reading.data.list_problems(&reading.problems);
    Ok((reading, inspected))
}

pub fn needs_game() -> Error {
    Error::new("RimWorld mods need the game's own folder, because their patches address its XML")
        .help("add --game DIR, or `game` in the scenario")
}

fn built_in(expansions: &[&str]) -> Defs {
    builtin::read(BUILT_IN, expansions)
}

fn describe(version: &str, expansions: &[&str]) -> String {
    match expansions {
        [] => format!("RimWorld {version}"),
        _ => format!("RimWorld {version} with {}", expansions.join(", ")),
    }
}

/// `inspect` is shown every node, as the patches have left it.
pub fn read<T>(
    install: &Install,
    expansions: &[&str],
    mods: &[PathBuf],
    inspect: impl FnOnce(&[Node]) -> T,
) -> Result<(Reading, T)> {
    read_packs(install, expansions, mods, |nodes, _| inspect(nodes))
}

fn read_packs<T>(
    install: &Install,
    expansions: &[&str],
    mods: &[PathBuf],
    inspect: impl FnOnce(&[Node], Active) -> T,
) -> Result<(Reading, T)> {
    let mut log = Log::default();
    let stated = install.version()?;
    let known = parse_version(BUILT_IN_VERSION).expect("it has two numbers");
    let version: Version = stated.as_deref().and_then(parse_version).unwrap_or(known.clone());
    let era = match version[..2] {
        [0, _] | [1, ..=4] => Era::BeforeKeyedLists,
        _ if version[..2] == known => Era::Known,
        _ => Era::Other,
    };
    let packs = install.packs(expansions, mods, &mut log)?;
    let active = Active(&packs);
    let game = describe(stated.as_deref().unwrap_or("of unknown version"), expansions);
    let mut data = Data { game, ..Data::default() };
    let contents = Contents::read(install, active, &version, &mut data, &mut log)?;
    let version = format!("{}.{}", version[0], version[1]);
    let built_in = built_in(expansions);
    let doubt = doubt_about_game(era, &version, &contents.lacking(&built_in, active));

    let extensions = Element::empty("modExtensions");
    let (nodes, touched) = patched(&contents, active, &extensions, &mut log)?;
    let Contents { classes, ref gaps, .. } = contents;
    let written =
        tables::build(&nodes, Setting { active, classes, era, gaps, touched: &touched }, &mut log)?;
    let mut figures = records::read(&written, era, &mut log)?;
    needed::keep(&mut figures, &built_in);
    forced::check(&figures, &written, &mut log);
    equipment::check(&figures, &written, gaps, &mut log);
    let inspected = inspect(&nodes, active);

    let (problems, spots) = log.finish();
    let warnings = Vec::from_iter(doubt.map(|text| Warning::new(WarningKind::GameFiles, text)));
    let is_partial = gaps.is_partial;
    drop(nodes);
    Ok((
        Reading { figures, written, problems, spots, packs, data, warnings, version, is_partial },
        inspected,
    ))
}

fn patched<'a>(
    contents: &'a Contents,
    active: Active<'a>,
    extensions: &'a Element,
    log: &mut Log,
) -> Result<(Vec<Node<'a>>, Touched)> {
    let Contents { root, pack_of, operations, classes, gaps } = contents;
    let document = Document::new(root)?;
    let originals: Vec<_> = document.children(Document::ROOT).collect();
    let last_patch = HashMap::new();
    let mut patcher = Patcher { document, active, classes: *classes, gaps, extensions, last_patch };
    for operation in operations {
        patcher.apply(operation, log)?;
    }
    let Patcher { document, last_patch, .. } = patcher;
    let mut touched = Touched::default();
    for (id, original) in originals.iter().zip(&root.children) {
        if let Some(patch) = last_patch.get(id) {
            touched.note(original, patch);
        }
    }
    let packs: HashMap<_, _> = originals.into_iter().zip(pack_of.iter().copied()).collect();
    let node = |id| Node {
        element: document.element(id),
        pack: packs.get(&id).copied().unwrap_or(BY_PATCH),
    };
    Ok((document.children(Document::ROOT).map(node).collect(), touched))
}

fn doubt_about_game(era: Era, version: &str, lacking: &[&str]) -> Option<String> {
    if era != Era::Known {
        return Some(format!(
            "The game folder is of version {version}, but the rules here are those of \
             {BUILT_IN_VERSION}. Its defs were read as far as they fit, and the names of fields and \
             types were not checked."
        ));
    }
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
