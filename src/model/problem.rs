//! What is wrong with a mod, as data.

use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Data;
use crate::base::number::count;
use crate::base::warning::{Warning, WarningKind};

/// Of each kind, how many problems become warnings, and how many stand in a result's provenance.
const MOST_WARNED: usize = 5;
const MOST_LISTED: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Problem {
    pub kind: ProblemKind,
    pub severity: Severity,
    /// What the game loses by it.
    pub cost: Cost,
    /// The name of the mod that is at fault.
    #[serde(rename = "mod")]
    pub owner: Option<String>,
    /// The mod's name, and then the path within it.
    pub file: Option<String>,
    pub line: Option<usize>,
    /// The def or record at fault.
    pub def: Option<String>,
    /// That def, and the others that it concerns.
    pub defs: Vec<String>,
    /// Whole sentences: what is wrong, and what comes of it.
    pub message: String,
    /// What to do about it. A note has none.
    pub fix: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// The game drops something, or logs an error for every player.
    Error,
    Warning,
    /// Nothing is known to be wrong, but something was not read or not applied.
    Note,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cost {
    ModList,
    File,
    Def,
    /// What a def would have inherited.
    Inheritance,
    Patch,
    /// A pawn that could not be generated.
    Pawn,
    Field,
    Entry,
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProblemKind {
    /// Dependencies, load order, versions and folders.
    ModList,
    BadFile,
    FailedPatch,
    /// A patch that runs, but probably not as it was meant to.
    DoubtfulPatch,
    UnknownType,
    UnknownField,
    BadValue,
    /// A name that matches no def.
    UnknownName,
    BadParent,
    Duplicate,
    /// One of the checks that RimWorld runs as it starts in development mode.
    StartupCheck,
    EmptyPool,
    FailedTries,
    /// A kind whose pawns can come without a weapon.
    Unarmed,
    /// A faction whose raids can come out with nobody in them.
    EmptyRaid,
    /// Any other fault that shows only while the game generates something.
    Generation,
    /// A tag that only the mod's own code can give a meaning.
    ForeignTag,
    /// Something that the mod has, but that can never come up.
    NeverSeen,
    /// A class or a field that belongs to a mod's code.
    NotRead,
}

impl ProblemKind {
    pub fn plural(self) -> &'static str {
        match self {
            Self::ModList => "problems with the mod list",
            Self::BadFile => "problems with files",
            Self::FailedPatch => "patches that failed",
            Self::DoubtfulPatch => "doubtful patches",
            Self::UnknownType => "unknown types",
            Self::UnknownField => "unknown or misspelt fields",
            Self::BadValue => "bad values",
            Self::UnknownName => "names that match no def",
            Self::BadParent => "problems with inheritance",
            Self::Duplicate => "things that are given twice",
            Self::StartupCheck => "failed start-up checks",
            Self::EmptyPool => "empty pools of backstories",
            Self::FailedTries => "kinds that fail all their tries",
            Self::Unarmed => "kinds that come unarmed",
            Self::EmptyRaid => "factions whose raids come out empty",
            Self::Generation => "faults while generating",
            Self::ForeignTag => "tags that the game does not have",
            Self::NeverSeen => "things that can never come up",
            Self::NotRead => "parts that were not read",
        }
    }
}

impl Problem {
    pub fn error(kind: ProblemKind, cost: Cost, message: impl Into<String>) -> Self {
        Self {
            kind,
            severity: Severity::Error,
            cost,
            owner: None,
            file: None,
            line: None,
            def: None,
            defs: Vec::new(),
            message: message.into(),
            fix: String::new(),
        }
    }

    pub fn warning(kind: ProblemKind, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(kind, Cost::Nothing, message) }
    }

    pub fn note(message: impl Into<String>) -> Self {
        Self { severity: Severity::Note, ..Self::warning(ProblemKind::NotRead, message) }
    }

    pub fn fix(self, fix: impl Into<String>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    /// Names a def that it concerns. The first that is named is the one at fault.
    pub fn about(mut self, def: &str) -> Self {
        if !def.is_empty() && !self.defs.iter().any(|known| known == def) {
            self.def.get_or_insert_with(|| def.to_owned());
            self.defs.push(def.to_owned());
        }
        self
    }

    pub fn at(self, spot: Spot) -> Self {
        Self { owner: Some(spot.owner), file: Some(spot.file), line: spot.line, ..self }
    }

    /// Its file and line, as editors take them.
    pub fn whereabouts(&self) -> Option<String> {
        let file = self.file.as_ref()?;
        Some(self.line.map_or_else(|| file.clone(), |line| format!("{file}:{line}")))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(whereabouts) = self.whereabouts() {
            write!(f, "{whereabouts}: ")?;
        }
        match self.defs.as_slice() {
            [] => {}
            [only] => write!(f, "{only}: ")?,
            [first, rest @ ..] => write!(f, "{first} and {} more: ", count(rest.len() as u64))?,
        }
        write!(f, "{}", format!("{} {}", self.message, self.fix).trim_end())
    }
}

/// The first problem with each key, which takes on the defs of the others.
pub fn merged_by<K: Hash + Eq>(
    problems: impl IntoIterator<Item = Problem>,
    key: impl Fn(&Problem) -> K,
) -> Vec<Problem> {
    let mut merged: IndexMap<K, Problem> = IndexMap::new();
    for problem in problems {
        let first = merged.entry(key(&problem)).or_insert_with(|| problem.clone());
        first.defs = first.defs.iter().chain(&problem.defs).unique().cloned().collect();
    }
    merged.into_values().collect()
}

/// A place in a mod's files, as a report names it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    /// The name of the mod.
    #[serde(rename = "mod")]
    pub owner: String,
    /// The mod's name, and then the path within it.
    pub file: String,
    pub line: Option<usize>,
}

impl Data {
    /// Lists the first problems of each kind, both as sentences and as data.
    pub fn list_problems(&mut self, problems: &[Problem]) {
        let listed =
            by_kind(problems).into_values().flat_map(|all| all.into_iter().take(MOST_LISTED));
        self.problem_details = listed.cloned().collect();
        self.problems = self.problem_details.iter().map(Problem::to_string).collect();
    }
}

/// A warning for each of the first few problems of a kind, and one that counts the rest.
pub fn warnings(problems: &[Problem]) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (kind, mut all) in by_kind(problems) {
        // One slip that is made many times must leave room for the others.
        let mut times: HashMap<&str, usize> = HashMap::new();
        all.sort_by_cached_key(|own| {
            *times.entry(&own.message).and_modify(|n| *n += 1).or_default()
        });
        let about = match kind {
            ProblemKind::NotRead => WarningKind::ModCode,
            _ => WarningKind::ModProblem,
        };
        // A last one takes no more room than the line that would count it.
        let shown = if all.len() == MOST_WARNED + 1 { all.len() } else { MOST_WARNED };
        let mut texts: Vec<String> = all.iter().take(shown).map(ToString::to_string).collect();
        if let more @ 1.. = all.len() - texts.len() {
            let more = count(more as u64);
            texts.push(format!("And {more} more {}. `oddsmith audit` lists them.", kind.plural()));
        }
        warnings.extend(texts.into_iter().map(|text| Warning::new(about, text)));
    }
    warnings
}

fn by_kind(problems: &[Problem]) -> IndexMap<ProblemKind, Vec<&Problem>> {
    let mut kinds: IndexMap<_, Vec<_>> = IndexMap::new();
    for problem in problems {
        kinds.entry(problem.kind).or_default().push(problem);
    }
    kinds
}
