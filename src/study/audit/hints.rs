//! What `compare` borrows from an audit: a mod's problems, and where its changes would show.

use itertools::Itertools;

use super::{measure, problems};
use crate::base::error::Result;
use crate::base::names::loose;
use crate::findings::{Findings, Found, Touch, Touches};
use crate::games::AUDITORS;
use crate::model::audit::{Auditor, Member, Never, Probe, Sides, Stated, Survey};
use crate::model::problem::{self, Problem, ProblemKind};
use crate::scenario::Setup;
use crate::study::context::Context;
use crate::study::optional;

const MOST_TOUCHES: usize = 4;

/// Surveys each variant that has other mods than the base.
pub fn add_to_comparisons(context: Context, findings: &mut Findings) -> Result<()> {
    let reads_mods =
        |own: &&Auditor| own.models.iter().any(|model| model.name == context.definition.name);
    let (Some(auditor), Found::Compare(measured)) =
        (AUDITORS.into_iter().find(reads_mods), &mut findings.found)
    else {
        return Ok(());
    };
    let files_of = |setup: &Setup| {
        let mut request = setup.request.clone();
        request.retain(|setting| auditor.shared_keys.contains(&loose(&setting.key).as_str()));
        Setup { game: setup.game.clone(), mods: setup.mods.clone(), request, ..Setup::default() }
    };
    let base = &context.scenario.setup;
    for variant in context.scenario.variants.iter().filter(|own| !own.changes.mods.is_empty()) {
        let after = files_of(&base.under(&variant.changes));
        // A variant may bring the game's folder with its mods.
        let before = Setup { mods: base.mods.clone(), ..after.clone() };
        let sides = Sides { without: before.clone(), before, after };
        let Some(survey) = optional((auditor.survey)(&sides, context.loader))? else { continue };
        let failures = measure::failures(context, auditor, &sides, &survey.probes)?;

        let listed = measured.variants.iter().filter(|own| own.name == *variant.name);
        let listed: Vec<&Problem> =
            listed.flat_map(|own| &own.provenance.data.problem_details).collect();
        let mut found = problems(&survey, &failures);
        found.drain(..survey.of_loading);
        found.extend(survey.never.iter().filter(|own| !is_listed(own, &listed)).map(as_problem));
        let new =
            problem::warnings(&found).into_iter().filter(|own| !findings.warnings.contains(own));
        findings.warnings.extend(new.collect_vec());

        let of_variant = measured.comparisons.iter_mut().filter(|own| own.variant == *variant.name);
        for comparison in of_variant.filter(|own| own.changes.is_empty()) {
            comparison.touches = Some(touches(&survey));
        }
    }
    Ok(())
}

fn is_listed(never: &Never, listed: &[&Problem]) -> bool {
    let explains = |problem: &Problem| {
        problem.kind == ProblemKind::NeverSeen || problem.cost == problem::Cost::Def
    };
    listed.iter().any(|problem| explains(problem) && problem.defs.contains(&never.def))
}

fn as_problem(never: &Never) -> Problem {
    let message = format!("This {} is never generated. {}", never.what, never.why);
    let problem = Problem::warning(ProblemKind::NeverSeen, message).about(&never.def);
    never.spot.clone().into_iter().fold(problem, Problem::at)
}

fn touches(survey: &Survey) -> Touches {
    let of_probe = |probe: &Probe| Touch {
        who: probe.audience[0].group.clone(),
        defs: probe.defs.clone(),
        model: probe.model.name.to_owned(),
        request: probe.request.clone(),
    };
    let of_stated = |stated: &Stated| {
        let (model, request) = stated.shown_by.clone()?;
        let who = format!("{}, {}", stated.label, stated.name);
        Some(Touch { who, defs: stated.defs.clone(), model: model.name.to_owned(), request })
    };
    // A request for the very kind, faction or difficulty that has changed is the likeliest to show it.
    let is_own = |probe: &Probe| {
        let Member { def, group_def, .. } = &probe.audience[0];
        def.iter().chain(group_def).any(|def| probe.defs.contains(def))
    };
    let probes = survey.probes.iter().sorted_by_key(|probe| !is_own(probe));
    let probes = probes.unique_by(|own| (own.defs.first(), survey.is_listed(own))).map(of_probe);
    let all = probes.interleave(survey.stated.iter().filter_map(of_stated)).collect_vec();
    let unshown = survey.stated.iter().filter(|_| all.is_empty()).take(MOST_TOUCHES);
    let unshown = unshown.map(|own| format!("{}: {}.", own.label, own.name));
    Touches {
        obstacle: survey.obstacle.map(str::to_owned),
        unmodelled: unshown.chain(survey.unmodelled.iter().cloned()).collect(),
        more: all.len().saturating_sub(MOST_TOUCHES),
        requests: all.into_iter().take(MOST_TOUCHES).collect(),
    }
}
