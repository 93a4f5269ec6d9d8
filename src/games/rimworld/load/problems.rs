//! What the game would log and survive.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::base::error::{Error, Result};
use crate::base::number::count;
use crate::base::source::{Place, Source};
use crate::base::warning::{Warning, WarningKind};

/// Of each kind, how many become warnings, and how many are kept for the report.
const MOST_WARNED: usize = 5;
const MOST_KEPT: usize = 500;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Pack,
    File,
    Patch,
    Def,
    Name,
}

impl Kind {
    fn plural(self) -> &'static str {
        match self {
            Self::Pack => "problems with the mod list",
            Self::File => "problems with files",
            Self::Patch => "patches that failed",
            Self::Def => "problems with defs",
            Self::Name => "names that match no def",
        }
    }
}

#[derive(Default)]
pub struct Problems {
    /// For each file read: its name in reports, and whether it is the game's own.
    files: HashMap<String, (String, bool)>,
    /// For each kind, the first few and the number of all.
    found: IndexMap<Kind, (Vec<String>, u64)>,
    /// The file, offset and message of each problem, since all children of a faulty def meet its fault.
    seen: HashSet<(usize, usize, String)>,
}

impl Problems {
    pub fn register(&mut self, path: &Path, name: String, is_official: bool) {
        self.files.insert(path.display().to_string(), (name, is_official));
    }

    pub fn name_of<'a>(&'a self, source: &'a Source) -> &'a str {
        self.files.get(&source.name).map_or(&source.name, |(name, _)| name)
    }

    pub fn is_official(&self, place: &Place) -> bool {
        self.files.get(&place.source.name).is_some_and(|(_, is_official)| *is_official)
    }

    pub fn note(&mut self, kind: Kind, place: Option<&Place>, message: &str) {
        let (file, start) =
            place.map_or((0, 0), |place| (Arc::as_ptr(&place.source).addr(), place.span.start));
        if !self.seen.insert((file, start, message.to_owned())) {
            return;
        }
        let is_kept = self.found.get(&kind).is_none_or(|(kept, _)| kept.len() < MOST_KEPT);
        let text = is_kept.then(|| match place {
            Some(place) => {
                let name = self.name_of(&place.source);
                format!(
                    "{name}:{}: {}",
                    place.line(),
                    message.replace(&place.source.name, "this file")
                )
            }
            None => message.to_owned(),
        });
        let (kept, all) = self.found.entry(kind).or_default();
        kept.extend(text);
        *all += 1;
    }

    /// Notes a fault in a mod, and says what came of it. A fault in the game's own files means a
    /// damaged install, and stays an error. So does going past a limit.
    pub fn survive(&mut self, kind: Kind, error: Error, outcome: &str) -> Result<()> {
        if error.is_limit() || error.place().is_none_or(|place| self.is_official(place)) {
            return Err(error);
        }
        self.note(kind, error.place(), &format!("{}; {outcome}.", error.message()));
        Ok(())
    }

    /// The warnings, which are summarised when there are many, and the longer list behind them.
    pub fn finish(self) -> (Vec<Warning>, Vec<String>) {
        let mut warnings = Vec::new();
        let mut listed = Vec::new();
        for (kind, (kept, all)) in self.found {
            warnings.extend(kept.iter().take(MOST_WARNED).cloned());
            if let more @ 1.. = all.saturating_sub(MOST_WARNED as u64) {
                warnings.push(format!(
                    "And {} more {}. The report and its JSON list up to {MOST_KEPT}.",
                    count(more),
                    kind.plural()
                ));
            }
            listed.extend(kept);
        }
        let warning = |text| Warning::new(WarningKind::ModProblem, text);
        (warnings.into_iter().map(warning).collect(), listed)
    }
}
