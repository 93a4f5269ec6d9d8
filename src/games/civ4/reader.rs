//! Reading records from the layers' files. A mod's fault is a problem, and the game's is an error.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use indexmap::IndexMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::code::has_fields_of_caveman2cosmos;
use super::faults::{Faults, fields_of};
use super::figures::{ATTEMPTS, BUILT_IN, Civ4, DEFINES_READ, VERSION};
use super::layers::{self, EXPANSION, Layer};
use super::sources::{
    DEFINES, ERAS, GOODIES, HANDICAPS, Places, SPEEDS, TECHS, UNIT_CLASSES, UNITS, WORLDS, file_of,
};
use crate::base::error::{Error, Result};
use crate::base::source::Place;
use crate::files::Files;
use crate::model::problem::{Cost, Problem, ProblemKind, Spot};
use crate::xml::{self, Element};

/// No game can start without a record of each of these.
const NEEDED: [&str; 4] = [HANDICAPS, SPEEDS, WORLDS, ERAS];

pub struct Reader<'a> {
    files: &'a dyn Files,
    /// The first layer that has a file supplies the whole of it.
    layers: &'a [Layer],
    /// Whether built-in figures stand in for a file that no layer has.
    has_built_in: bool,
    /// The files that have been read, as a report names them.
    pub names_read: Vec<String>,
    pub places: Places,
    pub faults: Faults,
}

/// A file that could be read.
struct Document {
    /// The element whose children are the records.
    list: Element,
    is_of_mod: bool,
    /// The tags that the schema of a mod's goodies declares.
    declared: HashSet<String>,
}

impl<'a> Reader<'a> {
    pub fn new(files: &'a dyn Files, layers: &'a [Layer], has_built_in: bool) -> Self {
        let (names_read, places, faults) = Default::default();
        Self { files, layers, has_built_in, names_read, places, faults }
    }

    pub fn figures(&mut self) -> Result<Civ4> {
        let built_in = if self.has_built_in { BUILT_IN.clone() } else { Civ4::default() };
        let mut figures = Civ4 {
            defines: self.defines(built_in.defines)?,
            goodies: self.records(GOODIES, built_in.goodies)?,
            handicaps: self.records(HANDICAPS, built_in.handicaps)?,
            speeds: self.records(SPEEDS, built_in.speeds)?,
            techs: self.records(TECHS, built_in.techs)?,
            unit_classes: self.records(UNIT_CLASSES, built_in.unit_classes)?,
            units: self.records(UNITS, built_in.units)?,
            worlds: self.records(WORLDS, built_in.worlds)?,
            eras: self.records(ERAS, built_in.eras)?,
        };
        self.fill_in_defines(&mut figures);
        self.faults.report_foreign_tags();
        self.faults.drop_dangling(&mut figures);
        Ok(figures)
    }

    /// `None` for a mod's file that is of no use.
    fn open(
        &mut self,
        layer: &Layer,
        path: &Path,
        section: &'static str,
    ) -> Result<Option<Document>> {
        let name = layer.name_of(path);
        let spot = layer.owner.clone().map(|owner| Spot { owner, file: name.clone(), line: None });
        let read = xml::read_file(self.files, path).and_then(|root| {
            let has_schema = spot.is_some() && section == GOODIES;
            let declared = has_schema.then(|| layers::declared_tags(self.files, path, &root));
            let list = list_in(root, section)?;
            let is_main = layer.find(self.files, file_of(section)).as_deref() == Some(path);
            let is_alone = is_main && layer.additions_to(file_of(section)).is_empty();
            let is_empty = list.children.iter().all(|record| record.field_text("Type").is_none());
            if spot.is_some() && NEEDED.contains(&section) && is_alone && is_empty {
                return Err(list.place.error(format!("it has no <{section}> with a <Type>")));
            }
            Ok(Document { list, is_of_mod: spot.is_some(), declared: declared.unwrap_or_default() })
        });
        match (read, spot) {
            (Ok(document), spot) => {
                if let Some(spot) = spot {
                    self.faults.note_file(section, &document.list.place.source, spot);
                }
                self.names_read.push(name);
                Ok(Some(document))
            }
            (Err(error), Some(spot))
                if !error.is_limit() && !error.is_cancelled() && !error.is_denied() =>
            {
                let cause = error.message().replace(&path.display().to_string(), "it");
                let message = format!(
                    "The file cannot be used: {cause}. Here the mod is read without it. What the game \
                     does next is unverified."
                );
                let problem = Problem::error(ProblemKind::BadFile, Cost::File, message)
                    .fix("Mend the file.")
                    .at(Spot { line: error.place().map(Place::line), ..spot });
                self.faults.lose_file(section, problem);
                Ok(None)
            }
            (Err(error), _) => Err(error),
        }
    }

