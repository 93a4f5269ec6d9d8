//! Why a goody that is drawn cannot be received.

use std::fmt;

/// It displays as a clause.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Refusal {
    NoUnit,
    NoPromotion,
    /// It holds the first turn on which the goody can come, as does `EarlyForAttacker`.
    EarlyForExperience(i32),
    /// It holds the most hit points that the unit may have.
    TooHealthy(i32),
    NoCityForTech,
    NoTechToGive,
    OtherEra,
    OtherTerrain,
    NotResearching,
    UnitIsSpared,
    NoUnitOfClass,
    EarlyForAttacker(i32),
    AttackerInMultiplayer,
    OneCityChallenge,
    NoBarbarians,
    NoCityForBarbarians,
    /// It holds the distance that the city keeps safe.
    NearOnlyCity(i32),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoUnit => "no unit has entered the hut",
            Self::NoPromotion => "the unit cannot be promoted",
            Self::EarlyForExperience(turn) => {
                return write!(f, "no experience is given before turn {turn}");
            }
            Self::TooHealthy(hp) => return write!(f, "the unit has more than {} HP", hp.max(&0)),
            Self::NoCityForTech => "no tech is given before the first city",
            Self::NoTechToGive => "no hut tech can be researched from the `techs` that are known",
            Self::OtherEra => "it belongs to another era",
            Self::OtherTerrain => "its `bNaval` does not match the hut's tile",
            Self::NotResearching => "nothing is being researched",
            Self::UnitIsSpared => "the unit is spared bad goodies",
            Self::NoUnitOfClass => "its unit class has no default unit",
            Self::EarlyForAttacker(turn) => {
                return write!(f, "no unit that can attack is given before turn {turn}");
            }
            Self::AttackerInMultiplayer => "no unit that can attack is given in multiplayer",
            Self::OneCityChallenge => "no unit that founds cities is given in a One City Challenge",
            Self::NoBarbarians => "the No Barbarians option is on",
            Self::NoCityForBarbarians => "no barbarians come before the first city",
            Self::NearOnlyCity(tiles) => {
                return write!(f, "the hut is within {tiles} tiles of the only city");
            }
        })
    }
}
