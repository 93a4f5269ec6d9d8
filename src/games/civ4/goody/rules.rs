//! What the game's code fixes about huts, and where the forum write-up differs from it.

use serde::{Deserialize, Serialize};

use crate::games::civ4::code::Lineage;
use crate::model::figure::{span, tries};
use crate::scenario::RuleSet;

/// The code of K-Mod, and of the mods that are built on it.
const KMOD: RuleSet = RuleSet::labelled("kmod", "K-Mod");
/// The code of Caveman2Cosmos.
const CAVEMAN2COSMOS: RuleSet = RuleSet::labelled("caveman2cosmos", "Caveman2Cosmos");

pub const RULE_SETS: &[RuleSet] = &[RuleSet::GAME, RuleSet::DOCUMENTED, KMOD, CAVEMAN2COSMOS];

/// The rule set that follows a mod's code, if there is one besides the game's.
pub fn rules_of(lineage: Lineage) -> Option<RuleSet> {
    match lineage {
        Lineage::Game | Lineage::AdvCiv => None,
        Lineage::KMod => Some(KMOD),
        Lineage::Caveman2Cosmos => Some(CAVEMAN2COSMOS),
    }
}

#[derive(Serialize, Deserialize)]
pub struct Rules {
    pub gold: Gold,
    pub healing: Healing,
    pub experience: FirstTurn,
    /// A free unit that can attack.
    pub attacker: FirstTurn,
    pub tech: Tech,
    pub barbarians: Barbarians,
    pub draw: Draw,
}

#[derive(Serialize, Deserialize)]
pub struct Draw {
    /// Whether the draw is from the whole list and is repeated, or once from what is allowed.
    pub retries: bool,
    /// Whether a goody's `EraType`, `bNaval` and `iResearch` can refuse it.
    pub checks_setting: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Gold {
    pub roll_includes_bound: bool,
    /// Whether the rolls count only if `iGold` is not zero.
    pub rolls_need_base: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Healing {
    pub prerequisite: Prerequisite,
}

/// What `iDamagePrereq` is a percentage of.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Prerequisite {
    LeastDamage,
    MostHealth,
}

#[derive(Serialize, Deserialize)]
pub struct FirstTurn {
    #[serde(deserialize_with = "span")]
    pub first_turn: i32,
}

#[derive(Serialize, Deserialize)]
pub struct Tech {
    pub needs_city: bool,
    #[serde(deserialize_with = "scores")]
    pub roll_sides: i32,
}

#[derive(Serialize, Deserialize)]
pub struct Barbarians {
    /// How far a player's only city keeps them away.
    #[serde(deserialize_with = "span")]
    pub safe_distance: i32,
    pub count: Count,
    #[serde(deserialize_with = "tries")]
    pub roll_sides: i32,
    pub always_one: bool,
}

/// How `iMinBarbarians` and the roll for each free tile make a number of barbarians.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Count {
    /// Every tile rolls once, and a total that falls short is raised to the minimum.
    RaisedToMinimum,
    /// The minimum comes first, and every tile that is left rolls once.
    AddedToMinimum,
    /// Every tile rolls twice, and the total is then raised to the minimum.
    TwoPasses,
}

fn scores<'de, D: serde::Deserializer<'de>>(source: D) -> Result<i32, D::Error> {
    span(source).and_then(|sides| {
        if sides > 0 { Ok(sides) } else { Err(serde::de::Error::custom("a roll needs a side")) }
    })
}

impl Rules {
    pub fn preset(set: RuleSet) -> Self {
        let is_game = set != RuleSet::DOCUMENTED;
        let is_caveman = set == CAVEMAN2COSMOS;
        Self {
            gold: Gold { roll_includes_bound: !is_game, rolls_need_base: is_caveman },
            draw: Draw { retries: !is_caveman, checks_setting: is_caveman },
            healing: Healing {
                prerequisite: if is_game {
                    Prerequisite::LeastDamage
                } else {
                    Prerequisite::MostHealth
                },
            },
            experience: FirstTurn { first_turn: 10 },
            attacker: FirstTurn { first_turn: 20 },
            tech: Tech { needs_city: is_game && set != KMOD, roll_sides: 10_000 },
            barbarians: Barbarians {
                safe_distance: 7,
                count: if is_game { Count::RaisedToMinimum } else { Count::AddedToMinimum },
                roll_sides: if is_game { 100 } else { 101 },
                always_one: !is_game,
            },
        }
    }
}
