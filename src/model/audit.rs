//! What a game tells the study of a mod: what its files show, and which requests are worth sampling.

use std::path::Path;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::problem::{Problem, Spot};
use super::{Data, Definition, GameLoader, Inputs};
use crate::base::error::Result;
use crate::base::warning::Warning;
use crate::files::Files;
use crate::scenario::Setup;

/// One game's knowledge of its mods.
pub struct Auditor {
    /// The models that read its mods. The first is its main one.
    pub models: &'static [&'static Definition],
    /// The request keys that say which game is played, and so hold for every probe.
    pub shared_keys: &'static [&'static str],
    /// The column that says how many attempts a sample of that model took, if that can be many.
    pub effort: Option<&'static str>,
    /// Whether a folder is a mod of this game.
    pub recognises: fn(&dyn Files, &Path) -> bool,
    pub survey: fn(&Sides, &GameLoader) -> Result<Survey>,
    /// Why no sample of the first model can have a name in a column, under these inputs. The name is
    /// the one that the game's files know it by.
    pub why_never: fn(&mut Inputs, column: &str, name: &str) -> Result<Option<String>>,
}

/// The setups that a survey looks at. Their requests have only the shared keys.
#[derive(Clone)]
pub struct Sides {
    /// Everything but the mod.
    pub without: Setup,
    /// What changes are measured from: the same as `without`, or that with an earlier version.
    pub before: Setup,
    pub after: Setup,
}

/// All that the files show, with nothing sampled.
#[derive(Default)]
pub struct Survey {
    /// The names of the mods that `after` has and `without` lacks.
    pub mods: Vec<String>,
    /// Where the figures of `after` came from, and what to know about the game's own files.
    pub data: Data,
    pub warnings: Vec<Warning>,
    /// Those of every mod that is loaded.
    pub problems: Vec<Problem>,
    /// How many of them, from the first, show on loading, so that every command reports them.
    pub of_loading: usize,
    /// Why nothing else could be looked at, as a clause.
    pub obstacle: Option<&'static str>,
    pub never: Vec<Never>,
    /// The requests that may have moved, with the one that players meet most first.
    pub probes: Vec<Probe>,
    /// Every group, touched or not, with the number of its members. One that is left out, as children
    /// are, does not count towards "all", and shares no change with those that are listed.
    pub groups: IndexMap<String, usize>,
    pub nouns: Nouns,
    pub stated: Vec<Stated>,
    /// What the mod changes that no model reads, each in a sentence.
    pub unmodelled: Vec<String>,
    /// What was not checked, each in a sentence.
    pub unchecked: Vec<String>,
}

impl Survey {
    /// Whether a probe is of those in [`Self::groups`].
    pub fn is_listed(&self, probe: &Probe) -> bool {
        probe.audience.iter().any(|own| self.groups.contains_key(&own.group))
    }
}

/// What a game calls those whom a change befalls.
#[derive(Default)]
pub struct Nouns {
    /// Those who are generated, as in "All pawns".
    pub all: &'static str,
    /// Several groups, as in "factions".
    pub groups: &'static str,
    /// Several members of a group, as in "kinds".
    pub members: &'static str,
}

/// Something that can never be generated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Never {
    /// The sort of thing, such as "backstory", "degree" or "goody".
    pub what: String,
    pub def: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub degree: Option<i32>,
    /// Whole sentences, which do not repeat its name, so that things with one reason can be listed together.
    pub why: String,
    #[serde(flatten)]
    pub spot: Option<Spot>,
}

/// A request to measure on both sides. It stands for all who are generated alike.
pub struct Probe {
    pub model: &'static Definition,
    /// Each setting as `KEY=VALUE`.
    pub request: Vec<String>,
    /// What the game asked for in its place before the change, if that was something else.
    pub earlier_request: Option<Vec<String>>,
    pub audience: Vec<Member>,
    /// The defs or records that differ between the sides, and that it reads.
    pub defs: Vec<String>,
    /// The columns that those act on, by name or by family.
    pub causes: Vec<&'static str>,
    /// Other columns to look through, which may move in consequence.
    pub effects: Vec<&'static str>,
    /// Whether the request means nothing before the change.
    pub is_new: bool,
    pub is_exact: bool,
    /// The problem to report if samples fail. The share that does is put before its message.
    pub if_failing: Option<Problem>,
}

/// One of those whom players meet: a kind in a faction, or the huts of a difficulty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    /// As a rule a key of [`Survey::groups`], such as "Pirates" or "Deity".
    pub group: String,
    /// The def of the group, if it has one.
    pub group_def: Option<String>,
    /// The member's own def, in a group that has several.
    pub def: Option<String>,
}

/// A change that can be read off the files, such as that of a tech's cost.
pub struct Stated {
    /// Whom it befalls, such as "Noble".
    pub who: String,
    /// What it is listed under, with the changes like it. That is often its label.
    pub family: &'static str,
    /// What is measured: "Tech cost".
    pub label: &'static str,
    /// What it is measured of: "Bronze working".
    pub name: String,
    /// The value before and after. `None` is a side that lacks the thing.
    pub values: [Option<f64>; 2],
    pub defs: Vec<String>,
    /// A model and a request that show it, if there are any.
    pub shown_by: Option<(&'static Definition, Vec<String>)>,
}
