//! Turning the top-level nodes into tables of defs.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde::de::DeserializeOwned;

use super::Node;
use super::inherit::Parents;
use super::pack::Active;
use crate::error::Result;
use crate::games::rimworld::defs::Defs;
use crate::games::xml::{self, Element};

#[rustfmt::skip]
const TYPES: [&str; 11] = [
    "SkillDef", "WorkTypeDef", "TraitDef", "BackstoryDef", "LifeStageDef", "ThingDef", "PawnKindDef",
    "FactionDef", "XenotypeDef", "GeneDef", "GeneTemplateDef",
];

fn type_of(element: &Element) -> Option<&'static str> {
    let written = element.attribute("Class").unwrap_or(&element.name);
    TYPES.into_iter().find(|known| known.eq_ignore_ascii_case(written))
}

/// Whether a node can bear on pawn generation.
pub fn is_read(element: &Element) -> bool {
    type_of(element).is_some_and(|found| found != "ThingDef" || element.field("race").is_some())
}

pub fn build(nodes: &[Node], active: &Active) -> Result<Defs> {
    let reader = Reader { nodes, parents: Parents::new(nodes, active), active };
    Ok(Defs {
        skills: reader.table("SkillDef")?,
        work_types: reader.table("WorkTypeDef")?,
        traits: reader.table("TraitDef")?,
        backstories: reader.table("BackstoryDef")?,
        life_stages: reader.table("LifeStageDef")?,
        things: reader.table("ThingDef")?,
        kinds: reader.table("PawnKindDef")?,
        factions: reader.table("FactionDef")?,
        xenotypes: reader.table("XenotypeDef")?,
        genes: reader.table("GeneDef")?,
        gene_templates: reader.table("GeneTemplateDef")?,
    })
}

struct Reader<'a> {
    nodes: &'a [Node],
    parents: Parents<'a>,
    active: &'a Active,
}

impl Reader<'_> {
    /// A later pack's def replaces one of the same name and goes to the end. Within a pack the first stays.
    fn table<T: DeserializeOwned>(&self, wanted: &str) -> Result<IndexMap<String, T>> {
        let mut table = IndexMap::new();
        let mut seen = HashSet::new();
        for node in self.nodes.iter().filter(|node| type_of(&node.element) == Some(wanted)) {
            if node.element.is_marked("Abstract", "true") || !self.active.allows(&node.element) {
                continue;
            }
            let def = self.parents.resolve(node)?;
            if wanted == "ThingDef" && def.field("race").is_none() {
                continue;
            }
            let name = def
                .field_text("defName")
                .ok_or_else(|| def.place.error("this def has no <defName>"))?;
            if seen.insert((node.pack, name.to_owned())) {
                table.shift_remove(name);
                table.insert(
                    name.to_owned(),
                    xml::from_element(&def, &|entry| self.active.allows(entry))?,
                );
            }
        }
        Ok(table)
    }
}
