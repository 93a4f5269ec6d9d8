//! Holding what a player saw against the model, one column at a time.

mod apart;
mod cells;
mod column_test;
mod counting;
mod expect;
mod file;
mod headers;
mod judge;
mod model;
mod source;
mod strata;
mod stretches;
mod tally;

use std::path::Path;

use super::context::Context;
use super::plan::{Plan, Purpose};
use crate::base::error::Result;
use crate::base::number::{count, plain};
use crate::base::source::Text;
use crate::base::warning::{Warning, WarningKind};
use crate::findings::digits::Unit;
use crate::findings::names::name_fits;
use crate::findings::{Basis, Findings, Fit, Found, Observed};
use crate::games::DRIFTS;
use crate::model::Provenance;
use crate::sampler::NEGLIGIBLE_SHARE;
use crate::stats::fit::Conclusion;
use column_test::ColumnTest;
use expect::Sampling;
use file::Observations;
use headers::Headers;
use strata::Stratum;

/// `filter` is a condition that everything in the file is known to meet.
pub fn observed(context: Context, path: &Path, filter: Option<&Text>) -> Result<Findings> {
    let plan = Plan::new(context, Purpose::Ask)?;
    let own = plan.own()?;
    let mut warnings = own.warnings.clone();
    let keys = context.definition.request_keys(&context.scenario.setup);
    let is_known = |header: &str| headers::is_known(header, &own.program.columns, &keys);
    let mut file = Observations::read(context, path, &is_known)?;
    if file.save().is_some() {
        for header in &mut file.headers {
            *header = headers::spelt_for_model(header, &own.program.columns, &keys);
        }
    }
    let head = file.head()?;
    let headers = Headers::new(&file, &head, &own.program.columns, &keys, &mut warnings)?;
    let (mut strata, requests) = strata::split(context, &file, &headers, &mut warnings)?;
    let samples =
        context.scenario.samples.unwrap_or((1_000_000 / strata.len().max(1) as u64).max(100_000));
    let sampling = Sampling { filter, samples, sampler: context.sampler };
    let mut tests = expect::columns(&mut strata, &headers, &head, file.marks, sampling)?;

    let counts = counting::count(context, &file, &headers, requests, &mut strata, &mut tests)?;
    let alpha = (1.0 - context.scenario.confidence) / tests.len() as f64;
    let mut columns: Vec<Fit> = tests.iter().filter_map(|column| column.judge(alpha)).collect();
    name_fits(&mut columns);
    let is_anything_off = counts.impossible_count > 0 || columns.iter().any(|fit| !fit.fits);

    let basis = Basis {
        provenance: provenance(&own.provenance, &strata, &tests),
        ..context.basis(own, samples)
    };
    let mut cautions = column_cautions(context, &file, &tests, &columns);
    if let Some(save) = file.save() {
        cautions.extend(save.cautions.iter().cloned());
    } else if let Some(format) = apart::save_format(context).filter(|_| counts.impossible_count > 0)
    {
        cautions.push(format.without_history.to_owned());
    }
    warnings.extend(cautions.into_iter().map(|text| Warning::new(WarningKind::Observations, text)));
    let observed = Observed {
        file: file.name.clone(),
        filter: filter.map(|text| text.value.clone()),
        observations: counts.observations,
        verdict: Conclusion::new(is_anything_off, Fit::narrowest_range(&columns)),
        impossible_count: counts.impossible_count,
        impossible: counts.impossible,
        set_apart_count: counts.apart.count,
        set_apart: counts.apart.into_groups(),
        columns,
        pawns: file.save().map(|save| save.samples.clone()).unwrap_or_default(),
    };
    Ok(Findings { basis, found: Found::Observed { observed }, warnings })
}

/// `own` is the scenario's, which stands if no observation's request could be met.
fn provenance(own: &Provenance, strata: &[Stratum], tests: &[ColumnTest]) -> Provenance {
    let Some((first, rest)) = strata.split_first() else { return own.clone() };
    let mut shared = first.provenance.clone();
    for stratum in rest {
        shared.share_with(&stratum.provenance);
    }
    shared.exact = strata.iter().all(|stratum| stratum.provenance.exact);
    if strata.len() > 1 {
        shared.assumptions.push(format!(
            "Each observation was held against its own request. There were {}, \
             and the number of samples is for each.",
            strata.len()
        ));
    }
    shared.assumptions.extend(tests.iter().filter_map(|column| {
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

fn column_cautions(
    context: Context,
    file: &Observations,
    tests: &[ColumnTest],
    fits: &[Fit],
) -> Vec<String> {
    let with_blanks = tests.iter().filter(|column| column.blanks > 0 && file.save().is_none());
    let about_blanks = |ColumnTest { name, blanks, .. }: &ColumnTest| {
        let blanks = count(*blanks);
        format!(
            "Blank cells of `{name}` were left out as not observed: {blanks}. \
             If a blank means none, write 0."
        )
    };
    let mut warnings: Vec<String> = with_blanks.map(about_blanks).collect();
    let unknown = tests.iter().map(ColumnTest::unknown_share).fold(0.0, f64::max);
    if unknown > NEGLIGIBLE_SHARE {
        let unknown = Unit::Share.significant(unknown, 3);
        warnings.push(format!(
            "With a chance of up to {unknown}, the model was stopped at a cap. \
             Those cases could have ended in any way, so the test is that much less sharp."
        ));
    }
    let is_scenarios =
        |name: &str| context.scenario.columns.iter().any(|(own, _)| own.value == name);
    for drift in DRIFTS {
        let drifts = |name: &str| drift.affects(context.definition, name) && !is_scenarios(name);
        if fits.iter().any(|fit| drifts(&fit.column)) {
            warnings.push(drift.caution.to_owned());
        }
    }
    warnings
}
