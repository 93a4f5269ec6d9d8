//! Holding what a player saw against the model, one column at a time.

mod cells;
mod headers;
mod strata;

use std::path::Path;

use super::lab::Lab;
use super::plan::{Plan, Purpose};
use crate::error::{Error, Result};
use crate::number::{count, plain};
use crate::observations::{Observations, Origin, Record, Save};
use crate::report::{Findings, Fit, FitRow, Impossible, Observed};
use crate::sampler::Sampler;
use crate::source::Text;
use crate::stats::fit::{self, Expectation};
use cells::Cells;
use headers::Headers;
use strata::Stratum;

const MOST_LISTED: usize = 1_000;

/// One column's counts, as they are taken.
struct Tested {
    name: String,
    label: String,
    cells: Cells,
    seen: Vec<u64>,
    model: Vec<Expectation>,
    blanks: u64,
}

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
    let headers = Headers::new(&file, &own.program.columns, &keys, &mut findings.warnings)?;
    let mut strata = strata::split(lab, own, &file, &headers, &mut findings.warnings)?;
    findings.samples =
        lab.scenario.samples.unwrap_or((1_000_000 / strata.len() as u64).max(100_000));
    let mut tested = strata::expect(&mut strata, &headers, filter, findings.samples, sampler)?;

    let mut observed = Observed::new(&file.name, filter.map(|text| text.value.clone()));
    for (index, stratum) in strata.iter_mut().enumerate() {
        for record in
            std::mem::take(&mut stratum.records).into_iter().map(|record| &file.records[record])
        {
            let times = headers.count(record, file.marks).map_err(|error| record.blame(error))?;
            let reasons = take(record, times, (index, stratum), (&file, &headers), &mut tested)?;
            observed.observations += times;
            if !reasons.is_empty() && times > 0 {
                observed.impossible_count += times;
                observed.impossible.extend(
                    (observed.impossible.len() < MOST_LISTED)
                        .then(|| Impossible { which: record.label(), reasons }),
                );
            }
            if observed.observations > 1_000_000_000_000 {
                return Err(record.blame(Error::new("the counts are over the limit of 1e12")));
            }
        }
    }
    if observed.observations == 0 {
        return Err(Error::new(format!("{} has no observations", file.name)));
    }

    let with_blanks = tested.iter().filter(|column| column.blanks > 0 && file.save.is_none());
    findings.warnings.extend(with_blanks.map(|Tested { name, blanks, .. }| {
        format!("Blank cells of `{name}` were left out as not observed: {}. If a blank means none, write 0.", count(*blanks))
    }));

    let alpha = (1.0 - lab.scenario.confidence) / tested.len() as f64;
    observed.columns = tested.iter().filter_map(|column| column.judge(alpha)).collect();
    observed.conclude();
    if let [Stratum { run, .. }] = strata.as_slice() {
        findings.provenance = run.provenance.clone();
    } else {
        findings.provenance.request.retain(|key, value| {
            strata.iter().all(|each| each.run.provenance.request.get(key) == Some(value))
        });
        findings.provenance.data = strata[0].run.provenance.data.clone();
        findings.provenance.assumptions.push(format!("Each observation was held against its own request. There were {}, and the number of samples is for each.", strata.len()));
    }
    findings.provenance.exact = strata.iter().all(|stratum| stratum.run.program.is_exact);
    findings.provenance.assumptions.push("The observations are taken to be independent, and not chosen for what they showed. Each column is tested by itself.".to_owned());
    if headers.columns.iter().any(|(_, name)| name.starts_with("skill")) {
        findings.warnings.push("Skills drift in play: pawns learn and forget after they are generated, so only new ones can be expected to fit.".to_owned());
    }
    findings
        .warnings
        .extend(file.save.iter().flat_map(|save| cautions(save, &findings.provenance.data.mods)));
    observed.pawns = file.save.map(|save| save.pawns).unwrap_or_default();
    Ok(Findings { observed: Some(observed), ..findings }.with_file_names())
}

