//! Going through a file's records: each is counted, or found to be impossible.

use super::column_test::ColumnTest;
use super::file::{Observations, Record};
use super::headers::{Headers, MOST_OBSERVATIONS};
use super::source::Source;
use super::strata::{Requests, Stratum};
use crate::base::error::{Error, Result};
use crate::base::number::plain;
use crate::findings::Impossible;
use crate::sampler::Program;

const TOTALS: [&str; 7] = ["total", "totals", "grand total", "subtotal", "sum", "average", "mean"];
/// The limit on models in memory at once. A file with more requests is gone through several times.
const MOST_MODELS: usize = 100;
const MOST_LISTED: usize = 1_000;

#[derive(Default)]
pub struct Counts {
    pub observations: u64,
    /// How many of them the model cannot produce, and the first of those.
    pub impossible_count: u64,
    pub impossible: Vec<Impossible>,
}

pub fn count(
    file: &Observations,
    headers: &Headers,
    mut requests: Requests,
    strata: &mut [Stratum],
    tests: &mut [ColumnTest],
) -> Result<Counts> {
    let mut counts = Counts::default();
    let mut counter = Counter { file, headers, tests, row: Vec::new(), spare: Vec::new() };
    for (batch, strata) in strata.chunks_mut(MOST_MODELS).enumerate() {
        let programs = strata.iter().map(Stratum::program).collect::<Result<Vec<_>>>()?;
        let mut records = file.records()?;
        let mut rows_above = 0;
        counts.observations = 0;
        while let Some(record) = records.next()? {
            let Some(index) = requests.stratum_of(&record, headers) else { continue };
            let times = headers.count(&record, file.marks).map_err(|error| record.blame(error))?;
            let is_sum = rows_above > 1 && times > 1 && times == counts.observations;
            if file.save.is_none() {
                require_no_total(&record, headers, is_sum)?;
            }
            rows_above += 1;
            counts.observations += times;
            if counts.observations > MOST_OBSERVATIONS {
                let message = format!("the counts are over the limit of {MOST_OBSERVATIONS:e}");
                return Err(record.blame(Error::limit(message)));
            }
            if index / MOST_MODELS != batch {
                continue;
            }
            let own = index % MOST_MODELS;
            let reasons =
                counter.take(&record, times, index, &programs[own], &mut strata[own].sources)?;
            if !reasons.is_empty() && times > 0 {
                counts.impossible_count += times;
                if counts.impossible.len() < MOST_LISTED {
                    counts.impossible.push(Impossible { which: record.label(), reasons });
                }
            }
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

struct Counter<'a> {
    file: &'a Observations,
    headers: &'a Headers,
    tests: &'a mut [ColumnTest],
    /// The latest record's values, by the model's columns.
    row: Vec<Option<Vec<f64>>>,
    /// Empty lists, kept so that a record allocates nothing.
    spare: Vec<Vec<f64>>,
}

impl Counter<'_> {
    /// Counts a record, and gives the reasons why the model cannot produce it.
    fn take(
        &mut self,
        record: &Record,
        times: u64,
        index: usize,
        program: &Program,
        sources: &mut [Option<Source>],
    ) -> Result<Vec<String>> {
        self.row.resize(program.columns.len(), None);
        let mut reasons = Vec::new();
        let columns = self.headers.columns.iter().zip(&mut *self.tests);
        for (((cell, name), test), source) in columns.zip(&mut *sources) {
            let Some(source) = source else { continue };
            let mut values = self.spare.pop().unwrap_or_default();
            values.clear();
            match source.read(record.cell(*cell), self.file.marks, &mut values) {
                Ok(false) => test.blanks += times,
                Ok(true) => match values.iter().find(|&&value| !source.is_possible(value)) {
                    Some(&value) => {
                        let value = source.ty.json(value);
                        let value = value.as_f64().map_or_else(|| value.to_string(), plain);
                        reasons.push(format!("its {name} cannot be {value}"));
                    }
                    None => {
                        test.count(index, &values, times);
                        self.row[source.column.0] = Some(values);
                        continue;
                    }
                },
                // The game wrote the save, so an unknown name is a finding and not a typing mistake.
                Err(error) if self.file.save.is_some() => {
                    reasons
                        .push(format!("the model does not have its {name} ({})", error.message()));
                }
                Err(error) => return Err(record.blame(error)),
            }
            self.spare.push(values);
        }
        reasons.extend(program.model().why_impossible(&self.row));
        for source in sources.iter().flatten() {
            self.spare.extend(self.row[source.column.0].take());
        }
        Ok(reasons)
    }
}
