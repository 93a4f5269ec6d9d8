//! Which of Civ4's files holds a figure.

use std::collections::HashMap;

use crate::base::error::{Error, Result};
use crate::base::number::typed;
use crate::base::source::Place;
use crate::model::edit::{Edit, Sources};
use crate::model::{Catalogue, Figure};
use crate::xml::Element;

// The sections, each under the tag of its records.
pub const DEFINES: &str = "Define";
pub const GOODIES: &str = "GoodyInfo";
pub const HANDICAPS: &str = "HandicapInfo";
pub const SPEEDS: &str = "GameSpeedInfo";
pub const TECHS: &str = "TechInfo";
pub const UNIT_CLASSES: &str = "UnitClassInfo";
pub const UNITS: &str = "UnitInfo";
pub const WORLDS: &str = "WorldInfo";
pub const ERAS: &str = "EraInfo";

/// The file that holds a kind of record, as a path below `Assets/XML`.
pub fn file_of(section: &str) -> &'static str {
    match section {
        GOODIES => "GameInfo/CIV4GoodyInfo.xml",
        HANDICAPS => "GameInfo/CIV4HandicapInfo.xml",
        SPEEDS => "GameInfo/CIV4GameSpeedInfo.xml",
        TECHS => "Technologies/CIV4TechInfos.xml",
        UNIT_CLASSES => "Units/CIV4UnitClassInfos.xml",
        UNITS => "Units/CIV4UnitInfos.xml",
        WORLDS => "GameInfo/CIV4WorldInfo.xml",
        ERAS => "GameInfo/CIV4EraInfos.xml",
        _ => "GlobalDefines.xml",
    }
}

/// Where each record was read. Empty for built-in figures.
#[derive(Default)]
pub struct Places(HashMap<String, Place>);

impl Places {
    pub fn note(&mut self, name: &str, record: &Element) {
        self.0.insert(name.to_owned(), record.place.clone());
    }
}

impl Sources for Places {
    fn edit(&self, figure: &Figure) -> Option<Edit> {
        let (section, record, fields) = figure.in_files()?;
        let file = format!("Assets/XML/{}", file_of(section));
        let value = typed(&figure.value);
        let (field, change) = match fields {
            [] => ("iDefineIntVal", format!("set the <iDefineIntVal> of {record} to {value}")),
            [list, entry] => (
                list.as_str(),
                format!("make the <{list}> of {record} name {entry} exactly {value} times"),
            ),
            [field, ..] => (field.as_str(), format!("set the <{field}> of {record} to {value}")),
        };
        let place = self.0.get(record);
        let read = place.map(|place| format!(" It was read at {}.", place.file_and_line()));
        Some(Edit {
            advice: format!("In your mod's copy of {file}, {change}.{}", read.unwrap_or_default()),
            file: Some(place.map_or(file, |place| place.source.name.clone())),
            line: place.map(Place::line),
            field: field.to_owned(),
        })
    }

    fn patch(&self, _: &[Figure], _: &Catalogue) -> Result<String> {
        Err(only_rimworld_has_patches())
    }
}

pub fn only_rimworld_has_patches() -> Error {
    Error::new("only RimWorld has patches")
        .help("leave out --patch, and the answer says which file and field to edit")
}
