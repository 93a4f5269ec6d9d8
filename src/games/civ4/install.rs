//! Reading figures from an install of Civ4, or taking the built-in ones.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use indexmap::IndexMap;
use serde::de::DeserializeOwned;

use super::figures::{ATTEMPTS, Civ4, HIT_POINTS, VERSION};
use super::sources::{DEFINES, Places, file_of};
use crate::error::{Error, Result};
use crate::folder;
use crate::games::library::Loaded;
use crate::games::xml::{self, Element};
use crate::games::{Data, builtin};

const EXPANSION: &str = "Beyond the Sword";

pub fn load(game: Option<&Path>) -> Result<Loaded<Civ4>> {
    let (figures, files, warnings, places) = match game {
        None => {
            let figures = builtin::read(include_str!("figures.txt"), &[]);
            (figures, Vec::new(), Vec::new(), Places::default())
        }
        Some(game) => {
            let mut install = Install::open(game)?;
            (install.figures()?, install.files_read, install.warnings, install.places)
        }
    };
    let version = figures
        .defines
        .get(VERSION)
        .map(|version| format!(" {}.{:02}", version / 100, version % 100));
    let game = format!("Civilization IV: {EXPANSION}{}", version.unwrap_or_default());
    Ok(Loaded {
        figures,
        data: Data { game, files, ..Data::default() },
        warnings,
        sources: Rc::new(places),
    })
}

pub fn export(game: &Path) -> Result<String> {
    let loaded = load(Some(game))?;
    Ok(builtin::write(&loaded.data.game, &[], &[loaded.figures]))
}

struct Install {
    root: PathBuf,
    /// `Assets/XML` folders. The first that has a file supplies the whole of it.
    layers: Vec<PathBuf>,
    files_read: Vec<String>,
    warnings: Vec<String>,
    places: Places,
}

impl Install {
    fn open(game: &Path) -> Result<Self> {
        folder::require_folder(game, "game")?;
        let real = game.canonicalize().map_err(|cause| Error::file("read", game, &cause))?;
        let is_expansion = folder::file_name(&real).eq_ignore_ascii_case(EXPANSION)
            && folder::find(game, EXPANSION).is_none();
        let root = if is_expansion { game.join("..") } else { game.to_path_buf() };
        let layers = [EXPANSION, "Warlords", ""]
            .map(|part| folder::find(&root, &format!("{part}/Assets/XML")));
        if layers.iter().all(Option::is_none) {
            return Err(Error::new(format!(
                "{} is not an install of Civilization IV",
                game.display()
            ))
            .help(format!("give the folder that holds `Assets` and `{EXPANSION}`")));
        }
        let lacks_expansion = format!(
            "The game folder has no `{EXPANSION}`, but its files are read under that expansion's rules."
        );
        let warnings = layers[0].is_none().then_some(lacks_expansion).into_iter().collect();
        Ok(Self {
            root,
            layers: layers.into_iter().flatten().collect(),
            files_read: Vec::new(),
            places: Places::default(),
            warnings,
        })
    }

    fn figures(&mut self) -> Result<Civ4> {
        Ok(Civ4 {
            defines: self.defines()?,
            goodies: self.records("GoodyInfo")?,
            handicaps: self.records("HandicapInfo")?,
            speeds: self.records("GameSpeedInfo")?,
            techs: self.records("TechInfo")?,
            unit_classes: self.records("UnitClassInfo")?,
            units: self.records("UnitInfo")?,
        })
    }

    fn read(&mut self, file: &str) -> Result<Option<Element>> {
        let Some(path) = self.layers.iter().find_map(|layer| folder::find(layer, file)) else {
            return Ok(None);
        };
        self.files_read.push(folder::relative_name(&path, &self.root));
        xml::read_file(&path).map(Some)
    }

    fn require(&mut self, file: &str) -> Result<Element> {
        self.read(file)?.ok_or_else(|| {
            Error::new(format!("Assets/XML/{file} is missing from {}", self.root.display())).help(
                format!("it was looked for under `{EXPANSION}`, `Warlords` and the base game"),
            )
        })
    }

    fn records<T: DeserializeOwned>(&mut self, tag: &str) -> Result<IndexMap<String, T>> {
        let file = file_of(tag);
        let root = self.require(file)?;
        let list = root
            .field(&format!("{tag}s"))
            .ok_or_else(|| root.place.error(format!("{file} has no <{tag}s>")))?;
        let record = |element: &Element| {
            let name = element
                .field_text("Type")
                .ok_or_else(|| element.place.error("this record has no <Type>"))?;
            self.places.note(name, element);
            Ok((name.to_owned(), xml::from_element(element)?))
        };
        list.children
            .iter()
            .filter(|element| element.name.eq_ignore_ascii_case(tag))
            .map(record)
            .collect()
    }

    fn defines(&mut self) -> Result<IndexMap<String, i32>> {
        let files = [Some(self.require(DEFINES)?), self.read("GlobalDefinesAlt.xml")?];
        let mut defines = IndexMap::new();
        for define in files.iter().flatten().flat_map(|root| &root.children) {
            let name = define
                .field_text("DefineName")
                .filter(|name| [ATTEMPTS, HIT_POINTS, VERSION].contains(name));
            if let Some((name, value)) = name.zip(define.field("iDefineIntVal")) {
                self.places.note(name, define);
                defines.insert(name.to_owned(), xml::from_element(value)?);
            }
        }
        Ok(defines)
    }
}
