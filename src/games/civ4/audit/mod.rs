//! What the files of a Civ4 mod show: its problems, the huts that it touches and the costs that it changes.

mod huts;
mod stated;
mod unread;

use super::faults::why_never;
use super::figures::short_name;
use super::install::Install;
use super::{ANIMAL, GOODY, RESEARCH, goody, layers};
use crate::base::error::Result;
use crate::base::names::as_label;
use crate::base::warning::WarningKind;
use crate::model::GameLoader;
use crate::model::audit::{Auditor, Never, Nouns, Sides, Survey};

pub const AUDITOR: Auditor = Auditor {
    models: &[&GOODY, &RESEARCH, &ANIMAL],
    shared_keys: &[],
    effort: None,
    recognises: layers::is_mod,
    survey,
    why_never: goody::why_never,
};

fn survey(sides: &Sides, loader: &GameLoader) -> Result<Survey> {
    let without = Install::of(&sides.without, loader)?;
    let before = Install::of(&sides.before, loader)?;
    let after = Install::of(&sides.after, loader)?;
    let all_mods = sides.after.mods.iter().zip(&after.loaded.data.mods);
    let mods: Vec<_> = all_mods.filter(|(root, _)| !sides.without.mods.contains(root)).collect();
    let mut survey = Survey {
        mods: mods.iter().map(|(_, about)| about.name.clone()).collect(),
        data: after.loaded.data.clone(),
        warnings: after
            .loaded
            .warnings
            .iter()
            .filter(|own| own.kind == WarningKind::GameFiles)
            .cloned()
            .collect(),
        problems: after.problems.clone(),
        of_loading: after.problems.len(),
        never: never(&without, &before, &after),
        groups: after.figures().handicaps.keys().map(|name| (label(name), 1)).collect(),
        nouns: Nouns { all: "huts", groups: "difficulties", members: "difficulties" },
        stated: stated::changes(before.figures(), after.figures()),
        ..Survey::default()
    };
    huts::add_probes(&mut survey, &before, &after, sides, loader)?;
    for (root, about) in mods {
        survey.unmodelled.extend(unread::parts(&*loader.files, root, about, &after)?);
    }
    survey.unchecked.extend(stated::limits(before.figures(), after.figures()));
    survey.unchecked.extend(unread::checks(&after));
    Ok(survey)
}

/// The goodies that can never come up, but for those of which that was true all along.
fn never(without: &Install, before: &Install, after: &Install) -> Vec<Never> {
    let was_never =
        |name: &str| [without, before].iter().all(|side| why_never(side.figures(), name).is_some());
    let kept = after.never.iter().filter(|never| !was_never(&never.def)).cloned();
    let is_removed = |name: &&String| {
        !after.figures().goodies.contains_key(*name) && why_never(before.figures(), name).is_none()
    };
    let removed = before.figures().goodies.keys().filter(is_removed).map(|name| Never {
        what: "goody".to_owned(),
        def: name.clone(),
        degree: None,
        why: "No file defines it any more.".to_owned(),
        spot: after.goody_file.clone(),
    });
    kept.chain(removed).collect()
}

/// A record's type as a report names it: `TECH_BRONZE_WORKING` as "Bronze working".
fn label(name: &str) -> String {
    as_label(&short_name(name))
}

#[cfg(test)]
mod tests;
