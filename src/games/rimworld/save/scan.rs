//! Streaming a save's XML, and keeping only what its pawns need.

use std::io::BufRead;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::Event;

use crate::base::error::{Error, Result};
use crate::base::number::count;

pub const MOST_BYTES: u64 = 4 << 30;
const MOST_BYTES_IN_ELEMENT: u64 = 64 << 20;
const MOST_DEPTH: usize = 256;
/// The limit on pawns, and on the kept children of one element.
const MOST_ITEMS: usize = 100_000;
/// No text that a pawn needs is longer, so the rest of one is dropped.
const MOST_TEXT: usize = 200;

#[rustfmt::skip]
const KEPT: [&str; 62] = [
    "meta", "gameVersion", "modIds", "game", "tickManager", "ticksGame", "gameStartAbsTick", "info",
    "startingAndOptionalPawns", "world", "factionManager", "allFactions", "loadID",
    "def", "id", "kindDef", "faction", "gender", "name", "nick",
    "ageTracker", "ageBiologicalTicks", "birthAbsTicks",
    "story", "childhood", "adulthood", "traits", "allTraits", "degree", "skills", "level", "passion",
    "genes", "xenotype", "xenotypeName", "endogenes", "xenogenes", "sourceGene", "scenForced",
    "storyteller", "customDifficulty", "childAgingRate", "adultAgingRate", "vatGrowTicks",
    "leader", "social", "directRelations", "otherPawn", "creepjoiner", "form",
    "wasLeftBehindStartingPawn", "becameWorldPawnTickAbs",
    "equipment", "innerList", "stuff", "quality", "healthTracker", "healthState", "hediffSet", "hediffs",
    "isPermanent", "combatLogText",
];
#[rustfmt::skip]
const LISTS: [&str; 9] = [
    "modIds", "startingAndOptionalPawns", "allFactions", "allTraits", "skills", "endogenes", "xenogenes",
    "directRelations", "hediffs",
];
pub const SUPPRESSORS: [&str; 2] = ["suppressedBy", "suppressedByTrait"];

#[derive(Default)]
pub struct Element {
    /// Empty for an element that is not kept.
    name: &'static str,
    pub text: String,
    children: Vec<Element>,
}

impl Element {
    fn add(&mut self, text: &str) {
        let room = if self.name.is_empty() { 0 } else { MOST_TEXT.saturating_sub(self.text.len()) };
        self.text.extend(text.chars().take(room));
    }

    fn at(&self, path: &str) -> Option<&Self> {
        path.split('/').try_fold(self, |element, name| {
            element.children.iter().find(|child| child.name == name)
        })
    }

    fn is_pawn(&self) -> bool {
        self.at("story/traits").is_some() && self.at("skills/skills").is_some()
    }

    pub fn holds(&self, path: &str) -> bool {
        self.at(path).is_some()
    }

    /// A save leaves out what has its default value.
    pub fn text(&self, path: &str) -> Option<&str> {
        Some(self.at(path)?.text.trim()).filter(|text| !["", "null"].contains(text))
    }

    /// Whether a flag is set, or a reference refers to something.
    pub fn has(&self, path: &str) -> bool {
        self.text(path).is_some_and(|text| !text.eq_ignore_ascii_case("false"))
    }

    pub fn number(&self, path: &str) -> Result<f64> {
        let text = self.text(path).unwrap_or("0");
        text.parse::<i64>().map(|number| number as f64).map_err(|_| {
            Error::new(format!("its `{path}` is `{text}`, which is not a whole number"))
        })
    }

    pub fn items(&self, path: &str) -> &[Self] {
        self.at(path).map_or(&[], |list| &list.children)
    }
}

/// What is kept of the root, and the pawns at any depth.
pub fn scan(text: impl BufRead) -> Result<(Element, Vec<Element>)> {
    let mut reader = quick_xml::Reader::from_reader(text.take(0));
    reader.config_mut().expand_empty_elements = true;
    let mut buffer = Vec::new();
    let mut open: Vec<Element> = Vec::new();
    let mut pawns = Vec::new();
    loop {
        buffer.clear();
        reader.get_mut().set_limit(MOST_BYTES_IN_ELEMENT);
        let event = reader.read_event_into(&mut buffer);
        if reader.buffer_position() > MOST_BYTES || reader.get_ref().limit() == 0 {
            return Err(Error::new(format!(
                "it is over the limit of {} GB, or of {} MB in one element",
                MOST_BYTES >> 30,
                MOST_BYTES_IN_ELEMENT >> 20
            )));
        } else if open.len() > MOST_DEPTH
            || pawns.len().max(open.last().map_or(0, |last| last.children.len())) > MOST_ITEMS
        {
            return Err(Error::new(format!(
                "it is over the limit of {MOST_DEPTH} levels, or of {} pawns or entries",
                count(MOST_ITEMS as u64)
            )));
        }
        match event.map_err(|cause| Error::new(format!("it is damaged or cut short ({cause})")))? {
            Event::Start(tag) => {
                let own = tag.name().into_inner();
                let parent = open.last().map(|parent| parent.name);
                if parent.is_none() && own != "savegame" {
                    return Err(Error::new("it is not a RimWorld save"));
                }
                // Every container has an `innerList`, and only that of a pawn's weapons is wanted.
                let holds_weapons =
                    matches!(&open[..], [.., holder, _] if holder.name == "equipment");
                let is_list = |parent: &&str| {
                    LISTS.contains(parent) || (*parent == "innerList" && holds_weapons)
                };
                let item = parent.filter(is_list).map(|_| "li");
                let name =
                    KEPT.into_iter().chain(SUPPRESSORS).chain(item).find(|&kept| kept == own);
                open.push(Element { name: name.unwrap_or_default(), ..Element::default() });
            }
            Event::Text(text) if let Some(own) = open.last_mut() => own.add(text.trim()),
            Event::GeneralRef(name) if let Some(own) = open.last_mut() => {
                own.add(resolve_xml_entity(&name).unwrap_or("?"))
            }
            Event::End(_) if let Some(own) = open.pop() => match open.last_mut() {
                None => return Ok((own, pawns)),
                Some(_) if own.is_pawn() => pawns.push(own),
                Some(parent) if !own.name.is_empty() => parent.children.push(own),
                Some(_) => {}
            },
            Event::DocType(_) => return Err(Error::new("it has a DTD, which no save has")),
            Event::Eof => return Err(Error::new("it is cut short, or is not a RimWorld save")),
            _ => {}
        }
    }
}
