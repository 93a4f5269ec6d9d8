//! The ways in which a pawn in a save comes to differ from a new one.

use std::borrow::Cow;

use crate::model::observed::{Biased, Cause};

const fn cause(kind: &'static str, biases: Biased, reason: &'static str) -> Cause {
    Cause { kind, reason: Cow::Borrowed(reason), biases }
}

/// Traits add to skills, and so decide passions.
const BY_TRAITS: Biased = Biased::Only(&["traits", "skill", "passion"]);

pub const AGED: Cause =
    cause("aged", Biased::Only(&["age"]), "it may have been younger when it was generated");

pub const GREW_UP: Cause = cause("grew_up", Biased::All, "it grew up in play");

pub const PARENT: Cause = cause(
    "parent",
    Biased::All,
    "it is another pawn's parent, and may have been generated to fit, outside its kind's ages",
);

pub const MAYBE_RELATIVE: Cause = cause(
    "relative",
    Biased::All,
    "its kind never has its age, but a pawn that is generated as a parent or other relative can",
);

pub const CHOSEN: Cause = cause(
    "starting",
    Biased::All,
    "a player chose it on the start screen, or left it behind there",
);

pub const PASSED: Cause = cause(
    "passed_to_world",
    Biased::All,
    "it may have been generated for another faction, or for none",
);

pub const JOINED: Cause = cause(
    "joined",
    Biased::All,
    "it joined the player or was born in play, so its first kind and faction are lost",
);

pub const REUSED: Cause = cause(
    "reused",
    Biased::All,
    "it does not suit its kind, but the game may have reused a pawn of another",
);

pub const LEADER: Cause =
    cause("leader", Biased::Only(&["gender"]), "an ideoligion may have fixed this leader's gender");

pub const CREEPJOINER: Cause =
    cause("creepjoiner", Biased::All, "it is a creepjoiner, whose rules are not modelled");

pub const OTHER_RACE: Cause = cause("other_race", Biased::All, "its race is not that of its kind");

pub const CUSTOM_XENOTYPE: Cause =
    cause("custom_xenotype", Biased::All, "its xenotype is a player's own");

pub const ADDED_TRAITS: Cause = cause(
    "added_traits",
    BY_TRAITS,
    "it has a trait from the scenario, or from a gene that its xenotype lacks",
);

pub const OTHER_RULES: Cause = cause(
    "other_rules",
    Biased::All,
    "the model cannot produce it, but the save's version or mods may have other rules",
);
