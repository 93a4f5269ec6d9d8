//! The name of a rule set. Each model declares those that it has, beside its rules.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::error::Result;
use crate::base::names::loose;
use crate::base::source::Text;

const MOST_BYTES: usize = 32;

/// A name in its [`loose`] spelling, so that equal names are equal bytes. It is held inline to be `Copy`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RuleSet {
    bytes: [u8; MOST_BYTES],
    len: usize,
}

impl RuleSet {
    /// What the game's code does. It is the default.
    pub const GAME: Self = Self::named("game");
    /// What the public write-up describes.
    pub const DOCUMENTED: Self = Self::named("documented");
    /// The rule sets that every model has.
    pub const USUAL: &[Self] = &[Self::GAME, Self::DOCUMENTED];

    /// Another spelling of [`GAME`](Self::GAME).
    #[allow(non_upper_case_globals)]
    pub const Game: Self = Self::GAME;

    /// Declares a rule set. Its name has only lower-case letters and digits.
    pub const fn named(name: &str) -> Self {
        let mut bytes = [0; MOST_BYTES];
        bytes.split_at_mut(name.len()).0.copy_from_slice(name.as_bytes());
        Self { bytes, len: name.len() }
    }

    /// Reads a name as it was typed. Whether the model has that rule set is checked when it is built.
    pub fn parse(text: &Text) -> Result<Self> {
        let name = loose(text);
        if name.len() > MOST_BYTES {
            let error = text.error(format!("no model has a rule set `{}`", text.value));
            return Err(error.help("`oddsmith models MODEL` lists those of a model"));
        }
        Ok(Self::named(&name))
    }

    pub fn word(&self) -> &str {
        str::from_utf8(&self.bytes[..self.len]).expect("the bytes are those of a whole string")
    }
}

impl fmt::Debug for RuleSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.word().fmt(f)
    }
}

impl Serialize for RuleSet {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.word())
    }
}

impl<'de> Deserialize<'de> for RuleSet {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let word = Text::standalone("the findings", &String::deserialize(input)?);
        Self::parse(&word).map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_read_loosely_and_survives_serde() {
        let parse = |text: &str| RuleSet::parse(&Text::argument(text));
        let typed = parse("House-Rules 2").unwrap();
        assert_eq!(typed, RuleSet::named("houserules2"));
        let json = serde_json::to_string(&typed).unwrap();
        assert_eq!(json, r#""houserules2""#);
        assert_eq!(serde_json::from_str::<RuleSet>(&json).unwrap(), typed);
        assert!(parse(&"é".repeat(17)).is_err());
    }
}
