//! What the game logs, or fails on, while it generates a pawn.

use std::fmt;

use crate::model::problem::ProblemKind;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fault {
    pub kind: ProblemKind,
    /// The kind, faction or race in which it can be mended.
    pub def: String,
    /// Whole sentences: what is wrong, and what the game then does.
    pub message: String,
    pub fix: String,
}

impl Fault {
    pub fn new(def: &str, message: String, fix: &str) -> Self {
        Self { kind: ProblemKind::Generation, def: def.to_owned(), message, fix: fix.to_owned() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.message, self.fix)
    }
}
