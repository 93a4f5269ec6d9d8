//! Reading figures from a mod and an install of Civ4, or taking the built-in ones.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use serde::de::DeserializeOwned;

use super::figures::{Civ4, DEFINES_READ, VERSION};
use super::layers::{self, EXPANSION, Layer};
use super::sources::{DEFINES, Places, file_of};
use crate::base::error::{Error, Result};
use crate::base::warning::{Warning, WarningKind};
use crate::model::cache::Loaded;
use crate::model::{Data, Inputs, builtin};
use crate::scenario::RuleSet;
use crate::xml::{self, Element};

/// The figures that a setup asks for, with their warnings and assumptions noted.
pub fn figures_for(inputs: &mut Inputs) -> Result<Arc<Loaded<Civ4>>> {
    let game = crate::files::steam::CIV4.folder(inputs.setup.game.as_deref())?;
    let (game, mods) = (game.as_deref(), inputs.setup.mods.as_slice());
    let loaded = inputs.loader.get((game, mods), || load(game, mods))?;
    inputs.adopt(&loaded);
    if game.is_some() {
        inputs.assumptions.unverified("Unverified: that the game falls back on Warlords' files before the base game's. CustomAssets is not read.");
    }
    if loaded.data.files.iter().any(|file| file.to_lowercase().contains("/modules/")) {
        inputs.assumptions.unverified("Unverified: the order in which a mod's modules are read. Here it is that of their paths.");
    }
    Ok(loaded)
}

pub fn signs_of_kmod(inputs: &Inputs) -> Option<String> {
    let setup = inputs.setup;
    const SIGN: &str = "TechDiffusion_GlobalDefines.xml";
    let has_sign = |root: &&PathBuf| {
        crate::files::folder::find(&crate::files::Disk, root, &format!("Assets/XML/{SIGN}"))
            .is_some()
    };
    let root = setup.mods.iter().find(has_sign).filter(|_| setup.rules() == RuleSet::Game)?;
    Some(format!(
        "{} has {SIGN}, so its code is probably not the game's. It was run under the game's rules. For K-Mod and mods built on it there is the rule set `kmod`.",
        crate::files::folder::file_name(root)
    ))
}

pub fn load(game: Option<&Path>, mods: &[PathBuf]) -> Result<Loaded<Civ4>> {
    let (mut data, mut warnings, mut layers) = (Data::default(), Vec::new(), Vec::new());
    for folder in mods {
        let (layer, about) = layers::of_mod(folder)?;
        warnings.extend(about.warning());
        layers.insert(0, layer);
        data.mods.push(about);
    }
    if mods.len() > 1 {
        warnings.push(Warning::new(WarningKind::GameFiles, "Civ4 loads one mod at a time. These were read as if each had been copied over the one before."));
    }
    layers.extend(
        game.map(|game| layers::of_game(game, &mut warnings)).transpose()?.into_iter().flatten(),
    );

    let built_in = game.is_none().then(|| builtin::read(include_str!("figures.txt"), &[]));
    let mut install = Install {
        layers,
        has_built_in: game.is_none(),
        files: Vec::new(),
        places: Places::default(),
    };
    let figures = install.over(built_in.unwrap_or_default())?;
    let version = figures
        .defines
        .get(VERSION)
        .map(|version| format!(" {}.{:02}", version / 100, version % 100));
    data.game = format!("Civilization IV: {EXPANSION}{}", version.unwrap_or_default());
    if game.is_none() && !mods.is_empty() {
        data.game += ", from built-in figures where the mod has no file";
    }
    if !mods.is_empty() && !install.has_read_a_mod(&data) {
        warnings.push(Warning::new(WarningKind::GameFiles, "The mod has none of the files that this model reads, so its figures are the game's own."));
    }
    data.files = install.files;
    Ok(Loaded { figures, data, warnings, sources: Arc::new(install.places) })
}

pub fn export(game: &Path) -> Result<String> {
    let loaded = load(Some(game), &[])?;
    Ok(builtin::write(&loaded.data.game, &[], &[loaded.figures]))
}

struct Install {
    /// The first that has a file supplies the whole of it.
    layers: Vec<Layer>,
    /// Whether built-in figures stand in for a file that no layer has.
    has_built_in: bool,
    files: Vec<String>,
    places: Places,
}

impl Install {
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
        self.files
            .iter()
            .any(|file| data.mods.iter().any(|own| file.starts_with(&format!("{}/", own.name))))
    }

    fn main_file(&mut self, file: &str) -> Result<Option<Element>> {
        let found = self.layers.iter().find_map(|layer| Some((layer, layer.find(file)?)));
        self.files.extend(found.iter().map(|(layer, path)| layer.name_of(path)));
        found.map(|(_, path)| xml::read_file(&path)).transpose()
    }

    /// The main file, which empties `built_in`, and then those that add to it.
    fn read<T>(&mut self, file: &str, built_in: &mut IndexMap<String, T>) -> Result<Vec<Element>> {
        let mut roots = Vec::from_iter(self.main_file(file)?);
        match self.layers.last() {
            _ if !roots.is_empty() => built_in.clear(),
            // Huts need neither, so a folder without them must still do for those.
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
                self.files.push(layer.name_of(&path));
                roots.push(xml::read_file(&path)?);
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
