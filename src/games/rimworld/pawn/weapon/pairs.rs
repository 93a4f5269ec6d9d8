//! The pairs of a weapon and a stuff that a kind's tags match, each with its price and commonality.

use crate::games::rimworld::defs::{Defs, Kind, Thing, Tool};
use crate::games::rimworld::forms::plain_class;
use crate::games::rimworld::prices::{Prices, Unpriced};
use crate::model::figure::{chance, figures, weight};

figures! {
    WeaponRules {
        /// A stuff whose multiplier for the weapon's best attack is below this is a poor match.
        poor_match_below: f64 as "weight",
        /// What that multiplies the stuff's commonality by.
        poor_match_factor: f64 as "weight",
        /// The chances that the quality is a step below the kind's, and that it is a step above.
        lower_quality_chance: f64 as "chance",
        higher_quality_chance: f64 as "chance",
    }
}

impl WeaponRules {
    pub const GAME: Self = Self {
        poor_match_below: 0.7,
        poor_match_factor: 0.01,
        lower_quality_chance: 0.1,
        higher_quality_chance: 0.1,
    };
}

#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub name: &'a str,
    pub weapon: &'a Thing,
    pub stuff: Option<(&'a str, &'a Thing)>,
    pub price: f64,
    pub commonality: f64,
    /// False if the kind insists on another stuff.
    pub suits_kind: bool,
}

impl Pair<'_> {
    /// Such as "MeleeWeapon_Club of Steel".
    pub fn in_words(&self) -> String {
        self.stuff
            .map_or_else(|| self.name.to_owned(), |(stuff, _)| format!("{} of {stuff}", self.name))
    }
}

pub fn is_ranged(weapon: &Thing) -> bool {
    let is_melee = |class: &str| {
        let own = plain_class(class).rsplit('.').next().unwrap_or_default();
        own.starts_with("Verb_Melee")
    };
    weapon.verbs.iter().any(|verb| !is_melee(&verb.verb_class))
}

/// The pairs, the cheapest first, and why any others have no price.
pub fn matching<'a>(
    (defs, kind): (&'a Defs, &Kind),
    rules: &WeaponRules,
    prices: &mut Prices<'a>,
) -> (Vec<Pair<'a>>, Vec<Unpriced<'a>>) {
    let (mut pairs, mut unpriced) = (Vec::new(), Vec::new());
    // The game leaves a name that it cannot resolve blank.
    let only = kind.weapon_stuff_override.as_deref().filter(|own| defs.things.contains_key(*own));
    for (name, weapon) in defs.things.iter().filter(|(_, own)| own.has_any_tag(&kind.weapon_tags)) {
        let multiplier = multiplier_stat(defs, weapon, prices);
        let share = |stuff: &Thing| {
            let own = multiplier.and_then(|stat| stuff.stat_bases.stat(stat)).unwrap_or(1.0);
            let is_poor = multiplier.is_some() && own < rules.poor_match_below;
            let commonality = stuff.stuff_props.as_ref().map_or(0.0, |own| own.commonality);
            commonality * if is_poor { rules.poor_match_factor } else { 1.0 }
        };
        let stuffs = defs.things.iter().filter(|(_, stuff)| weapon.can_be_made_of(stuff));
        let mut shares: Vec<_> =
            stuffs.map(|(name, own)| (Some((name.as_str(), own)), share(own))).collect();
        if weapon.stuff_categories.is_empty() {
            shares.push((None, 1.0));
        }
        let total: f64 = shares.iter().map(|(_, share)| share).sum();
        for (stuff, share) in shares {
            let commonality =
                if total > 0.0 { weapon.generate_commonality * share / total } else { 0.0 };
            let stuff_name = stuff.map(|(name, _)| name);
            let suits_kind = only.is_none() || only == stuff_name;
            match prices.made_of(name, stuff_name) {
                Ok(price) => {
                    pairs.push(Pair { name, weapon, stuff, price, commonality, suits_kind })
                }
                Err(why) => unpriced.push(why),
            }
        }
    }
    pairs.sort_by(|a, b| a.price.total_cmp(&b.price));
    (pairs, unpriced)
}

