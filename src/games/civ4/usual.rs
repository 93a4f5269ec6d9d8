//! The settings that a request has unless it says otherwise: the game's usual ones, or a mod's nearest.

use indexmap::IndexMap;

use super::figures::{BUILT_IN, Civ4, names, short_name};
use crate::base::error::Result;
use crate::model::request::Request;

const DIFFICULTY: &str = "HANDICAP_NOBLE";
const WORLD: &str = "WORLDSIZE_STANDARD";
const SPEED: &str = "GAMESPEED_NORMAL";
const TECH: &str = "TECH_BRONZE_WORKING";

/// Each is a position in its file, and `None` only if there is nothing to choose from.
impl Civ4 {
    pub fn usual_difficulty(&self) -> Option<usize> {
        nearest_rung(&self.handicaps, &BUILT_IN.handicaps, DIFFICULTY, |own| own.research_percent)
    }

    pub fn usual_world(&self) -> Option<usize> {
        nearest_rung(&self.worlds, &BUILT_IN.worlds, WORLD, |own| own.research_percent)
    }

    /// Normal, or else the speed whose growth is nearest to 100%.
    pub fn usual_speed(&self) -> Option<usize> {
        let gap = |&index: &usize| (self.speeds[index].growth_percent - 100).abs();
        self.speeds.get_index_of(SPEED).or_else(|| (0..self.speeds.len()).min_by_key(gap))
    }

    pub fn usual_era(&self) -> Option<usize> {
        (!self.eras.is_empty()).then_some(0)
    }

    /// Bronze Working, or else the tech whose cost is nearest to that one's in the game.
    pub fn usual_tech(&self) -> Option<usize> {
        let cost = BUILT_IN.techs[TECH].cost;
        let open = self.techs.iter().enumerate().filter(|(_, (_, tech))| !tech.is_disabled);
        let found = open.min_by_key(|(_, (name, tech))| (*name != TECH, tech.cost.abs_diff(cost)));
        found.map(|(index, _)| index)
    }

    pub fn read_difficulty(&self, request: &mut Request) -> Result<usize> {
        read(request, "difficulty", "difficulty", &self.handicaps, self.usual_difficulty())
    }

    pub fn read_world(&self, request: &mut Request) -> Result<usize> {
        read(request, "world", "world size", &self.worlds, self.usual_world())
    }

    pub fn read_speed(&self, request: &mut Request) -> Result<usize> {
        read(request, "speed", "speed", &self.speeds, self.usual_speed())
    }

    pub fn read_era(&self, request: &mut Request) -> Result<usize> {
        read(request, "era", "era", &self.eras, self.usual_era())
    }
}

fn read<T>(
    request: &mut Request,
    key: &str,
    what: &str,
    records: &IndexMap<String, T>,
    usual: Option<usize>,
) -> Result<usize> {
    let usual = usual.ok_or_else(|| request.error(key, format!("the files define no {what}")))?;
    request.replace_default(key, spelling(records, usual));
    request.get(key).name(what, &names(records))
}

/// A record's short name, or its type where the short one could be taken for something else.
pub fn spelling<T>(records: &IndexMap<String, T>, index: usize) -> String {
    let (name, _) = records.get_index(index).expect("it is a record's position");
    let short = short_name(name);
    let is_unique = records.keys().filter(|other| short_name(other) == short).count() == 1;
    let is_word = short.starts_with(char::is_alphabetic)
        && !["all", "none", "true", "false", "inf", "nan"].contains(&short.as_str());
    if is_unique && is_word { short } else { name.clone() }
}

/// The record that is nearest to `usual`, one of the game's own. If all have the game's names, that
/// goes by the game's order. Otherwise it goes by `figure`, and then by the place in the file.
fn nearest_rung<T>(
    records: &IndexMap<String, T>,
    games_own: &IndexMap<String, T>,
    usual: &str,
    figure: fn(&T) -> i32,
) -> Option<usize> {
    let (rung, _, record) = games_own.get_full(usual).expect("the game has its usual settings");
    let has_games_names = records.keys().all(|name| games_own.contains_key(name));
    let place = rung * records.len() / games_own.len();
    let gap = |&(index, (name, own)): &(usize, (&String, &T))| {
        let rungs =
            games_own.get_index_of(name).filter(|_| has_games_names).map(|own| own.abs_diff(rung));
        (name != usual, rungs, figure(own).abs_diff(figure(record)), index.abs_diff(place))
    };
    records.iter().enumerate().min_by_key(gap).map(|(index, _)| index)
}
