//! Going through a file's records: each is counted, set apart, or found to be impossible.

use super::apart::{Apart, MOST_LISTED};
use super::column_test::ColumnTest;
use super::file::{Observations, Record};
use super::headers::{Headers, MOST_OBSERVATIONS};
use super::judge::{Case, Judge, Row, Ruling};
use super::strata::{Requests, Stratum};
use crate::base::error::{Error, Result};
use crate::findings::Impossible;
use crate::study::context::Context;

const TOTALS: [&str; 7] = ["total", "totals", "grand total", "subtotal", "sum", "average", "mean"];
/// The limit on models in memory at once. A file with more requests is gone through several times.
const MOST_MODELS: usize = 100;

#[derive(Default)]
pub struct Counts {
    pub observations: u64,
    /// How many of them the model cannot produce, and the first of those.
    pub impossible_count: u64,
    pub impossible: Vec<Impossible>,
    pub apart: Apart,
}

impl Counts {
    fn note(&mut self, record: &Record, times: u64, Ruling { causes, reasons }: Ruling) {
        if reasons.is_empty() {
            self.apart.add(|| record.label(), times, causes);
        } else if times > 0 {
            self.impossible_count += times;
            if self.impossible.len() < MOST_LISTED {
                self.impossible.push(Impossible { which: record.label(), reasons });
            }
        }
    }
}

pub fn count(
    context: Context,
    file: &Observations,
    headers: &Headers,
    mut requests: Requests,
    strata: &mut [Stratum],
    tests: &mut [ColumnTest],
) -> Result<Counts> {
    let mut counts = Counts::default();
    let mut judge = Judge::new(context, file, headers);
    let mut row = Row::default();
    for first in (0..strata.len().max(1)).step_by(MOST_MODELS) {
        let batch = strata[first..].iter().take(MOST_MODELS);
        let programs = batch.map(Stratum::program).collect::<Result<Vec<_>>>()?;
        let mut records = file.records()?;
        let mut rows_above = 0;
        counts.observations = 0;
        while let Some(record) = records.next()? {
            let times = headers.count(&record, file.marks).map_err(|error| record.blame(error))?;
            let is_sum = rows_above > 1 && times > 1 && times == counts.observations;
            if file.save().is_none() {
                require_no_total(&record, headers, is_sum)?;
            }
            rows_above += 1;
            counts.observations += times;
            if counts.observations > MOST_OBSERVATIONS {
                let message = format!("the counts are over the limit of {MOST_OBSERVATIONS:e}");
                return Err(record.blame(Error::limit(message)));
            }
            let index = match requests.stratum_of(&record, headers) {
                Ok(index) if (first..first + MOST_MODELS).contains(&index) => index,
                Err(cause) if first == 0 => {
                    counts.apart.add(|| record.label(), times, vec![cause]);
                    continue;
                }
                _ => continue,
            };
            let sources = &mut strata[index].sources;
            let ruling = judge.rule(
                &record,
                &mut Case { program: &programs[index - first], sources },
                &mut row,
            )?;
            for (((cell, name), test), source) in
                headers.columns.iter().zip(&mut *tests).zip(&*sources)
            {
                let changed = file.save().map(|save| save.changed);
                let mut biases = ruling.causes.iter().map(|cause| cause.biases).chain(changed);
                if let Some(values) = source.as_ref().and_then(|own| row.of(own))
                    && !biases.any(|biased| biased.includes(file.field(*cell, name)))
                {
                    test.count(index, values, times);
                }
            }
            row.blanks.iter().for_each(|&position| tests[position].blanks += times);
            counts.note(&record, times, ruling);
        }
    }
    if counts.observations == 0 {
        return Err(Error::new(format!("{} has no observations", file.name)));
    }
    Ok(counts)
}

/// A total would pass for an observation. `is_sum` says that its count is that of all above it.
fn require_no_total(record: &Record, headers: &Headers, is_sum: bool) -> Result<()> {
    let names_total = |&cell: &usize| {
        let text = record.cell(cell).trim_end_matches(':');
        TOTALS.iter().any(|word| text.eq_ignore_ascii_case(word))
    };
    if headers.row_names.iter().any(names_total) {
        let error = Error::new("this row sums up others, and is no observation");
        return Err(record.blame(error.help("remove it")));
    }
    if is_sum && headers.columns.iter().all(|(cell, _)| record.cell(*cell).is_empty()) {
        let error =
            Error::new("this row could be the total of those above it, or a count of blanks");
        return Err(record.blame(error.help("remove a total; for a real count, write `none` or 0")));
    }
    Ok(())
}
