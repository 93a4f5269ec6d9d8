//! What is wrong with a mod's files. Each fault becomes a problem, and costs only what it touches.

mod fields;
mod never;
mod references;
mod tags;

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use itertools::Itertools;

pub use fields::fields_of;
pub use never::{NO_ATTEMPTS, UNLISTED, why_never};

use crate::base::names::first_few;
use crate::base::source::{Place, Source};
use crate::model::problem::{Problem, Spot};
use crate::xml::Element;

/// The problems so far, and what is needed to say where in a mod the next one stands.
#[derive(Default)]
pub struct Faults {
    pub problems: Vec<Problem>,
    /// The mods' files, by the names of their sources.
    files: HashMap<String, Spot>,
    /// For each kind of record, the mod's file that supplies it.
    suppliers: HashMap<&'static str, Spot>,
    /// The kinds of record of which a file was lost. A name that they lack is no fault of its own.
    incomplete: HashSet<&'static str>,
    /// The mods' records, by their types.
    records: HashMap<String, Element>,
    /// For each tag that the game does not have, where it first stands and the goodies that have it.
    foreign: IndexMap<String, (Place, Vec<String>)>,
}

impl Faults {
    /// Notes that a mod's file holds the records of a section.
    pub fn note_file(&mut self, section: &'static str, source: &Source, spot: Spot) {
        self.suppliers.entry(section).or_insert_with(|| spot.clone());
        self.files.insert(source.name.clone(), spot);
    }

    pub fn note_record(&mut self, name: &str, record: Element) {
        self.records.insert(name.to_owned(), record);
    }

    pub fn lose_file(&mut self, section: &'static str, problem: Problem) {
        self.incomplete.insert(section);
        self.problems.push(problem);
    }

    /// `None` for a place in the game's own files.
    pub fn spot(&self, place: &Place) -> Option<Spot> {
        let spot = self.files.get(&place.source.name)?;
        Some(Spot { line: Some(place.line()), ..spot.clone() })
    }

    /// The mod's file that supplies a section, if one does.
    pub fn supplier(&self, section: &str) -> Option<Spot> {
        self.suppliers.get(section).cloned()
    }

    /// A record's place in a mod, or else the mod's file of a section that bears on it.
    fn spot_of(&self, record: &str, section: &str) -> Option<Spot> {
        let own = self.records.get(record).and_then(|record| self.spot(&record.place));
        own.or_else(|| self.supplier(section))
    }

    pub fn report(&mut self, place: &Place, problem: Problem) {
        let spot = self.spot(place);
        self.problems.extend(spot.map(|spot| problem.at(spot)));
    }
}

/// The first few of some names, and how many more there are.
pub fn briefly<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    first_few(&names.into_iter().collect_vec(), 4)
}
