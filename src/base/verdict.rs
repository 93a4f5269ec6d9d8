//! What a claim can come to. A scenario expects one, and the statistics give one.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Supported,
    Refuted,
    Inconclusive,
}

impl Verdict {
    pub const ALL: [Self; 3] = [Self::Supported, Self::Refuted, Self::Inconclusive];

    /// The verdict on a claim that is made of several.
    pub fn of_all(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts: Vec<Self> = parts.into_iter().collect();
        let worst = [Self::Refuted, Self::Inconclusive].into_iter().find(|own| parts.contains(own));
        worst.unwrap_or(Self::Supported)
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Supported => "supported",
            Self::Refuted => "refuted",
            Self::Inconclusive => "inconclusive",
        }
    }
}
