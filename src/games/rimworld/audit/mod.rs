//! What the files of a RimWorld mod show: its problems, what can never appear, and whom it touches.

mod generation;
mod meetings;
mod never;
mod nodes;
mod probes;
mod raids;
mod reach;
mod rosters;
mod side;
mod startup;
mod topics;
mod touched;
mod unarmed;
mod unread;
mod why;

use std::path::Path;

use super::load::Pack;
use super::{CHILDHOOD, PAWN, PREGNANCY, RAID};
use crate::base::error::Result;
use crate::files::{Files, folder};
use crate::model::GameLoader;
use crate::model::audit::{Auditor, Nouns, Sides, Survey};
use crate::model::problem::{Problem, ProblemKind};
use crate::xml::Element;
use side::Side;

pub const AUDITOR: Auditor = Auditor {
    models: &[&PAWN, &RAID, &CHILDHOOD, &PREGNANCY],
    shared_keys: &["expansions"],
    effort: Some("attempts"),
    recognises,
    survey,
    why_never: why::never_in_request,
};

fn recognises(files: &dyn Files, root: &Path) -> bool {
    folder::find(files, root, "About/About.xml").is_some()
}

fn survey(sides: &Sides, loader: &GameLoader) -> Result<Survey> {
    let after = Side::of(&sides.after, loader)?;
    let without = Side::of(&sides.without, loader)?;
    let reading = after.reading();
    let is_added =
        |pack: &&Pack| without.reading().packs.iter().all(|other| other.root != pack.root);
    let added: Vec<_> = reading.packs.iter().filter(is_added).collect();
    let mut survey = Survey {
        mods: added.iter().map(|pack| pack.name.clone()).collect(),
        data: reading.data.clone(),
        warnings: reading.warnings.clone(),
        problems: reading.problems.clone(),
        of_loading: reading.problems.len(),
        nouns: Nouns { all: "pawns", groups: "factions", members: "kinds" },
        unchecked: unread::checks(reading),
        ..Survey::default()
    };
    generation::shift_blame(&mut survey.problems, &without, &after, &survey.mods);
    for pack in &added {
        let versions = pack.about.field("supportedVersions");
        let lacks_ours =
            |list: &&Element| list.children.iter().all(|own| own.text != reading.version);
        if let Some(list) = versions.filter(lacks_ours)
            && let Some(spot) = reading.spots.of(&list.place)
        {
            let version = &reading.version;
            let message =
                format!("The mod does not list {version}, so the game shows it as out of date.");
            let problem = Problem::warning(ProblemKind::ModList, message).at(spot);
            survey
                .problems
                .push(problem.fix(format!("Add <li>{version}</li> once it works there.")));
        }
    }
    survey.problems.extend(startup::problems(&without, &after));
    survey.obstacle = if reading.resets_mods() {
        Some("the game would switch the mod off")
    } else {
        let is_empty = after.meetings.is_empty() && !without.meetings.is_empty();
        is_empty.then_some("the game could make no humanlike pawn at all")
    };
    if survey.obstacle.is_some() {
        return Ok(survey);
    }

    let earlier =
        (sides.before.mods != sides.without.mods).then(|| Side::of(&sides.before, loader));
    let earlier = earlier.transpose()?;
    let before = earlier.as_ref().unwrap_or(&without);
    survey.problems.extend(generation::problems(&without, &after, &survey.mods));
    survey.problems.extend(unarmed::problems(&without, &after, &survey.mods));
    survey.problems.extend(raids::problems(&without, &after, &survey.mods));
    survey.problems.extend(never::strays(&without, &after));
    survey.never = never::list(&without, &after, &survey.mods);
    survey.unmodelled = unread::changes(before, &after, &survey.mods);
    survey.stated = rosters::changes(before, &after);
    probes::add(&mut survey, before, &after);
    survey.probes.extend(raids::probes(before, &after));
    Ok(survey)
}
