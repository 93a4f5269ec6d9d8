//! Turning the top-level nodes into tables of defs.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashSet;

use indexmap::IndexMap;
use serde::de::DeserializeOwned;

use super::Node;
use super::doubts;
use super::inherit::{self, Parents};
use super::order::CORE_ID;
use super::pack::Active;
use super::problems::{Kind, Problems};
use super::references::References;
use super::sources::DefPlaces;
use crate::base::error::Result;
use crate::base::source::Place;
use crate::games::rimworld::defs::Defs;
use crate::xml::{self, Element, MOST_NODES};

/// The types of def that are read. The first six are also recognised at the end of a class
/// that a mod's code defines.
#[rustfmt::skip]
const TYPES: [&str; 12] = [
    "TraitDef", "BackstoryDef", "PawnKindDef", "FactionDef", "XenotypeDef", "GeneDef",
    "SkillDef", "WorkTypeDef", "LifeStageDef", "ThingDef", "GeneTemplateDef", "GeneCategoryDef",
];

fn class_of(element: &Element) -> &str {
    let written = element.attribute("Class").unwrap_or(&element.name);
    ["Verse.", "RimWorld."]
        .iter()
        .find_map(|namespace| written.strip_prefix(namespace))
        .unwrap_or(written)
}

/// XML does not say what a mod's own class derives from, so that is guessed from its name.
fn type_of(element: &Element) -> Option<&'static str> {
    let class = class_of(element);
    let guessed = || {
        let (_, own) = class.rsplit_once('.')?;
        TYPES[..6]
            .iter()
            .copied()
            .find(|base| own.ends_with(base))
            .or(own.starts_with("ThingDef").then_some("ThingDef"))
    };
    TYPES.into_iter().find(|known| known.eq_ignore_ascii_case(class)).or_else(guessed)
}

/// Whether a node can bear on pawn generation.
pub fn is_read(element: &Element) -> bool {
    type_of(element).is_some_and(|found| found != "ThingDef" || element.field("race").is_some())
}

fn is_wrapper(element: &Element) -> bool {
    element.children.iter().any(|child| child.field("defName").is_some() && is_read(child))
}

pub fn build(
    nodes: &[Node],
    active: &Active,
    problems: &mut Problems,
) -> Result<(Defs, DefPlaces)> {
    let parents = Parents::new(nodes, active, problems);
    for wrapper in nodes.iter().map(|node| &node.element).filter(|def| is_wrapper(def)) {
        let doubt =
            format!("defs belong directly in <Defs>; those in <{}> were ignored.", wrapper.name);
        problems.note(Kind::Def, Some(&wrapper.place), &doubt);
    }
    // Core's defs come first, then each pack's, and last those that patches made.
    let mut nodes: Vec<(&Node, &str)> =
        nodes.iter().filter_map(|node| Some((node, type_of(&node.element)?))).collect();
    let core = active.position(CORE_ID);
    nodes.sort_by_key(|(node, _)| (Some(node.pack) != core, node.pack));

    let mut reader = Reader {
        nodes,
        parents,
        active,
        problems,
        references: References::default(),
        size: 0,
        guessed: HashSet::new(),
        places: DefPlaces::default(),
    };
    let defs = Defs {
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
        gene_categories: reader.table("GeneCategoryDef")?,
    };
    reader.references.check(&defs, reader.problems);
    Ok((defs, reader.places))
}

struct Reader<'a> {
    nodes: Vec<(&'a Node<'a>, &'static str)>,
    parents: Parents<'a>,
    active: &'a Active<'a>,
    problems: &'a mut Problems,
    references: References,
    /// The nodes that inheritance has gone through so far.
    size: usize,
    guessed: HashSet<&'a str>,
    places: DefPlaces,
}

impl Reader<'_> {
    /// A later pack's def replaces one of the same name and goes to the end. Within a pack the first stays.
    fn table<T: DeserializeOwned>(&mut self, wanted: &str) -> Result<IndexMap<String, T>> {
        let mut table = IndexMap::new();
        let mut seen = HashSet::new();
        let of_type: Vec<&Node> = self
            .nodes
            .iter()
            .filter(|(_, found)| *found == wanted)
            .map(|(node, _)| *node)
            .collect();
        for node in of_type {
            if node.element.is_marked("Abstract", "true") || !self.active.allows(&node.element) {
                continue;
            }
            let line = self.parents.line(node, self.problems)?;
            if wanted == "ThingDef" && line.iter().all(|element| element.field("race").is_none()) {
                continue;
            }
            self.size += line.iter().map(|element| element.size()).sum::<usize>();
            if self.size > MOST_NODES {
                return Err(xml::too_many_nodes("inheritance"));
            }
            let def = inherit::merge(&line);
            let class = class_of(&node.element);
            let place = &node.element.place;
            if !class.eq_ignore_ascii_case(wanted) && self.guessed.insert(class) {
                self.problems.note(
                    Kind::Def,
                    Some(place),
                    &format!("{class} belongs to a mod's code, and is read as a plain {wanted}."),
                );
            }
            let Some(name) = def.field_text("defName").map(str::to_owned) else {
                self.problems.survive(
                    Kind::Def,
                    place.error("this def has no <defName>"),
                    "it was left out",
                )?;
                continue;
            };
            if !seen.insert((node.pack, name.clone())) {
                self.problems.note(
                    Kind::Def,
                    Some(place),
                    &format!("this mod already has a {wanted} named {name}; the first was kept."),
                );
                continue;
            }
            self.references.collect(&def, self.active);
            if let Some(record) = self.record(def)? {
                self.places.note(wanted, &name, &node.element);
                table.shift_remove(&name);
                table.insert(name, record);
            }
        }
        Ok(table)
    }

    /// Reads a def without whatever in it cannot be read.
    fn record<T: DeserializeOwned>(&mut self, mut def: Cow<Element>) -> Result<Option<T>> {
        const MOST_FAULTS: usize = 50;
        for _ in 0..MOST_FAULTS {
            let doubts = RefCell::new(Vec::new());
            let read = xml::from_element_with(
                &def,
                &|entry| self.active.allows(entry),
                &|record, shape| doubts.borrow_mut().extend(doubts::of_record(record, shape)),
            );
            for (place, doubt) in doubts.into_inner() {
                self.problems.note(Kind::Def, Some(&place), &doubt);
            }
            let error = match read {
                Ok(record) => return Ok(Some(record)),
                Err(error) => error,
            };
            match error.place().and_then(|place| remove(def.to_mut(), place)) {
                Some(Element { name, .. }) => {
                    let outcome = format!("the whole <{name}> was ignored");
                    self.problems.survive(Kind::Def, error, &outcome)?;
                }
                None => {
                    self.problems.survive(Kind::Def, error, "the def was left out")?;
                    return Ok(None);
                }
            }
        }
        self.problems.note(
            Kind::Def,
            Some(&def.place),
            "this def has too many faults, and was left out.",
        );
        Ok(None)
    }
}

/// Removes the element that stands at `place`, if it is below this one.
fn remove(element: &mut Element, place: &Place) -> Option<Element> {
    match element.children.iter().position(|child| child.place == *place) {
        Some(position) => Some(element.children.remove(position)),
        None => element.children.iter_mut().find_map(|child| remove(child, place)),
    }
}
