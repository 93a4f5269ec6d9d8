//! The changes that can be read off the files: tech costs, percentages and defines.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::label;
use crate::games::civ4::faults::briefly;
use crate::games::civ4::figures::{Civ4, Goody, Tech, VERSION};
use crate::games::civ4::research::{cost_of, usual_percents};
use crate::games::civ4::usual::spelling;
use crate::games::civ4::{ANIMAL, GOODY, RESEARCH};
use crate::model::Definition;
use crate::model::audit::Stated;

pub fn changes(old: &Civ4, new: &Civ4) -> Vec<Stated> {
    let section = |who, key| (who, Some(key));
    let difficulties =
        Section::new(section("Difficulties", "difficulty"), &old.handicaps, &new.handicaps);
    let speeds = Section::new(section("Game speeds", "speed"), &old.speeds, &new.speeds);
    let worlds = Section::new(section("World sizes", "world"), &old.worlds, &new.worlds);
    let eras = Section::new(section("Starting eras", "era"), &old.eras, &new.eras);
    let goodies = Section::new(("Goodies", None), &old.goodies, &new.goodies);
    let techs = Section::new(("Techs", None), &old.techs, &new.techs);
    let units = Section::new(section("Units", "unit"), &old.units, &new.units);
    let defines = Section::new(("Defines", None), &old.defines, &new.defines);

    let research = "Research percent";
    let kept =
        |all: Vec<Stated>| all.into_iter().filter(|own| !own.values.contains(&None)).collect();
    let healing = |goody: &Goody| goody.healing;
    let mut defines = defines.changes("Value", &RESEARCH, |value| *value);
    defines.retain(|own| own.defs != [VERSION]);
    for define in &mut defines {
        define.family = "Global defines";
        define.name = define.defs.concat();
    }
    let all = [
        tech_costs(old, new),
        difficulties.changes(research, &RESEARCH, |own| own.research_percent),
        speeds.changes(research, &RESEARCH, |own| own.research_percent),
        worlds.changes(research, &RESEARCH, |own| own.research_percent),
        eras.changes(research, &RESEARCH, |own| own.research_percent),
        difficulties.changes("Animal attack percent", &ANIMAL, |own| own.animal_attack_percent),
        // The usual hut shows none of these.
        speeds.changes("Hut gold percent", &GOODY, |own| own.growth_percent),
        kept(techs.changes("Hut flag (bGoodyTech)", &GOODY, |own| own.is_in_huts.into())),
        kept(goodies.changes("Map offset", &GOODY, |own| own.map_offset)),
        kept(goodies.changes("Healing", &GOODY, healing)),
        kept(goodies.changes("Damage needed", &GOODY, |own| own.damage_needed)),
        kept(goodies.changes("Refused to scouts (bBad)", &GOODY, |own| own.is_bad.into())),
        kept(units.changes("Refuses bad goodies", &GOODY, |own| own.avoids_bad_goodies.into())),
        defines,
    ];
    all.into_iter().flatten().collect()
}

/// One kind of record on both sides.
struct Section<'a, T> {
    who: &'static str,
    /// The request key that picks one of them.
    key: Option<&'static str>,
    sides: [&'a IndexMap<String, T>; 2],
}

impl<'a, T> Section<'a, T> {
    fn new(
        (who, key): (&'static str, Option<&'static str>),
        old: &'a IndexMap<String, T>,
        new: &'a IndexMap<String, T>,
    ) -> Self {
        Self { who, key, sides: [old, new] }
    }

    /// The records whose `figure` differs, or that only one side has.
    fn changes(
        &self,
        what: &'static str,
        model: &'static Definition,
        figure: fn(&T) -> i32,
    ) -> Vec<Stated> {
        let change = |name: &String| {
            let values = self.sides.map(|side| side.get(name).map(figure).map(f64::from));
            (values[0] != values[1]).then(|| self.stated(name, what, values, model))
        };
        self.names().filter_map(change).collect()
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        let [old, new] = self.sides;
        new.keys().chain(old.keys().filter(|name| !new.contains_key(*name)))
    }

    fn stated(
        &self,
        name: &str,
        what: &'static str,
        values: [Option<f64>; 2],
        model: &'static Definition,
    ) -> Stated {
        let new = self.sides[1];
        let index = new.get_index_of(name).filter(|_| values[1].is_some());
        let request =
            self.key.zip(index).map(|(key, index)| format!("{key}={}", spelling(new, index)));
        Stated {
            who: self.who.to_owned(),
            family: what,
            label: what,
            name: label(name),
            values,
            defs: vec![name.to_owned()],
            shown_by: request.map(|request| (model, vec![request])),
        }
    }
}

/// The techs whose own cost differs, each side at its usual settings. A disabled tech counts as absent.
fn tech_costs(old: &Civ4, new: &Civ4) -> Vec<Stated> {
    let Some((before, after)) = usual_percents(old).zip(usual_percents(new)) else {
        return Vec::new();
    };
    let techs = Section::new(("Techs", Some("tech")), &old.techs, &new.techs);
    let difficulty = new.usual_difficulty().and_then(|index| new.handicaps.keys().nth(index));
    let change = |name: &String| {
        let [was, is] = techs.sides.map(|side| side.get(name).filter(|tech| !tech.is_disabled));
        let own_cost = |tech: &Tech| tech.cost;
        let values = [was.map(|tech| cost_of(tech, &before)), is.map(|tech| cost_of(tech, &after))];
        let differs = was.map(own_cost) != is.map(own_cost) && values[0] != values[1];
        let who = label(difficulty?);
        differs.then(|| Stated { who, ..techs.stated(name, "Tech cost", values, &RESEARCH) })
    };
    techs.names().filter_map(change).collect()
}

/// What the changes to research leave open.
pub fn limits(old: &Civ4, new: &Civ4) -> Vec<String> {
    let mut limits = Vec::new();
    match usual_percents(old).zip(usual_percents(new)) {
        None => limits.push(
            "Tech costs were not compared: the files have no world sizes or no eras.".to_owned(),
        ),
        Some((before, after)) if before != after => {
            let [before, after] = [before, after].map(|percents| {
                (100.0 * percents.iter().map(|&own| f64::from(own) / 100.0).product::<f64>())
                    .round()
            });
            limits.push(format!(
                "At the usual settings every tech costs about {after}% of its <iCost>, where it cost \
                 {before}%. Only those whose <iCost> changed are listed."
            ));
        }
        Some(_) => {}
    }
    let needs = |tech: &Tech| {
        [&tech.needs_one_of, &tech.needs_all_of].map(|needed| {
            let named = needed.iter().filter(|other| other.is_some());
            named.map(|other| other.name().to_owned()).collect::<BTreeSet<_>>()
        })
    };
    let is_rewired = |(name, tech): &(&String, &Tech)| {
        old.techs.get(*name).is_some_and(|was| needs(was) != needs(tech))
    };
    let rewired: Vec<String> =
        new.techs.iter().filter(is_rewired).map(|(name, _)| label(name)).collect();
    if !rewired.is_empty() {
        limits.push(format!(
            "The prerequisites of {} changed. What that does to the turns of research, and to the techs \
             that later huts give, was not measured.",
            briefly(&rewired)
        ));
    }
    limits
}
