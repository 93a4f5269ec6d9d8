//! The names of defs, with the labels that the game shows for them.

use indexmap::IndexMap;

use super::defs::{
    Backstory, Chemical, Defs, Faction, GameScenario, Gene, Kind, WorkType, Xenotype,
};
use super::forms::WorkTags;
use crate::base::names::Names;

/// The fields that only say what a def is called.
pub const FIELDS: [&str; 4] = ["label", "labelShort", "skillLabel", "title"];

pub trait Labelled {
    /// It is empty if the def has none.
    fn label(&self) -> &str;
}

macro_rules! labelled {
    ($($record:ty: $field:ident),*) => {$(
        impl Labelled for $record {
            fn label(&self) -> &str {
                &self.$field
            }
        }
    )*};
}
labelled!(
    Backstory: title, Chemical: label, Faction: label, GameScenario: label, Gene: label, Kind: label,
    WorkType: label_short, Xenotype: label
);

pub fn names<T: Labelled>(defs: &IndexMap<String, T>) -> Names {
    Names::labelled(defs.iter().map(|(name, def)| (name, def.label())))
}

/// The backstories, after `none`.
pub fn stories(defs: &Defs) -> Names {
    let stories = defs.backstories.iter().map(|(name, def)| (name.as_str(), def.label()));
    Names::labelled([("none", "")].into_iter().chain(stories))
}

/// The skills, in small letters as the models' columns have them.
pub fn skills(defs: &Defs) -> Names {
    Names::labelled(
        defs.skills.iter().map(|(name, def)| (name.to_lowercase(), def.skill_label.as_str())),
    )
}

pub fn work_tags() -> Names {
    let label = |tag| match tag {
        "ManualDumb" => "dumb labor",
        "ManualSkilled" => "skilled labor",
        _ => "",
    };
    Names::labelled(WorkTags::NAMES.map(|tag| (tag, label(tag))))
}
