//! Goodies that no hut can give, whoever finds it and whenever.

use indexmap::IndexMap;

use super::Faults;
use crate::games::civ4::figures::{ATTEMPTS, Civ4};
use crate::games::civ4::sources::{DEFINES, GOODIES, HANDICAPS, TECHS, UNIT_CLASSES};
use crate::model::audit::Never;
use crate::model::problem::{Problem, ProblemKind};

pub const UNLISTED: &str = "No difficulty lists it.";
pub const NO_ATTEMPTS: &str = "NUM_DO_GOODY_ATTEMPTS is 0, so no hut draws from its list.";

pub struct Obstacle {
    /// A sentence that does not name the goody.
    why: &'static str,
    fix: &'static str,
    /// The other kind of record that has a part in it.
    section: &'static str,
}

pub fn why_never(figures: &Civ4, name: &str) -> Option<Obstacle> {
    let goody = figures.goodies.get(name)?;
    let has_hut_techs = || figures.techs.values().any(|tech| tech.is_in_huts && !tech.is_disabled);
    let class = figures.unit_classes.get(goody.unit_class.name());
    let (why, fix, section) = if !figures.lists(name) {
        (UNLISTED, "Add it to the <Goodies> of a difficulty, if it is meant to come up.", HANDICAPS)
    } else if figures.defines.get(ATTEMPTS) == Some(&0) {
        (NO_ATTEMPTS, "Raise that define.", DEFINES)
    } else if goody.gives_tech && !has_hut_techs() {
        (
            "It gives a tech, and no tech that can be researched has <bGoodyTech>.",
            "Set <bGoodyTech> on a tech, or take the goody off the lists.",
            TECHS,
        )
    } else if goody.damage_needed >= 100 {
        (
            "Its <iDamagePrereq> is 100 or more, and no living unit has that much damage.",
            "Lower it: it is the percentage of its health that the unit must have lost.",
            "",
        )
    } else if class.is_some_and(|class| !class.default_unit.is_some()) {
        (
            "Its <UnitClass> has no <DefaultUnit>. Only a civilization with its own unit of that class \
             could get it, and those were not read.",
            "Give the class a default unit, if every civilization is meant to get it.",
            UNIT_CLASSES,
        )
    } else {
        return None;
    };
    Some(Obstacle { why, fix, section })
}

impl Faults {
    /// Reports and returns the goodies that a mod keeps from ever coming up.
    pub fn report_never(&mut self, figures: &Civ4) -> Vec<Never> {
        let mut all = Vec::new();
        // The game's own goodies have no line in the mod, so those with one cause make one problem.
        let mut problems: IndexMap<_, Problem> = IndexMap::new();
        for name in figures.goodies.keys() {
            let Some(Obstacle { why, fix, section }) = why_never(figures, name) else { continue };
            let is_known = [GOODIES, section].iter().all(|own| !self.incomplete.contains(own));
            let Some(spot) = self.spot_of(name, section).filter(|_| is_known) else { continue };
            let key = (why, spot.line.map(|_| name));
            let problem = problems.get(&key).cloned().unwrap_or_else(|| {
                let message = format!("It never comes from a hut. {why}");
                Problem::warning(ProblemKind::NeverSeen, message).fix(fix).at(spot.clone())
            });
            problems.insert(key, problem.about(name));
            all.push(Never {
                what: "goody".to_owned(),
                def: name.clone(),
                degree: None,
                why: why.to_owned(),
                spot: Some(spot),
            });
        }
        self.problems.extend(problems.into_values());
        all
    }
}
