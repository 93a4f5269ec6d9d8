//! The figures of a mod over an install of Civ4, or over the built-in ones.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::code::Code;
use super::figures::{Civ4, VERSION};
use super::layers::{self, EXPANSION};
use super::reader::Reader;
use super::sources::GOODIES;
use crate::base::error::Result;
use crate::base::threads::Threads;
use crate::base::warning::{Warning, WarningKind};
use crate::files::{Files, SteamApp};
use crate::model::audit::Never;
use crate::model::cache::Loaded;
use crate::model::problem::{self, Problem, Severity, Spot};
use crate::model::{Data, GameLoader, Inputs, Load, builtin};
use crate::scenario::Setup;

pub const STEAM_APP: SteamApp =
    SteamApp { ids: &[8_800, 34_460], name: "Civilization IV: Beyond the Sword", bundle: None };

pub const NONE_OF_THE_FILES: &str =
    "The mod has none of the files that this model reads, so its figures are the game's own.";

pub struct Install {
    pub loaded: Loaded<Civ4>,
    pub problems: Vec<Problem>,
    /// The goodies that a mod keeps from ever coming up.
    pub never: Vec<Never>,
    /// The file of goodies, if a mod has one.
    pub goody_file: Option<Spot>,
    pub code: Code,
}

impl Install {
    pub fn of(setup: &Setup, loader: &GameLoader) -> Result<Arc<Self>> {
        let game = loader.game_folder(&STEAM_APP, setup.game.as_deref())?;
        loader.get(LoadFigures { game, mods: setup.mods.clone() })
    }

    pub fn figures(&self) -> &Civ4 {
        &self.loaded.figures
    }
}

/// The install that a setup asks for, with its warnings and assumptions noted.
pub fn adopted(inputs: &mut Inputs) -> Result<Arc<Install>> {
    let install = Install::of(inputs.setup, inputs.loader)?;
    inputs.adopt(&install.loaded);
    note_doubts(inputs);
    Ok(install)
}

/// Notes what is not known about how the game finds the files that were read.
pub fn note_doubts(inputs: &mut Inputs) {
    if inputs.setup.game.is_some() {
        inputs.assumptions.unverified(
            "Unverified: that the game falls back on Warlords' files before the base game's. \
             CustomAssets is not read.",
        );
    }
    if inputs.data.files.iter().any(|file| file.to_lowercase().contains("/modules/")) {
        inputs.assumptions.unverified(
            "Unverified: the order in which a mod's modules are read. \
             Here it is that of their paths.",
        );
    }
}

pub fn export(game: &Path, loader: &GameLoader) -> Result<String> {
    let unmodded = LoadFigures { game: Some(game.to_path_buf()), mods: Vec::new() };
    let loaded = unmodded.load(&*loader.files, &loader.threads)?.loaded;
    Ok(builtin::write(&loaded.data.game, &[], &[loaded.figures]))
}

#[derive(PartialEq, Eq, Hash)]
struct LoadFigures {
    /// Without a game, the built-in figures lie under the mods.
    game: Option<PathBuf>,
    mods: Vec<PathBuf>,
}

impl Load for LoadFigures {
    type Output = Install;

    fn load(&self, files: &dyn Files, _: &Threads) -> Result<Install> {
        let Self { game, mods } = self;
        let mut data = Data::default();
        let mut warnings = Vec::new();
        let layers = layers::all(files, game.as_deref(), mods, &mut data, &mut warnings)?;

        let mut reader = Reader::new(files, &layers, game.is_none());
        let figures = reader.figures()?;
        let Reader { names_read, places, mut faults, .. } = reader;
        let never = faults.report_never(&figures);
        let goody_file = faults.supplier(GOODIES);
        let code = Code::of(files, &layers, faults.unapplied_tags());
        let mut problems = faults.problems;
        problems.sort_by_key(|problem| problem.severity != Severity::Error);

        data.game = format!("Civilization IV: {EXPANSION}");
        if let Some(version) = figures.defines.get(VERSION) {
            data.game += &format!(" {}.{:02}", version / 100, version % 100);
        }
        if game.is_none() && !mods.is_empty() {
            data.game += ", from built-in figures where the mod has no file";
        }
        data.files = names_read;
        if !mods.is_empty() && problems.is_empty() && !has_read_a_mod(&data) {
            warnings.push(Warning::new(WarningKind::GameFiles, NONE_OF_THE_FILES));
        }
        data.list_problems(&problems);
        warnings.extend(problem::warnings(&problems));
        let loaded = Loaded { figures, data, warnings, sources: Arc::new(places) };
        Ok(Install { loaded, problems, never, goody_file, code })
    }
}

pub fn has_read_a_mod(data: &Data) -> bool {
    let is_of_mod =
        |file: &String| data.mods.iter().any(|own| file.starts_with(&format!("{}/", own.name)));
    data.files.iter().any(is_of_mod)
}
