//! Loading RimWorld's defs as the game does, or taking the built-in ones.

mod inherit;
mod pack;
mod tables;

use std::path::Path;

use super::defs::Defs;
use crate::error::{Error, Result};
use crate::folder;
use crate::games::library::Loaded;
use crate::games::xml::{self, Element};
use crate::games::{Data, builtin};
use pack::{Active, Pack};

/// In the order that they load.
pub const EXPANSIONS: [&str; 5] = ["Royalty", "Ideology", "Biotech", "Anomaly", "Odyssey"];

const BUILT_IN: &str = include_str!("../figures.txt");
const BUILT_IN_VERSION: &str = "1.6";

/// A child of `<Defs>`, and the position in the load order of the pack that it came from.
pub struct Node {
    pub element: Element,
    pub pack: usize,
}

/// The expansions that are there to be had.
pub fn installed(game: Option<&Path>) -> Result<Vec<&'static str>> {
    let data = game.map(pack::data_folder).transpose()?;
    let is_there =
        |name: &&str| data.as_ref().is_none_or(|data| folder::find(data, name).is_some());
    Ok(EXPANSIONS.into_iter().filter(is_there).collect())
}

pub fn load(game: Option<&Path>, expansions: &[&str]) -> Result<Loaded<Defs>> {
    let built_in: Defs = builtin::read(BUILT_IN, expansions);
    let describe = |version: &str| match expansions {
        [] => format!("RimWorld {version}"),
        _ => format!("RimWorld {version} with {}", expansions.join(", ")),
    };
    let Some(game) = game else {
        let data = Data { game: describe(BUILT_IN_VERSION), files: Vec::new() };
        return Ok(Loaded { figures: built_in, data, warnings: Vec::new() });
    };

    let data = pack::data_folder(game)?;
    let packs: Vec<Pack> = ["Core"]
        .iter()
        .chain(expansions)
        .map(|name| Pack::official(&data, name))
        .collect::<Result<_>>()?;
    let active = Active::new(&packs);
    let (mut nodes, mut files) = (Vec::new(), Vec::new());
    for (index, pack) in packs.iter().enumerate() {
        for path in pack.files("Defs")? {
            let children = xml::read_file(&path)?.children;
            if children.iter().any(tables::is_read) {
                files.push(folder::relative_name(&path, &data));
            }
            nodes.extend(children.into_iter().map(|element| Node { element, pack: index }));
        }
    }
    let defs = tables::build(&nodes, &active)?;

    let version = pack::version(&data, &packs)?;
    let warnings = missing(&built_in, &defs).into_iter().collect();
    Ok(Loaded { figures: defs, data: Data { game: describe(&version), files }, warnings })
}

/// A def file that has gone missing breaks nothing, and would silently change the odds.
fn missing(expected: &Defs, found: &Defs) -> Option<String> {
    fn lacking<'a, T>(
        expected: &'a indexmap::IndexMap<String, T>,
        found: &indexmap::IndexMap<String, T>,
    ) -> Vec<&'a String> {
        expected.keys().filter(|name| !found.contains_key(*name)).collect()
    }
    let names = [
        lacking(&expected.skills, &found.skills),
        lacking(&expected.work_types, &found.work_types),
        lacking(&expected.traits, &found.traits),
        lacking(&expected.backstories, &found.backstories),
        lacking(&expected.xenotypes, &found.xenotypes),
        lacking(&expected.genes, &found.genes),
    ]
    .concat();
    names.first().map(|first| {
        format!(
            "The game folder lacks {} of the defs that RimWorld {BUILT_IN_VERSION} has, such as {first}. It is another version, or files are missing.",
            names.len()
        )
    })
}

/// Loads every combination of expansions, so that the built-in figures can stand in for each.
pub fn export(game: &Path) -> Result<String> {
    if installed(Some(game))? != EXPANSIONS {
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
        load(Some(game), &chosen)
    };
    let versions: Vec<Loaded<Defs>> =
        (0..1 << EXPANSIONS.len()).map(combination).collect::<Result<_>>()?;
    let heading = versions[0].data.game.clone();
    Ok(builtin::write(
        &heading,
        &EXPANSIONS,
        &versions.into_iter().map(|loaded| loaded.figures).collect::<Vec<_>>(),
    ))
}
