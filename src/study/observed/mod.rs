//! Holding what a player saw against the model, one column at a time.

mod cells;
mod counting;
mod expect;
mod headers;
mod model;
mod source;
mod strata;
mod stretches;
mod tally;
mod tested;

use std::path::Path;

use super::lab::Lab;
use super::plan::{Plan, Purpose};
use crate::error::{Error, Result};
use crate::games::Provenance;
use crate::number::{count, plain};
use crate::observations::{Observations, Save};
use crate::report::{Findings, Observed, Unit};
use crate::sampler::{NEGLIGIBLE_SHARE, Sampler};
use crate::source::Text;
use expect::Sampling;
use headers::Headers;
use strata::Stratum;
use tested::Tested;

/// The models whose samples are pawns with skills.
const WITH_SKILLS: [&str; 2] = ["rimworld.pawn", "rimworld.childhood"];

/// `filter` is a condition that everything in the file is known to meet.
pub fn observed(
    lab: Lab,
    path: &Path,
    filter: Option<&Text>,
    sampler: &Sampler,
) -> Result<Findings> {
    let plan = Plan::new(lab, Purpose::Ask)?;
    let (own, mut findings) = (plan.own()?, plan.blank_findings());
    let keys = lab.definition.request_keys(&lab.scenario.setup);
    let file =
        Observations::read(path, &|header| headers::is_known(header, &own.program.columns, &keys))?;
    if file.save.is_some() && lab.definition.name != "rimworld.pawn" {
        return Err(Error::new(format!(
            "a save holds pawns, but the model is {}",
            lab.definition.name
        ))
        .help("use rimworld.pawn"));
    }
    let head = file.head()?;
    let headers = Headers::new(&file, &head, &own.program.columns, &keys, &mut findings.warnings)?;
    let (mut strata, requests) = strata::split(lab, own, &file, &headers, &mut findings.warnings)?;
    findings.samples =
        lab.scenario.samples.unwrap_or((1_000_000 / strata.len() as u64).max(100_000));
    let sampling = Sampling { filter, samples: findings.samples, sampler };
    let mut tested = expect::columns(&mut strata, &headers, &head, file.marks, sampling)?;

    let mut observed = Observed::new(&file.name, filter.map(|text| text.value.clone()));
    counting::count(&file, &headers, requests, &mut strata, &mut tested, &mut observed)?;
    let alpha = (1.0 - lab.scenario.confidence) / tested.len() as f64;
    observed.columns = tested.iter().filter_map(|column| column.judge(alpha)).collect();
    observed.conclude();

    findings.provenance = provenance(&strata, &tested);
    findings.warnings.extend(warnings(lab, &file, &tested));
    findings
        .warnings
        .extend(file.save.iter().flat_map(|save| cautions(save, &findings.provenance.data.mods)));
    observed.pawns = file.save.map(|save| save.pawns).unwrap_or_default();
    Ok(Findings { observed: Some(observed), ..findings }.with_file_names())
}

fn provenance(strata: &[Stratum], tested: &[Tested]) -> Provenance {
    let mut shared = strata[0].provenance.clone();
    strata[1..].iter().for_each(|stratum| shared.share_with(&stratum.provenance));
    shared.exact = strata.iter().all(|stratum| stratum.provenance.exact);
    if strata.len() > 1 {
        shared.assumptions.push(format!(
            "Each observation was held against its own request. There were {}, \
             and the number of samples is for each.",
            strata.len()
        ));
    }
    shared.assumptions.extend(tested.iter().filter_map(|column| {
        let step = plain(column.rounding()?);
        Some(format!(
            "`{}` is taken to be rounded to the nearest {step}, and the model is rounded alike.",
            column.name
        ))
    }));
    shared.assumptions.push(
        "The observations are taken to be independent, and \
             not chosen for what they showed. Each column is tested by itself."
            .to_owned(),
    );
    shared
}

fn warnings(lab: Lab, file: &Observations, tested: &[Tested]) -> Vec<String> {
    let with_blanks = tested.iter().filter(|column| column.blanks > 0 && file.save.is_none());
    let about_blanks = |Tested { name, blanks, .. }: &Tested| {
        let blanks = count(*blanks);
        format!(
            "Blank cells of `{name}` were left out as not observed: {blanks}. \
             If a blank means none, write 0."
        )
    };
    let mut warnings: Vec<String> = with_blanks.map(about_blanks).collect();
    let unknown = tested.iter().map(Tested::unknown_share).fold(0.0, f64::max);
    if unknown > NEGLIGIBLE_SHARE {
        let unknown = Unit::Share.significant(unknown, 3);
        warnings.push(format!(
            "With a chance of up to {unknown}, the model was stopped at a cap. \
             Those cases could have ended in any way, so the test is that much less sharp."
        ));
    }
    let is_models_skill = |Tested { name, .. }: &Tested| {
        name.starts_with("skill") && lab.scenario.columns.iter().all(|(own, _)| own.value != *name)
    };
    if WITH_SKILLS.contains(&lab.definition.name) && tested.iter().any(is_models_skill) {
        warnings.push(
            "Skills drift in play: pawns learn and forget after they are generated, \
             so only new ones can be expected to fit."
                .to_owned(),
        );
    }
    warnings
}

fn cautions(save: &Save, loaded: &[crate::games::Mod]) -> Vec<String> {
    let is_missing = |id: &&String| {
        !id.starts_with("ludeon.rimworld")
            && !loaded.iter().any(|own| own.id.eq_ignore_ascii_case(id.trim_end_matches("_steam")))
    };
    let missing: Vec<&str> = save.mods.iter().filter(is_missing).map(String::as_str).collect();
    let days = count(save.days_played as u64);
    let (version, missing) = (&save.version, missing.join(", "));
    let cautions = [
        (
            !version.starts_with("1.6"),
            format!("The save is from version {version}, and the model is of 1.6."),
        ),
        (
            !missing.is_empty(),
            format!("The save has mods that were not loaded with --mod: {missing}."),
        ),
        (
            save.days_played >= 1.0,
            format!(
                "The save is {days} days into its game. Pawns have aged, and a recruit has \
                 changed its kind and faction."
            ),
        ),
        (
            save.pawns.iter().any(|pawn| pawn["starting"] == true),
            "A player chooses the starting pawns, and relatives are generated to fit each other, \
             so a save is not quite a fair sample."
                .to_owned(),
        ),
    ];
    cautions.into_iter().filter_map(|(applies, caution)| applies.then_some(caution)).collect()
}
