//! Which part of generation each field of a def bears on.

use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Topic {
    /// Everything from the age to the passions.
    Character,
    Weapon,
    Health,
    Raid,
}

/// The reasons for being unarmed are among an audit's problems.
pub const WEAPON_COLUMNS: [&str; 5] =
    ["weapon", "weapon_stuff", "weapon_quality", "weapon_price", "weapon_is_biocoded"];
#[rustfmt::skip]
pub const HEALTH_COLUMNS: [&str; 9] = [
    "is_healthy", "conditions", "scars", "missing_parts", "implants", "addictions", "pain", "sterilized",
    "pregnant",
];

#[rustfmt::skip]
const OF_WEAPON: [&str; 10] = [
    "weaponTags", "weaponMoney", "weaponStuffOverride", "itemQuality", "forceNormalGearQuality",
    "forceWeaponQuality", "minApparelQuality", "maxApparelQuality", "biocodeWeaponChance",
    "forbiddenWeaponClasses",
];
#[rustfmt::skip]
const OF_HEALTH: [&str; 28] = [
    "allowOldAgeInjuries", "ignoresPainShock", "techHediffsTags", "techHediffsDisallowTags",
    "techHediffsRequired", "techHediffsMoney", "techHediffsChance", "techHediffsMaxAmount",
    "chemicalAddictionChance", "forcedAddictions", "humanPregnancyChance", "missingParts", "startingHediffs",
    "techLevel", "generateWithXenogermReplicatingHediffChance", "statOffsets", "statFactors", "capMods",
    "painOffset", "painFactor", "hediffGiversCannotGive", "chemical", "addictionChanceFactor",
    "healthScaleFactor", "recipes", "body", "baseHealthScale", "hediffGiverSets",
];
#[rustfmt::skip]
const OF_RAID: [&str; 6] = [
    "combatPower", "maxPerGroup", "isFighter", "pawnGroupMakers", "maxPawnCostPerTotalPointsCurve",
    "combatPowerFactor",
];

impl Topic {
    /// That of a field of a kind, a faction, a race, a xenotype, a gene or a trait.
    pub fn of(field: &str) -> Self {
        let lists =
            [(Self::Weapon, &OF_WEAPON[..]), (Self::Health, &OF_HEALTH), (Self::Raid, &OF_RAID)];
        lists
            .into_iter()
            .find(|(_, own)| own.contains(&field))
            .map_or(Self::Character, |(topic, _)| topic)
    }
}

/// For a field that bears on the character, whether this change of it bears on health as well.
pub fn bears_on_health_too(field: &str, [old, new]: [&Value; 2]) -> bool {
    let thresholds = |degrees: &Value| -> Vec<Value> {
        let lists = degrees.as_array().into_iter().flatten();
        let lists = lists.flat_map(|degree| [&degree["statOffsets"], &degree["statFactors"]]);
        lists
            .map(|stats| stats["PainShockThreshold"].clone())
            .filter(|own| !own.is_null())
            .collect()
    };
    match field {
        "degreeDatas" => thresholds(old) != thresholds(new),
        "race" => ["body", "baseHealthScale", "hediffGiverSets", "lifeExpectancy"]
            .iter()
            .any(|&own| old[own] != new[own]),
        _ => field == "genes",
    }
}