    fn main_file(&mut self, file: &str, section: &'static str) -> Result<Option<Document>> {
        for layer in self.layers {
            if let Some(path) = layer.find(self.files, file)
                && let Some(document) = self.open(layer, &path, section)?
            {
                return Ok(Some(document));
            }
        }
        Ok(None)
    }

    /// The main file, which empties `built_in`, and then those that add to it.
    fn documents<T>(
        &mut self,
        section: &'static str,
        built_in: &mut IndexMap<String, T>,
    ) -> Result<Vec<Document>> {
        let file = file_of(section);
        let mut documents = Vec::from_iter(self.main_file(file, section)?);
        match self.layers.last() {
            _ if !documents.is_empty() => built_in.clear(),
            // Huts need neither of these files, so a folder without them must still serve for huts.
            _ if [WORLDS, ERAS].contains(&section) => {}
            Some(game) if !self.has_built_in => {
                let root = game.root.display();
                return Err(Error::new(format!("Assets/XML/{file} is missing from {root}")).help(
                    format!("it was looked for under `{EXPANSION}`, `Warlords` and the base game"),
                ));
            }
            _ => {}
        }
        if section == DEFINES {
            documents.extend(self.main_file("GlobalDefinesAlt.xml", section)?);
        }
        for layer in self.layers.iter().rev() {
            for path in layer.additions_to(file) {
                documents.extend(self.open(layer, &path, section)?);
            }
        }
        Ok(documents)
    }

    /// A later record of the same type replaces the earlier, and keeps its position.
    fn records<T: DeserializeOwned + Serialize + Default>(
        &mut self,
        section: &'static str,
        mut records: IndexMap<String, T>,
    ) -> Result<IndexMap<String, T>> {
        let fields = fields_of::<T>();
        for Document { list, is_of_mod, declared } in self.documents(section, &mut records)? {
            let mut seen = HashMap::new();
            // In Caveman2Cosmos, a record with a `ReplacementID` counts only under a game option.
            for mut record in
                list.children.into_iter().filter(|own| own.field("ReplacementID").is_none())
            {
                let Some(name) = self.type_of(&record, section, is_of_mod)? else { continue };
                self.places.note(&name, &record);
                if !is_of_mod {
                    records.insert(name, xml::from_element(&record)?);
                    continue;
                }
                if let Some(earlier) = seen.insert(name.clone(), record.place.clone()) {
                    self.report_twice(&name, &earlier, &record.place);
                }
                let slips = (section == GOODIES)
                    .then(|| self.faults.take_slips(&name, &mut record, &declared));
                self.faults.keep_sound::<T>(&name, &mut record, &fields);
                if let Some(slips) = slips {
                    self.faults.report_slips(&name, &xml::from_element(&record)?, &slips);
                }
                records.insert(name.clone(), xml::from_element(&record)?);
                self.faults.note_record(&name, record);
            }
        }
        Ok(records)
    }