/// The stat of a stuff that multiplies the damage of a melee weapon's best attack.
fn multiplier_stat<'a>(defs: &'a Defs, weapon: &Thing, prices: &mut Prices<'a>) -> Option<&'a str> {
    let stronger = |best: &'_ Tool, own: &'_ Tool| own.power > best.power;
    let best = weapon.tools.iter().reduce(|best, own| if stronger(best, own) { own } else { best });
    let capacities = &best.filter(|_| !is_ranged(weapon))?.capacities;
    let (maneuver, own) =
        defs.maneuvers.iter().find(|(_, own)| capacities.contains(&own.required_capacity))?;
    let (damage, own) = defs.damages.get_key_value(&own.verb.melee_damage_def)?;
    let (category, own) = defs.armor_categories.get_key_value(&own.armor_category)?;
    let links =
        [("ManeuverDef", maneuver), ("DamageDef", damage), ("DamageArmorCategoryDef", category)];
    prices.sources.extend(links.map(|(table, name)| (table, name.as_str())));
    Some(own.mult_stat.as_str()).filter(|stat| !stat.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::rimworld::load::{EXPANSIONS, load};
    use crate::games::rimworld::prices::PriceRules;

    fn defs() -> Defs {
        load(None, &EXPANSIONS, &[]).unwrap().figures
    }

    #[test]
    fn pairs_have_the_prices_and_commonalities_of_the_reference() {
        let defs = defs();
        let weapon_tags = defs.things.values().flat_map(|own| own.weapon_tags.clone()).collect();
        let (kind, prices) =
            (Kind { weapon_tags, ..Kind::default() }, &mut Prices::new(&defs, &PriceRules::GAME));
        let (pairs, _) = matching((&defs, &kind), &WeaponRules::GAME, prices);
        for (name, price, commonality) in [
            ("Gun_Revolver", 135.4, 1.0),
            ("Gun_BoltActionRifle", 255.0, 1.0),
            ("Gun_AssaultRifle", 480.0, 1.0),
            ("Gun_Minigun", 1160.0, 1.0),
            ("Bow_Short", 44.64, 1.0),
            ("Gun_EmpLauncher", 505.0, 0.3),
            ("MeleeWeapon_Club of Steel", 80.32, 0.291545),
            ("MeleeWeapon_Club of BlocksGranite", 41.616, 0.058309),
            ("MeleeWeapon_Club of Jade", 205.0, 0.014577),
            ("MeleeWeapon_Knife of Steel", 63.48, 0.847458),
            ("MeleeWeapon_Knife of Uranium", 192.312, 0.042373),
            ("MeleeWeapon_Knife of Silver", 305.0, 0.042373),
            ("MeleeWeapon_LongSword of Steel", 255.0, 0.840336),
            ("MeleeWeapon_LongSword of WoodLog", 165.36, 0.008403),
            ("MeleeWeapon_LongSword of Gold", 10060.0, 0.016807),
        ] {
            let pair = pairs.iter().find(|own| own.in_words() == name).expect(name);
            assert_eq!(pair.price, price, "{name}");
            assert!((pair.commonality - commonality).abs() < 5.1e-7, "{name}");
        }
    }

    #[test]
    fn stuffs_and_implants_have_theirs() {
        let defs = defs();
        let mut prices = Prices::new(&defs, &PriceRules::GAME);
        for (name, price) in [
            ("Steel", 1.9),
            ("WoodLog", 1.2),
            ("Plasteel", 9.0),
            ("Uranium", 6.0),
            ("Silver", 1.0),
            ("Gold", 10.0),
            ("BlocksGranite", 0.9),
            ("Jade", 5.0),
            ("Obsidian", 5.0),
            ("BlocksVacstone", 2.0),
            ("Bioferrite", 0.75),
            ("CochlearImplant", 220.0),
            ("SimpleProstheticLeg", 260.0),
            ("HandTalon", 355.0),
            ("BionicEye", 1030.0),
        ] {
            assert_eq!(prices.of(name), Ok(price), "{name}");
        }
    }
}
