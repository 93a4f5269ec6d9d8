//! The defs that a setup asks for.

use std::sync::Arc;

use super::defs::Defs;
use super::load;
use crate::base::error::Result;
use crate::model::Inputs;
use crate::model::cache::Loaded;

/// The defs that a setup asks for, which every model with pawns in it shares.
pub struct World {
    pub loaded: Arc<Loaded<Defs>>,
    pub unmodded: Arc<Loaded<Defs>>,
    pub expansions: Vec<&'static str>,
}

impl World {
    pub fn load(inputs: &mut Inputs) -> Result<Self> {
        let game = crate::files::steam::RIMWORLD.folder(inputs.setup.game.as_deref())?;
        let (game, mods) = (game.as_deref(), &inputs.setup.mods);
        let expansions = read_expansions(inputs, game)?;
        let loaded =
            inputs.loader.get((game, &expansions, mods), || load::load(game, &expansions, mods))?;
        inputs.adopt(&loaded);
        let unmodded = match mods.is_empty() {
            true => loaded.clone(),
            false => inputs.loader.get(&expansions, || load::load(None, &expansions, &[]))?,
        };
        Ok(Self { loaded, unmodded, expansions })
    }
}

/// In the order that they load.
fn read_expansions(
    inputs: &mut Inputs,
    game: Option<&std::path::Path>,
) -> Result<Vec<&'static str>> {
    let mods = &inputs.setup.mods;
    let installed = inputs.loader.get((game, mods), || load::available(game, mods))?;
    let wants_all = inputs.request.get("expansions").is("all");
    let chosen = inputs
        .request
        .get("expansions")
        .names("expansion", &load::EXPANSIONS.into_iter().collect())?;
    let chosen: Vec<&str> = chosen.into_iter().map(|index| load::EXPANSIONS[index]).collect();
    match chosen.iter().find(|name| !wants_all && !installed.contains(name)) {
        Some(absent) => Err(inputs.request.error(
            "expansions",
            format!("{absent} is not in the game folder, or not in the mod list"),
        )),
        None => Ok(installed.iter().copied().filter(|name| chosen.contains(name)).collect()),
    }
}
