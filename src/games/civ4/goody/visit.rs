//! Who finds the hut and when, and which goodies that rules out.

use std::sync::LazyLock;

use indexmap::IndexMap;
use itertools::Itertools;

use super::refusal::Refusal;
use super::rules::{Prerequisite, Rules};
use crate::base::block::Type;
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::expr::Input;
use crate::games::civ4::figures::{Civ4, Goody, HIT_POINTS, Reference, Unit, names};
use crate::games::civ4::usual::spelling;
use crate::model::request::Request;

const MOST_TURNS: i32 = 100_000;
const MOST_CITIES: i32 = 10_000;
/// This distance stands for a player whose only city is on another landmass.
const FAR_AWAY: i32 = 100_000;

/// This unit stands in for the Warrior where a mod has none.
static PLAIN_UNIT: LazyLock<Unit> = LazyLock::new(|| Unit {
    combat_class: "UNITCOMBAT_MELEE".to_owned().into(),
    ..Unit::default()
});

/// The part of a request that only Caveman2Cosmos looks at.
struct Setting {
    era: Option<String>,
    is_at_sea: bool,
    is_researching: bool,
}

impl Setting {
    fn read(request: &mut Request, figures: &Civ4) -> Result<Self> {
        let eras = eras_of_goodies(figures);
        let place = |name: &String| {
            (name != "ERA_ANCIENT", figures.eras.get_index_of(name).unwrap_or(usize::MAX))
        };
        let first = eras.keys().map(place).position_min();
        request.default_to("era", first.map_or("none".to_owned(), |first| spelling(&eras, first)));
        let era = request.optional("era", |era| era.name("era", &names(&eras)))?;
        Ok(Self {
            era: era.and_then(|index| eras.keys().nth(index).cloned()),
            is_at_sea: request.get("at_sea").flag()?,
            is_researching: request.get("researching").flag()?,
        })
    }

    fn refusal(&self, goody: &Goody) -> Option<Refusal> {
        let has_units = goody.unit_class.is_some() || goody.barbarian_class.is_some();
        if goody.era.is_some() && self.era.as_deref() != Some(goody.era.name()) {
            Some(Refusal::OtherEra)
        } else if has_units && goody.is_naval != self.is_at_sea {
            Some(Refusal::OtherTerrain)
        } else {
            (goody.research != 0 && !self.is_researching).then_some(Refusal::NotResearching)
        }
    }
}

pub fn eras_of_goodies(figures: &Civ4) -> IndexMap<String, ()> {
    let named = figures.goodies.values().filter(|goody| goody.era.is_some());
    named.map(|goody| (goody.era.name().to_owned(), ())).collect()
}

/// The numbers of a request, which may be drawn anew for each hut.
#[derive(Clone, Copy, Default)]
pub struct Moment {
    pub turn: i32,
    pub hp: i32,
    pub cities: i32,
    /// The distance to the player's only city, or `None` if the request does not say.
    pub distance: Option<i32>,
    pub free_tiles: i32,
}

/// One of the numbers of a [`Moment`], with the values at which it starts to matter.
pub struct Axis {
    pub input: Input,
    /// The number's least value, then each value from which huts behave differently.
    pub steps: Vec<i32>,
    pub set: fn(&mut Moment, i32),
}

/// Where the draws from the list come from.
#[derive(Clone, Copy, PartialEq)]
pub enum DrawSource {
    Ideal,
    /// Draws are independent, but as uneven as the generator's 16 bits make them.
    SixteenBits,
    Game,
}

/// A request for huts: who finds them, and in what kind of game.
pub struct Visit<'a> {
    figures: &'a Civ4,
    rules: &'a Rules,
    full_hp: i32,
    /// The unit that enters the hut. `None` means that the borders grew over it.
    pub unit: Option<&'a Unit>,
    setting: Option<Setting>,
    fully_promoted: bool,
    /// The techs that are known and those that a hut can give, as positions in their file.
    pub known: Vec<usize>,
    pub techs: Vec<usize>,
    multiplayer: bool,
    no_barbarians: bool,
    one_city_challenge: bool,
    pub list_shares: bool,
    pub source: DrawSource,
    /// The moment that the axes fill in. It holds the distance when no axis does.
    pub base: Moment,
    pub axes: Vec<Axis>,
}

