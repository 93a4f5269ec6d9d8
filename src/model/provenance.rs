//! What a result rests on: the request, the figures, their files and the assumptions.

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::problem::Problem;
use super::{Assumptions, Chosen};
use crate::base::warning::{Warning, WarningKind};
use crate::scenario::RuleSet;

/// All that a result rests on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Provenance {
    pub rules: RuleSet,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<usize>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub exact: bool,
    /// The whole request, defaults included.
    pub request: IndexMap<String, Value>,
    /// The keys of the request that captions name.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub chosen: IndexMap<String, Chosen>,
    pub set: IndexMap<String, Value>,
    pub data: Data,
    #[serde(flatten)]
    pub assumptions: Assumptions,
    #[serde(default, skip_serializing_if = "Varying::is_empty")]
    pub varying: Varying,
    /// What the points of a sweep share. A default can follow a swept key, so it is not all of the above.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) at_points: Option<Box<Self>>,
}

/// In a provenance that stands for several runs, what is not the same in all of them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Varying {
    /// The request keys and the changed figures that differ.
    pub keys: IndexSet<String>,
    pub game: bool,
}

impl Varying {
    fn is_empty(&self) -> bool {
        self.keys.is_empty() && !self.game
    }
}

impl Provenance {
    /// That of results which share their figures and nothing else.
    pub fn of(data: Data) -> Self {
        Self {
            rules: RuleSet::GAME,
            group: None,
            exact: false,
            request: IndexMap::new(),
            chosen: IndexMap::new(),
            set: IndexMap::new(),
            data,
            assumptions: Assumptions::default(),
            varying: Varying::default(),
            at_points: None,
        }
    }

    /// Keeps what is also true of another run, and takes on its assumptions and files.
    pub fn share_with(&mut self, other: &Self) {
        for (own, theirs) in [(&mut self.request, &other.request), (&mut self.set, &other.set)] {
            let differs = |key: &&String| own.get(*key) != theirs.get(*key);
            self.varying.keys.extend(own.keys().chain(theirs.keys()).filter(differs).cloned());
            own.retain(|key, value| theirs.get(key) == Some(value));
        }
        self.chosen.retain(|key, _| self.request.contains_key(key));
        self.varying.game |= self.data.game != other.data.game;
        if self.data.files != other.data.files {
            let files: IndexSet<&String> =
                self.data.files.iter().chain(&other.data.files).collect();
            self.data.files = files.into_iter().cloned().collect();
        }
        self.assumptions.join(&other.assumptions);
    }

    /// Notes the runs that were made of this one at the points of a sweep.
    pub fn with_points<'a>(mut self, points: impl IntoIterator<Item = &'a Self>) -> Self {
        for point in points {
            match &mut self.at_points {
                Some(shared) => shared.share_with(point),
                None => self.at_points = Some(Box::new(point.clone())),
            }
        }
        self
    }

    /// What is true of every point of the sweep, or else of the run as it is written.
    pub fn as_shown(&self, is_swept: bool) -> &Self {
        self.at_points.as_deref().filter(|_| is_swept).unwrap_or(self)
    }
}

/// Where the figures came from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Data {
    pub game: String,
    /// Paths relative to the game's folder or a mod's. Built-in figures have none.
    pub files: Vec<String>,
    /// The mods, in the order that they were loaded.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mods: Vec<Mod>,
    /// What the game would log on loading them. The warnings give only the first of each kind.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<String>,
    /// The same problems as data.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problem_details: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mod {
    pub name: String,
    pub id: String,
    pub has_code: bool,
    /// The name of its folder, if it was loaded in place of another version of itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
}

impl Mod {
    pub fn warning(&self) -> Option<Warning> {
        self.has_code.then(|| {
            let text =
                format!("{} has code (a DLL): its data was read, its code was not.", self.name);
            Warning::new(WarningKind::ModCode, text)
        })
    }
}
