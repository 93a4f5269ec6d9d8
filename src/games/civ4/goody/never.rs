//! Why no hut of a request can have an outcome or give a tech.

use itertools::Itertools;

use super::odds::Odds;
use super::rules::Rules;
use super::visit::Visit;
use crate::base::error::Result;
use crate::games::civ4::figures::{Civ4, short_name};
use crate::games::civ4::{faults, install};
use crate::model::Inputs;

pub fn why_never(inputs: &mut Inputs, column: &str, name: &str) -> Result<Option<String>> {
    let install = install::adopted(inputs)?;
    let preset = Rules::preset(inputs.setup.rules());
    let (figures, rules) = inputs.overrides.apply(install.figures(), preset)?;
    let (difficulty, visit, odds) = super::read(&mut inputs.request, &figures, &rules)?;
    let huts = Huts { figures: &figures, difficulty, visit, odds };
    Ok(match column {
        "outcome" if name == "nothing" => huts.why_never_empty(),
        "outcome" => figures.goodies.get_index_of(name).and_then(|goody| huts.why_not_goody(goody)),
        "tech" => figures.techs.get_index_of(name).and_then(|tech| huts.why_not_tech(tech)),
        _ => None,
    })
}

struct Huts<'a> {
    figures: &'a Civ4,
    difficulty: &'a str,
    visit: Visit<'a>,
    odds: Odds,
}

impl Huts<'_> {
    fn why_not_goody(&self, goody: usize) -> Option<String> {
        let replay = &self.odds.replay;
        let (name, _) = self.figures.goodies.get_index(goody)?;
        if !replay.list.contains(&goody) {
            return Some(if self.figures.lists(name) {
                format!("The list of {} does not have it.", short_name(self.difficulty))
            } else {
                faults::UNLISTED.to_owned()
            });
        } else if replay.attempts == 0 {
            return Some(faults::NO_ATTEMPTS.to_owned());
        }
        let refusals: Vec<_> =
            replay.refused.iter().map(|own| own[goody]).collect::<Option<_>>()?;
        let reasons = refusals.iter().unique().join(", or ");
        Some(format!("This request always refuses it: {reasons}."))
    }

    fn why_never_empty(&self) -> Option<String> {
        let replay = &self.odds.replay;
        let refuses_none =
            |own: &Vec<Option<_>>| replay.list.iter().all(|&goody| own[goody].is_none());
        let can_draw = !replay.list.is_empty() && replay.attempts > 0;
        (can_draw && replay.refused.iter().all(refuses_none)).then(|| {
            "This request refuses nothing in the list, so the first draw counts.".to_owned()
        })
    }

    fn why_not_tech(&self, index: usize) -> Option<String> {
        let tech = &self.figures.techs[index];
        let why = if !tech.is_in_huts {
            "It does not have <bGoodyTech>."
        } else if tech.is_disabled {
            "It is disabled."
        } else if self.visit.known.contains(&index) {
            "It is among the `techs` that are known."
        } else if !self.visit.techs.contains(&index) {
            "Its prerequisites are not among the `techs` that are known."
        } else {
            let givers = self.figures.goodies.values().positions(|goody| goody.gives_tech);
            let reasons: Vec<_> =
                givers.map(|goody| self.why_not_goody(goody)).collect::<Option<_>>()?;
            let reasons = reasons.iter().unique().join(" ");
            return Some(
                format!("No goody that gives a tech can come up. {reasons}").trim_end().to_owned(),
            );
        };
        Some(why.to_owned())
    }
}
