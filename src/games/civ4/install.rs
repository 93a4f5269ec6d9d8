//! Reading figures from a mod and an install of Civ4, or taking the built-in ones.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use serde::de::DeserializeOwned;

use super::figures::{Civ4, DEFINES_READ, VERSION};
use super::layers::{self, EXPANSION, Layer};
use super::sources::{DEFINES, Places, file_of};
use crate::base::error::{Error, Result};
use crate::base::threads::Threads;
use crate::base::warning::{Warning, WarningKind};
use crate::files::{Files, SteamApp, folder};
use crate::model::cache::Loaded;
use crate::model::{Data, GameLoader, Inputs, Load, builtin};
use crate::scenario::RuleSet;
use crate::xml::{self, Element};

const STEAM_APP: SteamApp =
    SteamApp { id: 8_800, name: "Civilization IV: Beyond the Sword", bundle: None };
/// A file that only K-Mod and the mods built on it have.
const KMOD_FILE: &str = "TechDiffusion_GlobalDefines.xml";

/// The figures that a setup asks for, with their warnings and assumptions noted.
pub fn figures_for(inputs: &mut Inputs) -> Result<Arc<Loaded<Civ4>>> {
    let game = inputs.loader.game_folder(&STEAM_APP, inputs.setup.game.as_deref())?;
    let loaded = inputs.loader.get(LoadFigures { game, mods: inputs.setup.mods.clone() })?;
    inputs.adopt(&loaded);
    if inputs.setup.game.is_some() {
        inputs.assumptions.unverified(
            "Unverified: that the game falls back on Warlords' files before the base game's. \
             CustomAssets is not read.",
        );
    }
    if loaded.data.files.iter().any(|file| file.to_lowercase().contains("/modules/")) {
        inputs.assumptions.unverified(
            "Unverified: the order in which a mod's modules are read. \
             Here it is that of their paths.",
        );
    }
    Ok(loaded)
}

/// A warning for a mod that seems to be built on K-Mod, and is run under the game's rules.
pub fn signs_of_kmod(inputs: &Inputs) -> Option<String> {
    if inputs.setup.rules() != RuleSet::GAME {
        return None;
    }
    let is_kmod =
        |root: &&PathBuf| inputs.loader.get(HasKmodFile(root.to_path_buf())).is_ok_and(|has| *has);
    let name = folder::file_name(inputs.setup.mods.iter().find(is_kmod)?);
    Some(format!(
        "{name} has {KMOD_FILE}, so its code is probably not the game's. It was run under the \
         game's rules. For K-Mod and mods built on it there is the rule set `kmod`."
    ))
}

pub fn export(game: &Path, loader: &GameLoader) -> Result<String> {
    let unmodded = LoadFigures { game: Some(game.to_path_buf()), mods: Vec::new() };
    let loaded = unmodded.load(&*loader.files, &loader.threads)?;
    Ok(builtin::write(&loaded.data.game, &[], &[loaded.figures]))
}

/// Whether the mod in a folder has [`KMOD_FILE`].
#[derive(PartialEq, Eq, Hash)]
struct HasKmodFile(PathBuf);

impl Load for HasKmodFile {
    type Output = bool;

    fn load(&self, files: &dyn Files, _: &Threads) -> Result<bool> {
        Ok(folder::find(files, &self.0, &format!("Assets/XML/{KMOD_FILE}")).is_some())
    }
}

#[derive(PartialEq, Eq, Hash)]
struct LoadFigures {
    /// Without a game, the built-in figures lie under the mods.
    game: Option<PathBuf>,
    mods: Vec<PathBuf>,
}

impl Load for LoadFigures {
    type Output = Loaded<Civ4>;

    fn load(&self, files: &dyn Files, _: &Threads) -> Result<Loaded<Civ4>> {
        let Self { game, mods } = self;
        let mut data = Data::default();
        let mut warnings = Vec::new();
        let mut layers = Vec::new();
        for folder in mods {
            let (layer, about) = layers::of_mod(files, folder)?;
            warnings.extend(about.warning());
            layers.insert(0, layer);
            data.mods.push(about);
        }
        if mods.len() > 1 {
            let text = "Civ4 loads one mod at a time. \
                        These were read as if each had been copied over the one before.";
            warnings.push(Warning::new(WarningKind::GameFiles, text));
        }
        if let Some(game) = game {
            layers.extend(layers::of_game(files, game, &mut warnings)?);
        }

        let built_in = game.is_none().then(|| builtin::read(include_str!("figures.txt"), &[]));
        let mut install = Install {
            files,
            layers,
            has_built_in: game.is_none(),
            names_read: Vec::new(),
            places: Places::default(),
        };
        let figures = install.over(built_in.unwrap_or_default())?;
        data.game = format!("Civilization IV: {EXPANSION}");
        if let Some(version) = figures.defines.get(VERSION) {
            data.game += &format!(" {}.{:02}", version / 100, version % 100);
        }
        if game.is_none() && !mods.is_empty() {
            data.game += ", from built-in figures where the mod has no file";
        }
        if !mods.is_empty() && !install.has_read_a_mod(&data) {
            let text = "The mod has none of the files that this model reads, \
                        so its figures are the game's own.";
            warnings.push(Warning::new(WarningKind::GameFiles, text));
        }
        data.files = install.names_read;
        Ok(Loaded { figures, data, warnings, sources: Arc::new(install.places) })
    }
}

