//! A saved pawn's weapon and hediffs, which show how it was generated only until play changes them.

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::{Value, json};

use super::pawn::NONE;
use super::scan::Element;
use crate::games::rimworld::defs::{Defs, Thing, named};

pub const WEAPON_COLUMNS: [&str; 3] = ["weapon", "weapon_stuff", "weapon_quality"];
pub const ADDICTIONS: &str = "addictions";
pub const HEALTH_COLUMNS: [&str; 4] = ["scars", "conditions", "implants", ADDICTIONS];

pub struct Kit {
    /// The cells of the [`WEAPON_COLUMNS`]. `None` if the save does not say.
    weapon: Option<[String; 3]>,
    /// The def of each hediff but the scars. `None` if the save does not say.
    hediffs: Option<Vec<String>>,
    scars: usize,
    /// Whether it is dead, downed or wounded, and so may have lost its weapon or gained a scar.
    has_suffered: bool,
}

impl Kit {
    pub fn read(pawn: &Element) -> Self {
        let weapon = pawn.items("equipment/equipment/innerList").first();
        let cell = |field| weapon.and_then(|own| own.text(field)).unwrap_or(NONE).to_owned();
        let hediffs = pawn.items("healthTracker/hediffSet/hediffs");
        let is_injury =
            |own: &&Element| own.text("def").is_some_and(|def| named::SCARS.contains(&def));
        let (injuries, others): (Vec<_>, Vec<_>) = hediffs.iter().partition(is_injury);
        let others = others.iter().filter_map(|own| own.text("def")).map(str::to_owned);
        Self {
            weapon: pawn
                .holds("equipment/equipment")
                .then(|| ["def", "stuff", "quality"].map(cell)),
            hediffs: pawn.holds("healthTracker/hediffSet").then(|| others.collect()),
            scars: injuries.iter().filter(|own| own.has("isPermanent")).count(),
            has_suffered: pawn.text("healthTracker/healthState").is_some_and(|own| own != "Mobile")
                || injuries.iter().any(|own| !own.has("isPermanent"))
                || hediffs.iter().any(|own| own.has("combatLogText")),
        }
    }

    /// A weapon that no kind's tags could give was put there by other rules, such as a quest's or a mod's.
    pub fn shows_weapon(&self, defs: &Defs) -> bool {
        let is_known = |name: &String| name == NONE || defs.things.contains_key(name);
        let is_drawn = |[weapon, stuff, _]: &[String; 3]| {
            (weapon == NONE || defs.things.get(weapon).is_some_and(Thing::is_weapon))
                && is_known(stuff)
        };
        !self.has_suffered
            && self.weapon.as_ref().is_some_and(is_drawn)
            && defs.things.values().any(Thing::is_weapon)
    }

    pub fn shows_health(&self, defs: &Defs) -> bool {
        !self.has_suffered && self.hediffs.is_some() && !defs.bodies.is_empty()
    }

    /// The cell of each of its columns. A hediff that no step of generation gives is in none.
    pub fn cells(&self, defs: &Defs) -> Vec<(&'static str, String)> {
        let held = || {
            self.hediffs
                .iter()
                .flatten()
                .map(String::as_str)
                .filter(|own| defs.hediffs.contains_key(*own))
        };
        let conditions = held().filter(|name| defs.conditions().contains(name)).unique().join(";");
        let implants = held().filter(|name| defs.implants().contains(name)).unique().join(";");
        let chemicals =
            defs.chemicals.iter().filter(|(_, own)| held().contains(own.addiction_hediff.as_str()));
        let health = [
            self.scars.to_string(),
            conditions,
            implants,
            chemicals.map(|(name, _)| name).join(";"),
        ];
        let weapon = WEAPON_COLUMNS.into_iter().zip(self.weapon.clone().unwrap_or_default());
        weapon.chain(HEALTH_COLUMNS.into_iter().zip(health)).collect()
    }

    /// What the save says, whether or not it is tested.
    pub fn fields(&self) -> IndexMap<String, Value> {
        let weapon = self
            .weapon
            .iter()
            .flat_map(|own| WEAPON_COLUMNS.into_iter().zip(own.iter().map(|own| json!(own))));
        let health = self
            .hediffs
            .iter()
            .flat_map(|own| [("scars", json!(self.scars)), ("hediffs", json!(own))]);
        weapon.chain(health).map(|(key, value)| (key.to_owned(), value)).collect()
    }
}
