//! Tags and stuffs by which a kind and a weapon miss each other.

use indexmap::IndexSet;
use itertools::Itertools;

use super::{Checker, misspelt};
use crate::base::names::nearest;
use crate::games::rimworld::load::log::quoted;
use crate::model::problem::{Problem, ProblemKind, Severity};

impl Checker<'_> {
    /// A tag that matches nothing may be meant for another mod's weapons. It is a fault only if it is
    /// nearly one that matches, or if the kind has no other.
    pub(super) fn tags_of_kinds(&mut self) {
        let defs = self.defs;
        let weapons = defs.things.values().filter(|thing| thing.is_weapon());
        let known: IndexSet<&str> =
            weapons.flat_map(|own| &own.weapon_tags).map(String::as_str).collect();
        let kinds =
            defs.kinds.iter().filter(|(_, own)| defs.is_humanlike(own) && !known.is_empty());
        for (name, kind) in kinds {
            let unknown = kind.weapon_tags.iter().filter(|tag| !known.contains(tag.as_str()));
            let has_none = unknown.clone().count() == kind.weapon_tags.len();
            let written = unknown.filter_map(|tag| {
                Some((
                    tag,
                    misspelt(tag, known.iter().copied()),
                    self.mention(("PawnKindDef", name), tag)?,
                ))
            });
            let mut faults: Vec<_> =
                written.filter(|(_, meant, _)| has_none || meant.is_some()).collect();
            if has_none {
                faults.sort_by_key(|(_, meant, _)| meant.is_none());
                faults.truncate(1);
            }
            for (tag, meant, place) in faults {
                let problem = match has_none {
                    true => {
                        let tags = kind.weapon_tags.iter().map(|tag| quoted(tag)).join(" or ");
                        let message =
                            format!("It always comes unarmed, since no weapon has the tag {tags}.");
                        Problem::warning(ProblemKind::Unarmed, message)
                    }
                    false => Problem::warning(
                        ProblemKind::UnknownName,
                        format!("No weapon has the tag {}.", quoted(tag)),
                    ),
                };
                let absent =
                    self.log.spots.owner_of(&place).and_then(|own| self.gaps.absent.get(own));
                let problem = match (meant, absent) {
                    (Some(meant), _) => problem.fix(format!("The nearest tag is {meant}.")),
                    (None, None) => problem.fix("Use a tag that a weapon has in its <weaponTags>."),
                    (None, Some(ids)) => {
                        let message = format!(
                            "{} It may be no fault, since {ids} is not loaded.",
                            problem.message
                        );
                        Problem { severity: Severity::Note, message, ..problem }
                    }
                };
                self.log.add(problem.about(name), &place);
            }
        }
    }

    /// Many weapons are meant for players alone, so one that no kind asks for is a fault only by a slip.
    pub(super) fn weapons(&mut self) {
        let defs = self.defs;
        let asked: IndexSet<&str> =
            defs.kinds.values().flat_map(|own| &own.weapon_tags).map(String::as_str).collect();
        let stuffs = defs.things.values().filter_map(|own| own.stuff_props.as_ref());
        let categories: IndexSet<&str> =
            stuffs.flat_map(|own| own.categories.iter()).map(String::as_str).collect();
        for (name, weapon) in defs.things.iter().filter(|(_, own)| own.is_weapon()) {
            let id = ("ThingDef", name.as_str());
            if !weapon.weapon_tags.iter().any(|tag| asked.contains(tag.as_str())) {
                let slip =
                    |tag: &'_ String| Some((tag.clone(), misspelt(tag, asked.iter().copied())?));
                let slip = weapon.weapon_tags.iter().find_map(slip);
                if let Some((tag, meant)) = slip.filter(|(tag, _)| self.mention(id, tag).is_some())
                {
                    let message = format!(
                        "No kind has the tag {}, so no pawn gets this weapon.",
                        quoted(&tag)
                    );
                    let problem = Problem::warning(ProblemKind::NeverSeen, message);
                    self.report(problem.fix(format!("The nearest tag is {meant}.")), id, &tag);
                }
            } else if let Some(first) = weapon.stuff_categories.first()
                && !weapon.stuff_categories.iter().any(|own| categories.contains(own.as_str()))
            {
                let all = weapon.stuff_categories.iter().map(|own| quoted(own)).join(" or ");
                let message = format!("No stuff is {all}, so no pawn gets this weapon.");
                let fix = match nearest(first, categories.iter().copied()) {
                    Some(meant) => format!("The nearest category is {meant}."),
                    None => "Use a category that a stuff has in its <stuffProps>.".to_owned(),
                };
                self.report(Problem::warning(ProblemKind::NeverSeen, message).fix(fix), id, first);
            }
        }
    }
}
