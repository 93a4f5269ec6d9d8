//! What the game would log, with the place in a mod that is to blame for each entry.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use crate::base::error::{Error, Result};
use crate::base::source::{Place, Source};
use crate::model::problem::{Cost, Problem, ProblemKind, Spot};

/// The files that were read, by their paths.
#[derive(Default)]
pub struct Spots {
    files: HashMap<String, File>,
    /// The names of the mods, in the order that they load.
    owners: IndexSet<String>,
}

struct File {
    /// Its name in reports.
    name: String,
    /// The name of its mod. The game's own files have none.
    owner: Option<String>,
}

impl Spots {
    pub fn register(&mut self, path: &Path, name: String, owner: Option<&str>) {
        let file = File { name, owner: owner.map(str::to_owned) };
        self.owners.extend(file.owner.clone());
        self.files.insert(path.display().to_string(), file);
    }

    pub fn name_of<'a>(&'a self, source: &'a Source) -> &'a str {
        self.files.get(&source.name).map_or(&source.name, |file| &file.name)
    }

    /// The name of the mod whose file holds a place.
    pub fn owner_of(&self, place: &Place) -> Option<&str> {
        self.files.get(&place.source.name)?.owner.as_deref()
    }

    pub fn is_in_mod(&self, place: &Place) -> bool {
        self.owner_of(place).is_some()
    }

    /// Whether a place is in a mod that loads after the mod, or the game, which holds another.
    pub fn loads_after(&self, place: &Place, other: &Place) -> bool {
        let position = |place| self.owners.get_index_of(self.owner_of(place)?);
        position(place) > position(other)
    }

    /// `None` for a place in the game's own files.
    pub fn of(&self, place: &Place) -> Option<Spot> {
        let file = self.files.get(&place.source.name)?;
        let owner = file.owner.clone()?;
        Some(Spot { owner, file: file.name.clone(), line: Some(place.line()) })
    }
}

#[derive(Default)]
pub struct Log {
    pub spots: Spots,
    /// The problems by file, offset and message, since all children of a faulty def meet its fault.
    found: IndexMap<(usize, usize, String), Problem>,
}

impl Log {
    /// Notes a problem at a place, unless that is in the game's own files.
    pub fn add(&mut self, problem: Problem, place: &Place) {
        let Some(spot) = self.spots.of(place) else { return };
        let key = (Arc::as_ptr(&place.source).addr(), place.span.start, problem.message.clone());
        match self.found.get_mut(&key) {
            Some(known) if known.defs.last() != problem.defs.last() => {
                known.defs.extend(problem.defs)
            }
            Some(_) => {}
            None => drop(self.found.insert(key, problem.at(spot))),
        }
    }

    /// Notes a problem that stands at no place in a file.
    pub fn add_loose(&mut self, problem: Problem) {
        self.found.insert((0, 0, problem.message.clone()), problem);
    }

    /// The first of some places that is in a mod.
    pub fn culprit<'p>(&self, places: impl IntoIterator<Item = &'p Place>) -> Option<&'p Place> {
        places.into_iter().find(|place| self.spots.is_in_mod(place))
    }

    /// Notes a file of a mod that does not parse, and what comes of that. One of the game's own means
    /// a damaged install, and stays an error. So does going past a limit.
    pub fn add_bad_file(&mut self, error: Error, cost: Cost, outcome: &str) -> Result<()> {
        let Some(place) = self.culprit(error.place()).filter(|_| !error.is_limit()) else {
            return Err(error);
        };
        let cause = error.message().replace(&place.source.name, "This file");
        let fix = error.advice().first().map_or("Mend the XML at this line.", String::as_str);
        let problem = Problem::error(ProblemKind::BadFile, cost, format!("{cause}. {outcome}"));
        self.add(problem.fix(fix), place);
        Ok(())
    }

    /// The problems, with the gravest first.
    pub fn finish(self) -> (Vec<Problem>, Spots) {
        let mut problems: Vec<Problem> = self.found.into_values().collect();
        problems.sort_by_key(|problem| (problem.severity, problem.cost));
        (problems, self.spots)
    }
}

/// The start of a user's text, as a message quotes it.
pub fn quoted(text: &str) -> String {
    const MOST_SHOWN: usize = 60;
    let mut shown: String = text.chars().take(MOST_SHOWN).collect();
    if shown.len() < text.len() {
        shown += "...";
    }
    format!("`{}`", shown.replace('\n', "\\n").replace('\r', "").replace('\t', "\\t"))
}