    /// `None` for what is not a record of the section.
    fn type_of(
        &mut self,
        record: &Element,
        section: &str,
        is_of_mod: bool,
    ) -> Result<Option<String>> {
        let (tag, name) = (&record.name, record.field_text("Type"));
        let unverified = "It is left out here. What the game does with it is unverified.";
        let problem = if !tag.eq_ignore_ascii_case(section) {
            let message = format!("This record is a <{tag}>, and not a <{section}>. {unverified}");
            let problem = Problem::warning(ProblemKind::UnknownType, message);
            problem.about(name.unwrap_or_default()).fix(format!("Write <{section}>."))
        } else if name.is_some() {
            return Ok(name.map(str::to_owned));
        } else if is_of_mod {
            let message =
                format!("This <{tag}> has no <Type>, so nothing can name it. {unverified}");
            Problem::warning(ProblemKind::BadValue, message).fix("Give it a <Type>.")
        } else {
            return Err(record.place.error("this record has no <Type>"));
        };
        self.faults.report(&record.place, problem);
        Ok(None)
    }

    fn report_twice(&mut self, name: &str, earlier: &Place, later: &Place) {
        let line = self.faults.spot(earlier).and_then(|spot| spot.line).unwrap_or_default();
        let message = format!(
            "It is also defined at line {line} of this file. Here the later replaces the earlier, as \
             a module's record does. That the game does so within one file is unverified."
        );
        let problem = Problem::warning(ProblemKind::Duplicate, message).about(name);
        self.faults.report(later, problem.fix("Remove or rename one of them."));
    }

    fn defines(&mut self, mut defines: IndexMap<String, i32>) -> Result<IndexMap<String, i32>> {
        for Document { list, is_of_mod, .. } in self.documents(DEFINES, &mut defines)? {
            for define in &list.children {
                let name =
                    define.field_text("DefineName").filter(|name| DEFINES_READ.contains(name));
                let Some((name, value)) = name.zip(define.field("iDefineIntVal")) else { continue };
                let value = if is_of_mod {
                    self.faults.sound_define(name, value)
                } else {
                    Some(xml::from_element(value)?)
                };
                if let Some(value) = value {
                    self.places.note(name, define);
                    defines.insert(name.to_owned(), value);
                }
            }
        }
        Ok(defines)
    }

    /// A mod's `GlobalDefines.xml` replaces the whole of the game's, and may leave some out.
    fn fill_in_defines(&mut self, figures: &mut Civ4) {
        let has_file = |layer: &&Layer| layer.find(self.files, file_of(DEFINES)).is_some();
        let is_mods = self.layers.iter().find(has_file).is_some_and(|layer| layer.owner.is_some());
        let Some(spot) = self.faults.supplier(DEFINES).filter(|_| is_mods) else { return };
        for (name, &value) in BUILT_IN.defines.iter().filter(|(name, _)| *name != VERSION) {
            if figures.defines.contains_key(name) {
                continue;
            }
            figures.defines.insert(name.clone(), value);
            let is_unused = name == ATTEMPTS && has_fields_of_caveman2cosmos(figures);
            let is_reported =
                self.faults.problems.iter().any(|known| known.def.as_ref() == Some(name));
            if !is_unused && !is_reported {
                let message = format!(
                    "This file replaces the whole of the game's, and does not define it. The game's \
                     own {value} is used here. What the game does without it is unverified."
                );
                let problem = Problem::warning(ProblemKind::UnknownName, message).about(name);
                let fix = "Define it, or keep only your changes, in GlobalDefinesAlt.xml.";
                self.faults.problems.push(problem.fix(fix).at(spot.clone()));
            }
        }
    }
}

/// The element of a file whose children are its records.
pub fn list_in(root: Element, section: &str) -> Result<Element> {
    if section == DEFINES {
        return Ok(root);
    }
    let tag = format!("{section}s");
    let missing = root.place.error(format!("{} has no <{tag}>", root.place.source.name));
    root.children.into_iter().rfind(|list| list.name.eq_ignore_ascii_case(&tag)).ok_or(missing)
}
