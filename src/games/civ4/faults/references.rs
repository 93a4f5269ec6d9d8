//! Names that no file defines.

use indexmap::{IndexMap, IndexSet};

use super::{Faults, briefly};
use crate::base::names::nearest;
use crate::games::civ4::figures::{Civ4, Reference, short_name};
use crate::games::civ4::sources::{GOODIES, TECHS, UNIT_CLASSES, file_of};
use crate::model::problem::{Cost, Problem, ProblemKind, Spot};

/// The names that one kind of record lacks, each with the records that use it.
struct Dangling<'a> {
    faults: &'a Faults,
    section: &'static str,
    defined: IndexSet<String>,
    users: IndexMap<String, IndexSet<String>>,
}

impl<'a> Dangling<'a> {
    fn among<T>(faults: &'a Faults, section: &'static str, records: &IndexMap<String, T>) -> Self {
        Self { faults, section, defined: records.keys().cloned().collect(), users: IndexMap::new() }
    }

    /// Whether a record may keep a name. A fault that lies wholly in the game's files is left to
    /// stop the model that needs it.
    fn keeps(&mut self, user: &str, name: &Reference) -> bool {
        let is_sound = !name.is_some() || self.defined.contains(name.name());
        let is_lost = !is_sound
            && (self.faults.records.contains_key(user)
                || self.faults.suppliers.contains_key(self.section));
        if is_lost {
            self.users.entry(name.name().to_owned()).or_default().insert(user.to_owned());
        }
        !is_lost
    }

    /// Where a mod's record has a name, as a field or in a list.
    fn mention(&self, user: &str, name: &str) -> Option<Spot> {
        let fields = &self.faults.records.get(user)?.children;
        let entries = fields.iter().flat_map(|field| &field.children);
        self.faults.spot(&fields.iter().chain(entries).find(|own| own.text == name)?.place)
    }

    /// Names of one kind all start alike, so only what follows the prefix can tell a slip.
    fn meant_by(&self, name: &str) -> Option<&String> {
        let shorts: Vec<String> = self.defined.iter().map(|own| short_name(own)).collect();
        let meant = nearest(&short_name(name), shorts.iter().map(String::as_str))?;
        self.defined.get_index(shorts.iter().position(|short| short == meant)?)
    }

    /// `fate` says what becomes of such a name here.
    fn problems(self, cost: Cost, fate: &str) -> Vec<Problem> {
        if self.faults.incomplete.contains(self.section) {
            return Vec::new();
        }
        let problem = |(name, users): (&String, &IndexSet<String>)| {
            let mention = users.iter().find_map(|user| Some((user, self.mention(user, name)?)));
            let (at_fault, spot) =
                mention.or_else(|| Some((name, self.faults.supplier(self.section)?)))?;
            let message = format!(
                "No file defines {name}, which is named by {}. The game shows an error for it. {fate}",
                briefly(users)
            );
            let file = file_of(self.section);
            let fix = match self.meant_by(name) {
                Some(meant) => format!("Did you mean {meant}? If not, define it in {file}."),
                None => format!("Define it in {file}, or remove what names it."),
            };
            let problem = Problem::error(ProblemKind::UnknownName, cost, message).about(at_fault);
            let problem = users.iter().fold(problem, |problem, user| problem.about(user));
            Some(problem.about(name).fix(fix).at(spot))
        };
        self.users.iter().filter_map(problem).collect()
    }
}

impl Faults {
    /// Reports and removes the goodies, unit classes and prerequisites that a mod leaves undefined.
    pub fn drop_dangling(&mut self, figures: &mut Civ4) {
        let mut goodies = Dangling::among(self, GOODIES, &figures.goodies);
        for (name, handicap) in &mut figures.handicaps {
            handicap.goodies.retain(|goody, _| goodies.keeps(name, &goody.clone().into()));
        }

        let mut classes = Dangling::among(self, UNIT_CLASSES, &figures.unit_classes);
        for (name, goody) in &mut figures.goodies {
            for class in [&mut goody.unit_class, &mut goody.barbarian_class] {
                if !classes.keeps(name, class) {
                    *class = Reference::default();
                }
            }
        }

        let mut techs = Dangling::among(self, TECHS, &figures.techs);
        for (name, tech) in &mut figures.techs {
            for needed in [&mut tech.needs_one_of, &mut tech.needs_all_of] {
                needed.retain(|other| techs.keeps(name, other));
            }
        }

        let left_out = "Here its entries are left out. What the game does with them is unverified.";
        let as_none = "Here it counts as NONE. That the game does the same is unverified.";
        let problems = [
            goodies.problems(Cost::Entry, left_out),
            classes.problems(Cost::Field, as_none),
            techs.problems(Cost::Entry, left_out),
        ];
        self.problems.extend(problems.into_iter().flatten());
    }
}
