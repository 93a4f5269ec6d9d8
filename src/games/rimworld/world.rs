//! The defs that a setup asks for.

use std::path::PathBuf;
use std::sync::Arc;

use super::defs::Defs;
use super::load::{self, EXPANSIONS, Install};
use crate::base::error::Result;
use crate::base::threads::Threads;
use crate::files::{Files, SteamApp};
use crate::model::cache::Loaded;
use crate::model::game_rows::{Query, RowReader, Selected};
use crate::model::{GameLoader, Inputs, Load};
use crate::scenario::Setup;

pub const STEAM_APP: SteamApp =
    SteamApp { ids: &[294_100], name: "RimWorld", bundle: Some("RimWorldMac.app") };

/// The defs that a setup asks for, which every model with pawns in it shares.
pub struct World {
    pub loaded: Arc<Loaded<Defs>>,
    pub unmodded: Arc<Loaded<Defs>>,
    pub expansions: Vec<&'static str>,
}

impl World {
    pub fn load(inputs: &mut Inputs) -> Result<Self> {
        let Inputs { setup, loader, .. } = *inputs;
        let own = LoadDefs::of(inputs)?;
        let expansions = own.expansions.clone();
        let loaded = loader.get(own)?;
        inputs.adopt(&loaded);
        let built_in = LoadDefs { game: None, expansions: expansions.clone(), mods: Vec::new() };
        let unmodded = if setup.mods.is_empty() { loaded.clone() } else { loader.get(built_in)? };
        Ok(Self { loaded, unmodded, expansions })
    }
}

/// The expansions that a setup can have, in the order that they load.
pub fn available_expansions(setup: &Setup, loader: &GameLoader) -> Result<Vec<&'static str>> {
    Ok(match loader.game_folder(&STEAM_APP, setup.game.as_deref())? {
        Some(game) => loader.get(ListExpansions { game, mods: setup.mods.clone() })?.to_vec(),
        None => EXPANSIONS.to_vec(),
    })
}

/// The expansions that the request asks for, in the order that they load.
fn read_expansions(inputs: &mut Inputs) -> Result<Vec<&'static str>> {
    let available = available_expansions(inputs.setup, inputs.loader)?;
    let wants_all = inputs.request.get("expansions").is("all");
    let chosen =
        inputs.request.get("expansions").names("expansion", &EXPANSIONS.into_iter().collect())?;
    let chosen: Vec<&str> = chosen.into_iter().map(|index| EXPANSIONS[index]).collect();
    match chosen.iter().find(|name| !wants_all && !available.contains(name)) {
        Some(absent) => Err(inputs.request.error(
            "expansions",
            format!("{absent} is not in the game folder, or not in the mod list"),
        )),
        None => Ok(available.into_iter().filter(|name| chosen.contains(name)).collect()),
    }
}

#[derive(PartialEq, Eq, Hash)]
struct ListExpansions {
    game: PathBuf,
    mods: Vec<PathBuf>,
}

impl Load for ListExpansions {
    type Output = Vec<&'static str>;

    fn load(&self, files: &dyn Files, threads: &Threads) -> Result<Self::Output> {
        Install::open(files, threads, &self.game)?.expansions(&self.mods)
    }
}

#[derive(PartialEq, Eq, Hash)]
pub struct LoadDefs {
    /// Without a game, the defs are the built-in ones.
    pub game: Option<PathBuf>,
    pub expansions: Vec<&'static str>,
    pub mods: Vec<PathBuf>,
}

impl LoadDefs {
    pub fn of(inputs: &mut Inputs) -> Result<Self> {
        let Inputs { setup, loader, .. } = *inputs;
        let expansions = read_expansions(inputs)?;
        let game = loader.game_folder(&STEAM_APP, setup.game.as_deref())?;
        Ok(Self { game, expansions, mods: setup.mods.clone() })
    }
}

impl Load for LoadDefs {
    type Output = Loaded<Defs>;

    fn load(&self, files: &dyn Files, threads: &Threads) -> Result<Self::Output> {
        let install = self.game.as_ref().map(|game| Install::open(files, threads, game));
        load::load(install.transpose()?.as_ref(), &self.expansions, &self.mods)
    }
}

/// Tables see every expansion that the install, or the mod list, has.
pub const ROW_READER: RowReader =
    RowReader { game: "rimworld", short_name: str::to_owned, label: |_| None, read: read_rows };

fn read_rows(inputs: &mut Inputs, queries: Vec<Query>) -> Result<Arc<Loaded<Selected>>> {
    let Inputs { setup, loader, .. } = *inputs;
    let game =
        loader.game_folder(&STEAM_APP, setup.game.as_deref())?.ok_or_else(load::needs_game)?;
    let loaded = loader.get(LoadRows { game, mods: setup.mods.clone(), queries })?;
    inputs.adopt(&loaded);
    Ok(loaded)
}

#[derive(PartialEq, Eq, Hash)]
struct LoadRows {
    game: PathBuf,
    mods: Vec<PathBuf>,
    queries: Vec<Query>,
}

impl Load for LoadRows {
    type Output = Loaded<Selected>;

    fn load(&self, files: &dyn Files, threads: &Threads) -> Result<Self::Output> {
        let install = Install::open(files, threads, &self.game)?;
        load::rows::load(&install, &install.expansions(&self.mods)?, &self.mods, &self.queries)
    }
}
