//! Auditing a mod: what its game's survey finds in the files, and what sampling adds to that.

mod grouping;
mod hints;
mod measure;

use std::path::{Path, PathBuf};

use itertools::Itertools;

pub use hints::add_to_comparisons;

use super::context::Context;
use crate::base::error::{Error, Result};
use crate::base::names::loose;
use crate::files::{Files, folder};
use crate::findings::{Audit, Basis, Findings, Found, ListedProblem};
use crate::games::AUDITORS;
use crate::model::Provenance;
use crate::model::audit::{Auditor, Sides, Survey};
use crate::model::problem::{Problem, Severity, merged_by};
use crate::scenario::Setup;
use measure::Measurement;

/// What is audited. The scenario has the game and the mods that it depends on.
pub struct Subject {
    pub folder: PathBuf,
    /// An earlier version, to measure changes from.
    pub against: Option<PathBuf>,
    pub is_strict: bool,
}

/// The game whose mod a folder is.
pub fn auditor_of(files: &dyn Files, root: &Path) -> Result<&'static Auditor> {
    folder::require_folder(files, root, "mod")?;
    AUDITORS.into_iter().find(|own| (own.recognises)(files, root)).ok_or_else(|| {
        Error::new(format!(
            "{} is not a mod: it has neither About/About.xml nor Assets/XML",
            root.display()
        ))
        .help("give the mod's own folder, which for RimWorld holds `About`, and for Civ4 `Assets`")
    })
}

pub fn audit(context: Context, subject: &Subject) -> Result<Findings> {
    let files = &*context.loader.files;
    let auditor = auditor_of(files, &subject.folder)?;
    context.sampler.expect_pieces();
    let whole = sides_of(context, auditor, subject)?;
    let survey = (auditor.survey)(&whole, context.loader)?;
    let (problems, since, measurements) = match &subject.against {
        None => {
            let measurements = measure::all(context, auditor, &whole, &survey.probes)?;
            (problems(&survey, &measurements), None, measurements)
        }
        Some(earlier) => {
            let before = whole.without.under(&with_mod(earlier));
            let sides = Sides { before, ..whole.clone() };
            let since = (auditor.survey)(&sides, context.loader)?;
            let measurements = measure::all(context, auditor, &sides, &since.probes)?;
            let failures = measure::failures(context, auditor, &whole, &survey.probes)?;
            (problems(&survey, &failures), Some(since), measurements)
        }
    };
    let since = since.as_ref().unwrap_or(&survey);

    let (notes, problems): (Vec<_>, Vec<_>) =
        problems.into_iter().partition(|problem| problem.severity == Severity::Note);
    let is_own =
        |problem: &Problem| problem.owner.as_ref().is_some_and(|own| survey.mods.contains(own));
    let notes = notes.iter().filter(|note| is_own(note) || note.owner.is_none());
    let notes = merged_by(notes.cloned(), |note| note.message.clone());
    let notes = notes.iter().map(ToString::to_string).sorted();
    let mut problems: Vec<ListedProblem> = problems
        .into_iter()
        .map(|problem| ListedProblem { is_own: is_own(&problem), problem })
        .collect();
    problems.sort_by_key(|own| (!own.is_own, own.problem.severity, own.problem.cost));
    let unmeasured = measurements.iter().filter_map(|own| own.refusal.clone()).unique();
    let changes = grouping::changes(context.definition, since, &measurements);
    let is_in_vain = !measurements.is_empty() && measurements.iter().all(Measurement::is_in_vain);
    let in_vain =
        (is_in_vain && changes.is_empty()).then_some("no request that it touches gives a sample");
    let audit = Audit {
        name: survey.mods.last().cloned().unwrap_or_else(|| folder::file_name(&subject.folder)),
        against: subject
            .against
            .as_deref()
            .map(|earlier| super::added::folder_name(files, earlier)),
        is_strict: subject.is_strict,
        problems,
        never: survey.never.clone(),
        changes,
        requests: since.probes.len(),
        obstacle: since.obstacle.or(in_vain).map(str::to_owned),
        unmodelled: since.unmodelled.iter().cloned().chain(notes).collect(),
        unchecked: since.unchecked.iter().cloned().chain(unmeasured).collect(),
    };
    Ok(Findings {
        basis: basis(context, &audit, &survey, &measurements),
        warnings: survey.warnings.clone(),
        found: Found::Audit { audit: audit.into() },
    })
}

fn with_mod(folder: &Path) -> Setup {
    Setup { mods: vec![folder.to_path_buf()], ..Setup::default() }
}

/// The whole mod against the game without it.
fn sides_of(context: Context, auditor: &Auditor, subject: &Subject) -> Result<Sides> {
    let files = &*context.loader.files;
    let mut without = context.scenario.setup.clone();
    let is_shared = |key: &str| auditor.shared_keys.contains(&loose(key).as_str());
    if let Some(setting) = without.request.iter().find(|setting| !is_shared(&setting.key)) {
        return Err(setting
            .key
            .error(format!("an audit chooses `{}` by itself", *setting.key))
            .help(
                "it samples every request that the mod touches; for one of your own, use `compare`",
            ));
    }
    if let Some(earlier) = &subject.against
        && auditor_of(files, earlier)?.models[0].name != auditor.models[0].name
    {
        return Err(Error::new(format!("{} is a mod of another game", earlier.display())));
    }
    // A mod is not among its own dependencies, even if a whole list was given.
    let real = |path: &PathBuf| files.real_path(path).unwrap_or_else(|_| path.clone());
    let own: Vec<PathBuf> =
        [&subject.folder].into_iter().chain(&subject.against).map(real).collect();
    without.mods.retain(|path| !own.contains(&real(path)));
    Ok(Sides { after: without.under(&with_mod(&subject.folder)), before: without.clone(), without })
}

/// A survey's problems, and those of the samples that failed. One def's fault counts once.
fn problems(survey: &Survey, measurements: &[Measurement]) -> Vec<Problem> {
    let failures = measurements.iter().filter_map(|own| own.failure.as_ref());
    let failures = failures.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, own)| own.clone());
    [survey.problems.clone(), merged_by(failures, |own| own.def.clone())].concat()
}

fn basis(context: Context, audit: &Audit, survey: &Survey, measurements: &[Measurement]) -> Basis {
    let mut provenance = Provenance::of(survey.data.clone());
    provenance.data.list_problems(&survey.problems);
    let mut measured = measurements.iter().filter(|own| own.refusal.is_none()).peekable();
    provenance.exact = measured.peek().is_some() && measured.all(|own| own.samples == 0);
    for measurement in measurements {
        provenance.assumptions.join(&measurement.assumptions);
        provenance.rules = measurement.rules.last().unwrap_or(&provenance.rules).clone();
        if !measurement.rules.iter().all_equal() {
            provenance.varying.keys.insert("rules".to_owned());
        }
    }
    let against = audit.against.iter().map(|earlier| format!(", against {earlier}")).join("");
    let samples = measurements.iter().map(|own| own.samples).sum();
    Basis {
        title: format!("Audit of {}{against}", audit.name),
        ..context.basis_of(provenance, samples)
    }
}
