//! Holding what a player saw against the model, one column at a time.

mod cells;
mod column_test;
mod counting;
mod expect;
mod file;
mod headers;
mod model;
mod source;
mod strata;
mod stretches;
mod tally;

use std::path::Path;

use super::context::Context;
use super::plan::{Plan, Purpose};
use crate::base::error::{Error, Result};
use crate::base::number::{count, plain};
use crate::base::source::Text;
use crate::base::warning::{Warning, WarningKind};
use crate::findings::digits::Unit;
use crate::findings::names::name_fits;
use crate::findings::{Basis, Findings, Fit, Found, Observed};
use crate::model::Provenance;
use crate::sampler::NEGLIGIBLE_SHARE;
use crate::stats::fit::Conclusion;
use crate::study::observed::file::{Observations, Save};
use column_test::ColumnTest;
use expect::Sampling;
use headers::Headers;
use strata::Stratum;

/// The models whose samples are pawns with skills.
const WITH_SKILLS: [&str; 2] = ["rimworld.pawn", "rimworld.childhood"];

/// `filter` is a condition that everything in the file is known to meet.
pub fn observed(context: Context, path: &Path, filter: Option<&Text>) -> Result<Findings> {
    let plan = Plan::new(context, Purpose::Ask)?;
    let own = plan.own()?;
    let mut warnings = own.warnings.clone();
    let keys = context.definition.request_keys(&context.scenario.setup);
    let file =
        Observations::read(path, &|header| headers::is_known(header, &own.program.columns, &keys))?;
    if file.save.is_some() && context.definition.name != "rimworld.pawn" {
        return Err(Error::new(format!(
            "a save holds pawns, but the model is {}",
            context.definition.name
        ))
        .help("use rimworld.pawn"));
    }
    let head = file.head()?;
    let headers = Headers::new(&file, &head, &own.program.columns, &keys, &mut warnings)?;
    let (mut strata, requests) = strata::split(context, own, &file, &headers, &mut warnings)?;
    let samples =
        context.scenario.samples.unwrap_or((1_000_000 / strata.len() as u64).max(100_000));
    let sampling = Sampling { filter, samples, sampler: context.sampler };
    let mut tested = expect::columns(&mut strata, &headers, &head, file.marks, sampling)?;

    let counts = counting::count(&file, &headers, requests, &mut strata, &mut tested)?;
    let alpha = (1.0 - context.scenario.confidence) / tested.len() as f64;
    let mut columns: Vec<Fit> = tested.iter().filter_map(|column| column.judge(alpha)).collect();
    name_fits(&mut columns);
    let is_anything_off = counts.impossible_count > 0 || columns.iter().any(|fit| !fit.fits);

    let basis = Basis { provenance: provenance(&strata, &tested), ..context.basis(own, samples) };
    let mut cautions = column_cautions(context, &file, &tested);
    if let Some(save) = &file.save {
        cautions.extend(save_cautions(save, &basis.provenance.data.mods));
    }
    warnings.extend(cautions.into_iter().map(|text| Warning::new(WarningKind::Observations, text)));
    let observed = Observed {
        file: file.name.clone(),
        filter: filter.map(|text| text.value.clone()),
        observations: counts.observations,
        verdict: Conclusion::new(is_anything_off, Fit::narrowest_range(&columns)),
        impossible_count: counts.impossible_count,
        impossible: counts.impossible,
        columns,
        pawns: file.save.map(|save| save.pawns).unwrap_or_default(),
    };
    Ok(Findings { basis, found: Found::Observed { observed }, warnings })
}

fn provenance(strata: &[Stratum], tested: &[ColumnTest]) -> Provenance {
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

fn column_cautions(context: Context, file: &Observations, tested: &[ColumnTest]) -> Vec<String> {
    let with_blanks = tested.iter().filter(|column| column.blanks > 0 && file.save.is_none());
    let about_blanks = |ColumnTest { name, blanks, .. }: &ColumnTest| {
        let blanks = count(*blanks);
        format!(
            "Blank cells of `{name}` were left out as not observed: {blanks}. \
             If a blank means none, write 0."
        )
    };
    let mut warnings: Vec<String> = with_blanks.map(about_blanks).collect();
    let unknown = tested.iter().map(ColumnTest::unknown_share).fold(0.0, f64::max);
    if unknown > NEGLIGIBLE_SHARE {
        let unknown = Unit::Share.significant(unknown, 3);
        warnings.push(format!(
            "With a chance of up to {unknown}, the model was stopped at a cap. \
             Those cases could have ended in any way, so the test is that much less sharp."
        ));
    }
    let is_models_skill = |ColumnTest { name, .. }: &ColumnTest| {
        name.starts_with("skill")
            && context.scenario.columns.iter().all(|(own, _)| own.value != *name)
    };
    if WITH_SKILLS.contains(&context.definition.name) && tested.iter().any(is_models_skill) {
        warnings.push(
            "Skills drift in play: pawns learn and forget after they are generated, \
             so only new ones can be expected to fit."
                .to_owned(),
        );
    }
    warnings
}

fn save_cautions(save: &Save, loaded: &[crate::model::Mod]) -> Vec<String> {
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
