//! Finding the names in mods' defs that match no def. The game leaves those out of their lists.

use super::pack::Active;
use super::problems::{Kind, Problems};
use crate::base::source::Place;
use crate::games::rimworld::defs::Defs;
use crate::xml::Element;

#[derive(Clone, Copy, Debug)]
enum Target {
    Trait,
    Skill,
    WorkType,
    Backstory,
    Xenotype,
    Gene,
    Faction,
}

fn target_of(list: &str) -> Option<Target> {
    Some(match list {
        "forcedTraits"
        | "disallowedTraits"
        | "disallowedTraitsWithDegree"
        | "conflictingTraits"
        | "suppressedTraits" => Target::Trait,
        "skillGains"
        | "aptitudes"
        | "forcedPassions"
        | "conflictingPassions"
        | "relevantSkills" => Target::Skill,
        "requiredWorkTypes" | "disabledWorkTypes" => Target::WorkType,
        "fixedChildBackstories" | "fixedAdultBackstories" => Target::Backstory,
        "xenotypeChances" | "doubleXenotypeChances" => Target::Xenotype,
        "genes" => Target::Gene,
        "defaultFactionDef" | "defaultFactionType" => Target::Faction,
        _ => return None,
    })
}

struct Reference {
    target: Target,
    name: String,
    /// A forced trait must exist at this degree.
    degree: Option<i32>,
    place: Place,
}

#[derive(Default)]
pub struct References(Vec<Reference>);

impl References {
    pub fn collect(&mut self, element: &Element, active: &Active) {
        let Some(target) = target_of(&element.name) else {
            let inner = element
                .children
                .iter()
                .filter(|child| child.name != "modExtensions" && active.allows(child));
            for child in inner {
                self.collect(child, active);
            }
            return;
        };
        if !element.text.is_empty() {
            let name = element.text.clone();
            let place = element.place.clone();
            self.0.push(Reference { target, name, degree: None, place });
        }
        for entry in element.children.iter().filter(|entry| active.allows(entry)) {
            let (name, degree) = match entry.field("def").or(entry.field("key")) {
                Some(name) if !active.allows(name) => continue,
                Some(name) => (&name.text, entry.field_text("degree").unwrap_or_default()),
                None if entry.name == "li" => (&entry.text, ""),
                None => (&entry.name, entry.text.as_str()),
            };
            let degree = (element.name == "forcedTraits").then(|| degree.parse().unwrap_or(0));
            self.0.push(Reference {
                target,
                name: name.clone(),
                degree,
                place: entry.place.clone(),
            });
        }
    }

    pub fn check(self, defs: &Defs, problems: &mut Problems) {
        for Reference { target, name, degree, place } in self.0 {
            let is_from_template = || {
                name.split_once('_')
                    .is_some_and(|(template, _)| defs.gene_templates.contains_key(template))
            };
            let exists = match target {
                Target::Trait => defs.traits.contains_key(&name),
                Target::Skill => defs.skills.contains_key(&name),
                Target::WorkType => defs.work_types.contains_key(&name),
                Target::Backstory => defs.backstories.contains_key(&name),
                Target::Xenotype => defs.xenotypes.contains_key(&name),
                Target::Faction => defs.factions.contains_key(&name),
                Target::Gene => defs.genes.contains_key(&name) || is_from_template(),
            };
            let lacked = degree.filter(|&degree| {
                exists && defs.traits[&name].degree_datas.iter().all(|data| data.degree != degree)
            });
            let fault = match lacked {
                Some(degree) => format!("the trait {name} has no degree {degree}"),
                None if exists || name.is_empty() => continue,
                None => format!("no {target:?}Def is named {name}"),
            };
            problems.note(Kind::Name, Some(&place), &format!("{fault}; it was left out."));
        }
    }
}
