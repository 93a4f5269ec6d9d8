//! What the game calls its records. Its files give only keys into its texts, which are not read.

use itertools::Itertools;

use crate::base::labels::{capitalised, in_words};

/// The records whose names in the game are not their types in words.
const OWN: [(&str, &str); 47] = [
    ("GOODY_BARBARIANS_WEAK", "Weak barbarians"),
    ("GOODY_BARBARIANS_STRONG", "Strong barbarians"),
    ("TECH_UTOPIA", "Communism"),
    ("UNIT_AMERICAN_NAVY_SEAL", "Navy SEAL"),
    ("UNIT_ARABIA_CAMELARCHER", "Camel Archer"),
    ("UNIT_ARTIST", "Great Artist"),
    ("UNIT_AT_INFANTRY", "Anti-Tank"),
    ("UNIT_AZTEC_JAGUAR", "Jaguar"),
    ("UNIT_BABYLON_BOWMAN", "Bowman"),
    ("UNIT_BYZANTINE_CATAPHRACT", "Cataphract"),
    ("UNIT_CARTHAGE_NUMIDIAN_CAVALRY", "Numidian Cavalry"),
    ("UNIT_CELTIC_GALLIC_WARRIOR", "Gallic Warrior"),
    ("UNIT_CHINA_CHOKONU", "Cho-Ko-Nu"),
    ("UNIT_EGYPT_WARCHARIOT", "War Chariot"),
    ("UNIT_ENGINEER", "Great Engineer"),
    ("UNIT_ENGLISH_REDCOAT", "Redcoat"),
    ("UNIT_ETHIOPIAN_OROMO_WARRIOR", "Oromo Warrior"),
    ("UNIT_FRENCH_MUSKETEER", "Musketeer"),
    ("UNIT_GERMAN_PANZER", "Panzer"),
    ("UNIT_GREEK_PHALANX", "Phalanx"),
    ("UNIT_HOLY_ROMAN_LANDSKNECHT", "Landsknecht"),
    ("UNIT_ICBM", "ICBM"),
    ("UNIT_INCAN_QUECHUA", "Quechua"),
    ("UNIT_INDIAN_FAST_WORKER", "Fast Worker"),
    ("UNIT_JAPAN_SAMURAI", "Samurai"),
    ("UNIT_KHMER_BALLISTA_ELEPHANT", "Ballista Elephant"),
    ("UNIT_KOREAN_HWACHA", "Hwacha"),
    ("UNIT_MALI_SKIRMISHER", "Skirmisher"),
    ("UNIT_MAYA_HOLKAN", "Holkan"),
    ("UNIT_MERCHANT", "Great Merchant"),
    ("UNIT_MOBILE_SAM", "Mobile SAM"),
    ("UNIT_MONGOL_KESHIK", "Keshik"),
    ("UNIT_NATIVE_AMERICA_DOG_SOLDIER", "Dog Soldier"),
    ("UNIT_NETHERLANDS_OOSTINDIEVAARDER", "East Indiaman"),
    ("UNIT_OTTOMAN_JANISSARY", "Janissary"),
    ("UNIT_PERSIA_IMMORTAL", "Immortal"),
    ("UNIT_PORTUGAL_CARRACK", "Carrack"),
    ("UNIT_PROPHET", "Great Prophet"),
    ("UNIT_ROME_PRAETORIAN", "Praetorian"),
    ("UNIT_RUSSIA_COSSACK", "Cossack"),
    ("UNIT_SAM_INFANTRY", "SAM Infantry"),
    ("UNIT_SCIENTIST", "Great Scientist"),
    ("UNIT_SPANISH_CONQUISTADOR", "Conquistador"),
    ("UNIT_SUMERIAN_VULTURE", "Vulture"),
    ("UNIT_VIKING_BESERKER", "Berserker"),
    ("UNIT_WORKBOAT", "Work Boat"),
    ("UNIT_ZULU_IMPI", "Impi"),
];

/// A record's label, where that is more than its short name in words. The game gives each word of a
/// tech or a unit a capital.
pub fn label(name: &str) -> Option<String> {
    if let Some((_, label)) = OWN.iter().find(|(own, _)| *own == name) {
        return Some((*label).to_owned());
    }
    let short = name.strip_prefix("TECH_").or(name.strip_prefix("UNIT_"))?;
    let titled = |word: &str| match word {
        "of" | "the" | "and" => word.to_owned(),
        _ => capitalised(word),
    };
    Some(in_words(&short.to_lowercase()).split(' ').map(titled).join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::civ4::figures::BUILT_IN;

    #[test]
    fn each_label_of_its_own_is_for_a_record_of_the_game() {
        let all =
            || BUILT_IN.goodies.keys().chain(BUILT_IN.techs.keys()).chain(BUILT_IN.units.keys());
        for (name, _) in OWN {
            assert!(all().any(|own| own == name), "{name}");
        }
        assert_eq!(label("TECH_CODE_OF_LAWS").unwrap(), "Code of Laws");
        assert_eq!(label("TECH_THE_WHEEL").unwrap(), "The Wheel");
    }
}