impl<'a> Visit<'a> {
    pub fn read(request: &mut Request, figures: &'a Civ4, rules: &'a Rules) -> Result<Self> {
        let units = names(&figures.units);
        let unit = request.optional("unit", |unit| {
            if unit.is("warrior") && units.position("warrior").is_none() {
                unit.resolve("warrior", &*PLAIN_UNIT)
            } else {
                unit.name("unit", &units).map(|index| &figures.units[index])
            }
        })?;
        let known = request.get("techs").names("tech", &names(&figures.techs))?;
        let mut visit = Self {
            figures,
            rules,
            full_hp: figures.define(HIT_POINTS, 1, 1_000_000)?,
            unit,
            setting: rules
                .draw
                .checks_setting
                .then(|| Setting::read(request, figures))
                .transpose()?,
            fully_promoted: request.get("fully_promoted").flag()?,
            techs: candidate_techs(figures, &known)?,
            known,
            multiplayer: request.get("multiplayer").flag()?,
            no_barbarians: request.get("no_barbarians").flag()?,
            one_city_challenge: request.get("one_city_challenge").flag()?,
            list_shares: request.get("list_shares").flag()?,
            source: request
                .optional("generator", |source| {
                    source.choice(&[
                        ("ideal", DrawSource::Ideal),
                        ("sixteen_bits", DrawSource::SixteenBits),
                        ("game", DrawSource::Game),
                    ])
                })?
                .unwrap_or(DrawSource::Ideal),
            base: Moment::default(),
            axes: Vec::new(),
        };

        request.default_to("hp", visit.full_hp);
        let mut whole =
            |key, low: i32, high: i32| request.get(key).input(Type::Whole, Bounds::new(low, high));
        let turns = [rules.experience.first_turn, rules.attacker.first_turn];
        visit.add_axis(whole("turn", 0, MOST_TURNS)?, turns, |moment, turn| moment.turn = turn);
        let too_healthy: Vec<i32> =
            figures.goodies.values().map(|goody| visit.most_hp_for(goody) + 1).collect();
        visit.add_axis(whole("hp", 1, visit.full_hp)?, too_healthy, |moment, hp| moment.hp = hp);
        visit.add_axis(whole("cities", 0, MOST_CITIES)?, [1, 2], |moment, cities| {
            moment.cities = cities
        });
        visit
            .add_axis(whole("free_tiles", 0, 8)?, 1..=8, |moment, tiles| moment.free_tiles = tiles);
        match request.optional("distance", |distance| {
            distance.input(Type::Whole, Bounds::new(1, FAR_AWAY))
        })? {
            Some(distance) => {
                let unsafe_from = [rules.barbarians.safe_distance + 1];
                visit.add_axis(distance, unsafe_from, |moment, distance| {
                    moment.distance = Some(distance)
                });
            }
            None => visit.base.distance = request.given("distance").map(|_| FAR_AWAY),
        }
        Ok(visit)
    }

    fn add_axis(
        &mut self,
        input: Input,
        changes: impl IntoIterator<Item = i32>,
        set: fn(&mut Moment, i32),
    ) {
        let bounds = input.bounds();
        let mut steps = vec![bounds.low as i32];
        steps.extend(changes.into_iter().filter(|&value| bounds.contains(value.into())));
        steps.sort_unstable();
        steps.dedup();
        self.axes.push(Axis { input, steps, set });
    }

    /// One moment for each combination of the axes' steps. The last axis changes fastest.
    pub fn moments(&self) -> Vec<Moment> {
        let moment = |steps: Vec<&i32>| {
            let mut moment = self.base;
            for (axis, &step) in self.axes.iter().zip(steps) {
                (axis.set)(&mut moment, step);
            }
            moment
        };
        self.axes.iter().map(|axis| &axis.steps).multi_cartesian_product().map(moment).collect()
    }

    /// Why a goody cannot be received, if it cannot. The game looks at its fields, never at its name.
    pub fn refusal(&self, name: &str, goody: &Goody, now: Moment) -> Result<Option<Refusal>> {
        if self.list_shares {
            return Ok(None);
        }
        let gives_xp = goody.experience > 0;
        let needs_damage = goody.damage_needed > 0;
        let can_be_promoted =
            self.unit.is_some_and(|unit| unit.combat_class.is_some()) && !self.fully_promoted;
        let (first_turn, most_hp) = (self.rules.experience.first_turn, self.most_hp_for(goody));
        let lacks_city = self.rules.tech.needs_city && now.cities == 0;
        let is_spared = self.unit.is_some_and(|unit| unit.avoids_bad_goodies);
        let tests = [
            ((gives_xp || needs_damage || goody.is_bad) && self.unit.is_none(), Refusal::NoUnit),
            (gives_xp && !can_be_promoted, Refusal::NoPromotion),
            (gives_xp && now.turn < first_turn, Refusal::EarlyForExperience(first_turn)),
            (needs_damage && now.hp > most_hp, Refusal::TooHealthy(most_hp)),
            (goody.gives_tech && self.techs.is_empty(), Refusal::NoTechToGive),
            (goody.gives_tech && lacks_city, Refusal::NoCityForTech),
            (goody.is_bad && is_spared, Refusal::UnitIsSpared),
        ];
        let failed = tests.into_iter().find_map(|(fails, refusal)| fails.then_some(refusal));
        if let refusal @ Some(_) = failed.or_else(|| self.setting.as_ref()?.refusal(goody)) {
            return Ok(refusal);
        }
        match self.refusal_of_unit(name, &goody.unit_class, now)? {
            None => self.refusal_of_barbarians(goody, now),
            refusal => Ok(refusal),
        }
    }

