//! What a result takes for granted. Each note has a kind, so that nothing has to read its words.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

const AS_PLAYED: &str = "How the game is played is an assumption";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Assumed {
    /// What the request, and not the game, rolls.
    Drawn,
    /// The keys of the request that say how people play.
    AsPlayed,
    /// A rule that could not be checked against the game.
    Unverified,
    /// What the game has and the model has not.
    LeftOut,
    Other,
}

/// The assumptions in the order that they were noted, each once.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Json", into = "Json")]
pub struct Assumptions(IndexMap<String, Assumed>);

impl Assumptions {
    fn note(&mut self, kind: Assumed, text: impl Into<String>) {
        self.0.insert(text.into(), kind);
    }

    pub fn push(&mut self, text: String) {
        self.note(Assumed::Other, text);
    }

    pub fn extend(&mut self, texts: impl IntoIterator<Item = String>) {
        for text in texts {
            self.push(text);
        }
    }

    /// Every chart of the result will say this, or else that some rules are unverified.
    pub fn unverified(&mut self, text: &str) {
        self.note(Assumed::Unverified, text);
    }

    /// Every chart of the result will say this, if it is short.
    pub fn left_out(&mut self, text: &str) {
        self.note(Assumed::LeftOut, text);
    }

    /// `keys` are those that say how people play, each with its value.
    pub fn as_played(&mut self, keys: &str) {
        self.note(Assumed::AsPlayed, format!("{AS_PLAYED}: {keys}."));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, Assumed)> {
        self.0.iter().map(|(text, kind)| (text, *kind))
    }

    pub fn of_kind(&self, wanted: Assumed) -> impl Iterator<Item = &String> {
        self.iter().filter(move |(_, kind)| *kind == wanted).map(|(text, _)| text)
    }

    pub fn has(&self, kind: Assumed) -> bool {
        self.of_kind(kind).next().is_some()
    }

    pub fn contains(&self, text: &str) -> bool {
        self.0.contains_key(text)
    }

    /// Puts a note before all the others.
    pub fn lead_with(&mut self, kind: Assumed, text: String) {
        self.0.shift_insert(0, text, kind);
    }

    /// Adds another run's. Where their lists of keys differ, neither is true of both runs.
    pub fn join(&mut self, other: &Self) {
        let before = self.0.len();
        self.0.retain(|text, kind| *kind != Assumed::AsPlayed || other.contains(text));
        if self.0.len() < before {
            self.note(Assumed::AsPlayed, format!("{AS_PLAYED}."));
        }
        for (text, kind) in other.iter().filter(|(_, kind)| *kind != Assumed::AsPlayed) {
            self.note(kind, text);
        }
    }
}

/// The sentences are a plain list in format 1, so their kinds stand beside it.
#[derive(Serialize, Deserialize)]
struct Json {
    assumptions: Vec<String>,
    assumption_kinds: Vec<Assumed>,
}

impl From<Assumptions> for Json {
    fn from(Assumptions(notes): Assumptions) -> Self {
        let (assumptions, assumption_kinds) = notes.into_iter().unzip();
        Self { assumptions, assumption_kinds }
    }
}

impl From<Json> for Assumptions {
    fn from(json: Json) -> Self {
        Self(json.assumptions.into_iter().zip(json.assumption_kinds).collect())
    }
}