/// Counts a record, and gives the reasons why the model cannot produce it.
fn take(
    record: &Record,
    times: u64,
    (index, stratum): (usize, &mut Stratum),
    (file, headers): (&Observations, &Headers),
    tested: &mut [Tested],
) -> Result<Vec<String>> {
    let (mut row, mut reasons) = (vec![None; stratum.run.program.columns.len()], Vec::new());
    for (position, ((cell, name), tested)) in headers.columns.iter().zip(tested).enumerate() {
        let Some(source) = &mut stratum.sources[position] else { continue };
        let values = match source.read(record.cell(*cell), file.marks) {
            Ok(None) => {
                tested.blanks += times;
                continue;
            }
            Ok(Some(values)) => values,
            // A name in a save is no slip of the pen.
            Err(error) if matches!(record.origin, Origin::Pawn(_)) => {
                reasons.push(format!("the model does not have its {name} ({})", error.message()));
                continue;
            }
            Err(error) => return Err(record.blame(error)),
        };
        if let Some(&value) = values.iter().find(|&&value| !source.is_possible(value)) {
            let value = source.ty.json(value);
            reasons.push(format!(
                "its {name} cannot be {}",
                value.as_f64().map_or_else(|| value.to_string(), plain)
            ));
            continue;
        }
        values.iter().for_each(|&value| tested.seen[tested.cells.of(&source.ty, value)] += times);
        tested.model[index].observations += times;
        row[source.column.0] = Some(values);
    }
    reasons.extend(stratum.run.program.model().objections(&row));
    Ok(reasons)
}

impl Tested {
    /// Each cell is tested, and for numbers also each share up to a cell, which sees a shift sooner.
    fn judge(&self, alpha: f64) -> Option<Fit> {
        let observations: u64 = self.model.iter().map(|part| part.observations).sum();
        if observations == 0 {
            return None;
        }
        let (cells, is_ordered) = (self.seen.len(), matches!(self.cells, Cells::Bins(_)));
        let alpha = alpha / (cells * (1 + usize::from(is_ordered))) as f64;
        let row = |cells: std::ops::Range<usize>| {
            let fit::Test { count, interval, expected, gap } =
                fit::test(&self.seen, &self.model, cells.clone(), alpha);
            (
                gap,
                FitRow {
                    value: self.cells.name(cells),
                    count,
                    share: count as f64 / observations as f64,
                    interval,
                    expected,
                    is_off: gap > 0.0,
                },
            )
        };
        let each: Vec<(f64, FitRow)> = (0..cells).map(|cell| row(cell..cell + 1)).collect();
        let widest = (2..cells)
            .filter(|_| is_ordered)
            .map(|end| row(0..end))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let mut off: Vec<(f64, FitRow)> =
            each.iter().cloned().chain(widest).filter(|(_, row)| row.is_off).collect();
        off.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut rows: Vec<FitRow> = each
            .into_iter()
            .map(|(_, row)| row)
            .filter(|row| row.count > 0 || row.expected > 0.0)
            .collect();
        if !is_ordered {
            rows.sort_by(|a, b| {
                b.is_off
                    .cmp(&a.is_off)
                    .then(b.share.max(b.expected).total_cmp(&a.share.max(a.expected)))
            });
        }
        Some(Fit {
            column: self.name.clone(),
            label: self.label.clone(),
            observations,
            fits: off.is_empty(),
            blur: fit::blur(observations, alpha),
            off: off.into_iter().map(|(_, row)| row).collect(),
            rows,
            file: String::new(),
        })
    }
}

fn cautions(save: &Save, loaded: &[crate::games::Mod]) -> Vec<String> {
    let is_missing = |id: &&String| {
        !id.starts_with("ludeon.rimworld")
            && !loaded.iter().any(|own| own.id.eq_ignore_ascii_case(id.trim_end_matches("_steam")))
    };
    let missing: Vec<&str> = save.mods.iter().filter(is_missing).map(String::as_str).collect();
    let days = count(save.days_played as u64);
    let cautions = [
        (!save.version.starts_with("1.6"), format!("The save is from version {}, and the model is of 1.6.", save.version)),
        (!missing.is_empty(), format!("The save has mods that were not loaded with --mod: {}.", missing.join(", "))),
        (save.days_played >= 1.0, format!("The save is {days} days into its game. Pawns have aged, and a recruit has changed its kind and faction.")),
        (save.pawns.iter().any(|pawn| pawn["starting"] == true), "A player chooses the starting pawns, and relatives are generated to fit each other, so a save is not quite a fair sample.".to_owned()),
    ];
    cautions.into_iter().filter_map(|(applies, caution)| applies.then_some(caution)).collect()
}