    fn most_hp_for(&self, goody: &Goody) -> i32 {
        let share =
            (i64::from(self.full_hp) * i64::from(goody.damage_needed.clamp(0, 200)) / 100) as i32;
        match self.rules.healing.prerequisite {
            Prerequisite::LeastDamage => self.full_hp - share,
            Prerequisite::MostHealth => share,
        }
    }

    fn refusal_of_unit(
        &self,
        goody: &str,
        class: &Reference,
        now: Moment,
    ) -> Result<Option<Refusal>> {
        let Some((class, unit)) = self.default_unit(class, goody)? else {
            return Ok(class.is_some().then_some(Refusal::NoUnitOfClass));
        };
        let first_turn = self.rules.attacker.first_turn;
        let if_attacker = (self.multiplayer.then_some(Refusal::AttackerInMultiplayer))
            .or((now.turn < first_turn).then_some(Refusal::EarlyForAttacker(first_turn)));
        let if_founder = self.one_city_challenge.then_some(Refusal::OneCityChallenge);
        if if_attacker.or(if_founder).is_none() {
            return Ok(None);
        }
        let found = unit.find(&self.figures.units, class).map_err(|error| {
            error.help(
                "its record matters before turn 20, in multiplayer and in a One City Challenge",
            )
        })?;
        let unit = &self.figures.units[found.expect("it names a unit")];
        let attacks = unit.strength > 0 && !unit.only_defends;
        Ok(if_attacker.filter(|_| attacks).or(if_founder.filter(|_| unit.founds_cities)))
    }

    fn refusal_of_barbarians(&self, goody: &Goody, now: Moment) -> Result<Option<Refusal>> {
        let safe = self.rules.barbarians.safe_distance;
        match (now.cities, now.distance) {
            _ if !goody.barbarian_class.is_some() => Ok(None),
            _ if self.no_barbarians => Ok(Some(Refusal::NoBarbarians)),
            (1, Some(distance)) => Ok((distance <= safe).then_some(Refusal::NearOnlyCity(safe))),
            (1, None) => {
                Err(Error::new("with one city, barbarians depend on the hut's `distance` from it")
                    .help(
                        "add `distance` to the request: a number of tiles, or \"none\" if the city \
                         is on another landmass",
                    ))
            }
            (cities, _) => Ok((cities == 0).then_some(Refusal::NoCityForBarbarians)),
        }
    }

    /// A class's name and the unit that it stands for, if any. Civilizations' own versions are not read.
    pub fn default_unit(
        &self,
        class: &Reference,
        owner: &str,
    ) -> Result<Option<(&'a str, &'a Reference)>> {
        let classes = &self.figures.unit_classes;
        let found = class.find(classes, owner)?.and_then(|index| classes.get_index(index));
        Ok(found
            .map(|(name, class)| (name.as_str(), &class.default_unit))
            .filter(|(_, unit)| unit.is_some()))
    }

    pub fn assumption(&self) -> Option<String> {
        self.unit.is_some_and(|unit| std::ptr::eq(unit, &*PLAIN_UNIT)).then(|| {
            "The files define no Warrior. In its place stands a unit that can be \
             promoted and can meet barbarians."
                .to_owned()
        })
    }
}

pub fn candidate_techs(figures: &Civ4, known: &[usize]) -> Result<Vec<usize>> {
    let mut candidates = Vec::new();
    for (index, tech) in figures.techs.values().enumerate() {
        if tech.is_in_huts
            && !tech.is_disabled
            && !known.contains(&index)
            && figures.approach(index, known)?.0
        {
            candidates.push(index);
        }
    }
    Ok(candidates)
}