struct Install<'a> {
    files: &'a dyn Files,
    /// The first layer that has a file supplies the whole of it.
    layers: Vec<Layer>,
    /// Whether built-in figures stand in for a file that no layer has.
    has_built_in: bool,
    /// The files that have been read, as a report names them.
    names_read: Vec<String>,
    places: Places,
}

impl Install<'_> {
    fn over(&mut self, built_in: Civ4) -> Result<Civ4> {
        Ok(Civ4 {
            defines: self.defines(built_in.defines)?,
            goodies: self.records("GoodyInfo", built_in.goodies)?,
            handicaps: self.records("HandicapInfo", built_in.handicaps)?,
            speeds: self.records("GameSpeedInfo", built_in.speeds)?,
            techs: self.records("TechInfo", built_in.techs)?,
            unit_classes: self.records("UnitClassInfo", built_in.unit_classes)?,
            units: self.records("UnitInfo", built_in.units)?,
            worlds: self.records("WorldInfo", built_in.worlds)?,
            eras: self.records("EraInfo", built_in.eras)?,
        })
    }

    fn has_read_a_mod(&self, data: &Data) -> bool {
        self.names_read
            .iter()
            .any(|file| data.mods.iter().any(|own| file.starts_with(&format!("{}/", own.name))))
    }

    fn main_file(&mut self, file: &str) -> Result<Option<Element>> {
        let found =
            self.layers.iter().find_map(|layer| Some((layer, layer.find(self.files, file)?)));
        let Some((layer, path)) = found else { return Ok(None) };
        self.names_read.push(layer.name_of(&path));
        xml::read_file(self.files, &path).map(Some)
    }

    /// The main file, which empties `built_in`, and then those that add to it.
    fn read<T>(&mut self, file: &str, built_in: &mut IndexMap<String, T>) -> Result<Vec<Element>> {
        let mut roots = Vec::from_iter(self.main_file(file)?);
        match self.layers.last() {
            _ if !roots.is_empty() => built_in.clear(),
            // Huts need neither of these files, so a folder without them must still serve for huts.
            _ if ["WorldInfo", "EraInfo"].map(file_of).contains(&file) => {}
            Some(game) if !self.has_built_in => {
                return Err(Error::new(format!(
                    "Assets/XML/{file} is missing from {}",
                    game.root.display()
                ))
                .help(format!(
                    "it was looked for under `{EXPANSION}`, `Warlords` and the base game"
                )));
            }
            _ => {}
        }
        if file == DEFINES {
            roots.extend(self.main_file("GlobalDefinesAlt.xml")?);
        }
        for layer in self.layers.iter().rev() {
            for path in layer.additions_to(file) {
                self.names_read.push(layer.name_of(&path));
                roots.push(xml::read_file(self.files, &path)?);
            }
        }
        Ok(roots)
    }

    /// A later record of the same type replaces the earlier, and keeps its position.
    fn records<T: DeserializeOwned>(
        &mut self,
        tag: &str,
        mut records: IndexMap<String, T>,
    ) -> Result<IndexMap<String, T>> {
        let file = file_of(tag);
        for root in self.read(file, &mut records)? {
            let list = root
                .field(&format!("{tag}s"))
                .ok_or_else(|| root.place.error(format!("{file} has no <{tag}s>")))?;
            // In Caveman2Cosmos, a record with a `ReplacementID` counts only under a game option.
            let counts = |element: &&Element| {
                element.name.eq_ignore_ascii_case(tag) && element.field("ReplacementID").is_none()
            };
            for element in list.children.iter().filter(counts) {
                let name = element
                    .field_text("Type")
                    .ok_or_else(|| element.place.error("this record has no <Type>"))?;
                self.places.note(name, element);
                records.insert(name.to_owned(), xml::from_element(element)?);
            }
        }
        Ok(records)
    }

    fn defines(&mut self, mut defines: IndexMap<String, i32>) -> Result<IndexMap<String, i32>> {
        for define in self.read(DEFINES, &mut defines)?.iter().flat_map(|root| &root.children) {
            let name = define.field_text("DefineName").filter(|name| DEFINES_READ.contains(name));
            if let Some((name, value)) = name.zip(define.field("iDefineIntVal")) {
                self.places.note(name, define);
                defines.insert(name.to_owned(), xml::from_element(value)?);
            }
        }
        Ok(defines)
    }
}
